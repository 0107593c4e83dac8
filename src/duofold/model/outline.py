"""The outline of one half, with its continuous-curvature corners."""

import numpy as np

from duofold.model import device
from duofold.model.curve import Floats

# A free corner is r(α) = CORNER_REACH · (1 + a·s² + b·s⁴), with s = sin 2α. Only a = 1/8 gives zero curvature where it
# meets the straight edges, and b makes it pass through the published point on the diagonal.
CORNER_A = 0.125
CORNER_B = float(np.sqrt(2)) * (1 - device.CORNER_INSET / device.CORNER_REACH) - 1 - CORNER_A


def half_outline(steps: int = 8) -> Floats:
    """(4 · (steps + 1), 2) points in a half's own axes, anticlockwise from the free edge."""
    angle = np.linspace(0, np.pi / 2, steps + 1)
    arc = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    s2 = np.sin(2 * angle)[:, None] ** 2
    top, reach, small = device.HEIGHT / 2, device.CORNER_REACH, device.HINGE_CORNER_RADIUS
    free = [device.HALF_WIDTH - reach, top - reach] + arc * reach * (1 + CORNER_A * s2 + CORNER_B * s2**2)
    hinge = [small, top - small] + arc[::-1] * [-small, small]
    upper = np.concatenate([free, hinge])
    return np.concatenate([upper, upper[::-1] * [1, -1]])
