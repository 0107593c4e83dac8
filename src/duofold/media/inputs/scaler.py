"""Crops, scales and turns a recording's normalised frames to sRGB pixels, through reused FFmpeg filter chains."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.media.inputs.colour import SRGB, ColourSpace
from duofold.media.inputs.filters import FilterChain
from duofold.media.inputs.fitting import WHOLE, Matte, UnitRect, sharpening_kernel
from duofold.media.inputs.normalise import format_of
from duofold.media.inputs.transparency import flatten
from duofold.pixels import Pixels

_TURNS = {1: ["transpose=cclock"], 2: ["hflip", "vflip"], 3: ["transpose=clock"]}


class Orientation(NamedTuple):
    """What makes a stored frame upright: a left-right mirror first, then anticlockwise quarter turns."""

    turns: int = 0
    mirrored: bool = False

    def stored(self, upright: UnitRect) -> UnitRect:
        """Where a rectangle of the upright frame lies in the stored one."""
        left, top, right, bottom = upright
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return (1 - right, top, 1 - left, bottom) if self.mirrored else (left, top, right, bottom)

    def stored_pixels(self, upright: UnitRect, frame: av.VideoFrame) -> tuple[int, int, int, int]:
        """The same as x, y, width and height. Cropping only moves pointers, but must start on a chroma sample."""
        left, top, right, bottom = self.stored(upright)
        step = 1 if frame.format.is_rgb else 2
        x, y = (step * int((start * side + 0.5) / step) for start, side in ((left, frame.width), (top, frame.height)))
        width, height = max(1, round((right - left) * frame.width)), max(1, round((bottom - top) * frame.height))
        return min(x, frame.width - width), min(y, frame.height - height), width, height

    def filters(self) -> list[str]:
        return ["hflip"] * self.mirrored + _TURNS.get(self.turns, [])


def may_have_alpha(frame: av.VideoFrame) -> bool:
    return frame.format.has_palette or any(part.is_alpha for part in frame.format.components)


class _CachedChain:
    """Keeps a filter chain for as long as the frames' format stays the same."""

    def __init__(self) -> None:
        self._chains: dict[object, FilterChain[av.VideoFrame]] = {}

    def __call__(
        self, frame: av.VideoFrame, hdr: bool, filters: Callable[[av.VideoFrame, bool], list[str]]
    ) -> av.VideoFrame:
        if (key := (format_of(frame), hdr)) not in self._chains:
            self._chains = {key: FilterChain(frame, filters(frame, hdr))}
        return self._chains[key](frame)[0]


class Converter:
    """Gives frames at their own size as upright sRGB images with straight alpha."""

    def __init__(self, orientation: Orientation) -> None:
        self._orientation, self._chain = orientation, _CachedChain()

    def __call__(self, frame: av.VideoFrame, colours: ColourSpace) -> Image.Image:
        pixels: NDArray[Any] = self._chain(frame, colours.is_hdr, self._filters).to_ndarray()
        image = Image.fromarray(colours.to_srgb(pixels))
        if colours != SRGB:
            image.putalpha(Image.fromarray((pixels[..., 3] >> (8 if colours.is_hdr else 0)).astype(np.uint8)))
        return image

    def _filters(self, _: av.VideoFrame, hdr: bool) -> list[str]:
        target = "rgba64le" if hdr else "rgba"
        return ["scale=flags=full_chroma_int+accurate_rnd", f"format={target}", *self._orientation.filters()]


class Scaler:
    """Shows the `crop` of the upright frame at `size`, over `matte` or black, with `sharpening`."""

    def __init__(
        self,
        orientation: Orientation,
        size: tuple[int, int],
        crop: UnitRect = WHOLE,
        matte: Matte | None = None,
        sharpening: float = 0.0,
    ) -> None:
        self._orientation, self._size, self._crop, self._matte = orientation, size, crop, matte
        self._sharpening = sharpening
        self._converter = Converter(Orientation())
        self._stored_size = size[:: -1 if orientation.turns % 2 else 1]
        self._with_alpha, self._opaque = _CachedChain(), _CachedChain()

    def __call__(self, frame: av.VideoFrame, colours: ColourSpace = SRGB) -> Pixels:
        """(h, w, 4), whose rows may be padded. Colours are converted after scaling, which usually shrinks the frame."""
        crop = self._crop
        if may_have_alpha(frame):
            scaled = self._with_alpha(frame, colours.is_hdr, self._alpha_filters)
            flat = flatten(self._converter(scaled, colours), self._matte)
            frame, colours, crop = av.VideoFrame.from_ndarray(np.asarray(flat), "rgb24"), SRGB, WHOLE
        pixels: NDArray[Any] = self._opaque(frame, colours.is_hdr, partial(self._filters, crop)).to_ndarray()
        return colours.to_srgb(pixels)

    def _alpha_filters(self, frame: av.VideoFrame, hdr: bool) -> list[str]:
        """It is scaled premultiplied, or the colours stored under clear pixels would bleed into the others."""
        x, y, width, height = self._orientation.stored_pixels(self._crop, frame)
        planar = f"format={'gbrap16le' if hdr else 'gbrap'}"
        return [
            f"crop={width}:{height}:{x}:{y}:exact=1",
            *("scale=flags=unstable+accurate_rnd+full_chroma_int:sws_dither=none", planar, "premultiply=inplace=1"),
            *("scale={}:{}:flags=bicubic".format(*self._stored_size), planar, "unpremultiply=inplace=1"),
        ]

    def _filters(self, crop: UnitRect, frame: av.VideoFrame, hdr: bool) -> list[str]:
        x, y, *kept = self._orientation.stored_pixels(crop, frame)
        width, height = self._stored_size
        filters = [
            f"crop={kept[0]}:{kept[1]}:{x}:{y}:exact=1",
            f"scale={width}:{height}:flags=bicubic+full_chroma_int+full_chroma_inp",
        ]
        weights = " ".join(str(round(1024 * weight)) for weight in sharpening_kernel(self._sharpening))
        planes = range(3 if frame.format.is_rgb else 1)  # chroma has no detail so fine
        sharpen = "convolution=" + ":".join(f"{plane}m={weights}:{plane}rdiv=0" for plane in planes)
        if not frame.format.is_rgb:
            # Straight to RGB, swscale is either two levels dark or, asked to be exact, half as fast as these two steps.
            # The second is exact in either of its back ends, and six times as fast in the one that it calls unstable.
            filters += [f"format=yuv444p{'16le' * hdr}", "scale=flags=unstable+accurate_rnd:sws_dither=none"]
        if self._sharpening:  # before chroma is enlarged, if luma keeps its size
            filters.insert(1 if kept == [width, height] else 3, sharpen)
        return [*filters, f"format={'rgba64le' if hdr else 'rgba'}", *self._orientation.filters()]
