"""The mirror floor, the radial background and depth of field."""

import numpy as np
import pytest
from drawing import pixel_of, still
from PIL import Image

from duofold import Film, Scene

GREEN = Image.new("RGB", (570, 401), "#0f0")
ABOVE = {"fold": 0, "eye": (0, 30, 420), "target": (0, -50, 0), "fov": 36, "size": (320, 320), "shadow": False}


def test_a_mark_has_its_image_as_far_below_the_floor_as_it_is_above():
    marked = np.zeros((401, 570, 3), np.uint8)
    marked[355:375, 100:120, 0] = 255
    with Film(Scene.of(picture=marked, floor="mirror", background="transparent", **ABOVE)) as film:
        frame, pose = film.frame(0), film.prepared.state(film.timeline.at(0)).pose
        (width, height), floor_y = pose.device.inner[:2], pose.bounds.shadow[0, 1]
        x, y = (110 / 570 - 0.5) * width, (0.5 - 365 / 401) * height
        floor_row, _ = pixel_of(film, (x, floor_y, 0))
        expected = pixel_of(film, (x, 2 * floor_y - y, 0))
    red = frame[..., 0].astype(int) - frame[..., 1] > 128
    red[:floor_row] = False
    assert np.argwhere(red).mean(axis=0) == pytest.approx(expected, abs=1)
    assert 30 < frame[expected][3] < 128 and not frame[-20:, :, 3].any()


@pytest.mark.parametrize("background", ["#f2f2f5", "#fff..#ccd"])
def test_a_mirror_changes_nothing_above_the_floor(background):
    plain, mirror = (
        still(GREEN, floor=floor, background=background, **ABOVE).astype(int) for floor in ("plain", "mirror")
    )
    assert np.abs(plain - mirror)[:165].max() <= 2 and np.abs(plain - mirror)[175:].max() > 30
    assert (mirror[..., 3] == 255).all()


def test_the_screen_lights_only_a_dark_floor():
    def beside_the_image(background):
        with Film(Scene.of(picture=GREEN, floor="mirror", background=background, **ABOVE)) as film:
            return film.frame(0)[pixel_of(film, (88, -59, 15))][:3].tolist()

    red, green, blue = beside_the_image("black")
    assert green > 8 and red == blue == 0
    assert beside_the_image("#ddd") == [0xDD] * 3


def test_from_under_the_floor_there_is_no_image():
    plain, mirror = (
        still(GREEN, floor=floor, fold=30, eye=(0, -200, 250), size=(160, 120)) for floor in ("plain", "mirror")
    )
    assert np.array_equal(plain, mirror)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"floor": "mirror"}, {"depth_of_field": 1}], ids=str)
def test_a_film_leaves_no_trail(options):
    """Only the regions that a frame touches are drawn again."""
    scene = Scene.of(picture=GREEN, size=(200, 240), camera="orbit", fps=1, hold=0, background="#111", **options)
    with Film(scene) as film:
        frames = list(zip(film.timeline.frame_times(), film.frames(), strict=True))
    for time, frame in frames[3::3]:
        assert np.array_equal(frame, still(scene=scene, time=time)), time


def test_a_radial_background_runs_from_the_middle_to_the_corners():
    frame = still(
        GREEN, background="#fff..#000", gradient="radial", eye=(0, 0, 300), target=(0, 0, 600), fold=0, size=(203, 101)
    )
    y, x = (np.mgrid[:101, :203] + 0.5) / np.reshape((101, 203), (2, 1, 1)) - 0.5
    assert np.abs(frame[..., 1] - 255 * (1 - np.sqrt(2) * np.hypot(x, y))).max() < 1.1


@pytest.mark.slow
@pytest.mark.parametrize("behind", [0, 15, 30])
def test_blur_grows_with_the_distance_from_the_target(behind):
    """A thin lens spreads an edge evenly over the aperture's angle times that distance."""
    halves = np.zeros((2007, 2853, 3), np.uint8)
    halves[:, :1426] = 255
    view = {"fold": 0, "eye": (0, 0, 300), "target": (0, 0, behind), "fov": 4, "size": (200, 200), "glare": False}
    pixel_mm = 2 * 300 * np.tan(np.radians(2)) / 200

    def variance_mm2(depth_of_field):
        slope = -np.diff(still(halves, depth_of_field=depth_of_field, **view)[100, :, 1].astype(float))
        return np.cov(np.arange(199) * pixel_mm, aweights=slope.clip(0), ddof=0)

    added = np.sqrt(max(variance_mm2(1) - variance_mm2(0), 0))
    assert added == pytest.approx(0.05 * behind / np.sqrt(12), abs=0.05)
