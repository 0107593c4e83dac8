"""The device's figures, in millimetres.

x runs right, y up and z toward the viewer. The origin is the middle of the open inner display, which lies in z = 0.
The right half stands still; the left half, the leaf, swings toward the viewer about the line x = 0, z = PIVOT_Z.
The figures are published, or measured by third parties from Apple's artwork.
"""

from typing import NamedTuple

HALF_WIDTH = 82.3
HEIGHT = 117.8
THICKNESS = 5.2
PIVOT_Z = 0.45
CLOSED_FRONT_Z = THICKNESS + 2 * PIVOT_Z  # where the cover display lies when closed

CORNER_REACH = 16.0  # a free corner leaves each edge this far from where the edges would meet
CORNER_INSET = 3.65  # and passes this far from both edges
CORNER_RADIUS = 12.5  # the circle that is closest to it
HINGE_CORNER_RADIUS = 0.9
INNER_LIP = 0.65
BACK_LIP = 1.3

SPINE_PROUD = 1.8
SPINE_END_GAP = 1.43
SPINE_WIDTH = 0.7 * (2 * THICKNESS + 2 * PIVOT_Z)
BEND_LENGTH = 7.0


class Display(NamedTuple):
    width: float
    height: float
    free_radius: float
    screenshot: tuple[int, int]

    @property
    def aspect(self) -> float:
        return self.width / self.height


INNER = Display(157.77, 110.97, 9.1, (2853, 2007))
COVER = Display(77.3, 112.47, 9.8, (1398, 2034))
COVER_START = 2.34  # from the hinge
COVER_HINGE_RADIUS = 1.3


class Disc(NamedTuple):
    """A circle on one half: x from the hinge, y from the middle."""

    x: float
    y: float
    diameter: float


def _from_free_top(across: float, down: float, diameter: float) -> Disc:
    return Disc(HALF_WIDTH - across, HEIGHT / 2 - down, diameter)


COVER_CAMERA = _from_free_top(10.6, 10.6, 6.0)
INNER_CAMERA = Disc((0.713 - 0.5) * INNER.width, (0.5 - 0.063) * INNER.height, 6.6)

# The back of the right half. Its top left, seen from behind, is the free corner.
PLATEAU_CORNERS = ((HALF_WIDTH - 60.4, HEIGHT / 2 - 25.6), (HALF_WIDTH - 4.9, HEIGHT / 2 - 4.7))
LENSES = (_from_free_top(15.2, 15.2, 16.1), _from_free_top(32.9, 15.2, 16.1))
FLASH = _from_free_top(49.6, 19.7, 3.8)

VOLUME_BUTTON_XS = (42.6, 56.0)
VOLUME_BUTTON_LENGTH = 10.9
SIDE_BUTTON_Y = HEIGHT / 2 - 42.9
SIDE_BUTTON_LENGTH = 18.7
BUTTON_PROUD = 0.46

# Ours: no figure is published for these.
PLATEAU_HEIGHT = 2.0
LENS_HEIGHT = 1.5
BUTTON_WIDTH = 2.3
PORT_SIZE = (8.4, 2.6)


class Finish(NamedTuple):
    frame: str
    back: str


FINISHES = {"white": Finish("#d9d6cf", "#eeede9"), "night": Finish("#3b4558", "#333c4b")}
