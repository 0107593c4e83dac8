import csv
import hashlib
import json
import re
import shutil
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import duofold
from duofold.analysis.clips import FrameConverter, Span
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


def test_a_blank_candidate_scores_nothing(pair, write_video, tmp_path):
    result = duofold.compare(pair[0], write_video(tmp_path / "blank.mkv", [card(250)] * 13), min_iou=0.5)
    assert (result.iou, result.mae, len(result.candidates[0].blank_times)) == (0, 150, 13)


@pytest.fixture
def clip(write_video, tmp_path):
    """`count` frames of a card at `fps`, except that `changes` maps some frames' indices to other pixels."""

    def clip(name, count, changes=None, fps=30):
        frames = [(changes or {}).get(index, card(100)) for index in range(count)]
        return write_video(tmp_path / f"{name}.mkv", frames, np.arange(count) / fps)

    return clip


def speck():
    pixels = card(250)
    pixels[100:106, 180:190] = 0
    return pixels


@pytest.mark.parametrize("blank", [card(250), np.zeros_like(card(0)), speck()], ids=["background", "black", "logo"])
@pytest.mark.parametrize("gate", [{"min_iou": 0.9}, {"max_mae": 20}])
def test_two_blank_frames_fail_a_gate_that_the_mean_passes(clip, blank, gate):
    result = duofold.compare(clip("a", 30), clip("b", 30, {15: blank, 18: blank}), **gate)
    assert result.failures == ["b.mkv: blank in 2 frames, from 0.50 s to 0.60 s"]
    assert result.summary()["candidates"][0]["blank_times"] == [0.5, 0.6]


@pytest.mark.parametrize("index", [3, 19])
def test_a_blank_frame_between_the_reference_s_timestamps_is_found(clip, index):
    with pytest.warns(duofold.DuofoldWarning, match=f"blank in 1 frame, at {index / 60:.2f} s"):
        result = duofold.compare(clip("a", 10), clip("b", 20, {index: card(250)}, fps=60))
    assert (result.iou, result.failures) == (1, [])


def test_blank_frames_outside_the_span_or_in_both_videos_do_not_fail(clip):
    ends = clip("b", 30, dict.fromkeys([2, 25], card(250)))
    assert not duofold.compare(clip("a", 30), ends, start=0.1, end=0.8, min_iou=1).failures
    with pytest.warns(duofold.DuofoldWarning, match="no device stands out in 2 frames"):
        assert not duofold.compare(ends, ends, min_iou=1).failures


@pytest.mark.parametrize(("count", "extra_s", "words"), [(180, 5, "5.00 s longer"), (15, -0.5, "0.50 s shorter")])
def test_another_length_is_a_warning_and_fails_a_gate(clip, count, extra_s, words):
    videos = clip("a", 30), clip("b", count)
    with pytest.warns(duofold.DuofoldWarning, match=words):
        assert duofold.compare(*videos).summary()["candidates"][0]["extra_s"] == pytest.approx(extra_s, abs=0.002)
    (failure,) = duofold.compare(*videos, min_iou=0.9, start=0.2, end=60).failures
    assert words in failure
    assert not duofold.compare(*videos, min_iou=0.9, end=0.5).failures


def test_a_candidate_that_ends_before_the_start_is_too_short(clip):
    assert "0.90 s shorter" in duofold.compare(clip("a", 30), clip("b", 3), start=0.5, min_iou=0.9).failures[0]


def test_a_scene_s_length_counts_and_a_still_has_none(clip):
    scene = duofold.Scene.of(size=(200, 120), hold=0, duration=2)
    result = duofold.compare(clip("a", 3), scene, scene.but(fold=40), min_iou=0)
    assert [candidate.extra_s for candidate in result.candidates] == pytest.approx([1.9, 0], abs=0.002)


def test_the_worst_outline_is_kept_though_its_colours_are_not_the_worst(clip, tmp_path):
    notched = card(100)
    notched[20:24, 30:40] = 250
    result = duofold.compare(
        clip("a", 9), clip("b", 9, {1: card(0), 3: card(10), 5: notched, 7: card(20)}), output=tmp_path
    )
    assert [round(frame.time_s * 30) for frame in result.candidates[0].worst] == [1, 3, 7]
    assert re.search(r"Lowest IoU</strong><br>[ \n]+0.17 s", (tmp_path / "index.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["index.html", "frames.csv", "report.json"])
def test_a_report_replaces_only_a_report(pair, tmp_path, name):
    for _ in range(2):
        duofold.compare(*pair, output=tmp_path / "site")
    (tmp_path / "site" / name).write_text("mine")
    with pytest.raises(duofold.DuofoldError, match=f"{name} would be lost"):
        duofold.compare(*pair, output=tmp_path / "site", progress=lambda *_: pytest.fail("the work began"))
    assert (tmp_path / "site" / name).read_text() == "mine"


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


@pytest.mark.slow
def test_a_scene_is_shown_on_the_device_that_is_given(white_picture, tmp_path):
    scene = duofold.Scene.of(
        picture=white_picture, size=(640, 480), duration=0.2, hold=0, background="#888", shadow=False
    )
    video = duofold.render(None, tmp_path / "fold.mp4", scene=scene, device="galaxy-z-fold5").output
    named, unnamed = (duofold.compare(video, scene, device=name).candidates[0] for name in ("galaxy-z-fold5", None))
    assert named.scores[0] > 0.97 and unnamed.scores[0] < 0.9


def test_the_reference_s_background_shows_through_a_transparent_scene(shoot, text_picture):
    scene = duofold.Scene.of(size=(640, 360), hold=0, background="transparent")
    with ExitStack() as opened:
        planes = open_candidate(scene, "clear", {"picture": text_picture}, Span(0, 3), opened).frame(3, (200, 120, 40))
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


@pytest.mark.slow
def test_the_page_works_on_its_own(pair, tmp_path):
    name = "<b>&after" + "_a_long_name" * 6 + ".mkv"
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
        page.set_viewport_size({"width": 390, "height": 844})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert all(box["x"] + box["width"] <= 390 for box in (cell.bounding_box() for cell in page.locator("td").all()))
    assert not faults
    assert len([url for url in requests if not url.startswith("data:")]) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_iou": 98}, "share from 0 to 1"),
        ({"max_mae": float("nan")}, "max-mae cannot be"),
        ({"output": ""}, "name is empty"),
        ({"picture": "app.png"}, "no candidate is one"),
        ({"device": "duo"}, "no candidate is one"),
    ],
)
def test_bad_options_are_refused(pair, options, message):
    with pytest.raises(duofold.DuofoldError, match=message):
        duofold.compare(*pair, **options)
