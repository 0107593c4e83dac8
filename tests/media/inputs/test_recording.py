import av
import numpy as np
import pytest
from media.specimens import CORNERS, corners, error, flat, number_of, numbered, quadrants, record
from PIL import Image

from duofold import DuofoldError
from duofold.media.inputs.footage import open_footage
from duofold.media.inputs.recording import Playhead, Recording
from duofold.media.inputs.scaler import Orientation, Scaler

SIMULATOR_TIMES = [0, 0.002, 0.004, 0.5, 0.517, 4.517, 4.6, 4.7, 20, 20.1]


def first(path):
    with Recording(path) as recording:
        return recording.to_rgb(next(recording.frames())[1])


def shown(recording, times):
    playhead = Playhead(recording)
    return [number_of(recording.to_rgb(playhead.at(time))) for time in times]


@pytest.mark.parametrize("suffix", [".mov", ".mkv", ".ts"])
@pytest.mark.parametrize("origin_s", [0, 8])
def test_each_time_shows_the_last_frame_at_or_before_it(tmp_path, suffix, origin_s):
    path = record(
        tmp_path / f"a{suffix}", numbered(10), np.add(SIMULATOR_TIMES, origin_s), options={"crf": "4", "g": "4"}
    )
    times = [0, 0.003, 0.033, 0.5, 4.5, 4.517, 4.65, 19.9, 20.05, 99, 4.6, 0.51, 20, 0, 20.1, 4.7]
    with Recording(path) as recording:
        assert shown(recording, times) == (np.searchsorted(SIMULATOR_TIMES, times, "right") - 1).tolist()
        assert [time for time, _ in recording.frames()] == pytest.approx(SIMULATOR_TIMES, abs=1e-3)
        assert 20.1 - 1e-3 <= recording.duration_s <= 20.2 + 1e-3


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_millisecond_timestamps_drop_no_frame(tmp_path, suffix):
    times = np.arange(20) / 30
    with Recording(record(tmp_path / f"a{suffix}", numbered(20), times, last_s=1 / 30)) as recording:
        assert shown(recording, times) == list(range(20))
        assert recording.duration_s == pytest.approx(20 / 30, abs=1e-3)


def test_an_edit_list_hides_its_frames(tmp_path):
    with Recording(record(tmp_path / "a.mp4", numbered(10), np.arange(-3, 7) / 10)) as recording:
        assert shown(recording, [0, 0.1, 0.6]) == [3, 4, 9]
        assert recording.duration_s == pytest.approx(0.7)


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_display_matrix_is_applied(tmp_path, degrees, mirrored):
    pixels = first(record(tmp_path / "a.mov", [quadrants()], turn={"degrees": degrees, "hflip": mirrored}))
    expected = np.rot90(quadrants(), degrees // 90)[:, :: -1 if mirrored else 1]
    assert pixels.shape == expected.shape
    assert error(corners(pixels), corners(expected)) <= 3


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_crop_is_of_the_upright_frame(turns, mirrored):
    stored = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    scaler = Scaler(Orientation(turns, mirrored), (20, 12), (0.1, 0.2, 0.6, 0.5))
    upright = np.rot90(stored[:, :: -1 if mirrored else 1], turns)
    assert error(scaler(av.VideoFrame.from_ndarray(stored, "rgb24"))[..., :3], upright[8:20, 4:24]) == 0


@pytest.mark.parametrize("matrix", ["ITU601", "ITU709"])
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(("pix_fmt", "size"), [("yuv420p", (96, 64)), ("yuv444p", (97, 63)), ("yuv420p10le", (96, 64))])
def test_colour_tags_are_honoured(tmp_path, matrix, full, pix_fmt, size):
    pixels = first(record(tmp_path / "a.mp4", [quadrants(*size)], pix_fmt=pix_fmt, matrix=matrix, full=full))
    assert pixels.shape[1::-1] == size
    assert error(corners(pixels), CORNERS) <= 2


@pytest.mark.parametrize(("size", "matrix"), [((1280, 720), "ITU709"), ((444, 960), "ITU709"), ((720, 576), "ITU601")])
def test_an_untagged_recording_is_bt709_from_hd_up(tmp_path, size, matrix):
    path = record(tmp_path / "a.mp4", [quadrants(*size)], matrix=matrix, tags={"colorspace": 2})
    assert error(corners(first(path)), CORNERS) <= 2


def test_display_p3(tmp_path):
    path = record(tmp_path / "a.mp4", [flat((200, 110, 90))], tags={"color_primaries": 12, "color_trc": 1})
    assert error(first(path), (214, 104, 83)) <= 2  # by the matrix in CSS Color 4


@pytest.mark.parametrize(
    ("transfer", "signal", "expected"),
    # Black, an 18% grey, reference white and 1000 cd/m², as ITU-R BT.2408 gives their signals.
    [(16, 0, 0), (16, 0.38, 100), (16, 0.58, 237), (16, 0.752, 252), (18, 0.38, 100), (18, 0.75, 237), (18, 1, 252)],
)
def test_hdr_is_tone_mapped(tmp_path, transfer, signal, expected):
    frame = np.full((64, 96, 3), round(signal * 65535), np.uint16)
    tags = {"color_primaries": 9, "color_trc": transfer}
    path = record(tmp_path / "a.mp4", [frame], pix_fmt="yuv420p10le", matrix="BT2020", tags=tags)
    assert error(first(path), expected) <= 2


def test_alpha_is_flattened_on_black(tmp_path):
    frames = [flat((200, 100, 50, 128))]
    path = record(tmp_path / "a.mov", frames, codec="prores_ks", pix_fmt="yuva444p10le", options={"profile": "4"})
    assert error(first(path), (100, 50, 25)) <= 2


def test_wide_pixels_are_squared(tmp_path):
    path = record(tmp_path / "a.mp4", [quadrants()], options={"x264-params": "sar=3/2"})
    assert first(path).shape == (64, 144, 3)


@pytest.mark.parametrize("suffix", [".gif", ".png"])
def test_an_animated_picture_plays(tmp_path, suffix):
    head, *rest = map(Image.fromarray, numbered(3))
    head.save(path := tmp_path / f"a{suffix}", save_all=True, append_images=rest, duration=[100, 1500, 200], loop=0)
    assert open_footage(path).duration_s == pytest.approx(1.8)
    with Recording(path) as recording:
        assert shown(recording, [0, 0.1, 1.59, 1.6, 5, 1.2]) == [0, 1, 1, 2, 2, 1]


@pytest.mark.parametrize(
    "name", ["take1:final.mp4", "100%d.mp4", "Screen 9.41\u202fAM.MOV", "запись.mp4", "pipe:0.mp4"]
)
def test_any_name_opens(tmp_path, monkeypatch, name):
    record(tmp_path / "a.mp4", [quadrants()]).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert error(corners(first(name)), CORNERS) <= 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, text):
    record(tmp_path / "other.ts", numbered(5))
    (tmp_path / name).write_text(text)
    with pytest.raises(DuofoldError, match="not a picture or a recording"):
        Recording(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "muxing"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})]
)
def test_a_truncated_recording_is_refused_on_opening(tmp_path, name, muxing):
    frames = list(np.random.default_rng(0).integers(0, 256, (30, 64, 96, 3), np.uint8))
    data = (path := record(tmp_path / name, frames, muxing=muxing)).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(DuofoldError, match="truncated"):
        Recording(path)


@pytest.mark.parametrize("suffix", [".gif", ".png"])
def test_a_truncated_animation_is_refused(tmp_path, suffix):
    head, *rest = map(Image.fromarray, np.random.default_rng(0).integers(0, 256, (6, 16, 16, 3), np.uint8))
    head.save(path := tmp_path / f"a{suffix}", save_all=True, append_images=rest)
    path.write_bytes(path.read_bytes()[:-900])
    with pytest.raises(DuofoldError, match="truncated"):
        open_footage(path)


def test_metadata_need_not_be_utf8(tmp_path):
    path = record(tmp_path / "a.mp4", [quadrants()])
    path.write_bytes(path.read_bytes().replace(b"VideoHandler", "VidéoHandler".encode("latin-1")))
    assert error(corners(first(path)), CORNERS) <= 3


def test_an_unreadable_matrix_is_named(tmp_path):
    with pytest.raises(DuofoldError, match="colour matrix"):
        Recording(record(tmp_path / "a.mp4", [quadrants()], tags={"colorspace": 8}))
