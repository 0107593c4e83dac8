"""Frames in the driver's own buffers. The driver writes each box into its place, and the encoder reads it there."""

import ctypes
import weakref
from collections.abc import Sequence

import moderngl
import numpy as np

from duofold.graphics.context import Driver
from duofold.graphics.regions import Box, whole_canvas
from duofold.pixels import PixelFormat, Pixels, planes_of

# The bytes that yuv.frag writes for each 4 × 2 pixels: two rows of luma, Cb, Cr, and two rows of alpha.
CELL_BYTES = {"yuv420p": (4, 4, 2, 2), "yuva420p": (4, 4, 2, 2, 4, 4)}
_PACK_ROW_LENGTH, _COPY_READ_BUFFER, _STREAM_READ, _MAP_READ_BIT = 0x0D02, 0x8F36, 0x88E1, 1


class Sheet:
    """One frame's memory. Outside `reach` it holds the empty ground, which need not be drawn again."""

    def __init__(self, driver: Driver, size: tuple[int, int], pixel_format: PixelFormat) -> None:
        self._driver, self._size, self.pixel_format = driver, size, pixel_format
        self._whole = whole_canvas(size)
        self.reach: tuple[Box, ...] = (self._whole,)
        self._nbytes = self._whole.width * self._whole.height * sum(CELL_BYTES.get(pixel_format, [32])) // 8
        self._buffer = driver.gl.buffer(reserve=1)
        weakref.finalize(self, driver.discard, self._buffer)
        self._mapped = False
        # This hint keeps a GPU's buffer in the processor's memory.
        self._on_buffer("glBufferData", ctypes.c_ssize_t(self._nbytes), None, _STREAM_READ)

    def read(self, source: moderngl.Framebuffer, boxes: Sequence[Box]) -> None:
        """Queue a copy of `boxes`, in `source`'s own texels: RGBA pixels, or the cells of yuv.frag."""
        if self._mapped:
            self._on_buffer("glUnmapBuffer")
            self._mapped = False
        _, _, width, height = self._whole
        planes = [(0, 4, 4 * width)]  # each attachment's first byte, bytes to a texel and bytes to a row
        if self.pixel_format != "rgba":
            luma = width * height
            starts = 0, width, luma, luma * 5 // 4, luma * 3 // 2, luma * 3 // 2 + width
            cells = zip(starts, CELL_BYTES[self.pixel_format], strict=False)
            planes = [(start, texel, 2 * width if texel == 4 else width // 2) for start, texel in cells]
        for attachment, (start, texel, row) in enumerate(planes):
            self._driver.call("glPixelStorei", _PACK_ROW_LENGTH, row // texel)
            for box in boxes:
                offset = start + box.y * row + box.x * texel
                source.read_into(self._buffer, box, texel, attachment, write_offset=offset)

    def lend(self, return_to: list["Sheet"]) -> Pixels:
        """Wait for the copy, and give the frame to be read. The sheet joins `return_to` when no array is left on it."""
        address = self._on_buffer(
            "glMapBufferRange", ctypes.c_ssize_t(0), ctypes.c_ssize_t(self._nbytes), _MAP_READ_BIT
        )
        if not address:
            raise MemoryError
        self._mapped = True
        memory = (ctypes.c_uint8 * self._nbytes).from_address(address)
        weakref.finalize(memory, return_to.append, self)
        data: Pixels = np.frombuffer(memoryview(memory).toreadonly(), np.uint8)
        (width, height), (_, _, stride, rows) = self._size, self._whole
        if self.pixel_format == "rgba":
            return np.ascontiguousarray(data.reshape(rows, stride, 4)[:height, :width])
        if width != stride:
            padded = planes_of(data.reshape(-1, stride), self.pixel_format)
            data = np.concatenate([plane[:, : width // step].ravel() for plane, step in padded])
        return data.reshape(-1, width)

    def _on_buffer(self, function: str, *arguments: object) -> int | None:
        self._driver.call("glBindBuffer", _COPY_READ_BUFFER, self._buffer.glo)
        return self._driver.call(function, _COPY_READ_BUFFER, *arguments)
