"""The device's pose in the world, whose y axis points up, and the named poses in which it rests on the floor."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from duofold.model import hinge
from duofold.model.bounds import Bounds, bounds_of
from duofold.model.curve import Floats
from duofold.model.device import Device


class Orientation(NamedTuple):
    """The device is yawed about its hinge, rolled about z, then pitched about x; in degrees."""

    yaw: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0


@dataclass(frozen=True)
class Pose:
    device: Device
    fold_deg: float
    orientation: Orientation

    @property
    def theta(self) -> float:
        return radians(self.fold_deg)

    @property
    def world_from_device(self) -> Floats:
        """A 3 × 3 rotation."""
        return _rotation(self.orientation)

    @cached_property
    def device_from_leaf(self) -> Floats:
        return hinge.device_from_leaf(self.device, self.theta)

    @cached_property
    def bounds(self) -> Bounds:
        return bounds_of(self.device, self.world_from_device, self.device_from_leaf)

    def reflected(self, points: ArrayLike) -> Floats:
        """The images in the floor of points (..., 3) in the world's axes."""
        return np.asarray(np.multiply(points, (1, -1, 1)) + self.bounds.shadow[0] * (0, 2, 0))

    def toward(self, other: "Pose", share: float) -> "Pose":
        """Part of the way to `other`, a pose of the same device."""
        ends = zip((self.fold_deg, *self.orientation), (other.fold_deg, *other.orientation), strict=True)
        fold_deg, *angles = (start + (end - start) * share for start, end in ends)
        return Pose(self.device, fold_deg, Orientation(*angles))


class NamedPose(NamedTuple):
    """A pose, and the `azimuth` and `elevation` from which it is filmed, in degrees.

    `inner_turns` and `cover_turns` are the anticlockwise quarter turns (`numpy.rot90`) that take a picture as the
    viewer should see it into the display's own axes.
    """

    fold: float
    orientation: Orientation = Orientation()
    inner_turns: int = 0
    cover_turns: int = 0
    azimuth: float = 0.0
    elevation: float = 0.0


NAMED_POSES = {
    None: NamedPose(0),  # standing upright, as it does while it opens
    "closed": NamedPose(180, azimuth=-16, elevation=6),
    "open": NamedPose(0, azimuth=-14, elevation=6),
    "book": NamedPose(56, Orientation(yaw=-28), azimuth=-12, elevation=10),
    "laptop": NamedPose(70, Orientation(roll=-90, pitch=-90), 1, 1, azimuth=-24, elevation=24),
    "tent": NamedPose(125, Orientation(yaw=27.5, roll=-90), 1, 1, azimuth=-28, elevation=14),
    "portrait": NamedPose(0, Orientation(roll=-90), 1, 1, azimuth=-14, elevation=6),
}


@lru_cache(maxsize=64)
def _rotation(orientation: Orientation) -> Floats:
    rotation = np.eye(3)
    for (i, j), degrees in zip(((2, 0), (0, 1), (1, 2)), orientation, strict=True):
        turn, c, s = np.eye(3), cos(radians(degrees)), sin(radians(degrees))
        turn[[i, i, j, j], [i, j, i, j]] = c, -s, s, c
        rotation = turn @ rotation
    return rotation
