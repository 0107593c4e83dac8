"""Blur pyramids as image files that a browser decodes by itself.

An atlas's alpha is data, and browsers may premultiply an image that has one, so it travels as grey images of its own.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.effect.pyramid import BlurPyramid
from duofold.pixels import Pixels
from duofold.playback.textures import DisplayTexture
from duofold.web.player.pack import Encoded
from duofold.web.player.resampling import box_of, resamplings_of

NEUTRAL_ALPHA = 128
_JPEG_QUALITIES = {"draft": 80, "standard": 90}
_ALPHA_QUALITY = 55  # it holds a correction of a few levels, to one blur level
_SMALL_LEVEL = 40_000  # texels; a coarser level is magnified so much that JPEG's noise would show as blotches
_BLOCK = 8  # JPEG's, so that a patch meets what lies under it without a seam


def encode(pixels: Pixels, quality: int | None) -> Encoded:
    """A JPEG at full colour resolution, or with no `quality` a lossless WebP."""
    file, image = BytesIO(), Image.fromarray(np.ascontiguousarray(pixels))
    if quality is None:
        image.save(file, "WEBP", lossless=True, quality=25, method=1)
    else:
        image.save(file, "JPEG", quality=quality, subsampling="4:4:4", optimize=True)
    return Encoded(file.getvalue(), "image/webp" if quality is None else "image/jpeg")


class Atlases:
    """Collects the atlases of a page. One that resembles the first, as a lock screen's do, stores only its changes."""

    def __init__(self, quality: str) -> None:
        self.entries: list[dict[str, Any]] = []
        self._quality = _JPEG_QUALITIES.get(quality)
        self._sources: list[tuple[BlurPyramid, Pixels]] = []
        self._first: dict[tuple[int, int], Pixels] = {}

    def add(self, textures: Sequence[DisplayTexture], time_s: float) -> list[int]:
        """The index in `entries` of each display's atlas."""
        return [self._index(texture.pyramid, texture.picture(time_s)) for texture in textures]

    def _index(self, pyramid: BlurPyramid, picture: Pixels) -> int:
        for index, (other, shown) in enumerate(self._sources):
            if pyramid.fits_like(other) and np.array_equal(picture, shown):
                return index
        atlas = pyramid.atlas(picture)
        tiles = {(x, y): atlas[y : y + height, x : x + width] for x, y, width, height in map(box_of, pyramid.levels)}
        alike = False
        if self._sources:
            first, shown = self._sources[0]
            alike = pyramid.fits_like(first) and bool(np.mean(picture == shown) > 0.8)
        else:
            self._first = tiles
        colour, alpha = (list(self.entries[0][name]) if alike else [] for name in ("colour", "alpha"))
        for (x, y), texels in tiles.items():
            under = self._first[x, y] if alike else None
            quality = self._quality if texels[..., 0].size > _SMALL_LEVEL else None
            changed = np.ones(texels.shape[:2], bool) if under is None else (texels != under)[..., :3].any(axis=2)
            colour += _patches(texels[..., :3], changed, x, y, quality)
            changed = texels[..., 3] != (NEUTRAL_ALPHA if under is None else under[..., 3])
            alpha += _patches(texels[..., 3], changed, x, y, quality and _ALPHA_QUALITY)
        self._sources.append((pyramid, picture))
        self.entries.append(
            {"colour": colour, "alpha": alpha, "neutral": NEUTRAL_ALPHA / 255, **resamplings_of(pyramid)}
        )
        return len(self.entries) - 1


def _patches(
    texels: Pixels, changed: NDArray[np.bool_], x: int, y: int, quality: int | None
) -> Iterator[tuple[int, int, Encoded]]:
    """The place and image of a box round what `changed` in the upper half, and of one in the lower."""
    middle = len(texels) // 2 // _BLOCK * _BLOCK if quality else 0
    for first, last in ((0, middle), (middle, len(texels))):
        rows, columns = (np.flatnonzero(changed[first:last].any(axis=axis)) // _BLOCK * _BLOCK for axis in (1, 0))
        if len(rows):
            top, left = first + int(rows[0]), int(columns[0])
            yield (
                x + left,
                y + top,
                encode(texels[top : first + rows[-1] + _BLOCK, left : columns[-1] + _BLOCK], quality),
            )
