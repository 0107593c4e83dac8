"""A line of text in the bundled font, as a coverage mask."""

import unicodedata
from functools import cache
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from duofold.errors import DuofoldError

MAX_CHARACTERS = 100
_PROBE_PX = 64


@cache
def _font_file() -> bytes:
    return (files("duofold.media.lockscreen") / "fonts" / "InterDisplay-Medium.otf").read_bytes()


def _font(em_px: float, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(_font_file()), em_px, layout_engine=layout)


def one_line(text: str, role: str) -> str:
    """`text` with its accents composed and its white space collapsed, once it is known that the font can draw it."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > MAX_CHARACTERS:
        raise DuofoldError(f"The lock screen's {role} has {len(text)} characters. Shorten it to {MAX_CHARACTERS}.")
    # Pillow does not expose the character map, but it draws every missing character as the same box.
    font = _font(_PROBE_PX, ImageFont.Layout.BASIC)
    box = bytes(font.getmask("\uffff"))
    for character in dict.fromkeys(text):
        if bytes(font.getmask(character)) == box:
            raise DuofoldError(
                f"The lock screen's font has no {character!r} (U+{ord(character):04X}), which is in the {role}. "
                "Write it in Latin, Greek or Cyrillic letters."
            )
    return text


def lettering(text: str, em_px: float, max_width_px: float) -> tuple[Image.Image, float]:
    """The mask of `text`, cut to its ink and shrunk to fit, and the distance from its top down to the baseline."""
    em_px = min(em_px, max_width_px * _PROBE_PX / max(_font(_PROBE_PX).getlength(text), 1))
    # Small text is drawn large and reduced, so that hinting does not bend its shapes or its spacing.
    factor = max(1, round(120 / em_px))
    font = _font(em_px * factor)
    left, top, right, bottom = (int(edge) for edge in font.getbbox(text, anchor="ls"))
    baseline = -(top // factor) * factor
    mask = Image.new("L", (right - left + factor, baseline + bottom + factor))
    ImageDraw.Draw(mask).text((-left, baseline), text, fill=255, font=font, anchor="ls")
    mask = mask.reduce(factor)
    ink = mask.getbbox() or (0, 0, 1, 1)
    return mask.crop(ink), baseline / factor - ink[1]
