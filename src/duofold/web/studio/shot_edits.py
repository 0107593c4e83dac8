"""Adding, moving and removing a document's shots."""

from copy import deepcopy
from typing import Literal

from pydantic import BaseModel, Field

from duofold.errors import DuofoldError
from duofold.web.studio.controls import CONTROLS, SHOT_SECTIONS
from duofold.web.studio.edits import shot_at
from duofold.web.studio.tables import (
    COVER_KEYS,
    DISPLAYS,
    Table,
    carried_pictures,
    carry,
    overriding,
    without_unused_keys,
)


class ShotEdit(BaseModel):
    """A new shot goes after the one at `index`. A moved one ends up at `to`."""

    action: Literal["add", "duplicate", "move", "remove"]
    index: int = Field(ge=0)
    to: int = Field(0, ge=0)


def with_shot_edit(table: Table, edit: ShotEdit) -> Table:
    """Each shot keeps the pictures that it showed, wherever it ends up."""
    table = _as_shots(table)
    shot = shot_at(table["shots"], edit.index)
    order = list(zip(table["shots"], carried_pictures(table), strict=True))
    if edit.action in ("add", "duplicate"):
        order.insert(edit.index + 1, ({} if edit.action == "add" else deepcopy(shot), order[edit.index][1]))
    elif edit.action == "move":
        order.insert(edit.to, order.pop(edit.index))
    elif len(order) == 1:
        raise DuofoldError("a film needs one shot at least")
    else:
        del order[edit.index]
    before = table
    for shot, pictures in order:
        for display in DISPLAYS:
            if (carry(before, shot).get(display) or None) != (pictures.get(display) or None):
                shot |= {key: value for key, value in pictures.items() if (key in COVER_KEYS) == (display == "cover")}
        if carry(before, shot).get("cover") and not pictures.get("cover"):
            shot["cover"] = ""
        before = carry(before, shot)
    return without_unused_keys(table | {"shots": [shot for shot, _ in order]})


def _as_shots(table: Table) -> Table:
    """A copy with a list of shots. A plain film's title and motion become its first shot's, and not every shot's."""
    table = deepcopy(table)
    if table.get("shots"):
        return table
    own = [name for name, control in CONTROLS.items() if not control.shared and control.section in SHOT_SECTIONS]
    variants = table.get("variants", {})
    for name in own:
        # A variant's option would no longer reach a shot that gives it, so it becomes a placeholder.
        default, givers = (
            table.get(name, CONTROLS[name].default),
            [one for one in variants if name in overriding(table, one)],
        )
        if givers and (default is not None or len(givers) == len(variants)):
            for variant in variants.values():
                variant[f"{name}_1"] = variant.pop(name, default)
            table[name] = f"{{{name}_1}}"
    first = {name: table.pop(name) for name in list(table) if name in own}
    return table | {"shots": [first]}
