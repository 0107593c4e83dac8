"""Mixes a film's sound clips as a stream. A clip's file is open only while it sounds."""

import math
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from fractions import Fraction
from functools import cache

import av
import numpy as np
from av.container import OutputContainer

from duofold.media.inputs.clips import SoundClip
from duofold.media.inputs.container import open_container, video_stream
from duofold.media.inputs.filters import FilterChain
from duofold.media.inputs.recording import Recording
from duofold.media.inputs.sound import RATE, Samples, choose_tracks, read_track
from duofold.scene.in_memory import Input

CEILING = 0.94  # −0.5 dB, which leaves room for a lossy encoder's overshoot
# Below the ceiling the limiter changes nothing. `latency` takes back the delay of its look-ahead.
_LIMITER = [f"alimiter=limit={CEILING}:attack=5:release=100:level=0:latency=1", "aformat=fltp"]
_BLOCK = 4096
_BIT_RATE = 192_000


class Mixer:
    """The sum of `clips` from the film's start, then silence without end. Peaks are limited to `CEILING`."""

    def __init__(self, clips: Iterable[SoundClip]) -> None:
        self._coming = deque(sorted(clips, key=lambda clip: clip.start_s))
        self._voices: list[_Voice] = []
        self._tracks_of = cache(_tracks_of)
        self._position = 0
        self._limiter = FilterChain(_frame(np.zeros((2, 1), np.float32), 0), _LIMITER)
        self._ready: Samples = np.zeros((2, 0), np.float32)

    def read(self, count: int) -> Samples:
        """The next `count` samples."""
        blocks, ready = [self._ready], self._ready.shape[1]
        while ready < count:
            for frame in self._limiter(self._mix()):
                blocks.append(np.asarray(frame.to_ndarray(), np.float32))
                ready += frame.samples
        samples, self._ready = np.hsplit(np.hstack(blocks), [count])
        return np.ascontiguousarray(samples)

    def close(self) -> None:
        while self._voices:
            self._voices.pop().close()

    def _mix(self) -> av.AudioFrame:
        start, self._position = self._position, self._position + _BLOCK
        while self._coming and self._coming[0].start_s * RATE < self._position:
            clip = self._coming.popleft()
            tracks, origin_s = self._tracks_of(clip.source)
            self._voices += [_Voice(clip, track, origin_s) for track in tracks]
        mix = np.zeros((2, _BLOCK), np.float32)
        self._voices = [voice for voice in self._voices if voice.add_to(mix, start)]
        return _frame(np.nan_to_num(mix, nan=0, posinf=0, neginf=0), start)


class _Voice:
    """One track of one clip, as it plays. Positions are sample numbers in the film."""

    def __init__(self, clip: SoundClip, track: int, origin_s: float) -> None:
        self._clip = clip
        self._position = round(clip.start_s * RATE)  # all before this has been played
        self._start, self._end = self._position, float(np.rint((clip.start_s + clip.length_s) * RATE))
        self._shift = self._start - round((origin_s + clip.skip_s) * RATE)
        self._blocks: Generator[tuple[int, Samples]] = read_track(clip.source, track, origin_s + clip.skip_s)
        self._pending: tuple[int, Samples] | None = None

    def add_to(self, mix: Samples, start: int) -> bool:
        """Add what falls in `mix`, which begins at `start`. Returns whether there is more; if not, it is closed."""
        stop = int(min(start + mix.shape[1], self._end))
        while pending := self._pending or next(self._blocks, None):
            at, block = pending[0] + self._shift, pending[1]
            first, last = max(at, start, self._position), min(at + block.shape[1], stop)
            if first < last:
                mix[:, first - start : last - start] += block[:, first - at : last - at] * self._envelope(first, last)
                self._position = last
            self._pending = pending if at + block.shape[1] > stop else None
            if self._pending:
                break
        if not self._pending or stop == self._end:
            self.close()
            return False
        return True

    def close(self) -> None:
        self._blocks.close()

    def _envelope(self, first: int, last: int) -> Samples:
        positions = np.arange(first, last) + 0.5
        rise = (positions - self._start) / max(self._clip.fade_in_s * RATE, 0.5)
        fall = (self._end - positions) / max(self._clip.fade_out_s * RATE, 0.5)
        return np.asarray(self._clip.gain * np.minimum(rise, 1) * np.minimum(fall, 1), np.float32)


class Soundtrack:
    """Encodes the mix of `clips` into `container`, in step with the picture."""

    def __init__(self, container: OutputContainer, codec: str, clips: Iterable[SoundClip]) -> None:
        self._container = container
        stream = container.add_stream(codec, RATE, bit_rate=_BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        self._stream = stream
        self._mixer = Mixer(clips)
        self._written = 0

    def advance(self, time_s: Fraction) -> None:
        """Write the sound up to `time_s`."""
        if count := round(time_s * RATE) - self._written:
            self._container.mux(self._stream.encode(_frame(self._mixer.read(count), self._written)))
            self._written += count

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))

    def close(self) -> None:
        self._mixer.close()


def _tracks_of(source: Input) -> tuple[list[int], float]:
    """The streams that are heard, and the time on the file's clock at which it starts to play."""
    with open_container(source, for_sound=True) as container:
        is_recording = video_stream(container) is not None
    if is_recording:
        recording = Recording(source)
        return recording.sound_tracks, recording.origin_s
    tracks, first = choose_tracks(source)[0], math.inf
    for track in tracks:
        with closing(read_track(source, track)) as blocks:
            first = min(first, next(blocks)[0])
    return tracks, first / RATE


def _frame(samples: Samples, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = RATE, position, Fraction(1, RATE)
    return frame
