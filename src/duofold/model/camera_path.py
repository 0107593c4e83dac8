"""The camera through a whole film: the named moves, a scene's own keys, and a lens that keeps the device in frame."""

from collections.abc import Callable
from math import radians, sin, tan
from typing import NamedTuple

import numpy as np

from duofold.model.bounds import stage_at, world_from_device
from duofold.model.camera import Camera, look_at, orbit
from duofold.model.curve import Floats, MonotoneCubic, smoothstep
from duofold.model.device import DUO
from duofold.model.poses import stance_of
from duofold.model.timeline import Moment, Timeline
from duofold.scene.scene import Scene

CALIBRATED_FOV = 32.33
TELEPHOTO_FOV = 10.0
DISTANCE = 310.0  # the nearest round figure at which the calibrated lens holds the upright leaf's shadow
POSE_TURN_DEG = 24.0
DEVICE_MARGINS = (1.1, 1.08)
_UNBOUNDED = 1e-6  # a frame this narrow never decides the lens


def _half_tangent(fov_deg: float) -> float:
    return tan(radians(fov_deg) / 2)


class Station(NamedTuple):
    """Where the camera stands about its target."""

    distance: float = DISTANCE
    azimuth: float = 0.0
    elevation: float = 0.0


def _hero(_opened: float, progress: float) -> Station:
    turned, settled = smoothstep(0, 0.52, progress), smoothstep(0.2, 1, progress)
    return Station(DISTANCE + 25 * sin(np.pi * settled) - 15, -200 * (1 - turned), 9 * (1 - settled))


# Each takes how far the device has opened and how far the motion has run, both from 0 to 1.
MOVES: dict[str, Callable[[float, float], Station]] = {
    "calibrated": lambda _opened, _progress: Station(),
    "telephoto": lambda _opened, _progress: Station(
        DISTANCE * _half_tangent(CALIBRATED_FOV) / _half_tangent(TELEPHOTO_FOV)
    ),
    "push-in": lambda opened, _progress: Station(410 - 160 * opened**1.5),
    "orbit": lambda opened, _progress: Station(DISTANCE + 25, 58 * opened - 34, 7 - 4 * opened),
    "hero": _hero,
}


class Shot:
    """The camera at each moment of a scene."""

    def __init__(self, scene: Scene, timeline: Timeline) -> None:
        self.scene = scene
        self.stance = stance_of(scene)
        self.world_from_device = world_from_device(self.stance)
        # Then the fold angle alone says what a frame shows.
        self.follows_fold = not (scene.pose or scene.camera_keys or scene.camera == "hero")
        shares = np.linspace(0, 1, 37).tolist()
        if self.follows_fold:
            moments = [Moment(180 * share, share) for share in shares]
        elif scene.pose and scene.fold is not None:
            moments = [Moment(scene.fold, share) for share in shares]
        else:
            moments = [timeline.at_progress(share) for share in shares]
        self._frame = self._framing(moments) if scene.fov is None else (_UNBOUNDED, _half_tangent(scene.fov))
        self._keys = self._key_curve(timeline.key_span_s) if scene.camera_keys else None
        self._cameras = [self.camera(moment) for moment in moments]

    def camera(self, moment: Moment) -> Camera:
        if self._keys is None:
            (eye, target), frame = self._named(moment), self._frame
        else:
            key = self._keys(moment.progress)
            eye, target, frame = orbit(key[:3], *key[3:6]), key[:3], (float(key[6]), float(key[7]))
        eye = eye if self.scene.eye is None else np.array(self.scene.eye)
        return look_at(eye, target if self.scene.target is None else np.array(self.scene.target), frame)

    def pixels_per_mm(self, size: tuple[int, int]) -> float:
        """The largest scale at which the shot shows the plane through its target."""
        return max(camera.focal_px(size) / camera.distance for camera in self._cameras)

    def _named(self, moment: Moment) -> tuple[Floats, Floats]:
        theta = radians(moment.fold_deg)
        if self.scene.pose:
            eased = smoothstep(0, 1, moment.progress)
            distance, azimuth, elevation = MOVES[self.scene.camera](eased, moment.progress)
            azimuth += self.stance.azimuth + POSE_TURN_DEG * (eased - 0.5)
            target = stage_at(self.world_from_device, theta).centre
            return orbit(target, distance, azimuth, elevation + self.stance.elevation), target
        target = np.array([DUO.half_width / 2 * sin(theta / 2) ** 2, 0, 0])
        return orbit(target, *MOVES[self.scene.camera](1 - moment.fold_deg / 180, moment.progress)), target

    def _framing(self, moments: list[Moment]) -> tuple[float, float]:
        """The named lens, widened until the device and its shadow are in frame throughout the move."""
        needed = np.array([0, _half_tangent(TELEPHOTO_FOV if self.scene.camera == "telephoto" else CALIBRATED_FOV)])
        for moment in moments:
            camera = look_at(*self._named(moment), (1, 1))
            stage = stage_at(self.world_from_device, radians(moment.fold_deg))
            for points, margins in ((stage.corners, DEVICE_MARGINS), (stage.shadow, 1.0)):
                seen = camera.view(points)
                needed = np.maximum(needed, np.abs(seen[:, :2] / seen[:, 2:]).max(axis=0) * margins)
        return float(needed[0]), float(needed[1])

    def _key_curve(self, span_s: float) -> MonotoneCubic:
        """Keys are eased as an orbit about the target, so that the camera goes round the device and not through it."""
        keys = self.scene.camera_keys
        targets = np.array([key.target for key in keys])
        x, y, z = (np.array([key.eye for key in keys]) - targets).T
        level = np.hypot(x, z)
        angles = np.degrees([np.unwrap(np.arctan2(x, z)), np.arctan2(y, level)])
        frames = [self._frame if key.fov is None else (_UNBOUNDED, _half_tangent(key.fov)) for key in keys]
        if self.scene.fov is not None:
            frames = [self._frame] * len(keys)
        values = np.column_stack([targets, np.hypot(level, y), *angles, frames])
        return MonotoneCubic([key.time / span_s for key in keys], values)
