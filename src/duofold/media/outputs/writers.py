"""The output's name picks its format. Everything that a format cannot hold is refused before a frame is drawn."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.outputs import stills
from duofold.media.outputs.pipeline import Frames, Load
from duofold.media.outputs.targets import Target
from duofold.model.poses import stance_of
from duofold.model.timeline import Timeline
from duofold.pixels import PixelFormat
from duofold.scene.scene import Scene

KINDS = {name: name[1:] for name in (".mp4", ".mov", ".webm", ".gif", ".webp", ".png", ".jpg")} | {".jpeg": "jpg"}
FOLDER = "folder"
VIDEOS = ("mp4", "mov", "webm")
MOVING_ONLY = (*VIDEOS, "gif")
STILL_FOLD_DEG = 50.0  # for a still that names no angle: open enough to read, folded enough to show the effect
_STILL_ENCODERS = {"png": stills.png, "jpg": stills.jpeg, "webp": stills.webp}


@dataclass(frozen=True)
class Output:
    """`scene` is the scene as the format needs it. `kind` is a value of `KINDS`, or `FOLDER`."""

    target: Target
    kind: str
    scene: Scene
    length_s: float

    @property
    def still(self) -> bool:
        return self.scene.is_still

    @property
    def pixel_format(self) -> PixelFormat:
        if self.kind not in ("mp4", "webm"):
            return "rgba"
        return "yuva420p" if self.scene.transparent else "yuv420p"

    def write(self, frames: Frames, sound: Path | None, load: Load) -> int:
        """Encode `frames(scene)`, and return how many frames of the film that was.

        `frames` is called on this thread, and more than once for a GIF. Its arrays may be read-only.
        """
        scene = self.scene
        with self.target.staged() as draft:
            if self.kind == FOLDER:
                return stills.write_sequence(draft, scene, frames, round(self.length_s * scene.fps))
            if self.still:
                (pixels,) = frames(scene)
                draft.write_bytes(_STILL_ENCODERS[self.kind](pixels, scene))
                return 1
            if self.kind == "webp":
                from duofold.media.outputs.webp import write_webp

                return write_webp(draft, scene, frames)
            if self.kind == "gif":
                from duofold.media.outputs.gif import write_gif

                return write_gif(draft, scene, frames, self.length_s)
            from duofold.media.outputs.video import write_video

            return write_video(draft, self.kind, scene, frames, sound, load)


def plan_output(target: Target, kind: str, scene: Scene, frame_count: int | None = None) -> Output:
    """`frame_count` is the film's length at the scene's own rate; give it when a recording may outlast the fold."""
    check_format(kind, scene)
    length_s = (frame_count or Timeline(scene).frame_count) / scene.fps
    if kind in ("png", "jpg") and not scene.is_still:
        scene = scene.but(fold=stance_of(scene).fold if scene.pose else STILL_FOLD_DEG)
    if kind == "gif":
        scene = _for_gif(scene)
    return Output(target, kind, scene, length_s)


def kind_of(path: Path | str) -> str:
    """A name is a folder's if it has no extension, ends in a slash, or is a folder already."""
    suffix = Path(path).suffix.lower()
    if str(path).endswith(("/", os.sep)):
        return FOLDER
    if suffix in KINDS:
        return KINDS[suffix]
    if not suffix or os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for an overlong name)
        return FOLDER
    raise DuofoldError(
        f"cannot write {suffix} files; end the name in .mp4, .mov, .webm, .gif, .webp, .png, .jpg or .html, "
        "or name a folder for numbered PNGs"
    )


def check_format(kind: str, scene: Scene) -> None:
    width, height = scene.size
    if scene.transparent and kind in ("mp4", "jpg"):
        raise DuofoldError(
            f".{kind} has no alpha for a transparent background; use .mov, .webm, .webp, .gif, .png or a folder of PNGs"
        )
    if scene.is_still and kind in MOVING_ONLY:
        option = "--time" if scene.fold is None else "--fold"
        raise DuofoldError(f"{option} makes one still, and .{kind} is for films; use .png, .jpg or .webp")
    if kind in ("mp4", "webm") and (width % 2 or height % 2):
        even = f"{width + width % 2}x{height + height % 2}"
        raise DuofoldError(f".{kind} needs an even width and height, and {width}x{height} is odd; use --size {even}")
    if scene.max_size and kind != "gif":
        raise DuofoldError("--max-size is for .gif only; make other formats smaller with --size or --quality draft")


def _for_gif(scene: Scene) -> Scene:
    """A GIF's delays are whole hundredths of a second, two at least, and its transparency is one bit."""
    if "fps" in scene.model_fields_set:
        fps = 50.0 if scene.fps > 37.5 else 100 / max(4, round(100 / scene.fps))
        if abs(fps - scene.fps) > 0.01:
            message = f"a GIF cannot keep time at {scene.fps:g} fps; using {fps:.3g} fps"
            warnings.warn(message, DuofoldWarning, stacklevel=3)
    else:
        fps = 50.0 if Timeline(scene).motion_s < 2 and not scene.max_size else 25.0
    return scene.but(fps=fps, shadow=False) if scene.transparent else scene.but(fps=fps)
