"""The first pass's result: the lens, the device's shape and the keyframes' poses, fitted together."""

from dataclasses import dataclass

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import Bundle
from duofold.analysis.calibrate.hulls import Coverage
from duofold.analysis.calibrate.keyframes import Keyframes, spread
from duofold.analysis.calibrate.leaf import with_right_leaf
from duofold.analysis.calibrate.poses import COLUMNS, LENS, difference, moved
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import Scores, edge_error_px, match, refine_guesses, score
from duofold.analysis.calibrate.tracking import Tracker
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device


@dataclass(frozen=True)
class KeyframeFit:
    """The fields from `indices` to `incomplete` have a row for each keyframe, and `coverage` is their median.

    The `fit` keyframes gave the lens, and the `projector` its shape. The `held_out` lie between them. Those two, and
    `indices`, are places in the clip. The `score` is that of the accepted keyframes.
    """

    indices: Indices
    poses: Floats
    accepted: Mask
    supports: Floats
    margins: Floats
    incomplete: Mask
    coverage: float
    score: float
    fit: Indices
    held_out: Indices
    bundle: Bundle
    projector: Projector
    lens_error: float

    @property
    def device(self) -> Device:
        return self.projector.wireframe.device

    @property
    def decisive(self) -> bool:
        """Whether the footage shows so much of this device that it can be no other."""
        return bool(np.median(self.supports) >= tuning.DECISIVE_SUPPORT and self.coverage >= tuning.FULL_COVERAGE)


def fit_keyframes(keyframes: Keyframes, device: Device, silhouettes: int) -> KeyframeFit | None:
    """None if no outline stands out."""
    indices, times, _, frames, _ = keyframes
    tracker = Tracker(device, keyframes)
    if not (track := tracker.track()):
        return None
    poses, runs, margins = track
    projector = Projector(Wireframe.of(device, tuning.FINE_SPACING_MM), frames[0].size)

    for run in np.split(np.arange(len(poses)), np.flatnonzero(np.diff(runs)) + 1):
        poses[run] = with_right_leaf(poses[run], keyframes.of(run), projector)

    def measured(projector: Projector) -> tuple[Scores, Coverage]:
        return score(match(projector, frames, poses, edge_error_px(poses)), len(poses)), tracker.coverage(poses)

    # If too few keyframes look right, all are fitted, so that the refusal can show what was found.
    likely = _shown(*measured(projector))
    usable = np.flatnonzero(likely | (likely.sum() < tuning.SHORTEST_SPAN))
    # Another run may be another shot, with another lens, or a false one.
    main = usable[runs[usable] == np.bincount(runs[usable]).argmax()]
    picks = spread(main, 2 * min(silhouettes, (len(main) + 1) // 2) - 1)
    fit, held_out = picks[::2], picks[1::2]
    poses[:, LENS] = tracker.lens.mean[0, LENS]
    inner = np.flatnonzero(runs[:-2] == runs[2:]) + 1
    poses[inner] = _without_outliers(poses, inner, keyframes, projector)
    shared = None
    for rows in (fit, usable):
        bundle = Bundle(times[rows], poses[rows], np.diff(runs[rows], prepend=-1) == 0, shared)
        projector = bundle.fit(projector, [frames[i] for i in rows], calibrating=rows is fit)
        poses[:, LENS], poses[rows], shared = bundle.poses[0, LENS], bundle.poses, bundle.shared
        if rows is fit:
            lens_error = float(bundle.standard_errors()[0, LENS])

    scores, coverage = measured(projector)
    accepted = _accepted(scores, coverage, runs)
    return KeyframeFit(
        indices=indices,
        poses=poses,
        accepted=accepted,
        supports=scores.support,
        margins=margins,
        incomplete=incomplete(coverage, np.array([found.edge_weight for found in keyframes.detections])),
        coverage=float(np.median(coverage.within)),
        score=float(np.sqrt(scores.explained.clip(0)) @ accepted) ** 2,
        fit=indices[fit],
        held_out=indices[held_out],
        bundle=bundle,
        projector=projector,
        lens_error=lens_error,
    )


def incomplete(coverage: Coverage, edge_weights: Floats) -> Mask:
    """Which keyframes have edges beside the fit that the others lack, as when it has left out a faint half.

    A horizon or a glow leaves about as much in every frame, so only the excess over that counts.
    """
    within, beside = coverage.within * edge_weights, coverage.beside * edge_weights
    return np.asarray(beside > tuning.NOISE_MARGIN * np.median(beside) + tuning.CLEAR_GAIN * within)


def _without_outliers(poses: Floats, rows: Indices, keyframes: Keyframes, projector: Projector) -> Floats:
    """Each of these `rows` refitted from between its two neighbours, unless its own pose is clearly better."""
    times, frames = keyframes.times, [keyframes.frames[i] for i in rows for _ in range(2)]
    if not frames:
        return poses[rows]
    shares = (times[rows] - times[rows - 1]) / (times[rows + 1] - times[rows - 1])
    between = moved(poses[rows - 1], shares[:, None] * difference(poses[rows + 1], poses[rows - 1]))
    pairs, scores = refine_guesses(projector, frames, np.stack([between, poses[rows]], axis=1).reshape(-1, COLUMNS))
    smooth, own = scores.explained.reshape(-1, 2).T
    return np.where((own > smooth + tuning.CLEAR_GAIN * np.abs(smooth))[:, None], poses[rows], pairs[::2])


def _shown(scores: Scores, coverage: Coverage) -> Mask:
    """Which keyframes may show the device where the fit has it: better than chance, and over much of what they show.

    A grainy floor has more edges than any device, so a fit that is plain to see need not cover them.
    """
    evident = np.median(scores.support) >= tuning.DECISIVE_SUPPORT
    return np.asarray((scores.support > 0) & ((coverage.within >= tuning.FULL_COVERAGE / 2) | evident))


def _accepted(scores: Scores, coverage: Coverage, runs: Indices) -> Mask:
    """The keyframes that are `_shown`, in runs whose median support is high enough."""
    accepted = _shown(scores, coverage)
    for run in np.unique(runs[accepted]):
        passed = accepted & (runs == run)
        accepted[passed] = np.median(scores.support[passed]) >= tuning.USUAL_SUPPORT
    return accepted
