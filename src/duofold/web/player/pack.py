"""The one binary format that Python sends to the browser: JSON that may hold float arrays and images.

    "duofold" | version (uint8) | length of the head (uint32) | head | images
    head = deflate(length of the JSON (uint32) | JSON | arrays)

An array or image that occurs twice is stored once. `static/pack.js` reads it.
"""

import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

_SIGNATURE = b"duofold"
_VERSION = 2  # raise it, here and in pack.js, when a release cannot play the last release's bundles


@dataclass(frozen=True)
class Encoded:
    """The bytes of a file that a browser decodes: an image, a video or a sound."""

    data: bytes
    media_type: str


class _Heap:
    def __init__(self) -> None:
        self.data = bytearray()
        self._offsets: dict[bytes, int] = {}

    def place(self, data: bytes) -> list[int]:
        if data not in self._offsets:
            self._offsets[data] = len(self.data)
            self.data += data
        return [self._offsets[data], len(data)]


def pack(tree: Any, linked: dict[Encoded, str] | None = None) -> bytes:
    """NumPy arrays in `tree` arrive as `Float32Array`s, and `Encoded` files as `Blob`s.

    With `linked`, each video and sound is given a file's name there, to be written beside the pack, and arrives as its
    address. A page under `default-src 'self'` may not play a `Blob`.
    """
    arrays, images = _Heap(), _Heap()

    def refer(value: Any) -> dict[str, Any]:
        if isinstance(value, Encoded):
            kind, _, extension = value.media_type.partition("/")
            if linked is not None and kind != "image":
                return {"$file": linked.setdefault(value, f"media-{len(linked) + 1}.{extension}")}
            return {"$image": [*images.place(value.data), value.media_type]}
        # Neighbours are alike, so their differences, sorted by byte, deflate to about half.
        words = np.ascontiguousarray(value, "<f4").ravel().view("<u4")
        steps = np.diff(words, prepend=np.uint32(0))
        return {"$floats": arrays.place(steps.view(np.uint8).reshape(-1, 4).T.tobytes())}

    text = json.dumps(tree, default=refer, separators=(",", ":"), allow_nan=False).encode()
    head = zlib.compress(_with_length(text) + arrays.data)
    return _SIGNATURE + bytes([_VERSION]) + _with_length(head) + images.data


def _with_length(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data
