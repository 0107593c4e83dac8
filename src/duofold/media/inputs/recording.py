"""Reads recordings: streamed, upright, in sRGB, and timed by their decoded timestamps."""

import math
import struct
import threading
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Self
from weakref import WeakSet

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from duofold.errors import DuofoldError
from duofold.media.inputs import decoder, files
from duofold.media.inputs.colour import ColourSpace
from duofold.media.inputs.container import is_broadcast, open_container, video_stream
from duofold.media.inputs.declarations import declared_colours
from duofold.media.inputs.normalise import is_interlaced, normalised
from duofold.media.inputs.pictures import open_picture
from duofold.media.inputs.scaler import Orientation, Scaler, may_have_alpha
from duofold.media.inputs.sound import choose_tracks, end_of_track
from duofold.media.inputs.survey import Extent, Survey, survey
from duofold.scene.in_memory import Input

Timed = tuple[float, av.VideoFrame]

_UNREAD_MATRICES = {8, *range(10, 256)}  # YCgCo, ICtCp and the like, which swscale lacks
_SEEKABLE = ("mov", "matroska", "mpegts")  # other formats' keyframes may lack a time, or need the frame before
_DEINTERLACER_S = 0.1  # it reads the frame before, so a seek starts this much sooner
_PADDING_S = 0.1  # sound that passes the picture by less than this is taken for the encoder's padding
_ROUNDING_S = 0.0006  # Matroska rounds timestamps to a millisecond


class Recording:
    """A video file. `size` is its first frame's, upright and in square pixels.

    It lasts from the first to the last of its picture, its sound and its stated length, and its first and last frames
    are held to fill that. Times count from its start, which is `origin_s` on the file's own clock.
    """

    def __init__(self, path: Input | str, threads: int = 2) -> None:
        self.path = Path(path) if isinstance(path, str) else path
        self._threads = threads  # each holds frames of its own
        self._readers: WeakSet[_Reader] = WeakSet()
        self._scalers: dict[tuple[int, int], Scaler] = {}
        self._pixel_aspects: dict[tuple[int, int], float] = {}
        with open_container(self.path) as container:
            stream = self._video(container)
            files.check_pixels(self.path, (stream.codec_context.width, stream.codec_context.height))
            self._survey = survey(self.path, stream.index)
            self._seekable = container.format.name.startswith(_SEEKABLE)
            self._pre_roll_s = _DEINTERLACER_S if is_interlaced(stream) else 0.0
            self._first_packet = next(iter(self._survey.keyframes), 0) if self._seekable else 0
            with closing(self._decode(self._first_packet, threads=1)) as frames:
                first = next(frames, None)
            if first is None:
                raise files.damaged(self.path, "it has no frame")
            if first.colorspace in _UNREAD_MATRICES and not first.format.is_rgb:
                raise DuofoldError(f"{self.path} has a colour matrix that cannot be read; export it as BT.709")
            self._declared = self._declared_colours(container, stream, first)
            self.may_have_alpha = may_have_alpha(first)
            self.orientation = _orientation(stream, first)
            self.size = self.size_of(first)
            self.sound_tracks, self.sound_omissions = choose_tracks(self.path) if container.streams.audio else ([], [])
            for track in self.sound_tracks if is_broadcast(container) else ():  # its last packets' times are guesses
                self._survey.extents.setdefault(track, Extent()).end_s = end_of_track(self.path, track)
            self._first_frame_s = first.time or 0.0
            self.origin_s, end_s = _span(container, stream, self._survey, self._first_frame_s, self.sound_tracks)
            self.duration_s = max(0.0, end_s - self.origin_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every iterator from `frames`. If another thread is decoding a frame, this waits for it."""
        for reader in list(self._readers):
            reader.close()

    def frames(self, start_s: float = 0.0) -> Generator[Timed]:
        """Each normalised frame with its time, from a keyframe at or before `start_s`. Every call reads on its own."""
        self._readers.add(reader := _Reader(self._frames(start_s)))
        return reader.frames()

    def size_of(self, frame: av.VideoFrame) -> tuple[int, int]:
        width = max(1, round(frame.width * self._pixel_aspects[frame.width, frame.height]))
        return (frame.height, width) if self.orientation.turns % 2 else (width, frame.height)

    def sizes(self) -> set[tuple[int, int]]:
        """`size`, and those that it changes to, as when a phone is unfolded while it records."""
        sizes = {self.size}
        for number in self._survey.size_changes() if self._seekable else ():
            with closing(self._decode(number, threads=1)) as frames:
                sizes.add(self.size_of(frame) if (frame := next(frames, None)) else self.size)
        return sizes

    def colours_of(self, frame: av.VideoFrame) -> ColourSpace:
        return self._declared or ColourSpace.of_code_points(frame.color_primaries, frame.color_trc)

    def to_rgb(self, frame: av.VideoFrame, size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
        """`frame` as upright sRGB over black, (h, w, 3), at `size` or the recording's."""
        size = size or self.size
        if size not in self._scalers:
            self._scalers[size] = Scaler(self.orientation, size)
        return np.ascontiguousarray(self._scalers[size](frame, self.colours_of(frame))[..., :3])

    def _frames(self, start_s: float) -> Generator[Timed]:
        keyframes = self._survey.keyframes if self._seekable and start_s > 0 else {}
        latest_s = self.origin_s + start_s - self._pre_roll_s
        number = max((number for number, key_s in keyframes.items() if key_s <= latest_s), default=0)
        if number > self._first_packet:
            with closing(self._timed(number)) as frames:
                first = next(frames, None)
                if first and first[0] <= start_s:  # a gradual refresh gives its first whole frame late
                    yield first
                    yield from frames
                    return
        yield from self._timed(self._first_packet)

    def _timed(self, first_packet: int) -> Generator[Timed]:
        time_s, next_s = 0.0, self._first_frame_s
        with closing(self._decode(first_packet, self._threads)) as frames:
            for frame in frames:
                clock_s = next_s if frame.time is None else frame.time
                next_s = clock_s + float((frame.duration or 0) * frame.time_base)
                if clock_s > self._first_frame_s:
                    time_s = max(time_s, clock_s - self.origin_s)
                yield time_s, frame

    def _decode(self, first_packet: int, threads: int) -> Generator[av.VideoFrame]:
        with open_container(self.path) as container:
            stream = self._video(container)
            stated, coded = stream.sample_aspect_ratio, stream.codec_context.sample_aspect_ratio
            codec = decoder.open_decoder(stream, threads)
            for frame in normalised(decoder.decode(self.path, container, stream, codec, first_packet), stream):
                if (size := (frame.width, frame.height)) not in self._pixel_aspects:
                    files.check_pixels(self.path, size)
                    # The container's figure outranks the codec's, until the codec's changes with the size.
                    aspect = codec.sample_aspect_ratio if self._pixel_aspects and coded == stated else stated
                    self._pixel_aspects[size] = float(aspect or 1)
                yield frame

    def _video(self, container: InputContainer) -> av.VideoStream:
        stream = video_stream(container)
        if stream is None:
            raise DuofoldError(f"{self.path} has no video in it; give a picture or a screen recording")
        if stream.codec_context is None:
            raise DuofoldError(f"{self.path} uses a codec that cannot be read; export it as H.264 or HEVC")
        return stream

    def _declared_colours(
        self, container: InputContainer, stream: av.VideoStream, first: av.VideoFrame
    ) -> ColourSpace | None:
        """What the file says of all its frames, if anything."""
        if container.format.name in ("apng", "gif"):
            with open_picture(self.path) as image:
                return declared_colours(self.path, image)
        profile = stream.codec_context.coded_side_data.get("icc_profile") or first.side_data.get("ICC_PROFILE")
        return None if profile is None else ColourSpace.of_profile(bytes(profile), self.path)


class Playhead:
    """Finds the frame shown at a time: the last one at or before it. It holds two frames at most."""

    _JUMP_S = 10.0  # farther ahead than this, seeking is quicker than decoding

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._frames: Generator[Timed] | None = None
        self._shown: Timed
        self._next: Timed | None = None

    @property
    def next_s(self) -> float:
        """The time of the frame after the one that was last found."""
        return self._next[0] if self._next else math.inf

    def at(self, time_s: float) -> av.VideoFrame:
        time_s = max(time_s, 0.0) + _ROUNDING_S
        if not self._frames or time_s < self._shown[0] or (self._next and time_s > self._next[0] + self._JUMP_S):
            if self._frames:
                self._frames.close()
            self._frames, frames = None, self.recording.frames(time_s if time_s > 1 else 0.0)
            shown = next(frames, None)
            if shown is None:
                raise DuofoldError(f"{self.recording.path} was closed or changed while it was being read")
            self._frames, self._shown, self._next = frames, shown, next(frames, None)
        while self._next and self._next[0] <= time_s:
            self._shown, self._next = self._next, next(self._frames, None)
        return self._shown[1]

    def close(self) -> None:
        """Let go of the decoder and its frames, until the next `at`."""
        if self._frames:
            self._frames.close()
            del self._shown
        self._frames = self._next = None


class _Reader:
    """A generator cannot be closed while it runs. This one can be, from any thread."""

    def __init__(self, frames: Generator[Timed]) -> None:
        self._frames, self._lock = frames, threading.Lock()

    def frames(self) -> Generator[Timed]:
        with closing(self):
            yield from iter(self._next, None)

    def close(self) -> None:
        with self._lock:
            self._frames.close()

    def _next(self) -> Timed | None:
        with self._lock:
            return next(self._frames, None)


def _span(
    container: InputContainer, stream: av.VideoStream, found: Survey, start_s: float, sound_tracks: list[int]
) -> tuple[float, float]:
    """When the recording starts and ends on the file's clock, given when its picture starts."""
    picture = found.extents.get(stream.index)
    end_s = picture.end_s if picture else start_s
    # A QuickTime packet's duration is its gap in decoding order, so the track's own end is the better figure.
    track_end_s = float(((stream.start_time or 0) + (stream.duration or 0)) * stream.time_base)
    if picture and container.format.name.startswith("mov") and track_end_s > picture.last_s:
        end_s = track_end_s
    sounds = [found.extents[track] for track in sound_tracks if track in found.extents]
    first_s = min([start_s, *(sound.first_s for sound in sounds)])
    last_s = max([found.stated_end_s, *(sound.end_s for sound in sounds)])
    return first_s if first_s < start_s - _PADDING_S else start_s, last_s if last_s > end_s + _PADDING_S else end_s


def _orientation(stream: av.VideoStream, frame: av.VideoFrame) -> Orientation:
    matrix = stream.codec_context.coded_side_data.get("display_matrix") or frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d, *_ = struct.unpack("9i", bytes(matrix))
    mirrored = a * d < b * c
    if mirrored:
        a, b = -a, -b
    return Orientation(round(math.atan2(-b, a) / (math.pi / 2)) % 4, mirrored)
