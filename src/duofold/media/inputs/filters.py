"""A chain of FFmpeg filters, for video or for sound."""

from collections.abc import Iterable
from fractions import Fraction
from typing import cast

import av
from av.filter import Graph


class FilterChain[Frame: (av.VideoFrame, av.AudioFrame)]:
    """Takes frames in the format of `like`. Each of `filters` is written as for `ffmpeg -vf`: `name=arguments`."""

    def __init__(self, like: Frame, filters: Iterable[str]) -> None:
        if isinstance(like, av.VideoFrame):
            first, last = (
                (
                    f"buffer=video_size={like.width}x{like.height}:pix_fmt={like.format.name}:pixel_aspect=1"
                    f":time_base={like.time_base or Fraction(1)}:colorspace={like.colorspace}:range={like.color_range}"
                ),
                "buffersink",
            )
        else:
            first, last = (
                (
                    f"abuffer=sample_rate={like.sample_rate}:sample_fmt={like.format.name}"
                    f":channel_layout={like.layout.name}:time_base=1/{like.sample_rate}"
                ),
                "abuffersink",
            )
        self._graph = Graph()
        parts = (text.partition("=") for text in (first, *filters, last))
        self._graph.link_nodes(*(self._graph.add(name, arguments or None) for name, _, arguments in parts)).configure()

    def __call__(self, frame: Frame | None) -> list[Frame]:
        """The frames that are ready once `frame` is in. None ends the stream, and gives those that were held back."""
        self._graph.push(frame)
        ready: list[Frame] = []
        while True:
            try:
                ready.append(cast(Frame, self._graph.pull()))
            except av.BlockingIOError, av.EOFError:
                return ready
