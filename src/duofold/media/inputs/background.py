"""The background behind the device, when it is more than one colour."""

import numpy as np
from numpy.typing import NDArray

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
    if scene.transparent or len(set(stops := gradient_stops(scene))) == 1:
        return None
    return _radial(stops, width, height) if scene.gradient == "radial" else _vertical(stops, width, height)


def gradient_stops(scene: Scene) -> list[tuple[int, ...]]:
    """A radial background of one colour is a pool of light on it: brighter in the middle, and darker in the corners."""
    stops = colours(str(scene.background))
    if scene.gradient == "radial" and len(stops) == 1:
        falloff = np.exp(-np.square(np.linspace(0, 2, 13)))[:, None]
        pool = np.add(stops[0], 34).clip(0, 255) * falloff + np.multiply(stops[0], 0.9) * (1 - falloff)
        return [tuple(stop) for stop in np.rint(pool).astype(int).tolist()]
    return stops


def _radial(stops: list[tuple[int, ...]], width: int, height: int) -> Pixels:
    """As CSS draws it: ellipses of the canvas's shape, out to its corners."""
    steps, across, down = (
        2048,
        *(np.square((np.arange(side, dtype=np.float32) + 0.5) / side - 0.5) for side in (width, height)),
    )
    ramp = _ramp(stops, steps).astype(np.float32)
    dither = np.tile(_DITHER.astype(np.float32), (1, -(-width // len(_DITHER))))[:, :width, None]
    pixels = np.full((height, width, 4), 255, np.uint8)
    for top in range(0, height, len(_DITHER)):
        radius = np.sqrt(2 * (across + down[top : top + len(_DITHER), None]))
        colour = ramp.take((radius * (steps - 1) + 0.5).astype(np.intp), axis=0)
        pixels[top : top + len(_DITHER), :, :3] = colour + dither[: len(colour)]
    return pixels


def _ramp(stops: list[tuple[int, ...]], count: int) -> NDArray[np.float64]:
    places = np.linspace(0, len(stops) - 1, count)
    return np.stack([np.interp(places, range(len(stops)), channel) for channel in zip(*stops, strict=True)], axis=1)


def _vertical(stops: list[tuple[int, ...]], width: int, height: int) -> Pixels:
    strip = np.full((height, len(_DITHER), 4), 255, np.uint8)
    strip[..., :3] = _ramp(stops, height)[:, None] + _DITHER[np.arange(height) % len(_DITHER), :, None]
    return np.ascontiguousarray(np.tile(strip, (1, -(-width // len(_DITHER)), 1))[:, :width])
