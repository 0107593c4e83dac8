import csv
import hashlib
import json
import shutil
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import duofold
from duofold.analysis.clips import FrameConverter
from duofold.analysis.compare.candidates import open_candidate
from duofold.analysis.masks import to_planes
from duofold.media.inputs.recording import Recording


def card(level, scale=1, left=30):
    pixels = np.full((120, 200, 3), 250, np.uint8)
    pixels[20 : 20 + 40 * scale, left : left + 60 * scale] = level
    return pixels


@pytest.fixture
def pair(write_video, tmp_path):
    """The candidate is off by 0, 8 and 16 levels at the reference's times, whose weights are 1/8, 4/8 and 3/8."""
    reference = write_video(tmp_path / "reference.mkv", [card(100)] * 3, [0, 0.1, 0.4])
    levels, times = (100, 7, 108, 7, 116, 7), [0, 0.05, 0.09, 0.2, 0.4, 0.45]
    return reference, write_video(tmp_path / "candidate.mkv", [card(level, left=90) for level in levels], times)


def test_a_video_is_sampled_at_the_reference_s_timestamps_and_weighted_by_time(pair):
    result = duofold.compare(*pair)
    assert (result.frames, result.iou, result.mae, result.rmse, result.mae_overlap) == (3, 1, 10, 10, 10)
    assert result.candidates[0].worst[0].error_map.max() == 16


def test_a_true_fit_is_not_moved_for_a_frame_that_melts_into_the_background(write_video, tmp_path):
    """The reference's two-pixel frame is 15 levels from the background, and the candidate's is 25."""
    frames = [card(235, 2), card(225, 2)]
    for frame in frames:
        frame[22:98, 32:148] = 40 + 160 * (np.arange(116) // 4 % 2)[:, None]
    reference, candidate = (write_video(tmp_path / f"{i}.mkv", [frame] * 2) for i, frame in enumerate(frames))
    result, inside = duofold.compare(reference, candidate), 76 * 116 / (80 * 120)
    assert (result.iou, result.mae, result.mae_overlap) == pytest.approx((inside, 10 * (1 - inside), 0), abs=1e-5)


def test_start_and_end_leave_frames_out(pair):
    assert duofold.compare(*pair, start=0.1).mae == 12
    assert duofold.compare(*pair, end=0.1).mae == 4


def test_gates_name_each_candidate_that_misses(pair):
    assert not duofold.compare(*pair, min_iou=1, max_mae=10).failures
    assert duofold.compare(pair[0], *pair, max_mae=9.9).failures == ["candidate.mkv: MAE 10 is above 9.9"]


def test_a_blank_candidate_scores_nothing_and_a_short_one_is_pointed_out(pair, write_video, tmp_path):
    with pytest.warns(duofold.DuofoldWarning, match="its last frame stands in"):
        result = duofold.compare(pair[0], write_video(tmp_path / "blank.mkv", [card(250)]), min_iou=0.5)
    assert (result.iou, result.mae, len(result.failures)) == (0, 150, 1)


def test_a_blank_reference_is_refused_rather_than_passed(write_video, tmp_path):
    blank = write_video(tmp_path / "blank.mkv", [card(250)] * 2)
    with pytest.raises(duofold.DuofoldError, match="no device to compare"):
        duofold.compare(blank, blank)


def test_a_scene_is_rendered_uncompressed_at_the_reference_s_times(shoot, write_video, text_picture, tmp_path):
    times = [0, 0.3, 0.35, 1.1, 2]
    video = write_video(tmp_path / "exact.mkv", shoot(times, duration=2)[0], times)
    scene = duofold.Scene.of(size=(640, 360), hold=0, duration=2)
    others = scene.but(blur=False), scene.but(camera="telephoto")
    result = duofold.compare(video, scene, *others, picture=text_picture)
    same, sharp, telephoto = (candidate.scores for candidate in result.candidates)
    assert (same.iou, same.mae) == (1, 0)
    assert 0.5 < sharp.mae < telephoto.mae
    assert telephoto.iou < 0.97


def test_the_reference_s_background_shows_through_a_transparent_scene(shoot, text_picture):
    scene = duofold.Scene.of(size=(640, 360), hold=0, background="transparent")
    with ExitStack() as opened:
        planes = open_candidate(scene, "clear", text_picture, opened).frame(3, (200, 120, 40))
    opaque = to_planes(shoot([3], background="#c87828")[0][0])
    assert np.abs(planes.astype(int) - opaque).mean() < 0.5


@pytest.mark.parametrize("size", [(640, 360), (320, 180)])
def test_the_quick_conversion_shows_what_the_careful_one_does(opening_video, size):
    with Recording(opening_video) as recording:
        _, frame = next(recording.frames())
        careful = cv2.resize(recording.to_rgb(frame), size, interpolation=cv2.INTER_AREA)
        errors = FrameConverter(recording, size)(frame).astype(int) - to_planes(careful)
    assert abs(errors.mean()) < 0.2
    assert np.abs(errors).mean() < 1


def test_the_report_holds_every_frame_and_its_provenance(pair, tmp_path):
    candidate = pair[1].rename(tmp_path / "=1+1.mkv")
    duofold.compare(pair[0], candidate, output=tmp_path / "report", end=0.4)
    record = json.loads((tmp_path / "report/report.json").read_text())
    assert record["provenance"]["reference"]["sha256"] == hashlib.sha256(pair[0].read_bytes()).hexdigest()
    assert record["provenance"]["settings"]["end"] == 0.4
    assert record["provenance"]["versions"]["numpy"] == np.__version__
    assert sum(frame["weight"] * frame["mae"] for frame in record["candidates"][0]["frames"]) == record["mae"] == 10
    rows = csv.DictReader((tmp_path / "report/frames.csv").read_text().splitlines())
    expected = [("'=1+1.mkv", mae, -60) for mae in (0, 8, 16)]
    assert [(row["candidate"], float(row["mae"]), float(row["shift_x"])) for row in rows] == expected


def test_the_page_works_on_its_own(pair, tmp_path):
    name = "<b>&after.mkv"
    duofold.compare(pair[0], pair[0], pair[1].rename(tmp_path / name), output=tmp_path / "report")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report/index.html").as_uri())
        assert page.locator("tbody th").all_inner_texts() == ["reference.mkv", name]
        assert page.locator("polyline").count() == 8
        assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth)")
        page.select_option("#candidate", index=1)
        page.fill("#moment", "2")
        assert page.inner_text("#caption") == "0.40 s · IoU 1.0000 · MAE 16.00"
        before = page.locator("#wipe").screenshot()
        page.fill("#split", "20")
        assert page.locator("#wipe").screenshot() != before
    assert not faults
    assert len([url for url in requests if not url.startswith("data:")]) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_iou": 98}, "share from 0 to 1"),
        ({"max_mae": float("nan")}, "max-mae cannot be"),
        ({"picture": "app.png"}, "no candidate is one"),
    ],
)
def test_bad_options_are_refused(pair, options, message):
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.compare(*pair, **options)
