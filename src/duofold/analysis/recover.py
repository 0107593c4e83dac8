"""`recover`: the Gaussian σ, gain and offset that turn one picture into another."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image

from duofold.analysis.masks import BoundingBox, to_planes
from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.inputs.pictures import read_picture

WINDOW_PX = 640  # larger pictures are searched shrunk, and small blurs then measured on their busiest part
SMALLEST_PX = 16
WIDEST_SHARE = 1 / 8  # of the shorter side
SLOPE_LEVELS = 3.0  # over one σ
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
    found = _search(shrunk[0], shrunk[1], clipped == 0, factor)
    if factor > 1 and found.sigma < 4 * factor:  # shrinking has hidden most of so small a blur
        window = _busiest(shrunk[1], factor, max(WINDOW_PX, 48 * factor))
        first, second = (to_planes(np.asarray(picture.crop(window))) for picture in pictures)
        found = _search(first, second, ~_is_clipped(second), 1)
    if found.explained < EXPLAINED:
        warnings.warn(
            f"a blur, gain and offset explain only {found.explained:.0%} of {blurred}; "
            "check that both show the same thing, aligned, and that the sharp one comes first",
            DuofoldWarning,
            stacklevel=2,
        )
    return found


def _search(sharp: np.ndarray, blurred: np.ndarray, usable: np.ndarray, factor: int) -> Recovery:
    """For any σ the gain and offset are a linear regression, so only σ is searched."""
    from scipy import fft, optimize

    spectrum = fft.dctn(sharp.astype(np.float32), axes=(1, 2))
    _, height, width = sharp.shape

    def blur(sigma: float) -> np.ndarray:
        filtered = spectrum * _response(sigma, height)[:, None] * _response(sigma, width)
        return np.asarray(fft.idctn(filtered, axes=(1, 2)))

    def fit(sigma: float, margin: int) -> Recovery:
        inner = BoundingBox(margin, margin, width - margin, height - margin)
        x, y = (inner.crop(image)[inner.crop(usable)].astype(float) for image in (blur(sigma), blurred))
        if len(y) < SMALLEST_PX or not np.ptp(y):
            raise DuofoldError("the second picture has no detail between black and white; give one that is not clipped")
        x_mean, y_mean = x.mean(), y.mean()
        x, y = x - x_mean, y - y_mean
        gain = (x * y).mean() / max(x.var(), 1e-9)
        error = np.square(y - gain * x).mean()
        return Recovery(*map(float, (sigma * factor, gain, y_mean - gain * x_mean, error**0.5, 1 - error / y.var())))

    def margin_for(sigma: float) -> int:
        return min(ceil(3 * sigma), min(width, height) // 3)

    ladder = [0.0, *np.geomspace(0.4, min(width, height) * WIDEST_SHARE, 11).tolist()]
    rung = int(np.argmax([fit(sigma, margin_for(sigma)).explained for sigma in ladder]))
    low, high = ladder[max(rung - 1, 0)], ladder[min(rung + 1, len(ladder) - 1)]
    margin = margin_for(high)

    def narrow(low: float, high: float) -> float:
        options = {"xatol": 2e-4 * high}
        found = optimize.minimize_scalar(lambda s: fit(s, margin).rmse ** 2, bounds=(low, high), options=options)
        return float(found.x)

    # A flat area rounds all its pixels the same way, which would bias the offset; on a slope the roundings cancel.
    sigma = narrow(low, high)
    sloping = usable & (np.hypot(*np.gradient(blur(sigma), axis=(1, 2))) * sigma > SLOPE_LEVELS)
    if sloping[:, margin:-margin, margin:-margin].mean() > 0.01:
        usable = sloping
        sigma = narrow(0.95 * sigma, 1.05 * sigma)
    # No blur at all wins a tie, since a kernel under a fifth of a pixel changes nothing.
    return min(fit(0.0, margin), fit(sigma, margin), key=lambda found: round(found.rmse, 3))


def _response(sigma: float, length: int) -> np.ndarray:
    """What a Gaussian kernel, sampled at whole pixels, does to each cosine."""
    taps = np.arange(-ceil(5 * sigma), ceil(5 * sigma) + 1)
    kernel = np.exp(-0.5 * (taps / max(sigma, 1e-3)) ** 2)
    wrapped = np.bincount(taps % (2 * length), kernel / kernel.sum(), 2 * length)
    return np.asarray(np.fft.rfft(wrapped).real[:length], np.float32)


def _busiest(shrunk: np.ndarray, factor: int, side: int) -> BoundingBox:
    """The square, in full-size pixels, with the most detail in its middle."""
    from scipy import ndimage

    detail = np.abs(ndimage.laplace(shrunk.sum(axis=0, dtype=np.float32)))
    centre = np.unravel_index(ndimage.uniform_filter(detail, side // factor // 2).argmax(), detail.shape)
    limits = np.multiply(detail.shape, factor)
    start = np.clip(np.multiply(centre, factor) - side // 2, 0, np.maximum(limits - side, 0))
    return BoundingBox(*start[::-1].tolist(), *np.minimum(start + side, limits)[::-1].tolist())


def _is_clipped(levels: np.ndarray) -> np.ndarray:
    return np.asarray((levels == 0) | (levels == 255))
