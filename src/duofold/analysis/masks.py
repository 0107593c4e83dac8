"""Which pixels of a frame are the device, found by a threshold on the distance from the background colour."""

from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
lazy from scipy import ndimage

Planes = NDArray[np.uint8]  # (3, h, w): planar RGB, so that every step runs along whole rows
Mask = NDArray[np.bool_]

WORKING_SIZE = (960, 720)
THRESHOLD = 20  # channel levels from the background
SOLID_FRACTION, LEAK_FRACTION = 0.8, 0.1  # of the bounding box: a mask too full to have leaked; the smallest leak


class BoundingBox(NamedTuple):
    """Pixel bounds, with `right` and `bottom` exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def crop(self, image: NDArray[Any]) -> NDArray[Any]:
        """This part of a mask or of planes, as a view."""
        return image[..., self.top : self.bottom, self.left : self.right]


class MaskedFrame(NamedTuple):
    """A frame with the colour of its background, the device's mask, and the box that holds the mask."""

    planes: Planes
    background: tuple[int, ...]
    mask: Mask
    box: BoundingBox | None

    @property
    def coverage(self) -> float:
        """The fraction of the frame that the mask covers."""
        return float(np.count_nonzero(self.mask) / self.mask.size)


def fit_within(size: tuple[int, int], limit: tuple[int, int] = WORKING_SIZE) -> tuple[int, int]:
    """`size` shrunk to fit `limit` with its shape kept. A smaller one stays as it is."""
    scale = min(1.0, limit[0] / size[0], limit[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def to_planes(pixels: NDArray[np.uint8]) -> Planes:
    """From (h, w, 3) or (h, w, 4)."""
    return np.stack([pixels[..., channel] for channel in range(3)])


def to_image(planes: Planes) -> Image.Image:
    return Image.merge("RGB", [Image.fromarray(plane) for plane in planes])


def background_colour(planes: Planes) -> NDArray[np.float64]:
    """The median colour of the outermost pixels."""
    border = np.concatenate([planes[:, 0], planes[:, -1], planes[:, 1:-1, 0], planes[:, 1:-1, -1]], axis=1)
    return np.asarray(np.median(border, axis=1))


def segment(planes: Planes) -> MaskedFrame:
    """Mask what lies over `THRESHOLD` from the median border colour in any channel, and all that it encloses."""
    median = background_colour(planes)
    mask = np.zeros(planes.shape[1:], bool)
    for plane, level in zip(planes, median.tolist(), strict=True):
        low, high = max(0, ceil(level - THRESHOLD)), min(255, floor(level + THRESHOLD))
        mask |= plane - low > high - low  # bytes wrap, so one comparison tests both bounds
    if box := bounding_box(mask):
        box.crop(mask)[:] = _with_leaks_filled(fill_holes(box.crop(mask)))
    return MaskedFrame(planes, tuple(round(level) for level in median), mask, box)


def bounding_box(mask: Mask) -> BoundingBox | None:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return BoundingBox(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1) if rows else None


def fill_holes(mask: Mask) -> Mask:
    """One labelling pass, where SciPy's `binary_fill_holes` dilates until nothing changes."""
    gaps = np.ones((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    np.logical_not(mask, out=gaps[1:-1, 1:-1])
    regions, _ = ndimage.label(gaps)
    return np.asarray(regions[1:-1, 1:-1] != regions[0, 0])


def _with_leaks_filled(mask: Mask) -> Mask:
    """A screen of the background's colour is not enclosed if part of the bezel has that colour too.

    So a large area with mask on all four sides of it is filled too.
    """
    if np.count_nonzero(mask) > SOLID_FRACTION * mask.size:
        return mask
    enclosed = _between_ends(mask) & _between_ends(mask.T).T
    return enclosed if np.count_nonzero(enclosed & ~mask) > LEAK_FRACTION * mask.size else mask


def _between_ends(mask: Mask) -> Mask:
    first, last = mask.argmax(axis=1)[:, None], mask.shape[1] - mask[:, ::-1].argmax(axis=1)[:, None]
    columns = np.arange(mask.shape[1])
    return np.asarray((columns >= first) & (columns < last) & mask.any(axis=1, keepdims=True))


def erode(mask: Mask, pixels: int = 1) -> Mask:
    """`mask` without its outermost `pixels`."""
    for _ in range(pixels):
        padded = np.pad(mask, 1)
        mask = mask & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    return mask


def inner_boundary(mask: Mask, pixels: int = 1) -> Mask:
    return mask & ~erode(mask, pixels)
