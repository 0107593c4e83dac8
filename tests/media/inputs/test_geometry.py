import struct

import numpy as np
import pytest
from media.inputs.muxing import spliced, with_sample_box
from media.specimens import CORNERS, corners, error, flat, number_of, numbered, quadrants, record

from duofold import Scene
from duofold.media.displays import open_displays
from duofold.media.inputs.recording import Playhead, Recording


def shown(recording, time_s):
    frame = Playhead(recording).at(time_s)
    return recording.to_rgb(frame, recording.size_of(frame))


@pytest.mark.parametrize("degrees", [0, 90])
@pytest.mark.parametrize("time_s", [0, 1.5])
def test_a_clean_aperture_off_centre_is_cropped_before_the_frame_is_turned(tmp_path, degrees, time_s):
    stored = flat((255, 0, 255), 128, 96)
    stored[8:72, 24:120] = quadrants()
    path = record(
        tmp_path / "a.mov", [stored] * 20, pix_fmt="yuv444p", turn={"degrees": degrees}, options={"qp": "0", "g": "4"}
    )
    with Recording(with_sample_box(path, b"clap", struct.pack(">8i", 96, 1, 64, 1, 8, 1, -8, 1))) as recording:
        pixels = np.rot90(shown(recording, time_s), -degrees // 90)
    assert pixels.shape == (64, 96, 3)
    assert error(pixels[np.ix_([0, -1], [0, -1])], CORNERS) <= 8


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("a.mp4", {"options": {"crf": "1", "g": "5", "x264-params": "bff=1"}}),
        ("a.ts", {"options": {"crf": "1", "g": "5", "x264-params": "bff=1"}}),
        ("a.mkv", {"codec": "ffv1", "options": {"field_order": "tt"}}),
    ],
)
def test_each_field_shows_at_its_time_and_still_detail_is_kept(tmp_path, name, encoding):
    fields = [flat((0, 0, 0), 256, 64) for _ in range(40)]
    for number, field in enumerate(fields):
        field[:32, 6 * number : 6 * number + 16] = 255
        field[[41, 48, 55]] = 255  # hairlines, on both fields
    second = 1 if name == "a.mkv" else 0  # the first row of the later field
    frames = [first.copy() for first in fields[::2]]
    for frame, field in zip(frames, fields[1::2], strict=True):
        frame[second::2] = field[second::2]
    with Recording(record(tmp_path / name, frames, **encoding)) as recording:
        for number in 0, 1, 6, 7, 30, 31, 39:
            pixels = shown(recording, number / 20)
            assert error(pixels[4:28], fields[number][4:28]) <= 12, number
            assert error(pixels[36:60], fields[number][36:60]) <= 12, number


@pytest.fixture(params=[".mp4", ".mkv", ".ts"])
def unfolding(request, tmp_path):
    """A second of a small, tall picture, and then two of a large, wide one."""
    options = {"crf": "4", "g": "5", "bf": "0"}
    tall = record(tmp_path / "tall.mp4", numbered(10, 32, 48), options=options)
    wide = record(tmp_path / "wide.mp4", numbered(20, 284, 200), options=options)
    return spliced(tmp_path / f"a{request.param}", tall, wide)


def test_a_new_size_is_kept_after_a_seek(unfolding):
    with Recording(unfolding) as recording:
        frames = [shown(recording, time_s) for time_s in (2.7, 0.5, 1.0, 1.6)]
    assert [(len(frame), number_of(frame)) for frame in frames] == [(200, 17), (48, 5), (200, 0), (200, 6)]


def test_the_display_is_as_sharp_as_the_largest_frame(unfolding):
    with open_displays(Scene.of(picture=unfolding)) as displays:
        assert displays.inner.native_width == 284


@pytest.mark.parametrize("parameters", ["open-gop=1:keyint=5:b-adapt=0", "intra-refresh=1:keyint=5"])
def test_a_seek_gives_the_frame_that_playing_does(tmp_path, parameters):
    frames = [np.roll(quadrants(), 3 * number, axis=1) for number in range(30)]
    with Recording(record(tmp_path / "a.mp4", frames, options={"x264-params": parameters})) as recording:
        for time_s, frame in list(recording.frames())[10:]:
            assert error(shown(recording, time_s), recording.to_rgb(frame)) == 0


def test_the_last_frame_holds_for_the_stated_length(tmp_path):
    data = (path := record(tmp_path / "a.mkv", [quadrants()] * 5)).read_bytes()
    stated = struct.pack(">d", 500)
    assert data.count(stated) == 1
    path.write_bytes(data.replace(stated, struct.pack(">d", 4000)))
    with Recording(path) as recording:
        assert recording.duration_s == pytest.approx(4)
        assert error(corners(shown(recording, 3.9)), CORNERS) <= 3
