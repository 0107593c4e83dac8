"""The imaginary mountains: a height field that rises away from its streams, and a route over it.

Positions are in the map's points, with y down. Heights are in metres.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import interpolate, ndimage

Floats = NDArray[np.floating]

SIZE_PT = (1260, 680)
METRES_PER_PT = 14
SHORE_M = 1240
LAKE = (478, 366)

_STREAMS = [
    [(-20, 470), (150, 420), (330, 420), LAKE],
    [LAKE, (620, 410), (780, 440), (930, 400), (1100, 450), (1280, 420)],
    [LAKE, (440, 270), (400, 170), (420, 60), (380, -20)],
    [(440, 270), (510, 190), (560, 100)],
    [(620, 410), (650, 340), (660, 270)],
    [(780, 440), (800, 350), (780, 270)],
    [(930, 400), (920, 290), (950, 180), (900, 60), (930, -20)],
    [(700, -20), (690, 30), (650, 70)],
    [(330, 420), (270, 310), (200, 230), (190, 120)],
    [(150, 420), (70, 330), (30, 200)],
    [(1100, 450), (1130, 320), (1180, 220), (1160, 90)],
    [(330, 420), (310, 560), (350, 700)],
    [(620, 410), (590, 540), (620, 700)],
    [(930, 400), (900, 560), (940, 700)],
    [(150, 420), (80, 560), (100, 700)],
    [(1100, 450), (1170, 570), (1150, 700)],
]
SUMMITS = [(752, 142), (572, 252)]
_ROUTE = [
    (532, 388), (556, 368), (538, 340), (574, 326), (544, 300), (580, 284), SUMMITS[1], (596, 214), (640, 190),
    (672, 150), (708, 166), (718, 140), SUMMITS[0], (798, 150), (822, 190), (806, 216), (838, 246), (826, 300),
]  # fmt: skip


class Terrain(NamedTuple):
    height: Floats  # (rows, columns), one for each point
    woods: Floats  # likewise; positive in the woods
    streams: list[Floats]  # each (n, 2)
    route: Floats  # (n, 2), evenly spaced
    profile: Floats  # the route's heights

    @property
    def distance_km(self) -> float:
        return float(np.linalg.norm(np.diff(self.route, axis=0), axis=1).sum()) * METRES_PER_PT / 1000

    @property
    def ascent_m(self) -> float:
        return float(np.diff(self.profile).clip(0).sum())


@cache
def terrain() -> Terrain:
    random = np.random.default_rng(5)
    y, x = np.indices(SIZE_PT[::-1], np.float32)

    def noise(cell_pt: float) -> Floats:
        cells = random.standard_normal([round(length / cell_pt) + 2 for length in x.shape])
        down, across = (_spline_weights(*counts) for counts in zip(cells.shape, x.shape, strict=True))
        return np.asarray(down @ cells @ across.T, np.float32)

    streams = [_curve(points, 3.0, random) for points in _STREAMS]
    dry = np.ones(x.shape, bool)
    columns, rows = np.concatenate(streams).round().astype(int).T
    dry[rows.clip(0, x.shape[0] - 1), columns.clip(0, x.shape[1] - 1)] = False
    from_water = ndimage.gaussian_filter(ndimage.distance_transform_edt(dry).astype(np.float32), 2.5)

    height = 1290 + 5.2 * from_water + 1.15 * np.hypot(y - 420, 40)
    gullies = sum((0.8 - np.hypot(noise(cell), 0.2)) * 0.75 * cell for cell in (70, 36, 18)) + 2 * noise(8)
    height += gullies * np.minimum(from_water / 45, 1)
    for (summit_x, summit_y), rise in zip(SUMMITS, (760, 400), strict=True):
        height += rise * np.exp(-np.hypot(np.hypot(x - summit_x, y - summit_y), 4) / 55)
    height -= 330 * np.exp(-(((x - LAKE[0]) / 62) ** 2) - ((y - LAKE[1] + 0.25 * (x - LAKE[0])) / 40) ** 2)
    woods = 1720 - height + 90 * noise(40) + 45 * noise(14) + 20 * noise(6)

    route = _curve(_ROUTE, 0.9, random)
    profile = ndimage.gaussian_filter1d(ndimage.map_coordinates(height, route.T[::-1], order=1), 2)
    return Terrain(height, woods, streams, route, profile)


def _spline_weights(knots: int, samples: int) -> Floats:
    """The (samples, knots) matrix of cubic interpolation."""
    return np.asarray(interpolate.CubicSpline(np.linspace(0, 1, knots), np.eye(knots))(np.linspace(0, 1, samples)))


def _curve(points: list[tuple[int, int]], wander_pt: float, random: np.random.Generator) -> Floats:
    """Positions about a point apart, on a curve through `points` that wanders between its ends."""
    along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    count = round(along[-1])
    wander = random.standard_normal((count // 16, 2)) * wander_pt
    wander[[0, -1]] = 0
    curve = interpolate.CubicSpline(along, points)(np.linspace(0, along[-1], count))
    return np.asarray(curve + _spline_weights(len(wander), count) @ wander)
