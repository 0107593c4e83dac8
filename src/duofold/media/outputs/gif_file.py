"""The GIF89a file: one palette, then each frame as a patch. FFmpeg does the LZW compression."""

import struct
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from duofold.media.outputs.palette import CLEAR, OPAQUE, Palette
from duofold.media.outputs.patches import bounding_box, with_previous, words
from duofold.media.outputs.pipeline import Run, overlap, runs
from duofold.media.outputs.source import Settings
from duofold.pixels import Pixels

_GLOBAL_PALETTE = 0xF7  # of 256 colours, with 8 bits a channel
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_GRAPHIC_CONTROL, _IMAGE, _TRAILER = b"\x21\xf9\x04", b"\x2c", b"\x3b"
_HAS_TRANSPARENCY, _KEEP, _ERASE = 1, 1 << 2, 2 << 2
_HEADER_BYTES, _FRAME_HEADER_BYTES = 13 + 3 * 256, 18


def encode_gif(path: Path, settings: Settings, frames: Iterable[Pixels], palette: Palette, threads: int) -> int:
    """An opaque film's patch lies over the frame before. A transparent film's is all that shows, and is then erased."""
    delay, flags = round(100 / settings.fps), _HAS_TRANSPARENCY | (_ERASE if settings.transparent else _KEEP)

    def encode(pair: tuple[Run, Pixels | None]) -> tuple[bytes, int]:
        run, previous = pair
        now = words(run.pixels)
        before = None if previous is None or settings.transparent else words(previous)
        drawn = now >= OPAQUE if before is None else now != before
        rows, columns = box = bounding_box(drawn)
        patch = palette.dither(now[box], rows.start, columns.start)
        shown = drawn[box] if before is None else patch != palette.dither(before[box], rows.start, columns.start)
        patch |= shown.view(np.uint8) - 1  # CLEAR, which is all ones, elsewhere
        head = _GRAPHIC_CONTROL + struct.pack("<BHBx", flags, run.length * delay, CLEAR)
        head += _IMAGE + struct.pack("<4Hx", columns.start, rows.start, patch.shape[1], patch.shape[0])
        return head + _compress(patch), run.end

    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBBx", *settings.size, _GLOBAL_PALETTE, CLEAR))
        file.write(palette.colours.astype(np.uint8).tobytes().ljust(3 * 256, b"\0") + _LOOP_FOR_EVER)
        _, count = overlap(with_previous(runs(frames)), encode, then=lambda done: file.write(done[0]), threads=threads)
        file.write(_TRAILER)
    return count


def _compress(entries: Pixels) -> bytes:
    """The image data of a GIF that holds `entries` alone. Its palette is opaque, so FFmpeg crops nothing."""
    codec = av.CodecContext.create("gif", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.height, codec.width = entries.shape
    codec.pix_fmt, codec.time_base = "pal8", Fraction(1, 100)
    (packet,) = codec.encode(av.VideoFrame.from_ndarray((entries, np.full((256, 4), 255, np.uint8)), "pal8"))
    data = bytes(packet)
    return data[data.index(_GRAPHIC_CONTROL, _HEADER_BYTES) + _FRAME_HEADER_BYTES :]
