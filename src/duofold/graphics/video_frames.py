"""A decoded frame on its way to a GPU: copied into a pixel buffer on any thread, then made RGB by a shader.

A driver that is handed a frame's planes directly copies them on the context's thread, and no drawing starts meanwhile.
"""

import ctypes
import weakref
from collections import defaultdict
from concurrent.futures import Future

import moderngl
import numpy as np

from duofold.graphics.compositing import viewport_square
from duofold.graphics.context import driver, submit
from duofold.graphics.glsl import Program, compiled
from duofold.pixels import Planes

_PROGRAM = Program("canvas.vert", "planes.frag", blends=False)
_RESTING = 2  # frames whose buffers the GPU may still be reading; to map one of those is to wait for it
_STREAM_DRAW, _MAP_WRITE_BIT, _MAP_INVALIDATE_BUFFER_BIT = 0x88E0, 2, 8


class VideoUploads:
    """The buffers and textures of one recording. A buffer is used again once its frame has been let go."""

    def __init__(self) -> None:
        self._spare: defaultdict[int, list[moderngl.Buffer]] = defaultdict(list)
        self._textures: list[moderngl.Texture] = []
        self._coming: dict[tuple[int, ...], Future[tuple[list[moderngl.Buffer], list[int]]]] = {}

    def stage(self, planes: Planes) -> StagedFrame:
        """The next frame's buffers are asked for now, so that they do not wait behind this one's drawing."""
        sizes = tuple(plane.nbytes for plane in planes.planes)
        buffers, addresses = (self._coming.pop(sizes, None) or submit(self._mapped, sizes)).result()
        self._coming = {sizes: submit(self._mapped, sizes)}
        for address, plane in zip(addresses, planes.planes, strict=True):
            ctypes.memmove(address, plane.ctypes.data, plane.nbytes)
        frame = StagedFrame(planes, buffers, self)
        for buffer, plane in zip(buffers, planes.planes, strict=True):
            weakref.finalize(frame, self._spare[plane.nbytes].append, buffer)
        return frame

    def textures_for(self, planes: Planes) -> list[moderngl.Texture]:
        wanted = [(plane.shape[::-1], "f1" if plane.itemsize == 1 else "nu2") for plane in planes.planes]
        if wanted != [(texture.size, texture.dtype) for texture in self._textures]:
            self._textures = [driver().texture(size, 1, dtype) for size, dtype in wanted]
        return self._textures

    def _mapped(self, sizes: tuple[int, ...]) -> tuple[list[moderngl.Buffer], list[int]]:
        buffers, addresses = [], []
        for size in sizes:
            if len(self._spare[size]) > _RESTING * sizes.count(size):
                buffer = self._spare[size].pop(0)
                _unmap(buffer)
            else:
                buffer = driver().gl.buffer(reserve=1)
                driver().on_buffer(buffer, "glBufferData", ctypes.c_ssize_t(size), None, _STREAM_DRAW)
            whole, access = (ctypes.c_ssize_t(0), ctypes.c_ssize_t(size)), _MAP_WRITE_BIT | _MAP_INVALIDATE_BUFFER_BIT
            if not (address := driver().on_buffer(buffer, "glMapBufferRange", *whole, access)):
                raise MemoryError
            buffer.extra = True
            buffers.append(buffer)
            addresses.append(address)
        return buffers, addresses


class StagedFrame:
    def __init__(self, planes: Planes, buffers: list[moderngl.Buffer], uploads: VideoUploads) -> None:
        self.planes, self._buffers, self._uploads = planes, buffers, uploads

    def draw(self, target: moderngl.Framebuffer) -> None:
        """Upright, into a `target` of its own size."""
        planes, program = self.planes, compiled(_PROGRAM, None)
        textures = self._uploads.textures_for(planes)
        for unit, name, texture, buffer in zip(
            (1, 2, 3), ("luma", "blue", "red"), textures, self._buffers, strict=True
        ):
            _unmap(buffer)
            texture.write(buffer)
            texture.use(unit)
            program[name] = unit
        program["storedFromUpright"] = tuple(np.ravel(planes.stored_from_upright.T).tolist())
        program["rgbFromYuv"] = tuple(np.ravel(planes.rgb_from_yuv.T).tolist())
        program["chroma"] = (*planes.chroma_scale, *planes.chroma_size)
        driver().gl.enable_only(moderngl.NOTHING)
        target.use()
        viewport_square(_PROGRAM).render()


def _unmap(buffer: moderngl.Buffer) -> None:
    """A buffer's `extra` says whether it is mapped."""
    if buffer.extra:
        driver().on_buffer(buffer, "glUnmapBuffer")
        buffer.extra = False
