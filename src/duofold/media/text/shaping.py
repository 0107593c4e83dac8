"""One line of text, shaped and ordered by Skia with its own HarfBuzz and ICU. Lengths are in ems, with y down."""

import math
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from duofold.media.text import scripts, typefaces
from duofold.media.text.engine import skia, unicode_data
from duofold.media.text.typefaces import Weight
from duofold.pixels import Pixels

_SHAPING_PX = 128  # every line is shaped at this size and scaled, so its proportions are the same on any canvas
_OVERHANG = 2  # ems of room for glyphs that reach past a line's ends, top or baseline


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Run(NamedTuple):
    text: str
    face: skia.Typeface
    tracking: float


class Line:
    """Shaped text, whose origin is the left end of its baseline."""

    def __init__(self, runs: list[Run], right_to_left: bool) -> None:
        self._runs, self._right_to_left = runs, right_to_left

    @cached_property
    def advance(self) -> float:
        return float(self._paragraph(skia.ColorBLACK).MaxIntrinsicWidth) / _SHAPING_PX

    @cached_property
    def bounds(self) -> Bounds:
        """Of what the line really paints. Skia's binding gives no glyph bounds for a paragraph, so it is drawn."""
        size = math.ceil((self.advance + 2 * _OVERHANG) * _SHAPING_PX), 2 * _OVERHANG * _SHAPING_PX
        canvas, pixels = new_canvas(*size)
        self.draw(canvas, _OVERHANG * _SHAPING_PX, _OVERHANG * _SHAPING_PX, _SHAPING_PX, skia.ColorBLACK)
        edges = painted_box(pixels)
        return Bounds(*(edge / _SHAPING_PX - _OVERHANG for edge in edges)) if edges else Bounds(0, 0, 0, 0)

    def draw(self, canvas: skia.Canvas, x_px: float, y_px: float, em_px: float, colour: int) -> None:
        """Draw with the origin at (x_px, y_px). `colour` is Skia's ARGB; colour emoji keep their own."""
        paragraph = self._paragraph(colour)
        with skia.AutoCanvasRestore(canvas):
            canvas.translate(x_px, y_px)
            canvas.scale(em_px / _SHAPING_PX, em_px / _SHAPING_PX)
            paragraph.paint(canvas, 0, -paragraph.AlphabeticBaseline)

    def _paragraph(self, colour: int) -> skia.textlayout.Paragraph:
        # The paragraph sees only the faces that were chosen for its runs, each under its run's number.
        provider = skia.textlayout.TypefaceFontProvider()
        for number, run in enumerate(self._runs):
            provider.registerTypeface(run.face, str(number))
        fonts = skia.textlayout.FontCollection()
        fonts.setDefaultFontManager(provider, "0")
        builder = skia.textlayout.ParagraphBuilder(skia.textlayout.ParagraphStyle(), fonts, unicode_data())
        # The binding has no paragraph direction. A right-to-left isolate around the line does the same.
        opening, closing = ("\u2067", "\u2069") if self._right_to_left else ("", "")
        for number, run in enumerate(self._runs):
            style = skia.textlayout.TextStyle()
            style.setFontFamilies([str(number)])
            style.setFontSize(_SHAPING_PX)
            style.setLetterSpacing(run.tracking * _SHAPING_PX)
            style.setColor(colour)
            builder.pushStyle(style)
            builder.addText(opening * (number == 0) + run.text + closing * (number == len(self._runs) - 1))
            builder.pop()
        paragraph = builder.Build()
        paragraph.layout(math.inf)
        return paragraph


class Typesetter:
    """Shapes lines in one font and weight.

    `role` names the text in errors. `language` picks the forms of Han characters. `tracking` is added between the
    letters of alphabets; it would pull joined scripts apart.
    """

    def __init__(
        self, font: str | Path | None, weight: Weight, *, role: str, language: str = "", tracking: float = 0.0
    ) -> None:
        self._face = typefaces.chosen(font, weight)
        self._weight, self._role, self._language, self._tracking = weight, role, language, tracking
        self._lines: dict[tuple[str, bool], Line] = {}

    def line(self, text: str, *, right_to_left: bool = False) -> Line:
        """Raises DuofoldError if no font has one of the characters."""
        if (text, right_to_left) not in self._lines:
            self._lines[text, right_to_left] = Line(self._runs(text), right_to_left)
        return self._lines[text, right_to_left]

    def _runs(self, text: str) -> list[Run]:
        faced: list[tuple[str, skia.Typeface]] = []
        for cluster in scripts.clusters(text):
            faced.append((cluster, self._face_for(cluster, faced[-1] if faced else None)))
        runs = []
        for _, group in groupby(faced, key=lambda pair: pair[1].uniqueID()):
            clusters, faces = zip(*group, strict=True)
            part = "".join(clusters)
            tracked = faces[0] is self._face and scripts.is_alphabetic(part)
            runs.append(Run(part, faces[0], self._tracking if tracked else 0.0))
        return runs

    def _face_for(self, cluster: str, previous: tuple[str, skia.Typeface] | None) -> skia.Typeface:
        if scripts.is_emoji(cluster) and (face := typefaces.emoji_face(cluster)) is not None:
            return face
        before = previous[1] if previous and not scripts.is_emoji(previous[0]) else None
        # A space belongs to the word before it, but an emoji font's is as wide as an emoji.
        if before is not None and not scripts.visible(cluster):
            return before
        # Letters join only within one face, so a fallback carries on for as long as it can.
        for face in (self._face, before):
            if face is not None and typefaces.covers(face, cluster):
                return face
        if (face := typefaces.fallback(cluster, self._weight, self._language)) is None:
            raise typefaces.missing(cluster, self._role)
        return face


def new_canvas(width: int, height: int) -> tuple[skia.Canvas, Pixels]:
    """A transparent canvas, and the premultiplied RGBA array that it draws into. Keep the array while drawing."""
    pixels = np.zeros((height, width, 4), np.uint8)
    return skia.Canvas(pixels, colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kPremul_AlphaType), pixels


def painted_box(pixels: Pixels) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom edges of the pixels that are not transparent."""
    return Image.fromarray(pixels).getbbox(alpha_only=True)
