"""The model's meshes, cut so that each piece can have a cheaper program.

On a panel, a vertex's second extra number moves it in by so many pixels. On a slab, two more numbers give the outward
normal where the rim runs straight.
"""

from itertools import pairwise
from math import cbrt

import numpy as np

from duofold.effect.pyramid import STORED_SIGMAS
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.meshes import BEND_STEPS, panel_extent, row, slab_mesh, strip
from duofold.model.parts import Mount, Panel, Slab

INTERIOR_PIXELS = 1.0  # from a display's outline to its interior
EDGE_PIXELS = 1.25  # the edge runs on under the interior, so that no crack opens between them
LEAST_RUN = 50.0  # a shorter side is not worth a program of its own
RUN_MARGIN = 4.5  # the least from a run to the slab's end, and what the inner display may leave in view of a hinge wall
ZONES = range(0, len(STORED_SIGMAS), 2)  # fewer would choose among more levels, and more would overlap more
_OUTWARD = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # from each side, in an outline's order


def has_runs(slab: Slab) -> bool:
    return 2 * max(slab.half_size) > LEAST_RUN


def rim_mesh(device: Device, slab: Slab) -> Floats:
    """The slab's hull, with a vertex at each end of a straight run."""
    # A slanting ray that enters over a run goes on some way before it strikes, so a run ends short of its corners.
    (x, y), (right, left) = slab.half_size, np.maximum(np.add(slab.reach, 2), RUN_MARGIN)
    low = np.array([(-np.inf, right - y), (left - x, -np.inf), (-np.inf, left - y), (left - x, -np.inf)])[:, None]
    high = np.array([(np.inf, y - right), (x - right, np.inf), (np.inf, y - left), (x - right, np.inf)])[:, None]
    sides = np.flatnonzero(2 * np.array([y, x, y, x]) > LEAST_RUN)

    def with_run_ends(outline: Floats) -> Floats:
        corner_starts = np.arange(4) * (len(outline) // 4)
        ends = outline[corner_starts[:, None] + (-1, 0)].clip(low, high)[sides]
        return np.insert(outline, np.repeat(corner_starts[sides], 2), ends.reshape(-1, 2), axis=0)

    mesh = slab_mesh(device, slab, with_run_ends)
    corners, normals = mesh[:, :2].reshape(-1, 3, 2), np.zeros((len(mesh) // 3, 2))
    for side in sides:
        between_ends = ((corners > low[side] - 1e-6) & (corners < high[side] + 1e-6)).all(axis=(1, 2))
        on_side = (corners @ _OUTWARD[side]).max(axis=1) > slab.half_size[side % 2] - 1e-6
        normals[between_ends & on_side] = _OUTWARD[side]
    return np.hstack([mesh, normals.repeat(3, axis=0)])


def hinge_wall_mesh(device: Device, half: Slab, wanted: bool = True) -> Floats:
    triangles = rim_mesh(device, half).reshape(-1, 3, 9)
    on_wall = ((triangles[..., 0] < 0) & (np.abs(triangles[..., 1]) <= device.height / 2 - RUN_MARGIN)).all(axis=1)
    return np.concatenate(triangles[on_wall == wanted])


def without_hinge_wall(device: Device, half: Slab) -> Floats:
    return hinge_wall_mesh(device, half, wanted=False)


def edge_mesh(device: Device, panel: Panel) -> Floats:
    """The ring round a panel's interior; on the bend, its two ends."""
    (outer_xs, outer), (xs, inner) = panel_extent(device, panel, panel.border), _interior_extent(device, panel)
    if panel.bent:
        lower, upper = (row(xs, y, 0.0, 1.0, EDGE_PIXELS) for y in (-inner, inner))
        return np.concatenate([strip(row(xs, -outer, 0.0, 1.0), lower), strip(upper, row(xs, outer, 0.0, 1.0))])

    def ring(xs: Floats, top: float, pixels: float) -> Floats:
        corners = row(xs[[0, 1, 1, 0, 0]], top * np.array([-1, -1, 1, 1, -1]), panel.z, 0.0, pixels)
        return corners if panel.is_cover else corners[:-1]

    return strip(ring(outer_xs, outer, 0.0), ring(xs, inner, EDGE_PIXELS))


def interior_mesh(device: Device, panel: Panel) -> Floats:
    """The part of a panel that is clear of its outline. On the leaf it is in zones, from one blur level to another.

    The last two extra numbers are the zone's first level, and the level at which the vertex stands. The bend's is a
    chord, which covers the same pixels as the curve for an eye that sees both halves' panels.
    """
    xs, top = _interior_extent(device, panel)
    if panel.bent:
        return strip(*(row(xs[::BEND_STEPS], y, 0.0, 1.0, INTERIOR_PIXELS) for y in (-top, top)))
    levels, zones = ZONES if panel.mount is Mount.LEAF else (0, 0), []
    for first, last in pairwise(levels):
        sides, at = xs[[int(first > 0), 1]], np.array([first, last * (last != levels[-1])], float)
        zones.append(strip(*(row(sides, y, panel.z, 0.0, INTERIOR_PIXELS, first, at) for y in (-top, top))))
    return np.concatenate(zones)


def _interior_extent(device: Device, panel: Panel) -> tuple[Floats, float]:
    """As far in from the edges as the outline passes on the diagonal of its larger corner."""
    return panel_extent(device, panel, -max(panel.reach) * (1 - cbrt(0.5)))
