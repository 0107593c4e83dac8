"""The parts that face the eye, from back to front.

Every part is convex and a plane separates each pair, so the eye's side of those planes gives an exact order. Drawing in
that order lets each outline blend over what lies behind it, with no depth buffer and no multisampling.
"""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

from numpy.typing import ArrayLike

from duofold.model.camera import vector
from duofold.model.curve import Vector
from duofold.model.parts import Part, Parts, Slab
from duofold.model.poses import Pose


class Eye(NamedTuple):
    """The camera's position in the still half's axes, which are the device's, and in the leaf's."""

    still: Vector
    leaf: Vector

    @classmethod
    def at(cls, pose: Pose, in_world: ArrayLike) -> Eye:
        in_device, leaf = pose.in_device(in_world), pose.device_from_leaf
        return cls(vector(in_device), vector((in_device - leaf[:3, 3]) @ leaf[:3, :3]))

    @property
    def is_nearer_still_half(self) -> bool:
        # The plane that bisects the fold separates the halves. On the still half's side of it the eye is farther along
        # that half and lower over it than it is for the leaf; one difference vanishes when flat, the other when closed.
        return self.still[0] - self.still[2] > self.leaf[0] - self.leaf[2]

    @property
    def hinge_walls_seen(self) -> int:
        return (self.still[0] < 0) + (self.leaf[0] < 0)


def back_to_front(parts: Parts, eye: Eye) -> list[Part]:
    still = _still_half(parts, eye.still)
    leaf: list[Part] = [parts.leaf, *[parts.cover_panel, parts.cover_camera] * (eye.leaf[2] < -parts.device.thickness)]
    far, near = (leaf, still) if eye.is_nearer_still_half else (still, leaf)
    far_z, near_z = (eye.leaf[2], eye.still[2]) if eye.is_nearer_still_half else (eye.still[2], eye.leaf[2])

    inner: list[Part] = [*[parts.still_panel] * (eye.still[2] > 0), *[parts.leaf_panel] * (eye.leaf[2] > 0), parts.bend]
    inner += parts.inner_cameras * (eye.still[2] > 0)
    if near_z > 0:
        layers = [far, near + inner]
    else:
        inner.append(parts.bend_back)
        layers = [far + inner if far_z > 0 else inner + far, near]
    # The spine fills the wedge behind the hinge: it comes after each half whose hinge wall the eye sees.
    layers.insert(eye.hinge_walls_seen, [parts.spine])
    layers.insert(int(not eye.hinge_walls_seen), [*parts.hinge_caps])  # from inside they hide the spine
    return [parts.hinge_core, *(part for layer in layers for part in layer)]


def _still_half(parts: Parts, eye: Vector) -> list[Part]:
    def far_first(slabs: list[Slab]) -> list[Slab]:
        """By the eye's side of the radical axis of the circles round each pair, which passes between them."""
        return sorted(slabs, key=lambda slab: slab.half_size[0] ** 2 - dist(slab.origin[:2], eye[:2]) ** 2)

    def mounted(base: Sequence[Part], fittings: Sequence[Part], seen: bool) -> list[Part]:
        return [*base, *fittings] if seen else [*fittings, *base]

    device, lens_in = parts.device, dict(zip(parts.barrels, parts.lenses, strict=True))
    cameras = [part for barrel in far_first(parts.barrels) for part in (barrel, lens_in[barrel])]
    on_plateau, on_back = ([parts.flash], []) if parts.flash_is_on_plateau else ([], [parts.flash])
    plateau = mounted([parts.plateau, *on_plateau], cameras, eye[2] < -device.thickness - device.plateau_height)
    half = mounted([parts.still], [*on_back, *plateau], eye[2] < -device.thickness)
    half = mounted(half, far_first(parts.top_buttons), eye[1] > device.height / 2)
    return mounted(half, far_first(parts.side_buttons), eye[0] > device.half_width)
