"""From a file's own colours to sRGB.

However a still, an animation or a video declares its colours, the declaration becomes a `ColourSpace`. In standard
range that is an ICC profile for LittleCMS, and in HDR it is what the tone map needs.
"""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from duofold.errors import DuofoldWarning
from duofold.media.inputs import hdr, icc
from duofold.media.inputs.bands import in_bands
from duofold.pixels import Pixels

_D65, _ILLUMINANT_C, _DCI_WHITE = (0.3127, 0.3290), (0.310, 0.316), (0.314, 0.351)
_P3 = (0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
BT709 = (*_D65, 0.640, 0.330, 0.300, 0.600, 0.150, 0.060)  # sRGB's too
BT2020 = (*_D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046)
DISPLAY_P3 = (*_D65, *_P3)
ADOBE_RGB = (*_D65, 0.640, 0.330, 0.210, 0.710, 0.150, 0.060)
# By their numbers in ITU-T H.273. BT.601's gamuts are read as sRGB's: screen recorders tag sRGB pixels with them.
_PRIMARIES = {
    1: BT709,
    4: (*_ILLUMINANT_C, 0.670, 0.330, 0.210, 0.710, 0.140, 0.080),  # NTSC of 1953
    8: (*_ILLUMINANT_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),  # film
    9: BT2020,
    11: (*_DCI_WHITE, *_P3),
    12: DISPLAY_P3,
    22: (*_D65, 0.630, 0.340, 0.295, 0.605, 0.155, 0.077),  # EBU 3213
}
# The transfer functions that are pure powers. Screens show the cameras' curves, such as BT.709's, with sRGB's.
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}


@dataclass(frozen=True)
class ColourSpace:
    """sRGB, unless it has a `profile`, or an `hdr_transfer` with its `hdr_primaries`."""

    profile: bytes | None = None
    hdr_transfer: int | None = None
    hdr_primaries: icc.Chromaticities = BT2020

    @staticmethod
    @lru_cache(maxsize=32)
    def of_code_points(primaries: int, transfer: int) -> ColourSpace:
        """From the numbers of ITU-T H.273, as in a video's tags, PNG's `cICP` and HEIF's `nclx`."""
        if transfer in (hdr.PQ, hdr.HLG):
            return ColourSpace(hdr_transfer=transfer, hdr_primaries=_PRIMARIES.get(primaries, BT2020))
        return ColourSpace.of_primaries(_PRIMARIES.get(primaries, BT709), _GAMMAS.get(transfer))

    @staticmethod
    def of_primaries(chromaticities: icc.Chromaticities, gamma: float | None) -> ColourSpace:
        """With no `gamma`, the curve is sRGB's. Numbers that span no colours are ignored."""
        if gamma is None and np.allclose(chromaticities, BT709, atol=0.001):
            return SRGB
        with suppress(np.linalg.LinAlgError, FloatingPointError), np.errstate(all="raise"):
            return ColourSpace(icc.matrix_profile(chromaticities, icc.power_curve(gamma) if gamma else icc.SRGB_CURVE))
        return SRGB

    @staticmethod
    def of_profile(profile: bytes, source: object) -> ColourSpace:
        """From an ICC profile. If it is unusable, a warning names `source`."""
        if (tag := re.search(rb"(?s)cicp\0{4}(.)([\x10\x12])", profile)) is not None:  # LittleCMS would clip PQ or HLG
            return ColourSpace.of_code_points(tag[1][0], tag[2][0])
        try:
            icc.transform(profile, icc.mode_of(profile), "RGB")
        except OSError, ImageCms.PyCMSError:
            warnings.warn(f"{source} has an unusable colour profile; read as sRGB", DuofoldWarning, stacklevel=1)
            return SRGB
        return ColourSpace(profile)

    @property
    def is_hdr(self) -> bool:
        return self.hdr_transfer is not None

    def image_to_srgb(self, image: Image.Image) -> Image.Image:
        """`image`, which has 8 bits and no alpha, as RGB. It may be changed in place."""
        if self.is_hdr:
            return Image.fromarray(self.to_srgb(np.asarray(image.convert("RGBA")) * np.uint16(257))).convert("RGB")
        mode = icc.mode_of(self.profile) if self.profile else None
        if mode == "RGB" and image.mode == "L":
            image = image.convert("RGB")
        if self.profile and mode == image.mode:  # a profile for other channels is left over from before a conversion
            in_place = mode == "RGB" and not image.readonly
            return icc.transform(self.profile, image.mode, "RGB").apply(image, image if in_place else None)
        return image if image.mode == "RGB" else image.convert("RGB")

    def to_srgb(self, pixels: Pixels | NDArray[np.uint16]) -> Pixels:
        """(h, w, 4) from RGBA, which has 16 bits if this is HDR and else 8. Only sRGB's own alpha is kept."""
        if self == SRGB:
            return np.asarray(pixels, np.uint8)
        return in_bands((pixels.shape[1], len(pixels)), lambda top, end: _by_runs(self._converted, pixels[top:end]))

    def _converted(self, pixels: Pixels | NDArray[np.uint16]) -> Pixels:
        if self.hdr_transfer:
            signal = np.asarray(pixels[..., :3], np.uint16)
            return hdr.tone_map(signal, self.hdr_transfer, _srgb_from(self.hdr_primaries))
        mode = "L" if self.profile and icc.mode_of(self.profile) == "L" else "RGB"
        return np.asarray(self.image_to_srgb(Image.fromarray(pixels).convert(mode)).convert("RGBA"))


@cache
def _srgb_from(primaries: icc.Chromaticities) -> NDArray[np.floating]:
    return np.linalg.solve(icc.xyz_from_rgb(BT709), icc.xyz_from_rgb(primaries))


def _by_runs(convert: Callable[[NDArray[Any]], Pixels], pixels: NDArray[Any]) -> Pixels:
    """Convert each run of equal pixels once. Most of a screen is such runs, and a conversion costs 20 to 50 ns."""
    words = np.ascontiguousarray(pixels).view(f"u{4 * pixels.itemsize}").ravel()
    starts = np.flatnonzero(np.r_[True, words[1:] != words[:-1]])
    converted = convert(words[starts].view(pixels.dtype).reshape(1, -1, 4)).view(np.uint32)
    return np.repeat(converted, np.diff(starts, append=len(words))).view(np.uint8).reshape(pixels.shape)


SRGB = ColourSpace()
