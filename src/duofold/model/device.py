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

    @property
    def closed_front_z(self) -> float:
        """Where the cover display lies when closed."""
        return self.thickness + 2 * self.pivot_z

    @property
    def spine_width(self) -> float:
        return 0.7 * (2 * self.thickness + 2 * self.pivot_z)


def _from_free_top(across: float, down: float, diameter: float) -> Disc:
    return Disc(82.3 - across, 117.8 / 2 - down, diameter)


# Published, or measured by third parties from Apple's artwork. The heights of the plateau and lenses, the buttons'
# width, the port's size and the spine's depth when flat are ours.
DUO = Device(
    name="duo",
    half_width=82.3,
    height=117.8,
    thickness=5.2,
    pivot_z=0.45,
    corner_reach=16.0,
    corner_inset=3.65,
    corner_radius=12.5,
    hinge_corner_radius=0.9,
    inner_lip=0.65,
    back_lip=1.3,
    spine_proud=1.8,
    spine_end_gap=1.43,
    spine_flat_depth=4.2,
    bend_length=7.0,
    inner=Display(157.77, 110.97, 9.1, (2853, 2007)),
    cover=Display(77.3, 112.47, 9.8, (1398, 2034)),
    cover_start=2.34,
    cover_hinge_radius=1.3,
    cover_camera=_from_free_top(10.6, 10.6, 6.0),
    inner_camera=None,
    plateau_corners=((82.3 - 60.4, 117.8 / 2 - 25.6), (82.3 - 4.9, 117.8 / 2 - 4.7)),
    plateau_height=2.0,
    lenses=(_from_free_top(15.2, 15.2, 16.1), _from_free_top(32.9, 15.2, 16.1)),
    lens_height=1.5,
    plateau_radius=10.45,
    flash=_from_free_top(49.6, 19.7, 3.8),
    top_buttons=(Button(42.6, 10.9), Button(56.0, 10.9)),
    side_buttons=(Button(117.8 / 2 - 42.9, 18.7),),
    button_proud=0.46,
    button_width=2.3,
    port_size=(8.4, 2.6),
)


class Finish(NamedTuple):
    frame: str
    back: str


FINISHES = {"white": Finish("#d9d6cf", "#eeede9"), "night": Finish("#3b4558", "#333c4b")}
