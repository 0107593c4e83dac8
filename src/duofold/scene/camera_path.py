"""The camera through a scene: a named move or the scene's keys, with the device kept in frame."""

from dataclasses import replace
from math import radians, sin

import numpy as np

from duofold.model.camera import Camera, half_tangent, look_at, orbit
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.curve import Floats, MonotoneCubic
from duofold.model.device import Device
from duofold.model.poses import NAMED_POSES, Pose
from duofold.scene import framing
from duofold.scene.close_up import CloseUp, close_up_camera
from duofold.scene.device_path import DevicePath, eased
from duofold.scene.layout import CANVAS, layout_of
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline

POSE_TURN_DEG = 24.0
_LIFT_FOLLOWED = 0.6  # of a named move's lift, which keeps the shadow in view under the device
_UNBOUNDED = 1e-6  # a frame this narrow never decides the lens
_SHARES = np.linspace(0, 1, 37)


class CameraPath:
    """With `follows_fold`, the fold angle alone says where the camera is, unless it moves in on a close-up."""

    def __init__(self, scene: Scene, device: Device, timeline: Timeline, close_up: CloseUp | None = None) -> None:
        self.scene, self.device, self._timeline, self._close_up = scene, device, timeline, close_up
        self._move, self._named_pose, self._layout = (
            CAMERA_MOVES[scene.camera],
            NAMED_POSES[scene.pose],
            layout_of(scene),
        )
        self.device_path = DevicePath(scene, device, timeline)
        self._roll = eased(scene.camera_keys, "roll", timeline.key_span_s)
        self.follows_fold = not (scene.pose or scene.clocked_keys or self._move.lead or timeline.rest)
        moments = self._moments()
        if self._layout:
            self._keys = self._key_curve((_UNBOUNDED, half_tangent(self._move.fov)))
            self._centre, frames = framing.tight_frames([(self.pose(one), self._aimed(one)) for one in moments])
        else:
            frames = self._named_frames(moments)
            self._keys = self._key_curve(frames.max(axis=0))
        # Where the canvas's width decides the lens, it starts close on the shut phone and widens as that opens.
        widens = moments[0].fold_deg > moments[-1].fold_deg and not scene.clocked_keys and scene.eye is None
        widths = framing.widening(frames[:, 0]) if widens else np.full(len(frames), frames[:, 0].max())
        self._half_width = MonotoneCubic(np.linspace(0, 1, len(widths)), widths)
        self._half_height = float(frames[:, 1].max())
        self._cameras = [self._wide(moment) for moment in moments]

    def pose(self, moment: Moment) -> Pose:
        return self.device_path.pose(moment)

    def camera(self, moment: Moment) -> Camera:
        wide = self._wide(moment)
        if not (self._close_up and moment.zoom):
            return wide
        pose, window = self.pose(moment._replace(fold_deg=self._timeline.end.fold_deg)), CANVAS
        window = self._layout.window if self._layout else window
        close = close_up_camera(self._close_up, pose, wide.distance, window, self.scene.size)
        return wide.toward(close.magnified(self.scene.scale), moment.zoom, self.scene.size)

    def pixels_per_mm(self, size: tuple[int, int]) -> float:
        """The largest scale at which the camera shows the plane through its target, short of any close-up."""
        return max(camera.focal_px(size) / camera.distance for camera in self._cameras)

    def _moments(self) -> list[Moment]:
        """What the lens must hold, in order of the shares at which `_wide` looks the widths up."""
        scene, timeline = self.scene, self._timeline
        if self._layout and scene.fold is not None:
            return [timeline.at_fold(scene.fold)] * len(_SHARES)
        if self.follows_fold:
            folds = timeline.fold_range if self._layout else (0, 180)
            return [Moment(float(np.clip(180 * (1 - share), *folds)), share) for share in _SHARES]
        if scene.pose and scene.fold is not None:
            return [Moment(scene.fold, share) for share in _SHARES]
        if self.device_path.is_free or self._roll:
            return self.device_path.moments()
        return [timeline.at_progress(share) for share in _SHARES.tolist()]

    def _wide(self, moment: Moment) -> Camera:
        scene, camera = self.scene, self._aimed(moment)
        share = 1 - moment.fold_deg / 180 if self.follows_fold else moment.progress
        frame = float(self._half_width(share)), self._half_height
        lens_is_given = scene.fov is not None or any(key.fov for key in scene.camera_keys)
        if not self._layout:
            return (camera if lens_is_given or self._keys else replace(camera, frame=frame)).magnified(scene.scale)
        part, size = self._layout.device, scene.size
        focal_px = camera.focal_px(size) if lens_is_given else framing.focal_to_fill(np.array(frame), part, size)
        return framing.placed(camera, self._centre, scene.scale * focal_px, part, size)

    def _aimed(self, moment: Moment) -> Camera:
        """The camera in its place, with the lens of the scene or of its keys if it has one."""
        scene, frame = self.scene, (1.0, 1.0)
        if self._keys is None:
            eye, target = self._named(moment)
        else:
            key = self._keys(moment.progress)
            eye, target, frame = orbit(key[:3], *key[3:6]), key[:3], (float(key[6]), float(key[7]))
        frame = frame if scene.fov is None else (_UNBOUNDED, half_tangent(scene.fov))
        return self._rolled(look_at(scene.eye or eye, scene.target or target, frame), moment)

    def _rolled(self, camera: Camera, moment: Moment) -> Camera:
        return replace(camera, roll_deg=float(self._roll(moment.progress))) if self._roll else camera

    def _named(self, moment: Moment) -> tuple[Floats, Floats]:
        """The named move's eye and target. Where keys move the device, it looks at the middle of their motion."""
        opened, path = self._timeline.opened(moment), self.device_path
        distance, azimuth, elevation = self._move.position(opened, moment.progress)
        if self.scene.pose:
            azimuth += self._named_pose.azimuth + POSE_TURN_DEG * (opened - 0.5)
            elevation += self._named_pose.elevation
            target = path.resting(moment).bounds.centre
        else:
            target = np.array([self.device.half_width / 2 * sin(radians(moment.fold_deg) / 2) ** 2, 0, 0])
        if path.centre is not None:
            target = path.centre
        elif self._move.flight:
            lift = self._move.flight(opened, moment.progress).lift * self.device.height
            target = np.add(target, (0, _LIFT_FOLLOWED * lift, 0))
        return orbit(target, distance, azimuth, elevation), target

    def _named_frames(self, moments: list[Moment]) -> Floats:
        """The named lens, widened wherever the device or its shadow would leave the frame."""
        own_target = self.scene.target if self.scene.eye is None and not self.scene.has_keyed_eye else None
        cameras = (look_at(eye, own_target or target, (1, 1)) for eye, target in map(self._named, moments))
        views = zip(map(self.pose, moments), map(self._rolled, cameras, moments, strict=False), strict=True)
        frames = framing.frames_that_hold(list(views))
        return np.maximum(frames, (0, half_tangent(self._move.fov)))

    def _key_curve(self, frame: Floats | tuple[float, float]) -> MonotoneCubic | None:
        """Keys are eased as an orbit about the target, so that the camera goes round the device and not through it."""
        if not (keys := [key for key in self.scene.camera_keys if key.eye is not None]):
            return None
        targets = np.array([key.target for key in keys])
        x, y, z = (np.array([key.eye for key in keys]) - targets).T
        level = np.hypot(x, z)
        angles = np.degrees([np.unwrap(np.arctan2(x, z)), np.arctan2(y, level)])
        frames = np.array([(_UNBOUNDED, half_tangent(key.fov)) if key.fov else frame for key in keys])
        values = np.column_stack([targets, np.hypot(level, y), *angles, frames])
        return MonotoneCubic([key.time / self._timeline.key_span_s for key in keys], values)
