"""The draw list: the parts that a frame shows, from back to front, each with its program and its mesh."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from duofold.graphics.frame_state import FrameState
from duofold.graphics.glsl import Program
from duofold.model import meshes
from duofold.model.curve import Floats
from duofold.model.device import Device
from duofold.model.parts import Lens, Mount, Panel, Part, Slab, parts_of
from duofold.model.visibility import back_to_front

DISPLAY = Program("display.vert", "display.frag")
MAPPED_DISPLAY = Program("display.vert", "display.frag", ("SURFACE_MAPPED",))
SLAB = Program("slab.vert", "slab.frag")
LENS = Program("lens.vert", "lens.frag")
SHADOW = Program("shadow.vert", "shadow.frag")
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
    parts = [FLOOR] * state.shadow + back_to_front(parts_of(state.pose.device), state.eye)
    return tuple(draw_of(part, state.effect.surface_mapping > 0) for part in parts)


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
    parts = [FLOOR, *parts_of(device).all()]
    return list(dict.fromkeys(draw_of(part, mapped) for part in parts for mapped in (False, True)))
