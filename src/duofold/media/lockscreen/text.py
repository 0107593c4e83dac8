"""The lock screen's time and date, as lines of text."""

import math

from PIL import Image

from duofold.errors import DuofoldError
from duofold.media.text import scripts
from duofold.media.text.engine import skia
from duofold.media.text.shaping import Line, Typesetter, new_canvas
from duofold.media.text.typefaces import MEDIUM

MAX_CHARACTERS = 100


def shape(text: str, role: str) -> Line | None:
    """`text` on one line; None if it is blank. `role` names it in errors."""
    text = " ".join(" ".join(scripts.paragraphs(text)).split())
    if len(text) > MAX_CHARACTERS:
        raise DuofoldError(f"the lock screen's {role} has {len(text)} characters; shorten it to {MAX_CHARACTERS}")
    typesetter = Typesetter(None, MEDIUM, role=f"lock screen's {role}", language=scripts.han_language(text))
    return typesetter.line(text, right_to_left=scripts.is_right_to_left(text)) if text else None


def rasterise(line: Line, em_px: float, max_width_px: float, colour: tuple[int, ...]) -> tuple[Image.Image, int]:
    """The line as RGBA with straight alpha, shrunk to fit, and the row of its baseline. It has a margin of a pixel."""
    bounds = line.bounds
    if bounds.width * em_px > max_width_px:
        em_px = max(max_width_px, 0) / bounds.width
    width, baseline = math.ceil(bounds.width * em_px) + 2, math.ceil(-bounds.top * em_px) + 1
    canvas, pixels = new_canvas(width, baseline + math.ceil(bounds.bottom * em_px) + 1)
    line.draw(canvas, (width - (bounds.left + bounds.right) * em_px) / 2, baseline, em_px, skia.Color(*colour))
    return Image.frombytes("RGBa", (width, len(pixels)), pixels.tobytes()).convert("RGBA"), baseline
