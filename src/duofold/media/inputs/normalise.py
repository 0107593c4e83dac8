"""Makes decoded frames what a player would show before it scales them: progressive, cropped, and fully tagged.

An ordinary frame passes through untouched. What is left to do after this is the same for every pixel, and is
described by `colour.ColourSpace` and `transparency.Matte`.
"""

import struct
from collections.abc import Iterable, Iterator
from itertools import groupby

import av

from duofold.media.inputs.filters import FilterChain

_BT709, _UNSPECIFIED, _BT601, _BT2020 = 1, 2, 6, 9  # matrix coefficients, as ITU-T H.273 numbers them
_FIELD_ORDERS = {2: "tff", 3: "bff", 4: "tff", 5: "bff"}  # from AVFieldOrder, as the ffmpeg program writes it


def normalised(frames: Iterable[av.VideoFrame], stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    codec = stream.codec_context
    stored_size, field_order = (codec.width, codec.height), _FIELD_ORDERS.get(codec.field_order)
    margins = struct.unpack("<4I", codec.coded_side_data.get("frame_cropping", bytes(16)))
    # These codecs flag each frame themselves. The others leave it to the container.
    if codec.name in ("h264", "hevc", "mpeg2video"):
        field_order = None
    for _, run in groupby(frames, format_of):
        for frame in _deinterlaced(run, field_order):
            if frame.colorspace == _UNSPECIFIED and not (frame.format.is_rgb or frame.format.has_palette):
                frame.colorspace = _usual_matrix(frame)
            if any(margins) and (frame.width, frame.height) == stored_size:
                _crop(frame, *margins)
            yield frame


def is_interlaced(stream: av.VideoStream) -> bool:
    return stream.codec_context.field_order in _FIELD_ORDERS


def format_of(frame: av.VideoFrame) -> tuple[object, ...]:
    """A filter chain takes only frames for which this is equal."""
    return frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range


def _deinterlaced(frames: Iterable[av.VideoFrame], field_order: str | None) -> Iterator[av.VideoFrame]:
    """A frame for each field. Where nothing moves, yadif keeps the lines of both fields, and so all the detail."""
    chain = None
    for frame in frames:
        if not chain and (frame.interlaced_frame or field_order):
            flagging = [] if frame.interlaced_frame else [f"setfield={field_order}"]
            chain = FilterChain(frame, [*flagging, "yadif=mode=send_field:deint=interlaced"])
        yield from chain(frame) if chain else [frame]
    if chain:
        yield from chain(None)


def _usual_matrix(frame: av.VideoFrame) -> int:
    """What players take an untagged frame to be."""
    if frame.color_primaries == _BT2020:
        return _BT2020
    return _BT709 if frame.height >= 720 or frame.width >= 1280 else _BT601


def _crop(frame: av.VideoFrame, top: int, bottom: int, left: int, right: int) -> None:
    """To the container's clean aperture. No pixel is copied."""
    if left + right < frame.width and top + bottom < frame.height:
        frame.crop_top, frame.crop_bottom, frame.crop_left, frame.crop_right = top, bottom, left, right
        frame.apply_cropping(unaligned=True)
