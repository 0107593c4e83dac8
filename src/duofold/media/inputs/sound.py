"""Decodes the sound of a recording or of music: which tracks are heard, each as stereo at `RATE`."""

import math
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import groupby

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.inputs import files
from duofold.media.inputs.container import is_stamped, open_container, packets, time_of
from duofold.media.inputs.filters import FilterChain
from duofold.scene.in_memory import Input

RATE = 48_000
Samples = NDArray[np.float32]  # (2, n): left and right, with full scale at 1

_MAX_DRIFT_S = 0.02  # a timestamp nearer than this to the end of the last frame is only rounded
_PRE_ROLL_S = 1.0  # a decoder needs some frames to settle after a seek
_MAX_BAD_START = 50  # packets; a stream that was cut from a longer one may begin with a few that do not decode
_SILENCE = 1e-4  # −80 dB
_ALTERNATIVE = Disposition.dub | Disposition.comment | Disposition.visual_impaired | Disposition.hearing_impaired


def choose_tracks(source: Input) -> tuple[list[int], list[str]]:
    """The indices of the streams to mix, and a sentence on each other track that the user might miss.

    Those are the tracks that the file marks to be played, as a screen recorder marks its system sound and microphone.
    If it marks none, or they are silent, they are the others that are not translations or commentaries.
    """
    with open_container(source, for_sound=True) as container:
        tracks = container.streams.audio
        marked = [track.index for track in tracks if track.disposition & Disposition.default]
        language = (container.streams[marked[0]] if marked else tracks[0]).language if tracks else None
        spare = [
            track.index
            for track in tracks
            if track.index not in marked and track.language == language and not track.disposition & _ALTERNATIVE
        ]
        numbers = {track.index: number for number, track in enumerate(tracks, 1)}
        decodable = {track.index for track in tracks if track.codec_context}
    decodable = {index for index in decodable if _decodes(source, index)}
    if marked:
        spare = [index for index in spare if index in decodable]  # as an iPhone's spatial audio is not
    if spare and not any(_is_audible(source, index) for index in marked if index in decodable):
        marked, spare = marked + spare, []
    causes = {index: "cannot be decoded; export it as AAC" for index in marked if index not in decodable}
    causes |= dict.fromkeys(spare, "is switched off in the file")
    return [index for index in marked if index in decodable], [
        f"sound track {numbers[index]} of {source} is left out, as it {cause}" for index, cause in causes.items()
    ]


def check_music(source: Input) -> None:
    """Raise a `DuofoldError` unless `source` has sound to play."""
    tracks, omissions = choose_tracks(source)
    if not tracks:
        raise DuofoldError(omissions[0] if omissions else f"{source} has no sound in it")
    for omission in omissions:
        warnings.warn(omission, DuofoldWarning, stacklevel=2)


def read_track(source: Input, index: int, from_s: float = -math.inf) -> Generator[tuple[int, Samples]]:
    """Blocks of one stream, from `from_s` or sooner, each with the number of its first sample on the file's clock.

    They follow on from each other, except where the track has a gap or an overlap, or changes its format.
    """
    with open_container(source, for_sound=True) as container:
        for (start_s, *_), run in groupby(_in_runs(_decoded(source, container, index, from_s)), lambda item: item[0]):
            position = round(start_s * RATE)
            for block in _to_stereo(frame for _, frame in run):
                yield position, block
                position += block.shape[1]


def end_of_track(source: Input, index: int) -> float:
    """When a stream ends, in seconds on the file's clock, by decoding all of it."""
    return max(position + len(block[0]) for position, block in read_track(source, index)) / RATE


def _decoded(source: Input, container: InputContainer, index: int, from_s: float) -> Iterator[av.AudioFrame]:
    """Packets that do not decode are skipped at the start and at the end. Between good ones they are damage."""
    stream = container.streams[index]
    seek_s = from_s - _PRE_ROLL_S
    # Other formats' seeks are estimates, and sound decodes fast enough without.
    if container.format.name.startswith("mov") and seek_s > (stream.start_time or 0) * stream.time_base:
        container.seek(int(seek_s / stream.time_base), stream=stream)
    started, failures = False, 0
    for packet in packets(container, stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            failures += 1
            if not started and failures > _MAX_BAD_START:
                return
            continue
        for frame in frames:
            if started and failures:
                raise files.damaged(source, f"its sound breaks off near {time_of(packet) or 0:.1f} s")
            if started and not is_stamped(packet):
                frame.pts = None
            started, failures = True, 0
            yield frame


def _in_runs(frames: Iterator[av.AudioFrame]) -> Iterator[tuple[tuple[float, object], av.AudioFrame]]:
    """Each frame, after the start time and format of the unbroken run that it belongs to."""
    run: tuple[float, object] = (0.0, None)
    next_s = 0.0
    for frame in frames:
        form = frame.sample_rate, frame.format.name, frame.layout.name
        time_s = next_s if frame.time is None else frame.time
        if form != run[1] or abs(time_s - next_s) > _MAX_DRIFT_S:
            run, next_s = (time_s, form), time_s
        next_s += frame.samples / frame.sample_rate
        yield run, frame


def _to_stereo(frames: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    chain = None
    for frame in frames:
        # The downmix is done in floats, where FFmpeg neither clips it nor turns it down to make room.
        chain = chain or FilterChain(
            frame, ["aformat=fltp", *_panning(frame.layout), f"aformat=fltp:{RATE}:channel_layouts=stereo"]
        )
        frame.pts = None
        yield from (np.asarray(block.to_ndarray(), np.float32) for block in chain(frame))
    if chain:
        yield from (np.asarray(block.to_ndarray(), np.float32) for block in chain(None))


def _panning(layout: av.AudioLayout) -> list[str]:
    """A filter for the layouts where FFmpeg's own downmix, that of ITU-R BS.775, is wrong or is refused."""
    names = [channel.name for channel in layout.channels]
    if len(names) == 1 or names[0] == "AMBI0":  # players give mono to both speakers at its full level
        return ["pan=stereo|c0=c0|c1=c0"]
    if names[:2] != ["FL", "FR"] or "NONE" in names:  # FFmpeg would guess, and drop the third of three as a subwoofer
        others = "".join(f"+0.707*c{channel}" for channel in range(2, len(names)))
        return [f"pan=stereo|c0=c0{others}|c1=c1{others}"]
    return []


def _decodes(source: Input, index: int) -> bool:
    with closing(read_track(source, index)) as blocks:
        return next(blocks, None) is not None


def _is_audible(source: Input, index: int) -> bool:
    with closing(read_track(source, index)) as blocks:
        return any(np.abs(block).max() > _SILENCE for _, block in blocks)
