"""Registering a candidate to its reference by uniform scale and translation, and nothing else."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from duofold.analysis.masks import BoundingBox, Mask, MaskedFrame, Planes
from duofold.analysis.metrics import Scores, iou, score

MARGIN_PX = 6  # of background kept round the devices, for the report's pictures
IN_PLACE_IOU = 0.9  # a candidate that overlaps its reference this well is also tried without alignment
TRIAL_ROW_STEP = 7  # the rows on which the two are tried; prime, so as not to follow a codec's blocks


class Alignment(NamedTuple):
    """reference = scale · candidate + shift, in pixels from the frame's top left corner."""

    scale: float = 1.0
    shift_x: float = 0.0
    shift_y: float = 0.0


class Overlay(NamedTuple):
    """Both frames and both masks within `box`: the part of the reference that holds either device."""

    box: BoundingBox
    alignment: Alignment
    reference: Planes
    candidate: Planes
    reference_mask: Mask
    candidate_mask: Mask

    def score(self) -> Scores:
        return score(self.reference, self.candidate, self.reference_mask, self.candidate_mask)


def best_alignment(reference: MaskedFrame, candidate: MaskedFrame) -> Alignment:
    """That of `align`, or none if that leaves both MAEs lower.

    Where a bezel blends into the background the masks lose different parts, and matching them spoils a true fit.
    """
    matched, identity = align(reference, candidate), Alignment()
    if reference.mask.shape != candidate.mask.shape or iou(reference.mask, candidate.mask) <= IN_PLACE_IOU:
        return matched
    moved, unmoved = (overlay(reference, candidate, trial, TRIAL_ROW_STEP).score() for trial in (matched, identity))
    return identity if unmoved.mae < moved.mae and unmoved.mae_overlap < moved.mae_overlap else matched


def align(reference: MaskedFrame, candidate: MaskedFrame) -> Alignment:
    """Match the masks' areas and centroids. Without a device in both, centre one frame in the other."""
    if reference.box is None or candidate.box is None:
        (height, width), (own_height, own_width) = reference.mask.shape, candidate.mask.shape
        scale = min(width / own_width, height / own_height)
        return Alignment(scale, (width - scale * own_width) / 2, (height - scale * own_height) / 2)
    area, x, y = _moments(reference.mask, reference.box)
    own_area, own_x, own_y = _moments(candidate.mask, candidate.box)
    scale = sqrt(area / own_area)
    return Alignment(scale, x - scale * own_x, y - scale * own_y)


def overlay(reference: MaskedFrame, candidate: MaskedFrame, alignment: Alignment, row_step: int = 1) -> Overlay:
    """Resample the candidate onto every `row_step`th row of the reference: colours bilinearly, the mask by nearest."""
    scale, shift_x, shift_y = alignment
    height, width = reference.mask.shape
    boxes: list[tuple[float, ...]] = [reference.box] if reference.box else []
    if candidate.box:
        boxes.append(tuple(np.multiply(candidate.box, scale) + [shift_x, shift_y] * 2))
    corners = np.reshape(boxes or [(0, 0, width, height)], (-1, 2))
    bounds = [np.floor(corners.min(axis=0)) - MARGIN_PX, np.ceil(corners.max(axis=0)) + MARGIN_PX]
    box = BoundingBox(*np.clip(bounds, 0, [width, height]).astype(int).ravel().tolist())
    xs = (np.arange(box.left, box.right) + 0.5 - shift_x) / scale - 0.5
    ys = (np.arange(box.top, box.bottom, row_step) + 0.5 - shift_y) / scale - 0.5
    source = BoundingBox(floor(xs[0]), floor(ys[0]), floor(xs[-1]) + 2, floor(ys[-1]) + 2)
    reference_planes, reference_mask = box.crop(reference.planes)[:, ::row_step], box.crop(reference.mask)[::row_step]
    planes, mask = _crop(candidate, source)
    if alignment == Alignment():
        planes, mask = planes[:, :-1:row_step, :-1], mask[:-1:row_step, :-1]
        return Overlay(box, alignment, reference_planes, planes, reference_mask, mask)
    for axis, coordinates in ((-2, ys - source.top), (-1, xs - source.left)):
        before = coordinates.astype(int)
        weight = np.round((coordinates - before) * 256).astype(np.uint16).reshape(-1, *[1] * (-1 - axis))
        blend = planes.take(before, axis) * (256 - weight)
        blend += planes.take(before + 1, axis) * weight
        planes = ((blend + 128) >> 8).astype(np.uint8)
        mask = mask.take((coordinates + 0.5).astype(int), axis)
    return Overlay(box, alignment, reference_planes, planes, reference_mask, mask)


def _moments(mask: Mask, box: BoundingBox) -> tuple[float, float, float]:
    counts = box.crop(mask).view(np.uint8)
    columns, rows = counts.sum(axis=0, dtype=np.uint16), counts.sum(axis=1, dtype=np.uint16)
    area = int(rows.sum())
    x, y = (int(line @ np.arange(len(line))) / area + 0.5 for line in (columns, rows))
    return area, box.left + x, box.top + y


def _crop(masked: MaskedFrame, box: BoundingBox) -> tuple[Planes, Mask]:
    """The pixels and mask in `box`, with plain background where it lies outside the frame."""
    height, width = masked.mask.shape
    inside = BoundingBox(*np.clip(box, 0, [width, height] * 2).tolist())
    if inside == box:
        return box.crop(masked.planes), box.crop(masked.mask)
    planes = np.stack([np.full(box.size[::-1], level, np.uint8) for level in masked.background])
    mask = np.zeros(box.size[::-1], bool)
    place = BoundingBox(*np.subtract(inside, box[:2] * 2).tolist())
    place.crop(planes)[:], place.crop(mask)[:] = inside.crop(masked.planes), inside.crop(masked.mask)
    return planes, mask
