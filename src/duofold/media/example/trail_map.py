"""The topographic map: shaded relief, woods, contours and water, with the route and its labels on top."""

import numpy as np
from PIL import Image, ImageColor

from duofold.media.example.screen import ORANGE, Screen, paint, path
from duofold.media.example.terrain import LAKE, METRES_PER_PT, SHORE_M, SIZE_PT, SUMMITS, Floats, terrain
from duofold.media.text.engine import skia

_PX_PER_PT = 3
_SIZE_PX = (SIZE_PT[0] * _PX_PER_PT, SIZE_PT[1] * _PX_PER_PT)
_TINTS = {1250: "#d5e6b8", 1650: "#e6ecc8", 1950: "#f3edd6", 2250: "#f1e7d8", 2600: "#ffffff"}
_WATER, _SHORE = "#a5d5ec", "#6db4d8"
_ROUTE_MIDDLE_X = 636
HIKER = 0.47  # how far along the route the hiker is


def base_map() -> skia.Image:
    """The part of the map that is the same in every language."""
    height = terrain().height
    tints = np.array([ImageColor.getrgb(colour) for colour in _TINTS.values()]).T
    colour = np.stack([np.interp(height, list(_TINTS), channel) for channel in tints], axis=-1)
    colour *= 1 - np.clip(terrain().woods / 40, 0, 1)[..., None] * (0.13, 0.045, 0.11)
    south, east = np.gradient(height / METRES_PER_PT)
    light = np.expand_dims(np.tanh(0.9 * (0.6 * south + 0.8 * east)), -1)  # from the north-west, as on maps
    colour += np.where(light > 0, (255 - colour) * 0.6, colour * (0.3, 0.25, 0.17)) * light
    picture = Image.fromarray(colour.astype(np.uint8)).resize(_SIZE_PX, Image.Resampling.BILINEAR)

    fine = _enlarged(height)
    px_per_m = 1 / np.maximum(_enlarged(np.hypot(south, east) * (METRES_PER_PT / _PX_PER_PT)), 1e-3)
    for interval_m, width_px, opacity in ((40, 1.3, 0.3), (200, 2.4, 0.34)):
        steps = fine / interval_m
        from_contour_px = np.abs(steps - steps.round()) * interval_m * px_per_m
        picture.paste("#8a6f45", mask=_mask(width_px / 2 - from_contour_px, opacity))
    pixels = np.array(picture.convert("RGBA"))
    canvas = skia.Canvas(pixels, colorType=skia.kRGBA_8888_ColorType)
    canvas.scale(_PX_PER_PT, _PX_PER_PT)
    for stream in terrain().streams:
        canvas.drawPath(path(stream), paint(_SHORE, Style=skia.Paint.kStroke_Style, StrokeWidth=1.1))
    picture = Image.fromarray(pixels).copy()
    offshore_px = (SHORE_M - fine) * px_per_m
    picture.paste(_SHORE, mask=_mask(offshore_px + 2.5))
    picture.paste(_WATER, mask=_mask(offshore_px))
    return skia.Image.fromarray(np.array(picture), colorType=skia.kRGBA_8888_ColorType)


def draw_map(screen: Screen, base: skia.Image, middle_x: float) -> None:
    """Fill the screen with the map, with the route's middle at `middle_x`."""
    route, words = terrain().route, screen.words
    with screen.unmirrored(middle_x):
        screen.canvas.translate(middle_x - _ROUTE_MIDDLE_X, 0)
        screen.canvas.drawImageRect(base, skia.Rect(*SIZE_PT))
        hiker = round(HIKER * len(route))
        screen.line(route + np.array([0, 1.2]), "#3a1d1030", 9)
        screen.line(route, "#ffffff", 7.5)
        screen.line(route[hiker:], ORANGE, 4, (0.1, 6.2))
        screen.line(route[:hiker], ORANGE, 4.2)
        for x, y in route[[0, -1]]:
            screen.disc(x, y, 8, "#ffffff")
            screen.disc(x, y, 5.5, "#17251e")
            screen.disc(x, y, 2.2, "#ffffff")
        for radius, colour in ((21, "#1a7cff2c"), (9.5, "#ffffff"), (6.5, "#1a7cff")):
            screen.disc(route[hiker, 0], route[hiker, 1], radius, colour)

    def on_screen(x: float) -> float:
        return middle_x + (x - _ROUTE_MIDDLE_X) * (-1 if screen.mirrored else 1)

    screen.text(words["lake"], on_screen(LAKE[0] + 4), LAKE[1] + 2, 10.5, "#25688c", bold=True, anchor=0.5)
    _pin(screen, on_screen(route[-1, 0]), route[-1, 1] + 22, words["hut"])
    summit_m = words["m"].format(f"{terrain().profile.max():,.0f}")
    _pin(screen, on_screen(SUMMITS[0][0]), SUMMITS[0][1] - 30, f"{words['summit']} · {summit_m}", is_summit=True)
    _pin(screen, on_screen(SUMMITS[1][0] - 50), SUMMITS[1][1] - 6, words["second_summit"])


def _pin(screen: Screen, x: float, y: float, label: str, *, is_summit: bool = False) -> None:
    """A label with its middle at (x, y). The summit's is dark, and points down."""
    size, fill, colour = (12, "#17251e", "#ffffff") if is_summit else (10, "#ffffffe6", "#33443a")
    width = screen.text_width(label, size) + 1.6 * size
    screen.box((x - width / 2, y - size, width, 2 * size), size, fill)
    screen.text(label, x, y + 0.36 * size, size, colour, bold=True, anchor=0.5)
    if is_summit:
        screen.canvas.drawPath(path([(x - 7, y + size - 1), (x, y + size + 7), (x + 7, y + size - 1)]), paint(fill))
        screen.disc(x, y + 30, 6.5, "#ffffff")
        screen.disc(x, y + 30, 4, fill)


def _enlarged(field: Floats) -> Floats:
    return np.asarray(Image.fromarray(field.astype(np.float32)).resize(_SIZE_PX, Image.Resampling.BICUBIC))


def _mask(inside_px: Floats, opacity: float = 1.0) -> Image.Image:
    """Antialiased coverage from the signed distance to an edge."""
    return Image.fromarray((np.clip(inside_px + 0.5, 0, 1) * (255 * opacity)).astype(np.uint8))
