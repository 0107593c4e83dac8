"""From a pose on every frame to the few keys through which a scene reproduces them."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.poses import FOLD, LENS, camera_from_mounts
from duofold.analysis.calibrate.wireframe import Indices
from duofold.model import rotation
from duofold.model.camera import orbit
from duofold.model.curve import Floats, MonotoneCubic
from duofold.model.device import Device
from duofold.model.parts import Mount
from duofold.scene.keys import CameraKey, Checkpoint, DeviceKey


def motion_options(times: Floats, poses: Floats, device: Device, end_s: float) -> dict[str, Any]:
    """The scene's options for the fold and the camera, on the footage's clock and as long as it.

    A device that stays upright stands on the floor, and the camera moves. Any other moves before a fixed camera.
    """
    folds = np.degrees(poses[:, [FOLD]])
    checkpoints = [
        Checkpoint(time=_seconds(times[i]), fold=round(folds[i, 0], 3))
        for i in choose_keys(times, folds, tuning.KEY_ERROR_DEG)
    ]
    if _seconds(end_s) > checkpoints[-1].time:
        checkpoints.append(Checkpoint(time=_seconds(end_s), fold=checkpoints[-1].fold))
    matrices = camera_from_mounts(poses, device)[:, Mount.STILL]
    up = matrices[..., 1]
    upright = np.abs(np.degrees(np.arctan2(up[:, 0], up[:, 1]))).max() < tuning.LEVEL_DEG
    placed = times, Rotation.from_matrix(matrices[..., :3]), matrices[..., 3], _place_tolerances(poses)
    return {"checkpoints": checkpoints} | (_moving_camera if upright else _moving_device)(*placed)


def _moving_camera(times: Floats, turns: Rotation, offsets: Floats, tolerances_mm: list[float]) -> dict[str, Any]:
    # The camera's axes in the device's: turned about y by the azimuth, dipped by the elevation, and then rolled.
    device_from_camera = turns.inv()
    azimuth, pitch, roll = np.degrees(np.unwrap(device_from_camera.as_euler("YXZ"), axis=0)).T
    targets, distances = device_from_camera.apply(offsets * [-1, -1, 0]), -offsets[:, 2]
    values = np.column_stack([targets, distances, azimuth, -pitch, roll])
    tolerances = [*tolerances_mm, *[tuning.KEY_ERROR_DEG] * 3]
    keys = [
        CameraKey(
            time=_seconds(times[i]),
            eye=_rounded(orbit(targets[i], *values[i, 3:6]), 3),
            target=_rounded(targets[i], 3),
            roll=round(roll[i], 3) + 0,
        )
        for i in choose_keys(times, values, np.array(tolerances))
    ]
    return {"camera_keys": keys}


def _moving_device(times: Floats, turns: Rotation, positions: Floats, tolerances_mm: list[float]) -> dict[str, Any]:
    quaternions = turns.as_quat(scalar_first=True)
    distance = round(-float(np.median(positions[:, 2])))
    values = np.column_stack([np.add(positions, [0, 0, distance]), rotation.aligned(quaternions.tolist())])
    tolerances = [*tolerances_mm[1:], *[np.radians(tuning.KEY_ERROR_DEG) / 2] * 4]
    keys = [
        DeviceKey(time=_seconds(times[i]), position=_rounded(values[i, :3], 3), quaternion=_rounded(values[i, 3:], 5))
        for i in choose_keys(times, values, np.array(tolerances))
    ]
    return {"eye": (0, 0, distance), "target": (0, 0, 0), "device_keys": keys}


def _place_tolerances(poses: Floats) -> list[float]:
    """For x, y, z and the distance. A change of distance shows only as a change of size, so it may be larger."""
    half_frame_px = tuning.WORKING_SIDE_PX / 4
    return [*[tuning.KEY_ERROR_MM] * 3, tuning.KEY_ERROR_MM * float(np.exp(poses[0, LENS])) / half_frame_px]


def _seconds(time_s: float) -> float:
    return round(float(time_s), 6)


def _rounded(values: Floats, places: int) -> Any:
    return tuple((values.round(places) + 0).tolist())


def sample(key_times: Floats, values: Floats, times: Floats) -> Floats:
    """The curve that a scene draws through these keys."""
    curve = MonotoneCubic(key_times, values)
    return np.array([curve(time) for time in times.tolist()])


def choose_keys(times: Floats, values: Floats, tolerance: Floats | float) -> Indices:
    """The indices of keys whose curve passes within `tolerance` of every row of `values` (n, columns)."""
    keys = np.array([0, len(times) - 1])
    while True:
        errors = (np.abs(sample(times[keys], values[keys], times) - values) / tolerance).max(axis=1)
        worst = keys[:-1] + [gap.argmax() for gap in np.split(errors[:-1], keys[1:-1])]
        if not (errors[worst] > 1).any():
            return keys
        # A key moves its neighbours' slopes, so only the gaps with the largest errors are split in one round.
        keys = np.union1d(keys, worst[errors[worst] > max(1, errors.max() / 3)])
