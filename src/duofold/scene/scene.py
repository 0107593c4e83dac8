"""Every option, declared once. Flags, scene files, the studio and the Python API all produce a `Scene`."""

from collections.abc import Mapping
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from duofold.errors import DuofoldError
from duofold.scene import values
from duofold.scene.in_memory import Input, is_in_memory, parse_input

LONGEST_FILM_S = 600.0
FASTEST_FPS = 240.0

Look = Literal["app", "calibrated", "original"]
Name = BeforeValidator(values.parse_name)
Picture = Annotated[Input, PlainValidator(parse_input, json_schema_input_type=Path)]
Millimetres = Annotated[float, Field(ge=-100_000, le=100_000)]
Point = Annotated[tuple[Millimetres, Millimetres, Millimetres], BeforeValidator(values.parse_point)]
Size = Annotated[tuple[int, int], BeforeValidator(values.parse_size), AfterValidator(values.check_size)]
Degrees = Annotated[float, Field(ge=0, le=180)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_FILM_S)]
Share = Annotated[float, Field(ge=0, le=1)]
FieldOfView = Annotated[float, Field(ge=1, le=120)]


_RIVALS = {
    "fold": ("time",),
    "time": ("fold",),
    "motion": ("checkpoints", "duration"),
    "pose": ("checkpoints", "camera_keys"),
    "camera": ("camera_keys", "fov", "eye", "target"),
}


def option(default: Any, group: str, text: str, metavar: str = "", **limits: Any) -> Any:
    """A field with the help text, help group and placeholder that the command line and the manual show."""
    return Field(default, description=text, json_schema_extra={"group": group, "metavar": metavar}, **limits)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Checkpoint(Frozen):
    """The fold, in degrees, at a time in seconds from the start of the motion."""

    time: Seconds
    fold: Degrees


class CameraKey(Frozen):
    """The camera at a time on the checkpoints' clock. Without `fov` the scene's lens is used."""

    time: Seconds
    eye: Point
    target: Point = (0.0, 0.0, 0.0)
    fov: FieldOfView | None = None


class Scene(Frozen):
    """What to draw. Build one with `Scene.of(...)` to get a readable `DuofoldError` for a bad value."""

    picture: Picture | None = option(None, "Pictures", "The inner display's picture or recording.", "FILE")
    cover: Picture | None = option(None, "Pictures", "The cover display's own picture or recording.", "FILE")
    fit: Annotated[Literal["auto", "crop", "pad"], Name] = option(
        "auto", "Pictures", "How a picture of another shape meets the display. It is never stretched."
    )
    rotate: Annotated[Literal[0, 90, 180, 270], BeforeValidator(values.parse_turn)] = option(
        0, "Pictures", "Turn the inner picture clockwise first."
    )
    lock_screen: bool = option(False, "Pictures", "Put the clock and controls over the picture.")
    clock: str = option("9:41", "Pictures", "The lock screen's time.", "TEXT", max_length=12)
    date: str = option("Monday, September 21", "Pictures", "The lock screen's date.", "TEXT", max_length=60)
    mute: bool = option(False, "Pictures", "Drop the recordings' sound.")

    size: Size = option((1920, 1080), "Output", f"The canvas, or one of {', '.join(values.CANVASES)}.", "WxH")
    fps: float = option(30.0, "Output", "Frames a second.", "N", ge=1, le=FASTEST_FPS)
    quality: Annotated[Literal["draft", "standard", "high"], Name] = option(
        "standard", "Output", "How much the encoder keeps."
    )
    max_size: Annotated[int, BeforeValidator(values.parse_bytes), Field(gt=0)] | None = option(
        None, "Output", "Keep a GIF within this size, such as 10MB.", "SIZE"
    )

    motion: Annotated[Literal["slow", "natural"], Name] = option("slow", "Motion", "Open in 9 s, or in 1.2 s.")
    checkpoints: tuple[Checkpoint, ...] = option((), "Motion", "The fold over time, in place of `motion`.")
    duration: Annotated[Seconds, Field(ge=0.01)] | None = option(None, "Motion", "The fold's own length.", "S")
    speed: float = option(1.0, "Motion", "Play the fold this many times as fast.", "X", ge=0.001, le=1000)
    hold: Seconds = option(0.5, "Motion", "The rest at each end.", "S")
    start: Seconds | None = option(None, "Motion", "When the fold starts, in place of the first hold.", "S")
    loop: bool = option(False, "Motion", "Close again, so that the film repeats without a cut.")
    motion_blur: bool = option(False, "Motion", "Expose each frame for half its length, as a film camera does.")
    fold: Degrees | None = option(None, "Motion", "One still at this angle: 0 is flat and 180 closed.", "DEG")
    time: Seconds | None = option(None, "Motion", "One still at this time in the film.", "S")

    look: Annotated[Look, Name] | None = option(
        None, "Screen", "The picture's centre and tone. Default: app, or calibrated for a lock screen."
    )
    projection: Annotated[Literal["shared", "surface"], Name] = option(
        "shared", "Screen", "Keep the picture still in space, or glue it to the displays."
    )
    edges: Annotated[Literal["black", "extend"], Name] = option(
        "black", "Screen", "What shows above and below the picture."
    )
    blur: bool = option(True, "Screen", "Blur the leaf toward its free edge.")
    tone: bool = option(True, "Screen", "Dim the displays as they fold.")
    fade: Share = option(0.0, "Screen", "From 0 to 1: how far the leaf's free edge goes to black.", "X")
    blur_strength: float = option(96.0, "Screen model", "σ at the free edge at 90°.", "PX", ge=0, le=96)
    blur_exponent: float = option(3.0, "Screen model", "How σ grows from the hinge.", "N", ge=0.5, le=8)
    picture_rise: Share = option(1.0, "Screen model", "How far the picture rises to the cover as it closes.", "X")
    cover_dim: Share = option(0.35, "Screen model", "What the cover loses at 90°.", "X")
    leaf_dim: Share = option(0.5, "Screen model", "What the leaf's inner free edge loses at 90°.", "X")
    inner_dim: Share | None = option(
        None, "Screen model", "What the inner display loses by 90°. Default: 0.65, or 0.5 when calibrated.", "X"
    )
    closing_dim: Share | None = option(
        None, "Screen model", "What more it loses by 180°. Default: 0, or 0.2 when calibrated.", "X"
    )

    camera: Annotated[Literal["calibrated", "telephoto", "push-in", "orbit", "hero"], Name] = option(
        "calibrated", "Camera", "The lens and its move."
    )
    camera_keys: tuple[CameraKey, ...] = option((), "Camera", "The camera over time, in place of `camera`.")
    fov: FieldOfView | None = option(None, "Camera", "The vertical field of view, taken as given.", "DEG")
    eye: Point | None = option(None, "Camera", "Where the camera stands, in millimetres.", "X,Y,Z")
    target: Point | None = option(None, "Camera", "Where it looks.", "X,Y,Z")
    pose: Annotated[Literal["closed", "open", "book", "laptop", "tent", "portrait"], Name] | None = option(
        None, "Camera", "Rest the device in a pose, with the pictures glued on. A film turns slowly about it."
    )

    background: Annotated[str | Input, BeforeValidator(values.parse_background)] = option(
        "#f2f2f5", "Stage", "A colour, a gradient (TOP..BOTTOM), a picture, or transparent.", "COLOUR|FILE"
    )
    finish: Annotated[Literal["white", "night"], Name] = option("white", "Stage", "The frame and back.")
    shadow: bool = option(True, "Stage", "Cast a soft shadow on the floor.")
    glare: bool = option(True, "Stage", "Show faint reflections on the moving glass.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.fold is not None and self.time is not None:
            raise ValueError("fold and time each choose the still; give only one")
        if len(self.checkpoints) == 1:
            raise ValueError("checkpoints: give at least two, or use fold for a still")
        if self.checkpoints and self.pose:
            raise ValueError("a pose holds its own angle; leave out the pose or the checkpoints")
        for name in ("checkpoints", "camera_keys"):
            for before, after in pairwise(key.time for key in getattr(self, name)):
                if after < before + 1e-6:
                    raise ValueError(f"{name}: times must increase, but {after:g} follows {before:g}")
        return self

    @classmethod
    def of(cls, /, **options: Any) -> Self:
        """Validate `options`, or raise a `DuofoldError` that names the first bad one."""
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is the cause.
            first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
            raise DuofoldError(_explain(first)) from None

    def but(self, **changes: Any) -> Self:
        """A validated copy with `changes`."""
        return self.of(**{name: getattr(self, name) for name in self.model_fields_set} | changes)

    def overridden(self, **options: Any) -> Self:
        """A copy with `options`, less whatever in this scene would overrule or contradict them."""
        beaten = {rival for name in options for rival in _RIVALS.get(name, ()) if options[name] is not None}
        return self.of(**{name: getattr(self, name) for name in self.model_fields_set - beaten} | options)

    @property
    def shows_lock_screen(self) -> bool:
        return self.lock_screen or self.picture is None

    @property
    def chosen_look(self) -> Look:
        return self.look or ("calibrated" if self.shows_lock_screen else "app")

    @property
    def is_still(self) -> bool:
        return self.fold is not None or self.time is not None

    @property
    def transparent(self) -> bool:
        return self.background == values.TRANSPARENT


def _explain(problem: Mapping[str, Any]) -> str:
    place = problem["loc"]
    reason = problem["msg"].removeprefix("Value error, ")
    if not place:
        return str(reason)
    name = " ".join(f"no. {step + 1}" if isinstance(step, int) else step for step in place)
    if problem["type"] == "extra_forbidden":
        tables: dict[str, type[Frozen]] = {"checkpoints": Checkpoint, "camera_keys": CameraKey}
        known = tables.get(place[0], Scene).model_fields
        nearest = get_close_matches(place[-1].lower(), known, n=1, cutoff=0)[0]
        return f"unknown option {name!r}; did you mean {nearest!r}?"
    if problem["type"] == "missing":
        return f"{name} is missing"
    given = f"this {type(problem['input']).__name__}" if is_in_memory(problem["input"]) else repr(problem["input"])
    return f"{name} cannot be {given:.60}: {reason[0].lower()}{reason[1:]}"
