"""One pass over a recording's packets, before any is shown: its keyframes, its streams' extents, and its integrity."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import av
from av.bitstream import BitStreamFilterContext

from duofold.media.inputs import files
from duofold.media.inputs.container import open_container, packets, time_of
from duofold.media.inputs.decoder import PARAMETER_SET_CODECS
from duofold.media.inputs.integrity import Inspector, logged_errors
from duofold.scene.in_memory import Input

_MAX_SIZE_PROBES = 16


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
    stated_end_s: float = 0.0
    new_headers: list[int] = field(default_factory=list)  # the keyframes that may have another size than any before

    def size_changes(self) -> list[int]:
        """The keyframes to decode to learn the later frame sizes: an even sample, if there are many."""
        later = self.new_headers[:0:-1]
        return later[:: math.ceil(len(later) / _MAX_SIZE_PROBES) or 1]


def survey(source: Input, video_index: int) -> Survey:
    """Raises a `DuofoldError` if packets are missing."""
    found = Survey()
    with logged_errors() as errors, open_container(source) as container:
        inspector = Inspector(source, container, video_index, errors)
        has_new_header = _header_watcher(container.streams[video_index])
        for packet in packets(container):
            number, is_key = inspector.frame_count, packet.stream_index == video_index and packet.is_keyframe
            inspector.see(packet)
            if (time_s := time_of(packet)) is not None:
                if is_key:
                    found.keyframes[number] = time_s
                if not packet.is_discard:
                    extent = found.extents.setdefault(packet.stream_index, Extent())
                    extent.first_s = min(extent.first_s, time_s)
                    if time_s > extent.last_s:
                        extent.last_s, extent.end_s = time_s, time_s + float((packet.duration or 0) * packet.time_base)
            if is_key and has_new_header(packet):
                found.new_headers.append(number)
        if (kind := container.format.name).startswith(("mov", "matroska", "nut")):
            start = (container.start_time or 0) if kind.startswith("mov") else 0  # the others' lengths count from 0
            found.stated_end_s = (start + (container.duration or 0)) / av.time_base
        end_s = max((extent.end_s for extent in found.extents.values()), default=0.0)
        if fault := inspector.fault(end_s, found.stated_end_s):
            raise files.damaged(source, fault)
    return found


def _header_watcher(stream: av.stream.Stream) -> Callable[[av.Packet[Any]], bool]:
    """Tells whether a keyframe's parameter sets are new, and uses the packet up. Without any, it cannot say no."""
    assert stream.codec_context
    codec = stream.codec_context.codec
    if codec.name not in PARAMETER_SET_CODECS:
        return lambda _: not codec.intra_only
    extract, seen = BitStreamFilterContext(f"{codec.name}_mp4toannexb,extract_extradata", stream), set[bytes]()

    def is_new(packet: av.Packet[Any]) -> bool:
        before = len(seen)
        seen.update(bytes(one.get_sidedata("new_extradata")) for one in extract.filter(packet))
        return len(seen) > before

    return is_new
