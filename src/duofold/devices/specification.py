"""A device file's keys, and the `Device` that follows from them. Lengths are in millimetres."""

from difflib import get_close_matches
from math import hypot
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duofold.model.device import Button, Device, Disc, Display

MM_PER_INCH = 25.4
# A continuous-curvature corner, as measured on the Duo, in radii of the circle that is closest to it.
CORNER_REACH, CORNER_INSET = 1.28, 0.292
DISPLAY_RADIUS = 2.0  # the inner display's, if the file gives no radius at all
USB_C = (8.4, 2.6)

Number = Annotated[float, Field(strict=True)]
Length = Annotated[Number, Field(gt=0, le=500)]
Radius = Annotated[Number, Field(ge=0, le=30)]
Rise = Annotated[Number, Field(ge=0.2, le=8)]
PixelCount = Annotated[int, Field(strict=True, ge=100, le=8192)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Body(Table):
    """Open and flat, and closed; each without the cameras."""

    open_width: Annotated[Number, Field(ge=80, le=300)]
    height: Annotated[Number, Field(ge=60, le=250)]
    open_depth: Annotated[Number, Field(ge=3, le=10)]
    closed_width: Length
    closed_depth: Length
    corner_radius: Annotated[Radius, Field(ge=2)] | None = None
    hinge_corner_radius: Annotated[Number, Field(ge=0.5, le=2)] = 0.9
    back_bevel: Annotated[Number, Field(ge=0.3)] | None = None


class Circle(Table):
    """Its centre is `across` from the free edge and `down` from the top."""

    across: Length
    down: Length
    diameter: Annotated[Number, Field(ge=2.5, le=60)]

    def disc(self, free_edge_x: float, top_y: float) -> Disc:
        return Disc(free_edge_x - self.across, top_y - self.down, self.diameter)


class Screen(Table):
    """A display. Its camera is placed from the edges of the lit area."""

    pixels: tuple[PixelCount, PixelCount]
    size: tuple[Length, Length] | None = None
    ppi: Annotated[Number, Field(ge=50, le=2000)] | None = None
    inches: Length | None = None
    corner_radius: Radius | None = None
    camera: Circle | None = None

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if [self.size, self.ppi, self.inches].count(None) != 2:
            raise ValueError("give exactly one of size, ppi and inches")
        return self

    @property
    def lit_size(self) -> tuple[float, float]:
        pitch = MM_PER_INCH / (self.ppi or hypot(*self.pixels) / (self.inches or 1))
        return self.size or (self.pixels[0] * pitch, self.pixels[1] * pitch)

    def display(self, room: tuple[float, float], body_radius: float) -> Display:
        """By default its corners are concentric with those of the body, which gives it `room`."""
        concentric = max(body_radius - self.margin(room), 0.0)
        return Display(*self.lit_size, concentric if self.corner_radius is None else self.corner_radius, self.pixels)

    def margin(self, room: tuple[float, float]) -> float:
        return min(outer - lit for outer, lit in zip(room, self.lit_size, strict=True)) / 2


class Cover(Screen):
    hinge_corner_radius: Radius | None = None
    from_hinge: Length | None = None


class Plateau(Table):
    """The raised part that carries the lenses. `across` and `down` reach its nearer edges."""

    across: Length = 6.0
    down: Length = 6.0
    width: Annotated[Length, Field(ge=6)] = 17.0
    height: Annotated[Length, Field(ge=6)] = 33.0
    rise: Rise = 1.5
    corner_radius: Annotated[Radius, Field(ge=2)] | None = None


class Rear(Table):
    """The back of the still half, placed from the edges of the body."""

    plateau: Plateau = Plateau()
    lenses: tuple[Circle, ...] = Field(
        tuple(Circle(across=14.5, down=down, diameter=13.5) for down in (14.5, 30.5)), min_length=1, max_length=6
    )
    lens_rise: Rise = 1.2
    flash: Circle = Circle(across=28.0, down=14.5, diameter=3.6)


class Key(Table):
    """A button on the still half. Its middle is `at` from the free corner at the top."""

    edge: Literal["top", "side"] = "side"
    at: Length
    length: Annotated[Length, Field(ge=4)]


class Specification(Table):
    body: Body
    inner: Screen
    cover: Cover
    rear: Rear = Rear()
    buttons: tuple[Key, ...] | None = Field(None, max_length=8)

    def device(self, name: str) -> Device:
        body, plateau = self.body, self.rear.plateau
        right, top, thickness = body.open_width / 2, body.height / 2, body.open_depth
        room = body.open_width, body.height
        inner_radius = DISPLAY_RADIUS if self.inner.corner_radius is None else self.inner.corner_radius
        radius = body.corner_radius or max(inner_radius + self.inner.margin(room), 2.0)
        inner, cover = self.inner.display(room, radius), self.cover.display((right, body.height), radius)
        inner_lip, back_lip = thickness / 8, body.back_bevel or thickness / 8
        pivot_z = body.closed_depth / 2 - thickness
        cover_start = self.cover.from_hinge or (right - cover.width) / 2
        cover_camera = self.cover.camera or Circle.model_construct(across=cover.width / 2, down=4.0, diameter=3.8)
        keys = self.buttons
        if keys is None:
            keys = (
                Key(at=0.27 * body.height, length=0.12 * body.height),
                Key(at=0.43 * body.height, length=0.1 * body.height),
            )
        wall = thickness - inner_lip - back_lip
        return Device(
            name=name,
            half_width=right,
            height=body.height,
            thickness=thickness,
            pivot_z=pivot_z,
            corner_reach=CORNER_REACH * radius,
            corner_inset=CORNER_INSET * radius,
            corner_radius=radius,
            hinge_corner_radius=body.hinge_corner_radius,
            inner_lip=inner_lip,
            back_lip=back_lip,
            spine_proud=body.closed_width - right,
            spine_end_gap=1.43,
            spine_flat_depth=pivot_z + thickness - back_lip - 0.15,
            bend_length=7.0,
            inner=inner,
            cover=cover,
            cover_start=cover_start,
            cover_hinge_radius=cover.free_radius if (given := self.cover.hinge_corner_radius) is None else given,
            cover_camera=cover_camera.disc(cover_start + cover.width, cover.height / 2),
            inner_camera=self.inner.camera.disc(inner.width / 2, inner.height / 2) if self.inner.camera else None,
            plateau_corners=(
                (right - plateau.across - plateau.width, top - plateau.down - plateau.height),
                (right - plateau.across, top - plateau.down),
            ),
            plateau_height=plateau.rise,
            plateau_radius=plateau.corner_radius or min(plateau.width, plateau.height) / 2,
            lenses=tuple(lens.disc(right, top) for lens in self.rear.lenses),
            lens_height=self.rear.lens_rise,
            flash=self.rear.flash.disc(right, top),
            top_buttons=tuple(Button(right - key.at, key.length) for key in keys if key.edge == "top"),
            side_buttons=tuple(Button(top - key.at, key.length) for key in keys if key.edge == "side"),
            button_proud=0.46,
            button_width=min(2.3, 0.72 * wall),
            port_size=(USB_C[0], min(USB_C[1], 0.81 * wall)),
        )

    @classmethod
    def explain(cls, error: ValidationError) -> str:
        """One sentence that names the key."""
        # A misspelt key is also a missing one, and the spelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        place, reason = problem["loc"], problem["msg"].removeprefix("Value error, ")
        key = "".join(f" no. {step + 1}" if isinstance(step, int) else f".{step}" for step in place)[1:]
        if problem["type"] == "extra_forbidden":
            table: Any = cls
            for step in place[:-1]:
                table = _table_in(table.model_fields[step].annotation) if isinstance(step, str) else table
            near = get_close_matches(str(place[-1]), table.model_fields, n=1, cutoff=0.7)
            advice = f"did you mean {near[0]!r}?" if near else f"the keys there are {', '.join(table.model_fields)}"
            return f"unknown key {key}; {advice}"
        if problem["type"] == "missing":
            return f"{key} is missing"
        if problem["type"] == "value_error":
            return f"{key}: {reason}"
        reason = "it must be a table of keys" if problem["type"] == "model_type" else reason[0].lower() + reason[1:]
        return f"{key} cannot be {problem['input']!r:.60}: {reason}"


def _table_in(annotation: Any) -> Any:
    """The `Table` in an annotation such as `tuple[Key, ...] | None`."""
    return _table_in(get_args(annotation)[0]) if get_args(annotation) else annotation
