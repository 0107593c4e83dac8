"""The plain draw list, rewritten for llvmpipe: culled, split among cheaper programs, and prefetched."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from duofold.graphics.draws import DISPLAY, MAPPED_DISPLAY, SLAB, Draw
from duofold.graphics.glsl import Program
from duofold.graphics.software import meshes
from duofold.model.parts import Mount, Panel, Part, Slab

_RIM_VERTEX = (("position", 3), ("extra", 4), ("run", 2))
CORNERS = Program("rim.vert", "slab.frag", attributes=_RIM_VERTEX)
RUNS = Program("rim.vert", "run.frag", ("RUN",), attributes=_RIM_VERTEX)


class Case(NamedTuple):
    """What the rewrite needs to know of a frame."""

    hidden: frozenset[Part]
    hinge_walls_hidden: bool
    is_sharp: bool  # the shared projection, with level 0 of the pyramid wherever there is no blur
    leaf_is_lifted: bool
    blur_is_cubic: bool
    sees_inside_leaf: bool
    is_square_on: bool = False  # the still half, which then has no sheen
    rims_are_plain: bool = False  # no port, back or sweeping light shows


@lru_cache(maxsize=64)
def rewritten(draws: tuple[Draw, ...], case: Case) -> tuple[Draw, ...]:
    return tuple(piece for draw in draws for piece in _split(draw, case))


@lru_cache(maxsize=64)
def prefetched(draws: tuple[Draw, ...], rows_of_tiles: int) -> tuple[Draw, ...]:
    """First, a strip in each tile of each flat interior asks for all the texels that the tile will read."""
    strips = (
        Draw(program._replace(defines=(*program.defines, "PREFETCH"), blends=True), part, mesh, rows_of_tiles)
        for program, part, mesh, _ in draws
        if mesh is meshes.interior_mesh and isinstance(part, Panel) and not part.bent
    )
    return (*strips, *draws)


def _split(draw: Draw, case: Case) -> Iterator[Draw]:
    part = draw.part
    if "DEFOCUS" in draw.program.defines:  # a mirror image has its own hidden parts, and a blurred one peeps out
        yield draw
    elif part in case.hidden:
        return
    elif draw.program in (DISPLAY, MAPPED_DISPLAY) and isinstance(part, Panel):
        yield from _split_panel(draw, part, case)
    elif draw.program == SLAB and isinstance(part, Slab) and meshes.has_runs(part):
        walls = [meshes.hinge_wall_mesh] * (not case.hinge_walls_hidden)
        for mesh in [meshes.without_hinge_wall, *walls] if part.bulge else [meshes.rim_mesh]:
            for program in (CORNERS, RUNS):
                yield Draw(program._replace(defines=program.defines + ("PLAIN",) * case.rims_are_plain), part, mesh)
    else:
        yield draw


def _split_panel(draw: Draw, panel: Panel, case: Case) -> Iterator[Draw]:
    toward_leaf = panel.bent and panel.lit and case.sees_inside_leaf
    blurs = case.leaf_is_lifted and (panel.mount is Mount.LEAF or toward_leaf)
    if not case.is_sharp or (blurs and not case.blur_is_cubic):
        yield draw._replace(program=draw.program._replace(vertex="panel.vert"))
        return
    edge = Program("panel.vert", "panel.frag", () if blurs else ("SHARP",))
    if panel.bent and not toward_leaf:
        yield draw._replace(program=edge)
    else:
        yield Draw(edge, panel, meshes.edge_mesh)
        interior = ("INTERIOR", "SQUARE_ON") if case.is_square_on and not blurs else ("INTERIOR",)
        yield Draw(edge._replace(defines=edge.defines + interior, blends=False), panel, meshes.interior_mesh)
