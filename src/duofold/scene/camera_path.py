"""The camera and the device's pose through a scene: a named move or the scene's keys, with the device kept in frame."""

from math import radians, sin

import numpy as np

from duofold.model.camera import Camera, half_tangent, look_at, orbit
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.curve import Floats, MonotoneCubic, smoothstep
from duofold.model.device import Device
from duofold.model.poses import NAMED_POSES, Pose
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline

POSE_TURN_DEG = 24.0
DEVICE_MARGINS = (1.1, 1.08)
_UNBOUNDED = 1e-6  # a frame this narrow never decides the lens


class CameraPath:
    """With `follows_fold`, the fold angle alone says where the camera is."""

    def __init__(self, scene: Scene, device: Device, timeline: Timeline) -> None:
        self.scene, self.device = scene, device
        self._move, self._named_pose = CAMERA_MOVES[scene.camera], NAMED_POSES[scene.pose]
        self.follows_fold = not (scene.pose or scene.camera_keys or self._move.lead)
        shares = np.linspace(0, 1, 37).tolist()
        if self.follows_fold:
            moments = [Moment(180 * share, share) for share in shares]
        elif scene.pose and scene.fold is not None:
            moments = [Moment(scene.fold, share) for share in shares]
        else:
            moments = [timeline.at_progress(share) for share in shares]
        self._frame = self._framing(moments) if scene.fov is None else (_UNBOUNDED, half_tangent(scene.fov))
        self._keys = self._key_curve(timeline.key_span_s) if scene.camera_keys else None
        self._cameras = [self.camera(moment) for moment in moments]

    def pose(self, moment: Moment) -> Pose:
        return Pose(self.device, moment.fold_deg, self._named_pose.orientation)

    def camera(self, moment: Moment) -> Camera:
        if self._keys is None:
            (eye, target), frame = self._named(moment), self._frame
        else:
            key = self._keys(moment.progress)
            eye, target, frame = orbit(key[:3], *key[3:6]), key[:3], (float(key[6]), float(key[7]))
        return look_at(self.scene.eye or eye, self.scene.target or target, frame)

    def pixels_per_mm(self, size: tuple[int, int]) -> float:
        """The largest scale at which the camera shows the plane through its target."""
        return max(camera.focal_px(size) / camera.distance for camera in self._cameras)

    def _named(self, moment: Moment) -> tuple[Floats, Floats]:
        """The named move's eye and target."""
        if self.scene.pose:
            eased = smoothstep(0, 1, moment.progress)
            distance, azimuth, elevation = self._move.position(eased, moment.progress)
            azimuth += self._named_pose.azimuth + POSE_TURN_DEG * (eased - 0.5)
            target = self.pose(moment).bounds.centre
            return orbit(target, distance, azimuth, elevation + self._named_pose.elevation), target
        target = np.array([self.device.half_width / 2 * sin(radians(moment.fold_deg) / 2) ** 2, 0, 0])
        return orbit(target, *self._move.position(1 - moment.fold_deg / 180, moment.progress)), target

    def _framing(self, moments: list[Moment]) -> tuple[float, float]:
        """The named lens, widened until the device and its shadow are in frame throughout the move."""
        needed = np.array([0, half_tangent(self._move.fov)])
        for moment in moments:
            camera, bounds = look_at(*self._named(moment), (1, 1)), self.pose(moment).bounds
            for points, margins in ((bounds.corners, DEVICE_MARGINS), (bounds.shadow, 1.0)):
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
        frames = [
            (_UNBOUNDED, half_tangent(key.fov)) if key.fov and not self.scene.fov else self._frame for key in keys
        ]
        values = np.column_stack([targets, np.hypot(level, y), *angles, frames])
        return MonotoneCubic([key.time / span_s for key in keys], values)
