"""Setting options in a document's table: whether each goes to the film, to a shot or to a variant."""

from copy import deepcopy
from itertools import count
from typing import Any

from pydantic import BaseModel, Field

from duofold.errors import DuofoldError
from duofold.scene.overrides import placeholders_in
from duofold.scene.tables import OMISSIBLE
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.tables import (
    DISPLAYS,
    Table,
    carried_pictures,
    escaped,
    filled,
    layers,
    overriding,
    plain,
    without_unused_keys,
)


class Target(BaseModel):
    """Where options are set: in one `shot`, or without one, in all of them. `variant` is the one on show."""

    shot: int | None = Field(None, ge=0)
    variant: str | None = None


def with_options(table: Table, options: dict[str, Any], target: Target, *, variant_only: bool = False) -> Table:
    """None takes an option away. An option that is set also takes away those that it overrules."""
    table = deepcopy(table)
    top, *shots = layers(table)
    variants = table.get("variants", {})
    variant = target.variant if target.variant in variants else next(iter(variants), None)
    for name, typed in options.items():
        if name not in CONTROLS:
            raise DuofoldError(f"there is no option {name!r:.40}")
        shot = target.shot if shots and not CONTROLS[name].shared else None
        written = top if shot is None else shot_at(shots, shot)
        value = escaped(plain(name, typed)) if variant else plain(name, typed)
        if value is None and shot is not None and name in OMISSIBLE and _inherits(table, name, shot):
            value = ""  # which leaves the shot without
        reached = layers(table) if shot is None else [written]
        for rival in CONTROLS[name].overrules if value is not None else ():
            for layer in reached if rival not in options else ():
                layer.pop(rival, None)
        is_own = variant and (variant_only or _is_variants_own(table, name, shot, variant))
        if variant and is_own and _set_in_variant(table, name, value, shot, variant):
            continue
        for layer in reached:
            if layer is not written or value is None:
                layer.pop(name, None)
        if value == "" == CONTROLS[name].default and (shot is None or name not in top):
            written.pop(name, None)
        elif value is not None:
            written[name] = value
    return without_unused_keys(table)


def shot_at(shots: list[Table], index: int) -> Table:
    if index >= len(shots):
        raise DuofoldError(f"the film no longer has a shot {index + 1}")
    return shots[index]


def _inherits(table: Table, name: str, shot: int) -> bool:
    before = carried_pictures(table)[shot - 1] if shot and name in DISPLAYS else table
    return bool(before.get(name))


def _is_variants_own(table: Table, name: str, shot: int | None, variant: str) -> bool:
    """Whether variants differ in an option already, or are likely to, as in text, files and the canvas.

    The first variant's are those that the others start from.
    """
    control, (top, *shots) = CONTROLS[name], layers(table)
    is_likely = control.kind == "file" or control.takes == ["text"] or name == "size"
    given = layers(table) if shot is None else [top | carried_pictures(table)[shot] | shots[shot]]
    # A shot's own value would replace any variant's, and the film's only that of the one on show.
    rivals = [variant] if shot is None else [other for other, own in table["variants"].items() if name in own]
    is_overridden = any(name in overriding(table, other) for other in rivals)
    differs = is_overridden or bool(placeholders_in([layer.get(name) for layer in given]))
    return differs or (is_likely and variant != next(iter(table["variants"])))


def _set_in_variant(table: Table, name: str, value: Any, shot: int | None, variant: str) -> bool:
    """Whether it could be set for `variant` alone. TOML has no None, so only some options can be left out of one."""
    own = table["variants"][variant]
    if shot is not None:
        value = "" if value is None and name in OMISSIBLE else value
        return value is not None and _set_placeholder(table, name, value, shot, variant)
    if value is None:
        return name in overriding(table, variant) and own.pop(name) is not None
    for index, layer in enumerate(table.get("shots", ())):
        if name in layer:
            _set_placeholder(table, name, value, index, variant)
    if name not in overriding(table, variant) and (name in own or placeholders_in(table.get(name))):
        return _set_placeholder(table, name, value, None, variant)
    own[name] = value
    return True


def _set_placeholder(table: Table, name: str, value: Any, shot: int | None, variant: str) -> bool:
    """The other variants keep the values that they had."""
    variants, written = table["variants"], table if shot is None else table["shots"][shot]
    key = next((key for key in variants[variant] if written.get(name) == f"{{{key}}}"), None)
    overridden = [other for other in variants if shot == 0 and name in DISPLAYS and name in overriding(table, other)]
    if key is None or overridden or str(table).count(written[name]) > 1:  # another use of it must stay as it is
        before = {other: _value_in(filled(table, other), name, shot) for other in variants if other != variant}
        if None in before.values():
            return False
        stem, taken = f"{name}_{(shot or 0) + 1}", {key for own in variants.values() for key in own}
        key = next(key for number in count(1) if (key := stem if number == 1 else f"{stem}_{number}") not in taken)
        for other in before:
            variants[other][key] = escaped(before[other])
        for other in overridden:  # a variant's picture would replace the first shot's
            del variants[other][name]
        written[name] = f"{{{key}}}"
    variants[variant][key] = value
    return True


def _value_in(table: Table, name: str, shot: int | None) -> Any:
    given = table if shot is None else table | carried_pictures(table)[shot] | table["shots"][shot]
    default = "" if shot is not None and name in OMISSIBLE else CONTROLS[name].default
    return given.get(name, list(default) if isinstance(default, tuple) else default)
