"""What lies under and over the device: a shot's background and its text, as images and as CSS."""

from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from duofold.graphics.overlays import Overlay
from duofold.media.inputs.background import gradient_stops
from duofold.pixels import Pixels
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.titles import Cue
from duofold.web.player.pack import Encoded

_JPEG_QUALITY = 90


def layers_of(prepared: PreparedScene) -> tuple[Overlay, ...]:
    """All that a shot ever lays over the device, from the bottom one up, each at rest."""
    return prepared.titles.overlays(0.0, Cue()) if prepared.titles else ()


def layer_images(prepared: PreparedScene) -> list[Encoded]:
    return [_encode(overlay.layer.pixels(), prepared) for overlay in layers_of(prepared)]


def element_background(prepared: PreparedScene) -> str | Encoded:
    """For a scene that fits any shape: a value of CSS's `background`, or an image to cover the element with."""
    scene, fill = prepared.scene, prepared.background.fill
    if isinstance(fill, tuple):
        return str(scene.background).partition("..")[0]
    if not isinstance(scene.background, str):
        return _encode(fill, prepared)
    return f"{'radial' if scene.gradient == 'radial' else 'linear'}-gradient({','.join(_css_stops(prepared))})"


def canvas_background(prepared: PreparedScene) -> dict[str, Any]:
    """For a canvas of a fixed shape: its `image`, and the CSS that carries that on over the rest of the element."""
    background, pixels = prepared.background, prepared.background.fill
    if isinstance(pixels, tuple):
        pixels = np.rint(np.multiply([[pixels]], 255)).astype(np.uint8)
    return {"image": None if background.is_transparent else _encode(pixels, prepared), "surround": _surround(prepared)}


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
    file, size = BytesIO(), premultiplied.shape[1::-1]
    image = Image.frombytes("RGBa", size, premultiplied.tobytes()).convert("RGBA")
    if not isinstance(prepared.scene.background, str) and premultiplied[..., 3].min() == 255:
        image.convert("RGB").save(file, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4", optimize=True)
        return Encoded(file.getvalue(), "image/jpeg")
    image.save(file, "WEBP", lossless=True, quality=25, method=1)
    return Encoded(file.getvalue(), "image/webp")
