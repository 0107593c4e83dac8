"""The part of a video that is measured, and its frames as planes, fast enough to look at every one."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from duofold.analysis.masks import Planes, to_planes
from duofold.errors import DuofoldError
from duofold.media.inputs.colour import SRGB
from duofold.media.inputs.recording import Recording
lazy from duofold.media.inputs.pictures import is_picture

Progress = Callable[[int, int], None] | None  # called with the work done and the total

TIME_TOLERANCE_S = 0.0006  # Matroska rounds timestamps to a millisecond
_YUV8_FORMATS = {f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 444)}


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
        self._reformatter = VideoReformatter()
        self._last: Planes | None = None

    def __call__(self, frame: av.VideoFrame) -> Planes:
        if frame.format.name not in _YUV8_FORMATS or self.recording.colours_of(frame) != SRGB:
            return to_planes(self.recording.to_rgb(frame, self.size))
        turns, mirrored = self.recording.orientation
        width, height = self.size[:: -1 if turns % 2 else 1]
        how = Interpolation.AREA | (0 if self._fast else Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND)
        converted = self._reformatter.reformat(frame, width, height, "gbrp", interpolation=how, threads=1)
        green, blue, red = (
            np.frombuffer(cast(bytes, plane), np.uint8).reshape(height, -1)[:, :width] for plane in converted.planes
        )
        planes = np.stack([red, green, blue], out=self._last)
        if self._fast and 0 < width % 16 <= 8 < width:  # swscale's quick converter leaves these columns unwritten
            planes[..., -(width % 16) :] = planes[..., -(width % 16) - 1, None]
        self._last = planes if self._fast else None
        return np.ascontiguousarray(np.rot90(planes[..., ::-1] if mirrored else planes, turns, (1, 2)))


def report_progress(progress: Progress, fraction: float) -> None:
    if progress:
        progress(round(100 * fraction), 100)


def paths_among(*inputs: object) -> list[Path]:
    """The inputs that are paths, which no output may replace."""
    return [Path(value) for value in inputs if isinstance(value, str | Path)]
