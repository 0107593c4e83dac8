"""Frames that a film will show again, kept in a temporary file so that memory does not grow with its length."""

import tempfile
from collections.abc import Callable, Hashable, Sequence
from functools import cache

import numpy as np

from duofold.graphics.regions import Box
from duofold.pixels import PixelFormat, Pixels, planes_of

SPOOL_BYTES = 2 << 30


class Spool:
    """Only the boxes in which a frame differs from the empty ground are stored. `blank` draws that ground."""

    def __init__(self, blank: Callable[[], Pixels], pixel_format: PixelFormat) -> None:
        self._blank, self._pixel_format = cache(blank), pixel_format
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._places: dict[Hashable, tuple[Sequence[Box], int, int]] = {}
        self._end = 0

    def close(self) -> None:
        self._file.close()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    def keep(self, key: Hashable, frame: Pixels, boxes: Sequence[Box]) -> None:
        """A frame that does not fit, in the spool or on the disk, is simply drawn again later."""
        patches = self._patches(frame, boxes)
        length = sum(patch.size for patch in patches)
        if self._end + length > SPOOL_BYTES:
            return
        self._file.seek(self._end)
        try:
            written = sum(self._file.write(np.ascontiguousarray(patch).data) for patch in patches)
        except OSError:
            return
        if written == length:
            self._places[key] = boxes, self._end, length
            self._end += length

    def fetch(self, key: Hashable) -> Pixels:
        boxes, start, length = self._places[key]
        self._file.seek(start)
        frame, rest = self._blank().copy(), np.frombuffer(self._file.read(length), np.uint8)
        for patch in self._patches(frame, boxes):
            patch[:], rest = rest[: patch.size].reshape(patch.shape), rest[patch.size :]
        return frame

    def _patches(self, frame: Pixels, boxes: Sequence[Box]) -> list[Pixels]:
        return [
            plane[y // step : (y + height) // step, x // step : (x + width) // step]
            for plane, step in planes_of(frame, self._pixel_format)
            for x, y, width, height in boxes
        ]
