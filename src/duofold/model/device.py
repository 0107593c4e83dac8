"""A device's figures, in millimetres.

x runs right, y up and z toward the viewer. The origin is the middle of the open inner display, which lies in z = 0.
The right half stands still; the left half, the leaf, swings toward the viewer about the line x = 0, z = `pivot_z`.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# Those that have a file in duofold/devices/.
DeviceName = Literal[
    "duo",
    "galaxy-z-fold5",
    "galaxy-z-fold6",
    "galaxy-z-fold7",
    "galaxy-z-fold8",
    "pixel-9-pro-fold",
    "pixel-10-pro-fold",
]
Rectangle = tuple[tuple[float, float], tuple[float, float]]  # its least x and y, and its greatest


class Display(NamedTuple):
    """`free_radius` is of the corners away from the hinge, and `screenshot` the size in pixels."""

    width: float
    height: float
    free_radius: float
    screenshot: tuple[int, int]

    @property
    def aspect(self) -> float:
        return self.width / self.height


class Disc(NamedTuple):
    """A circle on one half: x from the hinge, y from the middle."""

    x: float
    y: float
    diameter: float


class Button(NamedTuple):
    """`centre` is its x on the top edge, or its y on the free edge."""

    centre: float
    length: float


@dataclass(frozen=True)
class Device:
    name: str
    half_width: float
    height: float
    thickness: float
    pivot_z: float

    corner_reach: float  # a free corner leaves each edge this far from where the edges would meet
    corner_inset: float  # and passes this far from both edges
    corner_radius: float  # the circle that is closest to it
    hinge_corner_radius: float
    inner_lip: float
    back_lip: float
    spine_proud: float
    spine_end_gap: float
    spine_flat_depth: float  # from the pivot to the spine's outside when flat, which keeps it inside the halves
    bend_length: float

    inner: Display
    cover: Display
    cover_start: float  # from the hinge
    cover_hinge_radius: float
    cover_camera: Disc
    inner_camera: Disc | None  # one that lies under the display is invisible, and left out

    # The back of the still half. Its top left, seen from behind, is the free corner.
    plateau_corners: Rectangle
    plateau_height: float
    plateau_radius: float
    lenses: tuple[Disc, ...]
    lens_height: float
    flash: Disc

    top_buttons: tuple[Button, ...]
    side_buttons: tuple[Button, ...]
    button_proud: float
    button_width: float
    port_size: tuple[float, float]

    def __hash__(self) -> int:
        """Every frame looks it up in several caches."""
        return hash(self.name)

    @property
    def closed_front_z(self) -> float:
        """Where the cover display lies when closed."""
        return self.thickness + 2 * self.pivot_z

    @property
    def spine_width(self) -> float:
        return 0.7 * (2 * self.thickness + 2 * self.pivot_z)


class Finish(NamedTuple):
    frame: str
    back: str


FINISHES = {"white": Finish("#d9d6cf", "#eeede9"), "night": Finish("#3b4558", "#333c4b")}
