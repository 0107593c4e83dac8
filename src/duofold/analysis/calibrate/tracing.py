"""Finding the device's outline in footage.

Rows and columns are scanned inward until the colour takes a sharp step. A soft shadow, a gradient or a vignette has no
such step, and whatever the screen shows lies behind the first one. But a contact shadow has one, and a frame of the
ground's own colour has none; so each line is read in three ways, and the fit says which reading to believe.
"""

from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.analysis.masks import BoundingBox, Mask, Planes, background_colour
from duofold.model.curve import Floats

Singles = NDArray[np.float32]
Tones = NDArray[np.int16]  # (3, ...): brightness, then two colour differences

SCAN_LINES = 32  # rows, and as many columns; each gives two points
STEP = 10  # levels within a few pixels that make an edge
EDGE_LEVEL = 20  # an edge lies at half its height or at this level, so that a pale frame is not lost beside black glass
DEEPEST_SHADE = 0.42  # of the ground's brightness
BLACK = 40
BLACK_RANGE = 14  # above the darkest that most lines hold, so that a dark frame does not pass for the glass
WIDEST_FRAME = 0.06  # of the device's height
WIDEST_GAP = 8  # thumbnail columns, in which a thin dark frame may slip between the samples
SHADED_STRIDE = 2
SHADED_ROWS = 8  # the lowest, which cross the shadow before they reach the device
SMALLEST_DEVICE_PX = 32
THUMBNAIL_PX = 120


class Keenness(NamedTuple):
    """The least steps that make an edge. Video smears colour, which is therefore read over `smear` times the pixels."""

    step: int
    colour_step: int
    smear: int
    colour_shift: int  # 1 halves the colour differences


FOR_FITTING = Keenness(STEP, colour_step=8, smear=3, colour_shift=1)


class Reading(Enum):
    """Which edges of a trace make the outline: left, right, top and bottom."""

    PLAIN = (0, 1, 4, 5)  # the first sharp step
    SHADED = (0, 1, 4, 8)  # the same, but from below through whatever could be shade
    GLASS = (2, 3, 6, 7)  # the first black, which is the glass inside the frame


class Trace(NamedTuple):
    """Points (9, SCAN_LINES, 2) in pixels from the frame's centre with y up, or NaN where none is seen."""

    points: Singles
    cropped: bool


class Traces(NamedTuple):
    """Every frame's time and traced points at `size`, and whether the frame's edge cuts the device."""

    size: tuple[int, int]
    times: Floats
    points: Singles
    cropped: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        """Whether each frame shows enough of an outline to fit."""
        return shows_outline(outlines(self.points, Reading.PLAIN))


def outlines(traces: Singles, reading: Reading) -> Singles:
    """Whole outlines (n, 4 · SCAN_LINES, 2) from the points of n traces."""
    points = traces[:, reading.value]
    if reading is Reading.SHADED:  # that edge is less sure than the others, so it gets fewer votes
        points[:, 3, np.arange(SCAN_LINES) % SHADED_STRIDE > 0] = np.nan
        points[:, :2, -SHADED_ROWS:] = np.nan
    return points.reshape(len(points), -1, 2)


def shows_outline(points: Singles) -> Mask:
    """Whether each outline has enough points to fit."""
    return np.asarray(np.isfinite(points[..., 0]).mean(axis=1) > 0.4)


def trace(planes: Planes) -> Trace:
    _, height, width = planes.shape
    box = locate(planes)
    if box is None:
        return Trace(np.full((9, SCAN_LINES, 2), np.nan, np.float32), False)
    rows, columns = lines_through(box, SCAN_LINES)
    across, down = scan(planes, box, rows, columns, FOR_FITTING)
    x, y = np.array([*across, *[columns + 0.5] * 5]), np.array([*[rows + 0.5] * 4, *down])
    cut = (x <= 0) | (x >= width) | (y <= 0) | (y >= height)
    points = from_centre(x, y, (width, height))
    points[cut | np.isnan(x + y)] = np.nan
    return Trace(points, bool(cut.any()))


def lines_through(box: BoundingBox, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`count` rows and as many columns, spread evenly over `box`."""
    shares = (np.arange(count) + 0.5) / count
    return (box.top + shares * box.size[1]).astype(int), (box.left + shares * box.size[0]).astype(int)


def from_centre(x: np.ndarray, y: np.ndarray, size: tuple[int, int]) -> Singles:
    """Points (..., 2) from the centre of a frame of `size` with y up, given their places from its top left."""
    return np.stack([x - size[0] / 2, size[1] / 2 - y], axis=-1).astype(np.float32)


def locate(planes: Planes) -> BoundingBox | None:
    """A loose box about the largest thing in the frame, which leaves out captions, logos and letterbox bars."""
    _, height, width = planes.shape
    stride = max(1, min(height, width) // THUMBNAIL_PX)
    thumbnail = _tones(planes[:, ::stride, ::stride])
    busy = _contrast(thumbnail[:, 1:, 1:], thumbnail[:, :-1, :-1]) > STEP
    rows = _longest_run(busy.any(axis=1))
    columns = _longest_run(busy[rows].any(axis=0), WIDEST_GAP)
    rows = _longest_run(busy[:, columns].any(axis=1))
    if min(rows.stop - rows.start, columns.stop - columns.start) * stride < SMALLEST_DEVICE_PX:
        return None
    margin = 2 * (stride + _step_px(planes))
    return BoundingBox(
        max(0, columns.start * stride - margin),
        max(0, rows.start * stride - margin),
        min(width, columns.stop * stride + margin),
        min(height, rows.stop * stride + margin),
    )


def scan(
    planes: Planes, box: BoundingBox, rows: np.ndarray, columns: np.ndarray, keenness: Keenness
) -> tuple[np.ndarray, np.ndarray]:
    """The edges that a `Reading` numbers: those found along rows (4, rows), then along columns (5, columns)."""
    _, height, width = planes.shape
    span, colour_shift = _step_px(planes), keenness.colour_shift
    across = _tones(planes[:, rows, box.left : box.right], colour_shift)
    down = _tones(planes[:, box.top : box.bottom, columns].swapaxes(1, 2), colour_shift)
    floor = float(_tones(planes[:, box.bottom - 1, [0, -1]])[0].max())
    in_rows, in_columns = (
        [_outermost_edges(lines, span, keenness), _outermost_black(lines[0], span, floor)] for lines in (across, down)
    )
    shaded = box.size[1] - _past_shade(down[0, :, ::-1], span, floor)
    sides, ends = box.left + np.vstack(in_rows), box.top + np.vstack([*in_columns, shaded])
    ends[:, ends[1] - ends[0] < box.size[1] / 8] = np.nan  # only the shadow's tip, beside the device
    for edges in (sides, ends):  # black so far in is on the screen, behind a bezel too thin to see
        edges[2:4][np.abs(edges[2:4] - edges[:2]) > WIDEST_FRAME * box.size[1]] = np.nan
    for edges, which, tones, at, border in (
        (sides, [0, 2], across[..., 0], box.left, 0),
        (sides, [1, 3], across[..., -1], box.right, width),
        (ends, [0, 2], down[..., 0], box.top, 0),
        (ends, [1, 3, 4], down[..., -1], box.bottom, height),
    ):
        if at == border:
            cut = _contrast(tones, _tones(background_colour(planes)[:, None], colour_shift)) > 2 * EDGE_LEVEL
            edges[which] = np.where(cut, border, edges[which])
    return sides, ends


def _outermost_edges(lines: Tones, span: int, keenness: Keenness) -> np.ndarray:
    """Where each of `lines` (3, n, length) first and last steps, (2, n), to a fraction of a pixel.

    Video smears colour, so a step in brightness is believed unless the colour has clearly changed before it.
    """
    bright = _steps(lines[:1], span, keenness.step, EDGE_LEVEL)
    colour = _steps(lines[1:], keenness.smear * span, keenness.colour_step, np.inf)
    sooner = np.array([[1], [-1]]) * (bright - colour)
    return np.where((sooner > 0.6 * span) | np.isnan(bright), colour, bright)


def _steps(lines: Tones, span: int, least: int, highest: float) -> np.ndarray:
    length = lines.shape[2]
    steps = _contrast(lines[..., span:], lines[..., :-span]) > least
    outside = np.stack([steps.argmax(axis=1), length - 1 - steps[:, ::-1].argmax(axis=1)])
    inward = np.array([[1], [-1]])
    offsets = inward[..., None] * np.arange(2 * span + 1)
    profiles = lines[:, np.arange(lines.shape[1])[:, None], (outside[..., None] + offsets).clip(0, length - 1)]
    depth = _crossing(_contrast(profiles, profiles[..., :1]), highest)
    return np.where(steps.any(axis=1), outside + 0.5 + inward * depth, np.nan)


def _outermost_black(lines: Tones, span: int, floor: float) -> np.ndarray:
    """Where each line of brightness (n, length) is first and last half way to black, (2, n)."""
    length = lines.shape[1]
    black = lines < min(BLACK, int(DEEPEST_SHADE * floor), int(np.median(lines.min(axis=1))) + BLACK_RANGE)
    inward = np.array([[1], [-1]])
    outside = np.stack([black.argmax(axis=1), length - 1 - black[:, ::-1].argmax(axis=1)]) - inward * span
    places = (outside[..., None] + inward[..., None] * np.arange(span + 2)).clip(0, length - 1)
    profiles = lines[np.arange(len(lines))[:, None], places]
    fall = np.maximum.accumulate(profiles, axis=2) - profiles
    return np.where(black.any(axis=1), outside + 0.5 + inward * _crossing(fall, np.inf), np.nan)


def _past_shade(lines: Tones, span: int, floor: float) -> np.ndarray:
    """Where each line of brightness (n, length) first does what a deepening shadow on the `floor` cannot.

    That is to step up, to step down after it has brightened, or to grow darker than any shade.
    """
    before, after = lines[:, :-span], lines[:, span:]
    left_shade = before > np.minimum.accumulate(before, axis=1) + STEP // 2
    steps = (after > before + STEP) | (left_shade & (after < before - STEP)) | (after < int(DEEPEST_SHADE * floor))
    outside = steps.argmax(axis=1)
    profiles = np.take_along_axis(lines, (outside[:, None] + np.arange(span + 2)).clip(0, lines.shape[1] - 1), 1)
    rise = profiles - profiles[:, :1]
    return np.where(steps.any(axis=1), outside + 0.5 + _crossing((rise * np.sign(rise[:, span, None])).clip(0)), np.nan)


def _crossing(rise: Tones, highest: float = EDGE_LEVEL) -> np.ndarray:
    """How many pixels along its last axis `rise` reaches the level of its edge."""
    length = rise.shape[-1]
    lines = rise.reshape(-1, length)
    every, level = np.arange(len(lines)), np.minimum(lines.max(axis=1) / 2, highest)
    # Where the pixel after that is far higher, the edge is steep, and lies half way up to it.
    beyond = np.minimum((lines >= level[:, None]).argmax(axis=1) + 1, length - 1)
    level = np.maximum(level, lines[every, beyond] / 2)
    after = np.maximum((lines >= level[:, None]).argmax(axis=1), 1)
    low, high = lines[every, after - 1], lines[every, after]
    return np.reshape(after - 1 + (level - low) / np.maximum(high - low, 1), rise.shape[:-1])


def _step_px(planes: Planes) -> int:
    return max(2, round(min(planes.shape[1:]) / 300))


def _tones(planes: np.ndarray, colour_shift: int = FOR_FITTING.colour_shift) -> Tones:
    tones = planes.astype(np.int16, order="C")
    red, green, blue = tones
    brightness = (7 * red + 23 * green + 2 * blue) >> 5
    tones[1] = (red - brightness) >> colour_shift
    tones[2] = (blue - brightness) >> colour_shift
    tones[0] = brightness
    return tones


def _contrast(first: Tones, second: Tones) -> Tones:
    return np.asarray(np.abs(first - second).max(axis=0))


def _longest_run(flags: Mask | np.bool_, widest_gap: int = 0) -> slice:
    found = np.flatnonzero(flags)
    run = max(np.split(found, np.flatnonzero(np.diff(found) > widest_gap + 1) + 1), key=len)
    return slice(int(run[0]), int(run[-1]) + 1) if len(run) else slice(0, 0)
