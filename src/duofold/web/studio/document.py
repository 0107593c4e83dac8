"""A film as the studio holds it: a scene file's table, and an upload for each file that the table names.

A name in the table is only ever compared with other names. No path that comes from the page or a scene file is opened.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, TypeAdapter, ValidationError

from duofold.errors import DuofoldError
from duofold.scene.scene import Scene
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.uploads import Uploads, last_part

Table = dict[str, Any]
CARRIED = ("picture", "cover")  # from each shot to the next


class Link(BaseModel):
    """`path` is where the user has the same file, or empty if only the studio has it under the table's name.

    `origin` is the absolute path of one that was named on the command line.
    """

    upload: str
    path: str = ""
    origin: str = ""


class Document(BaseModel):
    """A name in `table` that `files` lacks is a file that the user has yet to drop in."""

    table: Table = {}
    files: dict[str, Link] = {}

    @property
    def variants(self) -> list[str]:
        return list(self.table.get("variants", ()))

    def filled(self, variant: str | None) -> Table:
        """The table of one variant, or else of the first."""
        return self.table

    def names(self) -> list[str]:
        """Of every variant's files."""
        tables = [table for variant in self.variants or [None] for table in layers(self.filled(variant))]  # type: ignore[list-item]
        return list(dict.fromkeys(name for table in tables for _, name in named_files(table)))

    def missing(self, uploads: Uploads) -> list[str]:
        return [name for name in self.names() if name not in self.files or self.files[name].upload not in uploads]

    def pruned(self) -> Self:
        """Without the uploads that the table no longer names."""
        names = self.names()
        return self.model_copy(update={"files": {name: self.files[name] for name in names if name in self.files}})

    def scene(self, uploads: Uploads, variant: str | None = None, *, without_missing: bool = False) -> Scene:
        """One variant, reading the uploads."""
        missing = self.missing(uploads)

        def resolved(table: Table) -> Table:
            table = dict(table)
            for option, name in list(named_files(table)):
                if name not in missing:
                    table[option] = uploads.path(self.files[name].upload)
                elif without_missing:
                    del table[option]
                else:
                    raise DuofoldError(f"the film still needs {name}; drop it in")
            return table

        top, *shots = map(resolved, layers(self.filled(variant)))
        return Scene.of(**top | ({"shots": shots} if shots else {}))

    def shown_files(self, variant: str | None) -> list[dict[str, str]]:
        """For each shot, the name of the file that each option has there."""
        top, *shots = layers(self.filled(variant))
        tables, carried = [], top
        for shot in shots or [{}]:
            tables.append(carried := top | {name: carried[name] for name in CARRIED if name in carried} | shot)
        return [dict(named_files(table)) for table in tables]

    def first_picture(self) -> str | None:
        tables = layers(self.filled(None))
        return next((name for table in tables for option, name in named_files(table) if option == "picture"), None)

    def stem(self) -> str:
        """What the files that are made from this document are called."""
        picture = self.first_picture()
        return f"{Path(last_part(picture)).stem}-fold" if picture else "duofold"


def layers(table: Table) -> list[Table]:
    """The film's own options, then each shot's."""
    return [table, *table.get("shots", ())]


def named_files(table: Table) -> Iterator[tuple[str, str]]:
    """Each option of `table` that names a file, and that name."""
    for option, value in table.items():
        if option in CONTROLS and "file" in CONTROLS[option].takes and isinstance(path := parsed(option, value), Path):
            yield option, path.as_posix()


def parsed(option: str, value: Any) -> Any:
    """`value` as a `Scene` would hold it. One that a `Scene` would refuse is left as it is."""
    try:
        return _adapter(option).validate_python(value)
    except ValidationError:
        return value


def plain(option: str, value: Any) -> Any:
    """`value` as a scene file would hold it: a number that was typed is no longer text."""
    held = parsed(option, value)
    return (
        value
        if held is value or isinstance(held, Path)
        else _adapter(option).dump_python(held, mode="json", exclude_unset=True)
    )


def as_path(name: str) -> str:
    """So that it is read as neither a flag, a colour nor a preset."""
    ambiguous = name.startswith(("-", "#", "~")) or ("/" not in name and ("." not in name or ".." in name))
    return f"./{name}" if ambiguous else name


@cache
def _adapter(option: str) -> TypeAdapter[Any]:
    field = Scene.model_fields[option]
    annotation: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    return TypeAdapter(annotation)
