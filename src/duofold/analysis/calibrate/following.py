"""The second pass: a pose for every frame, with the lens and the device's shape known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_closing, median_filter

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import OWN, Bundle
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.lens import KeyframeFit
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, difference, interpolated
from duofold.analysis.calibrate.residuals import STEP_LIMITS, Evidence, edge_error_px, evidence, match, settle, support
from duofold.analysis.calibrate.tracking import extrapolated, follows_on
from duofold.analysis.calibrate.wireframe import Indices
from duofold.media.outputs.pipeline import overlap
from duofold.model.curve import Floats


@dataclass(frozen=True)
class Motion:
    """`times`, `poses` and `fold_errors` have a row for every frame. Outside the `spans`, poses are only interpolated.

    `predicted` are the poses of the `held_out` frames, from a solution that leaves their edges out.
    """

    times: Floats
    poses: Floats
    fold_errors: Floats
    spans: list[Indices]
    fit: Indices
    held_out: Indices
    predicted: Floats

    @property
    def fitted(self) -> Indices:
        return np.concatenate(self.spans)


def follow(frames: Iterable[Pyramid], times: Floats, keyframes: KeyframeFit) -> Motion | None:
    """None if no span of the clip fits."""
    follower = Follower(times, keyframes)
    overlap(frames, follower.add)
    if not (spans := follower.spans()):
        return None
    fitted, (_, information, pull) = np.concatenate(spans), follower.found
    fit, held_out = (np.intersect1d(indices, fitted) for indices in (keyframes.fit, keyframes.held_out))

    def smoothed(heard: Indices) -> Bundle:
        weights = np.isin(fitted, heard)[:, None].astype(float)
        found = Evidence(weights, information[fitted, :OWN, :OWN] * weights[..., None], pull[fitted, :OWN] * weights)
        start = interpolated(times[heard], follower.poses[heard], times[fitted])
        bundle = Bundle(times[fitted], start, ~np.isin(fitted, [span[0] for span in spans]), keyframes.bundle.shared)
        for _ in range(tuning.ADJUSTING_STEPS // 4):
            bundle.step(found, follower.poses[fitted])
        return bundle

    predicted = smoothed(np.setdiff1d(fitted, held_out)).poses[np.isin(fitted, held_out)]
    bundle, fold_errors = smoothed(fitted), np.zeros(len(times))
    fold_errors[fitted] = bundle.standard_errors()[:, FOLD]
    return Motion(times, interpolated(times[fitted], bundle.poses, times), fold_errors, spans, fit, held_out, predicted)


class Follower:
    """Fits each frame in turn, and keeps only its pose and its normal equations."""

    def __init__(self, times: Floats, keyframes: KeyframeFit) -> None:
        self._times, self._keyframes, self._count = times, keyframes, 0
        self._tracked = dict(zip(keyframes.indices.tolist(), keyframes.poses, strict=True))
        self._supports = np.zeros(len(times))
        self.poses = interpolated(keyframes.bundle.times, keyframes.bundle.poses, times)
        self.found = Evidence(np.zeros(len(times)), np.zeros((len(times), COLUMNS, COLUMNS)), 0 * self.poses)

    def add(self, frame: Pyramid) -> None:
        """The guess between the fit frames stands, unless the last frames' motion or the tracker's pose does better."""
        index, projector = self._count, self._keyframes.projector
        guesses = [self.poses[index]]
        if index > 1:
            last = self.poses[index - 1, None]
            guesses.append(extrapolated(last, difference(last, self.poses[index - 2, None]))[0])
        if index in self._tracked:
            guesses.append(self._tracked[index])
        poses, scores = settle(projector, [frame] * len(guesses), np.array(guesses))
        scores[0] += tuning.CLEAR_GAIN * abs(scores[0])
        pose = poses[scores.argmax(), None]
        matches = match(projector, [frame], pose, edge_error_px(pose))
        self.poses[index], self._supports[index] = pose[0], support(matches, 1)[0]
        for table, rows in zip(self.found, evidence(matches, pose), strict=True):
            table[index] = rows[0]
        self._count += 1

    def spans(self) -> list[Indices]:
        """The runs of frames that show the device's edges, lie nearest a sound keyframe, and suit the lens."""
        times, keyframes = self._times, self._keyframes
        shown = median_filter(self._supports, tuning.SHORTEST_SPAN, mode="mirror") >= tuning.LEAST_SUPPORT
        # Between two sound keyframes, one that failed had a poor hull or a poor start; its frames' own edges decide.
        bridged = keyframes.sound | binary_closing(keyframes.sound)
        sound = np.interp(np.arange(len(times)), keyframes.indices, bridged) >= 0.5
        distinct = np.flatnonzero(np.diff(np.maximum.accumulate(times), prepend=-1) > 0)
        good = (shown & sound)[distinct]
        joined = follows_on(times[distinct], self.poses[distinct], keyframes.device)
        runs = np.split(distinct[good], np.flatnonzero(np.diff(np.cumsum(~(joined & good))[good])) + 1)
        return [run for run in runs if len(run) >= tuning.SHORTEST_SPAN and self._suits_lens(run)]

    def _suits_lens(self, run: Indices) -> bool:
        """Whether a Gauss-Newton step for these frames alone would keep the lens, as it would not in another shot."""
        information = self.found.information[run] + np.diag(STEP_LIMITS**-2)
        covariance = np.linalg.inv(information)[:, LENS]
        steps = (covariance * self.found.pull[run]).sum(axis=1)
        return bool(abs(np.average(steps, weights=1 / covariance[:, LENS])) < tuning.LENS_AGREEMENT / 2)
