"""What becomes of a picture's transparency: its clear margins are trimmed, and the rest lies on a plain matte."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from duofold.media.inputs.fitting import WHOLE, Matte, UnitRect

_CLEAR = 2  # lossy codecs leave up to this much alpha where there was none
_SOLID = 0.95  # a screenshot with round corners or a camera's hole covers more of its bounding box than this
_MATTES = (0, 255, 128)  # grey levels, best first
_MIN_CONTRAST = 48  # levels
_MAX_HIDDEN = 0.05  # the fraction of the outline that a matte may hide before the next is tried
_STUDY_SIDE = 512


class Flattening(NamedTuple):
    """The `trim` of a picture is kept, over `matte`. Without one it is opaque, or nearly so, and lies on black."""

    trim: UnitRect = WHOLE
    matte: Matte | None = None


def plan_flattening(frames: Iterable[Image.Image]) -> Flattening:
    """One trim and one matte for a still, or for all the frames of a recording, so that neither jumps as it plays."""
    bounds: list[UnitRect] = []
    outline, covered = np.zeros(256), 0.0
    for frame in frames:
        if frame.mode != "RGBA":
            return Flattening()
        alpha = frame.getchannel("A")
        if not (box := alpha.point(lambda level: 255 * (level > _CLEAR)).getbbox()):
            continue
        bounds.append((box[0] / frame.width, box[1] / frame.height, box[2] / frame.width, box[3] / frame.height))
        small = frame.reduce(-(-max(frame.size) // _STUDY_SIDE))
        covered = max(covered, float(np.asarray(small)[..., 3].mean()) / 255)
        if bounds[-1] == WHOLE and covered > _SOLID:
            return Flattening()
        outline += _outline_levels(small)
    if not bounds:
        return Flattening()
    (left, top), (right, bottom) = np.min(bounds, axis=0)[:2].tolist(), np.max(bounds, axis=0)[2:].tolist()
    hidden = [outline[max(0, grey - _MIN_CONTRAST) : grey + _MIN_CONTRAST].sum() for grey in _MATTES]
    grey = _MATTES[int(np.argmin(np.maximum(hidden, _MAX_HIDDEN * outline.sum())))]
    solid = covered > _SOLID * (right - left) * (bottom - top)
    return Flattening((left, top, right, bottom), Matte(grey, artwork=not solid))


def flatten(image: Image.Image, matte: Matte | None) -> Image.Image:
    """An RGB or RGBA image as RGB."""
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, (matte.grey if matte else 0,) * 3)
    flat.paste(image, mask=image)
    return flat


def _outline_levels(image: Image.Image) -> NDArray[np.float64]:
    """A histogram of brightness where the picture meets what is behind it, weighted by alpha."""
    alpha = image.getchannel("A")
    meets = np.asarray(alpha.filter(ImageFilter.MinFilter(3))) < 255 - _CLEAR
    levels, weights = np.asarray(image.convert("L"))[meets], np.asarray(alpha)[meets]
    return np.asarray(np.bincount(levels, weights, 256), np.float64)
