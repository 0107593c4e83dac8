"""How an option is declared: its type, its help, what it invalidates and what it overrules."""

from enum import Flag, auto
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from duofold.scene import values
from duofold.scene.in_memory import Input, parse_input

LONGEST_FILM_S = 600.0

Name = BeforeValidator(values.parse_name)
Picture = Annotated[Input, PlainValidator(parse_input, json_schema_input_type=Path)]
Millimetres = Annotated[float, Field(ge=-100_000, le=100_000)]
Point = Annotated[tuple[Millimetres, Millimetres, Millimetres], BeforeValidator(values.parse_point)]
Size = Annotated[tuple[int, int], BeforeValidator(values.parse_size), AfterValidator(values.check_size)]
Degrees = Annotated[float, Field(ge=0, le=180)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_FILM_S)]
Share = Annotated[float, Field(ge=0, le=1)]
Pixel = Annotated[float, Field(ge=0, le=1e6)]
Rectangle = Annotated[
    tuple[Pixel, Pixel, Pixel, Pixel], BeforeValidator(values.parse_rectangle), AfterValidator(values.check_rectangle)
]
Instant = Annotated[float, Field(ge=0), BeforeValidator(values.parse_time)]
Span = Annotated[tuple[Instant, Instant], BeforeValidator(values.parse_span), AfterValidator(values.check_span)]
Text = Annotated[str, Field(max_length=500), BeforeValidator(values.parse_text)]
FieldOfView = Annotated[float, Field(ge=1, le=120)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, allow_inf_nan=False)


class Stage(Flag):
    """The stages of preparing a scene. A stage's result is kept until an option that invalidates it changes."""

    PICTURES = auto()  # opening and fitting them
    BACKGROUND = auto()
    TIMELINE = auto()
    CAMERA = auto()
    SHADING = auto()
    TEXT = auto()
    ENCODING = auto()


class Group(NamedTuple):
    """A heading in the help and the studio, and the stages that all of its options invalidate."""

    title: str
    invalidates: Stage
    whole_film: bool = False


def option(
    default: Any,
    group: Group,
    text: str,
    metavar: str = "",
    *,
    also: Stage | None = None,
    overrules: tuple[str, ...] = (),
    whole_film: bool = False,
    **limits: Any,
) -> Any:
    """A field of `Scene`. It invalidates its group's stages, and `also` more.

    Given over a scene file, or in the studio, it sets aside the options that it `overrules`. A shot cannot give
    one that is for the `whole_film`.
    """
    stages = group.invalidates | (also or group.invalidates)
    extra: Any = {"group": group.title, "metavar": metavar, "invalidates": stages.value, "overrules": list(overrules)}
    return Field(
        default, description=text, json_schema_extra=extra | {"whole_film": whole_film or group.whole_film}, **limits
    )


def declared(model: type[BaseModel], name: str) -> dict[str, Any]:
    """What `option` was told of a field; nothing, if there is no such field."""
    extra = model.model_fields[name].json_schema_extra if name in model.model_fields else None
    return extra if isinstance(extra, dict) else {}
