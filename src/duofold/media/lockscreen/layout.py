"""Where the date, clock and controls lie on a display. Lengths are in millimetres."""

import math
from typing import NamedTuple

from PIL import Image, ImageFilter, ImageOps, ImageStat

from duofold.media.lockscreen import symbols, text
from duofold.model.device import Display

_Rgb = tuple[int, int, int]
_Shadow = tuple[tuple[float, float], ...]  # its layers, as (opacity, standard deviation)

_WHITE = (255, 255, 255)
_NAVY = (14, 20, 56)
_CLOCK_SHADOW = ((0.36, 2.4), (0.16, 0.35))
_SMALL_SHADOW = ((0.6, 1.5), (0.5, 0.25))  # thin strokes need a denser one
_BRIGHT_LEVEL = 170  # over a wallpaper that is brighter than this, text and symbols are dark


class _Layout(NamedTuple):
    """`status` is from the top left corner and `buttons` from the bottom right. `date_y` is a part of the height."""

    status: tuple[float, float]
    buttons: tuple[float, float]
    home_length: float
    date_y: float
    date_em: float
    clock_em: float


_INNER = _Layout((15.0, 7.0), (10.5, 11.5), 38, 0.135, 4.6, 29.0)
_COVER = _Layout((13.0, 7.9), (10.5, 11.5), 26, 0.17, 4.2, 24.0)
# On its side, a cover has its camera at the right edge. The buttons stand above one that is in the corner, and on a
# narrow cover, where they would reach one that is half way up, beside it.
_COVER_ON_ITS_SIDE = _Layout((12.5, 6.0), (7.9, 19.0), 26, 0.16, 3.8, 19.0)
_NARROW_COVER_ON_ITS_SIDE = _COVER_ON_ITS_SIDE._replace(buttons=(15.5, 11.5))
_NARROW_COVER_MM = 76


class _Canvas:
    """A transparent picture, addressed in millimetres from the top left corner of the display's part of it."""

    def __init__(self, size: tuple[int, int], left_px: float, px_per_mm: float, behind: Image.Image | None) -> None:
        self.image = Image.new("RGBA", size, (*_NAVY, 0))
        self._behind = (behind or Image.new("L", (1, 1))).convert("L")
        self._left_px = left_px
        self._px_per_mm = px_per_mm

    def colour_over(self, x: float, y: float, width: float, height: float) -> _Rgb:
        """The colour that shows on the wallpaper in a box with its middle at (x, y)."""
        across, down = (small / full for small, full in zip(self._behind.size, self.image.size, strict=True))
        left, right = ((self._left_px + (x + side * width) * self._px_per_mm) * across for side in (-0.5, 0.5))
        top, bottom = ((y + side * height) * self._px_per_mm * down for side in (-0.5, 0.5))
        part = self._behind.crop((int(left), int(top), int(right) + 1, min(int(bottom) + 1, self._behind.height)))
        return _NAVY if ImageStat.Stat(part).mean[0] > _BRIGHT_LEVEL else _WHITE

    def paste(self, picture: Image.Image, x: float, y: float) -> None:
        """Composite an RGBA picture with its middle at (x, y)."""
        left = math.floor(self._left_px + x * self._px_per_mm - picture.width / 2 + 0.5)
        top = math.floor(y * self._px_per_mm - picture.height / 2 + 0.5)
        self.image.alpha_composite(picture, (left, top))

    def fill(self, mask: Image.Image, x: float, y: float, colour: _Rgb, opacity: float = 1.0) -> None:
        picture = Image.new("RGBA", mask.size, colour)
        picture.putalpha(mask.point([round(level * opacity) for level in range(256)]))
        self.paste(picture, x, y)

    def drop_shadow(self, mask: Image.Image, x: float, y: float, shadow: _Shadow) -> None:
        for opacity, sigma in shadow:
            sigma_px = sigma * self._px_per_mm
            factor = max(1, int(sigma_px / 3))
            padded = ImageOps.expand(mask, math.ceil(3 * sigma_px))
            soft = padded.reduce(factor).filter(ImageFilter.GaussianBlur(sigma_px / factor))
            box = (0, 0, padded.width / factor, padded.height / factor)
            self.fill(soft.resize(padded.size, Image.Resampling.BILINEAR, box), x, y + sigma / 4, _NAVY, opacity)


def overlay(
    size: tuple[int, int],
    *,
    display: Display,
    is_cover: bool = False,
    clock: str,
    date: str,
    window: tuple[float, float] = (0.0, 1.0),
    behind: Image.Image | None = None,
) -> Image.Image:
    """The date, clock and controls as an RGBA picture of `size` with straight alpha.

    They are laid out for `display`, upright or on its side, which shows the part `window` of the picture's width.
    `behind` is the wallpaper at any size, which decides whether they are white with a shadow, or dark.
    """
    clock_line, date_line = text.shape(clock, "time"), text.shape(date, "date")
    width_px, height_px = (window[1] - window[0]) * size[0], size[1]
    short_px, long_px = sorted((width_px, height_px))
    short, long = sorted((display.width, display.height))
    px_per_mm = min(short_px / short, long_px / long)
    width, height = width_px / px_per_mm, height_px / px_per_mm
    layout = _COVER if is_cover else _INNER
    if is_cover and width > height:
        layout = _NARROW_COVER_ON_ITS_SIDE if short < _NARROW_COVER_MM else _COVER_ON_ITS_SIDE
    canvas = _Canvas(size, window[0] * size[0], px_per_mm, behind)

    home = symbols.home_indicator(min(layout.home_length, 0.35 * width), px_per_mm)
    for mask, (x, y) in ((symbols.status(px_per_mm), layout.status), (home, (width / 2, height - 2.2))):
        colour = canvas.colour_over(x, y, mask.width / px_per_mm, mask.height / px_per_mm)
        canvas.drop_shadow(mask, x, y, _SMALL_SHADOW if colour == _WHITE else ())
        canvas.fill(mask, x, y, colour)

    baseline = layout.date_y * height
    max_width_px = (width - 2 * (22 if width > height else 7)) * px_per_mm
    colour = canvas.colour_over(width / 2, baseline + 0.4 * layout.clock_em, 2 * layout.clock_em, layout.clock_em)

    def place(picture: Image.Image, top: float, shadow: _Shadow) -> None:
        y = top + picture.height / 2 / px_per_mm
        canvas.drop_shadow(picture.getchannel("A"), width / 2, y, shadow if colour == _WHITE else ())
        canvas.paste(picture, width / 2, y)

    if clock_line:
        picture, _ = text.rasterise(clock_line, layout.clock_em * px_per_mm, max_width_px, colour)
        place(picture, baseline + 0.8 * layout.date_em, _CLOCK_SHADOW)
    if date_line:
        picture, baseline_px = text.rasterise(date_line, layout.date_em * px_per_mm, max_width_px, colour)
        place(picture, baseline - baseline_px / px_per_mm, _SMALL_SHADOW)

    x, y = width - layout.buttons[0], height - layout.buttons[1]
    disc, rim = symbols.button(px_per_mm), symbols.button_rim(px_per_mm)
    for symbol in (symbols.camera, symbols.torch):
        canvas.fill(disc, x, y, _NAVY, 0.5)
        canvas.fill(disc, x, y, _WHITE, 0.12)
        canvas.fill(rim, x, y, _WHITE, 0.3)
        canvas.fill(symbol(px_per_mm), x, y, _WHITE, 0.96)
        y -= symbols.BUTTON_MM + 3
    return canvas.image
