"""Finding the footage's edges along short search lines across the projected wireframe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.projection import EdgePoints, Singles
from duofold.analysis.calibrate.wireframe import Indices, Kind
from duofold.analysis.masks import Planes

LEVELS = 4  # of the pyramid, which stretch a line eightfold
SIDE_STEP = 3  # pixels along the edge to the two lines that are averaged with each search line
MARGIN = tuning.LINE_REACH_PX + SIDE_STEP + 1
STEPS = np.arange(1.5, 2 * tuning.LINE_REACH_PX - 1, dtype=np.float32)[:, None]  # where on a line an edge can be found
_LIFTED = np.arange(256) - tuning.SHADOW_LIFT * np.expm1(-np.arange(256) / tuning.SHADOW_LIFT * 2)
TONE_CURVE = np.rint(255 * _LIFTED / _LIFTED[-1]).astype(int).tolist()  # three times as steep at black
LUMA_CURVE = np.rint(np.interp(np.arange(256), np.linspace(16, 235, 256), TONE_CURVE)).astype(int).tolist()  # from Y'
# By `Kind`: the chance that it is brighter inside the edge, or darker. Under a glare, glass is brighter than its frame.
BRIGHTER, DARKER = np.array([[1, 1, tuning.UNUSUAL_EDGE, 1, 1], [1, 1, 1, 0, 1]], np.float32)


class Pyramid:
    """A frame's luma and its halvings in one array, so that one lookup serves any mix of levels.

    Video keeps its colour at half size, where it bleeds two pixels past an edge and would pass for another.
    """

    def __init__(self, yuv: Planes) -> None:
        image, levels = Image.fromarray(yuv[0]).point(LUMA_CURVE), []
        self.size = image.size
        for level in range(LEVELS):
            image = image.reduce(2) if level else image
            levels.append(np.pad(np.asarray(image), MARGIN, "edge"))
        self.pixels = np.concatenate([level.ravel() for level in levels])
        self.strides = np.array([level.shape[1] for level in levels])
        self.starts = np.cumsum([0, *(level.size for level in levels)])

    @property
    def smallest(self) -> NDArray[np.uint8]:
        return self.pixels[self.starts[-2] :]


class Candidates(NamedTuple):
    """What lies at each step of each search line, (steps, n), from the outside in."""

    offset: Singles  # pixels outside the model's edge
    likelihood: Singles  # from 0 to 1, that it is an edge of the point's kind


def search_lines(frames: Sequence[Pyramid], points: EdgePoints, levels: Indices) -> Candidates:
    """`frames` and `levels` have an entry for each pose."""
    luma, first, pitch = _sample(frames, points, levels.take(points.pose))
    change = np.diff(luma, axis=0)
    own = change[1:-1] + np.float32(1e-3)
    # An edge spreads over neighbouring steps. A neighbour counts only if it goes the same way, so a thin bright frame
    # gives two edges however near they lie.
    outer, inner = np.maximum(change[:-2] / own, 0), np.maximum(change[2:] / own, 0)
    spread = 1 + outer + inner
    offset = first - pitch * (STEPS + (inner - outer) / spread)
    contrast = np.square(own * spread) * ((outer < 1) & (inner <= 1))  # in squared levels, and only at its peaks

    silhouette = points.kind == Kind.SILHOUETTE
    share = np.where(silhouette, tuning.RINGING, tuning.INNER_CONTRAST).astype(np.float32)
    floor = tuning.EDGE_CONTRAST**2 + share**2 * contrast.max(axis=0) + np.square(tuning.SLOPE_MARGIN * _slope(change))
    contrast *= contrast
    likelihood = contrast / (contrast + floor * floor)
    clear = 1 - likelihood[:-1]
    for step in range(1, len(clear)):  # the chance that no edge lies farther out; `cumprod` is slow on this axis
        clear[step] *= clear[step - 1]
    behind = np.where(silhouette, tuning.UNUSUAL_EDGE, 1).astype(np.float32)
    likelihood[1:] *= behind + (1 - behind) * clear
    likelihood *= np.where(own > 0, BRIGHTER.take(points.kind), DARKER.take(points.kind))
    return Candidates(offset, likelihood)


def _sample(frames: Sequence[Pyramid], points: EdgePoints, level: Indices) -> tuple[Singles, Singles, Singles]:
    """The luma on each line (pixels, n) from the outside in, the first pixel's offset, and the step to the next.

    A line runs along whichever of a row and a column is nearer the normal, so it needs no interpolation.
    """
    pitch = (1 << level).astype(np.float32)
    position = points.position / pitch
    pixel = position.astype(np.intp)
    nx, ny = points.normal
    horizontal = np.abs(nx) > np.abs(ny)
    major, minor = np.where(horizontal, nx, ny), np.where(horizontal, ny, nx)
    stride = frames[0].strides.take(level)
    along, across = np.where(horizontal, 1, stride), np.where(horizontal, stride, 1)
    centre = frames[0].starts.take(level) + (pixel[1] + MARGIN) * stride + pixel[0] + MARGIN
    steps = np.arange(tuning.LINE_REACH_PX, -tuning.LINE_REACH_PX - 1, -1)[:, None]
    line = centre + steps * np.where(major > 0, along, -along)
    aside = SIDE_STEP * across - np.rint(SIDE_STEP * minor / major).astype(np.intp) * along
    total = _look_up(frames, points.pose, line).astype(np.int16)
    for side in (-aside, aside):
        total += _look_up(frames, points.pose, line + side)
    from_model = ((pixel.astype(np.float32) + 0.5 - position) * points.normal).sum(axis=0)
    return total * np.float32(1 / 3), (tuning.LINE_REACH_PX * np.abs(major) + from_model) * pitch, np.abs(major) * pitch


def _slope(change: Singles) -> Singles:
    """The slope of a glow or a shadow, for all steps but the two ends: a morphological opening, seven steps wide.

    Only a change that keeps its sign counts. The highlights on a metal frame go up and down, and are edges.
    """

    def running(extreme: np.ufunc, values: Singles) -> Singles:
        for shift in (1, 2, 3):
            values = extreme(values[:-shift], values[shift:])
        return values

    padded = change[np.arange(-5, len(change) + 5).clip(0, len(change) - 1)]
    return running(np.maximum, np.maximum(running(np.minimum, padded), -running(np.maximum, padded)).clip(0))


def _look_up(frames: Sequence[Pyramid], pose: Indices, index: Indices) -> NDArray[np.uint8]:
    if all(frame is frames[0] for frame in frames):
        return frames[0].pixels.take(index)
    runs = np.split(index, np.searchsorted(pose, np.arange(1, len(frames))), axis=1)
    return np.hstack([frame.pixels.take(run) for frame, run in zip(frames, runs, strict=True)])
