import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import duofold
from duofold.media.example import ELEVATION_CARD, LANGUAGES, write_app
from duofold.media.text import Card, set_card

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    write_app(folder := tmp_path_factory.mktemp("example") / "ridgeline")
    return folder


@pytest.mark.parametrize("language", LANGUAGES)
def test_screenshots_have_the_displays_sizes_and_are_painted_to_their_edges(app, language):
    for name, size in (("home", (2853, 2007)), ("cover", (1398, 2034)), ("stats", (2853, 2007))):
        picture = Image.open(app / language / f"{name}.png")
        assert picture.size == size
        assert np.asarray(picture).max(axis=2).min() > 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_elevation_card_is_where_it_is_said_to_be(app, language):
    x, y, width, height = ELEVATION_CARD
    is_white = (np.asarray(Image.open(app / language / "home.png")) == 255).all(axis=2)
    assert is_white[y + height // 2, [x - 1, x, x + width - 1, x + width]].tolist() == [False, True, True, False]
    assert is_white[[y - 1, y, y + height - 1, y + height], x + width // 2].tolist() == [False, True, True, False]


def test_the_recording_lasts_three_seconds_and_settles_on_the_still(app):
    with av.open(app / "en" / "stats.mp4") as container:
        assert container.duration / av.time_base == pytest.approx(3)
        first, *_, last = container.decode(video=0)
    still = np.asarray(Image.open(app / "en" / "stats.png").reduce(3), float)
    errors = [np.abs(np.asarray(frame.to_image().reduce(2)) - still).mean() for frame in (first, last)]
    assert errors[0] > 10
    assert errors[1] < 3


def test_the_icon_is_a_usable_logo(app):
    [layer] = set_card(Card(logo=app / "icon.svg"), canvas=(640, 360), box=(0, 0, 640, 360), background=(0, 0, 0))
    height, width, _ = layer.pixels.shape
    assert height == width
    assert layer.pixels[[0, height // 2], [0, width // 2], 3].tolist() == [0, 255]


def test_the_launch_film_renders_in_every_variant(app, tmp_path):
    scene = shutil.copy(Path(__file__).parents[2] / "examples" / "launch.toml", app.parent)
    batch = duofold.render(None, tmp_path, scene=scene, size="128x72", fps=2)
    assert not batch.failures
    assert [(film.output.stem, film.frames) for film in batch.films] == [
        (language + canvas, 31) for canvas in ("", "-story") for language in LANGUAGES
    ]
