"""Draws frame states with moderngl, and reads back the part of the canvas that they touch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Generic, NamedTuple, TypeVar

import moderngl
import numpy as np

from duofold.graphics.compositing import Compositor
from duofold.graphics.context import driver, on_gl_thread
from duofold.graphics.draws import Draw, draw_list
from duofold.graphics.frame_state import FrameState
from duofold.graphics.geometry import draw_array, part_buffer
from duofold.graphics.glsl import BINDINGS, compiled
from duofold.graphics.readback import ReadbackBuffer
from duofold.graphics.regions import Region, covering, dirty_regions, whole_canvas
from duofold.graphics.smear import Motion
from duofold.graphics.textures import TRANSPARENT, Background, Bindable, Textures
from duofold.graphics.uniforms import FRAME, frame_block
from duofold.pixels import PixelFormat, Pixels

T = TypeVar("T", bound=Textures, covariant=True)


class Sample(NamedTuple, Generic[T]):
    """A frame is the weighted mean of its samples. `draws` replaces the state's own list, to inspect some parts.

    With motion blur, all of a frame's samples have the same `motion`.
    """

    state: FrameState
    textures: T
    weight: float = 1.0
    draws: tuple[Draw, ...] | None = None
    motion: Motion | None = None


class Renderer:
    """The canvas holds premultiplied RGBA with its top row first."""

    in_flight = 2  # frames that the driver can work on before the first is needed
    compositor_type = Compositor

    @on_gl_thread
    def __init__(self, size: tuple[int, int]) -> None:
        self._driver = driver()
        self.size, self.whole = size, whole_canvas(size)
        self.name, self.is_software = self._driver.name, self._driver.is_software
        self.scales_video = not self.is_software  # on a processor, swscale takes a fifth of the shaders' time
        self._canvas = self._driver.target(self.whole[2:])
        self._compositor = self.compositor_type(self.whole)
        self._frame = self._driver.gl.buffer(reserve=4 * FRAME.size, dynamic=True)
        self._recorded: tuple[object, list[Callable[[], None]]] = None, []
        self._atlases: list[Bindable] = []  # of the sample that is being drawn
        self._pools: defaultdict[PixelFormat, list[ReadbackBuffer]] = defaultdict(list)

    @on_gl_thread
    def warm_up(self, sample: Sample[Textures]) -> None:
        """A driver finishes compiling a program when it first draws with it."""
        self._draw(sample)

    @on_gl_thread
    def start(self, samples: Sequence[Sample[Textures]], pixel_format: PixelFormat) -> ReadbackBuffer:
        """Draw a frame and queue its copy. A GPU goes on to the next frame meanwhile."""
        self._driver.gl.gc()
        pool, background = self._pools[pixel_format], samples[0].textures.background
        is_dissolving = any(sample.textures.background is not background for sample in samples)
        buffer = pool.pop() if pool else ReadbackBuffer(self.size, pixel_format)
        states, motion = [sample.state for sample in samples], samples[0].motion
        dirty = (self.whole,) if is_dissolving else dirty_regions(states, self.size, joined=bool(motion))
        stale = covering(buffer.dirty, dirty) if buffer.background is background else [self.whole]
        regions: Sequence[Region] = [reduce(Region.union, stale)]  # more calls would cost what the corners save
        buffer.background, buffer.dirty = background, dirty

        source = self._canvas if len(samples) == 1 else self._compositor.mean
        if source is not self._canvas:
            source.clear()
        for sample in samples:
            # A mirror floor erases part of the canvas, so then the background goes in last, underneath.
            behind, erases = sample.textures.background, sample.state.shows_reflection
            self._clear(TRANSPARENT if erases else behind, regions)
            self._draw(sample)
            if erases and not behind.is_transparent:
                self._compositor.put_under(self._canvas, behind, regions)
            if sample.state.overlays:
                self._compositor.put_over(self._canvas, self.size, sample.state.overlays)
            if source is not self._canvas:
                self._compositor.add_to_mean(self._canvas, sample.weight, regions)
        if motion:
            self._compositor.smear_mean(source := self._canvas, motion, regions, dirty[0])
        if pixel_format != "rgba" or background.is_transparent or source is not self._canvas:
            self._driver.settle()
            source, regions = self._compositor.convert(source, pixel_format, regions)
        self._driver.settle()
        buffer.read(source, regions)
        return buffer

    @on_gl_thread
    def finish(self, buffer: ReadbackBuffer) -> Pixels:
        """Wait for a frame: RGBA with straight alpha, or planar YUV. It is read-only, and lasts while it is held."""
        return buffer.map(self._pools[buffer.pixel_format])

    def _clear(self, background: Background, _regions: Sequence[Region]) -> None:
        if isinstance(background.fill, tuple):
            self._canvas.clear(color=background.fill)
        else:
            self._driver.gl.copy_framebuffer(self._canvas, background.framebuffer)

    def _draw_list(self, sample: Sample[Textures]) -> tuple[Draw, ...]:
        return draw_list(sample.state)

    def _draw(self, sample: Sample[Textures]) -> None:
        state = sample.state
        self._canvas.viewport = (0, 0, *self.size)
        self._canvas.use()
        self._frame.orphan()
        self._frame.write(frame_block(state))
        self._frame.bind_to_uniform_block(BINDINGS["Frame"])
        draws = self._draw_list(sample) if sample.draws is None else sample.draws
        key = draws, state.camera.focal_px(self.size), state.finish
        if self._recorded[0] != key:
            self._recorded = key, self._record(draws, state)
        self._atlases[:] = (texture.atlas_at(state, self.size) for texture in sample.textures.pyramids)
        for call in self._recorded[1]:
            call()
        self._atlases.clear()

    def _record(self, draws: tuple[Draw, ...], state: FrameState) -> list[Callable[[], None]]:
        """The calls that make `draws`, without those that would change nothing. Many frames in a row share them."""
        device = state.pose.device
        view = np.array([self.size[0] / 2, self.size[1] / 2, state.camera.focal_px(self.size), -1], np.float32)
        views = (compiled(program, device)["view"] for program in {draw.program for draw in draws})
        calls: list[Callable[[], None]] = [partial(uniform.write, view) for uniform in views]  # type: ignore[union-attr]
        flags = mode = part = display = None
        for draw in draws:
            if flags != (flags := moderngl.CULL_FACE | moderngl.BLEND * draw.program.blends):
                calls.append(partial(self._driver.gl.enable_only, flags))
            if mode != (mode := (draw.program.erases, draw.program.mirrors)):
                calls.append(partial(_set_mode, self._driver.gl, *mode))
            if part != (part := draw.part):
                calls.append(partial(part_buffer(part, state.finish).bind_to_uniform_block, BINDINGS["Part"]))
            if display != (display := draw.display):
                calls.append(partial(_bind, self._atlases, display))
            calls.append(partial(draw_array(draw, device).render, instances=draw.instances))
        return calls


def _set_mode(gl: moderngl.Context, erases: bool, mirrors: bool) -> None:
    gl.blend_func = moderngl.ZERO if erases else moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
    gl.front_face = "ccw" if mirrors else "cw"  # the canvas is upside down


def _bind(atlases: Sequence[Bindable], display: int) -> None:
    atlases[display].bind()
