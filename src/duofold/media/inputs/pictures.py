"""Reads still pictures: any format by its content, upright, in sRGB, flattened on black."""

import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.inputs import colour, files, png

# Each format by its first bytes. Naming it to Pillow spares the import of every plugin, and keeps out the likes of EPS.
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM....\0\0\0\0",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....)+avi[fs])",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
}
_HEADER_BYTES = 4096


def is_picture(path: Path) -> bool:
    """Whether `path` is for `read_picture`. Anything else, an animated GIF or PNG too, may be a recording."""
    start = files.read_start(path)
    kind = _format(start)
    if kind not in ("GIF", "PNG"):
        return kind is not None
    with _opened(path) as image:
        return not getattr(image, "is_animated", False)


def read_picture(path: Path, *, keep_alpha: bool = False) -> Image.Image:
    """The picture in `path` as RGB; with `keep_alpha`, as RGBA with straight alpha if it has any transparency."""
    with _opened(path) as image:
        if png.is_cgbi(files.read_start(path)):
            return png.read_cgbi(path, image.size)
        if image.format in ("WEBP", "AVIF") and getattr(image, "is_animated", False):
            warnings.warn(
                f"only the first frame of {path} is shown; convert it to MP4 or GIF to play it",
                DuofoldWarning,
                stacklevel=2,
            )
        tags = _code_points(path, image)
        profile = image.info.get("icc_profile")
        ImageOps.exif_transpose(image, in_place=True)
        colours, alpha = _split_alpha(image)
        if tags:
            colours = _from_code_points(colours if colours.mode == "RGB" else colours.convert("RGB"), tags)
        elif profile:
            try:
                colours = colour.from_profile(colours, profile)
            except (OSError, ImageCms.PyCMSError):
                warnings.warn(f"{path} has an unusable colour profile; read as sRGB", DuofoldWarning, stacklevel=2)
        colours = colours if colours.mode == "RGB" else colours.convert("RGB")
        if alpha and keep_alpha:
            colours.putalpha(alpha)
        elif alpha:
            colours.paste(0, mask=ImageOps.invert(alpha))
        return colours


def _format(start: bytes) -> str | None:
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL)), None)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """Pillow decodes lazily, so errors in the `with` block are also reported as damage to the file."""
    kind = _format(files.read_start(path))
    if kind is None:
        raise DuofoldError(f"{path} is not a picture; give a PNG, JPEG, HEIC, AVIF, WebP, TIFF, GIF or BMP file")
    if kind == "HEIF":
        _check_boxes(path)
        from pillow_heif import register_heif_opener

        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="PIL")  # odd metadata, and a size limit lower than ours
            image = Image.open(file, formats=[kind])
            files.check_pixels(path, image.size)
            yield image
    except Image.DecompressionBombError:
        raise files.too_many_pixels(path) from None
    except UnidentifiedImageError:
        raise files.damaged(path, f"its {kind} header is unreadable") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, struct.error, zlib.error) as error:
        raise files.damaged(path, " ".join(str(error).split())) from None


def _check_boxes(path: Path) -> None:
    """A photo is a grid of tiles, and libheif leaves out those that a truncated file lacks without a word."""
    length, end = path.stat().st_size, 0
    with path.open("rb") as file:
        while len(head := file.read(16)) == 16:
            size, name, long_size = struct.unpack(">I4sQ", head)
            end += long_size if size == 1 else size
            if name == b"mdat" and end > length:
                raise files.damaged(path, "part of the picture is missing")
            if name == b"mdat" or not file.tell() - 8 <= end < length:
                return
            file.seek(end)


def _code_points(path: Path, image: Image.Image) -> colour.CodePoints | None:
    """In a PNG they outrank the profile; in HEIC and AVIF the profile outranks them."""
    if image.format == "PNG":
        return png.code_points(path)
    if image.info.get("icc_profile"):
        return None
    if nclx := image.info.get("nclx_profile"):
        return colour.CodePoints(nclx["color_primaries"], nclx["transfer_characteristics"])
    # Pillow's AVIF reader does not pass the box on.
    if image.format == "AVIF" and (box := re.search(rb"(?s)colrnclx(.{4})", files.read_start(path, _HEADER_BYTES))):
        return colour.CodePoints(*struct.unpack(">HH", box[1]))
    return None


def _from_code_points(image: Image.Image, tags: colour.CodePoints) -> Image.Image:
    if tags.hdr:
        return Image.fromarray(colour.tone_map(np.asarray(image) * np.uint16(257), tags)).convert("RGB")
    return colour.from_wide_gamut(image, tags.primaries) if tags.wide else image


def _split_alpha(image: Image.Image) -> tuple[Image.Image, Image.Image | None]:
    """The colours in 8 bits as RGB, L or CMYK, and the alpha if there is any."""
    if image.mode.startswith(("I", "F")):
        grey = np.asarray(image)
        key = image.info.get("transparency")
        white = 1.0 if image.mode == "F" else 65535
        scaled = (grey * np.float32(255 / white) + np.float32(0.5)).clip(0, 255).astype(np.uint8)
        return Image.fromarray(scaled), None if key is None else Image.fromarray(grey != key)
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode), None
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    alpha = image.getchannel("A")
    return image.convert(mode), None if alpha.getextrema() == (255, 255) else alpha
