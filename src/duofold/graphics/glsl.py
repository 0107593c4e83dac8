"""The shader files as programs, and their uniform blocks as arrays. OpenGL 3.3 and WebGL2 get the same text."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from duofold.effect import passes, pyramid
from duofold.graphics.context import driver
from duofold.model import bounds, outline
from duofold.model.device import Device

DESKTOP = "#version 330 core\n"
WEB = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
BINDINGS = {"Frame": 0, "Part": 1, "Pyramid": 2, "Culling": 3}

_INCLUDE_PATH = ("graphics/shaders", "effect", "graphics/software/shaders")
_FLOATS = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "mat4": 16}

INTERREFLECTION_SIGMAS = 8.0, 26.0  # at the hinge, and across the whole device; finer levels are dear for a recording

Constants = dict[str, float | int | tuple[float, ...]]
CONSTANTS: Constants = {
    "CORNER_A": outline.CORNER_A,
    "SHADOW_REACH": bounds.SHADOW_REACH,
    "GLOW_REACH": bounds.GLOW_REACH,
    "STORED_LEVELS": len(pyramid.STORED_SIGMAS),
    "STORED_SIGMAS": pyramid.STORED_SIGMAS,
    "INTERREFLECTION_SIGMAS": INTERREFLECTION_SIGMAS,
    "MOST_PASSES": passes.MOST_PASSES,
    "LUMA_SHARES": pyramid.LUMA_SHARES,
    "HALF_LEVEL_MIX": pyramid.HALF_LEVEL_MIX,
    "GLASS": 5 / 255,  # the black border's display value
}


def device_constants(device: Device) -> Constants:
    names = ("half_width", "height", "thickness", "inner_lip", "bend_length", "corner_radius", "corner_reach")
    return {
        **{name.upper(): float(getattr(device, name)) for name in names},
        "CORNER_B": outline.corner_b(device),
        "PORT_WIDTH": device.port_size[0],
        "PORT_DEPTH": round((device.inner_lip + device.thickness - device.back_lip) / 2, 1),  # the middle of the wall
        "PORT_HEIGHT": device.port_size[1],
    }


class Program(NamedTuple):
    """Two shader files and their `#define`s. `attributes` are the names and sizes of a vertex's numbers.

    One that `erases` takes its alpha from what is on the canvas, and adds nothing.
    """

    vertex: str
    fragment: str
    defines: tuple[str, ...] = ()
    blends: bool = True
    attributes: tuple[tuple[str, int], ...] = (("position", 3), ("extra", 4))
    erases: bool = False

    @property
    def mirrors(self) -> bool:
        """Then its triangles run the other way on the canvas."""
        return "MIRRORED" in self.defines

    def sources(self, device: Device | None = None, version: str = DESKTOP) -> tuple[str, str]:
        header = version + "".join(f"#define {name}\n" for name in self.defines)
        header += "".join(
            f"#define {name} {', '.join(map(repr, value)) if isinstance(value, tuple) else f'({value!r})'}\n"
            for name, value in (CONSTANTS | (device_constants(device) if device else {})).items()
        )
        return header + shader_text(self.vertex), header + shader_text(self.fragment)


@cache
def compiled(program: Program, device: Device | None) -> moderngl.Program:
    linked = driver().gl.program(*program.sources(device))
    for block, binding in BINDINGS.items():
        if isinstance(member := linked.get(block, None), moderngl.UniformBlock):
            member.binding = binding
    return linked


@cache
def shader_text(name: str) -> str:
    """A shader file with its `#include` lines filled in, and without comments, which older GLSL limits to ASCII."""
    file = next(file for folder in _INCLUDE_PATH if (file := files("duofold") / folder / name).is_file())
    lines = (line.partition("//")[0].strip() for line in file.read_text(encoding="utf-8").splitlines())
    return "\n".join(shader_text(line.split()[1]) if line.startswith("#include") else line for line in lines if line)


class Block:
    """A std140 uniform block of floats, laid out from its declaration in a shader file."""

    def __init__(self, file: str, name: str) -> None:
        body = shader_text(file).split(f"uniform {name} {{")[1].split("};")[0]
        self.fields: dict[str, slice] = {}
        end = 0
        for kind, field, count in re.findall(r"(\w+) (\w+)(?:\[(\w+)\])?;", body):
            size = _FLOATS[kind]
            start = end + -end % (size if size < 3 else 4)
            end = start + size * int(str(CONSTANTS.get(count, count or 1)))
            self.fields[field] = slice(start, end)
        self.size = end + -end % 4

    def pack(self, **values: Any) -> NDArray[np.float32]:
        """Every field by name, each as a number or a flat sequence. Matrices go column by column."""
        packed = np.zeros(self.size, np.float32)
        for field, place in self.fields.items():
            packed[place] = values[field]
        return packed
