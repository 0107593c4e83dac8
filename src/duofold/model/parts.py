"""The hardware as convex slabs, flat lenses and display panels, mounted on the still half, the leaf or the spine."""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from functools import cache
from math import cbrt, sqrt

from duofold.model.curve import Vector
from duofold.model.device import Device, Disc, Display
from duofold.model.outline import corner_clearance, depth_inside

Axes = tuple[Vector, Vector, Vector]

FRONT: Axes = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
BACK: Axes = ((1, 0, 0), (0, -1, 0), (0, 0, -1))
TOP: Axes = ((1, 0, 0), (0, 0, -1), (0, 1, 0))
SIDE: Axes = ((0, 1, 0), (0, 0, 1), (1, 0, 0))

GASKET = 0.3  # bare black glass between a lip and the panel that carries the display
HINGE_THICKNESS = 5.2  # the hinge's sizes are for halves this thick, and scale with them
SUNK = 0.6  # how far a button or lens reaches into what carries it, so that no background shows in the joint


class Mount(IntEnum):
    STILL = 0
    LEAF = 1
    SPINE = 2


class Material(Enum):
    FRAME = auto()
    BACK = auto()
    GLASS = auto()
    SEAL = auto()


class Optic(Enum):
    CAMERA = auto()
    FLASH = auto()


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    mount: Mount


@dataclass(frozen=True, eq=False)
class Slab(Part):
    """A rounded outline, extruded from z = 0 back to −`depth` in its own `axes`, with both rims bevelled.

    `reach` is the corners' size at +x and −x, and `bevel` the radius at the front and back. `stands` is its height
    above the surface that carries it. `faces` are the flat front's and back's materials, and `rim` the rest's.
    """

    origin: Vector
    axes: Axes
    half_size: tuple[float, float]
    depth: float
    reach: tuple[float, float]
    bevel: tuple[float, float]
    stands: float = 0.0
    bulge: float = 0.0
    faces: tuple[Material, Material] = (Material.FRAME, Material.FRAME)
    rim: Material = Material.FRAME


@dataclass(frozen=True, eq=False)
class Lens(Part):
    """A disc that looks along its own z."""

    origin: Vector
    axes: Axes
    radius: float
    optic: Optic


@dataclass(frozen=True, eq=False)
class Panel(Part):
    """A piece of a display, in its black border. x runs along its mount, and across both halves for the inner display.

    `reach` is how far from the corners, at +x and −x, the outline leaves its edges. A `bent` panel crosses the hinge,
    and one that is not `lit` is the back of the display.
    """

    display: Display
    reach: tuple[float, float]
    border: float
    centre_x: float = 0.0
    z: float = 0.0
    is_cover: bool = False
    bent: bool = False
    lit: bool = True


class Parts:
    """All the parts of a device."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._add_body(device)
        self._add_hinge(device)
        self._add_buttons(device)
        self._add_cameras(device)
        self._add_displays(device)

    def all(self) -> list[Part]:
        groups = (one if isinstance(one, list) else [one] for one in vars(self).values())
        return [part for group in groups for part in group if isinstance(part, Part)]

    def _add_body(self, device: Device) -> None:
        size = device.half_width / 2, device.height / 2
        reach, bevel = (device.corner_reach, device.hinge_corner_radius), (device.inner_lip, device.back_lip)
        half = Slab("still half", Mount.STILL, (size[0], 0, 0), FRONT, size, device.thickness, reach, bevel)
        self.still = replace(half, bulge=device.corner_reach, faces=(Material.GLASS, Material.BACK))
        self.leaf = replace(self.still, name="leaf", mount=Mount.LEAF, faces=(Material.GLASS, Material.GLASS))

    def _add_hinge(self, device: Device) -> None:
        scale, top = device.thickness / HINGE_THICKNESS, device.height / 2
        width, height = device.spine_width / 2, top - device.spine_end_gap
        depth, radius = max(2.2 * scale, device.spine_proud + 0.4), 1.6 * scale
        self.spine = Slab(
            "spine", Mount.SPINE, (0, 0, 0), BACK, (width, height), depth, (radius, radius), (radius, 0.3)
        )
        # Dark parts inside the hinge: caps close the notch at its ends, and a core backs its seams.
        cap_z, cap_size = device.spine_flat_depth - device.pivot_z + 0.3, (max(device.pivot_z + 0.75, 1.2), 1.4)
        self.hinge_caps = [
            _seal(name, (0, y, cap_z), FRONT, cap_size, 2.2 * scale, 0.3)
            for name, y in (("top cap", top - 1.5), ("bottom cap", 1.5 - top))
        ]
        core_size = width - 0.5 * scale, height - 0.3
        self.hinge_core = _seal("hinge core", (0, 0, 0.5), BACK, core_size, depth + 0.7 * scale, 1.2 * scale)

    def _add_buttons(self, device: Device) -> None:
        def button(name: str, x: float, y: float, axes: Axes, length: float) -> Slab:
            origin = (x, y, -device.thickness / 2)
            return _pill(name, origin, axes, (length, device.button_width), device.button_proud, 0.35)

        top, right = device.height / 2 + device.button_proud, device.half_width + device.button_proud
        self.top_buttons = [
            button(f"top button {i}", x, top, TOP, length) for i, (x, length) in enumerate(device.top_buttons)
        ]
        self.side_buttons = [
            button(f"side button {i}", right, y, SIDE, length) for i, (y, length) in enumerate(device.side_buttons)
        ]

    def _add_cameras(self, device: Device) -> None:
        (x0, y0), (x1, y1) = device.plateau_corners
        plateau_z = -device.thickness - device.plateau_height
        lens_z, centre = plateau_z - device.lens_height, ((x0 + x1) / 2, (y0 + y1) / 2, plateau_z)
        plateau = _pill("plateau", centre, BACK, (x1 - x0, y1 - y0), device.plateau_height, 1.5)
        reach = device.plateau_radius, device.plateau_radius
        self.plateau = replace(plateau, reach=reach, faces=(Material.BACK, Material.BACK), rim=Material.BACK)
        self.barrels = [
            _pill(f"barrel {i}", (x, y, lens_z), BACK, (size, size), device.lens_height, 0.55)
            for i, (x, y, size) in enumerate(device.lenses)
        ]
        self.lenses = [_lens(f"lens {i}", Mount.STILL, disc, lens_z, ring=1.0) for i, disc in enumerate(device.lenses)]
        self.flash_is_on_plateau = depth_inside(device.plateau_corners, device.plateau_radius, device.flash[:2]) > 0
        flash_z = plateau_z if self.flash_is_on_plateau else -device.thickness
        self.flash = _lens("flash", Mount.STILL, device.flash, flash_z, Optic.FLASH)
        self.cover_camera = _lens("cover camera", Mount.LEAF, device.cover_camera, -device.thickness)
        self.inner_cameras = [_lens("inner camera", Mount.STILL, disc, 0) for disc in [device.inner_camera] if disc]

    def _add_displays(self, device: Device) -> None:
        inner, cover = device.inner, device.cover
        corner, border = _reach(inner.free_radius), _border(device, inner, inner.width / 2, device.inner_lip)
        self.still_panel = Panel("still panel", Mount.STILL, inner, (corner, corner), border)
        self.leaf_panel = replace(self.still_panel, name="leaf panel", mount=Mount.LEAF)
        self.bend = replace(self.still_panel, name="bend", bent=True)
        self.bend_back = replace(self.bend, name="bend back", lit=False)
        reach = (_reach(cover.free_radius), _reach(device.cover_hinge_radius))
        start, centre_x = device.cover_start, device.cover_start + cover.width / 2
        border = min(_border(device, cover, start + cover.width, device.back_lip), start - device.back_lip - GASKET)
        self.cover_panel = Panel("cover", Mount.LEAF, cover, reach, border, centre_x, -device.thickness, is_cover=True)


parts_of = cache(Parts)


def _pill(name: str, origin: Vector, axes: Axes, size: tuple[float, float], stands: float, bevel: float) -> Slab:
    half, radius = (size[0] / 2, size[1] / 2), min(size) / 2
    bevels = min(bevel, 0.8 * stands), 0.1
    return Slab(name, Mount.STILL, origin, axes, half, stands + SUNK, (radius, radius), bevels, stands)


def _seal(name: str, origin: Vector, axes: Axes, half_size: tuple[float, float], depth: float, bevel: float) -> Slab:
    slab = Slab(name, Mount.SPINE, origin, axes, half_size, depth, (bevel / 2, bevel / 2), (bevel, 0.3))
    return replace(slab, faces=(Material.SEAL, Material.SEAL), rim=Material.SEAL)


def _lens(name: str, mount: Mount, disc: Disc, z: float, optic: Optic = Optic.CAMERA, ring: float = 0.0) -> Lens:
    return Lens(name, mount, (disc.x, disc.y, z), BACK if z else FRONT, disc.diameter / 2 - ring, optic)


def _border(device: Device, display: Display, right: float, lip: float) -> float:
    """The widest even border that stops at the gasket, or in a corner at the lip. The display ends at `right`."""
    margin = min(device.half_width - right, (device.height - display.height) / 2)
    diagonal_growth = sqrt(2) * cbrt(0.5)  # of a cubic corner, for each millimetre of border
    return min(margin - lip - GASKET, (corner_clearance(device, display, right) - lip) / diagonal_growth)


def _reach(radius: float) -> float:
    """Of the cubic corner that meets a circle of `radius` on the diagonal."""
    return max(radius, 0.1) * (1 - sqrt(0.5)) / (1 - cbrt(0.5))
