"""A pinhole camera in the world's axes, with y up."""

from math import cos, hypot, radians, sin
from typing import NamedTuple

import numpy as np

from duofold.errors import DuofoldError
from duofold.model.curve import Floats


class Camera(NamedTuple):
    """`axes` holds the unit vectors right, up and forward as rows.

    `frame` is the half width and half height, at unit depth, that every canvas shows. A canvas of another shape shows
    more along one side.
    """

    eye: Floats
    axes: Floats
    distance: float
    frame: tuple[float, float]

    def focal_px(self, size: tuple[int, int]) -> float:
        return min(size[0] / 2 / self.frame[0], size[1] / 2 / self.frame[1])

    def view(self, points: Floats) -> Floats:
        """Points (n, 3) as (right, up, depth) from the eye."""
        return (points - self.eye) @ self.axes.T

    def pixels(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Points (n, 3) as (x, y) from the canvas's top left corner."""
        seen, focal = self.view(points), self.focal_px(size)
        return seen[:, :2] / seen[:, 2:] * (focal, -focal) + (size[0] / 2, size[1] / 2)


def look_at(eye: Floats, target: Floats, frame: tuple[float, float]) -> Camera:
    x, y, z = (target - eye).tolist()
    distance = hypot(x, y, z)
    if distance < 1e-6:
        raise DuofoldError("the camera's eye and target are the same point; move one of them")
    x, y, z = x / distance, y / distance, z / distance
    level = hypot(x, z)
    rx, rz = (-z / level, x / level) if level > 1e-9 else (1.0, 0.0)
    return Camera(eye, np.array([(rx, 0, rz), (-rz * y, rz * x - rx * z, rx * y), (x, y, z)]), distance, frame)


def orbit(target: Floats, distance: float, azimuth_deg: float, elevation_deg: float) -> Floats:
    """The point at `distance` from `target`. Azimuth runs from +z toward +x."""
    azimuth, elevation = radians(azimuth_deg), radians(elevation_deg)
    direction: Floats = np.array([sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)])
    return target + distance * direction
