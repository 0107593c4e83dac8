"""A scene with its files opened: the state of each instant, and the textures to draw it with."""

from dataclasses import replace
from functools import cached_property
from math import ceil

import numpy as np

from duofold.effect.parameters import effect_at
from duofold.graphics.frame_state import FrameState
from duofold.graphics.renderer import Sample
from duofold.graphics.textures import TRANSPARENT, Background
from duofold.media.inputs.background import background_image
from duofold.media.inputs.sources import Displays
from duofold.model.visibility import Eye
from duofold.playback.textures import DisplayTexture
from duofold.scene.camera_path import CameraPath
from duofold.scene.fields import Stage
from duofold.scene.finishes import finish_of
from duofold.scene.lighting import WIDEST_APERTURE, sweep_at
from duofold.scene.scene import Scene
from duofold.scene.timeline import Moment, Timeline
from duofold.scene.values import colours

SHUTTER = 0.5  # of a frame's length, with motion blur
BLUR_STEP_PX = 1.0  # the most that any part moves between two samples of an exposure
MOST_BLUR_SAMPLES = 48
_KEPT_STATES = 1024

Exposure = tuple[Sample["PreparedScene"], ...]


class PreparedScene:
    """Nothing here needs a driver until it is drawn, so the browser player starts here too.

    Whatever `previous` has made is kept if it would be the same.
    """

    def __init__(self, scene: Scene, displays: Displays, previous: "PreparedScene | None" = None) -> None:
        self.scene, self.displays, self.device = scene, displays, displays.device
        self.timeline = Timeline(scene, displays.duration_s)
        self.camera_path = CameraPath(scene, self.device, self.timeline)
        self.own_cover = displays.cover is not None and not displays.cover_shares_plane
        self._states: dict[Moment, FrameState] = {}
        keeps_background = previous and previous.scene.only(Stage.BACKGROUND) == scene.only(Stage.BACKGROUND)
        self.background: Background = previous.background if previous and keeps_background else _background(scene)
        self.pixels_per_mm = self.camera_path.pixels_per_mm(scene.size)
        if previous and previous.displays is displays and previous.pixels_per_mm == self.pixels_per_mm:
            self.pyramids = previous.pyramids

    @cached_property
    def pyramids(self) -> tuple[DisplayTexture, DisplayTexture]:
        return self.pyramids_for(self.pixels_per_mm)

    def pyramids_for(self, pixels_per_mm: float) -> tuple[DisplayTexture, DisplayTexture]:
        """The inner display's and the cover's, which may be the same."""
        device, cover = self.device, self.displays.cover
        inner = DisplayTexture(self.displays.inner, device, device.inner, pixels_per_mm)
        shape = device.cover if self.own_cover else device.inner
        return inner, DisplayTexture(cover, device, shape, pixels_per_mm) if cover else inner

    def state(self, moment: Moment, time_s: float = 0.0) -> FrameState:
        """The device at `moment`, with the pictures as they are at `time_s`."""
        state, played_s = self._at_moment(moment), min(time_s, self.displays.duration_s)
        (*_, over_still), (*_, over_leaf) = state.eye
        seen = over_still > 0 or over_leaf > 0, over_leaf < -self.device.thickness
        moving = self.displays.inner.moving, (self.displays.cover or self.displays.inner).moving
        times = tuple(played_s if all(both) else None for both in zip(seen, moving, strict=True))
        return replace(state, time_s=time_s, picture_times=times)

    def exposure(self, time_s: float) -> Exposure:
        """One sample, or with motion blur enough of them that no steps show."""
        count, shutter_s = 1, SHUTTER / self.scene.fps
        if self.scene.motion_blur:
            ends = [self._at_moment(self.timeline.at(time_s + side * shutter_s)) for side in (-0.5, 0, 0.5)]
            places = [end.camera.pixels(np.concatenate(end.pose.bounds[:2]), self.scene.size) for end in ends]
            travel = np.linalg.norm(np.diff(places, axis=0), axis=2).sum(axis=0).max()
            count = max(ceil(min(MOST_BLUR_SAMPLES, travel / BLUR_STEP_PX)), 1)
        # Sorted, an exposure is the same whichever way the motion runs.
        moments = sorted(self.timeline.at(time_s + ((i + 0.5) / count - 0.5) * shutter_s) for i in range(count))
        return tuple(Sample(self.state(moment, time_s), self, 1 / count) for moment in moments)

    def _at_moment(self, moment: Moment) -> FrameState:
        """The scheduler asks for each state twice, and a hold asks for one many times."""
        if len(self._states) > _KEPT_STATES:
            self._states.clear()
        if moment not in self._states:
            self._states[moment] = self._state_of(moment)
        return self._states[moment]

    def _state_of(self, moment: Moment) -> FrameState:
        scene, pose, camera = self.scene, self.camera_path.pose(moment), self.camera_path.camera(moment)
        eye = Eye.at(pose, camera.eye)
        effect = effect_at(scene, pose, eye, own_cover=self.own_cover)
        progress = 1 - moment.fold_deg / 180 if self.camera_path.follows_fold else moment.progress
        return FrameState(
            0,
            pose,
            camera,
            eye,
            effect,
            finish_of(scene.finish),
            scene.shadow,
            self.background.light,
            (),
            mirror_floor=scene.floor == "mirror",
            sweep=sweep_at(scene, progress),
            aperture=WIDEST_APERTURE * scene.depth_of_field,
        )


def _background(scene: Scene) -> Background:
    if scene.transparent:
        return TRANSPARENT
    if (picture := background_image(scene)) is not None:
        return Background(picture)
    red, green, blue = colours(str(scene.background))[0]
    return Background((red / 255, green / 255, blue / 255, 1.0))
