"""The draw list: the parts that a frame shows, from back to front, each with its program and its mesh."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import Any, NamedTuple

from duofold.graphics.frame_state import FrameState
from duofold.graphics.glsl import Program
from duofold.model import meshes
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.parts import BACK, Lens, Mount, Panel, Part, Parts, Slab, parts_of
from duofold.model.visibility import Eye, back_to_front

DISPLAY = Program("display.vert", "display.frag")
MAPPED_DISPLAY = Program("display.vert", "display.frag", ("SURFACE_MAPPED",))
SLAB = Program("slab.vert", "slab.frag")
LENS = Program("lens.vert", "lens.frag")
SHADOW = Program("floor.vert", "shadow.frag")
CONTACT_SHADOW = Program("contact.vert", "contact.frag")
INTERREFLECTION = Program("interreflection.vert", "interreflection.frag")
MIRROR = Program("floor.vert", "mirror.frag", ("TO_EYE",), erases=True)
GLOW = Program("glow.vert", "glow.frag")
FLOOR = Part("floor", Mount.STILL)


class Draw(NamedTuple):
    program: Program
    part: Part
    mesh: Callable[[Device, Any], Floats]
    instances: int = 1

    @property
    def display(self) -> int:
        """Whose blur pyramid it may read: 0 is the inner display's and 1 the cover's."""
        return int(isinstance(self.part, Panel) and self.part.is_cover)


def draw_list(state: FrameState) -> tuple[Draw, ...]:
    if not state.shows_device:
        return ()
    parts, mapped = parts_of(state.pose.device), state.effect.surface_mapping > 0

    def seen_from(eye: Eye) -> Iterator[Draw]:
        draws = _device_draws(parts, back_to_front(parts, eye), mapped, interreflects(state))
        return draws if eye.still[2] < -parts.device.thickness else filterfalse(_faces_back, draws)

    floor = [draw_of(FLOOR)] * state.shadow
    if state.shows_reflection:
        floor = [*_mirror_draws(parts, seen_from(Eye.at(state.pose, state.pose.reflected(state.camera.eye)))), *floor]
    return (*floor, *(map(_defocused, seen_from(state.eye)) if state.aperture else seen_from(state.eye)))


def interreflects(state: FrameState) -> bool:
    """Whether each half of the inner display mirrors the other."""
    return state.effect.surface_mapping > 0 and state.effect.glare > 0 and 0 < state.pose.fold_deg < 180


def _device_draws(parts: Parts, order: list[Part], mapped: bool, mirrored: bool) -> Iterator[Draw]:
    for part in order:
        if isinstance(part, Slab) and part.stands and part.axes == BACK:
            yield Draw(CONTACT_SHADOW, part, meshes.square_mesh)
        yield draw_of(part, mapped)
        if part is parts.bend and mirrored:
            halves = (panel for panel in (parts.still_panel, parts.leaf_panel) if panel in order)
            yield from (Draw(INTERREFLECTION, panel, meshes.panel_mesh) for panel in halves)


def _faces_back(draw: Draw) -> bool:
    """Whether it is flat on the still half's back. From in front it would be culled, but its program still compiled."""
    part = draw.part
    return draw.program == CONTACT_SHADOW or (isinstance(part, Lens) and (part.mount, part.axes) == (Mount.STILL, BACK))


def _mirror_draws(parts: Parts, device: Iterable[Draw]) -> Iterator[Draw]:
    """The device's image in the floor, drawn opaque and then faded as one; and the displays' light on the floor."""
    yield from (_defocused(draw, "MIRRORED") for draw in device)
    yield Draw(MIRROR, FLOOR, meshes.square_mesh)
    yield from (
        Draw(GLOW, panel, meshes.square_mesh) for panel in (parts.still_panel, parts.leaf_panel, parts.cover_panel)
    )


@cache
def _defocused(draw: Draw, *defines: str) -> Draw:
    program = MAPPED_DISPLAY if draw.program == DISPLAY else draw.program
    return draw._replace(program=program._replace(defines=(*program.defines, "DEFOCUS", *defines)))


@cache
def draw_of(part: Part, surface_mapped: bool = False) -> Draw:
    match part:
        case Panel():
            return Draw(MAPPED_DISPLAY if surface_mapped else DISPLAY, part, meshes.panel_mesh)
        case Slab():
            return Draw(SLAB, part, meshes.slab_mesh)
        case _:
            return Draw(LENS if isinstance(part, Lens) else SHADOW, part, meshes.square_mesh)


def all_draws(device: Device) -> list[Draw]:
    """Every draw that a list for `device` can hold."""
    parts = parts_of(device)
    plain = [draw for mapped in (False, True) for draw in _device_draws(parts, parts.all(), mapped, mapped)]
    return list(dict.fromkeys([draw_of(FLOOR), *plain, *map(_defocused, plain), *_mirror_draws(parts, plain)]))
