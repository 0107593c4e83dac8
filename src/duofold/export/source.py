"""A film as a writer's source of frames, and how it shares the machine with the encoder."""

from collections.abc import Callable, Iterator

from duofold.film import Film
from duofold.media.inputs.clips import SoundClip
from duofold.media.outputs.source import Budget, Settings
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.soundtrack import sound_clips
from duofold.scene.scene import Scene

Progress = Callable[[int, int], None]

_MOST_THREADS = 16  # the most that FFmpeg advises for one encoder
_PIXELS_IN_THREADS = 9 * 3840 * 2160


def settings_of(scene: Scene) -> Settings:
    return Settings(scene.size, scene.fps, scene.quality, scene.transparent, scene.is_still, scene.max_size)


class FilmSource:
    """A `FrameSource` that has `cores` for drawing and encoding together. The player's writer reads `film` itself."""

    def __init__(self, film: Film, cores: int, progress: Progress | None = None) -> None:
        self.film, self._scene, self._cores, self._progress = film, film.scene, cores, progress
        self.frame_count = film.frame_count

    @property
    def sound(self) -> tuple[SoundClip, ...]:
        return sound_clips(self.film.edit.film)

    @property
    def budget(self) -> Budget:
        """Half the cores, as more encoder threads would only wait for frames; all, where encoding sets the pace."""
        scene, decoding = self._scene, self.film.edit.film.has_recording
        slow_frames = self.film.renderer.is_software or decoding
        encoder_bound = not slow_frames or scene.loop or scene.hold > 1 or scene.transparent or scene.quality == "high"
        cores = min(self._cores if encoder_bound else (self._cores + 1) // 2, _MOST_THREADS)
        # Memory grows with the cores: a frame for each, less the one that a recording's decoder takes.
        fit = max(_PIXELS_IN_THREADS // (scene.size[0] * scene.size[1]), 2)
        return Budget(cores, max(min(self._cores - decoding, fit, _MOST_THREADS), 1))

    def frames(self, pixel_format: PixelFormat, settings: Settings) -> Iterator[Pixels]:
        self._show(settings)
        if (settings.size, settings.fps) == (self._scene.size, self._scene.fps):  # a trial would read them again
            self.film.unload_pictures()
        total = self.film.frame_count
        for done, frame in enumerate(self.film.frames(pixel_format, mapped=True), 1):
            if self._progress:
                self._progress(done, total)
            yield frame

    def thumbnails(self, settings: Settings) -> Iterator[Pixels]:
        self._show(settings, motion_blur=False)
        for frame in self.film.frames(mapped=True):
            if self._progress:
                self._progress(0, self.frame_count)
            yield frame

    def _show(self, settings: Settings, **changes: object) -> None:
        changes |= {"size": settings.size, "fps": settings.fps}
        scene = self._scene.but(**{name: new for name, new in changes.items() if new != getattr(self._scene, name)})
        if scene != self.film.scene:
            self.film.restyle(scene)
