"""What a draw needs that no frame changes: its vertices, and its part's uniform block."""

from functools import cache, lru_cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from duofold.graphics.context import driver
from duofold.graphics.draws import Draw
from duofold.graphics.glsl import Block, Program, compiled
from duofold.model.curve import Floats
from duofold.model.device import Device, Finish
from duofold.model.parts import Lens, Material, Mount, Optic, Panel, Part, Slab
from duofold.scene.values import colours

_PANEL, _SLAB, _LENS = (Block(file, "Part") for file in ("display.vert", "slab.vert", "lens.vert"))


def vertices_of(draw: Draw, device: Device) -> Floats:
    """Triangles that run anticlockwise from outside. Their backs are culled."""
    part, mesh = draw.part, draw.mesh(device, draw.part)
    faces_back = isinstance(part, Panel) and (part.is_cover or not part.lit)
    return mesh[::-1] if faces_back != (part.mount is Mount.LEAF) else mesh  # the leaf's axes are mirrored


def part_block(part: Part, finish: Finish) -> NDArray[np.float32]:
    match part:
        case Panel():
            half_size = part.display.width / 2, part.display.height / 2
            return _PANEL.pack(**vars(part), halfSize=half_size, centreX=part.centre_x, isCover=part.is_cover)
        case Slab():
            materials = _materials(finish)
            return _SLAB.pack(
                **vars(part),
                mountFromPart=_mount_from_part(part),
                halfSize=part.half_size,
                frontMaterial=materials[part.faces[0]],
                backMaterial=materials[part.faces[1]],
                rimMaterial=materials[part.rim],
            )
        case Lens():
            return _LENS.pack(**vars(part), isFlash=part.optic is Optic.FLASH, mountFromPart=_mount_from_part(part))
    return np.zeros(4, np.float32)


@lru_cache(maxsize=256)
def part_buffer(part: Part, finish: Finish) -> moderngl.Buffer:
    return driver().gl.buffer(part_block(part, finish))


@cache
def draw_array(draw: Draw, device: Device) -> moderngl.VertexArray:
    return vertex_array(draw.program, vertices_of(draw, device), device)


def vertex_array(program: Program, vertices: Floats, device: Device | None = None) -> moderngl.VertexArray:
    gl, linked = driver().gl, compiled(program, device)
    used = [name for name, _ in program.attributes if linked.get(name, None)]
    layout = " ".join(f"{size}{'f' if name in used else 'x4'}" for name, size in program.attributes)
    return gl.vertex_array(linked, [(gl.buffer(vertices.astype(np.float32)), layout, *used)])


@lru_cache(maxsize=4)
def _materials(finish: Finish) -> dict[Material, list[float]]:
    """A linear colour, then 1 for metal or 0 for glass."""
    # No paint is wholly black, and the shaders know glass and seals by their being so.
    frame, back = (np.maximum(np.divide(colours(colour)[0], 255) ** 2, 0.004) for colour in finish)
    return {
        Material.FRAME: [*frame, 1],
        Material.BACK: [*back, 0],
        Material.GLASS: [0, 0, 0, 0],
        Material.SEAL: [0, 0, 0, 0],
    }


def _mount_from_part(part: Slab | Lens) -> list[float]:
    return [*(value for axis in part.axes for value in (*axis, 0)), *part.origin, 1]
