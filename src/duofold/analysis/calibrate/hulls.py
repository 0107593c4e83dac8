"""Convex hulls, each described by its support function: how far it reaches in a fixed set of directions."""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.poses import LENS, ZOOM, X, Y, camera_from_mounts, rotations
from duofold.analysis.calibrate.projection import NEAREST_MM
from duofold.analysis.calibrate.wireframe import Wireframe, slab_outline
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats
from duofold.model.parts import Mount

ANGLES = np.arange(48) * 2 * np.pi / 48
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


class Hull(NamedTuple):
    """`reach` is in pixels from the frame's centre, with y up. Where `cropped`, the frame's edge cuts it short."""

    reach: Floats
    cropped: Mask

    @classmethod
    def of(cls, points: Floats, size: tuple[int, int]) -> Hull:
        """From points (n, 2) in pixels from the top left corner."""
        half = np.divide(size, 2)
        centred = (points - half) * [1, -1]
        reaches = centred @ DIRECTIONS
        return cls(reaches.max(axis=0), _near_edge(centred[reaches.argmax(axis=0)], size))


def _near_edge(centred: Floats, size: tuple[int, int]) -> Mask:
    return np.asarray((np.abs(centred) > np.divide(size, 2) - tuning.HULL_ERROR_PX).any(axis=-1))


class DeviceHull:
    """The hull of the two halves and the rear cameras, for many poses at once."""

    def __init__(self, wireframe: Wireframe, size: tuple[int, int]) -> None:
        self.device, self.size = wireframe.device, size
        outline = slab_outline(self.device, wireframe.parts[Mount.STILL], 4)
        outline = outline[(outline[:, 0] > self.device.half_width / 2) | (np.arange(len(outline)) % 5 == 2)]
        corners = np.vstack([outline, outline - [0, 0, self.device.thickness]])
        cameras = [slab_outline(self.device, slab, 1) for slab in wireframe.parts[len(Mount) :]]
        self._still, self._leaf = (
            np.vstack([points.T, np.ones(len(points))]) for points in (np.vstack([corners, *cameras]), corners)
        )

    def corners(self, poses: Floats) -> Floats:
        """The still half's and then the leaf's, (n, 3, corners) in the camera's axes."""
        matrices = camera_from_mounts(poses, self.device)
        return np.concatenate([matrices[:, Mount.STILL] @ self._still, matrices[:, Mount.LEAF] @ self._leaf], axis=2)

    def reach(self, poses: Floats) -> Floats:
        return np.asarray((self._extremes(poses)[0] * DIRECTIONS.T).sum(axis=2))

    def linearised(self, poses: Floats) -> tuple[Floats, Floats]:
        """The reach (n, directions), and its Jacobian (n, columns, directions)."""
        pixels, points, on_leaf = self._extremes(poses)
        reach, focal = (pixels * DIRECTIONS.T).sum(axis=2), np.exp(poses[:, LENS, None])
        distance = focal / np.exp(poses[:, ZOOM, None])
        arm = points - np.column_stack([poses[:, [X, Y]], -distance])[:, None]
        normal = np.dstack([np.broadcast_to(DIRECTIONS.T, pixels.shape), reach / focal])
        torque = np.cross(arm, normal)
        by_fold = (torque @ rotations(poses).apply([0, 1, 0])[..., None])[..., 0] * on_leaf
        by_zoom, by_lens = normal[..., 2] * distance, -normal[..., 2] * arm[..., 2]
        scale = focal / np.maximum(-points[..., 2], NEAREST_MM)
        return reach, (np.dstack([by_fold, torque, normal[..., :2], by_zoom, by_lens]) * scale[..., None]).swapaxes(
            1, 2
        )

    def agreement(self, poses: Floats, hulls: list[Hull]) -> tuple[Floats, Floats]:
        """With the best of `hulls` for each pose: the pixels of perimeter that agree, and their share of all shown."""
        pixels = self._extremes(poses)[0]
        reach, out_of_frame = (pixels * DIRECTIONS.T).sum(axis=2), _near_edge(pixels, self.size)
        tolerance = np.hypot(tuning.HULL_ERROR_PX, tuning.GUESSED_MM * np.exp(poses[:, ZOOM, None]))
        lengths, shares = np.zeros(len(poses)), np.zeros(len(poses))
        for hull in hulls:
            unknown = (reach > hull.reach) & (hull.cropped | out_of_frame & hull.cropped.any())
            agreeing = (~unknown / (1 + ((reach - hull.reach) / tolerance) ** 4)).mean(axis=1)
            lengths = np.maximum(lengths, agreeing * 2 * np.pi * hull.reach.mean())
            shares = np.maximum(shares, agreeing / np.maximum(1 - unknown.mean(axis=1), tuning.LEAST_IN_FRAME))
        return lengths, shares

    def _extremes(self, poses: Floats) -> tuple[Floats, Floats, Mask]:
        """The farthest corner in each direction: in the frame, in the camera's axes, and whether it is the leaf's."""
        corners = self.corners(poses)
        pixels = corners[:, :2] * (np.exp(poses[:, LENS, None]) / np.maximum(-corners[:, 2], NEAREST_MM))[:, None]
        farthest = (DIRECTIONS.T.astype(np.float32) @ pixels.astype(np.float32)).argmax(axis=2)
        rows = np.arange(len(poses))[:, None]
        return pixels[rows, :, farthest], corners[rows, :, farthest], farthest >= self._still.shape[1]
