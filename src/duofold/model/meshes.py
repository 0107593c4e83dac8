"""Triangle lists for the parts: (n, 9) vertices, anticlockwise from outside.

A vertex is a position and six more numbers, which each function describes. A mesh only has to cover its part's
pixels: the shaders find the exact surface and its coverage inside it, so that no facet shows at any size.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import DUO
from duofold.model.outline import rounded_outline
from duofold.model.parts import COVER_FACE, GASKET, Face, Slab

CORNER_STEPS = 5
BEND_STEPS = 6
CORE_PIXELS = 1.0  # from a display's outline to its core
EDGE_PIXELS = 1.25  # the edge runs on under the core, so that no crack opens between them
# The least from a straight run to the slab's end, and what the inner display may leave in view of a hinge side.
RUN_MARGIN = 4.5
_OUTWARD = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # from each side, in an outline's order


def _band(first: Floats, second: Floats) -> Floats:
    """Triangles between two rows of vertices. Seen from outside, the rows run to the right and `second` is above."""
    corners = (first[:-1], first[1:], second[1:], first[:-1], second[1:], second[:-1])
    return np.stack(corners, axis=1).reshape(-1, first.shape[1])


def _row(*columns: Floats | float) -> Floats:
    return np.stack(np.broadcast_arrays(*columns, *[0.0] * (9 - len(columns))), axis=1)


def slab_mesh(slab: Slab) -> Floats:
    """The slab's hull.

    The extra numbers are the way out; 1 where the hull stops short of a display's face; and on a straight run of the
    rim, its outward normal.
    """

    steps, swell = (CORNER_STEPS, 0.1) if max(slab.reach) > 3 else (2, 0.25)
    # A slanting ray that enters over a run goes on some way before it strikes, so a run ends short of its corners.
    margins = np.maximum(np.add(slab.reach, 2), RUN_MARGIN)[[[0, 0], [0, 1], [1, 1], [1, 0]]]
    long_sides = np.flatnonzero(slab.has_runs * 2)

    def ring(outset: float, swell: float = 0.0, least_reach: float = 0.0) -> Floats:
        """Corners that are smaller by the share `swell` stand out, so that their chords clear the true curve."""
        size = (slab.half_size[0] + outset, slab.half_size[1] + outset)
        right, left = (max(reach * (1 - swell) + outset, least_reach) for reach in slab.reach)
        points = rounded_outline(size, (right, left), slab.bulge * (1 - swell), steps)
        sides = np.concatenate([points[-1:], points]).take(np.arange(4)[:, None] * (steps + 1) + (0, 1), axis=0)
        limits = np.where(_OUTWARD[:, None], np.inf, np.array(slab.half_size) - margins[..., None])
        ends = sides.clip(-limits, limits)[long_sides]
        points = np.insert(points, np.repeat(long_sides * (steps + 1), 2), ends.reshape(-1, 2), axis=0)
        return np.concatenate([points, points[:1]])

    outer = ring(0, swell)
    outward = ((ring(1, swell) - outer) * 1.09).T
    ridge = np.subtract(slab.half_size, min(slab.half_size))  # where the caps of opposite sides meet
    rims, caps = [], []
    for z, side, face in zip((0, -slab.depth), (1, -1), slab.faces, strict=True):
        rims.append(_row(*outer.T, z, *outward, side))
        # Round a display the hull stops where the face that is drawn over the glass has begun.
        covered_from = DUO.inner_lip + GASKET if side > 0 else (DUO.height - DUO.cover.height) / 2 - COVER_FACE.border
        inner = ring(-covered_from, -0.1, 2.4 * (side < 0)) if face == "glass" else outer.clip(-ridge, ridge)
        caps.append(_row(*inner.T, z, 0, 0, side, 1))
    vertices = np.concatenate([_band(rims[0], caps[0]), _band(rims[1], rims[0]), _band(caps[1], rims[1])])
    runs = np.zeros((len(outer) - 1, 2))
    runs[long_sides * (steps + 1) + 2 * np.arange(len(long_sides))] = _OUTWARD[long_sides]
    vertices[:, -2:] = np.tile(np.repeat(runs, 6, axis=0), (3, 1))
    a, b, c = vertices[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
    return vertices.compress(np.repeat(np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9, 3), axis=0)


def split_at_hinge(half: Floats) -> tuple[Floats, Floats]:
    """A half's hull, as all but its hinge side, and that side."""
    triangles = half.reshape(-1, 3, half.shape[1])
    hinge_side = ((triangles[..., 0] < 0) & (np.abs(triangles[..., 1]) <= DUO.height / 2 - RUN_MARGIN)).all(axis=1)
    return np.concatenate(triangles[~hinge_side]), np.concatenate(triangles[hinge_side])


def face_mesh(face: Face, z: float = 0.0) -> Floats:
    """One half's share of a display, facing +z. The inner display's runs on a little way under the bend."""
    xs, top = _extent(face, face.border)
    return _band(_row(xs, -top, z), _row(xs, top, z))


def edge_mesh(face: Face, z: float = 0.0) -> Floats:
    """The ring round a face's core. The second extra number draws a vertex in by so many pixels."""

    def ring(outset: float, pixels: float) -> Floats:
        xs, top = _extent(face, outset)
        corners = _row(xs[[0, 1, 1, 0, 0]], top * np.array([-1, -1, 1, 1, -1]), z, 0.0, pixels)
        return corners if face is COVER_FACE else corners[:-1]

    return _band(ring(face.border, 0.0), ring(-face.corner_inset, EDGE_PIXELS))


def core_mesh(face: Face, z: float = 0.0, levels: Sequence[int] = (0, 0)) -> Floats:
    """The part of a face that is clear of its outline, in zones from each of the blur `levels` to the next.

    The last two extra numbers are the zone's first level, and the level at which the vertex stands.
    """
    (left, right), top = _extent(face, -face.corner_inset)
    zones = []
    for zone in pairwise(levels):
        xs = np.array([right if zone[0] else left, right])
        at = np.array([zone[0], zone[1] * (zone[1] != levels[-1])])
        zones.append(_band(*(_row(xs, y, z, 0.0, CORE_PIXELS, zone[0], at) for y in (-top, top))))
    return np.concatenate(zones)


def _extent(face: Face, outset: float) -> tuple[Floats, float]:
    """The left and right, and the top, of a display grown by `outset`. The inner display's half stops at the hinge."""
    reach = face.display.width / 2 + outset
    return np.array([max(face.centre_x - reach, 0.0), face.centre_x + reach]), face.display.height / 2 + outset


def bend_mesh(face: Face) -> Floats:
    """The inner display across the hinge, as it lies when flat. The first extra number is 1."""
    _, top = _extent(face, face.border)
    return _band(_across_bend(-top), _across_bend(top))


def bend_edge_mesh(face: Face) -> Floats:
    """The bend's two ends."""
    (_, top), (_, inner) = _extent(face, face.border), _extent(face, -face.corner_inset)
    lower, upper = (_across_bend(y, EDGE_PIXELS) for y in (-inner, inner))
    return np.concatenate([_band(_across_bend(-top), lower), _band(upper, _across_bend(top))])


def bend_core_mesh(face: Face) -> Floats:
    """A chord between those ends. It covers the same pixels as the curve, for an eye that sees both halves' faces."""
    _, top = _extent(face, -face.corner_inset)
    return _band(*(_across_bend(y, CORE_PIXELS)[::BEND_STEPS] for y in (-top, top)))


def _across_bend(y: float, pixels: float = 0.0) -> Floats:
    return _row(np.linspace(-DUO.bend_length / 2, DUO.bend_length / 2, BEND_STEPS + 1), y, 0.0, 1.0, pixels)


def square_mesh() -> Floats:
    """From −1 to 1, facing +z."""
    sides = np.array([-1.0, 1.0])
    return _band(_row(sides, -1.0), _row(sides, 1.0))


def turned_over(mesh: Floats) -> Floats:
    """The same triangles facing the other way, as the leaf's mirrored axes need."""
    return mesh[::-1]
