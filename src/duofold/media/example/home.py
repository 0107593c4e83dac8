"""The app's home screen, on the inner display and on the cover."""

import math

import numpy as np

from duofold.media.example import ELEVATION_CARD
from duofold.media.example.screen import COVER_PT, INNER_PT, ORANGE, Rect, Screen, gradient, paint, path, stroke
from duofold.media.example.terrain import terrain
from duofold.media.example.trail_map import HIKER, draw_map
from duofold.media.text.engine import skia
from duofold.pixels import Pixels

_INK, _GREY, _RULE, _GREEN = "#17251e", "#75827a", "#e8ece8", "#1c6b57"
# Each trail's thumbnail: the top and bottom of the sky, then the far, middle and near hills.
_THUMBNAILS = [
    ("#ff7a4d", "#ffd08a", "#d9695f", "#8c4560", "#45304f"),
    ("#6fb9ee", "#d8f0fb", "#7ea9cf", "#3f8f8a", "#1d5f5c"),
    ("#f7d774", "#fdf3cf", "#c3b45e", "#7f9440", "#3f6132"),
    ("#5c5fb8", "#f2b3c6", "#8a78b8", "#54508f", "#2b2d5c"),
]


def inner(language: str, base_map: skia.Image) -> Pixels:
    screen = Screen(INNER_PT, 3, language)
    draw_map(screen, base_map, 606 if screen.mirrored else 620)
    screen.status_bar(_INK)
    screen.home_indicator(_INK)
    x, y, width, height = (px / 3 for px in ELEVATION_CARD)
    screen.cards((20, 44, 280, 393), (20, y, 193, height), (x, y, width, height), (738, y, 193, height), radius=24)
    _trail_list(screen, 20, 44)
    _weather(screen, 20, y)
    screen.text(screen.words["elevation"], x + 22, y + 28, 11.5, _GREY)
    screen.text(screen.words["names"][0], x + 22, y + 53, 20, _INK, bold=True)
    _figures(screen, x + 222, y + 28, 88, 17)
    _profile(screen, (x + 22, y + 84, width - 44, 88))
    _daylight(screen, 738, y)
    _map_buttons(screen, 893, 58)
    return screen.pixels


def cover(language: str, base_map: skia.Image) -> Pixels:
    screen = Screen(COVER_PT, 3, language)
    draw_map(screen, base_map, 240 if screen.mirrored else 226)
    screen.cards((10, 410, 446, 246), radius=30)
    # The camera takes the top right corner, so the status bar keeps to the left in every language.
    with skia.AutoCanvasRestore(screen.canvas):
        screen.canvas.translate(310 * screen.mirrored, 0)
        screen.status_bar(_INK, time_x=30, symbols_x=76)
    screen.home_indicator(_INK)
    screen.text(screen.words["names"][0], 32, 452, 25, _INK, bold=True)
    _button(screen, (308, 425, 132, 38))
    _figures(screen, 32, 481, 112, 19)
    _profile(screen, (32, 540, 402, 84))
    return screen.pixels


def _trail_list(screen: Screen, x: float, y: float) -> None:
    words = screen.words
    screen.text(words["trails"], x + 20, y + 44, 27, _INK, bold=True)
    screen.text(words["nearby"], x + 20, y + 66, 12.5, _GREY)
    screen.disc(x + 244, y + 38, 18, "#f0f3ef")
    screen.disc(x + 242.5, y + 36.5, 5.5, stroke(_INK, 1.7))
    screen.line([(x + 246.8, y + 40.8), (x + 251, y + 45)], _INK, 1.9)
    distances = (terrain().distance_km, 4.2, 11.6, 14.8)
    for row, (name, grade, km) in enumerate(zip(words["names"], words["grades"], distances, strict=True)):
        top = y + 82 + 76 * row
        if row == 0:
            screen.box((x + 8, top, 264, 75), 17, "#fff0ea")
        elif row > 1:
            screen.line([(x + 88, top), (x + 260, top)], _RULE, 0.7)
        _thumbnail(screen, x + 17, top + 9, row)
        screen.text(name, x + 88, top + 33, 15, _INK, bold=True)
        screen.disc(x + 91.5, top + 49, 3.5, (ORANGE, "#35b37e", "#f2b01e", ORANGE)[row])
        screen.text(f"{grade} · {words['km'].format(f'{km:.1f}')}", x + 101, top + 53, 12, _GREY)
        screen.line([(x + 253, top + 33), (x + 257.5, top + 37.5), (x + 253, top + 42)], "#b4bdb6", 1.6)


def _thumbnail(screen: Screen, x: float, y: float, number: int) -> None:
    top, bottom, *hills = _THUMBNAILS[number]
    random, side = np.random.default_rng(number + 1), 57
    with skia.AutoCanvasRestore(screen.canvas):
        screen.canvas.translate(x, y)
        screen.canvas.clipRRect(skia.RRect.MakeRectXY(skia.Rect(side, side), 12, 12), True)
        screen.canvas.drawPaint(gradient(0, 36, top, bottom))
        screen.disc(random.uniform(14, 44), 15, 5, "#fffbe8")
        for depth, colour in enumerate(hills):
            across = np.linspace(0, side, 12)
            skyline = 20 + 11 * depth + (0.6 - 0.18 * depth) * np.abs(across - random.uniform(8, 50))
            skyline += random.uniform(-2, 2, len(across))
            screen.canvas.drawPath(path([(0, side), *zip(across, skyline, strict=True), (side, side)]), paint(colour))


def _figures(screen: Screen, x: float, baseline: float, pitch: float, size: float) -> None:
    words, land = screen.words, terrain()
    minutes = 5 * round((12 * land.distance_km + land.ascent_m / 10) / 5)  # Naismith's rule
    figures = {
        "distance": words["km"].format(f"{land.distance_km:.1f}"),
        "ascent": words["m"].format(f"{land.ascent_m:,.0f}"),
        "time": words["duration"].format(minutes // 60, f"{minutes % 60:02}"),
    }
    for column, (name, figure) in enumerate(figures.items()):
        screen.text(words[name], x + pitch * column, baseline, 11.5, _GREY)
        screen.text(figure, x + pitch * column, baseline + 25, size, _INK, bold=True)


def _profile(screen: Screen, rect: Rect) -> None:
    """The elevation profile. Its distance labels go below `rect`, and its marker's above."""
    x, y, width, height = rect
    words, land = screen.words, terrain()
    width -= 34
    low, high = float(land.profile.min()) - 150, float(land.profile.max())
    for level in range(math.ceil(low / 500) * 500, int(high), 500):
        level_y = y + height * (high - level) / (high - low)
        screen.line([(x, level_y), (x + width, level_y)], "#d5dbd5", 0.6, (1.5, 3))
        screen.text(f"{level:,}", x + width + 34, level_y + 3.2, 9, _GREY, anchor=1)
    for km in range(0, int(land.distance_km) + 1, 2):
        label = words["km"].format(km) if km else "0"
        screen.text(label, x + width * km / land.distance_km, y + height + 15, 9, _GREY, anchor=0.5 * bool(km))

    across = np.linspace(x, x + width, len(land.profile))
    curve = np.column_stack([across, y + height * (high - land.profile) / (high - low)])
    hiker = round(HIKER * len(curve))
    for part, colour, tint in ((curve[hiker:], "#9fb0a5", "48"), (curve[: hiker + 1], ORANGE, "90")):
        area = path([(part[0, 0], y + height), *part, (part[-1, 0], y + height)])
        screen.canvas.drawPath(area, gradient(y, y + height, colour + tint, colour + "0a"))
        screen.line(part, colour, 2.2)
    screen.line([(x, y + height), (x + width, y + height)], "#d5dbd5", 0.8)

    at_x, at_y = curve[hiker]
    screen.line([(at_x, at_y - 14), (at_x, y + height)], _INK, 0.8)
    for radius, colour in ((9, "#1a7cff2c"), (5.8, "#ffffff"), (4, "#1a7cff")):
        screen.disc(at_x, at_y, radius, colour)
    screen.box((at_x - 29, at_y - 34, 58, 20), 10, _INK)
    label = words["m"].format(f"{land.profile[hiker]:,.0f}")
    screen.text(label, at_x, at_y - 20.3, 10.5, "#ffffff", bold=True, anchor=0.5)


def _weather(screen: Screen, x: float, y: float) -> None:
    words = screen.words
    screen.text(words["at_the_summit"], x + 20, y + 28, 11.5, _GREY)
    screen.text("9°", x + 20, y + 76, 44, _INK, bold=True)
    screen.text(words["clear"], x + 20, y + 99, 13, _INK)
    screen.disc(x + 146, y + 58, 12, "#ffbe2e")
    for angle in np.arange(8) * math.pi / 4:
        screen.line([(x + 146 + r * math.cos(angle), y + 58 + r * math.sin(angle)) for r in (17.5, 22)], "#ffbe2e", 2.8)
    screen.line([(x + 20, y + 116), (x + 173, y + 116)], _RULE, 0.7)
    for column, (hour, degrees) in enumerate(((10, 9), (12, 12), (14, 13), (16, 10))):
        middle = x + 35 + 41 * column
        screen.text(f"{hour}:00", middle, y + 137, 10, _GREY, anchor=0.5)
        screen.disc(middle, y + 152, 5, "#ffbe2e")
        screen.text(f"{degrees}°", middle, y + 177, 13, _INK, bold=True, anchor=0.5)


def _daylight(screen: Screen, x: float, y: float) -> None:
    screen.text(screen.words["sunset"], x + 20, y + 28, 11.5, _GREY)
    screen.text("19:42", x + 20, y + 53, 20, _INK, bold=True)
    phase = np.linspace(0, 1, 60)
    arc = np.column_stack([x + 20 + 153 * phase, y + 96 - 15 * (1 - np.cos(2 * math.pi * phase))])
    screen.line(arc, "#d5dbd5", 1.8)
    screen.line(arc[:21], "#ffbe2e", 1.8)
    screen.disc(arc[20, 0], arc[20, 1], 7, "#ffffff")
    screen.disc(arc[20, 0], arc[20, 1], 5, "#ffbe2e")
    screen.disc(x + 27, y + 118, 7, "#35b37e")
    with screen.unmirrored(x + 27):
        screen.line([(x + 24, y + 118.2), (x + 26.3, y + 120.5), (x + 30.2, y + 115.8)], "#ffffff", 1.5)
    screen.text(screen.words["offline"], x + 41, y + 122, 12, _INK)
    _button(screen, (x + 16, y + 140, 161, 44))


def _button(screen: Screen, rect: Rect) -> None:
    x, y, width, height = rect
    screen.box(rect, height / 2, _GREEN)
    screen.text(screen.words["navigate"], x + width / 2, y + height / 2 + 5.2, 15, "#ffffff", bold=True, anchor=0.5)


def _map_buttons(screen: Screen, x: float, y: float) -> None:
    """A compass, and zoom in and out."""
    screen.cards((x, y, 38, 38), (x, y + 48, 38, 76), radius=19)
    for tip, colour in ((-11, ORANGE), (11, "#b4bdb6")):
        screen.canvas.drawPath(path([(x + 14.5, y + 19), (x + 19, y + 19 + tip), (x + 23.5, y + 19)]), paint(colour))
    screen.line([(x + 19, y + 62), (x + 19, y + 74)], _INK, 1.8)
    for middle in (68, 104):
        screen.line([(x + 13, y + middle), (x + 25, y + middle)], _INK, 1.8)
    screen.line([(x + 8, y + 86), (x + 30, y + 86)], _RULE, 0.8)
