"""The llvmpipe path against the plain draw list, which every other driver takes."""

import numpy as np
import pytest
from drawing import PARTS, only, state_at

from duofold import Film, Scene
from duofold.graphics.compositing import Compositor
from duofold.graphics.context import driver
from duofold.graphics.draws import draw_list
from duofold.graphics.software import renderer
from duofold.graphics.software.culling import Occlusion
from duofold.graphics.software.draws import Case, rewritten
from duofold.model.camera import orbit
from duofold.model.parts import Panel

CLEAR = {"background": "transparent", "shadow": False}
NOTHING_HIDDEN = Case(frozenset(), False, False, True, True, True)


@pytest.fixture(autouse=True)
def llvmpipe_path(monkeypatch):
    monkeypatch.setattr(driver(), "is_llvmpipe", True)


@pytest.fixture
def no_culling(monkeypatch):
    monkeypatch.setattr(renderer, "occlusion", lambda _: Occlusion())


@pytest.mark.slow
def test_other_drivers_take_the_plain_path_to_the_same_film(text_picture, monkeypatch):
    def frames():
        with Film(Scene.of(picture=text_picture, size=(400, 300), duration=0.4, hold=0.1, loop=True)) as film:
            return type(film.renderer), np.array(list(film.frames("yuv420p")), int)

    rewriting, rewritten_frames = frames()
    monkeypatch.setattr(driver(), "is_llvmpipe", False)
    plain, plain_frames = frames()
    assert (rewriting, plain) == (renderer.LlvmpipeRenderer, renderer.Renderer)
    assert np.abs(rewritten_frames - plain_frames).mean() < 0.01


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": (96, 72)},
        {"eye": (-30, 50, 260), "look": "original", "fade": 1},
        {"eye": (30, -25, 110), "fov": 90, "blur_strength": 20},
        {"camera": "telephoto", "cover": True},
        {"projection": "surface", "cover": True, "eye": (90, 30, 250), "fov": 40},
    ],
    ids=str,
)
def test_split_panels_equal_whole_ones(text_picture, options, no_culling, monkeypatch):
    """A crack between an interior and its edge would show."""
    options = {"picture": text_picture, "size": (640, 480)} | options | {"cover": options.get("cover") and text_picture}
    with Film(Scene.of(**options)) as film:
        for fold in (0, 3, 45, 78, 85, 92, 120, 160, 180):
            state = state_at(film, fold)
            split, whole = film.draw(state), rewritten(draw_list(state), NOTHING_HIDDEN)
            assert sum(isinstance(draw.part, Panel) for draw in film.renderer._recorded[0][0]) > 4
            assert np.abs(split.astype(int) - film.draw(state, whole)).max() <= 1, fold


@pytest.mark.slow
@pytest.mark.parametrize("pixel_format", ["rgba", "yuv420p", "yuva420p"])
def test_prefetching_changes_no_pixel(text_picture, monkeypatch, pixel_format):
    def frames():
        with Film(Scene.of(picture=text_picture, size=(400, 300), duration=0.5, hold=0, **CLEAR)) as film:
            return list(film.frames(pixel_format))

    prefetched = frames()
    monkeypatch.setattr(renderer, "prefetched", lambda draws, _: draws)
    monkeypatch.setattr(renderer.PrefetchingCompositor, "_fill", Compositor._fill)
    assert np.array_equal(prefetched, frames())


@pytest.mark.slow
@pytest.mark.parametrize("eye", [None, (-90, 30, 280), (150, -35, 250), (20, 0, 1000), (250, 10, 130)])
def test_what_is_culled_is_hidden(text_picture, monkeypatch, eye):
    with Film(Scene.of(picture=text_picture, size=(480, 400), eye=eye, fov=12 if eye and eye[2] > 500 else 36)) as film:

        def frames():
            return np.array([film.draw(state_at(film, fold)) for fold in range(0, 181, 4)], np.int16)

        culled = frames()
        monkeypatch.setattr(renderer, "occlusion", lambda _: Occlusion())
        differing = (np.abs(culled - frames()) > 24).any(axis=3).sum(axis=(1, 2))
    assert differing.max() <= 8, differing  # stray pixels where two outlines cross


@pytest.mark.slow
def test_straight_runs_draw_what_the_search_does(white_picture, no_culling):
    dice, scene = np.random.default_rng(0), Scene.of(picture=white_picture, size=(480, 400), fov=40, **CLEAR)
    differences = []
    with Film(scene) as film:
        for _ in range(40):
            film.restyle(scene.but(eye=tuple(orbit(np.zeros(3), 300, *dice.uniform((-180, -70), (180, 70))))))
            state = state_at(film, dice.uniform(0, 180))
            split, plain = film.draw(state), film.draw(state, draw_list(state))
            differences.append(np.abs(np.subtract(*(one[..., 1] * (one[..., 3] / 255) for one in (split, plain)))))
    assert 0 < np.mean(differences) < 0.01
    assert (np.array(differences) > 32).sum(axis=(1, 2)).max() <= 40  # of some 2,000 along the rims


def test_a_straight_run_meets_its_corner_without_a_notch(white_picture, no_culling):
    scene = Scene.of(picture=white_picture, fold=0, size=(700, 500), eye=(-150, 40, -200), target=(70, 44, -8), fov=7)
    with Film(scene.but(**CLEAR)) as film:
        state = state_at(film, 0)
        plateau = only(state, PARTS.plateau)
        split, whole = film.draw(state, rewritten(plateau, NOTHING_HIDDEN)), film.draw(state, plateau)
    assert 0.1 < whole[..., 3].mean() / 255 < 0.9
    assert np.abs(split[..., 3].astype(int) - whole[..., 3]).max() < 255 / 8
