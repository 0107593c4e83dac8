"""The device's pose before the camera, as a row of numbers, so that many can be worked on at once.

The camera's axes are x right, y up and z toward the viewer, so the upright device, seen square on, has no rotation.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from duofold.model import hinge
from duofold.model.curve import Floats
from duofold.model.device import Device

# The columns. The fold is in radians, and the rotation is a rotation vector. The device's origin lies at (X, Y), in
# millimetres, at the depth where a millimetre is exp(ZOOM) pixels. The focal length is exp(LENS) pixels.
FOLD, ROTATION, X, Y, ZOOM, LENS = 0, slice(1, 4), 4, 5, 6, 7
COLUMNS = 8
_IDENTITY = np.eye(4)


def rotations(poses: Floats) -> Rotation:
    return Rotation.from_rotvec(poses[:, ROTATION])


def translations(poses: Floats) -> Floats:
    return np.column_stack([poses[:, X], poses[:, Y], -np.exp(poses[:, LENS] - poses[:, ZOOM])])


def camera_from_mounts(poses: Floats, device: Device) -> Floats:
    """(n, 3, 3, 4): the affine matrices of the still half, the leaf and the spine."""
    camera_from_device = np.concatenate([rotations(poses).as_matrix(), translations(poses)[..., None]], axis=2)
    device_from_mounts = np.array(
        [
            (_IDENTITY, hinge.device_from_leaf(device, fold), hinge.device_from_spine(device, fold))
            for fold in poses[:, FOLD].tolist()
        ]
    )
    return np.asarray(camera_from_device[:, None] @ device_from_mounts)


def moved(poses: Floats, step: Floats) -> Floats:
    """`poses` after `step`, whose rotation is about the camera's axes. The fold stays between its stops."""
    after = poses + step
    after[:, ROTATION] = (Rotation.from_rotvec(step[:, ROTATION]) * rotations(poses)).as_rotvec()
    after[:, FOLD] = after[:, FOLD].clip(0, np.pi)
    return after


def difference(after: Floats, before: Floats) -> Floats:
    """The step for which `moved(before, step)` is `after`."""
    step = after - before
    step[:, ROTATION] = (rotations(after) * rotations(before).inv()).as_rotvec()
    return step


def swapped(poses: Floats, device: Device) -> Floats:
    """The same two halves in the same places, with the leaf taken for the still half, so upside down."""
    half = poses[:, FOLD] / 2
    turn = Rotation.from_rotvec(np.pi * np.column_stack([np.sin(half), 0 * half, np.cos(half)]))
    before, after, pivot = rotations(poses), rotations(poses) * turn, [0, 0, device.pivot_z]
    shift = before.apply(pivot) - after.apply(pivot)
    distance = -translations(poses)[:, 2] - shift[:, 2]
    place = poses[:, [X, Y]] + shift[:, :2]
    return np.column_stack(
        [poses[:, FOLD], after.as_rotvec(), place, poses[:, LENS] - np.log(distance), poses[:, LENS]]
    )


def interpolated(key_times: Floats, keys: Floats, times: Floats) -> Floats:
    """The poses at `times`, along straight lines between the keys, and held outside them."""
    place = np.interp(times, key_times, np.arange(len(keys)))
    before = place.astype(int)
    after = np.minimum(before + 1, len(keys) - 1)
    return moved(keys[before], (place - before)[:, None] * difference(keys[after], keys[before]))


def separation(poses: Floats, others: Floats, device: Device) -> Floats:
    """(n, m): roughly how far the device moves between two poses, in radians or in its own height."""
    turn = 2 * np.arccos(np.abs(rotations(poses).as_quat() @ rotations(others).as_quat().T).clip(0, 1))
    columns, units = [FOLD, X, Y, ZOOM], [1, device.height, device.height, 1]
    return np.asarray(np.sqrt(turn**2 + (((poses[:, None, columns] - others[:, columns]) / units) ** 2).sum(axis=2)))


def separation_either_way(poses: Floats, others: Floats, device: Device) -> Floats:
    """The separation, whichever half is taken for the leaf."""
    as_given, other_way = np.hsplit(separation(poses, np.vstack([others, swapped(others, device)]), device), 2)
    return np.minimum(as_given, other_way)


def read_like(poses: Floats, others: Floats, device: Device) -> Floats:
    """Each of `poses`, with its halves swapped if that brings it nearer the same row of `others`."""
    other_way = swapped(poses, device)
    nearer = separation(other_way, others, device).diagonal() < separation(poses, others, device).diagonal()
    return np.where(nearer[:, None], other_way, poses)


def fov_deg(poses: Floats, size: tuple[int, int]) -> float:
    """The vertical field of view of the first pose."""
    return float(np.degrees(2 * np.arctan(size[1] / 2 / np.exp(poses[0, LENS]))))
