"""Fits a picture of any shape to a display: cropped, or padded with a matching background, but never stretched."""

from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from duofold.media.inputs.bands import fill_in_bands
from duofold.media.inputs.keyboard import keyboard
from duofold.pixels import Pixels

UnitRect = tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the width and height
Levels = NDArray[np.float32]  # colours from 0 to 255, or weights on them

WHOLE: UnitRect = (0.0, 0.0, 1.0, 1.0)
MAX_CROP = 0.1  # the fraction of a picture that automatic fitting may cut off
PHONE_ASPECT = 0.8  # width over height; a narrower picture is treated as a phone's screenshot
PAGE_ASPECT = 1 / 3  # no phone is narrower, so such a picture is a scrolling page, captured whole
PHONE_WIDTH = 1700  # pixels; no phone is wider, so such a page is a tablet's or a desktop's
PAGE_CARD_ASPECT = 11 / 16  # of the part of such a page that a wide display shows
ASPECT_TOLERANCE = 0.01
CARD_SCALE = 0.92
CARD_RADIUS = 0.07  # of the card's width: well inside what a phone's own corners hide
BACKGROUND_HEIGHT = 96  # pixels; it is smooth, so it is computed this small and then enlarged


class Matte(NamedTuple):
    """The grey level behind a picture with transparency. `artwork` is a picture with an outline, such as a logo."""

    grey: int
    artwork: bool


class Layout(NamedTuple):
    """The `crop` of the picture goes to `place` on the display.

    A `flat` picture is padded by extending its edges. A `panel` casts a shadow on a blurred copy of itself, and a
    `card` is a panel with round corners. With a `matte`, the padding is plain and of that grey level. A `lid` lies
    above a keyboard.
    """

    crop: UnitRect = WHOLE
    place: UnitRect = WHOLE
    style: Literal["flat", "panel", "card", "lid"] = "flat"
    matte: int | None = None

    def pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """`place` on a display of `size`, as x, y, width and height."""
        left, top, right, bottom = (round(fraction * side) for fraction, side in zip(self.place, size * 2, strict=True))
        x, y = min(left, size[0] - 1), min(top, size[1] - 1)
        return x, y, max(1, right - x), max(1, bottom - y)

    def snapped(self, size: tuple[int, int]) -> Layout:
        """Ends a cropped picture on a whole row of pixels, by cropping it further, so that its scale is kept."""
        (left, top, right, bottom), end = self.crop, self.place[3]
        if self.style != "lid" or self.crop == WHOLE or end == 1:
            return self
        whole_rows = int(end * size[1]) / size[1]
        crop = (left, top, right, top + (bottom - top) * whole_rows / end)
        return self._replace(crop=crop, place=(*self.place[:3], whole_rows))


def lay_out(
    size: tuple[float, float],
    display_aspect: float,
    fit: str,
    window: tuple[float, float] = (0.0, 1.0),
    *,
    pose: str | None = None,
    matte: Matte | None = None,
) -> Layout:
    """`size` is the picture's, in pixels. `window` is the part of the display's width where a tall picture belongs.

    `pose` is given for the display that `laptop` or `tent` turns on its side.
    """
    aspect, (left, right) = size[0] / size[1], window
    has_window, window_aspect = window != (0.0, 1.0), display_aspect * (right - left)
    if aspect**2 > window_aspect * display_aspect:  # nearer the whole display's shape than the window's
        has_window, window = False, (0.0, 1.0)
    if matte and matte.artwork and fit != "crop":  # whole, and clear of the display's edges and round corners
        return Layout(
            place=_inset(aspect, display_aspect, window if aspect < PHONE_ASPECT else (0.0, 1.0)), matte=matte.grey
        )
    if pose and fit == "auto" and crop_loss(aspect, display_aspect) > MAX_CROP:
        if aspect < display_aspect:
            return Layout(_top(aspect, display_aspect))
        if pose == "laptop":
            return _lid(aspect, 2 * display_aspect)
    if aspect < PAGE_ASPECT and fit != "pad":
        fills = fit == "crop" or (display_aspect < 1 and not has_window) or size[0] > PHONE_WIDTH
        shown = display_aspect if fills else window_aspect if has_window else PAGE_CARD_ASPECT
        top = _top(aspect, shown)
        return Layout(top) if fills else Layout(top, _inset(shown, display_aspect, window), "card")
    lost = crop_loss(aspect, display_aspect)
    if fit == "crop" or lost <= (MAX_CROP + 1e-9 if fit == "auto" else 0.001):
        return Layout(crop=_centred(display_aspect / aspect))
    if aspect >= PHONE_ASPECT:
        return Layout(place=_centred(aspect / display_aspect), matte=matte.grey if matte else None)
    grey = matte.grey if matte and matte.grey else None  # what shows on black also shows on its own glow
    if has_window and crop_loss(aspect, window_aspect) <= ASPECT_TOLERANCE:
        return Layout(place=(left, 0.0, right if right < 0.99 else 1.0, 1.0), style="panel", matte=grey)
    return Layout(place=_inset(aspect, display_aspect, window), style="card", matte=grey)


def within(outer: UnitRect, inner: UnitRect) -> UnitRect:
    """`inner`, which is in fractions of `outer`, in fractions of what `outer` lies in."""
    left, top, width, height = outer[0], outer[1], outer[2] - outer[0], outer[3] - outer[1]
    return left + inner[0] * width, top + inner[1] * height, left + inner[2] * width, top + inner[3] * height


def crop_loss(aspect: float, other: float) -> float:
    """The fraction of a picture that is lost in cropping it from one aspect to the other."""
    return 1 - min(aspect / other, other / aspect)


def sharpening_kernel(amount: float) -> list[float]:
    """3 × 3 weights, row by row."""
    line = -amount, 1 + 2 * amount, -amount
    return [across * down for down in line for across in line]


def compose(picture: Pixels, layout: Layout, size: tuple[int, int]) -> Pixels:
    """`picture`, already scaled for its place, on a display of `size`. Both are (h, w, 4)."""
    if picture.shape[1::-1] == size:
        return picture
    x, y, width, height = layout.pixels(size)
    if layout.style == "lid":
        display = np.full((size[1], size[0], 4), (0, 0, 0, 255), np.uint8)
        display[size[1] // 2 :] = keyboard((size[0], size[1] - size[1] // 2))
        display[y : y + height, x : x + width] = picture
        return display
    small = max(2, round(BACKGROUND_HEIGHT * size[0] / size[1])), BACKGROUND_HEIGHT
    background = np.full((BACKGROUND_HEIGHT, small[0], 4), 255, np.uint8)
    if layout.matte is not None:
        background[..., :3] = layout.matte
    elif layout.style == "flat":
        background[..., :3] = np.rint(_extended_edges(picture, layout, small)).clip(0, 255)
    else:
        background[..., :3] = np.rint(_glow(picture, small) * _shadow(layout, small)).clip(0, 255)
    corners = _corners(width, height) if layout.style == "card" else []
    radius = len(corners[0][1]) if corners else 0
    display = _enlarged_outside(background, size, (x, y + radius, x + width, y + height - radius))
    place = display[y : y + height, x : x + width]
    behind = [place[where].astype(np.float32) for where, _ in corners]
    place[:] = picture
    for (where, coverage), under in zip(corners, behind, strict=True):
        place[where] = under + coverage * (picture[where] - under) + 0.5
    return display


def _enlarged_outside(small: Pixels, size: tuple[int, int], hole: tuple[int, int, int, int]) -> Pixels:
    """`small` at `size`. The `hole`, given by its left, top, right and bottom, is left unset."""
    (width, height), (left, top, right, bottom) = size, hole
    image, display = Image.fromarray(small[..., :3]), np.empty((height, width, 4), np.uint8)

    def rows(x0: int, x1: int, y: int, start: int, end: int) -> Image.Image:
        box = np.array([x0, y + start, x1, y + end]) * (image.size * 2) / (size * 2)
        return image.resize((x1 - x0, end - start), Image.Resampling.BILINEAR, tuple(box))

    beside = (0, left, 0, height), (right, width, 0, height)
    for x0, x1, y0, y1 in (*beside, (left, right, 0, top), (left, right, bottom, height)):
        if x0 < x1 and y0 < y1:
            fill_in_bands(display[y0:y1, x0:x1], partial(rows, x0, x1, y0))
    return display


def _centred(ratio: float, scale: float = 1.0) -> UnitRect:
    """The largest centred rectangle whose aspect is `ratio` times its frame's, shrunk by `scale`."""
    width, height = scale * min(1.0, ratio), scale * min(1.0, 1 / ratio)
    return (1 - width) / 2, (1 - height) / 2, (1 + width) / 2, (1 + height) / 2


def _top(aspect: float, shown_aspect: float) -> UnitRect:
    """As much of a picture's top as has a wider shape."""
    return 0.0, 0.0, 1.0, aspect / shown_aspect


def _lid(aspect: float, lid_aspect: float) -> Layout:
    """A picture on the upper half of a display: filling it, or if it is much wider, whole between black bars."""
    upper = (0.0, 0.0, 1.0, 0.5)
    if crop_loss(aspect, lid_aspect) <= MAX_CROP:
        return Layout(_centred(lid_aspect / aspect), upper, "lid")
    if aspect < lid_aspect:
        return Layout(_top(aspect, lid_aspect), upper, "lid")
    return Layout(WHOLE, within(upper, _centred(aspect / lid_aspect)), "lid")


def _inset(aspect: float, display_aspect: float, window: tuple[float, float]) -> UnitRect:
    """The place for a picture in the middle of `window`, with a margin all round."""
    left, width = window[0], window[1] - window[0]
    x0, y0, x1, y1 = _centred(aspect / (display_aspect * width), CARD_SCALE)
    return left + x0 * width, y0, left + x1 * width, y1


def _extended_edges(picture: Pixels, layout: Layout, size: tuple[int, int]) -> Levels:
    """Padding that extends the picture's edges: a plain edge's colour with no seam, or a busy edge blurred."""
    beside = layout.place[0] > layout.place[1]
    background = np.empty((size[1], size[0], 3), np.float32)
    rows, source = (background.swapaxes(0, 1), picture.swapaxes(0, 1)) if beside else (background, picture)
    for half, edge in zip(np.array_split(rows, 2), (source[0, :, :3], source[-1, :, :3]), strict=True):
        plain = np.median(edge, axis=0)
        # This changes smoothly with the picture, so the padding of a recording does not flicker.
        busy = min(1.0, np.median(np.abs(edge - plain)) / 4)
        half[:] = plain + busy * (np.einsum("ij,jc->ic", _gaussian_matrix(len(edge), half.shape[1]), edge) - plain)
    return background


def _glow(picture: Pixels, size: tuple[int, int]) -> Levels:
    """The picture's colours, blurred past recognition, and drawn toward grey so that any app stands apart from them."""
    step = max(1, min(picture.shape[:2]) // 96)
    small = np.asarray(Image.fromarray(picture[::step, ::step, :3]).resize((12, 12), Image.Resampling.BOX), np.float32)
    glow = _gaussian_matrix(12, size[1]) @ np.moveaxis(small, 2, 0) @ _gaussian_matrix(12, size[0]).T
    glow += 0.5 * (glow - glow.mean(axis=(1, 2), keepdims=True))
    tint = glow - glow.mean(axis=0)
    glow += tint * (1 - np.abs(tint).max(axis=0).mean() / 40).clip(-0.1, 1)  # a faint tint deepens; a strong one dulls
    return np.asarray(np.moveaxis(0.78 * glow + 26, 0, 2))


@lru_cache(maxsize=8)
def _gaussian_matrix(source: int, target: int) -> Levels:
    """The (target, source) matrix that resamples a line through a Gaussian a sixth of its length."""
    distance = (np.arange(target)[:, None] + 0.5) / target - (np.arange(source) + 0.5) / source
    weights = np.exp(-0.5 * (6 * distance) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


@lru_cache(maxsize=4)
def _shadow(layout: Layout, size: tuple[int, int]) -> Levels:
    x, y, width, height = layout.pixels(size)
    shape = Image.new("L", size)
    shape.paste(255, (x, y + 1, x + width, y + height + 1))
    return 1 - np.asarray(shape.filter(ImageFilter.GaussianBlur(2)), np.float32)[..., None] * np.float32(0.3 / 255)


@lru_cache(maxsize=4)
def _corners(width: int, height: int) -> list[tuple[tuple[slice, slice], NDArray[np.float64]]]:
    """Each corner's square, with how much of each of its pixels the card covers."""
    radius = int(CARD_RADIUS * min(width, height))
    if not radius:
        return []
    inward = radius - np.arange(radius) - 0.5
    coverage = np.clip(radius + 0.5 - np.hypot(inward, inward[:, None]), 0, 1)[..., None]
    ends = ((slice(radius), 1), (slice(-radius, None), -1))
    return [((rows, columns), coverage[::down, ::across]) for rows, down in ends for columns, across in ends]
