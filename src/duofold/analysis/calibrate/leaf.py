"""Which half is the leaf. The halves have one shape, so the wrong choice fits too, with the picture upside down."""

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.keyframes import Keyframes
from duofold.analysis.calibrate.poses import COLUMNS, LENS, camera_from_mounts, rotations, swapped
from duofold.analysis.calibrate.projection import NEAREST_MM, Projector
from duofold.analysis.calibrate.residuals import refine_guesses
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.parts import Mount


def with_right_leaf(poses: Floats, keyframes: Keyframes, projector: Projector) -> Floats:
    """The poses of one run, swapped if need be.

    The cover display's border and the rear cameras tell, and so does a picture where the plain back should be.
    Failing them, the device is upright.
    """
    pairs = np.stack([poses, swapped(poses)], axis=1)
    frames = [frame for frame in keyframes.frames for _ in range(2)]
    scores = refine_guesses(projector, frames, pairs.reshape(-1, COLUMNS))[1].explained.reshape(-1, 2)
    totals = np.abs(scores).sum(axis=1, keepdims=True) + 1
    votes = scores / np.maximum(totals, np.median(totals))  # a frame that shows little has little say
    for side in range(2):
        points, facing = _backs(pairs[:, side], projector.wireframe.device)
        votes[:, side] -= facing * [
            found.busy_share(grid) for found, grid in zip(keyframes.detections, points, strict=True)
        ]
    votes[:, 0] += tuning.UPRIGHT_BONUS * rotations(poses)[:, 1, 1]
    return np.asarray(pairs[:, votes.sum(axis=0).argmax()])


def _backs(poses: Floats, device: Device) -> tuple[Floats, Floats]:
    """A grid on the middle of the still half's back, in pixels from the frame's centre, and how squarely it is seen."""
    x, y = np.mgrid[0.2:0.8:16j, -0.15:0.15:16j].reshape(2, -1)
    grid = np.array([x * device.half_width, y * device.height, 0 * x - device.thickness, np.ones_like(x)])
    matrices = camera_from_mounts(poses, device)[:, Mount.STILL]
    points = matrices @ grid
    middles = points.mean(axis=2)
    facing = (matrices[..., 2] * middles).sum(axis=1) / np.linalg.norm(middles, axis=1)
    pixels = points[:, :2] * np.exp(poses[:, LENS, None, None]) / np.maximum(-points[:, 2:], NEAREST_MM)
    return pixels.swapaxes(1, 2), facing.clip(0)
