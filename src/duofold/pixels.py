"""How a frame lies in arrays, on its way into the renderer and from there to the writers."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

# "rgba" is (h, w, 4). "yuv420p" is (h · 3/2, w) in limited-range BT.709, and "yuva420p" has h rows of alpha below that.
# Alpha is straight.
PixelFormat = Literal["rgba", "yuv420p", "yuva420p"]


def planes_of(frame: Pixels, pixel_format: PixelFormat) -> list[tuple[Pixels, int]]:
    """Views of each plane in order, with the pixels from one of its samples to the next."""
    if pixel_format == "rgba":
        return [(frame, 1)]
    rows = len(frame) * 2 // (3 if pixel_format == "yuv420p" else 5)
    luma, chroma, alpha = np.split(frame, [rows, rows * 3 // 2])
    blue, red = chroma.reshape(2, rows // 2, -1)
    return [(luma, 1), (blue, 2), (red, 2), *[(alpha, 1)] * (pixel_format == "yuva420p")]


class Patch(NamedTuple):
    """Part of a picture, with the place of its top left pixel. The rows of `pixels` (h, w, 4) may be padded."""

    x: int
    y: int
    pixels: Pixels


class Planes(NamedTuple):
    """A video frame as its decoder holds it, with what makes it an upright sRGB picture of `size`.

    `planes` are Y, Cb and Cr, with the padding of their rows. `chroma_size` is without it.
    """

    planes: tuple[NDArray[np.uint8] | NDArray[np.uint16], ...]
    chroma_size: tuple[int, int]
    chroma_scale: tuple[float, float]  # its samples to one of luma's
    rgb_from_yuv: NDArray[np.float64]  # 3 × 4, on samples as fractions of their type's largest value
    stored_from_upright: NDArray[np.float64]  # 2 × 3, in pixels
    size: tuple[int, int]
