"""How the page shows each option. A control follows from the option's declaration; the tables here only polish it."""

import re
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import TypeAdapter

from duofold.scene.options import OPTIONS, Option
from duofold.scene.scene import Scene

Kind = Literal["switch", "choice", "number", "numbers", "text", "file", "keys"]

LABELS = {
    "picture": "Inner display",
    "blur_exponent": "Falloff",
    "blur_strength": "Strength",
    "camera": "Move",
    "depth_of_field": "Defocus",
    "fade": "Edge fade",
    "fov": "Lens",
    "fps": "Frame rate",
    "inner_start": "Plays from",
    "max_size": "Size limit",
    "motion": "Preset",
    "mute": "Mute the recording",
    "scale": "Device size",
    "start": "Start at",
    "text_colour": "Colour",
}
SLIDERS = {
    "speed": (0.25, 4, 0.05),
    "hold": (0, 3, 0.05),
    "scale": (0.5, 2, 0.01),
    "length": (0.5, 12, 0.1),
}  # whose limits are too wide to drag through
# Behind a section's More, as is a group whose name extends its section's, such as Screen model.
FOLDED = {"duration", "start", "motion_blur", "eye", "target", "zoom", "edges", "fade", "font", "text_colour"}
FOLDED |= {"fit", "rotate", "lock_screen", "clock", "date", "cover_trim", "inner_start", "floor", "shadow"}
FOLDED |= {"scale", "depth_of_field", "gradient", "glare", "sweep"}
SECTIONS = {"size": "Canvas", "music": "Sound", "place": "Text", "scale": "Text"}  # where that is not the group
SECTIONS |= dict.fromkeys(("trim", "cover_trim", "inner_start"), "Pictures")
SHOT_SECTIONS = ("Shots", "Pictures", "Text", "Motion", "Camera")  # differ from shot to shot; the rest start out shared
SHARED = {"loop", "music", "device"}  # a shot may give these, but seldom should
_UNITS = {"S": "s", "DEG": "°"}
_PART_NAMES = {"W": "Width", "H": "Height"}
_WIDEST_SLIDER = 180


class Control(NamedTuple):
    """`takes` is what may be given besides the `choices`: any of colour, file, number and text.

    `parts` names each of a kind of "numbers". `range` is a slider's least, most and step. A `shared` option is
    the whole film's, and no shot's.
    """

    name: str
    label: str
    help: str
    section: str
    folded: bool
    kind: Kind
    default: Any
    choices: list[Any]
    takes: list[str]
    parts: list[str]
    range: tuple[float, float, float] | None
    unit: str
    longest: int | None
    overrules: tuple[str, ...]
    shared: bool


def control_for(option: Option, schema: dict[str, Any]) -> Control:
    """`schema` is the option's JSON schema."""
    forms = [form for form in forms_of(schema) if form.get("type") != "null"]
    choices = [choice for form in forms for choice in form.get("enum", [form["const"]] if "const" in form else [])]
    free = [form for form in forms if "enum" not in form and "const" not in form]
    takes = [what for form in free for what in _takes(form, option.metavar)]
    types = {form.get("type") for form in free}
    kind: Kind
    if types == {"boolean"}:
        kind = "switch"
    elif choices:
        kind = "choice"
    elif types & {"array", "object"}:
        kind = "numbers" if "prefixItems" in free[0] else "keys"
    else:
        kind = "file" if takes == ["file"] else "number" if takes == ["number"] else "text"
    names = re.split("[,x]", option.metavar) if kind == "numbers" else []
    section, _, rest = SECTIONS.get(option.name, option.group).partition(" ")
    return Control(
        name=option.name,
        label=LABELS.get(option.name, option.name.replace("_", " ").capitalize()),
        help=option.text.replace("`", ""),
        section=section,
        folded=option.name in FOLDED or bool(rest),
        kind=kind,
        default=option.default,
        choices=choices,
        takes=takes,
        parts=[_PART_NAMES.get(name, name.capitalize()) for name in names],
        range=SLIDERS.get(option.name) or (_range(free[0]) if kind == "number" else None),
        unit=_UNITS.get(option.metavar.partition("|")[0], "×" if option.name in ("speed", "scale") else ""),
        longest=free[0].get("maxLength") if free else None,
        overrules=option.overrules,
        shared=option.name in SHARED or option.whole_film,
    )


@cache
def adapter_for(option: str) -> TypeAdapter[Any]:
    """Validates one option apart from the rest."""
    field = Scene.model_fields[option]
    annotation: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    return TypeAdapter(annotation)


def name_controls(message: str) -> str:
    """`message`, with each control's label in place of its flag or key."""

    def label(match: re.Match[str]) -> str:
        control = CONTROLS.get(match["name"].replace("-", "_"))
        if control is None:
            return match[0]
        if control.parts and (number := match.groupdict().get("number")):
            part = control.parts[int(number) - 1]
            return part if control.label == "Size" else f"{control.label} {part}"
        return control.label + match[0][match.end("name") - match.start() :]

    message = re.sub(
        r"(?:^|(?<=: ))(?P<name>[a-z_]+)(?: no\. (?P<number>\d+))?(?=( \w+)? cannot be|: )", label, message
    )
    message = re.sub(r"(?<![\w./'-])(?P<name>[a-z]+(?:_[a-z]+)+)(?![\w'-]|\.\w)", label, message)
    return re.sub(r"(?<![\w-])--(?P<name>[a-z]+(?:-[a-z]+)*)", label, message).replace("input should", "it should")


def forms_of(schema: dict[str, Any]) -> list[dict[str, Any]]:
    """The members of a union."""
    return [form for member in schema["anyOf"] for form in forms_of(member)] if "anyOf" in schema else [schema]


def _takes(form: dict[str, Any], metavar: str) -> list[str]:
    if form.get("format") == "path":
        return ["file"]
    if form.get("type") == "string":
        return ["colour" if "COLOUR" in metavar else "text"]
    if form.get("type") in ("number", "integer"):
        return ["text" if metavar == "SIZE" else "number"]  # a size has its unit typed after it
    return []


def _range(form: dict[str, Any]) -> tuple[float, float, float] | None:
    least, most = form.get("minimum"), form.get("maximum")
    if least is None or most is None or most - least > _WIDEST_SLIDER:
        return None
    return least, most, 1 if most - least > 8 or form["type"] == "integer" else 0.01


# The page chooses the variant apart from the document.
CONTROLS = {one.name: control_for(one, adapter_for(one.name).json_schema()) for one in OPTIONS if one.name != "variant"}
