import json
import subprocess
import sys
from pathlib import Path

import cv2
import pytest


@pytest.fixture
def duofold(tmp_path):
    def run(*words, status=0):
        program = Path(sys.executable).with_name("duofold")
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.mark.slow
def test_calibrate_then_render_then_compare(duofold, opening_video, text_picture):
    found = json.loads(duofold("calibrate", opening_video, "-o", "shot.toml", "--json").stdout)
    assert found["fov_deg"] == pytest.approx(32.33, abs=1)
    last = found["frames"][-1]
    assert (last["time"], last["fold_deg"], last["fitted"]) == (2, pytest.approx(0, abs=2), True)
    assert last["camera_from_device"][2][3] == pytest.approx(-310, rel=0.03)
    assert found["spans"] == [{"start": 0, "end": 2}]
    assert len(found["frames"]) == 61
    assert min(found["fit"]["iou"], found["held_out"]["iou"]) > 0.98
    film = json.loads(duofold("render", text_picture, "--scene", "shot.toml", "-o", "mine.mp4", "--json").stdout)
    assert film["frames"] == 61
    gated = duofold("compare", opening_video, "mine.mp4", "--min-iou", 0.98, "--max-mae", 0.1, "--json", status=1)
    assert json.loads(gated.stdout).keys() >= {"iou", "mae", "rmse", "psnr", "mae_overlap", "frames"}
    assert gated.stderr.startswith("failed: mine.mp4: MAE")
    assert gated.stderr.count("\n") == 1


def test_a_poor_fit_exits_with_its_reason(duofold, opening_video):
    done = duofold("calibrate", opening_video, "-o", "shot.toml", "--end", 0.05, status=2)
    assert done.stderr.startswith("error: poor fit: only 2 frames")


@pytest.mark.slow
def test_extract_and_recover(duofold, opening_video, tmp_path):
    assert (
        duofold("extract", opening_video, "-o", "frames", "--fps", 1).stdout == "frames: 3 distinct frames at 3 times\n"
    )
    sharp = tmp_path / "frames/frame-000002.png"
    soft = cv2.GaussianBlur(cv2.imread(str(sharp)).astype("float32"), (0, 0), 4)
    cv2.imwrite(str(tmp_path / "soft.png"), soft.round().astype("uint8"))
    found = json.loads(duofold("recover", sharp, "soft.png", "--json").stdout)
    assert (found["sigma"], found["gain"]) == pytest.approx((4, 1), rel=0.01)
