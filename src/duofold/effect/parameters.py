"""The screen model's terms that depend on the fold alone. The shaders do the rest, pixel by pixel."""

from math import cos, pi
from typing import NamedTuple

from duofold.model.device import DUO
from duofold.scene.scene import Look, Scene

PICTURE_WIDTH_PX = 1400  # σ is in pixels of a picture this wide
BLUR_LEVELS = (0.0, 0.5, 1.0, 2.0, 3.5, 5.0, 8.0, 12.0, 18.0, 26.0, 38.0, 54.0, 74.0, 96.0)
INNER_DIMS: dict[Look, tuple[float, float]] = {"app": (0.65, 0.0), "calibrated": (0.5, 0.2), "original": (0.65, 0.0)}


class PicturePlane(NamedTuple):
    """Where the shared picture hangs, in millimetres. It is centred on y = 0."""

    z: float
    left: float
    width: float
    height: float


def picture_plane(look: Look, theta: float, rise: float = 1.0) -> PicturePlane:
    h = max(0.0, -cos(theta))
    height = DUO.inner.height + (DUO.cover.height - DUO.inner.height) * h * rise
    width = height * DUO.inner.aspect
    centre = {"app": 0.0, "calibrated": DUO.half_width * h / 2, "original": sum(original_bounds(theta)) / 2}[look]
    return PicturePlane(DUO.closed_front_z * h * rise, centre - width / 2, width, height)


def original_bounds(theta: float) -> tuple[float, float]:
    """The x outside which the look `original` is black."""
    return -DUO.half_width * max(0.0, cos(theta)), DUO.half_width


def cover_window(look: Look) -> tuple[float, float]:
    """The part of the shared picture's width, from 0 to 1, that the closed cover shows."""
    plane = picture_plane(look, pi)
    left = (DUO.cover_start - plane.left) / plane.width
    return left, left + DUO.cover.width / plane.width


def inner_gain(scene: Scene, theta: float) -> float:
    """g: the still half's brightness."""
    opening, closing = INNER_DIMS[scene.chosen_look]
    opening = opening if scene.inner_dim is None else scene.inner_dim
    closing = closing if scene.closing_dim is None else scene.closing_dim
    return max(0.0, 1 - opening * (1 - max(0.0, cos(theta))) - closing * max(0.0, -cos(theta)))
