"""How far traced points lie from posed silhouettes, as a robust loss, and a step that lessens it on every frame."""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate.silhouette import ELEVATION, FOLD, POSE, ZOOM, Rig, Silhouettes
from duofold.analysis.calibrate.tracing import Singles
from duofold.model.curve import Floats

NEAREST_MM, FARTHEST_MM = 110.0, 6000.0
TOLERANCE_MM = 0.3  # a point much farther than this from the outline counts for little
INSIDE_TRUST = 0.45  # a point may lie inside because the frame melted into the ground, so it says less than one outside
HELD = 1e9  # a damping under which a value does not move


class Residuals(NamedTuple):
    """Each frame's misses in mm (n, m) and summed loss (n), with the loss's gradient and Gauss-Newton curvature."""

    misses: Floats
    loss: Floats
    gradient: Floats
    curvature: Floats


class Step(NamedTuple):
    """The tolerance of one step's loss, and how hard the fold and the orbit are to move, in mm² a radian²."""

    tolerance_mm: float = TOLERANCE_MM
    fold_damping: float = 0.0
    orbit_damping: float = HELD

    def damped(self, residuals: Residuals) -> Floats:
        damping = [20 + self.fold_damping, 0.01, 0.01, 10, self.orbit_damping, self.orbit_damping]
        return residuals.curvature[:, :POSE, :POSE] + np.diag(damping)


def measure(
    points: Singles, rig: Rig, poses: Floats, tolerance_mm: float = TOLERANCE_MM, wanted: Floats | float = 0.0
) -> Residuals:
    """Cauchy's loss of how much farther than `wanted`, in pixels, `points` (n, m, 2) lie outside."""
    seen = ~np.isnan(points[..., 0])
    misses, slopes = Silhouettes(poses, rig).misses(np.nan_to_num(points))
    mm_per_px = np.exp(-poses[:, ZOOM, None])
    misses = (misses - wanted) * mm_per_px * seen
    excess = 1 + (misses / tolerance_mm) ** 2
    trust = seen * np.where((misses < 0) & (tolerance_mm == TOLERANCE_MM), INSIDE_TRUST, 1.0)
    weighted = (slopes * (trust * mm_per_px / excess)[..., None]).swapaxes(1, 2)
    gradient, curvature = (weighted @ misses[..., None])[..., 0], weighted @ slopes * mm_per_px[..., None]
    # A fold that rests against its stop, and is pushed into it, stays there.
    stopped = np.where(gradient[:, FOLD] > 0, poses[:, FOLD] <= 0, poses[:, FOLD] >= np.pi)
    curvature[stopped, FOLD, FOLD] += HELD
    return Residuals(misses, tolerance_mm**2 * (trust * np.log(excess)).sum(axis=1), gradient, curvature)


def descend(
    points: Singles, rig: Rig, poses: Floats, *steps: Step, wanted: Floats | float = 0.0
) -> tuple[Floats, Residuals]:
    """Gauss-Newton steps for every frame on its own. The residuals are those from before the last step."""
    for step in steps:
        residuals = measure(points, rig, poses, step.tolerance_mm, wanted)
        move = -np.linalg.solve(step.damped(residuals), residuals.gradient[:, :POSE, None])[..., 0]
        poses = moved(poses, np.asarray(move, float), rig)
    return poses, residuals


def moved(poses: Floats, move: Floats, rig: Rig) -> Floats:
    """`poses` after as much of `move` as is safe and possible."""
    limit = np.array([0.2, 30, 30, 0.2, 0.2, 0.2])
    poses = np.asarray(poses + move.clip(-limit, limit))
    poses[:, FOLD] = poses[:, FOLD].clip(0, np.pi)
    poses[:, ZOOM] = poses[:, ZOOM].clip(np.log(rig.focal_px / FARTHEST_MM), np.log(rig.focal_px / NEAREST_MM))
    poses[:, ELEVATION] = poses[:, ELEVATION].clip(-1.5, 1.5)
    return poses
