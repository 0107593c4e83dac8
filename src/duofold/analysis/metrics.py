"""How far one frame is from another, and how frames add up over time. Errors are in channel levels, 0 to 255."""

from math import log10, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from duofold.analysis.masks import Mask, Planes
from duofold.model.curve import Floats

HIGHEST_PSNR = 100.0  # stands for the infinity of identical frames, which JSON cannot hold and no mean survives


class Scores(NamedTuple):
    """`mae`, `rmse` and `psnr` (dB) are over the union of the two masks, and `mae_overlap` over their intersection."""

    iou: float
    mae: float
    rmse: float
    psnr: float
    mae_overlap: float


def iou(reference: Mask, candidate: Mask) -> float:
    """Intersection over union. Two empty masks agree."""
    union = np.count_nonzero(reference | candidate)
    return float(np.count_nonzero(reference & candidate) / union) if union else 1.0


def difference(reference: Planes, candidate: Planes) -> Planes:
    """|reference − candidate|, in uint8."""
    return np.maximum(reference, candidate) - np.minimum(reference, candidate)


def score(reference: Planes, candidate: Planes, reference_mask: Mask, candidate_mask: Mask) -> Scores:
    """Score two aligned frames. Where the masks do not meet at all, the union stands in for the overlap."""
    union, overlap = reference_mask | candidate_mask, reference_mask & candidate_mask
    errors = difference(reference, candidate)
    inside = errors * union
    mae, rmse = _channel_mean(inside, union), sqrt(_channel_mean(np.square(inside, dtype=np.uint16), union))
    psnr = min(20 * log10(255 / rmse), HIGHEST_PSNR) if rmse else HIGHEST_PSNR
    mae_overlap = _channel_mean(errors * overlap, overlap) if overlap.any() else mae
    return Scores(iou(reference_mask, candidate_mask), mae, rmse, psnr, mae_overlap)


def time_weights(times_s: ArrayLike) -> Floats:
    """Trapezoidal weights that sum to 1: each frame counts for half the gap on either side of it."""
    times = np.asarray(times_s, float)
    padded = np.pad(times, 1, mode="edge")
    spans = padded[2:] - padded[:-2]
    return spans / spans.sum() if spans.any() else np.full(len(times), 1 / len(times))


def _channel_mean(errors: np.ndarray, mask: Mask) -> float:
    """`errors` are zero outside `mask`. Columns are summed first, since narrow integers add faster."""
    total = int(errors.sum(axis=1, dtype=np.uint32).sum())
    return total / max(3 * int(np.count_nonzero(mask)), 1)
