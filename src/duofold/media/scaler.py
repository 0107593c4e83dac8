"""Decoded frames to upright sRGB at a given size, through one reused FFmpeg filter graph."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, cast

import av
import numpy as np
from av.filter import Graph
from numpy.typing import NDArray
from PIL import Image

from duofold.media import colour
from duofold.media.fitting import WHOLE, Box

_TURNS = {1: [("transpose", "cclock")], 2: [("hflip", ""), ("vflip", "")], 3: [("transpose", "clock")]}


class Orientation(NamedTuple):
    """What makes a stored frame upright: a left-right mirror first, then anticlockwise quarter turns."""

    turns: int = 0
    mirrored: bool = False


class Scaler:
    """Shows `box` (left, top, right, bottom, as shares of the upright frame) at `size`."""

    def __init__(self, orientation: Orientation, size: tuple[int, int], box: Box = WHOLE) -> None:
        self._orientation, self._size, self._box = orientation, size, box
        self._kind: tuple[object, ...] = ()
        self._graph: Graph

    def __call__(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        """(h, w, 4), whose rows may be padded."""
        tags = colour.CodePoints(frame.color_primaries, frame.color_trc)
        kind = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range, tags)
        if kind != self._kind:
            self._graph, self._kind = _graph(frame, self._filters(frame, tags)), kind
        pixels = _run(self._graph, frame)
        if tags.wide and not tags.hdr:
            return np.asarray(colour.from_wide_gamut(Image.fromarray(pixels), tags.primaries))
        return pixels

    def _filters(self, frame: av.VideoFrame, tags: colour.CodePoints) -> list[tuple[str, str]]:
        turns, mirrored = self._orientation
        left, top, right, bottom = self._box
        for _ in range(turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        if mirrored:
            left, right = 1 - right, 1 - left
        # Cropping only moves pointers, but must start on a chroma sample.
        x, y = (2 * int(start * side / 2 + 0.25) for start, side in ((left, frame.width), (top, frame.height)))
        kept = max(1, round((right - left) * frame.width)), max(1, round((bottom - top) * frame.height))
        width, height = self._size[:: -1 if turns % 2 else 1]
        filters = [("crop", f"{kept[0]}:{kept[1]}:{x}:{y}:exact=1")]
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            filters += [("format", "gbrap"), ("premultiply", "inplace=1"), ("format", "gbrp")]
        filters += [("scale", f"{width}:{height}:flags=lanczos+full_chroma_int+accurate_rnd")]
        if tags.hdr:  # after shrinking, since it costs far more a pixel
            filters += [("format", "rgba64le"), *colour.tone_mapping(tags)]
        return [*filters, ("format", "rgba"), *[("hflip", "")] * mirrored, *_TURNS.get(turns, [])]


def tone_map(pixels: NDArray[np.uint8], tags: colour.CodePoints) -> NDArray[np.uint8]:
    """An HDR still, (h, w, 3), as sRGB."""
    frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
    return _run(_graph(frame, [*colour.tone_mapping(tags), ("format", "rgb24")]), frame)


def chain(graph: Graph, source: av.filter.context.FilterContext, filters: Iterable[tuple[str, str]]) -> Graph:
    graph.link_nodes(source, *(graph.add(name, arguments or None) for name, arguments in filters)).configure()
    return graph


def _graph(frame: av.VideoFrame, filters: list[tuple[str, str]]) -> Graph:
    graph = Graph()
    source = graph.add(
        "buffer",
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:pixel_aspect=1"
        f":time_base={frame.time_base or Fraction(1)}:colorspace={frame.colorspace}:range={frame.color_range}",
    )
    return chain(graph, source, [*filters, ("buffersink", "")])


def _run(graph: Graph, frame: av.VideoFrame) -> NDArray[np.uint8]:
    graph.vpush(frame)
    return cast(NDArray[np.uint8], graph.vpull().to_ndarray())
