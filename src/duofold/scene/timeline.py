"""When each pose appears. Nothing here changes how a pose is drawn."""

import math
from typing import NamedTuple

import numpy as np

from duofold.errors import DuofoldError
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.curve import MonotoneCubic, smoothstep
from duofold.model.poses import NAMED_POSES
from duofold.scene.fields import LONGEST_FILM_S
from duofold.scene.scene import Scene

MOTIONS = {
    "slow": ((0.0, 180.0), (3.95, 90.0), (9.0, 0.0)),
    "natural": ((0.0, 180.0), (0.48, 90.0), (1.2, 0.0)),
}


ZOOM_FROM = 0.75  # the share of the motion that passes before the camera starts to move in
LEAST_ZOOM_S = 1.2
REST_S = 3.0  # the length of a shot that nothing else decides


class Moment(NamedTuple):
    """A point in the motion: the fold, the share of the motion that has passed, and of the way in to a close-up."""

    fold_deg: float
    progress: float
    zoom: float = 0.0


class Rest(NamedTuple):
    """A shot in which the fold stays as it is. Its camera stays at `progress`, or with None makes its move."""

    fold_deg: float
    progress: float | None


class Timeline:
    """Maps a film's or a shot's time to a `Moment`. It outlasts the fold when `recording_s` is longer."""

    def __init__(self, scene: Scene, recording_s: float = 0.0, rest: Rest | None = None) -> None:
        self.scene, self.rest = scene, rest
        times, folds = np.array([(0, rest.fold_deg), (1e-3, rest.fold_deg)] if rest else checkpoints_of(scene)).T
        self.key_span_s = max([float(times[-1]), *(key.time for key in scene.clocked_keys)])
        self.key_shares = [key.time / self.key_span_s for key in (*scene.checkpoints, *scene.clocked_keys)]
        self._fold = MonotoneCubic(times / self.key_span_s, folds)
        self.fold_range = float(folds.min()), float(folds.max())
        self._lay_out_motion(recording_s)
        end_s = self.start_s + self._moving_s + scene.hold * (not rest)
        # The way back mirrors the way out about a whole frame count, so that both show the very same poses. It waits
        # for a long recording, and ends with it.
        self._loops = scene.loop and not rest
        closed_again_s = scene.length or max(end_s + self._moving_s, recording_s)
        self._mirror_s = round((closed_again_s + self.start_s) * scene.fps) / scene.fps
        self.length_s = scene.length or max(self._mirror_s - self.start_s if self._loops else end_s, recording_s)
        check_length(self.length_s)
        # A loop's last frame is its first, so it is left out.
        own = self._mirror_s - self.start_s if self._loops else end_s + 1 / scene.fps
        own, recording_s = (scene.length, 0.0) if scene.length else (own, recording_s)
        self.frame_count = max(1, math.ceil(own * scene.fps - 1e-6), math.ceil(recording_s * scene.fps - 1e-3))

    def _lay_out_motion(self, recording_s: float) -> None:
        scene, zooms = self.scene, self.scene.zoom is not None
        if self.rest:
            self.start_s = 0.0
            own_clock = any(key.time for key in scene.clocked_keys) and self.rest.progress is None
            self.motion_s = self.key_span_s / scene.speed if own_clock else scene.length or recording_s or REST_S
            self._moving_s = self.motion_s
            return
        self.start_s = scene.hold if scene.start is None else scene.start
        self.motion_s = (scene.duration or self.key_span_s) / scene.speed
        zoom_s = LEAST_ZOOM_S if zooms else 0.0
        if scene.length and not (scene.duration or scene.checkpoints or scene.clocked_keys or scene.speed != 1):
            # A named motion and its zoom are quickened to fit, and the holds shortened.
            hold_s = min(scene.hold, scene.length / 4)
            self.start_s = hold_s if scene.start is None else scene.start
            room_s = (scene.length - self.start_s - hold_s) / (1 + scene.loop)
            self.motion_s = min(self.motion_s, max(room_s - zoom_s / 2, scene.length / 4 / (1 + scene.loop)))
            zoom_s = min(zoom_s, room_s + hold_s / 2 - ZOOM_FROM * self.motion_s)
        self._moving_s = max(self.motion_s, ZOOM_FROM * self.motion_s + zoom_s)

    @property
    def opens_s(self) -> float:
        """When the leaf starts to open. It is 0 if it never does."""
        opening = np.flatnonzero(np.diff(self._fold.values) < 0)
        return self.start_s + float(self._fold.times[opening[0]]) * self.motion_s if len(opening) else 0.0

    @property
    def settles_s(self) -> float:
        """When the last motion ends."""
        return self._mirror_s - self.start_s if self._loops else self.start_s + self._moving_s

    @property
    def end(self) -> Moment:
        """Where the motion ends, before any loop returns; or the still's own moment."""
        return self.at_progress(1) if self.scene.fold is None else self.at_fold(self.scene.fold)

    def frame_times(self) -> list[float]:
        """The time of each frame, or of the one still."""
        if self.scene.fold is not None:
            return [self.start_s + self.at_fold(self.scene.fold).progress * self.motion_s]
        if self.scene.time is not None:
            return [still_time(self.scene.time, self.length_s)]
        return [frame / self.scene.fps for frame in range(self.frame_count)]

    def at(self, time_s: float) -> Moment:
        """The moment on show at `time_s`."""
        if self.scene.fold is not None:
            return self.at_fold(self.scene.fold)._replace(zoom=float(self.scene.zoom is not None))
        if self._loops:
            time_s = min(time_s, self._mirror_s - time_s)
        moment = self.at_progress((time_s - self.start_s) / self.motion_s)
        if self.scene.zoom is None:
            return moment
        zoom = 1.0 if self.rest else smoothstep(ZOOM_FROM * self.motion_s, self._moving_s, time_s - self.start_s)
        return moment._replace(zoom=round(zoom, 10))

    def at_progress(self, progress: float) -> Moment:
        # Rounding absorbs the last bits in which two routes to one pose differ.
        progress = self.rest.progress if self.rest and self.rest.progress is not None else progress
        progress = round(min(max(progress, 0.0), 1.0), 10)
        return Moment(round(float(self._fold(progress)), 6), progress)

    def opened(self, moment: Moment) -> float:
        """For a named move, how far the device has opened, from 0 to 1. For a resting one, the clock stands in."""
        by_clock = self.scene.pose or (self.rest and self.rest.progress is None)
        return smoothstep(0, 1, moment.progress) if by_clock else 1 - moment.fold_deg / 180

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


def check_length(length_s: float) -> None:
    if length_s > LONGEST_FILM_S:
        raise DuofoldError(
            f"the film would last {length_s:.0f} s, and the limit is {LONGEST_FILM_S / 60:.0f} minutes; "
            "shorten the duration, the holds or the recording"
        )


def still_time(time_s: float, length_s: float) -> float:
    if time_s > length_s + 1e-6:
        raise DuofoldError(f"time {time_s:g} s is past the film's end, at {length_s:g} s")
    return time_s


def checkpoints_of(scene: Scene) -> list[tuple[float, float]]:
    if scene.checkpoints:
        return [(key.time, key.fold) for key in scene.checkpoints]
    motion = MOTIONS[scene.motion]
    length_s = motion[-1][0]
    if scene.pose:
        return [(time, NAMED_POSES[scene.pose].fold) for time in (0.0, length_s)]
    if (lead := CAMERA_MOVES[scene.camera].lead) and not scene.has_keyed_eye:
        return [motion[0], *((lead * length_s + (1 - lead) * time, fold) for time, fold in motion)]
    return list(motion)
