"""Whatever an option is declared to invalidate, a restyled film must equal a fresh one."""

import numpy as np
import pytest
from PIL import Image

from duofold import DuofoldError, Film, Scene
from duofold.media.scene_file import save_scene
from duofold.scene.fields import Stage
from duofold.scene.options import OPTIONS

# A value for each option that has no choices to try and is not a switch.
VALUES = {
    "clock": "7:05",
    "date": "Friday",
    "size": (120, 150),
    "fps": 12,
    "max_size": "1MB",
    "checkpoints": [{"time": 0, "fold": 20}, {"time": 9, "fold": 170}],
    "duration": 5,
    "speed": 0.7,
    "hold": 2,
    "start": 1.5,
    "fold": 33,
    "time": 2,
    "blur_strength": 10,
    "blur_exponent": 1,
    "camera_keys": [{"time": 0, "eye": (90, 0, 200)}, {"time": 9, "eye": (0, 40, 400)}],
    "device_keys": [{"time": 0, "yaw": 40}, {"time": 9, "yaw": 0, "position": (0, 30, 0)}],
    "fov": 20,
    "trim": (1, 2),
    "cover_trim": (1, 2),
    "inner_start": 1,
    "font": "Inter",
    "text_colour": "red",
    "variant": None,
    "length": 7,
    "zoom": (10, 10, 40, 40),
    "music": None,
    "eye": (30, 20, 200),
    "target": (10, 10, 0),
    "background": "#102030..#fff",
}


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("noise")
    for name, shape in (("first", (20, 12)), ("second", (14, 20))):
        noise = np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)
        Image.fromarray(noise.repeat(8, 0).repeat(8, 1)).save(folder / f"{name}.png")
    return folder / "first.png", folder / "second.png"


def changed(option, picture):
    if option.name in VALUES:
        return VALUES[option.name]
    if isinstance(option.default, bool):
        return not option.default
    if option.choices:
        return option.choices[-1] if option.choices[-1] != str(option.default) else option.choices[0]
    return {"FILE": picture, "X": 0.9, "TEXT": "Hello"}[option.metavar]


def looks(film):
    return np.array([film.frame(time_s) for time_s in (2.5, 6)]), film.timeline.frame_times()


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
@pytest.mark.filterwarnings("ignore:.*trim is for a recording")
def test_a_restyled_film_equals_a_fresh_one(pictures, option):
    scene = Scene.of(picture=pictures[0], size=(160, 120), lock_screen=option.name in ("clock", "date"))
    scene = scene.but(title="Open") if option.invalidates & (Stage.TEXT | Stage.BACKGROUND) else scene
    other = scene.but(**{option.name: changed(option, pictures[1])})
    with Film(scene) as film, Film(other) as fresh:
        before = looks(film)
        film.restyle(other)
        np.testing.assert_equal(looks(film), looks(fresh))
        film.restyle(scene)
        np.testing.assert_equal(looks(film), before)


def test_a_film_takes_a_scene_file_or_options(pictures, tmp_path):
    options = {"picture": pictures[0], "size": (64, 48)}
    save_scene(Scene.of(**options), tmp_path / "scene.toml")
    with Film(str(tmp_path / "scene.toml")) as from_file, Film(options) as from_options:
        assert np.array_equal(from_file.frame(3), from_options.frame(3))
    with pytest.raises(DuofoldError, match="not a list"):
        Film([])


def test_a_closed_film_says_so(pictures):
    with Film({"picture": pictures[0], "size": (64, 48)}) as film:
        next(frames := film.frames())
    for use in (lambda: film.frame(7), lambda: next(frames)):
        with pytest.raises(DuofoldError, match="closed"):
            use()
