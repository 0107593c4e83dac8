import numpy as np
import pytest
from PIL import Image

from duofold import DuofoldError, Scene
from duofold.devices import DUO
from duofold.media.displays import open_displays
from duofold.media.lockscreen import landscape, layout
from duofold.media.lockscreen.field import dithered
from duofold.media.lockscreen.mountains import _project

INNER_SIZE = (1400, 985)
TEXTS = {"clock": "9:41", "date": "Tuesday, 14 October"}
# Each display: the picture's size, the window, and its pixels to the millimetre.
DISPLAYS = {
    "inner": (INNER_SIZE, (0.0, 1.0), 1400 / 157.77),
    "upright": ((985, 1400), (0.0, 1.0), 1400 / 157.77),
    "cover": (INNER_SIZE, (0.258, 0.742), 985 / 112.47),
    "cover on the right": (INNER_SIZE, (0.516, 1.0), 985 / 112.47),
    "cover alone": ((773, 1125), (0.0, 1.0), 10),
    "cover on its side": ((1125, 773), (0.0, 1.0), 10),
}


@pytest.fixture(scope="module")
def wallpaper():
    return landscape(INNER_SIZE)


def overlay(size, *, is_cover=False, **options):
    return layout.overlay(size, display=DUO.cover if is_cover else DUO.inner, is_cover=is_cover, **options)


def levels(picture):
    return np.asarray(picture).astype(float)


def alpha(picture):
    return np.asarray(picture.getchannel("A"))


def test_landscape_is_repeatable(wallpaper):
    assert landscape(INNER_SIZE).tobytes() == wallpaper.tobytes()


@pytest.mark.parametrize("size", [(1, 1), (400, 281), (281, 400), (1600, 500), (3, 900), (1001, 703)])
def test_landscape_has_the_size_asked_for(size):
    picture = landscape(size)
    assert (picture.mode, picture.size) == ("RGB", size)


@pytest.mark.parametrize("size", [(400, 281), (1137, 800), (2853, 2007)])
def test_landscape_is_the_same_picture_at_any_width(wallpaper, size):
    ours, theirs = (
        levels(picture.resize((200, 141), Image.Resampling.BOX)) for picture in (wallpaper, landscape(size))
    )
    assert np.abs(ours - theirs).mean() < 1.5


def test_a_portrait_landscape_is_the_middle_of_the_wide_one(wallpaper):
    assert landscape((700, 985)).tobytes() == wallpaper.crop((350, 0, 1050, 985)).tobytes()


def test_the_sky_behind_the_clock_gives_white_a_contrast_of_three(wallpaper):
    clock = alpha(overlay(INNER_SIZE, clock="20:08", date="")) > alpha(overlay(INNER_SIZE, clock="", date=""))
    luminance = ((levels(wallpaper)[clock] / 255 + 0.055) / 1.055) ** 2.4 @ (0.2126, 0.7152, 0.0722)
    assert 1.05 / (np.percentile(luminance, 99.9) + 0.05) > 3


def test_dither_keeps_a_level_between_two_steps():
    assert levels(dithered(np.full((100, 100), 17.3, np.float32))).mean() == pytest.approx(17.3, abs=0.03)


def test_a_pixel_averages_the_ground_that_it_sees():
    # A near ridge 1.25 px high, a valley hidden behind it, and a far ridge 2.5 px high.
    height = np.array([[1.25], [0.5], [2.5]], np.float32)
    colour = np.tile(np.array([[40], [255], [200]], np.uint8), (3, 1, 1))
    pixels = np.asarray(_project(height, colour))[:, 0]
    assert pixels[:, 0].tolist() == [200, 0.25 * 40 + 0.75 * 200, 40]
    assert pixels[:, 3].tolist() == [128, 255, 255]


@pytest.mark.parametrize("display", DISPLAYS)
@pytest.mark.parametrize("texts", [TEXTS, {"clock": "10:48:00 in the evening", "date": "W" * 100}])
def test_overlay_stays_on_its_display_and_off_the_camera(display, texts):
    size, window, px_per_mm = DISPLAYS[display]
    picture = overlay(size, window=window, is_cover="cover" in display, **texts)
    assert (picture.mode, picture.size) == ("RGBA", size)
    rows, columns = np.nonzero(alpha(picture) > 8)
    from_right = (window[1] * size[0] - columns) / px_per_mm
    assert columns.min() > window[0] * size[0] + 3 * px_per_mm
    assert from_right.min() > 3
    if "cover" in display:
        from_edge = (size[1] - rows if "side" in display else rows) / px_per_mm
        assert np.hypot(from_right - 7.9, from_edge - 7.9).min() > 3 + 2


@pytest.mark.parametrize("display", DISPLAYS)
def test_the_clock_is_centred_and_the_buttons_are_at_the_lower_right(display):
    size, window, px_per_mm = DISPLAYS[display]
    bare = alpha(overlay(size, window=window, is_cover="cover" in display, clock="", date=""))
    _, columns = np.nonzero(
        (alpha(overlay(size, window=window, is_cover="cover" in display, clock="9:41", date="")) > 200) & (bare == 0)
    )
    assert (columns.min() + columns.max() + 1) / 2 == pytest.approx(size[0] * sum(window) / 2, abs=1.5)
    corner = bare[size[1] // 2 :, round(window[1] * size[0] - 18 * px_per_mm) :]
    assert (corner > 64).sum() / px_per_mm**2 == pytest.approx(2 * np.pi * 4.5**2, rel=0.03)


@pytest.mark.parametrize("blank", ["", " \n"])
def test_empty_text_is_left_out(blank):
    assert not alpha(overlay(INNER_SIZE, clock=blank, date=blank))[:600, 300:].any()


def test_a_shadow_sets_the_clock_off_from_white():
    white = Image.new("RGBA", INNER_SIZE, "white")
    clock = levels(Image.alpha_composite(white, overlay(INNER_SIZE, **TEXTS)).convert("L"))[170:380, 400:1000]
    assert clock.min() < 225


@pytest.mark.parametrize("top", ["white", "black"])
def test_each_mark_takes_the_ink_that_shows_on_its_part_of_the_wallpaper(tmp_path, top):
    wallpaper = Image.new("L", (1420, 1000), "black" if top == "white" else "white")
    wallpaper.paste(top, (0, 0, 1420, 500))
    wallpaper.save(tmp_path / "a.png")
    with open_displays(Scene.of(picture=tmp_path / "a.png", lock_screen=True)) as displays:
        for source in (displays.inner, displays.cover):
            change = np.abs(source.picture(0, wallpaper.size)[..., 1] - levels(wallpaper))
            assert change[:100].max() > 200  # the status symbols
            assert change[200:400].max() > 200  # the clock
            assert change[970:].max() > 200  # the home indicator


@pytest.mark.parametrize(
    "date",
    [
        "10月14日 火曜日",
        "الثلاثاء 14 أكتوبر",
        "मंगलवार, 14 अक्तूबर",
        "Środa, 1 października",
        "Τρίτη 14 Οκτωβρίου",
        "Вторник, 14 октября",
        "Thứ Tư · 9–5",
    ],
)
def test_dates_are_drawn_in_any_script(date):
    assert alpha(overlay(INNER_SIZE, clock="", date=date))[:200, 400:1000].max() > 200


def test_an_emoji_keeps_its_colour():
    red, green, _, opacity = levels(overlay(INNER_SIZE, clock="🍎", date="")).transpose(2, 0, 1)
    assert ((red > 200) & (green < 100) & (opacity == 255)).sum() > 5000


@pytest.mark.parametrize("on_its_side", [False, True])
@pytest.mark.parametrize(("width", "height"), [(57.1, 146.3), (65.0, 145.9), (74.1, 117.0)])
def test_other_covers_keep_clear_of_their_edges_and_of_a_central_camera(width, height, on_its_side):
    size = (round(6 * width), round(6 * height))
    display = DUO.cover._replace(width=width, height=height)
    picture = layout.overlay(
        size[:: -1 if on_its_side else 1], display=display, is_cover=True, clock="20:08", date="W" * 30
    )
    rows, columns = np.nonzero(np.rot90(alpha(picture), on_its_side) > 64)
    assert 6 < columns.min() < columns.max() < size[0] - 6
    assert np.hypot(columns / 6 - width / 2, rows / 6 - 5).min() > 2.5 + 1


def test_text_as_typed_is_drawn_like_clean_text():
    typed = overlay(INNER_SIZE, clock="9:41\u202fAM", date=" 1 fe\u0301vrier\n")
    assert typed.tobytes() == overlay(INNER_SIZE, clock="9:41 AM", date="1 février").tobytes()


@pytest.mark.parametrize(("date", "named"), [("Friday \U0010fffd", "date has U\\+10FFFD"), ("a" * 101, "101")])
def test_text_that_cannot_be_drawn_is_refused(date, named):
    with pytest.raises(DuofoldError, match=named):
        overlay(INNER_SIZE, clock="9:41", date=date)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(2, 1), (16, 11), (64, 45), (1600, 100), (100, 1600)])
def test_overlay_survives_odd_sizes(size):
    assert overlay(size, clock="9:41", date="W" * 100).size == size
