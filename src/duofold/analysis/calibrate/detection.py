"""Where the device may be in a frame: its sharp edges, and the convex hulls of their largest cluster."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import TONE_CURVE
from duofold.analysis.calibrate.hulls import Hull
from duofold.analysis.masks import Mask, Planes, to_image, to_planes
from duofold.model.curve import Floats

SHRINK = 2
LINE_PX = 4  # the second difference of a sharp line is this wide
EDGE_SAMPLES = 256


class Detection:
    """`edges` (n, 2) is a sample of the frame's sharp edges, in pixels from its centre with y up.

    `edge_weight` is the sum of the weights that they were drawn by, so roughly proportional to their length.
    """

    def __init__(self, frame: Planes) -> None:
        image = to_image(frame)
        self._size = image.size
        self._sharpness = _sharpness(to_planes(np.asarray(image.reduce(SHRINK).point(TONE_CURVE * 3))).astype(np.int16))
        noise, peak = np.percentile(self._sharpness[::2, ::2], [50, 99.8])
        self._faint = tuning.EDGE_CONTRAST + tuning.NOISE_MARGIN * noise
        self._strong = max(tuning.REFLECTION * peak, self._faint)
        self.edges, self.edge_weight = self._sample_edges()

    def hulls(self, cut: float) -> list[Hull]:
        """The distinct hulls that several thresholds and gaps give.

        A low threshold finds a dark device on a dark background, and a high one leaves out a shadow. Bridging gaps
        joins up a broken outline, and not bridging them leaves out a caption. What touches the device has to be cut
        off, at a guess: `cut`, from 0 to 1, picks the heights to try.
        """
        hulls: list[Hull] = []
        for hull in self._candidates(cut):
            if hull and all(np.abs(hull.reach - other.reach).max() > tuning.NEAR_PX for other in hulls):
                hulls.append(hull)
        # A second difference straddles its edge.
        return [hull._replace(reach=hull.reach - SHRINK / 2) for hull in hulls]

    def busy_share(self, points: Floats) -> float:
        """Of `points` (n, 2), in the axes of `edges`, that lie on a strong edge: one of text, and not of grain."""
        x, y = ((points * [1, -1] + np.divide(self._size, 2)) / SHRINK).T
        return float(np.mean(ndimage.map_coordinates(self._sharpness, [y, x], order=0) > self._strong))

    def _candidates(self, cut: float) -> Iterator[Hull | None]:
        for number, threshold in enumerate(np.geomspace(self._faint, self._strong, 3)):
            edges = self._sharpness > threshold
            for gap in (1, round(tuning.GAP * max(edges.shape))):
                cluster = _without_horizon(_largest_cluster(edges, gap))
                yield self._hull(cluster)
            yield self._hull(*_cut_off(cluster, (cut + number / 3) % 1))

    def _hull(self, cluster: Mask, floor: float = np.inf) -> Hull | None:
        """Nothing is known from the row `floor` down."""
        rows = np.flatnonzero(cluster.any(axis=1))
        if len(rows) <= 2 * LINE_PX:
            return None
        ends = cluster[rows].argmax(axis=1), cluster.shape[1] - 1 - cluster[rows, ::-1].argmax(axis=1)
        return Hull.of(
            self._centred(np.concatenate(ends), np.tile(rows, 2)), self._size, self._size[1] / 2 - floor * SHRINK
        )

    def _sample_edges(self) -> tuple[Floats, float]:
        """Faint ones get fewer points, and so do crowded ones, such as text."""
        # A floor may be grainier than the backdrop, so each band of rows has its own noise level. The device may fill
        # much of a row, so that is taken from the lower quartile, which for grain is half the median.
        quartiles = ndimage.median_filter(np.percentile(self._sharpness[:, ::4], 25, axis=1), 4 * LINE_PX)
        faint = np.maximum(self._faint, tuning.EDGE_CONTRAST + tuning.NOISE_MARGIN * 2 * quartiles)[:, None]
        weights = np.minimum(self._sharpness / np.float32(self._strong), 1) * (self._sharpness > faint)
        y, x = np.nonzero(weights)
        if not len(x):
            return np.empty((0, 2)), 0
        lines = 3 * ndimage.uniform_filter(weights, 3 * LINE_PX)[y, x]  # that would fill as much of the window
        running = np.cumsum(weights[y, x] / (1 + lines**4))
        picks = np.searchsorted(running, (np.arange(EDGE_SAMPLES) + 0.5) / EDGE_SAMPLES * running[-1])
        return self._centred(x[picks], y[picks]), float(running[-1])

    def _centred(self, x: NDArray[np.intp], y: NDArray[np.intp]) -> Floats:
        return np.asarray(((np.column_stack([x, y]) + 0.5) * SHRINK - np.divide(self._size, 2)) * [1, -1])


def _cut_off(cluster: Mask, share: float) -> tuple[Mask, float]:
    """Without this share of its lower half, which may all be reflection; and the row of the cut."""
    if not len(rows := np.flatnonzero(cluster.any(axis=1))):
        return cluster, np.inf
    floor = rows[-1] - share * np.ptp(rows) / 2
    return cluster & (np.arange(len(cluster))[:, None] < floor), floor


def _sharpness(planes: NDArray[np.int16]) -> NDArray[np.int16]:
    """The largest second difference of any channel, in levels. A gradient or a glow has next to none."""
    sharpness = np.zeros(planes.shape[1:], np.int16)
    for view, into in ((planes, sharpness), (planes.swapaxes(1, 2), sharpness.T)):
        curvature = np.abs(view[:, 2:] + view[:, :-2] - 2 * view[:, 1:-1]).max(axis=0)
        np.maximum(into[1:-1], curvature, out=into[1:-1])
    return sharpness


def _largest_cluster(edges: Mask, gap: int) -> Mask:
    """By the area of its box, passing over lines of text."""
    labels, _ = ndimage.label(ndimage.maximum_filter(edges, gap), np.ones((3, 3)))
    boxes = ndimage.find_objects(labels)
    for number in np.argsort([-labels[box].size for box in boxes]):
        if not _is_text(edges[boxes[number]] & (labels[boxes[number]] == number + 1)):
            return np.asarray(edges & (labels == number + 1))
    return np.zeros_like(edges)


def _is_text(cluster: Mask) -> bool:
    """It is long and low, as a phone seen edge-on is, but has about as many upright strokes as level ones."""
    level, upright = (np.count_nonzero(np.diff(cluster, axis=axis, prepend=False, append=False)) for axis in (0, 1))
    return bool(cluster.shape[1] > tuning.TEXT_ASPECT * cluster.shape[0] and upright > level / 2)


def _without_horizon(cluster: Mask) -> Mask:
    """A horizon comes in from a side of the frame as a thin line. All that lies along that line is dropped."""
    height, width = cluster.shape
    top, bottom = cluster.argmax(axis=0), height - 1 - cluster[::-1].argmax(axis=0)
    seen = np.asarray(cluster.any(axis=0))
    thick = np.flatnonzero(seen & (bottom - top > 2 * LINE_PX))
    columns = np.arange(width)
    if not len(thick):
        return cluster
    left, right = seen & (columns < thick[0]) & seen[:2].any(), seen & (columns > thick[-1]) & seen[-2:].any()
    if np.count_nonzero(thin := left | right) < 2 * LINE_PX:
        return cluster
    line = np.polyval(np.polyfit(columns[thin], (top + bottom)[thin] / 2, 1), columns)
    return np.asarray(cluster & ~thin & (np.abs(np.arange(height)[:, None] - line) > LINE_PX))
