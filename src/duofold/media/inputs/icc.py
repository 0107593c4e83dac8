"""ICC profiles: one written from primaries and a curve, and LittleCMS's transform from any to sRGB."""

import struct
from functools import lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import ImageCms

Chromaticities = tuple[float, ...]  # x and y of white, red, green and blue, in the order of PNG's `cHRM`
Curve = tuple[float, float, float, float, float]  # ICC's g, a, b, c, d: light is (a·x + b)^g from d up, and c·x below

SRGB_CURVE: Curve = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
_D50 = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def power_curve(gamma: float) -> Curve:
    return gamma, 1.0, 0.0, 0.0, 0.0


def xyz_from_rgb(chromaticities: Chromaticities) -> NDArray[np.float64]:
    """The matrix from linear RGB to XYZ, adapted to the white D50 as in a profile."""
    white, *primaries = (np.array([x, y, 1 - x - y]) for x, y in np.reshape(chromaticities, (4, 2)))
    white, columns = white / white[1], np.transpose(primaries)
    d50_from_white = np.linalg.inv(_BRADFORD) @ np.diag((_BRADFORD @ _D50) / (_BRADFORD @ white)) @ _BRADFORD
    return np.asarray(d50_from_white @ (columns * np.linalg.solve(columns, white)))


def matrix_profile(chromaticities: Chromaticities, curve: Curve = SRGB_CURVE) -> bytes:
    """The smallest RGB profile with these primaries and this curve."""

    def fixed(numbers: object) -> bytes:
        return bytes(np.rint(np.asarray(numbers) * 65536).astype(">i4"))

    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(_D50)}
    for channel, colourant in zip((b"r", b"g", b"b"), xyz_from_rgb(chromaticities).T, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(colourant)
        tags[channel + b"TRC"] = b"para" + struct.pack(">IHH", 0, 3, 0) + fixed(curve)
    table, end = b"", 132 + 12 * len(tags)
    for name, body in tags.items():
        table += struct.pack(">4sII", name, end, len(body))
        end += len(body)
    header = struct.pack(">I4xI12s12x4s28x12s48xI", end, 4 << 24, b"mntrRGB XYZ ", b"acsp", fixed(_D50), len(tags))
    return header + table + b"".join(tags.values())


def mode_of(profile: bytes) -> str:
    """The Pillow mode of the pixels that `profile` describes."""
    return {b"GRAY": "L", b"CMYK": "CMYK", b"Lab ": "LAB"}.get(profile[16:20], "RGB")


@lru_cache(maxsize=8)
def transform(profile: bytes, source_mode: str, target_mode: str) -> ImageCms.ImageCmsTransform:
    """To sRGB. An unusable profile raises `OSError` or `PyCMSError`."""
    return ImageCms.buildTransform(
        ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB"), source_mode, target_mode
    )
