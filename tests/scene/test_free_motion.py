import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from phones import devices
from scipy.spatial.transform import Rotation

from duofold import DuofoldError, Scene
from duofold.devices import DUO
from duofold.media.scene_file import load_scene, save_scene
from duofold.model.hinge import transform
from duofold.scene.camera_path import CameraPath
from duofold.scene.shots import shots_of
from duofold.scene.timeline import Timeline

SHARES = np.linspace(0, 1, 101).tolist()


def views(shares, device=DUO, **options):
    timeline = Timeline(scene := Scene.of(**options))
    path = CameraPath(scene, device, timeline)
    return [(path.pose(moment), path.camera(moment)) for moment in map(timeline.at_progress, shares)]


def test_each_channel_runs_on_its_own_clock():
    keys = [
        {"time": 0, "yaw": 0},
        {"time": 9, "yaw": 720},
        {"time": 3, "position": (0, 0, 0)},
        {"time": 6, "position": (0, 30, 0)},
    ]
    rolls = [{"time": 6, "roll": 0}, {"time": 9, "roll": 90}]
    early, middle, late = views([1 / 4, 1 / 2, 5 / 6], device_keys=keys, camera_keys=rolls)
    assert early[0].world_from_device == pytest.approx(Rotation.from_euler("y", 112.5, degrees=True).as_matrix())
    assert [pose.position[1] for pose, _ in (early, middle, late)] == pytest.approx([0, 15, 30])
    assert [camera.roll_deg for _, camera in (early, middle, late)] == pytest.approx([0, 0, 45])


def test_keys_that_only_roll_leave_the_named_move_running():
    for share in (0.1, 0.6):
        ((plain, named),), ((pose, rolled),) = (
            views([share], camera="hero", camera_keys=keys) for keys in ([], [{"time": 0, "roll": 30}])
        )
        assert (pose, rolled.eye, rolled.roll_deg) == (plain, named.eye, 30)


def test_many_quaternions_of_either_sign_follow_a_tumble_through_every_pole():
    def truth(share):
        return Rotation.from_euler("yxz", np.multiply((300, 720, -200), share), degrees=True)

    signs = np.random.default_rng(0).choice([-1, 1], 271)
    keys = [
        {"time": i / 30, "quaternion": (sign * np.roll(truth(i / 270).as_quat(), 1)).tolist()}
        for i, sign in enumerate(signs)
    ]
    for share, (pose, _) in zip(SHARES, views(SHARES, device_keys=keys), strict=True):
        assert np.degrees((Rotation.from_matrix(pose.world_from_device) * truth(share).inv()).magnitude()) < 0.2


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(-200, 200), st.floats(-200, 200), st.floats(-60, 60)), min_size=2, max_size=4))
def test_the_floor_stays_put_and_the_device_in_frame(rows):
    keys = [
        {"time": 3 * i, "pitch": pitch, "roll": roll, "position": (y, y, 0)} for i, (pitch, roll, y) in enumerate(rows)
    ]
    seen = views(SHARES, device_keys=keys)
    assert np.ptp([pose.floor_y for pose, _ in seen]) < 0.1
    assert all((np.abs(camera.pixels(pose.bounds.corners, (100, 100)) - 50) < 50).all() for pose, camera in seen)


def test_a_device_that_floats_throughout_is_above_its_resting_floor():
    ((pose, _),) = views([0.5], device_keys=[{"time": 0, "position": (0, 25, 0)}])
    assert (pose.floor_y, pose.bounds.altitude) == pytest.approx((-59.3, 25))


@settings(max_examples=15)
@given(devices, st.sampled_from(["tumble", "end-on"]))
def test_a_named_move_flies_over_one_floor_and_ends_standing(device, camera):
    poses = [pose for pose, _ in views(SHARES, device, camera=camera)]
    assert [pose.floor_y for pose in poses] == pytest.approx([-device.height / 2 - 0.4] * len(poses))
    assert (poses[-1].fold_deg, *poses[-1].rotation, *poses[-1].position) == pytest.approx((0, 1, 0, 0, 0, 0, 0, 0))
    assert np.abs(np.diff([pose.bounds.corners for pose in poses], 2, axis=0)).max() < 0.05 * device.height


def test_end_on_swings_both_halves_alike_with_the_foot_toward_the_camera():
    for pose, _ in views([0.1, 0.25, 0.35], camera="end-on"):
        edge = np.array([DUO.half_width, 0, 0])
        foot, still, leaf = pose.in_world([(0, -50, DUO.pivot_z), edge, transform(pose.device_from_leaf, edge)])
        assert (still - foot) * (-1, 1, 1) == pytest.approx(leaf - foot)
        assert still[1] > foot[1] and foot[2] - still[2] > 45


def test_keys_survive_a_scene_file(tmp_path):
    keys = [{"time": 0, "quaternion": (0.5, -0.5, 0.5, 0.5)}, {"time": 1, "yaw": 0, "position": (1, 2, 3)}]
    scene = Scene.of(device_keys=keys, camera_keys=[{"time": 2, "roll": -10}])
    save_scene(scene, tmp_path / "scene.toml")
    assert load_scene(tmp_path / "scene.toml") == scene


@pytest.mark.parametrize("own", [{"camera": "orbit"}, {"pose": "book"}, {"motion": "natural"}])
def test_a_shot_with_a_move_or_pose_of_its_own_starts_afresh(own):
    assert not shots_of(Scene.of(shots=[{"device_keys": [{"time": 0, "yaw": 30}]}, own]))[1].scene.device_keys


def test_a_later_shot_finds_the_device_where_the_keys_left_it():
    keys = [{"time": 0, "yaw": 0, "position": (0, 9, 0)}, {"time": 2, "yaw": 30}]
    shot = shots_of(Scene.of(shots=[{"device_keys": keys}, {"eye": (100, 0, 300)}]))[1]
    assert [key.model_dump(exclude_none=True) for key in shot.scene.device_keys] == [
        {"time": 0, "yaw": 30, "position": (0, 9, 0)}
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device_keys": [{"time": 0}]}, "device_keys no. 1: give at least one of position"),
        ({"device_keys": [{"time": 0, "quaternion": (0, 0, 0, 0)}]}, "quaternion cannot be"),
        ({"device_keys": [{"time": 0, "yaww": 1}]}, "did you mean 'yaw'"),
        ({"device_keys": [{"time": 2, "yaw": 0}, {"time": 1, "yaw": 9}]}, "times must increase"),
        ({"camera_keys": [{"time": 0}]}, "camera_keys no. 1: eye is missing"),
        ({"camera_keys": [{"time": 0, "roll": 5, "fov": 20}]}, "eye is missing"),
    ],
)
def test_a_bad_key_is_named(options, message):
    with pytest.raises(DuofoldError, match=message):
        Scene.of(**options)
