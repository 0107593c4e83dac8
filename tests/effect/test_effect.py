from itertools import product

import cv2
import numpy as np
import pytest
from drawing import PARTS, only, pixel_of, state_at, still
from PIL import Image

from duofold import Film, Scene
from duofold.effect import oracle
from duofold.effect.parameters import effect_at
from duofold.health import invariants


@pytest.mark.slow
@pytest.mark.parametrize(
    "measure", [invariants.overlapping_surfaces, invariants.equivalent_poses, invariants.shader_against_oracle]
)
def test_invariant(measure, text_picture):
    ok, detail = measure(text_picture)
    assert ok, detail


@pytest.mark.slow
def test_the_oracle_notices_a_wrong_blur(text_picture, monkeypatch):
    def weaker(scene, *arguments, **keywords):
        return effect_at(scene.but(blur_strength=90), *arguments, **keywords)

    monkeypatch.setattr("duofold.playback.prepared_scene.effect_at", weaker)
    assert not invariants.shader_against_oracle(text_picture).ok


@pytest.fixture(scope="module")
def true_levels(text_picture):
    return oracle.true_levels(np.asarray(Image.open(text_picture)))


@pytest.mark.slow
@pytest.mark.parametrize("look", ["app", "calibrated", "original"])
def test_whole_displays_match_true_gaussians(look, text_picture, true_levels):
    # The canvas shows the picture at its own size, so that no filtering for the output stands between the two.
    scene = Scene.of(picture=text_picture, look=look, size=(1700, 1700), fov=32.33, target=(10, 0, 0), glare=False)
    with Film(scene) as film:
        for eye, fold in product([(0, 0, 310), (-70, 50, 300), (90, -40, 300)], (0, 40, 72, 118, 155, 180)):
            film.restyle(scene.but(eye=eye, fold=fold, edges="extend" if fold == 72 else "black"))
            rows, columns, colours, _ = oracle.expected(film.scene, true_levels, stride=5)
            assert len(rows) > 10_000
            assert np.abs(film.frame(0)[rows, columns, :3] - colours).mean() <= 1.0, (eye, fold)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"blur_strength": 40, "blur_exponent": 1.5, "fade": 0.7},
        {"picture_rise": 0.3, "cover_dim": 0.8, "leaf_dim": 0.1, "look": "calibrated"},
        {"inner_dim": 0.2, "closing_dim": 0.6, "look": "original"},
        {"blur": False, "fade": 1},
        {"tone": False, "fade": 1, "blur_exponent": 6},
    ],
    ids=str,
)
def test_every_parameter_agrees_with_the_oracle(text_picture, options):
    ok, detail = invariants.shader_against_oracle(text_picture, **options)
    assert ok, detail


def at_a_glance(frame):
    """Blurred, so that a line which crosses from one pixel to the next makes no step of its own."""
    for _ in range(4):
        frame = cv2.pyrDown(frame.astype(np.float32))
    return frame[..., :3]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"camera": "telephoto"}, {"camera": "orbit"}, {"picture": None, "fade": 1}])
def test_no_flash_or_jump_between_neighbouring_angles(text_picture, tmp_path, options):
    # On flat white, every pixel's gain would round to the next level at once, which is a step of its own.
    shaded = np.asarray(Image.open(text_picture).convert("L")) * np.linspace(0.7, 1, 985)[:, None]
    Image.fromarray(shaded.astype(np.uint8)).save(tmp_path / "shaded.png", compress_level=1)
    scene = Scene.of(**{"picture": tmp_path / "shaded.png", "size": (720, 560)} | options)
    with Film(scene) as film:
        frames = np.array([at_a_glance(film.draw(state_at(film, fold))) for fold in np.arange(0, 180.1, 0.5)])
    steps = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    neighbours = np.maximum(steps[:-2], steps[2:])
    assert (steps[1:-1] <= 1.3 * neighbours + 0.03).all()


def test_the_leaf_stays_blurred_to_its_rim_near_edge_on(text_picture):
    scene = Scene.of(picture=text_picture, edges="extend", tone=False, glare=False, size=(1000, 900), eye=(0, 0, 310))
    for fold, depth in ((60, 0), (78, 0), (104, -5.2), (130, -5.2)):
        with Film(scene.but(fold=fold)) as film:
            c, s = np.cos(np.radians(fold)), np.sin(np.radians(fold))
            row, column = pixel_of(film, (-77 * c + (depth - 0.45) * s, 0, 77 * s + (depth - 0.45) * c + 0.45))
            strip = film.frame(0)[row - 100 : row + 100, column, 1].astype(int)
        assert strip.min() > 150 and np.abs(np.diff(strip)).max() <= 2, fold


@pytest.mark.parametrize(
    ("fold", "corners"), [(0, [(-76, 52, 0), (76, -52, 0)]), (180, [(3.4, 43, 6.1), (77, -53, 6.1)])]
)
@pytest.mark.parametrize("look", ["app", "calibrated", "original"])
def test_a_white_picture_fills_a_display_at_rest(white_picture, fold, corners, look):
    with Film(Scene.of(picture=white_picture, fold=fold, look=look, background="black")) as film:
        frame = film.frame(0)[..., :3]
        (top, left), (bottom, right) = (pixel_of(film, corner) for corner in corners)
        half_height = 110.97 / 2 if fold == 0 else 112.47 / 2
        first, column = pixel_of(film, (20, half_height, corners[0][2]))
    assert frame[top + 20 : bottom - 20, left:right].min() >= 253
    assert frame[first + 1 : len(frame) - first - 1, column].min() == 255  # right up to the border
    assert still(white_picture, fold=fold, look=look, background="black", glare=False)[first - 2, column, :3].max() < 10


@pytest.mark.parametrize(
    ("options", "still_half", "free_edge"),
    [
        ({}, 0.675, 0.675 * (1 - 0.5 * 0.866 * 0.9)),
        ({"tone": False}, 1, 1),
        ({"projection": "surface"}, 1, 1),
        ({"fade": 1}, 0.675, 0),
    ],
)
def test_tone_at_sixty_degrees(white_picture, options, still_half, free_edge):
    with Film(Scene.of(picture=white_picture, fold=60, glare=False, size=(640, 480), **options)) as film:
        frame = film.frame(0)[..., 1].astype(int)
        assert frame[pixel_of(film, (40, 0, 0))] == round(255 * still_half)
        assert frame[pixel_of(film, (-38.4, 0, 66))] == pytest.approx(255 * free_edge, abs=4)


def test_no_blur_leaves_the_free_edge_sharp(text_picture):
    sharp, soft = (still(text_picture, fold=50, size=(960, 720), blur=blur)[300:420, 270:300, 1] for blur in (0, 1))
    assert sharp.std() > 5 * soft.std()


@pytest.mark.parametrize("fold", [180, 150, 120])
def test_a_cover_picture_starts_at_the_covers_hinge_edge(tmp_path, white_picture, fold):
    ramp = np.zeros((2034, 1398, 3), np.uint8)
    ramp[..., 0] = np.linspace(0, 255, 1398)
    ramp[..., 2] = 255
    Image.fromarray(ramp).save(tmp_path / "cover.png", compress_level=1)
    frame = still(white_picture, cover=tmp_path / "cover.png", fold=fold, size=(960, 720), tone=False, glare=False)
    red = frame[360, (frame[360, :, 2] == 255) & (frame[360, :, 1] == 0), 0].astype(int)
    assert red[0] <= 2 and red[12] >= 8  # it rises at once: no streak of the edge's colour
    assert fold < 180 or red[-1] >= 253


def test_glare_shows_on_the_picture_only_in_motion(text_picture):
    def glare(fold):
        a, b = (still(text_picture, fold=fold, size=(320, 240), glare=on).astype(int) for on in (True, False))
        return np.abs(a - b)[62:178, 122:198].max()  # clear of the border, which has a sheen at rest too

    assert glare(0) == glare(180) == 0
    assert 5 < max(glare(fold) for fold in (25, 130, 155)) < 30


def test_half_mapped_there_is_picture_or_black_and_no_grey_between(white_picture):
    with Film(Scene.of(picture=white_picture, fold=50, eye=(0, 170, 250), blur=False, tone=False, glare=False)) as film:
        state = state_at(film, 50)
        leaf = film.draw(state, only(state, PARTS.leaf_panel))[..., 0]
    assert 0.2 < state.effect.surface_mapping < 0.8
    assert ((leaf > 20) & (leaf < 230)).sum() < 0.03 * (leaf == 255).sum()
