"""Files made for the tests, and readers for the files that duofold writes."""

import struct
import zlib
from fractions import Fraction

import av
import numpy as np
from PIL import Image

RED, GREEN, BLUE, YELLOW = (220, 40, 30), (30, 190, 60), (40, 70, 210), (235, 220, 50)
CORNERS = np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8)


def quadrants(width=96, height=64):
    return np.asarray(Image.fromarray(CORNERS).resize((width, height), Image.Resampling.NEAREST))


def corners(pixels):
    """The colour at the middle of each quadrant."""
    pixels = np.asarray(pixels)
    height, width = pixels.shape[:2]
    return pixels[np.ix_([height // 4, 3 * height // 4], [width // 4, 3 * width // 4])][..., :3]


def flat(colour, width=96, height=64):
    return np.full((height, width, np.size(colour)), colour, np.uint8)


def numbered(count, width=96, height=64):
    """Frames whose grey level gives their place."""
    return [flat([20 + 10 * index] * 3, width, height) for index in range(count)]


def number_of(pixels):
    return round((int(pixels[pixels.shape[0] // 2, pixels.shape[1] // 2, 1]) - 20) / 10)


def error(actual, expected):
    return np.abs(np.asarray(actual, float) - np.asarray(expected, float)).max()


def save(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def png_file(*chunks):
    packed = [
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body)) for name, body in chunks
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


def png_header(width, height, depth=8, kind=2):
    return b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)


def record(
    path,
    frames,
    times=None,
    *,
    last_s=0.1,
    codec="libx264",
    pix_fmt="yuv420p",
    matrix="ITU709",
    full=False,
    tags=None,
    turn=None,
    beep_s=None,
    sound_from_s=0.0,
    options=None,
    muxing=None,
):
    """A recording with `frames` at `times`, ten a second by default, and a beep at `beep_s` if asked."""
    tick = Fraction(1, 6000)
    times = np.arange(len(frames)) / 10 if times is None else times
    stamps = [round(time / tick) for time in times]
    lengths = dict(zip(stamps, np.diff([*stamps, stamps[-1] + round(last_s / tick)]).tolist(), strict=True))
    with av.open(f"file:{path}", "w", container_options=muxing or {}) as container:
        stream = container.add_stream(codec, 600, options or {"crf": "4"}, time_base=tick, pix_fmt=pix_fmt)
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        if turn:
            stream.set_display_rotation(**turn)
        audio = None if beep_s is None else container.add_stream("aac", 44100, layout="mono")
        for pixels, stamp in zip(frames, stamps, strict=True):
            layout = "rgb48le" if pixels.dtype == np.uint16 else "rgba" if pixels.shape[2] == 4 else "rgb24"
            frame = av.VideoFrame.from_ndarray(pixels, layout).reformat(
                format=pix_fmt, dst_colorspace=matrix, dst_color_range="JPEG" if full else "MPEG"
            )
            described = {"colorspace": frame.colorspace, "color_range": frame.color_range} | (tags or {})
            for name, value in described.items():
                setattr(frame, name, value)
                if stamp == stamps[0]:
                    setattr(stream.codec_context, name, value)
            frame.pts, frame.time_base = stamp, tick
            for packet in stream.encode(frame) + (stream.encode(None) if stamp == stamps[-1] else []):
                packet.duration = lengths[packet.pts]
                container.mux(packet)
        if audio:
            clock = np.arange(round(sound_from_s * 44100), round((times[-1] + last_s) * 44100)) / 44100
            wave = np.sin(2 * np.pi * 880 * clock) * ((clock >= beep_s) & (clock < beep_s + 0.1)) / 2
            sound = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
            sound.sample_rate, sound.pts, sound.time_base = 44100, round(sound_from_s * 44100), Fraction(1, 44100)
            container.mux(audio.encode(sound) + audio.encode(None))
    return path


def watch(path):
    """An output's frames as (start in seconds, RGBA), and its length."""
    if path.is_dir():
        return [(None, np.asarray(Image.open(file).convert("RGBA"))) for file in sorted(path.glob("*.png"))], None
    if path.suffix not in (".mp4", ".mov", ".webm"):
        frames, clock = [], 0.0
        with Image.open(path) as image:
            for index in range(getattr(image, "n_frames", 1)):
                image.seek(index)
                frames.append((clock, np.asarray(image.convert("RGBA"))))
                clock += image.info.get("duration", 0) / 1000
        return frames, clock
    with av.open(f"file:{path}") as container:
        stream = container.streams.video[0]
        # FFmpeg's own VP9 decoder ignores alpha.
        decoder = av.CodecContext.create("libvpx-vp9", "r") if path.suffix == ".webm" else stream.codec_context
        exact = av.video.reformatter.Interpolation
        flags = exact.BILINEAR | exact.ACCURATE_RND | exact.FULL_CHR_H_INT
        frames = [
            (float(frame.pts * stream.time_base), frame.to_ndarray(format="rgba", interpolation=flags))
            for packet in container.demux(stream)
            for frame in decoder.decode(packet)
        ]
        return frames, container.duration / av.time_base


def listen(path):
    """When an output's sound first gets loud and when it ends, in seconds after its first frame; or None."""
    with av.open(f"file:{path}") as container:
        if not container.streams.audio:
            return None
        origin_s = float(container.streams.video[0].start_time * container.streams.video[0].time_base)
        resampler = av.AudioResampler("flt", "mono")
        pieces = [piece for frame in container.decode(audio=0) for piece in resampler.resample(frame)]
    wave = np.concatenate([piece.to_ndarray()[0] for piece in pieces])
    start_s, rate = pieces[0].time - origin_s, pieces[0].sample_rate
    return start_s + np.argmax(np.abs(wave) > 0.15) / rate, start_s + len(wave) / rate
