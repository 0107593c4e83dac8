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
from duofold.analysis.calibrate.poses import FOLD, LENS, ROTATION, difference, moved, rotations, unwrapped
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import (
    FIXED,
    STEP_LIMITS,
    NormalEquations,
    edge_error_px,
    match,
    normal_equations,
)
from duofold.analysis.calibrate.wireframe import Indices, Shape
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats

OWN = LENS  # the columns before the lens are each frame's own
# The shared unknowns. `COUPLING` is how far the hinge turns with the fold: a half, if one half stays still.
SHAPE = slice(1, 1 + len(Shape))
COUPLING = SHAPE.stop
DRAWS = 64  # of random residuals, which give the standard errors to within a tenth
STRICT = 1 / tuning.SLACK  # times an edge's error: the final tolerance, once the device's shape is fitted
GROUPS = np.array([0, 1, 1, 1, 2, 2, 3])  # the columns that share one stiffness


class Rows(NamedTuple):
    """Linear equations: the sum over k of `values[i, k]` × step[`columns[i, k]`] should be `target[i]`."""

    columns: Indices
    values: Floats
    target: Floats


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

        The tolerance is annealed. The first steps are tolerant and leave the stops out, so that its neighbours can draw
        a frame out of a local minimum. The last are strict, so that an edge is not confused with the one beside it.
        """
        self.shared[SHAPE], used = projector.shape, slice(None if calibrating else OWN)
        schedule = np.geomspace(tuning.SLACK**2, tuning.SLACK**-4, tuning.ADJUSTING_STEPS).clip(STRICT)
        for factor in schedule:
            matches = match(projector, frames, self.poses, factor * edge_error_px(self.poses), by_shape=calibrating)
            information, gradient = normal_equations(matches, self.poses)
            self.step(
                NormalEquations(information[:, used, used], gradient[:, used]), self.poses, stops=factor == STRICT
            )
            projector = Projector(projector.wireframe, projector.size, self.shape.copy())
        return projector

    def step(self, found: NormalEquations, measured_at: Floats, *, stops: bool = True) -> None:
        """One Gauss-Newton step. Shared unknowns that `found` has no columns for stay as they are."""
        rows = [self._edges(found, measured_at), self._priors(found.gradient.shape[1] > OWN)]
        rows += [self._smoothness(order) for order in (2, 3)]
        self._jacobian, target = _stack(rows)
        normal, gradient = self._jacobian.T @ self._jacobian, self._jacobian.T @ target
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
        rng, factors = np.random.default_rng(0), _factorised(self._jacobian.T @ self._jacobian)
        draws = (factors.solve(self._jacobian.T @ rng.normal(size=self._jacobian.shape[0])) for _ in range(DRAWS))
        errors = np.asarray(np.sqrt(sum(draw**2 for draw in draws) / DRAWS))
        return np.column_stack([errors[self._own], np.full(len(self.poses), errors[self._shared[0]])])

    def _edges(self, found: NormalEquations, measured_at: Floats) -> Rows:
        count, width = found.gradient.shape
        drift = np.zeros((count, width, 1))
        drift[:, :OWN, 0] = difference(self.poses, measured_at)[:, :OWN]
        damping = np.append(1 / STEP_LIMITS[:OWN] ** 2, np.full(width - OWN, 1e-3))
        root = np.linalg.cholesky(found.information + np.diag(damping))
        target = np.linalg.solve(root, found.gradient[..., None] - found.information @ drift)
        columns = np.hstack([self._own, np.tile(self._shared[: width - OWN], (count, 1))])
        return Rows(
            np.repeat(columns, width, axis=0),
            root.swapaxes(1, 2).reshape(-1, width).astype(float),
            np.ravel(target).astype(float),
        )

    def _priors(self, calibrating: bool) -> Rows:
        """The shape is near ours, and the coupling of order one. The lens is only damped."""
        weights: Floats = np.ones(COUPLING + 1)
        weights[SHAPE] = 1 / tuning.SHAPE_MM
        target = -weights * self.shared
        target[0] = 0
        if not calibrating:
            target[: SHAPE.stop] = 0
        return Rows(self._shared[:, None], weights[:, None], target)

    def _smoothness(self, order: int) -> Rows:
        """Each derivative of this order, over the root mean square of its kind. So only a steady shot is held steady.

        The scale has a floor in proportion to the speed. Without it, each step's smoothing would stiffen the next.
        """
        windows, stencil, axes, derivatives = self._derivatives(order)
        energy = (derivatives**2).sum(axis=0) + tuning.EASING**2 * (self._derivatives(1)[-1] ** 2).sum(axis=0)
        energy = np.bincount(GROUPS, energy) / np.bincount(GROUPS)
        weights = np.sqrt(tuning.STIFFNESS * len(windows) / (energy[GROUPS] + (tuning.STEADY * STEP_LIMITS[:OWN]) ** 2))
        own, shape = self._own[windows].swapaxes(1, 2), (len(windows), OWN, order + 1)
        columns = np.dstack([own, np.broadcast_to(own[:, [FOLD]], shape), np.full(shape[:2], self._shared[COUPLING])])
        each, coupling = np.broadcast_to(stencil[:, None], shape), self.shared[COUPLING] * axes
        values = np.dstack([each, -each * coupling[..., None], -derivatives[:, [FOLD]] * axes]) * weights[:, None]
        return Rows(
            columns.reshape(-1, 2 * order + 3), values.reshape(-1, 2 * order + 3), -(derivatives * weights).ravel()
        )

    def _derivatives(self, order: int) -> tuple[Indices, Floats, Floats, Floats]:
        """For each run of frames: their rows, their weights, the hinge's axis, and the pose's divided difference.

        That leaves out the turn that is coupled to the fold, and is weighted by the time that it stands for.
        """
        windows = np.arange(len(self.times) - order)[:, None] + np.arange(order + 1)
        windows = windows[self.joined[windows[:, 1:]].all(axis=1)]
        times = self.times[windows] / np.ptp(self.times)
        gaps = times[..., None] - times[:, None] + np.eye(order + 1)
        stencil = np.sqrt(np.ptp(times, axis=1))[:, None] / gaps.prod(axis=2)
        derivatives = np.einsum("nk,nkc->nc", stencil, unwrapped(self.poses)[windows, :OWN])
        axes = np.zeros((len(windows), OWN))
        axes[:, ROTATION] = rotations(self.poses)[windows, :, 1].mean(axis=1)
        return windows, stencil, axes, derivatives - derivatives[:, [FOLD]] * self.shared[COUPLING] * axes


def _factorised(normal: sparse.sparray) -> SuperLU:
    return splu(normal.tocsc(), "NATURAL", diag_pivot_thresh=0)


def _stack(groups: Sequence[Rows]) -> tuple[sparse.csr_array, Floats]:
    starts = np.cumsum(np.concatenate([[0], *(np.full(len(rows.columns), rows.columns.shape[1]) for rows in groups)]))
    columns, values, target = (np.concatenate([part.ravel() for part in parts]) for parts in zip(*groups, strict=True))
    matrix = sparse.csr_array((values, columns, starts))
    matrix.eliminate_zeros()
    return matrix, target
