"""The named cameras: each one's lens, its path about the device, and how it turns the device if it does."""

from collections.abc import Callable
from math import pi, sin
from typing import NamedTuple

from duofold.model.camera import half_tangent
from duofold.model.curve import smoothstep
from duofold.model.rotation import Quaternion, from_angles

CALIBRATED_FOV = 32.33
TELEPHOTO_FOV = 10.0
DISTANCE = 310.0  # the nearest round figure at which the calibrated lens holds the upright leaf's shadow


class Spherical(NamedTuple):
    """Where the camera stands about its target, in millimetres and degrees."""

    distance: float = DISTANCE
    azimuth: float = 0.0
    elevation: float = 0.0


class Flight(NamedTuple):
    """The device's `turn` about its middle, and its `lift` in its own heights.

    With a `swing` of 1, both halves swing evenly about the hinge; with 0, the leaf alone does.
    """

    turn: Quaternion
    lift: float = 0.0
    swing: float = 0.0


class CameraMove(NamedTuple):
    """`position` and `flight` take how far the device has opened and how far the motion has run, both from 0 to 1.

    A move with a `lead` runs by the clock, and that share of it passes before the leaf moves.
    """

    position: Callable[[float, float], Spherical]
    fov: float = CALIBRATED_FOV
    lead: float = 0.0
    flight: Callable[[float, float], Flight] | None = None


def _hero(_opened: float, progress: float) -> Spherical:
    turned, settled = smoothstep(0, 0.52, progress), smoothstep(0.2, 1, progress)
    return Spherical(DISTANCE + 25 * sin(pi * settled) - 15, -200 * (1 - turned), 9 * (1 - settled))


def _tumble(_opened: float, progress: float) -> Flight:
    """From its back, once head over heels. It faces the camera before it is half open, so the transition shows."""
    left = (1 - smoothstep(0, 0.86, progress)) ** 2
    turn = from_angles(yaw=160 * left, roll=-24 * left, pitch=372 * left)
    return Flight(turn, lift=0.26 * (1 - smoothstep(0.45, 1, progress)))


def _end_on(opened: float, _progress: float) -> Flight:
    """Spine down and foot to the camera, until it is half open; then it tips upright."""
    return Flight(from_angles(pitch=-88 * (1 - smoothstep(0.4, 1, opened))), swing=1.0)


CAMERA_MOVES = {
    "calibrated": CameraMove(lambda *_: Spherical()),
    "telephoto": CameraMove(
        lambda *_: Spherical(DISTANCE * half_tangent(CALIBRATED_FOV) / half_tangent(TELEPHOTO_FOV)), TELEPHOTO_FOV
    ),
    "push-in": CameraMove(lambda opened, _: Spherical(410 - 160 * opened**1.5)),
    "orbit": CameraMove(lambda opened, _: Spherical(DISTANCE + 25, 58 * opened - 34, 7 - 4 * opened)),
    "hero": CameraMove(_hero, lead=0.3),
    "tumble": CameraMove(
        lambda _, progress: Spherical(DISTANCE + 60 * (1 - smoothstep(0.3, 1, progress))), lead=0.3, flight=_tumble
    ),
    "end-on": CameraMove(lambda *_: Spherical(), flight=_end_on),
}
