"""How cameras tend to circle, which decides where the outline cannot.

While the leaf hides the other half, its turn and the camera's look alike. So each angle of the orbit is taken for a
cubic in time, plus a turn in step with the fold, plus a little smooth wandering.
"""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate.silhouette import AZIMUTH, ELEVATION, FOLD, POSE
from duofold.model.curve import Floats

# The usual size of each term, in radians: four Legendre polynomials, then the turn over a whole fold.
USUAL_TERMS = np.array([3.0, 0.05, 0.005, 0.003, 0.02])
WANDERING = 0.04
VARIANCE_MM2 = 0.06  # of a traced point, counting that its neighbours err with it


class Pace(NamedTuple):
    """How far along each frame is, from 0 to 1: by `time`, and by a `clock` that all but stops during a rest."""

    time: Floats
    clock: Floats

    def of(self, frames: np.ndarray) -> "Pace":
        return Pace(self.time[frames], self.clock[frames])


def orbit_prior(pace: Pace, poses: Floats) -> Floats:
    """A quadratic form over all of `poses`, in mm². A term that they show to be unusually large is left free to be."""
    count = len(poses)
    terms = np.column_stack([np.polynomial.legendre.legvander(2 * pace.time - 1, 3), poses[:, FOLD] / np.pi - 0.5])
    early, late = np.minimum.outer(pace.clock, pace.clock), np.maximum.outer(pace.clock, pace.clock)
    wandering = WANDERING**2 * early**2 * (3 * late - early) / 6  # the covariance of a speed that walks at random
    prior = np.zeros((count * POSE, count * POSE))
    for angle in (AZIMUTH, ELEVATION):
        sizes = USUAL_TERMS**2
        for _ in range(3):
            covariance = terms * sizes @ terms.T + wandering
            found = sizes * (np.linalg.solve(covariance + 1e-4 * np.eye(count), poses[:, angle]) @ terms)
            sizes = USUAL_TERMS**2 + found**2
        covariance = terms * sizes @ terms.T + wandering + 1e-7 * np.eye(count)
        prior[angle::POSE, angle::POSE] = VARIANCE_MM2 * np.linalg.inv(covariance)
    return prior
