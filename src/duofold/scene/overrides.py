"""The tables of a film: each shot's and each variant's options, and the values that wait for a variant to fill them."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from duofold.errors import DuofoldError, located
from duofold.scene.mistakes import nearest

LONGEST_TEMPLATE = 2000  # characters, in a string with placeholders and in what fills one
_BRACES = re.compile(r"\{\{|\}\}|\{([^\W\d][\w-]*)\}")


class Overrides(Mapping[str, Any]):
    """Values by option name. Unlike a dict it cannot change, so a `Scene` that holds one is still a value."""

    def __init__(self, items: Mapping[str, Any] | None = None) -> None:
        self._items = dict(items or {})

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)

    def without(self, names: set[str]) -> Overrides:
        return Overrides({name: value for name, value in self.items() if name not in names})


@dataclass(frozen=True)
class Template:
    """A value with `{placeholders}` in its strings. If it comes to a relative path, that starts from `folder`."""

    value: Any
    folder: Path | None = None

    def filled(self, values: Mapping[str, Any]) -> Any:
        """A string that is one placeholder and nothing else takes its value whole, which may be a number or a list."""

        def value_of(name: str) -> Any:
            if (key := key_name(name)) not in values:
                near = nearest(key, values)
                remedy = f"did you mean {{{near}}}?" if near else f"add {name} to the variant, or write {{{{{name}}}}}"
                raise DuofoldError(f"unknown placeholder {{{name}}}; {remedy}")
            return values[key]

        def fill(text: str) -> Any:
            if (whole := _BRACES.fullmatch(text)) and whole[1]:
                return value_of(whole[1])
            return _BRACES.sub(lambda found: str(value_of(found[1])) if found[1] else found[0][0], text)

        return frozen(self.value, fill)


class Variant(NamedTuple):
    """`options` override the scene's, and `values` fill its placeholders."""

    name: str
    options: Overrides
    values: Overrides

    @property
    def placeholders(self) -> dict[str, Any]:
        plain = {"variant": self.name} | {key: one for key, one in self.values.items() if not isinstance(one, Template)}
        return fill_in(self.values, plain) | plain

    def under(self, flags: Mapping[str, Any], beaten: set[str]) -> Variant:
        """Without its `beaten` options. A placeholder that is one of those options too takes the flag's value."""
        shared = {key: frozen(flags[key]) for key in flags.keys() & self.options.keys() & self.values.keys()}
        return Variant(self.name, self.options.without(beaten), Overrides({**self.values, **shared}))


def key_name(key: object) -> str:
    return str(key).replace("-", "_")


def escaped(text: str) -> str:
    """So that a film with variants does not take its braces for a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def placeholders_in(value: Any) -> set[str]:
    """The names that the strings in `value` use, however deeply they lie."""
    names: set[str] = set()
    frozen(value, lambda text: names.update(key_name(name) for name in _BRACES.findall(text) if name))
    return names


def as_template(value: Any, names: set[str], folder: Path | None) -> Template | None:
    """`names` are the placeholders that the variants define. A `Path` must use one, since a folder may have braces."""
    if isinstance(value, Template):
        return value
    if isinstance(value, Path):
        return Template(value.as_posix()) if placeholders_in(value.as_posix()) & names else None
    strings: list[str] = []
    frozen(value, strings.append)
    templates = [text for text in strings if _BRACES.search(text)] if names else []
    if any(len(text) > LONGEST_TEMPLATE for text in templates):
        raise DuofoldError(f"a string with placeholders may have {LONGEST_TEMPLATE} characters at most")
    return Template(frozen(value), folder) if templates else None


def fill_in(table: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    filled = dict(table)
    for key, value in table.items():
        if isinstance(value, Template):
            with located(key):
                filled[key] = value.filled(values)
    return filled


def frozen(value: Any, on_text: Callable[[str], Any] = str) -> Any:
    """`value` with tuples for lists, `Overrides` for tables, and `on_text` applied to its strings."""
    if isinstance(value, Template):
        return Template(frozen(value.value, on_text), value.folder)
    if isinstance(value, Mapping):
        return Overrides({key: frozen(one, on_text) for key, one in value.items()})
    if isinstance(value, list | tuple):
        return tuple(frozen(one, on_text) for one in value)
    return on_text(value) if isinstance(value, str) else value


def thawed(value: Any) -> Any:
    """The inverse of `frozen`, with each template as it was written."""
    if isinstance(value, Template):
        return thawed(value.value)
    if isinstance(value, Mapping):
        return {key: thawed(one) for key, one in value.items()}
    return list(map(thawed, value)) if isinstance(value, tuple) else value


def from_folder(name: str, typed: Any, parsed: Any, folder: Path | None) -> Any:
    """An option's value as a scene file in `folder` means it."""
    if folder is None or not isinstance(parsed, Path) or not isinstance(typed, str):
        return parsed
    if not typed.strip() or any(letter < " " for letter in typed):  # TOML reads the \n in "shots\new.png" as a newline
        raise DuofoldError(f"{name} cannot be {typed!r:.60}; give a file's name, with / between folders")
    return folder / os.path.expanduser(typed)  # noqa: PTH111 (Path would take "./~" for "~")
