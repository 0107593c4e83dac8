"""When each pose appears. Nothing here changes how a pose is drawn."""

import math
from typing import NamedTuple

import numpy as np

from duofold.errors import DuofoldError
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.curve import MonotoneCubic
from duofold.model.poses import NAMED_POSES
from duofold.scene.fields import LONGEST_FILM_S
from duofold.scene.scene import Scene

MOTIONS = {
    "slow": ((0.0, 180.0), (3.95, 90.0), (9.0, 0.0)),
    "natural": ((0.0, 180.0), (0.48, 90.0), (1.2, 0.0)),
}


class Moment(NamedTuple):
    """A point in the motion: the fold, and the share of the motion that has passed."""

    fold_deg: float
    progress: float


class Timeline:
    """Maps a film's time to a `Moment`. The film outlasts the fold when `recording_s` is longer."""

    def __init__(self, scene: Scene, recording_s: float = 0.0) -> None:
        self.scene = scene
        times, folds = np.array(checkpoints_of(scene)).T
        self.key_span_s = max([float(times[-1]), *(key.time for key in scene.camera_keys)])
        self._fold = MonotoneCubic(times / self.key_span_s, folds)
        self.start_s = scene.hold if scene.start is None else scene.start
        self.motion_s = (scene.duration or self.key_span_s) / scene.speed
        end_s = self.start_s + self.motion_s + scene.hold
        # The way back mirrors the way out about a whole frame count, so that both show the very same poses. It waits
        # for a long recording, and ends with it.
        closed_again_s = max(end_s + self.motion_s, recording_s)
        self._mirror_s = round((closed_again_s + self.start_s) * scene.fps) / scene.fps
        self.length_s = max(self._mirror_s - self.start_s if scene.loop else end_s, recording_s)
        if self.length_s > LONGEST_FILM_S:
            raise DuofoldError(
                f"the film would last {self.length_s:.0f} s, and the limit is {LONGEST_FILM_S / 60:.0f} minutes; "
                "shorten the duration, the holds or the recording"
            )
        # A loop's last frame is its first, so it is left out.
        own = self._mirror_s - self.start_s if scene.loop else end_s + 1 / scene.fps
        self.frame_count = max(1, math.ceil(own * scene.fps - 1e-6), math.ceil(recording_s * scene.fps - 1e-3))

    def frame_times(self) -> list[float]:
        """The time of each frame, or of the one still."""
        if self.scene.fold is not None:
            return [self.start_s + self.at_fold(self.scene.fold).progress * self.motion_s]
        if self.scene.time is not None:
            if self.scene.time > self.length_s + 1e-6:
                raise DuofoldError(f"time {self.scene.time:g} s is past the film's end, at {self.length_s:g} s")
            return [self.scene.time]
        return [frame / self.scene.fps for frame in range(self.frame_count)]

    def at(self, time_s: float) -> Moment:
        """The moment on show at `time_s`."""
        if self.scene.fold is not None:
            return self.at_fold(self.scene.fold)
        if self.scene.loop:
            time_s = min(time_s, self._mirror_s - time_s)
        return self.at_progress((time_s - self.start_s) / self.motion_s)

    def at_progress(self, progress: float) -> Moment:
        # Rounding absorbs the last bits in which two routes to one pose differ.
        progress = round(min(max(progress, 0.0), 1.0), 10)
        return Moment(round(float(self._fold(progress)), 6), progress)

    def at_fold(self, fold_deg: float) -> Moment:
        """`fold_deg`, with the progress at which the motion first comes nearest to it."""
        if self.scene.pose:
            return Moment(fold_deg, 0.5)
        times, misses = self._fold.times, self._fold.values - fold_deg
        crossings = np.flatnonzero(misses[:-1] * misses[1:] <= 0)
        nearest = int(np.argmin(np.abs(misses)))
        if not len(crossings) or (misses[nearest] == 0 and nearest <= crossings[0] + 1):
            return Moment(fold_deg, float(times[nearest]))
        early, late = times[crossings[0] : crossings[0] + 2]
        for _ in range(40):
            middle = (early + late) / 2
            reached = (self._fold(middle) - fold_deg) * misses[crossings[0]] <= 0
            early, late = (early, middle) if reached else (middle, late)
        return Moment(fold_deg, round(float(late), 10))


def checkpoints_of(scene: Scene) -> list[tuple[float, float]]:
    if scene.checkpoints:
        return [(key.time, key.fold) for key in scene.checkpoints]
    motion = MOTIONS[scene.motion]
    length_s = motion[-1][0]
    if scene.pose:
        return [(time, NAMED_POSES[scene.pose].fold) for time in (0.0, length_s)]
    if (lead := CAMERA_MOVES[scene.camera].lead) and not scene.camera_keys:
        return [motion[0], *((lead * length_s + (1 - lead) * time, fold) for time, fold in motion)]
    return list(motion)
