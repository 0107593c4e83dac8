"""Where the date, clock and controls lie on each display. Lengths are in millimetres."""

import math

from PIL import Image, ImageFilter, ImageOps, ImageStat

from duofold.media.lockscreen import glyphs
from duofold.media.lockscreen.lettering import lettering, one_line
from duofold.model.device import DUO

_WHITE = (255, 255, 255)
_SHADE = (14, 20, 56)
# A shadow's layers, as (opacity, blur). Thin strokes need a denser one.
_CLOCK_SHADOW = ((0.36, 2.4), (0.16, 0.35))
_SMALL_SHADOW = ((0.6, 1.5), (0.5, 0.25))
_PALE = 170  # a wallpaper that is brighter than this under a mark takes dark ink


class _Sheet:
    """A transparent picture, addressed in millimetres from the top left corner of the display's part of it."""

    def __init__(self, size: tuple[int, int], left_px: float, px_per_mm: float, behind: Image.Image | None) -> None:
        self.image = Image.new("RGBA", size, (*_SHADE, 0))
        self._behind = (behind or Image.new("L", (1, 1))).convert("L")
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

    def is_pale(self, x: float, y: float, width: float, height: float) -> bool:
        """Whether the wallpaper is, in a box with its middle at (x, y)."""
        across, down = (small / full for small, full in zip(self._behind.size, self.image.size, strict=True))
        left, right = ((self._left_px + (x + side * width) * self._px_per_mm) * across for side in (-0.5, 0.5))
        top, bottom = ((y + side * height) * self._px_per_mm * down for side in (-0.5, 0.5))
        part = self._behind.crop((int(left), int(top), int(right) + 1, min(int(bottom) + 1, self._behind.height)))
        return ImageStat.Stat(part).mean[0] > _PALE

    def mark(self, mask: Image.Image, x: float, y: float, shadow: tuple[tuple[float, float], ...], pale: bool) -> None:
        """A white shape over its soft shadow, or a dark one if the wallpaper is `pale`."""
        for opacity, blur in () if pale else shadow:
            self._shadow(mask, x, y, opacity, blur)
        self.paint(mask, x, y, *((0.9, _SHADE) if pale else (1.0, _WHITE)))

    def _shadow(self, mask: Image.Image, x: float, y: float, opacity: float, blur: float) -> None:
        blur_px = blur * self._px_per_mm
        factor = max(1, int(blur_px / 3))
        padded = ImageOps.expand(mask, math.ceil(3 * blur_px))
        soft = padded.reduce(factor).filter(ImageFilter.GaussianBlur(blur_px / factor))
        soft = soft.resize(
            padded.size, Image.Resampling.BILINEAR, (0, 0, padded.width / factor, padded.height / factor)
        )
        self.paint(soft, x, y + blur / 4, opacity, _SHADE)


def overlay(
    size: tuple[int, int],
    *,
    clock: str,
    date: str,
    window: tuple[float, float] = (0.0, 1.0),
    behind: Image.Image | None = None,
) -> Image.Image:
    """The date, clock and controls as an RGBA picture of `size` with straight alpha.

    They are laid out for the display that shows the part `window` of the picture's width. That is the cover if the
    window is clearly narrower than the picture or has the cover's shape, upright or on its side; else the inner one.
    `behind` is the wallpaper at any size, which decides between white and dark ink.
    """
    clock, date = one_line(clock, "time"), one_line(date, "date")
    width_px, height_px = (window[1] - window[0]) * size[0], size[1]
    short_px, long_px = sorted((width_px, height_px))
    is_cover = window[1] - window[0] < 0.75 or (
        abs(long_px / short_px - 1 / DUO.cover.aspect) < abs(long_px / short_px - DUO.inner.aspect)
    )
    display = DUO.cover if is_cover else DUO.inner
    short, long = sorted((display.width, display.height))
    px_per_mm = min(short_px / short, long_px / long)
    width, height = width_px / px_per_mm, height_px / px_per_mm
    on_its_side = is_cover and width > height
    sheet = _Sheet(size, window[0] * size[0], px_per_mm, behind)

    status_at = (12.5, 6.0) if on_its_side else (13.0, 7.9) if is_cover else (15.0, 7.0)
    sheet.mark(glyphs.status(px_per_mm), *status_at, _SMALL_SHADOW, sheet.is_pale(*status_at, 12, 2))
    home_at, home_length = (width / 2, height - 2.2), 26 if is_cover else 38
    home = glyphs.home_indicator(home_length, px_per_mm)
    sheet.mark(home, *home_at, _SMALL_SHADOW, sheet.is_pale(*home_at, home_length, 1))

    date_em, clock_em = (3.8, 19.0) if on_its_side else (4.2, 24.0) if is_cover else (4.6, 29.0)
    date_baseline = height * (0.16 if on_its_side else 0.17 if is_cover else 0.135)
    text_width_px = (width - 2 * (22 if width > height else 7)) * px_per_mm
    pale = sheet.is_pale(width / 2, date_baseline + 0.4 * clock_em, 2 * clock_em, clock_em)
    if clock:
        mask, _ = lettering(clock, clock_em * px_per_mm, text_width_px)
        sheet.mark(mask, width / 2, date_baseline + 0.8 * date_em + mask.height / 2 / px_per_mm, _CLOCK_SHADOW, pale)
    if date:
        mask, ascent_px = lettering(date, date_em * px_per_mm, text_width_px)
        sheet.mark(mask, width / 2, date_baseline + (mask.height / 2 - ascent_px) / px_per_mm, _SMALL_SHADOW, pale)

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
