"""Draws poses with moderngl, and reads back the part of the canvas that they touch."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property, partial, reduce
from typing import Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from duofold.effect.pyramid import BlurPyramid
from duofold.errors import DuofoldError
from duofold.graphics.context import driver
from duofold.graphics.frame_state import POSE, Draw, Pose
from duofold.graphics.geometry import VERTEX_FORMAT, Kit
from duofold.graphics.glsl import BINDINGS, PROGRAMS, TILE, Block
from duofold.graphics.readback import CELL_BYTES, Sheet
from duofold.graphics.regions import Box, covering, whole_canvas
from duofold.pixels import PixelFormat, Pixels

Colour = tuple[float, float, float, float]
_STACK = Block("face.glsl", "Stack")
_BAND_ROWS = 128


class _Releasable(Protocol):
    def release(self) -> None: ...


R = TypeVar("R", bound=_Releasable)


class Renderer:
    """The canvas holds premultiplied RGBA with its top row first. `ground` is its colour, or a picture of its size."""

    def __init__(self, size: tuple[int, int], kit: Kit, ground: Colour | Pixels) -> None:
        self._driver = driver()
        self.gl, self.name, self.size, self.kit = self._driver.gl, self._driver.name, size, kit
        self._driver.make_current()
        self.whole = whole_canvas(size)
        self.is_software = self._driver.is_software
        self.in_flight = 0 if self.is_software else 2  # frames that it can work on before the first is needed
        self._owned = ExitStack()
        self._vertices = self._own(self.gl.buffer(kit.vertices))
        self._blocks = {name: self._own(self.gl.buffer(part.block)) for name, part in kit.parts.items()}
        self._pose = self._own(self.gl.buffer(reserve=4 * POSE.size, dynamic=True))
        self._arrays: dict[str, moderngl.VertexArray] = {}
        self._canvas_texture = self._texture(self.whole[2:], 4)
        self._canvas = self._own(self.gl.framebuffer(self._canvas_texture))
        self._stacks: dict[int, tuple[moderngl.Texture, moderngl.Buffer]] = {}
        self._transparent = isinstance(ground, tuple) and ground[3] == 0
        self._ground: Colour | moderngl.Framebuffer = ground if isinstance(ground, tuple) else self._upload(ground)
        self._planned: tuple[object, list[Callable[[], None]]] = None, []
        self._spare: defaultdict[PixelFormat, list[Sheet]] = defaultdict(list)
        self._cells: dict[PixelFormat, moderngl.Framebuffer] = {}

    def close(self) -> None:
        for spare in self._spare.values():
            spare.clear()
        self._driver.make_current()
        self._owned.close()

    def add_stack(self, displays: Iterable[int], stack: BlurPyramid) -> None:
        """Make room for the blur stack that `displays` show."""
        texture = self._texture(stack.atlas_size, 4)
        block = self._own(self.gl.buffer(_STACK.pack(**stack.uniforms())))
        self._stacks |= dict.fromkeys(displays, (texture, block))

    def write_tiles(self, display: int, tiles: Iterable[tuple[int, int, Pixels]]) -> None:
        self._driver.make_current()
        for x, y, texels in tiles:
            for top in range(0, len(texels), _BAND_ROWS):  # a decoder pads its rows, and a band's copy stays in cache
                band = np.ascontiguousarray(texels[top : top + _BAND_ROWS])
                self._stacks[display][0].write(band, (x, y + top, band.shape[1], len(band)))

    def draw(self, poses: Sequence[Pose], boxes: Sequence[Box]) -> moderngl.Framebuffer:
        """Fill at least `boxes` with one pose, with the mean of several, or with the ground alone."""
        self._driver.make_current()
        if len(poses) < 2:
            self._paint(poses[0] if poses else None, boxes)
            return self._canvas
        self._exposure.clear()
        for pose in poses:
            self._paint(pose, boxes)
            self._filter("copy", self._canvas, self._exposure, boxes, 1 / len(poses))
        return self._exposure

    def start(self, poses: Sequence[Pose], reach: tuple[Box, ...], pixel_format: PixelFormat) -> Sheet:
        """Draw a frame that touches only `reach`, and queue its copy. A GPU goes on to the next frame meanwhile."""
        self._driver.make_current()
        spare = self._spare[pixel_format]
        sheet = spare.pop() if spare else Sheet(self._driver, self.size, pixel_format)
        boxes, sheet.reach = covering(sheet.reach, reach), reach
        if not self.is_software:  # a GPU takes longer over another call than over the corners between boxes
            boxes = [reduce(Box.joined, boxes)]
        source = self.draw(poses, boxes)
        self._driver.let_threads_run()
        if pixel_format != "rgba":
            boxes = [box.in_cells() for box in boxes]
            if pixel_format not in self._cells:
                self._cells[pixel_format] = self._target(self.whole.in_cells()[2:], CELL_BYTES[pixel_format])
            source = self._filter(pixel_format, source, self._cells[pixel_format], boxes)
        elif self._transparent or source is not self._canvas:
            source = self._filter("straight", source, self._straight, boxes)
        self._driver.let_threads_run()
        sheet.read(source, boxes)
        return sheet

    def finish(self, sheet: Sheet) -> Pixels:
        """Wait for a frame: RGBA with straight alpha, or planar YUV. It is read-only, and lasts while it is held."""
        self._driver.make_current()
        return sheet.lend(self._spare[sheet.pixel_format])

    def _paint(self, pose: Pose | None, boxes: Sequence[Box]) -> None:
        canvas = self._canvas
        if not isinstance(self._ground, tuple):
            self.gl.copy_framebuffer(canvas, self._ground)
        elif self.is_software:  # it would fill the whole canvas, or draw the box, more slowly than this copy
            for x, y, width, height in boxes:
                for top in range(y, y + height, _BAND_ROWS):
                    rows = min(_BAND_ROWS, y + height - top)
                    self._canvas_texture.write(self._plain_ground[: width * rows], (x, top, width, rows))
        else:
            canvas.clear(color=self._ground)
        if pose is None:
            return
        canvas.viewport = (0, 0, *self.size)
        canvas.use()
        self.gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.gl.front_face = "cw"  # the canvas is upside down
        self._pose.orphan()
        self._pose.write(pose.block)
        self._pose.bind_to_uniform_block(BINDINGS["Pose"])
        view = (self.size[0] / 2, self.size[1] / 2, pose.camera.focal_px(self.size), -1.0)
        if self._planned[0] != (pose.draws, view):
            self._planned = (pose.draws, view), self._plan(pose.draws, view)
        with self._driver.drawing_everything:
            for step in self._planned[1]:
                step()

    def _plan(self, draws: tuple[Draw, ...], view: tuple[float, ...]) -> list[Callable[[], None]]:
        """The calls that make `draws`, without those that would change nothing. Many frames in a row share them."""
        faces = [Draw(f"{draw.program} prefetch", draw.part) for draw in draws if "face" in draw.part]
        ahead = [draw for draw in faces if self.is_software and draw.program in PROGRAMS]
        draws = (*ahead, *draws)
        packed = np.array(view, np.float32).tobytes()
        views = (self._driver.program(name)["view"] for name in {draw.program for draw in draws})
        steps: list[Callable[[], None]] = [partial(uniform.write, packed) for uniform in views]  # type: ignore[union-attr]
        flags = part = display = None
        for draw in draws:
            if flags != (flags := moderngl.CULL_FACE | moderngl.BLEND * (not PROGRAMS[draw.program].is_opaque)):
                steps.append(partial(self.gl.enable_only, flags))
            if part != (part := draw.part):
                steps.append(partial(self._blocks[part].bind_to_uniform_block, BINDINGS["Part"]))
            if display != (display := self.kit.parts[part].display):
                texture, block = self._stacks[display]
                steps += [texture.use, partial(block.bind_to_uniform_block, BINDINGS["Stack"])]
            steps.append(self._call(draw, -(-self.size[1] // TILE) if draw in ahead else 1))
        return steps

    def _filter(
        self,
        program: str,
        source: moderngl.Framebuffer,
        target: moderngl.Framebuffer,
        boxes: Sequence[Box],
        weight: float = 1.0,
    ) -> moderngl.Framebuffer:
        """Run a program over `boxes` of `target`. A `weight` below 1 adds to what is there."""
        target.use()
        self.gl.enable_only(moderngl.BLEND if weight < 1 else 0)
        self.gl.blend_func = moderngl.ONE, moderngl.ONE
        source.color_attachments[0].use()  # type: ignore[union-attr]
        if program not in CELL_BYTES:
            self._driver.program(program)["weight"] = weight
        prefetch = "cells prefetch" if program in CELL_BYTES else "pixels prefetch"
        with self._driver.drawing_everything:
            for box in boxes:
                target.viewport = box
                if self.is_software and program != "copy":  # which adds to its target, and would keep the strips
                    self._driver.program(prefetch)["rows"] = box.y, box.height
                    self._call(Draw(prefetch, "square"), box.height // TILE + 2)()
                self._call(Draw(program, "square"))()
        return target

    def _call(self, draw: Draw, instances: int = 1) -> Callable[[], None]:
        if draw.program not in self._arrays:
            program = self._driver.program(draw.program)
            names = [name for name, _ in VERTEX_FORMAT if program.get(name, None)]
            layout = " ".join(f"{size}{'f' if name in names else 'x4'}" for name, size in VERTEX_FORMAT)
            self._arrays[draw.program] = self._own(self.gl.vertex_array(program, [(self._vertices, layout, *names)]))
        part = self.kit.parts[draw.part]
        return partial(self._arrays[draw.program].render, moderngl.TRIANGLES, part.count, part.first, instances)

    @cached_property
    def _plain_ground(self) -> NDArray[np.uint32]:
        assert isinstance(self._ground, tuple)
        pixel = np.rint(np.multiply(self._ground, 255)).astype(np.uint8).view(np.uint32)
        return np.full(self.whole.width * _BAND_ROWS, pixel)

    @cached_property
    def _straight(self) -> moderngl.Framebuffer:
        return self._target(self.whole[2:], [4])

    @cached_property
    def _exposure(self) -> moderngl.Framebuffer:
        return self._target(self.whole[2:], [4], "f4")

    def _target(self, size: tuple[int, int], planes: Sequence[int], dtype: str = "f1") -> moderngl.Framebuffer:
        return self._own(self.gl.framebuffer([self._texture(size, components, dtype) for components in planes]))

    def _upload(self, picture: Pixels) -> moderngl.Framebuffer:
        texture = self._texture(self.whole[2:], 4)
        texture.write(picture, (0, 0, *self.size))
        return self._own(self.gl.framebuffer(texture))

    def _texture(self, size: tuple[int, int], components: int, dtype: str = "f1") -> moderngl.Texture:
        if max(size) > (largest := self.gl.info["GL_MAX_TEXTURE_SIZE"]):
            raise DuofoldError(f"{self.name} holds pictures of up to {largest} pixels a side; choose a smaller --size")
        texture = self._own(self.gl.texture(size, components, dtype=dtype))
        texture.repeat_x = texture.repeat_y = False
        return texture

    def _own(self, resource: R) -> R:
        self._owned.callback(resource.release)
        return resource
