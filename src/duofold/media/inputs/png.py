"""The two kinds of PNG that Pillow does not know: colours given only by `cICP`, and Xcode's CgBI."""

import struct
import zlib
from collections.abc import Iterator
from io import SEEK_CUR, BytesIO

from PIL import Image

from duofold.media.inputs import files
from duofold.scene.in_memory import Input

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def is_cgbi(start: bytes) -> bool:
    return start.startswith(SIGNATURE) and start[12:16] == b"CgBI"


def code_points(source: Input) -> tuple[int, int] | None:
    """The primaries and the transfer function."""
    return next(((body[0], body[1]) for _, body in _chunks(source, {b"cICP"}, until=b"IDAT")), None)


def read_cgbi(source: Input, size: tuple[int, int]) -> Image.Image:
    """CgBI is a bare deflate stream of premultiplied BGRA, which this returns as RGBA."""
    chunks = list(_chunks(source, {b"IHDR", b"IDAT"}, until=b"IEND"))
    longest = (4 * size[0] + 8) * size[1]
    rows = zlib.decompressobj(-zlib.MAX_WBITS).decompress(b"".join(body for _, body in chunks[1:]), longest)
    standard = [chunks[0], (b"IDAT", zlib.compress(rows, 0)), (b"IEND", b"")]
    packed = (
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in standard
    )
    blue, green, red, alpha = Image.open(BytesIO(SIGNATURE + b"".join(packed))).convert("RGBA").split()
    return Image.merge("RGBa", (red, green, blue, alpha)).convert("RGBA")


def _chunks(source: Input, wanted: set[bytes], until: bytes) -> Iterator[tuple[bytes, bytes]]:
    with files.open_binary(source) as file:
        file.seek(len(SIGNATURE))
        while len(head := file.read(8)) == 8:
            length, name = struct.unpack(">I4s", head)
            if name == until:
                return
            if name in wanted:
                yield name, file.read(length)
            file.seek(4 if name in wanted else length + 4, SEEK_CUR)
