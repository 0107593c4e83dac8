"""Decodes a recording's picture from any keyframe, and stops at damage that FFmpeg would conceal."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, cast

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer

from duofold.media.inputs import files
from duofold.media.inputs.container import is_broadcast, packets, time_of
from duofold.scene.in_memory import Input

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own ignore WebM's alpha
_PARAMETER_SET_CODECS = ("h264", "hevc")  # these may give a new frame size once, and not again at later keyframes
_MAX_SIZE_PROBES = 32


def open_decoder(stream: av.VideoStream, threads: int) -> av.VideoCodecContext:
    decoder = stream.codec_context
    has_alpha = {key.lower(): value for key, value in stream.metadata.items()}.get("alpha_mode") == "1"
    if has_alpha and decoder.name in _ALPHA_DECODERS:
        described = decoder
        decoder = cast(av.VideoCodecContext, av.CodecContext.create(_ALPHA_DECODERS[described.name], "r"))
        for tag in ("color_primaries", "color_trc", "colorspace", "color_range"):
            setattr(decoder, tag, getattr(described, tag))
    decoder.thread_type, decoder.thread_count = "AUTO", threads
    decoder.options = {"err_detect": "crccheck+explode", "max_pixels": str(2 * files.MAX_PIXELS)}  # padding counts
    return decoder


def decode(
    source: Input, container: InputContainer, stream: av.VideoStream, decoder: av.VideoCodecContext, first: int
) -> Iterator[av.VideoFrame]:
    """The frames from the keyframe that is the stream's packet number `first`, in the order in which they show."""
    remaining = packets(container, stream)
    _skip(decoder, remaining, first)
    key = next(remaining, None)
    if key is None:
        return
    key_s, shown = time_of(key), False
    for packet, following in pairwise(chain([key], remaining, [None, None])):
        # In an open GOP, frames that are stored after a keyframe but shown before it need frames that were skipped.
        if packet and not shown and (time_of(packet) or 0) < (key_s or 0) and not packet.is_discard:
            continue
        shown = shown or (packet is not key)
        try:
            frames = decoder.decode(packet)
            intact = not any(frame.is_corrupt or frame.decode_error_flags for frame in frames)
        except av.FFmpegError:
            intact = False
        if not intact:
            if following is None and is_broadcast(container):  # it was stopped in the middle of its last frame
                return
            when = (
                f"at about {(time_of(packet) or 0) - (container.start_time or 0) / 1e6:.1f} s"
                if packet
                else "at its end"
            )
            raise files.damaged(source, f"a frame {when} cannot be decoded")
        for frame in frames:
            frame.time_base = stream.time_base
            yield frame


def differing_keyframes(container: InputContainer, stream: av.VideoStream) -> list[int]:
    """The packet numbers of keyframes at which the frame size may change, or an even sample if there are many."""
    name = stream.codec_context.name
    headers = (
        BitStreamFilterContext(f"{name}_mp4toannexb,extract_extradata", stream)
        if name in _PARAMETER_SET_CODECS
        else None
    )
    numbers: list[int] = []
    seen: set[bytes] = set()
    for number, packet in enumerate(packets(container, stream)):
        if packet.is_keyframe:
            found = {bytes(one.get_sidedata("new_extradata")) for one in headers.filter(packet)} if headers else None
            if found is None or not found <= seen:
                numbers.append(number)
                seen |= found or set()
    return numbers[:: -(-len(numbers) // _MAX_SIZE_PROBES) or 1]


def _skip(decoder: av.VideoCodecContext, remaining: Iterator["av.Packet[Any]"], count: int) -> None:
    """Pass over `count` packets. The decoder reads the keyframes' headers, but decodes no picture."""
    reads_headers = count and decoder.name in _PARAMETER_SET_CODECS
    if reads_headers:
        decoder.skip_frame = "ALL"
    for _, packet in zip(range(count), remaining, strict=False):
        if reads_headers and packet.is_keyframe:
            with suppress(av.FFmpegError):
                decoder.decode(packet)
    if reads_headers:
        decoder.skip_frame = "DEFAULT"
