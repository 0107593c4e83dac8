"""Triangle lists for the parts: (n, 7) vertices, anticlockwise from outside.

A vertex is a position and four more numbers, which each function describes. A mesh only has to cover its part's
pixels: the shaders find the exact surface and its coverage inside it, so that no facet shows at any size.
"""

import numpy as np

from duofold.model import device
from duofold.model.curve import Floats
from duofold.model.outline import rounded_outline
from duofold.model.parts import COVER_FACE, GASKET, Face, Slab

CORNER_STEPS = 5
BEND_STEPS = 6
HINGE_END = 4.5  # the part of a half's hinge side, at each end, that the inner display may leave in view


def _band(first: Floats, second: Floats) -> Floats:
    """Triangles between two rows of vertices. Seen from outside, the rows run to the right and `second` is above."""
    corners = (first[:-1], first[1:], second[1:], first[:-1], second[1:], second[:-1])
    return np.stack(corners, axis=1).reshape(-1, first.shape[1])


def _row(*columns: Floats | float) -> Floats:
    return np.stack(np.broadcast_arrays(*columns, *[0.0] * (7 - len(columns))), axis=1)


def slab_mesh(slab: Slab) -> Floats:
    """The slab's hull. The extra numbers are the way out, and 1 where the hull stops short of a display's face."""

    steps, swell = (CORNER_STEPS, 0.1) if max(slab.reach) > 3 else (2, 0.25)

    def ring(outset: float, swell: float = 0.0, least_reach: float = 0.0) -> Floats:
        """Corners that are smaller by the share `swell` stand out, so that their chords clear the true curve."""
        size = (slab.half_size[0] + outset, slab.half_size[1] + outset)
        right, left = (max(reach * (1 - swell) + outset, least_reach) for reach in slab.reach)
        points = rounded_outline(size, (right, left), slab.bulge * (1 - swell), steps)
        if slab.bulge:
            hinge = len(points) // 2
            ends = [(points[hinge, 0], side * (slab.half_size[1] - HINGE_END)) for side in (1, -1)]
            points = np.insert(points, hinge, ends, axis=0)
        return np.concatenate([points, points[:1]])

    outer = ring(0, swell)
    outward = ((ring(1, swell) - outer) * 1.09).T
    rims, caps = [], []
    for z, side, face in zip((0, -slab.depth), (1, -1), slab.faces, strict=True):
        rims.append(_row(*outer.T, z, *outward, side))
        # Round a display the hull stops where the face that is drawn over the glass has begun.
        covered_from = (
            device.INNER_LIP + GASKET if side > 0 else (device.HEIGHT - device.COVER.height) / 2 - COVER_FACE.border
        )
        inner = ring(-covered_from, -0.1, 2.4 * (side < 0)) if face == "glass" else np.zeros_like(outer)
        caps.append(_row(*inner.T, z, 0, 0, side, 1))
    vertices = np.concatenate([_band(rims[0], caps[0]), _band(rims[1], rims[0]), _band(caps[1], rims[1])])
    a, b, c = vertices[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
    return vertices.compress(np.repeat(np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9, 3), axis=0)


def split_at_hinge(half: Floats) -> tuple[Floats, Floats]:
    """A half's hull, as all but its hinge side, and that side."""
    triangles = half.reshape(-1, 3, half.shape[1])
    hinge_side = ((triangles[..., 0] < 0) & (np.abs(triangles[..., 1]) <= device.HEIGHT / 2 - HINGE_END)).all(axis=1)
    return np.concatenate(triangles[~hinge_side]), np.concatenate(triangles[hinge_side])


def face_mesh(face: Face, z: float = 0.0) -> Floats:
    """One half's share of a display, facing +z. The inner display's runs on a little way under the bend."""
    reach = face.display.width / 2 + face.border
    xs = np.array([max(face.centre_x - reach, device.INNER_LIP), face.centre_x + reach])
    top = face.display.height / 2 + face.border
    return _band(_row(xs, -top, z), _row(xs, top, z))


def bend_mesh(face: Face) -> Floats:
    """The inner display across the hinge, as it lies when flat. The first extra number is 1."""
    xs = np.linspace(-device.BEND_LENGTH / 2, device.BEND_LENGTH / 2, BEND_STEPS + 1)
    top = face.display.height / 2 + face.border
    return _band(_row(xs, -top, 0.0, 1.0), _row(xs, top, 0.0, 1.0))


def square_mesh() -> Floats:
    """From −1 to 1, facing +z."""
    sides = np.array([-1.0, 1.0])
    return _band(_row(sides, -1.0), _row(sides, 1.0))


def turned_over(mesh: Floats) -> Floats:
    """The same triangles facing the other way, as the leaf's mirrored axes need."""
    return mesh[::-1]
