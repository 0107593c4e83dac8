"""Reads recordings: streamed, upright, in sRGB, and timed by their decoded timestamps."""

import math
import struct
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from duofold.errors import DuofoldError
from duofold.media.inputs import files
from duofold.media.inputs.scaler import Orientation, Scaler

# Only containers that hold their own data: a playlist could open other files, or the network.
_OPEN_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,gif,apng,mpegts,mpeg,flv,ogg,asf,mxf,ivf,nut,yuv4mpegpipe",
    "protocol_whitelist": "file",
}
# PyAV 18 stops at metadata that is not UTF-8 unless told otherwise; 19 does not, and has no such argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
_UNREAD_MATRICES = {8, *range(10, 256)}  # YCgCo, ICtCp and the like, which swscale lacks
_TRAILERS = {"gif": b"\0;", "apng": b"IEND"}
_MISSING_S = 0.5  # a Matroska file that ends this much sooner than it says was cut off
_ROUNDING_S = 0.0006  # Matroska rounds timestamps to a millisecond


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    """An FFmpeg error in the `with` block becomes a `DuofoldError` that names `path`."""
    start = files.read_start(path)
    try:
        container = av.open(f"file:{path.absolute()}", container_options=_OPEN_OPTIONS, **_ANY_METADATA)
    except av.FFmpegError:
        if start[4:8] == b"ftyp" or start.startswith(b"\x1aE\xdf\xa3"):
            raise files.damaged(path, "its index is missing, as when a recording was never stopped") from None
        raise DuofoldError(
            f"{path} is not a picture or a recording; give a file such as PNG, JPEG, HEIC, MP4 or MOV"
        ) from None
    with container:
        try:
            yield container
        except av.FFmpegError as error:
            raise files.damaged(path, error.strerror) from None


class Recording:
    """A video file. `size` is upright, in square pixels; times count from the first shown frame, at `origin_s`."""

    def __init__(self, path: Path | str, threads: int = 2) -> None:
        self.path = Path(path)
        self._threads = threads  # each holds frames of its own
        self._readers: list[Generator[tuple[float, av.VideoFrame]]] = []
        self._scalers: dict[tuple[int, int], Scaler] = {}
        with open_container(self.path) as container:
            stream = self._video(container)
            files.check_pixels(self.path, (stream.codec_context.width, stream.codec_context.height))
            if self._is_cut_off(container, stream):
                raise files.damaged(self.path, "its last frames are missing")
            first = next(container.decode(stream), None)
            if first is None:
                raise files.damaged(self.path, "it has no frame")
            if first.colorspace in _UNREAD_MATRICES and not first.format.is_rgb:
                raise DuofoldError(f"{self.path} has a colour matrix that cannot be read; export it as BT.709")
            self.origin_s: float = first.time or 0.0
            self.orientation = _orientation(first)
            self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
            self.size = self.size_of(first)
            self.has_sound = any(track.codec_context for track in container.streams.audio)
        with open_container(self.path) as container:
            self.duration_s = max(0.0, self._end_s(container) - self.origin_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for reader in self._readers:
            reader.close()
        self._readers.clear()

    def frames(self, start_s: float = 0.0) -> Generator[tuple[float, av.VideoFrame]]:
        """Each frame with its time, in order, from a keyframe at or before `start_s`. Every call reads on its own."""
        self._readers = [reader for reader in self._readers if getattr(reader, "gi_frame", None)]
        self._readers.append(self._frames(start_s))
        return self._readers[-1]

    def size_of(self, frame: av.VideoFrame) -> tuple[int, int]:
        width = max(1, round(frame.width * self._pixel_aspect))
        return (frame.height, width) if self.orientation.turns % 2 else (width, frame.height)

    def to_rgb(self, frame: av.VideoFrame, size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
        """`frame` as upright sRGB, (h, w, 3), at `size` or its own."""
        size = size or self.size
        if size not in self._scalers:
            self._scalers[size] = Scaler(self.orientation, size)
        return np.ascontiguousarray(self._scalers[size](frame)[..., :3])

    def _frames(self, start_s: float) -> Generator[tuple[float, av.VideoFrame]]:
        if start_s > 0:
            with closing(self._decode(start_s)) as frames:
                first = next(frames, None)
                if first and first[0] <= start_s:  # seeking goes by decoding order, and may land too late
                    yield first
                    yield from frames
                    return
        yield from self._decode(0.0)

    def _decode(self, start_s: float) -> Generator[tuple[float, av.VideoFrame]]:
        with open_container(self.path) as container:
            stream = self._video(container)
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.thread_count = self._threads
            if start_s > 0:
                if not _is_indexed(container):
                    return
                container.seek(int((self.origin_s + start_s) / _tick_s(stream)), stream=stream)
            time_s = next_s = 0.0
            for frame in container.decode(stream):
                time_s = max(time_s, next_s if frame.time is None else frame.time - self.origin_s)
                next_s = time_s + (frame.duration or 0) * _tick_s(stream)
                yield time_s, frame

    def _video(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            if not stream.disposition & Disposition.attached_pic:
                if stream.codec_context is None:
                    raise DuofoldError(f"{self.path} uses a codec that cannot be read; export it as H.264 or HEVC")
                return stream
        raise DuofoldError(f"{self.path} has no video in it; give a picture or a screen recording")

    def _is_cut_off(self, container: InputContainer, stream: av.VideoStream) -> bool:
        """Whether the file is shorter than its format says. FFmpeg would play what there is without a word."""
        kind, length = container.format.name, self.path.stat().st_size
        if kind == "avi":
            return int.from_bytes(files.read_start(self.path)[4:8], "little") > length
        if kind in _TRAILERS:
            with self.path.open("rb") as file:
                file.seek(max(0, length - 64))
                return _TRAILERS[kind] not in file.read()
        return "mov" in kind and any(entry.pos + entry.size > length for entry in stream.index_entries[-1:])

    def _end_s(self, container: InputContainer) -> float:
        """When the last frame ends. Only packets are read, and in an indexed file only the last few."""
        stream = self._video(container)
        tick_s, quicktime = _tick_s(stream), "mov" in container.format.name
        stated_s = (container.duration or 0) / av.time_base
        if _is_indexed(container) and stated_s:
            container.seek(int((self.origin_s + stated_s) / tick_s), stream=stream)
        last_s, end_s, file_end_s = -math.inf, self.origin_s, 0.0
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is None or packet.stream is None or packet.is_discard:
                continue
            begins_s, ends_s = (ticks * _tick_s(packet.stream) for ticks in (stamp, stamp + (packet.duration or 0)))
            file_end_s = max(file_end_s, ends_s)
            if packet.stream.index == stream.index and begins_s > last_s:
                last_s, end_s = begins_s, ends_s
        if "matroska" in container.format.name and file_end_s < stated_s - _MISSING_S:
            raise files.damaged(self.path, f"it ends at {file_end_s:.1f} s of {stated_s:.1f} s")
        # A QuickTime packet's duration is its gap in decoding order, so the track's own end is the better figure.
        track_end_s = ((stream.start_time or 0) + (stream.duration or 0)) * tick_s
        return track_end_s if quicktime and track_end_s > last_s else end_s


class Playhead:
    """Finds the frame shown at a time: the last one at or before it. It holds two frames at most."""

    _JUMP_S = 10.0  # farther ahead than this, seeking is quicker than decoding

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._frames: Generator[tuple[float, av.VideoFrame]] | None = None
        self._shown: tuple[float, av.VideoFrame]
        self._next: tuple[float, av.VideoFrame] | None = None

    def at(self, time_s: float) -> av.VideoFrame:
        time_s = max(time_s, 0.0) + _ROUNDING_S
        if not self._frames or time_s < self._shown[0] or (self._next and time_s > self._next[0] + self._JUMP_S):
            if self._frames:
                self._frames.close()
            self._frames = self.recording.frames(time_s if time_s > 1 else 0.0)
            self._shown = next(self._frames)
            self._next = next(self._frames, None)
        while self._next and self._next[0] <= time_s:
            self._shown, self._next = self._next, next(self._frames, None)
        return self._shown[1]


def _is_indexed(container: InputContainer) -> bool:
    return container.format.name.startswith(("mov", "matroska"))


def _tick_s(stream: av.stream.Stream) -> float:
    return float(stream.time_base or 0)


def _orientation(frame: av.VideoFrame) -> Orientation:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d, *_ = struct.unpack("9i", bytes(matrix))
    mirrored = a * d < b * c
    if mirrored:
        a, b = -a, -b
    return Orientation(round(math.atan2(-b, a) / (math.pi / 2)) % 4, mirrored)
