"""Finding `zoom`'s rectangle of a picture on the display that shows it."""

from duofold.effect.parameters import cover_window
from duofold.errors import DuofoldError
from duofold.media.displays import Displays
from duofold.media.inputs.fitting import UnitRect
from duofold.model.device import Device
from duofold.scene.close_up import CloseUp
from duofold.scene.layout import Rect
from duofold.scene.scene import Scene

COVER_SHOWS_FROM_DEG = 90
_SLACK_PX = 1.5  # the size of a trimmed picture is known only so well


def close_up_of(scene: Scene, device: Device, displays: Displays, fold_deg: float) -> CloseUp | None:
    """On the cover if the phone ends more shut than open, at `fold_deg`."""
    if scene.zoom is None:
        return None
    on_cover = fold_deg > COVER_SHOWS_FROM_DEG
    source = (displays.cover if on_cover else None) or displays.inner
    clockwise_turns = 0 if on_cover and scene.cover else scene.rotate // 90
    width, height = source.file_size[:: -1 if clockwise_turns % 2 else 1]
    x, y, across, down = scene.zoom
    numbers = ", ".join(f"{number:g}" for number in scene.zoom)
    if x + across > width + _SLACK_PX or y + down > height + _SLACK_PX:
        whose = "the cover's picture" if on_cover and scene.cover else "the picture"
        raise DuofoldError(f"zoom: the rectangle {numbers} runs outside {whose}, which is {width} × {height}")

    rect = _turned((x / width, y / height, (x + across) / width, (y + down) / height), -clockwise_turns)
    left, top, right, bottom = _turned(source.locate(rect), source.turns)
    if on_cover and not displays.has_own_cover:
        start, end = cover_window(device, scene.chosen_look)
        left, right = ((side - start) / (end - start) for side in (left, right))
    shown = Rect(max(left, 0), max(top, 0), min(right, 1), min(bottom, 1))
    if shown.left >= shown.right or shown.top >= shown.bottom:
        remedy = "give the cover its own picture" if on_cover and not scene.cover else 'set fit to "pad"'
        raise DuofoldError(f"zoom: the display does not show the rectangle {numbers}; move it, or {remedy}")
    return CloseUp(shown, on_cover, source.turns)


def _turned(rect: UnitRect, anticlockwise_turns: int) -> UnitRect:
    for _ in range(anticlockwise_turns % 4):
        left, top, right, bottom = rect
        rect = top, 1 - right, bottom, 1 - left
    return rect
