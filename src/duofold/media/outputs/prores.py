"""A ProRes track. Every frame stands alone, so several are encoded at once, and a repeat is the same packet again."""

import threading
from collections.abc import Callable, Iterable

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from duofold.media.outputs.pipeline import Run, overlap
from duofold.media.outputs.tracks import Track

_WIDTH_BYTES = slice(16, 18)  # in a frame's header


class ProResTrack(Track):
    """Takes RGBA.

    prores_aw is several times as fast as prores_ks, but refuses an odd width. Such a frame is encoded a column wider,
    which takes the same macroblocks, and then its header is given the true width.
    """

    def write(self, runs: Iterable[Run], written: Callable[[int], None]) -> int:
        width, _ = self._size
        own = threading.local()

        def encode(run: Run) -> tuple[bytes, int, int]:
            if not hasattr(own, "encoder"):
                own.encoder, own.reformatter = self._encoder(), VideoReformatter()
                own.encoder.width, own.encoder.thread_count = width + width % 2, 1
            pixels = np.concatenate([run.pixels, run.pixels[:, -1:]], axis=1) if width % 2 else run.pixels
            frame = own.reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
                format=self._encoding.pixel_format,
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,
                threads=1,
            )
            frame.pts = run.start
            (packet,) = own.encoder.encode(self._tagged(frame))
            data = bytearray(packet)  # a copy, as the packet's buffer has room for the worst case
            data[_WIDTH_BYTES] = width.to_bytes(2, "big")
            return bytes(data), run.start, run.end

        def mux(encoded: tuple[bytes, int, int]) -> None:
            data, start, end = encoded
            for index in range(start, end):
                packet = av.Packet(data)
                packet.pts, packet.dts, packet.is_keyframe = index, index, True
                self._mux([packet])
            written(end)

        overlap(runs, encode, then=mux, threads=self._encoding.threads)
        return self._count

    def _add_stream(self, container: OutputContainer) -> av.VideoStream:
        """The stream's own encoder sees no frame and only describes the track, so it is one that takes any width."""
        stream = container.add_stream("prores_ks", 1 / self.tick, time_base=self.tick)
        self._set_up(stream.codec_context).thread_count = 1
        return stream
