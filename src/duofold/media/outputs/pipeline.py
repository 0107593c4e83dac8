"""Frames on their way from the renderer to an encoder."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from duofold.pixels import Pixels

QUEUE = 4  # frames that may wait for an encoder


class Run(NamedTuple):
    """One picture, shown for `length` frames from frame `start`."""

    pixels: Pixels
    start: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length


def runs(frames: Iterable[Pixels], longest: int | None = None) -> Iterator[Run]:
    """The renderer marks a repeated frame by yielding the same array again."""
    run = None
    for index, pixels in enumerate(frames):
        if run and pixels is run.pixels and run.length != longest:
            run = run._replace(length=run.length + 1)
            continue
        if run:
            yield run
        run = Run(pixels, index, 1)
    if run:
        yield run


def overlap[Item, Result](
    items: Iterable[Item],
    work: Callable[[Item], Result],
    *,
    then: Callable[[Result], object] = lambda _: None,
    threads: int = 1,
) -> Result:
    """Run `work` in the background while this thread makes the next items, and pass each result to `then` in order.

    Returns the last result. However it ends, no work is still running afterwards.
    """
    pool = ThreadPoolExecutor(threads, "duofold-encoder")
    try:
        for result in pool.map(work, items, buffersize=max(QUEUE, threads + 2) - 1):
            then(result)
        return result
    finally:
        pool.shutdown(cancel_futures=True)
