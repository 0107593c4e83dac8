"""Frames in the driver's own buffers. The driver copies the dirty region into place, and the encoder reads it there."""

import ctypes
import weakref

import moderngl
import numpy as np

from duofold.graphics.compositing import BLOCK_BYTES
from duofold.graphics.context import driver
from duofold.graphics.regions import Region, whole_canvas
from duofold.pixels import PixelFormat, Pixels, planes_of

_PACK_ROW_LENGTH, _STREAM_READ, _MAP_READ_BIT = 0x0D02, 0x88E1, 1


class ReadbackBuffer:
    """One frame's memory. Outside `dirty` it holds the bare `background`, which need not be drawn again."""

    def __init__(self, size: tuple[int, int], pixel_format: PixelFormat) -> None:
        self._driver, self._size, self.pixel_format = driver(), size, pixel_format
        _, _, width, height = self._whole = whole_canvas(size)
        self.background: object = None
        self.dirty = self._whole
        self._nbytes = width * height * sum(BLOCK_BYTES.get(pixel_format, [32])) // 8
        self._buffer = self._driver.gl.buffer(reserve=1)
        self._mapped = False
        # Apple's driver counts a whole row length for a read's last row, and skips a read that passes the end: hence
        # a spare row. The hint keeps a GPU's buffer in the processor's memory.
        self._driver.on_buffer(
            self._buffer, "glBufferData", ctypes.c_ssize_t(self._nbytes + 4 * width), None, _STREAM_READ
        )

    def read(self, source: moderngl.Framebuffer, region: Region) -> None:
        """Queue a copy of `region`, in `source`'s own texels: RGBA pixels, or the blocks of yuv.frag."""
        if self._mapped:
            self._driver.on_buffer(self._buffer, "glUnmapBuffer")
            self._mapped = False
        _, _, width, height = self._whole
        planes = [(0, 4, 4 * width)]  # each attachment's first byte, bytes to a texel and bytes to a row
        if self.pixel_format != "rgba":
            luma = width * height
            starts = 0, width, luma, luma * 5 // 4, luma * 3 // 2, luma * 3 // 2 + width
            blocks = zip(starts, BLOCK_BYTES[self.pixel_format], strict=False)
            planes = [(start, texel, 2 * width if texel == 4 else width // 2) for start, texel in blocks]
        for attachment, (start, texel, row) in enumerate(planes):
            self._driver.call("glPixelStorei", _PACK_ROW_LENGTH, row // texel)
            offset = start + region.y * row + region.x * texel
            source.read_into(self._buffer, region, texel, attachment, write_offset=offset)
        self._driver.call("glPixelStorei", _PACK_ROW_LENGTH, 0)

    def map(self, pool: list[ReadbackBuffer]) -> Pixels:
        """Wait for the copy, and give a read-only view of it. The buffer joins `pool` when no view is left."""
        whole_range = ctypes.c_ssize_t(0), ctypes.c_ssize_t(self._nbytes)
        address = self._driver.on_buffer(self._buffer, "glMapBufferRange", *whole_range, _MAP_READ_BIT)
        self._driver.check()
        if not address:
            raise MemoryError
        self._mapped = True
        memory = (ctypes.c_uint8 * self._nbytes).from_address(address)
        weakref.finalize(memory, pool.append, self)
        data: Pixels = np.frombuffer(memoryview(memory).toreadonly(), np.uint8)
        (width, height), (_, _, stride, rows) = self._size, self._whole
        if self.pixel_format == "rgba":
            return np.ascontiguousarray(data.reshape(rows, stride, 4)[:height, :width])
        if width != stride:
            padded = planes_of(data.reshape(-1, stride), self.pixel_format)
            data = np.concatenate([plane[:, : width // step].ravel() for plane, step in padded])
        return data.reshape(-1, width)
