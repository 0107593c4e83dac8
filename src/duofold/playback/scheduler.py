"""Which frames to draw, and when. Decoding, blurring, drawing and reading back each work on a different frame."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from duofold.graphics.readback import ReadbackBuffer
from duofold.graphics.renderer import Renderer
from duofold.pixels import PixelFormat, Pixels
from duofold.playback.frame_cache import FrameCache
from duofold.playback.prepared_scene import Exposure
from duofold.playback.video_textures import Pictures, Tiles, VideoTextures, pictures_due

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
    ahead = _one_ahead if has_video else _in_step
    jobs = ahead(_blurred(ahead(_decoded(map(exposure_at, times)))))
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

        def changes() -> Stream[Pixels | None]:
            for exposure, tiles in jobs:
                write_textures(exposure, tiles)
                job = cache.fetch(exposure) if exposure else None
                queue.append((exposure, renderer.start(exposure, pixel_format) if exposure and job is None else job))
                yield from finished(renderer.in_flight)
            yield from finished(0)

        for new in changes():
            if new is not None:
                frame = new
            yield frame


def write_textures(exposure: Exposure, tiles: Tiles) -> None:
    for sample in exposure:
        for texture in sample.textures.pyramids:
            texture.load()
    for texture, some in tiles.items():
        texture.write(some)


def _decoded(exposures: Iterable[Exposure]) -> Stream[tuple[Exposure, Pictures]]:
    """Each exposure with its recordings' frames. It is empty where the frame repeats the last."""
    last: tuple[object, Pictures] = None, {}
    for exposure in exposures:
        pictures = pictures_due(exposure)
        # A recording may show one frame at many times.
        rest = [sample._replace(state=replace(sample.state, picture_times=())) for sample in exposure]
        repeats = rest == last[0] and all(picture is last[1].get(texture) for texture, picture in pictures.items())
        last = rest, pictures
        yield ((), {}) if repeats else (exposure, pictures)


def _blurred(decoded: Stream[tuple[Exposure, Pictures]]) -> Stream[tuple[Exposure, Tiles]]:
    videos = VideoTextures()
    with closing(decoded):
        for exposure, pictures in decoded:
            yield exposure, videos.tiles(exposure, pictures) if pictures else {}


def _in_step(items: Stream[Item]) -> Stream[Item]:
    return items


def _one_ahead(items: Stream[Item]) -> Stream[Item]:
    """Make each item on another thread while the last one is used. Closing waits for that thread."""
    with closing(items), ThreadPoolExecutor(1, "duofold-recording") as pool:
        coming: Future[list[Item]] = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield from made
