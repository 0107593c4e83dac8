"""Fitting one lens and shape, and a pose for each frame, all together from a near guess (Levenberg-Marquardt)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate.bodies import Shape
from duofold.analysis.calibrate.orbits import Pace, orbit_prior
from duofold.analysis.calibrate.residuals import TOLERANCE_MM, measure, moved
from duofold.analysis.calibrate.silhouette import FOLD, POSE, RIG, Rig
from duofold.analysis.calibrate.tracing import Singles
from duofold.model.curve import Floats

# Weights against the points' squared millimetres.
GENTLE_ORBIT = 1.5  # the orbit's penalty begins to level off here, so that a camera is free to do the unusual
SHAPE_WEIGHT = 2.0
STOP_REACH = np.radians(3)
LARGEST_SHAPE_MM = 0.9


class Stage(NamedTuple):
    """The loss's tolerance, the share of the cost under which a gain ends the stage, and the pull of the stops."""

    tolerance_mm: float
    least_gain: float
    stop_weight: float


ROUGH, FINE = Stage(2.0, 1e-2, 0.3), Stage(TOLERANCE_MM, 2e-4, 0.3)
SETTLING = FINE._replace(stop_weight=1.6)  # once a fit is chosen; sooner, it would drown the differences between fits


class Sighting(NamedTuple):
    """An outline (n, m, 2) on each frame, of the `glass` or of the whole device, and how much its points count."""

    points: Singles
    glass: bool = False
    weight: float = 1.0


class PoseFit(NamedTuple):
    """`cost` is the mean loss of a point. `focal_doubt` is the focal length's relative error for 1 mm of noise."""

    rig: Rig
    poses: Floats
    cost: float
    focal_doubt: float


def adjust(sightings: Sequence[Sighting], pace: Pace, rig: Rig, poses: Floats, *stages: Stage) -> PoseFit:
    count = len(poses)
    shape_prior = np.append(np.zeros(count * POSE + 1), [SHAPE_WEIGHT] * (RIG - 1))
    own = np.column_stack([np.arange(count * POSE).reshape(count, POSE), np.tile(np.arange(-RIG, 0), (count, 1))])

    def system(rig: Rig, poses: Floats, stage: Stage, circling: Floats) -> tuple[float, Floats, Floats]:
        values = np.append(poses, [0, *rig.shape])
        excess = 1 + values @ circling @ values / GENTLE_ORBIT
        curvature = circling / excess + np.diag(shape_prior)
        gradient = curvature @ values
        cost = GENTLE_ORBIT * np.log(excess) + shape_prior @ values**2
        for points, glass, weight in sightings:
            residuals = measure(points, rig._replace(glass=glass), poses, stage.tolerance_mm)
            cost += weight * residuals.loss.sum()
            np.add.at(gradient, own, weight * residuals.gradient)
            np.add.at(curvature, (own[:, :, None], own[:, None]), weight * residuals.curvature)
        # A phone spends much of its time exactly flat or shut, which settles the orbit where the outline cannot.
        gaps = poses[:, FOLD] - np.pi * (poses[:, FOLD] > np.pi / 2)
        spread = gaps**2 + STOP_REACH**2
        pull = stage.stop_weight * STOP_REACH**2 / spread**2
        gradient[own[:, FOLD]] += pull * gaps
        curvature[own[:, FOLD], own[:, FOLD]] += pull
        return cost + stage.stop_weight * (gaps**2 / spread).sum(), gradient, curvature

    for stage in stages:
        damping, circling = 1e-4, np.pad(orbit_prior(pace, poses), (0, RIG))
        cost, gradient, curvature = system(rig, poses, stage, circling)
        for _ in range(25):
            step: np.ndarray = -np.linalg.solve(curvature + np.diag(damping * curvature.diagonal() + 1e-6), gradient)
            focal_px = rig.focal_px * float(np.exp(step[-RIG].clip(-0.4, 0.4)))
            shape = Shape(*(rig.shape + step[1 - RIG :]).clip(-LARGEST_SHAPE_MM, LARGEST_SHAPE_MM).tolist())
            new_rig = Rig(focal_px, shape, rig.glass)
            new_poses = moved(poses, step[:-RIG].reshape(count, POSE), new_rig)
            trial = system(new_rig, new_poses, stage, circling)
            gain = 1 - trial[0] / max(cost, 1e-12)
            if gain > 0:
                rig, poses, (cost, gradient, curvature) = new_rig, new_poses, trial
            damping *= 0.2 if gain > 0 else 10
            if abs(gain) < stage.least_gain:
                break
    doubt = np.sqrt(np.abs(np.linalg.inv(curvature + 1e-6 * np.eye(len(curvature)))[-RIG, -RIG]))
    votes = sum(weight * np.count_nonzero(~np.isnan(points[..., 0])) for points, _, weight in sightings)
    return PoseFit(rig, poses, float(cost / votes), float(doubt))
