"""Reads still pictures: any format by its content, upright and in sRGB."""

import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
lazy from pillow_heif import register_heif_opener

from duofold.errors import DuofoldWarning
from duofold.media.inputs import files, png
from duofold.media.inputs.declarations import declared_colours
from duofold.media.inputs.deep import read_deep
from duofold.media.inputs.transparency import flatten, plan_flattening
from duofold.scene.in_memory import InMemory, Input

# Each format by its first bytes. Naming it to Pillow spares the import of every plugin, and keeps out the likes of EPS.
_SIGNATURES = {
    "PNG": rb"\x89PNG(?!\r\r|\n)",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM....\0\0\0\0",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....)+avi[fs])",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
}


def is_picture(source: Input) -> bool:
    """Whether `source` is for `read_picture`. Anything else, an animated GIF or PNG too, may be a recording."""
    if _image_in(source):
        return True
    kind = _format(files.read_start(source))
    if kind not in ("GIF", "PNG"):
        return kind is not None
    with open_picture(source) as image:
        return not getattr(image, "is_animated", False)


def read_picture(source: Input) -> Image.Image:
    """The whole picture as RGB, over a matte that shows it if it has transparency."""
    image = decode_picture(source)
    return flatten(image, plan_flattening([image]).matte)


def decode_picture(source: Input) -> Image.Image:
    """The picture, upright and in sRGB: as RGB, or as RGBA with straight alpha if any of it is transparent."""
    with open_picture(source) as image:
        kind, colours = image.format, declared_colours(source, image)
        if kind in ("WEBP", "AVIF") and getattr(image, "is_animated", False):
            warnings.warn(
                f"only the first frame of {source} is shown; convert it to MP4 or GIF to play it",
                DuofoldWarning,
                stacklevel=2,
            )
        signal = read_deep(source, image) if colours.is_hdr else None
        if kind == "PNG" and png.is_cgbi(files.read_start(source)):
            image = png.read_cgbi(source, image.size)
        ImageOps.exif_transpose(image, in_place=True)
        stored, alpha = _split_alpha(image)
        if signal is not None and signal.shape[1::-1] == stored.size:
            result = Image.fromarray(colours.to_srgb(np.pad(signal, ((0, 0), (0, 0), (0, 1))))).convert("RGB")
        else:
            result = colours.image_to_srgb(stored)
        if alpha:
            result.putalpha(alpha)
        return result


def _image_in(source: Input) -> Image.Image | None:
    return source.content if isinstance(source, InMemory) and isinstance(source.content, Image.Image) else None


def _format(start: bytes) -> str | None:
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL)), None)


@contextmanager
def open_picture(source: Input) -> Iterator[Image.Image]:
    """Pillow decodes lazily, so errors in the `with` block are also reported as damage to the file."""
    if given := _image_in(source):
        files.check_pixels(source, given.size)
        yield given.copy()
        return
    kind = _format(files.read_start(source))
    if kind is None:
        raise files.unrecognised(source, "is not a picture; give a PNG, JPEG, HEIC, AVIF, WebP, TIFF, GIF or BMP file")
    if kind == "HEIF":
        _check_boxes(source)
        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        with files.open_binary(source) as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="PIL")  # odd metadata, and a size limit lower than ours
            image = Image.open(file, formats=[kind])
            files.check_pixels(source, image.size)
            yield image
    except Image.DecompressionBombError:
        raise files.too_many_pixels(source) from None
    except UnidentifiedImageError:
        raise files.damaged(source, f"its {kind} header is unreadable") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, struct.error, zlib.error) as error:
        raise files.damaged(source, " ".join(str(error).split())) from None


def _check_boxes(source: Input) -> None:
    """A photo is a grid of tiles, and libheif leaves out those that a truncated file lacks without a word."""
    length, end = files.length_of(source), 0
    with files.open_binary(source) as file:
        while len(head := file.read(16)) == 16:
            size, name, long_size = struct.unpack(">I4sQ", head)
            end += long_size if size == 1 else size
            if name == b"mdat" and end > length:
                raise files.damaged(source, "part of the picture is missing")
            if name == b"mdat" or not file.tell() - 8 <= end < length:
                return
            file.seek(end)


def _split_alpha(image: Image.Image) -> tuple[Image.Image, Image.Image | None]:
    """The colours in 8 bits as RGB, L or CMYK, and the alpha if there is any."""
    if image.mode.startswith(("I", "F")):
        grey = np.asarray(image)
        key = image.info.get("transparency")
        white = 1.0 if image.mode == "F" else 65535
        scaled = (grey * np.float32(255 / white) + np.float32(0.5)).clip(0, 255).astype(np.uint8)
        return Image.fromarray(scaled), None if key is None else Image.fromarray(grey != key)
    if image.mode in ("RGBa", "La"):  # premultiplied
        image = image.convert(image.mode.upper())
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode), None
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    alpha = image.getchannel("A")
    return image.convert(mode), None if alpha.getextrema() == (255, 255) else alpha
