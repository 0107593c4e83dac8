"""A shot's logo, title and subtitle as layers, and how they ease in and out."""

from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from duofold.graphics.overlays import LayerTexture, Overlay
from duofold.graphics.textures import Background
from duofold.media.text import Card, Layer, set_card
from duofold.model.curve import smoothstep
from duofold.pixels import Pixels
from duofold.scene.layout import Layout, Rect
from duofold.scene.scene import Scene
from duofold.scene.values import colours

EASE_IN_S = 0.6
EASE_OUT_S = 0.3
STAGGER_S = 0.12  # from one layer's entrance to the next one's
RISE = 0.025  # how far a layer rises as it enters, of the canvas's shorter side


class Cue(NamedTuple):
    """When the text starts to ease in, and when it has gone. A `pace` over 1 quickens both, for a short shot."""

    enters_s: float = -inf
    gone_s: float = inf
    pace: float = 1.0


class Titles:
    """The text is set once. Its pixels can be released, and are set again if they are drawn after that."""

    def __init__(self, scene: Scene, layout: Layout, background: Background) -> None:
        self._scene, self._layout, self._background = scene, layout, background
        width, height = scene.size
        self.layers = {
            name: Overlay(
                LayerTexture(lambda index=index: self._set[index].pixels),  # type: ignore[misc]
                Rect(x / width, y / height, (x + pixels.shape[1]) / width, (y + pixels.shape[0]) / height),
                1.0,
            )
            for index, (name, x, y, pixels) in enumerate(self._set)
        }
        # A close-up fills the canvas, so the background is laid over it again behind the text.
        behind = layout.behind_text if scene.zoom else None
        self._backing = (Overlay(LayerTexture(lambda: self._background_in(behind)), behind, 1.0),) if behind else ()

    def overlays(self, time_s: float, cue: Cue, scale: float = 1.0) -> tuple[Overlay, ...]:
        """`scale` is about the middle of the canvas."""
        shown, (width, height) = [], self._scene.size
        staying = smoothstep(0, EASE_OUT_S, (cue.gone_s - time_s) * cue.pace)
        for index, (layer, rect, _) in enumerate(self.layers.values()):
            entered = min(max(((time_s - cue.enters_s) * cue.pace - index * STAGGER_S) / EASE_IN_S, 0.0), 1.0)
            drop = RISE * min(width, height) / height * (1 - entered) ** 3
            if opacity := smoothstep(0, 1, entered) * staying:
                sides = (
                    side + (side - 0.5) * (scale - 1) + down for side, down in zip(rect, (0, drop) * 2, strict=True)
                )
                shown.append(Overlay(layer, Rect(*sides), opacity))
        return (*self._backing, *shown)

    def layer_pixels(self, density: int) -> list[Pixels]:
        """Those of each of `overlays`, with the text set again at `density` pixels to one of the canvas's."""
        denser = {layer.name: layer for layer in self._set_at(density)}
        pixels = [overlay.layer.pixels() for overlay in self._backing]
        for name, x, y, own in self._set:
            layer = denser[name]  # it was cropped to its ink, which may end a pixel sooner or later
            left, top, (height, width, _) = density * x - layer.x, density * y - layer.y, own.shape
            box = left, top, left + density * width, top + density * height
            pixels.append(np.asarray(Image.fromarray(layer.pixels).crop(box)))
        return pixels

    def release(self) -> None:
        vars(self).pop("_set", None)
        for overlay in (*self._backing, *self.layers.values()):
            overlay.layer.release()

    @cached_property
    def _set(self) -> list[Layer]:
        return self._set_at(1)

    def _set_at(self, density: int) -> list[Layer]:
        scene, fill = self._scene, self._background.fill
        x, y, width, height = (density * side for side in self._layout.text.pixels(scene.size))
        behind = fill if not isinstance(fill, tuple) else _rgb(np.multiply(fill, 255)) if fill[3] else None
        return set_card(
            Card(scene.title, scene.subtitle, scene.logo, scene.font),
            canvas=(density * scene.size[0], density * scene.size[1]),
            box=(x, y, width, height),
            align=self._layout.align,
            colour=_rgb(colours(scene.text_colour)[0]) if scene.text_colour else None,
            background=behind,
        )

    def _background_in(self, rect: Rect) -> Pixels:
        """A transparent background gives way to black."""
        fill, (x, y, width, height) = self._background.fill, rect.pixels(self._scene.size)
        if isinstance(fill, tuple):
            return np.array([[(*_rgb(np.multiply(fill, 255)), 255)]], np.uint8)
        return fill[y : y + height, x : x + width]


def _rgb(colour: ArrayLike) -> tuple[int, int, int]:
    red, green, blue = np.rint(np.asarray(colour)).astype(int).tolist()[:3]
    return red, green, blue
