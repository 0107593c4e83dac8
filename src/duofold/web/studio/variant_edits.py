"""Adding, renaming and removing a document's variants."""

from copy import deepcopy
from itertools import count
from typing import Literal

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.web.studio.document import Document, Link
from duofold.web.studio.tables import escaped, filled, layers

FIRST_NAME = "main"


class VariantEdit(BaseModel):
    """To the variant on show. A new one starts as a copy of it."""

    action: Literal["add", "rename", "remove"]
    name: str = ""


def with_variant_edit(document: Document, edit: VariantEdit, shown: str | None) -> tuple[Document, str | None]:
    """The document, and the variant to show."""
    table, shown = deepcopy(document.table), document.variant_or_first(shown)
    if shown is None:
        if edit.action != "add":
            raise DuofoldError("the film no longer has variants")
        for layer in layers(table):
            layer |= {key: escaped(value) for key, value in layer.items()}
        table["variants"], shown = {FIRST_NAME: {}}, FIRST_NAME
    variants = table["variants"]
    if edit.action == "remove":
        del variants[shown]
        return document.but(table if len(variants) > 1 else filled(document.table, next(iter(variants), shown))), None

    before = document.but(deepcopy(table))
    if edit.action == "add":
        name = next(name for number in count(len(variants) + 1) if (name := f"variant-{number}") not in variants)
        variants[name] = deepcopy(variants[shown])
    elif (name := edit.name) != shown and name in variants:
        raise DuofoldError(f"there is a variant called {name} already")
    else:
        table["variants"] = {name if old == shown else old: own for old, own in variants.items()}
    # A path with {variant} in it has changed, and still means the same file.
    renamed = zip(before.names_in(shown), document.but(table).names_in(name), strict=True)
    links = {
        new: Link(upload=before.files[old].upload)
        for old, new in renamed
        if old in before.files and new not in before.files
    }
    return document.but(table, links), name
