import json

import numpy as np
import pytest
from PIL import Image

import duofold


def numbered(write_video, path, times):
    return write_video(path, [np.full((16, 16, 3), index % 256, np.uint8) for index in range(len(times))], times)


def test_a_repeated_frame_is_written_once_and_keeps_its_duration(write_video, tmp_path):
    video = numbered(write_video, tmp_path / "uneven.mkv", [0, 0.1, 0.13, 0.5, 0.6])
    duofold.extract(video, tmp_path / "frames", fps=10)
    samples = json.loads((tmp_path / "frames/manifest.json").read_text())["samples"]
    assert [sample["requested"] for sample in samples] == [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    assert [sample["decoded"] for sample in samples] == [0, 0.1, 0.13, 0.13, 0.13, 0.5, 0.6]
    assert samples[3]["duration"] == 0.37
    shown = [Image.open(tmp_path / "frames" / sample["file"]).getpixel((0, 0))[0] for sample in samples]
    assert shown == [0, 1, 2, 2, 2, 3, 4]
    assert len(list((tmp_path / "frames").glob("*.png"))) == 5


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_nine_seconds_with_six_frames_dropped(write_video, tmp_path, name):
    video = numbered(write_video, tmp_path / name, np.delete(np.arange(271), [5, 40, 41, 99, 180, 260]) / 30)
    summary = duofold.extract(video, tmp_path / "frames").summary()
    assert (summary["requested"], summary["frames"]) == (271, 265)


def test_a_second_run_replaces_its_own_frames_and_nothing_else(write_video, tmp_path):
    video, folder = numbered(write_video, tmp_path / "clip.mkv", np.arange(10) / 10), tmp_path / "frames"
    duofold.extract(video, folder)
    (folder / "notes.txt").write_text("mine")
    samples = duofold.extract(video, folder, fps=5, start=0.25, end=0.45).samples
    assert [(sample.requested, sample.decoded) for sample in samples] == [(0.25, 0.2), (0.45, 0.4)]
    assert {file.name for file in folder.glob("[!.]*")} == {"manifest.json", "notes.txt", *(s.file for s in samples)}


@pytest.mark.parametrize("name", ["manifest.json", "frame-000000.png", "frame-000500.png"])
def test_a_file_that_extract_did_not_write_is_neither_replaced_nor_removed(write_video, tmp_path, name):
    video, folder = numbered(write_video, tmp_path / "clip.mkv", [0, 0.1]), tmp_path / "app"
    folder.mkdir()
    (folder / name).write_text("mine")
    with pytest.raises(duofold.DuofoldError, match=f"{name} would be lost"):
        duofold.extract(video, folder)
    assert {file.name: file.read_text() for file in folder.iterdir()} == {name: "mine"}


@pytest.mark.parametrize(("output", "message"), [("", "is empty"), ("-", "standard output"), (".mp4", "an extension")])
def test_a_mistake_for_a_folder_is_refused(output, message):
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.extract("clip.mp4", output)


def test_a_still_picture_is_refused_as_one(text_picture, tmp_path):
    with pytest.raises(duofold.DuofoldError, match="is a still picture"):
        duofold.extract(text_picture, tmp_path)


@pytest.mark.parametrize("fps", [0, -1, 1000, float("nan")])
def test_a_bad_rate_is_refused(tmp_path, fps):
    with pytest.raises(duofold.DuofoldError, match="fps cannot be"):
        duofold.extract("clip.mp4", tmp_path, fps=fps)
