"""Where the device may be in a frame: the convex hulls of its largest cluster of sharp edges."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.edges import Pyramid
from duofold.analysis.calibrate.hulls import Hull
from duofold.analysis.masks import Mask
from duofold.model.curve import Floats

LEVEL = 1  # of the pyramid
LINE_PX = 4  # the second difference of a sharp line is this wide


def find_hulls(frame: Pyramid) -> list[Hull]:
    """One for each way of reading the frame that gives a different answer.

    A low threshold finds a dark device on a dark background, and a high one leaves out a reflection or a shadow.
    Bridging gaps joins up a broken outline, and not bridging them leaves out a caption.
    """
    sharpness = _sharpness(np.ascontiguousarray(frame.planes(LEVEL)).astype(np.int16))
    noise, peak = np.percentile(sharpness[::2, ::2], [50, 99.8])
    lowest = tuning.EDGE_CONTRAST + tuning.NOISE_MARGIN * noise
    hulls: list[Hull] = []
    for threshold in np.geomspace(lowest, max(tuning.REFLECTION * peak, lowest), 3):
        edges = sharpness > threshold
        for gap in (1, round(tuning.GAP * max(edges.shape))):
            if len(points := _row_ends(_without_horizon(_largest_cluster(edges, gap)))) > 4 * LINE_PX:
                hull = Hull.of((points + 0.5) * 2**LEVEL, frame.size)
                if all(np.abs(hull.reach - other.reach).max() > tuning.HULL_ERROR_PX for other in hulls):
                    hulls.append(hull)
    return [hull._replace(reach=hull.reach - 2**LEVEL / 2) for hull in hulls]  # a second difference straddles its edge


def _sharpness(planes: NDArray[np.int16]) -> NDArray[np.int16]:
    """The largest second difference of any channel, in levels. A gradient or a glow has next to none."""
    sharpness = np.zeros(planes.shape[1:], np.int16)
    for view, into in ((planes, sharpness), (planes.swapaxes(1, 2), sharpness.T)):
        bend = np.abs(view[:, 2:] + view[:, :-2] - 2 * view[:, 1:-1]).max(axis=0)
        np.maximum(into[1:-1], bend, out=into[1:-1])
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


def _row_ends(cluster: Mask) -> Floats:
    rows = np.flatnonzero(cluster.any(axis=1))
    ends = cluster[rows].argmax(axis=1), cluster.shape[1] - 1 - cluster[rows, ::-1].argmax(axis=1)
    return np.column_stack([np.concatenate(ends), np.tile(rows, 2)]).astype(float)
