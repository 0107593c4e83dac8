"""A scene as plain data, which `Scene.of` takes back."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.scene.in_memory import Input
from duofold.scene.overrides import Overrides, Template, Variant, escaped, key_name, placeholders_in
from duofold.scene.scene import Scene
from duofold.scene.tables import OMISSIBLE, TABLES, parse_options


def scene_table(scene: Scene, path_text: Callable[[Path], str] = Path.as_posix) -> dict[str, Any]:
    """The options that were set, as a scene file has them. `path_text` gives what stands for a path."""
    moved_values: dict[tuple[str, str], str] = {}  # by variant and placeholder

    def plain(key: str, value: Any, variants: Sequence[Variant]) -> Any:
        if isinstance(value, Template):
            return template(key, value, variants)
        if isinstance(value, BaseModel):
            return table(value.model_dump(exclude_unset=True))
        if isinstance(value, Mapping):
            return table(value)
        if isinstance(value, tuple):
            return "{}x{}".format(*value) if key == "size" else [plain("", one, ()) for one in value]
        if isinstance(value, Path):
            return escaped(path_text(value)) if scene.variants else path_text(value)
        return value

    def table(options: Mapping[str, Any], variants: Sequence[Variant] = ()) -> dict[str, Any]:
        return {key: plain(key, value, variants) for key, value in options.items() if value is not None}

    def template(key: str, value: Template, variants: Sequence[Variant]) -> Any:
        """A relative path gets the way to its folder. If only some variants make it one, their values get that."""
        files = [one for one in variants if _is_relative_path(key, value, one)]
        if not files:
            return plain("", value.value, ())
        moved = _moved(value.value, value.folder, path_text)
        if len(files) == len(variants) or moved == value.value:
            return moved
        name = key_name(value.value[1:-1])
        if _uses_of(name, scene) != {value.value}:
            raise DuofoldError(f"{key} is a file only in some variants, so save the scene in the folder that it is in")
        for one in files:
            text = one.values[name]
            moved_values[one.name, name] = _moved(getattr(text, "value", text), value.folder, path_text)
        return value.value

    result = table({name: value for name, value in scene.given.items() if name not in TABLES})
    for key, value in scene.templates.items():
        result[key] = template(key, value, [one for one in scene.variants if key not in one.options])
    shots = [
        table(shot, scene.variants) | {key: "" for key in shot if key in OMISSIBLE and shot[key] is None}
        for shot in scene.shots
    ]
    variants = {one.name: table(one.options, [one]) | table(one.values) for one in scene.variants}
    for (variant, name), text in moved_values.items():
        variants[variant][name] = text
    return result | ({"shots": shots} if shots else {}) | ({"variants": variants} if variants else {})


def files_of(scene: Scene) -> Iterator[Input]:
    """Every file that the scene names outright. Those behind placeholders are each variant's own."""
    for options in (scene.given, *scene.shots, *_variants_tables(scene)):
        yield from (value for value in options.values() if isinstance(value, Input))


def _variants_tables(scene: Scene) -> list[Overrides]:
    return [table for variant in scene.variants for table in (variant.options, variant.values)]


def _moved(text: str, folder: Path | None, path_text: Callable[[Path], str]) -> str:
    """A path from `folder`, as `path_text` writes it up to the name that has the first brace."""
    head = text[: re.split(r"[{}]", text)[0].rfind("/") + 1]
    return escaped(path_text(Path(folder or "", head, "a.a")).removesuffix("a.a")) + text.removeprefix(head)


def _uses_of(name: str, scene: Scene) -> set[Any]:
    layers = (scene.templates, *scene.shots, *_variants_tables(scene))
    templates = (value for layer in layers for value in layer.values() if isinstance(value, Template))
    return {template.value for template in templates if name in placeholders_in(template)}


def _is_relative_path(key: str, template: Template, variant: Variant) -> bool:
    try:
        text = template.filled(variant.placeholders)
        value = parse_options(Scene, {key: text}, None)[key]
    except DuofoldError:
        return False
    is_typed_path = isinstance(value, Path) and isinstance(text, str) and bool(text)
    return is_typed_path and not os.path.isabs(os.path.expanduser(text))  # noqa: PTH111, PTH117
