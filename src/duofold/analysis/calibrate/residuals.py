"""How well posed wireframes lie on the footage's edges, and the Gauss-Newton steps that bring them nearer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import LEVELS, Pyramid, search_lines
from duofold.analysis.calibrate.poses import COLUMNS, FOLD, LENS, ROTATION, ZOOM, difference, moved
from duofold.analysis.calibrate.projection import EdgePoints, Projector, Singles
from duofold.analysis.calibrate.wireframe import Indices, Kind
from duofold.model.curve import Floats

STEP_LIMITS = np.array([0.3, 0.3, 0.3, 0.3, 25, 25, 0.2, 0.3])  # by column: as far as a linearisation holds
DAMPING = np.diag(STEP_LIMITS**-2)
FIXED = 1e9  # information enough to keep a value where it is


class Prior(NamedTuple):
    """A Gaussian prior on poses: one for all, or one for each."""

    mean: Floats  # (n, columns)
    information: Floats  # (n, columns, columns)

    @classmethod
    def on_lens(cls, mean: float, deviation: float) -> Prior:
        is_lens = np.arange(COLUMNS) == LENS
        return cls(mean * is_lens[None], np.diag(is_lens / deviation**2)[None])

    @classmethod
    def near(cls, guesses: Floats) -> Prior:
        """Their lens is known, and their angles roughly."""
        information = np.zeros(COLUMNS)
        information[FOLD] = information[ROTATION] = np.radians(tuning.GUESS_ERROR_DEG) ** -2
        information[LENS] = FIXED
        return cls(guesses, np.diag(information)[None])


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


class NormalEquations(NamedTuple):
    """For each pose: information × step = gradient, of the log-likelihood."""

    information: Floats  # (n, columns, columns)
    gradient: Floats  # (n, columns)


class Scores(NamedTuple):
    """For each pose, the pixels of the footage's edges that it explains beyond chance, and the most that it could."""

    explained: Floats
    possible: Floats

    @property
    def support(self) -> Floats:
        """The fraction of the model's edges that the footage bears out. It is about 0.5 on a clean shot."""
        return self.explained / (self.possible + 1e-9)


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
    levels = np.log2(scales / (tuning.LINE_REACH_PX / 4)).round().clip(0, LEVELS - 1).astype(np.intp)
    offset, likelihood = search_lines(frames, points, levels)
    scale = np.hypot(scales.astype(np.float32).take(points.pose), points.extra_error_px)
    closeness = 1 / (1 + (offset / scale) ** 2)
    best = (likelihood * closeness).argmax(axis=0) * len(scale) + np.arange(len(scale))
    # The device's own edges crowd the inside of its silhouette, so there only the outside says what chance would give.
    counted = (offset > scale) | (points.kind != Kind.SILHOUETTE)
    pitch = (2**levels).astype(np.float32).take(points.pose)
    crowding = (
        np.float32(np.pi)
        * scale
        * (likelihood * counted).sum(axis=0)
        / (pitch * counted.sum(axis=0, dtype=np.float32) + 1)
    )
    chance = 1 - (1 - tuning.MISS_COST) * np.exp(-crowding)
    return Matches(points, offset.take(best), likelihood.take(best), closeness.take(best), scale, chance)


def normal_equations(matches: Matches, poses: Floats, inner_weight: float = 1.0) -> NormalEquations:
    """For the Geman-McClure loss, in which a distant edge has no gradient at all.

    While a pose is far out, an `inner_weight` under 1 keeps the lines of the displayed picture from attracting it.
    """
    points = matches.points
    # Neighbouring samples err together, so what counts is the length of edge, not the number of samples on it.
    independent_px = (tuning.INDEPENDENT_MM * np.exp(poses[:, ZOOM])).astype(np.float32).take(points.pose)
    weights = points.length * _weights(points, inner_weight) / independent_px * matches.likelihood
    rows = np.vstack([points.jacobian, matches.residual]) * (np.sqrt(weights) * matches.closeness / matches.scale)
    padded = _by_pose(rows, points.pose, len(poses)).astype(float)
    products = padded.swapaxes(1, 2) @ padded
    return NormalEquations(products[:, :-1, :-1], products[:, :-1, -1])


def score(matches: Matches, count: int) -> Scores:
    """An edge of the footage counts once, however many of the model's lie on it, as when it is seen edge-on."""
    points, weights = matches.points, _weights(matches.points, tuning.INNER_WEIGHT) + np.float32(1e-3)
    x, y = points.position + points.normal * matches.residual
    (nx, ny), length = points.normal, points.length + np.float32(1e-3)
    across, along = np.array([nx, ny, -nx * x - ny * y]), np.array([ny, -nx, nx * y - ny * x]) / length
    table = _by_pose(np.vstack([across, along, x, y, np.ones_like(x), weights * length]), points.pose, count)
    found, amounts = table[..., 6:9].swapaxes(1, 2), table[..., 9:]
    shared = (np.abs(table[..., :3] @ found) < 1) * np.maximum(1 - np.abs(table[..., 3:6] @ found), 0)
    claimed = (shared @ amounts)[amounts > 0]
    lengths = (weights * length) ** 2 / np.maximum(claimed, weights * length)
    # Samples run in order along their edges. Pairing each with the last gives a broken line, such as text, less.
    fit = matches.likelihood * matches.closeness
    gains = np.sqrt(fit * np.roll(fit, 1)) - matches.chance
    # A dark app hides a display's whole border, so that may count for a pose but not against it.
    is_display = points.kind == Kind.DISPLAY
    shares = gains * ~is_display, gains * is_display, 1
    others, displays, possible = (np.bincount(points.pose, lengths * share, count).astype(float) for share in shares)
    return Scores(others + displays.clip(0), possible)


def _by_pose(rows: Singles, pose: Indices, count: int) -> Singles:
    """(rows, n) as (poses, samples, rows), padded with zeros."""
    rank = np.arange(len(pose)) - np.searchsorted(pose, np.arange(count)).take(pose)
    padded = np.zeros((count, rank.max(initial=0) + 1, len(rows)), np.float32)
    padded[pose, rank] = rows.T
    return padded


def _weights(points: EdgePoints, inner_weight: float) -> Singles:
    return np.where(points.kind == Kind.SILHOUETTE, points.weight, points.weight * np.float32(inner_weight))


def newton_step(poses: Floats, information: Floats, gradient: Floats, prior: Prior) -> Floats:
    """`poses` after one damped step. A fold that rests at a stop, and is pushed into it, stays there."""
    information = information + DAMPING + prior.information
    gradient = gradient + (prior.information @ difference(prior.mean, poses)[..., None])[..., 0]
    step = np.linalg.solve(information, gradient[..., None])[..., 0]
    if (stopped := np.where(step[:, FOLD] < 0, poses[:, FOLD] <= 0, poses[:, FOLD] >= np.pi)).any():
        information[stopped, FOLD, FOLD] += FIXED
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
    return moved(poses, step / np.maximum(np.abs(step / STEP_LIMITS).max(axis=1, keepdims=True), 1))


def annealing(widths_px: Floats | float, errors_px: Floats | float) -> Floats:
    """Tolerances from the first to the second, each over half of the one before."""
    steps = int(np.log2(np.max(widths_px) / tuning.EDGE_ERROR_PX)) + 1
    return np.geomspace(widths_px, errors_px, steps)


def refine(
    projector: Projector,
    frames: Sequence[Pyramid],
    poses: Floats,
    prior: Prior,
    tolerances_px: Iterable[Floats | float],
    inner_weight: float = 1.0,
) -> tuple[Floats, NormalEquations, Scores]:
    """Each pose after a step on its frame at each tolerance, and its evidence and score from before the last."""
    for tolerance_px in tolerances_px:
        matches = match(projector, frames, poses, tolerance_px)
        found = normal_equations(matches, poses, inner_weight)
        poses = newton_step(poses, *found, prior)
    return poses, found, score(matches, len(poses))


def refine_guesses(
    projector: Projector, frames: Sequence[Pyramid], guesses: Floats, widths_px: Floats | float = tuning.NEAR_PX
) -> tuple[Floats, Scores]:
    """`refine` for guesses that may be `widths_px` out, and whose lens is known."""
    tolerances_px = annealing(widths_px, edge_error_px(guesses))
    poses, _, scores = refine(projector, frames, guesses, Prior.near(guesses), tolerances_px)
    return poses, scores
