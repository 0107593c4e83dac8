"""The on-screen keyboard that the flat half shows in the laptop pose."""

from functools import lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from duofold.pixels import Pixels

_SPACE_BAR = 7  # keys wide; keys with a word on them share what the others leave of a row
_ROWS = (
    [*"1234567890-=", "delete"],
    ["tab", *"qwertyuiop[]"],
    ["caps", *"asdfghjkl;", "return"],
    ["shift", *"zxcvbnm,./", "shift"],
    ["123", *"@ .", "hide"],
)
_COLUMNS = 13.5
_DECK, _KEY, _MODIFIER, _INK, _TRACKPAD = "#0b0c0e", "#494c54", "#30333a", "#f4f5f8", "#22242a"
_FONT = files("duofold") / "media/text/fonts/InterDisplay-Medium.otf"
_SUPERSAMPLING = 2


@lru_cache(maxsize=2)
def keyboard(size: tuple[int, int]) -> Pixels:
    """(h, w, 4): keys, and a trackpad below them if there is room."""
    width, height = (_SUPERSAMPLING * side for side in size)
    pitch = min(0.93 * width / _COLUMNS, 0.84 * height / len(_ROWS))
    left, top, gap = (width - _COLUMNS * pitch) / 2, 0.09 * height, 0.06 * pitch
    deck = Image.new("RGBA", (width, height), _DECK)
    pen = ImageDraw.Draw(deck)
    letters, words = (ImageFont.truetype(str(_FONT), max(em * pitch, 1)) for em in (0.42, 0.27))
    for labels in _ROWS:
        spans = [_SPACE_BAR if label == " " else int(len(label) == 1) for label in labels]
        x, shared = left, (_COLUMNS - sum(spans)) / spans.count(0)
        for label, keys in zip(labels, spans, strict=True):
            span = pitch * (keys or shared)
            box = x + gap, top + gap, x + span - gap, top + pitch - gap
            pen.rounded_rectangle(box, 0.14 * pitch, _KEY if keys else _MODIFIER)
            pen.text((x + span / 2, top + pitch / 2), label, _INK, letters if keys else words, "mm")
            x += span
        top += pitch
    if height - top > 2 * pitch:
        box = width / 2 - 3.2 * pitch, top + 0.3 * pitch, width / 2 + 3.2 * pitch, height - 0.4 * pitch
        pen.rounded_rectangle(box, 0.25 * pitch, _TRACKPAD)
    return np.asarray(deck.reduce(_SUPERSAMPLING))
