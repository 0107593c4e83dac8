"""The wireframe as a camera sees it: which samples show, where, and how they move with the pose."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.poses import COLUMNS, FOLD_RATES, camera_from_mounts, translations
from duofold.analysis.calibrate.poses import LENS as LENS_COLUMN
from duofold.analysis.calibrate.wireframe import Indices, Kind, Shape, Wireframe
from duofold.model.curve import Floats
from duofold.model.parts import Mount

Singles = NDArray[np.float32]
NEAREST_MM = 10.0
BEVEL_SHARE = 1 - 0.5**0.5  # of its radius, by which a box must shrink to touch a bevel on the diagonal
SOLIDS = 4  # the parts that hide others
LIPS = slice(Shape.INNER_LIP, Shape.BACK_LIP + 1)


class EdgePoints(NamedTuple):
    """The samples that show in any of several poses, in order of `pose`. Pixels are from the top left corner."""

    pose: Indices
    kind: Indices
    position: Singles  # (2, n)
    normal: Singles  # (2, n), outward
    length: Singles  # of the edge that the sample stands for, in pixels
    weight: Singles  # of that length: 1, or less for a border that is seen at a graze
    extra_error_px: Singles  # pixels by which it may be out because its place on the device is a guess
    jacobian: Singles  # (columns, n): pixels along the normal, by the pose and then by any shape


def cross(a: Singles, b: Singles) -> Singles:
    """Of vectors (3, n). `numpy.cross` spends longer than this on its axes."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


class Projector:
    """Projects one wireframe, of one `shape`, into frames of one `size`."""

    def __init__(self, wireframe: Wireframe, size: tuple[int, int], shape: Floats | None = None) -> None:
        self.wireframe, self.size = wireframe, size
        self.shape = np.zeros(len(Shape)) if shape is None else shape
        samples = wireframe.samples
        position = samples.position + self.shape @ samples.modes

        def by_mount(vectors: Floats, last: Floats | float) -> Singles:
            """(12, n), with each 4-vector in its mount's rows, so that one product transforms all mounts."""
            table = np.zeros((3, 4, len(vectors)), np.float32)
            homogeneous = np.column_stack([vectors, np.broadcast_to(last, len(vectors))])
            table[samples.mount, :, np.arange(len(vectors))] = homogeneous
            return table.reshape(12, -1)

        mirrored = np.where(samples.mount == Mount.LEAF, -1, 1)[:, None]  # a reflection reverses cross products
        self._vectors = np.hstack([by_mount(position, 1), by_mount(samples.step * mirrored, 0)])
        self._planes = [by_mount(n, -(n * position).sum(axis=1)) for n in samples.normals.swapaxes(0, 1)]
        self._radius = samples.radius.astype(np.float32)
        of_halves = (samples.kind == Kind.SILHOUETTE) & (samples.part < Mount.SPINE)
        self._lips = (samples.normals[:, 0, 2] * of_halves * [[1], [-1]] > 0.5).astype(np.float32)
        solids = wireframe.parts[:SOLIDS]
        self._solid_mounts = [slab.mount for slab in solids]
        centres = [np.subtract(slab.origin, np.multiply(slab.axes[2], slab.depth / 2)) for slab in solids]
        self._centres = np.array(centres, np.float32)[..., None]
        self._reaches = np.array(
            [np.append(slab.half_size, slab.depth / 2) - slab.bevel[0] * BEVEL_SHARE for slab in solids], np.float32
        )[..., None]
        self._corner_radii = np.array([wireframe.device.corner_radius] * 2 + [0, 0], np.float32)[:, None]

    def __call__(self, poses: Floats, *, by_shape: bool = False) -> EdgePoints:
        samples, count = self.wireframe.samples, len(poses)
        matrices = camera_from_mounts(poses, self.wireframe.device).astype(np.float32)
        turns, origins = matrices[..., :3], matrices[..., 3]
        eyes = -(origins[:, :, None] @ turns)[:, :, 0]  # in each mount's axes
        homogeneous = np.concatenate([eyes, np.ones((count, 3, 1), np.float32)], axis=2).reshape(count, 12)
        heights = homogeneous @ self._planes[0]  # of the eye, over each sample's first face
        first, second = heights > 0, homogeneous @ self._planes[1] > 0
        flat = np.flatnonzero(first != second)
        pose, sample = np.divmod(flat, first.shape[1])

        in_camera = (matrices.transpose(2, 0, 1, 3).reshape(-1, 12) @ self._vectors).reshape(3, -1)
        where = flat + pose * first.shape[1]
        point, step = in_camera.take(where, axis=1), in_camera.take(where + first.shape[1], axis=1)
        normal = cross(step, point)  # of the plane through the eye and the edge
        area = np.sqrt((normal * normal).sum(axis=0)) + 1e-9
        normal *= np.where(first.take(flat), 1, -1).astype(np.float32) / area
        lips = self._lips.take(sample, axis=1) * first.take(flat)
        point += normal * (self._radius.take(sample) + self.shape[LIPS].astype(np.float32) @ lips)

        focal = np.exp(poses[:, LENS_COLUMN]).astype(np.float32).take(pose)
        depth = np.maximum(-point[2], NEAREST_MM)
        scale, (width, height) = focal / depth, self.size
        position = np.array([width / 2 + scale * point[0], height / 2 - scale * point[1]])
        # An edge that stands out only a little from behind a nearer part cannot be told from that part's outline, so
        # it counts as hidden. It would otherwise cling there, and give a hidden half a false angle and a small error.
        part = samples.part.take(sample)
        hidden = self._first_hit(point - normal * (tuning.RESOLVED_PX / scale), pose, part, turns, eyes) < 1
        inside = (position[0] > 1) & (position[0] < width - 1) & (position[1] > 1) & (position[1] < height - 1)
        kept = np.flatnonzero(inside & ~hidden & (depth > NEAREST_MM))
        flat, pose, sample, part = flat[kept], pose[kept], sample[kept], part[kept]
        area, depth, scale, position, point, normal = (
            array.take(kept, axis=-1) for array in (area, depth, scale, position, point, normal)
        )

        in_image = np.hypot(normal[0], normal[1]) + 1e-9
        origin, axis = (
            array.T.take(pose, axis=1) for array in (translations(poses).astype(np.float32), turns[:, 0, :, 1])
        )
        arm, mount = point - origin, samples.mount.take(sample)
        torque = cross(arm, normal)
        jacobian = np.empty((COLUMNS + len(Shape) * by_shape, len(pose)), np.float32)
        by_depth = -normal[2] * origin[2], -normal[2] * arm[2]
        jacobian[:COLUMNS] = [FOLD_RATES.take(mount) * (axis * torque).sum(axis=0), *torque, *normal[:2], *by_depth]
        kind = samples.kind.take(sample)
        if by_shape:
            in_mount = np.einsum("in,nij->nj", normal, turns[pose, mount])
            jacobian[COLUMNS:] = np.einsum("nkj,nj->kn", samples.modes[sample], in_mount)
            jacobian[COLUMNS:][LIPS] = lips[:, kept]
        rims = np.flatnonzero(kind == Kind.SILHOUETTE)
        outside = (point + normal * (tuning.RESOLVED_PX / scale)).take(rims, axis=1)
        kind[rims[self._first_hit(outside, pose[rims], part[rims], turns, eyes) < np.inf]] = Kind.CONTOUR
        # Seen at a graze, a face's borders close up on its rim, and would all take credit for the one edge.
        facing = np.where(kind < Kind.GLASS, 1, np.minimum(heights.take(flat) / depth / tuning.GRAZING, 1))
        return EdgePoints(
            pose,
            kind,
            position,
            np.array([normal[0], -normal[1]]) / in_image,
            area * in_image * scale / depth,
            facing,
            np.where(part < Mount.SPINE, 0, tuning.GUESSED_MM * scale),
            jacobian * (scale / in_image),
        )

    def _first_hit(self, point: Singles, pose: Indices, part: Indices, turns: Singles, eyes: Singles) -> Singles:
        """Where the ray through each point first meets one of the solids but its own `part`: 1 is the point."""
        turn = turns.transpose(1, 2, 3, 0)[self._solid_mounts].take(pose, axis=3)
        ray = turn[:, 0] * point[0] + turn[:, 1] * point[1] + turn[:, 2] * point[2]  # (solid, axis, n)
        eye = (eyes.transpose(1, 2, 0)[self._solid_mounts] - self._centres).take(pose, axis=2)
        inverse = 1 / (ray + 1e-9)
        middle, half = -eye * inverse, self._reaches * np.abs(inverse)
        enters, leaves = (middle - half).max(axis=1), (middle + half).min(axis=1)
        # The box has square corners. The middle of the ray's chord says whether it passes outside the round ones.
        x, y = (eye[:, axis] + ray[:, axis] * (enters + leaves) / 2 for axis in (0, 1))
        radii = self._corner_radii
        x, y = np.maximum(x - self._reaches[:, 0] + radii, 0), np.maximum(np.abs(y) - self._reaches[:, 1] + radii, 0)
        meets = (enters < leaves) & (x * x + y * y <= radii * radii) & (part != np.arange(SOLIDS)[:, None])
        return np.asarray(np.where(meets, enters, np.inf).min(axis=0))
