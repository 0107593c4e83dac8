"""The parts of the canvas that a frame touches. Only these are converted and copied."""

from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from duofold.graphics.frame_state import FrameState
from duofold.model.bounds import GLOW_REACH, SHADOW_REACH
from duofold.model.camera import Camera
from duofold.model.curve import Floats


class Region(NamedTuple):
    """Pixels from the canvas's top left, in whole 4 × 2 blocks."""

    x: int
    y: int
    width: int
    height: int

    def in_blocks(self) -> "Region":
        return Region(self.x // 4, self.y // 2, self.width // 4, self.height // 2)

    def union(self, other: "Region") -> "Region":
        """The least region that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        return Region(x, y, right - x, max(self.y + self.height, other.y + other.height) - y)

    def without(self, other: "Region") -> list["Region"]:
        """What is left of this region above, below, left and right of `other`."""
        x, y, width, height = self
        right, bottom = x + width, y + height
        x0, y0 = max(other.x, x), max(other.y, y)
        x1, y1 = min(other.x + other.width, right), min(other.y + other.height, bottom)
        if x0 >= x1 or y0 >= y1:
            return [self]
        above, below = (x, y, width, y0 - y), (x, y1, width, bottom - y1)
        beside = (x, y0, x0 - x, y1 - y0), (x1, y0, right - x1, y1 - y0)
        return [Region(*rest) for rest in (above, below, *beside) if rest[2] and rest[3]]


def whole_canvas(size: tuple[int, int]) -> Region:
    return Region(0, 0, size[0] + -size[0] % 4, size[1] + size[1] % 2)


def dirty_regions(states: Sequence[FrameState], size: tuple[int, int], *, joined: bool = False) -> tuple[Region, ...]:
    """Regions outside which `states` leave the background as it is: the device's, its shadow's and the text's.

    The first two may be `joined` in one.
    """
    whole = whole_canvas(size)
    if any(state.aperture for state in states):  # blur spreads past the bounds
        return (whole,)

    def around(clouds: list[tuple[Camera, Floats]]) -> Region:
        if any(camera.view(points)[:, 2].min() < 1 for camera, points in clouds):
            return whole
        return holding(np.concatenate([camera.pixels(points, size) for camera, points in clouds]))

    def holding(pixels: Floats) -> Region:
        xs, ys = pixels.T.tolist()
        x = min(max(int(min(xs) - 2) // 4 * 4, 0), whole.width - 4)
        y = min(max(int(min(ys) - 2) // 2 * 2, 0), whole.height - 2)
        right, bottom = min(int(max(xs) + 6) // 4 * 4, whole.width), min(int(max(ys) + 4) // 2 * 2, whole.height)
        return Region(x, y, max(right - x, 4), max(bottom - y, 2))

    rects = [overlay.rect for state in states for overlay in state.overlays]
    text = (holding(np.reshape(rects, (-1, 2)) * size),) if rects else ()
    states = [state for state in states if state.shows_device]
    bodies = [(state.camera, state.pose.bounds.corners) for state in states]
    shadows = [(state.camera, _on_floor(state)) for state in states if state.shadow or state.shows_reflection]
    return (*(around(clouds) for clouds in ([bodies + shadows] if joined else [bodies, shadows]) if clouds), *text)


def _on_floor(state: FrameState) -> Floats:
    """Points round the shadow, or round the mirror image and the glow."""
    corners, shadow, *_ = state.pose.bounds
    if not state.shows_reflection:
        return shadow
    glow = shadow + (GLOW_REACH - SHADOW_REACH) * np.sign(shadow - shadow.mean(axis=0)) * (1, 0, 1)
    return np.concatenate([glow, state.pose.reflected(corners)])


def covering(old: Sequence[Region], new: Sequence[Region]) -> list[Region]:
    """Regions that do not overlap, and cover two results of `dirty_regions`."""
    regions: list[Region] = []
    for pair in zip_longest(old, new):
        union = reduce(Region.union, filter(None, pair))
        regions = [*(rest for region in regions for rest in region.without(union)), union]
    return regions or [Region(0, 0, 4, 2)]
