"""MP4, MOV and WebM, with the recording's sound."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import av
from av.container import OutputContainer

from duofold.errors import DuofoldError
from duofold.media.inputs.mixer import Soundtrack
from duofold.media.outputs import encodings
from duofold.media.outputs.pipeline import runs
from duofold.media.outputs.prores import ProResTrack
from duofold.media.outputs.source import FrameSource, Settings
from duofold.media.outputs.tracks import LayeredTrack, Track
from duofold.pixels import PixelFormat

_LONGEST_RUN = 8  # frames encoded at one go, so that Ctrl-C never waits for a long hold
_MUXER_OPTIONS = {
    "mp4": {"movflags": "+faststart+write_colr"},
    "mov": {"movflags": "+write_colr"},  # moving the index to the front would copy a very large file
    "webm": {"max_interleave_delta": "0"},  # the sound must wait for a layered track, which comes in long stretches
}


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


def write_mp4(path: Path, settings: Settings, source: FrameSource) -> int:
    return _write(path, settings, source, encodings.h264(settings, source.budget), Track, "yuv420p")


def write_mov(path: Path, settings: Settings, source: FrameSource) -> int:
    return _write(path, settings, source, encodings.prores(settings, source.budget), ProResTrack, "rgba")


def write_webm(path: Path, settings: Settings, source: FrameSource) -> int:
    encoding = encodings.vp9(settings, source.budget)
    if settings.transparent:
        track = partial(LayeredTrack, scratch=path.with_suffix(".alpha"))
        return _write(path, settings, source, encoding, track, "yuva420p")
    return _write(path, settings, source, encoding, Track, "yuv420p")


def _write(
    path: Path,
    settings: Settings,
    source: FrameSource,
    encoding: encodings.Encoding,
    add_track: Callable[[OutputContainer, encodings.Encoding, Settings], Track],
    pixel_format: PixelFormat,
) -> int:
    with muxing(path, encoding.muxer, **_MUXER_OPTIONS[encoding.muxer]) as container, ExitStack() as stack:
        track = add_track(container, encoding, settings)
        sound = source.sound
        audio = stack.enter_context(closing(Soundtrack(container, encoding.sound_codec, sound))) if sound else None

        def written(end: int) -> None:
            if audio:
                audio.advance(end * track.tick)

        count = track.write(runs(source.frames(pixel_format, settings), _LONGEST_RUN), written)
        if audio:
            audio.finish()
    return count
