"""The device's silhouette in closed form, for many poses at once and with no rendering.

Each half, and the spine, is a convex prism grown by a small radius. Its outline is the set of edges between a face that
the eye sees and one that it does not, and a point's distance from it is the largest from any of those edges' lines.
"""

from typing import NamedTuple

import numpy as np

from duofold.analysis.calibrate.bodies import GLASSES, LEAF, SHEET, SOLIDS, SPINE, Body, Shape, beside_a_button
from duofold.analysis.masks import Mask
from duofold.devices import DUO
from duofold.model.curve import Floats

# The columns of a pose. Angles are radians; the camera looks at (X, Y, 0), where a millimetre is exp(ZOOM) pixels.
FOLD, X, Y, ZOOM, AZIMUTH, ELEVATION = range(6)
POSE, RIG = 6, 1 + len(Shape._fields)


class Rig(NamedTuple):
    """What all frames share. With `glass`, the outline is that of the black glass rather than of the frame."""

    focal_px: float
    shape: Shape = Shape()
    glass: bool = False


def camera_axes(poses: Floats) -> Floats:
    """The cameras' right, up and backward directions, as the rows of (n, 3, 3)."""
    sin_a, cos_a = np.sin(poses[:, AZIMUTH]), np.cos(poses[:, AZIMUTH])
    sin_e, cos_e = np.sin(poses[:, ELEVATION]), np.cos(poses[:, ELEVATION])
    rows = [cos_a, 0 * cos_a, -sin_a, -sin_a * sin_e, cos_e, -cos_a * sin_e, sin_a * cos_e, sin_e, cos_a * cos_e]
    return np.stack(rows, axis=1).reshape(-1, 3, 3)


class Silhouettes:
    """The outlines of `poses` (n, POSE), in pixels from the frame's centre with y up."""

    def __init__(self, poses: Floats, rig: Rig) -> None:
        self.rig = rig
        self.axes = camera_axes(poses)
        self.distance = rig.focal_px / np.exp(poses[:, ZOOM])
        self.target = np.column_stack([poses[:, [X, Y]], np.zeros(len(poses))])
        self.eye = self.target + self.axes[:, 2] * self.distance[:, None]
        folds, which = np.unique(poses[:, FOLD], return_inverse=True)
        self.bodies = GLASSES if rig.glass else SOLIDS
        placed = {body.rate: np.array([body.placement(fold) for fold in folds])[which] for body in self.bodies}
        self.edges = [self._edges(body, placed[body.rate]) for body in self.bodies]
        self._solid_leaf = self._edges(LEAF, placed[LEAF.rate]) if rig.glass else None

    def _edges(self, body: Body, device_from_body: Floats) -> Floats:
        """A row for each edge of each outline, (n, k, 14).

        It holds the line as a·x + b·y + c, positive outside; both ends as seen from the eye; and how far the line moves
        out, in millimetres, with each term of the shape between the bleed and the buttons.
        """
        shape, turn = self.rig.shape, device_from_body[:, :3, :3]
        forward = turn[:, :, 2]
        lift, proud = (body.rate > 0) * np.eye(3)[2] - (body.rate == 1) * forward, (body is SPINE) * -forward
        shift = device_from_body[:, :3, 3] + shape.lift * lift + shape.proud * proud
        eye = ((self.eye - shift)[:, None] @ turn)[:, 0]
        outline = np.tile(body.outline + shape.swell * body.swell, (len(eye), 1, 1))
        depths = np.tile([body.front, body.back], (len(eye), 1))
        inner = eye[:, 2:] > (body.front + body.back) / 2
        if body.glass:
            reach = np.where(inner, shape.inner_glass - DUO.inner_lip, shape.cover_glass - DUO.back_lip)
            outline += reach[..., None] * body.spread
            depths = np.where(inner, body.front, body.back) + np.array([SHEET, -SHEET])
        count = len(body.outline)
        here = np.arange(count)
        following = (here + 1) % count
        normals = (outline[:, following] - outline)[..., ::-1] * [1, -1]
        sides = (normals * (eye[:, None, :2] - outline)).sum(axis=2) > 0
        front, back = eye[:, 2:] > depths[:, :1], eye[:, 2:] < depths[:, 1:]
        on_outline = np.concatenate([sides != front, sides != back, sides != sides[:, here - 1]], axis=1)
        pairs = np.stack([np.r_[here, here + count, here], np.r_[following, following + count, here + count]], axis=1)
        # Outlines differ in length, so the shorter ones repeat their last edge.
        lengths = on_outline.sum(axis=1, keepdims=True)
        frames = np.arange(len(eye))[:, None]
        chosen = np.argsort(~on_outline, axis=1, kind="stable")[
            frames, np.minimum(np.arange(lengths.max()), lengths - 1)
        ]

        corners = np.dstack([np.tile(outline, (1, 2, 1)), np.repeat(depths, count, axis=1)])
        view_from_body = (self.axes @ turn).swapaxes(1, 2)
        view = (corners - eye[:, None]) @ view_from_body
        ends = view[frames[..., None], pairs[chosen]]
        scale = self.rig.focal_px / np.maximum(-ends[..., 2], 1.0)
        x, y = ends[..., 0] * scale, ends[..., 1] * scale
        a, b = y[..., 1] - y[..., 0], x[..., 0] - x[..., 1]
        middle_x, middle_y = (side.mean(axis=(1, 2))[:, None] for side in (x, y))
        length = np.hypot(a, b) + 1e-9
        outward = np.copysign(1 / length, a * (x[..., 0] - middle_x) + b * (y[..., 0] - middle_y))
        a, b = a * outward, b * outward
        # Each end moves out by the radius at its own depth, which tilts the line a little.
        radius = (body.rounding + shape.bleed) * scale
        tilt = ((radius[..., 1] - radius[..., 0]) * outward).clip(-0.1, 0.1)
        start_x, start_y = x[..., 0] + a * radius[..., 0], y[..., 0] + b * radius[..., 0]
        a, b = a + tilt * b, b - tilt * a
        c = -a * start_x - b * start_y

        normal = np.stack([a, b, -c / self.rig.focal_px], axis=2)
        in_plane = normal @ view_from_body[:, :2].swapaxes(1, 2)
        by_swell, by_glass = (
            (in_plane * move[pairs % count].mean(axis=1)[chosen]).sum(axis=2)
            for move in (body.swell, body.spread * body.glass)
        )
        by_shift = normal @ self.axes @ np.stack([lift, proud], axis=2)
        return np.dstack([a, b, c, ends.reshape(*a.shape, 6), by_swell, by_glass * inner, by_glass * ~inner, by_shift])

    def misses(self, points: np.ndarray) -> tuple[Floats, Floats]:
        """How far `points` (n, m, 2) lie outside, in pixels (n, m), and the derivatives of that (n, m, POSE + RIG).

        The derivatives are by the pose, then by the rig; for the focal length, by its logarithm at the same zoom.
        """
        frames = np.arange(len(points))[:, None]
        homogeneous = np.concatenate([points, np.ones_like(points[..., :1])], axis=2)
        nearest, misses, first = [], [], 0
        for edges in self.edges:
            distances = homogeneous @ edges[..., :3].astype(points.dtype).swapaxes(1, 2)
            edge = distances.argmax(axis=2)
            nearest.append(first + edge)
            misses.append(np.take_along_axis(distances, edge[..., None], 2)[..., 0])
            first += edges.shape[1]
        if self._solid_leaf is not None:  # the leaf's frame hides the glass behind it
            hidden = (homogeneous @ self._solid_leaf[..., :3].swapaxes(1, 2)).max(axis=2) < 0
            misses[0] = np.where(
                hidden & (np.abs(misses[1]) < 2 * self.rig.focal_px / self.distance[:, None]), np.inf, misses[0]
            )
        miss, edge, rate = misses[0], nearest[0], np.zeros(points.shape[:2])
        for body, its_miss, its_edge in zip(self.bodies[1:], misses[1:], nearest[1:], strict=True):
            closer = its_miss < miss
            miss, edge, rate = (
                np.minimum(miss, its_miss),
                np.where(closer, its_edge, edge),
                np.where(closer, body.rate, rate),
            )

        table = np.concatenate(self.edges, axis=1).transpose(2, 0, 1)
        a, b, _, x0, y0, z0, x1, y1, z1, *by_shape = table[:, frames, edge]
        # The point of the edge that lies level with the traced one, measured along the outline.
        along = (a * points[..., 1] - b * points[..., 0]) / self.rig.focal_px
        before, after = a * y0 - b * x0 + along * z0, a * y1 - b * x1 + along * z1
        share = (before / (before - after + 1e-9)).clip(0, 1)
        x, y, depth = x0 + share * (x1 - x0), y0 + share * (y1 - y0), np.maximum(-z0 - share * (z1 - z0), 1.0)
        scale, lean = self.rig.focal_px / depth, (a * x + b * y) / depth
        distance = self.distance[:, None]
        z = distance - depth
        place = np.stack([x, y, z], axis=2) @ self.axes[..., :2] + self.target[:, None, :2]
        button = beside_a_button(place[..., 0], place[..., 1]) * (rate == 0) * float(not self.rig.glass)
        miss = miss - self.rig.shape.buttons * button * scale

        # Moving that point by a vector v in view changes the miss by −scale · (a, b, lean) · v.
        def toward(axis: int) -> Floats:
            right, up, back = self.axes[:, :, axis].T[..., None]
            return np.asarray(a * right + b * up + lean * back)

        _, up_y, back_y = self.axes[:, :, 1].T[..., None]
        swing = a * (up_y * z - back_y * y) + (b * back_y - lean * up_y) * x
        by_x, by_y, by_z = toward(0), toward(1), toward(2)
        about_hinge = swing - by_x * (DUO.pivot_z + self.rig.shape.lift) - by_z * self.target[:, :1]
        slopes = [-rate * about_hinge, by_x, by_y, -lean * distance, swing, b * z - lean * y]
        slopes += [lean * z, -np.ones_like(a), *(-slope for slope in by_shape), -button]
        return miss.astype(float), np.stack(slopes, axis=2) * scale[..., None]

    def mask(self, frame: int, size: tuple[int, int]) -> Mask:
        """The pixels whose centres lie inside one pose's silhouette."""
        width, height = size
        x, y = np.arange(width, dtype=np.float32) + (1 - width) / 2, (height - 1) / 2 - np.arange(height)
        mask = np.zeros((height, width), bool)
        for edges in self.edges:
            a, b, c = edges[frame, :, :3].T[..., None]
            crossings = (-(b * y + c) / np.copysign(np.maximum(np.abs(a), 1e-9), a)).astype(np.float32)
            left = np.where(np.signbit(a), crossings, -np.inf).max(axis=0)
            right = np.where(np.signbit(a), np.inf, crossings).min(axis=0)
            mask |= (x >= left[:, None]) & (x <= right[:, None])
        return mask
