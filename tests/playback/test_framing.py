"""Where the device lands on the canvas under `place`, `scale`, `target` and `zoom`, measured in the pixels drawn."""

import numpy as np
import pytest
from drawing import state_at, still
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import duofold
from duofold import DuofoldError, Film, Scene
from duofold.model.camera import look_at
from duofold.scene.layout import layout_of

CLEAR = {"background": "transparent", "shadow": False}
WIDE, TALL = (320, 180), (180, 320)


def box_of(mask):
    """Left, top, right and bottom, in fractions of the canvas."""
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / (mask.shape[::-1] * 2)


def marked(path, size, rect, margin=0):
    """A grey picture with a green rectangle whose top left quarter is red, inside a clear margin."""
    x, y, width, height = rect
    pixels = np.zeros((*size[::-1], 4), np.uint8)
    pixels[margin : size[1] - margin, margin : size[0] - margin] = 90, 90, 90, 255
    pixels[y : y + height, x : x + width, :3] = 0, 255, 0
    pixels[y : y + height // 2, x : x + width // 2, :3] = 255, 0, 0
    Image.fromarray(pixels).save(path, compress_level=1)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("size", [WIDE, TALL], ids=str)
@pytest.mark.parametrize("place", ["centre", "left", "right", "top", "bottom"])
@pytest.mark.parametrize("shot", [{"fold": 180}, {"pose": "laptop", "fold": 70}, {"camera": "hero"}, {}], ids=str)
def test_the_device_fills_its_part_and_stays_in_it(white_picture, size, place, shot):
    scene = Scene.of(picture=white_picture, size=size, place=place, fps=1.5, hold=0, **CLEAR, **shot)
    with Film(scene) as film:
        drawn = box_of(np.max([frame[..., 3] for frame in film.frames()], axis=0) > 8)
    part, slack = np.array(layout_of(scene).device), 1.5 / min(size)
    assert (drawn[:2] >= part[:2] - slack).all() and (drawn[2:] <= part[2:] + slack).all()
    assert ((drawn[2:] - drawn[:2]) / (part[2:] - part[:2])).max() > 0.85


def test_a_place_is_a_lens_shift(text_picture):
    """With the lens given, the same picture lands somewhere else."""
    left, right = (
        still(text_picture, fold=50, size=(400, 200), fov=50, place=side, **CLEAR) for side in ("left", "right")
    )
    moved = round(400 * (sum(layout_of(Scene.of(place="right")).device[::2]) - 1))
    assert left[..., 3].any() and np.abs(np.roll(left, moved, axis=1)[..., 3].astype(int) - right[..., 3]).max() <= 2
    assert np.abs(np.roll(left, moved, axis=1).astype(int) - right).mean() < 0.02


@pytest.mark.parametrize("options", [{}, {"place": "right"}, {"fov": 40}])
def test_scale_multiplies_the_size(white_picture, options):
    sizes = [
        box_of(still(white_picture, fold=0, size=(640, 360), scale=x, **CLEAR, **options)[..., 3] > 127)
        for x in (1, 0.5)
    ]
    assert sizes[1][2:] - sizes[1][:2] == pytest.approx((sizes[0][2:] - sizes[0][:2]) / 2, abs=0.006)


def test_a_story_starts_close_and_widens_smoothly(white_picture):
    with Film(Scene.of(picture=white_picture, size=(270, 480), **CLEAR)) as film:
        left, _, right, _ = box_of(film.frame(0)[..., 3] > 127)
        focals = np.array([state_at(film, fold).camera.focal_px((270, 480)) for fold in range(180, -1, -1)])
    assert right - left > 0.6
    assert np.diff(focals).max() <= 0 and np.abs(np.diff(np.log(focals), 2)).max() < 1e-3


@pytest.mark.parametrize("target", [(70, 0, 0), (-60, 40, 0), (0, -50, 30)])
def test_a_target_alone_keeps_the_device_in_frame(white_picture, target):
    with Film(Scene.of(picture=white_picture, size=WIDE, target=target, fps=1.5, **CLEAR)) as film:
        drawn = box_of(np.max([frame[..., 3] for frame in film.frames()], axis=0) > 0)
    assert drawn.min() > 0 and drawn.max() < 1


def test_a_head_on_close_up_keeps_its_blur(white_picture):
    with Film(Scene.of(picture=white_picture, eye=(55, 35, 80), target=(55, 35, 0), size=WIDE)) as film:
        assert state_at(film, 30).effect.blur_sigma == pytest.approx(96 * 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(640, 360), (360, 640)], ids=str)
@pytest.mark.parametrize(
    ("picture", "rect", "options"),
    [
        ((1426, 1003), (80, 100, 400, 160), {"fold": 0}),
        ((1426, 1003), (1000, 500, 200, 400), {"fold": 0}),
        ((1426, 1003), (80, 100, 400, 160), {"fold": 20}),
        ((1426, 1003), (80, 100, 400, 160), {"pose": "book"}),
        ((1426, 1003), (900, 600, 400, 300), {"fold": 180}),
        ((1426, 1003), (500, 400, 400, 160), {"time": 10}),
        ((1000, 1000), (80, 100, 400, 160), {"fold": 0}),
        ((1000, 1000), (80, 300, 400, 160), {"fold": 0, "fit": "crop"}),
        ((1200, 2600), (80, 100, 400, 160), {"fold": 0}),
        ((1003, 1426), (100, 900, 600, 300), {"pose": "laptop"}),
        ((1526, 1103), (180, 150, 400, 160), {"fold": 0, "margin": 50}),
        ((699, 1017), (100, 500, 400, 300), {"fold": 180, "cover": True}),
        ((1017, 699), (100, 300, 400, 300), {"pose": "tent", "cover": True}),
    ],
    ids=str,
)
def test_a_zoom_is_square_on_centred_and_fills_four_fifths(tmp_path, white_picture, size, picture, rect, options):
    options = dict(options)
    path = marked(tmp_path / "marked.png", picture, rect, options.pop("margin", 0))
    files = {"picture": white_picture, "cover": path} if options.pop("cover", False) else {"picture": path}
    frame = np.asarray(duofold.still(size=size, zoom=rect, glare=False, background="black", **files, **options))
    red, green = ((frame[..., i] > 180) & (frame[..., 1 - i] < 80) & (frame[..., 2] < 80) for i in (0, 1))
    scale = 0.8 * min(size[0] / rect[2], size[1] / rect[3])
    across, down = (scale * side / canvas / 2 for side, canvas in zip(rect[2:], size, strict=True))
    assert box_of(red | green) == pytest.approx([0.5 - across, 0.5 - down, 0.5 + across, 0.5 + down], abs=0.008)
    assert box_of(red) == pytest.approx([0.5 - across, 0.5 - down, 0.5, 0.5], abs=0.008)


def test_a_zoom_is_in_the_files_pixels_before_it_is_rotated(tmp_path):
    rect = (100, 200, 160, 400)
    frame = still(marked(tmp_path / "a.png", (1003, 1426), rect), rotate=90, fold=0, zoom=rect, size=(500, 300))
    assert box_of((frame[..., 0] > 180) & (frame[..., 1] < 80)) == pytest.approx([0.5, 0.233, 0.9, 0.5], abs=0.008)


@pytest.mark.slow
def test_a_close_up_is_as_sharp_as_the_file(text_picture):
    """At one pixel of the file to one of the frame, it is the file."""
    frame = still(text_picture, fold=0, zoom=(300, 300, 512, 200), size=(640, 360), glare=False)[80:280, 64:576, 1]
    assert np.abs(frame.astype(int) - np.asarray(Image.open(text_picture).convert("L"))[300:500, 300:812]).mean() < 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"zoom": (1300, 0, 200, 100)}, "runs outside the picture, which is 1400 × 985"),
        ({"zoom": (0, 0, 200, 100), "fold": 180}, "does not show"),
    ],
)
def test_a_rectangle_that_cannot_be_shown_is_refused(white_picture, options, words):
    with pytest.raises(DuofoldError, match=words):
        Film(Scene.of(picture=white_picture, **options))


points = st.tuples(*[st.floats(-80, 80)] * 3)
cameras = st.builds(
    lambda target, away, lens: look_at(np.add(target, away) + np.array([0, 0, 200]), target, (lens, lens)),
    points,
    points,
    st.floats(0.02, 0.6),
)


@given(cameras, cameras)
def test_a_camera_eases_from_one_end_to_the_other(first, second):
    corners, size = np.array([(-80.0, -60, 0), (80, 60, 0)]), (640, 360)
    for camera, share in ((first, 1e-9), (second, 1 - 1e-9)):
        assert first.toward(second, share, size).pixels(corners, size) == pytest.approx(
            camera.pixels(corners, size), rel=1e-4, abs=0.01
        )
