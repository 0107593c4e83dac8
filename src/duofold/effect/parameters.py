"""The effect's terms that are the same for every pixel of a frame. `effect.glsl` does the rest."""

from math import atan2, copysign, cos, degrees, hypot, pi, sin
from typing import NamedTuple

from duofold.model.curve import Floats, Vector, smoothstep
from duofold.model.device import Device
from duofold.model.poses import Pose
from duofold.model.visibility import Eye
from duofold.scene.scene import Look, Scene

PICTURE_WIDTH_PX = 1400  # σ is in pixels of a picture this wide
BLUR_LEVELS = (0.0, 0.5, 1.0, 2.0, 3.5, 5.0, 8.0, 12.0, 18.0, 26.0, 38.0, 54.0, 74.0, 96.0)
INNER_DIMS: dict[Look, tuple[float, float]] = {"app": (0.65, 0.0), "calibrated": (0.5, 0.2), "original": (0.65, 0.0)}
SHARED_WITHIN_DEG = 20.0  # of +z, a view shows the shared projection exactly
SURFACE_BEYOND_DEG = 45.0
FOCUS_SLIDE = 80.0  # within this of the leaf's midplane, the focus plane slides onto the face that the eye sees
SHARED_GLARE = 0.5  # the glass reflects less over the shared projection, which has a tone of its own
_UNBOUNDED = (-1e6, 1e6)


class PicturePlane(NamedTuple):
    """Where a picture hangs, in millimetres. It is centred on y = 0."""

    z: float
    left: float
    width: float
    height: float


class Effect(NamedTuple):
    """Each pair is for the inner display and the cover. Lengths are in millimetres."""

    planes: tuple[PicturePlane, PicturePlane]
    picture_bounds: tuple[float, float]  # the x outside which the picture is black
    black_edges: bool
    surface_mapping: float  # from 0, the shared projection, to 1, pictures fixed to the displays
    cover_window: tuple[float, float]  # the part of its picture's width that the cover then shows
    focus_z: float  # the focus plane, in the leaf's axes
    blur_sigma: float  # at the free edge
    blur_exponent: float
    gains: tuple[float, float]
    leaf_dim: float  # what the leaf's inner face loses at the free edge
    fade: float
    glare: float


def effect_at(scene: Scene, pose: Pose, eye: Eye, surface_mapping: float, *, own_cover: bool) -> Effect:
    """With `own_cover`, the cover's picture has the cover's shape and follows its hinge edge."""
    device, theta, look = pose.device, pose.theta, scene.chosen_look
    shared, lift = 1 - surface_mapping, round(sin(theta), 12)
    tone = shared * scene.tone
    plane = cover_plane = picture_plane(device, look, theta, scene.picture_rise)
    if own_cover:
        left = projected_x(eye.still, pose.device_from_leaf @ (device.cover_start, 0, -device.thickness, 1), plane.z)
        height = plane.height * (device.cover.height / closed_picture_height(device))
        cover_plane = plane._replace(left=left, width=height * device.cover.aspect, height=height)
    over_midplane = eye.leaf[2] + device.thickness / 2
    slide = copysign(1 - smoothstep(0, FOCUS_SLIDE, abs(over_midplane)), over_midplane)
    return Effect(
        planes=(plane, cover_plane),
        picture_bounds=_original_bounds(device, theta) if look == "original" else _UNBOUNDED,
        black_edges=scene.edges == "black",
        surface_mapping=surface_mapping,
        cover_window=(0.0, 1.0) if own_cover else cover_window(device, look),
        focus_z=device.thickness / 2 * (slide - 1),
        blur_sigma=shared * scene.blur * scene.blur_strength * lift,
        blur_exponent=scene.blur_exponent,
        gains=(1 - tone * (1 - inner_gain(scene, theta)), 1 - tone * scene.cover_dim * lift**2),
        leaf_dim=tone * scene.leaf_dim * lift,
        fade=tone * scene.fade * smoothstep(0, 0.6, lift),
        glare=scene.glare * (surface_mapping + SHARED_GLARE * shared),
    )


def picture_plane(device: Device, look: Look, theta: float, rise: float = 1.0) -> PicturePlane:
    h = max(0.0, -cos(theta))
    height = device.inner.height + (closed_picture_height(device) - device.inner.height) * h * rise
    width = height * device.inner.aspect
    centres = {
        "app": 0.0,
        "calibrated": device.half_width * h / 2,
        "original": sum(_original_bounds(device, theta)) / 2,
    }
    return PicturePlane(device.closed_front_z * h * rise, centres[look] - width / 2, width, height)


def closed_picture_height(device: Device) -> float:
    """The cover's height, or more if the picture's right half would then end short of the cover's free edge."""
    return max(device.cover.height, 2 * (device.cover_start + device.cover.width) / device.inner.aspect)


def cover_window(device: Device, look: Look) -> tuple[float, float]:
    """The part of the shared picture's width, from 0 to 1, that the closed cover shows."""
    plane = picture_plane(device, look, pi)
    left = (device.cover_start - plane.left) / plane.width
    return left, min(left + device.cover.width / plane.width, 1.0)


def inner_gain(scene: Scene, theta: float) -> float:
    """g: the still half's brightness."""
    opening, closing = INNER_DIMS[scene.chosen_look]
    opening = opening if scene.inner_dim is None else scene.inner_dim
    closing = closing if scene.closing_dim is None else scene.closing_dim
    return max(0.0, 1 - opening * (1 - max(0.0, cos(theta))) - closing * max(0.0, -cos(theta)))


def projected_x(eye: Vector, point: Floats, z: float) -> float:
    """The x at which the eye sees `point` against the plane at `z`."""
    return float(eye[0] + (point[0] - eye[0]) * (eye[2] - z) / max(eye[2] - point[2], 1.0))


def _original_bounds(device: Device, theta: float) -> tuple[float, float]:
    return -device.half_width * max(0.0, cos(theta)), device.half_width


def off_axis_mapping(device: Device, eye: Vector, target: Vector) -> float:
    """How far a view needs the pictures fixed to the displays. Both points are in the device's axes.

    It goes by the direction in which the eye looks at the device: toward the point of it that is nearest the target.
    """
    if eye[2] <= device.closed_front_z:
        return 1.0
    limits = device.half_width, device.height / 2
    x, y = (start - min(max(to, -limit), limit) for start, to, limit in zip(eye, target, limits, strict=False))
    return smoothstep(SHARED_WITHIN_DEG, SURFACE_BEYOND_DEG, degrees(atan2(hypot(x, y), eye[2])))
