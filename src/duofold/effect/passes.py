"""The draws of `filter.frag` that fill a blur pyramid's atlas. moderngl and WebGL2 run the same lists.

Every filter is separable: one pass runs across into a scratch texture, and one down from there into the atlas. No level
is made from another, so each can be made for just the columns that a frame reads, with the same texels in any case.
The fine levels come from level 0, and the coarse ones from a box-filtered reduction of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import ceil, sqrt
from typing import Literal, NamedTuple, get_args

from duofold.effect.pyramid import STORED_SIGMAS, BlurPyramid, Grid, Level

# FINE is a Gaussian with a narrower one of luma in its alpha. FINE_ALIGNED is the same, on its input's own grid.
Kernel = Literal["GAUSSIAN", "FINE", "FINE_ALIGNED", "BOX", "LANCZOS", "SHARPENED"]
TextureName = Literal["picture", "atlas", "reduction", "scratch"]
Columns = Mapping[int, range]  # of each stored level, by its index, from 1

PROGRAMS = [("BOX",), *((kernel, *axis) for kernel in get_args(Kernel) if kernel != "BOX" for axis in ((), ("DOWN",)))]
MOST_PASSES = 16  # in one draw
SCRATCH_WIDTH = 1024
_REDUCED_FROM = 8.0  # the first σ that is made from the reduction, which has two texels or more to that σ
_LANCZOS_REACH = 2.8  # of its three lobes; the rest weighs under 0.1%, and would often take four more taps
_REACH = 3.0  # of a Gaussian, in σ
_TENT_VARIANCE = 1 / 6  # what a bilinear lookup adds, in texels²


class Batch(NamedTuple):
    """One draw. Each of `passes` is the sixteen numbers that `filter.vert` describes."""

    kernel: Kernel
    source: TextureName
    target: TextureName
    passes: list[tuple[float, ...]]

    @property
    def defines(self) -> tuple[str, ...]:
        return (self.kernel, "DOWN") if self.target == "atlas" else (self.kernel,)


class _Filter(NamedTuple):
    """The last three are across and down: the kernel's two numbers and its radius, in the source's texels."""

    kernel: Kernel
    source_name: TextureName
    source: Level
    target: Level
    columns: range
    widths: tuple[float, ...]
    seconds: tuple[float, ...]
    radii: tuple[float, ...]


def texture_sizes(pyramid: BlurPyramid, picture_size: tuple[int, int] = (1, 1)) -> dict[TextureName, tuple[int, int]]:
    return {
        "picture": picture_size,
        "atlas": pyramid.atlas_size,
        "reduction": _reduction(pyramid).size,
        "scratch": (SCRATCH_WIDTH, max(pyramid.size[1], picture_size[1])),
    }


def every_column(pyramid: BlurPyramid) -> Columns:
    return {index: range(level.across.length) for index, level in enumerate(pyramid.levels) if index}


@lru_cache(maxsize=4)
def scaling_passes(pyramid: BlurPyramid, picture_size: tuple[int, int]) -> list[Batch]:
    """Level 0, from a picture of any size."""
    ratios = [side / own for side, own in zip(picture_size, pyramid.size, strict=True)]
    widths = tuple(max(ratio, 1.0) for ratio in ratios)
    radii = tuple(
        _LANCZOS_REACH * width + bool(pyramid.sharpening) * ratio for width, ratio in zip(widths, ratios, strict=True)
    )
    levels, columns = (Level.of_size(picture_size), pyramid.levels[0]), range(pyramid.size[0])
    kernel: Kernel = "SHARPENED" if pyramid.sharpening else "LANCZOS"
    return list(_batches([_Filter(kernel, "picture", *levels, columns, widths, (pyramid.sharpening,) * 2, radii)]))


def blur_passes(pyramid: BlurPyramid, wanted: Columns) -> list[Batch]:
    """The `wanted` columns of the other levels, from level 0."""
    full, reduction, block = pyramid.levels[0], _reduction(pyramid), _block(pyramid)
    filters, reads = [], []
    for index, columns in wanted.items():
        sigma, level = STORED_SIGMAS[index], pyramid.levels[index]
        is_coarse = sigma >= _REDUCED_FROM and block > 1
        source: tuple[TextureName, Level] = ("reduction", reduction) if is_coarse else ("atlas", full)
        widths, halves = (_widths(pyramid, source[1], level, one) for one in (sigma, 0.5 if index == 1 else sigma))
        radii = tuple(_REACH * width for width in widths)
        kernel: Kernel = "GAUSSIAN" if index > 1 else "FINE_ALIGNED" if level[:2] == full[:2] else "FINE"
        filters.append(_Filter(kernel, *source, level, columns, widths, halves, radii))
        if is_coarse:
            reach = _taps(radii[0]) / 2 * reduction.across.step
            left, right = (level.across.first + level.across.step * column for column in (columns[0], columns[-1]))
            reads.append(reduction.across.between(left - reach, right + reach))
    if not reads:
        return list(_batches(filters))
    start, stop = min(read.start for read in reads), max(read.stop for read in reads)
    box = (start, 0, stop - start, reduction.down.length, 0, 0, 0, 0, block, -block, block, 0, 0, 0, *pyramid.size)
    return [Batch("BOX", "atlas", "reduction", [box]), *_batches(filters)]


def _widths(pyramid: BlurPyramid, source: Level, level: Level, sigma: float) -> tuple[float, ...]:
    """What `source` lacks of `sigma`, in its own texels, once the box filter and the bilinear lookup have had theirs.

    A level on level 0's own grid is looked up no more softly than level 0.
    """
    widths = []
    for own, full, read, side in zip(level[:2], pyramid.levels[0][:2], source[:2], pyramid.model_size, strict=True):
        had = (own != full) * _TENT_VARIANCE * own.step**2 + (read.step**2 - full.step**2) / 12
        widths.append(sqrt((sigma / side) ** 2 - had) / read.step)
    return tuple(widths)


def _block(pyramid: BlurPyramid) -> int:
    """Level 0's texels to one of the reduction's, along a side: 1, or an even number."""
    return max(int(_REDUCED_FROM / 2 * pyramid.size[0] / pyramid.model_size[0] + 0.1) // 2 * 2, 1)


def _reduction(pyramid: BlurPyramid) -> Level:
    """It has a ring of texels beyond the picture, so that clamping it extends the picture's own edge."""
    block = _block(pyramid)
    across, down = (Grid(-block / 2 / side, block / side, ceil(side / block) + 2) for side in pyramid.size)
    return Level(across, down)


def _taps(radius: float) -> int:
    """The shader takes them four at a time."""
    return 4 * ceil(radius / 2)


def _batches(filters: list[_Filter]) -> Iterator[Batch]:
    """As many columns at a time as the scratch texture holds."""
    placed: list[tuple[_Filter, int]] = []
    used = 0
    for one in filters:
        columns = one.columns
        while columns:
            some, columns = columns[: SCRATCH_WIDTH - used], columns[SCRATCH_WIDTH - used :]
            placed.append((one._replace(columns=some), used))
            used += len(some)
            if used == SCRATCH_WIDTH:
                yield from _through_scratch(placed)
                placed, used = [], 0
    yield from _through_scratch(placed)


def _through_scratch(placed: list[tuple[_Filter, int]]) -> Iterator[Batch]:
    """Each filter comes with its first column in the scratch texture."""
    across: defaultdict[tuple[Kernel, TextureName], list[tuple[float, ...]]] = defaultdict(list)
    down: defaultdict[Kernel, list[tuple[float, ...]]] = defaultdict(list)
    for one, x in placed:
        source, target, start, count = one.source, one.target, one.columns.start, len(one.columns)
        rect = x, 0, count, source.down.length
        across[one.kernel, one.source_name].append((*rect, x - start, 0, source.x, source.y, *_along(one, 0)))
        rect = target.x + start, target.y, count, target.down.length
        down[one.kernel].append((*rect, target.x, target.y, x - start, 0, *_along(one, 1)))
    yield from (Batch(kernel, name, "scratch", passes) for (kernel, name), passes in across.items())
    yield from (Batch(kernel, "scratch", "atlas", passes) for kernel, passes in down.items())


def _along(one: _Filter, axis: int) -> tuple[float, ...]:
    source, target = one.source[:2][axis], one.target[:2][axis]
    grid = (
        target.step / source.step,
        (target.first - source.first) / source.step,
        _taps(one.radii[axis]),
        one.target.across.length,
    )
    return *grid, one.widths[axis], one.seconds[axis], *one.source.size
