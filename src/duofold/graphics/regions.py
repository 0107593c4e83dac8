"""The parts of the canvas that a frame touches. Only these are converted and copied."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duofold.graphics.frame_state import Pose
from duofold.model.bounds import SHADOW_CORNERS


class Box(NamedTuple):
    """Pixels from the canvas's top left, in whole 4 × 2 cells."""

    x: int
    y: int
    width: int
    height: int

    def in_cells(self) -> "Box":
        return Box(self.x // 4, self.y // 2, self.width // 4, self.height // 2)

    def joined(self, other: "Box") -> "Box":
        """The least box that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        return Box(x, y, right - x, max(self.y + self.height, other.y + other.height) - y)

    def without(self, other: "Box") -> list["Box"]:
        """What is left of this box above, below, left and right of `other`."""
        x, y, width, height = self
        right, bottom = x + width, y + height
        x0, y0 = max(other.x, x), max(other.y, y)
        x1, y1 = min(other.x + other.width, right), min(other.y + other.height, bottom)
        if x0 >= x1 or y0 >= y1:
            return [self]
        above, below = (x, y, width, y0 - y), (x, y1, width, bottom - y1)
        beside = (x, y0, x0 - x, y1 - y0), (x1, y0, right - x1, y1 - y0)
        return [Box(*rest) for rest in (above, below, *beside) if rest[2] and rest[3]]


def whole_canvas(size: tuple[int, int]) -> Box:
    return Box(0, 0, size[0] + -size[0] % 4, size[1] + size[1] % 2)


def touched(poses: Sequence[Pose], size: tuple[int, int]) -> tuple[Box, ...]:
    """Boxes outside which `poses` leave the ground as it is: the device's, then its shadow's."""
    whole = whole_canvas(size)
    if any(pose.camera.view(pose.outline)[:, 2].min() < 1 for pose in poses):
        return (whole,)
    points = np.array([pose.camera.pixels(pose.outline, size) for pose in poses])

    def around(some: slice) -> Box:
        xs, ys = points[:, some].reshape(-1, 2).T.tolist()
        x = min(max(int(min(xs) - 2) // 4 * 4, 0), whole.width - 4)
        y = min(max(int(min(ys) - 2) // 2 * 2, 0), whole.height - 2)
        right, bottom = min(int(max(xs) + 6) // 4 * 4, whole.width), min(int(max(ys) + 4) // 2 * 2, whole.height)
        return Box(x, y, max(right - x, 4), max(bottom - y, 2))

    body = around(slice(-SHADOW_CORNERS))
    return (body, around(slice(-SHADOW_CORNERS, None))) if poses[0].draws[0].program == "shadow" else (body,)


def covering(old: Sequence[Box], new: Sequence[Box]) -> list[Box]:
    """Boxes that do not overlap, and cover two results of `touched`."""
    body, shadow = old[0].joined(new[0]), old[-1].joined(new[-1])
    return [*body.without(shadow), shadow]
