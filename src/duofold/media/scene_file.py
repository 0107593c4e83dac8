"""Scene files: a `Scene` as TOML, with paths relative to the file."""

import os
import re
import tomllib
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

lazy import tomli_w

from duofold.errors import DuofoldError, DuofoldWarning, located
from duofold.media.inputs.files import read_start
from duofold.media.outputs.targets import NamedFile
from duofold.scene.in_memory import InMemory
from duofold.scene.mistakes import nearest
from duofold.scene.overrides import key_name
from duofold.scene.scene import Scene
from duofold.scene.serialising import files_of, scene_table

SceneLike = Scene | str | os.PathLike[str] | Mapping[str, Any]

VERSION = 1
LARGEST_FILE = 5_000_000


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
        remedy = "save it as UTF-8" if path.suffix.lower() == ".toml" else "give a .toml file, or save it as UTF-8"
        raise DuofoldError(f"{path} is not UTF-8 text, as a scene file must be; {remedy}") from None
    except DuofoldError as error:
        raise DuofoldError(f"{path}: {error}") from None


def save_scene(scene: Scene, path: Path | str) -> None:
    target = NamedFile(path, [file for file in files_of(scene) if isinstance(file, Path)])
    with target.staged() as temporary:
        temporary.write_text(format_scene(scene, target.path.parent), encoding="utf-8")


def parse_scene(text: str, folder: Path) -> Scene:
    """Relative paths in `text` start from `folder`."""
    return Scene.from_table(parse_table(text), folder)


def parse_table(text: str) -> dict[str, Any]:
    """A scene file's options as they are written, less its version."""
    _check_length(len(text))
    try:
        table, as_typed = (tomllib.loads(text.removeprefix("\ufeff"), parse_float=kind) for kind in (float, str))
    except (ValueError, RecursionError) as error:
        raise DuofoldError(f"not valid TOML: {error}{_advice(str(error))}") from None
    _keep_trailing_zeros(table, as_typed)
    options = _checked(table)
    version = options.pop("version", VERSION)
    if str(version) not in (f"{VERSION}", f"{VERSION}.0"):
        raise DuofoldError(f"this duofold reads scene files of version {VERSION}, not {version!r:.20}; upgrade duofold")
    for number, shot in enumerate(options.get("shots", []), 1):
        with located(f"shot {number}"):
            options["shots"][number - 1] = _checked(shot, "shots.")
    for name, variant in variants.items() if isinstance(variants := options.get("variants"), dict) else ():
        with located(f"variant {name}"):
            for key, value in variant.items() if isinstance(variant, dict) else ():
                if isinstance(value, dict):
                    raise DuofoldError(f'a name with a dot needs quotes, as in [variants."{name}.{key}"]')
                _refuse_switch(key_name(key), value)
    if "[[shots]]" in text and len(options.get("shots", ())) > 1:
        for name in filter(_has_rows, list(options)[list(options).index("shots") + 1 :]):
            message = f"[[{name}]] is the whole film's wherever it stands; for one shot's, write [[shots.{name}]]"
            warnings.warn(message, DuofoldWarning, stacklevel=2)
    return options


def format_scene(scene: Scene, folder: Path) -> str:
    """The options that were set, with paths relative to `folder`."""
    for file in files_of(scene):
        if isinstance(file, InMemory):
            raise DuofoldError(f"a scene file cannot hold {file}; save it as a file, and give its path")
    return format_table(scene_table(scene, lambda path: _relative(path, folder)))


def format_table(table: dict[str, Any]) -> str:
    last = {key: table[key] for key in ("shots", "variants") if key in table}
    return _toml({"version": VERSION} | {key: value for key, value in table.items() if key not in last} | last)


def _toml(table: dict[str, Any], prefix: str = "") -> str:
    """A point stays on one line, where the library would give each number its own."""

    def name(key: str) -> str:
        return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")

    plain, sections = "", ""
    for key, value in table.items():
        if key == "variants" and not prefix:
            sections += "".join(
                f"\n[variants.{name(one)}]\n{_toml(own, f'variants.{name(one)}.')}" for one, own in value.items()
            )
        elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            sections += "".join(f"\n[[{prefix}{name(key)}]]\n{_toml(row, f'{prefix}{name(key)}.')}" for row in value)
        elif isinstance(value, list) and all(type(one) in (int, float) for one in value):
            plain += f"{name(key)} = {value}\n"
        else:
            plain += tomli_w.dumps({key: value})
    return plain + sections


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


def _checked(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """With the mistakes refused that only TOML's syntax makes possible."""
    options: dict[str, Any] = {}
    for key, value in table.items():
        name = key_name(key)
        if name in options:
            raise DuofoldError(f"{name} is given twice; keep one")
        if _has_rows(name) and not isinstance(value, str):
            _check_rows(prefix + name, value, get_args(Scene.model_fields[name].annotation)[0])
        elif isinstance(value, dict) and name != "variants":
            is_near = not prefix and nearest(name.lower(), ["variants"])
            remedy = "did you mean [variants.NAME]?" if is_near else "write its keys at the top, one a line"
            raise DuofoldError(f"a scene file has no [{prefix}{key}] section; {remedy}")
        _refuse_switch(name, value)
        if name != "version" and not prefix and get_close_matches(name.lower(), ["version"], cutoff=0.8):
            raise DuofoldError(f"unknown option {key!r}; did you mean 'version'?")
        options[name] = value
    return options


def _has_rows(name: str) -> bool:
    return name != "variants" and name in Scene.model_fields and Scene.model_fields[name].default == ()


def _refuse_switch(name: str, value: object) -> None:
    if isinstance(value, bool) and name in Scene.model_fields and Scene.model_fields[name].annotation is not bool:
        raise DuofoldError(f"{name} cannot be {str(value).lower()}: it takes a value, and is not a switch")


def _keep_trailing_zeros(table: dict[str, Any], as_typed: dict[str, Any]) -> None:
    """A price of 4.90 or a release 2.10 that is typed without quotes becomes text, where it can only be shown."""
    for key, value in table.items():
        if isinstance(value, float) and re.fullmatch(r"\d+\.\d+0", as_typed[key]):
            is_number = key_name(key) in Scene.model_fields and key not in ("title", "subtitle")
            table[key] = value if is_number else as_typed[key]
        elif key in ("shots", "variants") and isinstance(value, list | dict):
            for index in range(len(value)) if isinstance(value, list) else value:
                if isinstance(value[index], dict):
                    _keep_trailing_zeros(value[index], as_typed[key][index])


def _check_rows(name: str, rows: object, row_type: type) -> None:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise DuofoldError(f"write each of the {name} under its own [[{name}]] line, with double brackets")
    own = getattr(row_type, "model_fields", Scene.model_fields)
    for key in {key_name(key) for row in rows for key in row} & Scene.model_fields.keys() - own.keys():
        raise DuofoldError(f"{key} comes after a [[{name}]] line, so it counts as part of it; move it to the top")


def _advice(problem: str) -> str:
    if "Invalid value" in problem or "Expected newline" in problem:
        return '; put text in straight quotes, as in size = "1920x1080", and write true and false in lower case'
    if "scape" in problem or "hex" in problem:
        return "; write a path with / or in single quotes"
    return ""
