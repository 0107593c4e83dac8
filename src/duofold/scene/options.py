"""The scene's fields as a plain table, for the command line, the studio and the manual."""

from typing import Any, Literal, NamedTuple, get_args, get_origin

from duofold.scene.fields import Stage, declared
from duofold.scene.scene import Scene
from duofold.scene.tables import TABLES


class Option(NamedTuple):
    """`flag` is empty for what only an argument or a scene file can give."""

    name: str
    flag: str
    group: str
    text: str
    metavar: str
    choices: tuple[str, ...]
    default: Any
    invalidates: Stage
    overrules: tuple[str, ...]
    whole_film: bool

    @property
    def shown_default(self) -> str:
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        if self.name == "size":
            return "{}x{}".format(*self.default)
        return (
            ""
            if self.default in (None, ())
            else f"{self.default:g}"
            if type(self.default) is float
            else str(self.default)
        )


def _choices(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return tuple(map(str, get_args(annotation)))
    return tuple(choice for inner in get_args(annotation) for choice in _choices(inner))


def _option(name: str) -> Option:
    field, extra = Scene.model_fields[name], declared(Scene, name)
    flag = "" if name == "picture" or field.default == () else "--" + name.replace("_", "-")
    help_ = extra["group"], field.description or "", extra["metavar"], _choices(field.annotation)
    return Option(
        name, flag, *help_, field.default, Stage(extra["invalidates"]), tuple(extra["overrules"]), extra["whole_film"]
    )


OPTIONS = tuple(_option(name) for name in Scene.model_fields if name not in TABLES)
