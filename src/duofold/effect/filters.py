"""Separable resampling filters as banded matrix products, with the picture's edges extended."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.model.curve import Floats

Planes = NDArray[np.float32]  # (channels, height, width)
_BLOCK = 16  # outputs to a product: more would multiply mostly zeros, fewer would wait on Python


class Grid(NamedTuple):
    """Texel centres along one side of a picture, which runs from 0 to 1."""

    first: float
    step: float
    length: int

    @classmethod
    def pixels(cls, length: int) -> "Grid":
        return cls(0.5 / length, 1 / length, length)

    def thinned(self, length: int) -> "Grid":
        """Fewer texels between the same first and last."""
        return Grid(self.first, self.step * (self.length - 1) / (length - 1), length)

    def between(self, left: float, right: float) -> range:
        """The texels that bilinear lookups from `left` to `right` read."""
        start, stop = (min(max((side - self.first) / self.step, 0), self.length - 1) for side in (left, right))
        return range(int(start), min(int(stop) + 2, self.length))

    def padded(self, texels: int) -> "Grid":
        return Grid(self.first - texels * self.step, self.step, self.length + 2 * texels)


class Kernel(NamedTuple):
    """`weight` takes offsets in source texels, up to `radius`."""

    weight: Callable[[Floats], Floats]
    radius: float


def gaussian_kernel(sigma: float) -> Kernel:
    return Kernel(lambda x: np.exp(-0.5 * (x / sigma) ** 2), 4 * sigma)


def sharpening_kernel(amount: float) -> Kernel:
    return Kernel(lambda x: np.where(np.abs(x) < 0.5, 1 + 2 * amount, -amount), 1)


class Strip(NamedTuple):
    """The columns of some planes from `start` on."""

    planes: Planes
    start: int = 0

    def columns(self, wanted: range) -> Planes:
        return self.planes[..., wanted.start - self.start : wanted.stop - self.start]


class Band:
    """A filter along one axis, from `source`'s texels to `target`'s."""

    def __init__(self, source: Grid, target: Grid, kernel: Kernel) -> None:
        self.length = target.length
        centres = (target.first + target.step * np.arange(target.length) - source.first) / source.step
        reach = ceil(kernel.radius)
        taps = np.rint(centres).astype(int)[:, None] + np.arange(-reach, reach + 1)
        weights = kernel.weight(taps - centres[:, None])
        weights /= weights.sum(axis=1, keepdims=True)
        taps = np.clip(taps, 0, source.length - 1)
        self.blocks: list[tuple[slice, range, Planes]] = []
        for start in range(0, target.length, _BLOCK):
            rows = slice(start, start + _BLOCK)
            first, count = taps[rows].min(), len(taps[rows])
            width = taps[rows].max() + 1 - first
            cells = taps[rows] - first + width * np.arange(count)[:, None]
            matrix = np.bincount(cells.ravel(), weights[rows].ravel(), count * width).reshape(count, width)
            self.blocks.append((rows, range(first, first + width), matrix.astype(np.float32)))

    def covering(self, outputs: range) -> list[tuple[slice, range, Planes]]:
        return self.blocks[outputs.start // _BLOCK : (outputs.stop - 1) // _BLOCK + 1]

    def reads(self, outputs: range) -> range:
        """The source texels that are read to make `outputs`."""
        blocks = self.covering(outputs)
        return range(blocks[0][1].start, blocks[-1][1].stop)


class Filter(NamedTuple):
    across: Band
    down: Band

    def __call__(self, source: Strip, columns: range) -> Strip:
        """At least `columns` of the result. `source` must hold `across.reads(columns)`."""
        read, blocks = self.across.reads(columns), self.across.covering(columns)
        planes = source.columns(read)
        tall = np.empty((len(planes), self.down.length, len(read)), np.float32)
        for rows, taps, matrix in self.down.blocks:
            np.matmul(matrix, planes[:, taps.start : taps.stop], out=tall[:, rows])
        lines, start = Strip(tall.reshape(-1, len(read)), read.start), blocks[0][0].start
        result = np.empty((len(lines.planes), min(blocks[-1][0].stop, self.across.length) - start), np.float32)
        for outputs, taps, matrix in blocks:
            np.matmul(lines.columns(taps), matrix.T, out=result[:, outputs.start - start : outputs.stop - start])
        return Strip(result.reshape(len(planes), self.down.length, -1), start)
