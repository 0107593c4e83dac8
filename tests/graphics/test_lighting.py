"""The lights and the glass."""

import numpy as np
import pytest
from drawing import pixel_of, still
from PIL import Image, ImageColor
from scipy.ndimage import binary_erosion, maximum_filter

from duofold import DuofoldError, Film, Scene

BLACK, WHITE = (Image.new("RGB", (570, 401), colour) for colour in ("black", "white"))
pytestmark = pytest.mark.filterwarnings("ignore:.*is all black")
NINE_VIEWS = [
    *({"fold": fold} for fold in (0, 50, 120, 180)),
    *({"pose": pose, "time": 5} for pose in ("book", "laptop", "tent")),
    *({"camera": "hero", "time": time} for time in (0, 3.6)),
]


def outline_shares(finish, background, picture=BLACK, size=(1280, 720)):
    """For each view, the share of the outermost pixels that are, or touch, one 60 grey levels off the background."""
    scene = Scene.of(picture=picture, size=size, finish=finish, shadow=False)
    with Film(scene) as film:
        for view in NINE_VIEWS:
            film.restyle(scene.but(background="transparent", **view))
            inside = next(film.frames())[..., 3] > 127
            film.restyle(scene.but(background=background, **view))
            grey = np.asarray(Image.fromarray(next(film.frames())).convert("L"), int)
            contrast = maximum_filter(np.abs(grey - ImageColor.getcolor(background, "L")) * inside, 3)
            yield (contrast[inside & ~binary_erosion(inside)] >= 60).mean()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("finish", "background"),
    [("night", "#0d0f14"), ("black", "#000"), ("white", "#f2f2f5"), ("white", "#888"), ("night", "#2a62c9")],
)
def test_the_outline_reads_on_any_background(finish, background):
    assert min(outline_shares(finish, background)) >= 0.9


@pytest.mark.parametrize("fold", [0, 180])
@pytest.mark.parametrize("projection", ["shared", "surface"])
def test_square_on_and_at_rest_a_screenshot_keeps_its_colours(fold, projection):
    picture = Image.new("RGB", (570, 401), (3, 120, 250))
    frame = still(picture, fold=fold, projection=projection, size=(320, 240), floor="mirror", sweep="on")
    reach = 80 if fold == 0 else 35
    assert (frame[80:160, 160 - reach : 160 + reach, :3] == (3, 120, 250)).all()


def along_the_book(picture, **options):
    """The green level across the middle of the inner display: on the leaf, in the crease and on the still half."""
    with Film(Scene.of(picture=picture, pose="book", fold=56, size=(480, 360), **options)) as film:
        frame, pose = film.frame(0), film.prepared.state(film.timeline.at(0)).pose
        points = pose.device_from_leaf @ (45, 0, 0, 1), (0, 0, 1, 1), (45, 0, 0, 1)
        return [int(frame[pixel_of(film, pose.world_from_device @ point[:3])][1]) for point in points]


def test_a_book_has_a_darker_half_and_a_crease_unless_glare_is_off():
    leaf, crease, still_half = along_the_book(WHITE)
    assert 220 < crease < leaf < still_half - 8 and still_half > 245
    assert along_the_book(WHITE, glare=False) == [255] * 3
    assert along_the_book(BLACK, glare=False) == [0] * 3
    assert min(along_the_book(BLACK)[::2]) > 8


def test_each_half_shows_faintly_in_the_other():
    halves = np.zeros((401, 570, 3), np.uint8)
    halves[:, :285, 0] = halves[:, 285:, 2] = 255
    options = {"projection": "surface", "fold": 90, "eye": (220, 0, 220), "target": (0, 0, 0), "size": (320, 240)}
    row = still(halves, **options)[120].astype(int)
    (_, grey, blue_in_red), (red_in_blue, other_grey, _) = row[145, :3], row[175, :3]
    assert 10 < blue_in_red - grey < 70 and 10 < red_in_blue - other_grey < 70


def test_nothing_lies_under_the_inner_display():
    frame = still(WHITE, fold=0, size=(640, 480))
    assert (frame[128:350, 200:440, :3] == 255).all()


def test_the_sweep_crosses_the_frame_and_is_gone_at_rest():
    def added(time):
        options = {
            "time": time,
            "size": (480, 270),
            "finish": "night",
            "checkpoints": [{"time": t, "fold": 0} for t in (0, 9)],
        }
        on, off = (still(BLACK, camera="hero", eye=(0, 0, 310), sweep=sweep, **options) for sweep in ("auto", "off"))
        return (on.astype(int) - off)[..., 1].sum(axis=0)

    early, late = (np.average(np.arange(480), weights=added(time)) for time in (2.2, 2.9))
    assert early < 220 and late > 260
    assert not added(0).any() and not added(10).any()


@pytest.mark.parametrize(("typed", "channel"), [("Red", 0), ("#0F0", 1), ("rgb(0, 0, 255)", 2)])
def test_a_finish_is_any_colour(typed, channel):
    back = still(WHITE, finish=typed, fold=180, eye=(41, 0, -300), target=(41, 0, 0), size=(160, 120))[70, 80, :3]
    assert back[channel] > 180 and np.delete(back, channel).max() < 90


@pytest.mark.parametrize("typed", ["nite", "", "#fff..#000", "#ffffff80", 3, ["red"]])
def test_a_finish_that_is_no_colour_is_refused(typed):
    with pytest.raises(DuofoldError, match="white, night or an opaque colour"):
        Scene.of(finish=typed)
