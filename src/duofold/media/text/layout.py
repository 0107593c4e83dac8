"""A card's parts: sized to the canvas, shrunk to fit the box, stacked, and drawn."""

import math
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from duofold.media.text import scripts
from duofold.media.text.card import Align, Card, Layer, Part, Rgb
from duofold.media.text.contrast import Ink, ink_for
from duofold.media.text.engine import skia
from duofold.media.text.logo import read_logo
from duofold.media.text.paragraphs import Block, Style, Text
from duofold.media.text.shaping import new_canvas, painted_box
from duofold.media.text.typefaces import MEDIUM, SEMIBOLD
from duofold.pixels import Pixels

_TITLE = Style(SEMIBOLD, tracking=-0.01, leading=1.06, open_leading=1.28, measure=16)
_SUBTITLE = Style(MEDIUM, tracking=0.008, leading=1.3, open_leading=1.55, measure=28)

_TITLE_EM = 0.096  # of the canvas's shorter side
# These are in the title's ems.
_SUBTITLE_EM = 0.4
_MAX_SUBTITLE_EM = 0.56  # a subtitle keeps its size while the title shrinks, until it is this large beside it
_LOGO_SIDE = 1.7  # of a square with the logo's area
_LONE_LOGO_SIDE = 3.0
_LOGO_GAP = 0.52
_SUBTITLE_GAP = 0.54  # from the title's last baseline
_MIN_SUBTITLE_GAP = 0.32  # from its lowest descender

_SHADOW_SIGMA = 0.06  # in the ems of the text that casts it

# A card shrinks in steps until it fits. These are fractions of its full size.
_STEP = 0.96
_TIDY_SCALE = 0.6  # down to this, a title shrinks so as to keep the lines that were typed, or else to take three
_WHOLE_WORD_SCALE = 0.3  # and down to this, text shrinks so as not to break inside a word


class Parts(NamedTuple):
    logo: Image.Image | None
    title: Text
    subtitle: Text

    @classmethod
    def of(cls, card: Card, *, logo_px: int) -> Self:
        """Raises DuofoldError for any mistake in the card."""
        language = scripts.han_language(card.title + card.subtitle)
        return cls(
            read_logo(card.logo, logo_px) if card.logo else None,
            Text(card.title, card.font, _TITLE, role="title", language=language),
            Text(card.subtitle, card.font, _SUBTITLE, role="subtitle", language=language),
        )


class _Row(NamedTuple):
    """One part at its size, in pixels. `top` is below the top of the stack."""

    name: Part
    content: Image.Image | Block
    top: float
    width: float
    height: float
    em: float


class _Column(NamedTuple):
    """The box that rows stand in. `side` is 0 if they align to its left, 0.5 to its middle and 1 to its right."""

    x: float
    y: float
    width: float
    height: float
    side: float

    def left_of(self, width: float) -> float:
        return self.x + self.side * (self.width - width)

    def top_of(self, rows: list[_Row]) -> float:
        return self.y + (self.height - rows[-1].top - rows[-1].height) / 2


def layers(
    parts: Parts,
    canvas: tuple[int, int],
    box: tuple[int, int, int, int],
    align: Align,
    colour: Rgb | None,
    background: Rgb | Pixels | None,
) -> list[Layer]:
    """See `set_card`."""
    if min(box[2:]) < 1 or not (parts.logo or parts.title.paragraphs or parts.subtitle.paragraphs):
        return []
    right_to_left = parts.title.right_to_left or parts.subtitle.right_to_left  # a title may be just a Latin name
    column = _Column(*box, side=0.5 if align == "centre" else float(right_to_left))
    em = _TITLE_EM * min(canvas)
    rows = _fit(parts, em, column)
    ink = ink_for(_behind(background, canvas, rows, column), colour)
    if ink.shadow:
        inset = min(3 * _SHADOW_SIGMA * em, column.width / 4, column.height / 4)
        x, y, width, height, side = column
        column = _Column(x + inset, y + inset, width - 2 * inset, height - 2 * inset, side)
        rows = _fit(parts, em, column)
    drawn = (_draw(row, column.top_of(rows) + row.top, column, ink, box) for row in rows)
    return [layer for layer in drawn if layer]


def _fit(parts: Parts, full_em: float, column: _Column) -> list[_Row]:
    typed_lines = len(parts.title.paragraphs)
    for step in count():
        scale = _STEP**step
        max_title_lines = math.inf if scale < _TIDY_SCALE else typed_lines if typed_lines > 1 else 3
        rows = _stack(parts, full_em, scale, column.width, max_title_lines)
        if rows and rows[-1].top + rows[-1].height <= column.height:
            break
    return rows


def _stack(parts: Parts, full_em: float, scale: float, max_width: float, max_title_lines: float) -> list[_Row]:
    """The rows at `scale` of their full size; none if a line is too wide or the title has too many."""
    em = full_em * scale
    rows, top = [], 0.0
    if parts.logo:
        aspect = parts.logo.width / parts.logo.height
        side = em * (_LOGO_SIDE if parts.title.paragraphs or parts.subtitle.paragraphs else _LONE_LOGO_SIDE)
        width = min(side * math.sqrt(aspect), 1.4 * side * aspect, max_width)
        rows.append(_Row("logo", parts.logo, top, width, width / aspect, em))
        top += width / aspect + _LOGO_GAP * em
    texts: list[tuple[Part, Text, float, float]] = [
        ("title", parts.title, em, max_title_lines),
        ("subtitle", parts.subtitle, min(_SUBTITLE_EM * full_em, _MAX_SUBTITLE_EM * em), math.inf),
    ]
    for name, text, text_em, max_lines in texts:
        if not text.paragraphs:
            continue
        lines = text.wrap(max_width / text_em, split_words=scale < _WHOLE_WORD_SCALE)
        if len(lines) > max_lines or any(line.advance * text_em > max_width for line in lines):
            return []
        block = text.stack(lines)
        if block.width * text_em > max_width:
            return []
        rows.append(_Row(name, block, top, block.width * text_em, block.height * text_em, text_em))
        top += max(block.baselines[-1] + _SUBTITLE_GAP, block.height + _MIN_SUBTITLE_GAP) * text_em
    return rows


def _behind(
    background: Rgb | Pixels | None, canvas: tuple[int, int], rows: list[_Row], column: _Column
) -> Pixels | None:
    """An (n, 3) sample of the background's colours under the text."""
    if not isinstance(background, np.ndarray):
        return None if background is None else np.array([background], np.uint8)
    samples, scale = [], background.shape[1] / canvas[0]
    for row in [row for row in rows if row.name != "logo"] or rows:
        top, left = column.top_of(rows) + row.top, column.left_of(row.width)
        ys = (scale * np.linspace(top, top + row.height, 24)).astype(int).clip(0, background.shape[0] - 1)
        xs = (scale * np.linspace(left, left + row.width, 64)).astype(int).clip(0, background.shape[1] - 1)
        samples.append(background[ys[:, None], xs, :3].reshape(-1, 3))
    return np.concatenate(samples)


def _draw(row: _Row, top: float, column: _Column, ink: Ink, box: tuple[int, int, int, int]) -> Layer | None:
    """The row's layer, cropped to what it paints; None if that is nothing."""
    margin = 2 + 3 * _SHADOW_SIGMA * row.em
    left = column.left_of(row.width)
    x, y = max(math.floor(left - margin), box[0]), max(math.floor(top - margin), box[1])
    right = min(math.ceil(left + row.width + margin), box[0] + box[2])
    bottom = min(math.ceil(top + row.height + margin), box[1] + box[3])
    canvas, pixels = new_canvas(max(right - x, 1), max(bottom - y, 1))
    if isinstance(row.content, Block):
        paint = skia.Paint(Alphaf=ink.subtitle_opacity if row.name == "subtitle" else 1.0)
        if ink.shadow:
            sigma, shadow = _SHADOW_SIGMA * row.em, skia.Color(*ink.shadow, 170)
            tight = skia.ImageFilters.DropShadow(0, 0, sigma / 4, sigma / 4, shadow)
            paint.setImageFilter(skia.ImageFilters.DropShadow(0, 0, sigma, sigma, shadow, tight))
        canvas.saveLayer(None, paint)
        for line, baseline in zip(*row.content, strict=True):
            origin = column.left_of(line.bounds.width * row.em) - line.bounds.left * row.em
            line.draw(canvas, origin - x, top + baseline * row.em - y, row.em, skia.Color(*ink.colour))
        canvas.restore()
    else:
        size = max(round(row.width), 1), max(round(row.height), 1)
        logo = row.content.resize(size, Image.Resampling.LANCZOS)
        image = skia.Image.fromarray(np.array(logo), colorType=skia.kRGBA_8888_ColorType)
        canvas.drawImage(image, round(left) - x, round(top) - y)
    if (painted := painted_box(pixels)) is None:
        return None
    first_column, first_row, end_column, end_row = painted
    return Layer(row.name, x + first_column, y + first_row, pixels[first_row:end_row, first_column:end_column].copy())
