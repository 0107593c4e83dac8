"""A frame of the footage with the fit laid over it, and how well the two agree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.poses import FOLD, LENS, ZOOM, camera_from_mounts
from duofold.analysis.calibrate.projection import NEAREST_MM, EdgePoints, Projector
from duofold.analysis.calibrate.residuals import match
from duofold.analysis.calibrate.wireframe import Kind, Shape, slab_outline
from duofold.analysis.clips import yuv_to_rgb
from duofold.analysis.masks import Mask, Planes
from duofold.model.curve import Floats


@dataclass(frozen=True)
class View:
    time_s: float
    yuv: Planes
    pose: Floats
    projector: Projector

    @cached_property
    def planes(self) -> Planes:
        """In RGB."""
        return yuv_to_rgb(self.yuv)

    @property
    def fold_deg(self) -> float:
        return float(np.degrees(self.pose[FOLD]))

    @property
    def px_per_mm(self) -> float:
        return float(np.exp(self.pose[ZOOM]))

    @cached_property
    def edges(self) -> EdgePoints:
        return self.projector(self.pose[None])

    @cached_property
    def silhouette(self) -> Mask:
        """Of the parts without their bevels, so up to half a millimetre too large."""
        wireframe, size = self.projector.wireframe, self.projector.size
        matrices, mask = camera_from_mounts(self.pose[None], wireframe.device)[0], Image.new("1", size)
        for slab in wireframe.parts:
            front, matrix = slab_outline(wireframe.device, slab, 6), matrices[slab.mount]
            corners = np.vstack([front, front - np.multiply(slab.axes[2], slab.depth)]) @ matrix[:, :3].T + matrix[:, 3]
            scales = np.exp(self.pose[LENS]) / np.maximum(-corners[:, 2:], NEAREST_MM)
            pixels = corners[:, :2] * scales * [1, -1] + np.divide(size, 2)
            ImageDraw.Draw(mask).polygon(pixels[ConvexHull(pixels).vertices].ravel().tolist(), 1)
        return np.asarray(mask)

    def iou(self, shape: Floats) -> float:
        """From the area between the fitted silhouette and the footage's edge, traced along the search lines.

        Longer lines are used where short ones find nothing. Where no edge shows, the gap
        is taken to be as wide as it is elsewhere. Of the fitted `shape` only the lips are allowed for, since one of the
        background's colour does not show, which is no fault of the fit.
        """
        lips = shape * np.isin(list(Shape), [Shape.INNER_LIP, Shape.BACK_LIP])
        projector = Projector(self.projector.wireframe, self.projector.size, lips)
        frames, pose = [Pyramid(self.yuv)], self.pose[None]
        near, far = (match(projector, frames, pose, px) for px in (tuning.RESOLVED_PX, tuning.WIDEST_PX / 2))
        is_near = near.likelihood * near.closeness > tuning.MISS_COST
        gaps = np.where(is_near, near.residual, far.residual)
        lengths = near.points.length * (near.points.kind == Kind.SILHOUETTE)
        weights = lengths * np.where(is_near, near.likelihood, far.likelihood)
        outside, inside = (
            weights @ np.maximum(sign * gaps, 0) * lengths.sum() / (weights.sum() + 1e-9) for sign in (1, -1)
        )
        area = np.count_nonzero(self.silhouette)
        return float(max(area - inside, 0) / max(area + outside, 1))
