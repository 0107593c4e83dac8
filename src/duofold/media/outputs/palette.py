"""One palette for a whole film, and a dither that stands still wherever the picture does."""

import heapq

import numpy as np
from numpy.typing import NDArray

from duofold.media.inputs.fitting import Floats
from duofold.media.outputs.pipeline import words
from duofold.pixels import Pixels

Words = NDArray[np.uint32]

CLEAR = 255  # the transparent entry; an opaque film's encoder uses it for pixels that did not change
_RGB = np.uint32(0xFFFFFF)
_OPAQUE = np.uint32(128 << 24)
_FLAT_SHARE = 0.004  # a colour this common is an app's or the background's own, and is kept exactly
_MOST_FLAT = 16
_ROUNDS = 3
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
# Distances are taken after this matrix. It stretches brightness, in which the eye finds steps and dither soonest.
_SEEN = np.eye(3, dtype=np.float32) + np.float32(0.6) * _LUMA[:, None]
_PATTERN = np.array([[0, 2], [3, 1]], np.uint8)  # which of a colour's four entries, dark to light, a pixel takes


class Palette:
    def __init__(self, samples: Words, diffusion: float) -> None:
        """`samples` are pixels drawn evenly from the film. `diffusion`, from 0 to 1, is the strength of the dither."""
        samples = samples[samples >= _OPAQUE] & _RGB
        found, counts = np.unique(samples if len(samples) else np.zeros(1, np.uint32), return_counts=True)
        colours = _channels(found)
        if len(found) > CLEAR:
            common = np.argsort(-counts, kind="stable")[:_MOST_FLAT]
            flat = colours[common[counts[common] >= _FLAT_SHARE * len(samples)]]
            colours = _cluster(colours, np.sqrt(counts), flat)
        self.colours = colours[np.argsort(colours @ _LUMA)]
        self._diffusion = np.float32(diffusion)
        # Four entries for each 24-bit colour, plus one, filled in as colours turn up. Untouched pages cost no memory.
        self._mixes = np.zeros((1 << 24, 4), np.uint8)

    def argb(self) -> Pixels:
        """(256, 4), as PyAV takes it."""
        table = np.zeros((256, 4), np.uint8)
        table[:CLEAR, 0] = 255
        table[: len(self.colours), 1:] = self.colours
        return table

    def entries(self, pixels: Words, places: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Each pixel's entry, given its place in the dither's pattern."""
        keys = (pixels & _RGB) * 4 + places
        found: NDArray[np.uint8] = self._mixes.take(keys)
        if len(unknown := np.flatnonzero(found == 0)):
            new = np.unique(pixels[unknown] & _RGB)
            self._mixes[new] = self._mix(_channels(new)) + 1
            found[unknown] = self._mixes.take(keys[unknown])
        found -= 1
        found[pixels < _OPAQUE] = CLEAR
        return found

    def _mix(self, colours: Floats) -> NDArray[np.intp]:
        """Four entries whose mean is near each colour: each makes up for what those before it missed."""
        missed, mix = np.zeros_like(colours), []
        for _ in range(4):
            mix.append(_nearest(colours + self._diffusion * missed, self.colours))
            missed += colours - self.colours[mix[-1]]
        return np.sort(np.stack(mix, axis=1))


class Ditherer:
    """Maps a film's frames to palette entries, working only where a frame differs from the one before."""

    def __init__(self, palette: Palette, size: tuple[int, int]) -> None:
        self._palette = palette
        width, height = size
        self._places = np.tile(_PATTERN, (height // 2 + 1, width // 2 + 1))[:height, :width].ravel()
        self._before: Words | None = None
        self._entries = np.zeros((height, width), np.uint8)

    def __call__(self, pixels: Pixels) -> NDArray[np.uint8]:
        now = words(pixels).ravel()
        changed = np.arange(len(now)) if self._before is None else np.flatnonzero(now != self._before)
        for start in range(0, len(changed), 1 << 16):  # pieces that stay in the cache
            piece = changed[start : start + (1 << 16)]
            self._entries.ravel()[piece] = self._palette.entries(now.take(piece), self._places.take(piece))
        self._before = now
        return self._entries


def _channels(pixels: Words) -> Floats:
    return pixels.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _nearest(points: Floats, colours: Floats) -> NDArray[np.intp]:
    # |p − c|² less |p|², as one product. Counting from mid-grey keeps it exact enough in single precision.
    seen = (colours - 128) @ _SEEN
    table = np.vstack([-2 * _SEEN @ seen.T, (seen**2).sum(axis=1)])
    rows = np.column_stack([points - 128, np.ones(len(points), np.float32)])
    return np.concatenate([(rows[start : start + 256] @ table).argmin(axis=1) for start in range(0, len(rows), 256)])


def _cluster(points: Floats, weights: NDArray[np.float64], kept: Floats) -> Floats:
    """`kept`, then the best other colours: the group with the most error is split until there are enough."""
    seen = points @ _SEEN

    def group(members: NDArray[np.intp]) -> tuple[float, int, NDArray[np.intp], NDArray[np.bool_]]:
        offsets = seen[members] - np.average(seen[members], axis=0, weights=weights[members])
        spreads, axes = np.linalg.eigh((offsets.T * weights[members]) @ offsets)
        return -spreads[-1], int(members[0]), members, offsets @ axes[:, -1] > 0

    groups = [group(np.arange(len(points)))]
    while len(groups) < CLEAR - len(kept):
        _, _, members, side = heapq.heappop(groups)
        for half in members[side], members[~side]:
            heapq.heappush(groups, group(half))
    colours: Floats = np.vstack([kept, *(points[members].mean(axis=0) for _, _, members, _ in groups)])
    owners = np.empty(len(points), np.intp)
    for entry, (_, _, members, _) in enumerate(groups, len(kept)):
        owners[members] = entry
    for _ in range(_ROUNDS):  # k-means
        mass = np.bincount(owners, weights, CLEAR)
        free = np.flatnonzero(mass[len(kept) :]) + len(kept)
        for channel in range(3):
            colours[free, channel] = np.bincount(owners, weights * points[:, channel], CLEAR)[free] / mass[free]
        owners = _nearest(points, colours)
    return colours.round()
