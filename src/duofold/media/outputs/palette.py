"""One palette for a whole film, and a dither that stands still wherever the picture does."""

import heapq
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from duofold.media.outputs.patches import Words, words
from duofold.media.outputs.pipeline import runs
from duofold.pixels import Pixels

Floats = NDArray[np.float32]

CLEAR = 255  # the transparent entry; an opaque film's encoder uses it for pixels that did not change
_RGB = np.uint32(0xFFFFFF)
OPAQUE = np.uint32(128 << 24)
_FLAT_SHARE = 0.004  # a colour this common is an app's or the background's own, and is kept exactly
_MOST_FLAT = 16
_ROUNDS = 3
_SAMPLES = 400_000
_CELL = np.uint32(0xF8F8F8)  # colours that share these bits are within 7 levels of each other
_BAND_PIXELS = 1 << 17  # dithered at one go, to stay in the cache
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
# Distances are taken after this matrix. It stretches brightness, in which the eye finds steps and dither soonest.
_SEEN = np.eye(3, dtype=np.float32) + np.float32(0.6) * _LUMA[:, None]
_PATTERN = np.array([[0, 2], [3, 1]], np.uint32)  # which of a colour's four entries, dark to light, a pixel takes


def sample_colours(frames: Iterable[Pixels], count: int) -> Words:
    """Pixels drawn evenly from `count` frames, and one of every colour in them, however brief or small."""
    random, samples = np.random.default_rng(0), []
    unseen = np.ones(int(_CELL >> 3) + 1, bool)
    for run in runs(frames):
        pixels = words(run.pixels).ravel()
        samples.append(random.choice(pixels, run.length * _SAMPLES // count))
        pixels = pixels[pixels >= OPAQUE]
        new = pixels[unseen.take((pixels & _CELL) >> 3)]
        cells, first = np.unique((new & _CELL) >> 3, return_index=True)
        unseen[cells] = False
        samples.append(new[first])
    return np.concatenate(samples)


class Palette:
    def __init__(self, samples: Words, diffusion: float) -> None:
        """`samples` are pixels of the film. `diffusion`, from 0 to 1, is the strength of the dither."""
        samples = samples[samples >= OPAQUE] & _RGB
        found, counts = np.unique(samples if len(samples) else np.zeros(1, np.uint32), return_counts=True)
        colours = _channels(found)
        if len(found) > CLEAR:
            common = np.argsort(-counts, kind="stable")[:_MOST_FLAT]
            flat = colours[common[counts[common] >= _FLAT_SHARE * len(samples)]]
            colours = _cluster(colours, np.sqrt(counts), flat)
        self.colours = colours[np.argsort(colours @ _LUMA)]
        self._diffusion = np.float32(diffusion)
        # Four entries for each 24-bit colour, plus one, filled in as colours turn up. Untouched pages cost no memory.
        # Threads share it with no lock, since any two would write the same values.
        self._mixes = np.zeros((1 << 24, 4), np.uint8)

    def dither(self, pixels: Words, top: int, left: int) -> Pixels:
        """The entries of a rectangle of the canvas, whose corner places it in the dither's pattern."""
        entries = self._look_up(pixels, top, left)
        if not entries.all():
            new = np.unique(pixels[entries == 0] & _RGB)
            self._mixes[new] = self._mix(_channels(new)) + 1
            entries = self._look_up(pixels, top, left)
        entries -= 1
        return entries

    def _look_up(self, pixels: Words, top: int, left: int) -> Pixels:
        height, width = pixels.shape
        rows = 2 * max(_BAND_PIXELS // width // 2, 1)
        places = np.tile(np.roll(_PATTERN, (top, left), (0, 1)), (rows // 2, width // 2 + 1))[:, :width]
        entries = np.empty(pixels.shape, np.uint8)
        for start in range(0, height, rows):
            keys = pixels[start : start + rows] << 2
            keys &= _RGB << 2
            keys |= places[: len(keys)]
            self._mixes.take(keys, out=entries[start : start + rows], mode="clip")  # the mode that writes in place
        return entries

    def _mix(self, colours: Floats) -> NDArray[np.intp]:
        """Four entries whose mean is near each colour: each makes up for what those before it missed."""
        missed, mix = np.zeros_like(colours), []
        for _ in range(4):
            mix.append(_nearest(colours + self._diffusion * missed, self.colours))
            missed += colours - self.colours[mix[-1]]
        return np.sort(np.stack(mix, axis=1))


def _channels(pixels: Words) -> Floats:
    return pixels.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _nearest(points: Floats, colours: Floats) -> NDArray[np.intp]:
    # |p − c|² less |p|², as one product. Counting from mid-grey keeps it exact enough in single precision.
    seen = (colours - 128) @ _SEEN
    table = np.vstack([-2 * _SEEN @ seen.T, (seen**2).sum(axis=1)])
    rows = np.column_stack([points - 128, np.ones(len(points), np.float32)])
    return np.concatenate([(rows[start : start + 1024] @ table).argmin(axis=1) for start in range(0, len(rows), 1024)])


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
