"""What a title card holds, and the layers that it is set as."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from duofold.pixels import Pixels
from duofold.scene.in_memory import Input

Align = Literal["start", "centre"]
Part = Literal["logo", "title", "subtitle"]
Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class Card:
    """Text is plain, and a newline in it breaks the line. `font` is a family's name or a file; None is Inter."""

    title: str = ""
    subtitle: str = ""
    logo: Input | None = None
    font: str | Path | None = None


class Layer(NamedTuple):
    """`pixels` is (h, w, 4) premultiplied RGBA, top row first, and (x, y) its top left corner on the canvas."""

    name: Part
    x: int
    y: int
    pixels: Pixels
