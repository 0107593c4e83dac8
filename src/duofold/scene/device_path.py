"""The device's pose through a scene: as it rests, then turned by a named move, then moved by the scene's keys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from duofold.model import rotation
from duofold.model.camera import vector
from duofold.model.camera_moves import CAMERA_MOVES
from duofold.model.curve import Floats, MonotoneCubic
from duofold.model.device import Device
from duofold.model.poses import NAMED_POSES, Pose
from duofold.scene.keys import DEVICE_CHANNELS, DeviceKey, Key, channel
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline

_EVEN_SAMPLES = 145
_MOST_KEY_SAMPLES = 512


class DevicePath:
    """With keys, `centre` is the middle of all the room that the device passes through, and the floor lies under it."""

    def __init__(self, scene: Scene, device: Device, timeline: Timeline) -> None:
        self._scene, self._device, self._timeline = scene, device, timeline
        self._flight = None if scene.has_keyed_eye else CAMERA_MOVES[scene.camera].flight
        self._curves = {name: eased(scene.device_keys, name, timeline.key_span_s) for name in DEVICE_CHANNELS}
        self.is_free = bool(self._flight or scene.device_keys)
        self.centre: Floats | None = None
        self._floor_y = np.inf
        if scene.device_keys:
            poses = [self.pose(moment) for moment in self.moments()]
            corners = np.concatenate([pose.bounds.corners for pose in poses])
            self.centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
            # A device that floats throughout does so above the floor on which it would rest.
            self._floor_y = min(pose.floor_y for pose in (*poses, self.resting(timeline.at_progress(0))))

    def moments(self) -> list[Moment]:
        """Enough to show all the room that a free motion takes."""
        keys = self._timeline.key_shares
        shares = {*np.linspace(0, 1, _EVEN_SAMPLES).tolist(), *keys[:: 1 + len(keys) // _MOST_KEY_SAMPLES]}
        return [self._timeline.at_progress(share) for share in sorted(shares)]

    def resting(self, moment: Moment) -> Pose:
        return Pose(self._device, moment.fold_deg, NAMED_POSES[self._scene.pose].rotation)

    def pose(self, moment: Moment) -> Pose:
        pose = self._flown(moment) if self._flight else self.resting(moment)
        if not self._scene.device_keys:
            return pose
        keyed = {name: curve(moment.progress) for name, curve in self._curves.items() if curve}
        turn = rotation.from_angles(*(float(keyed.get(name, 0.0)) for name in ("yaw", "roll", "pitch")))
        turn = rotation.product(turn, rotation.unit(keyed.get("quaternion", rotation.IDENTITY)))
        position = vector(rotation.matrix_of(turn) @ pose.position + keyed.get("position", 0.0))
        return Pose(self._device, pose.fold_deg, rotation.product(turn, pose.rotation), position, self._floor_y)

    def key_at(self, moment: Moment) -> DeviceKey:
        """One key that holds the resting device in its pose at `moment`."""
        pose = self.pose(moment)
        turn = rotation.product(pose.rotation, rotation.inverse(self.resting(moment).rotation))
        return DeviceKey(time=0, position=pose.position, quaternion=turn)

    def _flown(self, moment: Moment) -> Pose:
        """A named move turns the device about its middle, and never lets it sink into the floor."""
        assert self._flight
        resting = self.resting(moment)
        flight = self._flight(self._timeline.opened(moment), moment.progress)
        swung = rotation.from_angles(yaw=-flight.swing * moment.fold_deg / 2 * (self._scene.pose is None))
        turned = replace(resting, rotation=rotation.product(flight.turn, rotation.product(resting.rotation, swung)))
        position = resting.in_world(resting.middle) - turned.in_world(resting.middle)
        position[1] = max(position[1] + flight.lift * self._device.height, resting.floor_y - turned.floor_y)
        return replace(turned, position=vector(position), fixed_floor_y=resting.floor_y)


def eased(keys: Sequence[Key], name: str, span_s: float) -> MonotoneCubic | None:
    """One channel of `keys`, by the share of the motion that has passed; None if no key gives it."""
    if not (keyed := channel(keys, name)):
        return None
    times, values = zip(*keyed, strict=True)
    rows = rotation.aligned([rotation.unit(value) for value in values]) if name == "quaternion" else values
    return MonotoneCubic(np.divide(times, span_s), rows)
