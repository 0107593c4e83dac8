"""The plain draw list, rewritten for llvmpipe: culled, split among cheaper programs, and prefetched."""

from collections.abc import Iterator
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from duofold.effect.parameters import PICTURE_WIDTH_PX
from duofold.effect.pyramid import STORED_SIGMAS
from duofold.graphics.draws import DISPLAY, MAPPED_DISPLAY, SLAB, Draw
from duofold.graphics.frame_state import FrameState
from duofold.graphics.glsl import Program
from duofold.graphics.software import meshes
from duofold.model.parts import Mount, Panel, Part, Slab, parts_of

_RIM_VERTEX = (("position", 3), ("extra", 4), ("run", 2))
CORNERS = Program("rim.vert", "slab.frag", attributes=_RIM_VERTEX)
RUNS = Program("rim.vert", "run.frag", ("RUN",), attributes=_RIM_VERTEX)
MAPPED_INTERIOR = Program("panel.vert", "mapped.frag", MAPPED_DISPLAY.defines, blends=False)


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
    mapped: frozenset[Part] = frozenset()  # the panels that mapped.frag can draw


def mapped_panels(state: FrameState, size: tuple[int, int]) -> frozenset[Part]:
    """The flat panels whose pictures are fixed to them, and whose largest pixel needs no blur past the first zone's."""
    if state.effect.surface_mapping < 1:
        return frozenset()
    device, parts, found = state.pose.device, parts_of(state.pose.device), set()
    for panel in (parts.still_panel, parts.leaf_panel, parts.cover_panel):
        x, y, z = state.eye.leaf if panel.mount is Mount.LEAF else state.eye.still
        height = max(abs(z - panel.z), 1e-6)
        farthest = hypot(abs(x) + device.half_width, abs(y) + device.height / 2, height)
        pixel_mm = farthest / state.camera.focal_px(size) * max(farthest / height / 4, 1.0)
        if 0.36 * pixel_mm * PICTURE_WIDTH_PX / device.inner.width < STORED_SIGMAS[meshes.ZONES[1]]:
            found.add(panel)
    return frozenset(found)


@lru_cache(maxsize=64)
def rewritten(draws: tuple[Draw, ...], case: Case) -> tuple[Draw, ...]:
    return tuple(piece for draw in draws for piece in _split(draw, case))


@lru_cache(maxsize=64)
def prefetched(draws: tuple[Draw, ...], rows_of_tiles: int) -> tuple[Draw, ...]:
    """First, a strip in each tile of each flat interior asks for all the texels that the tile will read."""
    strips = (
        Draw(program._replace(defines=(*program.defines, "PREFETCH"), blends=True), part, mesh, rows_of_tiles)
        for program, part, mesh, _ in draws
        if mesh is meshes.interior_mesh and program != MAPPED_INTERIOR and isinstance(part, Panel) and not part.bent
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
        general = draw._replace(program=draw.program._replace(vertex="panel.vert"))
        split = general._replace(mesh=meshes.edge_mesh), Draw(MAPPED_INTERIOR, panel, meshes.interior_mesh)
        yield from split if panel in case.mapped else [general]
        return
    edge = Program("panel.vert", "panel.frag", () if blurs else ("SHARP",))
    if panel.bent and not toward_leaf:
        yield draw._replace(program=edge)
    else:
        yield Draw(edge, panel, meshes.edge_mesh)
        interior = ("INTERIOR", "SQUARE_ON") if case.is_square_on and not blurs else ("INTERIOR",)
        yield Draw(edge._replace(defines=edge.defines + interior, blends=False), panel, meshes.interior_mesh)
