"""A common interface for still pictures and recordings: the frame at a time, and any part of it at any size."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from PIL import Image

from duofold.media.inputs.fitting import WHOLE, UnitRect
from duofold.media.inputs.pictures import is_picture, read_picture
from duofold.pixels import Pixels

Size = tuple[int, int]
_CLOCKWISE = {90: Image.Transpose.ROTATE_270, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_90}


class Footage(Protocol):
    duration_s: float
    has_sound: bool

    def at(self, time_s: float) -> tuple[Any, Size]:
        """The frame at `time_s` and its upright size. The same object is returned until the frame changes."""

    def scale(self, frame: Any, crop: UnitRect, size: Size) -> Pixels:
        """The `crop` of `frame` as (h, w, 4)."""

    def unload(self) -> None:
        """Free a decoded picture. It is decoded again if it is needed."""

    def close(self) -> None: ...


class _Static:
    duration_s = 0.0
    has_sound = False

    def close(self) -> None:
        pass


class Still(_Static):
    def __init__(self, read: Callable[[], Image.Image]) -> None:
        self.image = cache(read)
        self._size = self.image().size

    def at(self, time_s: float) -> tuple[object, Size]:
        return self, self._size

    def scale(self, frame: object, crop: UnitRect, size: Size) -> Pixels:
        return scaled(self.image(), crop, size)

    def unload(self) -> None:
        self.image.cache_clear()


class Procedural(_Static):
    """A picture that is drawn at whatever size is asked for."""

    def __init__(self, draw: Callable[[Size], Image.Image], size: Size) -> None:
        self._draw, self._size = lru_cache(maxsize=1)(draw), size

    def at(self, time_s: float) -> tuple[object, Size]:
        return self, self._size

    def scale(self, frame: object, crop: UnitRect, size: Size) -> Pixels:
        return to_pixels(self._draw(size))

    def unload(self) -> None:
        self._draw.cache_clear()


class Video:
    def __init__(self, path: Path, rotate: int) -> None:
        from duofold.media.inputs.recording import Playhead, Recording
        from duofold.media.inputs.scaler import Scaler

        self._recording = Recording(path, threads=1)  # scaling and drawing cost far more than decoding
        self._playhead = Playhead(self._recording)
        self._sideways = rotate in (90, 270)
        upright = self._recording.orientation
        orientation = upright._replace(turns=(upright.turns - rotate // 90) % 4)
        self._scaler = lru_cache(maxsize=4)(lambda crop, size: Scaler(orientation, size, crop))
        self.duration_s = self._recording.duration_s
        self.has_sound = self._recording.has_sound

    def at(self, time_s: float) -> tuple[Any, Size]:
        frame = self._playhead.at(time_s)
        width, height = self._recording.size_of(frame)
        return frame, (height, width) if self._sideways else (width, height)

    def scale(self, frame: Any, crop: UnitRect, size: Size) -> Pixels:
        return self._scaler(crop, size)(frame)

    def unload(self) -> None:
        pass

    def close(self) -> None:
        self._recording.close()


def open_footage(path: Path, rotate: int = 0) -> Footage:
    """`rotate` is in degrees, clockwise."""
    if not is_picture(path):
        return Video(path, rotate)
    return Still(lambda: read_picture(path).transpose(_CLOCKWISE[rotate]) if rotate else read_picture(path))


def is_black(footage: Footage) -> bool:
    """Whether nothing shows at the start, nor, in a recording, in the middle or at the end."""
    for fraction in (0.0, 0.5, 1.0) if footage.duration_s else (0.0,):
        frame, size = footage.at(fraction * footage.duration_s)
        if isinstance(footage, Still):
            lit = footage.image().getbbox() is not None
        else:
            lit = footage.scale(frame, WHOLE, (min(size[0], 256), min(size[1], 256)))[..., :3].max() > 3
        if lit:
            return False
    return True


def scaled(image: Image.Image, crop: UnitRect, size: Size) -> Pixels:
    """The `crop` of an RGB image as (h, w, 4)."""
    left, top, right, bottom = (fraction * side for fraction, side in zip(crop, image.size * 2, strict=True))
    if abs(right - left - size[0]) < 1 and abs(bottom - top - size[1]) < 1:  # resampling would only soften it
        x, y = min(round(left), image.width - size[0]), min(round(top), image.height - size[1])
        return to_pixels(image.crop((x, y, x + size[0], y + size[1])))
    return to_pixels(image.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom), reducing_gap=2.5))


def to_pixels(image: Image.Image) -> Pixels:
    """An RGB image as (h, w, 4), opaque."""
    return np.asarray(image.convert("RGBA"))
