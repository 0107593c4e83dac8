"""A pinhole camera in the world's axes, with y up."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import atan2, cos, degrees, dist, exp, hypot, log, radians, sin, tan

import numpy as np
from numpy.typing import ArrayLike

from duofold.errors import DuofoldError
from duofold.model.curve import Floats, Vector


@dataclass(frozen=True)
class Camera:
    """`frame` is the half width and half height, at unit depth, that every canvas shows.

    A canvas of another shape shows more along one side. `shift` moves the picture right and up on that plane, as a
    shift lens does. `roll_deg` turns the camera anticlockwise, as its operator sees it.
    """

    eye: Vector
    target: Vector
    frame: tuple[float, float]
    shift: tuple[float, float] = (0.0, 0.0)
    roll_deg: float = 0.0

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
        c, s = cos(radians(self.roll_deg)), sin(radians(self.roll_deg))
        level_axes = np.array([(rx, 0, rz), (-rz * y, rz * x - rx * z, rx * y), (x, y, z)])
        return np.array([(c, s, 0), (-s, c, 0), (0, 0, 1)]) @ level_axes if self.roll_deg else level_axes

    @property
    def angles_deg(self) -> tuple[float, float]:
        """The azimuth and elevation of the eye about the target, as `orbit` takes them."""
        x, y, z = (start - to for start, to in zip(self.eye, self.target, strict=True))
        return degrees(atan2(x, z)) if hypot(x, z) > 1e-9 * self.distance else 0.0, degrees(atan2(y, hypot(x, z)))

    def focal_px(self, size: tuple[int, int]) -> float:
        return min(size[0] / 2 / self.frame[0], size[1] / 2 / self.frame[1])

    def view(self, points: Floats) -> Floats:
        """Points (n, 3) as (right, up, depth) from the eye."""
        return np.asarray((points - self.eye) @ self.axes.T)

    def pixels(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Points (n, 3) as (x, y) from the canvas's top left corner."""
        seen, focal = self.view(points), self.focal_px(size)
        return (seen[:, :2] / seen[:, 2:] + self.shift) * (focal, -focal) + (size[0] / 2, size[1] / 2)

    def magnified(self, factor: float) -> Camera:
        """With a longer lens. The target keeps its place on the canvas."""
        (width, height), (right, up) = self.frame, self.shift
        return replace(self, frame=(width / factor, height / factor), shift=(right / factor, up / factor))

    def toward(self, other: Camera, share: float, size: tuple[int, int]) -> Camera:
        """Part of the way to `other`: round the target, zooming steadily, and straight across the canvas."""
        if share <= 0 or share >= 1:
            return other if share >= 1 else self

        def mixed(a: float, b: float) -> float:
            return a + (b - a) * share

        def turned(a: float, b: float) -> float:
            return a + ((b - a + 180) % 360 - 180) * share

        # With the target moving in step with the size of a pixel, one point of the scene stands still on the canvas.
        focals = [camera.focal_px(size) for camera in (self, other)]
        start, end = self.distance / focals[0], other.distance / focals[1]
        pixel = exp(mixed(log(start), log(end)))
        travelled = (pixel - start) / (end - start) if abs(end - start) > 1e-6 * start else share
        target = np.add(self.target, np.subtract(other.target, self.target) * travelled)
        distance = exp(mixed(log(self.distance), log(other.distance)))
        eye, focal = (
            orbit(target, distance, *map(turned, self.angles_deg, other.angles_deg, strict=False)),
            distance / pixel,
        )
        right, up = (mixed(a * focals[0], b * focals[1]) / focal for a, b in zip(self.shift, other.shift, strict=True))
        frame = size[0] / 2 / focal, size[1] / 2 / focal
        return Camera(vector(eye), vector(target), frame, (right, up), turned(self.roll_deg, other.roll_deg))


def look_at(eye: ArrayLike, target: ArrayLike, frame: tuple[float, float]) -> Camera:
    camera = Camera(vector(eye), vector(target), frame)
    if camera.distance < 1e-6:
        raise DuofoldError("the camera's eye and target are the same point; move one of them")
    return camera


def orbit(target: ArrayLike, distance: float, azimuth_deg: float, elevation_deg: float) -> Floats:
    """The point at `distance` from `target`. Azimuth runs from +z toward +x."""
    azimuth, elevation = radians(azimuth_deg), radians(elevation_deg)
    direction: Floats = np.array([sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)])
    return np.add(target, distance * direction)


def half_tangent(fov_deg: float) -> float:
    return tan(radians(fov_deg) / 2)


def vector(point: ArrayLike) -> Vector:
    x, y, z = np.asarray(point, float).tolist()
    return x, y, z
