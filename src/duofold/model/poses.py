"""How the device rests on the floor for each `--pose`. The world's y axis points up."""

from typing import NamedTuple

from duofold.scene.scene import Scene


class Stance(NamedTuple):
    """The device is yawed about its hinge, rolled about z, then pitched about x; all angles in degrees.

    `inner_turns` and `cover_turns` are the anticlockwise quarter turns (`numpy.rot90`) that take a picture as the
    viewer should see it into the display's own axes. A pose is filmed from `azimuth` and `elevation`.
    """

    fold: float
    yaw: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    inner_turns: int = 0
    cover_turns: int = 0
    azimuth: float = 0.0
    elevation: float = 0.0


STANDING = Stance(0)
STANCES = {
    "closed": Stance(180, azimuth=-16, elevation=6),
    "open": Stance(0, azimuth=-14, elevation=6),
    "book": Stance(56, yaw=-28, azimuth=-12, elevation=10),
    "laptop": Stance(70, roll=-90, pitch=-90, inner_turns=1, cover_turns=1, azimuth=-24, elevation=24),
    "tent": Stance(125, yaw=27.5, roll=-90, inner_turns=1, cover_turns=1, azimuth=-28, elevation=14),
    "portrait": Stance(0, roll=-90, inner_turns=1, cover_turns=1, azimuth=-14, elevation=6),
}


def stance_of(scene: Scene) -> Stance:
    return STANCES[scene.pose] if scene.pose else STANDING
