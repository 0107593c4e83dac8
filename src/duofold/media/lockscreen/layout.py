"""Where the date, clock and controls lie on each display. Lengths are in millimetres."""

import math

from PIL import Image, ImageFilter, ImageOps

from duofold.media.lockscreen import glyphs
from duofold.media.lockscreen.lettering import lettering, one_line
from duofold.model.device import COVER, INNER

_WHITE = (255, 255, 255)
_SHADE = (14, 20, 56)
# A shadow's layers, as (opacity, blur). Thin strokes need a denser one to be read on a white wallpaper.
_CLOCK_SHADOW = ((0.36, 2.4), (0.16, 0.35))
_SMALL_SHADOW = ((0.6, 1.5), (0.5, 0.25))


class _Sheet:
    """A transparent picture, addressed in millimetres from the top left corner of the display's part of it."""

    def __init__(self, size: tuple[int, int], left_px: float, px_per_mm: float) -> None:
        self.image = Image.new("RGBA", size, (*_SHADE, 0))
        self._left_px = left_px
        self._px_per_mm = px_per_mm

    def paint(
        self, mask: Image.Image, x: float, y: float, opacity: float, colour: tuple[int, int, int] = _WHITE
    ) -> None:
        """Lay `colour` through `mask`, whose middle goes to (x, y)."""
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask.point([round(level * opacity) for level in range(256)]))
        left = math.floor(self._left_px + x * self._px_per_mm - mask.width / 2 + 0.5)
        top = math.floor(y * self._px_per_mm - mask.height / 2 + 0.5)
        self.image.alpha_composite(layer, (left, top))

    def mark(self, mask: Image.Image, x: float, y: float, shadow: tuple[tuple[float, float], ...]) -> None:
        """A white shape over its soft shadow."""
        for opacity, blur in shadow:
            self._shadow(mask, x, y, opacity, blur)
        self.paint(mask, x, y, 1.0)

    def _shadow(self, mask: Image.Image, x: float, y: float, opacity: float, blur: float) -> None:
        blur_px = blur * self._px_per_mm
        factor = max(1, int(blur_px / 3))
        padded = ImageOps.expand(mask, math.ceil(3 * blur_px))
        soft = padded.reduce(factor).filter(ImageFilter.GaussianBlur(blur_px / factor))
        soft = soft.resize(
            padded.size, Image.Resampling.BILINEAR, (0, 0, padded.width / factor, padded.height / factor)
        )
        self.paint(soft, x, y + blur / 4, opacity, _SHADE)


def overlay(size: tuple[int, int], *, clock: str, date: str, window: tuple[float, float] = (0.0, 1.0)) -> Image.Image:
    """The date, clock and controls as an RGBA picture of `size` with straight alpha.

    They are laid out for the display that shows the part `window` of the picture's width. That is the cover if the
    window is clearly narrower than the picture or has the cover's shape, upright or on its side; else the inner one.
    """
    clock, date = one_line(clock, "time"), one_line(date, "date")
    width_px, height_px = (window[1] - window[0]) * size[0], size[1]
    short_px, long_px = sorted((width_px, height_px))
    is_cover = window[1] - window[0] < 0.75 or (
        abs(long_px / short_px - 1 / COVER.aspect) < abs(long_px / short_px - INNER.aspect)
    )
    display = COVER if is_cover else INNER
    short, long = sorted((display.width, display.height))
    px_per_mm = min(short_px / short, long_px / long)
    width, height = width_px / px_per_mm, height_px / px_per_mm
    on_its_side = is_cover and width > height
    sheet = _Sheet(size, window[0] * size[0], px_per_mm)

    status_at = (12.5, 6.0) if on_its_side else (13.0, 7.9) if is_cover else (15.0, 7.0)
    sheet.mark(glyphs.status(px_per_mm), *status_at, _SMALL_SHADOW)
    sheet.mark(glyphs.home_indicator(26 if is_cover else 38, px_per_mm), width / 2, height - 2.2, _SMALL_SHADOW)

    date_em, clock_em = (3.8, 19.0) if on_its_side else (4.2, 24.0) if is_cover else (4.6, 29.0)
    date_baseline = height * (0.16 if on_its_side else 0.17 if is_cover else 0.135)
    text_width_px = (width - 2 * (22 if width > height else 7)) * px_per_mm
    if clock:
        mask, _ = lettering(clock, clock_em * px_per_mm, text_width_px)
        sheet.mark(mask, width / 2, date_baseline + 0.8 * date_em + mask.height / 2 / px_per_mm, _CLOCK_SHADOW)
    if date:
        mask, ascent_px = lettering(date, date_em * px_per_mm, text_width_px)
        sheet.mark(mask, width / 2, date_baseline + (mask.height / 2 - ascent_px) / px_per_mm, _SMALL_SHADOW)

    # On its side, the cover has its camera in the lower right corner, so the buttons stand above it.
    x, y = (width - 7.9, height - 19.0) if on_its_side else (width - 10.5, height - 11.5)
    disc, rim = glyphs.button(px_per_mm), glyphs.button_rim(px_per_mm)
    for glyph in (glyphs.camera, glyphs.torch):
        sheet.paint(disc, x, y, 0.5, _SHADE)
        sheet.paint(disc, x, y, 0.12)
        sheet.paint(rim, x, y, 0.3)
        sheet.paint(glyph(px_per_mm), x, y, 0.96)
        y -= glyphs.BUTTON_MM + 3
    return sheet.image
