"""The device's pose before the camera, as a row of numbers, so that many can be worked on at once.

The camera's axes are x right, y up and z toward the viewer. A pose places the hinge: its origin is the pivot, y runs
along it, and z halves the fold. So the halves swing alike, and taking one for the other changes no derivative.
"""

import numpy as np

from duofold.analysis.calibrate.quaternions import CONJUGATE, from_vectors, product, to_matrices, to_vectors
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.parts import Mount

# The columns. The fold is in radians, and the rotation is a rotation vector. The pivot lies at (X, Y), in
# millimetres, at the depth where a millimetre is exp(ZOOM) pixels. The focal length is exp(LENS) pixels.
FOLD, ROTATION, X, Y, ZOOM, LENS = 0, slice(1, 4), 4, 5, 6, 7
COLUMNS = 8
ZOOM_LIMIT = 5.0  # past which a lost pose would overflow
FOLD_RATES = np.array([-0.5, 0.5, 0], np.float32)  # by `Mount`: how far it turns about the hinge with the fold
HALF_TURN = np.array([[0, 0, 0, 1.0]])  # about z
# By column: steps that move the device's edges about equally far, by its height or so.
UNITS = np.array([1, 1, 1, 1, 100, 100, 1, 1.0])


def rotations(poses: Floats) -> Floats:
    """(n, 3, 3), whose middle column is the hinge's axis."""
    return to_matrices(_turns(poses))


def _turns(poses: Floats) -> Floats:
    return from_vectors(poses[:, ROTATION])


def translations(poses: Floats) -> Floats:
    return np.column_stack([poses[:, X], poses[:, Y], -np.exp(poses[:, LENS] - poses[:, ZOOM])])


def camera_from_mounts(poses: Floats, device: Device) -> Floats:
    """(n, 3, 3, 4): the affine matrices of the still half, the leaf and the spine, as `model.hinge` places them."""
    cos, sin = np.cos(poses[:, FOLD] / 2), np.sin(poses[:, FOLD] / 2)
    hinge_from_mounts = np.tile(np.eye(3, 4), (len(poses), len(Mount), 1, 1))
    still, leaf, spine = hinge_from_mounts.swapaxes(0, 1)
    still[:, 0, 0], still[:, 0, 2], still[:, 2, 0], still[:, 2, 2] = cos, -sin, sin, cos
    still[..., 3] = -device.pivot_z * still[..., 2]
    leaf[:] = still * [[-1], [1], [1]]
    spine[:, 2, 3] = -device.spine_proud - (device.spine_flat_depth - device.spine_proud) * cos
    matrices = rotations(poses)[:, None] @ hinge_from_mounts
    matrices[..., 3] += translations(poses)[:, None]
    return np.asarray(matrices)


def moved(poses: Floats, step: Floats) -> Floats:
    """`poses` after `step`, whose rotation is about the camera's axes. The fold stays between its stops."""
    after = poses + step
    after[:, ROTATION] = to_vectors(product(_turns(step), _turns(poses)))
    after[:, FOLD], after[:, ZOOM] = after[:, FOLD].clip(0, np.pi), after[:, ZOOM].clip(-ZOOM_LIMIT, ZOOM_LIMIT)
    return after


def difference(after: Floats, before: Floats) -> Floats:
    """The step for which `moved(before, step)` is `after`."""
    step = after - before
    step[:, ROTATION] = to_vectors(product(_turns(after), _turns(before) * CONJUGATE))
    return step


def swapped(poses: Floats) -> Floats:
    """The same two halves in the same places, with the leaf taken for the still half, so upside down."""
    after = poses.copy()
    after[:, ROTATION] = to_vectors(product(_turns(poses), HALF_TURN))
    return after


def depth_reversed(poses: Floats, device: Device) -> Floats:
    """Mirrored in depth about the device's centre. Through a long lens, the two have the same silhouette."""
    after = poses.copy()
    after[:, ROTATION] = to_vectors(product(_turns(poses) * [1, -1, -1, 1], np.array([[0, 0, 1.0, 0]])))
    centre_mm = rotations(poses)[:, 2, 2] * np.sin(poses[:, FOLD] / 2) * device.half_width / 2  # before the pivot
    after[:, ZOOM] -= np.log1p((2 * centre_mm / translations(poses)[:, 2]).clip(-0.5))
    return after


def swapped_toward(poses: Floats, others: Floats) -> Floats:
    """Each of `poses`, with its halves swapped if that brings it nearer the same row of `others`."""
    w, _, _, z = product(_turns(others) * CONJUGATE, _turns(poses)).T
    return np.where((np.abs(z) > np.abs(w))[:, None], swapped(poses), poses)


def differences(poses: Floats, others: Floats) -> Floats:
    """(n, m, columns): the step to each of `poses` from each of `others`, whichever half is taken for the leaf."""
    after, before = np.repeat(poses, len(others), axis=0), np.tile(others, (len(poses), 1))
    return difference(swapped_toward(after, before), before).reshape(len(poses), len(others), COLUMNS)


def separations(poses: Floats, others: Floats) -> Floats:
    """The `step_length` of the `differences`, at a fraction of their cost."""
    these, those = _turns(poses), _turns(others)
    other_way = product(those, HALF_TURN)
    steps = poses[:, None] - others
    steps[..., ROTATION] = 0
    turns = 2 * np.arccos(np.maximum(np.abs(these @ those.T), np.abs(these @ other_way.T)).clip(0, 1))
    return np.asarray(np.hypot(turns, step_length(steps)))


def step_length(steps: Floats) -> Floats:
    """Roughly how far each moves the device, in radians or in its own size."""
    return np.asarray(np.linalg.norm((steps / UNITS)[..., :LENS], axis=-1))


def unwrapped(poses: Floats) -> Floats:
    """The sum of the steps from the first pose, which can be differentiated as rotation vectors cannot."""
    return np.vstack([np.zeros(COLUMNS), difference(poses[1:], poses[:-1]).cumsum(axis=0)])


def interpolated(key_times: Floats, keys: Floats, times: Floats) -> Floats:
    """The poses at `times`, along straight lines between the keys, and held outside them."""
    place = np.interp(times, key_times, np.arange(len(keys)))
    before = place.astype(int)
    after = np.minimum(before + 1, len(keys) - 1)
    return moved(keys[before], (place - before)[:, None] * difference(keys[after], keys[before]))


def fov_deg(poses: Floats, size: tuple[int, int]) -> float:
    """The vertical field of view of the first pose."""
    return float(np.degrees(2 * np.arctan(size[1] / 2 / np.exp(poses[0, LENS]))))
