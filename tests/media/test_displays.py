import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from media.specimens import CORNERS, RED, corners, error, flat, number_of, numbered, quadrants, record, save

from duofold import DuofoldError, DuofoldWarning, Scene
from duofold.devices import DUO
from duofold.effect.parameters import cover_window
from duofold.media.displays import open_displays
from duofold.media.inputs.background import background_image
from duofold.media.inputs.fitting import WHOLE, compose, lay_out
from duofold.media.inputs.scaler import Scaler
from duofold.media.inputs.screenshots import pair_up

pytestmark = pytest.mark.filterwarnings("error::duofold.DuofoldWarning")
INNER_SIZE, COVER_SIZE = (284, 200), (138, 200)


def inner(time_s=0.0, **options):
    with open_displays(Scene.of(**options)) as displays:
        return displays.inner.picture(time_s, INNER_SIZE)


@pytest.fixture(params=["still", "recording"])
def write(request, tmp_path):
    if request.param == "still":
        return lambda pixels: save(tmp_path / "a.png", pixels)
    return lambda pixels: record(tmp_path / "a.mp4", [pixels])


@settings(derandomize=True, deadline=None)
@given(
    st.floats(0.001, 1000),
    st.sampled_from([DUO.inner.aspect, DUO.cover.aspect, 1 / DUO.inner.aspect]),
    st.sampled_from(["auto", "crop", "pad"]),
    st.tuples(st.integers(1, 60), st.integers(1, 60)),
)
def test_no_layout_stretches(aspect, display_aspect, fit, size):
    layout = lay_out(
        (1000 * aspect, 1000),
        display_aspect,
        fit,
        cover_window(DUO, "app") if display_aspect == DUO.inner.aspect else (0.0, 1.0),
    )
    (kept_x, kept_y), (across, down) = (np.subtract(box[2:], box[:2]) for box in layout[:2])
    assert aspect * kept_x / kept_y == pytest.approx(display_aspect * across / down, rel=1e-9)
    assert (aspect < 1 / 3 and fit == "auto") or kept_x * kept_y >= {"auto": 0.9 - 1e-6, "pad": 0.989, "crop": 0}[fit]
    assert fit != "crop" or layout.place == WHOLE
    assert min(layout.place) >= 0 and max(layout.place) <= 1
    assert compose(flat((*RED, 255), *layout.pixels(size)[2:]), layout, size).shape == (size[1], size[0], 4)


@pytest.mark.parametrize("size", [(284, 200), (300, 200), (400, 200), (200, 200), (138, 200), (92, 200)])
@pytest.mark.parametrize("fit", ["auto", "crop", "pad"])
def test_a_square_stays_square(write, size, fit):
    pixels = flat((0, 0, 160), *size)
    pixels[80:120, size[0] // 2 - 20 : size[0] // 2 + 20] = 255
    picture = inner(picture=write(pixels), fit=fit)
    white = picture[..., 0] > 160
    assert white.any(axis=0).sum() == pytest.approx(white.any(axis=1).sum(), abs=2)
    assert picture.strides[1:] == (4, 1) and (picture[..., 3] == 255).all()


def test_a_plain_edge_continues_with_no_seam(tmp_path):
    pixels = flat((250, 240, 220), 200, 200)
    pixels[20:-20, 20:-20] = RED
    assert error(inner(picture=save(tmp_path / "a.png", pixels))[:, :60, :3], (250, 240, 220)) == 0


@pytest.mark.parametrize("look", ["app", "calibrated", "original"])
def test_the_closed_cover_shows_all_of_a_phone_screenshot(write, look):
    pixels = flat((255, 255, 255), 118, 256)
    columns = np.flatnonzero((inner(picture=write(pixels), look=look)[100, :, :3] > 250).all(axis=1))
    left, right = np.multiply(cover_window(DUO, look), INNER_SIZE[0])
    assert left < columns[0] < columns[-1] < right
    assert len(columns) == pytest.approx(0.92 * 200 * 118 / 256, abs=1.5)


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_rotate_turns_clockwise(write, rotate):
    stored = np.ascontiguousarray(np.rot90(quadrants(284, 200), rotate // 90))
    assert error(corners(inner(picture=write(stored), rotate=rotate)), CORNERS) <= 3


def test_an_upright_capture_suggests_rotate_unless_the_pose_suits_it(write):
    path = write(quadrants(200, 284))
    with pytest.warns(DuofoldWarning, match="--rotate"):
        inner(picture=path)
    assert error(corners(inner(picture=path, pose="portrait")), np.rot90(CORNERS)) <= 3


def test_a_turned_cover_gets_the_main_picture(write):
    with open_displays(Scene.of(picture=write(quadrants(290, 200)), pose="tent")) as displays:
        assert not displays.cover_shares_plane
        assert error(corners(displays.cover.picture(0, COVER_SIZE)), np.rot90(CORNERS)) <= 3


def test_a_black_capture_warns(write):
    with pytest.warns(DuofoldWarning, match="all black"):
        assert inner(picture=write(flat((0, 0, 0))))[..., :3].max() == 0


def test_a_recording_that_only_starts_black_does_not_warn(tmp_path):
    assert number_of(inner(0.2, picture=record(tmp_path / "a.mp4", [flat((0, 0, 0)), *numbered(4)]))) == 1


def test_only_shown_frames_are_scaled_and_each_once(tmp_path, monkeypatch):
    with open_displays(Scene.of(picture=record(tmp_path / "a.mp4", numbered(20)))) as displays:
        scaled, scale = [], Scaler.__call__
        monkeypatch.setattr(Scaler, "__call__", lambda *arguments: scaled.append(arguments) or scale(*arguments))
        pictures = [displays.inner.picture(time, INNER_SIZE) for time in (0, 0.05, 1.5, 3, 4)]
    assert [number_of(picture) for picture in pictures] == [0, 0, 15, 19, 19]
    assert pictures[0] is pictures[1] and pictures[3] is pictures[4]
    assert len(scaled) == 3


def test_two_recordings_play_together(tmp_path):
    wide = record(tmp_path / "wide.mp4", numbered(5), beep_s=0.1)
    tall = record(tmp_path / "tall.mp4", numbered(12, 64, 96), beep_s=0.1)
    assert pair_up([tall, wide]) == pair_up([wide, tall]) == (wide, tall)
    with open_displays(scene := Scene.of(picture=wide, cover=tall)) as displays:
        assert displays.duration_s == pytest.approx(1.2)
        assert number_of(displays.cover.picture(1.0, COVER_SIZE)) == 10
        assert (displays.inner.native_width, displays.cover.native_width) == (91, 64)
    with open_displays(scene.but(mute=True)) as displays:
        assert displays.inner_sound is displays.cover_sound is None
    assert pair_up([wide, wide]) is None


def test_a_lock_screen_shares_its_wallpaper_but_not_its_clock(write):
    scene = Scene.of(picture=write(flat((20, 30, 90), 92, 200)), lock_screen=True)
    with open_displays(scene) as displays:
        assert displays.cover_shares_plane
        pictures = [source.picture(0, INNER_SIZE)[..., :3] for source in (displays.inner, displays.cover)]
    for picture in pictures:
        assert error(np.median(picture, axis=(0, 1)), (20, 30, 90)) <= 2
        assert picture.max() > 220
    assert error(*pictures) > 100


def test_bad_inputs_are_named(tmp_path):
    (tmp_path / "empty.png").touch()
    (tmp_path / "notes.png").write_text("not a picture\n" * 99)
    for name, cause in {
        "": "a folder",
        "gone.png": "does not exist",
        "empty.png": "empty",
        "notes.png": "not a picture",
        "x" * 300: "cannot read|does not exist",
    }.items():
        with pytest.raises(DuofoldError, match=cause):
            open_displays(Scene.of(picture=tmp_path / name))


def test_a_gradient_is_right_on_average_in_every_band_of_rows():
    pixels = background_image(Scene.of(size="100x800", background="#101010..#181410"))
    bands = pixels[:, :96, :3].reshape(100, -1, 3).mean(axis=1)
    assert pixels.shape == (800, 100, 4)
    assert error(bands, np.linspace((16, 16, 16), (24, 20, 16), 100)) < 0.1


def test_a_background_picture_is_cropped_to_fill(tmp_path):
    pixels = flat((0, 0, 0), 300, 100)
    pixels[:, 100:200] = quadrants(100, 100)
    assert (
        error(
            background_image(Scene.of(size="100x100", background=save(tmp_path / "a.png", pixels)))[..., :3],
            quadrants(100, 100),
        )
        == 0
    )
    assert background_image(Scene.of(background="#FFF")) is None
    assert background_image(Scene.of(background="transparent")) is None


@pytest.mark.parametrize(
    ("width", "options", "least_width"),
    [(390, {}, 0.42), (2000, {}, 1), (390, {"fit": "crop"}, 1), (390, {"pose": "portrait"}, 1)],
)
def test_a_full_page_screenshot_shows_its_top(tmp_path, width, options, least_width):
    page = flat((255, 255, 255), width, 4 * width)
    page[: width // 4] = RED
    picture = inner(picture=save(tmp_path / "a.png", page, compress_level=0), **options)[..., :3]
    header = (np.rot90(picture, -1) if "pose" in options else picture) == RED
    header = header.all(axis=2)
    assert header.any(axis=0).mean() >= least_width
    assert header.any(axis=1).sum() == pytest.approx(header.any(axis=0).sum() / 4, abs=4)
