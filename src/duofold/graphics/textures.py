"""The textures that a frame reads. Each is allocated on first use."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import moderngl
import numpy as np

from duofold.graphics.context import driver
from duofold.graphics.frame_state import FrameState
from duofold.graphics.regions import whole_canvas
from duofold.pixels import Pixels

Colour = tuple[float, float, float, float]
UPLOAD_ROWS = 128  # a copy of so many rows stays in the processor's cache


class Background:
    """`make` gives the fill: premultiplied RGBA from 0 to 1, or a picture of the canvas's size."""

    def __init__(self, make: Callable[[], Colour | Pixels]) -> None:
        self._make = make
        fill = self.fill
        self.is_transparent = isinstance(fill, tuple) and fill[3] == 0
        rgb = fill[:3] if isinstance(fill, tuple) else fill[::16, ::16, :3] / 255
        self.light = 0.6 if self.is_transparent else float(np.mean(np.square(rgb) @ (0.21, 0.72, 0.07)))

    @cached_property
    def fill(self) -> Colour | Pixels:
        return self._make()

    def release(self) -> None:
        """It is made again if it is drawn after this."""
        for name in ("fill", "framebuffer"):
            vars(self).pop(name, None)

    @cached_property
    def framebuffer(self) -> moderngl.Framebuffer:
        """A colour's holds only a few pixels."""
        pixels = self.fill
        if isinstance(pixels, tuple):
            pixels = np.full((2, 4, 4), np.rint(np.multiply(pixels, 255)), np.uint8)
        height, width, _ = pixels.shape
        texture = driver().texture(whole_canvas((width, height))[2:])
        texture.write(pixels, (0, 0, width, height))
        return driver().gl.framebuffer(texture)


TRANSPARENT = Background(lambda: (0.0, 0.0, 0.0, 0.0))


class Bindable(Protocol):
    def bind(self) -> None: ...


class PyramidTexture(Protocol):
    """A picture's blur pyramids. A state on a canvas of some size reads the one for its own scale."""

    def atlas_at(self, state: FrameState, size: tuple[int, int]) -> Bindable: ...

    def is_minified(self, state: FrameState, size: tuple[int, int]) -> bool: ...


class Textures(Protocol):
    @property
    def background(self) -> Background: ...

    @property
    def pyramids(self) -> Sequence[PyramidTexture]:
        """The inner display's and the cover's, which may be the same."""
