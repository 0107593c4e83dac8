"""Changes to a document's table. The page says what the user did; the rules for where that is written are here."""

from copy import deepcopy
from typing import Any, Literal

from pydantic import BaseModel, Field

from duofold.errors import DuofoldError
from duofold.web.studio.controls import CONTROLS, SHOT_SECTIONS
from duofold.web.studio.document import CARRIED, Table, layers, plain


class Target(BaseModel):
    """Where options are set: in one `shot`, or without one, in all of them. `variant` is the one on show."""

    shot: int | None = Field(None, ge=0)
    variant: str | None = None


class ShotEdit(BaseModel):
    """A new shot goes after the one at `index`. A moved one ends up at `to`."""

    action: Literal["add", "duplicate", "move", "remove"]
    index: int = Field(ge=0)
    to: int = Field(0, ge=0)
    options: dict[str, Any] = {}


def with_options(table: Table, options: dict[str, Any], target: Target) -> Table:
    """None takes an option away. An option that is set also takes away those that would overrule it."""
    table = deepcopy(table)
    top, *shots = layers(table)
    if shots and target.shot is not None:
        written, cleared = _shot(shots, target.shot), []
    else:
        written, cleared = top, shots
    for name, value in options.items():
        if name not in CONTROLS:
            raise DuofoldError(f"there is no option {name!r:.40}")
        rivals = [] if value is None else [rival for rival in CONTROLS[name].overrules if rival not in options]
        for layer in (written, *cleared):
            for key in rivals if layer is written and value is not None else (name, *rivals):
                layer.pop(key, None)
        if value is not None:
            written[name] = plain(name, value)
    return table


def with_shot_edit(table: Table, edit: ShotEdit) -> Table:
    table = _as_shots(table)
    shots = table["shots"]
    # Each shot keeps the pictures that it showed, wherever it ends up.
    for before, shot in zip(layers(table), shots, strict=False):
        shot |= {name: before[name] for name in CARRIED if name in before and name not in shot}
    shot = _shot(shots, edit.index)
    if edit.action == "add":
        shots.insert(edit.index + 1, {name: shot[name] for name in CARRIED if name in shot} | edit.options)
    elif edit.action == "duplicate":
        shots.insert(edit.index + 1, deepcopy(shot))
    elif edit.action == "move":
        shots.insert(edit.to, shots.pop(edit.index))
    elif len(shots) == 1:
        raise DuofoldError("a film needs one shot at least")
    else:
        del shots[edit.index]
    for before, shot in reversed(list(zip(layers(table), shots, strict=False))):
        for name in CARRIED:
            if name in shot and shot[name] == before.get(name):
                del shot[name]
    return table


def _as_shots(table: Table) -> Table:
    """A copy with a list of shots. A plain film's title and motion become its first shot's, and not every shot's."""
    table = deepcopy(table)
    if table.get("shots"):
        return table
    own = [name for name in table if name in CONTROLS and CONTROLS[name].section in SHOT_SECTIONS]
    table["shots"] = [{name: table.pop(name) for name in own}]
    return table


def _shot(shots: list[Table], index: int) -> Table:
    if index >= len(shots):
        raise DuofoldError(f"the film no longer has a shot {index + 1}")
    return shots[index]
