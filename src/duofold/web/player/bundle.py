"""The player bundle: a configuration for each setting of the switches, and the parts that those refer to."""

from collections.abc import Collection, Hashable
from functools import partial
from itertools import product
from typing import Any

from duofold.errors import DuofoldError
from duofold.playback.editing import Edit
from duofold.playback.prepared_film import KEPT_SHOTS, PreparedFilm
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.soundtrack import sound_clips
from duofold.scene.fields import Stage
from duofold.scene.layout import layout_of
from duofold.scene.scene import Scene
from duofold.scene.timeline import Timeline
from duofold.web.player.layers import canvas_background, element_background, layer_images, layers_of
from duofold.web.player.parts import Parts
from duofold.web.player.pictures import Pictures, VideoAddress
from duofold.web.player.resources import Models
from duofold.web.player.tables import clock_table, fold_table, progress_table
from duofold.web.player.tracks import film_clock, inputs_of_tracks, tracks_of
lazy from duofold.web.player.sound import encode_sound

SWITCHES: dict[str, dict[str, dict[str, Any]]] = {
    "projection": {name: {"projection": name} for name in ("shared", "surface")},
    "focus": {"travel": {"blur": True}, "off": {"blur": False}},
    "tone": {"fold": {"tone": True}, "off": {"tone": False}},
    "motion": {name: {"motion": name} for name in ("slow", "natural")},
    "camera": {name: {"camera": name} for name in ("calibrated", "telephoto")},
    "ui": {"app": {"look": "app"}},
}


def has_fixed_shape(scene: Scene) -> bool:
    """Whether it is laid out for its canvas's shape. Any other scene is framed for the element's."""
    return bool(scene.shots or scene.zoom or layout_of(scene))


def is_timed(scene: Scene) -> bool:
    """Whether only the time says what it shows. A still of a fixed shape is framed for its one angle."""
    return bool(scene.shots or scene.zoom or (layout_of(scene) and scene.fold is not None))


def build_bundle(film: PreparedFilm) -> dict[str, Any]:
    """The bundle of a page. A film of shots has no switches."""
    bundler = _Bundler(film, parts := Parts(), Pictures(parts, film.frame_times()[0]))
    if film.scene.shots:
        return bundler.bundle({"": bundler.configuration(film)})
    own_look, still_fold = film.scene.chosen_look, film.scene.fold if is_timed(film.scene) else None
    scene = film.scene.but(time=None, look=own_look, fold=still_fold)
    switches, settings = _switches(scene)
    # The look decides how the pictures are opened. Each configuration takes them over from the last one of its look.
    configurations, latest = {}, {own_look: film}
    for numbers in product(*(range(len(changes)) for changes in settings)):
        chosen = [changes[number] for changes, number in zip(settings, numbers, strict=True)]
        switched = scene.overridden(**{name: value for change in chosen for name, value in change.items()})
        if switched.pose or switched.projection == "surface":  # such pictures are sharp and undimmed in any case
            switched = switched.but(projection="surface", blur=True, tone=True)
        look = switched.chosen_look
        latest[look] = PreparedFilm(
            switched.but(look=film.scene.look) if look == own_look else switched, latest.get(look)
        )
        configurations["".join(map(str, numbers))] = bundler.configuration(latest[look])
    for last in latest.values():
        last.close(keeping=film)
    return bundler.bundle(configurations) | {"switches": switches}


def preview_bundle(
    film: PreparedFilm, cached: Collection[str], video_address: VideoAddress, time_s: float = 0.0
) -> dict[str, Any]:
    """One configuration. The parts whose keys are in `cached` are not built, and are left as None."""
    bundler = _Bundler(film, parts := Parts(cached), Pictures(parts, time_s, video_address), is_draft=True)
    return bundler.bundle({"": bundler.configuration(film)})


class _Bundler:
    """Builds configurations of `film`. The parts that two of them have in common are built once."""

    def __init__(self, film: PreparedFilm, parts: Parts, pictures: Pictures, *, is_draft: bool = False) -> None:
        self._film, self._parts, self._pictures, self._is_draft = film, parts, pictures, is_draft
        self._models = Models.of(shot.prepared for shot in film.shots)

    def bundle(self, configurations: dict[str, Any]) -> dict[str, Any]:
        film, first, add = self._film, self._film.shots[0].prepared, self._parts.add
        is_fixed, clips = has_fixed_shape(film.scene), sound_clips(film)
        background = ("element", first.scene.only(Stage.BACKGROUND)), partial(element_background, first)
        return {
            "resources": add(self._models, self._models.resources),
            "size": film.scene.size if is_fixed else None,
            "background": None if is_fixed else add(*background),
            "sound": add((clips, film.length_s), self._sound) if clips else None,
            "switches": {},
            "configurations": configurations,
            "parts": self._parts.values,
        }

    def configuration(self, film: PreparedFilm) -> dict[str, Any]:
        edit, shots = Edit(film), []
        for index in range(len(film.shots)):
            shots.append(self._shot(edit, index))
            if index > KEPT_SHOTS:
                film.release(index - 1, keeping=index)
        if not is_timed(film.scene):
            return self._tables(film.shots[0].prepared) | {"shots": shots}
        timelines = tuple((shot.prepared.timeline.rest, _timing(shot.prepared)) for shot in film.shots)
        clock = self._parts.add((timelines, film.scene.loop, bool(film.scene.shots)), partial(film_clock, film))
        return {"clock": clock, "posterTime": edit.rest_s(0), "shots": shots}

    def _shot(self, edit: Edit, index: int) -> dict[str, Any]:
        film, add = edit.film, self._parts.add
        prepared = film.shots[index].prepared
        shot = {
            "start": film.shots[index].start_s,
            "pictures": self._pictures.keys(film, index),
            "playRanges": prepared.play_ranges,
        }
        if is_timed(film.scene):
            build = partial(tracks_of, edit, index, self._models, self._is_draft)
            shot["tracks"] = add(inputs_of_tracks(edit, index, self._models), build)
        if has_fixed_shape(film.scene):
            only, is_clear = prepared.scene.only, film.scene.transparent
            shot["background"] = add((only(Stage.BACKGROUND), is_clear), partial(canvas_background, prepared, is_clear))
            shot["layers"] = add(("layers", only(Stage.BACKGROUND | Stage.TEXT)), partial(layer_images, prepared))
        return shot

    def _tables(self, prepared: PreparedScene) -> dict[str, str]:
        """The clock and the states of a scene that can be held at any angle."""
        scene, add, names = prepared.scene, self._parts.add, self._models.names(prepared)
        drawn: tuple[Hashable, ...] = (scene.only(Stage.CAMERA | Stage.SHADING), prepared.device)
        drawn += (prepared.displays.has_own_cover, scene.chosen_look, prepared.background.light)
        if layout := layout_of(scene):
            drawn += (layout, scene.size, prepared.timeline.fold_range, len(layers_of(prepared)))
        follows_fold, timed = prepared.camera_path.follows_fold, (*drawn, _timing(prepared))
        keys = {
            "clock": add(_timing(prepared), partial(clock_table, prepared.timeline)),
            "byFold": add(("fold", drawn if follows_fold else timed), partial(fold_table, prepared, names)),
        }
        if not follows_fold:
            keys["byProgress"] = add(("progress", timed), partial(progress_table, prepared, names))
        return keys

    def _sound(self) -> object:
        return encode_sound(sound_clips(self._film), self._film.length_s)


def _timing(prepared: PreparedScene) -> Hashable:
    """A recording may make a timeline longer than its options do."""
    return prepared.scene.only(Stage.TIMELINE), prepared.timeline.length_s


def _switches(scene: Scene) -> tuple[dict[str, dict[str, int]], list[list[dict[str, Any]]]]:
    """Each switch's values as numbers, and the change that each number makes. 0 leaves the scene as it is."""
    numbers: dict[str, dict[str, int]] = {}
    settings = []
    for name, values in SWITCHES.items():
        numbers[name] = {}
        changes: list[dict[str, Any]] = [{}]
        for value, change in values.items():
            if dict(switched := scene.overridden(**change)) == dict(scene):
                numbers[name][value] = 0
            elif _is_playable(switched):
                numbers[name][value] = len(changes)
                changes.append(change)
        settings.append(changes)
    return numbers, settings


def _is_playable(scene: Scene) -> bool:
    """At a very low speed, another motion may pass the limit on a film's length."""
    try:
        Timeline(scene)
    except DuofoldError:
        return False
    return True
