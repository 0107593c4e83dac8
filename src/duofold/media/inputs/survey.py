"""One pass over a recording's packets, without decoding: its keyframes, its extent, and damage to its container."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import av
from av.container import InputContainer

from duofold.media.inputs import files
from duofold.media.inputs.container import open_container, packets, time_of
from duofold.scene.in_memory import Input

_TRAILERS = {"gif": b"\0;", "apng": b"IEND"}
_MAX_FRAMING = 128  # bytes between one packet and the next that headers account for
_MISSING_S = 0.1
_LOGGING = threading.Lock()


@dataclass
class Extent:
    """When a stream's first packet starts, and when its last one starts and ends, in seconds on the file's clock."""

    first_s: float = math.inf
    last_s: float = -math.inf
    end_s: float = -math.inf


@dataclass
class Survey:
    """`keyframes` gives the time of each, by its number among the video's packets. `extents` is by stream index."""

    keyframes: dict[int, float] = field(default_factory=dict)
    extents: dict[int, Extent] = field(default_factory=dict)
    frame_count: int = 0
    stated_end_s: float = 0.0


def survey(source: Input, video_index: int) -> Survey:
    """Raises a `DuofoldError` for a file with packets missing. FFmpeg would skip to the next that it can read."""
    found = Survey()
    with _logged_errors() as errors, open_container(source) as container:
        kind, stream = container.format.name, container.streams[video_index]
        if _is_cut_off(source, container):
            raise files.damaged(source, "its last frames are missing")
        listed = len(stream.index_entries) if kind == "avi" else 0
        read_to: int | None = None
        skipped = False
        for packet in packets(container):
            time_s = time_of(packet)
            if packet.pos is not None and packet.pos >= 0:
                skipped |= read_to is not None and packet.pos - read_to > _MAX_FRAMING
                read_to = packet.pos + packet.size
            if packet.stream_index == video_index:
                if packet.is_keyframe and time_s is not None:
                    found.keyframes[found.frame_count] = time_s
                found.frame_count += 1
            if time_s is not None and not packet.is_discard:
                extent = found.extents.setdefault(packet.stream_index, Extent())
                extent.first_s = min(extent.first_s, time_s)
                if time_s > extent.last_s:
                    extent.last_s, extent.end_s = time_s, time_s + float((packet.duration or 0) * packet.time_base)
        if kind.startswith(("mov", "matroska")):
            start = (container.start_time or 0) if kind.startswith("mov") else 0  # Matroska's length counts from 0
            found.stated_end_s = (start + (container.duration or 0)) / av.time_base
        end_s = max((extent.end_s for extent in found.extents.values()), default=0.0)
        # Demuxers also log errors about harmless faults, so one counts only if something is missing as well.
        complaint = next((text.strip() for _, name, text in errors if name == kind), None)
        if complaint and end_s < found.stated_end_s - _MISSING_S and not kind.startswith("mov"):
            raise files.damaged(source, f"it ends at {end_s:.1f} s of {found.stated_end_s:.1f} s")
        if found.frame_count < listed or (complaint and skipped and not kind.startswith("mov")):
            raise files.damaged(source, "frames are missing from it")
    return found


def _is_cut_off(source: Input, container: InputContainer) -> bool:
    """Whether the file is shorter than its format says."""
    kind, length = container.format.name, files.length_of(source)
    if kind == "avi":
        return int.from_bytes(files.read_start(source)[4:8], "little") > length
    if kind in _TRAILERS:
        with files.open_binary(source) as file:
            file.seek(max(0, length - 64))
            return _TRAILERS[kind] not in file.read()
    last_entries = (entry for stream in container.streams for entry in stream.index_entries[-1:])
    return kind.startswith("mov") and any(entry.pos + entry.size > length for entry in last_entries)


@contextmanager
def _logged_errors() -> Iterator[list[tuple[int, str, str]]]:
    """The errors that FFmpeg logs on this thread, as (level, component, text). Some have no other sign.

    PyAV's log settings belong to the whole process, so they are changed only for the `with` block.
    """
    with _LOGGING, av.logging.Capture() as logs:
        level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)
        try:
            yield logs
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skipping)
