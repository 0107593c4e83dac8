import numpy as np
import pytest
from drawing import pixel_of, still

from duofold import Film, Scene

FIXED = {"eye": (0, 0, 400), "target": (0, 0, 0), "fov": 40, "size": (240, 240)}


def placed(**key):
    return {"device_keys": [{"time": 0, **key}]}


@pytest.mark.slow
@pytest.mark.parametrize("floor", ["plain", "mirror"])
def test_moving_the_device_over_the_floor_is_moving_the_camera(text_picture, floor):
    options = FIXED | {"fold": 60, "floor": floor}
    moved = still(text_picture, **options, **placed(position=(30, 0, -50), yaw=90))
    walked = still(text_picture, **options | {"eye": (-450, 0, -30), "target": (-50, 0, -30)})
    assert moved.std() > 10 and np.abs(moved.astype(int) - walked).max() <= 2


def test_rolling_the_camera_turns_the_frame(text_picture):
    options = FIXED | {"fold": 60, "glare": False}
    level, rolled = (still(text_picture, **options, camera_keys=[{"time": 0, "roll": roll}]) for roll in (0, 90))
    assert np.abs(np.rot90(level, -1).astype(int) - rolled).mean() < 0.3


def test_the_shadow_stays_on_the_floor_and_fades_with_height(white_picture):
    darkness = []
    for height in (0, 10, 30, 80):
        options = FIXED | placed(position=(0, height, 0)) | {"eye": (0, 60, 400), "size": (400, 400)}
        with Film(Scene.of(picture=white_picture, fold=0, background="transparent", **options)) as film:
            darkness.append(int(film.frame(0)[pixel_of(film, (20, -59.3, 6))][3]))
    assert darkness == sorted(set(darkness), reverse=True) and darkness[-1] > 0


@pytest.mark.parametrize(
    "shot",
    [
        {"camera": "tumble"},
        {"camera": "tumble", "pose": "book"},
        {"device_keys": [{"time": 0, "yaw": 0}, {"time": 12, "yaw": 40}]},
    ],
    ids=str,
)
def test_a_shots_still_has_the_device_as_the_shot_leaves_it(white_picture, shot):
    with Film(Scene.of(picture=white_picture, size=(64, 64), shots=[shot])) as film:
        prepared = film.prepared
        ended = prepared.camera_path.pose(prepared.timeline.at(prepared.timeline.length_s))
        with Film(film.edit.film.still_of(0)) as one:
            held = one.prepared.camera_path.pose(one.timeline.at(0))
    assert held.bounds.corners == pytest.approx(ended.bounds.corners, abs=1e-6)
