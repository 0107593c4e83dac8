"""Scores over time, laid out for the report's SVG."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from duofold.model.curve import Floats

WIDTH, HEIGHT = 460, 190
MAX_POINTS = 2 * WIDTH


class Chart(NamedTuple):
    """Ticks are (position, label), and each line is the `points` of a polyline, in a box of WIDTH × HEIGHT."""

    title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: list[str]


def chart(
    title: str, times: Floats, series: Sequence[Floats], *, from_zero: bool = False, top: float = np.inf
) -> Chart:
    low, high = 0.0 if from_zero else min(map(min, series)), max(map(max, series))
    if high - low < 1e-3:
        low, high = (low, low + 1) if from_zero else (low - 0.01, high)
    step = _step(high - low)
    low, high = floor(low / step) * step, min(ceil(high / step) * step, top)
    start, end = times[0], max(times[-1], times[0] + 0.01)
    lines = []
    for values in series:
        kept = _extremes(values)
        points = zip(
            np.interp(times[kept], (start, end), (0, WIDTH)),
            np.interp(values[kept], (low, high), (HEIGHT, 0)),
            strict=True,
        )
        lines.append(" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
    return Chart(title, _ticks(start, end, _step(end - start), (0, WIDTH)), _ticks(low, high, step, (HEIGHT, 0)), lines)


def _step(length: float) -> float:
    """A round number that cuts `length` into five parts at most."""
    unit = 10.0 ** floor(log10(length / 5))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= length * 0.999)


def _ticks(low: float, high: float, step: float, ends: tuple[int, int]) -> list[tuple[float, str]]:
    values = [n * step for n in range(ceil(low / step - 1e-6), floor(high / step + 1e-6) + 1)]
    return [(round(float(np.interp(value, (low, high), ends)), 1), f"{value:g}") for value in values]


def _extremes(values: Floats) -> np.ndarray:
    """The indices to draw. A long clip keeps the least and greatest of each bin, so that no spike is lost."""
    bins = np.array_split(np.arange(len(values)), min(len(values), MAX_POINTS))
    return np.unique([part[pick(values[part])] for part in bins for pick in (np.argmin, np.argmax)])
