"""Which frames to draw, and when. Decoding, drawing and reading back each work on a different frame."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from duofold.graphics.context import on_gl_thread
from duofold.graphics.readback import ReadbackBuffer
from duofold.graphics.renderer import Renderer
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.frame_cache import FrameCache
from duofold.playback.prepared_scene import Exposure
from duofold.playback.video_textures import Updates, fetch_pictures, write_pictures

Item = TypeVar("Item")
Stream = Generator[Item, None, None]


def draw_frames(
    renderer: Renderer, exposure_at: Callable[[float], Exposure], times: Sequence[float], pixel_format: PixelFormat
) -> Stream[Pixels]:
    """The frame at each time, mapped. One that repeats the last is the same array, and one that returns is cached."""
    showings: Counter[int] = Counter()
    has_video = False
    for exposure, _ in groupby(map(exposure_at, times)):
        showings[hash(exposure)] += 1
        has_video = has_video or any(time_s is not None for time_s in exposure[0].state.picture_times)
    jobs = _fetched(map(exposure_at, times), renderer, has_video)
    jobs = _one_ahead(jobs) if has_video else jobs
    queue: deque[tuple[Exposure, ReadbackBuffer | Pixels | None]] = deque()

    with closing(FrameCache(renderer.whole, pixel_format)) as cache, closing(jobs):

        def finished(leaving: int) -> Stream[Pixels | None]:
            while len(queue) > leaving:
                exposure, job = queue.popleft()
                if not isinstance(job, ReadbackBuffer):
                    yield job
                    continue
                frame = renderer.finish(job)
                if showings[hash(exposure)] > 1:
                    cache.keep(exposure, frame, job.dirty)
                yield frame

        @on_gl_thread  # both in one call, since waking that thread takes as long as a GPU's frame
        def advance(exposure: Exposure, cached: Pixels | None) -> list[Pixels | None]:
            queue.append((exposure, renderer.start(exposure, pixel_format) if exposure and cached is None else cached))
            return list(finished(renderer.in_flight))

        def changes() -> Stream[Pixels | None]:
            for exposure, updates in jobs:
                if (cached := cache.fetch(exposure) if exposure else None) is None:
                    write_pictures(updates)
                yield from advance(exposure, cached)
            yield from finished(0)

        for new in changes():
            if new is not None:
                frame = new
            yield frame


def _fetched(exposures: Iterable[Exposure], renderer: Renderer, is_ahead: bool) -> Stream[tuple[Exposure, Updates]]:
    """Each exposure with what its textures must hold. It is empty where the frame repeats the last."""
    last_samples: object = None
    last_pictures: Sequence[object] = ()
    for exposure in exposures:
        # A recording may show one frame at many times.
        samples = [sample._replace(state=replace(sample.state, picture_times=())) for sample in exposure]
        updates = fetch_pictures(exposure, renderer, is_ahead=is_ahead)
        pictures = [update.picture for some in updates.values() for update in some]
        repeats = samples == last_samples and list(map(id, pictures)) == list(map(id, last_pictures))
        last_samples, last_pictures = samples, pictures
        yield ((), {}) if repeats else (exposure, updates)


def _one_ahead(items: Stream[Item]) -> Stream[Item]:
    """Make each item on another thread while the last one is used. Closing waits for that thread."""
    with closing(items), ThreadPoolExecutor(1, "duofold-recording") as pool:
        coming: Future[list[Item]] = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield from made
