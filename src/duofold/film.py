"""A scene's frames as NumPy arrays."""

from collections import Counter, deque
from collections.abc import Generator, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import groupby, islice, pairwise
from math import ceil
from typing import Any, Self, TypeVar

import numpy as np

from duofold.errors import DuofoldError
from duofold.graphics.frame_state import Pose
from duofold.graphics.readback import Sheet
from duofold.graphics.regions import covering, touched
from duofold.graphics.renderer import Renderer
from duofold.media.inputs.sources import fitting_of, open_displays
from duofold.model.timeline import SHUTTER, Moment, Timeline
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.frame_cache import Spool
from duofold.playback.prepared_scene import Production
from duofold.playback.video_textures import Cue, Feed, Tiles, cue_at
from duofold.scene.scene import Scene

BLUR_STEP_PX = 1.0  # the most that any part moves between two samples of an exposure
MOST_BLUR_SAMPLES = 48
_CANVAS_OPTIONS = ("size", "finish", "background")
Item = TypeVar("Item")


def _one_ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """Make each item on another thread while the last one is used."""
    with closing(items), ThreadPoolExecutor(1, "duofold-recording") as pool:
        coming: Future[list[Item]] = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield from made


class Film:
    """Draws a scene. Use it as a context manager, on the thread that draws its first frame."""

    def __init__(self, scene: Scene) -> None:
        with ExitStack() as opened:
            self.displays = opened.enter_context(open_displays(scene))
            self.production = Production(scene, self.displays)
            self._opened = opened.pop_all()
        self._closed = False
        self._feed = Feed()
        self._stills: dict[int, Future[list[tuple[int, int, Pixels]]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()
        self._closed, self._stills = True, {}
        vars(self).pop("renderer", None)

    @property
    def scene(self) -> Scene:
        return self.production.scene

    @property
    def timeline(self) -> Timeline:
        return self.production.timeline

    @property
    def blur_stack_bytes(self) -> int:
        return sum(screen.stack.nbytes for screen in self.production.screens)

    @cached_property
    def renderer(self) -> Renderer:
        """Started on first use. Still pictures are scaled and blurred on another thread until a frame needs them."""
        if self._closed:
            raise DuofoldError("this Film is closed; draw its frames inside its `with` block")
        pool = self._opened.enter_context(ThreadPoolExecutor(1, "duofold-stills"))
        self._stills = {
            screen.displays[0]: pool.submit(lambda one: list(one.stack.tiles(one.picture(0))), screen)
            for screen in self.production.screens
            if not screen.source.moving
        }
        pool.shutdown(wait=False)
        renderer = Renderer(self.scene.size, self.production.kit, self.production.ground)
        self._opened.callback(renderer.close)
        for screen in self.production.screens:
            renderer.add_stack(screen.displays, screen.stack)
        # A driver finishes compiling a program when it first draws with it.
        renderer.draw(self._poses(self._moments(self.timeline.frame_times()[0])[:1]), ())
        return renderer

    def unload_pictures(self) -> None:
        """Keep still pictures in the renderer alone, so that an encoder can have their memory."""
        self._write({})
        for screen in self.production.screens:
            screen.source.unload()

    def restyle(self, scene: Scene) -> None:
        """Draw `scene` from now on. The pictures and their blur stacks are kept if it shows them as the last did."""
        wait(self._stills.values())  # they read the old pictures
        old = self.production
        refitted = fitting_of(scene) != fitting_of(old.scene)
        displays = self._opened.enter_context(open_displays(scene)) if refitted else self.displays
        new = Production(scene, displays)
        if refitted:
            self.displays.close()
            self.displays = displays
        same = not refitted and all(getattr(old.scene, name) == getattr(scene, name) for name in _CANVAS_OPTIONS)
        if same and all(a.stack.fits_like(b.stack) for a, b in zip(old.screens, new.screens, strict=True)):
            new.screens = old.screens
        elif "renderer" in vars(self):
            vars(self).pop("renderer").close()
            self._feed = Feed()
        self.production = new

    def frame(self, time_s: float) -> Pixels:
        """The frame at `time_s`: (height, width, 4) with straight alpha, top row first."""
        return self.draw(self._poses(self._moments(time_s)), time_s)

    def draw(self, poses: Sequence[Pose], time_s: float = 0.0) -> Pixels:
        """The mean of `poses`, with the pictures as they are at `time_s`."""
        self._write(self._feed.tiles(self.production, cue_at(self.production, poses, time_s)))
        return self._whole(poses, "rgba")

    def frames(self, pixel_format: PixelFormat = "rgba", *, lent: bool = False) -> Iterator[Pixels]:
        """Every frame in turn. A frame that repeats the one before is the same array object.

        "yuv420p" is one (height · 3/2, width) array, in limited-range BT.709, and "yuva420p" has the alpha below that.
        Frames that are `lent` are not copied out of the driver's memory: they are read-only, and should be let go soon.
        """
        if self.scene.is_still and pixel_format == "rgba":
            yield from map(self.frame, self.timeline.frame_times())
            return
        for new in self._changes(pixel_format):
            if new is not None:
                frame = new if lent else new.copy()
            yield frame

    def _changes(self, pixel_format: PixelFormat) -> Iterator[Pixels | None]:
        """Each frame, or None where it repeats the last. A pose that returns later is drawn only once."""
        renderer = self.renderer
        times = self.timeline.frame_times()
        exposures = [self._moments(time_s) for time_s in times]
        keys = [self._key(moments) for moments in exposures]
        moving = any(screen.source.moving for screen in self.production.screens)
        returns: Counter[Hashable] = Counter(() if moving else (key for key, _ in groupby(keys)))
        queue: deque[tuple[Hashable, Sheet | Pixels | None]] = deque()

        def cues() -> Generator[tuple[Hashable, Cue | None], None, None]:
            cue: Cue | None = None
            for (last_key, key), time_s, moments in zip(pairwise([None, *keys]), times, exposures, strict=True):
                last: Cue | None = cue if key == last_key else None
                cue = cue_at(self.production, last.poses if last else self._poses(moments), time_s)
                repeats = last is not None and all(
                    picture is last.pictures[index] for index, picture in cue.pictures.items()
                )
                yield key, None if repeats else cue

        def blurred() -> Generator[tuple[Hashable, Sequence[Pose], Tiles], None, None]:
            feed = Feed()  # its own, as it runs ahead of what has been written
            with closing(_one_ahead(cues()) if moving else cues()) as decoded:
                for key, cue in decoded:
                    yield (key, cue.poses, feed.tiles(self.production, cue)) if cue else (key, (), {})

        spool, self._feed = Spool(lambda: self._whole([], pixel_format), pixel_format), Feed()
        with closing(spool), closing(_one_ahead(blurred()) if moving else blurred()) as coming:

            def take() -> Pixels | None:
                key, job = queue.popleft()
                if not isinstance(job, Sheet):
                    return job
                frame = renderer.finish(job)
                if returns[key] > 1 and key not in spool:
                    spool.keep(key, frame, covering(job.reach, job.reach))
                return frame

            for key, poses, tiles in coming:
                if not poses:
                    queue.append((key, None))
                elif key in spool:
                    queue.append((key, spool.fetch(key)))
                else:
                    self._write(tiles)
                    queue.append((key, renderer.start(poses, touched(poses, self.scene.size), pixel_format)))
                if len(queue) > renderer.in_flight:
                    yield take()
            while queue:
                yield take()

    def _key(self, moments: tuple[Moment, ...]) -> tuple[Any, ...]:
        """Equal for two frames that show the same, whichever way the motion runs."""
        follows_fold = self.production.shot.follows_fold
        return tuple(sorted(moment.fold_deg if follows_fold else moment for moment in moments))

    def _moments(self, time_s: float) -> tuple[Moment, ...]:
        """What a frame is exposed to: one moment, or with motion blur enough of them that no steps show."""
        samples, shutter_s = 1, SHUTTER / self.scene.fps
        if self.scene.motion_blur:
            ends = self._poses([self.timeline.at(time_s + side * shutter_s) for side in (-0.5, 0, 0.5)])
            places = np.array([pose.camera.pixels(pose.outline, self.scene.size) for pose in ends])
            travel = np.linalg.norm(np.diff(places, axis=0), axis=2).sum(axis=0).max()
            samples = max(ceil(min(MOST_BLUR_SAMPLES, travel / BLUR_STEP_PX)), 1)
        return tuple(sorted(self.timeline.at(time_s + ((i + 0.5) / samples - 0.5) * shutter_s) for i in range(samples)))

    def _poses(self, moments: Sequence[Moment]) -> list[Pose]:
        return [self.production.poser.pose(moment) for moment in moments]

    def _write(self, tiles: Tiles) -> None:
        """Write `tiles`, and the still pictures' if they are not in the renderer yet."""
        renderer = self.renderer
        for display, made in self._stills.items():
            renderer.write_tiles(display, made.result())
        self._stills = {}
        for display, some in tiles.items():
            renderer.write_tiles(display, some)

    def _whole(self, poses: Sequence[Pose], pixel_format: PixelFormat) -> Pixels:
        return self.renderer.finish(self.renderer.start(poses, (self.renderer.whole,), pixel_format)).copy()
