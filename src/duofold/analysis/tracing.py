"""Finding the device's outline in footage.

Rows and columns are scanned inward until the colour takes a sharp step. A soft shadow, a gradient or a vignette has no
such step, and whatever the screen shows lies behind the first one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.analysis.masks import Box, Mask, Planes, ground_of

Singles = NDArray[np.float32]

SCAN_LINES = 32  # rows, and as many columns; each gives two points
STEP = 10  # channel levels within a few pixels that make an edge
EDGE_LEVEL = 20  # an edge lies at half its height or at this level, so that a pale frame is not lost beside black glass
SMALLEST_DEVICE_PX = 32
THUMBNAIL_PX = 120


class Trace(NamedTuple):
    """Points (4 · SCAN_LINES, 2) on the outline, in pixels from the frame's centre with y up, or NaN if unseen."""

    points: Singles
    cropped: bool


def trace(planes: Planes) -> Trace:
    _, height, width = planes.shape
    box = locate(planes)
    if box is None:
        return Trace(np.full((4 * SCAN_LINES, 2), np.nan, np.float32), False)
    shares = (np.arange(SCAN_LINES) + 0.5) / SCAN_LINES
    rows, columns = (box.top + shares * box.size[1]).astype(int), (box.left + shares * box.size[0]).astype(int)
    across, down = _scan(planes, box, rows, columns)
    x, y = np.concatenate([*across, columns + 0.5, columns + 0.5]), np.concatenate([rows + 0.5, rows + 0.5, *down])
    cut = (x <= 0) | (x >= width) | (y <= 0) | (y >= height)
    points = np.stack([x - width / 2, height / 2 - y], axis=1).astype(np.float32)
    points[cut | np.isnan(x + y)] = np.nan
    return Trace(points, bool(cut.any()))


def traced_mask(planes: Planes) -> Mask:
    """The pixels that lie between the outermost edges of both their row and their column."""
    mask = np.zeros(planes.shape[1:], bool)
    if box := locate(planes):
        rows, columns = np.arange(box.top, box.bottom), np.arange(box.left, box.right)
        (left, right), (top, bottom) = (ends.astype(np.float32) for ends in _scan(planes, box, rows, columns))
        x, y = (columns + 0.5).astype(np.float32), (rows + 0.5).astype(np.float32)[:, None]
        box.of(mask)[:] = (x >= left[:, None]) & (x <= right[:, None]) & (y >= top) & (y <= bottom)
    return mask


def locate(planes: Planes) -> Box | None:
    """A loose box about the largest thing in the frame, which leaves out captions, logos and letterbox bars."""
    _, height, width = planes.shape
    stride = max(1, min(height, width) // THUMBNAIL_PX)
    thumbnail = planes[:, ::stride, ::stride].astype(np.int16)
    busy = _contrast(thumbnail[:, 1:, 1:], thumbnail[:, :-1, :-1]) > STEP
    rows = _longest_run(busy.any(axis=1))
    columns = _longest_run(busy[rows].any(axis=0))
    rows = _longest_run(busy[:, columns].any(axis=1))
    if min(rows.stop - rows.start, columns.stop - columns.start) * stride < SMALLEST_DEVICE_PX:
        return None
    margin = stride + 2 * _step_px(planes)
    return Box(
        max(0, columns.start * stride - margin),
        max(0, rows.start * stride - margin),
        min(width, columns.stop * stride + margin),
        min(height, rows.stop * stride + margin),
    )


def _scan(planes: Planes, box: Box, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left and right edges (2, rows), and the top and bottom edges (2, columns)."""
    _, height, width = planes.shape
    across = planes[:, rows, box.left : box.right].astype(np.int16, order="C")
    down = planes[:, box.top : box.bottom, columns].swapaxes(1, 2).astype(np.int16, order="C")
    found = []
    for lines, start, end, limit in ((across, box.left, box.right, width), (down, box.top, box.bottom, height)):
        ends = _outermost_edges(lines, _step_px(planes)) + start
        for side, index, border in ((0, 0, 0), (1, -1, limit)):
            if (start, end)[side] == border:
                ground = ground_of(planes).astype(np.int16)[:, None]
                ends[side, _contrast(lines[..., index], ground) > 2 * EDGE_LEVEL] = border
        found.append(ends)
    return found[0], found[1]


def _outermost_edges(lines: NDArray[np.int16], span: int) -> np.ndarray:
    """Where each of `lines` (3, n, length) first and last steps, (2, n), to a fraction of a pixel."""
    length = lines.shape[2]
    steps = _contrast(lines[..., span:], lines[..., :-span]) > STEP
    outside = np.stack([steps.argmax(axis=1), length - 1 - steps[:, ::-1].argmax(axis=1)])
    inward = np.array([[1], [-1]])
    offsets = inward[..., None] * np.arange(2 * span + 1)
    profiles = lines[:, np.arange(lines.shape[1])[:, None], (outside[..., None] + offsets).clip(0, length - 1)]
    rise = _contrast(profiles, profiles[..., :1]).astype(np.float32)
    level = np.minimum(rise.max(axis=2, keepdims=True) / 2, EDGE_LEVEL)
    after = np.maximum((rise >= level).argmax(axis=2)[..., None], 1)
    low, high = np.take_along_axis(rise, after - 1, 2), np.take_along_axis(rise, after, 2)
    depth = (after - 1 + (level - low) / np.maximum(high - low, 1))[..., 0]
    return np.where(steps.any(axis=1), outside + 0.5 + inward * depth, np.nan)


def _step_px(planes: Planes) -> int:
    return max(2, round(min(planes.shape[1:]) / 300))


def _contrast(first: NDArray[np.int16], second: NDArray[np.int16]) -> NDArray[np.int16]:
    """The mean channel difference, with green counted twice: video keeps brightness sharper than colour."""
    red, green, blue = np.abs(first - second)
    return np.asarray((red + green + green + blue) >> 2)


def _longest_run(flags: Mask | np.bool_) -> slice:
    bounds = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return slice(*bounds[np.argmax(bounds[:, 1] - bounds[:, 0])].tolist()) if len(bounds) else slice(0, 0)
