"""What does not change through a film: one vertex buffer, and each part's share of it with its `Part` block."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.effect.pyramid import STORED_SIGMAS
from duofold.graphics.glsl import Block
from duofold.model import meshes
from duofold.model.curve import Floats
from duofold.model.device import DUO, FINISHES
from duofold.model.parts import COVER_FACE, HALVES, INNER_FACE, LENSES, SLABS, Face, Lens, Mount, Slab
from duofold.scene.values import colours

VERTEX_FORMAT = (("position", 3), ("extra", 4), ("run", 2))


class Part(NamedTuple):
    """`count` vertices from `first`. A face reads the blur stack of `display`: 0 the inner one's, 1 the cover's."""

    first: int
    count: int  # type: ignore[assignment]
    block: NDArray[np.float32]
    display: int = 0


class Kit(NamedTuple):
    """`vertices` (n, 9) make triangles that run anticlockwise from outside; their backs are culled."""

    vertices: NDArray[np.float32]
    parts: dict[str, Part]


@cache
def build_kit(finish: str) -> Kit:
    frame, back = (np.divide(colours(colour)[0], 255) ** 2 for colour in FINISHES[finish])
    materials = {"frame": [*frame, 1], "back": [*back, 0], "glass": [0, 0, 0, 0], "seal": [0.012, 0.012, 0.013, 0.5]}
    slab_block, face_block, lens_block = (Block(file, "Part") for file in ("slab.vert", "display.vert", "lens.vert"))
    pieces: list[Floats] = []
    parts: dict[str, Part] = {}

    def add(name: str, mount: Mount, mesh: Floats, block: NDArray[np.float32], display: int = 0) -> None:
        parts[name] = Part(sum(map(len, pieces)), len(mesh), block, display)
        pieces.append(meshes.turned_over(mesh) if mount == Mount.LEAF else mesh)

    def add_face(name: str, mount: Mount, face: Face, mesh: Floats, lit: bool = True) -> None:
        is_cover = face is COVER_FACE
        block = face_block.pack(
            halfSize=(face.display.width / 2, face.display.height / 2),
            reach=face.reach,
            centreX=face.centre_x,
            border=face.border,
            mount=mount,
            isCover=is_cover,
            lit=lit,
        )
        add(name, mount, mesh, block, int(is_cover))

    add("square", Mount.STILL, meshes.square_mesh(), np.zeros(4, np.float32))
    zones = range(0, len(STORED_SIGMAS), 2)  # fewer would choose among more levels, and more would overlap more
    for name, mount, face, z, levels in (
        ("still face", Mount.STILL, INNER_FACE, 0.0, (0, 0)),
        ("leaf face", Mount.LEAF, INNER_FACE, 0.0, zones),
        ("cover face", Mount.LEAF, COVER_FACE, -DUO.thickness, zones),
    ):
        shares = {"": meshes.face_mesh(face, z), " edge": meshes.edge_mesh(face, z)}
        for share, mesh in (shares | {" core": meshes.core_mesh(face, z, levels)}).items():
            add_face(name + share, mount, face, meshes.turned_over(mesh) if z else mesh)
    add_face("bend", Mount.STILL, INNER_FACE, meshes.bend_mesh(INNER_FACE))
    add_face("bend edge", Mount.STILL, INNER_FACE, meshes.bend_edge_mesh(INNER_FACE))
    add_face("bend core", Mount.STILL, INNER_FACE, meshes.bend_core_mesh(INNER_FACE))
    add_face("bend back", Mount.STILL, INNER_FACE, meshes.turned_over(meshes.bend_mesh(INNER_FACE)), lit=False)
    for name, slab in SLABS.items():
        block = slab_block.pack(
            **slab._asdict(),
            mountFromPart=_placement(slab),
            halfSize=slab.half_size,
            frontMaterial=materials[slab.faces[0]],
            backMaterial=materials[slab.faces[1]],
            rimMaterial=materials[slab.rim],
        )
        mesh = meshes.slab_mesh(slab)
        if name in HALVES:
            mesh, hinge_side = meshes.split_at_hinge(mesh)
            add(f"{name} hinge", slab.mount, hinge_side, block)
        add(name, slab.mount, mesh, block)
    for name, lens in LENSES.items():
        kind = {"isCamera": lens.kind == "camera", "isFlash": lens.kind == "flash"}
        block = lens_block.pack(**lens._asdict(), **kind, mountFromPart=_placement(lens))
        add(name, lens.mount, meshes.square_mesh(), block)
    return Kit(np.concatenate(pieces).astype(np.float32), parts)


def _placement(part: Slab | Lens) -> list[float]:
    return [*(value for axis in part.axes for value in (*axis, 0)), *part.origin, 1]
