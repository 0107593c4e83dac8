"""The likeliest path of poses through the keyframes: Viterbi's algorithm, over poses that it finds as it goes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.hulls import Coverage, DeviceHull
from duofold.analysis.calibrate.kalman import Paths, Prediction, mahalanobis
from duofold.analysis.calibrate.keyframes import Keyframes
from duofold.analysis.calibrate.poses import (
    COLUMNS,
    LENS,
    UNITS,
    depth_reversed,
    differences,
    moved,
    separations,
    step_length,
    swapped,
    swapped_toward,
)
from duofold.analysis.calibrate.projection import Projector
from duofold.analysis.calibrate.residuals import (
    DAMPING,
    NormalEquations,
    Prior,
    Scores,
    annealing,
    edge_error_px,
    refine,
)
from duofold.analysis.calibrate.search import Bank
from duofold.analysis.calibrate.wireframe import Indices, Wireframe
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.device import Device

GOLDEN_RATIO = (5**0.5 - 1) / 2


class Hypotheses(NamedTuple):
    """Candidate poses. `covariances` are from each one's edges alone. `supports` are the scores as fractions."""

    poses: Floats
    scores: Floats
    covariances: Floats
    supports: Floats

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
    """For each keyframe: its pose, the number of the unbroken run that it lies on, and the path's margin.

    The margin is by how much it outscores the best path that puts the device elsewhere in that frame, where a frame's
    best pose scores 1. Either half may have been taken for the leaf.
    """

    poses: Floats
    runs: Indices
    margins: Floats


class Tracker:
    """Each keyframe has a pool of distinct poses, the best first, and each pose has a lens of its own."""

    def __init__(self, device: Device, keyframes: Keyframes) -> None:
        _, self._times, _, self._frames, self._detections = keyframes
        # Once it has freed a block this large, glibc stops returning each step's scratch memory to the system.
        np.empty(2**24, np.uint8)
        count, size = len(self._frames), self._frames[0].size
        self._projector = Projector(Wireframe.of(device, tuning.COARSE_SPACING_MM), size)
        self._hull = DeviceHull(self._projector.wireframe, size)
        self._rng = np.random.default_rng(0)
        self._bank = Bank(self._hull)
        self._pools = [
            Hypotheses(np.empty((0, COLUMNS)), np.empty(0), np.empty((0, COLUMNS, COLUMNS)), np.empty(0))
        ] * count
        self._searched = np.zeros(count, bool)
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
        backward = self._sweep(forward[::-1], extending=True)
        for restart in range(1, 1 + tuning.RESTARTS):
            before = Hypotheses.picked(self._pools, _best_path(backward)[::-1])
            if not self._restart(before, restart):
                break
            self._sweep(forward, extending=True)
            backward = self._sweep(forward[::-1], extending=True)
            after = Hypotheses.picked(self._pools, _best_path(backward)[::-1])
            gained = after.scores.sum() > (1 + tuning.CLEAR_GAIN / 2) * before.scores.sum()
            if not gained and np.median(after.supports) > tuning.USUAL_SUPPORT:
                break
        backward, links = backward[::-1], self._sweep(forward)
        rows = _best_path(links)
        poses = Hypotheses.picked(self._pools, rows).poses
        for index in forward[1:]:
            poses[index] = swapped_toward(poses[index, None], poses[index - 1, None])[0]
        margins = [
            self._margin(i, rows[i], links[i].totals + backward[i].totals - self._relative_scores(i)) for i in forward
        ]
        runs = np.cumsum([link.jumped[row] for link, row in zip(links, rows, strict=True)], dtype=np.intp)
        return Track(poses, runs, np.array(margins))

    def search(self, indices: range) -> Floats:
        """Fill these frames' pools from the bank, and return their best scores."""
        self._search_each(indices)
        if filled := [pool for pool in self._pools if len(pool.poses)]:
            self._narrow_lens(best := Hypotheses.picked(filled, [0] * len(filled)))
            self._error_px = np.median(edge_error_px(best.poses))
        return np.array([self._pools[index].scores.max(initial=0) for index in indices])

    def coverage(self, poses: Floats) -> Coverage:
        """Of a pose on each frame."""
        each = (
            self._hull.coverage(pose[None], found.edges) for pose, found in zip(poses, self._detections, strict=True)
        )
        return Coverage(*map(np.concatenate, zip(*each, strict=True)))

    def _search_each(self, indices: Sequence[int]) -> None:
        self._searched[list(indices)] = True
        for index in indices:
            if hulls := self._detections[index].hulls(index * GOLDEN_RATIO % 1):
                found = [_distinct(poses, 2 * tuning.BEAM) for poses in self._bank.guesses(hulls, self.lens)]
                guesses = _distinct(np.vstack(found), sum(map(len, found)))
                # A wide tolerance reaches farther, but can draw a good guess off to the picture or to a reflection.
                for width_px in (tuning.NEAR_PX, tuning.WIDEST_PX):
                    if self._pools[index].supports.max(initial=0) < tuning.GOOD_SUPPORT:
                        self._add(index, guesses, self.lens, np.full(len(guesses), width_px))

    def _restart(self, path: Hypotheses, number: int) -> bool:
        """Seed the pools anew where the `path` fits poorly, or well below its median. Returns whether it does anywhere.

        Every third frame gets perturbations of the path's pose, and the worst of each group of frames is searched.
        """
        self._narrow_lens(path)
        poor = path.supports < max(tuning.GOOD_SUPPORT, 0.75 * np.median(path.supports))
        for index in np.flatnonzero(poor & (np.arange(len(poor)) % 3 == number % 3)).tolist():
            self._perturb(index, path.poses[index], path.covariances[index])
        supports = np.where(poor & ~self._searched, path.supports, np.inf)
        groups = np.array_split(np.arange(len(poor)), -(-len(poor) // (2 * tuning.SEARCH_EVERY)))
        worst = [int(group[supports[group].argmin()]) for group in groups]
        self._search_each([index for index in worst if supports[index] < np.inf])
        return bool(poor.any())

    def _perturb(self, index: int, pose: Floats, covariance: Floats) -> None:
        """Restart from poses scattered along the directions that the edges fix least, and from its depth reversal."""
        scatter = np.linalg.inv(np.linalg.inv(covariance) / tuning.SCATTER**2 + DAMPING)
        steps = self._rng.multivariate_normal(np.zeros(COLUMNS), scatter, tuning.POOL, method="cholesky")
        guesses = moved(np.resize([pose, *swapped(pose[None])], steps.shape), steps)
        guesses = np.vstack([guesses, depth_reversed(pose[None], self._hull.device)])
        guesses[:, LENS] = self.lens.mean[0, LENS]
        self._add(index, guesses, self.lens, np.full(len(guesses), tuning.WIDEST_PX))

    def _narrow_lens(self, found: Hypotheses) -> None:
        """Centre the prior on the weighted median of these poses' lenses."""
        weights = found.scores.clip(1e-3) / np.sqrt(found.covariances[:, LENS, LENS])
        median = np.quantile(found.poses[:, LENS], 0.5, weights=weights, method="inverted_cdf")
        self.lens = Prior.on_lens(float(median), tuning.LENS_AGREEMENT)

    def _sweep(self, order: range, *, extending: bool = False) -> list[Link]:
        """One Viterbi pass, with a Kalman filter on each surviving path. If `extending`, it adds poses to the pools."""
        poses, _, covariances, _ = self._pools[order[0]]
        paths = Paths.starting(poses, covariances)
        links = [Link(self._relative_scores(order[0]), np.arange(len(poses)), np.ones(len(poses), bool))]
        for last, index in pairwise(order):
            totals, ahead = links[-1].totals, paths.predicted(self._times[index] - self._times[last])
            if extending:
                self._extend(index, self._pools[last].poses, ahead, np.argsort(-totals))
            poses, _, covariances, _ = self._pools[index]
            steps, deviations = ahead.deviations(poses, covariances)
            costs = np.where(
                tuning.DEVIATION_COST * deviations < 1, tuning.DEVIATION_COST * deviations, tuning.JUMP_COST
            )
            previous = (totals - costs).argmax(axis=1)
            steps, costs = (table[np.arange(len(poses)), previous] for table in (steps, costs))
            links.append(
                Link(totals[previous] - costs + self._relative_scores(index), previous, costs == tuning.JUMP_COST)
            )
            paths = ahead.corrected(previous, steps, covariances)
            for column, afresh in zip(paths, Paths.starting(poses, covariances), strict=True):
                column[links[-1].jumped] = afresh[links[-1].jumped]
        return links

    def _extend(self, index: int, before: Floats, ahead: Prediction, ranked: Indices) -> None:
        """Refine the predictions of the best paths, and of the last frame's best poses, unless they were tried before.

        Each is refined twice: with its prediction as a prior, and from a wide tolerance with none. The best is also
        tried unmoved, and with its halves swapped.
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

    def _relative_scores(self, index: int) -> Floats:
        """The scores as shares of the best, so that a close-up has no more say than a distant view."""
        poses, scores, _, _ = self._pools[index]
        deviations = np.abs(poses[:, LENS] - self.lens.mean[0, LENS]) / tuning.LENS_AGREEMENT
        return np.asarray(scores / max(scores[0], min(self._projector.size) / 8) - tuning.DEVIATION_COST * deviations)

    def _margin(self, index: int, row: int, totals: Floats) -> float:
        """`totals` are of the best path through each of the pool. A rival is a pose in another local minimum."""
        poses, _, covariances, _ = self._pools[index]
        steps = differences(poses, poses[row, None])[:, 0]
        distinct = mahalanobis(steps, covariances + covariances[row]) ** 2 > 3 * COLUMNS
        rivals = distinct & (step_length(steps) > 2 * tuning.SAME_POSE)
        return float(totals[row] - totals[rivals].max(initial=-np.inf))

    def _add(self, index: int, guesses: Floats, prior: Prior, widths_px: Floats) -> None:
        """Refine guesses that may be `widths_px` out, and keep the best in the frame's pool."""
        tolerances = annealing(widths_px, tuning.SLACK * self._error_px)
        rough, fine = np.array_split(np.vstack([tolerances, tolerances[-1]]), 2)
        poses, found, scores = self._refine(index, guesses, prior, rough)
        # Half way, merge the poses that have converged, and drop the worst.
        rows = np.argsort(-scores.explained)
        rows = rows[_distinct_rows(poses[rows], tuning.POOL, tuning.SAME_POSE / 2)]
        prior = Prior(*(np.broadcast_to(column, (len(poses), *column.shape[1:]))[rows] for column in prior))
        poses, found, scores = self._refine(index, poses[rows], prior, fine[:, rows])
        covariances = np.linalg.inv(found.information + DAMPING) + np.diag(tuning.POSE_ERROR * UNITS) ** 2
        both = Hypotheses(
            *map(
                np.concatenate,
                zip(self._pools[index], (poses, scores.explained, covariances, scores.support), strict=True),
            )
        )
        order = np.argsort(-both.scores)
        order = order[_distinct_rows(both.poses[order], tuning.POOL)]
        self._pools[index] = Hypotheses(*(column[order] for column in both))

    def _refine(
        self, index: int, guesses: Floats, prior: Prior, tolerances_px: Floats
    ) -> tuple[Floats, NormalEquations, Scores]:
        frames = [self._frames[index]] * len(guesses)
        poses, found, (scores, possible) = refine(
            self._projector, frames, guesses, prior, tolerances_px, tuning.INNER_WEIGHT
        )
        # A false pose may lie well on a few of the device's edges, but it leaves the others outside its silhouette.
        # Or it takes in the reflection too, and so runs off the frame.
        within, beside, in_frame = self._hull.coverage(poses, self._detections[index].edges)
        share = np.minimum(within / tuning.FULL_COVERAGE, 1) * (within / (within + beside + 1e-9)) ** 2 * in_frame
        return poses, found, Scores(np.minimum(scores, scores * share), possible)


def _best_path(links: Sequence[Link]) -> list[int]:
    """Its row in each frame's pool."""
    rows = [int(links[-1].totals.argmax())]
    for link in links[:0:-1]:
        rows.append(int(link.previous[rows[-1]]))
    return rows[::-1]


def _distinct(poses: Floats, most: int) -> Floats:
    return poses[_distinct_rows(poses, most)]


def _distinct_rows(poses: Floats, most: int, apart: float = tuning.SAME_POSE) -> list[int]:
    """Non-maximum suppression: the first `most` that are unlike all before them."""
    kept, left, unlike = list[int](), np.arange(len(poses)), separations(poses, poses) >= apart
    while len(left) and len(kept) < most:
        kept.append(int(left[0]))
        left = left[unlike[left[0], left]]
    return kept
