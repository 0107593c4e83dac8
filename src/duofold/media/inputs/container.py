"""Opens recordings and music with FFmpeg, and reads their packets on one continuous clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from duofold.errors import DuofoldError
from duofold.media.inputs import files
from duofold.scene.in_memory import Input

# Only containers that hold their own data: a playlist could open other files, or the network.
_VIDEO_FORMATS = "mov,matroska,avi,gif,apng,mpegts,mpeg,flv,ogg,asf,mxf,ivf,nut,yuv4mpegpipe"
_AUDIO_FORMATS = "mp3,wav,w64,flac,aiff,caf,aac"
_CLOCK_RESET_S = 0.3  # a decoding time that steps back by more than this belongs to a file that was appended


@contextmanager
def open_container(source: Input, *, for_sound: bool = False) -> Iterator[InputContainer]:
    """An FFmpeg error in the `with` block becomes a `DuofoldError` that names `source`."""
    start = files.read_start(source)
    formats = f"{_VIDEO_FORMATS},{_AUDIO_FORMATS}" if for_sound else _VIDEO_FORMATS
    file = f"file:{source.absolute()}" if isinstance(source, Path) else files.open_binary(source)
    try:
        container = av.open(file, "r", container_options={"format_whitelist": formats, "protocol_whitelist": "file"})
    except av.FFmpegError, ValueError:  # a `BytesIO` raises ValueError if FFmpeg seeks to before its start
        if start[4:8] == b"ftyp" or start.startswith(b"\x1aE\xdf\xa3"):
            raise files.damaged(source, "its index is missing, as when a recording was never stopped") from None
        if for_sound:
            raise DuofoldError(f"{source} is not a sound file; give M4A, MP3, WAV, FLAC, Ogg or AIFF") from None
        raise files.unrecognised(
            source, "is not a picture or a recording; give a file such as PNG, JPEG, HEIC, MP4 or MOV"
        ) from None
    with container:
        try:
            yield container
        except av.FFmpegError as error:
            raise files.damaged(source, error.strerror) from None


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first video stream that is not cover art."""
    return next((one for one in container.streams.video if not one.disposition & Disposition.attached_pic), None)


def is_broadcast(container: InputContainer) -> bool:
    """Whether this is an MPEG transport or program stream, which may be cut at any byte or joined to another."""
    return container.format.name in ("mpegts", "mpeg")


def packets(container: InputContainer, stream: Stream | None = None) -> Iterator[av.Packet[Any]]:
    """The packets of `stream`, or of all streams, without the empty ones that PyAV adds to flush decoders."""
    if stream and not is_broadcast(container):
        for other in container.streams:
            if other.index != stream.index:
                other.discard = Discard.all  # the demuxer then skips their bytes
    every = (packet for packet in container.demux() if packet.size)
    for packet in _joined(every) if is_broadcast(container) else every:
        if stream is None or packet.stream_index == stream.index:
            yield packet


def time_of(packet: av.Packet[Any]) -> float | None:
    """When `packet` is presented, in seconds on the file's clock."""
    stamp = packet.dts if packet.pts is None else packet.pts
    return None if stamp is None else float(stamp * packet.time_base)


def is_stamped(packet: av.Packet[Any]) -> bool:
    """Whether the file gives `packet`'s time.

    FFmpeg guesses it for all but the first of several that are stored together, and wrongly if the sample rate changed.
    """
    return packet.pos is not None


def _joined(source: Iterator[av.Packet[Any]]) -> Iterator[av.Packet[Any]]:
    """Where the clock restarts, moves what follows to the end of what came before. All streams move alike."""
    offsets, end = [0], 0  # in ticks of the 90 kHz clock that the streams share
    latest: dict[int, tuple[int, int]] = {}  # for each stream, its last decoding time and which offset it is on
    for packet in source:
        if packet.dts is not None:
            before, part = latest.get(packet.stream_index, (packet.dts, len(offsets) - 1))
            part += is_stamped(packet) and (before - packet.dts) * packet.time_base > _CLOCK_RESET_S
            if part == len(offsets):
                offsets.append(end - (packet.dts if packet.pts is None else packet.pts))
            latest[packet.stream_index] = packet.dts if is_stamped(packet) else before, part
            packet.dts += offsets[part]
            if packet.pts is not None:
                packet.pts += offsets[part]
            end = max(end, (packet.pts or packet.dts) + (packet.duration or 0))
        yield packet
