"""Decodes a recording's picture from any keyframe, and stops at damage that FFmpeg would conceal."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, cast

import av
from av.container import InputContainer

from duofold.media.inputs import files
from duofold.media.inputs.container import is_broadcast, packets, time_of
from duofold.scene.in_memory import Input

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own ignore WebM's alpha
PARAMETER_SET_CODECS = ("h264", "hevc")  # these may give a new frame size once, and not again at later keyframes


def open_decoder(stream: av.VideoStream, threads: int) -> av.VideoCodecContext:
    decoder = stream.codec_context
    has_alpha = {key.lower(): value for key, value in stream.metadata.items()}.get("alpha_mode") == "1"
    if has_alpha and decoder.name in _ALPHA_DECODERS:
        described = decoder
        decoder = cast(av.VideoCodecContext, av.CodecContext.create(_ALPHA_DECODERS[described.name], "r"))
        for tag in ("color_primaries", "color_trc", "colorspace", "color_range"):
            setattr(decoder, tag, getattr(described, tag))
    decoder.thread_type, decoder.thread_count = "AUTO", threads
    # H.264's decoder flags each frame that it repairs, and `explode` would also stop it at a harmless bad SEI message.
    checks = "crccheck" if decoder.name == "h264" else "crccheck+explode"
    decoder.options = {"err_detect": checks, "max_pixels": str(2 * files.MAX_PIXELS)}  # padding counts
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
    key_s = time_of(key) or 0.0
    # An open GOP stores frames after its keyframe that show before it. They may need frames that were never read.
    opening, may_fail = True, False
    for packet, following in pairwise(chain([key], remaining, [None, None])):
        time_s = time_of(packet) if packet else None
        may_fail = opening and (may_fail or (time_s is not None and time_s < key_s))
        try:
            frames, intact = decoder.decode(packet), True
        except av.FFmpegError:
            frames, intact = [], may_fail
        for frame in frames:
            frame.time_base = stream.time_base
            opening = opening and frame.time is not None and frame.time < key_s
            if not (frame.is_corrupt or frame.decode_error_flags):
                yield frame
            elif not opening:
                intact = False
                break
        if not intact:
            if following is None and is_broadcast(container):  # it was stopped in the middle of its last frame
                return
            when = "at its end" if time_s is None else f"near {time_s - (container.start_time or 0) / 1e6:.1f} s"
            raise files.damaged(source, f"a frame {when} cannot be decoded")


def _skip(decoder: av.VideoCodecContext, remaining: Iterator[av.Packet[Any]], count: int) -> None:
    """Pass over `count` packets. The decoder reads the keyframes' headers, but decodes no picture."""
    reads_headers = count and decoder.name in PARAMETER_SET_CODECS
    if reads_headers:
        decoder.skip_frame = "ALL"
    for _, packet in zip(range(count), remaining, strict=False):
        if reads_headers and packet.is_keyframe:
            with suppress(av.FFmpegError):
                decoder.decode(packet)
    if reads_headers:
        decoder.flush_buffers()  # this keeps the parameter sets
        decoder.skip_frame = "DEFAULT"
