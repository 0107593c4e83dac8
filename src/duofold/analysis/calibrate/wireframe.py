"""The device as sample points along its edges: the rims of its parts, and the borders of its glass and displays."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.outline import corner_b, rounded_outline
from duofold.model.parts import Lens, Material, Mount, Slab, parts_of

Indices = NDArray[np.intp]
Z = np.array([0.0, 0.0, 1.0])


class Kind(IntEnum):
    """What lies on either side of an edge. A rim is a `SILHOUETTE` or a `CONTOUR`, depending on the view."""

    SILHOUETTE = 0  # the background outside
    CONTOUR = 1  # another part of the device outside
    GLASS = 2  # the frame outside, and black glass inside
    DISPLAY = 3  # black glass outside, and the picture inside
    BACK = 4  # the frame outside, and the back, of any colour, inside


class Shape(IntEnum):
    """The ways in which the footage's device may differ from ours. Unfitted, half a millimetre passes for a degree."""

    CORNERS = 0  # how much fuller the free corners are
    INNER_GLASS = 1  # how much farther the glass reaches on the inner faces
    COVER_GLASS = 2  # and on the cover
    DISPLAYS = 3  # how much farther the displays reach
    PIVOT = 4  # how much higher the hinge's pivot stands
    SPINE = 5  # how much farther out the spine stands
    CAMERAS = 6  # and the rear cameras
    BUTTONS = 7  # and the buttons
    # Where only a face's lip lies between its glass and the silhouette, a lip of the background's colour is lost.
    INNER_LIP = 8  # how much farther out the silhouette is found there
    BACK_LIP = 9


class Samples(NamedTuple):
    """Points on edges, each in the axes of its `mount`.

    An edge lies between two faces with these `normals`, and shows when the eye sees just one of them. It is rounded by
    `radius` about `position`. A border on a face has zero for its second normal. The `step` to the next sample runs so
    that step × (position − eye) points outward while the first face is seen.
    """

    position: Floats  # (n, 3)
    step: Floats  # (n, 3)
    normals: Floats  # (n, 2, 3)
    radius: Floats
    modes: Floats  # (n, len(Shape), 3): how the position moves with a millimetre of each
    mount: Indices
    part: Indices
    kind: Indices


@dataclass(frozen=True)
class Wireframe:
    """`parts` begins with the still half, the leaf, the spine and the cameras' plateau."""

    device: Device
    parts: tuple[Slab, ...]
    samples: Samples

    @classmethod
    def of(cls, device: Device, spacing_mm: float) -> Wireframe:
        hardware = parts_of(device)
        slabs = [part for part in hardware.all() if isinstance(part, Slab) and part.rim is not Material.SEAL]
        solids = hardware.still, hardware.leaf, hardware.spine, hardware.plateau
        parts = (*solids, *(slab for slab in slabs if slab not in solids and abs(slab.axes[2][2]) == 1))
        groups = [group for part, slab in enumerate(parts) for group in _rims(device, slab, part, spacing_mm)]
        groups += _borders(device, parts, spacing_mm) + [_lens(lens, spacing_mm) for lens in hardware.lenses]
        samples = Samples._make(np.concatenate(column) for column in zip(*groups, strict=True))
        _add_modes(samples, device, [slab for slab in slabs if slab not in parts])
        return cls(device, parts, samples)


def slab_outline(device: Device, slab: Slab, steps: int) -> Floats:
    """The outline of the slab's front face before it is bevelled, (n, 3) in its mount's axes."""
    flat = rounded_outline(slab.half_size, slab.reach, slab.bulge, corner_b(device), steps)
    return np.asarray(flat @ np.array(slab.axes, float)[:2] + slab.origin)


def _resample(outline: Floats, spacing_mm: float) -> tuple[Floats, Floats]:
    """Evenly spaced points on a closed outline (n, 3), and the step along the tangent that each stands for."""
    start = (outline[-1] + outline[0]) / 2  # the middle of a side, so that the samples are symmetric
    closed = np.vstack([start, outline, start])
    travelled = np.append(0, np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum())
    count = 2 * int(np.ceil(travelled[-1] / spacing_mm / 2))
    spacing = travelled[-1] / count
    at = (np.arange(count) + 0.5) * spacing
    before, points, after = (
        np.column_stack([np.interp(at + offset, travelled, column) for column in closed.T]) for offset in (-0.1, 0, 0.1)
    )
    return points, _unit(after - before) * spacing


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _samples(
    position: Floats, step: Floats, first: Floats, second: Floats, outward: Floats, radius: float, *ids: int
) -> Samples:
    count = len(position)
    normals = np.stack([np.broadcast_to(normal, (count, 3)) for normal in (first, second)], axis=1)
    step = step * np.sign((np.cross(step, -normals[:, 0]) * outward).sum(axis=1, keepdims=True))
    modes = np.zeros((count, len(Shape), 3))
    return Samples(position, step, normals, np.full(count, radius), modes, *(np.full(count, id_) for id_ in ids))


def _rims(device: Device, slab: Slab, part: int, spacing_mm: float) -> list[Samples]:
    """The front and back rims, and the short edges that join them at the corners."""
    front, ids = np.array(slab.axes[2], float), (slab.mount, part, Kind.SILHOUETTE)
    points, step = _resample(slab_outline(device, slab, 12), spacing_mm)
    outward = _unit(np.cross(step, front))
    groups = []
    for face, bevel, depth in ((front, slab.bevel[0], 0), (-front, slab.bevel[1], slab.depth)):
        centre = points - depth * front - bevel * (outward + face)
        groups.append(_samples(centre, step, face, outward, outward, bevel, *ids))
    if part > Mount.SPINE:  # of what stands on a half, only the top is seen
        return groups[:1]
    if part < Mount.SPINE:  # the inner display lies over a half's front rim at the hinge
        groups[0] = Samples._make(column[outward[:, 0] > -0.9] for column in groups[0])
    corners = slab_outline(device, slab, 3)
    sides = _unit(np.cross(np.roll(corners, -1, axis=0) - corners, front))
    step = np.tile(slab.depth * front, (len(corners), 1))
    return [*groups, _samples(corners - step / 2, step, np.roll(sides, 1, axis=0), sides, sides, 0, *ids)]


def _borders(device: Device, parts: tuple[Slab, ...], spacing_mm: float) -> list[Samples]:
    """The edges of the black glass and of the displays."""
    inner, cover = device.inner, device.cover

    def rectangle(left: float, width: float, height: float, radii: tuple[float, float]) -> Floats:
        flat = rounded_outline((width / 2, height / 2), radii, 0, 0, 12) + np.array([left + width / 2, 0])
        return np.pad(flat, ((0, 0), (0, 1)))

    def border(outline: Floats, inset: float, mount: Mount, facing: int, kind: Kind, mode: Shape) -> Samples:
        points, step = _resample(outline, spacing_mm)
        outward = _unit(np.cross(step, Z))
        position = points - inset * outward - (facing < 0) * device.thickness * Z
        samples = _samples(position, step, facing * Z, 0 * Z, outward, 0, mount, mount, kind)
        samples.modes[:, mode] = outward
        return Samples._make(column[(facing < 0) | (outward[:, 0] > -0.1)] for column in samples)

    half = slab_outline(device, parts[Mount.STILL], 12)
    half_display = rectangle(0, inner.width / 2, inner.height, (inner.free_radius, 0.01))
    cover_display = rectangle(
        device.cover_start, cover.width, cover.height, (cover.free_radius, device.cover_hinge_radius)
    )
    halves = Mount.STILL, Mount.LEAF
    return [
        *(border(half, device.inner_lip, mount, 1, Kind.GLASS, Shape.INNER_GLASS) for mount in halves),
        *(border(half_display, 0, mount, 1, Kind.DISPLAY, Shape.DISPLAYS) for mount in halves),
        border(half, device.back_lip, Mount.STILL, -1, Kind.BACK, Shape.COVER_GLASS),
        border(half, device.back_lip, Mount.LEAF, -1, Kind.GLASS, Shape.COVER_GLASS),
        border(cover_display, 0, Mount.LEAF, -1, Kind.DISPLAY, Shape.DISPLAYS),
    ]


def _lens(lens: Lens, spacing_mm: float) -> Samples:
    """A rear camera's black glass, which tells the back from the cover even when all is one colour."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    points, step = _resample(
        lens.radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), spacing_mm / 2
    )
    return _samples(points + lens.origin, step, -Z, 0 * Z, _unit(points), 0, lens.mount, len(Mount), Kind.GLASS)


def _add_modes(samples: Samples, device: Device, buttons: list[Slab]) -> None:
    position, modes = samples.position, samples.modes
    x, y, _ = position.T
    corner = np.column_stack([x - device.half_width, np.abs(y) - device.height / 2]) + device.corner_reach
    radial = _unit(corner.clip(1e-9))
    swell = (2 * radial.prod(axis=1)) ** 2 * (corner > 0).all(axis=1) * (samples.part < Mount.SPINE)
    modes[:, Shape.CORNERS, :2] = radial * np.column_stack([swell, swell * np.sign(y)])
    modes[samples.mount != Mount.SPINE, Shape.PIVOT] = -Z
    modes[samples.part == Mount.SPINE, Shape.SPINE] = -Z
    modes[samples.part > Mount.SPINE, Shape.CAMERAS] = -Z
    rim = (samples.part == Mount.STILL) & (samples.kind == Kind.SILHOUETTE)
    for button in buttons:
        beside = np.linalg.norm((position - button.origin)[:, :2], axis=1) < button.half_size[0]
        modes[rim & beside, Shape.BUTTONS] = button.axes[2]
