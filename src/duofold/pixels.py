"""How a frame lies in an array, between the renderer and the writers."""

from typing import Literal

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
