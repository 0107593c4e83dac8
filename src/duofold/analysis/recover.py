"""`recover`: the Gaussian σ, gain and offset that turn one picture into another."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image
lazy from scipy import fft, ndimage
lazy from scipy.optimize import minimize_scalar

from duofold.analysis.masks import BoundingBox, to_planes
from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.inputs.pictures import read_picture

WINDOW_PX = 640  # larger pictures are searched shrunk, and small blurs then measured on their busiest part
SMALLEST_PX = 16
WIDEST_FRACTION = 1 / 8  # of the shorter side: the ceiling of the search
SMALL_BLUR_PX = 4  # a σ under this many samples is near the floor of the search
SLOPE_LEVELS = 3.0  # over one σ
ROUNDING_RMSE = 12**-0.5  # what rounding to whole levels leaves
RESOLUTION, RESOLUTION_PX = 0.25, 0.5  # a σ that differs by the larger of these must fit worse than the answer does:
MIN_RISE, MIN_RISE_LEVELS = 0.01, 0.1  # by this fraction of its squared error, plus the square of these levels
EXPLAINED = 0.9  # of the second picture's variance; below it the answer comes with a warning


@dataclass(frozen=True)
class Recovery:
    """blurred ≈ `gain` · Gaussian(sharp, `sigma` pixels) + `offset`, which leaves `rmse` channel levels."""

    sigma: float
    gain: float
    offset: float
    rmse: float
    explained: float


def recover(sharp: Path | str, blurred: Path | str) -> Recovery:
    """Fit two aligned pictures of one size. Clipped levels and the border, which the blur read past, are left out."""
    pictures = read_picture(Path(sharp)), read_picture(Path(blurred))
    width, height = pictures[0].size
    if pictures[1].size != (width, height):
        other = "{} × {}".format(*pictures[1].size)
        raise DuofoldError(f"{sharp} is {width} × {height} and {blurred} is {other}; give two pictures of one size")
    if min(width, height) < SMALLEST_PX:
        raise DuofoldError(f"the pictures are too small to measure; give at least {SMALLEST_PX} pixels a side")
    for path, picture in zip((sharp, blurred), pictures, strict=True):
        if not np.ptp(np.array(picture.getextrema()), axis=1).any():
            raise DuofoldError(f"{path} is one flat colour, which any blur would explain; give a picture with detail")

    factor = max(1, min(round((width * height) ** 0.5 / WINDOW_PX), min(width, height) // (4 * SMALLEST_PX)))
    whole = (0, 0, width - width % factor, height - height % factor)

    def shrink(bands: Iterable[Image.Image]) -> np.ndarray:
        """In floats, since rounding to bytes would bias the offset."""
        return np.stack([np.asarray(band.convert("F").reduce(factor, whole)) for band in bands])

    shrunk = [shrink(picture.split()) for picture in pictures]
    clipped = shrink(band.point(_is_clipped(np.arange(256)).astype(int).tolist()) for band in pictures[1].split())
    regression = _Regression(shrunk[0], shrunk[1], clipped == 0, factor)
    found, samples = regression.search()
    if factor > 1 and found.sigma < SMALL_BLUR_PX * factor:  # shrinking has hidden most of so small a blur
        window = _busiest(shrunk[1], factor, max(WINDOW_PX, 48 * factor))
        first, second = (to_planes(np.asarray(picture.crop(window))) for picture in pictures)
        regression = _Regression(first, second, ~_is_clipped(second), 1)
        found, samples = regression.search()
    _check(regression, found, samples)
    if found.explained < EXPLAINED:
        warnings.warn(
            f"a blur, gain and offset explain only {found.explained:.0%} of {blurred}; "
            "check that both show the same thing, aligned",
            DuofoldWarning,
            stacklevel=2,
        )
    return found


class _Regression:
    """`blurred` against `sharp` blurred by any σ, over the `usable` samples. All are (3, h, w), shrunk by `factor`.

    For a given σ the gain and offset are a linear regression, so only σ is searched. It is in full-size pixels.
    """

    def __init__(self, sharp: np.ndarray, blurred: np.ndarray, usable: np.ndarray, factor: int) -> None:
        self.sharp, self.blurred, self.usable, self.factor = sharp, blurred, usable, factor
        self._spectrum = fft.dctn(sharp.astype(np.float32), axes=(1, 2))
        self._height, self._width = sharp.shape[1:]
        self.ceiling = min(self._width, self._height) * factor * WIDEST_FRACTION
        self._grid = [0.0, *np.geomspace(0.4 * factor, self.ceiling, 11).tolist()]

    def blur(self, sigma: float) -> np.ndarray:
        rows, columns = (_response(sigma / self.factor, length) for length in (self._height, self._width))
        return np.asarray(fft.idctn(self._spectrum * rows[:, None] * columns, axes=(1, 2)))

    def interior(self, sigma: float) -> np.ndarray:
        """The usable samples that a blur of `sigma` computes without reading past the border."""
        margin = min(ceil(3 * sigma / self.factor), min(self._width, self._height) // 3)
        box, inside = (
            BoundingBox(margin, margin, self._width - margin, self._height - margin),
            np.zeros_like(self.usable),
        )
        box.crop(inside)[:] = box.crop(self.usable)
        return inside

    def fit(self, sigma: float, samples: np.ndarray) -> Recovery:
        x, y = (image[samples].astype(float) for image in (self.blur(sigma), self.blurred))
        if len(y) < SMALLEST_PX or not np.ptp(y):
            raise DuofoldError("the second picture has no detail between black and white; give one that is not clipped")
        x_mean, y_mean = x.mean(), y.mean()
        x, y = x - x_mean, y - y_mean
        gain = (x * y).mean() / max(x.var(), 1e-9)
        error = np.square(y - gain * x).mean()
        return Recovery(*map(float, (sigma, gain, y_mean - gain * x_mean, error**0.5, 1 - error / y.var())))

    def search(self) -> tuple[Recovery, np.ndarray]:
        """The best fit, by a coarse grid and then Brent's method, and the samples that it was made on."""
        best = int(np.argmax([self.fit(sigma, self.interior(sigma)).explained for sigma in self._grid]))
        low, high = self._grid[max(best - 1, 0)], self._grid[min(best + 1, len(self._grid) - 1)]
        samples = self.interior(high)
        sigma = self._minimise(low, high, samples)
        # A flat area rounds all its pixels the same way, which would bias the offset; on a slope the roundings cancel.
        slopes = np.hypot(*np.gradient(self.blur(sigma), axis=(1, 2))) * sigma / self.factor
        sloping = samples & (slopes > SLOPE_LEVELS)
        if sloping.sum() > 0.01 * samples.sum():
            samples = sloping
            sigma = self._minimise(0.95 * sigma, 1.05 * sigma, samples)
        # No blur at all wins a tie, since a kernel under a fifth of a pixel changes nothing.
        return min(self.fit(0.0, samples), self.fit(sigma, samples), key=lambda found: round(found.rmse, 3)), samples

    def _minimise(self, low: float, high: float, samples: np.ndarray) -> float:
        options = {"xatol": 2e-4 * high}
        return float(minimize_scalar(lambda s: self.fit(s, samples).rmse ** 2, bounds=(low, high), options=options).x)


def _check(regression: _Regression, found: Recovery, samples: np.ndarray) -> None:
    """Refuse a σ that is only where the search stopped: at either of its ends, or where the error is flat."""
    if found.sigma > 0.99 * regression.ceiling:
        raise DuofoldError(
            f"the best fit lies at the end of the search, a sigma of {regression.ceiling:.1f} px (an eighth of the "
            "shorter side), so the blur is wider than that or the pictures differ; give a larger part of both"
        )
    if found.sigma < SMALL_BLUR_PX * regression.factor and found.rmse > ROUNDING_RMSE:
        swapped = _Regression(regression.blurred, regression.sharp, regression.usable, regression.factor)
        reverse, reverse_samples = swapped.search()
        forward = regression.fit(found.sigma, reverse_samples)
        if reverse.sigma > found.sigma and 1 - reverse.explained < (1 - forward.explained) / 2:
            raise DuofoldError("the second picture has more detail than the first; the sharp one comes first")
    step = max(RESOLUTION * found.sigma, RESOLUTION_PX)
    worse = found.rmse**2 * (1 + MIN_RISE) + MIN_RISE_LEVELS**2
    for other in (found.sigma + step, found.sigma - step):
        if other >= 0 and regression.fit(other, samples).rmse ** 2 < worse:
            raise DuofoldError(
                f"a sigma of {other:.1f} px fits as well as {found.sigma:.1f} px, so the blur cannot be measured; "
                "give two aligned pictures of the same thing, with edges or texture in them"
            )


def _response(sigma: float, length: int) -> np.ndarray:
    """What a Gaussian kernel, sampled at whole pixels, does to each cosine."""
    taps = np.arange(-ceil(5 * sigma), ceil(5 * sigma) + 1)
    kernel = np.exp(-0.5 * (taps / max(sigma, 1e-3)) ** 2)
    wrapped = np.bincount(taps % (2 * length), kernel / kernel.sum(), 2 * length)
    return np.asarray(np.fft.rfft(wrapped).real[:length], np.float32)


def _busiest(shrunk: np.ndarray, factor: int, side: int) -> BoundingBox:
    """The square, in full-size pixels, with the most detail in its middle."""
    detail = np.abs(ndimage.laplace(shrunk.sum(axis=0, dtype=np.float32)))
    centre = np.unravel_index(ndimage.uniform_filter(detail, side // factor // 2).argmax(), detail.shape)
    limits = np.multiply(detail.shape, factor)
    start = np.clip(np.multiply(centre, factor) - side // 2, 0, np.maximum(limits - side, 0))
    return BoundingBox(*start[::-1].tolist(), *np.minimum(start + side, limits)[::-1].tolist())


def _is_clipped(levels: np.ndarray) -> np.ndarray:
    return np.asarray((levels == 0) | (levels == 255))
