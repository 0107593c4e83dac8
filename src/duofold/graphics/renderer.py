"""Draws frame states with moderngl, and reads back the part of the canvas that they touch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from duofold.graphics.compositing import Compositor
from duofold.graphics.context import driver, on_gl_thread, submit
from duofold.graphics.draws import Draw, draw_list
from duofold.graphics.frame_state import FrameState
from duofold.graphics.geometry import draw_array, part_buffer
from duofold.graphics.glsl import BINDINGS, compiled
from duofold.graphics.readback import ReadbackBuffer
from duofold.graphics.regions import Region, touched_region, whole_canvas
from duofold.graphics.smear import Motion
from duofold.graphics.textures import TRANSPARENT, Background, Bindable, Textures
from duofold.graphics.uniforms import frame_block
from duofold.pixels import PixelFormat, Pixels

T = TypeVar("T", bound=Textures, covariant=True)  # mypy would infer that a named tuple is invariant


class Sample(NamedTuple, Generic[T]):  # noqa: UP046
    """A frame is the weighted mean of its samples. `draws` replaces the state's own list, to inspect some parts.

    With motion blur, all of a frame's samples have the same `motion`.
    """

    state: FrameState
    textures: T
    weight: float = 1.0
    draws: tuple[Draw, ...] | None = None
    motion: Motion | None = None


class DrawPacket(NamedTuple):
    """All that can be worked out for a sample before its turn on the context's thread. `blocks` are by their names."""

    sample: Sample[Textures]
    draws: tuple[Draw, ...]
    blocks: dict[str, NDArray[np.float32]]
    atlases: list[Bindable]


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
        self._blocks = defaultdict[str, moderngl.Buffer](partial(self._driver.gl.buffer, reserve=16, dynamic=True))
        self._recorded: tuple[object, list[Callable[[], None]]] = None, []
        self._atlases: list[Bindable] = []  # of the sample that is being drawn
        self._pools: defaultdict[PixelFormat, list[ReadbackBuffer]] = defaultdict(list)

    def warm_up(self, sample: Sample[Textures]) -> None:
        """A driver finishes compiling a program when it first draws with it."""
        submit(self._draw, self._packet(sample)).result()

    def start(self, samples: Sequence[Sample[Textures]], pixel_format: PixelFormat) -> Future[ReadbackBuffer]:
        """Queue a frame's drawing and its copy. It reads the atlases as the calls so far leave them."""
        return submit(self._render, list(map(self._packet, samples)), self.dirty_region(samples), pixel_format)

    def dirty_region(self, samples: Sequence[Sample[Textures]]) -> Region:
        """Outside it, the frame is its first sample's background."""
        is_dissolving = any(sample.textures.background is not samples[0].textures.background for sample in samples)
        return self.whole if is_dissolving else touched_region([sample.state for sample in samples], self.size)

    def finish(self, started: Future[ReadbackBuffer]) -> Future[Pixels]:
        """The frame: RGBA with straight alpha, or planar YUV. It is read-only, and lasts while it is held."""
        return submit(lambda: (buffer := started.result()).map(self._pools[buffer.pixel_format]))

    def _packet(self, sample: Sample[Textures]) -> DrawPacket:
        state = sample.state
        atlases = [texture.atlas_at(state, self.size) for texture in sample.textures.pyramids]
        draws = draw_list(state) if sample.draws is None else sample.draws
        return DrawPacket(sample, draws, {"Frame": frame_block(state)}, atlases)

    def _render(self, packets: list[DrawPacket], dirty: Region, pixel_format: PixelFormat) -> ReadbackBuffer:
        self._driver.gl.gc()
        pool, first = self._pools[pixel_format], packets[0].sample
        buffer, background = pool.pop() if pool else ReadbackBuffer(self.size, pixel_format), first.textures.background
        region = buffer.dirty.union(dirty) if buffer.background is background else self.whole
        buffer.background, buffer.dirty = background, dirty

        source = self._canvas if len(packets) == 1 else self._compositor.mean
        if source is not self._canvas:
            source.clear()
        for packet in packets:
            state, textures, weight, *_ = packet.sample
            # A mirror floor erases part of the canvas, so then the background goes in last, underneath.
            self._clear(TRANSPARENT if state.shows_reflection else textures.background, region)
            self._draw(packet)
            if state.shows_reflection and not textures.background.is_transparent:
                self._compositor.put_under(self._canvas, textures.background, region)
            if state.overlays:
                self._compositor.put_over(self._canvas, self.size, state.overlays)
            if source is not self._canvas:
                self._compositor.add_to_mean(self._canvas, weight, region)
        if first.motion:
            self._compositor.smear_mean(source := self._canvas, first.motion, region, dirty)
        if pixel_format != "rgba" or background.is_transparent or source is not self._canvas:
            self._driver.settle()
            source, region = self._compositor.convert(source, pixel_format, region)
        self._driver.settle()
        buffer.read(source, region)
        return buffer

    def _clear(self, background: Background, _region: Region) -> None:
        if isinstance(background.fill, tuple):
            self._canvas.clear(color=background.fill)
        else:
            self._driver.gl.copy_framebuffer(self._canvas, background.framebuffer)

    def _draw(self, packet: DrawPacket) -> None:
        state = packet.sample.state
        self._canvas.viewport = (0, 0, *self.size)
        self._canvas.use()
        for name, block in packet.blocks.items():
            self._blocks[name].orphan(block.nbytes)
            self._blocks[name].write(block)
            self._blocks[name].bind_to_uniform_block(BINDINGS[name])
        key = packet.draws, state.camera.focal_px(self.size), state.finish
        if self._recorded[0] != key:
            self._recorded = key, self._record(packet.draws, state)
        self._atlases[:] = packet.atlases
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
