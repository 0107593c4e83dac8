"""A film as the studio holds it: a scene file's table, and an upload for each file that the table names.

A name in the table is only ever compared with other names. No path that comes from the page or a scene file is opened.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from duofold.errors import DuofoldError
from duofold.media.scene_file import format_table
from duofold.scene.scene import Scene
from duofold.scene.variants import chosen_variant
from duofold.web.studio.tables import (
    FILE_OPTIONS,
    Table,
    carried_pictures,
    escaped,
    fill,
    filled,
    layers,
    named_files,
    overriding,
    without_unused_keys,
)
from duofold.web.studio.uploads import Uploads, last_part


class Link(BaseModel):
    """`path` is where the user has the same file, or empty if only the studio has it under the table's name.

    `origin` is the absolute path of one that was named on the command line.
    """

    upload: str
    path: str = ""
    origin: str = ""


class Document(BaseModel):
    """A name in `table` that `files` lacks is a file that the user has yet to drop in. Neither is ever changed.

    `choices` are the keys by which its scene file chose one still or one variant. The page chooses those as it goes, so
    they are only saved again.
    """

    model_config = ConfigDict(frozen=True)

    table: Table = {}
    files: dict[str, Link] = {}
    choices: Table = {}

    def but(self, table: Table | None = None, links: Mapping[str, Link] | None = None) -> Document:
        """With another `table`, and with more `links`."""
        files = {**self.files, **(links or {})}
        return Document(table=self.table if table is None else table, files=files, choices=self.choices)

    @classmethod
    def of_scene_file(cls, table: Table) -> Document:
        chosen = ["variant", "time"] + ["fold"] * ("shots" not in table)  # with shots, a fold is the angle to rest at
        choices = {name: table[name] for name in chosen if name in table}
        return cls(table={name: value for name, value in table.items() if name not in choices}, choices=choices)

    def scene_file(self) -> str:
        stale = {"fold": "shots" in self.table, "variant": self.choices.get("variant") not in self.variants}
        return format_table(self.table | {name: value for name, value in self.choices.items() if not stale.get(name)})

    @property
    def variants(self) -> list[str]:
        return list(self.table.get("variants", ()))

    def variant_or_first(self, variant: str | None) -> str | None:
        return variant if variant in self.variants else next(iter(self.variants), None)

    @cached_property
    def names(self) -> list[str]:
        """Of every variant's files."""
        variants: list[str | None] = [*self.variants] or [None]
        return list(dict.fromkeys(name for variant in variants for name in self.names_in(variant)))

    def names_in(self, variant: str | None) -> Iterator[str]:
        return (name for table in layers(self._filled(variant)) for _, name in named_files(table))

    def missing(self, uploads: Uploads) -> list[str]:
        return [name for name in self.names if name not in self.files or self.files[name].upload not in uploads]

    def pruned(self) -> Document:
        """Without the uploads that the table no longer names."""
        files = {name: self.files[name] for name in self.names if name in self.files}
        return Document(table=self.table, files=files, choices=self.choices)

    def scene(self, uploads: Uploads, variant: str | None = None, *, without_missing: bool = False) -> Scene:
        """One variant, reading the uploads."""
        variant = self.variant_or_first(variant)
        named = chosen_variant(Scene.of(**self.table | ({"variant": variant} if variant else {})))
        missing = set(self.missing(uploads)).intersection(self.names_in(variant))
        if missing and not without_missing:
            raise DuofoldError(f"the film still needs {min(missing)}; drop it in")

        def resolved(options: Mapping[str, Any]) -> Table:
            names = {option: value.as_posix() for option, value in options.items() if isinstance(value, Path)}
            paths = {
                option: uploads.path(self.files[name].upload) for option, name in names.items() if name not in missing
            }
            return {option: value for option, value in options.items() if option not in names} | paths

        return Scene.of(**resolved(named.given) | ({"shots": list(map(resolved, named.shots))} if named.shots else {}))

    def scene_with_variants(self, uploads: Uploads) -> Scene:
        """Every variant, reading the uploads. Each option that may name a file gets a placeholder to say which."""
        table = deepcopy(self.table)
        slots = [
            (index, option) for index, layer in enumerate(layers(table)) for option in FILE_OPTIONS if option in layer
        ]
        if missing := self.missing(uploads):
            raise DuofoldError(f"the film still needs {missing[0]}; drop it in")

        def resolved(option: str, value: Any, variant: str) -> Any:
            value = fill(value, self.table, variant)
            names = [name for _, name in named_files({option: value})]
            return escaped(str(uploads.path(self.files[names[0]].upload)) if names else value)

        for variant, own in table["variants"].items():
            own |= {
                key: resolved(key, own[key], variant) for key in overriding(self.table, variant) if key in FILE_OPTIONS
            }
            for index, option in slots:
                # A default that the variant overrides names no file of the film's.
                value = own[option] if not index and option in overriding(self.table, variant) else None
                own[f"_{option}_{index}"] = value or resolved(option, layers(self.table)[index][option], variant)
        for index, option in slots:
            layers(table)[index][option] = f"{{_{option}_{index}}}"
        return Scene.of(**without_unused_keys(table))

    def shown_files(self, variant: str | None) -> list[dict[str, str]]:
        """For each shot, the name of the file that each option has there."""
        top, *shots = layers(table := self._filled(variant))
        pairs = zip(carried_pictures(table), shots or [{}], strict=True)
        return [dict(named_files(top | pictures | shot)) for pictures, shot in pairs]

    def first(self, option: str) -> Any:
        """The first value that the film gives `option`, in its first variant."""
        return next((table[option] for table in layers(self._filled(None)) if table.get(option)), None)

    def first_picture(self) -> str | None:
        return next((files["picture"] for files in self.shown_files(None) if "picture" in files), None)

    def stem(self) -> str:
        """What the files that are made from this document are called."""
        picture = self.first_picture()
        return f"{Path(last_part(picture)).stem}-fold" if picture else "duofold"

    def _filled(self, variant: str | None) -> Table:
        return filled(self.table, self.variant_or_first(variant))
