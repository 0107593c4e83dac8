"""From a file's own colours to sRGB, whether it gives an ICC profile or H.273 code points."""

import struct
from functools import cache, lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

PQ, HLG = 16, 18
_WHITE_NITS = 203  # HDR's reference white, from ITU-R BT.2408
_KNEE = 0.7
_BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593], np.float32)
# The xy of red, green and blue. All have the white D65; the standard-definition gamuts are read as sRGB's.
_PRIMARIES = {
    1: ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060)),  # BT.709 and sRGB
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
        return self.primaries in (9, 12)


def from_profile(image: Image.Image, profile: bytes) -> Image.Image:
    """`image` (RGB, L or CMYK) as sRGB, in place if it is RGB. A wrong profile raises `OSError` or `PyCMSError`."""
    return _transform(profile, image.mode, "RGB").apply(
        image, image if image.mode == "RGB" and not image.readonly else None
    )


def from_wide_gamut(image: Image.Image, primaries: int) -> Image.Image:
    """`image` (RGB or RGBA) as sRGB. Screens show every standard-range transfer with the sRGB curve, so it is kept."""
    return _transform(_matrix_profile(primaries), image.mode, image.mode).apply(image)


def tone_map(signal: NDArray[np.uint16], tags: CodePoints) -> NDArray[np.uint8]:
    """HDR R'G'B', (h, w, 3), as opaque sRGB, (h, w, 4).

    Light is kept as it is up to `_KNEE` of reference white, and above that each channel rolls off toward 1. FFmpeg's
    `scale` filter would show reference white, which is an app's white, as a middle grey.
    """
    srgb_from_source = np.linalg.solve(
        _xyz_from_rgb(1), _xyz_from_rgb(tags.primaries if tags.primaries in (1, 12) else 9)
    )
    pixels = np.full((*signal.shape[:2], 4), 255, np.uint8)
    rows = max(1, 16_384 // signal.shape[1])  # strips that stay in the cache
    for top in range(0, len(signal), rows):
        light = _light(tags.transfer).take(np.moveaxis(signal[top : top + rows], 2, 0))
        if tags.transfer == HLG:  # the system gamma of a display of 1000 cd/m²
            light *= np.einsum("j,jyx->yx", _BT2020_LUMA, light) ** np.float32(0.2)
        light = np.einsum("ij,jyx->iyx", srgb_from_source.astype(np.float32), light).clip(0)
        light = np.minimum(light, 1 - (1 - _KNEE) ** 2 / (np.maximum(light, _KNEE) + 1 - 2 * _KNEE)) * 65535
        for channel, plane in enumerate(_encoded().take(light.astype(np.uint16))):
            pixels[top : top + rows, :, channel] = plane
    return pixels


@cache
def _light(transfer: int) -> NDArray[np.float32]:
    """The light of each 16-bit signal, as a fraction of reference white. The constants are ITU-R BT.2100's."""
    signal = np.linspace(0, 1, 1 << 16)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        light = 10_000 / _WHITE_NITS * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        light = (1000 / _WHITE_NITS) ** (1 / 1.2) * scene
    return np.asarray(light, np.float32)


@cache
def _encoded() -> NDArray[np.uint8]:
    light = np.linspace(0, 1, 1 << 16)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * signal), np.uint8)


def _xyz_from_rgb(primaries: int) -> NDArray[np.float64]:
    xyz = np.array([(x, y, 1 - x - y) for x, y in _PRIMARIES[primaries]]).T
    return np.asarray(xyz * np.linalg.solve(xyz, _D65))


@lru_cache(maxsize=8)
def _transform(profile: bytes, source_mode: str, target_mode: str) -> ImageCms.ImageCmsTransform:
    return ImageCms.buildTransform(
        ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB"), source_mode, target_mode
    )


def _matrix_profile(primaries: int) -> bytes:
    """The smallest ICC profile with these primaries and the sRGB curve."""
    d50_from_d65 = np.linalg.inv(_BRADFORD) @ np.diag((_BRADFORD @ _D50) / (_BRADFORD @ _D65)) @ _BRADFORD
    colourants = (d50_from_d65 @ _xyz_from_rgb(primaries)).T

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
