"""Whole frames, put together from the blank ground and the patch that a pose touches."""

import tempfile
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from duofold.graphics.boxes import Box, PixelFormat
from duofold.graphics.stack import Pixels
from duofold.media.pipeline import QUEUE

REUSED_AFTER = QUEUE + 1  # frames: those waiting for the encoder, and the one whose repeats are being counted
SPOOL_BYTES = 2 << 30


class Patch(NamedTuple):
    """The bytes of some boxes, one after another, each in the order that `Renderer.finish_read` gives."""

    boxes: tuple[Box, ...]
    data: Pixels


def empty_patch(boxes: tuple[Box, ...], pixel_format: PixelFormat) -> Patch:
    return Patch(boxes, np.empty(sum(box.nbytes(pixel_format) for box in boxes), np.uint8))


class Canvases:
    """A ring of frames that each start as `blank`, a patch of the whole canvas. Only what changed is rewritten."""

    def __init__(self, size: tuple[int, int], pixel_format: PixelFormat, blank: Patch, *, reuse: bool) -> None:
        self._size, self._format, self._reuse = size, pixel_format, reuse
        self._rgba = pixel_format == "rgba"
        width, height = size
        self._blank = np.empty((height, width, 4) if self._rgba else (height * 3 // 2, width), np.uint8)
        self._paste(blank, self._blank)
        self._ring: deque[tuple[Pixels, tuple[Box, ...]]] = deque()

    def frame(self, patch: Patch) -> Pixels:
        # A frame's boxes are close to those that it held before, so only slivers go back to the ground.
        if len(self._ring) > REUSED_AFTER:
            frame, stale = self._ring.popleft()
            for box in patch.boxes:
                stale = tuple(rest for old in stale for rest in old.without(box))
            for box in stale:
                for plane, blank in zip(self._planes(frame, box), self._planes(self._blank, box), strict=True):
                    plane[:] = blank
        else:
            frame = self._blank.copy()
        self._paste(patch, frame)
        if self._reuse:
            self._ring.append((frame, patch.boxes))
        return frame.view()  # a new object for a new picture: the same object means a repeat

    def _paste(self, patch: Patch, frame: Pixels) -> None:
        rest = patch.data
        for box in patch.boxes:
            _, _, width, height = box
            data, rest = rest[: box.nbytes(self._format)], rest[box.nbytes(self._format) :]
            if self._rgba:
                (plane,) = self._planes(frame, box)
                plane[:] = data.reshape(height, width, 4)[: len(plane), : plane.shape[1]]
                continue
            luma, chroma = self._planes(frame, box)
            luma[:] = data[: width * height].reshape(2, -1, width).swapaxes(0, 1)[..., : luma.shape[2]]
            chroma[:] = data[width * height :].reshape(2, -1, width // 2)[..., : chroma.shape[2]]

    def _planes(self, frame: Pixels, box: Box) -> list[Pixels]:
        """RGBA; or luma as pairs of rows, and Cb and Cr."""
        x, y, width, height = box
        if self._rgba:
            return [frame[y : y + height, x : x + width]]
        rows, pairs = self._size[1], slice(y // 2, (y + height) // 2)
        luma = frame[:rows].reshape(rows // 2, 2, -1)[pairs, :, x : x + width]
        return [luma, frame[rows:].reshape(2, rows // 2, -1)[:, pairs, x // 2 : (x + width) // 2]]


class Spool:
    """Patches that the film will show again, kept in a temporary file so that memory does not grow with its length."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._places: dict[Hashable, tuple[tuple[Box, ...], int]] = {}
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
                self._places[key] = patch.boxes, self._end
                self._end += written

    def fetch(self, key: Hashable, pixel_format: PixelFormat) -> Patch:
        boxes, start = self._places[key]
        patch = empty_patch(boxes, pixel_format)
        self._file.seek(start)
        self._file.readinto(patch.data.data)
        return patch
