"""A pinhole camera in the world's axes, with y up."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, dist, hypot, radians, sin, tan

import numpy as np
from numpy.typing import ArrayLike

from duofold.errors import DuofoldError
from duofold.model.curve import Floats, Vector


@dataclass(frozen=True)
class Camera:
    """`frame` is the half width and half height, at unit depth, that every canvas shows.

    A canvas of another shape shows more along one side.
    """

    eye: Vector
    target: Vector
    frame: tuple[float, float]

    @property
    def distance(self) -> float:
        return dist(self.eye, self.target)

    @cached_property
    def axes(self) -> Floats:
        """The unit vectors right, up and forward, as rows."""
        distance = self.distance
        x, y, z = ((to - start) / distance for start, to in zip(self.eye, self.target, strict=True))
        level = hypot(x, z)
        rx, rz = (-z / level, x / level) if level > 1e-9 else (1.0, 0.0)
        return np.array([(rx, 0, rz), (-rz * y, rz * x - rx * z, rx * y), (x, y, z)])

    def focal_px(self, size: tuple[int, int]) -> float:
        return min(size[0] / 2 / self.frame[0], size[1] / 2 / self.frame[1])

    def view(self, points: Floats) -> Floats:
        """Points (n, 3) as (right, up, depth) from the eye."""
        return (points - self.eye) @ self.axes.T

    def pixels(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Points (n, 3) as (x, y) from the canvas's top left corner."""
        seen, focal = self.view(points), self.focal_px(size)
        return seen[:, :2] / seen[:, 2:] * (focal, -focal) + (size[0] / 2, size[1] / 2)


def look_at(eye: ArrayLike, target: ArrayLike, frame: tuple[float, float]) -> Camera:
    camera = Camera(vector(eye), vector(target), frame)
    if camera.distance < 1e-6:
        raise DuofoldError("the camera's eye and target are the same point; move one of them")
    return camera


def orbit(target: Floats, distance: float, azimuth_deg: float, elevation_deg: float) -> Floats:
    """The point at `distance` from `target`. Azimuth runs from +z toward +x."""
    azimuth, elevation = radians(azimuth_deg), radians(elevation_deg)
    direction: Floats = np.array([sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)])
    return target + distance * direction


def half_tangent(fov_deg: float) -> float:
    return tan(radians(fov_deg) / 2)


def vector(point: ArrayLike) -> Vector:
    x, y, z = np.asarray(point, float).tolist()
    return x, y, z
