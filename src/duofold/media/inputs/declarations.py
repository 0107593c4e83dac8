"""Finds what a still or an animated picture declares about its colours."""

import re
import struct
import warnings
from io import BytesIO

from PIL import ExifTags, Image

from duofold.errors import DuofoldWarning
from duofold.media.inputs import files, png
from duofold.media.inputs.colour import ADOBE_RGB, SRGB, ColourSpace
from duofold.scene.in_memory import Input

_HEADER_BYTES = 4096
_GIF_PROFILE = b"!\xff\x0bICCRGBG1012"  # an application extension
_GIF_PROFILE_REACH = 1 << 20
_ADOBE_GAMMA = 563 / 256
_SRGB_GAMMAS = (2.1, 2.3)  # encoders write sRGB's curve as a gamma of about 2.2


def declared_colours(source: Input, image: Image.Image) -> ColourSpace:
    """The first of these: PNG's `cICP`, an ICC profile, `nclx`, PNG's `sRGB`, PNG's `cHRM` and `gAMA`, and EXIF."""
    info = image.info
    if image.format == "PNG" and (code_points := png.code_points(source)):
        return ColourSpace.of_code_points(*code_points)
    unread_profile = {"BMP": _bmp_profile, "GIF": _gif_profile}.get(image.format or "")
    if profile := info.get("icc_profile") or (unread_profile and unread_profile(source)):
        return ColourSpace.of_profile(profile, source)
    if nclx := info.get("nclx_profile"):
        return ColourSpace.of_code_points(nclx["color_primaries"], nclx["transfer_characteristics"])
    # Pillow's AVIF reader does not pass the box on.
    if image.format == "AVIF" and (box := re.search(rb"(?s)colrnclx(.{4})", files.read_start(source, _HEADER_BYTES))):
        return ColourSpace.of_code_points(*struct.unpack(">HH", box[1]))
    if "srgb" in info:
        return SRGB
    gamma = 1 / info["gamma"] if info.get("gamma") else None
    if gamma and _SRGB_GAMMAS[0] < gamma < _SRGB_GAMMAS[1]:
        gamma = None
    if len(info.get("chromaticity", ())) == 8:
        return ColourSpace.of_primaries(info["chromaticity"], gamma)
    if gamma:
        message = f"{source} gives a gamma of {gamma:.2g} but no primaries; read as sRGB"
        warnings.warn(message, DuofoldWarning, stacklevel=1)
    return ColourSpace.of_primaries(ADOBE_RGB, _ADOBE_GAMMA) if _exif_says_adobe_rgb(image) else SRGB


def _exif_says_adobe_rgb(image: Image.Image) -> bool:
    """Cameras embed no profile for Adobe RGB, and mark it with DCF's interoperability index instead."""
    if "exif" not in image.info or ExifTags.IFD.Interop not in (exif := image.getexif()).get_ifd(ExifTags.IFD.Exif):
        return False
    return bool(exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03")


def _gif_profile(source: Input) -> bytes:
    """Pillow does not read it. It comes in blocks that each start with their length."""
    blocks, profile = BytesIO(files.read_start(source, _GIF_PROFILE_REACH).partition(_GIF_PROFILE)[2]), b""
    while block := blocks.read(int.from_bytes(blocks.read(1))):
        profile += block
    return profile


def _bmp_profile(source: Input) -> bytes:
    """The profile that a BITMAPV5HEADER embeds, which Pillow does not read."""
    with files.open_binary(source) as file:
        header_size, kind, offset, length = struct.unpack("<14xI52x4s52xII", file.read(134).ljust(134))
        if header_size != 124 or kind != b"DEBM":
            return b""
        file.seek(14 + offset)
        return file.read(min(length, files.length_of(source)))
