"""The background behind the device, when it is more than one colour."""

import numpy as np

from duofold.media.inputs.fitting import lay_out
from duofold.media.inputs.footage import scaled
from duofold.media.inputs.pictures import read_picture
from duofold.pixels import Pixels
from duofold.scene.scene import Scene
from duofold.scene.values import colours

_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_DITHER = (np.block([[4 * _BAYER, 4 * _BAYER + 2], [4 * _BAYER + 3, 4 * _BAYER + 1]]) + 0.5) / 64  # 8 × 8, in (0, 1)


def background_image(scene: Scene) -> Pixels | None:
    """(h, w, 4), top row first, for a gradient or a picture; None for a plain colour or a transparent background."""
    width, height = scene.size
    if not isinstance(scene.background, str):
        image = read_picture(scene.background)
        return scaled(image, lay_out(image.size, width / height, "crop").crop, scene.size)
    if scene.transparent or len(set(stops := colours(scene.background))) == 1:
        return None
    places = np.linspace(0, len(stops) - 1, height)
    rows = np.stack([np.interp(places, range(len(stops)), channel) for channel in zip(*stops, strict=True)], axis=1)
    strip = np.full((height, len(_DITHER), 4), 255, np.uint8)
    strip[..., :3] = rows[:, None] + _DITHER[np.arange(height) % len(_DITHER), :, None]
    return np.ascontiguousarray(np.tile(strip, (1, -(-width // len(_DITHER)), 1))[:, :width])
