"""What a title card holds, and the two calls that check it and set it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from duofold.errors import DuofoldError
from duofold.pixels import Pixels
from duofold.scene.in_memory import Input

Align = Literal["start", "centre"]
Part = Literal["logo", "title", "subtitle"]
Rgb = tuple[int, int, int]

MAX_CHARACTERS = 500


@dataclass(frozen=True)
class Card:
    """Text is plain, and a newline in it breaks the line. `font` is a family's name or a file; None is Inter."""

    title: str = ""
    subtitle: str = ""
    logo: Input | None = None
    font: str | Path | None = None


class Layer(NamedTuple):
    """`pixels` is (h, w, 4) premultiplied RGBA, top row first, and (x, y) its top left corner on the canvas."""

    name: Part
    x: int
    y: int
    pixels: Pixels


def check_card(card: Card) -> None:
    """Raise the DuofoldError that `set_card` would, without setting the card."""
    from duofold.media.text import layout

    _check_lengths(card)
    layout.Parts.of(card, logo_px=256)


def set_card(
    card: Card,
    *,
    canvas: tuple[int, int],
    box: tuple[int, int, int, int],
    align: Align = "start",
    colour: Rgb | None = None,
    background: Rgb | Pixels | None = None,
) -> list[Layer]:
    """A layer for each part that the card has, top one first, centred vertically in `box` and never outside it.

    `canvas` is (width, height) and sets the type size. `box` is (x, y, width, height) on it, in pixels. "start" aligns
    to the left, or to the right for right-to-left text. Without `colour`, the text takes one that reads on
    `background`: a colour, an (h, w, 3 or 4) picture of the whole canvas, or None if that is transparent.
    """
    from duofold.media.text import layout

    _check_lengths(card)
    return layout.layers(layout.Parts.of(card, logo_px=min(canvas)), canvas, box, align, colour, background)


def _check_lengths(card: Card) -> None:
    for name, text in (("title", card.title), ("subtitle", card.subtitle)):
        if len(text) > MAX_CHARACTERS:
            raise DuofoldError(f"the {name} has {len(text)} characters; shorten it to {MAX_CHARACTERS}")
