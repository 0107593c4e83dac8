import pytest
from phones import device_file
from PIL import Image

from duofold import DuofoldWarning, Scene
from duofold.devices import NAMES, load_device
from duofold.media.displays import open_displays
from duofold.media.inputs.screenshots import device_for, pair_up


@pytest.fixture
def picture(tmp_path):
    def make(size):
        Image.new("L", size, 200).save(path := tmp_path / "{}x{}.png".format(*size), compress_level=1)
        return path

    return make


@pytest.mark.parametrize("name", NAMES)
def test_a_devices_screenshots_pick_it(name):
    device = load_device(name)
    inner, cover = device.inner.screenshot, device.cover.screenshot
    for sizes in ([inner, cover], [cover, inner], [cover], [cover[::-1]], [(640, 480), cover]):
        assert device_for(None, sizes) is device
    assert device_for(None, [inner[::-1]]).name == name.replace("10", "9")


def test_a_name_counts_first_then_the_inner_size_and_the_duo_last():
    assert device_for("duo", [(1968, 2184)]).name == "duo"
    assert device_for(None, [(1080, 2364), (1968, 2184)]).name == "galaxy-z-fold7"
    assert device_for(None, [(1968, 2185)]).name == device_for(None, []).name == "duo"


def test_two_tall_pictures_are_told_apart_by_the_devices_shapes(picture):
    inner, cover, small_inner, small_cover = map(picture, [(1812, 2176), (904, 2316), (181, 218), (90, 232)])
    assert pair_up([cover, inner]) == (inner, cover)
    assert pair_up([small_cover, small_inner], "galaxy-z-fold5") == (small_inner, small_cover)
    assert pair_up([small_cover, small_inner]) is None  # on the Duo, both are a cover's


def test_a_closed_phone_gives_only_a_covers_picture_to_the_cover(picture):
    for size, is_covers in (((181, 218), False), ((90, 232), True)):
        with open_displays(Scene.of(picture=picture(size), device="galaxy-z-fold5", pose="closed")) as displays:
            assert (displays.cover is not None) == is_covers


def test_a_tall_displays_screenshot_on_its_side_is_noticed(picture):
    with (
        pytest.warns(DuofoldWarning, match="held on its side"),
        open_displays(Scene.of(picture=picture((2176, 1812)))) as shown,
    ):
        assert shown.device.name == "galaxy-z-fold5"


def test_a_short_cover_gets_a_lock_screen_of_its_own_shape(tmp_path):
    (path := tmp_path / "short.toml").write_text(device_file(118, 161, 7, cover_share=0.65))
    with open_displays(Scene.of(device=path)) as short, open_displays(Scene.of(device="pixel-10-pro-fold")) as tall:
        assert short.cover and not short.cover_shares_plane and tall.cover_shares_plane
