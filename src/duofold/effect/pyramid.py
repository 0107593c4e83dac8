"""The blur pyramid: the screen model's fourteen Gaussian levels of a picture, packed into one small atlas.

A level is stored at the least size that holds it, and is blurred a little less than its σ to allow for the bilinear
lookup's own softening. The level σ = 0.5 would need a full-size copy, so it is kept as a mix of its neighbours plus a
grey remainder in level 0's alpha.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import ceil, inf, prod, sqrt
from typing import NamedTuple

import numpy as np

from duofold.effect.filters import Band, Filter, Grid, Kernel, Planes, Strip, gaussian_kernel, sharpening_kernel
from duofold.effect.parameters import BLUR_LEVELS, PICTURE_WIDTH_PX
from duofold.model.device import Device, Display
from duofold.pixels import Pixels

Tile = tuple[int, int, Pixels]  # texels, after their place in the atlas
Grids = tuple[Grid, Grid]

STORED_SIGMAS = tuple(sigma for sigma in BLUR_LEVELS if sigma != 0.5)
HALF_LEVEL_MIX = 0.36  # of level 1 in level 0.5: the least remainder on text
OVERSAMPLING = 1.62  # level 0's texels to an output pixel: bilinear lookups of it are then as crisp as Lanczos
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_TEXELS_PER_SIGMA = {1.0: 0.82, 2.0: 1.0, 3.5: 1.0, 5.0: 1.1, 8.0: 1.3, 12.0: 1.6}  # coarser levels can afford 2
_STRIP_COLUMNS = 256  # of level 0, as floats at one time: more would outgrow the cache, and all would take 90 MB
_TENT_VARIANCE = 1 / 6  # what a bilinear lookup adds, in texels²


class Demand(NamedTuple):
    """What a frame reads of the blurred levels: up to `sigma`, across `span` of the picture's width.

    Below σ = 2 it reads only across `fine_span`.
    """

    sigma: float = inf
    span: tuple[float, float] = (0.0, 1.0)
    fine_span: tuple[float, float] = (0.0, 1.0)


EVERYTHING = Demand()


class Level(NamedTuple):
    """A stored level: its grids across and down the picture, and its top left texel in the atlas."""

    across: Grid
    down: Grid
    x: int
    y: int


def picture_size(device: Device, display: Display, native_width: int, shown_width: float) -> tuple[int, int]:
    """The size to load a picture at, for a display that is at most `shown_width` output pixels wide."""
    # A smaller picture is enlarged to this by Lanczos, not bilinearly.
    least = PICTURE_WIDTH_PX / device.inner.aspect * display.aspect
    width = min(OVERSAMPLING * shown_width, max(native_width, least))
    if abs(width - native_width) < 0.04 * width:
        width = native_width
    return max(round(width), 8), max(round(width / display.aspect), 8)


class BlurPyramid:
    """The layout and filters for pictures of `size` that show at most `shown_width` output pixels wide.

    A picture with too few texels for `OVERSAMPLING` is sharpened to make up for it, if `sharpen` allows.
    """

    def __init__(self, device: Device, size: tuple[int, int], shown_width: float, *, sharpen: bool = True) -> None:
        self.size = width, height = size
        self.device, model_height = device, PICTURE_WIDTH_PX / device.inner.aspect
        self.model_size = (model_height * width / height, model_height)  # in the pixels that σ counts
        self.oversampling = width / shown_width if width > 1.05 * shown_width else 1.0
        short = sharpen and 1 < self.oversampling < 0.96 * OVERSAMPLING
        self.sharpening = 0.3 * (OVERSAMPLING - self.oversampling) if short else 0.0
        grids = [full := (Grid.pixels(width), Grid.pixels(height))]
        for sigma in STORED_SIGMAS[1:]:
            scale = max(
                _TEXELS_PER_SIGMA.get(sigma, 2.0) / sigma,
                (sigma == 1) * min(1.2 * shown_width / self.model_size[0], 1.2),
            )
            across, down = (round(side * scale) for side in self.model_size)
            grids.append(full if across > 0.8 * width else (full[0].thinned(across), full[1].thinned(down)))
        widths = (width, max(width, grids[1][0].length + grids[2][0].length))
        self.levels = min((_pack(grids, one) for one in widths), key=lambda levels: prod(_extent(levels)))
        self.atlas_size = _extent(self.levels)

    @property
    def nbytes(self) -> int:
        return 4 * self.atlas_size[0] * self.atlas_size[1]

    def fits_like(self, other: "BlurPyramid") -> bool:
        """Whether both make the same atlas of a picture."""
        return (self.levels, self.oversampling) == (other.levels, other.oversampling)

    def uniforms(self) -> dict[str, object]:
        """The fields of the shaders' `Pyramid` block."""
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

    def tiles(self, picture: Pixels, demand: Demand = EVERYTHING) -> Iterator[Tile]:
        """Atlas positions and texels, to be written in order: level 0, then what `demand` reads of the rest."""
        if self.sharpening:
            sharpen = self._on_level_0(sharpening_kernel(self.sharpening))
            picture = _texels(_filtered(picture, sharpen, range(self.size[0])).planes)
        yield 0, 0, picture
        if demand.sigma <= 0:
            return
        left, right = demand.fine_span
        for span in pairwise(np.linspace(left, right, 2 + int((right - left) * self.size[0] / _STRIP_COLUMNS))):
            yield from self._fine_tiles(picture, span)

        # Each level is made from the last, so it is needed wherever the next one reads it as well.
        count = sum(sigma < demand.sigma for sigma in STORED_SIGMAS[1:-1])
        steps = list(zip(self.levels[2:], self._cascade[:count], strict=False))
        needed: list[range] = []
        read = None
        for level, (blur, pad) in reversed(steps):
            shown = level.across.between(*demand.span)
            start, stop = shown.start + pad, shown.stop + pad
            needed.append(range(min(start, read.start), max(stop, read.stop)) if read else range(start, stop))
            read = blur.across.reads(needed[-1])
        strip = None
        for (level, (blur, pad)), columns in zip(steps, reversed(needed), strict=True):
            strip = blur(strip, columns) if strip else _filtered(picture, blur, columns)
            shown = level.across.between(*demand.span)
            inside = strip.columns(range(shown.start + pad, shown.stop + pad))[:, pad:-pad]
            yield level.x + shown.start, level.y, _texels(inside)

    def _fine_tiles(self, picture: Pixels, span: tuple[float, float]) -> Iterator[Tile]:
        """Level 1, and level 0 again with the remainder in its alpha."""
        half, whole, blur = self._finest
        level = self.levels[1]
        sharp, soft = self.levels[0].across.between(*span), level.across.between(*span)
        reads = whole.across.reads(sharp), blur.across.reads(soft)
        strip = _strip(picture, range(min(read.start for read in reads), max(read.stop for read in reads)))
        yield level.x + soft.start, level.y, _texels(blur(strip, soft).columns(soft))
        luma = strip._replace(planes=np.tensordot(_LUMA, strip.planes, 1)[None])
        remainder = half(luma, sharp).columns(sharp) - HALF_LEVEL_MIX * whole(luma, sharp).columns(sharp)
        remainder -= (1 - HALF_LEVEL_MIX) * luma.columns(sharp)
        texels = picture[:, sharp.start : sharp.stop].copy()
        texels[..., 3] = np.clip(remainder[0] + 128.5, 0, 255)
        yield sharp.start, 0, texels

    def _on_level_0(self, kernel: Kernel) -> Filter:
        across, down, _, _ = self.levels[0]
        return Filter(Band(across, across, kernel), Band(down, down, kernel))

    def _variance(self, index: int, axis: int) -> float:
        """Of a level along an axis, in pictures². A level on level 0's own grid is looked up no more softly than it."""
        grid, full = self.levels[index][:2][axis], self.levels[0][:2][axis]
        return (STORED_SIGMAS[index] / self.model_size[axis]) ** 2 - (grid != full) * _TENT_VARIANCE * grid.step**2

    def _step(self, source: int, source_pad: int, index: int, pad: int) -> Filter:
        """From one level to a blurrier one, each with a margin of texels beyond the picture."""
        bands = []
        for axis, (before, after) in enumerate(zip(self.levels[source][:2], self.levels[index][:2], strict=True)):
            sigma = sqrt(self._variance(index, axis) - self._variance(source, axis)) / before.step
            bands.append(Band(before.padded(source_pad), after.padded(pad), gaussian_kernel(sigma)))
        return Filter(*bands)

    @cached_property
    def _finest(self) -> tuple[Filter, Filter, Filter]:
        half, whole = (
            self._on_level_0(gaussian_kernel(sigma * self.size[1] / self.model_size[1])) for sigma in (0.5, 1)
        )
        return half, whole, self._step(0, 0, 1, 0)

    @cached_property
    def _cascade(self) -> list[tuple[Filter, int]]:
        """The steps from level 0 to σ = 2 and on. A margin as wide as each level's blur keeps the edges true."""
        source, source_pad, steps = 0, 0, []
        for index in range(2, len(self.levels)):
            pad = ceil(3.5 * STORED_SIGMAS[index] / self.model_size[1] / self.levels[index].down.step)
            steps.append((self._step(source, source_pad, index, pad), pad))
            source, source_pad = index, pad
        return steps


def _extent(levels: list[Level]) -> tuple[int, int]:
    return max(level.x + level.across.length for level in levels), max(level.y + level.down.length for level in levels)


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


def _strip(picture: Pixels, columns: range) -> Strip:
    words = picture.view("<i4")[:, columns.start : columns.stop, 0]
    planes = np.empty((3, *words.shape), np.float32)
    for channel, plane in enumerate(planes):
        plane[:] = (words >> 8 * channel) & 255
    return Strip(planes, columns.start)


def _filtered(picture: Pixels, through: Filter, columns: range) -> Strip:
    planes = np.empty((3, through.down.length, len(columns)), np.float32)
    step = max(_STRIP_COLUMNS * through.across.length // picture.shape[1], 1)
    for start in range(0, len(columns), step):
        some = columns[start : start + step]
        planes[..., start : start + step] = through(_strip(picture, through.across.reads(some)), some).columns(some)
    return Strip(planes, columns.start)


def _texels(planes: Planes) -> Pixels:
    words = np.full(planes.shape[1:], 128 << 24, "<u4")
    for channel, plane in enumerate(planes):
        words |= np.clip(plane + np.float32(0.5), 0, 255).astype(np.int32).view(np.uint32) << 8 * channel
    return words[..., None].view(np.uint8)
