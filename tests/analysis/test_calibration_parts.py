"""Calibration's geometry and measurements, each against a closed form or the renderer."""

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import duofold
from duofold.analysis.calibrate import quaternions
from duofold.analysis.calibrate.adjustment import OWN, Bundle
from duofold.analysis.calibrate.detection import Detection
from duofold.analysis.calibrate.edges import Pyramid, search_lines
from duofold.analysis.calibrate.hulls import DIRECTIONS, Coverage, DeviceHull, Hull
from duofold.analysis.calibrate.keys import choose_keys, motion_options, sample
from duofold.analysis.calibrate.lens import incomplete
from duofold.analysis.calibrate.poses import (
    COLUMNS,
    FOLD,
    LENS,
    camera_from_mounts,
    depth_reversed,
    differences,
    fov_deg,
    moved,
    separations,
    step_length,
    swapped,
)
from duofold.analysis.calibrate.projection import EdgePoints, Projector
from duofold.analysis.calibrate.residuals import NormalEquations, Prior, match, score
from duofold.analysis.calibrate.search import Bank
from duofold.analysis.calibrate.views import View
from duofold.analysis.calibrate.wireframe import Kind, Shape, Wireframe
from duofold.analysis.clips import rgb_to_yuv
from duofold.analysis.masks import to_planes
from duofold.devices import DUO, load_device
from duofold.model import hinge

SIZE = (640, 480)


def pose(fold, *angles):
    turn = Rotation.from_euler("yxz", angles, degrees=True).as_rotvec()
    return np.array([[np.radians(fold), *turn, -10, 5, np.log(1.9), np.log(800)]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("duo", pose(135, 12, -6, 2)),
        ("duo", pose(0, 160, 30, 70)),
        ("galaxy-z-fold5", pose(110, -50, -70, 100)),
        ("pixel-9-pro-fold", pose(40, 25, 20, -140)),
    ],
)
def test_the_silhouette_s_samples_lie_on_the_outline_that_the_scene_draws(white_picture, name, row):
    options = motion_options(np.array([0.0, 1.0]), np.repeat(row, 2, axis=0), load_device(name), 1)
    assert ("camera_keys" in options) == (abs(row[0, 3]) < 0.1)
    setting = {"size": SIZE, "fov": fov_deg(row, SIZE), "background": "transparent", "shadow": False}
    with duofold.Film(duofold.Scene.of(picture=white_picture, device=name, **setting, **options)) as film:
        coverage = film.frame(0)[..., 3].astype(np.float32) / 255
    points = Projector(Wireframe.of(load_device(name), 4), SIZE)(row)
    on_outline = points.kind == Kind.SILHOUETTE
    x, y = (points.position[:, None] + points.normal[:, None] * np.arange(-2.5, 3)[:, None] - 0.5).astype(np.float32)
    offsets = cv2.remap(coverage, x, y, cv2.INTER_LINEAR).sum(axis=0) - 3
    assert np.median(np.abs(offsets[on_outline])) < 0.2
    assert np.mean(np.abs(offsets[on_outline]) < 1) > 0.85  # the rest lie under a button or a camera
    outline = max(cv2.findContours(np.uint8(coverage > 0.5), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_TC89_L1)[0], key=len)
    assert points.length[on_outline & (np.abs(offsets) < 1)].sum() == pytest.approx(
        cv2.arcLength(outline, True), rel=0.1
    )


@pytest.mark.parametrize("row", [pose(50, 12, 9, 30), pose(140, -130, 40, -80)])
def test_the_jacobians_match_finite_differences(row):
    wireframe = Wireframe.of(DUO, 8)
    points = Projector(wireframe, SIZE)(row, by_shape=True)
    exact = points.extra_error_px == 0  # the spine's slide is left out
    reach, hull_jacobian = (hull := DeviceHull(wireframe, SIZE)).linearised(row)
    for column, nudge in enumerate(np.eye(COLUMNS + len(Shape))):
        step = 2e-4 if column in (0, 1, 2, 3, 6, 7) else 0.02
        nudged = moved(row, step * nudge[None, :COLUMNS])
        after = Projector(wireframe, SIZE, step * nudge[COLUMNS:])(nudged).position
        nearest = np.linalg.norm(after[:, None] - points.position[..., None], axis=0).argmin(axis=1)
        measured = ((after[:, nearest] - points.position) * points.normal).sum(axis=0) / step
        assert np.abs(points.jacobian[column] - measured)[exact].mean() <= 0.03 * np.abs(measured).mean() + 2e-3, column
        if column < COLUMNS:
            measured = (hull.reach(nudged) - reach) / step
            assert np.median(np.abs(hull_jacobian[:, column] - measured)) <= 0.02 * np.abs(measured).mean(), column


@pytest.mark.parametrize("fold", [0, 70, 180])
def test_swapping_the_halves_puts_each_where_the_other_was_upside_down(fold):
    row = pose(fold, 20, -35, 50)
    before, after = (camera_from_mounts(each, DUO)[0, :2] for each in (row, swapped(row)))
    assert after[::-1] * [1, -1, 1, 1] == pytest.approx(before, abs=1e-9)


@pytest.mark.parametrize("row", [pose(50, 12, 9, 30), pose(170, -130, 40, -80)])
def test_a_depth_reversal_mirrors_both_halves_about_their_centre(row):
    corners = np.array([[x, y, 0, 1] for x in (0, DUO.half_width) for y in (-50, 50)]).T
    before, after = ((camera_from_mounts(each, DUO)[0, :2] @ corners) for each in (row, depth_reversed(row, DUO)))
    assert after[::-1, :2] == pytest.approx(before[:, :2], abs=1e-6)
    assert after[::-1, 2] == pytest.approx(2 * before[:, 2].mean() - before[:, 2], abs=1)


def test_quaternions_agree_with_scipy_s():
    first, second = (Rotation.random(50, rng=seed) for seed in (0, 1))
    both = quaternions.product(*(quaternions.from_vectors(turns.as_rotvec()) for turns in (second, first)))
    assert quaternions.to_vectors(both) == pytest.approx((second * first).as_rotvec())
    assert quaternions.to_matrices(both) == pytest.approx((second * first).as_matrix())


@pytest.mark.parametrize("fold", [0, 70, 180])
def test_the_mounts_lie_as_the_model_s_hinge_has_them(fold):
    still, leaf, spine = camera_from_mounts(pose(fold, 20, -35, 50), DUO)[0]
    assert leaf == pytest.approx(still @ hinge.device_from_leaf(DUO, np.radians(fold)), abs=1e-6)
    assert spine == pytest.approx(still @ hinge.device_from_spine(DUO, np.radians(fold)), abs=1e-6)


def test_the_separation_of_two_poses_is_the_same_whichever_half_is_the_leaf():
    row, others = pose(70, 20, -35, 50), np.vstack([pose(70, 20, -35, 80), pose(110, 20, -35, 50)])
    for each in (others, swapped(others)):
        assert separations(row, each) == pytest.approx(np.radians([[30, 40]]))
        assert step_length(differences(row, each)) == pytest.approx(np.radians([[30, 40]]))


def test_an_edge_of_the_footage_counts_once():
    """The rim, the glass and the display of a small device all lie within a few pixels of one upright step."""
    row = np.array([[0, 0, 0, 0, -DUO.half_width, 0, np.log(0.5), np.log(2000)]])
    pixels = np.zeros((3, *SIZE[::-1]), np.uint8)
    pixels[..., : SIZE[0] // 2] = 200
    matches = match(Projector(Wireframe.of(DUO, 4), SIZE), [Pyramid(rgb_to_yuv(pixels))], row, 3.0)
    upright = np.abs(matches.points.normal[0]) > 0.99
    on_step = upright & (np.abs(matches.points.position[0] - SIZE[0] / 2) < 3)
    points = matches.points._make(column[..., on_step] for column in matches.points)
    assert points.length.sum() > 2 * DUO.height * 0.5
    scores = score(matches._make([points, *(column[on_step] for column in matches[1:])]), 1)
    assert 0.5 < scores.possible[0] / (DUO.height * 0.5) < 1


def test_the_bank_finds_a_pose_from_its_hull():
    hull, row = DeviceHull(Wireframe.of(DUO, 12), SIZE), pose(75, 33, -41, 117)
    (reach,) = hull.reach(row)
    best = Bank(hull).guesses([Hull(reach, np.zeros(len(reach), bool))], Prior.on_lens(row[0, LENS], 0.3))[0][:1]
    assert np.abs(hull.reach(best) - reach).max() < 1.5


def line_across(pixels, x):
    """The offsets and likelihoods on a line that looks left from `x`."""
    one, column = np.ones(1, np.float32), np.float32([[x], [20.5]])
    points = EdgePoints(np.zeros(1, int), np.zeros(1, int), column, np.float32([[-1], [0]]), one, one, 0 * one, one)
    frame = Pyramid(rgb_to_yuv(np.tile(np.uint8(pixels), (3, 40, 1))))
    return (values[:, 0] for values in search_lines([frame], points, np.zeros(1, int)))


@pytest.mark.parametrize(
    "pixels",
    [
        [200] * 19 + [190] + [160] * 20,
        [100] * 19 + [110] + [140] * 2 + [0] * 18,
        [*range(20, 96, 4), 72] + [0] * 20,
        [128] * 19 + [137, 164, 140, 165, 135, 170, 120, 175] + [0] * 13,
    ],
    ids=["plain", "thin frame before black glass", "glow", "highlights on a frame"],
)
def test_the_outermost_sharp_edge_is_found_to_a_fraction_of_a_pixel(pixels):
    offset, likelihood = line_across(pixels, 22)
    assert offset[likelihood.argmax()] == pytest.approx(22 - 19.75, abs=0.1)
    assert likelihood.max() > 0.8


@pytest.mark.parametrize("clutter", ["gradient and shadow", "caption", "horizon", "reflection"])
def test_one_hull_is_the_device_s_alone(clutter):
    y, x = np.mgrid[:480, :640]
    grey = np.full(y.shape, 230.0)
    if clutter == "gradient and shadow":
        grey -= y / 6 + 60 * np.exp(-(((x - 320) / 120) ** 2) - ((y - 320) / 30) ** 2)
    grey[(clutter == "horizon") & (y > 200 + x / 20)] = 120
    grey[320:460, 240:400] -= 50 * (clutter == "reflection")
    pixels, corners = np.dstack([grey.astype(np.uint8)] * 3), np.array([[250, 90], [420, 130], [400, 320], [240, 320]])
    if clutter == "caption":
        cv2.putText(pixels, "Unfold what comes next", (20, 440), cv2.FONT_HERSHEY_SIMPLEX, 1.6, (0, 0, 0), 4)
    cv2.fillPoly(pixels, [corners], (20, 20, 20), cv2.LINE_AA)
    true = (((corners + 0.5 - [320, 240]) * [1, -1]) @ DIRECTIONS).max(axis=0)
    errors = [np.abs(hull.reach - true).max() for hull in Detection(to_planes(pixels)).hulls(0.5)]
    assert min(errors) < 4


def test_a_fit_that_takes_a_faint_half_to_be_edge_on_is_incomplete():
    """A closed phone, 8 levels above a black mirror, of which only the near side is lit."""
    wireframe = Wireframe.of(DUO, 12)
    true = pose(180, 50, 0, 0)
    true[0, 5] = 40
    mask = View(0, np.empty(0, np.uint8), true[0], Projector(wireframe, SIZE)).silhouette
    rows, columns = np.nonzero(mask)
    grey = np.where(np.arange(SIZE[0]) > columns.max() - 12, 120, 8).astype(np.uint8) * mask
    grey[rows.max() :] = grey[rows.max() :: -1][: SIZE[1] - rows.max()] // 3
    found = Detection(np.array([grey] * 3))
    edge_on = pose(180, 0, 0, 0)
    edge_on[0, 4:6] = (columns.max() - 6 - SIZE[0] / 2) / 1.9, 40
    edge_on[0, 2] = np.arctan2(-edge_on[0, 4], 800 / 1.9)
    poses = np.vstack([true, true, edge_on, true, true])
    coverage = DeviceHull(wireframe, SIZE).coverage(poses, found.edges)
    assert incomplete(coverage, np.full(5, found.edge_weight)).tolist() == [False, False, True, False, False]


def test_clutter_that_every_frame_has_makes_no_fit_incomplete():
    """Beside a small device, a horizon is most of the frame's edges."""
    device, horizon = np.array([50.0, 200, 800, 900]), 300
    edges = device + horizon
    assert not incomplete(Coverage(device / edges, horizon / edges, np.ones(4)), edges).any()


def test_a_hidden_half_goes_on_as_it_went_and_noise_is_smoothed():
    """In the first third the edges tell only how the leaf lies, the sum of the fold and the still half's yaw."""
    times = np.arange(60) / 30
    true = np.repeat(pose(0, 0, 0, 0), 60, axis=0)
    true[:, FOLD], true[:, 2] = 2.9 - times**2 / 2, 0.1 * times
    information = np.tile(np.eye(OWN) * 1e4, (60, 1, 1))
    information[:20, 0, 2] = information[:20, 2, 0] = 1e4
    measured = true + np.random.default_rng(0).normal(0, 0.004, true.shape)
    measured[:20, [FOLD, 2]] += [-0.1, 0.1]
    bundle = Bundle(times, measured, np.arange(60) > 0)
    for _ in range(12):
        bundle.step(NormalEquations(information, np.zeros((60, OWN))), measured)
    errors = np.abs(bundle.poses - true)[:, FOLD]
    assert errors[:20].max() < 0.03
    assert errors[20:].mean() < np.abs(measured - true)[20:, FOLD].mean() * 0.7
    assert bundle.standard_errors()[0, FOLD] > bundle.standard_errors()[40, FOLD]


def test_a_few_keys_reproduce_a_curve_within_the_tolerance():
    times = np.sort(np.random.default_rng(0).uniform(0, 6, 300))
    values = 90 + 90 * np.cos(np.clip(times, 1, 5) - 1)[:, None]
    keys = choose_keys(times, values, 0.1)
    assert np.abs(sample(times[keys], values[keys], times) - values).max() <= 0.1
    assert len(keys) < 40
