"""Which parts the eye can see, from back to front.

Every part is convex and a plane separates each pair, so the eye's side of those planes gives an exact order. Drawing in
that order lets each outline blend over what lies behind it, with no depth buffer and no multisampling. What the eye
cannot see is left out, because a hidden pixel costs as much to shade as any other.
"""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from duofold.model.device import DUO
from duofold.model.hinge import device_from_leaf, device_from_spine
from duofold.model.parts import LENSES, SLABS

Point = Sequence[float]


class View(NamedTuple):
    """The eye in the still half's axes, which are the device's, and in the leaf's."""

    still: Point
    leaf: Point
    theta: float

    @property
    def level(self) -> bool:
        """Whether the eye is too low to look into either end of the hinge."""
        return abs(self.still[1]) < DUO.height / 3


def back_to_front(view: View) -> list[str]:
    """The names of the parts to draw."""
    # The plane that bisects the fold separates the halves. On the still half's side of it the eye is farther along
    # that half and lower over it than it is for the leaf; one difference vanishes when flat and the other when closed.
    still_is_near = view.still[0] - view.still[2] > view.leaf[0] - view.leaf[2]
    far_eye, near_eye = (view.leaf, view.still) if still_is_near else (view.still, view.leaf)
    hinge_hidden = view.level and near_eye[2] > 0.1 * abs(near_eye[0])  # behind the inner display
    still, leaf = _still(view.still, hinge_hidden), _leaf(view.leaf, hinge_hidden)
    far, near = (leaf, still) if still_is_near else (still, leaf)

    faces = [name for name, eye in (("still face", view.still), ("leaf face", view.leaf)) if eye[2] > 0]
    sheet = [*faces, "bend", *["inner camera"] * (view.still[2] > 0)]
    if near_eye[2] > 0:
        layers = [far, near + sheet]
    else:
        sheet.append("bend back")
        layers = [far + sheet if far_eye[2] > 0 else sheet + far, near]

    # The spine fills the wedge behind the hinge: it comes after each half whose hinge wall the eye sees.
    walls_seen = (far_eye[0] < 0) + (near_eye[0] < 0)
    seals = ["top cap", "bottom cap"]
    if not (hinge_hidden or _leaf_hides_spine(view)):
        layers.insert(walls_seen, ["spine"])
        seals += ["core"] if walls_seen or not view.level else []
    return seals + [name for layer in layers for name in layer]


def _leaf_hides_spine(view: View) -> bool:
    """From the cover's side: whether the spine's outer corner is still short of the leaf's hinge edge."""
    x, _, z = view.leaf
    if not (view.level and x > DUO.half_width and z < -0.1 * x and view.still[2] > 0):
        return False
    leaf = device_from_leaf(view.theta)
    corner = (device_from_spine(view.theta) @ (-DUO.spine_width / 2, 0, 0, 1) - leaf[:, 3]) @ leaf[:, :3]
    edge_x, edge_z = DUO.back_lip, -DUO.thickness
    return bool((corner[2] - edge_z) / (edge_x - corner[0]) > (edge_z - z) / (x - edge_x))


def _leaf(eye: Point, hinge_hidden: bool) -> list[str]:
    parts = ["leaf"] if hinge_hidden else ["leaf", "leaf hinge"]
    return [*parts, "cover face", "cover camera"] if eye[2] < -DUO.thickness else parts


def _still(eye: Point, hinge_hidden: bool) -> list[str]:
    def far_first(names: list[str]) -> list[str]:
        places = {name: (SLABS.get(name) or LENSES[name]).origin for name in names}
        return sorted(names, key=lambda name: -hypot(places[name][0] - eye[0], places[name][1] - eye[1]))

    def mounted(base: list[str], fittings: list[str], seen: bool) -> list[str]:
        return base + fittings if seen else fittings + base

    back = -DUO.thickness
    parts = ["still"] if hinge_hidden else ["still", "still hinge"]
    if not _back_is_hidden(eye):
        barrels = []
        for name in far_first([name for name in SLABS if name.startswith("barrel")]):
            barrels += [name, name.replace("barrel", "lens")]
        plateau = mounted(["plateau", "flash"], barrels, eye[2] < back - DUO.plateau_height)
        parts = mounted(parts, plateau, eye[2] < back)
    parts = mounted(parts, far_first(["volume 0", "volume 1"]), eye[1] > DUO.height / 2)
    return mounted(parts, ["side button"], eye[0] > DUO.half_width)


def _back_is_hidden(eye: Point) -> bool:
    """The cameras stand about as far in from the edges as they stand out, so they hide within 35° of the front."""
    return hypot(eye[0] - DUO.half_width, eye[1] - DUO.height / 2) < 0.7 * eye[2]
