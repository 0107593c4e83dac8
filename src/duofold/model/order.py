"""Which parts the eye can see, from back to front.

Every part is convex and a plane separates each pair, so the eye's side of those planes gives an exact order. Drawing in
that order lets each outline blend over what lies behind it, with no depth buffer and no multisampling.
"""

from collections.abc import Sequence
from math import hypot

from duofold.model import device
from duofold.model.parts import LENSES, SLABS

Point = Sequence[float]


def back_to_front(eye: Point, eye_in_leaf: Point) -> list[str]:
    """Part names, given the eye in the still half's axes and in the leaf's."""
    halves = [(_still(eye), ["still face"], eye), (_leaf(eye_in_leaf), ["leaf face"], eye_in_leaf)]
    # The plane that bisects the fold separates the halves. On the still half's side of it the eye is farther along
    # that half and lower over it than it is for the leaf; one difference vanishes when flat and the other when closed.
    still_is_near = eye[0] - eye[2] > eye_in_leaf[0] - eye_in_leaf[2]
    (far, far_face, far_eye), (near, near_face, near_eye) = halves[::-1] if still_is_near else halves

    sheet = [*(far_face if far_eye[2] > 0 else []), *(near_face if near_eye[2] > 0 else []), "bend"]
    if eye[2] > 0:
        sheet.append("inner camera")
    if near_eye[2] > 0:
        layers = [far, near + sheet]
    else:
        sheet.append("bend back")
        layers = [far + sheet if far_eye[2] > 0 else sheet + far, near]
    # The spine fills the wedge behind the hinge: it comes after each half whose hinge wall the eye sees.
    walls_seen = (far_eye[0] < 0) + (near_eye[0] < 0)
    seals = ["top cap", "bottom cap"]
    if near_eye[2] < 0.1 * abs(near_eye[0]) or abs(eye[1]) > device.HEIGHT / 2:  # else the inner display hides it
        layers.insert(walls_seen, ["spine"])
        seals += ["core"] if walls_seen else []
    return seals + [name for layer in layers for name in layer]


def _leaf(eye: Point) -> list[str]:
    return ["leaf", "cover face", "cover camera"] if eye[2] < -device.THICKNESS else ["leaf"]


def _still(eye: Point) -> list[str]:
    def far_first(names: list[str]) -> list[str]:
        places = {name: (SLABS.get(name) or LENSES[name]).origin for name in names}
        return sorted(names, key=lambda name: -hypot(places[name][0] - eye[0], places[name][1] - eye[1]))

    def mounted(base: list[str], fittings: list[str], seen: bool) -> list[str]:
        return base + fittings if seen else fittings + base

    back = -device.THICKNESS
    parts = ["still"]
    if not _back_is_hidden(eye):
        barrels = []
        for name in far_first([name for name in SLABS if name.startswith("barrel")]):
            barrels += [name, name.replace("barrel", "lens")]
        plateau = mounted(["plateau", "flash"], barrels, eye[2] < back - device.PLATEAU_HEIGHT)
        parts = mounted(parts, plateau, eye[2] < back)
    parts = mounted(parts, far_first(["volume 0", "volume 1"]), eye[1] > device.HEIGHT / 2)
    return mounted(parts, ["side button"], eye[0] > device.HALF_WIDTH)


def _back_is_hidden(eye: Point) -> bool:
    """The cameras stand about as far in from the edges as they stand out, so they hide within 35° of the front."""
    return hypot(eye[0] - device.HALF_WIDTH, eye[1] - device.HEIGHT / 2) < 0.7 * eye[2]
