"""Which part of each recording plays, and when."""

import warnings
from typing import NamedTuple

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.displays import Displays, Source
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene
from duofold.scene.timeline import Timeline

_BEFORE_CUT_S = 0.002  # the frame that starts at a trim's end is not part of it


class PlayRange(NamedTuple):
    """The recording from `from_s` to `to_s` plays from `start_s` in the shot. Its first and last frames hold."""

    start_s: float
    from_s: float
    to_s: float

    @property
    def end_s(self) -> float:
        return self.start_s + self.to_s - self.from_s

    def time_in_recording(self, time_s: float) -> float:
        return max(min(self.from_s + time_s - self.start_s, self.to_s - _BEFORE_CUT_S), self.from_s)

    def later(self, by_s: float) -> PlayRange:
        """The same playback, on a clock that starts `by_s` later."""
        return self._replace(start_s=self.start_s - by_s)


PlayRanges = tuple[PlayRange | None, PlayRange | None]  # of the inner display and the cover; None for a still picture


def play_ranges(scene: Scene, displays: Displays, timeline: Timeline) -> PlayRanges:
    """A cover with no file of its own shows the inner recording, at the same time."""
    start_s = timeline.opens_s if scene.inner_start == "open" else scene.inner_start
    inner = _play_range(scene, "trim", scene.picture, displays.inner, start_s)
    if scene.cover is None or displays.cover is None:
        if scene.cover_trim:
            warnings.warn("cover_trim is for the cover's own recording; give one", DuofoldWarning, stacklevel=2)
        return inner, inner
    return inner, _play_range(scene, "cover_trim", scene.cover, displays.cover, 0.0)


def _play_range(scene: Scene, key: str, file: Input | None, source: Source, start_s: float) -> PlayRange | None:
    trim, shown = getattr(scene, key), file or "the lock screen"
    if not source.moving:
        if trim:
            warnings.warn(f"{key} is for a recording, and {shown} is a still picture", DuofoldWarning, stacklevel=2)
        return None
    from_s, to_s = trim or (0.0, source.duration_s)
    if from_s >= source.duration_s:
        raise DuofoldError(f"{key} starts at {from_s:g} s, and the recording lasts only {source.duration_s:.3g} s")
    return PlayRange(start_s, from_s, min(to_s, source.duration_s))
