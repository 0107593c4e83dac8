"""A recording's sound, on the film's clock."""

from collections.abc import Generator
from fractions import Fraction
from itertools import chain as concatenate
from pathlib import Path

import av
from av.container import OutputContainer
from av.filter import Graph

from duofold.media.inputs.recording import Recording, open_container
from duofold.media.inputs.scaler import chain

RATE = 48_000
_BIT_RATE = 192_000


class Soundtrack:
    """Copies sound into `container` in step with the picture, and silence wherever the recording has none."""

    def __init__(self, container: OutputContainer, codec: str, source: Path) -> None:
        self._container = container
        stream = container.add_stream(codec, RATE, bit_rate=_BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        self._stream = stream
        self._samples = _samples(source)
        self._waiting = av.AudioFifo()
        self._written = 0

    def advance(self, time_s: Fraction) -> None:
        """Write the sound up to `time_s`."""
        count = round(time_s * RATE) - self._written
        while self._waiting.samples < count:
            self._waiting.write(next(self._samples, None) or _silence(count))
        if frame := self._waiting.read(count):
            frame.pts, frame.time_base = self._written, Fraction(1, RATE)
            self._written += count
            self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))

    def close(self) -> None:
        self._samples.close()


def _samples(path: Path) -> Generator[av.AudioFrame]:
    """Unbroken stereo from the time of the first shown frame: earlier sound is cut, and gaps are filled."""
    origin_s = Recording(path).origin_s
    with open_container(path) as container:
        stream = next(track for track in container.streams.audio if track.codec_context)
        frames = container.decode(stream)
        first = next(frames, None)
        if first is None:
            return
        graph = Graph()
        source = graph.add_abuffer(
            sample_rate=first.sample_rate, format=first.format.name, layout=first.layout.name, time_base=first.time_base
        )
        filters = [
            ("asetpts", f"PTS-({origin_s:.9f})/TB"),
            ("aresample", f"{RATE}:async=1:min_hard_comp=0.02:first_pts=0"),
            ("aformat", "sample_fmts=fltp:channel_layouts=stereo"),
            ("abuffersink", ""),
        ]
        chain(graph, source, filters)
        for frame in concatenate([first], frames, [None]):
            graph.push(frame)
            while True:
                try:
                    ready = graph.pull()
                except (av.BlockingIOError, av.EOFError):
                    break
                assert isinstance(ready, av.AudioFrame)
                ready.pts, ready.time_base = None, Fraction(1, RATE)
                yield ready


def _silence(count: int) -> av.AudioFrame:
    frame = av.AudioFrame("fltp", "stereo", count)
    frame.sample_rate, frame.time_base = RATE, Fraction(1, RATE)
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    return frame
