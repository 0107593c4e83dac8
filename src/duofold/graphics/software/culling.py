"""Occlusion culling: to llvmpipe, a hidden pixel costs as much as any other."""

from functools import cache
from itertools import product
from math import hypot
from typing import NamedTuple

from duofold.effect.parameters import projected_x
from duofold.graphics.frame_state import FrameState
from duofold.model.device import Device
from duofold.model.hinge import device_from_spine
from duofold.model.outline import depth_inside
from duofold.model.parts import Part, parts_of


class Occlusion(NamedTuple):
    """The last two are culling.glsl's."""

    hidden: frozenset[Part] = frozenset()
    hinge_walls_hidden: bool = False
    hidden_to: float = 0.0
    panels_from: float = 0.0


def occlusion(state: FrameState) -> Occlusion:
    eye, device = state.eye, state.pose.device
    parts, (x, y, z) = parts_of(device), eye.still
    from_front = hypot(x - device.half_width, y - device.height / 2) < _cameras_hidden_slope(device) * z
    hidden: set[Part] = {parts.plateau, parts.flash, *parts.barrels, *parts.lenses} if from_front else set()
    if abs(y) >= device.height / 3:  # high or low enough to look into an end of the hinge
        return Occlusion(frozenset(hidden))

    near = eye.still if eye.is_nearer_still_half else eye.leaf
    behind_display = near[2] > 0.1 * abs(near[0])
    if behind_display or _leaf_hides_spine(state):
        hidden |= {parts.spine, parts.hinge_core}
    elif not eye.hinge_walls_seen:
        hidden.add(parts.hinge_core)
    return Occlusion(frozenset(hidden), behind_display, _hidden_to(state), device.bend_length / 2 - 0.2)


@cache
def _cameras_hidden_slope(device: Device) -> float:
    """The tangent of the angle from the front within which the still half hides its cameras."""
    back = (0, -device.height / 2), (device.half_width, device.height / 2)
    ((x0, y0), (x1, y1)), radius = device.plateau_corners, device.plateau_radius
    centres = product((x0 + radius, x1 - radius), (y0 + radius, y1 - radius))
    inset = min(depth_inside(back, device.corner_radius, centre) for centre in centres) - radius
    return inset / (device.back_lip + device.plateau_height + device.lens_height)


def _leaf_hides_spine(state: FrameState) -> bool:
    """From the cover's side: whether the spine's outer corner is still short of the leaf's hinge edge."""
    (x, _, z), device, leaf = state.eye.leaf, state.pose.device, state.pose.device_from_leaf
    if not (x > device.half_width and z < -0.1 * x and state.eye.still[2] > 0):
        return False
    corner = device_from_spine(device, state.pose.theta) @ (-device.spine_width / 2, 0, 0, 1)
    corner = (corner - leaf[:, 3]) @ leaf[:, :3]
    edge_x, edge_z = device.back_lip, -device.thickness
    return bool((corner[2] - edge_z) / (edge_x - corner[0]) > (edge_z - z) / (x - edge_x))


def _hidden_to(state: FrameState) -> float:
    """How much of the still half lies wholly behind the leaf."""
    eye, device = state.eye, state.pose.device
    if eye.leaf[2] > 0 or eye.still[0] < 0 or eye.still[2] < 1.5 * device.half_width:
        return 0.0
    before_corner = device.half_width - device.corner_radius
    hidden = min(projected_x(eye.still, state.pose.device_from_leaf @ (before_corner, 0, 0, 1), 0.0), before_corner)
    return hidden if hidden > 2 * device.bend_length else 0.0
