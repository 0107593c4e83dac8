"""What each job is measured against: the three.js baseline, and codecs with nothing else to do."""

import json
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np

from duofold import Film, Scene
from duofold.export.source import FilmSource, settings_of
from duofold.media.cores import CORES
from duofold.media.outputs.encodings import X264
from duofold.media.outputs.formats import FORMATS, format_of
from duofold.media.outputs.pipeline import runs
from duofold.media.outputs.targets import Folder, NamedFile


def baseline(picture: Path, output: Path, *flags: object) -> float:
    """The baseline's own figure, which leaves out its start-up in Python."""
    script = Path(__file__).with_name("baseline") / "export.py"
    return json.loads(subprocess.check_output([sys.executable, script, picture, output, *map(str, flags)]))["seconds"]


def x264(scene: Scene, output: Path, options: dict[str, str] = X264["standard"]) -> Callable[[], None]:
    """A job: x264 with its own choice of threads, on duofold's frames, ready in memory."""
    with Film(scene) as film:
        frames = [av.VideoFrame.from_numpy_buffer(frame, "yuv420p") for frame in film.frames("yuv420p")]

    def encode() -> None:
        with av.open(str(output), "w") as video:
            threads = {"threads": "auto", "thread_type": "frame"}
            stream = video.add_stream("libx264", 30, options | threads, width=scene.size[0], height=scene.size[1])
            for index, frame in enumerate(frames):
                frame.pts = index
                video.mux(stream.encode(frame))
            video.mux(stream.encode())

    return encode


def quality(scene: Scene, video: Path) -> str:
    """A file's size, and the PSNR of its planes against the frames as drawn."""
    with Film(scene) as film, av.open(str(video)) as container:
        pairs = zip(film.frames("yuv420p", mapped=True), container.decode(video=0), strict=True)
        error = np.mean([np.square(frame.to_ndarray() - drawn.astype(np.float32)).mean() for drawn, frame in pairs])
    return f"{10 * np.log10(255**2 / error):.2f} dB in {video.stat().st_size / 1e6:.2f} MB"


def writer(scene: Scene, output: Path) -> Callable[[], object]:
    """A job: a format's writer on frames that are ready in memory."""
    format = format_of(str(output)) or FORMATS["frames"]
    scene, target = format.adapt(scene), Folder(output, format.files) if format.files else NamedFile(output)

    def drawn(method: str) -> Callable[..., list]:
        @cache
        def frames(*arguments: object) -> list:
            with Film(scene) as film:
                found = runs(getattr(FilmSource(film, CORES), method)(*arguments))
                return [copy for run in found for copy in [run.pixels.copy()] * run.length]

        return frames

    with Film(scene) as film:
        real = FilmSource(film, CORES)
        ready = SimpleNamespace(frames=drawn("frames"), thumbnails=drawn("thumbnails"), sound=real.sound)
        ready.frame_count, ready.budget = real.frame_count, real.budget

    def write() -> None:
        with warnings.catch_warnings(action="ignore"), target.staged() as temporary:
            format.write(temporary, settings_of(scene), ready)

    write()  # which draws every scene that it asks for
    return write


def decode(*videos: Path, rgb: bool = True) -> Callable[[], None]:
    """A job: every frame with PyAV, on all cores, and unless told otherwise to RGB."""

    def run() -> None:
        for video in videos:
            with av.open(str(video)) as container:
                container.streams.video[0].thread_type = "AUTO"
                for frame in container.decode(video=0):
                    if rgb:
                        frame.to_ndarray(format="rgb24")

    return run
