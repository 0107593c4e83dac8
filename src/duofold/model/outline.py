"""Rounded outlines, with continuous-curvature corners."""

from math import hypot, sqrt

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import Device, Display, Rectangle

# A free corner is r(α) = reach · (1 + a·s² + b·s⁴), with s = sin 2α. Only a = 1/8 gives zero curvature where it meets
# the straight edges.
CORNER_A = 0.125


def corner_b(device: Device) -> float:
    """The b with which a free corner passes through the device's point on the diagonal."""
    return sqrt(2) * (1 - device.corner_inset / device.corner_reach) - 1 - CORNER_A


def rounded_outline(
    half_size: tuple[float, float], reach: tuple[float, float], bulge: float, b: float, steps: int
) -> Floats:
    """(4 · (steps + 1), 2) points about the origin, anticlockwise from +x.

    The corners leave their edges `reach` from the end, at +x and at −x. Those at +x swell by `bulge` · (a·s² + b·s⁴).
    """
    angle = np.linspace(0, np.pi / 2, steps + 1)
    arc = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    s2 = np.sin(2 * angle)[:, None] ** 2
    right = np.subtract(half_size, reach[0]) + arc * (reach[0] + bulge * s2 * (CORNER_A + b * s2))
    left = (np.subtract(half_size, reach[1]) + arc[::-1] * reach[1]) * [-1, 1]
    upper = np.concatenate([right, left])
    return np.concatenate([upper, upper[::-1] * [1, -1]])


def half_outline(device: Device, steps: int = 8) -> Floats:
    """One half's outline in its own axes."""
    middle, reach = device.half_width / 2, (device.corner_reach, device.hinge_corner_radius)
    points = rounded_outline((middle, device.height / 2), reach, device.corner_reach, corner_b(device), steps)
    points[:, 0] += middle
    return points


def depth_inside(corners: Rectangle, radius: float, point: tuple[float, float]) -> float:
    """How far `point` is inside a rectangle with round corners; negative outside it."""
    x, y = (max(low + radius - at, at - high + radius) for low, high, at in zip(*corners, point, strict=True))
    return radius - hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)


def corner_clearance(device: Device, display: Display, right: float) -> float:
    """From the middle of a display's free corner to the body's outline. The display ends at x = `right`."""
    inset, body = display.free_radius * (1 - sqrt(0.5)), (device.half_width, device.height / 2)
    point = right - inset, display.height / 2 - inset
    return depth_inside(((-body[0], -body[1]), body), device.corner_radius, point)
