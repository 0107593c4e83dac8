"""Real renders, decoded again: every format against the frames that went into it, and faults through the command."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
import pytest
from media.specimens import BLUE, RED, error, flat, listen, number_of, numbered, quadrants, record, save, watch
from waiting import DEADLINE_S

import duofold

SHORT = {"size": "192x128", "fps": 25, "duration": 0.4, "hold": 0.08}
COMMAND = [sys.executable, "-c", "from duofold.cli.main import main; main()", "render"]
# The launch film needs the example app, and is tested with it.
EXAMPLES = sorted(path for path in (Path(__file__).parents[2] / "examples").glob("*.toml") if path.stem != "launch")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


@pytest.fixture
def screen(tmp_path):
    return save(tmp_path / "screen.png", quadrants(284, 200))


def on_white(pixels):
    return 255 + pixels[..., 3:] / 255 * (pixels[..., :3] - 255.0)


def shown_at(frames, index):
    if frames[0][0] is None:
        return frames[index][1]
    return [pixels for start, pixels in frames if start <= index / 25 + 0.002][-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "background"),
    [(name, "#204060..#f0e0d0") for name in ("a.mp4", "a.mov", "a.webm", "a.gif", "a.webp", "frames")]
    + [(name, "transparent") for name in ("a.mov", "a.webm", "a.webp", "frames")],
)
def test_every_format_holds_the_film(tmp_path, screen, name, background):
    drawn = list(duofold.frames(screen, background=background, **SHORT))
    assert duofold.render(screen, tmp_path / name, background=background, **SHORT).frames == len(drawn) == 15
    frames, length_s = watch(tmp_path / name)
    assert name == "frames" or length_s == pytest.approx(0.6, abs=0.002)
    assert name in ("a.gif", "a.webp") or len(frames) == 15
    for index, expected in enumerate(drawn):
        pixels = shown_at(frames, index)
        assert np.abs(on_white(pixels) - on_white(expected)).mean() <= {"frames": 0, "a.mov": 0.5}.get(name, 3)
        assert np.abs(pixels[..., 3] - expected[..., 3].astype(int)).mean() < 1


@pytest.mark.parametrize("name", ["a.mov", "a.webm", "a.webp", "frames"])
@pytest.mark.slow
def test_a_transparent_render_laid_on_white_has_no_dark_fringe(tmp_path, screen, name):
    options = SHORT | {"size": "480x320", "shadow": False, "background": "transparent"}
    duofold.render(screen, tmp_path / name, **options)
    pixels = shown_at(watch(tmp_path / name)[0], 8)
    # A render on white will not do as the reference, since the metal reflects it. Four times as large, a fringe is
    # a quarter as wide.
    (large,) = duofold.frames(screen, time=8 / 25, **options | {"size": "1920x1280"})
    expected = on_white(large).reshape(320, 4, 480, 4, 3).mean(axis=(1, 3))
    edge = (pixels[..., 3] > 40) & (pixels[..., 3] < 215)
    assert edge.sum() > 200
    assert (on_white(pixels) - expected)[edge].mean() > -3
    premultiplied = pixels * np.dstack([pixels[..., 3] / 255] * 3 + [np.ones((320, 480))])
    assert (on_white(premultiplied) - expected)[edge].mean() < -15


@pytest.mark.slow
def test_an_mp4_is_as_faithful_as_x264_s_plain_preset(tmp_path, text_picture):
    scene = duofold.Scene.of(picture=text_picture, size=(640, 360), duration=3, hold=0)
    with duofold.Film(scene) as film:
        drawn = list(film.frames("yuv420p"))
    duofold.render(scene=scene, output=tmp_path / "ours.mp4")
    with av.open(tmp_path / "plain.mp4", "w") as video:
        stream = video.add_stream("libx264", 30, {"preset": "veryfast", "crf": "18"}, width=640, height=360)
        for frame in [*(av.VideoFrame.from_ndarray(planes, "yuv420p") for planes in drawn), None]:
            video.mux(stream.encode(frame))

    def squared_error(name):
        with av.open(tmp_path / name) as video:
            return np.square(np.subtract([frame.to_ndarray() for frame in video.decode()], drawn, dtype="f4")).mean()

    assert squared_error("ours.mp4") <= squared_error("plain.mp4")


def test_the_app_runs_on_the_cover_and_then_inside(tmp_path):
    inner = record(tmp_path / "inner.mp4", numbered(20, 284, 200), beep_s=1.5)
    cover = record(tmp_path / "cover.mp4", [flat(RED, 138, 200), flat(BLUE, 138, 200)], [0, 0.4])
    duofold.render([cover, inner], film := tmp_path / "a.mp4", start=0.8, glare=False, **SHORT)
    frames, length_s = watch(film)
    assert length_s == pytest.approx(2.0, abs=0.002)
    assert error([shown_at(frames, index)[64, 96, :3] for index in (0, 9, 10, 19)], [RED, RED, BLUE, BLUE]) <= 5
    assert [number_of(shown_at(frames, index)[:, 96:150]) for index in (32, 33, 40, 49)] == [12, 13, 16, 19]
    assert listen(film)[0] == pytest.approx(1.5, abs=0.005)
    duofold.render(inner, film, mute=True, **SHORT)
    assert listen(film) is None


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.slow
def test_each_example_renders(tmp_path, screen, example):
    duofold.render(screen, tmp_path / "a.gif", scene=example, size="96x64", fps=5)
    assert len(watch(tmp_path / "a.gif")[0]) > 10


@pytest.mark.slow
def test_a_batch_keeps_the_good_films_and_reports_the_bad(tmp_path, screen):
    (bad := tmp_path / "bad.png").write_text("not a picture")
    run = subprocess.run(
        [*COMMAND, bad, screen, "-o", tmp_path / "out", "--size=64x48", "--fps=2"], capture_output=True, text=True
    )
    assert run.returncode == 2
    assert "bad.png is not a picture" in run.stderr
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["screen.mp4"]


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.slow
def test_a_signal_leaves_the_earlier_output(tmp_path, screen, name):
    number, deadline = signal.Signals[name], time.monotonic() + DEADLINE_S
    (film := tmp_path / "a.mov").write_text("earlier")
    with subprocess.Popen(
        [*COMMAND, screen, "-o", film, "--size=320x240", "--duration=500"],
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while time.monotonic() < deadline and process.poll() is None and not list(tmp_path.glob(".duofold-*/a.mov")):
            time.sleep(0.02)
        process.send_signal(number)
    assert process.returncode == 130
    assert film.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [film, screen]


@posix
@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp"])
@pytest.mark.slow
def test_a_failed_write_leaves_the_earlier_output(tmp_path, screen, name):
    import resource

    (film := tmp_path / name).write_text("earlier")
    run = subprocess.run(
        [*COMMAND, screen, "-o", film, "--size=192x128", "--motion=natural"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
        env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true", "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert f"cannot write {film}" in run.stderr
    assert film.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [film, screen]
