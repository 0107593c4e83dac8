"""Pictures and recordings that a Python program gives as objects, where a scene otherwise holds a file's path."""

import hashlib
import io
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import core_schema
lazy import numpy as np
lazy from numpy.typing import NDArray
lazy from PIL import Image, ImageOps

type Content = bytes | Image.Image  # an alias, since a dataclass evaluates its annotations and would load Pillow


@dataclass(frozen=True)
class InMemory:
    """A private copy of a file's bytes or of a Pillow image. Two are equal if their contents are."""

    content: Content = field(compare=False, repr=False)
    digest: bytes = field(repr=False)
    name: str = field(compare=False)

    @property
    def stem(self) -> str:
        """What an output is named after, as it is after a file's stem."""
        return "picture"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """One opaque value, whose JSON is its name."""
        return core_schema.is_instance_schema(cls, serialization=core_schema.to_string_ser_schema())


Input = Path | InMemory
type InputLike = str | os.PathLike[str] | bytes | InMemory | Image.Image | NDArray[Any]


def is_in_memory(value: object) -> bool:
    """Whether `parse_input` makes an `InMemory` of `value`."""
    pillow = sys.modules.get("PIL.Image")  # there is no image unless Pillow has been imported
    kinds = (InMemory, bytes, bytearray, memoryview, io.BytesIO, *([pillow.Image] if pillow else []))
    return isinstance(value, kinds) or hasattr(value, "__array__")


def parse_input(value: Any) -> Input:
    """A path, or a copy of a Pillow image, an array or a file's bytes. Anything else raises `ValueError`."""
    if isinstance(value, InMemory):
        return value
    if isinstance(value, str | os.PathLike):
        return Path(value)
    if not is_in_memory(value):
        raise ValueError("give a file's path, a Pillow image, a NumPy array or a file's bytes")
    if isinstance(value, bytes | bytearray | memoryview | io.BytesIO):
        data = value.getvalue() if isinstance(value, io.BytesIO) else bytes(value)
        return InMemory(data, hashlib.sha256(data).digest(), f"the {len(data)}-byte input")
    kind = "image" if isinstance(value, Image.Image) else "array"
    try:
        image = ImageOps.exif_transpose(value) if kind == "image" else _image_of_array(value)
    except (OSError, SyntaxError) as error:  # Pillow reads an image's file on first use
        raise ValueError(f"its pixels cannot be read ({error})") from None
    if not image.width or not image.height:
        raise ValueError("it has no pixels")
    digest = hashlib.sha256(repr((image.mode, image.size, image.getpalette(None), image.info)).encode())
    digest.update(image.tobytes())
    return InMemory(image, digest.digest(), f"the {image.width} × {image.height} {kind}")


def _image_of_array(value: Any) -> Image.Image:
    """Full scale is the type's for uint8 and uint16, and 1 for floats, as in scikit-image."""
    array = np.asarray(value)
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        raise ValueError(f"its shape is {array.shape}; give (height, width) or (height, width, 1 to 4 channels)")
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        array = np.rint(array / np.float32(257))
    elif array.dtype.kind in "fb":
        if not np.all((array > -0.5) & (array < 1.5)):  # resampling overshoots, so a little is only clipped
            raise ValueError("floats must run from 0 to 1; divide by 255, or convert the array to uint8")
        array = np.rint(array.clip(0, 1) * np.float32(255))
    elif array.dtype != np.uint8:
        raise ValueError(f"its type is {array.dtype}; give uint8, uint16 or floats from 0 to 1")
    return Image.fromarray(np.array(array[..., 0] if array.shape[2:] == (1,) else array, np.uint8, order="C"))
