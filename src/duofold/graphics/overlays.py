"""Flat pictures that lie over a frame, such as its title."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from duofold.graphics.context import driver
from duofold.pixels import Pixels
from duofold.scene.layout import Rect


class LayerTexture:
    """`pixels` gives premultiplied RGBA. It is called when the layer is first drawn, and again after `release`."""

    def __init__(self, pixels: Callable[[], Pixels]) -> None:
        self.pixels = pixels

    @cached_property
    def texture(self) -> moderngl.Texture:
        pixels = np.ascontiguousarray(self.pixels())
        texture = driver().texture((pixels.shape[1], pixels.shape[0]))
        texture.write(pixels)
        return texture

    def release(self) -> None:
        vars(self).pop("texture", None)


class Overlay(NamedTuple):
    layer: LayerTexture
    rect: Rect
    opacity: float
