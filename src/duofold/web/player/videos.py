"""A page's recordings as H.264 in MP4, with each frame at the time that it had. `sound.py` has the rest."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from duofold.media.cores import CORES
from duofold.media.displays import Source
from duofold.media.inputs.filters import FilterChain
from duofold.media.outputs.encodings import Encoding
from duofold.media.outputs.pipeline import Run
from duofold.media.outputs.source import Settings
from duofold.media.outputs.tracks import Track
from duofold.media.outputs.video import muxing
from duofold.web.player.pack import Encoded

_TICK = Fraction(1, 90_000)
_SAME_TIME_S = 0.001  # a frame that starts at a trim's end is not part of it
_NOMINAL_FPS = 60  # for the H.264 level that the file declares
_TO_YUV = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp", "format=yuv420p"
# A seek decodes from the key frame before, and scrolling seeks all the time.
_SEEKABLE = {"x264-params": "keyint=30:bframes=0:rc-lookahead=0"}
_X264 = {
    "draft": {"preset": "ultrafast", "crf": "23"},
    "standard": {"preset": "veryfast", "crf": "21"},
    "high": {"preset": "veryfast", "crf": "14"},
}


class _VariableRateTrack(Track):
    """Each run is one frame, which lasts from its start to its end."""

    def _add_stream(self, container: av.container.OutputContainer) -> av.VideoStream:
        self.tick = _TICK
        stream = super()._add_stream(container)
        stream.codec_context.framerate = Fraction(_NOMINAL_FPS)
        return stream

    def _add(self, run: Run) -> None:
        super()._add(run._replace(length=1))


def write_video(
    path: Path,
    source: Source,
    from_s: float,
    to_s: float,
    size: tuple[int, int],
    quality: str,
    is_abandoned: Callable[[], bool] = bool,
) -> None:
    """Its time 0 is `from_s`, and it holds nothing from before that or after `to_s`."""
    encoding = Encoding("mp4", "libx264", "yuv420p", _X264[quality] | _SEEKABLE, "", min(CORES, 8), sliced=True)
    with muxing(path, "mp4", movflags="+faststart+write_colr") as container:
        runs = takewhile(lambda _: not is_abandoned(), _runs(source, from_s, to_s, size))
        _VariableRateTrack(container, encoding, Settings(size, _NOMINAL_FPS)).write(runs, lambda _: None)


def encode_video(source: Source, from_s: float, to_s: float, size: tuple[int, int], quality: str) -> Encoded:
    with TemporaryDirectory() as folder:
        write_video(path := Path(folder, "clip.mp4"), source, from_s, to_s, size, quality)
        return Encoded(path.read_bytes(), "video/mp4")


def _runs(source: Source, from_s: float, to_s: float, size: tuple[int, int]) -> Iterator[Run]:
    """The last frame comes again at the end, which gives the file its length."""
    to_yuv, start = None, 0
    for picture, until_s in source.pictures(from_s, size):
        frame = av.VideoFrame.from_ndarray(picture, "rgba")
        to_yuv = to_yuv or FilterChain(frame, _TO_YUV)
        planes = np.asarray(to_yuv(frame)[0].to_ndarray(), np.uint8)
        end = max(round((min(until_s, to_s) - from_s) / _TICK), start + 1)
        yield Run(planes, start, end - start)
        if until_s >= to_s - _SAME_TIME_S:
            yield Run(planes, end, 1)
            return
        start = end
