"""Bundle adjustment: all frames' poses, and what they share, in one sparse least-squares problem.

A frame alone cannot place a half that is hidden, and can hardly tell a small fold from a small turn. Two priors settle
those: the motion is smooth, and a phone spends much of its time exactly flat or closed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, difference, moved
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import FIXED, STEP_LIMITS, Evidence, edge_error_px, evidence, match
from duofold.analysis.calibrate.wireframe import Indices, Shape
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats

OWN = LENS  # the columns before the lens are each frame's own
# The shared unknowns. `COUPLING` is how far the still half turns with the fold, as when both halves swing.
SHAPE = slice(1, 1 + len(Shape))
COUPLING = slice(SHAPE.stop, SHAPE.stop + 3)
GROUPS = np.array([0, 1, 1, 1, 2, 2, 3])  # the columns that share one stiffness


class Rows(NamedTuple):
    """Linear equations: the sum over k of `values[i, k]` × step[`columns[i, k]`] should be `wanted[i]`."""

    columns: Indices
    values: Floats
    wanted: Floats


class Bundle:
    """`joined` says of each frame whether it follows on from the one before."""

    def __init__(self, times: Floats, poses: Floats, joined: Mask, shared: Floats | None = None) -> None:
        self.times, self.poses, self.joined = times, poses.copy(), joined
        self.shared = np.zeros(COUPLING.stop) if shared is None else shared.copy()
        self._own = np.arange(len(poses) * OWN).reshape(-1, OWN)
        self._shared = self._own.size + np.arange(COUPLING.stop)

    @property
    def shape(self) -> Floats:
        return self.shared[SHAPE]

    def fit(self, projector: Projector, frames: Sequence[Pyramid]) -> Projector:
        """Find the edges anew for each step, and fit the lens and the shape too. The projector has that shape.

        The first steps are tolerant and stiff, which draws a frame out of a local minimum that its neighbours avoid.
        """
        self.shared[SHAPE] = projector.shape
        for slack in np.geomspace(tuning.WIDEST_SLACK, tuning.WIDEST_SLACK**-4, tuning.ADJUSTING_STEPS).clip(1):
            matches = match(projector, frames, self.poses, slack * edge_error_px(self.poses), by_shape=True)
            self.step(evidence(matches, self.poses), self.poses, tuning.STIFFNESS * slack)
            projector = Projector(projector.wireframe, projector.size, self.shape.copy())
        return projector

    def step(self, found: Evidence, measured_at: Floats, stiffness: float = tuning.STIFFNESS) -> None:
        """One Gauss-Newton step. Shared unknowns that `found` has no columns for stay as they are."""
        rows = [self._edges(found, measured_at), self._priors(found.pull.shape[1] > OWN), self._smoothness(stiffness)]
        folds = self.poses[:, FOLD]
        to_stop = np.pi * (folds > np.pi / 2) - folds
        reach = np.radians(tuning.STOP_REACH_DEG)
        pull = np.sqrt(tuning.STOP_PULL) * reach / (to_stop**2 + reach**2)
        for _ in range(2):  # the second time, folds that would pass their stops are held at them
            self._jacobian, wanted = _stack([*rows, Rows(self._own[:, [FOLD]], pull[:, None], pull * to_stop)])
            self._factors = splu((self._jacobian.T @ self._jacobian).tocsc(), "NATURAL", diag_pivot_thresh=0)
            step = self._factors.solve(self._jacobian.T @ wanted)
            past = np.abs(folds + step[self._own[:, FOLD]] - np.pi / 2) > np.pi / 2 + 1e-3
            if not past.any():
                break
            pull = np.where(past, np.sqrt(FIXED), pull)
        own = np.column_stack([step[self._own], np.full(len(folds), step[self._shared[0]])])
        self.poses = moved(self.poses, own.clip(-STEP_LIMITS, STEP_LIMITS))
        self.shared += step[self._shared]

    def standard_errors(self) -> Floats:
        """Of the poses, at the last step, from the solutions for random residuals."""
        dice = np.random.default_rng(0)
        draws = (self._factors.solve(self._jacobian.T @ dice.normal(size=self._jacobian.shape[0])) for _ in range(32))
        errors = np.asarray(np.sqrt(sum(draw**2 for draw in draws) / 32))
        return np.column_stack([errors[self._own], np.full(len(self.poses), errors[self._shared[0]])])

    def _edges(self, found: Evidence, measured_at: Floats) -> Rows:
        count, width = found.pull.shape
        drift = np.zeros((count, width, 1))
        drift[:, :OWN, 0] = difference(self.poses, measured_at)[:, :OWN]
        damping = np.append(1 / STEP_LIMITS[:OWN] ** 2, np.full(width - OWN, 1e-3))
        root = np.linalg.cholesky(found.information + np.diag(damping))
        wanted = np.linalg.solve(root, found.pull[..., None] - found.information @ drift)
        columns = np.hstack([self._own, np.tile(self._shared[: width - OWN], (count, 1))])
        return Rows(
            np.repeat(columns, width, axis=0),
            root.swapaxes(1, 2).reshape(-1, width).astype(float),
            np.ravel(wanted).astype(float),
        )

    def _priors(self, calibrating: bool) -> Rows:
        """The shape is near ours, and the coupling of order one. The lens is only damped."""
        weights: Floats = np.ones(COUPLING.stop)
        weights[SHAPE] = 1 / tuning.SHAPE_MM
        wanted = -weights * self.shared
        wanted[0] = 0
        if not calibrating:
            wanted[: SHAPE.stop] = 0
        return Rows(self._shared[:, None], weights[:, None], wanted)

    def _smoothness(self, stiffness: float) -> Rows:
        """Each acceleration, over the root mean square of its kind. So only a steady shot is held steady."""
        middle = np.flatnonzero(self.joined[1:-1] & self.joined[2:]) + 1
        triples = middle[:, None] + np.arange(-1, 2)
        before, after = np.diff(self.times[triples] / np.ptp(self.times)).T
        stencil = np.column_stack([1 / before, -1 / before - 1 / after, 1 / after]) / np.sqrt(before + after)[:, None]
        path = np.vstack([np.zeros(COLUMNS), difference(self.poses[1:], self.poses[:-1]).cumsum(axis=0)])[:, :OWN]
        bends = np.einsum("nk,nkc->nc", stencil, path[triples])
        coupling = np.zeros(OWN)
        coupling[ROTATION] = self.shared[COUPLING]
        fold_bends, bends = bends[:, FOLD], bends - np.outer(bends[:, FOLD], coupling)
        energy = np.bincount(GROUPS, (bends**2).sum(axis=0)) / np.bincount(GROUPS)
        weights = np.sqrt(stiffness * len(middle) / (energy[GROUPS] + (tuning.STEADY * STEP_LIMITS[:OWN]) ** 2))

        columns, values = np.zeros((len(middle), OWN, 7), np.intp), np.zeros((len(middle), OWN, 7))
        columns[..., :3], values[..., :3] = self._own[triples].swapaxes(1, 2), stencil[:, None]
        columns[..., 3:6], values[..., 3:6] = self._own[triples, FOLD][:, None], -stencil[:, None] * coupling[:, None]
        columns[:, ROTATION, 6], values[:, ROTATION, 6] = self._shared[COUPLING], -fold_bends[:, None]
        return Rows(columns.reshape(-1, 7), (values * weights[:, None]).reshape(-1, 7), -(bends * weights).ravel())


def _stack(groups: Sequence[Rows]) -> tuple[sparse.csr_array, Floats]:
    starts = np.cumsum(np.concatenate([[0], *(np.full(len(rows.columns), rows.columns.shape[1]) for rows in groups)]))
    columns, values, wanted = (np.concatenate([part.ravel() for part in parts]) for parts in zip(*groups, strict=True))
    matrix = sparse.csr_array((values, columns, starts))
    matrix.eliminate_zeros()
    return matrix, wanted
