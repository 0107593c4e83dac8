"""A decoded frame's own planes, for a GPU to convert and scale."""

from functools import cache
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from duofold.media.inputs.fitting import UnitRect
from duofold.media.inputs.scaler import Orientation
from duofold.pixels import Planes

_FORMATS = {f"yuv{kind}p{depth}" for kind in (420, 422, 444) for depth in ("", "10le", "12le")}
_FORMATS |= {f"yuvj{kind}p" for kind in (420, 422, 444)}
_FULL_RANGE = 2
# The shares of red and blue in luma, by the matrix's number in ITU-T H.273.
_LUMA_SHARES = {1: (0.2126, 0.0722), 5: (0.299, 0.114), 6: (0.299, 0.114), 9: (0.2627, 0.0593)}


def planes_of(frame: av.VideoFrame, orientation: Orientation, crop: UnitRect, turns: int) -> Planes | None:
    """The upright frame's `crop`, turned anticlockwise `turns` times more. None unless it is planar YUV."""
    if frame.format.name not in _FORMATS or frame.colorspace not in _LUMA_SHARES:
        return None
    bits = frame.format.components[0].bits
    kind = np.uint8 if bits == 8 else np.uint16
    planes: tuple[NDArray[Any], ...] = tuple(
        np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1) for plane in frame.planes
    )
    is_full = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
    x, y, width, height = orientation.stored_pixels(crop, frame)
    turned = orientation._replace(turns=(orientation.turns + turns) % 4)
    size = (height, width) if turned.turns % 2 else (width, height)
    origin, right, down = (turned.stored((u, v, u, v))[:2] for u, v in ((0, 0), (1, 0), (0, 1)))
    axes = (np.subtract([right, down], origin) * (width, height)).T / size
    stored_from_upright = np.column_stack([axes, np.multiply(origin, (width, height)) + (x, y)])  # noqa: RUF005
    chroma = frame.planes[1].width, frame.planes[1].height
    scale = chroma[0] / frame.width, chroma[1] / frame.height
    return Planes(planes, chroma, scale, _rgb_from_yuv(frame.colorspace, bits, is_full), stored_from_upright, size)


@cache
def _rgb_from_yuv(matrix: int, bits: int, is_full: bool) -> NDArray[np.float64]:
    red, blue = _LUMA_SHARES[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    differences = ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)
    step = 2 ** (bits - 8)
    ranges = np.full(3, 2**bits - 1) if is_full else np.array([219, 224, 224]) * step
    rgb_from_codes = np.linalg.inv(np.array([luma, *differences]) * ranges[:, None])
    zero = np.array([0 if is_full else 16, 128, 128]) * step
    return np.column_stack([rgb_from_codes * (255 if bits == 8 else 65535), -rgb_from_codes @ zero])
