"""A title or a subtitle, wrapped into a block of lines. Lengths are in ems."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from duofold.media.text import breaking, scripts
from duofold.media.text.shaping import Line, Typesetter
from duofold.media.text.typefaces import Weight

_CAP_HEIGHT = 0.73  # Inter's
_CLEARANCE = 0.04  # the least gap between one line's descenders and the next one's ascenders


class Style(NamedTuple):
    """`leading` is for alphabets; other scripts are taller, and take `open_leading`. `measure` is the widest line."""

    weight: Weight
    tracking: float
    leading: float
    open_leading: float
    measure: float


class Block(NamedTuple):
    """Lines, and their baselines below the top of the block."""

    lines: list[Line]
    baselines: list[float]

    @property
    def width(self) -> float:
        return max(line.bounds.width for line in self.lines)

    @property
    def height(self) -> float:
        return self.baselines[-1] + max(self.lines[-1].bounds.bottom, 0)


class Text:
    """Text with a typeface for every character; making one raises DuofoldError otherwise."""

    def __init__(self, text: str, font: str | Path | None, style: Style, *, role: str, language: str) -> None:
        self.paragraphs = scripts.paragraphs(text)
        self.right_to_left = scripts.is_right_to_left(text)
        self._style, self._language = style, language
        self._leading = style.leading if scripts.is_alphabetic(text) else style.open_leading
        self._typesetter = Typesetter(font, style.weight, role=role, language=language, tracking=style.tracking)
        for paragraph in self.paragraphs:
            self._typesetter.line(paragraph)

    def stack(self, lines: list[Line]) -> Block:
        pitch = max([self._leading, *(a.bounds.bottom - b.bounds.top + _CLEARANCE for a, b in pairwise(lines))])
        first = max(-lines[0].bounds.top, _CAP_HEIGHT)
        return Block(lines, [first + pitch * number for number in range(len(lines))])

    def wrap(self, max_width: float, *, split_words: bool) -> list[Line]:
        """A word that is wider than `max_width` overflows it, or with `split_words` breaks between its clusters."""
        lines = []
        for paragraph in self.paragraphs:
            pieces = breaking.words(paragraph, self._language)
            if split_words:
                pieces = [
                    part
                    for piece in pieces
                    for part in (scripts.clusters(piece) if self._width(piece) > max_width else [piece])
                ]
            right_to_left = scripts.is_right_to_left(paragraph)
            for text in breaking.break_lines(pieces, self._width, min(max_width, self._style.measure)):
                lines.append(self._typesetter.line(text, right_to_left=right_to_left))
        return lines

    def _width(self, text: str) -> float:
        return self._typesetter.line(text).advance if text else 0.0
