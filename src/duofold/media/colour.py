"""From a file's own colours to sRGB, whether it gives an ICC profile or H.273 code points."""

import struct
from functools import cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms

PQ, HLG = 16, 18
# The xy of red, green and blue, for each code whose gamut is wider than sRGB's. All have the white D65.
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
_D65 = np.array([0.3127, 0.3290, 0.3583]) / 0.3290
_D50 = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)


class CodePoints(NamedTuple):
    """Colour primaries and transfer function as ITU-T H.273 numbers them: video tags, `cICP` and `nclx`."""

    primaries: int
    transfer: int

    @property
    def hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def wide(self) -> bool:
        return self.primaries in _WIDE_PRIMARIES


def from_profile(image: Image.Image, profile: bytes) -> Image.Image:
    """`image` (RGB, L or CMYK) as sRGB. Raises `OSError` or `PyCMSError` if the profile does not suit it."""
    return _transform(profile, image.mode, "RGB").apply(image)


def from_wide_gamut(image: Image.Image, primaries: int) -> Image.Image:
    """`image` (RGB or RGBA) as sRGB. Screens show every standard-range transfer with the sRGB curve, so it is kept."""
    return _transform(_matrix_profile(primaries), image.mode, image.mode).apply(image)


def tone_mapping(tags: CodePoints) -> list[tuple[str, str]]:
    """The FFmpeg filters that bring an HDR frame to sRGB."""
    primaries = tags.primaries if tags.primaries in (1, 12) else 9
    source = f"in_primaries={primaries}:in_transfer={tags.transfer}"
    return [("scale", f"{source}:out_primaries=bt709:out_transfer=iec61966-2-1:intent=perceptual")]


@cache
def _transform(profile: bytes, source_mode: str, target_mode: str) -> ImageCms.ImageCmsTransform:
    return ImageCms.buildTransform(
        ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB"), source_mode, target_mode
    )


def _matrix_profile(primaries: int) -> bytes:
    """The smallest ICC profile with these primaries and the sRGB curve."""
    xyz = np.array([(x, y, 1 - x - y) for x, y in _WIDE_PRIMARIES[primaries]]).T
    d50_from_d65 = np.linalg.inv(_BRADFORD) @ np.diag((_BRADFORD @ _D50) / (_BRADFORD @ _D65)) @ _BRADFORD
    colourants = (d50_from_d65 @ (xyz * np.linalg.solve(xyz, _D65))).T

    def fixed(numbers: object) -> bytes:
        return bytes(np.rint(np.asarray(numbers) * 65536).astype(">i4"))

    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(_D50)}
    for channel, colourant in zip((b"r", b"g", b"b"), colourants, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(colourant)
        tags[channel + b"TRC"] = b"para" + struct.pack(">IHH", 0, 3, 0) + fixed(_SRGB_CURVE)
    table, end = b"", 132 + 12 * len(tags)
    for name, body in tags.items():
        table += struct.pack(">4sII", name, end, len(body))
        end += len(body)
    header = struct.pack(">I4xI12s12x4s28x12s48xI", end, 4 << 24, b"mntrRGB XYZ ", b"acsp", fixed(_D50), len(tags))
    return header + table + b"".join(tags.values())
