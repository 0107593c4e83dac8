"""Where each rigid part lies at a fold θ, in radians: 0 is flat and π closed.

Both halves share one shape in their own axes: x from the hinge to the free edge, and z = 0 on the inner face with the
body behind it. The still half's axes are the device's; the leaf's are their mirror image, turned about the pivot.
"""

from math import cos, sin

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import Device


def device_from_leaf(device: Device, theta: float) -> Floats:
    """A 4 × 4 matrix, with a reflection in it."""
    c, s, pivot = cos(theta), sin(theta), device.pivot_z
    return np.array([[-c, 0, s, -pivot * s], [0, 1, 0, 0], [s, 0, c, pivot * (1 - c)], [0, 0, 0, 1]])


def device_from_spine(device: Device, theta: float) -> Floats:
    """The spine turns by θ / 2 and slides out as the device closes. Its outside is its z = 0, with the body in +z."""
    c, s = cos(theta / 2), sin(theta / 2)
    depth = device.spine_proud + (device.spine_flat_depth - device.spine_proud) * c
    return np.array([[c, 0, s, -depth * s], [0, 1, 0, 0], [-s, 0, c, device.pivot_z - depth * c], [0, 0, 0, 1]])


def transform(matrix: Floats, points: Floats) -> Floats:
    """Apply a 4 × 4 rigid matrix to points (..., 3)."""
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])
