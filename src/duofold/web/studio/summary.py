"""What the page shows of a film besides its picture: each shot's times and values, and the curve of the fold."""

from math import atan2, degrees
from pathlib import Path
from typing import Any

import numpy as np

from duofold.effect.parameters import INNER_DIMS
from duofold.playback.editing import Edit
from duofold.playback.prepared_film import PreparedFilm
from duofold.playback.prepared_scene import PreparedScene
from duofold.playback.zoom import COVER_SHOWS_FROM_DEG
from duofold.scene.layout import layout_of
from duofold.scene.scene import Scene
from duofold.scene.shots import Shot, shots_of
from duofold.scene.timeline import Moment, checkpoints_of
from duofold.web.studio.controls import CONTROLS

CURVE_POINTS = 600


def summary_of(scene: Scene, film: PreparedFilm) -> dict[str, Any]:
    """`film` is `scene` prepared at the preview's size, or a stand-in for it."""
    times = np.linspace(0, film.length_s, CURVE_POINTS).tolist()
    shared = {name: getattr(scene, name) for name, control in CONTROLS.items() if control.shared}
    first, edit = film.shots[0].prepared, Edit(film)
    return {
        "shots": [_shot(edit, index) | {"values": _values(shot, shared)} for index, shot in enumerate(shots_of(scene))],
        "length": film.length_s,
        "curve": [(round(time_s, 3), round(_fold_at(edit, time_s), 1)) for time_s in times],
        "followsFold": not (scene.shots or scene.zoom) and first.camera_path.follows_fold,
    }


def _fold_at(edit: Edit, time_s: float) -> float:
    """A move eases from one shot's fold to the next one's."""
    shot = edit.film.shots[edit.film.index_at(time_s)]
    if shot.transition == "move" and time_s < shot.start_s + shot.transition_s:
        return edit.instant(time_s, time_s)[0].state.pose.fold_deg
    return edit.film.fold_at(time_s)


def _values(shot: Shot, shared: dict[str, Any]) -> dict[str, Any]:
    """Of each control. A file is None here, since the page knows it by its name."""
    scene = shot.scene.model_copy(update=shared | {"fold": shot.fold})
    files = {name for name, value in scene if isinstance(value, Path)}
    return scene.model_dump(mode="json", include=CONTROLS.keys() - files) | dict.fromkeys(files)


def _shot(edit: Edit, index: int) -> dict[str, Any]:
    shot = edit.film.shots[index]
    scene, timeline = shot.shot.scene, shot.prepared.timeline
    start_s = shot.start_s + timeline.start_s
    return {
        "start": shot.start_s,
        "length": timeline.length_s,
        "rest": _rest_s(edit, index),
        "automatic": _automatic(shot.prepared),
        "motion": {
            "start": start_s,
            "end": start_s + timeline.motion_s,
            "mirror": timeline.length_s + timeline.start_s if scene.loop else None,
            "span": timeline.key_span_s,
            "checkpoints": []
            if shot.shot.rests
            else [{"time": at, "fold": fold} for at, fold in checkpoints_of(scene)],
        },
        "aspects": {"picture": shot.prepared.device.inner.aspect, "cover": shot.prepared.device.cover.aspect},
        "zoomsOn": _zoomed_display(shot.prepared),
        "text": _text(shot.prepared),
    }


def _rest_s(edit: Edit, index: int) -> float:
    """When a shot is best seen. For a plain film, that is when the phone is flattest."""
    scene, timeline = edit.film.scene, edit.film.shots[index].prepared.timeline
    if scene.shots or scene.zoom:
        return edit.rest_s(index)
    flattest_s, _ = min(reversed(checkpoints_of(scene)), key=lambda point: point[1])
    return min(timeline.start_s + timeline.motion_s * flattest_s / timeline.key_span_s, timeline.length_s)


def _automatic(prepared: PreparedScene) -> dict[str, Any]:
    """What the options that are left out come to."""
    scene, camera = prepared.scene, prepared.camera_path.camera(Moment(0.0, 1.0))
    opening, closing = INNER_DIMS[scene.chosen_look]
    return {
        "device": prepared.device.name,
        "look": scene.chosen_look,
        "inner_dim": opening,
        "closing_dim": closing,
        "fov": 2 * degrees(atan2(scene.size[1] / 2, camera.focal_px(scene.size))),
        "eye": np.round(camera.eye, 1).tolist(),
        "target": np.round(camera.target, 1).tolist(),
        "length": prepared.timeline.length_s,
        "fold": prepared.timeline.end.fold_deg,
        "zoom": [0, 0, *prepared.displays.inner.file_size],
        "trim": [0, round(prepared.displays.inner.duration_s, 2)],
        "cover_trim": [0, round((prepared.displays.cover or prepared.displays.inner).duration_s, 2)],
    }


def _zoomed_display(prepared: PreparedScene) -> dict[str, Any]:
    """The option whose picture a zoom is a part of, and the time in it at the end of the shot."""
    on_cover = prepared.timeline.end.fold_deg > COVER_SHOWS_FROM_DEG and prepared.scene.cover is not None
    played = prepared.play_ranges[on_cover]
    time_s = played.time_in_recording(prepared.timeline.length_s) if played else 0.0
    return {"option": "cover" if on_cover else "picture", "time": round(time_s, 2)}


def _text(prepared: PreparedScene) -> dict[str, Any]:
    """Each line's box and the `column` that it may grow in, as shares of the canvas, and the colour behind it."""
    layout, fill = layout_of(prepared.scene), prepared.background.fill
    if not (prepared.titles and layout):
        return {}
    lines: dict[str, Any] = {}
    for name, overlay in prepared.titles.layers.items():
        left, top, right, bottom = overlay.rect
        if isinstance(fill, tuple):
            behind = [255 * share for share in fill[:3]] if fill[3] else [255] * 3
        else:
            behind = fill[int(len(fill) * (top + bottom) / 2), int(fill.shape[1] * (left + right) / 2), :3].tolist()
        lines[name] = {
            "box": [left, top, right - left, bottom - top],
            "column": [layout.text.left, layout.text.right - layout.text.left],
            "centred": layout.align == "centre",
            "behind": behind,
        }
    return lines
