"""A scene's frames as NumPy arrays."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Self

from duofold.errors import DuofoldError
from duofold.graphics.context import driver, free_unused
from duofold.graphics.draws import Draw
from duofold.graphics.frame_state import FrameState
from duofold.graphics.renderer import Renderer, Sample
from duofold.graphics.software.renderer import LlvmpipeRenderer
from duofold.media.inputs.sources import Displays, open_displays
from duofold.media.scene_file import SceneLike, as_scene
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.prepared_scene import Exposure, PreparedScene
from duofold.playback.scheduler import draw_frames, write_textures
from duofold.playback.video_textures import VideoTextures, pictures_due
from duofold.scene.fields import Stage
from duofold.scene.timeline import Timeline


class Film:
    """Draws a scene. Use it as a context manager, from one thread at a time."""

    def __init__(self, scene: SceneLike) -> None:
        self._prepared: PreparedScene | None = None
        self._renderer: Renderer | None = None
        self._streams = ExitStack()
        self.restyle(scene)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop_reading()
        if self._prepared:
            self._prepared.displays.close()
        was_drawn, self._prepared, self._renderer = bool(self._renderer), None, None
        if was_drawn:
            free_unused()

    @property
    def prepared(self) -> PreparedScene:
        if self._prepared is None:
            raise DuofoldError("this Film is closed; draw its frames inside its `with` block")
        return self._prepared

    @property
    def displays(self) -> Displays:
        return self.prepared.displays

    @property
    def timeline(self) -> Timeline:
        return self.prepared.timeline

    @property
    def blur_stack_bytes(self) -> int:
        return sum(texture.pyramid.nbytes for texture in set(self.prepared.pyramids))

    @property
    def renderer(self) -> Renderer:
        """Started on first use. Still pictures are scaled and blurred on another thread meanwhile."""
        if self._renderer is None:
            pool = ThreadPoolExecutor(1, "duofold-stills")
            for texture in self.prepared.pyramids:
                texture.preload(pool)
            pool.shutdown(wait=False)
            self._renderer = (LlvmpipeRenderer if driver().is_llvmpipe else Renderer)(self.scene.size)
            self._renderer.warm_up(self.prepared.exposure(self.timeline.frame_times()[0])[0])
        return self._renderer

    def restyle(self, scene: SceneLike) -> None:
        """Draw `scene` from now on. Whatever its changed options do not invalidate is kept."""
        self._stop_reading()
        old, scene = self._prepared, as_scene(scene)
        with ExitStack() as unused:
            if old and old.scene.only(Stage.PICTURES) == scene.only(Stage.PICTURES):
                self._prepared = PreparedScene(scene, old.displays, old)
            else:
                self._prepared = PreparedScene(scene, unused.enter_context(open_displays(scene)), old)
                unused.pop_all()
                if old:
                    old.displays.close()
        if old and old.scene.size != scene.size:
            self._renderer = None
        self.scene = scene

    def unload_pictures(self) -> None:
        """Keep still pictures in their textures alone, so that an encoder can have their memory."""
        _ = self.renderer
        for texture in self.prepared.pyramids:
            texture.load()
        for texture in self.prepared.pyramids:
            texture.source.unload()

    def frame(self, time_s: float) -> Pixels:
        """The frame at `time_s`: (height, width, 4) with straight alpha, top row first."""
        return self._drawn(self.prepared.exposure(time_s))

    def draw(self, state: FrameState, draws: tuple[Draw, ...] | None = None) -> Pixels:
        """One state, or only some `draws` of it."""
        return self._drawn((Sample(state, self.prepared, draws=draws),))

    def frames(self, pixel_format: PixelFormat = "rgba", *, mapped: bool = False) -> Iterator[Pixels]:
        """Every frame in turn, laid out as `duofold.pixels` says. One that repeats the last is the same array object.

        `mapped` frames point into the driver's memory: they are read-only, and holding one keeps its buffer in use.
        """
        times, last = self.timeline.frame_times(), None
        frames = draw_frames(self.renderer, self.prepared.exposure, times, pixel_format)
        self._streams.enter_context(closing(frames))
        for _ in times:
            if (frame := next(frames, None)) is None:
                raise DuofoldError("this Film was closed or restyled while its frames were being read")
            if frame is not last:
                last, given = frame, frame if mapped else frame.copy()
            yield given
        frames.close()

    def _drawn(self, exposure: Exposure) -> Pixels:
        renderer = self.renderer
        write_textures(exposure, VideoTextures().tiles(exposure, pictures_due(exposure)))
        return renderer.finish(renderer.start(exposure, "rgba")).copy()

    def _stop_reading(self) -> None:
        """No thread may still be decoding when a source is closed or replaced."""
        self._streams.close()
        for texture in self._prepared.pyramids if self._prepared else ():
            texture.wait()
