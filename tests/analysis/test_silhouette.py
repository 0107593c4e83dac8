import numpy as np
import pytest

import duofold
from duofold.analysis.calibrate.bodies import Shape
from duofold.analysis.calibrate.footprint import outline_of, traced_mask
from duofold.analysis.calibrate.keyframes import choose_keys, sample, steady
from duofold.analysis.calibrate.silhouette import POSE, Rig, Silhouettes
from duofold.analysis.calibrate.tracing import Reading, outlines, trace
from duofold.analysis.masks import inner_boundary, to_planes
from duofold.analysis.metrics import iou
from duofold.model.camera import orbit

SIZE, FOCAL_PX, DISTANCE = (960, 540), 900.0, 320.0


def pose(fold, azimuth=0.0, elevation=0.0):
    return np.array([[np.radians(fold), 20, -4, np.log(FOCAL_PX / DISTANCE), *np.radians([azimuth, elevation])]])


@pytest.mark.parametrize(
    ("fold", "azimuth", "elevation"), [(180, 0, 0), (135, 12, -6), (90, 0, 0), (94, -20, 10), (45, 8, 8), (0, 0, 0)]
)
def test_the_closed_form_silhouette_is_what_the_renderer_draws(white_picture, fold, azimuth, elevation):
    target = np.array([20.0, -4.0, 0.0])
    scene = duofold.Scene.of(
        picture=white_picture,
        size=SIZE,
        fold=fold,
        fov=np.degrees(2 * np.arctan(SIZE[1] / 2 / FOCAL_PX)),
        eye=orbit(target, DISTANCE, azimuth, elevation).tolist(),
        target=target.tolist(),
        background="transparent",
        shadow=False,
    )
    with duofold.Film(scene) as film:
        drawn = film.frame(0)[..., 3] > 127
    assert iou(drawn, Silhouettes(pose(fold, azimuth, elevation), Rig(FOCAL_PX)).mask(0, SIZE)) > 0.994


@pytest.mark.parametrize("glass", [False, True])
@pytest.mark.parametrize("fold", [50, 140])
def test_derivatives_match_finite_differences(fold, glass):
    values = np.array([*pose(fold, 12, 9)[0], np.log(FOCAL_PX), 0.1, 0.2, -0.1, 0.1, 0.2, 0.3, 0.2])

    def model(values):
        return Silhouettes(values[None, :POSE], Rig(np.exp(values[POSE]), Shape(*values[POSE + 1 :]), glass))

    y, x = np.nonzero(inner_boundary(model(values).mask(0, SIZE)))
    points = np.column_stack([x + 0.5 - SIZE[0] / 2, SIZE[1] / 2 - y - 0.5])[None]
    misses, slopes = model(values).misses(points)
    assert np.median(np.abs(misses)) < 0.6
    for column, nudge in enumerate(np.eye(len(values)) * 1e-6):
        measured = (model(values + nudge).misses(points)[0] - misses) / 1e-6
        assert np.abs(slopes[..., column] - measured).mean() <= 0.04 * np.abs(measured).mean() + 1e-4, column


def test_an_edge_is_traced_to_a_fraction_of_a_pixel():
    pixels = np.full((200, 300, 3), 200, np.uint8)
    pixels[50:150, 100:220] = 160
    pixels[50:150, 99] = 190  # a quarter covered
    left, right, top, bottom = outlines(trace(to_planes(pixels)).points[None], Reading.PLAIN).reshape(4, -1, 2)
    edges = [np.nanmedian(side[:, axis]) for side, axis in ((left, 0), (right, 0), (top, 1), (bottom, 1))]
    assert edges == pytest.approx([99.75 - 150, 70, 50, -50], abs=0.1)


def test_a_gradient_a_soft_shadow_and_a_caption_are_not_traced():
    y, x = np.mgrid[:360, :640]
    ground = 240 - y / 6 - 60 * np.exp(-(((x - 320) / 120) ** 2) - ((y - 280) / 30) ** 2)
    pixels = np.dstack([ground] * 3).astype(np.uint8)
    pixels[60:280, 240:400] = 20
    pixels[330:345, 100:560] = 0
    assert iou(traced_mask(to_planes(pixels)), (y >= 60) & (y < 280) & (x >= 240) & (x < 400)) > 0.995


@pytest.mark.parametrize("hidden", [np.s_[:, 398:], np.s_[278:], np.s_[100:200, :242]], ids=["side", "foot", "stretch"])
def test_a_frame_of_the_ground_s_colour_is_as_wide_as_the_rest(hidden):
    pixels, device = np.full((360, 640, 3), 128, np.uint8), np.zeros((360, 640), bool)
    device[60:280, 240:400] = True
    pixels[device] = 190
    pixels[hidden] = 128
    pixels[62:278, 242:398] = 0
    wrong = traced_mask(to_planes(pixels)) != device
    assert wrong.sum() <= 2 * 2**2  # at most two corners, which come out round


@pytest.mark.parametrize("reading", [Reading.PLAIN, Reading.SHADED])
@pytest.mark.parametrize("scale", [1, 2])
def test_a_leaning_side_is_traced_to_its_tip(reading, scale):
    y, x = (np.mgrid[: 360 * scale, : 640 * scale] + 0.5) / scale
    device = (y > 40) & (y < 320) & (x < 420) & (x > 200 + y / 8)
    pixels = np.dstack([np.where(device, 20, 230).astype(np.uint8)] * 3)
    assert iou(traced_mask(to_planes(pixels), reading), device) > 0.997


def test_the_outline_of_a_mask_lies_on_its_edges():
    mask = np.zeros((200, 300), bool)
    mask[50:170, 100:220] = True
    left, right, top, bottom = outline_of(mask).reshape(4, -1, 2)
    assert [set(side) for side in (left[:, 0], right[:, 0], top[:, 1], bottom[:, 1])] == [{-50}, {70}, {50}, {-70}]
    assert np.isnan(outline_of(np.zeros_like(mask))).all()


def test_a_few_keys_reproduce_a_curve_within_the_tolerance():
    times = np.sort(np.random.default_rng(0).uniform(0, 6, 300))
    values = 90 + 90 * np.cos(np.clip(times, 1, 5) - 1)[:, None]
    keys = choose_keys(times, values, 0.1)
    assert np.abs(sample(times[keys], values[keys], times) - values).max() <= 0.1
    assert len(keys) < 40


def test_steadying_removes_jitter_but_keeps_a_real_jump():
    times = np.arange(60) / 30
    path = (times**2 + 50 * (times > 1))[:, None]
    noisy = path + np.random.default_rng(0).normal(0, 0.05, path.shape)
    steadied = steady(times, noisy, 0.2)
    assert np.abs(steadied - noisy).max() <= 0.2 + 1e-9
    assert np.std((steadied - path)[:25]) < 0.75 * np.std((noisy - path)[:25])
