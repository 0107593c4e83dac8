"""Pictures made a band of rows at a time: on every core, and with no intermediate of the whole picture's size."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image

from duofold.media.cores import CORES
from duofold.pixels import Pixels

_BAND_PIXELS = 1 << 18  # the same on every machine, and so is the result


def fill_in_bands(pixels: Pixels, make: Callable[[int, int], Pixels | Image.Image]) -> Pixels:
    """Fill `pixels`, (h, w, 4), and return it. `make` takes a band's first row and its end, on any thread."""
    height, width, _ = pixels.shape
    rows = max(_BAND_PIXELS // width, 1)

    def fill(top: int) -> None:
        band = make(top, min(top + rows, height))
        pixels[top : top + rows] = np.asarray(band.convert("RGBA") if isinstance(band, Image.Image) else band)

    if height <= rows:
        fill(0)
    else:
        with ThreadPoolExecutor(CORES, "duofold-band") as pool:
            list(pool.map(fill, range(0, height, rows)))
    return pixels


def in_bands(size: tuple[int, int], make: Callable[[int, int], Pixels | Image.Image]) -> Pixels:
    return fill_in_bands(np.empty((size[1], size[0], 4), np.uint8), make)
