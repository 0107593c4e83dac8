"""The part of a video that is measured, and its frames as planes, fast enough to look at every one."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

from duofold.analysis.masks import Planes, to_planes
from duofold.errors import DuofoldError
from duofold.media.inputs.colour import SRGB
from duofold.media.inputs.recording import Recording
lazy from duofold.media.inputs.pictures import is_picture

Progress = Callable[[int, int], None] | None  # called with the work done and the total

TIME_TOLERANCE_S = 0.0006  # Matroska rounds timestamps to a millisecond
_YUV8_FORMATS = {f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 444)}

_ACCURATE = Interpolation.AREA | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND
_TO_YUV: dict[str, Any] = {"format": "yuv444p", "dst_colorspace": Colorspace.ITU709, "dst_color_range": ColorRange.MPEG}


def open_video(path: Path | str) -> Recording:
    try:
        return Recording(path)
    except DuofoldError:
        if is_picture(Path(path)):
            raise DuofoldError(f"{path} is a still picture; give a video, such as an MP4, MOV, WebM or GIF") from None
        raise


class Span(NamedTuple):
    """Seconds from the first shown frame, both ends included."""

    start_s: float
    end_s: float

    @classmethod
    def of(cls, recording: Recording, start: float | None, end: float | None) -> Span:
        for name, value in (("start", start), ("end", end)):
            if value is not None and not 0 <= value < math.inf:
                raise DuofoldError(f"{name} cannot be {value:g}; give seconds from the first frame, 0 or more")
        if start and start > recording.duration_s:
            raise DuofoldError(f"start is {start:g} s, but {recording.path} ends at {recording.duration_s:g} s")
        if end is not None and end < (start or 0):
            raise DuofoldError(f"end ({end:g} s) comes before start ({start:g} s); swap them")
        return cls(start or 0.0, recording.duration_s if end is None else min(end, recording.duration_s))

    def frames(self, recording: Recording) -> Iterator[tuple[float, av.VideoFrame]]:
        """The frames whose decoded timestamps fall in the span."""
        found = False
        with closing(recording.frames(max(0.0, self.start_s - TIME_TOLERANCE_S))) as frames:
            for time_s, frame in frames:
                if time_s > self.end_s + TIME_TOLERANCE_S:
                    break
                if time_s >= self.start_s - TIME_TOLERANCE_S:
                    found = True
                    yield time_s, frame
        if not found:
            raise DuofoldError(
                f"no frame of {recording.path} begins between {self.start_s:g} s and {self.end_s:g} s; widen the span"
            )

    def fraction(self, time_s: float) -> float:
        return (time_s - self.start_s) / max(self.end_s - self.start_s, TIME_TOLERANCE_S)


def display_intervals(recording: Recording, start_s: float) -> Iterator[tuple[float, float | None, av.VideoFrame]]:
    """Each frame with when it appears and when the next one does, from a keyframe at or before `start_s`."""
    for shown, following in pairwise(chain(recording.frames(start_s), [None])):
        assert shown is not None
        yield shown[0], following[0] if following else None, shown[1]


class FrameConverter:
    """Turns a recording's frames into upright planes of `size`, shrinking by area.

    8-bit SDR video goes straight through swscale, several times as fast as `Recording.to_rgb`, which takes the rest.
    With `fast`, colour is not interpolated and levels may be one too low, for a fifth of the time again; and
    each frame is written over the last, since fresh memory costs as much as the conversion.
    """

    def __init__(self, recording: Recording, size: tuple[int, int], *, fast: bool = False) -> None:
        self.recording, self.size, self._fast = recording, size, fast
        self._unturned_size = size[::-1] if recording.orientation.turns % 2 else size
        self._reformatter, self._yuv_reformatter = VideoReformatter(), VideoReformatter()
        self._last: Planes | None = None

    def __call__(self, frame: av.VideoFrame) -> Planes:
        if not self._is_plain(frame):
            return to_planes(self.recording.to_rgb(frame, self.size))
        width, how = self._unturned_size[0], Interpolation.AREA if self._fast else _ACCURATE
        converted = self._reformatter.reformat(frame, *self._unturned_size, "gbrp", interpolation=how, threads=1)
        green, blue, red = _planes_of(converted)
        planes = np.stack([red, green, blue], out=self._last)
        if self._fast and 0 < width % 16 <= 8 < width:  # swscale's quick converter leaves these columns unwritten
            planes[..., -(width % 16) :] = planes[..., -(width % 16) - 1, None]
        self._last = planes if self._fast else None
        return self._upright(planes)

    def yuv(self, frame: av.VideoFrame) -> Planes:
        """As limited-range BT.709 Y'CbCr, which most video already is, so it need only be shrunk."""
        if not self._is_plain(frame):
            return rgb_to_yuv(self(frame))
        converted = self._yuv_reformatter.reformat(
            frame, *self._unturned_size, interpolation=Interpolation.AREA, threads=1, **_TO_YUV
        )
        return self._upright(np.stack(_planes_of(converted)))

    def _is_plain(self, frame: av.VideoFrame) -> bool:
        return frame.format.name in _YUV8_FORMATS and self.recording.colours_of(frame) == SRGB

    def _upright(self, planes: Planes) -> Planes:
        turns, mirrored = self.recording.orientation
        return np.ascontiguousarray(np.rot90(planes[..., ::-1] if mirrored else planes, turns, (1, 2)))


def _planes_of(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    """Views of a planar frame whose planes are all of one size."""
    rows = (np.frombuffer(cast(bytes, plane), np.uint8).reshape(frame.height, -1) for plane in frame.planes)
    return [plane[:, : frame.width] for plane in rows]


def rgb_to_yuv(planes: Planes) -> Planes:
    frame = av.VideoFrame.from_ndarray(np.dstack(list(planes)), format="rgb24")
    return np.stack(_planes_of(frame.reformat(interpolation=_ACCURATE, threads=1, **_TO_YUV)))


def yuv_to_rgb(planes: Planes) -> Planes:
    frame = av.VideoFrame.from_ndarray(planes, format="yuv444p")
    frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
    green, blue, red = _planes_of(frame.reformat(format="gbrp", interpolation=_ACCURATE, threads=1))
    return np.stack([red, green, blue])


def report_progress(progress: Progress, fraction: float) -> None:
    if progress:
        progress(round(100 * fraction), 100)


def paths_among(*inputs: object) -> list[Path]:
    """The inputs that are paths, which no output may replace."""
    return [Path(value) for value in inputs if isinstance(value, str | Path)]
