"""From a moment to all that a host needs to draw it: the `Pose` block, and the parts in order with their programs."""

from collections.abc import Sequence
from functools import lru_cache
from math import acos, copysign, degrees, hypot, radians, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duofold.effect import parameters as looks
from duofold.effect.pyramid import EVERYTHING, Demand
from duofold.graphics.glsl import PROGRAMS, Block
from duofold.model.bounds import stage_at
from duofold.model.camera import Camera
from duofold.model.camera_path import Shot
from duofold.model.curve import Floats, smoothstep
from duofold.model.device import DUO
from duofold.model.hinge import device_from_leaf, device_from_spine
from duofold.model.parts import LENSES, SLABS
from duofold.model.timeline import Moment
from duofold.model.visibility import View, back_to_front

POSE = Block("pose.glsl", "Pose")
SHARED_WITHIN_DEG = 20.0  # of +z, the eye sees the shared projection exactly
GLUED_BEYOND_DEG = 45.0
FOCUS_SLIDE = 80.0  # within this of the leaf's midplane, the focus plane slides onto the face that the eye sees
GLARE = 0.11  # the brightest reflection, at the free edge
SHARP_FROM = 0.9  # of the scale that a stack was made for; below it, level 0 alone would alias
_FAR = 1e6
_IDENTITY = np.eye(4)


class Draw(NamedTuple):
    """One of `glsl.PROGRAMS` on one of the kit's parts."""

    program: str
    part: str


class Pose(NamedTuple):
    """A frame, for a canvas of any size. Blocks of neighbouring poses can be interpolated linearly.

    `outline` (n, 3) holds the device's corners and then its shadow's, in the world's axes.
    """

    block: NDArray[np.float32]
    draws: tuple[Draw, ...]
    camera: Camera
    outline: Floats

    def read(self, field: str) -> NDArray[np.float32]:
        return self.block[POSE.fields[field]]


class Poser:
    """Poses for a shot. With `own_cover`, the cover's picture has the cover's shape and follows its hinge edge.

    With `split`, the cores of faces and the straight runs of rims have cheaper programs. A browser does without, since
    compiling those would cost its first frame more than they save.
    """

    def __init__(self, shot: Shot, *, own_cover: bool, ground_light: float, split: bool = True) -> None:
        self.shot, self.scene, self.own_cover, self._split = shot, shot.scene, own_cover, split
        world_from_device = np.eye(4)
        world_from_device[:3, :3] = shot.world_from_device
        self._fixed = {
            "worldFromDevice": world_from_device.T.ravel(),
            "blackEdges": self.scene.edges == "black",
            "blurExponent": self.scene.blur_exponent,
            "coverWindow": (0.0, 1.0) if own_cover else looks.cover_window(self.scene.chosen_look),
            "groundLight": ground_light,
            "runsApart": split,
        }
        self._largest_scale = shot.pixels_per_mm(self.scene.size)

    def pose(self, moment: Moment) -> Pose:
        scene, theta = self.scene, radians(moment.fold_deg)
        camera, stage = self.shot.camera(moment), stage_at(self.shot.world_from_device, theta)
        right, up, forward = camera.axes @ self.shot.world_from_device
        leaf = device_from_leaf(theta)
        eye = (camera.eye @ self.shot.world_from_device).tolist()
        in_leaf = ((eye - leaf[:3, 3]) @ leaf[:3, :3]).tolist()

        view, glue = View(eye, in_leaf, theta), self._glue(eye)
        shared, lift = 1 - glue, round(sin(theta), 12)
        tone, sigma = shared * scene.tone, shared * scene.blur * scene.blur_strength * lift
        plane = looks.picture_plane(scene.chosen_look, theta, scene.picture_rise)
        rect = cover_rect = (plane.left, plane.height / 2, plane.width, plane.height)
        if self.own_cover:
            left = _shadow_x(eye, leaf @ (DUO.cover_start, 0, -DUO.thickness, 1), plane.z)
            cover_rect = (left, plane.height / 2, plane.height * DUO.cover.aspect, plane.height)
        height = in_leaf[2] + DUO.thickness / 2
        slide = 1 - smoothstep(0, FOCUS_SLIDE, abs(height))

        block = POSE.pack(
            **self._fixed,
            deviceFromMount=np.concatenate([_IDENTITY, leaf.T, device_from_spine(theta).T]).ravel(),
            eye=eye,
            theta=theta,
            right=right,
            up=up,
            forward=forward,
            frameWidth=camera.frame[0],
            frameHeight=camera.frame[1],
            pictureZ=plane.z,
            pictureRect=rect + cover_rect,
            pictureBounds=looks.original_bounds(theta) if scene.chosen_look == "original" else (-_FAR, _FAR),
            glue=glue,
            eyeInLeaf=in_leaf,
            focusZ=DUO.thickness / 2 * (copysign(slide, height) - 1),
            gain=(1 - tone * (1 - looks.inner_gain(scene, theta)), 1 - tone * scene.cover_dim * lift**2),
            blurSigma=sigma,
            leafDim=tone * scene.leaf_dim * lift,
            fade=tone * scene.fade * smoothstep(0, 0.6, lift),
            shadowRect=stage.shadow[[0, 0, 3, 3], [0, 2, 0, 2]],
            floorY=stage.shadow[0, 1],
            glare=shared * scene.glare * GLARE * smoothstep(0, 0.45, lift),
            hiddenTo=_hidden_to(view, leaf),
            facesFrom=DUO.bend_length / 2 - 0.2 if view.level else DUO.inner_lip,
        )

        small = camera.focal_px(scene.size) < SHARP_FROM * self._largest_scale * -float(forward @ eye)
        still = "glued" if glue else "blurred" if small else "sharp"
        moving = still
        if lift and not glue:
            moving = "leaf" if still == "sharp" and scene.blur_exponent == 3 else "blurred"
        draws = _draws(tuple(back_to_front(view)), still, moving, in_leaf[2] > 0, self._split)
        if scene.shadow:
            draws = (Draw("shadow", "square"), *draws)
        outline = np.concatenate([stage.corners, stage.shadow])
        return Pose(block, draws, camera, outline)

    def _glue(self, eye: list[float]) -> float:
        if self.scene.projection == "surface" or self.scene.pose or eye[2] <= DUO.closed_front_z:
            return 1.0
        return smoothstep(SHARED_WITHIN_DEG, GLUED_BEYOND_DEG, degrees(acos(eye[2] / hypot(*eye))))


@lru_cache(maxsize=64)
def _draws(parts: tuple[str, ...], still: str, moving: str, sees_inside: bool, split: bool) -> tuple[Draw, ...]:
    """`still` and `moving` are the programs for the displays. `sees_inside` is whether the leaf's inner face shows."""
    bend = moving if sees_inside else still
    faces = {"still face": still, "leaf face": moving, "cover face": moving, "bend": bend, "bend back": still}
    draws = []
    for part in parts:
        program = faces.get(part, "lens" if part in LENSES else "slab")
        if split and f"{program} core" in PROGRAMS and (part.endswith("face") or (part == "bend" and sees_inside)):
            draws += [Draw(program, f"{part} edge"), Draw(f"{program} core", f"{part} core")]
        elif split and program == "slab" and any(SLABS[part.removesuffix(" hinge")].has_runs):
            draws += [Draw(program, part), Draw("run", part)]
        else:
            draws.append(Draw(program, part))
    return tuple(draws)


def demand_of(pose: Pose, display: int) -> Demand:
    """What `pose` reads of a display's blur stack: only what lies behind the leaf, and only so blurred."""
    if Draw("sharp", "still face edge") not in pose.draws:
        return EVERYTHING
    sigma, exponent, focus_z = (float(pose.read(name)[0]) for name in ("blurSigma", "blurExponent", "focusZ"))
    eye, z = pose.read("eye").tolist(), float(pose.read("pictureZ")[0])
    leaf, (left, _, width, _) = (
        pose.read("deviceFromMount")[16:32].astype(float).reshape(4, 4).T,
        pose.read("pictureRect")[4 * display :][:4],
    )

    def span(reach: float, depths: tuple[float, ...]) -> tuple[float, float]:
        xs = [_shadow_x(eye, leaf @ (x, 0, depth, 1), z) for x in (0, reach * DUO.half_width) for depth in depths]
        return float((min(xs) - 1 - left) / width), float((max(xs) + 1 - left) / width)

    behind = span(1.0, (0.0, -DUO.thickness))
    return Demand(sigma, behind, span((2 / sigma) ** (1 / exponent), (focus_z,)) if sigma > 2 else behind)


def _shadow_x(eye: Sequence[float], point: Floats, z: float) -> float:
    """The x at which the eye sees `point` against the plane at `z`."""
    return float(eye[0] + (point[0] - eye[0]) * (eye[2] - z) / max(eye[2] - point[2], 1.0))


def _hidden_to(view: View, device_from_leaf: Floats) -> float:
    """How much of the still half lies wholly behind the leaf, and so need not be drawn."""
    before_corner = DUO.half_width - DUO.corner_radius
    if not view.level or view.leaf[2] > 0 or view.still[0] < 0 or view.still[2] < 1.5 * DUO.half_width:
        return 0.0
    hidden = min(_shadow_x(view.still, device_from_leaf @ (before_corner, 0, 0, 1), 0.0), before_corner)
    return hidden if hidden > 2 * DUO.bend_length else 0.0
