"""What is compared with a reference: a video or a scene, either of which has a frame for any time."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duofold.analysis.clips import TIME_TOLERANCE_S, FrameConverter, Span, display_intervals, open_video
from duofold.analysis.compare.defects import Coverage
from duofold.analysis.masks import Planes, fit_within, segment, to_planes
from duofold.analysis.provenance import describe
from duofold.media.inputs.recording import Recording
from duofold.media.scene_file import load_scene
from duofold.scene.scene import Scene
from duofold.scene.tables import TABLES
from duofold.scene.values import SMALLEST_SIDE
lazy from duofold.film import Film

Source = Path | str | Scene

THUMBNAIL_SIZE = (320, 240)  # enough to tell whether a frame is blank


class Candidate(NamedTuple):
    """`frame` takes a time, and the reference's background colour to show through what is transparent.

    Call `unsampled` last: it gives the coverage of a video's frames that fell between the times asked for.
    A still has no `length_s`.
    """

    name: str
    frame: Callable[[float, tuple[int, ...]], Planes]
    files: dict[str, Path]
    scene: Scene | None
    length_s: float | None
    unsampled: Callable[[], Coverage] = list

    def provenance(self) -> dict[str, Any]:
        """The scene's options are listed without its paths and keys, for which the files' hashes stand."""
        record: dict[str, Any] = {role: describe(path) for role, path in self.files.items()}
        if self.scene:
            left_out = {*self.files, *(("checkpoints", "camera_keys", "device_keys") if "scene" in self.files else ())}
            record["options"] = self.scene.model_dump(mode="json", exclude_unset=True, exclude={*left_out, *TABLES})
        return record


class _VideoSampler:
    """A video's frame on show at each of a rising series of times. It measures the frames in between as it passes."""

    def __init__(self, recording: Recording, span: Span) -> None:
        self._span, self._intervals = span, display_intervals(recording, span.start_s)
        self._converter = FrameConverter(recording, fit_within(recording.size))
        self._thumbnail = FrameConverter(recording, fit_within(recording.size, THUMBNAIL_SIZE))
        self._from_s, self._until_s, self._frame = next(self._intervals)
        self._measured = False
        self._unsampled: Coverage = []

    def frame(self, time_s: float, _background: tuple[int, ...]) -> Planes:
        self._advance(time_s)
        self._measured = True
        return self._converter(self._frame)

    def unsampled(self) -> Coverage:
        self._advance(self._span.end_s)
        self._measure()
        return self._unsampled

    def _advance(self, time_s: float) -> None:
        while self._until_s is not None and self._until_s <= time_s + TIME_TOLERANCE_S:
            if self._until_s > self._span.start_s + TIME_TOLERANCE_S:
                self._measure()
            self._from_s, self._until_s, self._frame = next(self._intervals)
            self._measured = False

    def _measure(self) -> None:
        if not self._measured:
            self._unsampled.append((self._from_s, segment(self._thumbnail(self._frame)).coverage))
            self._measured = True


def is_scene(source: Source) -> bool:
    return isinstance(source, Scene) or Path(source).suffix.lower() == ".toml"


def open_candidate(source: Source, name: str, changes: dict[str, Any], span: Span, stack: ExitStack) -> Candidate:
    if isinstance(source, Scene):
        return _open_scene(source, name, changes, {}, stack)
    path = Path(source)
    if is_scene(path):
        return _open_scene(load_scene(path), name, changes, {"scene": path}, stack)
    recording = stack.enter_context(open_video(path))
    sampler = _VideoSampler(recording, span)
    return Candidate(name, sampler.frame, {"video": path}, None, recording.duration_s, sampler.unsampled)


def _open_scene(
    scene: Scene, name: str, changes: dict[str, Any], files: dict[str, Path], stack: ExitStack
) -> Candidate:
    scene = scene.but(**changes)
    film = stack.enter_context(Film(scene.but(size=[max(side, SMALLEST_SIDE) for side in fit_within(scene.size)])))

    def frame(time_s: float, background: tuple[int, ...]) -> Planes:
        pixels = film.frame(time_s)
        if not scene.transparent:
            return to_planes(pixels)
        alpha = pixels[..., 3] / np.float32(255)
        behind = np.array(background, np.float32)[:, None, None]
        return np.asarray(behind + (to_planes(pixels) - behind) * alpha + 0.5, np.uint8)

    shown = {
        role: path
        for role in ("picture", "cover", "background", "device")
        if isinstance(path := getattr(scene, role), Path)
    }
    return Candidate(name, frame, files | shown, scene, None if scene.is_still else film.duration)
