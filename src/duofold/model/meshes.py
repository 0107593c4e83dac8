"""Triangle lists for the parts: (n, 7) vertices, anticlockwise from outside.

A vertex is a position and four more numbers, which each function describes. A mesh only has to cover its part's
pixels: the shaders find the exact surface and its coverage inside it, so that no facet shows at any size.
"""

from collections.abc import Callable

import numpy as np

from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.outline import corner_b, rounded_outline
from duofold.model.parts import GASKET, Material, Panel, Slab, parts_of

BEND_STEPS = 6


def row(*columns: Floats | float) -> Floats:
    """Vertices from their first few numbers."""
    return np.stack(np.broadcast_arrays(*columns, *[0.0] * (7 - len(columns))), axis=1)


def strip(first: Floats, second: Floats) -> Floats:
    """Triangles between two rows of vertices. Seen from outside, the rows run to the right and `second` is above."""
    corners = (first[:-1], first[1:], second[1:], first[:-1], second[1:], second[:-1])
    return np.stack(corners, axis=1).reshape(-1, first.shape[1])


def slab_mesh(device: Device, slab: Slab, subdivide: Callable[[Floats], Floats] = np.asarray) -> Floats:
    """The slab's hull. `subdivide` may add points to its outline.

    The extra numbers are the outward direction, and 1 where the hull stops short of a display.
    """
    steps, swell = (5, 0.1) if max(slab.reach) > 3 else (2, 0.25)

    def closed(outline: Floats) -> Floats:
        points = subdivide(outline)
        return np.concatenate([points, points[:1]])

    def ring(outset: float) -> Floats:
        """Corners that are smaller by the share `swell` stand out, so that their chords clear the true curve."""
        size = (slab.half_size[0] + outset, slab.half_size[1] + outset)
        right, left = (reach * (1 - swell) + outset for reach in slab.reach)
        return closed(rounded_outline(size, (right, left), slab.bulge * (1 - swell), corner_b(device), steps))

    outer, parts = ring(0), parts_of(device)
    outward = ((ring(1) - outer) * 1.09).T
    ridge = np.subtract(slab.half_size, min(slab.half_size))  # where the caps of opposite sides meet
    rims, caps = [], []
    panels = parts.still_panel, parts.cover_panel
    for z, side, face, panel in zip((0, -slab.depth), (1, -1), slab.faces, panels, strict=True):
        rims.append(row(*outer.T, z, *outward, side))
        inner = closed(_opening(device, panel, steps)) if face is Material.GLASS else outer.clip(-ridge, ridge)
        caps.append(row(*inner.T, z, 0, 0, side, 1))
    vertices = np.concatenate([strip(rims[0], caps[0]), strip(rims[1], rims[0]), strip(caps[1], rims[1])])
    a, b, c = vertices[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
    return vertices.compress(np.repeat(np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9, 3), axis=0)


def _opening(device: Device, panel: Panel, steps: int) -> Floats:
    """Where a half's hull stops, in the slab's axes: just inside the panel that is drawn over the glass."""
    (left, right), top = panel_extent(device, panel, panel.border)
    left = max(left, device.inner_lip + GASKET)
    half_size = (right - left) / 2, top
    free, hinge = (min(reach + panel.border, *half_size) for reach in panel.reach)
    outline = rounded_outline(half_size, (free, hinge * panel.is_cover), 0, 0, steps)
    outline[:, 0] += (left + right - device.half_width) / 2
    return outline


def panel_mesh(device: Device, panel: Panel) -> Floats:
    """A panel as it lies when flat, facing +z. The first extra number is 1 on the bend."""
    xs, top = panel_extent(device, panel, panel.border)
    return strip(row(xs, -top, panel.z, panel.bent), row(xs, top, panel.z, panel.bent))


def panel_extent(device: Device, panel: Panel, outset: float) -> tuple[Floats, float]:
    """The x of each column of vertices, and the top, for a display that is grown by `outset`."""
    top, reach = panel.display.height / 2 + outset, panel.display.width / 2 + outset
    if panel.bent:
        return np.linspace(-device.bend_length / 2, device.bend_length / 2, BEND_STEPS + 1), top
    return np.array([max(panel.centre_x - reach, 0.0), panel.centre_x + reach]), top


def square_mesh(*_: object) -> Floats:
    """From −1 to 1, facing +z."""
    sides = np.array([-1.0, 1.0])
    return strip(row(sides, -1.0), row(sides, 1.0))
