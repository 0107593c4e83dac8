"""Passes over a drawn canvas: adding it into a weighted mean, and converting it to a file's pixel format."""

from collections.abc import Sequence
from functools import cache, cached_property

import moderngl

from duofold.graphics.context import driver
from duofold.graphics.geometry import vertex_array
from duofold.graphics.glsl import Program, compiled
from duofold.graphics.overlays import Overlay
from duofold.graphics.regions import Region
from duofold.graphics.smear import CELL, SMEAR, Motion, Velocities
from duofold.graphics.textures import Background
from duofold.model.meshes import square_mesh
from duofold.pixels import PixelFormat

# The bytes that yuv.frag writes for each block of 4 × 2 pixels: two rows of luma, Cb, Cr, and two rows of alpha.
BLOCK_BYTES = {"yuv420p": (4, 4, 2, 2), "yuva420p": (4, 4, 2, 2, 4, 4)}
WEIGHTED = Program("canvas.vert", "copy.frag")
UNDER = Program("canvas.vert", "copy.frag", ("CLAMPED",))
LAYER = Program("layer.vert", "layer.frag")
CONVERSIONS = {
    "rgba": Program("canvas.vert", "copy.frag", ("STRAIGHT",), blends=False),
    "yuv420p": Program("canvas.vert", "yuv.frag", blends=False),
    "yuva420p": Program("canvas.vert", "yuv.frag", ("ALPHA",), blends=False),
}


@cache
def viewport_square(program: Program) -> moderngl.VertexArray:
    return vertex_array(program, square_mesh())


class Compositor:
    def __init__(self, whole: Region) -> None:
        self._whole, self._driver = whole, driver()
        self._converted: dict[PixelFormat, moderngl.Framebuffer] = {}

    @cached_property
    def mean(self) -> moderngl.Framebuffer:
        return self._driver.target(self._whole[2:], dtype="nu2")

    @cached_property
    def _velocities(self) -> Velocities:
        return Velocities(self._whole)

    def put_over(self, canvas: moderngl.Framebuffer, size: tuple[int, int], overlays: Sequence[Overlay]) -> None:
        canvas.viewport = (0, 0, *size)
        canvas.use()
        self._driver.gl.enable_only(moderngl.BLEND)
        self._driver.gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        for layer, rect, opacity in overlays:
            program = compiled(LAYER, None)
            program["corners"], program["opacity"] = tuple(2 * side - 1 for side in rect), opacity
            layer.texture.use()
            viewport_square(LAYER).render()

    def add_to_mean(self, canvas: moderngl.Framebuffer, weight: float, region: Region) -> None:
        compiled(WEIGHTED, None)["weight"] = weight
        self._run(WEIGHTED, canvas, self.mean, region)

    def smear_mean(self, canvas: moderngl.Framebuffer, motion: Motion, region: Region, drawn: Region) -> None:
        self._velocities.draw(motion)
        self._velocities.texture.use(1)
        program = compiled(SMEAR, None)
        program["velocities"], program["cell"] = 1, CELL
        program["bounds"] = drawn.x, drawn.y, drawn.x + drawn.width - 1, drawn.y + drawn.height - 1
        self._run(SMEAR, self.mean, canvas, region)

    def put_under(self, canvas: moderngl.Framebuffer, background: Background, region: Region) -> None:
        self._run(UNDER, background.framebuffer, canvas, region)

    def convert(
        self, canvas: moderngl.Framebuffer, pixel_format: PixelFormat, region: Region
    ) -> tuple[moderngl.Framebuffer, Region]:
        """The canvas with straight alpha, and `region` in the result's own texels."""
        whole = self._whole
        if pixel_format in BLOCK_BYTES:
            whole, region = whole.in_blocks(), region.in_blocks()
        if pixel_format not in self._converted:
            self._converted[pixel_format] = self._driver.target(whole[2:], BLOCK_BYTES.get(pixel_format, [4]))
        self._run(CONVERSIONS[pixel_format], canvas, self._converted[pixel_format], region)
        return self._converted[pixel_format], region

    def _run(
        self, program: Program, source: moderngl.Framebuffer, target: moderngl.Framebuffer, region: Region
    ) -> None:
        target.use()
        self._driver.gl.enable_only(moderngl.BLEND * program.blends)
        self._driver.gl.blend_func = moderngl.ONE_MINUS_DST_ALPHA if program == UNDER else moderngl.ONE, moderngl.ONE
        source.color_attachments[0].use()  # type: ignore[union-attr]
        target.viewport = region
        self._fill(program, region)

    def _fill(self, program: Program, _region: Region) -> None:
        viewport_square(program).render()
