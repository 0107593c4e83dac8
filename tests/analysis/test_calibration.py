import warnings

import cv2
import numpy as np
import pytest
from PIL import Image

import duofold
from duofold.analysis.calibrate import search
from duofold.analysis.calibrate.footprint import outline_of, traced_mask
from duofold.analysis.calibrate.tracing import trace
from duofold.analysis.calibrate.trajectory import choose_roles, find_start, fit_trajectory
from duofold.analysis.clips import FrameConverter
from duofold.analysis.masks import to_planes
from duofold.analysis.metrics import iou
from duofold.media.inputs.recording import Recording
from duofold.media.scene_file import load_scene
from duofold.model.camera import orbit
from duofold.scene.timeline import Timeline

pytestmark = pytest.mark.filterwarnings("error::duofold.DuofoldWarning")


def assert_recovers(found, fov_deg, folds_deg):
    misses = np.abs(found.folds_deg - folds_deg)
    assert found.fov_deg == pytest.approx(fov_deg, abs=1)
    assert misses.mean() < 1
    assert misses.max() < 5


def keys(*pairs):
    return [{"time": time, "fold": fold} for time, fold in pairs]


@pytest.fixture
def traced(opening):
    """The opening's traces and roles, and a function that fits them as they then are."""
    planes, times = [to_planes(frame) for frame in opening[0]], np.arange(61) / 30
    traces = np.array([trace(frame).points for frame in planes])
    roles = choose_roles(times, traces, np.arange(61), 19)

    def fit():
        start = find_start(times, traces, roles)
        footprints = np.array([outline_of(traced_mask(planes[i], start.outer)) for i in roles.fit])
        return fit_trajectory(times, traces, roles, start, footprints)

    return traces, roles, fit


def test_the_scene_replays_the_footage(opening, opening_video, text_picture, tmp_path):
    found = duofold.calibrate(opening_video, tmp_path / "shot.toml")
    assert_recovers(found, 32.33, opening[1])
    assert (len(found.fit.ious), len(found.held_out.ious)) == (19, 18)
    assert not set(found.fit.times_s) & set(found.held_out.times_s)
    scene = load_scene(tmp_path / "shot.toml")
    assert scene == found.scene
    assert (scene.size, scene.fps, scene.finish, scene.shadow) == ((640, 360), 30, "white", True)
    timeline = Timeline(scene)
    assert [timeline.at(time).fold_deg for time in timeline.frame_times()] == pytest.approx(found.folds_deg, abs=0.01)
    assert duofold.compare(opening_video, scene, picture=text_picture).iou > 0.99
    assert Image.open(tmp_path / "shot.outline.jpg").width > 1000


def test_a_drifting_camera_over_a_fold_that_waits_opens_rests_and_closes(shoot, write_video, tmp_path):
    times = np.cumsum(np.random.default_rng(0).choice([1, 1, 2, 3], 75)) / 30
    times -= times[0]
    frames, folds = shoot(
        times,
        size=(960, 540),
        checkpoints=keys((0.8, 180), (1.4, 90), (2, 0), (2.8, 0), (4, 180)),
        camera_keys=[
            {"time": 0, "eye": (20, 25, 520), "target": (36, 2, 0)},
            {"time": 4.4, "eye": (45, -5, 490), "target": (12, -3, 0)},
        ],
        fov=20,
        background="#c9d4ea",
        finish="night",
        shadow=False,
    )
    found = duofold.calibrate(write_video(tmp_path / "drift.mp4", frames, times))
    assert found.times_s == pytest.approx(times, abs=1e-3)
    assert_recovers(found, 20, folds)
    assert found.held_out.iou > 0.99
    assert (found.scene.finish, found.scene.shadow) == ("night", False)


@pytest.mark.parametrize(("first", "last"), [(30, 16), (-16, 24), (-30, -8)])
def test_a_phone_shut_and_seen_from_one_side_is_not_one_ajar_seen_from_the_other(
    shoot, write_video, tmp_path, first, last
):
    target = np.array([20.0, 0, 0])
    frames, folds = shoot(
        np.arange(64) / 30,
        size=(960, 540),
        checkpoints=keys((0.6, 180), (1.2, 80), (1.9, 0), (2.1, 0)),
        camera_keys=[
            {"time": time, "eye": orbit(target, 520, azimuth, 10).tolist(), "target": target.tolist()}
            for time, azimuth in ((0, first), (2.1, last))
        ],
        fov=21,
        background="#2f7a55",
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_recovers(duofold.calibrate(write_video(tmp_path / "aside.mp4", frames)), 21, folds)
    assert any("camera circles" in str(warning.message) for warning in caught) == (abs(last - first) > 15)


def test_a_camera_that_circles_in_step_with_the_fold(shoot, write_video, tmp_path):
    frames, folds = shoot(np.arange(61) / 30, duration=2, camera="orbit", fov=34, size=(960, 540))
    with pytest.warns(duofold.DuofoldWarning, match="camera circles by 5[789]°"):
        found = duofold.calibrate(write_video(tmp_path / "orbit.mp4", frames))
    assert_recovers(found, 34, folds)
    assert found.held_out.iou > 0.99


@pytest.mark.parametrize("ground", ["white", "#a0a0a0", "#ffd9c0..#6a70d0"])
def test_a_pale_frame_and_its_shadow_on_grounds_of_its_own_colour(shoot, write_video, tmp_path, ground):
    frames, folds = shoot(np.arange(37) / 30, motion="natural", background=ground)
    found = duofold.calibrate(write_video(tmp_path / "pale.mp4", frames))
    assert_recovers(found, 32.33, folds)
    assert (".." in found.scene.background) == (".." in ground)


def test_a_dark_app_in_a_dark_frame_on_a_dark_ground(shoot, write_video, text_picture, tmp_path):
    picture = Image.open(text_picture).convert("RGB")
    picture.paste("#16181f", (0, 0, picture.width // 4, picture.height))
    picture.save(tmp_path / "sidebar.png")
    options = {"picture": tmp_path / "sidebar.png", "size": (1280, 720), "finish": "night", "background": "#111"}
    frames, folds = shoot(np.arange(61) / 30, duration=2, **options)
    found = duofold.calibrate(write_video(tmp_path / "dark.mp4", frames))
    assert_recovers(found, 32.33, folds)
    assert found.held_out.iou > 0.99


def test_a_frame_that_fits_a_sudden_other_fold_is_left_out(opening, traced):
    traces, roles, fit = traced
    odd = roles.fit[14]
    traces[odd] = traces[30]
    found = fit()
    assert odd in found.unexplained
    assert np.degrees(found.poses[odd, 0]) == pytest.approx(opening[1][odd], abs=2)


def test_silhouettes_that_start_in_the_wrong_valley_are_brought_back(opening, traced, monkeypatch):
    def misled(*arguments, choose=search._choose_folds):
        start = choose(*arguments)
        start[4:7] = start[0]
        return start

    monkeypatch.setattr(search, "_choose_folds", misled)
    found = traced[2]()
    assert not len(found.unexplained)
    assert np.degrees(found.poses[:, 0]) == pytest.approx(opening[1], abs=2)


@pytest.mark.parametrize("ground", ["#2a62c9", "#2f7a55", "black", "white"])
def test_the_traced_mask_is_the_true_silhouette(shoot, write_video, text_picture, tmp_path, ground):
    options = {"duration": 1, "shadow": False, "finish": "night" if ground == "white" else "white"}
    frames, _ = shoot(times := np.arange(8) / 8, background=ground, **options)
    scene = duofold.Scene.of(picture=text_picture, size=(640, 360), hold=0, background="transparent", **options)
    with Recording(write_video(tmp_path / "a.mp4", frames)) as recording, duofold.Film(scene) as film:
        converter = FrameConverter(recording, recording.size)
        pairs = [(converter(frame), film.frame(t)) for t, (_, frame) in zip(times, recording.frames(), strict=True)]
    assert np.mean([iou(traced_mask(planes), true[..., 3] > 127) for planes, true in pairs]) > 0.99


@pytest.mark.parametrize("width", range(48, 64, 2))
def test_a_rough_view_has_every_column(write_video, tmp_path, width):
    with Recording(write_video(tmp_path / "a.mp4", [np.full((32, width, 3), 150, np.uint8)] * 2)) as recording:
        planes = FrameConverter(recording, recording.size, fast=True)(next(recording.frames())[1])
    assert np.abs(planes.astype(int) - 150).max() <= 2


def test_a_part_of_a_clip_keeps_the_clip_s_clock(opening, opening_video):
    found = duofold.calibrate(opening_video, start=0.5, end=1.5)
    assert found.times_s == pytest.approx(np.arange(15, 46) / 30)
    assert_recovers(found, 32.33, opening[1][15:46])
    assert Timeline(found.scene).at(1.0).fold_deg == pytest.approx(opening[1][30], abs=1)


def test_odd_sizes_a_logo_and_a_blank_lead_in(opening, write_video, tmp_path):
    frames = [frame[:-1, :-1].copy() for frame in opening[0]]
    for frame in frames:
        frame[320:345, 560:625] = (200, 30, 30)
    frames = [np.full_like(frames[0], 242)] * 4 + frames
    with pytest.warns(duofold.DuofoldWarning, match="no device was found in 4 frames"):
        found = duofold.calibrate(write_video(tmp_path / "odd.mkv", frames))
    assert_recovers(found, 32.33, [180] * 4 + list(opening[1]))
    assert found.scene.size == (640, 360)
    assert found.scene.fps == pytest.approx(30, abs=0.02)


def test_one_frame_that_the_fit_does_not_cover_is_named(opening, opening_video, write_video, tmp_path):
    odd = round(30 * duofold.calibrate(opening_video).held_out.times_s[3])
    frames = list(opening[0])
    frames[odd] = np.roll(frames[odd], 5, axis=1)
    with pytest.warns(duofold.DuofoldWarning, match=f"badly at {odd / 30:.2f} s"):
        duofold.calibrate(write_video(tmp_path / "jolt.mp4", frames))


def test_a_dark_frame_over_its_contact_shadow_on_a_middling_ground(shoot, write_video, tmp_path):
    options = {"size": (960, 540), "finish": "night", "background": "#2f7a55", "eye": (20, 45, 330), "fov": 34}
    frames, folds = shoot(np.arange(46) / 30, duration=1.5, **options)
    found = duofold.calibrate(write_video(tmp_path / "night.mp4", frames))
    assert_recovers(found, 34, folds)
    assert found.held_out.iou > 0.99


def test_a_rotation_tag_is_honoured(opening, write_video, tmp_path):
    video = write_video(tmp_path / "turned.mp4", [np.rot90(frame, -1) for frame in opening[0]], rotation=90)
    assert_recovers(duofold.calibrate(video), 32.33, opening[1])


def test_held_out_frames_have_no_say(traced):
    traces, roles, fit = traced
    assert sorted([*roles.fit, *roles.refining, *roles.held_out]) == list(range(61))
    fitted = fit().poses
    traces[roles.held_out] *= 1.003
    assert np.array_equal(fit().poses, fitted)
    traces[roles.refining] *= 1.003
    assert not np.array_equal(fit().poses, fitted)


def test_a_picture_gives_back_the_screen_model(shoot, write_video, text_picture, tmp_path):
    terms = {"cover_dim": 0.2, "leaf_dim": 0.3, "inner_dim": 0.4, "closing_dim": 0.25}
    screen = {"look": "calibrated", "edges": "extend", "picture_rise": 0, "blur_strength": 60, "blur_exponent": 2}
    frames, _ = shoot(np.arange(37) / 30, motion="natural", size=(960, 540), **terms, **screen)
    video = write_video(tmp_path / "tuned.mp4", frames)
    scene = duofold.calibrate(video, picture=text_picture).scene
    assert (scene.look, scene.edges, scene.picture_rise, scene.picture) == ("calibrated", "extend", 0, None)
    assert (scene.blur_strength, scene.blur_exponent) == pytest.approx((60, 2), rel=0.15)
    assert {name: getattr(scene, name) for name in terms} == pytest.approx(terms, abs=0.04)


def test_the_wrong_picture_is_a_poor_fit(opening_video, tmp_path):
    Image.new("RGB", (1400, 985), "#d02080").save(tmp_path / "pink.png")
    with pytest.raises(duofold.PoorFitError, match="displays do not show"):
        duofold.calibrate(opening_video, picture=tmp_path / "pink.png")


def ball(index):
    return cv2.circle(np.full((360, 640, 3), 240, np.uint8), (250 + 4 * index, 180), 80 + index, (30, 30, 30), -1)


def slab(index):
    return cv2.rectangle(np.full((360, 640, 3), 240, np.uint8), (300 - 4 * index, 60), (440, 300), (30, 30, 30), -1)


NOISE = cv2.resize(np.random.default_rng(0).integers(0, 256, (45, 80, 3), np.uint8), (640, 360))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda frames: [np.full_like(frames[0], 128)] * 10, "no outline stands out"),
        (lambda frames: frames[:3], "only 3 frames"),
        (lambda frames: frames[-1:] * 12, "too little perspective"),
        (lambda frames: frames[:1] * 12, "too little perspective"),
        (lambda frames: [ball(index) for index in range(20)], "not that of the phone"),
        (lambda frames: [slab(index) for index in range(30)], "poor fit"),
        (lambda frames: [frame[:, ::-1] for frame in frames[::2]], "hinged on its left"),
        (lambda frames: [np.rot90(frame) for frame in frames[::2]], "upright"),
        (lambda frames: [cv2.resize(frame, (800, 360)) for frame in frames[::2]], "not that of the phone"),
        (lambda frames: [frame[70:290] for frame in frames[::2]], "whole device"),
        (lambda frames: [np.roll(NOISE, index, 1) for index in range(12)], "plain ground"),
    ],
    ids=["blank", "short", "open", "closed", "ball", "slab", "mirrored", "sideways", "stretched", "cropped", "noise"],
)
def test_other_footage_is_a_poor_fit_and_writes_no_scene(opening, write_video, tmp_path, change, reason):
    output = tmp_path / "shot.toml"
    output.write_text("earlier")
    with pytest.raises(duofold.PoorFitError, match=reason):
        duofold.calibrate(write_video(tmp_path / "other.mp4", change(opening[0])), output)
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "shot.mp4"}, "must end in .toml"),
        ({"start": 5}, "ends at"),
        ({"start": 1, "end": 0.5}, "comes before"),
        ({"start": float("nan")}, "start cannot be"),
        ({"start": 0.01, "end": 0.02}, "no frame"),
        ({"silhouettes": 1}, "silhouettes cannot be"),
        ({"picture": "missing.png"}, "does not exist"),
    ],
)
def test_bad_options_are_refused(opening_video, options, message):
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.calibrate(opening_video, **options)
