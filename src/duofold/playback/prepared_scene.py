"""A scene with its files opened: the state of each instant, and the textures to draw it with."""

from dataclasses import replace
from functools import cached_property
from math import radians, sin
from typing import NamedTuple

from duofold.effect.parameters import effect_at, off_axis_mapping
from duofold.graphics.frame_state import FrameState
from duofold.graphics.overlays import Overlay
from duofold.graphics.renderer import Sample
from duofold.graphics.textures import TRANSPARENT, Background, Colour
from duofold.media.displays import Displays
from duofold.media.inputs.background import background_image
from duofold.model.camera import Camera
from duofold.model.curve import smoothstep
from duofold.model.poses import Pose
from duofold.model.visibility import Eye
from duofold.pixels import Pixels
from duofold.playback.demand import is_in_sight
from duofold.playback.motion_blur import exposed
from duofold.playback.play_range import PlayRanges, play_ranges
from duofold.playback.textures import DisplayTexture
from duofold.playback.titles import Cue, Titles
from duofold.playback.zoom import close_up_of
from duofold.scene.camera_path import CameraPath
from duofold.scene.fields import Stage
from duofold.scene.finishes import finish_of
from duofold.scene.layout import layout_of
from duofold.scene.lighting import WIDEST_APERTURE, sweep_at
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Rest, Timeline
from duofold.scene.values import colours

_KEPT_STATES = 1024
_LIFTED = 0.05  # sin θ; from here a close-up's pictures are fixed to the displays, so that it is never blurred

Exposure = tuple[Sample["PreparedScene"], ...]


class View(NamedTuple):
    """What a transition eases from one shot into the next. A view from off the axis may need more `surface_mapping`."""

    pose: Pose
    camera: Camera
    surface_mapping: float
    sweep: float

    def toward(self, other: View, share: float, size: tuple[int, int]) -> View:
        """Flat or shut, both mappings show the same, so such a view takes the other's and no blur flashes by."""
        start, end = (
            max(self.surface_mapping, other.surface_mapping) if view.pose.fold_deg % 180 == 0 else view.surface_mapping
            for view in (self, other)
        )
        mapping = start + (end - start) * share
        return View(
            self.pose.toward(other.pose, share), self.camera.toward(other.camera, share, size), mapping, other.sweep
        )


class PreparedScene:
    """One shot. Nothing here needs a driver until it is drawn, so the browser player starts here too.

    Whatever `previous` has made is kept if it would be the same. The `carried` recordings play on from the last shot.
    """

    def __init__(
        self,
        scene: Scene,
        displays: Displays,
        previous: PreparedScene | None = None,
        *,
        rest: Rest | None = None,
        carried: PlayRanges = (None, None),
    ) -> None:
        self.scene, self.displays, self.device = scene, displays, displays.device
        own = play_ranges(scene, displays, Timeline(scene, rest=rest))
        self.play_ranges = carried[0] or own[0], carried[1] or own[1]
        ends = [new.end_s for new, old in zip(own, carried, strict=True) if new and not old]
        self.timeline = Timeline(scene, max(ends, default=0.0), rest)
        close_up = close_up_of(scene, self.device, displays, self.timeline.end.fold_deg)
        self.camera_path = CameraPath(scene, self.device, self.timeline, close_up)
        self._states: dict[Moment, FrameState] = {}

        def kept(stages: Stage) -> PreparedScene | None:
            return previous if previous and previous.scene.only(stages) == scene.only(stages) else None

        self.background: Background = same.background if (same := kept(Stage.BACKGROUND)) else _background(scene)
        layout = layout_of(scene) if scene.has_text else None
        same = kept(Stage.BACKGROUND | Stage.TEXT)
        self.titles: Titles | None = same.titles if same else layout and Titles(scene, layout, self.background)
        if previous and previous.displays is displays:
            self.pyramids = previous.pyramids

    @cached_property
    def pyramids(self) -> tuple[DisplayTexture, DisplayTexture]:
        """The inner display's and the cover's, which may be the same."""
        device, cover = self.device, self.displays.cover
        inner = DisplayTexture(self.displays.inner, device, device.inner)
        shape = device.cover if self.displays.has_own_cover else device.inner
        return inner, DisplayTexture(cover, device, shape) if cover else inner

    def release(self, other: PreparedScene) -> None:
        """Free the memory of all that `other` does not share. It loads again if it is drawn."""
        self._states.clear()
        for mine, others in ((self.background, other.background), (self.titles, other.titles)):
            if mine and mine is not others:
                mine.release()
        if self.displays is not other.displays:
            for texture in self.pyramids:
                texture.release()

    def exposure(self, time_s: float) -> Exposure:
        """The frame at `time_s`, where this scene is the whole film."""
        return exposed(lambda at_s, _: (Sample(self.state(self.timeline.at(at_s), time_s), self),), time_s, self.scene)

    def state(self, moment: Moment, time_s: float = 0.0) -> FrameState:
        """The device at `moment`, with the pictures as they are at `time_s`, and all of the text."""
        if len(self._states) > _KEPT_STATES:
            self._states.clear()
        if moment not in self._states:  # the scheduler asks for each state twice, and a hold asks for one many times
            self._states[moment] = self._still_state(self.view(moment))
        return self._timed(self._states[moment], time_s, self.titles.overlays(time_s, Cue()) if self.titles else ())

    def view(self, moment: Moment) -> View:
        scene, pose = self.scene, self.camera_path.pose(moment)
        is_mapped = scene.projection == "surface" or scene.pose is not None
        mapping = (
            1.0 if is_mapped else moment.zoom * smoothstep(0, _LIFTED, sin(radians(self.timeline.end.fold_deg)) - 1e-9)
        )
        progress = 1 - moment.fold_deg / 180 if self.camera_path.follows_fold else moment.progress
        return View(pose, self.camera_path.camera(moment), mapping, sweep_at(scene, progress))

    def state_of(self, view: View, time_s: float, overlays: tuple[Overlay, ...]) -> FrameState:
        return self._timed(self._still_state(view), time_s, overlays)

    def _timed(self, state: FrameState, time_s: float, overlays: tuple[Overlay, ...]) -> FrameState:
        times = tuple(
            played.time_in_recording(time_s) if played and is_in_sight(state, display) else None
            for display, played in enumerate(self.play_ranges)
        )
        return replace(state, time_s=time_s, picture_times=times, overlays=overlays)

    def _still_state(self, view: View) -> FrameState:
        scene, (pose, camera, mapping, sweep) = self.scene, view
        eye = Eye.at(pose, camera.eye)
        mapping = max(mapping, off_axis_mapping(self.device, eye.still, Eye.at(pose, camera.target).still))
        return FrameState(
            time_s=0.0,
            pose=pose,
            camera=camera,
            eye=eye,
            effect=effect_at(scene, pose, eye, mapping, own_cover=self.displays.has_own_cover),
            finish=finish_of(scene.finish),
            shadow=scene.shadow,
            background_light=self.background.light,
            picture_times=(),
            mirror_floor=scene.floor == "mirror",
            sweep=sweep,
            aperture=WIDEST_APERTURE * scene.depth_of_field,
            shows_device=scene.place != "none",
        )


def _background(scene: Scene) -> Background:
    def fill() -> Colour | Pixels:
        if (picture := background_image(scene)) is not None:
            return picture
        red, green, blue = colours(str(scene.background))[0]
        return red / 255, green / 255, blue / 255, 1.0

    return TRANSPARENT if scene.transparent else Background(fill)
