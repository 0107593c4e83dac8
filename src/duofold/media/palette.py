"""One palette for a whole film, and a dither that stands still wherever the picture does."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.media.backdrop import DITHER
from duofold.media.fitting import Pixels
from duofold.media.pipeline import words

Words = NDArray[np.uint32]

CLEAR = 255  # the transparent entry; an opaque film's encoder uses it for pixels that did not change
_RGB = np.uint32(0xFFFFFF)
_OPAQUE = np.uint32(128 << 24)
_FLAT_SHARE = 0.004  # a colour this common is an app's or the background's own, and is kept exactly
_MOST_FLAT = 24
_ROUNDS = 6


class Palette:
    def __init__(self, samples: Words) -> None:
        """`samples` are pixels drawn evenly from the film."""
        samples = samples[samples >= _OPAQUE] & _RGB
        found, counts = np.unique(samples if len(samples) else np.zeros(1, np.uint32), return_counts=True)
        common = np.argsort(-counts, kind="stable")[:CLEAR]
        if len(found) > CLEAR:
            common = common[:_MOST_FLAT][counts[common[:_MOST_FLAT]] >= _FLAT_SHARE * len(samples)]
        colours = _channels(found[common])
        self.flat = found[common]
        if len(found) > CLEAR:
            colours = _cluster(_channels(found), np.sqrt(counts), colours)
        self.colours = colours.astype(np.uint8)
        # Each 24-bit colour's entry plus one, filled in as colours turn up. Untouched pages cost no memory.
        self._entries = np.zeros(1 << 24, np.uint8)
        self._is_flat = np.zeros(1 << 24, bool)
        self._is_flat[self.flat] = True

    def argb(self) -> Pixels:
        """(256, 4), as PyAV takes it."""
        table = np.zeros((256, 4), np.uint8)
        table[:CLEAR, 0] = 255
        table[: len(self.colours), 1:] = self.colours
        return table

    def entries(self, pixels: Words, noise: NDArray[np.int16]) -> NDArray[np.uint8]:
        """The entry nearest to each pixel once its `noise` is added."""
        plain = pixels & _RGB
        shifted = plain.view(np.uint8) + np.repeat(noise * ~self._is_flat.take(plain), 4)
        keys = shifted.clip(0, 255).astype(np.uint8).view("<u4") & _RGB
        found: NDArray[np.uint8] = self._entries.take(keys)
        if len(unknown := np.flatnonzero(found == 0)):
            new = np.unique(keys[unknown])
            self._entries[new] = _nearest(_channels(new), self.colours.astype(np.float32)) + 1
            found[unknown] = self._entries.take(keys[unknown])
        found -= 1
        found[pixels < _OPAQUE] = CLEAR
        return found


class Ditherer:
    """Maps a film's frames to palette entries, working only where a frame differs from the one before."""

    def __init__(self, palette: Palette, size: tuple[int, int], strength: float) -> None:
        """`strength` is the dither's range, in levels."""
        self._palette = palette
        width, height = size
        pattern = np.rint((DITHER - 0.5) * strength).astype(np.int16)
        self._noise = np.tile(pattern, (height // 8 + 1, width // 8 + 1))[:height, :width].ravel()
        self._before: Words | None = None
        self._entries = np.zeros((height, width), np.uint8)

    def __call__(self, pixels: Pixels) -> NDArray[np.uint8]:
        now = words(pixels).ravel()
        changed = np.arange(len(now)) if self._before is None else np.flatnonzero(now != self._before)
        for start in range(0, len(changed), 1 << 16):  # pieces that stay in the cache
            piece = changed[start : start + (1 << 16)]
            self._entries.ravel()[piece] = self._palette.entries(now.take(piece), self._noise.take(piece))
        self._before = now
        return self._entries


def _channels(pixels: Words) -> NDArray[np.float32]:
    return pixels.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _nearest(points: NDArray[np.float32], colours: NDArray[np.float32]) -> NDArray[np.intp]:
    lengths = (colours**2).sum(axis=1) / 2
    pieces = np.array_split(points, len(points) // 256 + 1)  # small enough that BLAS starts no threads
    return np.concatenate([(lengths - piece @ colours.T).argmin(axis=1) for piece in pieces])


def _cluster(
    points: NDArray[np.float32], weights: NDArray[np.float64], kept: NDArray[np.float32]
) -> NDArray[np.float32]:
    """`kept`, then the best other colours: a median cut, refined by k-means."""
    cut = Image.fromarray(points.astype(np.uint8)[None]).quantize(CLEAR - len(kept), Image.Quantize.MEDIANCUT)
    colours: NDArray[np.float32] = np.concatenate([kept, np.array(cut.getpalette(), np.float32).reshape(-1, 3)])[:CLEAR]
    for _ in range(_ROUNDS):
        owners = _nearest(points, colours)
        mass = np.bincount(owners, weights, len(colours))
        free = np.flatnonzero(mass[len(kept) :]) + len(kept)
        for channel in range(3):
            colours[free, channel] = np.bincount(owners, weights * points[:, channel], len(colours))[free] / mass[free]
    return colours.round()
