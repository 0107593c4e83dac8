"""A scene as the studio's page holds it: options, and uploads in place of paths. No path comes in from the page."""

import shlex
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.media.scene_file import format_scene, parse_scene
from duofold.scene.options import OPTIONS
from duofold.scene.scene import Scene
from duofold.web.studio.uploads import Uploads, last_part

Slot = Literal["picture", "cover", "background"]
SLOTS: tuple[Slot, ...] = ("picture", "cover", "background")


class Format(NamedTuple):
    """`suffix` ends the output's name; a folder has none."""

    label: str
    use: str
    suffix: str
    alpha: bool
    still: bool = False


FORMATS = {
    "mp4": Format("MP4", "Plays everywhere", ".mp4", alpha=False),
    "webm": Format("WebM", "For sites, with alpha", ".webm", alpha=True),
    "mov": Format("ProRes", "For video editors", ".mov", alpha=True),
    "gif": Format("GIF", "For READMEs and chat", ".gif", alpha=True),
    "webp": Format("WebP", "An animated image", ".webp", alpha=True),
    "html": Format("Web page", "Interactive, one file", ".html", alpha=True),
    "png": Format("PNG", "The frame on show", ".png", alpha=True, still=True),
    "jpg": Format("JPEG", "The frame on show", ".jpg", alpha=False, still=True),
    "frames": Format("PNG frames", "All of them, zipped", "", alpha=True),
}


class Document(BaseModel):
    options: dict[str, Any] = {}
    files: dict[Slot, str] = {}

    def scene(self, uploads: Uploads) -> Scene:
        scene = Scene.of(**self.options)
        if _paths(scene):
            raise DuofoldError("the studio reads only the files that you drop in; drop the file, or give a colour")
        return scene.but(**{slot: uploads[id].path for slot, id in self.files.items()})

    def stem(self, uploads: Uploads) -> str:
        """What the files that are made from this document are called."""
        if "picture" not in self.files:
            return "duofold"
        return f"{Path(last_part(uploads[self.files['picture']].name)).stem}-fold"

    def scene_file(self, uploads: Uploads) -> str:
        """It names the pictures as their user does, so it belongs in their folder."""
        names = {slot: Path(last_part(uploads[id].name)) for slot, id in self.files.items()}
        return format_scene(self.scene(uploads).but(**names), Path())


class ExportRequest(Document):
    """A document to export."""

    format: str = "mp4"

    def kind(self) -> Format:
        if self.format not in FORMATS:
            raise DuofoldError(f"there is no format {self.format!r:.20}; choose from {', '.join(FORMATS)}")
        return FORMATS[self.format]

    def command(self, uploads: Uploads) -> dict[str, Any]:
        """The same export for a POSIX shell. What no flag can say is left to a scene file, which is then named."""
        scene, stem = self.scene(uploads), self.stem(uploads)
        names = {slot: _as_argument(uploads[id].name) for slot, id in self.files.items()}
        words = ["duofold", "render", *([names["picture"]] if "picture" in names else [])]
        scene_name = f"{stem}.toml" if scene.checkpoints or scene.camera_keys else None
        if scene_name:
            words += ["--scene", _as_argument(scene_name)]
        for option in OPTIONS:
            value = next((name for slot, name in names.items() if slot == option.name), getattr(scene, option.name))
            # A GIF chooses its own rate unless one is given, even the default.
            given = value != option.default or (option.name == "fps" and "fps" in scene.model_fields_set)
            if option.flag and given:
                words += _flag(option.flag, value)
        words += ["-o", _as_argument(stem + (self.kind().suffix or "/"))]
        return {"command": shlex.join(words), "scene": scene_name}


def options_of(scene: Scene) -> dict[str, Any]:
    """What a document holds of `scene`."""
    return scene.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude=set(_paths(scene)))


def read_scene_file(data: bytes, uploads: Uploads) -> dict[str, Any]:
    """A document from a scene file. Its paths are only compared with the uploads' names; `missing` has the rest."""
    try:
        scene = parse_scene(data.decode(), Path())
    except UnicodeDecodeError:
        raise DuofoldError("a scene file is UTF-8 text, and this is not; save it as UTF-8") from None
    found = {slot: uploads.named(str(path)) for slot, path in _paths(scene).items()}
    return {
        "options": options_of(scene),
        "files": {slot: upload.id for slot, upload in found.items() if upload},
        "missing": {slot: last_part(str(getattr(scene, slot))) for slot, upload in found.items() if not upload},
    }


def _paths(scene: Scene) -> dict[str, Path]:
    return {name: value for name, value in scene if isinstance(value, Path)}


def _as_argument(name: str) -> str:
    """So that it is read as neither a flag nor a colour."""
    return (
        f"./{name}" if name.startswith(("-", "#")) or ("/" not in name and ("." not in name or ".." in name)) else name
    )


def _flag(flag: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    parts = value if isinstance(value, tuple) else [value]
    text = ("x" if flag == "--size" else ",").join(
        repr(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts
    )
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
