"""Fitting one lens and a pose for each frame to traced outlines, by robust least squares."""

from itertools import product
from typing import NamedTuple

import numpy as np

from duofold.analysis.bodies import Shape
from duofold.analysis.keyframes import between
from duofold.analysis.silhouette import AZIMUTH, ELEVATION, FOLD, POSE, RIG, ZOOM, Rig, Silhouettes, X, Y
from duofold.analysis.tracing import Reading, Singles, outlines, shows_outline
from duofold.model import device
from duofold.model.curve import Floats

TRIAL_FOLDS = np.radians([0, 12, 26, 40, 54, 68, 82, 96, 110, 124, 138, 152, 166, 180])
TRIAL_DISTANCES_MM = (300.0, 600.0, 190.0)
TRIAL_ORBITS = np.radians([(0, 0), (-22, 10), (22, 10)])
NEAREST_MM, FARTHEST_MM = 110.0, 6000.0
TOLERANCE_MM = 0.3  # a point much farther than this from the outline counts for little
INSIDE_TRUST = 0.3  # a point may lie inside because the frame melted into the ground, so it says less than one outside
CLEAN_COST = 0.008  # mm² a point: no other reading is tried after a fit as good as this
GOOD_COST = 0.025  # mm² a point: no other starting guess is tried after a fit as good as this
ASTRAY_LOSS = 2.5  # times that of the median frame
TURN_COST = 0.15  # mm² a point for each radian² that the fold turns between silhouettes
# Weights against the points' squared millimetres. The orbit needs them: while the leaf hides the other half, turning
# the leaf and moving the camera look alike.
ORBIT_SPEED_WEIGHT = 30.0
ORBIT_BEND_WEIGHT = 30.0
GENTLE_ORBIT = 1.5  # the penalty at which it begins to level off
STOP_WEIGHT, STOP_REACH = 0.3, np.radians(3)
SETTLING_WEIGHT = 1.2  # that weight once a fit is chosen; in the search it would drown the differences between fits
SHAPE_WEIGHT = 5.0
LARGEST_SHAPE_MM = 0.9
BATCH = 64
HELD = 1e9  # a damping under which a value does not move
FREE = 4  # the columns of a pose before its orbit, which a frame can fit on its own


class PoseFit(NamedTuple):
    """`cost` is the mean loss of a point, and `focal_doubt` the focal length's relative error for 1 mm of noise."""

    rig: Rig
    poses: Floats
    cost: float
    focal_doubt: float


class Refinement(NamedTuple):
    """Three quarters of a frame's points lie within `misses_mm`. `fold_doubt` is in radians for 1 mm of noise."""

    poses: Floats
    misses_mm: Floats
    fold_doubt: Floats


class Residuals(NamedTuple):
    """Each frame's misses in mm (n, m) and summed loss (n), with the loss's gradient and Gauss-Newton curvature."""

    misses: Floats
    loss: Floats
    gradient: Floats
    curvature: Floats


def fit_poses(traces: Singles, clock: Floats) -> dict[Reading, PoseFit]:
    """The best fit of each reading that was worth trying. The camera moves smoothly by `clock`, from 0 to 1."""
    readings = {reading: outlines(traces, reading) for reading in Reading}
    plain = readings[Reading.PLAIN]
    height_px = float(np.median(np.nanmax(plain[..., 1], axis=1) - np.nanmin(plain[..., 1], axis=1)))
    fits: dict[Reading, PoseFit] = {}

    def attempt(reading: Reading, rig: Rig, start: Floats) -> None:
        fit = _adjust(readings[reading], clock, Rig(rig.focal_px, glass=reading is Reading.GLASS), start)
        fits[reading] = min(fits.get(reading, fit), fit, key=lambda fit: fit.cost)

    def best() -> tuple[Reading, PoseFit]:
        return min(fits.items(), key=lambda item: item[1].cost)

    for orbit, distance in product(TRIAL_ORBITS, TRIAL_DISTANCES_MM):
        rig = Rig(height_px / device.HEIGHT * distance * 0.9)
        attempt(Reading.PLAIN, rig, _choose_folds(plain, rig, np.tile(orbit, (len(clock), 1))))
        for reading in (Reading.SHADED, Reading.GLASS):
            if fits[Reading.PLAIN].cost > CLEAN_COST and shows_outline(readings[reading]).all():
                _, fit = best()
                attempt(reading, fit.rig, fit.poses)
        # With the lens and orbit nearly known, a frame that began in the wrong valley can now see the right one.
        reading, fit = best()
        again = _choose_folds(plain, fit.rig._replace(glass=False), fit.poses[:, AZIMUTH:])
        if (astray := np.abs(again[:, FOLD] - fit.poses[:, FOLD]) > 1.5 * TRIAL_FOLDS[1]).any():
            attempt(reading, fit.rig, np.where(astray[:, None], again, fit.poses))
        # Frames that still fit far worse than the rest start again from between their neighbours.
        reading, fit = best()
        losses = _residuals(readings[reading], fit.rig, fit.poses, TOLERANCE_MM).loss
        if not (sound := losses <= ASTRAY_LOSS * np.median(losses)).all():
            start = between(clock, sound, fit.poses[sound])
            start[:, AZIMUTH:] = np.median(fit.poses[sound, AZIMUTH:], axis=0)
            attempt(Reading.PLAIN, fit.rig, start)
            if reading is not Reading.PLAIN:
                attempt(reading, fit.rig, fits[Reading.PLAIN].poses)
        if best()[1].cost < GOOD_COST:
            break
    return fits


def settle(points: Singles, clock: Floats, fit: PoseFit) -> PoseFit:
    """Draw folds that are nearly flat or shut to their stops, as far as the orbit can take up the difference."""
    return _adjust(points, clock, fit.rig, fit.poses, settling=True)._replace(cost=fit.cost)


def refine(points: Singles, rig: Rig, poses: Floats, outer: Singles | None = None) -> Refinement:
    """Fit each frame's fold and framing from a near guess, under a fixed rig and orbit.

    From a rough guess, long steps first follow the `outer` outline, which has fewer false valleys than the glass.
    """
    solid = rig._replace(glass=False)
    found = Refinement(poses.copy(), np.empty(len(poses)), np.empty(len(poses)))
    for batch in _batches(len(poses)):
        if outer is not None:
            for tolerance in (8.0, 2.0):
                found.poses[batch], _ = _step_apart(outer[batch], solid, found.poses[batch], tolerance)
        for tolerance in (1.0, TOLERANCE_MM, TOLERANCE_MM):
            found.poses[batch], residuals = _step_apart(points[batch], rig, found.poses[batch], tolerance)
        seen = np.count_nonzero(~np.isnan(points[batch, :, 0]), axis=1)
        found.misses_mm[batch] = np.sort(np.abs(residuals.misses), axis=1)[np.arange(len(seen)), -1 - seen // 4]
        found.fold_doubt[batch] = np.sqrt(np.linalg.inv(_damped(residuals))[:, FOLD, FOLD])
    return found


def reframe(points: Singles, rig: Rig, poses: Floats) -> Floats:
    """Pan and zoom so that our own device, at the same folds, best covers the footage's as `rig` describes it.

    `points` only say where along the outline to compare the two.
    """
    solid = Rig(rig.focal_px, rig.shape._replace(bleed=0.0) if rig.glass else rig.shape)
    poses = poses.copy()
    for batch in _batches(len(poses)):
        wanted, _ = Silhouettes(poses[batch], solid).misses(np.nan_to_num(points[batch]))
        poses[batch], _ = _step_apart(points[batch], Rig(rig.focal_px), poses[batch], 1.0, HELD, wanted)
    return poses


def _batches(count: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, count, BATCH)]


def _residuals(
    points: Singles, rig: Rig, poses: Floats, tolerance_mm: float, wanted: Floats | float = 0.0
) -> Residuals:
    seen = ~np.isnan(points[..., 0])
    misses, slopes = Silhouettes(poses, rig).misses(np.nan_to_num(points))
    mm_per_px = np.exp(-poses[:, ZOOM, None])
    misses = (misses - wanted) * mm_per_px * seen
    excess = 1 + (misses / tolerance_mm) ** 2  # Cauchy's loss
    trust = seen * np.where((misses < 0) & (tolerance_mm == TOLERANCE_MM), INSIDE_TRUST, 1.0)
    weighted = (slopes * (trust * mm_per_px / excess)[..., None]).swapaxes(1, 2)
    gradient, curvature = (weighted @ misses[..., None])[..., 0], weighted @ slopes * mm_per_px[..., None]
    # A fold that rests against its stop, and is pushed into it, stays there.
    stopped = np.where(gradient[:, FOLD] > 0, poses[:, FOLD] <= 0, poses[:, FOLD] >= np.pi)
    curvature[stopped, FOLD, FOLD] += HELD
    return Residuals(misses, tolerance_mm**2 * (trust * np.log(excess)).sum(axis=1), gradient, curvature)


def _step_apart(
    points: Singles,
    rig: Rig,
    poses: Floats,
    tolerance_mm: float,
    fold_damping: float = 0.0,
    wanted: Floats | float = 0.0,
) -> tuple[Floats, Residuals]:
    """One Gauss-Newton step for every frame on its own."""
    residuals = _residuals(points, rig, poses, tolerance_mm, wanted)
    step = np.zeros_like(poses)
    step[:, :FREE] = -np.linalg.solve(_damped(residuals, fold_damping), residuals.gradient[:, :FREE, None])[..., 0]
    return _moved(poses, step, rig), residuals


def _damped(residuals: Residuals, fold_damping: float = 0.0) -> Floats:
    return residuals.curvature[:, :FREE, :FREE] + np.diag([20 + fold_damping, 0.01, 0.01, 10])


def _moved(poses: Floats, step: Floats, rig: Rig) -> Floats:
    limit = np.array([0.2, 30, 30, 0.2, 0.2, 0.2])
    poses = np.asarray(poses + step.clip(-limit, limit))
    poses[:, FOLD] = poses[:, FOLD].clip(0, np.pi)
    poses[:, ZOOM] = poses[:, ZOOM].clip(np.log(rig.focal_px / FARTHEST_MM), np.log(rig.focal_px / NEAREST_MM))
    poses[:, ELEVATION] = poses[:, ELEVATION].clip(-1.5, 1.5)
    return poses


def _choose_folds(points: Singles, rig: Rig, orbits: Floats) -> Floats:
    """Try every fold on every frame, and take the cheapest path through them all (Viterbi).

    One silhouette alone can prefer 45° to 135°. A whole trajectory does not.
    """
    count, trials = len(points), len(TRIAL_FOLDS)
    low, high = (np.repeat(bound(points, axis=1), trials, axis=0) for bound in (np.nanmin, np.nanmax))
    poses = np.zeros((count * trials, POSE))
    poses[:, FOLD], poses[:, AZIMUTH:] = np.tile(TRIAL_FOLDS, count), np.repeat(orbits, trials, axis=0)
    # Start where the leaf's free edge is as tall as the outline, and the device is centred on it.
    depth = rig.focal_px * device.HEIGHT / np.maximum(high - low, 1)[:, 1]
    scale = rig.focal_px / (depth + (device.HALF_WIDTH - device.CORNER_REACH / 2) * np.sin(poses[:, FOLD]))
    poses[:, ZOOM], poses[:, [X, Y]] = np.log(scale), -(low + high) / 2 / scale[:, None]
    poses[:, X] += device.HALF_WIDTH * (1 - np.maximum(np.cos(poses[:, FOLD]), 0)) / 2
    few = np.repeat(points[:, ::3], trials, axis=0)
    for tolerance, fold_damping in ((20.0, HELD), (5.0, 3e3), (2.0, 3e3), (1.0, 3e3)):
        poses, residuals = _step_apart(few, rig, poses, tolerance, fold_damping)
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


def _adjust(points: Singles, clock: Floats, rig: Rig, poses: Floats, *, settling: bool = False) -> PoseFit:
    """Levenberg-Marquardt over all poses and the lens together."""
    count, stop_weight = len(poses), SETTLING_WEIGHT if settling else STOP_WEIGHT
    orbit_prior = _orbit_prior(clock)
    shape_prior = np.append(np.zeros(count * POSE + 1), [SHAPE_WEIGHT] * (RIG - 1))
    own = np.column_stack([np.arange(count * POSE).reshape(count, POSE), np.tile(np.arange(-RIG, 0), (count, 1))])

    def system(rig: Rig, poses: Floats, tolerance: float) -> tuple[float, Floats, Floats]:
        residuals = _residuals(points, rig, poses, tolerance)
        values = np.append(poses, [0, *rig.shape])
        # Past a gentle drift the orbit's penalty levels off, so that a camera which really circles is free to.
        excess = 1 + values @ orbit_prior @ values / GENTLE_ORBIT
        curvature = orbit_prior / excess + np.diag(shape_prior)
        gradient = curvature @ values
        cost = residuals.loss.sum() + GENTLE_ORBIT * np.log(excess) + shape_prior @ values**2
        # A phone spends much of its time exactly flat or shut, which settles the orbit where the outline cannot.
        gaps = poses[:, FOLD] - np.pi * (poses[:, FOLD] > np.pi / 2)
        spread = gaps**2 + STOP_REACH**2
        pull = stop_weight * STOP_REACH**2 / spread**2
        cost += stop_weight * (gaps**2 / spread).sum()
        residuals.gradient[:, FOLD] += pull * gaps
        residuals.curvature[:, FOLD, FOLD] += pull
        np.add.at(gradient, own, residuals.gradient)
        np.add.at(curvature, (own[:, :, None], own[:, None]), residuals.curvature)
        return cost, gradient, curvature

    for tolerance, settled in ((2.0, 1e-2), (TOLERANCE_MM, 2e-4))[settling:]:
        damping = 1e-4
        cost, gradient, curvature = system(rig, poses, tolerance)
        for _ in range(25):
            step: np.ndarray = -np.linalg.solve(curvature + np.diag(damping * curvature.diagonal() + 1e-6), gradient)
            focal_px = rig.focal_px * float(np.exp(step[-RIG].clip(-0.4, 0.4)))
            shape = Shape(*(rig.shape + step[1 - RIG :]).clip(-LARGEST_SHAPE_MM, LARGEST_SHAPE_MM).tolist())
            new_rig = Rig(focal_px, shape, rig.glass)
            new_poses = _moved(poses, step[:-RIG].reshape(count, POSE), new_rig)
            trial = system(new_rig, new_poses, tolerance)
            gain = 1 - trial[0] / max(cost, 1e-12)
            if gain > 0:
                rig, poses, (cost, gradient, curvature) = new_rig, new_poses, trial
            damping *= 0.2 if gain > 0 else 10
            if abs(gain) < settled:
                break
    doubt = np.sqrt(np.abs(np.linalg.inv(curvature + 1e-6 * np.eye(len(curvature)))[-RIG, -RIG]))
    return PoseFit(rig, poses, cost / np.count_nonzero(~np.isnan(points[..., 0])), float(doubt))


def _orbit_prior(clock: Floats) -> Floats:
    """The quadratic form, over all poses and then the rig, that prefers a steady orbit."""
    count, gaps = len(clock), np.diff(clock)[:, None]
    speed = np.diff(np.eye(count), axis=0) / gaps
    bend = np.diff(speed, axis=0)
    smooth = ORBIT_SPEED_WEIGHT * speed.T @ (speed * gaps)
    smooth += ORBIT_BEND_WEIGHT * bend.T @ (bend * 2 / (gaps[1:] + gaps[:-1]))
    return np.pad(np.kron(smooth, np.diag(np.arange(POSE) >= AZIMUTH)), (0, RIG)).astype(float)
