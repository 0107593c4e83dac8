"""The preview's recordings as video. Each is encoded when the page first asks for it, and a still shows until then."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from duofold.media.displays import open_displays
from duofold.scene.fields import Stage
from duofold.web.player.pictures import Clip
from duofold.web.player.videos import write_video


class Videos:
    def __init__(self) -> None:
        self._folder, self._closing = TemporaryDirectory(prefix="duofold-"), Event()
        self._encoder = ThreadPoolExecutor(1, "duofold-preview-video")
        self._jobs: dict[str, Callable[[], Path]] = {}
        self._started: dict[str, Future[Path]] = {}

    def close(self) -> None:
        self._closing.set()
        self._encoder.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def address_of(self, clip: Clip) -> str:
        prepared, display, *span = clip
        scene = prepared.scene if prepared.scene.device else prepared.scene.but(device=prepared.device.name)
        name = sha256(repr((scene.only(Stage.PICTURES), display, span)).encode()).hexdigest()

        def write() -> Path:
            path = Path(self._folder.name, f"{name}.mp4")
            with open_displays(scene) as displays:  # a decoder of its own, since the preview goes on meanwhile
                source = displays.cover if display and displays.cover else displays.inner
                write_video(path, source, clip.from_s, clip.to_s, clip.size, "draft", self._closing.is_set)
            return path

        self._jobs[name] = write
        return f"/api/videos/{name}"

    def file(self, name: str) -> Future[Path] | None:
        if name in self._jobs and name not in self._started:
            self._started[name] = self._encoder.submit(self._jobs[name])
        return self._started.get(name)
