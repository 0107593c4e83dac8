"""The hardware as convex slabs, flat lenses and display faces, mounted on the still half, the leaf or the spine."""

from enum import IntEnum
from math import cbrt, sqrt
from typing import NamedTuple

from duofold.model.device import DUO, Disc, Display
from duofold.model.hinge import SPINE_FLAT_DEPTH

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]

FRONT: Axes = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
BACK: Axes = ((1, 0, 0), (0, -1, 0), (0, 0, -1))
TOP: Axes = ((1, 0, 0), (0, 0, -1), (0, 1, 0))
SIDE: Axes = ((0, 1, 0), (0, 0, 1), (1, 0, 0))

GASKET = 0.3  # bare black glass between a lip and the face that carries the display
SUNK = 0.6  # how far a button or lens reaches into what carries it, so that no background shows in the joint


class Mount(IntEnum):
    STILL = 0
    LEAF = 1
    SPINE = 2


class Slab(NamedTuple):
    """A rounded outline, extruded from z = 0 back to −`depth` in its own `axes`, with both rims bevelled.

    `reach` is the corners' size at +x and −x, and `bevel` the radius at the front and back. `stands` is its height
    above the surface that carries it. `faces` names the flat front's and back's material, and `rim` the rest's.
    """

    mount: Mount
    origin: Vector
    axes: Axes
    half_size: tuple[float, float]
    depth: float
    reach: tuple[float, float]
    bevel: tuple[float, float]
    stands: float = 0.0
    bulge: float = 0.0
    faces: tuple[str, str] = ("frame", "frame")
    rim: str = "frame"

    @property
    def has_runs(self) -> tuple[bool, bool]:
        """Whether the sides along y, and those along x, are straight for long enough to be drawn as such."""
        return self.half_size[1] > 25, self.half_size[0] > 25


class Lens(NamedTuple):
    """A disc that looks along its own z."""

    mount: Mount
    origin: Vector
    axes: Axes
    radius: float
    kind: str


def _half(mount: Mount, back: str) -> Slab:
    size, reach = (DUO.half_width / 2, DUO.height / 2), (DUO.corner_reach, DUO.hinge_corner_radius)
    bevel = (DUO.inner_lip, DUO.back_lip)
    return Slab(mount, (size[0], 0, 0), FRONT, size, DUO.thickness, reach, bevel, 0, DUO.corner_reach, ("glass", back))


def _pill(origin: Vector, axes: Axes, size: tuple[float, float], stands: float, bevel: float) -> Slab:
    radius = size[1] / 2
    return Slab(Mount.STILL, origin, axes, (size[0] / 2, radius), stands + SUNK, (radius, radius), (bevel, 0.1), stands)


def _seal(origin: Vector, axes: Axes, half_size: tuple[float, float], depth: float, round_by: float) -> Slab:
    """A dark part inside the hinge: caps close the notch at its ends, and a core backs its seams."""
    slab = Slab(Mount.SPINE, origin, axes, half_size, depth, (round_by / 2,) * 2, (round_by, 0.3))
    return slab._replace(faces=("seal", "seal"), rim="seal")


def _button(origin: Vector, axes: Axes, length: float) -> Slab:
    return _pill(origin, axes, (length, DUO.button_width), DUO.button_proud, 0.35)


(_X0, _Y0), (_X1, _Y1) = DUO.plateau_corners
_PLATEAU_Z = -DUO.thickness - DUO.plateau_height
_LENS_Z = _PLATEAU_Z - DUO.lens_height
_SPINE_HALF_SIZE = (DUO.spine_width / 2, DUO.height / 2 - DUO.spine_end_gap)
_BARREL_BEVEL = 0.55

HALVES = ("still", "leaf")
SLABS = {
    "still": _half(Mount.STILL, "back"),
    "leaf": _half(Mount.LEAF, "glass"),
    "spine": Slab(Mount.SPINE, (0, 0, 0), BACK, _SPINE_HALF_SIZE, 2.2, (1.6, 1.6), (1.6, 0.3)),
    **{
        f"volume {i}": _button(
            (x, DUO.height / 2 + DUO.button_proud, -DUO.thickness / 2), TOP, DUO.volume_button_length
        )
        for i, x in enumerate(DUO.volume_button_xs)
    },
    "side button": _button(
        (DUO.half_width + DUO.button_proud, DUO.side_button_y, -DUO.thickness / 2), SIDE, DUO.side_button_length
    ),
    "top cap": _seal((0, DUO.height / 2 - 1.5, SPINE_FLAT_DEPTH - 0.15), FRONT, (1.5, 1.3), 2.2, 0.3),
    "bottom cap": _seal((0, 1.5 - DUO.height / 2, SPINE_FLAT_DEPTH - 0.15), FRONT, (1.5, 1.3), 2.2, 0.3),
    "core": _seal((0, 0, 0.5), BACK, (_SPINE_HALF_SIZE[0] - 0.5, _SPINE_HALF_SIZE[1] - 0.3), 2.9, 1.2),
    "plateau": _pill(
        ((_X0 + _X1) / 2, (_Y0 + _Y1) / 2, _PLATEAU_Z), BACK, (_X1 - _X0, _Y1 - _Y0), DUO.plateau_height, 1.5
    )._replace(faces=("back", "back"), rim="back"),
    **{
        f"barrel {i}": _pill((x, y, _LENS_Z), BACK, (size, size), DUO.lens_height, _BARREL_BEVEL)
        for i, (x, y, size) in enumerate(DUO.lenses)
    },
}


def _lens(mount: Mount, disc: Disc, z: float, axes: Axes, kind: str, ring: float = 0.0) -> Lens:
    return Lens(mount, (disc.x, disc.y, z), axes, disc.diameter / 2 - ring, kind)


LENSES = {
    "cover camera": _lens(Mount.LEAF, DUO.cover_camera, -DUO.thickness, BACK, "camera"),
    "inner camera": _lens(Mount.STILL, DUO.inner_camera, 0, FRONT, "hidden"),
    "flash": _lens(Mount.STILL, DUO.flash, _PLATEAU_Z, BACK, "flash"),
    **{f"lens {i}": _lens(Mount.STILL, disc, _LENS_Z, BACK, "camera", 1.0) for i, disc in enumerate(DUO.lenses)},
}


class Face(NamedTuple):
    """A display in its black border. x runs along the display's mount, and across the whole sheet for the inner one.

    `reach` is how far from the corners, at +x and −x, the outline leaves its edges.
    """

    display: Display
    centre_x: float
    reach: tuple[float, float]
    border: float

    @property
    def corner_inset(self) -> float:
        """How far in from both edges the outline passes, on the diagonal of its larger corner."""
        return max(self.reach) * (1 - cbrt(0.5))


def _reach(radius: float) -> float:
    """Of the cubic corner that meets a circle of `radius` on the diagonal."""
    return radius * (1 - sqrt(0.5)) / (1 - cbrt(0.5))


INNER_FACE = Face(
    DUO.inner,
    centre_x=0,
    reach=(_reach(DUO.inner.free_radius),) * 2,
    border=(DUO.height - DUO.inner.height) / 2 - DUO.inner_lip - GASKET,
)
COVER_FACE = Face(
    DUO.cover,
    centre_x=DUO.cover_start + DUO.cover.width / 2,
    reach=(_reach(DUO.cover.free_radius), _reach(DUO.cover_hinge_radius)),
    border=DUO.cover_start - DUO.back_lip - GASKET,
)
