"""Separable resampling filters as banded matrix products, with the picture's edges extended."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.model.curve import Floats

Planes = NDArray[np.float32]  # (channels, height, width)
_BLOCK = 24  # outputs to a product: more would multiply mostly zeros, fewer would wait on Python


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

    def padded(self, texels: int) -> "Grid":
        return Grid(self.first - texels * self.step, self.step, self.length + 2 * texels)


class Kernel(NamedTuple):
    """`weight` takes offsets in source texels, up to `radius`."""

    weight: Callable[[Floats], Floats]
    radius: float


def gaussian_kernel(sigma: float) -> Kernel:
    return Kernel(lambda x: np.exp(-0.5 * (x / sigma) ** 2), 4 * sigma)


def crisp_kernel(oversampling: float) -> Kernel:
    """Lanczos for pixels `oversampling` texels wide, sharpened by as much as a bilinear lookup softens."""

    def lanczos(x: Floats) -> Floats:
        x = x / oversampling
        return np.where(np.abs(x) < 3, np.sinc(x) * np.sinc(x / 3), 0)

    return Kernel(lambda x: 1.24 * lanczos(x) - 0.12 * (lanczos(x - 1) + lanczos(x + 1)), 3 * oversampling)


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
        self.blocks: list[tuple[slice, slice, Planes]] = []
        for start in range(0, target.length, _BLOCK):
            rows = slice(start, start + _BLOCK)
            first, count = taps[rows].min(), len(taps[rows])
            width = taps[rows].max() + 1 - first
            cells = taps[rows] - first + width * np.arange(count)[:, None]
            matrix = np.bincount(cells.ravel(), weights[rows].ravel(), count * width).reshape(count, width)
            self.blocks.append((rows, slice(first, first + width), matrix.astype(np.float32)))


class Filter(NamedTuple):
    across: Band
    down: Band

    def __call__(self, planes: Planes) -> Planes:
        channels, _, width = planes.shape
        tall = np.empty((channels, self.down.length, width), np.float32)
        for rows, taps, matrix in self.down.blocks:
            np.matmul(matrix, planes[:, taps], out=tall[:, rows])
        lines = tall.reshape(-1, width)
        result = np.empty((len(lines), self.across.length), np.float32)
        for columns, taps, matrix in self.across.blocks:
            np.matmul(lines[:, taps], matrix.T, out=result[:, columns])
        return result.reshape(channels, self.down.length, -1)
