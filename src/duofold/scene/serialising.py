"""A scene as plain data, which `Scene.of` takes back."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.scene.in_memory import Input
from duofold.scene.overrides import Template
from duofold.scene.scene import Scene
from duofold.scene.tables import TABLES, parse_options


def scene_table(scene: Scene, path_text: Callable[[Path], str] = Path.as_posix) -> dict[str, Any]:
    """The options that were set, as a scene file has them. `path_text` gives what stands for a path."""

    def plain(key: str, value: Any) -> Any:
        if isinstance(value, Template):
            is_rebased = value.folder is not None and _is_relative_path(scene, key, value)
            return path_text(value.folder / value.value) if value.folder and is_rebased else plain(key, value.value)
        if isinstance(value, BaseModel):
            return table(value.model_dump(exclude_unset=True))
        if isinstance(value, Mapping):
            return table(value)
        if isinstance(value, tuple):
            return "{}x{}".format(*value) if key == "size" else [plain("", one) for one in value]
        return path_text(value) if isinstance(value, Path) else value

    def table(options: Mapping[str, Any]) -> dict[str, Any]:
        return {key: plain(key, value) for key, value in options.items() if value is not None}

    result = table({name: value for name, value in scene.given.items() if name not in TABLES} | {**scene.templates})
    shots, variants = (
        list(map(table, scene.shots)),
        {one.name: table({**one.values, **one.options}) for one in scene.variants},
    )
    return result | ({"shots": shots} if shots else {}) | ({"variants": variants} if variants else {})


def files_of(scene: Scene) -> Iterator[Input]:
    """Every file that the scene names outright. Those behind placeholders are each variant's own."""
    for options in (scene.given, *scene.shots, *(variant.options for variant in scene.variants)):
        yield from (value for value in options.values() if isinstance(value, Input))


def _is_relative_path(scene: Scene, key: str, template: Template) -> bool:
    """As the first variant fills it."""
    try:
        text = template.filled(scene.variants[0].placeholders)
        value = parse_options(Scene, {key: text}, None)[key]
    except DuofoldError:
        return False
    return isinstance(value, Path) and not os.path.isabs(os.path.expanduser(text))  # noqa: PTH111, PTH117
