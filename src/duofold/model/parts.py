"""The hardware as convex slabs, flat lenses and display faces, mounted on the still half, the leaf or the spine."""

from enum import IntEnum
from math import cbrt, sqrt
from typing import NamedTuple

from duofold.model import device
from duofold.model.device import HALF_WIDTH, HEIGHT, THICKNESS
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
    size, reach = (HALF_WIDTH / 2, HEIGHT / 2), (device.CORNER_REACH, device.HINGE_CORNER_RADIUS)
    bevel = (device.INNER_LIP, device.BACK_LIP)
    return Slab(mount, (size[0], 0, 0), FRONT, size, THICKNESS, reach, bevel, 0, device.CORNER_REACH, ("glass", back))


def _pill(origin: Vector, axes: Axes, size: tuple[float, float], stands: float, bevel: float) -> Slab:
    radius = size[1] / 2
    return Slab(Mount.STILL, origin, axes, (size[0] / 2, radius), stands + SUNK, (radius, radius), (bevel, 0.1), stands)


def _seal(origin: Vector, axes: Axes, half_size: tuple[float, float], depth: float, round_by: float) -> Slab:
    """A dark part inside the hinge: caps close the notch at its ends, and a core backs its seams."""
    slab = Slab(Mount.SPINE, origin, axes, half_size, depth, (round_by / 2,) * 2, (round_by, 0.3))
    return slab._replace(faces=("seal", "seal"), rim="seal")


def _button(origin: Vector, axes: Axes, length: float) -> Slab:
    return _pill(origin, axes, (length, device.BUTTON_WIDTH), device.BUTTON_PROUD, 0.35)


(_X0, _Y0), (_X1, _Y1) = device.PLATEAU_CORNERS
_PLATEAU_Z = -THICKNESS - device.PLATEAU_HEIGHT
_LENS_Z = _PLATEAU_Z - device.LENS_HEIGHT
_SPINE_HALF_SIZE = (device.SPINE_WIDTH / 2, HEIGHT / 2 - device.SPINE_END_GAP)
_BARREL_BEVEL = 0.55

HALVES = ("still", "leaf")
SLABS = {
    "still": _half(Mount.STILL, "back"),
    "leaf": _half(Mount.LEAF, "glass"),
    "spine": Slab(Mount.SPINE, (0, 0, 0), BACK, _SPINE_HALF_SIZE, 2.2, (1.6, 1.6), (1.6, 0.3)),
    **{
        f"volume {i}": _button((x, HEIGHT / 2 + device.BUTTON_PROUD, -THICKNESS / 2), TOP, device.VOLUME_BUTTON_LENGTH)
        for i, x in enumerate(device.VOLUME_BUTTON_XS)
    },
    "side button": _button(
        (HALF_WIDTH + device.BUTTON_PROUD, device.SIDE_BUTTON_Y, -THICKNESS / 2), SIDE, device.SIDE_BUTTON_LENGTH
    ),
    "top cap": _seal((0, HEIGHT / 2 - 1.5, SPINE_FLAT_DEPTH - 0.15), FRONT, (1.5, 1.3), 2.2, 0.3),
    "bottom cap": _seal((0, 1.5 - HEIGHT / 2, SPINE_FLAT_DEPTH - 0.15), FRONT, (1.5, 1.3), 2.2, 0.3),
    "core": _seal((0, 0, 0.5), BACK, (_SPINE_HALF_SIZE[0] - 0.5, _SPINE_HALF_SIZE[1] - 0.3), 2.9, 1.2),
    "plateau": _pill(
        ((_X0 + _X1) / 2, (_Y0 + _Y1) / 2, _PLATEAU_Z), BACK, (_X1 - _X0, _Y1 - _Y0), device.PLATEAU_HEIGHT, 1.5
    )._replace(faces=("back", "back"), rim="back"),
    **{
        f"barrel {i}": _pill((x, y, _LENS_Z), BACK, (size, size), device.LENS_HEIGHT, _BARREL_BEVEL)
        for i, (x, y, size) in enumerate(device.LENSES)
    },
}


def _lens(mount: Mount, disc: device.Disc, z: float, axes: Axes, kind: str, ring: float = 0.0) -> Lens:
    return Lens(mount, (disc.x, disc.y, z), axes, disc.diameter / 2 - ring, kind)


LENSES = {
    "cover camera": _lens(Mount.LEAF, device.COVER_CAMERA, -THICKNESS, BACK, "camera"),
    "inner camera": _lens(Mount.STILL, device.INNER_CAMERA, 0, FRONT, "hidden"),
    "flash": _lens(Mount.STILL, device.FLASH, _PLATEAU_Z, BACK, "flash"),
    **{f"lens {i}": _lens(Mount.STILL, disc, _LENS_Z, BACK, "camera", 1.0) for i, disc in enumerate(device.LENSES)},
}


class Face(NamedTuple):
    """A display in its black border. x runs along the display's mount, and across the whole sheet for the inner one.

    `reach` is how far from the corners, at +x and −x, the outline leaves its edges.
    """

    display: device.Display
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
    device.INNER,
    centre_x=0,
    reach=(_reach(device.INNER.free_radius),) * 2,
    border=(HEIGHT - device.INNER.height) / 2 - device.INNER_LIP - GASKET,
)
COVER_FACE = Face(
    device.COVER,
    centre_x=device.COVER_START + device.COVER.width / 2,
    reach=(_reach(device.COVER.free_radius), _reach(device.COVER_HINGE_RADIUS)),
    border=device.COVER_START - device.BACK_LIP - GASKET,
)
