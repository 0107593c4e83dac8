"""A common interface for still pictures and recordings: the frame at a time, and any part of it at any size."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, lru_cache
from math import inf
from typing import Any, Protocol

from PIL import Image, ImageFilter

from duofold.media.cores import CORES
from duofold.media.inputs.bands import in_bands
from duofold.media.inputs.colour import SRGB
from duofold.media.inputs.fitting import WHOLE, Matte, UnitRect, sharpening_kernel, within
from duofold.media.inputs.pictures import decode_picture, is_picture
from duofold.media.inputs.transparency import Flattening, flatten, plan_flattening
from duofold.pixels import Pixels, Planes
from duofold.scene.in_memory import Input
lazy from duofold.media.inputs.planes import planes_of
lazy from duofold.media.inputs.recording import Playhead, Recording
lazy from duofold.media.inputs.scaler import Converter, Scaler

Size = tuple[int, int]
_DECODER_THREADS = min(-(-CORES // 2), 8)  # the other cores draw and encode
_REDUCING_GAP = 2.5  # a box filter shrinks a picture first, to no less than this times the size that is wanted
_CLOCKWISE = {90: Image.Transpose.ROTATE_270, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_90}


class Footage(Protocol):
    """`sizes` are those of all its frames. Each is the `trim` of the upright picture, flattened on `matte`."""

    sizes: set[Size]
    trim: UnitRect
    matte: Matte | None
    duration_s: float
    has_sound: bool
    sound_omissions: Sequence[str]

    file: Input | None

    @property
    def next_change_s(self) -> float:
        """When the frame that `at` last gave is replaced, if ever."""

    def at(self, time_s: float) -> tuple[Any, Size]:
        """The frame at `time_s` and its upright size. The same object is returned until the frame changes."""

    def scale(self, frame: Any, crop: UnitRect, size: Size, sharpening: float = 0.0) -> Pixels:
        """The `crop` of `frame` as (h, w, 4)."""

    def planes(self, frame: Any, crop: UnitRect, turns: int) -> Planes | None:
        """The `crop` of `frame`, turned anticlockwise, if a matrix is all that its colours need."""

    def crops_exactly(self, frame: Any) -> bool:
        """Whether a crop on even pixels, at its own size, has the very pixels of the whole frame."""

    def unload(self) -> None:
        """Free the decoded picture or the decoder. It is decoded again if it is needed."""

    def close(self) -> None: ...


class _Static:
    trim = WHOLE
    matte: Matte | None = None
    file: Input | None = None
    duration_s, next_change_s = 0.0, inf
    has_sound = False
    sound_omissions: Sequence[str] = ()

    def planes(self, frame: object, crop: UnitRect, turns: int) -> None:
        return None

    def crops_exactly(self, frame: object) -> bool:
        return False

    def close(self) -> None:
        pass


class Still(_Static):
    def __init__(self, source: Input, rotate: int) -> None:
        self._source, self._rotate = source, rotate
        self.image = cache(self._read)
        self._size = self.image().size
        self.sizes = {self._size}

    def at(self, time_s: float) -> tuple[object, Size]:
        return self, self._size

    def scale(self, frame: object, crop: UnitRect, size: Size, sharpening: float = 0.0) -> Pixels:
        return scaled(self.image(), crop, size, sharpening)

    def unload(self) -> None:
        self.image.cache_clear()

    def _read(self) -> Image.Image:
        image = decode_picture(self._source)
        if self._rotate:
            image = image.transpose(_CLOCKWISE[self._rotate])
        self.trim, self.matte = plan_flattening([image])
        return flatten(image if self.trim == WHOLE else image.crop(_in_pixels(self.trim, image.size)), self.matte)


class Procedural(_Static):
    """A picture that is drawn at whatever size is asked for."""

    def __init__(self, draw: Callable[[Size], Image.Image], size: Size) -> None:
        self._draw, self._size = lru_cache(maxsize=1)(draw), size
        self.sizes = {size}

    def at(self, time_s: float) -> tuple[object, Size]:
        return self, self._size

    def scale(self, frame: object, crop: UnitRect, size: Size, sharpening: float = 0.0) -> Pixels:
        return scaled(self._draw(size), WHOLE, size, sharpening)

    def unload(self) -> None:
        self._draw.cache_clear()


class Video:
    def __init__(self, source: Input, rotate: int) -> None:
        self.recording = recording = Recording(source, threads=_DECODER_THREADS)
        self.file: Input | None = source
        self._playhead = Playhead(recording)
        self._sideways = rotate in (90, 270)
        self.orientation = recording.orientation._replace(turns=(recording.orientation.turns - rotate // 90) % 4)
        self.trim, self.matte = Flattening()
        if recording.may_have_alpha:
            convert = Converter(self.orientation)
            with closing(recording.frames()) as frames:
                self.trim, self.matte = plan_flattening(convert(one, recording.colours_of(one)) for _, one in frames)
        self._scaler = lru_cache(maxsize=1)(
            lambda crop, size, sharpening: Scaler(self.orientation, size, crop, self.matte, sharpening)
        )
        self.sizes = set(map(self._trimmed, recording.sizes()))
        self.duration_s = recording.duration_s
        self.has_sound = bool(recording.sound_tracks)
        self.sound_omissions: Sequence[str] = recording.sound_omissions

    @property
    def next_change_s(self) -> float:
        return self._playhead.next_s

    def at(self, time_s: float) -> tuple[Any, Size]:
        frame = self._playhead.at(time_s)
        return frame, self._trimmed(self.recording.size_of(frame))

    def scale(self, frame: Any, crop: UnitRect, size: Size, sharpening: float = 0.0) -> Pixels:
        return self._scaler(within(self.trim, crop), size, sharpening)(frame, self.recording.colours_of(frame))

    def planes(self, frame: Any, crop: UnitRect, turns: int) -> Planes | None:
        is_srgb = self.recording.colours_of(frame) == SRGB
        return planes_of(frame, self.orientation, within(self.trim, crop), turns) if is_srgb else None

    def crops_exactly(self, frame: Any) -> bool:
        is_even = not (frame.width % 2 or frame.height % 2)
        return is_even and self.trim == WHOLE and {*self.recording.size_of(frame)} == {frame.width, frame.height}

    def unload(self) -> None:
        self._playhead.close()
        self._scaler.cache_clear()

    def close(self) -> None:
        self.recording.close()

    def _trimmed(self, size: Size) -> Size:
        left, top, right, bottom = _in_pixels(self.trim, (size[1], size[0]) if self._sideways else size)
        return max(1, round(right - left)), max(1, round(bottom - top))


def open_footage(source: Input, rotate: int = 0) -> Footage:
    """`rotate` is in degrees, clockwise."""
    return Still(source, rotate) if is_picture(source) else Video(source, rotate)


def is_black(footage: Footage) -> bool:
    """Whether nothing shows at the start, nor, in a recording, in the middle or at the end."""
    if footage.matte:
        return False
    for fraction in (0.0, 0.5, 1.0) if footage.duration_s else (0.0,):
        frame, size = footage.at(fraction * footage.duration_s)
        if isinstance(footage, Still):
            lit = footage.image().getbbox() is not None
        else:
            lit = int(footage.scale(frame, WHOLE, (min(size[0], 256), min(size[1], 256)))[..., :3].max()) > 3
        if lit:
            return False
    return True


def scaled(image: Image.Image, crop: UnitRect, size: Size, sharpening: float = 0.0) -> Pixels:
    """The `crop` of an RGB image as (h, w, 4), opaque."""
    (left, top, right, bottom), (width, height) = _in_pixels(crop, image.size), size
    if (factor := int(min((right - left) / width, (bottom - top) / height) / _REDUCING_GAP)) > 1:
        image, (left, top, right, bottom) = image.reduce(factor), (side / factor for side in (left, top, right, bottom))

    def rows(start: int, end: int) -> Image.Image:
        if abs(right - left - width) < 1 and abs(bottom - top - height) < 1:  # resampling would only soften it
            x, y = min(round(left), image.width - width), min(round(top), image.height - height)
            return image.crop((x, y + start, x + width, y + end))
        upper, lower = (min(top + (bottom - top) * row / height, bottom) for row in (start, end))
        return image.resize((width, end - start), Image.Resampling.LANCZOS, (left, upper, right, lower))

    def sharpened(start: int, end: int) -> Image.Image:
        first, kernel = max(start - 1, 0), ImageFilter.Kernel((3, 3), sharpening_kernel(sharpening), scale=1)
        return rows(first, min(end + 1, height)).filter(kernel).crop((0, start - first, width, end - first))

    return in_bands(size, sharpened if sharpening else rows)


def _in_pixels(rect: UnitRect, size: Size) -> tuple[float, float, float, float]:
    return rect[0] * size[0], rect[1] * size[1], rect[2] * size[0], rect[3] * size[1]
