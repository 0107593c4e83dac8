"""What is compared with a reference: a video or a scene, either of which has a frame for any time."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duofold.analysis.clips import FrameConverter, open_video
from duofold.analysis.masks import Planes, fit_within, to_planes
from duofold.analysis.provenance import describe
from duofold.errors import DuofoldWarning
from duofold.media.inputs.recording import Playhead
from duofold.media.scene_file import load_scene
from duofold.scene.scene import Scene
from duofold.scene.values import SMALLEST_SIDE

Source = Path | str | Scene


class Candidate(NamedTuple):
    """`frame` takes a time, and the reference's background colour to show through what is transparent."""

    name: str
    frame: Callable[[float, tuple[int, ...]], Planes]
    files: dict[str, Path]
    scene: Scene | None
    duration_s: float

    def provenance(self) -> dict[str, Any]:
        """The scene's options are listed without its paths and keys, for which the files' hashes stand."""
        record: dict[str, Any] = {role: describe(path) for role, path in self.files.items()}
        if self.scene:
            left_out = {*self.files, "checkpoints", "camera_keys"} if "scene" in self.files else set(self.files)
            record["options"] = self.scene.model_dump(mode="json", exclude_unset=True, exclude=left_out)
        return record

    def warn_if_over(self, time_s: float) -> None:
        if time_s > self.duration_s + 0.1:
            warnings.warn(
                f"{self.name} ends at {self.duration_s:.2f} s, so its last frame stands in up to {time_s:.2f} s",
                DuofoldWarning,
                stacklevel=3,
            )


def is_scene(source: Source) -> bool:
    return isinstance(source, Scene) or Path(source).suffix.lower() == ".toml"


def open_candidate(source: Source, name: str, picture: Path | str | None, stack: ExitStack) -> Candidate:
    if isinstance(source, Scene):
        return _open_scene(source, name, picture, {}, stack)
    path = Path(source)
    if is_scene(path):
        return _open_scene(load_scene(path), name, picture, {"scene": path}, stack)
    recording = stack.enter_context(open_video(path))
    playhead, converter = Playhead(recording), FrameConverter(recording, fit_within(recording.size))
    return Candidate(
        name, lambda time_s, _: converter(playhead.at(time_s)), {"video": path}, None, recording.duration_s
    )


def _open_scene(
    scene: Scene, name: str, picture: Path | str | None, files: dict[str, Path], stack: ExitStack
) -> Candidate:
    from duofold.film import Film

    scene = scene if picture is None else scene.but(picture=picture)
    film = stack.enter_context(Film(scene.but(size=[max(side, SMALLEST_SIDE) for side in fit_within(scene.size)])))

    def frame(time_s: float, background: tuple[int, ...]) -> Planes:
        pixels = film.frame(time_s)
        if not scene.transparent:
            return to_planes(pixels)
        alpha = pixels[..., 3] / np.float32(255)
        behind = np.array(background, np.float32)[:, None, None]
        return np.asarray(behind + (to_planes(pixels) - behind) * alpha + 0.5, np.uint8)

    shown = {
        role: path for role in ("picture", "cover", "background") if isinstance(path := getattr(scene, role), Path)
    }
    return Candidate(name, frame, files | shown, scene, np.inf if scene.is_still else film.timeline.length_s)
