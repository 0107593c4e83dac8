"""What a frame reads of a display's picture: at what scale, which part of it, and where at which blur.

A blur pyramid is filled only so far. At rest and square on, that is the visible part of level 0 and nothing else.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import dist, hypot, inf
from typing import NamedTuple

import numpy as np

from duofold.effect.parameters import projected_x
from duofold.effect.passes import Columns
from duofold.effect.pyramid import STORED_SIGMAS, BlurPyramid
from duofold.graphics.draws import interreflects
from duofold.graphics.frame_state import FrameState
from duofold.graphics.glsl import INTERREFLECTION_SIGMAS
from duofold.media.inputs.fitting import WHOLE, UnitRect
from duofold.model.curve import Floats

Size = tuple[int, int]
_MARGIN = 0.25  # mm to either side of a band of the leaf's blur
_SLANT_MARGIN = 1.01  # on a pixel's size, for what lies between the points at which it is measured
_COLUMNS = 9  # of those points, across a panel


class Band(NamedTuple):
    """From `left` to `right` of the picture's width, σ is between `least` and `most`."""

    left: float
    right: float
    least: float
    most: float


class Demand(NamedTuple):
    """`window` is the part of level 0 that is read, by the frame or by the filters."""

    window: UnitRect
    columns: Columns

    @classmethod
    def of_all(cls, demands: Iterable[Demand]) -> Demand:
        windows: list[UnitRect] = []
        columns: dict[int, range] = {}
        for demand in demands:
            windows.append(demand.window)
            for index, some in demand.columns.items():
                others = columns.get(index, some)
                columns[index] = range(min(some.start, others.start), max(some.stop, others.stop))
        lefts, tops, rights, bottoms = zip(*windows, strict=True)
        return cls((min(lefts), min(tops), max(rights), max(bottoms)), columns)


def viewing_depth(state: FrameState) -> float:
    """The depth at which the pictures' scale is judged: the camera's target's, if that is on the device."""
    camera, device = state.camera, state.pose.device
    if dist(camera.target, state.pose.position) < hypot(device.half_width, device.height / 2):
        return camera.distance
    return _depth_of_centre(state)


def is_minified(state: FrameState, size: Size, pyramid: BlurPyramid) -> bool:
    """Whether the shared projection's pixels are so large that level 0 alone would alias."""
    return _shared_pixel(state, size, pyramid) > pyramid.sharp_pixel


def blurred_span(state: FrameState) -> tuple[float, float]:
    """The part of the pictures' width where a canvas of any size may read more than level 0. It is often empty.

    That holds as long as the picture has a pyramid for the canvas's scale.
    """
    effect, is_farther = state.effect, _depth_of_centre(state) > 1.02 * viewing_depth(state)
    if effect.surface_mapping or state.aperture or state.shows_reflection or is_farther:
        return 0.0, 1.0
    displays = (0, 1) if effect.planes[0] != effect.planes[1] else (0,)
    bands = [band for display in displays for band in _leaf_bands(state, display, STORED_SIGMAS[:1])]
    return (max(min(bands).left, 0.0), min(max(band.right for band in bands), 1.0)) if bands else (0.5, 0.5)


def is_in_sight(state: FrameState, display: int) -> bool:
    """0 is the inner display and 1 the cover."""
    (*_, over_still), (*_, over_leaf) = state.eye
    faces_eye = over_leaf < -state.pose.device.thickness if display else max(over_still, over_leaf) > 0
    return state.shows_device and (faces_eye or state.shows_reflection)


def demand_of(state: FrameState, size: Size, display: int, pyramid: BlurPyramid) -> Demand:
    mapping, window = state.effect.surface_mapping, WHOLE
    if state.aperture or state.shows_reflection or 0 < mapping < 1:
        bands = [Band(0, 1, 0, inf)]
    elif mapping:
        panels = [(_to_pixels(state, size, corners), span) for corners, span in _panels(state, display)]
        bands = [band for panel in panels for band in _slant_bands(*panel, size, pyramid)]
        if not display and state.pose.fold_deg:  # the bend turns through every slant
            reach = (state.pose.device.bend_length / 2 + 1) / state.pose.device.inner.width
            bands.append(Band(0.5 - reach, 0.5 + reach, 0, inf))
        if not display and interreflects(state):
            bands.append(Band(0, 1, *INTERREFLECTION_SIGMAS))
        if panels and not bands:
            window = Demand.of_all(Demand(_window(homography, size), {}) for homography, _ in panels).window
    else:
        bands = list(_leaf_bands(state, display))
        if is_minified(state, size, pyramid):
            bands.append(Band(0, 1, 0, 0.36 * _shared_pixel(state, size, pyramid)))
        if not bands:
            z, left, width, height = state.effect.planes[display]
            corners = np.array([(left, height / 2, z), (left + width, height / 2, z), (left, -height / 2, z)])
            window = _window(_to_pixels(state, size, corners), size)
    return Demand(window, _columns(bands, pyramid))


def _columns(bands: list[Band], pyramid: BlurPyramid) -> Columns:
    """A level is read wherever σ is between its neighbours'."""
    columns, sigmas = {}, (*STORED_SIGMAS, inf)
    for index, level in enumerate(pyramid.levels[1:] if bands else (), 1):
        if reading := [band for band in bands if band.most > sigmas[index - 1] and band.least < sigmas[index + 1]]:
            columns[index] = level.across.between(min(reading).left, max(band.right for band in reading))
    return columns


def _depth_of_centre(state: FrameState) -> float:
    return max(-float(state.camera.axes[2] @ state.pose.world_from_device @ state.eye.still), 1.0)


def _shared_pixel(state: FrameState, size: Size, pyramid: BlurPyramid) -> float:
    """At least an output pixel's size on the picture's plane, in the unit of σ."""
    return _depth_of_centre(state) / state.camera.focal_px(size) / state.effect.planes[0].height * pyramid.model_size[1]


def _leaf_bands(state: FrameState, display: int, levels: Iterable[float] = STORED_SIGMAS) -> Iterator[Band]:
    """The effect's focus, solved for the place at which σ reaches each of `levels`."""
    effect, device, leaf = state.effect, state.pose.device, state.pose.device_from_leaf
    if effect.blur_sigma <= 0:
        return
    sigmas = [*(sigma for sigma in levels if sigma < effect.blur_sigma), effect.blur_sigma]
    points = [
        (device.half_width * (sigma / effect.blur_sigma) ** (1 / effect.blur_exponent), effect.focus_z)
        for sigma in sigmas
    ]
    points += [(device.half_width, 0.0), (device.half_width, -device.thickness)]  # d is 1 out to the rim
    placed = (np.array([(x, 0, z, 1) for x, z in points]) @ leaf.T).tolist()
    if max(point[2] for point in placed) > state.eye.still[2] - 1:  # the leaf reaches past the eye
        yield Band(0, 1, 0, effect.blur_sigma)
        return
    z, left, width, _ = effect.planes[display]
    xs = [projected_x(state.eye.still, point, z) for point in placed]
    for index, (least, most) in enumerate(pairwise(sigmas)):
        ends = xs[index : index + 2] if most < effect.blur_sigma else xs[index:]
        yield Band((min(ends) - _MARGIN - left) / width, (max(ends) + _MARGIN - left) / width, least, most)


def _panels(state: FrameState, display: int) -> Iterator[tuple[Floats, tuple[float, float]]]:
    """For each flat panel in sight: where a picture fixed to it has three corners, and its share of that picture."""
    device, leaf, eye = state.pose.device, state.pose.device_from_leaf, state.eye

    def corners(left: float, right: float, height: float, z: float) -> Floats:
        return np.array([(left, height / 2, z, 1), (right, height / 2, z, 1), (left, -height / 2, z, 1)])

    if display:
        start, end = state.effect.cover_window
        width = device.cover.width / (end - start)
        left = device.cover_start - start * width
        yield (corners(left, left + width, device.cover.height, -device.thickness) @ leaf.T)[:, :3], (start, end)
        return
    half, height = device.inner.width / 2, device.inner.height
    if eye.still[2] > 0:
        yield corners(-half, half, height, 0)[:, :3], (0.5, 1.0)
    if eye.leaf[2] > 0:
        yield (corners(half, -half, height, 0) @ leaf.T)[:, :3], (0.0, 0.5)


def _to_pixels(state: FrameState, size: Size, corners: Floats) -> Floats:
    """The homography from a picture to the canvas, given its top left, top right and bottom left on the device."""
    points = state.camera.eye + (corners - state.eye.still) @ state.pose.world_from_device.T
    with np.errstate(all="ignore"):
        origin, right, down = np.c_[state.camera.pixels(points, size), np.ones(3)] * state.camera.view(points)[:, 2:]
    return np.asarray(np.nan_to_num(np.column_stack([right - origin, down - origin, origin])))


def _window(to_pixels: Floats, size: Size) -> UnitRect:
    """The part of the picture that the canvas takes in."""
    canvas = np.array([(x, y, 1) for x in (-2, size[0] + 2) for y in (-2, size[1] + 2)])
    seen = canvas @ np.linalg.pinv(to_pixels).T
    if seen[:, 2].min() <= 0:  # the horizon is in view
        return WHOLE
    points = (seen[:, :2] / seen[:, 2:]).clip(0, 1)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def _slant_bands(to_pixels: Floats, span: tuple[float, float], size: Size, pyramid: BlurPyramid) -> Iterator[Band]:
    """Where a panel's pixels are too large for level 0, by the rule of pyramid.glsl's `anisotropic`."""
    left, top, right, bottom = _window(to_pixels, size)
    columns = np.linspace(min(max(span[0], left), right), min(max(span[1], left), right), _COLUMNS)
    points = np.stack(np.broadcast_arrays(columns[:, None], np.linspace(top, bottom, 3), 1.0), axis=-1)
    depths, from_pixels = points @ to_pixels[2], np.linalg.pinv(to_pixels)
    steps = [from_pixels[:2, axis] - points[..., :2] * from_pixels[2, axis] for axis in (0, 1)]
    sides = np.linalg.norm(np.multiply(steps, pyramid.model_size), axis=-1) * np.where(depths > 0, depths, 1e9)
    across = _SLANT_MARGIN * np.maximum(sides.min(axis=0), sides.max(axis=0) / 4).max(axis=1)
    sigmas = 0.36 * np.sqrt(np.maximum(across**2 - pyramid.sharp_pixel**2, 0))
    sigmas *= 1 + sigmas / 4  # at a graze, the shader's differences between pixels overshoot the slope
    margin = 2 * float(sides.max()) / pyramid.model_size[0]  # a pixel on the outline, and its taps along the slant
    for ends, some in zip(pairwise(columns.tolist()), pairwise(sigmas.tolist()), strict=True):
        if max(some) > 0:
            yield Band(ends[0] - margin, ends[1] + margin, 0, max(some))
