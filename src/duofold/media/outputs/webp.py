"""Animated WebP, streamed: each frame is the rectangle that changed, encoded as a still."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from duofold.errors import DuofoldError
from duofold.media.outputs import stills
from duofold.media.outputs.patches import bounding_box, with_previous, words
from duofold.media.outputs.pipeline import Run, overlap, runs
from duofold.media.outputs.source import FrameSource, Settings
from duofold.pixels import Pixels

_OPTIONS: dict[str, dict[str, Any]] = {
    "draft": {"quality": 70, "method": 0},
    "standard": {"quality": 90, "method": 1},
    "high": {"quality": 97, "method": 3},
}
_BLOCK = 16  # rectangles follow the codec's blocks, so that what stands still is encoded alike in every frame
_ANIMATED, _HAS_ALPHA, _NO_BLENDING = 0x02, 0x10, 0x02
_LARGEST_FILE = 2**32 - 2


def write_webp(path: Path, settings: Settings, source: FrameSource) -> int:
    if settings.still:
        return stills.write_webp_still(path, settings, source)
    width, height = settings.size
    flags = _ANIMATED | (_HAS_ALPHA if settings.transparent else 0)

    def encode(pair: tuple[Run, Pixels | None]) -> tuple[bytes, int]:
        run, before = pair
        changed = np.ones((height, width), bool) if before is None else words(run.pixels) != words(before)
        rows, columns = bounding_box(changed, _BLOCK)
        patch = run.pixels[rows, columns]
        still = stills.encode(patch, settings, "WEBP", **_OPTIONS[settings.quality])
        # Rounding the ends, not the lengths, keeps the clock exact.
        length_ms = round(1000 * run.end / settings.fps) - round(1000 * run.start / settings.fps)
        head = _uint24(columns.start // 2, rows.start // 2, patch.shape[1] - 1, patch.shape[0] - 1, length_ms)
        picture = still[30:] if still[12:16] == b"VP8X" else still[12:]
        return _chunk(b"ANMF", head + bytes([_NO_BLENDING]) + picture), run.end

    with path.open("wb") as file:

        def append(result: tuple[bytes, int]) -> None:
            if file.tell() + len(result[0]) > _LARGEST_FILE:
                raise DuofoldError("a WebP file holds 4 GB at most; choose a smaller size, or .webm")
            file.write(result[0])

        file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", struct.pack("<I", flags) + _uint24(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(6)))  # a transparent canvas, looped for ever
        _, count = overlap(
            with_previous(runs(source.frames("rgba", settings))), encode, then=append, threads=source.budget.frames
        )
        length = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", length))
    return count


def _uint24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)
