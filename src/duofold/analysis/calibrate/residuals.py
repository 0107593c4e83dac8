"""How well posed wireframes lie on the footage's edges, and the Gauss-Newton steps that bring them nearer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import Pyramid, search_lines
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, ZOOM, difference, moved
from duofold.analysis.calibrate.projection import EdgePoints, Projector, Singles
from duofold.analysis.calibrate.wireframe import Kind
from duofold.model.curve import Floats

STEP_LIMITS = np.array([0.3, 0.3, 0.3, 0.3, 25, 25, 0.2, 0.3])  # by column: as far as a linearisation holds
COARSE_TO_FINE_PX = np.append(
    np.geomspace(tuning.WIDEST_PX, tuning.NARROWEST_PX, tuning.TRACKING_STEPS - 2), [tuning.NARROWEST_PX] * 2
)
FIXED = 1e9  # information enough to keep a value where it is


class Prior(NamedTuple):
    """A Gaussian belief about poses: one row for all, or a row for each. A free column's `deviation` is inf."""

    mean: Floats
    deviation: Floats

    @classmethod
    def on_lens(cls, mean: float, deviation: float) -> Prior:
        is_lens = np.arange(COLUMNS)[None] == LENS
        return cls(np.where(is_lens, mean, 0.0), np.where(is_lens, deviation, np.inf))


def edge_error_px(poses: Floats) -> Floats:
    """How far a true edge lies from the model's: the model's error at each pose's scale, and the pixels'."""
    return np.asarray(np.hypot(tuning.MODEL_ERROR_MM * np.exp(poses[:, ZOOM]), tuning.EDGE_ERROR_PX))


class Matches(NamedTuple):
    """For each of the `points`, the best edge on its search line."""

    points: EdgePoints
    residual: Singles  # pixels outside the model's edge
    likelihood: Singles
    closeness: Singles  # the Cauchy kernel of the residual
    scale: Singles  # of that kernel, in pixels
    chance: Singles  # the likelihood × closeness to expect anywhere on a line as busy as this


class Evidence(NamedTuple):
    """For each pose: the pixels of edge that it explains beyond chance, and the normal equations of a step."""

    score: Floats
    information: Floats  # (n, columns, columns)
    pull: Floats  # (n, columns)


def match(
    projector: Projector,
    frames: Sequence[Pyramid],
    poses: Floats,
    tolerance_px: Floats | float,
    *,
    by_shape: bool = False,
) -> Matches:
    """Edges count in full within about `tolerance_px`, which also picks the pyramid's level."""
    points = projector(poses, by_shape=by_shape)
    scales = np.broadcast_to(tolerance_px, len(poses))
    levels = np.log2(scales / (tuning.LINE_REACH_PX / 4)).round().clip(0, tuning.PYRAMID_LEVELS - 1).astype(np.intp)
    offset, likelihood = search_lines(frames, points, levels)
    scale = np.hypot(scales.astype(np.float32).take(points.pose), points.slack)
    closeness = 1 / (1 + (offset / scale) ** 2)
    best = (likelihood * closeness).argmax(axis=0) * len(scale) + np.arange(len(scale))
    crowding = likelihood.sum(axis=0) * scale * (np.pi / (2**levels * len(offset))).astype(np.float32).take(points.pose)
    chance = 1 - (1 - tuning.MISS_COST) * np.exp(-crowding)
    return Matches(points, offset.take(best), likelihood.take(best), closeness.take(best), scale, chance)


def evidence(matches: Matches, poses: Floats, inner_weight: float = 1.0) -> Evidence:
    """Of the Geman-McClure loss, in which a distant edge has no pull at all.

    While a pose is far out, an `inner_weight` under 1 keeps the picture's own lines from leading it astray.
    """
    points, count = matches.points, len(poses)
    length = _lengths(points, inner_weight)
    fit = matches.likelihood * matches.closeness
    # Samples run in order along their edges. Pairing each with the last gives a broken line, such as text, less.
    score = np.bincount(
        points.pose, _lengths(points, tuning.INNER_WEIGHT) * (np.sqrt(fit * np.roll(fit, 1)) - matches.chance), count
    )
    # Neighbouring samples err together, so what counts is the length of edge, not the number of samples on it.
    independent = length / (tuning.INDEPENDENT_MM * np.exp(poses[:, ZOOM])).astype(np.float32).take(points.pose)
    rows = np.vstack([points.jacobian, matches.residual]) * (
        np.sqrt(independent * fit * matches.closeness) / matches.scale
    )
    rank = np.arange(len(length)) - np.searchsorted(points.pose, np.arange(count)).take(points.pose)
    padded = np.zeros((count, rank.max(initial=0) + 1, len(rows)))
    padded[points.pose, rank] = rows.T
    products = padded.swapaxes(1, 2) @ padded
    return Evidence(score.astype(float), products[:, :-1, :-1], products[:, :-1, -1])


def support(matches: Matches, count: int) -> Floats:
    """For each pose, the share of its edges that the footage shows, less what chance would give."""
    points, length = matches.points, _lengths(matches.points, tuning.INNER_WEIGHT)
    shown = np.bincount(points.pose, length * (matches.likelihood * matches.closeness - matches.chance), count)
    return np.asarray(shown / (np.bincount(points.pose, length, count) + 1e-9))


def _lengths(points: EdgePoints, inner_weight: float) -> Singles:
    return np.asarray(points.length * points.weight * np.where(points.kind == Kind.SILHOUETTE, 1, inner_weight))


def newton_step(poses: Floats, information: Floats, pull: Floats, prior: Prior) -> Floats:
    """`poses` after one damped step. A fold that rests at a stop, and is pushed into it, stays there."""
    weights = 1 / prior.deviation**2
    information = information + (1 / STEP_LIMITS**2 + weights)[..., None] * np.eye(COLUMNS)
    # Composing rotations is much of a step's time, and most priors leave them free.
    pull = pull + weights * (difference(prior.mean, poses) if weights[:, ROTATION].any() else prior.mean - poses)
    step = np.linalg.solve(information, pull[..., None])[..., 0]
    if (stopped := np.where(step[:, FOLD] < 0, poses[:, FOLD] <= 0, poses[:, FOLD] >= np.pi)).any():
        information[stopped, FOLD, FOLD] += FIXED
        step = np.linalg.solve(information, pull[..., None])[..., 0]
    return moved(poses, step / np.maximum(np.abs(step / STEP_LIMITS).max(axis=1, keepdims=True), 1))


def refine(
    projector: Projector,
    frames: Sequence[Pyramid],
    poses: Floats,
    prior: Prior,
    tolerances_px: Iterable[float],
    inner_weight: float = 1.0,
) -> tuple[Floats, Floats]:
    """Each pose after a step on its frame at each tolerance, and its score from before the last."""
    for tolerance_px in tolerances_px:
        found = evidence(match(projector, frames, poses, tolerance_px), poses, inner_weight)
        poses = newton_step(poses, found.information, found.pull, prior)
    return poses, found.score


def settle(projector: Projector, frames: Sequence[Pyramid], guesses: Floats) -> tuple[Floats, Floats]:
    """`refine` for guesses that are near, and whose lens is known."""
    deviation = np.full((1, COLUMNS), np.inf)
    deviation[:, FOLD] = deviation[:, ROTATION] = np.radians(tuning.GUESS_ERROR_DEG)
    deviation[:, LENS] = FIXED**-0.5
    error_px = float(np.median(edge_error_px(guesses)))
    tolerances_px = np.geomspace(tuning.WIDEST_PX / tuning.NARROWEST_PX, 1, tuning.TRACKING_STEPS // 2) * error_px
    return refine(projector, frames, guesses, Prior(guesses, deviation), tolerances_px)
