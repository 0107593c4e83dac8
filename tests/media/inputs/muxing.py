"""Files with sound in any arrangement, and recordings whose packets are rearranged."""

from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
from av.stream import Disposition

from duofold.media.inputs.clips import SoundClip
from duofold.media.inputs.mixer import Mixer
from duofold.media.inputs.sound import RATE


class Tone(NamedTuple):
    """A sound track. `levels` are its channels' amplitudes."""

    hertz: float = 1000
    levels: tuple = (0.5, 0.5)
    layout: str = "stereo"
    rate: int = 48_000
    from_s: float = 0.0
    to_s: float = 1.0
    codec: str = "pcm_s16le"
    marked: bool = True
    language: str | None = None


def with_sound(path, *tones, video=None):
    """`tones` beside the picture of the file `video`, if any."""
    muxing = {"max_delay": "1400000"} if path.suffix == ".ts" else {}  # several packets of sound to a timestamp
    with av.open(str(path), "w", container_options=muxing) as container:
        packets = []
        if video:
            with av.open(str(video)) as source:
                stream = container.add_stream_from_template(source.streams.video[0])
                packets = [(stream, packet) for packet in source.demux(video=0) if packet.size]
        streams = [container.add_stream(tone.codec, tone.rate, layout=tone.layout) for tone in tones]
        for tone, stream in zip(tones, streams, strict=True):
            stream.disposition = Disposition.default if tone.marked else Disposition(0)
            stream.metadata.update({"language": tone.language} if tone.language else {})
        for tone, stream in zip(tones, streams, strict=True):
            samples = np.arange(round(tone.from_s * tone.rate), round(tone.to_s * tone.rate))
            wave = np.outer(tone.levels, np.sin(2 * np.pi * tone.hertz * samples / tone.rate)).astype(np.float32)
            for at in range(0, len(samples), 1024):
                frame = av.AudioFrame.from_ndarray(wave[:, at : at + 1024].copy(), "fltp", tone.layout)
                frame.sample_rate, frame.pts, frame.time_base = tone.rate, int(samples[at]), Fraction(1, tone.rate)
                packets += [(stream, packet) for packet in stream.encode(frame)]
            packets += [(stream, packet) for packet in stream.encode(None)]
        for stream, packet in sorted(packets, key=lambda pair: (pair[1].dts or 0) * pair[1].time_base):
            packet.stream = stream
            container.mux(packet)
    return path


def spliced(path, first, second):
    """The H.264 of one MP4 after another's, with the second's parameter sets given once, in its first packet."""
    with av.open(str(first)) as a, av.open(str(second)) as b, av.open(str(path), "w") as container:
        stream = container.add_stream_from_template(a.streams.video[0])
        record = b.streams.video[0].codec_context.extradata
        sps_end = 8 + int.from_bytes(record[6:8], "big")
        pps_end = sps_end + 3 + int.from_bytes(record[sps_end + 1 : sps_end + 3], "big")
        headers = b"\0\0" + record[6:sps_end] + b"\0\0" + record[sps_end + 1 : pps_end]
        for source, offset in (a, 0), (b, a.streams.video[0].duration):
            for packet in (packet for packet in source.demux() if packet.size):
                copy = av.Packet((headers if offset and packet.pts == 0 else b"") + bytes(packet))
                copy.pts, copy.dts, copy.duration = packet.pts + offset, packet.dts + offset, packet.duration
                copy.time_base, copy.is_keyframe, copy.stream = packet.time_base, packet.is_keyframe, stream
                container.mux(copy)
    return path


def with_sample_box(path, name, body):
    """Add a box to the sample description of an H.264 QuickTime file whose index comes last."""
    data, box = bytearray(path.read_bytes()), (8 + len(body)).to_bytes(4, "big") + name + body
    at = data.rindex(b"moov") - 4
    for parent in b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1":
        at = data.index(parent, at) - 4
        size = int.from_bytes(data[at : at + 4], "big")
        data[at : at + 4] = (size + len(box)).to_bytes(4, "big")
    data[at + size : at + size] = box
    path.write_bytes(data)
    return path


def mix(*clips, seconds=1.0):
    mixer = Mixer(clip if isinstance(clip, SoundClip) else SoundClip(clip) for clip in clips)
    try:
        return mixer.read(round(seconds * RATE))
    finally:
        mixer.close()


def level(samples, hertz=1000, from_s=0.2, to_s=0.8):
    """Each channel's amplitude at one frequency."""
    times = np.arange(round(from_s * RATE), round(to_s * RATE))
    return 2 * np.abs(np.mean(samples[:, times] * np.exp(2j * np.pi * hertz * times / RATE), axis=1))
