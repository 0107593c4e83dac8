"""The device on its floor: how it lies in the world, and the room that it and its shadow take."""

from itertools import product
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import DUO
from duofold.model.hinge import device_from_leaf, transform
from duofold.model.poses import Stance

SHADOW_REACH = 20.0  # from the device to where the shadow has faded to nothing
SHADOW_CORNERS = 4
FLOOR_GAP = 0.4

_BOX = np.array(list(product((0, DUO.half_width), (-DUO.height / 2, DUO.height / 2), (-DUO.thickness, 0))))
_PLATEAU = np.array(
    [
        (x, y, -DUO.thickness - DUO.plateau_height - DUO.lens_height)
        for x, y in product(*zip(*DUO.plateau_corners, strict=True))
    ]
)
_PROUD = [
    *product([-DUO.spine_proud], (-DUO.height / 2, DUO.height / 2), (-DUO.thickness, DUO.thickness)),
    *product([DUO.half_width + DUO.button_proud], [DUO.height / 2 + DUO.button_proud], (-4.0, -1.0)),
]
_STILL = np.concatenate([_BOX, _PLATEAU, _PROUD])


class Stage(NamedTuple):
    """`corners` (n, 3) enclose the device, and `shadow` (4, 3) is the patch of floor that it darkens; world axes."""

    corners: Floats
    shadow: Floats
    centre: Floats


def world_from_device(stance: Stance) -> Floats:
    """A 3 × 3 rotation."""
    rotation = np.eye(3)
    for (i, j), degrees in (((2, 0), stance.yaw), ((0, 1), stance.roll), ((1, 2), stance.pitch)):
        turn, c, s = np.eye(3), cos(radians(degrees)), sin(radians(degrees))
        turn[[i, i, j, j], [i, j, i, j]] = c, -s, s, c
        rotation = turn @ rotation
    return rotation


def stage_at(world_from_device: Floats, theta: float) -> Stage:
    corners = np.concatenate([transform(device_from_leaf(theta), _BOX), _STILL]) @ world_from_device.T
    halves = corners[: 2 * len(_BOX)]
    low, high = halves.min(axis=0), halves.max(axis=0)
    floor = low[1] - FLOOR_GAP
    xs, zs = ((low[axis] - SHADOW_REACH, high[axis] + SHADOW_REACH) for axis in (0, 2))
    return Stage(corners, np.array([(x, floor, z) for x in xs for z in zs]), (low + high) / 2)
