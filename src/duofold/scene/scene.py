"""Every option, declared once. Flags, scene files, the studio and the Python API all produce a `Scene`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializationInfo,
    ValidationError,
    ValidationInfo,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from duofold.errors import DuofoldError
from duofold.model.device import DeviceName
from duofold.scene import values
from duofold.scene.fields import (
    Degrees,
    FieldOfView,
    Frozen,
    Group,
    Name,
    Picture,
    Point,
    Rectangle,
    Seconds,
    Share,
    Size,
    Span,
    Stage,
    Text,
    declared,
    option,
)
from duofold.scene.finishes import parse_finish
from duofold.scene.in_memory import Input
from duofold.scene.keys import CHANNELS, CameraKey, Checkpoint, DeviceKey, check_order
from duofold.scene.mistakes import explain
from duofold.scene.overrides import Overrides, Variant, from_folder, thawed
from duofold.scene.tables import TABLES, Table, parse_tables

FASTEST_FPS = 240.0

Look = Literal["app", "calibrated", "original"]

PICTURES = Group("Pictures", Stage.PICTURES)
PLAYBACK = Group("Playback", Stage.TIMELINE)
TEXT = Group("Text", Stage.TEXT | Stage.CAMERA)
SHOT = Group("Shots", Stage.TIMELINE)
OUTPUT = Group("Output", Stage.ENCODING, whole_film=True)
MOTION = Group("Motion", Stage.TIMELINE)
SCREEN = Group("Screen", Stage.SHADING)
SCREEN_MODEL = Group("Screen model", Stage.SHADING)
CAMERA = Group("Camera", Stage.CAMERA)
SETTING = Group("Stage", Stage.SHADING)


class Scene(Frozen):
    """What to draw. Build one with `Scene.of(...)` to get a readable `DuofoldError` for a bad value."""

    picture: Picture | None = option(None, PICTURES, "The inner display's picture or recording.", "FILE")
    cover: Picture | None = option(None, PICTURES, "The cover display's own picture or recording.", "FILE")
    fit: Annotated[Literal["auto", "crop", "pad"], Name] = option(
        "auto", PICTURES, "How a picture of another shape meets the display. It is never stretched."
    )
    rotate: Annotated[Literal[0, 90, 180, 270], BeforeValidator(values.parse_turn)] = option(
        0, PICTURES, "Turn the inner picture clockwise first."
    )
    lock_screen: bool = option(False, PICTURES, "Put the clock and controls over the picture.")
    clock: str = option("9:41", PICTURES, "The lock screen's time.", "TEXT", max_length=12)
    date: str = option("Monday, September 21", PICTURES, "The lock screen's date.", "TEXT", max_length=60)
    mute: bool = option(False, PICTURES, "Drop the recordings' sound.")

    trim: Span | None = option(None, PLAYBACK, "The part of the inner recording to play, in seconds.", "FROM,TO")
    cover_trim: Span | None = option(None, PLAYBACK, "The part of the cover's recording to play.", "FROM,TO")
    inner_start: Annotated[Seconds | Literal["open"], BeforeValidator(values.parse_start)] = option(
        0.0, PLAYBACK, "When the inner recording starts. In a shot it is open, when the phone starts to.", "S|open"
    )
    music: Picture | None = option(None, PLAYBACK, "Mixed under any recording's sound, and faded out.", "FILE")

    title: Text = option("", TEXT, "A headline, in any script.", "TEXT")
    subtitle: Text = option("", TEXT, "A line under the title.", "TEXT")
    logo: Picture | None = option(None, TEXT, "A picture or an SVG, above the title.", "FILE")
    font: Annotated[str | Path, BeforeValidator(values.parse_font)] | None = option(
        None, TEXT, "A font family or a font file. Default: Inter.", "NAME|FILE"
    )
    text_colour: Annotated[str, BeforeValidator(values.parse_colour)] | None = option(
        None, TEXT, "Default: one that reads on the background.", "COLOUR"
    )

    size: Size = option(
        (1920, 1080),
        OUTPUT,
        f"The canvas, or one of {', '.join(values.CANVASES)}.",
        "WxH",
        also=Stage.BACKGROUND | Stage.TEXT | Stage.CAMERA,
    )
    fps: float = option(30.0, OUTPUT, "Frames a second.", "N", ge=1, le=FASTEST_FPS, also=Stage.TIMELINE)
    quality: Annotated[Literal["draft", "standard", "high"], Name] = option(
        "standard", OUTPUT, "How much the encoder keeps."
    )
    max_size: Annotated[int, BeforeValidator(values.parse_bytes), Field(gt=0)] | None = option(
        None, OUTPUT, "Keep a GIF within this size, such as 10MB.", "SIZE"
    )
    variant: str | None = option(None, OUTPUT, "Make only this variant of the scene file.", "NAME")

    motion: Annotated[Literal["slow", "natural"], Name] = option(
        "slow", MOTION, "Open in 9 s, or in 1.2 s.", overrules=("checkpoints", "duration")
    )
    checkpoints: tuple[Checkpoint, ...] = option((), MOTION, "The fold over time, in place of `motion`.")
    duration: Annotated[Seconds, Field(ge=0.01)] | None = option(None, MOTION, "The fold's own length.", "S")
    speed: float = option(1.0, MOTION, "Play the fold this many times as fast.", "X", ge=0.001, le=1000)
    hold: Seconds = option(0.5, MOTION, "The rest at each end.", "S")
    start: Seconds | None = option(None, MOTION, "When the fold starts, in place of the first hold.", "S")
    loop: bool = option(False, MOTION, "Close again, so that the film repeats without a cut.")
    motion_blur: bool = option(False, MOTION, "Expose each frame for half its length, as a film camera does.")
    fold: Degrees | None = option(
        None, MOTION, "One still at this angle: 0 is flat and 180 closed.", "DEG", overrules=("time",)
    )
    time: Seconds | None = option(
        None, MOTION, "One still at this time in the film.", "S", overrules=("fold",), whole_film=True
    )

    length: Annotated[Seconds, Field(ge=0.1)] | None = option(
        None, SHOT, "How long a shot lasts. Default: as its motion or its recording does, else 3 s.", "S"
    )
    transition: Annotated[Literal["move", "cut", "fade"], Name] = option("move", SHOT, "How a shot follows the last.")
    shots: Table[tuple[Overrides, ...]] = option((), SHOT, "Each shot's own options.", whole_film=True, exclude=True)
    variants: Table[tuple[Variant, ...]] = option((), SHOT, "The film's versions.", whole_film=True, exclude=True)
    templates: SkipJsonSchema[Table[Overrides]] = option(
        Overrides(), SHOT, "The scene's own options that wait for placeholders.", whole_film=True, exclude=True
    )

    look: Annotated[Look, Name] | None = option(
        None,
        SCREEN,
        "The picture's centre and tone. Default: app, or calibrated for a lock screen.",
        also=Stage.PICTURES,
    )
    projection: Annotated[Literal["shared", "surface"], Name] = option(
        "shared", SCREEN, "Keep the picture still in space, or fix it to the displays."
    )
    edges: Annotated[Literal["black", "extend"], Name] = option(
        "black", SCREEN, "What shows above and below the picture."
    )
    blur: bool = option(True, SCREEN, "Blur the leaf toward its free edge.")
    tone: bool = option(True, SCREEN, "Dim the displays as they fold.")
    fade: Share = option(0.0, SCREEN, "From 0 to 1: how far the leaf's free edge goes to black.", "X")
    blur_strength: float = option(96.0, SCREEN_MODEL, "σ at the free edge at 90°.", "PX", ge=0, le=96)
    blur_exponent: float = option(3.0, SCREEN_MODEL, "How σ grows from the hinge.", "N", ge=0.5, le=8)
    picture_rise: Share = option(1.0, SCREEN_MODEL, "How far the picture rises to the cover as it closes.", "X")
    cover_dim: Share = option(0.35, SCREEN_MODEL, "What the cover loses at 90°.", "X")
    leaf_dim: Share = option(0.5, SCREEN_MODEL, "What the leaf's inner free edge loses at 90°.", "X")
    inner_dim: Share | None = option(
        None, SCREEN_MODEL, "What the inner display loses by 90°. Default: 0.65, or 0.5 when calibrated.", "X"
    )
    closing_dim: Share | None = option(
        None, SCREEN_MODEL, "What more it loses by 180°. Default: 0, or 0.2 when calibrated.", "X"
    )

    camera: Annotated[Literal["calibrated", "telephoto", "push-in", "orbit", "hero", "tumble", "end-on"], Name] = (
        option(
            "calibrated",
            CAMERA,
            "The lens and its move.",
            also=Stage.TIMELINE,
            overrules=("camera_keys", "device_keys", "fov", "eye", "target"),
        )
    )
    camera_keys: tuple[CameraKey, ...] = option(
        (), CAMERA, "The camera over time, in place of `camera`.", also=Stage.TIMELINE
    )
    device_keys: tuple[DeviceKey, ...] = option(
        (), CAMERA, "The device's place and turn over time.", also=Stage.TIMELINE
    )
    fov: FieldOfView | None = option(None, CAMERA, "The vertical field of view, taken as given.", "DEG")
    eye: Point | None = option(None, CAMERA, "Where the camera stands, in millimetres.", "X,Y,Z")
    target: Point | None = option(None, CAMERA, "Where it looks.", "X,Y,Z")
    place: (
        Annotated[Literal["centre", "left", "right", "top", "bottom", "none"], BeforeValidator(values.parse_place)]
        | None
    ) = option(None, CAMERA, "Where the device stands. Default: with text, right or bottom.", also=Stage.TEXT)
    scale: float = option(1.0, CAMERA, "Show the device this many times as large.", "X", ge=0.1, le=10)
    zoom: Rectangle | None = option(
        None,
        CAMERA,
        "End square on to this rectangle of the picture, in its own pixels.",
        "X,Y,W,H",
        also=Stage.TIMELINE | Stage.TEXT,
    )
    depth_of_field: Share = option(
        0.0, CAMERA, "From 0 to 1: how much to blur what lies nearer or farther than the target.", "X"
    )
    pose: Annotated[Literal["closed", "open", "book", "laptop", "tent", "portrait"], Name] | None = option(
        None,
        CAMERA,
        "Rest the device in a pose, with the pictures fixed to it. A film turns slowly about it.",
        also=Stage.TIMELINE | Stage.PICTURES,
        overrules=("checkpoints", "camera_keys", "device_keys"),
    )

    background: Annotated[str | Input, BeforeValidator(values.parse_background)] = option(
        "#f2f2f5",
        SETTING,
        "A colour, a gradient (TOP..BOTTOM), a picture, or transparent.",
        "COLOUR|FILE",
        also=Stage.BACKGROUND,
    )
    gradient: Annotated[Literal["vertical", "radial"], Name] = option(
        "vertical", SETTING, "Run the background's colours down, or from the middle outward.", also=Stage.BACKGROUND
    )
    floor: Annotated[Literal["plain", "mirror"], Name] = option(
        "plain", SETTING, "A mirror floor reflects the device, and if it is dark, glows with the screen's light."
    )
    device: Annotated[DeviceName | Path, BeforeValidator(values.parse_device)] | None = option(
        None,
        SETTING,
        "The phone, or a device file. Default: the one whose screenshots have the picture's size, or duo.",
        "NAME|FILE",
        also=Stage.PICTURES | Stage.CAMERA,
    )
    finish: Annotated[Literal["white", "night"] | str, BeforeValidator(parse_finish)] = option(
        "white", SETTING, "The frame and back: white, night or any colour.", "COLOUR"
    )
    shadow: bool = option(True, SETTING, "Cast a soft shadow on the floor.")
    glare: bool = option(True, SETTING, "Show reflections and shading on the displays' glass.")
    sweep: Annotated[Literal["auto", "on", "off"], Name] = option(
        "auto", SETTING, "Sweep a light along the frame. Default: in the hero shot."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_tables(cls, data: Any, info: ValidationInfo) -> Any:
        """The context may give the folder of a scene file."""
        is_film = isinstance(data, Mapping) and any(name in data for name in TABLES)
        return parse_tables(cls, data, info.context) if is_film else data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.fold is not None and self.time is not None and not self.shots:
            raise ValueError("fold and time each choose the still; give only one")
        if len(self.checkpoints) == 1:
            raise ValueError("checkpoints: give at least two, or use fold for a still")
        if self.checkpoints and self.pose:
            raise ValueError("a pose holds its own angle; leave out the pose or the checkpoints")
        for name in CHANNELS:
            check_order(name, getattr(self, name))
        return self

    @model_serializer(mode="wrap")
    def _with_plain_tables(self, dump: Callable[[Self], dict[str, Any]], info: SerializationInfo) -> dict[str, Any]:
        """A dump has the tables as they are given, so that it validates again."""
        variants = {one.name: {**one.options, **one.values} for one in self.variants}
        tables = {**self.templates, "shots": self.shots, "variants": variants}
        wanted = set(map(str, tables if info.include is None else info.include)).difference(info.exclude or ())
        return dump(self) | {name: thawed(table) for name, table in tables.items() if table and name in wanted}

    @classmethod
    def of(cls, /, **options: Any) -> Self:
        """Validate `options`, or raise a `DuofoldError` that names the first bad one."""
        return cls.from_table(options)

    @classmethod
    def from_table(cls, options: Mapping[str, Any], folder: Path | None = None) -> Self:
        """As `of`, with relative paths taken from `folder`."""
        try:
            scene = cls.model_validate(options, context=folder)
        except ValidationError as error:
            raise DuofoldError(explain(cls, error)) from None
        if folder is None:
            return scene
        return scene.but(
            **{name: from_folder(name, options.get(name), one, folder) for name, one in scene.given.items()}
        )

    @property
    def given(self) -> dict[str, Any]:
        """The options that were set, as against left to their defaults."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def but(self, **changes: Any) -> Self:
        """A validated copy with `changes`."""
        return self.of(**self.given | changes)

    def with_defaults(self, **options: Any) -> Self:
        """`options`, with this scene's for the rest, less whatever they overrule."""
        overruled = _overruled_by(options) - ({"fold", "time"} if self.shots else set())
        kept = {name: value for name, value in self.given.items() if name not in overruled}
        return self.of(**kept | {"templates": self.templates.without(overruled)} | options)

    def overridden(self, **options: Any) -> Self:
        """As flags override a scene file: `options` replace the variants' too, and the first shot's pictures."""
        beaten = options.keys() | _overruled_by(options)
        variants = tuple(variant.under(options, beaten) for variant in self.variants)
        shots = (*(shot.without(beaten & {"picture", "cover"}) for shot in self.shots[:1]), *self.shots[1:])
        return self.with_defaults(**{"variants": variants, "shots": shots} | options)

    def only(self, stages: Stage) -> Scene:
        """With defaults for the options that `stages` do not depend on. Equal results can share those stages' work."""
        kept = (name for name in Scene.model_fields if declared(Scene, name)["invalidates"] & stages.value)
        return Scene.model_construct(**{name: getattr(self, name) for name in kept})

    @property
    def has_keyed_eye(self) -> bool:
        """Then the keys replace the named `camera`."""
        return any(key.eye is not None for key in self.camera_keys)

    @property
    def clocked_keys(self) -> tuple[CameraKey | DeviceKey, ...]:
        """Those that move something by the clock, whatever the fold does."""
        return *self.camera_keys, *self.device_keys

    @property
    def shows_lock_screen(self) -> bool:
        return self.lock_screen or self.picture is None

    @property
    def chosen_look(self) -> Look:
        return self.look or ("calibrated" if self.shows_lock_screen else "app")

    @property
    def is_still(self) -> bool:
        """In a film of shots, `fold` is the angle at which they rest."""
        return self.time is not None or (self.fold is not None and not self.shots)

    @property
    def transparent(self) -> bool:
        """Whether any of it is."""
        return values.TRANSPARENT in [shot.get("background", self.background) for shot in self.shots or [Overrides()]]

    @property
    def has_text(self) -> bool:
        return bool(self.title.strip() or self.subtitle.strip() or self.logo)


def _overruled_by(options: Mapping[str, Any]) -> set[str]:
    given = (name for name, value in options.items() if value is not None)
    return {other for name in given for other in declared(Scene, name).get("overrules", ())}
