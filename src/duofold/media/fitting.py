"""How a picture of any shape meets a display: cropped, or whole over a matching ground. It is never stretched."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from duofold.model import device

Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the width and height
Pixels = NDArray[np.uint8]

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
MOST_CROPPED = 0.1
TALL = 0.8  # a picture narrower than this, width over height, is taken for a phone's
SAME_SHAPE = 0.01
CARD_SCALE = 0.92
CARD_RADIUS = 0.07  # of the card's width: well inside what a phone's own corners hide
GROUND_HEIGHT = 96  # the ground is smooth, so it is worked out this small


class Layout(NamedTuple):
    """The `crop` of the picture goes to `place` on the display. A `card` has round corners and a shadow."""

    crop: Box = WHOLE
    place: Box = WHOLE
    card: bool = False

    def pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """`place` on a display of `size`, as x, y, width and height."""
        left, top, right, bottom = (round(share * side) for share, side in zip(self.place, size * 2, strict=True))
        x, y = min(left, size[0] - 1), min(top, size[1] - 1)
        return x, y, max(1, right - x), max(1, bottom - y)


def lay_out(aspect: float, display_aspect: float, fit: str, window: tuple[float, float] = (0.0, 1.0)) -> Layout:
    """`window` is the part of the display's width where a tall picture belongs."""
    lost = loss(aspect, display_aspect)
    if fit == "crop" or lost <= (MOST_CROPPED + 1e-9 if fit == "auto" else 0.001):
        return Layout(crop=_centred(display_aspect / aspect))
    if aspect >= TALL:
        return Layout(place=_centred(aspect / display_aspect))
    left, right = window
    if window != (0.0, 1.0) and loss(aspect, device.COVER.aspect) <= SAME_SHAPE:
        return Layout(place=(left, 0.0, right if right < 0.99 else 1.0, 1.0))
    x0, y0, x1, y1 = _centred(aspect / (display_aspect * (right - left)), CARD_SCALE)
    return Layout(place=(left + x0 * (right - left), y0, left + x1 * (right - left), y1), card=True)


def loss(aspect: float, other: float) -> float:
    """The share of a picture that is lost in cropping it from one aspect to the other."""
    return 1 - min(aspect / other, other / aspect)


def compose(picture: Pixels, layout: Layout, size: tuple[int, int]) -> Pixels:
    """`picture`, already scaled for its place, on a display of `size`. Both are (h, w, 4)."""
    if picture.shape[1::-1] == size:
        return picture
    x, y, width, height = layout.pixels(size)
    ground = Image.fromarray(_ground(picture, layout, size[0] / size[1]))
    display = np.frombuffer(bytearray(ground.resize(size, Image.Resampling.BILINEAR).tobytes("raw", "RGBX")), np.uint8)
    display = display.reshape(size[1], size[0], 4)
    place = display[y : y + height, x : x + width]
    corners = _corners(width, height) if layout.card else []
    behind = [place[where].astype(np.float32) for where, _ in corners]
    place[:] = picture
    for (where, cover), ground_there in zip(corners, behind, strict=True):
        place[where] = ground_there + cover * (picture[where] - ground_there) + 0.5
    return display


def _centred(ratio: float, scale: float = 1.0) -> Box:
    """The largest centred box whose aspect is `ratio` times its frame's, shrunk by `scale`."""
    width, height = scale * min(1.0, ratio), scale * min(1.0, 1 / ratio)
    return (1 - width) / 2, (1 - height) / 2, (1 + width) / 2, (1 + height) / 2


def _ground(picture: Pixels, layout: Layout, display_aspect: float) -> Pixels:
    """The picture's colours, blurred past recognition. Beside a plain edge it is that edge's colour, with no seam."""
    size = round(GROUND_HEIGHT * display_aspect), GROUND_HEIGHT
    step = max(1, min(picture.shape[:2]) // 64)
    small = Image.fromarray(picture[::step, ::step, :3]).resize(size, Image.Resampling.BOX)
    ground = np.asarray(small.filter(ImageFilter.GaussianBlur(GROUND_HEIGHT / 6)), np.float32)
    if layout.card or layout.place[0] + layout.place[2] > 1.001:
        # The ground moves toward a middle grey, so that a white or a black app stands apart from it.
        mean = ground.mean(axis=(0, 1))
        ground = mean + 1.5 * (ground - mean)
        ground = 0.8 * (ground + 0.8 * (ground - ground.mean(axis=2, keepdims=True))) + 24
        ground *= _shadow(layout, size)
    else:
        beside = layout.place[0] > layout.place[1]
        edges = (picture[:, 0], picture[:, -1]) if beside else (picture[0], picture[-1])
        for half, edge in zip(np.array_split(ground, 2, axis=int(beside)), edges, strict=True):
            plain = np.median(edge[:, :3], axis=0)
            # This changes smoothly with the picture, so the ground of a recording does not flicker.
            busy = np.clip(np.median(np.abs(edge[:, :3] - plain)) / 6, 0, 1)
            half += (1 - busy) * (plain - half)
    return np.rint(ground).clip(0, 255).astype(np.uint8)


@lru_cache(maxsize=4)
def _shadow(layout: Layout, size: tuple[int, int]) -> NDArray[np.float32]:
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
    cover = np.clip(radius + 0.5 - np.hypot(inward, inward[:, None]), 0, 1)[..., None]
    ends = ((slice(radius), 1), (slice(-radius, None), -1))
    return [((rows, columns), cover[::down, ::across]) for rows, down in ends for columns, across in ends]
