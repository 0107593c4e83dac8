"""The likeliest path of poses through the keyframes: a beam search, run both ways, over guesses from the bank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.hulls import DeviceHull
from duofold.analysis.calibrate.keyframes import Keyframes
from duofold.analysis.calibrate.poses import (
    COLUMNS,
    LENS,
    difference,
    moved,
    read_like,
    rotations,
    separation,
    separation_either_way,
    swapped,
)
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import COARSE_TO_FINE_PX, STEP_LIMITS, Prior, evidence, match, refine
from duofold.analysis.calibrate.search import Bank
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device


class Hypotheses(NamedTuple):
    poses: Floats
    scores: Floats


def motion_cost(separations: Floats, gaps_s: Floats) -> Floats:
    """How unlikely it is to move so far in such a time, in units of one frame's best score."""
    return np.asarray((separations / (tuning.USUAL_STEP + tuning.USUAL_SPEED * np.abs(gaps_s))) ** 2)


def follows_on(times: Floats, poses: Floats, device: Device) -> Mask:
    """Whether each pose follows on from the one before, rather than from a cut or a slip."""
    steps = separation(difference(poses[1:], poses[:-1]), np.zeros((1, COLUMNS)), device)[:, 0]
    return np.append(False, motion_cost(steps, np.diff(times)) < tuning.JUMP_COST / 2)


def extrapolated(poses: Floats, steps: Floats) -> Floats:
    return moved(poses, steps.clip(-2 * STEP_LIMITS, 2 * STEP_LIMITS) * (np.arange(COLUMNS) != LENS))


class Tracker:
    """Each keyframe has a pool of distinct poses, the best first, and each pose has a lens of its own."""

    def __init__(self, device: Device, keyframes: Keyframes) -> None:
        _, self._times, self._frames, self._hulls = keyframes
        self._device, frames = device, keyframes.frames
        self._projector = projector = Projector(Wireframe.of(device, tuning.COARSE_SPACING_MM), frames[0].size)
        self._hull = DeviceHull(projector.wireframe, projector.size)
        self._pools = [Hypotheses(np.empty((0, COLUMNS)), np.empty(0))] * len(frames)
        self.lens = Prior.on_lens(np.log(tuning.USUAL_FOCAL * np.sqrt(np.prod(projector.size))), tuning.LENS_SPREAD)

    def path(self) -> Floats:
        """A pose for each frame. One of them at least must have a hull."""
        shown = [index for index, hulls in enumerate(self._hulls) if hulls]
        self._search(shown[:: tuning.SEARCH_EVERY if len(shown) > tuning.KEYFRAMES // 2 else 1])
        forward = range(len(self._frames))
        self._sweep(forward)
        self._sweep(forward[::-1])
        rows = self._sweep(forward)
        poses = np.array([pool.poses[row] for pool, row in zip(self._pools, rows, strict=True)])
        for index in forward[1:]:
            poses[index] = read_like(poses[index, None], poses[index - 1, None], self._device)[0]
        for shot in np.split(np.array(forward), np.flatnonzero(~follows_on(self._times, poses, self._device))[1:]):
            poses[shot] = self._choose_leaf(poses[shot], shot)
        return poses

    def best_scores(self) -> Floats:
        """Of a search of every frame, with no tracking."""
        if shown := [index for index, hulls in enumerate(self._hulls) if hulls]:
            self._search(shown)
        return np.array([pool.scores.max(initial=0) for pool in self._pools])

    def agreement(self, poses: Floats) -> Floats:
        """For a pose on each frame, the share of its hull that agrees with the footage's."""
        pairs = zip(poses, self._hulls, strict=True)
        return np.concatenate([self._hull.agreement(pose[None], hulls)[1] for pose, hulls in pairs])

    def _search(self, indices: Sequence[int]) -> None:
        """Fill these frames' pools from the bank, and narrow the lens to the weighted median of their best poses'."""
        bank = Bank(self._hull)
        for index in indices:
            self._add(index, np.vstack([self._distinct(bank.guesses(hull, self.lens)) for hull in self._hulls[index]]))
        best = np.array([self._pools[index].poses[0] for index in indices])
        found = evidence(match(self._projector, [self._frames[i] for i in indices], best, tuning.NARROWEST_PX), best)
        variances = np.linalg.inv(found.information + np.diag(STEP_LIMITS**-2))[:, LENS, LENS]
        weights = found.score.clip(1e-3) / np.sqrt(variances)
        median = np.quantile(best[:, LENS], 0.5, weights=weights, method="inverted_cdf")
        self.lens = Prior.on_lens(float(median), tuning.LENS_AGREEMENT)

    def _sweep(self, order: range) -> list[int]:
        """Carry the best paths from frame to frame, as Viterbi does. The best of all, as a row of each frame's pool."""
        first = next(place for place, index in enumerate(order) if len(self._pools[index].poses))
        totals, velocities = self._merits(order[first]), 0 * self._pools[order[first]].poses
        links = []
        for last, index in zip(order[first:], order[first + 1 :], strict=False):
            before, gap_s = self._pools[last].poses, self._times[index] - self._times[last]
            beam = np.union1d(np.argsort(-totals)[: tuning.BEAM], np.arange(len(totals))[: tuning.BEAM])
            ahead = extrapolated(before[beam], velocities[beam] * gap_s)
            self._add(index, np.vstack([before[beam], ahead, swapped(ahead[:2], self._device)]))
            poses = self._pools[index].poses
            costs = motion_cost(separation_either_way(poses, before, self._device), gap_s)
            arrivals = totals - np.minimum(costs, tuning.JUMP_COST)
            links.append(arrivals.argmax(axis=1))
            totals = arrivals.max(axis=1) + self._merits(index)
            velocities = difference(poses, read_like(before[links[-1]], poses, self._device)) / gap_s
        rows = [int(totals.argmax())]
        for link in links[::-1]:
            rows.append(int(link[rows[-1]]))
        return rows[::-1]

    def _merits(self, index: int) -> Floats:
        """The scores as shares of the best, so that a close-up has no more say than a distant view."""
        scores = self._pools[index].scores
        return np.asarray(scores / max(scores[0], min(self._projector.size) / 4))

    def _choose_leaf(self, poses: Floats, indices: Indices) -> Floats:
        """The cover display and the rear cameras say which half is the leaf. Failing them, the device is upright."""
        pairs = np.stack([poses, swapped(poses, self._device)], axis=1)
        found = [self._refine(index, pair) for index, pair in zip(indices, pairs, strict=True)]
        refined, scores = (np.array(column) for column in zip(*found, strict=True))
        lead = (scores[:, 0] - scores[:, 1]) / (np.abs(scores).sum(axis=1) + 1)
        upright = rotations(poses).apply([0, 1, 0])[:, 1]
        return np.asarray(refined[:, int((lead + tuning.UPRIGHT_BONUS * upright).sum() < 0)])

    def _refine(self, index: int, guesses: Floats) -> Hypotheses:
        frames = [self._frames[index]] * len(guesses)
        poses, scores = refine(self._projector, frames, guesses, self.lens, COARSE_TO_FINE_PX, tuning.INNER_WEIGHT)
        # Edge-on, a device crowds its edges onto any one line of the footage. Its hull gives it away.
        lengths, shares = self._hull.agreement(poses, self._hulls[index])
        return Hypotheses(poses, np.minimum(scores, scores * np.sqrt(shares)) + lengths)

    def _add(self, index: int, guesses: Floats) -> None:
        both = zip(self._pools[index], self._refine(index, guesses), strict=True)
        poses, scores = (np.concatenate(pair) for pair in both)
        order = np.argsort(-scores)
        order = order[self._distinct_rows(poses[order])]
        self._pools[index] = Hypotheses(poses[order], scores[order])

    def _distinct(self, poses: Floats) -> Floats:
        return poses[self._distinct_rows(poses)]

    def _distinct_rows(self, poses: Floats) -> list[int]:
        """The first few that are unlike all before them."""
        alike, kept = separation_either_way(poses, poses, self._device) < tuning.SAME_POSE, list[int]()
        for row in range(len(poses)):
            if len(kept) < tuning.POOL and not alike[row, kept].any():
                kept.append(row)
        return kept
