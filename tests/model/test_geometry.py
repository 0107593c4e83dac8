from math import pi, radians, tan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duofold import DuofoldError, Scene
from duofold.devices import DUO
from duofold.effect.parameters import cover_window, inner_gain, picture_plane
from duofold.model.camera import look_at
from duofold.model.hinge import device_from_leaf, device_from_spine, transform
from duofold.model.outline import half_outline
from duofold.scene.camera_path import CameraPath
from duofold.scene.timeline import Moment, Timeline

thetas = st.floats(0, pi)


def path(**options):
    scene = Scene.of(**options)
    return CameraPath(scene, DUO, Timeline(scene))


@given(thetas)
def test_the_leaf_turns_rigidly_about_the_pivot(theta):
    matrix = device_from_leaf(DUO, theta)
    assert matrix[:3, :3] @ matrix[:3, :3].T == pytest.approx(np.eye(3), abs=1e-12)
    assert transform(matrix, np.array([0, 7, 0.45])) == pytest.approx([0, 7, 0.45], abs=1e-12)


def test_the_closed_device_has_the_published_size():
    cover_corner = transform(device_from_leaf(DUO, pi), np.array([82.3, 58.9, -5.2]))
    spine_outside = transform(device_from_spine(DUO, pi), np.zeros(3))
    assert (cover_corner[0] - spine_outside[0], cover_corner[2] + 5.2) == pytest.approx((84.1, 11.3))


def test_a_free_corner_passes_the_published_point_and_starts_without_curvature():
    corner = half_outline(DUO, 2000)[:2001]
    assert corner[1000] == pytest.approx([82.3 - 3.65, 58.9 - 3.65])
    assert corner[[0, -1]] == pytest.approx(np.array([[82.3, 58.9 - 16], [82.3 - 16, 58.9]]))
    steps = np.diff(corner, axis=0)
    curvature = np.diff(np.arctan2(steps[:, 1], steps[:, 0])) / np.hypot(*steps[1:].T)
    assert 0 <= curvature.min() <= curvature[0] < 1e-4 < 1 / 16 < curvature.max()


def test_the_picture_fills_each_display_at_rest():
    assert picture_plane(DUO, "app", 0) == pytest.approx((0, -157.77 / 2, 157.77, 110.97))
    closed = picture_plane(DUO, "calibrated", pi)
    assert (closed.z, closed.height, closed.left + closed.width / 2) == pytest.approx((6.1, 112.47, 41.15))
    assert 0.5 < cover_window(DUO, "app")[0] < cover_window(DUO, "app")[1] < 1


@pytest.mark.parametrize(
    ("look", "gains"),
    [("app", [1, 0.675, 0.35, 0.35]), ("calibrated", [1, 0.75, 0.5, 0.3]), ("original", [1, 0.675, 0.35, 0.35])],
)
def test_published_gains(look, gains):
    assert [inner_gain(Scene.of(look=look), radians(fold)) for fold in (0, 60, 90, 180)] == pytest.approx(gains)


@given(st.tuples(*[st.floats(-500, 500)] * 3).filter(lambda eye: np.linalg.norm(eye) > 1))
def test_a_camera_has_square_axes_and_centres_its_target(eye):
    camera = look_at(np.array(eye), np.zeros(3), (0.5, 0.3))
    assert camera.axes @ camera.axes.T == pytest.approx(np.eye(3), abs=1e-8)
    assert camera.pixels(np.zeros((1, 3)), (640, 360))[0] == pytest.approx([320, 180], abs=1e-4)


@pytest.mark.parametrize(("name", "fov"), [("calibrated", 32.33), ("telephoto", 10)])
def test_named_lenses_glide_with_the_fold(name, fov):
    camera = path(camera=name).camera(Moment(90, 0.5))
    assert camera.focal_px((1920, 1080)) == pytest.approx(540 / tan(radians(fov / 2)))
    assert camera.eye[:2] == pytest.approx([82.3 / 4, 0])


def test_a_narrow_canvas_widens_the_lens_unless_the_lens_is_given():
    given_lens = 960 / tan(radians(32.33 / 2))
    assert path().camera(Moment(0, 1)).focal_px((1080, 1920)) < 0.6 * given_lens
    assert path(fov=32.33).camera(Moment(0, 1)).focal_px((1080, 1920)) == pytest.approx(given_lens)


def test_camera_keys_go_round_the_device():
    keys = [{"time": 0, "eye": (300, 0, 0)}, {"time": 9, "eye": (0, 0, 300)}]
    assert path(camera_keys=keys).camera(Moment(0, 0.5)).eye == pytest.approx([300 / 2**0.5, 0, 300 / 2**0.5])


def test_an_eye_on_its_target_is_refused():
    with pytest.raises(DuofoldError, match="same point"):
        path(eye="1,2,3", target="1,2,3")
