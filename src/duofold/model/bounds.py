"""The room that the device and its shadow take."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.hinge import transform

SHADOW_REACH = 20.0  # from the device to where the shadow has faded to nothing
GLOW_REACH = 110.0  # likewise for the light that a display throws on a mirror floor
FLOOR_GAP = 0.4


class Bounds(NamedTuple):
    """`corners` (n, 3) enclose the device, and `shadow` (4, 3) is the patch of floor that it darkens; world axes."""

    corners: Floats
    shadow: Floats
    centre: Floats


def bounds_of(device: Device, world_from_device: Floats, device_from_leaf: Floats) -> Bounds:
    half, still = _corners(device)
    corners = np.concatenate([transform(device_from_leaf, half), still]) @ world_from_device.T
    halves = corners[: 2 * len(half)]
    low, high = halves.min(axis=0), halves.max(axis=0)
    xs, zs = ((low[axis] - SHADOW_REACH, high[axis] + SHADOW_REACH) for axis in (0, 2))
    return Bounds(corners, np.array([(x, low[1] - FLOOR_GAP, z) for x in xs for z in zs]), (low + high) / 2)


@cache
def _corners(device: Device) -> tuple[Floats, Floats]:
    """Of a bare half; and of the still half, followed by those of its cameras, the spine and the buttons."""
    right, top, back = device.half_width, device.height / 2, -device.thickness
    half = list(product((0, right), (-top, top), (back, 0)))
    cameras = product(*zip(*device.plateau_corners, strict=True), [back - device.plateau_height - device.lens_height])
    spine = product([-device.spine_proud], (-top, top), (back, max(-back, device.pivot_z + device.spine_width / 2)))
    proud_right, proud_top = right + device.button_proud, top + device.button_proud
    ends = [(proud_right, proud_top), *((proud_right, y - length / 2) for y, length in device.side_buttons)]
    ends += [(x - length / 2, proud_top) for x, length in device.top_buttons]
    buttons = [(x, y, z) for x, y in ends for z in (back + np.array([-1, 1]) * device.button_width) / 2]
    return np.array(half), np.array([*half, *cameras, *spine, *buttons])
