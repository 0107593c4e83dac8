"""The shader files as programs, and their uniform blocks as arrays. OpenGL 3.3 and WebGL2 get the same text."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.effect import pyramid as stack
from duofold.model import bounds as stage
from duofold.model import outline
from duofold.model.device import DUO

DESKTOP = "#version 330 core\n"
WEB = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
BINDINGS = {"Pose": 0, "Part": 1, "Stack": 2}
TILE = 64  # the side of the squares in which llvmpipe shades

CONSTANTS: dict[str, float | int | tuple[float, ...]] = {
    "HALF_WIDTH": DUO.half_width,
    "HEIGHT": DUO.height,
    "THICKNESS": DUO.thickness,
    "BEND_LENGTH": DUO.bend_length,
    "PORT_WIDTH": DUO.port_size[0],
    "PORT_HEIGHT": DUO.port_size[1],
    "CORNER_RADIUS": DUO.corner_radius,
    "CORNER_REACH": DUO.corner_reach,
    "CORNER_A": outline.CORNER_A,
    "CORNER_B": outline.CORNER_B,
    "SHADOW_REACH": stage.SHADOW_REACH,
    "STORED_LEVELS": len(stack.STORED_SIGMAS),
    "STORED_SIGMAS": stack.STORED_SIGMAS,
    "HALF_LEVEL_MIX": stack.HALF_LEVEL_MIX,
    "TILE": TILE,
    "GLASS": 5 / 255,  # the black border's display value
}


class Program(NamedTuple):
    vertex: str
    fragment: str
    switches: tuple[str, ...] = ()

    @property
    def is_opaque(self) -> bool:
        return "CORE" in self.switches and "PREFETCH" not in self.switches


PROGRAMS = {
    "sharp": Program("display.vert", "display.frag", ("SHARP",)),
    "sharp core": Program("display.vert", "display.frag", ("SHARP", "CORE")),
    "blurred": Program("display.vert", "display.frag"),
    "leaf": Program("display.vert", "display.frag", ("LEAF",)),
    "leaf core": Program("display.vert", "display.frag", ("LEAF", "CORE", "ZONED")),
    "sharp core prefetch": Program("display.vert", "display.frag", ("SHARP", "CORE", "PREFETCH")),
    "leaf core prefetch": Program("display.vert", "display.frag", ("LEAF", "CORE", "ZONED", "PREFETCH")),
    "glued": Program("display.vert", "display.frag", ("GLUED",)),
    "slab": Program("slab.vert", "slab.frag"),
    "run": Program("slab.vert", "slab.frag", ("RUN",)),
    "lens": Program("lens.vert", "lens.frag"),
    "shadow": Program("shadow.vert", "shadow.frag"),
    "copy": Program("canvas.vert", "copy.frag"),
    "straight": Program("canvas.vert", "copy.frag", ("STRAIGHT",)),
    "yuv420p": Program("canvas.vert", "yuv.frag"),
    "yuva420p": Program("canvas.vert", "yuv.frag", ("ALPHA",)),
    "cells prefetch": Program("canvas.vert", "prefetch.frag", ("PREFETCH", "CELLS")),
    "pixels prefetch": Program("canvas.vert", "prefetch.frag", ("PREFETCH",)),
}


@cache
def shader_text(name: str) -> str:
    """A shader file with its `#include` lines filled in."""
    text = (files("duofold.graphics") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r"^#include (\S+)$", lambda line: shader_text(line[1]), text, flags=re.MULTILINE)


def program_sources(name: str, version: str = DESKTOP) -> tuple[str, str]:
    """The vertex and fragment source of one of `PROGRAMS`, for `DESKTOP` or `WEB`."""
    program = PROGRAMS[name]
    header = version + "".join(f"#define {switch}\n" for switch in program.switches)
    header += "".join(
        f"#define {key} {', '.join(map(repr, value)) if isinstance(value, tuple) else f'({value!r})'}\n"
        for key, value in CONSTANTS.items()
    )
    return header + shader_text(program.vertex), header + shader_text(program.fragment)


class Block:
    """A std140 uniform block of floats, laid out from its declaration in a shader file."""

    _SIZES: Mapping[str, int] = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "mat4": 16}

    def __init__(self, file: str, name: str) -> None:
        body = shader_text(file).split(f"uniform {name} {{")[1].split("};")[0]
        self.fields: dict[str, slice] = {}
        end = 0
        for kind, field, count in re.findall(r"^\s*(\w+) (\w+)(?:\[(\w+)\])?;", body, flags=re.MULTILINE):
            size = self._SIZES[kind]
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
