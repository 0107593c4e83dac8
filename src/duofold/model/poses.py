"""The device's pose in the world, whose y axis points up, and the named poses in which it rests on the floor."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, isinf, radians
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from duofold.model import hinge
from duofold.model.bounds import Bounds, bounds_of
from duofold.model.camera import vector
from duofold.model.curve import Floats, Vector
from duofold.model.device import Device
from duofold.model.rotation import IDENTITY, Quaternion, from_angles, matrix_of, slerp


@dataclass(frozen=True)
class Pose:
    """The device is turned by `rotation` about its origin, which then moves to `position`.

    The floor lies at `fixed_floor_y`, or just under the device if that is lower.
    """

    device: Device
    fold_deg: float
    rotation: Quaternion = IDENTITY
    position: Vector = (0.0, 0.0, 0.0)
    fixed_floor_y: float = inf

    @property
    def theta(self) -> float:
        return radians(self.fold_deg)

    @cached_property
    def world_from_device(self) -> Floats:
        """For directions: the rotation as a 3 × 3 matrix. Points go through `in_world` and `in_device`."""
        return matrix_of(self.rotation)

    @cached_property
    def device_from_leaf(self) -> Floats:
        return hinge.device_from_leaf(self.device, self.theta)

    @cached_property
    def bounds(self) -> Bounds:
        return bounds_of(self.device, self.in_world, self.device_from_leaf, self.fixed_floor_y)

    @property
    def floor_y(self) -> float:
        return float(self.bounds.shadow[0, 1])

    @property
    def middle(self) -> Floats:
        """Half way between the centres of the halves, in the device's axes."""
        centre = np.array([self.device.half_width / 2, 0, -self.device.thickness / 2])
        return np.asarray((centre + hinge.transform(self.device_from_leaf, centre)) / 2)

    def in_world(self, points: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points) @ self.world_from_device.T + self.position)

    def in_device(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points) - self.position) @ self.world_from_device)

    def reflected(self, points: ArrayLike) -> Floats:
        """The images in the floor of points (..., 3) in the world's axes."""
        return np.asarray(np.asarray(points) * (1, -1, 1) + (0, 2 * self.floor_y, 0))

    def toward(self, other: Pose, share: float) -> Pose:
        """Part of the way to `other`, a pose of the same device. It turns the short way."""

        def mixed(start: float, end: float) -> float:
            return start + (end - start) * share

        floor_y = (
            inf if isinf(self.fixed_floor_y) and isinf(other.fixed_floor_y) else mixed(self.floor_y, other.floor_y)
        )
        position = vector(list(map(mixed, self.position, other.position, strict=False)))
        rotation = slerp(self.rotation, other.rotation, share)
        return Pose(self.device, mixed(self.fold_deg, other.fold_deg), rotation, position, floor_y)


class NamedPose(NamedTuple):
    """A pose, and the `azimuth` and `elevation` from which it is filmed, in degrees.

    `inner_turns` and `cover_turns` are the anticlockwise quarter turns (`numpy.rot90`) that take a picture as the
    viewer should see it into the display's own axes.
    """

    fold: float
    rotation: Quaternion = IDENTITY
    inner_turns: int = 0
    cover_turns: int = 0
    azimuth: float = 0.0
    elevation: float = 0.0


NAMED_POSES = {
    None: NamedPose(0),  # standing upright, as it does while it opens
    "closed": NamedPose(180, azimuth=-16, elevation=6),
    "open": NamedPose(0, azimuth=-14, elevation=6),
    "book": NamedPose(56, from_angles(yaw=-28), azimuth=-12, elevation=10),
    "laptop": NamedPose(70, from_angles(roll=-90, pitch=-90), 1, 1, azimuth=-24, elevation=24),
    "tent": NamedPose(125, from_angles(yaw=27.5, roll=-90), 1, 1, azimuth=-28, elevation=14),
    "portrait": NamedPose(0, from_angles(roll=-90), 1, 1, azimuth=-14, elevation=6),
}
