"""The app's statistics screen, in a dark theme. Its rings, bars and numbers grow as it appears."""

import math

import numpy as np

from duofold.media.example.screen import ORANGE, Screen, argb, gradient, paint, path, stroke
from duofold.media.example.terrain import terrain

SETTLED_S = 2.0

_WHITE, _GREY, _PANEL = "#ffffff", "#8b9a93", "#161d1b"
_MINT, _BLUE = "#3ddc97", "#4cb8ff"
_MONTHLY_ASCENT_M = (1240, 2180, 2960, 3820, 4410, 3350, 1980)
_GROWTH_S = 1.4


def draw_stats(screen: Screen, time_s: float) -> None:
    """The screen `time_s` after it appears. It is still from SETTLED_S on. Nothing lies across the hinge."""
    screen.canvas.clear(argb("#090d0c"))
    screen.status_bar(_WHITE)
    screen.home_indicator(_WHITE)
    screen.text(screen.words["season"], 32, 88, 32, _WHITE, bold=True)
    screen.text(screen.words["span"], 32, 114, 14, _GREY)
    _rings(screen, 24, 134, time_s)
    _bars(screen, 484, 134, time_s)
    _records(screen, 484, 483, time_s)


def _grown(time_s: float, delay_s: float) -> float:
    """From 0 to 1, easing out."""
    return 1 - (1 - min(max((time_s - delay_s) / _GROWTH_S, 0), 1)) ** 3


def _rings(screen: Screen, x: float, y: float, time_s: float) -> None:
    words = screen.words
    screen.box((x, y, 443, 511), 28, _PANEL)
    middle_x, middle_y = x + 221.5, y + 205
    rings = (
        ("ascent", "m", sum(_MONTHLY_ASCENT_M), 0.86, ORANGE),
        ("distance", "km", 412, 0.74, _MINT),
        ("time", "hours", 138, 0.62, _BLUE),
    )
    for number, (name, unit, total, part, colour) in enumerate(rings):
        grown, radius = _grown(time_s, 0.15 * number), 158 - 31 * number
        screen.disc(middle_x, middle_y, radius, stroke(colour + "26", 25))
        angles = np.linspace(0, 2 * math.pi * part * grown + 1e-3, 180)
        screen.line(
            np.column_stack([middle_x + radius * np.sin(angles), middle_y - radius * np.cos(angles)]), colour, 25
        )
        left = x + 30 + 146 * number
        screen.disc(left + 4, y + 435, 4, colour)
        screen.text(words[name], left + 15, y + 440, 13.5, _GREY)
        screen.text(words[unit].format(f"{total * grown:,.0f}"), left, y + 473, 25, _WHITE, bold=True)
    screen.text(f"{rings[0][3] * _grown(time_s, 0):.0%}", middle_x, middle_y + 9, 46, _WHITE, bold=True, anchor=0.5)
    screen.text(words["goal"], middle_x, middle_y + 32, 13, _GREY, anchor=0.5)


def _bars(screen: Screen, x: float, y: float, time_s: float) -> None:
    words, best = screen.words, max(_MONTHLY_ASCENT_M)
    screen.box((x, y, 443, 333), 28, _PANEL)
    screen.text(words["monthly"], x + 26, y + 42, 18, _WHITE, bold=True)
    foot = y + 288
    for level in range(4):
        screen.line([(x + 26, foot - 62 * level), (x + 417, foot - 62 * level)], "#ffffff14", 0.8)
    for number, (month, ascent) in enumerate(zip(words["months"], _MONTHLY_ASCENT_M, strict=True)):
        grown, middle = _grown(time_s, 0.08 * number), x + 52 + 56.5 * number
        height = 8 + 190 * grown * ascent / best
        colours = ("#ffb054", ORANGE) if ascent == best else ("#3f9a7c", "#1c5a49")
        screen.box((middle - 19, foot - height, 38, height), 9, gradient(foot - height, foot, *colours))
        label_colour = _WHITE if ascent == best else _GREY
        screen.text(f"{ascent * grown:,.0f}", middle, foot - height - 9, 12, label_colour, bold=True, anchor=0.5)
        screen.text(month, middle, foot + 23, 12, label_colour, anchor=0.5)


def _records(screen: Screen, x: float, y: float, time_s: float) -> None:
    words, profile, grown = screen.words, terrain().profile, _grown(time_s, SETTLED_S - _GROWTH_S - 0.3)
    highest = words["m"].format(f"{profile.max() * grown:,.0f}")
    for left, name, figure in ((x, "summits", f"{17 * grown:.0f}"), (x + 229, "highest", highest)):
        screen.box((left, y, 214, 162), 28, _PANEL)
        screen.text(words[name], left + 24, y + 36, 13.5, _GREY)
        screen.text(figure, left + 24, y + 72, 31, _WHITE, bold=True)
    for number in range(20):
        left, foot = x + 24 + 17 * (number % 10), y + 112 + 22 * (number // 10)
        colour = _MINT if number < round(17 * grown) else "#ffffff1c"
        peak = path([(left, foot), (left + 7, foot - 13), (left + 14, foot)])
        screen.canvas.drawPath(peak, paint(colour))
    curve = np.column_stack(
        [np.linspace(x + 253, x + 419, len(profile)), y + 90 + 46 * (profile.max() - profile) / np.ptp(profile)]
    )
    screen.line(curve[::3], "#ffffff1c", 2.4)
    screen.line(curve[: round(grown * len(curve)) : 3], _BLUE, 2.4)
