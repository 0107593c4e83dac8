"""A film's tracks against the edit that they were made from, and a preview's cached parts against new ones."""

from copy import deepcopy

import numpy as np
import pytest
from PIL import Image

from duofold import Scene
from duofold.graphics.uniforms import FRAME, frame_block
from duofold.playback.editing import Edit
from duofold.playback.prepared_film import PreparedFilm
from duofold.web.player.bundle import preview_bundle
from duofold.web.player.pack import pack
from duofold.web.player.resources import Models
from duofold.web.player.tables import STATE_TOLERANCE
from duofold.web.player.tracks import tracks_of

pytestmark = pytest.mark.slow

SHOTS = [
    {"motion": "natural", "title": "One", "length": 2},
    {"fold": 40, "title": "One", "length": 1},
    {"transition": "cut", "length": 1},
    {"transition": "fade", "zoom": [10, 10, 60, 40], "fold": 0, "length": 1},
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tracks") / "grey.png"
    Image.new("RGB", (142, 100), "grey").save(path)
    return {"picture": path, "size": (160, 90), "shots": SHOTS, "loop": True}


@pytest.mark.parametrize("count", [1, len(SHOTS)])
def test_tracks_between_rows_are_the_edits_samples(table, count):
    film = PreparedFilm(Scene.of(**table | {"shots": SHOTS[:count]}))
    edit, models = Edit(film), Models.of(shot.prepared for shot in film.shots)
    tracks = [tracks_of(edit, index, models, is_draft=False) for index in range(count)]
    for time_s in np.random.default_rng(0).uniform(0, film.length_s, 200):
        index, samples = film.index_at(time_s), edit.sharp_exposure(time_s)
        own_s, drawn = time_s - film.shots[index].start_s, []
        for offset, states in tracks[index]:
            values = np.array([np.interp(own_s, states["keys"], c) if np.ndim(c) else c for c in states["columns"]])
            sizes = np.array([np.abs(column).max(initial=1) for column in states["columns"]])
            drawn += [(offset, values, sizes)] * bool(values[FRAME.size + 1])
        for sample, (offset, values, sizes) in zip(samples, drawn, strict=True):
            assert sample.textures is film.shots[(index + offset) % count].prepared
            assert values[FRAME.size + 1] == pytest.approx(sample.weight, abs=1e-3)
            misses = np.abs(values[: FRAME.size] - frame_block(sample.state)) / sizes[: FRAME.size]
            assert misses.max() < 2 * STATE_TOLERANCE, time_s


def preview(table, cached=()):
    return preview_bundle(PreparedFilm(Scene.of(**table)), cached, video_address=str)


@pytest.fixture(scope="module")
def first(table):
    return preview(table)


@pytest.mark.parametrize(
    ("shot", "change", "most_built"),
    [
        (0, {}, 0),
        (0, {"title": "Other words"}, 4),
        (1, {"subtitle": "More"}, 4),
        (2, {"length": 2}, 3),
        (1, {"finish": "night"}, 2),
        (1, {"fold": 41}, 4),
        (2, {"background": "#123"}, 4),
        (None, {"finish": "night"}, 1),
        (None, {"text_colour": "#f00"}, 3),
        (None, {"loop": False}, 2),
    ],
)
def test_a_preview_builds_only_what_an_edit_changed(table, first, shot, change, most_built):
    edited = deepcopy(table)
    (edited if shot is None else edited["shots"][shot]).update(change)
    partial = preview(edited, set(first["parts"]))
    assert sum(part is not None for part in partial["parts"].values()) <= most_built
    parts = {key: first["parts"][key] if part is None else part for key, part in partial["parts"].items()}
    assert pack(partial | {"parts": parts}) == pack(preview(edited))
