import warnings

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import duofold
from duofold.analysis.clips import FrameConverter, yuv_to_rgb
from duofold.devices import load_device
from duofold.media.inputs.recording import Recording
from duofold.media.scene_file import load_scene
from duofold.model.camera import orbit
from duofold.scene.timeline import Timeline

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::duofold.DuofoldWarning")]


def assert_recovers(found, fov_deg, folds_deg):
    errors = np.abs(found.folds_deg - folds_deg)
    assert found.fov_deg == pytest.approx(fov_deg, abs=1)
    assert errors.mean() < 1
    assert errors.max() < 5


def keys(*pairs):
    return [{"time": time, "fold": fold} for time, fold in pairs]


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
    assert (iou := duofold.compare(opening_video, scene, picture=text_picture).iou) > 0.99
    assert found.held_out.iou == pytest.approx(iou, abs=0.007)
    assert Image.open(tmp_path / "shot.outline.jpg").width > 1000
    with av.open(str(tmp_path / "shot.outline.mp4")) as video:
        drawn = [(frame.time, frame.to_ndarray(format="rgb24")[:360].astype(int)) for frame in video.decode(video=0)]
    assert [time for time, _ in drawn] == pytest.approx(found.times_s, abs=1e-3)
    for (_, pixels), frame in zip(drawn, opening[0], strict=True):
        assert 0.002 < np.mean(np.abs(pixels - frame).max(axis=2) > 60) < 0.06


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
    assert_recovers(duofold.calibrate(write_video(tmp_path / "aside.mp4", frames)), 21, folds)


def test_a_camera_that_circles_in_step_with_the_fold(shoot, write_video, tmp_path):
    frames, folds = shoot(np.arange(61) / 30, duration=2, camera="orbit", fov=34, size=(960, 540))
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
    with pytest.warns(duofold.DuofoldWarning, match="not found in 4 frames \\(0.00 to 0.10 s"):
        found = duofold.calibrate(write_video(tmp_path / "odd.mkv", frames))
    assert_recovers(found, 32.33, [180] * 4 + list(opening[1]))
    assert found.spans_s == [pytest.approx((4 / 30, 64 / 30), abs=1e-3)]
    assert [frame["fitted"] for frame in found.summary()["frames"]] == [False] * 4 + [True] * 61
    assert found.scene.size == (640, 360)
    assert found.scene.fps == pytest.approx(30, abs=0.02)


def test_a_dark_frame_over_its_contact_shadow_on_a_middling_ground(shoot, write_video, tmp_path):
    options = {"size": (960, 540), "finish": "night", "background": "#2f7a55", "eye": (20, 45, 330), "fov": 34}
    frames, folds = shoot(np.arange(46) / 30, duration=1.5, **options)
    found = duofold.calibrate(write_video(tmp_path / "night.mp4", frames))
    assert_recovers(found, 34, folds)
    assert found.held_out.iou > 0.99


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_y_cb_cr_is_bt709_in_limited_range_whatever_the_video_is(write_video, tmp_path, name):
    red, green, blue = colour = np.array([200, 90, 30])
    with Recording(write_video(tmp_path / name, [np.full((36, 50, 3), colour, np.uint8)] * 2)) as recording:
        yuv = FrameConverter(recording, (25, 18)).yuv(next(recording.frames())[1])
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    expected = np.array([luma * 219, (blue - luma) / 1.8556 * 224, (red - luma) / 1.5748 * 224]) / 255 + [16, 128, 128]
    assert np.abs(yuv - expected[:, None, None]).max() <= 2
    assert np.abs(yuv_to_rgb(yuv) - colour[:, None, None]).max() <= 3


def test_a_rotation_tag_is_honoured(opening, write_video, tmp_path):
    video = write_video(tmp_path / "turned.mp4", [np.rot90(frame, -1) for frame in opening[0]], rotation=90)
    assert_recovers(duofold.calibrate(video), 32.33, opening[1])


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


def polygons(times, device):
    """Footage that OpenCV draws, by its own projection: two dark slabs tumble, glow and run off a captioned frame."""
    width, height, depth = device.half_width, device.height / 2, device.thickness
    lens = np.array([[700, 0, 320], [0, 700, 240], [0, 0, 1.0]])
    frames, poses = [], []

    def rounded(right, top, radius, z):
        arc = np.exp(1j * np.linspace(0, np.pi / 2, 8))
        upper = np.append(right - radius + 1j * (top - radius) + radius * arc, 1j * top)
        return np.array([(point.real, point.imag, z) for point in (*upper, *upper[::-1].conj())])

    for time in times:
        fold = np.radians(150 - 110 * time)
        turn = Rotation.from_euler("yxz", [20 * time - 70, 50 * time - 60, 100 - 70 * time], degrees=True)
        place, leaf = np.array([110 * time, 10, -430]), Rotation.from_euler("y", fold)
        pivot, picture = np.array([0, 0, device.pivot_z]), np.zeros((480, 640, 3), np.uint8)
        halves = [lambda points: points, lambda points, leaf=leaf: leaf.apply(points * [-1, 1, 1] - pivot) + pivot]  # noqa: B023

        def project(points, turn=turn, place=place):
            seen = (turn.apply(points) + place) * [1, -1, -1]
            return np.rint(16 * (cv2.projectPoints(seen, np.zeros(3), np.zeros(3), lens, None)[0] - 0.5)).astype(
                np.int32
            )

        eye = turn.inv().apply(-place)
        facing = [eye[2] > 0, leaf.inv().apply(eye - pivot)[2] + pivot[2] > 0]
        for half, faces in sorted(zip(halves, facing, strict=True), key=lambda pair: not pair[1]):
            body = np.vstack([rounded(width, height, device.corner_radius, z) for z in (0, -depth)])
            cv2.fillConvexPoly(picture, cv2.convexHull(project(half(body))), (120, 125, 135), cv2.LINE_AA, 4)
            glass = rounded(width - 0.7, height - 0.7, device.corner_radius - 0.7, 0)
            display = rounded(device.inner.width / 2, device.inner.height / 2, device.inner.free_radius, 0)
            for outline, colour in [(glass, (2, 2, 2)), (display, (200, 120, 60))] * int(faces):
                cv2.fillConvexPoly(picture, project(half(outline)), colour, cv2.LINE_AA, 4)
        glow = 24 + cv2.GaussianBlur(picture, (0, 0), 14) // 2
        frame = np.where(picture.any(axis=2, keepdims=True), picture, glow)
        frames.append(cv2.putText(frame, "Unfold what comes next", (20, 460), 0, 1, (255, 255, 255), 2, cv2.LINE_AA))
        poses.append((np.degrees(fold), turn, place))
    return frames, *zip(*poses, strict=True)


@pytest.mark.parametrize("device", ["pixel-9-pro-fold", None])
def test_a_tumbling_phone_that_duofold_did_not_draw(write_video, tmp_path, device):
    frames, folds, turns, places = polygons(np.arange(31) / 30, load_device("pixel-9-pro-fold"))
    found = duofold.calibrate(write_video(tmp_path / "tumble.mp4", frames), device=device)
    assert_recovers(found, np.degrees(2 * np.arctan(240 / 700)), folds)
    assert found.scene.device in ("pixel-9-pro-fold", device or "pixel-10-pro-fold")
    assert found.camera_from_device[:, :2, 3] == pytest.approx(np.array(places)[:, :2], abs=2)
    errors = Rotation.from_matrix(found.camera_from_device[:, :3, :3]) * Rotation.concatenate(turns).inv()
    assert np.degrees(errors.magnitude()).max() < 2


def test_another_phone_than_the_one_named_is_refused_by_name(opening_video):
    with pytest.raises(duofold.PoorFitError, match="that of duo, not galaxy-z-fold5"):
        duofold.calibrate(opening_video, device="galaxy-z-fold5")


@pytest.mark.parametrize(("device", "camera"), [("galaxy-z-fold6", "tumble"), ("duo", "end-on")])
def test_a_free_motion_replays(shoot, write_video, text_picture, tmp_path, device, camera):
    options = {"device": device, "camera": camera, "fov": 34, "floor": "mirror", "background": "#15171c"}
    frames, folds = shoot(np.arange(46) / 30, duration=1.5, **options)
    with warnings.catch_warnings():  # a tumble starts with one half behind the other, where it may or may not be closed
        warnings.filterwarnings("ignore", r"the picture does not settle .* in \d frames? \(0.00")
        found = duofold.calibrate(write_video(tmp_path / "free.mp4", frames), device=device)
    assert_recovers(found, 34, folds)
    bare = {"picture": text_picture, "background": "transparent", "shadow": False, "floor": "plain"}
    true = duofold.Scene.of(size=(640, 360), hold=0, duration=1.5, **options | bare)
    with duofold.Film(true) as first, duofold.Film(found.scene.but(**bare)) as second:
        masks = [[film.frame(time)[..., 3] > 127 for film in (first, second)] for time in found.times_s[::5]]
    assert np.mean([(one & other).sum() / (one | other).sum() for one, other in masks]) > 0.98


def fitted_frames(found):
    return np.array([frame["fitted"] for frame in found.summary()["frames"]])


def test_a_half_that_moves_while_hidden_is_not_reported_as_fitted(shoot, write_video, tmp_path):
    """Behind the still half the leaf opens, closes and opens again, as the camera comes round from the back."""
    target = np.array([40.0, 0, 0])
    frames, folds = shoot(
        np.arange(76) / 30,
        size=(960, 540),
        checkpoints=keys((0, 180), (0.35, 145), (0.7, 175), (1.5, 110), (2.5, 10)),
        camera_keys=[
            {"time": time, "eye": orbit(target, 460, azimuth, 2).tolist(), "target": target.tolist()}
            for time, azimuth in ((0, 195), (0.8, 180), (1.2, 140), (1.6, 100), (2, 60), (2.5, 25))
        ],
        fov=24,
        background="#2f7a55",
    )
    with pytest.warns(duofold.DuofoldWarning, match="does not settle the fold and pose in .* \\(0.00 to"):
        found = duofold.calibrate(write_video(tmp_path / "behind.mp4", frames), device="duo")
    assert np.abs(found.folds_deg - folds)[fitted_frames(found)].max() < 5
    assert fitted_frames(found)[40:].all()


@pytest.mark.parametrize("azimuth", [-130, 45])
def test_a_dark_phone_on_a_black_mirror_is_right_wherever_it_is_reported_as_fitted(
    shoot, write_video, tmp_path, azimuth
):
    target = np.array([20.0, -15, 0])
    cameras = [
        {"time": time, "eye": orbit(target, 480, angle, 8).tolist(), "target": target.tolist()}
        for time, angle in ((0, azimuth), (1.2, 0))
    ]
    options = {"finish": "night", "background": "black", "floor": "mirror", "fov": 28, "camera_keys": cameras}
    frames, folds = shoot(np.arange(37) / 30, checkpoints=keys((0, 180), (1.2, 20)), **options)
    darkened = [np.uint8(255 * (frame / 255) ** 1.6) for frame in frames]
    with warnings.catch_warnings(action="ignore", category=duofold.DuofoldWarning):
        found = duofold.calibrate(write_video(tmp_path / "mirror.mp4", darkened), device="duo")
    fitted = fitted_frames(found)
    assert fitted.mean() > 0.6
    assert np.abs(found.folds_deg - folds)[fitted].max() < 5
    backward = found.camera_from_device[[0, -1], 2, :3]  # the camera's z axis, in the device's axes
    assert (np.abs(np.degrees(np.arctan2(backward[:, 0], backward[:, 2])) - [azimuth, 0])[fitted[[0, -1]]] < 5).all()


def test_grain_on_the_floor_and_on_the_phone_s_back_is_no_edge_and_no_picture(shoot, write_video, tmp_path):
    options = {"eye": (-260, 60, -380), "target": (20, 0, 0), "fov": 28, "background": "#8d8478", "shadow": False}
    frames, folds = shoot(np.arange(31) / 30, checkpoints=keys((0, 80), (1, 10)), **options)
    grain = np.random.default_rng(0).normal(0, 9, (31, 360, 640, 1))
    grain[:, :200, :200] = grain[:, :200, 440:] = grain[:, :60] = 0
    found = duofold.calibrate(
        write_video(tmp_path / "grain.mp4", np.uint8((frames + grain).clip(0, 255))), device="duo"
    )
    assert_recovers(found, 28, folds)
    assert (found.camera_from_device[:, 1, 1] > 0.9).all()


def test_a_file_of_the_user_s_under_a_name_that_calibrate_chooses_is_kept(opening_video, tmp_path):
    for name in ("a.outline.jpg", "b.outline.mp4", "c.poor-fit.jpg"):
        (tmp_path / name).write_text("mine")
        with pytest.raises(duofold.DuofoldError, match=f"{name} would be lost"):
            duofold.calibrate(opening_video, tmp_path / f"{name[0]}.toml")
        assert (tmp_path / name).read_text() == "mine"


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
        (lambda frames: [cv2.resize(frame, (800, 360)) for frame in frames[::2]], "not that of the phone"),
        (lambda frames: [np.roll(NOISE, index, 1) for index in range(12)], "not that of the phone"),
    ],
    ids=["blank", "short", "open", "closed", "ball", "slab", "stretched", "noise"],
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
        ({"device": "brick"}, "device"),
        ({"silhouettes": 1}, "silhouettes cannot be"),
        ({"picture": "missing.png"}, "does not exist"),
    ],
)
def test_bad_options_are_refused(opening_video, options, message):
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.calibrate(opening_video, **options)
