"""A snowy range in the last light: a height field grown from branching ridges, lit, and seen from the lake.

On the ground, x is the landscape's and z runs away from the far shore. Heights are in the same unit.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.media.lockscreen.field import Field, Grid, enlarge, noise, ramp, rgb, smoothstep

Point = tuple[float, float, float]  # x, z, height

_DEPTH = 0.27
_FLANK = 1.45  # the slope on either side of a ridge
_SUN_SLOPE = 0.45
_STRIP_ROWS = 64  # lit at a time, which bounds the memory
_CREST: list[Point] = [
    (-0.80, 0.20, 0.150), (-0.68, 0.22, 0.135), (-0.575, 0.21, 0.200), (-0.49, 0.24, 0.150),
    (-0.40, 0.23, 0.185), (-0.33, 0.25, 0.160), (-0.245, 0.22, 0.232), (-0.195, 0.24, 0.212),
    (-0.142, 0.24, 0.277), (-0.128, 0.24, 0.279), (-0.105, 0.23, 0.305), (-0.083, 0.24, 0.291),
    (-0.055, 0.25, 0.246), (-0.03, 0.25, 0.238), (0.015, 0.24, 0.190), (0.095, 0.22, 0.232),
    (0.19, 0.25, 0.140), (0.27, 0.23, 0.150), (0.37, 0.25, 0.085), (0.47, 0.23, 0.105),
    (0.54, 0.25, 0.095), (0.64, 0.22, 0.150), (0.80, 0.24, 0.100),
]  # fmt: skip


def mountains(grid: Grid) -> Image.Image:
    """The range as an RGBA picture of the grid's width, whose lower edge lies on the shore."""
    ground = Grid(grid.left, 0, grid.step, grid.columns, math.ceil(_DEPTH / grid.step))
    height = _height(ground)
    colour = np.empty((3, *height.shape), np.uint8)
    for start in range(0, ground.rows, _STRIP_ROWS):
        # The slopes need one more row on each side.
        first = max(start - 1, 0)
        strip = _colour(ground, height[first : start + _STRIP_ROWS + 1])[:, start - first :][:, :_STRIP_ROWS]
        colour[:, start : start + _STRIP_ROWS] = np.clip(strip + 0.5, 0, 255)
    return _project(height / np.float32(grid.step), colour)


def _spurs(
    start: Point, heading: float, length: float, generation: int, random: Random
) -> Iterator[tuple[Point, Point]]:
    """A ridge that wanders down from `start`, and those that branch off it."""
    x, z, height = start
    steps = 3 if generation else 5
    side = 1 if random.random() < 0.5 else -1
    for _ in range(steps):
        turn = heading + (random.random() - 0.5) * 1.1
        run = length / steps
        slope = 0.3 + 1.8 * start[2] + 0.25 * generation + 0.5 * random.random()
        end = (x + run * math.sin(turn), z - run * math.cos(turn), height - run * slope)
        yield (x, z, height), end
        x, z, height = end
        if height < 0.03:
            return
        if generation == 0:
            side = -side
            yield from _spurs(
                end, heading + side * 0.95, length * (0.2 + 0.2 * random.random()), generation + 1, random
            )


def _height(ground: Grid) -> Field:
    factor = max(1, round(1 / (480 * ground.step)))
    coarse = ground.coarser(factor)
    random = Random(3)
    ridges = list(pairwise(_CREST))
    for before, summit, after in zip(_CREST, _CREST[1:], _CREST[2:], strict=False):
        if summit[2] > max(before[2], after[2]):
            ridges += _spurs(summit, 0.7 * random.random() - 0.45, 0.24, 0, random)

    x = coarse.x + 0.007 * noise(coarse, 1, 30, 30) + 0.003 * noise(coarse, 2, 75, 60)
    z = coarse.y + 0.007 * noise(coarse, 3, 30, 30) + 0.003 * noise(coarse, 4, 75, 60)
    height = np.zeros_like(x)
    for (x0, z0, h0), (x1, z1, h1) in ridges:
        reach = max(h0, h1) / _FLANK
        columns = slice(*np.searchsorted(coarse.x, (min(x0, x1) - reach, max(x0, x1) + reach)))
        rows = slice(*np.searchsorted(coarse.y[:, 0], (min(z0, z1) - reach, max(z0, z1) + reach)))
        dx, dz = x[rows, columns] - x0, z[rows, columns] - z0
        along = np.clip((dx * (x1 - x0) + dz * (z1 - z0)) / ((x1 - x0) ** 2 + (z1 - z0) ** 2), 0, 1)
        distance = np.sqrt((dx - along * (x1 - x0)) ** 2 + (dz - along * (z1 - z0)) ** 2)
        np.maximum(height[rows, columns], h0 + along * (h1 - h0) - _FLANK * distance, out=height[rows, columns])
    height *= 1 - np.clip(1 - coarse.y / 0.05, 0, 1) ** 2  # down to the water
    for seed, cells in ((5, 24), (6, 52)):
        height += _ridged_noise(coarse, seed, cells)

    height = enlarge(height, ground, factor).copy()
    for seed, cells in ((7, 110), (8, 230), (9, 480), (10, 900)):
        if cells * ground.step < 0.6:
            height += _ridged_noise(ground, seed, cells)
    return height


def _ridged_noise(ground: Grid, seed: int, cells: float) -> Field:
    """Its height shrinks with its cells, so every scale roughens the slopes equally."""
    return (0.35 - np.abs(noise(ground, seed, cells, 0.8 * cells))) * (0.2 / cells)


def _colour(ground: Grid, height: Field) -> Field:
    rise_z, rise_x = np.gradient(height, np.float32(ground.step))
    up = 1 / np.sqrt(1 + rise_x**2 + rise_z**2)

    # The sun stands low on the right, so a point is in shadow when something to its right rises above its ray.
    ray = height - _SUN_SLOPE * ground.x
    buried = np.maximum.accumulate(ray[:, ::-1], axis=1)[:, ::-1] - ray
    facing = np.clip((0.28 - 0.95 * rise_x + 0.14 * rise_z) * up * 1.25, 0, 1)
    sun = facing * smoothstep(0.016, 0, buried) * smoothstep(0.02, 0.17, height + 0.05 * ground.x)

    snow = smoothstep(0.61, 0.77, up + 1.35 * np.minimum(height, 0.19))
    shade = rgb("#2c3270") + (rgb("#6a70be") - rgb("#2c3270")) * snow
    shade *= 0.8 + 0.4 * up - 0.2 * rise_x * up
    lit = ramp(height, {0.08: "#f88ca4", 0.19: "#ffb4a0", 0.29: "#ffdcb4"})
    lit = rgb("#a45478") + (lit - rgb("#a45478")) * snow
    colour: Field = shade + (lit - shade) * sun

    haze = np.clip(0.06 + 1.15 * np.exp(np.maximum(height, 0) * -18) + 0.45 * smoothstep(0.1, 0.6, ground.x), 0, 1)
    colour += (ramp(ground.x[None], {-0.7: "#7470bc", 0: "#a888c8", 0.5: "#e49cb0", 0.8: "#d894b0"}) - colour) * haze
    return colour


def _project(height_px: Field, colour: NDArray[np.uint8]) -> Image.Image:
    """An orthographic view along z. Each pixel averages the ground that it sees, so that every ridge is antialiased."""
    depth, columns = height_px.shape
    skyline = np.maximum.accumulate(np.maximum(height_px, 0), axis=0)
    seen = np.diff(skyline, axis=0, prepend=np.float32(0))
    rows = math.ceil(skyline[-1].max())

    # For each boundary between pixels, the first row of ground that reaches it, and by how much it overshoots.
    column = np.arange(columns)
    first = np.bincount(((skyline.astype(np.intp) + 1) * columns + column).ravel(), minlength=(rows + 2) * columns)
    first = np.minimum(first.reshape(-1, columns)[: rows + 1].cumsum(axis=0), depth - 1) * columns + column
    level = np.minimum(np.arange(rows + 1, dtype=np.float32)[:, None], skyline[-1])
    overshoot = skyline.take(first) - level

    coverage = np.diff(level, axis=0)
    weight = 1 / np.maximum(coverage, 1e-3)
    channels = [
        np.diff((channel * seen).cumsum(axis=0).take(first) - channel.take(first) * overshoot, axis=0) * weight
        for channel in colour
    ]
    planes = [np.clip(plane[::-1] + 0.5, 0, 255).astype(np.uint8) for plane in (*channels, 255 * coverage)]
    return Image.merge("RGBA", [Image.fromarray(plane) for plane in planes])
