"""Wooded headlands that reach into the lake, each a silhouette with mist at its foot."""

import math
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from duofold.media.lockscreen.field import Grid, dithered, ramp


class Headland(NamedTuple):
    nearness: float  # how far below the far shore its waterline lies
    profile: dict[float, float]  # the ground's height at some x
    tree_height: float
    trees: int
    top_colour: str
    foot_colour: str


HEADLANDS = (
    Headland(0, {-0.05: 0, 0.2: 0.016, 0.36: 0.036, 0.55: 0.046, 0.72: 0.068}, 0.012, 280, "#6c5094", "#9c74ac"),
    Headland(0, {-0.72: 0.066, -0.5: 0.052, -0.3: 0.036, -0.1: 0.012, 0.14: 0}, 0.012, 300, "#444488", "#8c70b0"),
    Headland(0.006, {-0.75: 0.05, -0.55: 0.034, -0.36: 0.02, -0.2: 0.005, -0.1: 0}, 0.024, 280, "#262a64", "#4c488c"),
    Headland(0.01, {0.17: 0, 0.28: 0.008, 0.45: 0.016, 0.6: 0.036, 0.75: 0.05}, 0.03, 210, "#2a2860", "#504080"),
    Headland(0.04, {-0.75: 0.03, -0.6: 0.02, -0.48: 0.008, -0.39: 0}, 0.105, 46, "#0e1438", "#1a1e4c"),
)  # fmt: skip


def silhouette(headland: Headland, grid: Grid) -> tuple[Image.Image, int]:
    """The headland as an RGBA picture whose lower edge is its waterline, and the grid's column where it starts."""
    xs, heights = list(headland.profile), list(headland.profile.values())
    start = math.floor((xs[0] - grid.left) / grid.step)
    size = math.ceil((xs[-1] - xs[0]) / grid.step), math.ceil((max(heights) + 1.1 * headland.tree_height) / grid.step)
    factor = max(2, round(3000 * grid.step))
    mask = Image.new("L", (size[0] * factor, size[1] * factor))
    draw = ImageDraw.Draw(mask)

    scale, left, bottom = factor / grid.step, grid.left + start * grid.step, mask.height

    def fill(outline: list[tuple[float, float]]) -> None:
        draw.polygon([((x - left) * scale, bottom - height * scale) for x, height in outline], fill=255)

    fill([(xs[0], 0), *headland.profile.items(), (xs[-1], 0)])
    random = Random(headland.trees)
    for tree in range(headland.trees):
        x = xs[0] + (xs[-1] - xs[0]) * (tree + random.random()) / headland.trees
        ground = float(np.interp(x, xs, heights))
        height = headland.tree_height * (0.45 + 0.65 * random.random() ** 2) * min(1, (ground / 0.012) ** 0.5)
        fill(_fir(x, ground - 0.16 * height, height, random))

    fade = np.linspace(0, 1, size[1], dtype=np.float32)[:, None]
    colour = ramp(fade, {0: headland.top_colour, 0.25: headland.top_colour, 1: headland.foot_colour})
    picture = Image.merge("RGB", [dithered(channel) for channel in colour]).resize(size, Image.Resampling.NEAREST)
    mask = mask.reduce(factor)

    # The same treeline again, lower and a little to one side, makes the rows of trees on the slope.
    drop = 0.4 * headland.tree_height / grid.step
    beneath = mask.transform(size, Image.Transform.AFFINE, (1, 0, 0, 0, 1, -drop))
    soft = beneath.filter(ImageFilter.BoxBlur(drop / 2))
    treetops = ImageChops.subtract(mask, soft, scale=2)
    for row in range(1, 5):
        offset = round(0.013 * row * (-1) ** row / grid.step), round(row * drop)
        picture.paste(headland.top_colour, offset, treetops)
    picture.putalpha(mask)
    return picture, start


def _fir(x: float, foot: float, height: float, random: Random) -> list[tuple[float, float]]:
    """The outline of one tree, as points (x, height above the water)."""
    tiers = int(1 + height * 300)
    sides = []
    for side in (-1, 1):
        outline = []
        for tier in range(1, tiers + 1):
            down = (tier - 0.6 * random.random()) / tiers
            reach = side * height * (0.008 + 0.19 * down) * (0.55 + 0.6 * random.random())
            level = foot + height * (1 - 0.95 * down)
            outline += [(x + reach, level), (x + 0.3 * reach, level + 0.1 * abs(reach))]
        sides.append([*outline, (x + side * 0.015 * height, foot)])
    return [(x, foot + height), *sides[0], *reversed(sides[1])]
