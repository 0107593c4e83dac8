import io

import numpy as np
import pytest
from media.specimens import CORNERS, corners, error, flat, listen, number_of, numbered, quadrants, record, save
from PIL import Image

import duofold
from duofold import DuofoldError, Scene
from duofold.media.displays import open_displays
from duofold.media.inputs.colour import DISPLAY_P3
from duofold.media.inputs.icc import matrix_profile
from duofold.media.inputs.pictures import decode_picture
from duofold.media.scene_file import save_scene

SMALL = {"size": (96, 64), "fold": 100}


def decoded(picture):
    return np.asarray(decode_picture(Scene.of(picture=picture).picture))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_an_image_or_bytes_get_the_colour_orientation_and_alpha_that_the_file_does(tmp_path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    pixels = np.dstack([quadrants(), np.tri(64, 96, dtype=np.uint8) * 255])
    path = save(tmp_path / "a", pixels, format=kind, exif=exif, icc_profile=matrix_profile(DISPLAY_P3))
    assert decoded(path).shape == (96, 64, 4)
    with Image.open(path) as image:
        for given in image, path.read_bytes(), bytearray(path.read_bytes()), io.BytesIO(path.read_bytes()):
            assert error(decoded(given), decoded(path)) == 0


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        lambda a: a / 255,
        lambda a: (a / 255).astype("f2"),
        lambda a: (a * np.uint16(257)).astype(">u2"),
    ],
)
def test_arrays_of_every_type(convert):
    assert error(decoded(convert(quadrants())), quadrants()) == 0
    for grey in quadrants()[..., 0], quadrants()[..., :1]:
        assert error(decoded(convert(grey)), quadrants()[..., :1]) == 0


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.zeros((3, 9, 9), np.uint8), "shape"),
        (np.zeros((0, 9, 3), np.uint8), "no pixels"),
        (np.full((9, 9), 200.0), "divide by 255"),
        (np.full((9, 9), np.nan), "from 0 to 1"),
        (np.zeros((9, 9), np.int64), "int64"),
        (b"", "empty"),
        (b"not a picture", "13-byte input is not a picture"),
        (7, "Pillow image"),
    ],
)
def test_mistakes_are_named(given, cause):
    with pytest.raises(DuofoldError, match=cause):
        open_displays(Scene.of(picture=given))


@pytest.mark.parametrize("wrap", [lambda pixels: pixels, Image.fromarray])
def test_a_scene_keeps_a_copy_and_compares_by_content(wrap):
    pixels = np.dstack([quadrants(), flat(255)])
    scenes = [Scene.of(picture=wrap(pixels), background=wrap(pixels)) for _ in range(2)]
    pixels[:] = 9
    assert len({*scenes, scenes[0].but(fps=30)}) == 1
    assert scenes[0] != scenes[0].but(picture=wrap(pixels))
    assert error(corners(decode_picture(scenes[0].picture)), CORNERS) == 0


def test_a_recording_in_bytes_plays_with_its_sound(tmp_path):
    data = record(tmp_path / "a.mp4", numbered(6), beep_s=0.3).read_bytes()
    with open_displays(Scene.of(picture=data)) as displays:
        assert number_of(displays.inner.picture(0.4, (57, 40))) == 4
    duofold.render(data, tmp_path / "out.mp4", size=(96, 64), fps=5, duration=0.1, hold=0)
    assert listen(tmp_path / "out.mp4")[0] == pytest.approx(0.3, abs=0.005)


def test_every_slot_draws_as_its_file_does(tmp_path):
    arrays = {"picture": quadrants(284, 200), "cover": quadrants(138, 200), "background": quadrants()[::-1]}
    paths = {name: save(tmp_path / f"{name}.png", pixels) for name, pixels in arrays.items()}
    assert error(*(next(duofold.frames(**slots, **SMALL)) for slots in (arrays, paths))) == 0


def test_a_batch_numbers_its_pictures(tmp_path):
    batch = duofold.render([quadrants(), Image.fromarray(quadrants())], tmp_path / "out", **SMALL)
    assert [film.output.name for film in batch.films] == ["1-picture.png", "2-picture.png"]


def test_such_a_scene_cannot_be_saved_and_that_is_said_before_rendering(tmp_path):
    with pytest.raises(DuofoldError, match="cannot hold the 96 × 64 array; save it as a file"):
        save_scene(Scene.of(cover=quadrants()), tmp_path / "a.toml")
    with pytest.raises(DuofoldError, match="cannot hold the 96 × 64 array"):
        duofold.render(quadrants(), tmp_path / "a.png", save_scene=tmp_path / "a.toml", **SMALL)
    assert not list(tmp_path.iterdir())
