"""The keys of a scene's motion: the fold's, the camera's and the device's. All run on one clock."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from duofold.scene.fields import Degrees, FieldOfView, Frozen, Point, Seconds

Angle = Annotated[float, Field(ge=-36_000, le=36_000)]
_Component = Annotated[float, Field(ge=-1000, le=1000)]


def _has_length(quaternion: tuple[float, ...]) -> tuple[float, ...]:
    if hypot(*quaternion) < 1e-6:
        raise ValueError("give w, x, y and z, not all 0; [1, 0, 0, 0] is no turn")
    return quaternion


class Checkpoint(Frozen):
    """The fold, in degrees, at a time in seconds from the start of the motion."""

    time: Seconds
    fold: Degrees


class CameraKey(Frozen):
    """The camera's place, its roll, or both. Without `fov` the scene's lens is used."""

    time: Seconds
    eye: Point | None = None
    target: Point = (0.0, 0.0, 0.0)
    fov: FieldOfView | None = None
    roll: Angle | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.eye is None and (self.roll is None or self.fov or any(self.target)):
            raise ValueError("eye is missing; only a key that gives roll alone can do without it")
        return self


class DeviceKey(Frozen):
    """The device is turned by `quaternion`, then by the angles, and moved by `position`. Each may be left out."""

    time: Seconds
    position: Point | None = None
    yaw: Angle | None = None
    roll: Angle | None = None
    pitch: Angle | None = None
    quaternion: Annotated[tuple[_Component, _Component, _Component, _Component], AfterValidator(_has_length)] | None = (
        None
    )

    @model_validator(mode="after")
    def _gives_something(self) -> Self:
        if all(getattr(self, name) is None for name in DEVICE_CHANNELS):
            raise ValueError(f"give at least one of {', '.join(DEVICE_CHANNELS)}")
        return self


Key = Checkpoint | CameraKey | DeviceKey

DEVICE_CHANNELS = ("position", "yaw", "roll", "pitch", "quaternion")
CHANNELS = {"checkpoints": ("fold",), "camera_keys": ("eye", "roll"), "device_keys": DEVICE_CHANNELS}


def channel(keys: Sequence[Key], name: str) -> list[tuple[float, Any]]:
    """The time and value of each key that gives `name`. Each channel is eased through its own keys alone."""
    return [(key.time, value) for key in keys if (value := getattr(key, name)) is not None]


def check_order(table: str, keys: Sequence[Key]) -> None:
    for name in CHANNELS[table]:
        for (before, _), (after, _) in pairwise(channel(keys, name)):
            if after < before + 1e-6:
                raise ValueError(f"{table}: times must increase, but {after:g} follows {before:g}")


def at_rest(keys: Sequence[DeviceKey]) -> tuple[DeviceKey, ...]:
    """One key that holds the device where `keys` leave it."""
    last = {name: keyed[-1][1] for name in DEVICE_CHANNELS if (keyed := channel(keys, name))}
    return (DeviceKey(time=0, **last),) if last else ()
