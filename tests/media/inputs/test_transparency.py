import numpy as np
import pillow_heif
import pytest
from media.specimens import CORNERS, corners, error, flat, quadrants, record, save
from PIL import Image, ImageDraw

from duofold import Scene
from duofold.media.displays import open_displays

pillow_heif.register_heif_opener()
pytestmark = pytest.mark.filterwarnings("error::duofold.DuofoldWarning")
INNER_SIZE = (284, 200)
CLEAR = (0, 255, 0, 0)  # a colour that must never show
VIDEOS = {
    "vp9.webm": {"codec": "libvpx-vp9", "pix_fmt": "yuva420p", "options": {"lossless": "1"}},
    "vp8.mkv": {
        "codec": "libvpx",
        "pix_fmt": "yuva420p",
        "options": {"crf": "4", "qmin": "0", "qmax": "4", "b": "50M", "auto-alt-ref": "0"},
    },
    "prores.mov": {"codec": "prores_ks", "pix_fmt": "yuva444p10le", "options": {"profile": "4"}},
    "qtrle.mov": {"codec": "qtrle", "pix_fmt": "argb", "options": {"g": "1"}},
}


def inner(path, time_s=0.0, **options):
    with open_displays(Scene.of(picture=path, **options)) as displays:
        return displays.inner.picture(time_s, INNER_SIZE)[..., :3]


@pytest.fixture(params=["a.png", "a.webp", "a.tiff", "a.gif", "a.avif", "a.heic", "moving.png", "moving.gif", *VIDEOS])
def write(request, tmp_path):
    def written(pixels):
        path = tmp_path / request.param
        if request.param in VIDEOS:
            return record(path, [pixels] * 2, matrix="ITU601", **VIDEOS[request.param])
        if request.param.startswith("moving"):
            later = pixels.copy()
            later[..., 0] ^= 1  # identical frames would be merged
            return save(path, pixels, append_images=[Image.fromarray(later)], duration=100)
        return save(path, pixels, lossless=True, exact=True, **({} if "tiff" in path.name else {"quality": 100}))

    return written


def test_a_screenshot_in_clear_margins_fills_the_display(write):
    pixels = flat(CLEAR, 400, 320)
    pixels[40:240, 80:364] = np.dstack([quadrants(284, 200), flat(255, 284, 200)])
    picture = inner(write(pixels))
    assert error(corners(picture), CORNERS) <= 4
    assert error(picture[np.ix_([5, -6], [5, -6])], CORNERS) <= 12


@pytest.mark.parametrize(("inks", "matte"), [((0, 0), 255), ((255, 255), 0), ((0, 255), 128)])
def test_artwork_lies_whole_on_a_matte_that_shows_it(write, inks, matte):
    pixels = flat(CLEAR, 320, 256)
    pixels[32:48, 32:160], pixels[104:120, 32:160] = ((ink, ink, ink, 255) for ink in inks)
    picture = inner(write(pixels))
    assert error(picture[[2, 100, -3], 142], matte) <= 3
    assert error(picture[100, [2, -3]], matte) <= 3
    assert error(picture[[25, -26], 142], np.array(inks)[:, None]) <= 3


def test_a_solid_black_shape_is_not_lost_in_its_own_padding(write):
    pixels = flat(CLEAR, 320, 256)
    pixels[96:128, 32:288] = (0, 0, 0, 255)
    assert error(inner(write(pixels))[[20, 100], 142], [[255], [0]]) <= 3


def test_a_dark_screenshots_round_corners_stay_black(tmp_path):
    image = Image.new("RGBA", INNER_SIZE, CLEAR)
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 283, 199), 24, (20, 20, 24, 255))
    assert inner(save(tmp_path / "a.png", np.asarray(image)))[[0, 100], [0, 100]].tolist() == [[0, 0, 0], [20, 20, 24]]


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_recording_is_trimmed_to_all_that_it_ever_shows(tmp_path, rotate):
    frames = [flat(CLEAR, 320, 256) for _ in range(3)]
    frames[1][40:80, 40:80] = frames[2][120:160, 170:210] = 255
    frames = [np.ascontiguousarray(np.rot90(frame, rotate // 90)) for frame in frames]
    path = record(tmp_path / "a.mov", frames, **VIDEOS["qtrle.mov"])
    for time_s, lit in (0.0, [0, 0]), (0.1, [255, 0]), (0.2, [0, 255]):
        assert error(inner(path, time_s, rotate=rotate)[[15, -16], [18, -19], 1], lit) <= 1


def test_a_picture_that_is_all_clear_is_black(tmp_path):
    with pytest.warns(UserWarning, match="all black"):
        assert inner(save(tmp_path / "a.png", flat(CLEAR))).max() == 0
