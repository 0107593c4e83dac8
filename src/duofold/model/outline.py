"""Rounded outlines, with the device's continuous-curvature corners."""

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import DUO

# A free corner is r(α) = CORNER_REACH · (1 + a·s² + b·s⁴), with s = sin 2α. Only a = 1/8 gives zero curvature where it
# meets the straight edges, and b makes it pass through the published point on the diagonal.
CORNER_A = 0.125
CORNER_B = float(np.sqrt(2)) * (1 - DUO.corner_inset / DUO.corner_reach) - 1 - CORNER_A


def rounded_outline(half_size: tuple[float, float], reach: tuple[float, float], bulge: float, steps: int) -> Floats:
    """(4 · (steps + 1), 2) points about the origin, anticlockwise from +x.

    The corners leave their edges `reach` from the end, at +x and at −x. Those at +x swell by `bulge` · (a·s² + b·s⁴).
    """
    angle = np.linspace(0, np.pi / 2, steps + 1)
    arc = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    s2 = np.sin(2 * angle)[:, None] ** 2
    right = np.subtract(half_size, reach[0]) + arc * (reach[0] + bulge * s2 * (CORNER_A + CORNER_B * s2))
    left = (np.subtract(half_size, reach[1]) + arc[::-1] * reach[1]) * [-1, 1]
    upper = np.concatenate([right, left])
    return np.concatenate([upper, upper[::-1] * [1, -1]])


def half_outline(steps: int = 8) -> Floats:
    """One half's outline in its own axes."""
    middle = DUO.half_width / 2
    reach = (DUO.corner_reach, DUO.hinge_corner_radius)
    points = rounded_outline((middle, DUO.height / 2), reach, DUO.corner_reach, steps)
    points[:, 0] += middle
    return points
