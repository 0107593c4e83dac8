"""Which frames to draw, and when. This thread decodes and prepares a frame while the driver works on earlier ones."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import groupby

from duofold.graphics.readback import ReadbackBuffer
from duofold.graphics.renderer import Renderer
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.frame_cache import FrameCache
from duofold.playback.prepared_scene import Exposure
from duofold.playback.video_textures import update_textures

Job = Future[ReadbackBuffer] | Pixels | None  # a frame to be drawn, one from the cache, or a repeat of the last


def draw_frames(
    renderer: Renderer, exposure_at: Callable[[float], Exposure], times: Sequence[float], pixel_format: PixelFormat
) -> Generator[Pixels]:
    """The frame at each time, mapped. One that repeats the last is the same array, and one that returns is cached."""

    @cache
    def showings() -> Counter[int]:
        return Counter(hash(exposure) for exposure, _ in groupby(map(exposure_at, times)))

    with closing(FrameCache(renderer.whole, pixel_format)) as frame_cache:
        started = _started(renderer, map(exposure_at, times), pixel_format, frame_cache)
        finishing = (
            (exposure, renderer.finish(job) if isinstance(job, Future) else job)
            for exposure, job in _delayed(started, renderer.in_flight)
        )
        for exposure, result in _delayed(finishing, 1):
            if isinstance(result, Future):
                returns, frame = showings()[hash(exposure)] > 1, result.result()
                if returns:
                    frame_cache.keep(exposure, frame, renderer.dirty_region(exposure))
            elif result is not None:
                frame = result
            yield frame


def _started(
    renderer: Renderer, exposures: Iterable[Exposure], pixel_format: PixelFormat, frame_cache: FrameCache
) -> Iterator[tuple[Exposure, Job]]:
    shown: object = None
    for exposure, repeats in groupby(exposures):
        job: Job = frame_cache.fetch(exposure)
        if job is None:
            # A recording may show one frame at many times.
            samples = [sample._replace(state=replace(sample.state, picture_times=())) for sample in exposure]
            revisions = [(texture, texture.revision) for texture in update_textures(exposure, renderer)]
            if shown != (shown := (samples, revisions)):
                job = renderer.start(exposure, pixel_format)
        else:
            shown = None
        for _ in repeats:
            yield exposure, job
            job = None


def _delayed[Item](items: Iterable[Item], count: int) -> Iterator[Item]:
    """Each item once `count` more have been made."""
    queue: deque[Item] = deque()
    for item in items:
        queue.append(item)
        if len(queue) > count:
            yield queue.popleft()
    while queue:
        yield queue.popleft()
