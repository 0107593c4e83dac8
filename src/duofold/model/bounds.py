"""The room that the device and its shadow take."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.hinge import transform

SHADOW_REACH = 20.0  # from a resting device to where the shadow has faded to nothing
GLOW_REACH = 110.0  # likewise for the light that a display throws on a mirror floor
FLOOR_GAP = 0.4


class Bounds(NamedTuple):
    """`corners` (n, 3) enclose the device, and `shadow` (4, 3) is the patch of floor that it darkens; world axes.

    `altitude` is how far the device would drop to rest on the floor.
    """

    corners: Floats
    shadow: Floats
    centre: Floats
    altitude: float


def bounds_of(device: Device, in_world: Callable[[Floats], Floats], device_from_leaf: Floats, floor_y: float) -> Bounds:
    """The floor lies at `floor_y`, or just under the halves if that is lower."""
    half, still = _corners(device)
    corners = in_world(np.concatenate([transform(device_from_leaf, half), still]))
    halves = corners[: 2 * len(half)]
    low, high = halves.min(axis=0), halves.max(axis=0)
    resting_y = float(low[1]) - FLOOR_GAP
    altitude = max(resting_y - floor_y, 0.0)
    xs, zs = ((low[axis] - shadow_reach(altitude), high[axis] + shadow_reach(altitude)) for axis in (0, 2))
    shadow = np.array([(x, min(floor_y, resting_y), z) for x in xs for z in zs])
    return Bounds(corners, shadow, (low + high) / 2, altitude)


def shadow_reach(altitude: float) -> float:
    """A shadow spreads as the device rises, to twice its reach on the floor."""
    return SHADOW_REACH * (1 + altitude / (altitude + 2 * SHADOW_REACH))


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
