"""The tables against the model that they were made from."""

import numpy as np
import pytest

from duofold import Film, Scene
from duofold.graphics.draws import draw_list
from duofold.graphics.uniforms import FRAME, frame_block
from duofold.web.player import tables
from duofold.web.player.bundle import build_bundle

PAUSING = [{"time": 0, "fold": 180}, {"time": 0.3, "fold": 70}, {"time": 2, "fold": 70}, {"time": 2.1, "fold": 0}]


def interpolated(table, key):
    keys = table["keys"].astype(np.float32)
    return np.array([np.interp(key, keys, column) if np.ndim(column) else column for column in table["columns"]])


@pytest.mark.slow
@pytest.mark.parametrize("camera", ["calibrated", "telephoto", "orbit", "hero"])
def test_states_between_rows_are_the_models(white_picture, camera):
    with Film(Scene.of(picture=white_picture, camera=camera, size=(160, 90))) as film:
        prepared, bundle = film.prepared, build_bundle(film.edit.film)
    by_fold, configuration = prepared.camera_path.follows_fold, bundle["configurations"]["000000"]
    table = bundle["parts"][configuration["byFold" if by_fold else "byProgress"]]
    sizes = np.array([np.abs(column).max(initial=1) for column in table["columns"]])[: FRAME.size]
    for key in np.random.default_rng(0).uniform(0, 180 if by_fold else 1, 300):
        state = prepared.state((prepared.timeline.at_fold if by_fold else prepared.timeline.at_progress)(key))
        assert (
            np.abs(interpolated(table, key)[: FRAME.size] - frame_block(state)) / sizes
        ).max() < 2 * tables.STATE_TOLERANCE
        order = table["orders"][table["order"][np.abs(table["keys"] - key).argmin()]]
        assert [name.partition(":")[0] for _, name in order] == [draw.part.name for draw in draw_list(state)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"motion": "natural", "loop": True},
        {"checkpoints": PAUSING, "speed": 0.7, "start": 2, "hold": 0, "loop": True},
    ],
)
@pytest.mark.parametrize("recording_s", [0, 30])
def test_the_clock_is_the_timelines(options, recording_s):
    timeline = tables.Timeline(Scene.of(**options), recording_s)
    clock = tables.clock_table(timeline)
    for time_s in np.linspace(0, timeline.length_s, 997):
        progress = np.interp(time_s, clock["progress"]["keys"], clock["progress"]["values"])
        fold = np.interp(progress, clock["fold"]["keys"], clock["fold"]["values"])
        assert fold == pytest.approx(timeline.at(time_s).fold_deg, abs=0.005)


def test_a_table_of_noise_stays_bounded():
    chance = np.random.default_rng(0)
    assert len(tables.sample(lambda _: tables.Row(chance.random(1)), range(100), 1e-6)) <= tables.MOST_ROWS + 200
