"""A validation error as one sentence that names the option and the remedy."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from duofold.scene.in_memory import is_in_memory

_NEGATION = re.compile(r"(?:no|not|non|un|disable|without|hide)_?(.+)")
_ARGUMENTS = {"output": "-o", "out": "-o", "format": "--format", "scene": "--scene", "save_scene": "--save-scene"}


def explain(model: type[BaseModel], error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the spelling is the cause.
    problem: Mapping[str, Any] = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    place, reason = problem["loc"], problem["msg"].removeprefix("Value error, ")
    if not place:
        return str(reason)
    name = " ".join(f"no. {step + 1}" if isinstance(step, int) else step for step in place)
    if problem["type"] == "extra_forbidden":
        table = get_args(model.model_fields[place[0]].annotation)[0] if len(place) > 1 else model
        return f"unknown option {name!r}{suggestion(place[-1], table)}"
    if problem["type"] == "missing":
        return f"{name} is missing"
    if isinstance(problem["input"], dict) and len(place) > 1:  # a key's parts do not go together
        return f"{name}: {reason}"
    given = f"this {type(problem['input']).__name__}" if is_in_memory(problem["input"]) else repr(problem["input"])
    return f"{name} cannot be {given:.60}: {reason[0].lower()}{reason[1:]}"


def suggestion(key: str, model: type[BaseModel]) -> str:
    """The end of a message about an unknown key. It names only a field that is near, and means the same."""
    key, fields = key.lower().replace("-", "_"), model.model_fields
    if key in _ARGUMENTS:
        return f"; it is not part of a scene, so give it as {_ARGUMENTS[key]} or to duofold.render"
    if (negated := _NEGATION.fullmatch(key)) and (switch := nearest(negated[1], fields)):
        return f"; to turn {switch} off, set it to false" if fields[switch].annotation is bool else ""
    return f"; did you mean {name!r}?" if (name := nearest(key, fields)) else ""


def nearest(word: str, known: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word, known, n=1, cutoff=0.75)), None)
