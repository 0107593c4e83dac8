"""Reading a scene file's table as it is written, with its shots, placeholders and file names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from duofold.scene import overrides
from duofold.scene.options import OPTIONS
from duofold.scene.overrides import Template, placeholders_in
from duofold.scene.scene import PICTURES
from duofold.scene.tables import only_placeholders
from duofold.web.studio.controls import CONTROLS, adapter_for

Table = dict[str, Any]
DISPLAYS = ("picture", "cover")
COVER_KEYS = ("cover", "cover_trim")
_CARRIED = {option.name for option in OPTIONS if option.group == PICTURES.title} | {"trim", "device", *COVER_KEYS}
FILE_OPTIONS = [name for name, control in CONTROLS.items() if "file" in control.takes]


def layers(table: Table) -> list[Table]:
    """The film's own options, then each shot's."""
    return [table, *table.get("shots", ())]


def overriding(table: Table, variant: str) -> list[str]:
    """A variant's keys that are options. The rest fill placeholders, as does an option's name that is used as one."""
    options = [key for key in table["variants"][variant] if key in CONTROLS]
    is_in_doubt = options and not placeholders_in(str(table)).isdisjoint(options)  # far quicker than through each value
    used = only_placeholders([*layers(table), *table["variants"].values()]) if is_in_doubt else set()
    return [key for key in options if key not in used]


def fill(value: Any, table: Table, variant: str) -> Any:
    """`value` with its placeholders filled from `variant`."""
    if "{" not in (text := str(value)) and "}" not in text:
        return value
    values = {"variant": variant} | table["variants"][variant]
    values |= {key: Template(values[key]).filled(values) for key in placeholders_in(value) & values.keys()}
    return overrides.thawed(Template(value).filled(values))


def filled(table: Table, variant: str | None) -> Table:
    """The table of a film that is one `variant` alone."""
    if variant is None:
        return table
    options = {key: table["variants"][variant][key] for key in overriding(table, variant)}
    overruled = {"variants", "shots", *(rival for key in options for rival in CONTROLS[key].overrules)}
    top = {key: value for key, value in table.items() if key not in overruled} | options
    top, *shots = (
        {key: fill(value, table, variant) for key, value in layer.items()} for layer in (top, *table.get("shots", ()))
    )
    for key in options.keys() & set(DISPLAYS) if shots else ():
        shots[0].pop(key, None)
    return top | ({"shots": shots} if shots else {})


def without_unused_keys(table: Table) -> Table:
    """A variant may hold nothing but what fills a placeholder in use, and options that some shot would take."""
    shots = table.get("shots", ())
    everywhere = {key for key in CONTROLS if shots and all(key in shot for shot in shots)}.difference(DISPLAYS)
    while variants := table.get("variants"):
        known = placeholders_in(table) | (CONTROLS.keys() - everywhere)
        kept = {name: {key: own[key] for key in own if key in known} for name, own in variants.items()}
        if kept == variants:
            break
        table = table | {"variants": kept}
    return table


def carried_pictures(table: Table) -> list[Table]:
    """Each shot's pictures and the way in which they are shown, wherever they were given."""
    result: list[Table] = []
    for shot in table.get("shots") or [{}]:
        result.append(carry(result[-1] if result else table, shot))
    return result


def carry(before: Table, shot: Table) -> Table:
    """A shot with a picture of its own takes only the cover from the one `before`."""
    kept = {key: before[key] for key in COVER_KEYS if key in before} if "picture" in shot else before
    return {key: value for key, value in (kept | shot).items() if key in _CARRIED}


def named_files(table: Table) -> Iterator[tuple[str, str]]:
    """Each option of `table` that names a file, and that name."""
    for option in FILE_OPTIONS:
        if table.get(option) and isinstance(path := parsed(option, table[option]), Path):
            yield option, path.as_posix()


def parsed(option: str, value: Any) -> Any:
    """`value` as a `Scene` would hold it. One that a `Scene` would refuse is left as it is."""
    try:
        return adapter_for(option).validate_python(value)
    except ValidationError:
        return value


def plain(option: str, value: Any) -> Any:
    """`value` as a scene file would hold it: a number that was typed is no longer text."""
    held = parsed(option, value)
    if held is value or isinstance(held, Path):
        return value
    if option == "size":
        return "{}x{}".format(*held)
    return adapter_for(option).dump_python(held, mode="json", exclude_unset=True, exclude_none=True)


def escaped(value: Any) -> Any:
    return overrides.escaped(value) if isinstance(value, str) else value


def as_path(name: str) -> str:
    """So that it is read as neither a flag, a colour nor a preset."""
    ambiguous = name.startswith(("-", "#", "~")) or ("/" not in name and ("." not in name or ".." in name))
    return f"./{name}" if ambiguous else name
