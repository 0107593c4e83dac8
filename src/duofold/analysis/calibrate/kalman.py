"""A Kalman filter on the pose and its rate of change, for many paths at once.

Its constant-velocity model carries a hidden half onward, and gives the cost of each step of a path.
"""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.poses import COLUMNS, LENS, UNITS, differences, moved, step_length
from duofold.analysis.calibrate.wireframe import Indices
from duofold.model.curve import Floats

POSE, RATE = slice(COLUMNS), slice(COLUMNS, None)
MOVING = np.arange(COLUMNS) != LENS


def mahalanobis(steps: Floats, covariances: Floats) -> Floats:
    return np.asarray(np.sqrt((steps * np.linalg.solve(covariances, steps[..., None])[..., 0]).sum(axis=-1)))


class Prediction(NamedTuple):
    """`noise` is the covariance that acceleration has added to the `carried` one. Both are of the pose and rate."""

    poses: Floats
    rates: Floats
    carried: Floats
    noise: Floats

    @property
    def covariances(self) -> Floats:
        """Of the poses."""
        return np.asarray((self.carried + self.noise)[:, POSE, POSE])

    def deviations(self, poses: Floats, covariances: Floats) -> tuple[Floats, Floats]:
        """The step to each measured pose from each predicted one, and how unlikely it is: (poses, predicted).

        That is its Mahalanobis length, which is not squared because real motion has jolts, plus a log-determinant
        term, without which the most uncertain prediction would always win.
        """
        steps, both = differences(poses, self.poses), covariances[:, None] + self.covariances
        spread = np.linalg.slogdet(both)[1] - np.linalg.slogdet(covariances)[1][:, None]
        return steps, mahalanobis(steps, both) + spread / np.sqrt(4 * COLUMNS)

    def corrected(self, rows: Indices, steps: Floats, covariances: Floats) -> Paths:
        """The paths `rows`, each after a measurement. A large innovation inflates the process noise."""
        excess = mahalanobis(steps, covariances + self.covariances[rows]) ** 2 / COLUMNS
        before = self.carried[rows] + self.noise[rows] * np.maximum(excess, 1)[:, None, None]
        gains = before[:, :, POSE] @ np.linalg.inv(before[:, POSE, POSE] + covariances)
        change = (gains @ steps[..., None])[..., 0]
        poses, rates = moved(self.poses[rows], change[:, POSE]), self.rates[rows] + change[:, RATE]
        return Paths(poses, rates, before - gains @ before[:, POSE])


class Paths(NamedTuple):
    """Where each path has got to. Rates are by the second, and `covariances` are of the pose and the rate."""

    poses: Floats
    rates: Floats
    covariances: Floats

    @classmethod
    def starting(cls, poses: Floats, covariances: Floats) -> Paths:
        both = np.tile(np.diag(np.tile(tuning.USUAL_SPEED * UNITS * MOVING, 2) ** 2), (len(poses), 1, 1))
        both[:, POSE, POSE] = covariances
        return cls(poses, np.zeros_like(poses), both)

    def predicted(self, gap_s: float) -> Prediction:
        """Keyframes are spread over the movement, so the noise is by the step rather than by the second."""
        steps = self.rates * gap_s
        steps /= np.maximum(step_length(steps), 1)[:, None]
        transition = np.kron([[1, gap_s], [0, 1]], np.eye(COLUMNS))
        spread = tuning.POSE_ERROR + tuning.PROCESS_NOISE * step_length(steps)
        noise = np.kron([[1, 1 / gap_s], [1 / gap_s, 4 / 3 / gap_s**2]], np.diag(UNITS**2))
        noise[-1] = noise[:, -1] = 0  # the lens has no rate
        carried = transition @ self.covariances @ transition.T
        return Prediction(moved(self.poses, steps), self.rates, carried, noise * spread[:, None, None] ** 2)
