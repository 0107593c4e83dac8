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
from duofold.media.displays import Displays
from duofold.media.scene_file import SceneLike, as_scene
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.editing import Edit
from duofold.playback.memory import return_freed_memory
from duofold.playback.prepared_film import PreparedFilm
from duofold.playback.prepared_scene import Exposure, PreparedScene
from duofold.playback.scheduler import draw_frames
from duofold.playback.video_textures import update_textures
from duofold.scene.timeline import Timeline
from duofold.scene.variants import chosen_variant


class Film:
    """Draws a scene. Use it as a context manager, from one thread at a time."""

    def __init__(self, scene: SceneLike) -> None:
        self._edit: Edit | None = None
        self._renderer: Renderer | None = None
        self._streams = ExitStack()
        self.restyle(scene)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop_reading()
        if self._edit:
            self._edit.film.close()
        was_drawn, self._edit, self._renderer = bool(self._renderer), None, None
        if was_drawn:
            free_unused()

    @property
    def edit(self) -> Edit:
        if self._edit is None:
            raise DuofoldError("this Film is closed; draw its frames inside its `with` block")
        return self._edit

    @property
    def duration(self) -> float:
        """In seconds."""
        return self.edit.film.length_s

    @property
    def frame_count(self) -> int:
        return len(self.frame_times())

    def frame_times(self) -> list[float]:
        return self.edit.film.frame_times()

    @property
    def prepared(self) -> PreparedScene:
        """The first shot."""
        return self.edit.film.shots[0].prepared

    @property
    def displays(self) -> Displays:
        return self.prepared.displays

    @property
    def timeline(self) -> Timeline:
        return self.prepared.timeline

    @property
    def blur_stack_bytes(self) -> int:
        """Of the blur pyramids that the first frame reads."""
        state = self._first_sample.state
        return sum(texture.pyramid_at(state, self.scene.size).nbytes for texture in set(self.prepared.pyramids))

    @property
    def _first_sample(self) -> Sample[PreparedScene]:
        return self.edit.exposure(self.frame_times()[0])[0]

    @property
    def renderer(self) -> Renderer:
        """Started on first use. Still pictures are scaled on another thread meanwhile."""
        if self._renderer is None:
            pool = ThreadPoolExecutor(1, "duofold-stills")
            for texture in self._first_sample.textures.pyramids:
                texture.preload(pool, self._first_sample.state, self.scene.size)
            pool.shutdown(wait=False)
            self._renderer = (LlvmpipeRenderer if driver().is_llvmpipe else Renderer)(self.scene.size)
            self._renderer.warm_up(self._first_sample)
        return self._renderer

    def restyle(self, scene: SceneLike) -> None:
        """Draw `scene` from now on. Whatever its changed options do not invalidate is kept."""
        self._stop_reading()
        scene, old = chosen_variant(as_scene(scene)), self._edit.film if self._edit else None
        self._edit = Edit(PreparedFilm(scene, old))
        if old and old.scene.size != scene.size:
            self._renderer = None
        self.scene = scene

    def unload_pictures(self) -> None:
        """Free decoded pictures for an encoder's sake. The first shot's stay in textures; the others load in turn."""
        _ = self.renderer
        for texture in self.prepared.pyramids:
            texture.load(self._first_sample.state, self.scene.size)
        for texture in self.prepared.pyramids:
            texture.source.unload()
        for index in range(1, len(self.edit.film.shots)):
            self.edit.film.release(index, keeping=0)
        return_freed_memory()

    def frame(self, time_s: float) -> Pixels:
        """The frame at `time_s`: (height, width, 4) with straight alpha, top row first. The first and last hold."""
        return self._drawn(self.edit.exposure(min(max(time_s, 0.0), self.duration)))

    def draw(self, state: FrameState, draws: tuple[Draw, ...] | None = None) -> Pixels:
        """One state, or only some `draws` of it."""
        return self._drawn((Sample(state, self.prepared, draws=draws),))

    def frames(self, pixel_format: PixelFormat = "rgba", *, mapped: bool = False) -> Iterator[Pixels]:
        """Every frame in turn, laid out as `duofold.pixels` says. One that repeats the last is the same array object.

        `mapped` frames point into the driver's memory: they are read-only, and holding one keeps its buffer in use.
        """
        times, last = self.frame_times(), None
        frames = draw_frames(self.renderer, self.edit.exposure, times, pixel_format)
        self._streams.enter_context(closing(frames))
        film, passed = self.edit.film, 0
        for time_s in times:
            if (frame := next(frames, None)) is None:
                raise DuofoldError("this Film was closed or restyled while its frames were being read")
            # A shot is done with once the transition out of it has ended.
            while (after := film.shots[passed + 1 : passed + 2]) and after[0].start_s + after[0].transition_s < time_s:
                film.release(passed, keeping=passed + 1)
                return_freed_memory()
                passed += 1
            if frame is not last:
                last, given = frame, frame if mapped else frame.copy()
            yield given
        frames.close()

    def _drawn(self, exposure: Exposure) -> Pixels:
        renderer = self.renderer
        update_textures(exposure, renderer)
        return renderer.finish(renderer.start(exposure, "rgba")).result().copy()

    def _stop_reading(self) -> None:
        """No thread may still be decoding when a source is closed or replaced."""
        self._streams.close()
        for texture in self.prepared.pyramids if self._edit and self._renderer else ():
            texture.wait()
