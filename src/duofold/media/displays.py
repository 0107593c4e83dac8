"""What each display shows: the scene's pictures and recordings, fitted, with the lock screen over them if asked."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import ceil, inf
from typing import Self

import numpy as np
from PIL import Image

from duofold.effect.parameters import closed_picture_height, cover_window
from duofold.errors import DuofoldWarning
from duofold.media.inputs import fitting
from duofold.media.inputs.clips import SoundClip
from duofold.media.inputs.fitting import WHOLE, UnitRect
from duofold.media.inputs.footage import Footage, Procedural, Size, is_black, open_footage
from duofold.media.inputs.screenshots import device_for, is_cover_shaped
from duofold.model.device import Device, Display
from duofold.model.poses import NAMED_POSES
from duofold.pixels import Patch, Pixels, Planes
from duofold.scene.in_memory import Input
from duofold.scene.scene import Scene
lazy from duofold.media import lockscreen

_TILE, _TILE_MARGIN = 64, 12
_FULL_WIDTH = (0.0, 1.0)


class Source:
    """Footage fitted to a display. `turns` anticlockwise quarter turns take the upright picture to its axes."""

    def __init__(
        self,
        footage: Footage,
        display: Display,
        *,
        fit: str,
        turns: int = 0,
        window: tuple[float, float] = _FULL_WIDTH,
        pose: str | None = None,
        overlay: Callable[..., Image.Image] | None = None,
    ) -> None:
        self._footage, self.turns = footage, turns
        aspect = 1 / display.aspect if turns % 2 else display.aspect
        self._lay_out = partial(
            fitting.lay_out, display_aspect=aspect, fit=fit, window=window, pose=pose, matte=footage.matte
        )
        self.file = footage.file
        self.duration_s, self.moving = footage.duration_s, footage.duration_s > 0
        self._first_size, (left, top, right, bottom) = footage.at(0.0)[1], footage.trim
        self.file_size = round(self._first_size[0] / (right - left)), round(self._first_size[1] / (bottom - top))
        self._shown: tuple[object, object, Patch] | None = None
        self._planes: tuple[object, Planes | None] | None = None

        upright_width = 0.0  # of the display, in the pixels of the frame that has the most detail
        for size in footage.sizes:
            crop, place, *_ = self._lay_out(size)
            upright_width = max(upright_width, size[0] * (crop[2] - crop[0]) / (place[2] - place[0]))
        self.native_width = max(1, round(upright_width / aspect if turns % 2 else upright_width))
        self._overlay = None
        if overlay:  # the clock is as sharp as the display, however small the wallpaper
            self.native_width = max(self.native_width, display.screenshot[0])
            # A recording's first frame chooses the text's colour, or it could flicker. The built-in one gets white.
            first, size = footage.at(0.0)
            crop = self._lay_out(size).crop
            behind = None if isinstance(footage, Procedural) else Image.fromarray(footage.scale(first, crop, (64, 64)))
            self._overlay = lru_cache(maxsize=2)(partial(overlay, behind=behind))

    def picture(self, time_s: float, size: Size) -> Pixels:
        """sRGB, (h, w, 4), top row first, rows maybe padded. The same array until the frame or `size` changes."""
        return self.patch(time_s, size).pixels

    def patch(self, time_s: float, size: Size, sharpening: float = 0.0, window: UnitRect = WHOLE) -> Patch:
        """At least `window` of the picture: less than all only where that leaves each of its pixels the same."""
        frame, frame_size = self._footage.at(time_s)
        upright = (size[1], size[0]) if self.turns % 2 else size
        layout = self._lay_out(frame_size).snapped(upright)
        is_as_stored = (
            frame_size == size and self._fills(layout) and not self.turns and self._footage.crops_exactly(frame)
        )
        box = _in_tiles(window if is_as_stored else WHOLE, size)
        if self._shown and self._shown[0] is frame and self._shown[1] == (size, sharpening, box):
            return self._shown[2]
        self._shown = None  # so that the next can have its memory
        if box != (0, 0, *size):
            crop = box[0] / size[0], box[1] / size[1], box[2] / size[0], box[3] / size[1]
            pixels = self._footage.scale(frame, crop, (box[2] - box[0], box[3] - box[1]), sharpening)
        else:
            pixels = self._footage.scale(frame, layout.crop, layout.pixels(upright)[2:], sharpening)
            pixels = fitting.compose(pixels, layout, upright)
        if self._overlay:
            pixels = np.asarray(Image.alpha_composite(Image.fromarray(pixels), self._overlay(upright)))
        if self.turns:  # whole pixels move four times as fast as their bytes
            pixels = np.ascontiguousarray(np.rot90(pixels.view(np.uint32), self.turns)).view(np.uint8)
        self._shown = frame, (size, sharpening, box), Patch(box[0], box[1], pixels)
        return self._shown[2]

    def pictures(self, from_s: float, size: Size) -> Iterator[tuple[Pixels, float]]:
        """The picture at `from_s` and each after it, with the time until which it shows. The last one's is infinite."""
        while from_s < inf:
            picture, from_s = self.picture(from_s, size), self._footage.next_change_s
            yield picture, from_s

    def planes(self, time_s: float) -> Planes | None:
        """A recording's frame as it was decoded, if it fills the display. The same object until the frame changes."""
        frame, frame_size = self._footage.at(time_s)
        if not self._planes or self._planes[0] is not frame:
            layout = self._lay_out(frame_size)
            self._planes = frame, self._footage.planes(frame, layout.crop, self.turns) if self._fills(layout) else None
        return self._planes[1]

    def locate(self, rect: UnitRect) -> UnitRect:
        """Where a part of the whole upright picture lies on the upright display. It may lie off it."""
        crop, place, *_ = self._lay_out(self._first_size)
        left, top, right, bottom = fitting.within(self._footage.trim, crop)
        x0, x1 = ((side - left) / (right - left) for side in rect[::2])
        y0, y1 = ((side - top) / (bottom - top) for side in rect[1::2])
        return fitting.within(place, (x0, y0, x1, y1))

    def unload(self) -> None:
        """Free a still's pixels, which are read again if they are wanted."""
        if not self.moving:
            self.release()

    def release(self) -> None:
        """Free a recording's decoder too."""
        self._footage.unload()
        self._shown = self._planes = None
        if self._overlay:
            self._overlay.cache_clear()

    def _fills(self, layout: fitting.Layout) -> bool:
        return layout.place == WHOLE and not self._overlay


def _in_tiles(window: UnitRect, size: Size) -> tuple[int, ...]:
    """In pixels, with a margin for the filters, and grown to whole tiles so that it changes seldom."""
    starts = (
        max(int(start * side - _TILE_MARGIN) // _TILE * _TILE, 0) for start, side in zip(window[:2], size, strict=True)
    )
    ends = (
        min(ceil((end * side + _TILE_MARGIN) / _TILE) * _TILE, side) for end, side in zip(window[2:], size, strict=True)
    )
    return *starts, *ends


@dataclass
class Displays:
    """With no `cover`, the cover display shows its part of the inner picture.

    With `cover_shares_plane`, the cover's picture has the inner display's aspect and lies in the inner picture's plane.
    """

    device: Device
    inner: Source
    cover: Source | None
    cover_shares_plane: bool
    inner_sound: SoundClip | None
    cover_sound: SoundClip | None
    _open: ExitStack = field(repr=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    @property
    def duration_s(self) -> float:
        return max(self.inner.duration_s, self.cover.duration_s if self.cover else 0.0)

    @property
    def has_own_cover(self) -> bool:
        """Whether the cover's picture has the cover's shape."""
        return self.cover is not None and not self.cover_shares_plane


def open_displays(scene: Scene) -> Displays:
    """Open and check the scene's pictures."""
    pose, locked = NAMED_POSES[scene.pose], scene.shows_lock_screen
    with ExitStack() as stack:

        def opened(path: Input, rotate: int = 0) -> Footage:
            footage = stack.enter_context(closing(open_footage(path, rotate)))
            if is_black(footage):
                _warn(f"{path} is all black; a simulator captures its unlit display so, so try the other display")
            return footage

        def sound(path: Input | None, footage: Footage) -> SoundClip | None:
            if not path or scene.mute:
                return None
            for omission in footage.sound_omissions:
                _warn(omission)
            return SoundClip(path) if footage.has_sound else None

        def source(
            footage: Footage,
            display: Display,
            turns: int,
            *,
            locked: bool,
            window: tuple[float, float] = _FULL_WIDTH,
        ) -> Source:
            if not locked:
                on_its_side = scene.pose == ("laptop" if display is device.inner else "tent")
                if on_its_side:
                    _suggest_capture(scene, display, footage)
                return Source(
                    footage,
                    display,
                    fit=scene.fit,
                    turns=turns,
                    window=window,
                    pose=scene.pose if on_its_side else None,
                )
            is_cover = display is device.cover or window != _FULL_WIDTH
            overlay = partial(lockscreen.overlay, clock=scene.clock, date=scene.date, window=window)
            overlay = partial(overlay, display=device.cover if is_cover else display, is_cover=is_cover)
            return Source(footage, display, fit="crop", turns=turns, overlay=overlay)

        given = opened(scene.picture, scene.rotate) if scene.picture else None
        own = opened(scene.cover) if scene.cover else None
        device = device_for(scene.device, [footage.at(0.0)[1] for footage in (given, own) if footage])
        main, window = given or _wallpaper(device), cover_window(device, scene.chosen_look)
        if not scene.shows_lock_screen and {"clock", "date"} & scene.model_fields_set:
            _warn("--clock and --date are for a lock screen; add --lock-screen to show them")
        closed = scene.pose == "closed"
        if scene.picture and not locked and not closed and not pose.inner_turns % 2:
            _suggest_rotation(scene, device, main)
        tall_window = _FULL_WIDTH if locked or pose.inner_turns else window
        inner = source(main, device.inner, pose.inner_turns, locked=locked, window=tall_window)
        # A short cover shows only a band of the shared picture, in which a lock screen would be cut off.
        is_short = device.cover.height < (1 - fitting.ASPECT_TOLERANCE) * closed_picture_height(device)
        shares_plane = locked and not own and not pose.cover_turns and not is_short
        cover = None
        if own:
            cover = source(own, device.cover, pose.cover_turns, locked=scene.lock_screen)
        elif shares_plane:
            cover = source(main, device.inner, 0, locked=True, window=window)
        elif locked or pose.cover_turns or (closed and is_cover_shaped(main.at(0.0)[1], device)):
            cover = source(main, device.cover, pose.cover_turns, locked=locked)
        return Displays(
            device,
            inner,
            cover,
            shares_plane,
            inner_sound=sound(scene.picture, main),
            cover_sound=sound(scene.cover, own) if own and scene.cover != scene.picture else None,
            _open=stack.pop_all(),
        )


def _wallpaper(device: Device) -> Footage:
    return Procedural(lockscreen.landscape, device.inner.screenshot)


def _suggest_rotation(scene: Scene, device: Device, footage: Footage) -> None:
    width, height = footage.at(0.0)[1]
    turned, upright = (fitting.crop_loss(aspect, device.inner.aspect) for aspect in (height / width, width / height))
    if not scene.rotate and turned <= fitting.ASPECT_TOLERANCE < upright:
        held = "upright" if width < height else "on its side"
        _warn(
            f"{scene.picture} is {width} × {height}, the inner display held {held}; "
            "to fill the display add --rotate 90 or --rotate 270, or use --pose portrait"
        )


def _suggest_capture(scene: Scene, display: Display, footage: Footage) -> None:
    (width, height), (tall, wide) = footage.at(0.0)[1], display.screenshot
    is_artwork = footage.matte and footage.matte.artwork
    if scene.fit == "auto" and not is_artwork and width / height < (1 - fitting.MAX_CROP) / display.aspect:
        _warn(
            f"--pose {scene.pose} shows only the top of a {width} × {height} picture; "
            f"a {wide} × {tall} capture, made with the phone on its side, fills it, and --fit pad shows it whole"
        )


def _warn(message: str) -> None:
    warnings.warn(message, DuofoldWarning, stacklevel=3)
