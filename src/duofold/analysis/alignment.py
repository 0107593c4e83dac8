"""Laying a candidate over its reference by uniform scale and translation, and nothing else."""

from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np
from PIL import Image

from duofold.analysis.masks import Box, Cutout, Mask, Planes


class Alignment(NamedTuple):
    """reference = scale · candidate + shift, in pixels from the frame's top left corner."""

    scale: float = 1.0
    shift_x: float = 0.0
    shift_y: float = 0.0


class Overlay(NamedTuple):
    """Both frames and both masks within `box`: the part of the reference that holds either device."""

    box: Box
    alignment: Alignment
    reference: Planes
    candidate: Planes
    reference_mask: Mask
    candidate_mask: Mask


def align(reference: Cutout, candidate: Cutout) -> Alignment:
    """Match the masks' areas and centroids. Without a device in both, centre one frame in the other."""
    if reference.box is None or candidate.box is None:
        (height, width), (own_height, own_width) = reference.mask.shape, candidate.mask.shape
        scale = min(width / own_width, height / own_height)
        return Alignment(scale, (width - scale * own_width) / 2, (height - scale * own_height) / 2)
    area, x, y = _moments(reference.mask, reference.box)
    own_area, own_x, own_y = _moments(candidate.mask, candidate.box)
    scale = sqrt(area / own_area)
    return Alignment(scale, x - scale * own_x, y - scale * own_y)


def overlay(reference: Cutout, candidate: Cutout, margin: int = 0) -> Overlay:
    """Resample the candidate onto the reference's pixels: bilinear for colours, nearest for the mask."""
    scale, shift_x, shift_y = alignment = align(reference, candidate)
    height, width = reference.mask.shape
    boxes: list[tuple[float, ...]] = [reference.box] if reference.box else []
    if candidate.box:
        boxes.append(tuple(np.multiply(candidate.box, scale) + [shift_x, shift_y] * 2))
    lefts, tops, rights, bottoms = zip(*boxes or [(0, 0, width, height)], strict=True)
    box = Box(
        max(0, floor(min(lefts)) - margin),
        max(0, floor(min(tops)) - margin),
        min(width, ceil(max(rights)) + margin),
        min(height, ceil(max(bottoms)) + margin),
    )
    left, top, right, bottom = (np.subtract(box, [shift_x, shift_y] * 2) / scale).tolist()
    reach = ceil(1 / scale) + 1  # of the bilinear filter
    source = Box(floor(left) - reach, floor(top) - reach, ceil(right) + reach, ceil(bottom) + reach)
    window = (left - source.left, top - source.top, right - source.left, bottom - source.top)
    planes, mask = _crop(candidate, source)

    def resample(plane: np.ndarray, how: Image.Resampling) -> Planes:
        return np.asarray(Image.fromarray(plane).resize(box.size, how, window))

    moved = np.stack([resample(plane, Image.Resampling.BILINEAR) for plane in planes])
    moved_mask = resample(mask.view(np.uint8), Image.Resampling.NEAREST)
    return Overlay(box, alignment, box.of(reference.planes), moved, box.of(reference.mask), moved_mask.view(bool))


def _moments(mask: Mask, box: Box) -> tuple[float, float, float]:
    counts = box.of(mask).view(np.uint8)
    columns, rows = counts.sum(axis=0, dtype=np.uint16), counts.sum(axis=1, dtype=np.uint16)
    area = int(rows.sum())
    x, y = (int(line @ np.arange(len(line))) / area + 0.5 for line in (columns, rows))
    return area, box.left + x, box.top + y


def _crop(cutout: Cutout, box: Box) -> tuple[Planes, Mask]:
    """The pixels and mask in `box`, with plain ground where it lies outside the frame."""
    height, width = cutout.mask.shape
    inside = Box(*np.clip(box, 0, [width, height] * 2).tolist())
    if inside == box:
        return box.of(cutout.planes), box.of(cutout.mask)
    planes = np.stack([np.full(box.size[::-1], level, np.uint8) for level in cutout.ground])
    mask = np.zeros(box.size[::-1], bool)
    place = Box(*np.subtract(inside, box[:2] * 2).tolist())
    place.of(planes)[:], place.of(mask)[:] = inside.of(cutout.planes), inside.of(cutout.mask)
    return planes, mask
