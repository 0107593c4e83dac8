"""Title cards: a logo, a title and a subtitle, set as layers to lay over a frame.

The modules that draw need Skia, so they are imported on first use.
"""

from duofold.media.text.card import Align, Card, Layer, check_card, set_card

__all__ = ["Align", "Card", "Layer", "check_card", "set_card"]
