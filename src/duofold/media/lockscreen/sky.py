"""The sky just after sunset: an afterglow on the right, thin cloud and the first stars."""

from random import Random

import numpy as np
from PIL import Image

from duofold.media.lockscreen.field import HALF_WIDTH, Field, Grid, dithered, enlarge, noise, ramp, smoothstep

_COLOURS = {
    -0.1: "#08143c",
    0.1: "#142a68",
    0.26: "#34479a",
    0.38: "#7563b2",
    0.47: "#c67cb0",
    0.55: "#fb9c9c",
    0.63: "#ffc492",
    0.74: "#ffeab8",
}


def sky(grid: Grid) -> Image.Image:
    """The sky over `grid`, as an RGB picture."""
    factor = max(1, round(1 / (330 * grid.step)))
    colour = _glow(grid.coarser(factor))
    picture = Image.merge("RGB", [dithered(enlarge(channel, grid, factor)) for channel in colour])
    _add_stars(picture, grid)
    return picture


def _glow(grid: Grid) -> Field:
    x, y = grid.x, grid.y
    warmth = y + (0.13 * np.exp(-(((x - 0.42) / 0.62) ** 2)) - 0.075) * (0.35 + y)
    colour = ramp(warmth, _COLOURS)

    # Streaks of cloud, read from level noise along lines that rise to the right.
    tall = grid._replace(rows=grid.rows + round(0.3 / grid.step))
    streaks = sum(noise(tall, 40 + k, 2.6 * 2.1**k, 24 * 1.8**k) * np.float32(0.68**k) for k in range(5))
    row = (y - grid.top + (x + 0.8) * (0.16 - 0.2 * y)) / grid.step
    above = row.astype(np.intp)
    upper, lower = (np.take_along_axis(np.asarray(streaks), above + k, axis=0) for k in (0, 1))
    cloud = smoothstep(-0.2, 1.45, upper + (lower - upper) * (row - np.floor(row)))
    cloud *= smoothstep(0.2, 0.46, y + 0.16 * np.abs(x) - 0.05)
    colour += (ramp(warmth, {0.2: "#7a62b0", 0.36: "#f08cb0", 0.48: "#ffb8a4", 0.62: "#fff0c8"}) - colour) * cloud * 0.7
    return colour


def _add_stars(picture: Image.Image, grid: Grid) -> None:
    random = Random(3).random
    radius = max(0.00052, 0.55 * grid.step)
    reach = round(3 * radius / grid.step)
    offsets = np.arange(-reach, reach + 1) + 0.5
    for _ in range(150):
        x, y, brightness = (2 * random() - 1) * HALF_WIDTH, 0.36 * random(), 0.2 + 0.8 * random() ** 4
        brightness *= (1 - y / 0.36) * (0.00052 / radius) ** 2 * min(1, 0.1 + (x / 0.36) ** 4)  # few behind the clock
        column, row = (x - grid.left) / grid.step, (y - grid.top) / grid.step
        across, down = (np.exp(-0.5 * ((offsets - at % 1) * grid.step / radius) ** 2) for at in (column, row))
        mask = Image.fromarray((255 * brightness * np.outer(down, across)).astype(np.uint8))
        picture.paste("#f0f0ff", (int(column // 1) - reach, int(row // 1) - reach), mask)
