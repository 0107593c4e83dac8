"""The first pass's result: the lens, the device's shape and the keyframes' poses, fitted together."""

from dataclasses import dataclass

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.adjustment import Bundle
from duofold.analysis.calibrate.keyframes import Keyframes, spread
from duofold.analysis.calibrate.poses import LENS
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import edge_error_px, match, settle, support
from duofold.analysis.calibrate.tracking import Tracker, follows_on
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device


@dataclass(frozen=True)
class KeyframeFit:
    """`poses` and `sound` have a row for each keyframe, of which `support` and `agreement` are the medians.

    The `bundle` is of the `fit` keyframes alone, and gave the `projector` its shape. The `held_out` lie between them.
    Those two, and `indices`, are places in the clip. The `score` is that of the sound keyframes.
    """

    indices: Indices
    poses: Floats
    sound: Mask
    support: float
    agreement: float
    score: float
    fit: Indices
    held_out: Indices
    bundle: Bundle
    projector: Projector
    lens_error: float

    @property
    def device(self) -> Device:
        return self.projector.wireframe.device


def fit_keyframes(keyframes: Keyframes, device: Device, silhouettes: int) -> KeyframeFit:
    indices, times, frames, _ = keyframes
    tracker = Tracker(device, keyframes)
    poses = tracker.path()
    projector = Projector(Wireframe.of(device, tuning.FINE_SPACING_MM), frames[0].size)
    shots = np.cumsum(~follows_on(times, poses, device), dtype=np.intp)

    # If too few keyframes look right, all are fitted, so that the refusal can show what was found.
    supports = support(match(projector, frames, poses, edge_error_px(poses)), len(poses))
    likely = (supports >= tuning.LEAST_SUPPORT) & (tracker.agreement(poses) >= tuning.LEAST_AGREEMENT)
    usable = np.flatnonzero(likely | (likely.sum() < tuning.SHORTEST_SPAN))
    picks = spread(usable, 2 * min(silhouettes, (len(usable) + 1) // 2) - 1)
    fit, held_out = picks[::2], picks[1::2]
    poses[:, LENS] = tracker.lens.mean[0, LENS]
    bundle = Bundle(times[fit], poses[fit], np.diff(shots[fit], prepend=0) == 0)
    projector = bundle.fit(projector, [frames[i] for i in fit])

    poses[:, LENS], poses[fit] = bundle.poses[0, LENS], bundle.poses
    settled, scores = settle(projector, frames, poses)
    poses = np.where(np.isin(np.arange(len(poses)), fit)[:, None], poses, settled)
    supports = support(match(projector, frames, poses, edge_error_px(poses)), len(poses))
    agreements = tracker.agreement(poses)
    sound = _sound(supports, agreements, shots)
    return KeyframeFit(
        indices=indices,
        poses=poses,
        sound=sound,
        support=float(np.median(supports)),
        agreement=float(np.median(agreements)),
        score=float(np.sqrt(scores.clip(0)) @ sound) ** 2,
        fit=indices[fit],
        held_out=indices[held_out],
        bundle=bundle,
        projector=projector,
        lens_error=float(bundle.standard_errors()[0, LENS]),
    )


def _sound(supports: Floats, agreements: Floats, shots: Indices) -> Mask:
    """Which keyframes show the device where the fit has it. One must pass a low bar, and its shot a higher one."""
    sound = (supports >= tuning.LEAST_SUPPORT) & (agreements >= tuning.LEAST_AGREEMENT)
    for shot in np.unique(shots[sound]):
        passed = sound & (shots == shot)
        sound[passed] = (
            np.median(supports[passed]) >= tuning.USUAL_SUPPORT
            and np.median(agreements[passed]) >= tuning.USUAL_AGREEMENT
        )
    return sound
