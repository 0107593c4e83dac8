"""First guesses at the pose in one frame, with nothing known: a bank of views, matched by their convex hulls.

Turning a view about the line of sight only shifts its support function round. So the bank needs no more than the fold,
the direction of view and the distance, and one circular correlation finds the rest.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import hankel
from scipy.spatial.transform import Rotation

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.hulls import ANGLES, DIRECTIONS, DeviceHull, Hull
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, ZOOM, X, Y, moved
from duofold.analysis.calibrate.residuals import Prior, annealing, newton_step
from duofold.model.curve import Floats

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Bank:
    def __init__(self, hull: DeviceHull) -> None:
        self._hull, diagonal = hull, np.hypot(2 * hull.device.half_width, hull.device.height)
        count = round(2 * np.pi / np.radians(tuning.BANK_STEP_DEG) ** 2)
        grid = np.meshgrid(
            np.linspace(0, np.pi, round(180 / tuning.BANK_STEP_DEG)), range(count), tuning.BANK_DISTANCES
        )
        folds, views, distances = (axis.ravel() for axis in grid)
        # A spiral over one hemisphere. The halves are alike, so views from above stand for those from below too.
        turns = np.column_stack([views * GOLDEN_ANGLE, np.arcsin((views + 0.5) / count)])
        poses = np.zeros((len(folds), COLUMNS))
        poses[:, FOLD], poses[:, ROTATION] = folds, Rotation.from_euler("yx", turns).as_rotvec()
        poses[:, LENS] = np.log(distances * diagonal)
        poses[:, [X, Y]] = -hull.corners(poses)[:, :2].mean(axis=2)
        self._poses = poses
        self._centres, self._radii, shapes = _normalised(hull.reach(poses))
        self._shapes, self._energies = shapes.astype(np.float32), (shapes**2).sum(axis=1)

    def guesses(self, hulls: Sequence[Hull], prior: Prior) -> list[Floats]:
        """For each hull, poses whose own is like it, the likest first."""
        poses = np.vstack([self._matches(hull) for hull in hulls])
        target, cropped = (np.repeat(column, tuning.BANK_MATCHES, axis=0) for column in zip(*hulls, strict=True))
        for tolerance in annealing(tuning.WIDEST_PX, tuning.NEAR_PX):  # Cauchy's loss
            reach, jacobian = self._hull.linearised(poses)
            observed = ~cropped | (reach < target)
            residual = observed * (target - reach)
            weighted = jacobian * (observed / (tolerance**2 + residual**2))[:, None]
            poses = newton_step(
                poses, weighted @ jacobian.swapaxes(1, 2), np.einsum("ncd,nd->nc", weighted, residual), prior
            )
        losses = np.log1p((residual / tolerance) ** 2).sum(axis=1).reshape(len(hulls), -1)
        return [rows[np.argsort(loss)] for rows, loss in zip(np.split(poses, len(hulls)), losses, strict=True)]

    def _matches(self, hull: Hull) -> Floats:
        """The bank's nearest views, turned, scaled and moved onto it."""
        (centre,), (radius,), (shape,) = _normalised(hull.reach[None])
        correlation = self._shapes @ hankel(shape, np.roll(shape, 1)).astype(np.float32)
        best = np.argsort(self._energies - 2 * correlation.max(axis=1))[: tuning.BANK_MATCHES]
        poses, zoom = self._poses[best], radius / self._radii[best, None]
        angles, roll = ANGLES[correlation[best].argmax(axis=1)], np.zeros_like(poses)
        roll[:, ROTATION] = np.outer(angles, [0, 0, 1])
        offset = (poses[:, [X, Y]] - self._centres[best]) @ [1, 1j] * np.exp(1j * angles)
        poses = moved(poses, roll)
        poses[:, [X, Y]] = np.column_stack([offset.real, offset.imag]) + centre / zoom
        poses[:, [ZOOM, LENS]] += np.log(zoom)
        return np.asarray(poses)


def _normalised(reach: Floats) -> tuple[Floats, Floats, Floats]:
    """Each hull's centre and mean radius, and the shape that is left without them."""
    centres, radii = 2 * reach @ DIRECTIONS.T / len(ANGLES), reach.mean(axis=1)
    return centres, radii, (reach - centres @ DIRECTIONS) / radii[:, None] - 1
