"""MP4, MOV and WebM: BT.709, limited range, tagged as sRGB, with the recording's sound."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from duofold.errors import DuofoldError
from duofold.media.fitting import Pixels
from duofold.media.pipeline import CORES, MOST_ROOM, Frames, Run, overlap, runs
from duofold.media.sound import Soundtrack
from duofold.model.scene import Scene

_TAGS = {"color_primaries": 1, "color_trc": 13, "colorspace": 1, "color_range": 1}
_PRORES_TRANSFER = 23  # the byte of a frame's header where prores_aw, unlike the slower prores_ks, drops sRGB
_PIXELS_IN_THREADS = 7 * 3840 * 2160
_LONGEST_RUN = 8  # frames encoded at one go, so that Ctrl-C never waits for a long hold


class Encoding(NamedTuple):
    muxer: str
    codec: str
    pixel_format: str
    options: dict[str, str]
    sound_codec: str
    threads: int = 1
    sliced: bool = False
    intra_only: bool = False


def _encoding(kind: str, scene: Scene, room: int) -> Encoding:
    grade = ("draft", "standard", "high").index(scene.quality)
    if kind == "mov":  # each further thread would hold 45 MB at 1080p
        pixel_format = "yuva444p10le" if scene.transparent else "yuv444p10le"
        options = {"profile": "4", "vendor": "apl0"}
        return Encoding("mov", "prores_aw", pixel_format, options, "pcm_s16le", intra_only=True)
    # Otherwise drawing sets the pace, and more threads would only wait for each other.
    sets_pace = scene.loop or scene.hold > 1 or scene.transparent
    pixels = scene.size[0] * scene.size[1]
    options = {"chroma_sample_location": "center"}
    if kind == "webm":
        options |= {"crf": ("34", "22", "14")[grade], "cpu-used": ("8", "7", "5")[grade], "b": "0"}
        options |= {"deadline": "realtime", "row-mt": "1", "lag-in-frames": "0", "g": "240"}
        threads = min(CORES if sets_pace else (CORES + 1) // 2, MOST_ROOM)
        return Encoding(
            "webm", "libvpx-vp9", "yuva420p" if scene.transparent else "yuv420p", options, "libopus", threads
        )

    # Frame threads compress better than slices, and are quicker, but each holds frames. Each frame of lookahead takes
    # 10 MB at 1080p, and only a busy encoder needs it on threads of its own.
    ahead, threads, sliced = f"sync-lookahead={2 * (sets_pace and room > 1)}", min(CORES, 16), room < CORES
    if min(CORES, room) >= MOST_ROOM:
        ahead, sliced = "sync-lookahead=2:lookahead-threads=8", False
        threads = min(CORES, MOST_ROOM if pixels <= 1920 * 1080 else 7)  # 4K may take three times the memory
    if not sliced:
        threads = min(threads, max(_PIXELS_IN_THREADS // pixels, 2))
    options |= {"preset": ("ultrafast", "veryfast", "fast")[grade], "crf": ("23", "18", "14")[grade]}
    options |= {"x264-params": f"{ahead}:rc-lookahead={(0, 6, 8)[grade]}"}
    return Encoding("mp4", "libx264", "yuv420p", options, "aac", threads, sliced)


@contextmanager
def muxing(path: Path, muxer: str, **options: str) -> Iterator[OutputContainer]:
    """A fault of the disk stays an `OSError`; any other is the encoder's."""
    try:
        container = av.open(f"file:{path.absolute()}", "w", muxer, container_options=options)
        try:
            yield container
        except BaseException:
            with suppress(av.FFmpegError):
                container.close()
            raise
        container.close()
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise DuofoldError(
            f"the {muxer} encoder failed ({error.strerror}); try a smaller size or another format"
        ) from None


def write_video(path: Path, kind: str, scene: Scene, frames: Frames, sound: Path | None, *, room: int) -> int:
    """`kind` is mp4, mov or webm."""
    encoding = _encoding(kind, scene, room)
    options = {} if kind == "webm" else {"movflags": "+faststart+write_colr"}
    with muxing(path, encoding.muxer, **options) as container, ExitStack() as stack:
        track = _Track(container, encoding, scene)
        audio = sound and stack.enter_context(closing(Soundtrack(container, encoding.sound_codec, sound)))

        def encode(run: Run) -> int:
            track.add(run)
            if audio:
                audio.advance(run.end * track.tick)
            return run.end

        count = overlap(runs(frames(scene), _LONGEST_RUN), encode)
        track.finish()
        if audio:
            audio.finish()
    return count


class _Track:
    def __init__(self, container: OutputContainer, encoding: Encoding, scene: Scene) -> None:
        self.tick = 1 / Fraction(scene.fps).limit_denominator(1001)
        self._container, self._encoding = container, encoding
        self._reformatter = VideoReformatter()
        stream = container.add_stream(encoding.codec, 1 / self.tick, encoding.options, time_base=self.tick)
        assert isinstance(stream, av.VideoStream)
        self._stream = stream
        codec = stream.codec_context
        codec.width, codec.height = scene.size
        codec.pix_fmt = encoding.pixel_format
        codec.thread_type = "SLICE" if encoding.sliced else "AUTO"
        codec.thread_count = encoding.threads
        for name, value in _TAGS.items():
            setattr(codec, name, value)

    def add(self, run: Run) -> None:
        frame = self._frame(run.pixels)
        if not self._encoding.intra_only:
            for index in range(run.start, run.end):
                frame.pts = index
                self._write(self._stream.encode(frame))
            return
        frame.pts = run.start
        (packet,) = self._stream.encode(frame)
        data = bytearray(packet)
        data[_PRORES_TRANSFER] = _TAGS["color_trc"]
        for index in range(run.start, run.end):  # a repeat is the same packet again
            repeat = av.Packet(bytes(data))
            repeat.stream, repeat.time_base, repeat.is_keyframe = self._stream, self.tick, True
            repeat.pts = repeat.dts = index
            self._write([repeat])

    def finish(self) -> None:
        self._write(self._stream.encode(None))

    def _frame(self, pixels: Pixels) -> av.VideoFrame:
        if pixels.ndim == 2:
            frame = av.VideoFrame.from_numpy_buffer(pixels, "yuv420p")
        else:
            frame = self._reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
                format=self._encoding.pixel_format,
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,
                threads=min(CORES, 4),
            )
        for name, value in _TAGS.items():
            setattr(frame, name, value)
        frame.time_base = self.tick
        return frame

    def _write(self, packets: Iterable[av.Packet]) -> None:  # type: ignore[type-arg]
        for packet in packets:
            packet.duration = 1
            self._container.mux(packet)
