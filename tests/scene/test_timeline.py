from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from duofold import DuofoldError, Scene
from duofold.model.curve import MonotoneCubic
from duofold.scene.timeline import Timeline

keys = st.lists(st.tuples(st.floats(0.05, 3), st.integers(0, 180)), min_size=2, max_size=8)


def timeline(recording_s=0.0, **options):
    return Timeline(Scene.of(**options), recording_s)


@given(keys)
def test_curve_is_scipys_pchip_at_rest_at_both_ends(keys):
    times, values = np.cumsum([step for step, _ in keys]), [float(value) for _, value in keys]
    slopes = PchipInterpolator(times, values).derivative()(times)
    slopes[[0, -1]] = 0
    samples = np.linspace(times[0], times[-1], 50)
    ours = [MonotoneCubic(times, values)(time) for time in samples]
    assert ours == pytest.approx(CubicHermiteSpline(times, values, slopes)(samples), abs=1e-8)


@given(keys, st.floats(0, 1))
def test_fold_stays_between_its_neighbouring_checkpoints(keys, share):
    times = np.cumsum([step for step, _ in keys])
    line = timeline(checkpoints=[{"time": t, "fold": fold} for t, (_, fold) in zip(times, keys, strict=True)], hold=0)
    for (start, end), (_, a), (_, b) in zip(pairwise(times), keys, keys[1:], strict=False):
        assert min(a, b) - 1e-5 <= line.at(start + share * (end - start)).fold_deg <= max(a, b) + 1e-5


def test_slow_meets_the_published_checkpoints():
    line = timeline(hold=0)
    assert [line.at(time).fold_deg for time in (0, 3.95, 9)] == [180, 90, 0]
    assert line.frame_count == 271
    assert line.frame_times()[-1] == 9


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ({}, 301),
        ({"motion": "natural", "hold": 0}, 37),
        ({"duration": 3, "speed": 2, "hold": 0}, 46),
        ({"start": 2, "hold": 1}, 361),
        ({"loop": True}, 570),
        ({"recording_s": 12}, 360),
        ({"recording_s": 4}, 301),
    ],
)
def test_frame_count(options, frames):
    assert timeline(**options).frame_count == frames


@given(st.floats(0.2, 20), st.floats(0.25, 4), st.floats(0, 2), st.integers(0, 270))
def test_retiming_shows_the_same_poses(duration, speed, hold, frame):
    retimed = timeline(duration=duration, speed=speed, hold=hold).at(hold + frame / 270 * duration / speed)
    assert retimed.fold_deg == pytest.approx(timeline(hold=0).at(frame / 30).fold_deg, abs=2e-6)


@given(st.floats(0.2, 3), st.floats(0, 1), st.sampled_from([24, 25, 29.97, 30, 60]))
def test_a_loop_closes_through_the_poses_that_it_opened_through(duration, hold, fps):
    line = timeline(duration=duration, hold=hold, fps=fps, loop=True)
    folds = [line.at(time).fold_deg for time in line.frame_times()]
    widest = folds.index(min(folds))
    assert set(folds[widest:]) <= set(folds[: widest + 1])
    assert folds[0] == line.at(line.frame_count / fps).fold_deg == 180


@given(st.floats(0, 180))
def test_a_fold_finds_its_time(fold):
    line = timeline(camera="hero")
    assert line.at_progress(line.at_fold(fold).progress).fold_deg == pytest.approx(fold, abs=1e-4)


@pytest.mark.parametrize("options", [{"speed": 0.01}, {"duration": 400, "loop": True}, {"recording_s": 601}])
def test_a_film_over_ten_minutes_is_refused(options):
    with pytest.raises(DuofoldError, match="10 minutes"):
        timeline(**options)


def test_a_still_past_the_end_is_refused():
    with pytest.raises(DuofoldError, match="past the film's end"):
        timeline(time=11).frame_times()


def test_a_loop_stays_open_until_a_long_recording_ends():
    line = timeline(recording_s=20, motion="natural", loop=True)
    assert (line.frame_count, line.at(18.8).fold_deg, line.at(20).fold_deg) == (600, 0, 180)
