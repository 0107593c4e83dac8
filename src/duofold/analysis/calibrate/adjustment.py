"""Bundle adjustment: all frames' poses, and what they share, in one sparse least-squares problem.

A frame alone cannot place a half that is hidden, and can hardly tell a small fold from a small turn. Two priors settle
those: the motion is smooth, and a phone spends much of its time exactly flat or closed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.poses import FOLD, LENS, ROTATION, difference, moved, rotations, unrolled
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import FIXED, STEP_LIMITS, Evidence, edge_error_px, evidence, match
from duofold.analysis.calibrate.wireframe import Indices, Shape
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats

OWN = LENS  # the columns before the lens are each frame's own
# The shared unknowns. `COUPLING` is how far the hinge turns with the fold: a half, if one half stays still.
SHAPE = slice(1, 1 + len(Shape))
COUPLING = SHAPE.stop
DRAWS = 64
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
        self.shared = np.zeros(COUPLING + 1) if shared is None else shared.copy()
        self._own = np.arange(len(poses) * OWN).reshape(-1, OWN)
        self._shared = self._own.size + np.arange(COUPLING + 1)

    @property
    def shape(self) -> Floats:
        return self.shared[SHAPE]

    def fit(self, projector: Projector, frames: Sequence[Pyramid], *, calibrating: bool) -> Projector:
        """Find the edges anew for each step. If `calibrating`, fit the lens and the shape too, which the result has.

        The first steps are tolerant, and leave the stops out, which lets its neighbours draw a frame out of a local
        minimum.
        """
        self.shared[SHAPE], used = projector.shape, slice(None if calibrating else OWN)
        for slack in np.geomspace(tuning.SLACK, 1 / tuning.SLACK, tuning.ADJUSTING_STEPS).clip(1):
            matches = match(projector, frames, self.poses, slack * edge_error_px(self.poses), by_shape=calibrating)
            information, pull = evidence(matches, self.poses)
            self.step(Evidence(information[:, used, used], pull[:, used]), self.poses, stops=slack == 1)
            projector = Projector(projector.wireframe, projector.size, self.shape.copy())
        return projector

    def step(self, found: Evidence, measured_at: Floats, *, stops: bool = True) -> None:
        """One Gauss-Newton step. Shared unknowns that `found` has no columns for stay as they are."""
        rows = [self._edges(found, measured_at), self._priors(found.pull.shape[1] > OWN)]
        rows += [self._smoothness(order) for order in (2, 3)]
        self._jacobian, wanted = _stack(rows)
        normal, gradient = self._jacobian.T @ self._jacobian, self._jacobian.T @ wanted
        folds, columns = self.poses[:, FOLD], self._own[:, FOLD]
        to_stop = np.pi * (folds > np.pi / 2) - folds
        reach, pull, push = np.radians(tuning.STOP_REACH_DEG), np.zeros_like(gradient), np.zeros_like(gradient)
        pull[columns], push[columns] = stops * tuning.STOP_PULL * (reach / (to_stop**2 + reach**2)) ** 2, to_stop
        for _ in range(2):  # the second time, folds that would pass their stops are held at them
            step = _factorised(normal + sparse.diags_array(pull)).solve(gradient + pull * push)
            past = np.abs(folds + step[columns] - np.pi / 2) > np.pi / 2 + 1e-3
            if not past.any():
                break
            pull[columns[past]] = FIXED
        own = np.column_stack([step[self._own], np.full(len(folds), step[self._shared[0]])])
        self.poses = moved(self.poses, own.clip(-STEP_LIMITS, STEP_LIMITS))
        self.shared += step[self._shared]

    def standard_errors(self) -> Floats:
        """Of the poses, at the last step, from the solutions for random residuals.

        The stops are left out: a half that is hidden may only seem to be closed.
        """
        dice, factors = np.random.default_rng(0), _factorised(self._jacobian.T @ self._jacobian)
        draws = (factors.solve(self._jacobian.T @ dice.normal(size=self._jacobian.shape[0])) for _ in range(DRAWS))
        errors = np.asarray(np.sqrt(sum(draw**2 for draw in draws) / DRAWS))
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
        weights: Floats = np.ones(COUPLING + 1)
        weights[SHAPE] = 1 / tuning.SHAPE_MM
        wanted = -weights * self.shared
        wanted[0] = 0
        if not calibrating:
            wanted[: SHAPE.stop] = 0
        return Rows(self._shared[:, None], weights[:, None], wanted)

    def _smoothness(self, order: int) -> Rows:
        """Each derivative of this order, over the root mean square of its kind. So only a steady shot is held steady.

        What moves at all is expected to ease, however smooth it is now. Or the prior would feed on its own smoothing.
        """
        windows, stencil, axes, bends = self._derivatives(order)
        energy = (bends**2).sum(axis=0) + tuning.EASING**2 * (self._derivatives(1)[-1] ** 2).sum(axis=0)
        energy = np.bincount(GROUPS, energy) / np.bincount(GROUPS)
        weights = np.sqrt(tuning.STIFFNESS * len(windows) / (energy[GROUPS] + (tuning.STEADY * STEP_LIMITS[:OWN]) ** 2))
        own, shape = self._own[windows].swapaxes(1, 2), (len(windows), OWN, order + 1)
        columns = np.dstack([own, np.broadcast_to(own[:, [FOLD]], shape), np.full(shape[:2], self._shared[COUPLING])])
        each, coupling = np.broadcast_to(stencil[:, None], shape), self.shared[COUPLING] * axes
        values = np.dstack([each, -each * coupling[..., None], -bends[:, [FOLD]] * axes]) * weights[:, None]
        return Rows(columns.reshape(-1, 2 * order + 3), values.reshape(-1, 2 * order + 3), -(bends * weights).ravel())

    def _derivatives(self, order: int) -> tuple[Indices, Floats, Floats, Floats]:
        """For each run of frames: their rows, their weights, the hinge's axis, and the pose's divided difference.

        That leaves out the turn that is coupled to the fold, and is weighted by the time that it stands for.
        """
        windows = np.arange(len(self.times) - order)[:, None] + np.arange(order + 1)
        windows = windows[self.joined[windows[:, 1:]].all(axis=1)]
        times = self.times[windows] / np.ptp(self.times)
        gaps = times[..., None] - times[:, None] + np.eye(order + 1)
        stencil = np.sqrt(np.ptp(times, axis=1))[:, None] / gaps.prod(axis=2)
        bends = np.einsum("nk,nkc->nc", stencil, unrolled(self.poses)[windows, :OWN])
        axes = np.zeros((len(windows), OWN))
        axes[:, ROTATION] = rotations(self.poses)[windows, :, 1].mean(axis=1)
        return windows, stencil, axes, bends - bends[:, [FOLD]] * self.shared[COUPLING] * axes


def _factorised(normal: sparse.sparray) -> SuperLU:
    return splu(normal.tocsc(), "NATURAL", diag_pivot_thresh=0)


def _stack(groups: Sequence[Rows]) -> tuple[sparse.csr_array, Floats]:
    starts = np.cumsum(np.concatenate([[0], *(np.full(len(rows.columns), rows.columns.shape[1]) for rows in groups)]))
    columns, values, wanted = (np.concatenate([part.ravel() for part in parts]) for parts in zip(*groups, strict=True))
    matrix = sparse.csr_array((values, columns, starts))
    matrix.eliminate_zeros()
    return matrix, wanted
