"""The controls and status symbols, drawn in millimetres as coverage masks."""

import math

from PIL import Image, ImageDraw

BUTTON_MM = 9.0
_SUPERSAMPLING = 4


class _Mask:
    """A mask with its origin in the middle and y down."""

    def __init__(self, width_mm: float, height_mm: float, px_per_mm: float) -> None:
        self._factor = max(_SUPERSAMPLING, math.ceil(48 / px_per_mm))
        self._scale = px_per_mm * self._factor
        width, height = ((math.ceil(mm * px_per_mm) + 2) * self._factor for mm in (width_mm, height_mm))
        self._image = Image.new("L", (width, height))
        self._draw = ImageDraw.Draw(self._image)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return round(self._image.width / 2 + x * self._scale), round(self._image.height / 2 + y * self._scale)

    def box(self, x: float, y: float, width: float, height: float, radius: float, level: int = 255) -> None:
        corners = self._at(x - width / 2, y - height / 2), self._at(x + width / 2, y + height / 2)
        self._draw.rounded_rectangle(corners, radius * self._scale, fill=level)

    def disc(self, x: float, y: float, radius: float, level: int = 255) -> None:
        self._draw.circle(self._at(x, y), radius * self._scale, fill=level)

    def wedge(self, x: float, y: float, radius: float, half_angle_deg: float, level: int = 255) -> None:
        corners = self._at(x - radius, y - radius), self._at(x + radius, y + radius)
        self._draw.pieslice(corners, 270 - half_angle_deg, 270 + half_angle_deg, fill=level)

    def symmetric(self, right_side: list[tuple[float, float]]) -> None:
        outline = right_side + [(-x, y) for x, y in reversed(right_side)]
        self._draw.polygon([self._at(x, y) for x, y in outline], fill=255)

    def image(self) -> Image.Image:
        return self._image.reduce(self._factor)


def button(px_per_mm: float) -> Image.Image:
    mask = _Mask(BUTTON_MM, BUTTON_MM, px_per_mm)
    mask.disc(0, 0, BUTTON_MM / 2)
    return mask.image()


def button_rim(px_per_mm: float) -> Image.Image:
    """A hairline that thickens toward the top, as where light catches the edge of glass."""
    mask = _Mask(BUTTON_MM, BUTTON_MM, px_per_mm)
    mask.disc(0, 0, BUTTON_MM / 2)
    mask.disc(0, 0.03, BUTTON_MM / 2 - 0.1, level=0)
    return mask.image()


def torch(px_per_mm: float) -> Image.Image:
    mask = _Mask(BUTTON_MM, BUTTON_MM, px_per_mm)
    mask.box(0, -1.9, 2.0, 0.46, 0.18)
    mask.symmetric([(1.0, -1.45), (0.99, -1.15), (0.9, -0.88), (0.68, -0.55), (0.6, -0.25)])
    mask.box(0, 0.7, 1.2, 2.9, 0.4)
    mask.box(0, 0.35, 0.42, 0.95, 0.2, level=0)
    return mask.image()


def camera(px_per_mm: float) -> Image.Image:
    mask = _Mask(BUTTON_MM, BUTTON_MM, px_per_mm)
    mask.box(0, 0.15, 4.2, 2.8, 0.6)
    mask.symmetric([(0.55, -1.72), (0.72, -1.66), (1.0, -1.32), (1.2, -1.2)])
    mask.disc(0, 0.15, 0.98, level=0)
    mask.disc(0, 0.15, 0.68)
    mask.disc(1.45, -0.6, 0.19, level=0)
    return mask.image()


def home_indicator(length_mm: float, px_per_mm: float) -> Image.Image:
    mask = _Mask(length_mm, 0.9, px_per_mm)
    mask.box(0, 0, length_mm, 0.85, 0.42)
    return mask.image()


def status(px_per_mm: float) -> Image.Image:
    """Signal, wireless network and battery, in a row."""
    mask = _Mask(13.4, 2.4, px_per_mm)
    for step, radius in enumerate((2.1, 1.66, 1.38, 0.94, 0.66)):
        mask.wedge(-0.7, 1.05, radius, 45 + 5 * (step % 2), level=0 if step % 2 else 255)
    for bar in range(4):
        height = 0.75 + 0.42 * bar
        mask.box(-6.1 + 0.82 * bar, 1 - height / 2, 0.54, height, 0.16)
    mask.box(3.9, 0, 4.1, 2.1, 0.66, level=120)
    mask.box(3.9, 0, 3.76, 1.76, 0.5, level=0)
    mask.box(3.9, 0, 3.44, 1.44, 0.36)
    mask.box(6.22, 0, 0.22, 0.7, 0.1, level=140)
    return mask.image()
