"""The named cameras: each one's lens, and its path about the device."""

from collections.abc import Callable
from math import pi, sin
from typing import NamedTuple

from duofold.model.camera import half_tangent
from duofold.model.curve import smoothstep

CALIBRATED_FOV = 32.33
TELEPHOTO_FOV = 10.0
DISTANCE = 310.0  # the nearest round figure at which the calibrated lens holds the upright leaf's shadow


class Spherical(NamedTuple):
    """Where the camera stands about its target, in millimetres and degrees."""

    distance: float = DISTANCE
    azimuth: float = 0.0
    elevation: float = 0.0


class CameraMove(NamedTuple):
    """`position` takes how far the device has opened and how far the motion has run, both from 0 to 1.

    A move with a `lead` runs by the clock, and that share of it passes before the leaf moves.
    """

    position: Callable[[float, float], Spherical]
    fov: float = CALIBRATED_FOV
    lead: float = 0.0


def _hero(_opened: float, progress: float) -> Spherical:
    turned, settled = smoothstep(0, 0.52, progress), smoothstep(0.2, 1, progress)
    return Spherical(DISTANCE + 25 * sin(pi * settled) - 15, -200 * (1 - turned), 9 * (1 - settled))


CAMERA_MOVES = {
    "calibrated": CameraMove(lambda *_: Spherical()),
    "telephoto": CameraMove(
        lambda *_: Spherical(DISTANCE * half_tangent(CALIBRATED_FOV) / half_tangent(TELEPHOTO_FOV)), TELEPHOTO_FOV
    ),
    "push-in": CameraMove(lambda opened, _: Spherical(410 - 160 * opened**1.5)),
    "orbit": CameraMove(lambda opened, _: Spherical(DISTANCE + 25, 58 * opened - 34, 7 - 4 * opened)),
    "hero": CameraMove(_hero, lead=0.3),
}
