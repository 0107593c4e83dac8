"""Setting options in a document's table: whether each goes to the film, to a shot or to a variant."""

from copy import deepcopy
from itertools import count
from typing import Any

from pydantic import BaseModel, Field

from duofold.errors import DuofoldError
from duofold.scene.overrides import placeholders_in
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.tables import (
    Table,
    carried_pictures,
    escaped,
    fill,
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
    for name, value in options.items():
        if name not in CONTROLS:
            raise DuofoldError(f"there is no option {name!r:.40}")
        shot = target.shot if shots and not CONTROLS[name].shared else None
        written = top if shot is None else shot_at(shots, shot)
        rivals = [] if value is None else [rival for rival in CONTROLS[name].overrules if rival not in options]
        for layer in layers(table) if shot is None else [written]:
            for key in rivals if layer is written else [name, *rivals]:
                layer.pop(key, None)
        value = escaped(plain(name, value)) if variant else plain(name, value)
        if variant and _set_in_variant(table, name, value, shot, variant, variant_only):
            continue
        if value is None or (value == "" == CONTROLS[name].default and not (shot is not None and name in top)):
            written.pop(name, None)
        else:
            written[name] = value
    return without_unused_keys(table)


def shot_at(shots: list[Table], index: int) -> Table:
    if index >= len(shots):
        raise DuofoldError(f"the film no longer has a shot {index + 1}")
    return shots[index]


def _set_in_variant(table: Table, name: str, value: Any, shot: int | None, variant: str, insist: bool) -> bool:
    """Set a value for `variant` alone, and say so, if variants differ in it already or are likely to.

    They are likely to differ in text, files and the canvas. The first variant's are those that the others start from.
    """
    variants, control = table["variants"], CONTROLS[name]
    written = table if shot is None else table["shots"][shot]
    inherited = table | ({} if shot is None else carried_pictures(table)[shot])
    before = written.get(name, inherited.get(name, control.default))
    is_local = control.kind == "file" or control.takes == ["text"] or name == "size"
    differs = insist or bool(placeholders_in(before)) or (is_local and variant != next(iter(variants)))
    if shot is None and (name in overriding(table, variant) or (differs and not placeholders_in(before))):
        if name in placeholders_in(table) or (value is None and name not in variants[variant]):
            return False
        variants[variant].pop(name, None)
        variants[variant] |= {} if value is None else {name: value}
        return True
    if value is None or before is None or not differs:  # TOML has no way to leave an option out of one variant
        return False
    key = next((key for key in variants[variant] if written.get(name) == f"{{{key}}}"), None)
    if key is None or str(table).count(written[name]) > 1:  # another use of the placeholder must stay as it is
        stem = f"{name}_{1 if shot is None else shot + 1}"
        taken = {key for own in variants.values() for key in own}
        key = next(key for n in count(1) if (key := stem if n == 1 else f"{stem}_{n}") not in taken)
        for other, own in variants.items():
            own[key] = escaped(fill(before, table, other))
        written[name] = f"{{{key}}}"
    variants[variant][key] = value
    return True
