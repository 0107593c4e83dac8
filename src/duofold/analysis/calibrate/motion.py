"""The second pass: a pose for every frame, with the lens and the device's shape known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched, groupby

import numpy as np
from scipy.ndimage import binary_closing, binary_propagation, median_filter

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import OWN, STRICT, Bundle
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.lens import KeyframeFit
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, difference, interpolated, moved, step_length
from duofold.analysis.calibrate.residuals import (
    DAMPING,
    STEP_LIMITS,
    NormalEquations,
    edge_error_px,
    match,
    normal_equations,
    refine_guesses,
)
from duofold.analysis.calibrate.wireframe import Indices
from duofold.analysis.masks import Mask
from duofold.media.outputs.pipeline import overlap
from duofold.model.curve import Floats

BATCH = 8  # frames that are fitted in one call, which shares NumPy's overhead among them


@dataclass(frozen=True)
class Motion:
    """`times` and `poses` have a row for every frame. Those that were not `tracked` are only interpolated.

    Those outside the `spans` may be far out: the picture constrains them too little, or is ambiguous.
    `predicted` are the poses of the `held_out` frames, from a solution that leaves their edges out.
    """

    times: Floats
    poses: Floats
    tracked: Indices
    spans: list[Indices]
    fit: Indices
    held_out: Indices
    predicted: Floats

    @property
    def fitted_share(self) -> float:
        """Of the tracked frames."""
        return sum(map(len, self.spans)) / len(self.tracked)


def fit_motion(frames: Iterable[Pyramid], times: Floats, keyframes: KeyframeFit) -> Motion | None:
    """None if no part of the clip fits."""
    fitter = FrameFitter(times, keyframes)
    overlap(batched(frames, BATCH, strict=False), fitter.add)
    if not (runs := fitter.runs()):
        return None
    tracked, (information, gradient) = np.concatenate(runs), fitter.found
    fit, held_out = (np.intersect1d(indices, tracked) for indices in (keyframes.fit, keyframes.held_out))
    joined = ~np.isin(tracked, [run[0] for run in runs])

    def smoothed(observed: Indices) -> Bundle:
        weights = np.isin(tracked, observed)[:, None].astype(float)
        found = NormalEquations(
            information[tracked, :OWN, :OWN] * weights[..., None], gradient[tracked, :OWN] * weights
        )
        start = interpolated(times[observed], fitter.poses[observed], times[tracked])
        bundle = Bundle(times[tracked], start, joined, keyframes.bundle.shared)
        for _ in range(tuning.ADJUSTING_STEPS // 3):
            bundle.step(found, fitter.poses[tracked])
        return bundle

    predicted = smoothed(np.setdiff1d(tracked, held_out)).poses[np.isin(tracked, held_out)]
    bundle = smoothed(tracked)
    # The margin is noisy from one keyframe to the next, but stays low where the picture is ambiguous. It is relative
    # to the frame's score, so it must be wider where that rests on few of the device's edges.
    margins, supports = (
        median_filter(column.clip(0, 1), tuning.SHORTEST_SPAN, mode="mirror")
        for column in (keyframes.margins, keyframes.supports)
    )
    margins = np.interp(tracked, keyframes.indices, margins * supports)
    sure = ~_uncertain(bundle.standard_errors()) & (margins > tuning.CLEAR_GAIN)
    sure &= np.interp(tracked, keyframes.indices, keyframes.incomplete) == 0
    sure &= np.isin(tracked, np.concatenate(fitter.best_of_each_shot(runs)))
    poses = interpolated(times[tracked], bundle.poses, times)
    return Motion(times, poses, tracked, _runs(tracked, sure, joined), fit, held_out, predicted)


def _uncertain(errors: Floats) -> Mask:
    """Which frames' angles have too large a standard error, with those next to them that have half of it."""
    excess = (
        np.degrees(np.maximum(errors[:, FOLD], np.linalg.norm(errors[:, ROTATION], axis=1))) / tuning.MOST_ERROR_DEG
    )
    return np.asarray(binary_propagation(excess > 1, mask=excess > 0.5))


def _runs(frames: Indices, good: Mask, joined: Mask) -> list[Indices]:
    """The unbroken runs of `good` frames that are long enough to trust."""
    runs = np.split(frames[good], np.flatnonzero(np.diff(np.cumsum(~(joined & good))[good])) + 1)
    return [run for run in runs if len(run) >= tuning.SHORTEST_SPAN]


class FrameFitter:
    """Fits each frame in turn, and keeps only its pose and its normal equations."""

    def __init__(self, times: Floats, keyframes: KeyframeFit) -> None:
        self._times, self._keyframes, self._count = times, keyframes, 0
        self._supports = np.interp(np.arange(len(times)), keyframes.indices, keyframes.supports)
        self._changes, self._last = np.zeros(len(times)), np.zeros(1)
        self.poses = interpolated(times[keyframes.indices], keyframes.poses, times)
        self.found = NormalEquations(np.zeros((len(times), COLUMNS, COLUMNS)), 0 * self.poses)

    def add(self, frames: Sequence[Pyramid]) -> None:
        """Fit the next frames, each from the pose that is interpolated between the keyframes."""
        indices = self._count + np.arange(len(frames))
        guesses, expected = self.poses[indices], self._supports[indices].clip(tuning.USUAL_SUPPORT)
        poses, scores = refine_guesses(self._keyframes.projector, frames, guesses)
        self._record(indices, frames, poses, scores.support)
        for row in np.flatnonzero((indices > 1) & (scores.support < (1 - tuning.CLEAR_GAIN) * expected)).tolist():
            self._retry(self._count + row, frames[row], guesses[row], scores.explained[row])
        for index, frame in zip(indices, frames, strict=True):
            self._changes[index] = np.abs(frame.smallest - self._last).mean() if index else 0
            self._last = frame.smallest.astype(float)
        self._count += len(frames)

    def _retry(self, index: int, frame: Pyramid, guess: Floats, score_to_beat: float) -> None:
        """For a frame that fits worse than the keyframes: search more widely, and extrapolate the last two frames."""
        last = self.poses[index - 1, None]
        ahead = moved(last, difference(last, self.poses[index - 2, None]).clip(-STEP_LIMITS, STEP_LIMITS))
        widths_px = np.array([tuning.NEAR_PX, tuning.WIDEST_PX, tuning.WIDEST_PX])
        poses, scores = refine_guesses(
            self._keyframes.projector, [frame] * 3, np.vstack([ahead, ahead, guess]), widths_px
        )
        if scores.explained.max() > score_to_beat + tuning.CLEAR_GAIN * abs(score_to_beat):
            best = scores.explained.argmax()
            self._record(np.array([index]), [frame], poses[best, None], scores.support[best, None])

    def _record(self, indices: Indices, frames: Sequence[Pyramid], poses: Floats, supports: Floats) -> None:
        matches = match(self._keyframes.projector, frames, poses, STRICT * edge_error_px(poses))
        self.poses[indices], self._supports[indices] = poses, supports
        self.found.information[indices], self.found.gradient[indices] = normal_equations(matches, poses)

    def runs(self) -> list[Indices]:
        """Of frames that show the device's edges, lie nearest an accepted keyframe, and suit the lens."""
        times, keyframes = self._times, self._keyframes
        shown = median_filter(self._supports, tuning.SHORTEST_SPAN, mode="mirror") > 0
        # Between two accepted keyframes, one that failed had a poor start; its frames' own edges decide.
        bridged = keyframes.accepted | binary_closing(keyframes.accepted)
        accepted = np.interp(np.arange(len(times)), keyframes.indices, bridged) >= 0.5
        distinct = np.flatnonzero(np.diff(np.maximum.accumulate(times), prepend=-1) > 0)
        steps = step_length(difference(self.poses[distinct[1:]], self.poses[distinct[:-1]]))
        joined = np.append(False, steps < STEP_LIMITS[FOLD] + 3 * tuning.USUAL_SPEED * np.diff(times[distinct]))
        return [run for run in _runs(distinct, (shown & accepted)[distinct], joined) if self._suits_lens(run)]

    def best_of_each_shot(self, runs: list[Indices]) -> list[Indices]:
        """Between two cuts the device cannot jump, so of two runs there, one at least is false."""
        usual = median_filter(self._changes, 2 * tuning.SHORTEST_SPAN + 1, mode="mirror")
        shots = np.cumsum(self._changes > tuning.NOISE_MARGIN * usual + tuning.EDGE_CONTRAST)
        groups = groupby(runs, lambda run: shots[run[len(run) // 2]])
        return [max(group, key=lambda run: self._supports[run].sum()) for _, group in groups]

    def _suits_lens(self, run: Indices) -> bool:
        """Whether a Gauss-Newton step for these frames alone would keep the lens, as it would not in another shot."""
        covariance = np.linalg.inv(self.found.information[run] + DAMPING)[:, LENS]
        steps = (covariance * self.found.gradient[run]).sum(axis=1)
        return bool(abs(np.average(steps, weights=1 / covariance[:, LENS])) < tuning.LENS_AGREEMENT / 2)
