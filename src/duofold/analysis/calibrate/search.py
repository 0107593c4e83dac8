"""Finding the lens and the poses with no hints, among the many false valleys in which a silhouette nearly fits."""

from itertools import product

import numpy as np

from duofold.analysis.calibrate.adjustment import FINE, ROUGH, PoseFit, Sighting, Stage, adjust
from duofold.analysis.calibrate.orbits import Pace
from duofold.analysis.calibrate.residuals import HELD, Step, descend, measure
from duofold.analysis.calibrate.silhouette import AZIMUTH, FOLD, POSE, ZOOM, Rig, X, Y
from duofold.analysis.calibrate.tracing import Reading, Singles, outlines, shows_outline
from duofold.devices import DUO
from duofold.model.curve import Floats

TRIAL_FOLDS = np.radians([0, 12, 26, 40, 54, 68, 82, 96, 110, 124, 138, 152, 166, 180])
TRIAL_DISTANCES_MM = (300.0, 600.0, 190.0)
TRIAL_ORBITS = np.radians([(0, 0), (-22, 10), (22, 10)])
CLEAN_COST = 0.008  # mm² a point: no other reading is tried after a fit as good as this
GOOD_COST = 0.03  # mm² a point: no other starting guess is tried after a fit as good as this
TURN_COST = 0.15  # mm² a point for each radian² that the fold turns between silhouettes
JUMP_COSTS = np.array([2, 0.003, 0, 400, 40, 40])  # mm² a frame, for the square of each change of pose between them
TELLING_FOLDS = np.radians([26, 112])  # as the eye sees them: both halves show, and at an angle to each other
ASTRAY_LOSS = 2.5  # times that of the median frame
NEAR_TRIALS = 9
OTHER_VALLEY = np.radians(9)


def fit_poses(traces: Singles, pace: Pace) -> dict[Reading, PoseFit]:
    """The best fit of each reading that was worth trying. They all lie in one valley."""
    readings = {reading: outlines(traces, reading) for reading in Reading}
    plain = readings[Reading.PLAIN]
    height_px = float(np.median(np.nanmax(plain[..., 1], axis=1) - np.nanmin(plain[..., 1], axis=1)))
    fits: dict[Reading, PoseFit] = {}

    def attempt(reading: Reading, rig: Rig, start: Floats, *stages: Stage) -> None:
        glass = reading is Reading.GLASS
        fit = adjust([Sighting(readings[reading], glass)], pace, Rig(rig.focal_px, glass=glass), start, *stages)
        fits[reading] = min(fits.get(reading, fit), fit, key=lambda fit: fit.cost)

    def best(*, glass: bool = True) -> tuple[Reading, PoseFit]:
        return min((item for item in fits.items() if glass or not item[1].rig.glass), key=lambda item: item[1].cost)

    for orbit, distance in product(TRIAL_ORBITS, TRIAL_DISTANCES_MM):
        rig = Rig(height_px / DUO.height * distance * 0.9)
        attempt(Reading.PLAIN, rig, _choose_folds(plain, rig, orbit), ROUGH, FINE)
        for reading in (Reading.SHADED, Reading.GLASS):
            if fits[Reading.PLAIN].cost > CLEAN_COST and shows_outline(readings[reading]).all():
                _, fit = best()
                attempt(reading, fit.rig, fit.poses, ROUGH, FINE)
        for _ in range(2):
            (reading, fit), (outer, _) = best(), best(glass=False)
            start = _regrow(readings[reading], readings[outer], fit)
            if _apart(start, fit.poses):
                for each in dict.fromkeys([outer, reading]):
                    attempt(each, fit.rig, start, FINE)
            if not _apart(best()[1].poses, fit.poses):
                break
        if best()[1].cost < GOOD_COST:
            break
    _, fit = best()
    for reading in [reading for reading, other in fits.items() if _apart(other.poses, fit.poses)]:
        del fits[reading]
        attempt(reading, fit.rig, fit.poses, FINE)
    return fits


def _apart(poses: Floats, others: Floats) -> bool:
    return bool(np.abs(poses - others)[:, [FOLD, AZIMUTH]].max() > OTHER_VALLEY)


def _choose_folds(points: Singles, rig: Rig, orbit: Floats) -> Floats:
    """Try every fold on every frame, and take the cheapest path through them all (Viterbi).

    One silhouette alone can prefer 45° to 135°. A whole trajectory does not.
    """
    count, trials = len(points), len(TRIAL_FOLDS)
    low, high = (np.repeat(bound(points, axis=1), trials, axis=0) for bound in (np.nanmin, np.nanmax))
    poses = np.zeros((count * trials, POSE))
    poses[:, FOLD], poses[:, AZIMUTH:] = np.tile(TRIAL_FOLDS, count), orbit
    # Start where the leaf's free edge is as tall as the outline, and the device is centred on it.
    depth = rig.focal_px * DUO.height / np.maximum(high - low, 1)[:, 1]
    scale = rig.focal_px / (depth + (DUO.half_width - DUO.corner_reach / 2) * np.sin(poses[:, FOLD]))
    poses[:, ZOOM], poses[:, [X, Y]] = np.log(scale), -(low + high) / 2 / scale[:, None]
    poses[:, X] += DUO.half_width * (1 - np.maximum(np.cos(poses[:, FOLD]), 0)) / 2
    few = np.repeat(points[:, ::3], trials, axis=0)
    poses, residuals = descend(few, rig, poses, Step(20, HELD), Step(5, 3e3), Step(2, 3e3), Step(1, 3e3))
    costs = residuals.loss.reshape(count, trials) / few.shape[1]

    turns = TURN_COST * np.subtract.outer(TRIAL_FOLDS, TRIAL_FOLDS) ** 2
    total, came_from = costs[0], []
    for cost in costs[1:]:
        came_from.append((total + turns).argmin(axis=1))
        total = cost + (total + turns).min(axis=1)
    path = [int(total.argmin())]
    for previous in reversed(came_from):
        path.append(int(previous[path[-1]]))
    return np.asarray(poses[np.arange(count) * trials + path[::-1]])


def _regrow(points: Singles, outer: Singles, fit: PoseFit) -> Floats:
    """Keep the frames that can be read in one way only, and work outward, starting each from its neighbour's camera.

    Nearly shut or flat, the phone seen from one side looks much like another fold seen from the other side.
    """
    poses, solid = fit.poses.copy(), fit.rig._replace(glass=False)
    losses = measure(outer, solid, poses, ROUGH.tolerance_mm).loss  # a fine loss would forgive a whole corner
    telling = np.digitize(poses[:, FOLD] - poses[:, AZIMUTH], TELLING_FOLDS) == 1
    known = telling & (losses <= ASTRAY_LOSS * np.median(losses))
    while known.any() and not known.all():
        follows, precedes = np.append(False, known[:-1]), np.append(known[1:], False)
        frames = np.flatnonzero(~known & (follows | precedes))
        neighbours = poses[frames + np.where(follows[frames], -1, 1)]
        nearest = np.abs(TRIAL_FOLDS - neighbours[:, FOLD, None]).argsort(axis=1)[:, :NEAR_TRIALS]
        beside, rows = np.repeat(neighbours, NEAR_TRIALS, axis=0), np.repeat(frames, NEAR_TRIALS)
        tried, rim = beside.copy(), outer[rows]
        tried[:, FOLD] = TRIAL_FOLDS[nearest].ravel()
        tried, _ = descend(rim[:, ::2], solid, tried, Step(20, HELD), Step(5, 3e3, 1e3), Step(2, 3e3, 1e3))
        tried, residuals = descend(rim, solid, tried, Step(1, 0, 1e3), *[Step(orbit_damping=100)] * 3)
        costs = residuals.loss + (tried - beside) ** 2 @ JUMP_COSTS
        if fit.rig.glass:
            costs += measure(points[rows], fit.rig, tried).loss
        poses[frames] = tried[np.arange(len(frames)) * NEAR_TRIALS + costs.reshape(-1, NEAR_TRIALS).argmin(axis=1)]
        known[frames] = True
    return poses
