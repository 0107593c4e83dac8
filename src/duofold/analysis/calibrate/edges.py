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

SIDE_STEP = 2  # pixels along the edge to the two lines that are averaged with each search line
MARGIN = tuning.LINE_REACH_PX + SIDE_STEP + 1
POLARITY = np.array([0, 0, -1, 1], np.float32)  # by `Kind`: whether it is darker or brighter inside the edge


class Pyramid:
    """A frame and its halvings in one array of RGBX pixels, so that one lookup serves any mix of levels."""

    def __init__(self, planes: Planes) -> None:
        red, green, blue = (Image.fromarray(plane) for plane in planes)
        image, levels = Image.merge("RGB", (red, green, blue)), []
        self.size = image.size
        for level in range(tuning.PYRAMID_LEVELS):
            image = image.reduce(2) if level else image
            pixels = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint32).reshape(image.height, image.width)
            levels.append(np.pad(pixels, MARGIN, "edge"))
        self.pixels = np.concatenate([level.ravel() for level in levels])
        self.strides = np.array([level.shape[1] for level in levels])
        self.starts = np.cumsum([0, *(level.size for level in levels)])

    def planes(self, level: int = 0) -> Planes:
        padded = self.pixels[self.starts[level] : self.starts[level + 1]].view(np.uint8)
        return padded.reshape(-1, self.strides[level], 4)[MARGIN:-MARGIN, MARGIN:-MARGIN, :3].transpose(2, 0, 1)


class Candidates(NamedTuple):
    """What lies at each step of each search line, (steps, n), from the outside in."""

    offset: Singles  # pixels outside the model's edge
    likelihood: Singles  # from 0 to 1, that it is an edge of the point's kind


def search_lines(frames: Sequence[Pyramid], points: EdgePoints, levels: Indices) -> Candidates:
    """`frames` and `levels` have an entry for each pose."""
    colours, offsets = _sample(frames, points, levels.take(points.pose))
    change = np.diff(colours, axis=1)
    energy = np.einsum("cln,cln->ln", change, change)
    overlap = np.maximum(np.einsum("cln,cln->ln", change[:, 1:], change[:, :-1]), 0)
    # An edge spreads over neighbouring steps. A neighbour counts only as far as its colour changes the same way, so a
    # thin bright frame gives two edges however near they lie.
    own = energy[1:-1] + 1e-3
    outer, inner = overlap[:-1] / own, overlap[1:] / own
    spread = 1 + outer + inner
    offset = offsets[1:-2] + (offsets[1] - offsets[0]) * (0.5 + (inner - outer) / spread)
    contrast = own * spread**2 * ((outer < 1) & (inner <= 1))  # in squared levels, and only at its peaks

    silhouette = points.kind == Kind.SILHOUETTE
    share = np.where(silhouette, tuning.RINGING, tuning.INNER_CONTRAST).astype(np.float32)
    floor = tuning.EDGE_CONTRAST**2 + share**2 * contrast.max(axis=0) + tuning.SLOPE_MARGIN**2 * _opened(energy)
    contrast *= contrast
    likelihood = contrast / (contrast + floor * floor)
    clear = np.cumprod(1 - likelihood[:-1], axis=0)  # the chance that no edge lies farther out
    behind = np.where(silhouette, tuning.BEHIND_AN_EDGE, 1).astype(np.float32)
    likelihood[1:] *= behind + (1 - behind) * clear
    likelihood *= change[:, 1:-1].sum(axis=0) * POLARITY.take(points.kind) >= 0
    return Candidates(offset, likelihood)


def _sample(frames: Sequence[Pyramid], points: EdgePoints, level: Indices) -> tuple[Singles, Singles]:
    """The colours on each line (3, pixels, n), scaled so that a grey step's norm is its levels, and their offsets.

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
    colours = _look_up(frames, points.pose, line)
    for side in (-aside, aside):
        colours += _look_up(frames, points.pose, line + side)
    from_model = ((pixel.astype(np.float32) + 0.5 - position) * points.normal).sum(axis=0)
    planes = np.multiply(np.moveaxis(colours, 2, 0)[:3], np.float32(1 / 3 / np.sqrt(3)), order="C")
    return planes, (steps.astype(np.float32) * np.abs(major) + from_model) * pitch


def _opened(energy: Singles) -> Singles:
    """Without its peaks under seven steps wide, and its two ends: the slope of a glow or a shadow, if there is one."""
    opened = energy[np.arange(-5, len(energy) + 5).clip(0, len(energy) - 1)]
    for extreme in (np.minimum, np.maximum):
        for shift in (1, 2, 3):
            opened = extreme(opened[:-shift], opened[shift:])
    return np.asarray(opened)


def _look_up(frames: Sequence[Pyramid], pose: Indices, index: Indices) -> NDArray[np.int16]:
    if all(frame is frames[0] for frame in frames):
        pixels = frames[0].pixels.take(index)
    else:
        runs = np.split(index, np.searchsorted(pose, np.arange(1, len(frames))), axis=1)
        pixels = np.hstack([frame.pixels.take(run) for frame, run in zip(frames, runs, strict=True)])
    return pixels.view(np.uint8).reshape(*index.shape, 4).astype(np.int16)
