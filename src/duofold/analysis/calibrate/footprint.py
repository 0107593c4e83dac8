"""The device's area in a frame of footage, traced along many rows and columns. It owes nothing to a fit."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from duofold.analysis.calibrate.tracing import Keenness, Reading, Singles, from_centre, lines_through, locate, scan
from duofold.analysis.masks import BoundingBox, Mask, Planes, bounding_box

# A smeared edge misleads a fit, but a frame that is missed costs an area more. So colour counts in full here.
KEEN = Keenness(step=6, colour_step=14, smear=4, colour_shift=0)
THINNEST_FRAME_PX = 0.8
WIDEST_LIP = 0.012  # of the device's height; what is wider is the leaf's wall
LEAST_SEEN = 0.1  # the share of lines on which the frame must show
# For each side, as a share of the device's height: the outline has no notch so narrow, so lines there missed the frame.
WIDEST_NOTCHES = (0.1, 0.1, 0.03, 0.03)
RIPPLE_LINES = 7
LINES = 200  # rows, about; more would find nothing but cost time
OUTLINE_LINES = 64
_OUTWARD = (-1, 1, -1, 1)


def traced_mask(planes: Planes, reading: Reading = Reading.PLAIN) -> Mask:
    """The pixels that lie between the outermost edges of both their row and their column."""
    mask = np.zeros(planes.shape[1:], bool)
    if box := locate(planes):
        height = box.size[1]
        stride = max(1, round(height / LINES))
        reaches = _with_lip(*_reaches(planes, box, stride, reading), WIDEST_LIP * height, stride)
        x = np.arange(box.left, box.right, dtype=np.float32) + 0.5
        y = np.arange(box.top, box.bottom, dtype=np.float32) + 0.5
        left, right, top, bottom = (
            outward * _on_every_line(_mended(reach, 2 * int(notch * height / stride / 2) + 1), stride, len(along))
            for outward, along, reach, notch in zip(_OUTWARD, (y, y, x, x), reaches, WIDEST_NOTCHES, strict=True)
        )
        y = y[:, None]
        box.crop(mask)[:] = (x >= left[:, None]) & (x <= right[:, None]) & (y >= top) & (y <= bottom)
    return mask


def outline_of(mask: Mask) -> Singles:
    """Where `OUTLINE_LINES` rows and as many columns enter and leave `mask`, in pixels from its centre with y up."""
    height, width = mask.shape
    rows, columns = lines_through(bounding_box(mask) or BoundingBox(0, 0, width, height), OUTLINE_LINES)
    across, down = mask[rows], mask[:, columns].T
    x = np.array([across.argmax(axis=1), width - across[:, ::-1].argmax(axis=1), *[columns + 0.5] * 2])
    y = np.array([*[rows + 0.5] * 2, down.argmax(axis=1), height - down[:, ::-1].argmax(axis=1)])
    points = from_centre(x, y, (width, height))
    points[~np.repeat([across.any(axis=1), down.any(axis=1)], 2, axis=0)] = np.nan
    return points.reshape(-1, 2)


def _reaches(planes: Planes, box: BoundingBox, stride: int, reading: Reading) -> tuple[list[Singles], list[Singles]]:
    """How far out the device reaches on each line of each side, and how far its black glass does."""
    rows, columns = np.arange(box.top, box.bottom, stride), np.arange(box.left, box.right, stride)
    edges = [edge.astype(np.float32) for ends in scan(planes, box, rows, columns, KEEN) for edge in ends]
    reaches, glasses = (
        [outward * edges[index] for outward, index in zip(_OUTWARD, one.value, strict=True)]
        for one in (reading, Reading.GLASS)
    )
    return reaches, glasses


def _with_lip(reaches: list[Singles], glasses: list[Singles], widest: float, stride: int) -> list[Singles]:
    """Where the frame has the ground's very colour, it is as wide as its narrower parts that do show."""
    widths = np.concatenate(reaches) - np.concatenate(glasses)
    seen = widths[(widths > THINNEST_FRAME_PX) & (widths < widest)]
    lip = float(np.percentile(seen, 25)) if len(seen) > LEAST_SEEN * len(widths) else 0.0
    lines = int(lip / stride + 0.5)
    disc = np.sqrt(np.maximum(lip**2 - (np.arange(-lines, lines + 1) * stride) ** 2, 0))
    nearby = (sliding_window_view(np.pad(glass, lines, constant_values=np.nan), len(disc)) for glass in glasses)
    return [np.fmax(reach, np.fmax.reduce(near + disc, axis=1)) for reach, near in zip(reaches, nearby, strict=True)]


def _on_every_line(reach: Singles, stride: int, count: int) -> Singles:
    """Between the lines that were scanned. A side runs a little past its last one, for the next side to cut off."""
    seen = np.flatnonzero(np.isfinite(reach))
    every = np.full(count, -np.inf, np.float32)
    if len(seen):
        lines = np.arange(max(0, (seen[0] - 1) * stride + 1), min(count, (seen[-1] + 1) * stride))
        every[lines] = np.interp(lines, seen * stride, reach[seen])
    return every


def _mended(reach: Singles, width: int) -> Singles:
    """How far out one side reaches on each line, less compression's ripples, and notches narrower than `width`."""
    reach = np.pad(np.nan_to_num(reach, nan=-np.inf), RIPPLE_LINES // 2 + width - 1, constant_values=-np.inf)
    for choose, lines in ((np.median, RIPPLE_LINES), (np.max, width), (np.min, width)):
        reach = choose(sliding_window_view(reach, lines), axis=1)
    return reach
