"""The renderer's shaders, meshes and uniform blocks, as the browser's host takes them."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from duofold.effect.passes import PROGRAMS
from duofold.graphics import glsl
from duofold.graphics.atlas import filter_program
from duofold.graphics.compositing import LAYER
from duofold.graphics.draws import DISPLAY, FLOOR, Draw, all_draws, draw_of
from duofold.graphics.geometry import part_block, vertices_of
from duofold.graphics.uniforms import FRAME
from duofold.model.curve import Floats
from duofold.model.device import Device, Finish
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.finishes import finish_of

PLAYER = files("duofold.web.player") / "static"
LEAF_TRAVEL = 1.7  # how far a drag goes from closed to flat, in widths of the leaf


class Names(NamedTuple):
    """Names the draws of one shot. The numbers tell a film's devices apart, and its finishes."""

    device: int
    finish: int

    def of(self, draw: Draw) -> tuple[str, str]:
        """Its program's name and its part's."""
        program, part = (draw.program.fragment, *draw.program.defines), f"{draw.part.name}: {draw.mesh.__name__}"
        return " ".join(program) + f" {self.device}" * bool(self.device), part + f" {self.finish}" * bool(self.finish)


class Models(tuple[tuple[Device, Finish], ...]):
    """Each device that a film shows, in each of its finishes."""

    __slots__ = ()

    @classmethod
    def of(cls, shots: Iterable[PreparedScene]) -> Models:
        return cls(dict.fromkeys(map(_model_of, shots)))

    def names(self, prepared: PreparedScene) -> Names:
        return self._names(*_model_of(prepared))

    def resources(self) -> dict[str, Any]:
        """With the few facts about them that the host needs."""
        programs = {" ".join(defines): filter_program(defines).sources(None, glsl.WEB) for defines in PROGRAMS}
        programs["layer"] = LAYER.sources(None, glsl.WEB)
        erasing, mirroring, parts = set(), set(), {}
        meshes: list[Floats] = []
        places: dict[tuple[Device, object, object], dict[str, int]] = {}
        for device, finish in self:
            names = self._names(device, finish)
            for draw in all_draws(device):
                program, part = names.of(draw)
                programs[program] = programs.get(program) or draw.program.sources(device, glsl.WEB)
                erasing |= {program} if draw.program.erases else set()
                mirroring |= {program} if draw.program.mirrors else set()
                if (shape := (device, draw.part, draw.mesh)) not in places:
                    mesh = vertices_of(draw, device)
                    places[shape] = {"first": sum(map(len, meshes)), "count": len(mesh)}
                    meshes.append(mesh)
                parts[part] = places[shape] | {"block": part_block(draw.part, finish), "display": draw.display}
        return {
            "programs": programs,
            "filters": [" ".join(defines) for defines in PROGRAMS if defines[0] not in ("FINE", "SHARPENED")],
            "erasing": sorted(erasing),
            "mirroring": sorted(mirroring),
            "bindings": glsl.BINDINGS,
            "format": DISPLAY.attributes,
            "vertices": np.concatenate(meshes),
            "parts": parts,
            "square": parts[Names(0, 0).of(draw_of(FLOOR))[1]],
            "frame": [FRAME.fields[name].start for name in ("frameWidth", "frameHeight")],
            "frameLength": FRAME.size,
            "leafTravel": LEAF_TRAVEL * self[0][0].half_width,
        }

    def _names(self, device: Device, finish: Finish) -> Names:
        return Names([one for one, _ in self].index(device), self.index((device, finish)))


def _model_of(prepared: PreparedScene) -> tuple[Device, Finish]:
    return prepared.device, finish_of(prepared.scene.finish)
