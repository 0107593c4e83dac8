"""Rotations as unit quaternions (w, x, y, z), which have no gimbal lock."""

from math import acos, cos, radians, sin

import numpy as np
from numpy.typing import ArrayLike

from duofold.model.curve import Floats

Quaternion = tuple[float, float, float, float]

IDENTITY: Quaternion = (1.0, 0.0, 0.0, 0.0)


def unit(components: ArrayLike) -> Quaternion:
    w, x, y, z = (np.asarray(components, float) / np.linalg.norm(components)).tolist()
    return w, x, y, z


def from_angles(yaw: float = 0.0, roll: float = 0.0, pitch: float = 0.0) -> Quaternion:
    """Yaw about y, then roll about z, then pitch about x; in degrees, anticlockwise seen from each axis's tip."""
    x, y, z = (radians(angle) / 2 for angle in (pitch, yaw, roll))
    return product((cos(x), sin(x), 0, 0), product((cos(z), 0, 0, sin(z)), (cos(y), 0, sin(y), 0)))


def product(second: Quaternion, first: Quaternion) -> Quaternion:
    """`first`, then `second`."""
    (a, b, c, d), (w, x, y, z) = second, first
    return (
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )


def inverse(rotation: Quaternion) -> Quaternion:
    w, x, y, z = rotation
    return w, -x, -y, -z


def matrix_of(rotation: Quaternion) -> Floats:
    w, x, y, z = rotation
    cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    return np.asarray(np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def slerp(start: Quaternion, end: Quaternion, share: float) -> Quaternion:
    """Part of the short way from `start` to `end`, at a steady rate."""
    if start == end:
        return start
    a, b = aligned([start, end])
    angle = acos(min(float(a @ b), 1.0)) or 1e-9
    return unit(sin((1 - share) * angle) * a + sin(share * angle) * b)


def aligned(rotations: ArrayLike) -> Floats:
    """The same rotations (n, 4), each with the sign nearer to the one before, so that easing goes the short way."""
    rows = np.array(rotations, float)
    rows[1:] *= np.cumprod(np.where((rows[1:] * rows[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    return rows
