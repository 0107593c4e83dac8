"""A scene with variants, as one plain scene for each."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from duofold.errors import DuofoldError, located
from duofold.scene.mistakes import nearest
from duofold.scene.overrides import Template, Variant, fill_in
from duofold.scene.scene import Scene
from duofold.scene.shots import unused_defaults
from duofold.scene.tables import TABLES, parse_options, with_omissions


def variants_of(scene: Scene) -> dict[str, Scene]:
    """Each variant's scene by name, or only that of `scene.variant`. No file is opened. Empty without variants."""
    names = [variant.name for variant in scene.variants]
    if scene.variant is not None and scene.variant not in names:
        near = nearest(scene.variant, names)
        remedy = f"did you mean {near!r}?" if near else f"it has {', '.join(names) or 'none'}"
        raise DuofoldError(f"the scene has no variant {scene.variant!r}; {remedy}")
    return {one.name: _applied(scene, one) for one in scene.variants if scene.variant in (None, one.name)}


def chosen_variant(scene: Scene) -> Scene:
    """The one film that `scene` describes."""
    scenes = variants_of(scene)
    if len(scenes) > 1:
        names = ", ".join(scenes)
        raise DuofoldError(
            f"the scene has variants ({names:.80}); pick one with --variant, or give -o a folder for all"
        )
    return next(iter(scenes.values()), scene)


def naming_variant(name: str | None) -> AbstractContextManager[None]:
    """A mistake in the block names the variant, if there is one."""
    return located(f"variant {name}") if name else nullcontext()


def _applied(scene: Scene, variant: Variant) -> Scene:
    values = variant.placeholders

    def filled(table: Mapping[str, Any], *, is_shot: bool = False) -> dict[str, Any]:
        result = with_omissions(fill_in(table, values)) if is_shot else fill_in(table, values)
        for key, template in table.items():
            if isinstance(template, Template):
                result |= parse_options(Scene, {key: result[key]}, template.folder)
        return result

    with naming_variant(variant.name):
        shots = []
        for number, shot in enumerate(scene.shots, 1):
            with located(f"shot {number}"):
                shots.append(filled(shot, is_shot=True))
        own = {name: value for name, value in scene.given.items() if name not in (*TABLES, "variant")}
        base = Scene.of(**own | filled(scene.templates.without(set(variant.options))), shots=shots)
        applied = base.overridden(**filled(variant.options))
        for key in unused_defaults(applied, variant.options):
            raise DuofoldError(f'no shot would take its {key}; write {key} = "{{{key}}}" in those that should')
        return applied
