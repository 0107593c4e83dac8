"""The device's area in a frame of footage, traced on every row and column. It owes nothing to a fit."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from duofold.analysis.masks import Box, Mask, Planes, ground_of
from duofold.analysis.tracing import Keenness, Reading, Singles, locate, scan

# A smeared edge misleads a fit, but a frame that is missed costs an area more. So colour counts in full here.
PLAIN = Keenness(step=10, colour_step=14, smear=4, colour_shift=0)
KEEN = PLAIN._replace(step=6)  # for a pale frame; beside a dark one it would trace compression's ringing
PALE = 0.6  # of the ground's brightness
THINNEST_FRAME_PX = 0.8
WIDEST_LIP = 0.012  # of the device's height; what is wider is the leaf's wall
LEAST_SEEN = 0.1  # the share of lines on which the frame must show
# For each side, as a share of the device's height: the outline has no notch so narrow, so lines there missed the frame.
WIDEST_NOTCHES = (0.1, 0.1, 0.03, 0.03)
RIPPLE_LINES = 7
_OUTWARD = (-1, 1, -1, 1)


def traced_mask(planes: Planes, reading: Reading = Reading.PLAIN) -> Mask:
    """The pixels that lie between the outermost edges of both their row and their column."""
    mask = np.zeros(planes.shape[1:], bool)
    if box := locate(planes):
        reaches, glasses = _reaches(planes, box, reading, PLAIN)
        if _frame_is_pale(planes, box, reaches, glasses):
            reaches = _with_lip(*_reaches(planes, box, reading, KEEN), WIDEST_LIP * box.size[1])
        left, right, top, bottom = (
            outward * _mended(reach, 2 * int(notch * box.size[1] / 2) + 1)
            for outward, reach, notch in zip(_OUTWARD, reaches, WIDEST_NOTCHES, strict=True)
        )
        x = np.arange(box.left, box.right, dtype=np.float32) + 0.5
        y = np.arange(box.top, box.bottom, dtype=np.float32)[:, None] + 0.5
        box.of(mask)[:] = (x >= left[:, None]) & (x <= right[:, None]) & (y >= top) & (y <= bottom)
    return mask


def _reaches(planes: Planes, box: Box, reading: Reading, keenness: Keenness) -> tuple[list[Singles], list[Singles]]:
    """How far out the device reaches on each line of each side, and how far its black glass does."""
    rows, columns = np.arange(box.top, box.bottom), np.arange(box.left, box.right)
    edges = [edge.astype(np.float32) for ends in scan(planes, box, rows, columns, keenness) for edge in ends]
    reaches, glasses = (
        [outward * edges[index] for outward, index in zip(_OUTWARD, one.value, strict=True)]
        for one in (reading, Reading.GLASS)
    )
    return reaches, glasses


def _frame_is_pale(planes: Planes, box: Box, reaches: list[Singles], glasses: list[Singles]) -> bool:
    """Whether what shows of the frame, outside the glass, could melt into the ground elsewhere."""
    green, tones = planes[1], []
    for side, (reach, glass) in enumerate(zip(reaches, glasses, strict=True)):
        lines = np.flatnonzero(reach - glass > THINNEST_FRAME_PX)
        middles = (np.abs(reach + glass)[lines] / 2).astype(int)
        tones.append(green[box.top + lines, middles] if side < 2 else green[middles, box.left + lines])
    seen = np.concatenate(tones)
    return len(seen) > LEAST_SEEN * sum(map(len, reaches)) and bool(np.median(seen) > PALE * ground_of(planes)[1])


def _with_lip(reaches: list[Singles], glasses: list[Singles], widest: float) -> list[Singles]:
    """Where the frame has the ground's very colour, it is as wide as its narrower parts that do show."""
    widths = np.concatenate(reaches) - np.concatenate(glasses)
    seen = widths[(widths > THINNEST_FRAME_PX) & (widths < widest)]
    lip = float(np.percentile(seen, 25)) if len(seen) > LEAST_SEEN * len(widths) else 0.0
    lines = int(lip + 0.5)
    disc = np.sqrt(np.maximum(lip**2 - np.arange(-lines, lines + 1) ** 2, 0))
    nearby = (sliding_window_view(np.pad(glass, lines, constant_values=np.nan), len(disc)) for glass in glasses)
    return [np.fmax(reach, np.fmax.reduce(near + disc, axis=1)) for reach, near in zip(reaches, nearby, strict=True)]


def _mended(reach: Singles, width: int) -> Singles:
    """How far out one side reaches on each line, less compression's ripples, and notches narrower than `width`."""
    reach = np.pad(np.nan_to_num(reach, nan=-np.inf), RIPPLE_LINES // 2 + width - 1, constant_values=-np.inf)
    for choose, lines in ((np.median, RIPPLE_LINES), (np.max, width), (np.min, width)):
        reach = choose(sliding_window_view(reach, lines), axis=1)
    return reach
