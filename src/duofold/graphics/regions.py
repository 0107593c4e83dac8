"""The part of the canvas that a frame touches. Only that is converted and copied."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duofold.graphics.frame_state import FrameState
from duofold.model.bounds import GLOW_REACH, SHADOW_REACH
from duofold.model.curve import Floats


class Region(NamedTuple):
    """Pixels from the canvas's top left, in whole 4 × 2 blocks."""

    x: int
    y: int
    width: int
    height: int

    def in_blocks(self) -> Region:
        return Region(self.x // 4, self.y // 2, self.width // 4, self.height // 2)

    def union(self, other: Region) -> Region:
        """The least region that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        return Region(x, y, right - x, max(self.y + self.height, other.y + other.height) - y)


def whole_canvas(size: tuple[int, int]) -> Region:
    return Region(0, 0, size[0] + -size[0] % 4, size[1] + size[1] % 2)


def touched_region(states: Sequence[FrameState], size: tuple[int, int]) -> Region:
    """Outside it, `states` leave the background as it is. It holds the device, its shadow and the text."""
    whole, xs, ys = whole_canvas(size), [], []
    for state in states:
        if state.aperture:  # blur spreads past the bounds
            return whole
        for _, rect, _ in state.overlays:
            xs += [side * size[0] for side in rect[::2]]
            ys += [side * size[1] for side in rect[1::2]]
        if state.shows_device:
            points = state.pose.bounds.corners
            points = np.concatenate([points, _on_floor(state)]) if state.shadow or state.shows_reflection else points
            if state.camera.view(points)[:, 2].min() < 1:
                return whole
            across, down = state.camera.pixels(points, size).T.tolist()
            xs += across
            ys += down
    if not xs:
        return Region(0, 0, 4, 2)
    x = min(max(int(min(xs) - 2) // 4 * 4, 0), whole.width - 4)
    y = min(max(int(min(ys) - 2) // 2 * 2, 0), whole.height - 2)
    right, bottom = min(int(max(xs) + 6) // 4 * 4, whole.width), min(int(max(ys) + 4) // 2 * 2, whole.height)
    return Region(x, y, max(right - x, 4), max(bottom - y, 2))


def _on_floor(state: FrameState) -> Floats:
    """Points round the shadow, or round the mirror image and the glow."""
    corners, shadow, *_ = state.pose.bounds
    if not state.shows_reflection:
        return shadow
    glow = shadow + (GLOW_REACH - SHADOW_REACH) * np.sign(shadow - shadow.mean(axis=0)) * (1, 0, 1)
    return np.concatenate([glow, state.pose.reflected(corners)])
