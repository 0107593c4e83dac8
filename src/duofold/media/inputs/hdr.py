"""Tone-maps HDR, in PQ or HLG, to sRGB."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

PQ, HLG = 16, 18  # transfer functions, as ITU-T H.273 numbers them
_WHITE_NITS = 203  # HDR's reference white, from ITU-R BT.2408
_KNEE = 0.7
_STRIP = 16_384  # pixels; so many stay in the cache
_BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593], np.float32)


def tone_map(signal: NDArray[np.uint16], transfer: int, srgb_from_source: NDArray[np.floating]) -> NDArray[np.uint8]:
    """HDR R'G'B', (h, w, 3), as opaque sRGB, (h, w, 4). `srgb_from_source` acts on linear light.

    Light is kept as it is up to `_KNEE` of reference white, and above that each channel rolls off toward 1. FFmpeg's
    `scale` filter would show reference white, which is an app's white, as a middle grey.
    """
    pixels = np.full((*signal.shape[:2], 4), 255, np.uint8)
    signals, results = signal.reshape(-1, 3), pixels.reshape(-1, 4)
    for start in range(0, len(signals), _STRIP):
        light = _light(transfer).take(signals[start : start + _STRIP].T)
        if transfer == HLG:  # the system gamma of a display of 1000 cd/m²
            light *= np.einsum("j,jx->x", _BT2020_LUMA, light) ** np.float32(0.2)
        light = np.einsum("ij,jx->ix", srgb_from_source.astype(np.float32), light).clip(0)
        light = np.minimum(light, 1 - (1 - _KNEE) ** 2 / (np.maximum(light, _KNEE) + 1 - 2 * _KNEE)) * 65535
        for channel, plane in enumerate(_encoded().take(light.astype(np.uint16))):
            results[start : start + _STRIP, channel] = plane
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
