"""The first pass's result: the lens, the device's shape and the keyframes' poses, fitted together."""

from dataclasses import dataclass

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import Bundle
from duofold.analysis.calibrate.keyframes import Keyframes, spread
from duofold.analysis.calibrate.leaf import with_right_leaf
from duofold.analysis.calibrate.poses import LENS
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import Scores, edge_error_px, match, score
from duofold.analysis.calibrate.tracking import Tracker
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device


@dataclass(frozen=True)
class KeyframeFit:
    """`poses`, `sound`, `supports` and `leads` have a row for each keyframe, and `coverage` is their median.

    The `fit` keyframes gave the lens, and the `projector` its shape. The `held_out` lie between them. Those two, and
    `indices`, are places in the clip. The `score` is that of the sound keyframes.
    """

    indices: Indices
    poses: Floats
    sound: Mask
    supports: Floats
    leads: Floats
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
    poses, runs, leads = track
    projector = Projector(Wireframe.of(device, tuning.FINE_SPACING_MM), frames[0].size)

    for run in np.split(np.arange(len(poses)), np.flatnonzero(np.diff(runs)) + 1):
        poses[run] = with_right_leaf(poses[run], keyframes.of(run), projector)

    def judged(projector: Projector) -> tuple[Scores, Floats]:
        return score(match(projector, frames, poses, edge_error_px(poses)), len(poses)), tracker.coverage(poses)

    # If too few keyframes look right, all are fitted, so that the refusal can show what was found.
    likely = _shown(*judged(projector))
    usable = np.flatnonzero(likely | (likely.sum() < tuning.SHORTEST_SPAN))
    # Another run may be another shot, with another lens, or a false one.
    main = usable[runs[usable] == np.bincount(runs[usable]).argmax()]
    picks = spread(main, 2 * min(silhouettes, (len(main) + 1) // 2) - 1)
    fit, held_out = picks[::2], picks[1::2]
    poses[:, LENS] = tracker.lens.mean[0, LENS]
    shared = None
    for rows in (fit, usable):
        bundle = Bundle(times[rows], poses[rows], np.diff(runs[rows], prepend=-1) == 0, shared)
        projector = bundle.fit(projector, [frames[i] for i in rows], calibrating=rows is fit)
        poses[:, LENS], poses[rows], shared = bundle.poses[0, LENS], bundle.poses, bundle.shared
        if rows is fit:
            lens_error = float(bundle.standard_errors()[0, LENS])

    scores, coverages = judged(projector)
    sound = _sound(scores, coverages, runs)
    return KeyframeFit(
        indices=indices,
        poses=poses,
        sound=sound,
        supports=scores.support,
        leads=leads,
        coverage=float(np.median(coverages)),
        score=float(np.sqrt(scores.explained.clip(0)) @ sound) ** 2,
        fit=indices[fit],
        held_out=indices[held_out],
        bundle=bundle,
        projector=projector,
        lens_error=lens_error,
    )


def _shown(scores: Scores, coverages: Floats) -> Mask:
    """Which keyframes may show the device where the fit has it: better than chance, and over much of what they show.

    A grainy floor has more edges than any device, so a fit that is plain to see need not cover them.
    """
    plain = np.median(scores.support) >= tuning.DECISIVE_SUPPORT
    return np.asarray((scores.support > 0) & ((coverages >= tuning.FULL_COVERAGE / 2) | plain))


def _sound(scores: Scores, coverages: Floats, runs: Indices) -> Mask:
    """Those of them whose run passes a higher bar."""
    sound = _shown(scores, coverages)
    for run in np.unique(runs[sound]):
        passed = sound & (runs == run)
        sound[passed] = np.median(scores.support[passed]) >= tuning.USUAL_SUPPORT
    return sound
