"""The blur stack: the screen model's fourteen Gaussian levels of a picture, packed into one small atlas.

A level is stored at the least size that holds it, and is blurred a little less than its σ to allow for the bilinear
lookup's own softening. The level σ = 0.5 would need a full-size copy, so it is kept as a mix of its neighbours plus a
grey remainder in level 0's alpha.
"""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.graphics.filters import Band, Filter, Grid, Kernel, Planes, crisp_kernel, gaussian_kernel
from duofold.model import device
from duofold.model.looks import BLUR_LEVELS, PICTURE_WIDTH_PX

Pixels = NDArray[np.uint8]
Grids = tuple[Grid, Grid]

STORED_SIGMAS = tuple(sigma for sigma in BLUR_LEVELS if sigma != 0.5)
HALF_LEVEL_MIX = 0.36  # of level 1 in level 0.5: the least remainder on text
OVERSAMPLING = 1.45  # level 0's texels to an output pixel, so that text looks the same at every sub-pixel offset
PICTURE_HEIGHT_PX = PICTURE_WIDTH_PX / device.INNER.aspect
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_TEXELS_PER_SIGMA = {1.0: 1.1, 2.0: 1.05, 3.5: 1.05, 5.0: 1.1, 8.0: 1.3, 12.0: 1.6}  # coarser levels can afford 2
_TENT_VARIANCE = 1 / 6  # what a bilinear lookup adds, in texels²


class Level(NamedTuple):
    """A stored level: its grids across and down the picture, and its top left texel in the atlas."""

    across: Grid
    down: Grid
    x: int
    y: int


def picture_size(display: device.Display, native_width: int, shown_width: float) -> tuple[int, int]:
    """The size to load a picture at, for a display that is at most `shown_width` output pixels wide."""
    least = PICTURE_HEIGHT_PX * display.aspect  # a smaller picture is enlarged to this by Lanczos, not bilinearly
    width = min(OVERSAMPLING * shown_width, max(native_width, least))
    if abs(width - native_width) < 0.04 * width:
        width = native_width
    return max(round(width), 8), max(round(width / display.aspect), 8)


class BlurStack:
    """The layout and filters for pictures of `size` that show at most `shown_width` output pixels wide."""

    def __init__(self, size: tuple[int, int], shown_width: float) -> None:
        self.size = width, height = size
        self.model_size = (PICTURE_HEIGHT_PX * width / height, PICTURE_HEIGHT_PX)  # in the pixels that σ counts
        self.oversampling = width / shown_width if width > 1.05 * shown_width else 1.0
        grids = [full := (Grid.pixels(width), Grid.pixels(height))]
        for sigma in STORED_SIGMAS[1:]:
            across, down = (round(side * _TEXELS_PER_SIGMA.get(sigma, 2.0) / sigma) for side in self.model_size)
            grids.append(full if across > 0.8 * width else (full[0].thinned(across), full[1].thinned(down)))
        self.levels = _pack(grids, width)
        self.atlas_size = width, max(level.y + level.down.length for level in self.levels)

    @property
    def nbytes(self) -> int:
        return 4 * self.atlas_size[0] * self.atlas_size[1]

    def fits_like(self, other: "BlurStack") -> bool:
        """Whether both make the same atlas of a picture."""
        return (self.size, self.oversampling) == (other.size, other.oversampling)

    def uniforms(self) -> dict[str, object]:
        """The fields of the shaders' `Stack` block."""
        places = []
        for across, down, x, y in self.levels:
            scale = np.array([1 / across.step, 1 / down.step])
            offset = np.array([x + 0.5, y + 0.5]) - scale * (across.first, down.first)
            places += [scale / self.atlas_size, offset / self.atlas_size]
        return {
            "levels": np.concatenate(places),
            "halfTexel": 0.5 / np.array(self.size),
            "pictureSize": self.model_size,
            "sharpPixel": 1.12 * self.oversampling * self.model_size[0] / self.size[0],
        }

    def atlas(self, picture: Pixels) -> Pixels:
        """Every level of `picture` (h, w, 4) in its place, top row first."""
        atlas = np.zeros((*self.atlas_size[::-1], 4), np.uint8)
        for x, y, texels in self.tiles(picture):
            atlas[y : y + len(texels), x : x + texels.shape[1]] = texels
        return atlas

    def tiles(self, picture: Pixels, sigma: float = inf) -> Iterator[tuple[int, int, Pixels]]:
        """The atlas position and texels of each level that a blur of up to `sigma` reads."""
        sharp = _planes(picture)
        if self.oversampling > 1:
            sharp = self._crisp(sharp)
        if sigma <= 0:
            yield 0, 0, _texels(sharp)
            return
        planes = sharp
        for level, below, (blur, pad) in zip(self.levels[1:], STORED_SIGMAS, self._cascade, strict=False):
            if below >= sigma:
                return
            planes = blur(planes)
            inside = planes[:, pad:-pad, pad:-pad]
            yield level.x, level.y, _texels(inside)
            if below == 0:
                yield 0, 0, _texels(sharp, self._remainder(sharp))

    def _remainder(self, sharp: Planes) -> Planes:
        luma = np.tensordot(_LUMA, sharp, 1)[None]
        half, whole = self._finest
        remainder: Planes = (half(luma) - HALF_LEVEL_MIX * whole(luma) - (1 - HALF_LEVEL_MIX) * luma)[0]
        return remainder + np.float32(128)

    def _on_level_0(self, kernel: Kernel) -> Filter:
        across, down, _, _ = self.levels[0]
        return Filter(Band(across, across, kernel), Band(down, down, kernel))

    @cached_property
    def _crisp(self) -> Filter:
        return self._on_level_0(crisp_kernel(self.oversampling))

    @cached_property
    def _finest(self) -> list[Filter]:
        return [self._on_level_0(gaussian_kernel(sigma * self.size[1] / PICTURE_HEIGHT_PX)) for sigma in (0.5, 1.0)]

    @cached_property
    def _cascade(self) -> list[tuple[Filter, int]]:
        """Each level is made from the last, which keeps a margin as wide as its blur so that the edges stay true."""
        sources, done, steps = list(self.levels[0][:2]), [0.0, 0.0], []
        for sigma, level in zip(STORED_SIGMAS[1:], self.levels[1:], strict=True):
            pad, bands = ceil(3.5 * sigma / PICTURE_HEIGHT_PX / level.down.step), []
            for axis, (grid, full) in enumerate(zip(level[:2], self.levels[0][:2], strict=True)):
                variance = (sigma / self.model_size[axis]) ** 2 - (grid != full) * _TENT_VARIANCE * grid.step**2
                kernel = gaussian_kernel(sqrt(variance - done[axis]) / sources[axis].step)
                bands.append(Band(sources[axis], grid.padded(pad), kernel))
                sources[axis], done[axis] = grid.padded(pad), variance
            steps.append((Filter(*bands), pad))
        return steps


def _pack(grids: list[Grids], width: int) -> list[Level]:
    """Put each level as high in the atlas as it fits."""
    placed: list[Level] = []
    for across, down in grids:
        xs = {0, *(level.x + level.across.length for level in placed)}
        ys = {0, *(level.y + level.down.length for level in placed)}
        y, x = min(
            (y, x)
            for y in ys
            for x in xs
            if x + across.length <= width
            and not any(
                -across.length < x - other.x < other.across.length and -down.length < y - other.y < other.down.length
                for other in placed
            )
        )
        placed.append(Level(across, down, x, y))
    return placed


def _planes(picture: Pixels) -> Planes:
    words = np.ascontiguousarray(picture).view("<i4")[..., 0]
    planes = np.empty((3, *words.shape), np.float32)
    for channel, plane in enumerate(planes):
        plane[:] = (words >> 8 * channel) & 255
    return planes


def _texels(planes: Planes, alpha: Planes | None = None) -> Pixels:
    words = np.full(planes.shape[1:], 128 << 24 if alpha is None else 0, "<u4")
    for channel, plane in enumerate([*planes, *([] if alpha is None else [alpha])]):
        words |= np.clip(plane + np.float32(0.5), 0, 255).astype(np.int32).view(np.uint32) << 8 * channel
    return words[..., None].view(np.uint8)
