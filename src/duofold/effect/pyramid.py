"""The blur pyramid's layout: the screen model's fourteen Gaussian levels of a picture, packed into one small atlas.

A level is stored at the least size that holds it. The level σ = 0.5 would need a full-size copy, so its colour is a
mix of its neighbours', and its luma is the alpha of the level σ = 1. `passes.py` fills the atlas and
`pyramid.glsl` reads it.
"""

from functools import lru_cache
from math import ceil, floor, log2, prod
from typing import NamedTuple

import numpy as np

from duofold.effect.parameters import BLUR_LEVELS, PICTURE_WIDTH_PX
from duofold.model.device import Device, Display

STORED_SIGMAS = tuple(sigma for sigma in BLUR_LEVELS if sigma != 0.5)
HALF_LEVEL_MIX = 0.36  # of level 1 in level 0.5: the least error on text
LUMA_SHARES = 0.2126, 0.7152, 0.0722
FINEST_SCALE = 1.2  # level 1's most texels to a pixel of the model
OVERSAMPLING = 1.62  # level 0's texels to an output pixel: bilinear lookups of it are then as crisp as Lanczos
STEPS_PER_OCTAVE = 8  # of scale, from one pyramid of a picture to the next
MAGNIFIED_STEP = -ceil(STEPS_PER_OCTAVE * log2(OVERSAMPLING))  # from here on, a texel covers a pixel or more
_LEAST_WIDTH = 48  # of level 0; below it the shaders' own minification takes over
_INSET = 0.001  # texels; more than float32 strays, so that no lookup takes a trace of the next level in the atlas
_TEXELS_PER_SIGMA = {
    1.0: FINEST_SCALE,
    2.0: 1.0,
    3.5: 1.0,
    5.0: 1.1,
    8.0: 1.3,
    12.0: 1.6,
}  # coarser levels can afford 2


class Grid(NamedTuple):
    """Texel centres along one side of a picture, which runs from 0 to 1."""

    first: float
    step: float
    length: int

    @classmethod
    def pixels(cls, length: int) -> Grid:
        return cls(0.5 / length, 1 / length, length)

    def thinned(self, length: int) -> Grid:
        """Fewer texels between the same first and last."""
        return Grid(self.first, self.step * (self.length - 1) / (length - 1), length)

    def between(self, left: float, right: float) -> range:
        """The texels that bilinear lookups from `left` to `right` read. Past an end, that is its last two."""
        start, stop = (int(min(max((side - self.first) / self.step, 0), self.length - 2)) for side in (left, right))
        return range(start, stop + 2)


class Level(NamedTuple):
    """A picture in a texture: its grids across and down, and its top left texel."""

    across: Grid
    down: Grid
    x: int = 0
    y: int = 0

    @classmethod
    def of_size(cls, size: tuple[int, int]) -> Level:
        return cls(*(Grid.pixels(side) for side in size))  # type: ignore[arg-type]

    @property
    def size(self) -> tuple[int, int]:
        return self.across.length, self.down.length


class BlurPyramid:
    """The layout for a level 0 of `size` that shows about `shown_width` output pixels wide.

    A level 0 with too few texels for `OVERSAMPLING` gets `sharpening`, to make up for the softer lookups.
    """

    def __init__(self, device: Device, size: tuple[int, int], shown_width: float) -> None:
        self.size = width, height = size
        model_height = PICTURE_WIDTH_PX / device.inner.aspect
        self.model_size = (model_height * width / height, model_height)  # in the pixels that σ counts
        self.shown_width, self.oversampling = shown_width, max(width / shown_width, 1.0)
        # A picture of the model's own size, magnified, is left as the published model shows it.
        is_reference = self.oversampling == 1 and width <= 1.01 * self.model_size[0]
        is_short = self.oversampling < 0.96 * OVERSAMPLING and not is_reference
        self.sharpening = 0.3 * (OVERSAMPLING - self.oversampling) if is_short else 0.0
        self.sharp_pixel = 1.12 * self.oversampling * self.model_size[0] / width  # see pyramid_block.glsl
        levels = [full := Level.of_size(size)]
        for sigma in STORED_SIGMAS[1:]:
            across, down = (round(side * _TEXELS_PER_SIGMA.get(sigma, 2.0) / sigma) for side in self.model_size)
            is_full = across > (width if sigma == 1 else 0.8 * width)
            levels.append(full if is_full else Level(full.across.thinned(across), full.down.thinned(down)))
        widths = (width, max(width, levels[1].across.length + levels[2].across.length))
        self.levels = min((_packed(levels, one) for one in widths), key=lambda packed: prod(_extent(packed)))
        self.atlas_size = _extent(self.levels)

    @property
    def nbytes(self) -> int:
        return 4 * prod(self.atlas_size)

    def uniforms(self) -> dict[str, object]:
        """The fields of the shaders' `Pyramid` block."""
        places = []
        for across, down, x, y in self.levels:
            # On level 0's own grid the clamp gives the inset. Scaling would move sharp text by a quarter of a level.
            inset = 0.0 if (across, down) == self.levels[0][:2] else _INSET
            scale = np.array([(1 - 2 * inset / (grid.length - 1)) / grid.step for grid in (across, down)])
            offset = np.array([x + 0.5, y + 0.5]) + inset - scale * (across.first, down.first)
            places += [scale / self.atlas_size, offset / self.atlas_size]
        return {
            "levels": np.concatenate(places),
            "halfTexel": (0.5 + _INSET) / np.array(self.size),
            "pictureSize": self.model_size,
            "sharpPixel": self.sharp_pixel,
        }


class Scales(NamedTuple):
    """The pyramids of a picture on a `display`, one for each step of scale. Step 0 has `width` texels, the most."""

    device: Device
    display: Display
    width: int

    @classmethod
    def of(cls, device: Device, display: Display, native_width: int) -> Scales:
        """A picture that is smaller than the model's is enlarged to that by Lanczos, not bilinearly."""
        return cls(device, display, max(native_width, round(PICTURE_WIDTH_PX / device.inner.aspect * display.aspect)))

    @property
    def steps(self) -> range:
        """From the largest scale to the smallest."""
        return range(MAGNIFIED_STEP, int(STEPS_PER_OCTAVE * log2(self.width / _LEAST_WIDTH)) + 1)

    def pixels_per_mm(self, step: float) -> float:
        return float(self.width / OVERSAMPLING / self.display.width / 2 ** (step / STEPS_PER_OCTAVE))

    def step_at(self, pixels_per_mm: float) -> int:
        """The smallest pyramid that is made for at least this scale."""
        step = floor(STEPS_PER_OCTAVE * log2(self.pixels_per_mm(0) / pixels_per_mm))
        return min(max(step, MAGNIFIED_STEP), self.steps[-1])

    def pyramid(self, step: int) -> BlurPyramid:
        return _pyramid(self, step)


@lru_cache(maxsize=256)
def _pyramid(scales: Scales, step: int) -> BlurPyramid:
    shown_width = scales.pixels_per_mm(step) * scales.display.width
    width = min(OVERSAMPLING * shown_width, scales.width)
    return BlurPyramid(scales.device, (round(width), round(width / scales.display.aspect)), shown_width)


def _extent(levels: list[Level]) -> tuple[int, int]:
    return max(level.x + level.across.length for level in levels), max(level.y + level.down.length for level in levels)


def _packed(levels: list[Level], width: int) -> list[Level]:
    """Put each level as high in the atlas as it fits."""
    placed: list[Level] = []
    for across, down, _, _ in levels:
        xs = sorted({0, *(level.x + level.across.length for level in placed)})
        ys = sorted({0, *(level.y + level.down.length for level in placed)})
        x, y = next(
            (x, y)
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
