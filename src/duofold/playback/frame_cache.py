"""Frames that a film will show again, kept in a temporary file so that memory does not grow with its length."""

import tempfile

import numpy as np

from duofold.graphics.regions import Region
from duofold.pixels import PixelFormat, Pixels, planes_of
from duofold.playback.prepared_scene import Exposure

CACHE_BYTES = 2 << 30


class FrameCache:
    """The first frame stays in memory. Of later ones on its background, only the region that may differ is stored."""

    def __init__(self, whole: Region, pixel_format: PixelFormat) -> None:
        self._whole, self._pixel_format = whole, pixel_format
        self._first: tuple[Pixels, object, Region] | None = None
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._places: dict[Exposure, tuple[Region, int, int]] = {}
        self._end = 0

    def close(self) -> None:
        self._file.close()

    def keep(self, exposure: Exposure, frame: Pixels, dirty: Region) -> None:
        """A frame that does not fit, in the cache or on the disk, is simply drawn again later."""
        background = exposure[0].textures.background
        _, first_background, first_dirty = self._first = self._first or (frame.copy(), background, dirty)
        region = first_dirty.union(dirty) if background is first_background else self._whole
        patches = self._patches(frame, region)
        length = sum(patch.size for patch in patches)
        if exposure in self._places or self._end + length > CACHE_BYTES:
            return
        self._file.seek(self._end)
        try:
            written = sum(self._file.write(np.ascontiguousarray(patch).data) for patch in patches)
        except OSError:
            return
        if written == length:
            self._places[exposure] = region, self._end, length
            self._end += length

    def fetch(self, exposure: Exposure) -> Pixels | None:
        if not self._first or exposure not in self._places:
            return None
        region, start, length = self._places[exposure]
        self._file.seek(start)
        frame, rest = self._first[0].copy(), np.frombuffer(self._file.read(length), np.uint8)
        for patch in self._patches(frame, region):
            patch[:], rest = rest[: patch.size].reshape(patch.shape), rest[patch.size :]
        return frame

    def _patches(self, frame: Pixels, region: Region) -> list[Pixels]:
        x, y, width, height = region
        return [
            plane[y // step : (y + height) // step, x // step : (x + width) // step]
            for plane, step in planes_of(frame, self._pixel_format)
        ]
