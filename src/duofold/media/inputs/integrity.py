"""Finds packets missing from a container. FFmpeg skips to the next that it can read, or stops, and raises nothing."""

import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import av
from av.container import InputContainer
from PIL import ImageSequence

from duofold.media.inputs import files
from duofold.media.inputs.pictures import open_picture
from duofold.scene.in_memory import Input

Log = list[tuple[int, str, str]]  # level, component, text

_TRAILERS = {"gif": b"\0;", "apng": b"IEND"}
_FRAGMENT = b"moof\0\0\0\x10mfhd"  # how each part of a fragmented MP4 begins
_FRAGMENT_REACH = 1 << 25  # bytes after the last packet in which to look for one
_ASF_DATA = bytes.fromhex("3626b2758e66cf11a6d900aa0062ce6c")  # the GUID of the object that holds the packets
_MAX_FRAMING = 128  # bytes between one packet and the next that headers account for
_MISSING_S = 0.1
_JOIN_FRAMES = 2  # where two transport streams were joined, a keyframe comes this soon after a packet marked corrupt
_LOGGING = threading.Lock()


class Inspector:
    """Give it every packet with `see`, then ask for the `fault`. `errors` is what FFmpeg logs meanwhile."""

    def __init__(self, source: Input, container: InputContainer, video_index: int, errors: Log) -> None:
        self._source, self._container, self._errors = source, container, errors
        self._kind, self._video = container.format.name.partition(",")[0], container.streams[video_index]
        self._listed = {"avi": len(self._video.index_entries), "mxf": self._video.duration or 0}.get(self._kind, 0)
        self.frame_count = 0
        self._read_to = 0
        self._skipped_bytes = False
        self._corrupt_frame: int | None = None

    def see(self, packet: av.Packet[Any]) -> None:
        if packet.pos is not None:
            self._skipped_bytes |= 0 < self._read_to < packet.pos - _MAX_FRAMING
            self._read_to = packet.pos + packet.size
        if packet.stream_index != self._video.index:
            return
        if packet.is_corrupt and self._corrupt_frame is None:
            self._corrupt_frame = self.frame_count
        if packet.is_keyframe and not self._has_lost_frames():
            self._corrupt_frame = None
        self.frame_count += 1

    def fault(self, end_s: float, stated_end_s: float) -> str | None:
        """What is wrong with the file, given when its packets end and when it says that they do."""
        if self._is_cut_off():
            return "its last frames are missing"
        if self._kind == "gif":  # FFmpeg takes bad data for the end of the file. Pillow raises.
            with open_picture(self._source) as image:
                for frame in ImageSequence.Iterator(image):
                    frame.load()
        # Demuxers also log errors about harmless faults, so one counts only if something is missing as well.
        complained = self._kind != "mov" and any(name == self._container.format.name for _, name, _ in self._errors)
        if (complained or self._kind == "nut") and end_s < stated_end_s - _MISSING_S:
            return f"it ends at {end_s:.1f} s of {stated_end_s:.1f} s"
        lost = self.frame_count < self._listed or (complained and self._skipped_bytes)
        skips = {"mpegts": self._loses_sync, "asf": self._has_bad_asf_packet}.get(self._kind)
        if lost or self._has_lost_frames() or (skips and skips()):
            return "frames are missing from it"
        return None

    def _has_lost_frames(self) -> bool:
        return self._corrupt_frame is not None and self.frame_count > self._corrupt_frame + _JOIN_FRAMES

    def _is_cut_off(self) -> bool:
        """Whether the file, or what FFmpeg can read of it, is shorter than its format says."""
        with files.open_binary(self._source) as file:
            length = file.seek(0, 2)
            if self._kind == "avi":
                file.seek(4)
                return int.from_bytes(file.read(4), "little") > length
            if self._kind in _TRAILERS:
                file.seek(max(0, length - 64))
                return _TRAILERS[self._kind] not in file.read()
            if self._kind != "mov":
                return False
            last_entries = (entry for stream in self._container.streams for entry in stream.index_entries[-1:])
            indexed_to = file.seek(max((entry.pos + entry.size for entry in last_entries), default=0))
            return indexed_to > length or _FRAGMENT in file.read(_FRAGMENT_REACH)

    def _loses_sync(self) -> bool:
        """Each packet of a transport stream starts with the byte "G". FFmpeg drops others without a word."""
        start = files.read_start(self._source, 2048)
        grids = ((size, at) for size in (188, 192, 204) for at in range(size) if set(start[at::size]) == {ord("G")})
        size, at = next(grids, (0, 0))
        with files.open_binary(self._source) as file:
            while size and (block := file.read(min(size * 4096, self._read_to - file.tell()))):
                if block[at::size].strip(b"G"):
                    return True
        return False

    def _has_bad_asf_packet(self) -> bool:
        """Packets have one size, and start with the same error correction flags, if any. FFmpeg passes over others."""
        with files.open_binary(self._source) as file:
            (header_size,) = struct.unpack("<16xQ", file.read(24))
            file.seek(min(header_size, self._read_to))
            name, size, count = struct.unpack("<16sQ16xQ2x", file.read(50).ljust(50))
            if name != _ASF_DATA or not 0 < count < size - 50:  # a live stream states neither
                return False
            flags = set()
            for at in range(file.tell(), min(header_size + size, self._read_to), (size - 50) // count):
                file.seek(at)
                flags.add(file.read(1))
        return b"\x82" in flags and len(flags - {b""}) > 1


@contextmanager
def logged_errors() -> Iterator[Log]:
    """The errors that FFmpeg logs on this thread.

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
