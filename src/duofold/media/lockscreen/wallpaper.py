"""The generated wallpaper: a mountain lake at dusk."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from duofold.media.lockscreen.field import HALF_WIDTH, SHORE_Y, Grid, dithered, noise, ramp
from duofold.media.lockscreen.forest import HEADLANDS, silhouette
from duofold.media.lockscreen.mountains import mountains
from duofold.media.lockscreen.sky import sky

_MIN_PX_PER_UNIT = 700  # anything smaller is painted at this scale and reduced
_MAX_PX_PER_UNIT = 2400  # and anything larger is enlarged from this one, which holds all the detail there is


def landscape(size: tuple[int, int]) -> Image.Image:
    """The wallpaper as an RGB picture of `size`. Another aspect than the landscape's shows a part of it."""
    width, height = size
    wanted = max(height, width / (2 * HALF_WIDTH))
    scale = min(max(wanted, _MIN_PX_PER_UNIT), _MAX_PX_PER_UNIT)
    shown_columns, shown_rows = max(1, round(width * scale / wanted)), max(1, round(height * scale / wanted))
    picture = _paint(Grid(-HALF_WIDTH, 0, 1 / scale, round(2 * HALF_WIDTH * scale), round(scale)))
    left, top = (picture.width - shown_columns) // 2, round(0.65 * (picture.height - shown_rows))
    return picture.crop((left, top, left + shown_columns, top + shown_rows)).resize(size, Image.Resampling.LANCZOS)


def _paint(grid: Grid) -> Image.Image:
    shore = round(SHORE_Y / grid.step)
    picture = Image.new("RGB", (grid.columns, grid.rows))
    picture.paste(sky(grid._replace(rows=shore)))
    peaks = mountains(grid)
    picture.paste(peaks, (0, shore - peaks.height), peaks)

    lake = grid._replace(top=shore * grid.step, rows=grid.rows - shore)
    mirrored = ImageOps.flip(picture.crop((0, shore - round(1.55 * lake.rows), grid.columns, shore)))
    woods = [(*silhouette(headland, grid), shore + round(headland.nearness / grid.step)) for headland in HEADLANDS]
    for wood, column, water in woods:
        flipped = ImageOps.flip(wood)
        mirrored.paste(flipped, (column, water - shore), flipped)
    picture.paste(_water(lake, mirrored), (0, shore))
    for wood, column, water in woods:
        picture.paste(wood, (column, water - wood.height), wood)
    return picture


def _water(lake: Grid, mirrored: Image.Image) -> Image.Image:
    """The mirrored scene, broken by ripples that grow toward the viewer and darkened as the view steepens."""
    near = (lake.y - lake.top) / (1 - lake.top)
    surface = lake._replace(top=0)
    ripple = noise(surface, 20, 26, 520) * (1 - 0.6 * near) + noise(surface, 21, 11, 170) * near
    row = (lake.y - lake.top) * (1 + 0.5 * near) + ripple * (0.0008 + 0.005 * near)
    index = np.clip(row / lake.step, 0, mirrored.height - 1).astype(np.intp) * lake.columns
    column = np.arange(lake.columns, dtype=np.float32) + 0.5 + ripple * ((0.001 + 0.004 * near) / lake.step)
    index += np.clip(column, 0, lake.columns - 1).astype(np.intp)
    sheen = 1 + 0.022 * ripple
    reflectance = ramp(near, {0: "#f4ecf8", 0.35: "#e4c0dc", 0.7: "#a084c0", 1: "#405090"}) / 255
    planes = mirrored.filter(ImageFilter.BoxBlur((0.0008 / lake.step, 0.003 / lake.step))).split()
    channels = (np.asarray(plane).take(index) * tint * sheen for plane, tint in zip(planes, reflectance, strict=True))
    return Image.merge("RGB", [dithered(channel) for channel in channels])
