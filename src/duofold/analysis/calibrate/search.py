"""First guesses at the pose in one frame, with nothing known: a bank of views, matched by their convex hulls.

Turning a view about the line of sight only shifts its support function round. So the bank needs no more than the fold,
the direction of view and the distance, and one circular correlation finds the rest.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.hulls import ANGLES, DIRECTIONS, DeviceHull, Hull
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, ZOOM, X, Y, rotations
from duofold.analysis.calibrate.residuals import COARSE_TO_FINE_PX, Prior, newton_step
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
        self._spectra, self._energies = np.fft.rfft(shapes).conj(), (shapes**2).sum(axis=1)

    def guesses(self, hull: Hull, prior: Prior) -> Floats:
        """Poses whose hull is like this one, the likest first."""
        (centre,), (radius,), (shape,) = _normalised(hull.reach[None])
        correlation = np.fft.irfft(np.fft.rfft(shape) * self._spectra, len(ANGLES))
        best = np.argsort(self._energies - 2 * correlation.max(axis=1))[: tuning.BANK_MATCHES]
        poses, zoom = self._poses[best], radius / self._radii[best, None]
        roll = Rotation.from_rotvec(np.outer(ANGLES[correlation[best].argmax(axis=1)], [0, 0, 1]))
        offset = roll.apply(np.pad(poses[:, [X, Y]] - self._centres[best], ((0, 0), (0, 1))))[:, :2]
        poses[:, ROTATION], poses[:, [X, Y]] = (roll * rotations(poses)).as_rotvec(), offset + centre / zoom
        poses[:, [ZOOM, LENS]] += np.log(zoom)

        for tolerance in COARSE_TO_FINE_PX[:6]:  # Cauchy's loss
            reach, jacobian = self._hull.linearised(poses)
            heard = ~hull.cropped | (reach < hull.reach)
            residual = heard * (hull.reach - reach)
            weighted = jacobian * (heard / (tolerance**2 + residual**2))[:, None]
            poses = newton_step(
                poses, weighted @ jacobian.swapaxes(1, 2), np.einsum("ncd,nd->nc", weighted, residual), prior
            )
        return np.asarray(poses[np.argsort(np.log1p((residual / tolerance) ** 2).sum(axis=1))])


def _normalised(reach: Floats) -> tuple[Floats, Floats, Floats]:
    """Each hull's centre and mean radius, and the shape that is left without them."""
    centres, radii = 2 * reach @ DIRECTIONS.T / len(ANGLES), reach.mean(axis=1)
    return centres, radii, (reach - centres @ DIRECTIONS) / radii[:, None] - 1
