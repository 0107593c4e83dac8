"""The device as a few convex prisms, which is all that its outline depends on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from duofold.analysis.masks import Mask
from duofold.devices import DUO
from duofold.model import hinge
from duofold.model.curve import Floats
from duofold.model.outline import half_outline

ROUNDING = 1.0  # mm
CORNER_STEPS = 6
CHORD_SAG = 0.08  # mm by which so few chords would cut inside a corner
SHEET = 0.02  # mm: the glass needs some depth for its edges to have directions


class Shape(NamedTuple):
    """How the footage's device differs from ours, in millimetres. Unfitted, half of one would pass for a degree."""

    bleed: float = 0.0  # how far outside the device the traced outline lies
    swell: float = 0.0  # how much fuller its free corners are
    inner_glass: float = 0.0  # how much farther the glass reaches on the inner faces
    cover_glass: float = 0.0  # and on the cover
    lift: float = 0.0  # how much higher its pivot stands
    proud: float = 0.0  # how much farther out its spine stands
    buttons: float = 0.0  # and how far its buttons do


class Body(NamedTuple):
    """A convex anticlockwise `outline` (n, 2), swept from z = `back` to `front` and grown by `rounding`.

    It turns `rate` times the fold. `swell` and `spread` (n, 2) are how each corner of the outline moves for a
    millimetre of swell and of glass. A `glass` body is just the face that the eye sees.
    """

    outline: Floats
    swell: Floats
    spread: Floats
    back: float
    front: float
    rounding: float
    placement: Callable[[float], Floats]
    rate: float
    glass: bool = False


def beside_a_button(x: Floats, y: Floats) -> Mask:
    """Whether each point of the still half's outline has a button standing on it."""
    first, second = (np.abs(x - centre) < length / 2 for centre, length in DUO.top_buttons)
    on_side = (np.abs(y - DUO.side_buttons[0].centre) < DUO.side_buttons[0].length / 2) & (x > DUO.half_width / 2)
    return np.asarray((first | second) & (y > 0) | on_side)


def _half() -> Body:
    arc = half_outline(DUO, CORNER_STEPS)[: CORNER_STEPS + 1]
    apex = np.array([DUO.half_width, DUO.height / 2])
    # A corner swells by shrinking toward the point where its edges would meet, which keeps it convex.
    swell = np.vstack([(apex - arc) / DUO.corner_inset / np.sqrt(2), [0, 0]])
    spread = np.array([[1, 1]] * len(arc) + [[-1, 1]]) - (np.sqrt(2) - 1) * swell
    edge = np.vstack([arc, [0, apex[1]]]) + CHORD_SAG * swell
    edge, swell, spread = (np.concatenate([upper, upper[::-1] * [1, -1]]) for upper in (edge, swell, spread))
    back, front = ROUNDING - DUO.thickness, -ROUNDING
    return Body(edge - ROUNDING * spread, swell, spread, back, front, ROUNDING, lambda _: np.eye(4), 0.0)


def _spine() -> Body:
    reach = np.array([DUO.spine_width / 2, DUO.height / 2 - DUO.spine_end_gap]) - ROUNDING
    outline = reach * [[1, 1], [-1, 1], [-1, -1], [1, -1]]
    return Body(
        outline, 0 * outline, 0 * outline, ROUNDING, ROUNDING + 1, ROUNDING, partial(hinge.device_from_spine, DUO), 0.5
    )


def _glass(half: Body) -> Body:
    outline = half.outline + ROUNDING * half.spread
    return half._replace(outline=outline, back=-DUO.thickness, front=0.0, rounding=0.0, glass=True)


STILL, SPINE = _half(), _spine()
LEAF = STILL._replace(placement=partial(hinge.device_from_leaf, DUO), rate=1.0)
SOLIDS = STILL, LEAF, SPINE
GLASSES = _glass(STILL), _glass(LEAF)
