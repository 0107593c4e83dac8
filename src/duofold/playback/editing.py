"""What a film of shots shows at each instant: the shot's own view and text, its drift, and the transition into it."""

from collections.abc import Hashable
from dataclasses import replace
from math import exp, inf

from duofold.graphics.overlays import Overlay
from duofold.graphics.renderer import Sample
from duofold.model.camera import orbit, vector
from duofold.model.curve import smoothstep
from duofold.playback.motion_blur import exposed
from duofold.playback.prepared_film import TRANSITIONS_S, PreparedFilm, PreparedShot
from duofold.playback.prepared_scene import Exposure, PreparedScene, View
from duofold.playback.titles import EASE_OUT_S, Cue
from duofold.scene.layout import layout_of

DRIFT_ZOOM = 0.035  # the most that a resting shot pushes in
DRIFT_TURN_DEG = 2.5
DRIFT_S = 3.5  # a shorter rest drifts less
_DRIFT_EASE_S = 0.4  # for the drift to gather speed after a motion
_DISSOLVE = (1 / 3, 2 / 3)  # the part of a move in which whatever else differs dissolves
_TEXT_WAITS = 0.8  # the share of a transition that passes before text enters, so that the device has made room
_TEXT_DELAY_S = 0.15
_NOT_IN_MOTION = {"title", "subtitle", "logo", "font", "text_colour", "finish", "music"}


class Edit:
    """A scene without shots neither drifts nor eases its text."""

    def __init__(self, film: PreparedFilm) -> None:
        self.film, shots = film, film.shots
        self._cues = [self._cue(index) for index in range(len(shots))]
        self._drifts: list[tuple[float, float]] = []  # from and to
        for last, shot in zip([None, *shots], shots, strict=False):
            # A shot that carries on from a drift goes back the way that the last one came.
            returns = last and shot.shot.keeps_view and shot.prepared.scene.zoom == last.prepared.scene.zoom
            reached = self._drifts[-1][1] if returns else 0.0
            self._drifts.append((reached, 0.0) if reached else (0.0, min(_resting_s(shot) / DRIFT_S, 1.0)))

    def exposure(self, time_s: float) -> Exposure:
        prepared = self.film.shots[self.film.index_at(time_s)].prepared
        return exposed(self.instant, time_s, prepared.scene) if self.film.scene.shots else prepared.exposure(time_s)

    def sharp_exposure(self, time_s: float) -> Exposure:
        """Without motion blur: one sample, or the two of a dissolve."""
        if self.film.scene.shots:
            return self.instant(time_s, time_s)
        prepared = self.film.shots[0].prepared
        return (Sample(prepared.state(prepared.timeline.at(time_s), time_s), prepared),)

    def rest_s(self, index: int) -> float:
        """When a shot shows best: as late as it can be before its text leaves, or a loop starts back."""
        shot = self.film.shots[index]
        timeline, scene = shot.prepared.timeline, self.film.scene
        if not scene.shots:
            return (timeline.length_s + timeline.start_s) / 2 if scene.loop else timeline.length_s
        leaves_s = TRANSITIONS_S["fade"] if scene.loop and shot is self.film.shots[-1] else EASE_OUT_S
        return shot.end_s - min(leaves_s, timeline.length_s / 4)

    def inputs_of(self, index: int) -> Hashable:
        """All that decides a shot's states by its own clock, but for its finish and what its layers hold."""
        _, prepared, _, *transition = self.film.shots[index]
        scene, timeline = prepared.scene, prepared.timeline
        options = tuple(option for option in scene if option[0] not in _NOT_IN_MOTION)
        own = options, layout_of(scene), prepared.device, timeline.rest, timeline.length_s
        return *own, *transition, self._cues[index], self._drifts[index], bool(self.film.scene.shots)

    def instant(self, time_s: float, shown_s: float) -> Exposure:
        """The device and camera at `time_s`, with the shot, its pictures and its text as they are at `shown_s`."""
        film, index = self.film, self.film.index_at(shown_s)
        shot, view = film.shots[index], self._view(index, time_s)
        if shown_s < shot.start_s + shot.transition_s:
            share, before = (shown_s - shot.start_s) / shot.transition_s, self._view(index - 1, time_s)
            weight = smoothstep(0, 1, share)
            if shot.transition == "move":
                eased = _smootherstep((time_s - shot.start_s) / shot.transition_s)
                view = before = before.toward(view, eased, film.scene.size)
                weight = smoothstep(*_DISSOLVE, share)
            return _mixed(self._sample(index - 1, before, shown_s), self._sample(index, view, shown_s), weight)
        sample = self._sample(index, view, shown_s)
        fade_s = min(TRANSITIONS_S["fade"], (shot.end_s - shot.start_s) / 2)
        if film.scene.loop and (weight := smoothstep(film.length_s - fade_s, film.length_s, shown_s)):
            return _mixed(sample, self._sample(0, self._view(0, 0.0), 0.0), weight)
        return (sample,)

    def _sample(self, index: int, view: View, time_s: float) -> Sample[PreparedScene]:
        shot = self.film.shots[index]
        state = shot.prepared.state_of(view, time_s - shot.start_s, self._overlays(index, time_s - shot.start_s))
        return Sample(state, shot.prepared)

    def _view(self, index: int, time_s: float) -> View:
        shot = self.film.shots[index]
        prepared, own_s = shot.prepared, time_s - shot.start_s
        view, drift = prepared.view(moment := prepared.timeline.at(own_s)), self._drift(index, own_s)
        if not drift:
            return view
        camera, (azimuth, elevation) = view.camera, view.camera.angles_deg
        if turn := DRIFT_TURN_DEG * drift * (1 - moment.zoom):  # a close-up stays square on
            camera = replace(camera, eye=vector(orbit(camera.target, camera.distance, azimuth + turn, elevation)))
        return view._replace(camera=camera.magnified(exp(DRIFT_ZOOM * drift)))

    def _drift(self, index: int, time_s: float) -> float:
        """About 0 to 1. It runs on past the shot's end, so that a transition picks it up in motion."""
        shot, (start, end) = self.film.shots[index], self._drifts[index]
        resting_s = _resting_s(shot)
        rested_s = max(time_s - (shot.end_s - shot.start_s - resting_s), 0.0)
        ease_s = 0.0 if shot.shot.rests else _DRIFT_EASE_S
        share = rested_s**2 / (rested_s + ease_s) * (resting_s + ease_s) / resting_s**2 if rested_s * resting_s else 0.0
        return start + (end - start) * share

    def _overlays(self, index: int, time_s: float) -> tuple[Overlay, ...]:
        prepared = self.film.shots[index].prepared
        # With no device, the text itself drifts.
        scale = exp(DRIFT_ZOOM * (time_s / prepared.timeline.length_s - 1)) if prepared.scene.place == "none" else 1.0
        return prepared.titles.overlays(time_s, self._cues[index], scale) if prepared.titles else ()

    def _cue(self, index: int) -> Cue:
        """Text that the next shot shares stays on, and text leaves with a fade rather than before it."""
        shots = self.film.shots
        shot, following = shots[index], shots[index + 1] if index + 1 < len(shots) else None
        titles, length_s = shot.prepared.titles, shot.end_s - shot.start_s
        is_on = index and titles is shots[index - 1].prepared.titles
        stays = not following or following.transition == "fade" or titles is following.prepared.titles
        enters_s = max(_TEXT_WAITS * shot.transition_s, min(_TEXT_DELAY_S, length_s / 8))
        return Cue(-inf if is_on else enters_s, inf if stays else length_s, max(1.0, 2 / length_s))


def _resting_s(shot: PreparedShot) -> float:
    timeline = shot.prepared.timeline
    return timeline.length_s if timeline.rest else max(timeline.length_s - timeline.settles_s, 0.0)


def _mixed(first: Sample[PreparedScene], second: Sample[PreparedScene], share: float) -> Exposure:
    """A dissolve is a weighted mean of two frames. Often they are the same, and one is drawn."""
    one, other = first.textures, second.textures
    are_equal = first.state == second.state and (one.displays, one.background) == (other.displays, other.background)
    if are_equal or share in (0, 1):
        return (second if share else first,)
    return first._replace(weight=1 - share), second._replace(weight=share)


def _smootherstep(x: float) -> float:
    """It starts and ends with no acceleration."""
    x = min(max(x, 0.0), 1.0)
    return x**3 * (10 + x * (6 * x - 15))
