"""A blur pyramid in the driver's memory, filled by the passes of `effect/passes.py` as frames come to need it."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import cast

import moderngl
import numpy as np

from duofold.effect.passes import MOST_PASSES, Batch, Columns, TextureName, blur_passes, scaling_passes, texture_sizes
from duofold.effect.pyramid import BlurPyramid
from duofold.graphics.context import driver, on_gl_thread, submit
from duofold.graphics.glsl import BINDINGS, Block, Program, compiled
from duofold.graphics.video_frames import StagedFrame
from duofold.pixels import Patch, Pixels

PYRAMID = Block("pyramid_block.glsl", "Pyramid")


def filter_program(defines: tuple[str, ...]) -> Program:
    return Program("filter.vert", "filter.frag", defines, blends=False, attributes=())


class Atlas:
    """Its textures are allocated on first use. If a fill fails, each later use raises its error."""

    def __init__(self, pyramid: BlurPyramid, spare: Atlas | None = None) -> None:
        """It takes over the textures of a `spare` atlas that are of the right size."""
        self.pyramid = pyramid
        self._made: dict[int, range] = {}
        self._failure: Exception | None = None
        self._sizes = texture_sizes(pyramid)
        self._targets: dict[TextureName, moderngl.Framebuffer] = spare._targets if spare else {}

    def fill(self, picture: Patch | StagedFrame | None, columns: Columns) -> None:
        """Queue the writing of level 0, if there is a `picture`, and then the blurring of `columns`.

        A patch is of level 0's own size.
        """
        submit(self._fill, picture, blur_passes(self.pyramid, columns))
        self._made = {**({} if picture else self._made), **columns}

    def lacking(self, columns: Columns) -> Columns:
        """Those of `columns` that are not all made."""
        made = {index: self._made.get(index, range(0)) for index in columns}
        return {
            index: some for index, some in columns.items() if not (some[0] in made[index] and some[-1] in made[index])
        }

    def bind(self) -> None:
        if self._failure:
            raise self._failure
        self._texture("atlas").use()
        self._block.bind_to_uniform_block(BINDINGS["Pyramid"])

    @on_gl_thread
    def read(self) -> Pixels:
        """The texels, top row first."""
        self.bind()
        return np.frombuffer(self._texture("atlas").read(), np.uint8).reshape(*self.pyramid.atlas_size[::-1], 4)

    @cached_property
    def _block(self) -> moderngl.Buffer:
        return driver().gl.buffer(PYRAMID.pack(**self.pyramid.uniforms()))

    def _fill(self, picture: Patch | StagedFrame | None, batches: list[Batch]) -> None:
        try:
            if isinstance(picture, Patch):
                driver().write(self._texture("atlas"), *picture)
            elif picture:
                self._sizes = texture_sizes(self.pyramid, picture.planes.size)
                picture.draw(self._target("picture"))
                batches = [*scaling_passes(self.pyramid, picture.planes.size), *batches]
            self._run(batches)
        except Exception as error:  # nobody waits for this call
            self._failure = error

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


@cache
def _no_vertices(program: Program) -> moderngl.VertexArray:
    return driver().gl.vertex_array(compiled(program, None), [])
