"""An animation's frames as the rectangles that changed, which can be encoded on any thread and in any order."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from duofold.media.outputs.pipeline import Run
from duofold.pixels import Pixels

Words = NDArray[np.uint32]


def words(pixels: Pixels) -> Words:
    """(h, w, 4) as one number a pixel, with red in the low byte."""
    return pixels.view("<u4")[..., 0]


def with_previous(runs: Iterable[Run]) -> Iterator[tuple[Run, Pixels | None]]:
    before = None
    for run in runs:
        yield run, before
        before = run.pixels


def bounding_box(mask: NDArray[np.bool_], block: int = 1) -> tuple[slice, slice]:
    """The rows and columns that hold all of `mask`, in whole blocks. An empty mask gives the first block."""

    def span(flags: NDArray[np.bool_]) -> slice:
        found = np.flatnonzero(flags) // block
        return slice(int(found[0]) * block, int(found[-1] + 1) * block) if len(found) else slice(0, block)

    rows = span(np.asarray(mask.any(axis=1)))
    return rows, span(np.asarray(mask[rows].any(axis=0)))
