"""Parsing a scene's `shots` and `variants`. Their keys are `Scene`'s own, so `model` is that class."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, SkipValidation, ValidationError, WithJsonSchema

from duofold.errors import DuofoldError, located
from duofold.scene.fields import declared
from duofold.scene.in_memory import is_in_memory, parse_input
from duofold.scene.mistakes import explain, suggestion
from duofold.scene.overrides import (
    LONGEST_TEMPLATE,
    Overrides,
    Variant,
    as_template,
    escaped,
    fill_in,
    from_folder,
    frozen,
    key_name,
    placeholders_in,
)

MOST_SHOTS = 100
MOST_VARIANTS = 200
TABLES = ("shots", "variants", "templates")
OMISSIBLE = {
    "cover",
    "cover_trim",
    "font",
    "logo",
    "music",
    "text_colour",
    "trim",
    "zoom",
}  # by "", as TOML has no None
_ALSO_OPTIONS = {"size", "fps", "device", "finish"}  # as in "{device}/home.png"; "{date}" and "{place}" are only words
_FILE_NAME = re.compile(r"\w([\w .+-]{0,62}\w)?")

type Table[T] = Annotated[T, SkipValidation, WithJsonSchema({})]  # a field that `parse_tables` validates


def parse_options(model: type[BaseModel], table: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
    """Some options, validated apart from the rest, with their paths taken from `folder`."""
    try:
        parsed = model.model_validate(dict(table))
    except ValidationError as error:
        raise DuofoldError(explain(model, error)) from None
    return {name: from_folder(name, typed, getattr(parsed, name), folder) for name, typed in table.items()}


def parse_tables(model: type[BaseModel], data: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
    """`data` with its tables parsed. Its own values that hold placeholders move into `templates`."""
    shots, variants = _shots(data.get("shots") or ()), _variants(data.get("variants") or {})
    names = {"variant", *(key for table in variants.values() for key in table)} if variants else set()

    def parsed(table: Mapping[str, Any]) -> Overrides:
        templates = {key: found for key, value in table.items() if (found := as_template(value, names, folder))}
        for key in templates.keys() - model.model_fields.keys():
            raise DuofoldError(f"unknown option {key!r}{suggestion(key, model)}")
        plain = {key: value for key, value in table.items() if key not in templates}
        return Overrides({**table, **parse_options(model, plain, folder), **templates})

    top = {key: value for key, value in data.items() if key not in TABLES}
    waiting = {key: value for key, value in top.items() if as_template(value, names, folder)}
    if not isinstance(templates := data.get("templates", Overrides()), Overrides):
        raise DuofoldError("unknown option 'templates'; write a {placeholder} in the option that it is for")
    templates = parsed({**templates.without(set(top)), **waiting})
    parsed_shots = []
    for number, shot in enumerate(shots, 1):
        with located(f"shot {number}"):
            _refuse_film_options(model, shot)
            parsed_shots.append(parsed(with_omissions(shot)))

    layers = [templates, *parsed_shots, *variants.values()]
    used, not_options = placeholders_in(layers), only_placeholders(layers)
    known = {variant.name: variant for variant in data.get("variants") or () if isinstance(variant, Variant)}
    for name, table in variants.items():
        with located(f"variant {name}"):
            strays = table.keys() - used - (model.model_fields.keys() - {"variant", *TABLES})
            if is_new := name not in known:
                values = {key: _value(key, table[key], names, folder) for key in table if key in used | strays}
                options = {key: value for key, value in table.items() if key not in not_options | strays}
                known[name] = Variant(name, parsed(options), Overrides(values))
            # A misspelt placeholder also leaves a key unused, and the spelling is the cause.
            _check_placeholders(known[name], templates, parsed_shots)
            _refuse_strays(model, strays if is_new else ())
    tables = {"templates": templates, "shots": tuple(parsed_shots), "variants": tuple(known.values())}
    plain = {key: value for key, value in top.items() if key not in waiting}
    return plain | {key: table for key, table in tables.items() if table}


def only_placeholders(layers: Collection[Mapping[str, Any]]) -> set[str]:
    """The keys of a variant that fill placeholders in a film's tables, and do not override options as well."""
    also_options = {key for key in _ALSO_OPTIONS if key not in placeholders_in([layer.get(key) for layer in layers])}
    return placeholders_in(list(layers)) - also_options


def with_omissions(shot: Mapping[str, Any]) -> dict[str, Any]:
    """With None for each "" by which the shot goes without what the film or the last shot has."""
    return {
        key: None if key in OMISSIBLE and isinstance(value, str) and not value else value for key, value in shot.items()
    }


def _table(table: object, what: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise DuofoldError(f"{what} must be a table of options, not {table!r:.40}")
    keys = [key_name(key) for key in table]
    if twice := {key for key in keys if keys.count(key) > 1} if len(set(keys)) < len(keys) else None:
        raise DuofoldError(f"{what} gives {min(twice)} twice; keep one")
    return dict(zip(keys, table.values(), strict=True))


def _shots(shots: object) -> list[dict[str, Any]]:
    if not isinstance(shots, list | tuple):
        raise DuofoldError("shots must be a list; in a scene file, start each with a [[shots]] line")
    if len(shots) > MOST_SHOTS:
        raise DuofoldError(f"a film may have {MOST_SHOTS} shots at most, and this has {len(shots)}")
    return [_table(shot, f"shot {number}") for number, shot in enumerate(shots, 1)]


def _variants(variants: object) -> dict[str, dict[str, Any]]:
    if isinstance(variants, tuple) and all(isinstance(variant, Variant) for variant in variants):
        return {variant.name: {**variant.options, **variant.values} for variant in variants}
    if not isinstance(variants, Mapping):
        raise DuofoldError("variants must be tables by name; in a scene file, start each with a [variants.NAME] line")
    if len(variants) > MOST_VARIANTS:
        raise DuofoldError(f"a film may have {MOST_VARIANTS} variants at most, and this has {len(variants)}")
    seen: dict[str, str] = {}
    for name in map(str, variants):
        if not _FILE_NAME.fullmatch(name):
            raise DuofoldError(f"a variant's name becomes a file's, so it cannot be {name!r:.40}; use letters and -")
        if seen.setdefault(name.casefold(), name) != name:
            raise DuofoldError(f"the variants {seen[name.casefold()]} and {name} would share a file; rename one")
    return {str(name): _table(table, f"variant {name}") for name, table in variants.items()}


def _refuse_film_options(model: type[BaseModel], shot: Mapping[str, Any]) -> None:
    for key in shot:
        if declared(model, key).get("whole_film"):
            raise DuofoldError(f"{key} is for the whole film; move it to the top, before the first shot")


def _refuse_strays(model: type[BaseModel], keys: Collection[str]) -> None:
    for key in sorted(keys):
        if key in TABLES:
            raise DuofoldError(f"a variant has no {key} of its own; put {{placeholders}} in the film's")
        remedy = suggestion(key, model) or f"; use it as {{{key}}}, or take it out"
        raise DuofoldError(f"{key!r} is neither an option nor a placeholder in use{remedy}")


def _value(key: str, value: Any, names: set[str], folder: Path | None) -> Any:
    """What fills a placeholder. A picture in memory can fill only a whole string."""
    if is_in_memory(value) and getattr(value, "ndim", 2) > 1:
        try:
            return parse_input(value)
        except ValueError as error:
            raise DuofoldError(f"{key} cannot be this {type(value).__name__}: {error}") from None
    value = value.tolist() if hasattr(value, "tolist") else value
    value = escaped(Path(value).as_posix()) if isinstance(value, os.PathLike) else value
    if len(str(value)) > LONGEST_TEMPLATE:
        raise DuofoldError(f"{key} may have {LONGEST_TEMPLATE} characters at most")
    return as_template(value, names, folder) or frozen(value)


def _check_placeholders(variant: Variant, templates: Overrides, shots: list[Overrides]) -> None:
    values = variant.placeholders
    fill_in({**templates, **variant.options}, values)
    for number, shot in enumerate(shots, 1):
        with located(f"shot {number}"):
            fill_in(shot, values)
