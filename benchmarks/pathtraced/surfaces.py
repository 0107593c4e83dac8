"""A device as triangle meshes, in millimetres and in the device's axes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from duofold.model.device import Device, Disc

ARC_STEPS = 12
FILM = 0.02  # how far a coating lies off what carries it
LENS_RING = 1.0


class Surface(NamedTuple):
    """Triangles run anticlockwise from outside. A picture has `uv`, from its top left corner."""

    material: str
    points: np.ndarray
    triangles: np.ndarray
    uv: np.ndarray | None = None

    def moved(self, matrix: np.ndarray) -> Surface:
        triangles = self.triangles if np.linalg.det(matrix) > 0 else self.triangles[:, ::-1]
        return self._replace(points=self.points @ matrix[:3, :3].T + matrix[:3, 3], triangles=triangles)


def rigid(rotation: Rotation | None = None, shift=(0.0, 0.0, 0.0)) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if rotation is None else rotation.as_matrix(), shift
    return matrix


def about_pivot(device: Device, degrees: float) -> np.ndarray:
    pivot = np.array([0, 0, device.pivot_z])
    return rigid(Rotation.from_euler("y", degrees, degrees=True), pivot) @ rigid(shift=-pivot)


def _outline(box, radii, inset: float = 0.0) -> np.ndarray:
    """Anticlockwise round (left, bottom, right, top). The corners are circles: `radii` on the left and the right."""
    left, bottom, right, top = np.add(box, (inset, inset, -inset, -inset))
    corners = []
    for quarter, (x, y) in enumerate([(right, top), (left, top), (left, bottom), (right, bottom)]):
        radius = max(radii[int(x == right)] - inset, 0.02)
        # Points close to each end keep the straight sides' interpolated normals straight.
        angles = (quarter + np.r_[0, np.linspace(0.005, 0.995, ARC_STEPS), 1]) * np.pi / 2
        centre = (x - radius if x == right else x + radius, y - radius if y == top else y + radius)
        corners.append(centre + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    return np.concatenate(corners)


def _at(outline: np.ndarray, z: float) -> np.ndarray:
    return np.column_stack([outline, np.full(len(outline), z)])


def _loft(material: str, rows: list[np.ndarray], *, closed: bool = True) -> Surface:
    index = np.arange(len(rows) * len(rows[0])).reshape(len(rows), -1)
    if closed:
        index = np.column_stack([index, index[:, 0]])
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]))
    return Surface(material, np.concatenate(rows), np.concatenate([np.c_[a, b, c], np.c_[a, c, d]]))


def _cap(material: str, outline: np.ndarray, z: float, facing: int) -> Surface:
    count = len(outline)
    fan = np.c_[np.full(count, count), np.arange(count), (np.arange(count) + 1) % count]
    return Surface(material, _at(np.vstack([outline, outline.mean(axis=0)]), z), fan[:, ::facing])


def _slab(box, radii, front: float, back: float, bevels, materials) -> Iterator[Surface]:
    """An outline between two planes, with round edges. `materials` are the front's, the rim's and the back's."""
    quarter = np.linspace(0, np.pi / 2, 7)
    section = [(bevels[0] * (1 - np.sin(a)), front - bevels[0] * (1 - np.cos(a))) for a in quarter]
    section += [(bevels[1] * (1 - np.cos(a)), back + bevels[1] * (1 - np.sin(a))) for a in quarter]
    yield _cap(materials[0], _outline(box, radii, bevels[0]), front, 1)
    yield _loft(materials[1], [_at(_outline(box, radii, inset), z) for inset, z in section])
    yield _cap(materials[2], _outline(box, radii, bevels[1]), back, -1)


def _circle(disc: Disc, share: float = 1.0) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 4 * ARC_STEPS, endpoint=False)
    return (disc.x, disc.y) + share * disc.diameter / 2 * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _lens(disc: Disc, z: float) -> Iterator[Surface]:
    """On a back: a domed element in black glass."""
    yield _cap("glass", _circle(disc), z - 2 * FILM, -1)
    shares = np.linspace(0.5, 0.01, 8)
    dome = [_at(_circle(disc, share), z - 2 * FILM - 0.2 * disc.diameter * (0.25 - share**2)) for share in shares]
    yield _loft("lens", dome)


def _half(device: Device, back: str) -> Iterator[Surface]:
    box = (0, -device.height / 2, device.half_width, device.height / 2)
    radii, bevels = (device.hinge_corner_radius, device.corner_radius), (device.inner_lip, device.back_lip)
    return _slab(box, radii, 0, -device.thickness, bevels, ("glass", "metal", back))


def _fittings(device: Device) -> Iterator[Surface]:
    """The still half's cameras and buttons."""
    (left, bottom), (right, top) = device.plateau_corners
    base, rise = -device.thickness, device.plateau_height
    radius = device.plateau_radius - 0.01
    yield from _slab((left, bottom, right, top), (radius,) * 2, base + 0.5, base - rise, (0.1, rise / 2), ["back"] * 3)
    for lens in device.lenses:
        reach, z = lens.diameter / 2, base - rise - device.lens_height
        box = (lens.x - reach, lens.y - reach, lens.x + reach, lens.y + reach)
        yield from _slab(box, (reach - 0.01,) * 2, base - rise + 0.6, z, (0.1, 0.5), ["metal"] * 3)
        yield from _lens(lens._replace(diameter=lens.diameter - 2 * LENS_RING), z)
    middle, half = base / 2, device.button_width / 2
    right, top = device.half_width + device.button_proud, device.height / 2 + device.button_proud
    buttons = [(x - length / 2, 0, x + length / 2, top) for x, length in device.top_buttons]
    buttons += [(10, y - length / 2, right, y + length / 2) for y, length in device.side_buttons]
    for box in buttons:
        yield from _slab(box, (0.5, 0.5), middle + half, middle - half, (0.4, 0.4), ["metal"] * 3)


def _inner_picture(device: Device, side: int, leaf: np.ndarray) -> Surface:
    """One half's share of the inner display: the still half's for `side` 1, and the leaf's for −1."""
    width, height, radius = device.inner[:3]
    outline = _outline((device.bend_length / 2, -height / 2, width / 2, height / 2), (0, radius))
    cap = _cap("inner", outline, FILM, 1)
    cap = cap._replace(uv=0.5 + cap.points[:, :2] / (side * width, -height))
    return cap if side > 0 else cap.moved(leaf)


def _bend(device: Device, leaf: np.ndarray) -> Surface:
    """The display across the hinge, as a parabola between the halves' faces."""
    reach, top, share = device.bend_length / 2, device.inner.height / 2, np.linspace(0, 1, 13)[:, None]
    end = np.array([reach, 0, FILM, 1])
    handle = (np.array([0, 0, FILM, 1]) + leaf @ (0, 0, FILM, 1)) / 2
    curve = ((1 - share) ** 2 * (leaf @ end) + 2 * share * (1 - share) * handle + share**2 * end)[:, :3]
    across = 0.5 + (2 * share[:, 0] - 1) * reach / device.inner.width
    uv = np.concatenate([np.c_[across, np.full(len(across), v)] for v in (0, 1)])
    return _loft("inner", [np.add(curve, (0, y, 0)) for y in (top, -top)], closed=False)._replace(uv=uv)


def _cover(device: Device) -> Iterator[Surface]:
    width, height, radius = device.cover[:3]
    box = (device.cover_start, -height / 2, device.cover_start + width, height / 2)
    cap = _cap("cover", _outline(box, (device.cover_hinge_radius, radius)), -device.thickness - FILM, -1)
    yield cap._replace(uv=(cap.points[:, :2] - (box[0], box[3])) / (width, -height))
    yield from _lens(device.cover_camera, -device.thickness)


def _spine(device: Device, fold_deg: float) -> Iterator[Surface]:
    """It faces away from the fold, stands proud when closed, and sinks into the halves as they open."""
    flat = 0.8 * device.thickness
    depth = device.spine_proud + (flat - device.spine_proud) * np.cos(np.radians(fold_deg / 2))
    top, half = device.height / 2 - device.spine_end_gap, device.spine_width / 2
    outside = device.pivot_z - depth
    bevel = min(1.6, 0.9 * device.spine_proud)
    for surface in _slab(
        (-half, -top, half, top), (1.6, 1.6), outside + bevel + 0.6, outside, (0.3, bevel), ["metal"] * 3
    ):
        yield surface.moved(about_pivot(device, fold_deg / 2))


def surfaces_of(device: Device, fold_deg: float) -> list[Surface]:
    """At every fold, the same surfaces with the same triangles."""
    leaf = about_pivot(device, fold_deg) @ np.diag([-1.0, 1, 1, 1])
    return [
        *_half(device, "back"),
        *_fittings(device),
        *(surface.moved(leaf) for surface in (*_half(device, "glass"), *_cover(device))),
        *_spine(device, fold_deg),
        _inner_picture(device, 1, leaf),
        _inner_picture(device, -1, leaf),
        _bend(device, leaf),
    ]


def joined(surfaces: list[Surface]) -> Surface:
    """One mesh, of the first's material."""
    starts = np.cumsum([0, *(len(surface.points) for surface in surfaces[:-1])])
    triangles = np.concatenate([surface.triangles + start for surface, start in zip(surfaces, starts, strict=True)])
    uv = None if any(surface.uv is None for surface in surfaces) else np.concatenate([s.uv for s in surfaces])
    return Surface(surfaces[0].material, np.concatenate([surface.points for surface in surfaces]), triangles, uv)
