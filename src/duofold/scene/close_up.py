"""The camera for `zoom`: square on to a rectangle of a display."""

from dataclasses import replace
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from duofold.model.camera import Camera, look_at
from duofold.model.curve import Floats
from duofold.model.hinge import transform
from duofold.model.poses import Pose
from duofold.scene.framing import focal_to_fill, placed, projected
from duofold.scene.layout import Rect

FILL = 0.8  # of the frame's width or height
_UP_BY_TURNS = ((0, 1), (-1, 0), (0, -1), (1, 0))  # the picture's up on the display, after each anticlockwise turn


class CloseUp(NamedTuple):
    """`rect` is in fractions of the display, whose picture has had `turns` anticlockwise quarter turns."""

    rect: Rect
    on_cover: bool
    turns: int


def close_up_camera(close_up: CloseUp, pose: Pose, distance: float, window: Rect, size: tuple[int, int]) -> Camera:
    """The rectangle is centred in `window`. Across the hinge, the camera faces the chord between its sides."""
    left, top, right, bottom = close_up.rect
    crease = [0.5] if not close_up.on_cover and left < 0.5 < right else []
    us = [left, *crease, right]
    points = np.array([[_on_display(pose, close_up.on_cover, u, v) for u in us] for v in (top, bottom)])
    across, upward = points[0, -1] - points[0, 0], points[0, 0] - points[1, 0]
    across, upward = across / np.linalg.norm(across), upward / np.linalg.norm(upward)
    target = points[:, [0, -1]].mean(axis=(0, 1))
    camera = look_at(target + distance * np.cross(across, upward), target, (1, 1))
    up = camera.axes[:2] @ (np.array(_UP_BY_TURNS[close_up.turns % 4]) @ [across, upward])
    camera = replace(camera, roll_deg=round(degrees(atan2(-up[0], up[1])), 9))
    seen = projected(camera, points.reshape(-1, 3))
    low, high = seen.min(axis=0), seen.max(axis=0)
    return placed(camera, (low + high) / 2, FILL * focal_to_fill((high - low) / 2, window, size), window, size)


def _on_display(pose: Pose, on_cover: bool, u: float, v: float) -> Floats:
    """The point of the world at (u, v), which run from the display's top left."""
    device = pose.device
    if on_cover:
        x, y = device.cover_start + u * device.cover.width, (0.5 - v) * device.cover.height
        point = transform(pose.device_from_leaf, np.array([x, y, -device.thickness]))
    else:
        x, y = (u - 0.5) * device.inner.width, (0.5 - v) * device.inner.height
        point = transform(pose.device_from_leaf, np.array([-x, y, 0])) if x < 0 else np.array([x, y, 0])
    return pose.in_world(point)
