"""Scene files: a `Scene` as TOML, with paths relative to the file."""

import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from duofold.errors import DuofoldError
from duofold.media.inputs.files import read_start
from duofold.media.outputs.targets import NamedFile
from duofold.scene.in_memory import InMemory
from duofold.scene.scene import Scene

SceneLike = Scene | str | os.PathLike[str] | Mapping[str, Any]

VERSION = 1
LARGEST_FILE = 5_000_000
_PATHS = ("picture", "cover", "background", "device")
_TABLES = ("checkpoints", "camera_keys")


def as_scene(scene: SceneLike | None) -> Scene:
    """From a `Scene`, a scene file's name, or a mapping of options."""
    if isinstance(scene, str | os.PathLike):
        return load_scene(Path(scene))
    if isinstance(scene, Mapping) or scene is None:
        return Scene.of(**{str(name): value for name, value in (scene or {}).items()})
    if not isinstance(scene, Scene):
        raise DuofoldError(
            f"a scene is a Scene, a scene file's name or a dict of options, not a {type(scene).__name__}"
        )
    return scene


def load_scene(path: Path | str) -> Scene:
    """Only the file's own keys are in the scene's `model_fields_set`, so `Scene.but` can lay flags over them."""
    path = Path(path)
    data = read_start(path, LARGEST_FILE + 1)
    try:
        _check_length(len(data))
        return parse_scene(data.decode(), path.parent)
    except UnicodeDecodeError:
        raise DuofoldError(f"{path} is not UTF-8 text, as a scene file must be; save it as UTF-8") from None
    except DuofoldError as error:
        raise DuofoldError(f"{path}: {error}") from None


def save_scene(scene: Scene, path: Path | str) -> None:
    target = NamedFile(path, [value for name in _PATHS if isinstance(value := getattr(scene, name), Path)])
    with target.staged() as temporary:
        temporary.write_text(format_scene(scene, target.path.parent), encoding="utf-8")


def check_savable(scene: Scene) -> None:
    for name, value in scene:
        if isinstance(value, InMemory):
            raise DuofoldError(f"a scene file cannot hold {value}; save the {name} as a file, and give its path")


def parse_scene(text: str, folder: Path) -> Scene:
    """Relative paths in `text` start from `folder`."""
    _check_length(len(text))
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise DuofoldError(f"not valid TOML: {error}{_advice(str(error))}") from None
    options: dict[str, Any] = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name in options:
            raise DuofoldError(f"{name} is given twice; keep one")
        if isinstance(value, dict) and name not in _TABLES:
            raise DuofoldError(f"a scene file has no [{key}] section; write its keys at the top, one a line")
        if isinstance(value, bool) and name in Scene.model_fields and Scene.model_fields[name].annotation is not bool:
            raise DuofoldError(f"{name} cannot be {str(value).lower()}: it takes a value, and is not a switch")
        if name != "version" and get_close_matches(name.lower(), ["version"], cutoff=0.8):
            raise DuofoldError(f"unknown option {key!r}; did you mean 'version'?")
        options[name] = value
    version = options.pop("version", VERSION)
    if str(version) not in (f"{VERSION}", f"{VERSION}.0"):
        raise DuofoldError(f"this duofold reads scene files of version {VERSION}, not {version!r:.20}; upgrade duofold")
    for name in _TABLES:
        _check_rows(name, options.get(name, []))
    scene = Scene.of(**options)
    paths = {name: options[name] for name in _PATHS if isinstance(getattr(scene, name), Path)}
    for name, text in paths.items():
        if not text.strip() or any(
            letter < " " for letter in text
        ):  # TOML reads the \n in "shots\new.png" as a newline
            raise DuofoldError(f"{name} cannot be {text!r:.60}; give a file's name, with / between folders")
    return scene.but(**{name: folder / os.path.expanduser(text) for name, text in paths.items()})  # noqa: PTH111


def format_scene(scene: Scene, folder: Path) -> str:
    """The options that were set, with paths relative to `folder`."""
    import tomli_w

    check_savable(scene)
    options = scene.model_dump(exclude_unset=True, exclude_none=True)
    if "size" in options:
        options["size"] = "{}x{}".format(*scene.size)
    for name in _PATHS:
        if isinstance(path := getattr(scene, name), Path):
            options[name] = _relative(path, folder)

    def lines(table: dict[str, Any]) -> str:
        """A point stays on one line, where the library would give each number its own."""
        return "".join(
            f"{key} = {list(value)}\n" if isinstance(value, tuple) else tomli_w.dumps({key: value})
            for key, value in table.items()
        )

    rows = [f"\n[[{name}]]\n{lines(row)}" for name in _TABLES for row in options.pop(name, ())]
    return lines({"version": VERSION} | options) + "".join(rows)


def _relative(path: Path, folder: Path) -> str:
    place = path.parent.resolve() / path.name  # `..` leaves a linked folder by its real parent
    if place.drive != folder.resolve().drive:
        return place.as_posix()
    text = Path(os.path.relpath(place, folder.resolve())).as_posix()
    # Bare, a file named `white` or `~` would be read back as something else.
    return text if re.fullmatch(r"\.\./.*|\w[^.]*\.[A-Za-z]\w*", text) else f"./{text}"


def _check_length(length: int) -> None:
    if length > LARGEST_FILE:
        raise DuofoldError(f"a scene file may hold {LARGEST_FILE // 10**6} MB at most, and this is larger")


def _check_rows(name: str, rows: object) -> None:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise DuofoldError(f"write each of the {name} under its own [[{name}]] line, with double brackets")
    for key in {key.replace("-", "_") for row in rows for key in row} & Scene.model_fields.keys():
        if key not in ("time", "fold", "eye", "target", "fov"):
            raise DuofoldError(f"{key} comes after a [[{name}]] line, so it counts as part of it; move it to the top")


def _advice(problem: str) -> str:
    if "Invalid value" in problem or "Expected newline" in problem:
        return '; put text in straight quotes, as in size = "1920x1080", and write true and false in lower case'
    if "scape" in problem or "hex" in problem:
        return "; write a path with / or in single quotes"
    return ""
