"""`check`: draws and encodes for real, and says what to do about each failure."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from duofold.api import render
from duofold.errors import DuofoldError
from duofold.graphics.context import driver
from duofold.health import invariants
from duofold.health.invariants import Finding
from duofold.health.specimen import text_page

INVARIANTS = {
    "overlapping surfaces agree": invariants.overlapping_surfaces,
    "equivalent poses are identical": invariants.equivalent_poses,
    "shader matches the oracle": invariants.shader_against_oracle,
}
FORMATS = ("mp4", "mov", "webm", "gif", "webp", "png", "jpg")
_DRIVER_ADVICE = "update the graphics driver, and turn off any antialiasing or texture filtering that it forces"
_ENCODER_ADVICE = "reinstall the encoders with: pip install --force-reinstall --only-binary :all: av pillow"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    advice: str


@dataclass(frozen=True)
class Checkup:
    ok: bool
    renderer: str
    encoders: list[Check]
    invariants: list[Check]


def check() -> Checkup:
    """This machine's renderer, encoders and rendering invariants. With no driver at all it raises `DuofoldError`."""
    renderer = driver().name
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder) / "text.png"
        text_page().save(picture, compress_level=1)
        encoders = [_run(name, partial(_encode, picture, name), _ENCODER_ADVICE) for name in FORMATS]
        found = [_run(name, partial(measure, picture), _DRIVER_ADVICE) for name, measure in INVARIANTS.items()]
    return Checkup(all(one.ok for one in encoders + found), renderer, encoders, found)


def _encode(picture: Path, extension: str) -> Finding:
    result = render(picture, picture.with_name(f"trial.{extension}"), size=(128, 72), duration=0.2, hold=0)
    size = result.output.stat().st_size
    return Finding(size > 0, f"wrote {result.frames} frame{'s' * (result.frames != 1)}, {size:,} bytes")


def _run(name: str, measure: Callable[[], Finding], advice: str) -> Check:
    try:
        ok, detail = measure()
    except (DuofoldError, ValueError) as error:  # PyAV raises a ValueError for an encoder that it lacks
        ok, detail = False, str(error)
    return Check(name, ok, detail, "" if ok else advice)
