"""MP4, MOV and WebM, with the recording's sound."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

import av
from av.container import OutputContainer

from duofold.errors import DuofoldError
from duofold.media.inputs.sound import Soundtrack
from duofold.media.outputs.encodings import encoding_for
from duofold.media.outputs.pipeline import Frames, Load, Run, overlap, runs
from duofold.media.outputs.tracks import LayeredTrack, ProResTrack, Track
from duofold.scene.scene import Scene

_LONGEST_RUN = 8  # frames encoded at one go, so that Ctrl-C never waits for a long hold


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


def write_video(path: Path, kind: str, scene: Scene, frames: Frames, sound: Path | None, load: Load) -> int:
    """`kind` is mp4, mov or webm. `path` is in a folder of its own."""
    encoding = encoding_for(kind, scene, load)
    # A layered track comes a stretch at a time, and the sound must wait for it however long that is.
    options = {"max_interleave_delta": "0"} if kind == "webm" else {"movflags": "+faststart+write_colr"}
    with muxing(path, encoding.muxer, **options) as container, ExitStack() as stack:
        if kind == "webm" and scene.transparent:
            track: Track = LayeredTrack(container, encoding, scene, path.with_suffix(".alpha"))
        else:
            track = (ProResTrack if kind == "mov" else Track)(container, encoding, scene)
        audio = sound and stack.enter_context(closing(Soundtrack(container, encoding.sound_codec, sound)))

        def encode(run: Run | None) -> int:
            if run is None:  # on this thread too, as glibc would not reuse its memory on another
                track.finish()
            else:
                track.add(run)
                if audio:
                    audio.advance(run.end * track.tick)
            return track.count

        count = overlap(chain(runs(frames(scene), _LONGEST_RUN), [None]), encode)
        if audio:
            audio.finish()
    return count
