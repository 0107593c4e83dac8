"""The table of output formats, and what each can hold."""

import os
import pkgutil
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Literal

from duofold.errors import DuofoldError, DuofoldWarning
from duofold.media.outputs.source import FrameSource, Settings
from duofold.model.poses import NAMED_POSES
from duofold.scene.fields import declared
from duofold.scene.options import OPTIONS
from duofold.scene.scene import SCREEN, SCREEN_MODEL, Scene
from duofold.scene.timeline import Timeline, checkpoints_of

STILL_POSE = "book"
STILL_FOLD_DEG = 50.0  # open enough to read, folded enough to show the transition
# Options that describe the opening, and that a pose would set aside.
_OF_THE_OPENING = {"camera", "eye", "target", "fov", *declared(Scene, "pose")["overrules"]}.union(
    option.name for option in OPTIONS if option.group in (SCREEN.title, SCREEN_MODEL.title)
)
_HERE = "duofold.media.outputs"
_WEB_FILES = r"duo-fold\.(js|css)|film\.bin|media-\d+\.(mp4|webm)|poster\.webp|snippet\.html"


def as_still(scene: Scene) -> Scene:
    """A still that names no moment and no pose is of `STILL_POSE`, unless that would set one of its options aside."""
    if scene.zoom and not (scene.is_still or scene.pose):
        return scene.but(fold=checkpoints_of(scene)[-1][1])
    is_plain = all(getattr(scene, name) == Scene.model_fields[name].default for name in _OF_THE_OPENING)
    return still_from_film(scene.but(pose=STILL_POSE) if is_plain and not (scene.is_still or scene.pose) else scene)


def still_from_film(scene: Scene) -> Scene:
    """The one frame that stands for a film."""
    return scene if scene.is_still else scene.but(fold=NAMED_POSES[scene.pose].fold if scene.pose else STILL_FOLD_DEG)


def _for_h264(scene: Scene) -> Scene:
    """The limits of level 6.2, the highest, in macroblocks of 16 × 16 (ITU-T H.264, table A-1)."""
    width, height = scene.size
    macroblocks = ceil(width / 16) * ceil(height / 16)
    if macroblocks > 139_264 or macroblocks * scene.fps > 16_711_680:
        raise DuofoldError(
            f"{width}x{height} at {scene.fps:g} fps is more than H.264 allows, which is 8192x4352 at 120 fps; "
            "use .mov or a folder of PNGs, or a smaller --size"
        )
    return scene


def _for_webp(scene: Scene) -> Scene:
    """Browsers show a frame of 10 ms or less for 100 ms."""
    return scene if scene.is_still else _at_rate(scene, min(scene.fps, 90.0), "an animated WebP")


def _at_rate(scene: Scene, fps: float, subject: str) -> Scene:
    if abs(fps - scene.fps) > 0.01:
        message = f"{subject} cannot keep time at {scene.fps:g} fps; using {fps:.3g} fps"
        warnings.warn(message, DuofoldWarning, stacklevel=2)
    return scene.but(fps=fps)


def _for_gif(scene: Scene) -> Scene:
    """A GIF's delays are whole hundredths of a second, two at least, and its transparency is one bit."""
    if "fps" in scene.model_fields_set:
        scene = _at_rate(scene, 50.0 if scene.fps > 37.5 else 100 / max(4, round(100 / scene.fps)), "a GIF")
    else:
        scene = scene.but(fps=50.0 if Timeline(scene).motion_s < 2 and not scene.max_size else 25.0)
    return scene.but(shadow=False) if scene.transparent else scene


@dataclass(frozen=True)
class Format:
    """`name` is the file's extension, unless the format is a folder of `files`, a regular expression.

    `writer` names a function `(path, settings, source)` that returns how many frames it wrote. It is imported on first
    use. `adapt` gives the scene as the format needs it drawn, or refuses it.
    """

    name: str
    writer: str
    holds: Literal["film", "still", "either"] = "either"
    alpha: bool = True
    sound: bool = False
    even_sides: bool = False
    takes_max_size: bool = False
    drawn_by_browser: bool = False
    files: str | None = None
    adapt: Callable[[Scene], Scene] = lambda scene: scene

    @property
    def suffix(self) -> str:
        return "" if self.files else f".{self.name}"

    def write(self, path: Path, settings: Settings, source: FrameSource) -> int:
        return int(pkgutil.resolve_name(self.writer)(path, settings, source))

    def check(self, scene: Scene) -> None:
        """Refuse what the format cannot hold."""
        width, height = scene.size
        if scene.transparent and not self.alpha:
            others = "use .mov, .webm, .webp, .gif, .png or a folder of PNGs"
            raise DuofoldError(f"{self.suffix} has no alpha for a transparent background; {others}")
        if scene.is_still and self.holds == "film":
            option = "--time" if scene.fold is None else "--fold"
            raise DuofoldError(f"{option} makes one still, and {self.suffix} is for films; use .png, .jpg or .webp")
        if self.even_sides and (width % 2 or height % 2):
            remedy = f"use --size {width + width % 2}x{height + height % 2}"
            raise DuofoldError(f"{self.suffix} needs an even width and height, and {width}x{height} is odd; {remedy}")
        if scene.max_size and not self.takes_max_size:
            raise DuofoldError("--max-size is for .gif only; make other formats smaller with --size or --quality draft")


FORMATS = {
    format.name: format
    for format in (
        Format("mp4", f"{_HERE}.video:write_mp4", "film", alpha=False, sound=True, even_sides=True, adapt=_for_h264),
        Format("mov", f"{_HERE}.video:write_mov", "film", sound=True),
        Format("webm", f"{_HERE}.video:write_webm", "film", sound=True, even_sides=True),
        Format("gif", f"{_HERE}.gif:write_gif", "film", takes_max_size=True, adapt=_for_gif),
        Format("webp", f"{_HERE}.webp:write_webp", adapt=_for_webp),
        Format("png", f"{_HERE}.stills:write_png", "still", adapt=as_still),
        Format("jpg", f"{_HERE}.stills:write_jpeg", "still", alpha=False, adapt=as_still),
        Format("jpeg", f"{_HERE}.stills:write_jpeg", "still", alpha=False, adapt=as_still),
        Format("frames", f"{_HERE}.stills:write_sequence", files=r"frame-\d{4,6}\.png"),
        Format("html", "duofold.web.player.page:write_page", sound=True, drawn_by_browser=True),
        Format("web", "duofold.web.player.page:write_folder", sound=True, drawn_by_browser=True, files=_WEB_FILES),
    )
}


def format_named(name: str) -> Format:
    if found := FORMATS.get(str(name).lower().removeprefix(".")):
        return found
    raise DuofoldError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")


def format_of(name: str) -> Format | None:
    """The format that a file's name asks for. None if it is a folder's: no extension, a slash last, or a folder now."""
    suffix, by_suffix = Path(name).suffix.lower(), {one.suffix: one for one in FORMATS.values() if one.suffix}
    if name.endswith(("/", os.sep)):
        return None
    if suffix in by_suffix or not suffix or os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises for a long name)
        return by_suffix.get(suffix)
    raise DuofoldError(
        f"cannot write {suffix} files; end the name in one of {', '.join(by_suffix)}, or name a folder for PNGs"
    )
