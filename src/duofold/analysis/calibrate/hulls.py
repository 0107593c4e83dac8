"""Convex hulls, each described by its support function: how far it reaches in a fixed set of directions."""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.poses import FOLD_RATES, LENS, ZOOM, X, Y, camera_from_mounts, rotations
from duofold.analysis.calibrate.projection import NEAREST_MM
from duofold.analysis.calibrate.wireframe import Indices, Wireframe, slab_outline
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.parts import Mount

ANGLES = np.arange(48) * 2 * np.pi / 48
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])
UPWARD = slice(len(ANGLES) // 2 + 1)  # the directions from right to left by way of up


class Hull(NamedTuple):
    """`reach` is in pixels from the frame's centre, with y up. Where `cropped`, the frame's edge cuts it short."""

    reach: Floats
    cropped: Mask

    @classmethod
    def of(cls, points: Floats, size: tuple[int, int], floor: float = -np.inf) -> Hull:
        """From points (n, 2) in the same axes. What lies below y = `floor` is as unknown as what is cropped."""
        reaches = points @ DIRECTIONS
        farthest = points[reaches.argmax(axis=0)]
        return cls(reaches.max(axis=0), _near_edge(farthest, size) | (farthest[:, 1] < floor + tuning.NEAR_PX))


class Coverage(NamedTuple):
    """For each pose, fractions of the frame's edges: those `within` its silhouette, and those `beside` or above it.

    The rest lie below it, as a reflection and most captions do.
    `in_frame` is roughly the fraction of the device that the frame holds.
    """

    within: Floats
    beside: Floats
    in_frame: Floats


def _near_edge(centred: Floats, size: tuple[int, int]) -> Mask:
    return np.asarray((np.abs(centred) > np.divide(size, 2) - tuning.NEAR_PX).any(axis=-1))


class DeviceHull:
    """The hull of the two halves and the rear cameras, for many poses at once."""

    def __init__(self, wireframe: Wireframe, size: tuple[int, int]) -> None:
        self.device, self.size = wireframe.device, size
        outline = slab_outline(self.device, wireframe.parts[Mount.STILL], 4)
        outline = outline[(outline[:, 0] > self.device.half_width / 2) | (np.arange(len(outline)) % 5 == 2)]
        corners = np.vstack([outline, outline - [0, 0, self.device.thickness]])
        cameras = [slab_outline(self.device, slab, 1) for slab in wireframe.parts[len(Mount) :]]
        spine = slab_outline(self.device, slab := wireframe.parts[Mount.SPINE], 1)
        spine = np.vstack([spine, spine - np.multiply(slab.axes[2], slab.depth)])
        self._still, self._leaf, self._spine = (
            np.vstack([points.T, np.ones(len(points))]) for points in (np.vstack([corners, *cameras]), corners, spine)
        )

    def corners(self, poses: Floats) -> Floats:
        """The still half's and then the leaf's, (n, 3, corners) in the camera's axes."""
        matrices = camera_from_mounts(poses, self.device)
        return np.concatenate([matrices[:, Mount.STILL] @ self._still, matrices[:, Mount.LEAF] @ self._leaf], axis=2)

    def reach(self, poses: Floats) -> Floats:
        return np.asarray(np.einsum("ndc,cd->nd", self._extremes(poses)[0], DIRECTIONS))

    def linearised(self, poses: Floats) -> tuple[Floats, Floats]:
        """The reach (n, directions), and its Jacobian (n, columns, directions)."""
        pixels, points, mounts = self._extremes(poses)
        reach, focal = np.einsum("ndc,cd->nd", pixels, DIRECTIONS), np.exp(poses[:, LENS, None])
        distance = focal / np.exp(poses[:, ZOOM, None])
        arm = points - np.column_stack([poses[:, [X, Y]], -distance])[:, None]
        normal = np.dstack([np.broadcast_to(DIRECTIONS.T, pixels.shape), reach / focal])
        torque = np.cross(arm, normal)
        by_fold = (torque @ rotations(poses)[..., 1, None])[..., 0] * FOLD_RATES[mounts]
        by_zoom, by_lens = normal[..., 2] * distance, -normal[..., 2] * arm[..., 2]
        scale = focal / np.maximum(-points[..., 2], NEAREST_MM)
        return reach, (np.dstack([by_fold, torque, normal[..., :2], by_zoom, by_lens]) * scale[..., None]).swapaxes(
            1, 2
        )

    def coverage(self, poses: Floats, points: Floats) -> Coverage:
        """Of `points` (n, 2), in the axes of `Hull`."""
        margin = np.hypot(tuning.NEAR_PX, tuning.GUESSED_MM * np.exp(poses[:, ZOOM, None]))
        matrices = camera_from_mounts(poses, self.device)
        still, leaf, spine = (
            self._pixels(matrices[:, mount] @ corners, poses)
            for mount, corners in zip(Mount, (self._still, self._leaf, self._spine), strict=True)
        )
        halves = still, np.dstack([leaf, spine])
        reaches = np.array([(DIRECTIONS.T @ half).max(axis=2) + margin for half in halves], np.float32)
        inside = (points @ DIRECTIONS).T.astype(np.float32, order="C") < reaches[..., None]
        within, within_or_under = (inside[:, :, used].all(axis=2).any(axis=0) for used in (slice(None), UPWARD))
        pixels, half = self._extremes(poses)[0], np.divide(self.size, 2)
        x, y = np.moveaxis(np.array([pixels, pixels.clip(-half, half)]), -1, 0)
        whole, shown = (x * np.roll(y, -1, axis=-1) - y * np.roll(x, -1, axis=-1)).sum(axis=-1)
        beside = ~within_or_under & (points[:, 1] > pixels[..., 1].min(axis=1, keepdims=True))
        count = max(len(points), 1)
        return Coverage(within.sum(axis=1) / count, beside.sum(axis=1) / count, (shown / (whole + 1e-9)).clip(0, 1))

    @staticmethod
    def _pixels(corners: Floats, poses: Floats) -> Floats:
        return np.asarray(corners[:, :2] * np.exp(poses[:, LENS, None, None]) / np.maximum(-corners[:, 2:], NEAREST_MM))

    def _extremes(self, poses: Floats) -> tuple[Floats, Floats, Indices]:
        """The farthest corner in each direction: in the frame, in the camera's axes, and its mount."""
        corners = self.corners(poses)
        pixels = self._pixels(corners, poses)
        farthest = (DIRECTIONS.T.astype(np.float32) @ pixels.astype(np.float32)).argmax(axis=2)
        rows = np.arange(len(poses))[:, None]
        return pixels[rows, :, farthest], corners[rows, :, farthest], farthest // self._still.shape[1]
