"""Whole frames, put together from the blank ground and the patch that a pose touches."""

import tempfile
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from duofold.graphics.renderer import Box, PixelFormat
from duofold.graphics.stack import Pixels

REUSED_AFTER = 9  # frames; an encoder may hold the eight before the newest
SPOOL_BYTES = 2 << 30


class Patch(NamedTuple):
    """The bytes of a box, in the order that `Renderer.finish_read` gives."""

    box: Box
    data: Pixels


def empty_patch(box: Box, pixel_format: PixelFormat) -> Patch:
    return Patch(box, np.empty(box.width * box.height * (8 if pixel_format == "rgba" else 3) // 2, np.uint8))


class Canvases:
    """A ring of frames that each start as `blank`, a patch of the whole canvas. Only what changed is rewritten."""

    def __init__(self, size: tuple[int, int], pixel_format: PixelFormat, blank: Patch, *, reuse: bool) -> None:
        self._size, self._rgba, self._reuse = size, pixel_format == "rgba", reuse
        width, height = size
        self._blank = np.empty((height, width, 4) if self._rgba else (height * 3 // 2, width), np.uint8)
        self._paste(blank, self._blank)
        self._ring: deque[tuple[Pixels, Box]] = deque()

    def frame(self, patch: Patch) -> Pixels:
        if len(self._ring) > REUSED_AFTER:
            frame, stale = self._ring.popleft()
            if stale != patch.box:
                for plane, blank in zip(self._planes(frame, stale), self._planes(self._blank, stale), strict=True):
                    plane[:] = blank
        else:
            frame = self._blank.copy()
        self._paste(patch, frame)
        if self._reuse:
            self._ring.append((frame, patch.box))
        return frame.view()  # a new object for a new picture: the same object means a repeat

    def _paste(self, patch: Patch, frame: Pixels) -> None:
        _, _, width, height = patch.box
        if self._rgba:
            sources = [patch.data.reshape(height, width, 4)]
        else:
            luma, chroma = patch.data[: width * height], patch.data[width * height :]
            sources = [*luma.reshape(2, -1, width), *chroma.reshape(2, -1, width // 2)]
        for plane, source in zip(self._planes(frame, patch.box), sources, strict=True):
            plane[:] = source[: plane.shape[0], : plane.shape[1]]

    def _planes(self, frame: Pixels, box: Box) -> list[Pixels]:
        x, y, width, height = box
        if self._rgba:
            return [frame[y : y + height, x : x + width]]
        rows = self._size[1]
        luma = frame[:rows][y : y + height, x : x + width]
        chroma = frame[rows:].reshape(2, rows // 2, -1)[:, y // 2 : (y + height) // 2, x // 2 : (x + width) // 2]
        return [luma[0::2], luma[1::2], *chroma]


class Spool:
    """Patches that the film will show again, kept in a temporary file so that memory does not grow with its length."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._places: dict[Hashable, tuple[Box, int]] = {}
        self._end = 0

    def close(self) -> None:
        self._file.close()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    def keep(self, key: Hashable, patch: Patch) -> None:
        """A patch that does not fit, in the spool or on the disk, is simply drawn again later."""
        if self._end + patch.data.nbytes <= SPOOL_BYTES:
            self._file.seek(self._end)
            try:
                written = self._file.write(patch.data.data)
            except OSError:
                return
            if written == patch.data.nbytes:
                self._places[key] = patch.box, self._end
                self._end += written

    def fetch(self, key: Hashable, pixel_format: PixelFormat) -> Patch:
        box, start = self._places[key]
        patch = empty_patch(box, pixel_format)
        self._file.seek(start)
        self._file.readinto(patch.data.data)
        return patch
