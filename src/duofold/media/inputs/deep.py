"""Reads an HDR still at its full depth. Pillow gives only 8 bits, which a tone map would spread into bands."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
lazy import av
lazy from av.video.reformatter import Interpolation
lazy from pillow_heif import open_heif

from duofold.media.inputs import files
from duofold.scene.in_memory import Input

_DEMUXERS = {"PNG": "png_pipe", "TIFF": "tiff_pipe", "AVIF": "mov"}
# For each EXIF orientation: whether to mirror left to right, and the anticlockwise quarter turns that follow.
_UPRIGHT = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}


def read_deep(source: Input, image: Image.Image) -> NDArray[np.uint16] | None:
    """The upright R'G'B' of the file that `image` was opened from, (h, w, 3); None if its format has only 8 bits."""
    if image.format != "HEIF" and image.format not in _DEMUXERS:
        return None
    with files.open_binary(source) as file:
        data = BytesIO(file.read())
    if image.format == "HEIF":
        signal = np.asarray(open_heif(data, convert_hdr_to_8bit=False))  # libheif has made it upright
        return np.atleast_3d(signal)[..., :3] if signal.dtype == np.uint16 and signal.ndim == 3 else None

    exact = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
    with av.open(data, "r", _DEMUXERS[image.format]) as container:
        frame = next(container.decode(video=0), None)
    if frame is None:
        return None
    signal = np.asarray(frame.to_ndarray(format="rgb48le", interpolation=exact), np.uint16)
    mirrored, turns = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1), (False, 0))
    return np.rot90(signal[:, ::-1] if mirrored else signal, turns)
