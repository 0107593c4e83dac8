"""The landscape's coordinates, and the noise and colour ramps that it is painted with.

The whole landscape is one unit high and 2 × HALF_WIDTH wide, the shape of the Duo's inner display. x runs right from
its middle and y down from its top. Everything is a function of those, so every size shows the same picture.
"""

import math
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

Field = NDArray[np.floating]

HALF_WIDTH = 0.7108
SHORE_Y = 0.735


class Grid(NamedTuple):
    """A rectangle of the landscape and the pixels that it is cut into."""

    left: float
    top: float
    step: float
    columns: int
    rows: int

    @property
    def x(self) -> Field:
        return (self.left + (np.arange(self.columns) + 0.5) * self.step).astype(np.float32)

    @property
    def y(self) -> Field:
        return (self.top + (np.arange(self.rows)[:, None] + 0.5) * self.step).astype(np.float32)

    def coarser(self, factor: int) -> Grid:
        return Grid(self.left, self.top, self.step * factor, -(-self.columns // factor), -(-self.rows // factor))


def enlarge(field: Field, grid: Grid, factor: int) -> Field:
    """A field on `grid.coarser(factor)`, brought to `grid`."""
    box = (0, 0, grid.columns / factor, grid.rows / factor)
    return np.asarray(Image.fromarray(field).resize((grid.columns, grid.rows), Image.Resampling.BILINEAR, box))


def lattice(seed: int, columns: int, rows: int) -> Field:
    """Independent values in [-1, 1], from a generator whose stream does not change between NumPy's versions."""
    values = np.frombuffer(Random(seed).randbytes(columns * rows), np.uint8)
    return values.reshape(rows, columns) / np.float32(127.5) - np.float32(1)


def noise(grid: Grid, seed: int, across: float, down: float) -> Field:
    """Smooth noise in about [-1, 1], with `across` and `down` cells to the unit, for a grid that has y >= 0."""
    left, top = (grid.left + HALF_WIDTH + 0.05) * across + 2, grid.top * down + 2
    box = (left, top, left + grid.columns * grid.step * across, top + grid.rows * grid.step * down)
    cells = lattice(seed, math.ceil((2 * HALF_WIDTH + 0.1) * across) + 5, math.ceil(box[3]) + 3)
    return np.asarray(Image.fromarray(cells).resize((grid.columns, grid.rows), Image.Resampling.BICUBIC, box))


def smoothstep(start: float, end: float, value: Field) -> Field:
    t: Field = np.clip((value - start) * (1 / (end - start)), 0, 1)
    return t * t * (3 - 2 * t)


def rgb(colour: str) -> Field:
    """Levels from 0 to 255, shaped (3, 1, 1): colour fields keep their channels first."""
    return np.array(ImageColor.getrgb(colour), np.float32)[:, None, None]


def ramp(value: Field, stops: dict[float, str]) -> Field:
    """The colours of `stops` at `value`, with the corners between them rounded so that no band shows."""
    first, last = min(stops), max(stops)
    at = np.linspace(first, last, 1024)
    kernel = np.hanning(129) / 64
    levels = np.array([ImageColor.getrgb(colour) for colour in stops.values()]).T
    curves = [np.pad(np.interp(at, list(stops), channel), 64, "edge") for channel in levels]
    table = np.array([np.convolve(curve, kernel, "valid") for curve in curves], np.float32)
    return table.take(((value - first) * (1023 / (last - first))).astype(np.intp), axis=1, mode="clip")


def dithered(channel: Field) -> Image.Image:
    """Levels from 0 to 255, rounded up or down at random so that gradients have no steps."""
    levels = np.resize(lattice(0, 4099, 1) * 0.49 + 0.5, channel.shape)
    levels += channel
    return Image.fromarray(np.clip(levels, 0, 255, out=levels).astype(np.uint8))
