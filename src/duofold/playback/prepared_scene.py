"""A scene with its files opened: all that drawing needs, short of a driver. The browser player starts here too."""

from typing import NamedTuple

import numpy as np

from duofold.effect.pyramid import BlurPyramid, picture_size
from duofold.graphics.frame_state import Poser
from duofold.graphics.geometry import build_kit
from duofold.graphics.renderer import Colour
from duofold.media.inputs.background import backdrop
from duofold.media.inputs.sources import Displays, Source
from duofold.model.camera_path import Shot
from duofold.model.device import DUO, Display
from duofold.model.timeline import Timeline
from duofold.pixels import Pixels
from duofold.scene.scene import Scene
from duofold.scene.values import colours


class Screen(NamedTuple):
    """A picture or recording, its blur stack, and which displays show it: 0 is the inner one and 1 the cover."""

    source: Source
    stack: BlurPyramid
    displays: tuple[int, ...]

    def picture(self, time_s: float) -> Pixels:
        return self.source.picture(time_s, self.stack.size)


class Production:
    """`ground` is the background: premultiplied RGBA from 0 to 1, or a picture of the canvas's size."""

    def __init__(self, scene: Scene, displays: Displays) -> None:
        self.scene = scene
        self.timeline = Timeline(scene, displays.duration_s)
        self.shot = Shot(scene, self.timeline)
        self.kit = build_kit(scene.finish)
        self.ground = _ground(scene)
        own_cover = displays.cover is not None and not displays.cover_shares_plane
        self.poser = Poser(self.shot, own_cover=own_cover, ground_light=brightness(self.ground))

        scale = self.shot.pixels_per_mm(scene.size)

        def screen(source: Source, shape: Display, shown_on: tuple[int, ...]) -> Screen:
            shown_width = scale * shape.width
            size = picture_size(shape, source.native_width, shown_width)
            stack = BlurPyramid(size, shown_width, sharpen=not source.moving)  # too dear for every frame of a recording
            return Screen(source, stack, shown_on)

        self.screens = [screen(displays.inner, DUO.inner, (0,) if displays.cover else (0, 1))]
        if displays.cover:
            self.screens.append(screen(displays.cover, DUO.cover if own_cover else DUO.inner, (1,)))


def _ground(scene: Scene) -> Colour | Pixels:
    if scene.transparent:
        return (0.0, 0.0, 0.0, 0.0)
    if (picture := backdrop(scene)) is not None:
        return picture
    red, green, blue = colours(str(scene.background))[0]
    return (red / 255, green / 255, blue / 255, 1.0)


def brightness(ground: Colour | Pixels) -> float:
    if isinstance(ground, tuple):
        return float(np.mean(np.square(ground[:3]))) if ground[3] else 0.6
    return float(np.mean(np.square(ground[::16, ::16, :3] / 255)))
