from itertools import product
from math import cos, radians, sin

import cv2
import numpy as np
import pytest
from drawing import PARTS, only, pixel_of, shrink, state_at, still
from scipy.ndimage import binary_erosion, binary_fill_holes

from duofold import Film, Scene
from duofold.devices import DUO
from duofold.graphics import draws
from duofold.model.hinge import device_from_leaf, transform
from duofold.model.outline import half_outline

CLEAR = {"background": "transparent", "shadow": False}
COINCIDENT = pytest.mark.xfail(reason="the spine's outline and the leaf's share a pixel, and both add to its alpha")
SHOTS = [{"camera": name} for name in ("calibrated", "telephoto", "push-in", "orbit", "hero", "tumble", "end-on")] + [
    {"pose": name} for name in ("closed", "open", "book", "laptop", "tent", "portrait")
]


@pytest.mark.slow
@pytest.mark.parametrize("shot", SHOTS, ids=str)
def test_the_device_and_its_shadow_stay_in_frame(white_picture, shot):
    for size in ((192, 108), (108, 192), (128, 128), (256, 80)):
        with Film(Scene.of(picture=white_picture, size=size, background="transparent", fps=4, hold=0, **shot)) as film:
            seen = np.max([frame[..., 3] for frame in film.frames()], axis=0)
        assert max(seen[[0, -1]].max(), seen[:, [0, -1]].max()) <= 1, size
        assert max(seen.any(axis=0).mean(), seen.any(axis=1).mean()) > 0.6, size


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"fold": 0},
        {"fold": 55},
        {"fold": 97.5},
        pytest.param({"fold": 140}, marks=COINCIDENT),
        {"pose": "laptop", "time": 3},
    ],
)
def test_outlines_are_as_smooth_as_16_times_supersampling(white_picture, options):
    """The truth is the hard-edged outline at 144 samples a pixel; the rival is the same at 16."""

    def alpha(scale):
        return still(white_picture, size=(320 * scale, 240 * scale), **CLEAR, **options)[..., 3:] / 255

    truth, supersampled = shrink(alpha(12) >= 0.5, 12), shrink(alpha(4) >= 0.5, 4)
    edge = (truth > 0) & (truth < 1)
    ours, theirs = (np.abs(image - truth)[edge].mean() for image in (alpha(1), supersampled))
    assert ours <= theirs, (ours, theirs)


@pytest.mark.parametrize("fold", [0, 40, 90, 130, 180])
def test_the_silhouette_is_the_published_shape(white_picture, fold):
    """OpenCV fills the convex hull of each half, from its outline alone."""
    with Film(Scene.of(picture=white_picture, fold=fold, size=(1200, 1000), **CLEAR)) as film:
        drawn = film.frame(0)[..., 3] > 127
        camera = film.prepared.camera_path.camera(film.timeline.at(0))
    half = np.array([(x, y, z) for x, y in half_outline(DUO, 16) for z in (-0.5, -4.2)])
    hulls = np.zeros(drawn.shape, np.uint8)
    for points in (half, transform(device_from_leaf(DUO, radians(fold)), half)):
        corners = np.rint((camera.pixels(points, (1200, 1000)) - 0.5) * 16).astype(np.int32)
        cv2.fillConvexPoly(hulls, cv2.convexHull(corners), 1, shift=4)
    assert (drawn & (hulls > 0)).sum() / (drawn | (hulls > 0)).sum() > (0.985 if fold < 90 else 0.97)  # less the spine


@pytest.mark.slow
@pytest.mark.parametrize("fold", [0, 3, 25, 60, 90, 120, 155, 180])
def test_no_background_shows_through_the_device(white_picture, fold):
    scene = Scene.of(picture=white_picture, fold=fold, size=(400, 400), target=(10, 0, 0), fov=36, **CLEAR)
    with Film(scene.but(eye=(0, 0, 310))) as film:
        for azimuth, height in product(range(5, 360, 25), (0, 45)):
            film.restyle(scene.but(eye=(310 * sin(radians(azimuth)), height, 310 * cos(radians(azimuth)))))
            alpha = film.frame(0)[..., 3]
            inside = binary_erosion(binary_fill_holes(alpha > 127), iterations=2)
            assert alpha[inside].min() >= 250, (azimuth, height)


def test_the_spine_slides_out_as_the_device_closes(white_picture):
    def width_mm(fold):
        frame = still(white_picture, fold=fold, size=(800, 800), eye=(0, 0, 1e4), target=(0, 0, 0), fov=1, **CLEAR)
        return frame[400, :, 3].sum() / 255 * 2e4 * np.tan(radians(0.5)) / 800

    assert (width_mm(180), width_mm(0)) == pytest.approx((84.1, 164.6), abs=0.1)


def test_highlights_travel_without_sparkling(white_picture):
    """The light on a stretch of the leaf's rim changes a lot through the fold, and smoothly."""
    scene = Scene.of(picture=white_picture, size=(480, 360), background="black", finish="white")
    with Film(scene) as film:
        sums = []
        for fold in np.arange(100, 160, 0.25):
            state = state_at(film, fold)
            rim = film.draw(state, only(state, PARTS.leaf))
            sums.append(rim[..., 1].sum() / (rim[..., 1] > 0).any(axis=1).sum())
    assert np.ptp(sums) > 0.2 * np.mean(sums)
    assert np.abs(np.diff(sums, 2) / 2).max() < 255 / 4  # from the mean of its neighbours: a quarter of a pixel a row


def test_the_shadow_is_smooth_black_alpha_that_follows_the_leaf(white_picture):
    def under_the_open_leaf(fold, **options):
        scene = Scene.of(picture=white_picture, fold=fold, background="transparent", eye=(0, 0, 310), **options)
        with Film(scene.but(target=(0, 0, 0))) as film:
            row, column = pixel_of(film, (-50, -59.3, 1))
            return film.frame(0)[row + 1 : row + 60, column].astype(int)

    shadow = under_the_open_leaf(0)
    assert shadow[0, 3] > 40 and shadow[-1, 3] == 0 and not shadow[:, :3].any()
    assert np.diff(shadow[:, 3]).max() <= 1
    assert not under_the_open_leaf(180).any() and not under_the_open_leaf(0, shadow=False).any()


@pytest.mark.parametrize("pose", ["closed", "open", "book", "laptop", "tent", "portrait"])
@pytest.mark.parametrize("when", [{"time": 5}, {"fold": 0}, {"fold": 180}], ids=str)
def test_a_posed_picture_is_the_right_way_up(tmp_path, pose, when):
    quarters = (
        np.array([[(0, 0, 255), (0, 255, 0)], [(0, 0, 255), (0, 255, 0)]], np.uint8).repeat(100, 0).repeat(100, 1)
    )
    quarters[:100, :, 0] = 255
    cv2.imwrite(str(tmp_path / "quarters.png"), quarters[..., ::-1])
    path = tmp_path / "quarters.png"
    frame = still(path, cover=path, fit="crop", pose=pose, size=(480, 360), glare=False, **when)[..., :3]
    top_left, top_right, bottom_left = (
        np.argwhere((frame == colour).all(axis=2)).mean(axis=0)
        for colour in ((255, 0, 255), (255, 255, 0), (0, 0, 255))
    )
    assert top_right[1] > top_left[1] + 15 and bottom_left[0] > top_left[0] + 15


def test_a_wide_screenshot_fills_the_laptops_upright_half(text_picture):
    with Film(Scene.of(picture=text_picture, pose="laptop", size=(640, 480))) as film:
        shown = film.displays.inner.picture(0, (1400, 985))[..., 1]
    leaf, base = np.array_split(shown, 2, axis=1)
    assert min(part.std() for part in np.array_split(leaf, 4, axis=1)) > 30
    assert base[:, 2:].mean() < 60 and (base > 150).any()  # dark keys, with light letters


def test_a_display_near_edge_on_has_no_steps(white_picture):
    scene = Scene.of(picture=white_picture, size=(300, 300), eye=(200, 240, 7), target=(0, 0, 0), background="black")
    with Film(scene.but(fov=36)) as film:
        state = state_at(film, 0)
        panels = only(state, PARTS.still_panel, PARTS.leaf_panel, PARTS.bend)
        rows = film.draw(state, panels)[..., 1].sum(axis=1, dtype=int)
    rows = rows[rows > 0][15:-15]
    assert rows.mean() > 255 and np.abs(np.diff(rows)).max() < 255 / 8


def test_speaker_holes_at_a_graze_match_supersampling(white_picture):
    scene = Scene.of(picture=white_picture, fold=0, eye=(0, -80, 300), target=(0, 0, 0), fov=30, shadow=False)
    small, large = (still(scene=scene, size=(640 * k, 480 * k), background="white")[..., 1:2] for k in (1, 4))
    assert np.abs(small - shrink(large, 4))[380:, 380:520].max() < 255 / 8


@pytest.mark.slow
@pytest.mark.parametrize("eye", [(0, 0, 300), (300, 40, -5.1), (300, 40, -20), (60, 0, -300)])
def test_what_lies_flat_on_the_back_is_left_out_only_where_it_cannot_show(white_picture, monkeypatch, eye):
    with Film(Scene.of(picture=white_picture, size=(320, 240), eye=eye, target=(40, 0, 0))) as film:
        state = state_at(film, 90)
        listed = draws.draw_list(state)
        monkeypatch.setattr(draws, "_faces_back", lambda _: False)
        assert np.array_equal(film.draw(state, listed).copy(), film.draw(state, draws.draw_list(state)))
    assert any(draw.program == draws.CONTACT_SHADOW for draw in listed) == (eye[2] < -DUO.thickness)
