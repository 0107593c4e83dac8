"""What lies under and over the device: a shot's background and its text, as images and as CSS."""

from typing import Any

import numpy as np
from PIL import Image

from duofold.graphics.overlays import Overlay
from duofold.media.inputs.background import gradient_stops
from duofold.pixels import Pixels
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.titles import Cue
from duofold.web.player.pack import Encoded
from duofold.web.player.pictures import SAFE_TEXTURE_SIDE, encode

_JPEG_QUALITY = 90
_TEXT_DENSITY = 2


def layers_of(prepared: PreparedScene) -> tuple[Overlay, ...]:
    """All that a shot ever lays over the device, from the bottom one up, each at rest."""
    return prepared.titles.overlays(0.0, Cue()) if prepared.titles else ()


def layer_images(prepared: PreparedScene) -> list[dict[str, Any]]:
    """Text is set for a dense display of the scene's size, if every browser's textures could hold that."""
    density = _TEXT_DENSITY if _TEXT_DENSITY * max(prepared.scene.size) <= SAFE_TEXTURE_SIDE else 1
    layers = zip(layers_of(prepared), prepared.titles.layer_pixels(density) if prepared.titles else (), strict=True)
    return [{"sides": overlay.rect, "image": _encode(pixels, prepared)} for overlay, pixels in layers]


def element_background(prepared: PreparedScene) -> str | Encoded:
    """For a scene that fits any shape: a value of CSS's `background`, or an image to cover the element with."""
    scene, fill = prepared.scene, prepared.background.fill
    if isinstance(fill, tuple):
        return str(scene.background).partition("..")[0]
    if not isinstance(scene.background, str):
        return _encode(fill, prepared)
    return f"{'radial' if scene.gradient == 'radial' else 'linear'}-gradient({','.join(_css_stops(prepared))})"


def canvas_background(prepared: PreparedScene, is_film_transparent: bool) -> dict[str, Any]:
    """For a canvas of a fixed shape: its `image`, and the CSS that carries that on over the rest of the element.

    That CSS lies behind the canvas too, so a film with any transparent shot has none.
    """
    background, pixels = prepared.background, prepared.background.fill
    if isinstance(pixels, tuple):
        pixels = np.rint(np.multiply([[pixels]], 255)).astype(np.uint8)
    return {
        "image": None if background.is_transparent else _encode(pixels, prepared),
        "surround": "none" if is_film_transparent else _surround(prepared),
    }


def _surround(prepared: PreparedScene) -> str:
    """element.css gives the canvas's `--width` and `--height`, and the height of its `--middle`."""
    scene, fill = prepared.scene, prepared.background.fill
    if isinstance(fill, tuple):
        return str(element_background(prepared))
    if not isinstance(scene.background, str):
        return "#" + bytes(fill[::16, ::16, :3].mean(axis=(0, 1)).round().astype(np.uint8)).hex()
    stops = _css_stops(prepared)
    if scene.gradient == "radial":
        to_corners = "calc(var(--width)*.7071) calc(var(--height)*.7071)"
        return f"radial-gradient({to_corners} at 50% var(--middle),{','.join(stops)})"
    for end, side in ((0, "-"), (-1, "+")):
        stops[end] += f" calc(var(--middle) {side} var(--height)/2)"
    return f"linear-gradient({','.join(stops)})"


def _css_stops(prepared: PreparedScene) -> list[str]:
    return ["#" + bytes(stop).hex() for stop in gradient_stops(prepared.scene)]


def _encode(premultiplied: Pixels, prepared: PreparedScene) -> Encoded:
    """Lossless, which keeps a gradient's dither, except for what is cut from a background picture."""
    if not isinstance(prepared.scene.background, str) and premultiplied[..., 3].min() == 255:
        return encode(premultiplied[..., :3], _JPEG_QUALITY)
    straight = Image.frombytes("RGBa", premultiplied.shape[1::-1], premultiplied.tobytes()).convert("RGBA")
    return encode(np.asarray(straight), None)
