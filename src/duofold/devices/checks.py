"""Whether a device can be built: its halves close, and each part fits what carries it. Errors name the file's keys."""

from itertools import combinations
from math import dist

from duofold.errors import DuofoldError
from duofold.model.device import Button, Device, Disc, Display, Rectangle
from duofold.model.outline import corner_clearance, depth_inside
from duofold.model.parts import GASKET

LEAST_BORDER = 0.2  # of black, between a display and the gasket
WIDEST_GAP = 4.0  # between the closed halves
SPINE_RANGE = (0.0, 4.0)  # how far it may stand out when closed
PIXEL_SQUARENESS = 0.02


def check_device(device: Device) -> None:
    """Raises a `DuofoldError` at the first impossibility."""
    _check_body(device)
    _check_displays(device)
    _check_rear(device)
    reach = device.corner_reach
    _check_buttons(device.top_buttons, "top", device.bend_length / 2, device.half_width - reach)
    _check_buttons(device.side_buttons, "side", reach - device.height / 2, device.height / 2 - reach)


def _require(holds: bool, key: str, reason: str) -> None:
    if not holds:
        raise DuofoldError(f"{key}: {reason}")


def _require_within(value: float, low: float, high: float, key: str, why: str) -> None:
    _require(low - 1e-9 <= value <= high + 1e-9, key, f"it must be from {low:.4g} to {high:.4g}, {why}, not {value:g}")


def _check_body(device: Device) -> None:
    halves, width = 2 * device.thickness, device.half_width
    closed_depth, closed_width = halves + 2 * device.pivot_z, width + device.spine_proud
    _require_within(closed_depth, halves, halves + WIDEST_GAP, "body.closed_depth", "to hold both halves")
    low, high = (width + proud for proud in SPINE_RANGE)
    _require_within(closed_width, low, high, "body.closed_width", "for half the open width and the spine")
    _require_within(device.back_lip, 0.3, device.thickness / 3, "body.back_bevel", "to leave a wall")
    _require_within(
        device.corner_radius, 2, min(width, device.height) / 4, "body.corner_radius", "to leave straight edges"
    )


def _check_displays(device: Device) -> None:
    inner, cover, start = device.inner, device.cover, device.cover_start
    inner_margin, cover_margin = (lip + GASKET + LEAST_BORDER for lip in (device.inner_lip, device.back_lip))
    _check_display(device, "inner", inner, 2 * device.half_width, inner_margin)
    _check_display(device, "cover", cover, device.half_width, cover_margin)
    last_start = device.half_width - cover.width - cover_margin
    _require_within(start, cover_margin, last_start, "cover.from_hinge", "to keep the display on its half")
    _require_within(
        device.cover_hinge_radius, 0, cover.width / 4, "cover.hinge_corner_radius", "to leave straight edges"
    )
    for key, display, right, camera, left, margin in (
        ("inner", inner, inner.width / 2, device.inner_camera, device.bend_length / 2, inner_margin),
        ("cover", cover, start + cover.width, device.cover_camera, start, cover_margin),
    ):
        _require(
            corner_clearance(device, display, right) >= margin,
            f"{key}.corner_radius",
            "the display's corners would cut into the frame; make it larger, or body.corner_radius smaller",
        )
        top = display.height / 2
        on_display = not camera or _holds(((left, -top), (right, top)), display.free_radius, camera)
        _require(on_display, f"{key}.camera", "it must lie wholly on the display, and clear of the hinge")


def _check_display(device: Device, key: str, display: Display, room: float, margin: float) -> None:
    width, height, radius, pixels = display
    widest, tallest = room - 2 * margin, device.height - 2 * margin
    fits = f"the display is {width:.1f} × {height:.1f} mm, but the body has room for {widest:.1f} × {tallest:.1f}"
    _require(width <= widest and height <= tallest, key, f"{fits}; check its size, and that pixels is [width, height]")
    _require(width >= room / 2 and height >= device.height / 2, key, f"{fits}, and it must span at least half of that")
    _require(
        abs(display.aspect * pixels[1] / pixels[0] - 1) <= PIXEL_SQUARENESS,
        f"{key}.size",
        f"{width:g} × {height:g} mm is not the shape of {pixels[0]} × {pixels[1]} pixels; both are [width, height]",
    )
    _require_within(radius, 0, min(width, height) / 4, f"{key}.corner_radius", "to leave straight edges")


def _check_rear(device: Device) -> None:
    lip, plateau, radius = device.back_lip, device.plateau_corners, device.plateau_radius
    (x0, y0), (x1, y1) = plateau
    back = (lip, lip - device.height / 2), (device.half_width - lip, device.height / 2 - lip)
    _require_within(radius, 2, min(x1 - x0, y1 - y0) / 2, "rear.plateau.corner_radius", "at most half its shorter side")
    corners = (Disc(x, y, 2 * radius) for x in (x0 + radius, x1 - radius) for y in (y0 + radius, y1 - radius))
    back_radius = device.corner_radius - lip
    _require(
        all(_holds(back, back_radius, corner) for corner in corners), "rear.plateau", "it must lie wholly on the back"
    )
    for number, lens in enumerate(device.lenses, 1):
        _require(_holds(plateau, radius, lens), f"rear.lenses no. {number}", "it must lie wholly on rear.plateau")
    flash = device.flash
    clear_of_plateau = depth_inside(plateau, radius, flash[:2]) <= -flash.diameter / 2
    placed = _holds(plateau, radius, flash) or (clear_of_plateau and _holds(back, back_radius, flash))
    _require(placed, "rear.flash", "it must lie wholly on rear.plateau, or on the back beside it")
    keys = [*(f"rear.lenses no. {i + 1}" for i in range(len(device.lenses))), "rear.flash"]
    for (other, a), (key, b) in combinations(zip(keys, (*device.lenses, flash), strict=True), 2):
        _require(dist(a[:2], b[:2]) >= (a.diameter + b.diameter) / 2, key, f"it overlaps {other}")


def _check_buttons(buttons: tuple[Button, ...], edge: str, low: float, high: float) -> None:
    for centre, length in sorted(buttons):
        fits = low <= centre - length / 2 and centre + length / 2 <= high
        _require(fits, "buttons", f"the {edge} edge's {length:g} mm button overlaps another, or runs into a corner")
        low = centre + length / 2


def _holds(corners: Rectangle, radius: float, disc: Disc) -> bool:
    return depth_inside(corners, radius, disc[:2]) >= disc.diameter / 2 - 1e-9
