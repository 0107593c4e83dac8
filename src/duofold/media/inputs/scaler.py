"""Decoded frames to upright sRGB at a given size, through one reused FFmpeg filter graph."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import av
import numpy as np
from av.filter import Graph
from numpy.typing import NDArray
from PIL import Image

from duofold.media.inputs import colour
from duofold.media.inputs.fitting import WHOLE, UnitRect

_TURNS = {1: [("transpose", "cclock")], 2: [("hflip", ""), ("vflip", "")], 3: [("transpose", "clock")]}


class Orientation(NamedTuple):
    """What makes a stored frame upright: a left-right mirror first, then anticlockwise quarter turns."""

    turns: int = 0
    mirrored: bool = False


class Scaler:
    """Shows `crop` (left, top, right, bottom, in fractions of the upright frame) at `size`."""

    def __init__(self, orientation: Orientation, size: tuple[int, int], crop: UnitRect = WHOLE) -> None:
        self._orientation, self._size, self._crop = orientation, size, crop
        self._format: tuple[object, ...] = ()
        self._graph: Graph

    def __call__(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        """(h, w, 4), whose rows may be padded."""
        tags = colour.CodePoints(frame.color_primaries, frame.color_trc)
        stored = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range, tags)
        if stored != self._format:
            self._graph, self._format = _graph(frame, self._filters(frame, tags)), stored
        self._graph.vpush(frame)
        pixels: NDArray[Any] = self._graph.vpull().to_ndarray()
        if tags.hdr:
            return colour.tone_map(pixels, tags)
        if tags.wide:
            return np.asarray(colour.from_wide_gamut(Image.fromarray(pixels), tags.primaries))
        return pixels

    def _filters(self, frame: av.VideoFrame, tags: colour.CodePoints) -> list[tuple[str, str]]:
        turns, mirrored = self._orientation
        left, top, right, bottom = self._crop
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
        filters += [("scale", f"{width}:{height}:flags=lanczos+full_chroma_int+full_chroma_inp")]
        if not (frame.format.is_rgb or frame.format.has_palette or tags.hdr):
            # Straight to RGB, swscale is either two levels dark or, asked to be exact, half as fast as these two steps.
            filters += [("format", "yuv444p"), ("scale", "flags=full_chroma_int")]
        filters += [("format", "rgb48le" if tags.hdr else "rgba")]
        return [*filters, *[("hflip", "")] * mirrored, *_TURNS.get(turns, [])]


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
