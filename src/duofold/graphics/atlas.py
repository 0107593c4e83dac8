"""A blur pyramid in the driver's memory, filled by the passes of `effect/passes.py` as frames come to need it."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import cast

import moderngl
import numpy as np

from duofold.effect.passes import MOST_PASSES, Batch, Columns, TextureName, blur_passes, scaling_passes, texture_sizes
from duofold.effect.pyramid import BlurPyramid
from duofold.graphics.compositing import viewport_square
from duofold.graphics.context import driver, on_gl_thread
from duofold.graphics.glsl import BINDINGS, Block, Program, compiled
from duofold.pixels import Patch, Pixels, Planes

PYRAMID = Block("pyramid_block.glsl", "Pyramid")
_PLANES = Program("canvas.vert", "planes.frag", blends=False)


def filter_program(defines: tuple[str, ...]) -> Program:
    return Program("filter.vert", "filter.frag", defines, blends=False, attributes=())


class Atlas:
    """Its textures are allocated on first use."""

    def __init__(self, pyramid: BlurPyramid, spare: "Atlas | None" = None) -> None:
        """It takes over the textures of a `spare` atlas that are of the right size."""
        self.pyramid = pyramid
        self._made: dict[int, range] = {}
        self._sizes = texture_sizes(pyramid)
        self._targets: dict[TextureName, moderngl.Framebuffer] = spare._targets if spare else {}
        self._planes: list[moderngl.Texture] = spare._planes if spare else []

    @on_gl_thread
    def show(self, picture: Patch | Planes) -> None:
        """Write level 0, from pixels of its own size or from a video frame of any size."""
        self._made.clear()
        if isinstance(picture, Patch):
            driver().write(self._texture("atlas"), *picture)
        else:
            self._sizes = texture_sizes(self.pyramid, picture.size)
            self._convert(picture)
            self._run(scaling_passes(self.pyramid, picture.size))

    def lacking(self, columns: Columns) -> Columns:
        """Those of `columns` that are not all made."""
        made = {index: self._made.get(index, range(0)) for index in columns}
        return {
            index: some for index, some in columns.items() if not (some[0] in made[index] and some[-1] in made[index])
        }

    @on_gl_thread
    def blur(self, columns: Columns) -> None:
        self._run(blur_passes(self.pyramid, columns))
        self._made |= columns

    def bind(self) -> None:
        self._texture("atlas").use()
        self._block.bind_to_uniform_block(BINDINGS["Pyramid"])

    @on_gl_thread
    def read(self) -> Pixels:
        """The texels, top row first."""
        return np.frombuffer(self._texture("atlas").read(), np.uint8).reshape(*self.pyramid.atlas_size[::-1], 4)

    @cached_property
    def _block(self) -> moderngl.Buffer:
        return driver().gl.buffer(PYRAMID.pack(**self.pyramid.uniforms()))

    def _target(self, name: TextureName) -> moderngl.Framebuffer:
        if name not in self._targets or self._targets[name].size != self._sizes[name]:
            self._targets[name] = driver().target(self._sizes[name])
        return self._targets[name]

    def _texture(self, name: TextureName) -> moderngl.Texture:
        return cast(moderngl.Texture, self._target(name).color_attachments[0])

    def _run(self, batches: Iterable[Batch]) -> None:
        driver().gl.enable_only(moderngl.NOTHING)
        passes = np.zeros((MOST_PASSES, 16), np.float32)
        for batch in batches:
            source, target, program = (
                self._texture(batch.source),
                self._target(batch.target),
                filter_program(batch.defines),
            )
            target.use()
            source.use()
            passes[: len(batch.passes)] = batch.passes
            compiled(program, None)["passes"].write(passes)  # type: ignore[union-attr]
            compiled(program, None)["targetSize"] = target.size
            _no_vertices(program).render(vertices=6 * len(batch.passes))
        driver().settle()

    def _convert(self, frame: Planes) -> None:
        wanted = [(plane.shape[::-1], "f1" if plane.itemsize == 1 else "nu2") for plane in frame.planes]
        if wanted != [(texture.size, texture.dtype) for texture in self._planes]:
            self._planes = [driver().texture(size, 1, dtype) for size, dtype in wanted]
        target, program = self._target("picture"), compiled(_PLANES, None)
        for unit, name in enumerate(("luma", "blue", "red")):
            self._planes[unit].write(frame.planes[unit])
            self._planes[unit].use(unit + 1)
            program[name] = unit + 1
        program["storedFromUpright"] = tuple(frame.stored_from_upright.T.ravel())
        program["rgbFromYuv"] = tuple(frame.rgb_from_yuv.T.ravel())
        program["chroma"] = (*frame.chroma_scale, *frame.chroma_size)
        driver().gl.enable_only(moderngl.NOTHING)
        target.use()
        viewport_square(_PLANES).render()


@cache
def _no_vertices(program: Program) -> moderngl.VertexArray:
    return driver().gl.vertex_array(compiled(program, None), [])
