"""Fitting each frame on its own, once the lens, the shape and the orbit are known."""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate.keyframes import between
from duofold.analysis.calibrate.residuals import HELD, Step, descend
from duofold.analysis.calibrate.silhouette import AZIMUTH, FOLD, Rig, Silhouettes
from duofold.analysis.calibrate.tracing import SCAN_LINES, Singles
from duofold.model.curve import Floats

BATCH = 64
ASTRAY_MISS = 1.6  # times that of the median frame
NUDGE_REACH = 1.5  # gaps between fit frames


class Refinement(NamedTuple):
    """Three quarters of a frame's points lie within `misses_mm`. `fold_doubt` is in radians for 1 mm of noise."""

    poses: Floats
    misses_mm: Floats
    fold_doubt: Floats


def refine(times: Floats, points: Singles, rim: Singles, rig: Rig, guess: Floats) -> Refinement:
    """Fit each fold and framing to `points`. Frames that go astray restart from their neighbours, then try `rim`."""
    found = _refine_from(points, rig, guess, rim)
    limit = ASTRAY_MISS * np.median(found.misses_mm)
    # Near edge-on, the glass beside the hinge is too thin to see, and without that side the fold is a guess.
    blind = rig.glass & (np.isfinite(points[:, :SCAN_LINES, 0]).mean(axis=1) < 0.5)
    found.misses_mm[blind] = np.inf
    attempts = [(points, rig, ~blind), *[(rim, rig._replace(glass=False), np.True_)] * rig.glass]
    for outline, its_rig, allowed in attempts:
        sound = found.misses_mm <= limit
        astray = np.flatnonzero(~sound & allowed)
        if len(astray) and sound.any():
            start = np.hstack([between(times, sound, found.poses[sound, :AZIMUTH]), guess[:, AZIMUTH:]])[astray]
            again = _refine_from(outline[astray], its_rig, start, None if outline is points else rim[astray])
            better = again.misses_mm < found.misses_mm[astray]
            for values, new in zip(found, again, strict=True):
                values[astray[better]] = new[better]
    return found


def reframe(points: Singles, rig: Rig, poses: Floats) -> Floats:
    """Pan and zoom so that our own device, at the same folds, best covers the footage's as `rig` describes it.

    `points` only say where along the outline to compare the two.
    """
    solid = Rig(rig.focal_px, rig.shape._replace(bleed=0.0 if rig.glass else rig.shape.bleed, buttons=0.0))
    poses = poses.copy()
    for batch in _batches(len(poses)):
        wanted, _ = Silhouettes(poses[batch], solid).misses(np.nan_to_num(points[batch]))
        poses[batch], _ = descend(points[batch], Rig(rig.focal_px), poses[batch], Step(1, HELD), wanted=wanted)
    return poses


def nudge(footprints: Singles, focal_px: float, poses: Floats, clock: Floats, fitted: np.ndarray) -> Floats:
    """Pan and zoom all `poses` by what the `fitted` ones near them need to cover their whole `footprints`."""
    if not len(footprints):
        return poses
    covering, _ = descend(footprints, Rig(focal_px), poses[fitted], Step(1, HELD), Step(0.4, HELD), Step(0.4, HELD))
    gaps = np.subtract.outer(clock, clock[fitted]) * len(footprints)
    weights = np.exp(-((gaps / NUDGE_REACH) ** 2) / 2) + 1e-12
    return np.asarray(poses + weights @ (covering - poses[fitted]) / weights.sum(axis=1, keepdims=True))


def _refine_from(points: Singles, rig: Rig, poses: Floats, outer: Singles | None) -> Refinement:
    """From a rough guess, long steps first follow the `outer` outline, which has fewer false valleys than the glass."""
    found = Refinement(poses.copy(), np.empty(len(poses)), np.empty(len(poses)))
    for batch in _batches(len(poses)):
        start = poses[batch]
        if outer is not None:
            start, _ = descend(outer[batch], rig._replace(glass=False), start, Step(8), Step(2))
        found.poses[batch], residuals = descend(points[batch], rig, start, Step(1), Step(), Step())
        seen = np.count_nonzero(~np.isnan(points[batch, :, 0]), axis=1)
        found.misses_mm[batch] = np.sort(np.abs(residuals.misses), axis=1)[np.arange(len(seen)), -1 - seen // 4]
        found.fold_doubt[batch] = np.sqrt(np.linalg.inv(Step().damped(residuals))[:, FOLD, FOLD])
    return found


def _batches(count: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, count, BATCH)]
