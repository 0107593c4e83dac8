"""A film as tables by time. A shot has a track for itself, and one for each shot that it dissolves from or into."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from duofold.graphics.renderer import Sample
from duofold.playback.editing import Edit
from duofold.playback.prepared_film import PreparedFilm
from duofold.playback.prepared_scene import PreparedScene
from duofold.web.player.layers import layers_of
from duofold.web.player.resources import Models
from duofold.web.player.tables import FOLD_TOLERANCE, HALVINGS, STATE_TOLERANCE, Row, sample, state_row, state_table

_BEFORE_END_S = 1e-6  # a shot's end is the next one's start
_DRAFT = 8 * STATE_TOLERANCE, 4  # and that many halvings, which bring two seeds to about a frame apart
_EASING_S = 2.0  # transitions and text ease within this of a shot's ends


def tracks_of(edit: Edit, index: int, models: Models, is_draft: bool) -> list[tuple[int, dict[str, Any]]]:
    """For each track, how many shots on from this one it draws, and its states by the time since this one began.

    A draft has fewer rows, for a preview that is built again after each edit.
    """
    shots, start_s = edit.film.shots, edit.film.shots[index].start_s
    drawn = {offset: shots[(index + offset) % len(shots)].prepared for offset in _offsets(edit.film, index)}
    names = {offset: models.names(prepared) for offset, prepared in drawn.items()}
    absent = {
        offset: Row(np.nan * state_row(prepared.state(prepared.timeline.end), prepared, names[offset]).values)
        for offset, prepared in drawn.items()
    }

    def offset_of(one: Sample[PreparedScene], time_s: float) -> int:
        """A loop may dissolve into this same shot, as it was at its start."""
        if one.textures is drawn[0] and abs(one.state.time_s - time_s) < _BEFORE_END_S:
            return 0
        return -1 if one.textures is drawn.get(-1) and one.state.time_s > 0 else 1

    def row_at(time_s: float) -> Row:
        rows = dict(absent)
        for one in edit.sharp_exposure(start_s + time_s):
            offset = offset_of(one, time_s)
            rows[offset] = state_row(one.state, one.textures, names[offset], one.weight)
        return Row(np.concatenate([row.values for row in rows.values()]), tuple(row.kind for row in rows.values()))

    joined = sample(row_at, _seeds(drawn[0]), *(_DRAFT if is_draft else (STATE_TOLERANCE, HALVINGS)))
    tracks, start = [], 0
    for number, (offset, (blank, _)) in enumerate(absent.items()):
        part, start = slice(start, start + len(blank)), start + len(blank)
        rows = {key: Row(values[part], kinds[number]) for key, (values, kinds) in joined.items()}  # type: ignore[index]
        if any(row.kind is not None for row in rows.values()):
            tracks.append((offset, state_table(rows)))
    return tracks


def inputs_of_tracks(edit: Edit, index: int, models: Models) -> Hashable:
    """All that `tracks_of` depends on. Tracks outlast new words, a new finish, and any change to a distant shot."""
    shots, inputs = edit.film.shots, []
    own = shots[index].prepared
    for offset in _offsets(edit.film, index):
        other = shots[number := (index + offset) % len(shots)].prepared
        # Two samples that are equal are drawn as one.
        shared = other.titles is own.titles, other.background is own.background, other.displays is own.displays
        inputs.append((offset, edit.inputs_of(number), models.names(other), len(layers_of(other)), shared))
    return tuple(inputs)


def film_clock(film: PreparedFilm) -> dict[str, Any]:
    """As `tables.clock_table`, where the motion is the whole film."""
    seeds = [shot.start_s + time_s for shot in film.shots for time_s in _seeds(shot.prepared)]
    folds = sample(lambda time_s: Row(np.array([film.fold_at(time_s)])), seeds, 10 * FOLD_TOLERANCE)
    length = film.length_s
    return {
        "progress": {"keys": [0, length], "values": [0, 1]},
        "fold": {
            "keys": [round(time_s / length, 10) for time_s in folds],
            "values": [row.values.item() for row in folds.values()],
        },
        "start": 0,
        "end": length,
        "length": length,
        "returns": length if film.scene.shots or film.scene.loop else None,
    }


def _offsets(film: PreparedFilm, index: int) -> list[int]:
    loops = film.scene.shots and film.scene.loop and index == len(film.shots) - 1
    return [-1] * bool(film.shots[index].transition_s) + [0] + [1] * bool(loops)


def _seeds(prepared: PreparedScene) -> list[float]:
    """Close enough that nothing can move and come back between two of them."""
    timeline, keys = prepared.timeline, prepared.timeline.key_shares
    end_s = timeline.length_s - _BEFORE_END_S
    easing = np.arange(0, _EASING_S, 0.25)
    motion = timeline.start_s + timeline.motion_s * np.array([*np.linspace(0, 1, 9), *keys[:: 1 + len(keys) // 512]])
    way_back = end_s + timeline.start_s - motion if prepared.scene.loop else motion[:0]
    return sorted(set(np.clip([*easing, *(end_s - easing), *motion, *way_back], 0, end_s).tolist()))
