"""A video's picture track, from frames to packets: BT.709, limited range, tagged as sRGB."""

import io
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import av
import numpy as np
from av.container import OutputContainer
from av.packet import PacketSideData, PktSideDataT

from duofold.media.outputs.encodings import KEY_INTERVAL, Encoding
from duofold.media.outputs.pipeline import Run, overlap
from duofold.media.outputs.source import Settings
from duofold.pixels import Pixels, planes_of

_TAGS = {"color_primaries": 1, "color_trc": 13, "colorspace": 1, "color_range": 1}
_BLOCK_ADDITIONAL = get_args(PktSideDataT).index("matroska_block_additional")
_ALPHA_ID = (1).to_bytes(8, "big")


class Track:
    """Takes planar YUV 4:2:0."""

    def __init__(self, container: OutputContainer, encoding: Encoding, settings: Settings) -> None:
        self.tick = 1 / Fraction(settings.fps).limit_denominator(1001)
        self._container, self._encoding, self._size = container, encoding, settings.size
        self._stream = self._add_stream(container)
        self._count = 0

    def write(self, runs: Iterable[Run], written: Callable[[int], None]) -> int:
        """Encode `runs` while this thread makes the next, and return the frames written.

        `written` is told each run's end, at a moment when it may write to the container too.
        """

        def encode(run: Run | None) -> int:
            if run is None:  # on this thread too, as glibc would not reuse its memory on another
                self._finish()
            else:
                self._add(run)
                written(run.end)
            return self._count

        return overlap(chain(runs, [None]), encode)

    def _add(self, run: Run) -> None:
        frame = self._frame(run.pixels)
        for index in range(run.start, run.end):
            frame.pts = index
            self._mux(self._stream.encode(frame))

    def _finish(self) -> None:
        self._mux(self._stream.encode(None))

    def _add_stream(self, container: OutputContainer) -> av.VideoStream:
        stream = container.add_stream(self._encoding.codec, 1 / self.tick, time_base=self.tick)
        assert isinstance(stream, av.VideoStream)
        self._set_up(stream.codec_context)
        return stream

    def _encoder(self) -> av.VideoCodecContext:
        codec = av.CodecContext.create(self._encoding.codec, "w")
        assert isinstance(codec, av.VideoCodecContext)
        return self._set_up(codec)

    def _set_up(self, codec: av.VideoCodecContext) -> av.VideoCodecContext:
        codec.width, codec.height = self._size
        codec.pix_fmt, codec.options = self._encoding.pixel_format, dict(self._encoding.options)
        codec.framerate, codec.time_base = 1 / self.tick, self.tick
        codec.thread_type = "SLICE" if self._encoding.sliced else "AUTO"
        codec.thread_count = self._encoding.threads
        for name, value in _TAGS.items():
            setattr(codec, name, value)
        return codec

    def _frame(self, planes: Pixels) -> av.VideoFrame:
        return self._tagged(av.VideoFrame.from_numpy_buffer(planes, "yuv420p"))

    def _tagged(self, frame: av.VideoFrame) -> av.VideoFrame:
        for name, value in _TAGS.items():
            setattr(frame, name, value)
        frame.time_base = self.tick
        return frame

    def _mux(self, packets: Iterable[av.Packet[Any]]) -> None:
        for packet in packets:
            packet.stream, packet.time_base, packet.duration = self._stream, self.tick, 1
            self._container.mux(packet)
            self._count += 1


class LayeredTrack(Track):
    """WebM with alpha, from planar YUVA. The alpha is a second VP9 picture, which rides on the colour's packets.

    FFmpeg would run both encoders at once, at 160 MB each for 1080p. Here they take turns, from one key frame to the
    next. Meanwhile the alpha waits in the file `scratch`, as the words that each frame changes.
    """

    def __init__(self, container: OutputContainer, encoding: Encoding, settings: Settings, scratch: Path) -> None:
        super().__init__(container, encoding, settings)
        self._scratch = scratch
        self._colour: av.VideoCodecContext | None = None
        self._waiting: list[av.Packet[Any]] = []
        # One picture follows the frames as they come, and the other as their alpha is encoded.
        self._latest = np.zeros(settings.size[0] * settings.size[1] // 4, np.uint32)
        self._alpha = np.full((settings.size[1] * 3 // 2, settings.size[0]), 128, np.uint8)
        planes_of(self._alpha, "yuv420p")[0][0][:] = 0

    def _add(self, run: Run) -> None:
        alpha, _ = planes_of(run.pixels, "yuva420p")[-1]
        frame, words = self._frame(run.pixels[: -len(alpha)]), _words(alpha)
        for index in range(run.start, run.end):
            self._colour = self._colour or self._encoder()
            frame.pts = index
            self._waiting += self._colour.encode(frame)
            changed = np.flatnonzero(words != self._latest).astype(np.uint32)
            self._latest[changed] = values = words[changed]
            with self._scratch.open("ab") as file:
                np.save(file, [changed, values])
            if len(self._waiting) == KEY_INTERVAL:
                self._finish()

    def _finish(self) -> None:
        """Write the frames that are waiting. With no lag, an encoder holds none back."""
        if not self._waiting:
            return
        self._colour = None
        encoder, frame, words = self._encoder(), self._frame(self._alpha), _words(self._alpha)
        with self._scratch.open("rb") as file:
            for packet in self._waiting:
                changed, values = np.load(file)
                words[changed], frame.pts = values, packet.pts
                (alpha,) = encoder.encode(frame)
                rider = PacketSideData(_BLOCK_ADDITIONAL, len(_ALPHA_ID) + alpha.size)  # type: ignore[call-arg]
                rider.update(_ALPHA_ID + bytes(alpha))
                packet.set_sidedata(rider)
                self._mux([packet])
        self._waiting.clear()
        self._scratch.unlink()

    def _add_stream(self, container: OutputContainer) -> av.VideoStream:
        """A stream that is made from a template opens no encoder of its own."""
        with av.open(io.BytesIO(), "w", "null") as unused:
            stream = container.add_stream_from_template(super()._add_stream(unused))
        self._set_up(stream.codec_context).pix_fmt = "yuva420p"
        return stream


def _words(plane: Pixels) -> np.ndarray[tuple[int], np.dtype[np.uint32]]:
    return plane.reshape(-1).view(np.uint32)
