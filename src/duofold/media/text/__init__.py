"""Title cards: a logo, a title and a subtitle, set as layers to lay over a frame.

The modules that draw need Skia, so they are imported on first use.
"""

from duofold.media.text.card import Align, Card, Layer, Rgb
from duofold.pixels import Pixels
lazy from duofold.media.text import layout

__all__ = ["Card", "Layer", "set_card"]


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
    `background`: a colour, an (h, w, 3 or 4) picture of the whole canvas at any scale, or None if transparent.
    """
    return layout.layers(layout.Parts.of(card, logo_px=min(canvas)), canvas, box, align, colour, background)
