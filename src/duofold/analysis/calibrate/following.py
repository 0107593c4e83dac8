"""The second pass: a pose for every frame, with the lens and the device's shape known."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.ndimage import binary_closing, binary_propagation, median_filter

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import OWN, Bundle
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.lens import KeyframeFit
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, difference, interpolated, moved, step_length
from duofold.analysis.calibrate.residuals import (
    DAMPING,
    STEP_LIMITS,
    Evidence,
    Scores,
    edge_error_px,
    evidence,
    match,
    score,
    settle,
)
from duofold.analysis.calibrate.wireframe import Indices
from duofold.analysis.masks import Mask
from duofold.media.outputs.pipeline import overlap
from duofold.model.curve import Floats


@dataclass(frozen=True)
class Motion:
    """`times` and `poses` have a row for every frame. Those that were not `tracked` are only interpolated.

    Those outside the `spans` may be far out: the picture says too little there, or can be read in two ways.
    `predicted` are the poses of the `held_out` frames, from a solution that leaves their edges out.
    """

    times: Floats
    poses: Floats
    tracked: Indices
    spans: list[Indices]
    fit: Indices
    held_out: Indices
    predicted: Floats


def follow(frames: Iterable[Pyramid], times: Floats, keyframes: KeyframeFit) -> Motion | None:
    """None if no part of the clip fits."""
    follower = Follower(times, keyframes)
    overlap(frames, follower.add)
    if not (runs := follower.runs()):
        return None
    tracked, (information, pull) = np.concatenate(runs), follower.found
    fit, held_out = (np.intersect1d(indices, tracked) for indices in (keyframes.fit, keyframes.held_out))
    joined = ~np.isin(tracked, [run[0] for run in runs])

    def smoothed(heard: Indices) -> Bundle:
        weights = np.isin(tracked, heard)[:, None].astype(float)
        found = Evidence(information[tracked, :OWN, :OWN] * weights[..., None], pull[tracked, :OWN] * weights)
        start = interpolated(times[heard], follower.poses[heard], times[tracked])
        bundle = Bundle(times[tracked], start, joined, keyframes.bundle.shared)
        for _ in range(tuning.ADJUSTING_STEPS // 2):
            bundle.step(found, follower.poses[tracked])
        return bundle

    predicted = smoothed(np.setdiff1d(tracked, held_out)).poses[np.isin(tracked, held_out)]
    bundle = smoothed(tracked)
    # A path's lead is noisy from one keyframe to the next, but stays low where the picture can be read in two ways.
    leads = median_filter(keyframes.leads.clip(0, 1), tuning.SHORTEST_SPAN, mode="mirror")
    sure = ~_vague(bundle.standard_errors()) & (np.interp(tracked, keyframes.indices, leads) > tuning.CLEAR_GAIN)
    sure &= np.isin(tracked, np.concatenate(follower.best_of_each_shot(runs)))
    poses = interpolated(times[tracked], bundle.poses, times)
    return Motion(times, poses, tracked, _runs(tracked, sure, joined), fit, held_out, predicted)


def _vague(errors: Floats) -> Mask:
    """Which frames' angles have too large a standard error, with those next to them that have half of it."""
    excess = (
        np.degrees(np.maximum(errors[:, FOLD], np.linalg.norm(errors[:, ROTATION], axis=1))) / tuning.MOST_ERROR_DEG
    )
    return np.asarray(binary_propagation(excess > 1, mask=excess > 0.5))


def _runs(frames: Indices, good: Mask, joined: Mask) -> list[Indices]:
    """The unbroken runs of `good` frames that are long enough to trust."""
    runs = np.split(frames[good], np.flatnonzero(np.diff(np.cumsum(~(joined & good))[good])) + 1)
    return [run for run in runs if len(run) >= tuning.SHORTEST_SPAN]


class Follower:
    """Fits each frame in turn, and keeps only its pose and its normal equations."""

    def __init__(self, times: Floats, keyframes: KeyframeFit) -> None:
        self._times, self._keyframes, self._count = times, keyframes, 0
        self._supports = np.interp(np.arange(len(times)), keyframes.indices, keyframes.supports)
        self._changes, self._last = np.zeros(len(times)), np.zeros(1)
        self.poses = interpolated(times[keyframes.indices], keyframes.poses, times)
        self.found = Evidence(np.zeros((len(times), COLUMNS, COLUMNS)), 0 * self.poses)

    def add(self, frame: Pyramid) -> None:
        """The guess between the keyframes stands if it fits as well as they do, or nothing else fits better."""
        index, guess = self._count, self.poses[self._count, None]
        pose, found, scores = self._fit(frame, guess, tuning.NEAR_PX)
        if index > 1 and scores.support < (1 - tuning.CLEAR_GAIN) * max(self._supports[index], tuning.USUAL_SUPPORT):
            last = self.poses[index - 1, None]
            ahead = moved(last, difference(last, self.poses[index - 2, None]).clip(-STEP_LIMITS, STEP_LIMITS))
            other = self._fit(
                frame, np.vstack([ahead, ahead, guess]), np.array([tuning.NEAR_PX, *[tuning.WIDEST_PX] * 2])
            )
            if other[-1].explained > scores.explained + tuning.CLEAR_GAIN * abs(scores.explained):
                pose, found, scores = other
        self.poses[index], self._supports[index] = pose[0], scores.support[0]
        for table, rows in zip(self.found, found, strict=True):
            table[index] = rows[0]
        self._changes[index] = np.abs(frame.smallest - self._last).mean() if index else 0
        self._last, self._count = frame.smallest.astype(float), index + 1

    def _fit(self, frame: Pyramid, guesses: Floats, widths_px: Floats | float) -> tuple[Floats, Evidence, Scores]:
        """The best of them."""
        poses, scores = settle(self._keyframes.projector, [frame] * len(guesses), guesses, widths_px)
        pose = poses[scores.explained.argmax(), None]
        matches = match(self._keyframes.projector, [frame], pose, edge_error_px(pose))
        return pose, evidence(matches, pose), score(matches, 1)

    def runs(self) -> list[Indices]:
        """Of frames that show the device's edges, lie nearest a sound keyframe, and suit the lens."""
        times, keyframes = self._times, self._keyframes
        shown = median_filter(self._supports, tuning.SHORTEST_SPAN, mode="mirror") > 0
        # Between two sound keyframes, one that failed had a poor start; its frames' own edges decide.
        bridged = keyframes.sound | binary_closing(keyframes.sound)
        sound = np.interp(np.arange(len(times)), keyframes.indices, bridged) >= 0.5
        distinct = np.flatnonzero(np.diff(np.maximum.accumulate(times), prepend=-1) > 0)
        steps = step_length(difference(self.poses[distinct[1:]], self.poses[distinct[:-1]]))
        joined = np.append(False, steps < STEP_LIMITS[FOLD] + 3 * tuning.USUAL_SPEED * np.diff(times[distinct]))
        return [run for run in _runs(distinct, (shown & sound)[distinct], joined) if self._suits_lens(run)]

    def best_of_each_shot(self, runs: list[Indices]) -> list[Indices]:
        """Between two cuts the device cannot jump, so of two runs there, one at least is false."""
        usual = median_filter(self._changes, 2 * tuning.SHORTEST_SPAN + 1, mode="mirror")
        shots = np.cumsum(self._changes > tuning.NOISE_MARGIN * usual + tuning.EDGE_CONTRAST)
        groups = groupby(runs, lambda run: shots[run[len(run) // 2]])
        return [max(group, key=lambda run: self._supports[run].sum()) for _, group in groups]

    def _suits_lens(self, run: Indices) -> bool:
        """Whether a Gauss-Newton step for these frames alone would keep the lens, as it would not in another shot."""
        covariance = np.linalg.inv(self.found.information[run] + DAMPING)[:, LENS]
        steps = (covariance * self.found.pull[run]).sum(axis=1)
        return bool(abs(np.average(steps, weights=1 / covariance[:, LENS])) < tuning.LENS_AGREEMENT / 2)
