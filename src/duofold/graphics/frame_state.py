"""Everything that decides what one instant of a film looks like."""

from dataclasses import dataclass, field

from duofold.effect.parameters import Effect
from duofold.graphics.overlays import Overlay
from duofold.model.camera import Camera
from duofold.model.device import Finish
from duofold.model.poses import Pose
from duofold.model.visibility import Eye


@dataclass(frozen=True)
class FrameState:
    """Equal states of one scene are equal frames, on a canvas of any one size. The bounds are `pose.bounds`."""

    time_s: float = field(compare=False)
    pose: Pose
    camera: Camera
    eye: Eye = field(compare=False)  # follows from those two
    effect: Effect
    finish: Finish
    shadow: bool
    background_light: float  # the background's mean linear brightness, which the metal reflects
    picture_times: tuple[float | None, ...]  # in the inner recording and the cover's; None if still or out of sight
    mirror_floor: bool = False
    sweep: float = -1.0  # the sweeping light crosses the device from −1 to 1
    aperture: float = 0.0  # the angle that the lens spans, seen from the camera's target
    shows_device: bool = True
    overlays: tuple[Overlay, ...] = ()

    @property
    def shows_reflection(self) -> bool:
        return self.mirror_floor and self.shows_device and self.camera.eye[1] > self.pose.bounds.shadow[0, 1]
