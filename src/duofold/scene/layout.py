"""How the canvas is shared between the device and the text."""

from typing import Literal, NamedTuple

from duofold.scene.scene import Scene

WIDE_FROM = 1.2  # width over height; on such a canvas the text stands beside the device


class Rect(NamedTuple):
    """In fractions of the canvas, from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    def mirrored(self, across: bool, down: bool) -> Rect:
        left, right = (1 - self.right, 1 - self.left) if across else (self.left, self.right)
        top, bottom = (1 - self.bottom, 1 - self.top) if down else (self.top, self.bottom)
        return Rect(left, top, right, bottom)

    def pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """x, y, width and height."""
        left, top, right, bottom = (round(share * side) for share, side in zip(self, size * 2, strict=True))
        return left, top, max(right - left, 1), max(bottom - top, 1)


CANVAS = Rect(0, 0, 1, 1)


class Layout(NamedTuple):
    """`device` and `text` have their margins taken off. In a close-up, the device fills all of `window`.

    The rest of the canvas, `behind_text`, then shows the background.
    """

    device: Rect
    text: Rect
    window: Rect = CANVAS
    behind_text: Rect | None = None
    align: Literal["start", "centre"] = "centre"


_BESIDE = Layout(
    Rect(0.45, 0.06, 0.955, 0.94), Rect(0.065, 0.12, 0.405, 0.88), Rect(0.44, 0, 1, 1), Rect(0, 0, 0.44, 1), "start"
)
_BELOW = Layout(Rect(0.05, 0.31, 0.95, 0.95), Rect(0.08, 0.075, 0.92, 0.285), Rect(0, 0.32, 1, 1), Rect(0, 0, 1, 0.32))
_CENTRED = Layout(Rect(0.05, 0.23, 0.95, 0.77), Rect(0.08, 0.05, 0.92, 0.21), Rect(0, 0.24, 1, 1), Rect(0, 0, 1, 0.24))
_ALONE = Layout(Rect(0.06, 0.06, 0.94, 0.94), Rect(0.1, 0.12, 0.9, 0.88))


def place_of(scene: Scene) -> str | None:
    """None where the camera alone frames the device."""
    if scene.place or not scene.has_text:
        return scene.place
    return "right" if scene.size[0] >= WIDE_FROM * scene.size[1] else "bottom"


def layout_of(scene: Scene) -> Layout | None:
    place = place_of(scene)
    if place is None:
        return None
    if place == "none" or (place == "centre" and not scene.has_text):
        return _ALONE
    layout = {"left": _BESIDE, "right": _BESIDE, "top": _BELOW, "bottom": _BELOW, "centre": _CENTRED}[place]
    device, text, window, behind = (rect and rect.mirrored(place == "left", place == "top") for rect in layout[:4])
    assert device and text and window
    return Layout(device, text, window, behind if scene.has_text else None, layout.align)
