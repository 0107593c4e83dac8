"""A screen to draw the app on, in points. A right-to-left language mirrors all but the words and the map."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from PIL import ImageColor

from duofold.media.text import scripts
from duofold.media.text.engine import skia
from duofold.media.text.shaping import Typesetter, new_canvas
from duofold.media.text.typefaces import MEDIUM, SEMIBOLD

Rect = tuple[float, float, float, float]  # x, y, width, height

INNER_PT, COVER_PT = (951, 669), (466, 678)
ORANGE = "#ff5a36"


class Screen:
    def __init__(self, size_pt: tuple[int, int], px_per_pt: int, language: str) -> None:
        self.width, self.height = size_pt
        self.language, self.words = language, _strings()[language]
        self.mirrored = scripts.is_right_to_left(self.words["trails"])
        self.canvas, self.pixels = new_canvas(self.width * px_per_pt, self.height * px_per_pt)
        self.canvas.scale(px_per_pt, px_per_pt)
        self._mirror(self.width / 2)

    @contextmanager
    def unmirrored(self, about_x: float) -> Iterator[None]:
        with skia.AutoCanvasRestore(self.canvas):
            self._mirror(about_x)
            yield

    def box(self, rect: Rect, radius: float, fill: str | skia.Paint) -> None:
        self.canvas.drawRoundRect(skia.Rect.MakeXYWH(*rect), radius, radius, paint(fill))

    def cards(self, *rects: Rect, radius: float) -> None:
        """White panels that float above the map, all at one height."""
        shadow = paint("#1d33262e", MaskFilter=skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, 9))
        for x, y, width, height in rects:
            self.box((x, y + 4, width, height), radius, shadow)
        for rect in rects:
            self.box(rect, radius, "#ffffff")

    def disc(self, x: float, y: float, radius: float, fill: str | skia.Paint) -> None:
        self.canvas.drawCircle(x, y, radius, paint(fill))

    def line(self, points: Iterable[Sequence[float]], colour: str, width: float, dash: Sequence[float] = ()) -> None:
        self.canvas.drawPath(path(points), stroke(colour, width, dash))

    def text(
        self, text: str, x: float, baseline: float, size: float, colour: str, *, bold: bool = False, anchor: float = 0
    ) -> None:
        """`anchor` is the part of the text's width that lies before `x`: 0, 0.5 to centre it, or 1."""
        line = _typesetter(self.language, bold, size < 18).line(text, right_to_left=self.mirrored)
        width = line.advance * size
        with self.unmirrored(x + (0.5 - anchor) * width):
            line.draw(self.canvas, x - anchor * width, baseline, size, argb(colour))

    def text_width(self, text: str, size: float) -> float:
        """Of bold text."""
        return _typesetter(self.language, True, size < 18).line(text).advance * size

    def status_bar(self, colour: str, *, time_x: float = 46, symbols_x: float = 856) -> None:
        """The time, the signal and the battery."""
        self.text("9:41", time_x, 29, 14, colour, bold=True)
        for bar in range(4):
            self.box((symbols_x + 4.6 * bar, 25 - 2.2 * bar, 3, 4 + 2.2 * bar), 1, colour)
        self.box((symbols_x + 25, 18.5, 22, 10.5), 3.2, stroke(colour + "70", 1))
        self.box((symbols_x + 26.7, 20.2, 16, 7.1), 1.8, colour)
        self.box((symbols_x + 48.2, 22, 1.4, 3.5), 0.7, colour + "70")

    def home_indicator(self, colour: str) -> None:
        self.box((self.width / 2 - 70, self.height - 11, 140, 4.5), 2.25, colour)

    def _mirror(self, about_x: float) -> None:
        if self.mirrored:
            self.canvas.translate(2 * about_x, 0)
            self.canvas.scale(-1, 1)


def argb(colour: str) -> int:
    """Skia's form of #rrggbb or #rrggbbaa."""
    return int(skia.Color(*ImageColor.getrgb(colour)))


def paint(fill: str | skia.Paint, **options: object) -> skia.Paint:
    return skia.Paint(AntiAlias=True, Color=argb(fill), **options) if isinstance(fill, str) else fill


def stroke(colour: str, width: float, dash: Sequence[float] = ()) -> skia.Paint:
    result = paint(colour, Style=skia.Paint.kStroke_Style, StrokeWidth=width)
    result.setStrokeCap(skia.Paint.kRound_Cap)
    result.setStrokeJoin(skia.Paint.kRound_Join)
    if dash:
        result.setPathEffect(skia.DashPathEffect.Make(list(dash), 0))
    return result


def gradient(top: float, bottom: float, top_colour: str, bottom_colour: str) -> skia.Paint:
    shader = skia.GradientShader.MakeLinear([(0, top), (0, bottom)], [argb(top_colour), argb(bottom_colour)])
    return skia.Paint(AntiAlias=True, Shader=shader)


def path(points: Iterable[Sequence[float]]) -> skia.Path:
    return skia.Path.Polygon([skia.Point(float(x), float(y)) for x, y in points], False)


@cache
def _strings() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("strings.toml").read_text(encoding="utf-8"))


@cache
def _typesetter(language: str, bold: bool, small: bool) -> Typesetter:
    weight = SEMIBOLD if bold else MEDIUM
    return Typesetter(None, weight, role="example app", language=language, tracking=0.02 if small else 0.0)
