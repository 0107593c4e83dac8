"""The colour that text takes to read on its background, by WCAG's contrast ratio."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from duofold.media.text.card import Rgb
from duofold.pixels import Pixels

_LIGHT = (255, 255, 255)
_DARK = (17, 19, 24)
_TITLE_CONTRAST = 3.0  # WCAG's minimum for large text
_SUBTITLE_CONTRAST = 4.5  # and for other text
_SUBTITLE_OPACITIES = (0.66, 0.8, 0.9)


class Ink(NamedTuple):
    """`shadow` is the colour of a soft shadow, where the text would not read without one."""

    colour: Rgb
    subtitle_opacity: float
    shadow: Rgb | None = None


def ink_for(behind: Pixels | None, colour: Rgb | None) -> Ink:
    """The ink for text over the (n, 3) colours `behind`, or over an unknown background if that is None."""
    if behind is None:
        return Ink(colour, 0.8) if colour else Ink(_LIGHT, 1.0, _DARK)
    shadow = None
    if colour is None:
        light, dark = _contrast(_LIGHT, behind), _contrast(_DARK, behind)
        # White looks better than black on a saturated mid-tone, so it wins wherever it is legible.
        colour, shadow = (_LIGHT, _DARK) if light >= min(dark, _SUBTITLE_CONTRAST - 0.5) else (_DARK, _LIGHT)
        if _contrast(colour, behind) >= _TITLE_CONTRAST:
            shadow = None
    for opacity in _SUBTITLE_OPACITIES:
        if _contrast(np.multiply(colour, opacity) + behind * (1 - opacity), behind) >= _SUBTITLE_CONTRAST:
            return Ink(colour, opacity, shadow)
    return Ink(colour, 1.0, shadow)


def _contrast(text: ArrayLike, behind: Pixels) -> float:
    """The ratio that all but the worst twentieth of the background reaches."""
    ratio = (_luminance(text) + 0.05) / (_luminance(behind) + 0.05)
    return float(np.percentile(np.maximum(ratio, 1 / ratio), 5))


def _luminance(srgb: ArrayLike) -> NDArray[np.float64]:
    level = np.asarray(srgb, np.float64) / 255
    linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722))
