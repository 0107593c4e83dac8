"""A page's pictures as files that a browser decodes by itself, with the passes that make their blur pyramids.

A page is shown at any size. It holds each picture once, densely, and scales it to the very level 0 that Python would
make for the canvas.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from io import BytesIO
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from duofold.effect.passes import Batch, blur_passes, every_column, scaling_passes, texture_sizes
from duofold.effect.pyramid import MAGNIFIED_STEP, STEPS_PER_OCTAVE, Scales
from duofold.graphics.atlas import PYRAMID
from duofold.pixels import Pixels
from duofold.playback.demand import Size, viewing_depth
from duofold.playback.prepared_film import TRANSITIONS_S, PreparedFilm, PreparedShot
from duofold.playback.prepared_scene import PreparedScene
from duofold.scene.fields import Stage
from duofold.web.player.pack import Encoded
from duofold.web.player.parts import Parts
lazy from duofold.web.player.videos import encode_video

DENSITY = 1.4  # with the pyramid's own oversampling, over two texels for each CSS pixel of the scene's size
_CLOSE_UP_SCALE = 100.0  # pixels to a millimetre
SAFE_TEXTURE_SIDE = 4096  # the largest texture and H.264 frame that every browser takes
_JPEG_QUALITIES = {"draft": 80, "standard": 90}
_BLOCK = 8  # JPEG's, so that a patch meets what lies under it without a seam

Patch = tuple[int, int, Encoded]  # an image, after its place in the picture


class Clip(NamedTuple):
    """The part of a shot's recording that a page carries, fitted to its display at `size`. Display 1 is the cover."""

    prepared: PreparedScene
    display: int
    from_s: float
    to_s: float
    size: Size


VideoAddress = Callable[[Clip], str]


def encode(pixels: Pixels, quality: int | None) -> Encoded:
    """A JPEG at full colour resolution, or with no `quality` a lossless WebP."""
    file, image = BytesIO(), Image.fromarray(np.ascontiguousarray(pixels))
    if quality is None:
        image.save(file, "WEBP", lossless=True, quality=25, method=1)
    else:
        image.save(file, "JPEG", quality=quality, subsampling="4:4:4", optimize=True)
    return Encoded(file.getvalue(), "image/webp" if quality is None else "image/jpeg")


class Pictures:
    """Adds a page's pictures to `parts`. One that resembles the first, as a lock screen's do, stores only its changes.

    A recording has a still too, of `time_s`, which shows while its video cannot. A page holds only the part that plays.
    A preview gives a `video_address`: its videos are whole, and of a size that few edits change.
    """

    def __init__(self, parts: Parts, time_s: float, video_address: VideoAddress | None = None) -> None:
        self._parts, self._time_s, self._video_address = parts, time_s, video_address
        self._first: tuple[Pixels, list[Patch]] | None = None
        self._videos: dict[Hashable, Encoded] = {}
        self._largest_scale = cache(_largest_scale)

    def keys(self, film: PreparedFilm, index: int) -> list[str]:
        """Of a shot's inner picture and its cover's. Shots share a picture, and a recording that plays on."""
        inner = self._key(film, index, 0)
        return [inner, self._key(film, index, 1) if film.shots[index].prepared.displays.cover else inner]

    def _key(self, film: PreparedFilm, index: int, display: int) -> str:
        shot = film.shots[index]
        prepared, played = shot.prepared, shot.prepared.play_ranges[display]
        sharing = [other for other in film.shots if _identity(other, display) == _identity(shot, display)]
        scales = prepared.pyramids[display].scales
        steps = range(max(scales.step_at(DENSITY * self._scale(sharing)), 0), scales.steps.stop)
        step = next(step for step in steps if max(scales.pyramid(step).size) <= SAFE_TEXTURE_SIDE)
        width, height = scales.pyramid(step).size
        size = (width - width % 2, height - height % 2) if played else (width, height)
        ladder = self._parts.add((scales, step, size), partial(_ladder, scales, step, size))

        def build() -> dict[str, Any]:
            source = prepared.pyramids[display].source
            still_s = played.time_in_recording(self._time_s - shot.start_s) if played else 0.0
            still = source.picture(still_s, size)
            entry: dict[str, Any] = {"ladder": ladder, "patches": self._patches(still, film.scene.quality)}
            if played:
                last = sharing[-1]
                until_s = last.end_s + max(TRANSITIONS_S.values()) - shot.start_s if film.scene.shots else inf
                span = played.from_s, min(played.to_s, played.time_in_recording(until_s) + 0.01)
                clip = Clip(prepared, display, *((0.0, source.duration_s) if self._video_address else span), size)
                times = {"origin": clip.from_s, "first": played.from_s, "still": still_s}
                entry["video"] = times | {"file": self._video(clip, still)}
            source.release()
            return entry

        # The switches move a recording's start, but only one of their settings shows at a time.
        identity = _identity(shot, display)[: None if film.scene.shots else -1]
        return self._parts.add((display, identity, ladder), build)

    def _scale(self, shots: list[PreparedShot]) -> float:
        first = shots[0].prepared
        if self._video_address:  # the open phone across half of the canvas, or all that the file has
            is_close = any(shot.prepared.scene.zoom for shot in shots)
            return _CLOSE_UP_SCALE if is_close else max(first.scene.size) / 2 / first.device.inner.width
        return max(self._largest_scale(shot.prepared) for shot in shots)

    def _patches(self, picture: Pixels, quality: str) -> list[Patch]:
        changed, under = np.ones(picture.shape[:2], bool), []
        if self._first and picture.shape == self._first[0].shape and np.mean(picture == self._first[0]) > 0.8:
            changed, under = (picture != self._first[0]).any(axis=2), self._first[1]
        patches = [*under, *_changed_boxes(picture[..., :3], changed, _JPEG_QUALITIES.get(quality))]
        self._first = self._first or (picture, patches)
        return patches

    def _video(self, clip: Clip, still: Pixels) -> Encoded | str:
        if self._video_address:
            return self._video_address(clip)
        source = clip.prepared.pyramids[clip.display].source
        if (key := (source.file, clip[2:], hash(still.tobytes()))) not in self._videos:  # most looks fit it alike
            self._videos[key] = encode_video(source, *clip[2:], clip.prepared.scene.quality)
        return self._videos[key]


def _identity(shot: PreparedShot, display: int) -> tuple[Hashable, ...]:
    """What a display shows. Last comes the time in the film at which its recording starts."""
    prepared, played = shot.prepared, shot.prepared.play_ranges[display]
    start_s = played and round(shot.start_s + played.start_s, 6)
    return prepared.scene.only(Stage.PICTURES), prepared.device, played and played[1:], start_s


def _largest_scale(prepared: PreparedScene) -> float:
    """The most pixels to a millimetre at which a shot shows its pictures."""
    timeline, size = prepared.timeline, prepared.scene.size
    moments = [*map(timeline.at_progress, np.linspace(0, 1, 9).tolist()), timeline.at(timeline.length_s)]
    return max(state.camera.focal_px(size) / viewing_depth(state) for state in map(prepared.state, moments))


def _ladder(scales: Scales, densest: int, picture_size: Size) -> dict[str, Any]:
    """The pyramid at each step of scale, largest first. Beyond the picture's own, level 0 is only sharpened."""
    own = scales._replace(width=scales.pyramid(densest).size[0])
    steps = []
    for pyramid in *map(own.pyramid, range(MAGNIFIED_STEP, 0)), *map(scales.pyramid, range(densest, scales.steps.stop)):
        steps.append(
            {
                "sizes": texture_sizes(pyramid, picture_size),
                "block": PYRAMID.pack(**pyramid.uniforms()),
                "scaling": _listed(scaling_passes(pyramid, picture_size)),
                "blurring": _listed(blur_passes(pyramid, every_column(pyramid))),
            }
        )
    return {"scale": scales.pixels_per_mm(densest + MAGNIFIED_STEP), "perOctave": STEPS_PER_OCTAVE, "steps": steps}


def _listed(batches: list[Batch]) -> dict[str, Any]:
    """The numbers of all the passes go in one array."""
    return {
        "batches": [(" ".join(batch.defines), batch.source, batch.target, len(batch.passes)) for batch in batches],
        "passes": np.array([one for batch in batches for one in batch.passes]),
    }


def _changed_boxes(pixels: Pixels, changed: NDArray[np.bool_], quality: int | None) -> Iterator[Patch]:
    """The place and image of a box round what `changed` in the upper half, and of one in the lower."""
    middle = len(pixels) // 2 // _BLOCK * _BLOCK
    for first, last in ((0, middle), (middle, len(pixels))):
        rows, columns = (np.flatnonzero(changed[first:last].any(axis=axis)) // _BLOCK * _BLOCK for axis in (1, 0))
        if len(rows):
            top, left = first + int(rows[0]), int(columns[0])
            yield left, top, encode(pixels[top : first + rows[-1] + _BLOCK, left : columns[-1] + _BLOCK], quality)
