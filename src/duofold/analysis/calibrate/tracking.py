"""The likeliest path of poses through the keyframes: Viterbi's algorithm, over poses that it finds as it goes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.hulls import DeviceHull
from duofold.analysis.calibrate.kalman import Paths, Prediction, mahalanobis
from duofold.analysis.calibrate.keyframes import Keyframes
from duofold.analysis.calibrate.poses import (
    COLUMNS,
    LENS,
    UNITS,
    differences,
    read_like,
    separations,
    step_length,
    swapped,
)
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import (
    DAMPING,
    Evidence,
    Prior,
    edge_error_px,
    match,
    narrowing,
    refine,
    score,
)
from duofold.analysis.calibrate.search import Bank
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device

GOLDEN_RATIO = (5**0.5 - 1) / 2


class Hypotheses(NamedTuple):
    """Poses, with their scores and the `covariances` that each one's edges alone leave."""

    poses: Floats
    scores: Floats
    covariances: Floats

    @classmethod
    def picked(cls, pools: Sequence[Hypotheses], rows: Sequence[int]) -> Hypotheses:
        picks = ([column[row] for column in pool] for pool, row in zip(pools, rows, strict=True))
        return cls(*map(np.array, zip(*picks, strict=True)))


class Link(NamedTuple):
    """For each pose in a frame's pool: the best path's total there, its row in the last pool, and whether it jumped."""

    totals: Floats
    previous: Indices
    jumped: Mask


class Track(NamedTuple):
    """For each keyframe: its pose, the number of the unbroken run that it lies on, and its `lead` over the best path
    that puts the device elsewhere there, in frames' scores. Either half may have been taken for the leaf.
    """

    poses: Floats
    runs: Indices
    leads: Floats


class Tracker:
    """Each keyframe has a pool of distinct poses, the best first, and each pose has a lens of its own."""

    def __init__(self, device: Device, keyframes: Keyframes) -> None:
        _, self._times, _, self._frames, self._detections = keyframes
        # Once it has freed a block this large, glibc stops returning each step's scratch memory to the system.
        np.empty(2**24, np.uint8)
        count, size = len(self._frames), self._frames[0].size
        self._projector = Projector(Wireframe.of(device, tuning.COARSE_SPACING_MM), size)
        self._hull = DeviceHull(self._projector.wireframe, size)
        self._bank = Bank(self._hull)
        self._pools = [Hypotheses(np.empty((0, COLUMNS)), np.empty(0), np.empty((0, COLUMNS, COLUMNS)))] * count
        self._tried = [np.empty((0, COLUMNS))] * count
        # One tolerance serves all poses, since a wider one would favour those that are too large.
        self._error_px = np.hypot(tuning.EDGE_ERROR_PX, tuning.MODEL_ERROR_MM * min(size) / (2 * device.height))
        self.lens = Prior.on_lens(np.log(tuning.USUAL_FOCAL * np.sqrt(np.prod(size))), tuning.LENS_SPREAD)

    def track(self) -> Track | None:
        """None if no frame has a hull."""
        forward = range(len(self._frames))
        first = forward[:: tuning.SEARCH_EVERY if len(forward) > tuning.KEYFRAMES // 2 else 1]
        self.search(first)
        if not (filled := [index for index in first if len(self._pools[index].poses)]):
            return None
        self._sweep(forward[filled[0] :], extending=True)
        rows = _best_path(self._sweep(forward[::-1], extending=True))[::-1]
        self._narrow_lens(found := Hypotheses.picked(self._pools, rows))
        # With the lens known, search again where the path fits worst. What is found there spreads both ways.
        matches = match(self._projector, self._frames, found.poses, self._error_px)
        worst = [int(index) for index in np.argsort(score(matches, len(forward)).support)]
        self._search_each([index for index in worst if index not in first][: len(first) // 2 + 1])
        self._sweep(forward, extending=True)
        from_behind, links = self._sweep(forward[::-1], extending=True)[::-1], self._sweep(forward)
        rows = _best_path(links)
        poses = Hypotheses.picked(self._pools, rows).poses
        for index in forward[1:]:
            poses[index] = read_like(poses[index, None], poses[index - 1, None])[0]
        leads = [self._lead(i, rows[i], links[i].totals + from_behind[i].totals - self._merits(i)) for i in forward]
        runs = np.cumsum([link.jumped[row] for link, row in zip(links, rows, strict=True)], dtype=np.intp)
        return Track(poses, runs, np.array(leads))

    def search(self, indices: range) -> Floats:
        """Fill these frames' pools from the bank, and return their best scores."""
        self._search_each(indices)
        if filled := [pool for pool in self._pools if len(pool.poses)]:
            self._narrow_lens(best := Hypotheses.picked(filled, [0] * len(filled)))
            self._error_px = np.median(edge_error_px(best.poses))
        return np.array([self._pools[index].scores.max(initial=0) for index in indices])

    def coverage(self, poses: Floats) -> Floats:
        """For a pose on each frame, the share of the frame's edges that lie within its hull."""
        pairs = zip(poses, self._detections, strict=True)
        return np.concatenate([self._hull.coverage(pose[None], found.edges).all for pose, found in pairs])

    def _search_each(self, indices: Sequence[int]) -> None:
        for index in indices:
            if hulls := self._detections[index].hulls(index * GOLDEN_RATIO % 1):
                found = [_distinct(poses, 2 * tuning.BEAM) for poses in self._bank.guesses(hulls, self.lens)]
                guesses = _distinct(np.vstack(found), sum(map(len, found)))
                self._add(index, guesses, self.lens, np.full(len(guesses), tuning.WIDEST_PX))

    def _narrow_lens(self, found: Hypotheses) -> None:
        """To the weighted median of these poses' lenses."""
        weights = found.scores.clip(1e-3) / np.sqrt(found.covariances[:, LENS, LENS])
        median = np.quantile(found.poses[:, LENS], 0.5, weights=weights, method="inverted_cdf")
        self.lens = Prior.on_lens(float(median), tuning.LENS_AGREEMENT)

    def _sweep(self, order: range, *, extending: bool = False) -> list[Link]:
        """With a Kalman filter on each surviving path."""
        poses, _, covariances = self._pools[order[0]]
        paths = Paths.starting(poses, covariances)
        links = [Link(self._merits(order[0]), np.arange(len(poses)), np.ones(len(poses), bool))]
        for last, index in pairwise(order):
            totals, ahead = links[-1].totals, paths.predicted(self._times[index] - self._times[last])
            if extending:
                self._extend(index, self._pools[last].poses, ahead, np.argsort(-totals))
            poses, _, covariances = self._pools[index]
            steps, surprises = ahead.surprises(poses, covariances)
            costs = np.where(tuning.SURPRISE_COST * surprises < 1, tuning.SURPRISE_COST * surprises, tuning.JUMP_COST)
            previous = (totals - costs).argmax(axis=1)
            steps, costs = (table[np.arange(len(poses)), previous] for table in (steps, costs))
            links.append(Link(totals[previous] - costs + self._merits(index), previous, costs == tuning.JUMP_COST))
            paths = ahead.corrected(previous, steps, covariances)
            for column, afresh in zip(paths, Paths.starting(poses, covariances), strict=True):
                column[links[-1].jumped] = afresh[links[-1].jumped]
        return links

    def _extend(self, index: int, before: Floats, ahead: Prediction, ranked: Indices) -> None:
        """Look in this frame where the best paths lead, and where the last frame's best poses do, unless that was done.

        Each is tried as if it were near, and as if it were far out. The best also stands still, and swaps its halves.
        """
        ranked = ranked[_distinct_rows(ahead.poses[ranked], tuning.BEAM, 2 * tuning.SAME_POSE)]
        beam = np.union1d(ranked, _distinct_rows(before, tuning.BEAM, 2 * tuning.SAME_POSE))
        best = np.union1d(ranked[:1], [0])
        guesses = np.vstack([ahead.poses[beam], ahead.poses[beam], before[best], swapped(ahead.poses[best])])
        guesses[len(beam) :, LENS] = self.lens.mean[0, LENS]
        means = np.where(np.arange(COLUMNS) == LENS, self.lens.mean, guesses)
        information, widths = np.zeros((len(guesses), COLUMNS, COLUMNS)), np.full(len(guesses), tuning.WIDEST_PX)
        information[: len(beam), :LENS, :LENS] = np.linalg.inv(ahead.covariances[beam, :LENS, :LENS])
        widths[: len(beam)] = tuning.NEAR_PX
        if (new := (separations(guesses, self._tried[index]) > tuning.SAME_POSE).all(axis=1)).any():
            self._tried[index] = np.vstack([self._tried[index], guesses[new]])
            self._add(index, guesses[new], Prior(means[new], information[new] + self.lens.information), widths[new])

    def _merits(self, index: int) -> Floats:
        """The scores as shares of the best, so that a close-up has no more say than a distant view."""
        poses, scores, _ = self._pools[index]
        surprises = np.abs(poses[:, LENS] - self.lens.mean[0, LENS]) / tuning.LENS_AGREEMENT
        return np.asarray(scores / max(scores[0], min(self._projector.size) / 8) - tuning.SURPRISE_COST * surprises)

    def _lead(self, index: int, row: int, totals: Floats) -> float:
        """`totals` are of the best path through each of the pool. A pose that is merely vague is no rival."""
        poses, _, covariances = self._pools[index]
        steps = differences(poses, poses[row, None])[:, 0]
        distinct = mahalanobis(steps, covariances + covariances[row]) ** 2 > 3 * COLUMNS
        rivals = distinct & (step_length(steps) > 2 * tuning.SAME_POSE)
        return float(totals[row] - totals[rivals].max(initial=-np.inf))

    def _add(self, index: int, guesses: Floats, prior: Prior, widths_px: Floats) -> None:
        """Refine guesses that may be so far out, and keep the best in the frame's pool."""
        tolerances = narrowing(widths_px, tuning.SLACK * self._error_px)
        rough, fine = np.array_split(np.vstack([tolerances, tolerances[-1]]), 2)
        poses, found, scores = self._refine(index, guesses, prior, rough)
        # Half way, those that have met go on as one, and the worst of a crowd drop out.
        rows = np.argsort(-scores)
        rows = rows[_distinct_rows(poses[rows], tuning.POOL, tuning.SAME_POSE / 2)]
        prior = Prior(*(np.broadcast_to(column, (len(poses), *column.shape[1:]))[rows] for column in prior))
        poses, found, scores = self._refine(index, poses[rows], prior, fine[:, rows])
        covariances = np.linalg.inv(found.information + DAMPING) + np.diag(tuning.POSE_ERROR * UNITS) ** 2
        both = Hypotheses(*map(np.concatenate, zip(self._pools[index], (poses, scores, covariances), strict=True)))
        order = np.argsort(-both.scores)
        order = order[_distinct_rows(both.poses[order], tuning.POOL)]
        self._pools[index] = Hypotheses(*(column[order] for column in both))

    def _refine(
        self, index: int, guesses: Floats, prior: Prior, tolerances_px: Floats
    ) -> tuple[Floats, Evidence, Floats]:
        frames = [self._frames[index]] * len(guesses)
        poses, found, (scores, _) = refine(self._projector, frames, guesses, prior, tolerances_px, tuning.INNER_WEIGHT)
        # A false pose may lie well on a few of the device's edges, but it leaves the others outside.
        # Another takes in the reflection too, and runs off the frame.
        coverage = self._hull.coverage(poses, self._detections[index].edges)
        share = np.minimum(coverage.all / tuning.FULL_COVERAGE, 1) * coverage.above * np.sqrt(coverage.in_frame)
        return poses, found, np.minimum(scores, scores * share)


def _best_path(links: Sequence[Link]) -> list[int]:
    """Its row in each frame's pool."""
    rows = [int(links[-1].totals.argmax())]
    for link in links[:0:-1]:
        rows.append(int(link.previous[rows[-1]]))
    return rows[::-1]


def _distinct(poses: Floats, most: int) -> Floats:
    return poses[_distinct_rows(poses, most)]


def _distinct_rows(poses: Floats, most: int, apart: float = tuning.SAME_POSE) -> list[int]:
    """The first few that are unlike all before them."""
    kept, left, unlike = list[int](), np.arange(len(poses)), separations(poses, poses) >= apart
    while len(left) and len(kept) < most:
        kept.append(int(left[0]))
        left = left[unlike[left[0], left]]
    return kept
