import json
import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

import duofold

QUICK = ("--size", "160x120", "--duration", "0.2", "--hold", "0")


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "duofold", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.slow
def test_the_main_job_keeps_time_and_colour(run, tmp_path):
    colours = [(255, 59, 48), (52, 199, 89), (0, 122, 255), (255, 255, 255), (28, 28, 30), (255, 204, 0)]
    Image.fromarray(np.array([colours], np.uint8)).resize((1422, 1000), Image.Resampling.NEAREST).save(
        tmp_path / "a.png"
    )
    done = run("render", "a.png", "-o", "fold.mp4", "--hold", "0", "--size", "640x360", "--json")
    result = json.loads(done.stdout)
    assert (result["output"], result["frames"], done.stderr) == ("fold.mp4", 271, "")
    assert result["renderer"] and result["seconds"] > 0 and 0 < result["blur_stack_bytes"] <= 14e6
    with av.open(tmp_path / "fold.mp4") as container:
        frames = list(container.decode(video=0))
    assert (len(frames), frames[-1].time) == (271, 9)
    last = frames[-1].to_ndarray(format="rgb24", interpolation="BICUBIC").astype(int)
    assert np.abs(last[180, 188:454:53] - colours).max() <= 3


def test_without_an_output_nothing_is_overwritten(run, tmp_path):
    (tmp_path / "duofold.mp4").write_text("mine")
    assert json.loads(run("render", *QUICK, "--json").stdout)["output"] == "duofold-2.mp4"
    assert (tmp_path / "duofold.mp4").read_text() == "mine"


@pytest.mark.slow
def test_flags_override_a_saved_scene(run, tmp_path, white_picture):
    run("render", white_picture, *QUICK, "--no-shadow", "--finish", "night", "--save-scene", "s.toml", "-o", "a.png")
    assert run("render", "--scene", "s.toml", "--shadow", "-o", "b.png").returncode == 0
    duofold.render(white_picture, tmp_path / "c.png", size=(160, 120), finish="night")
    a, b, c = ((tmp_path / name).read_bytes() for name in ("a.png", "b.png", "c.png"))
    assert a != b == c


@pytest.mark.slow
def test_a_batch_outlives_a_bad_file(run, tmp_path, white_picture):
    for language in ("en", "de", "fr"):
        (tmp_path / language).mkdir()
        shutil.copy(white_picture, tmp_path / language / "home.png")
    (tmp_path / "de/home.png").write_bytes(b"")
    done = run("render", "en/home.png", "de/home.png", "fr/home.png", "-o", "films", *QUICK, "--json")
    assert done.returncode == 2 and "de/home.png" in done.stderr
    assert sorted(path.name for path in (tmp_path / "films").glob("[!.]*")) == ["en-home.mp4", "fr-home.mp4"]
    assert [failure["picture"] for failure in json.loads(done.stdout)["failures"]] == ["de/home.png"]


def test_a_batch_never_overwrites_its_inputs(tmp_path, white_picture):
    pictures = [shutil.copy(white_picture, tmp_path / name) for name in ("a.png", "b.png")]
    with pytest.raises(duofold.DuofoldError, match="is an input"):
        duofold.render(pictures, tmp_path, format="png", size=(64, 64))
    assert all(picture.read_bytes() == white_picture.read_bytes() for picture in pictures)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.png"], "missing.png"),
        (["--size", "huge"], "WIDTHxHEIGHT"),
        (["--fold", "200"], "180"),
        (["--camera", "crane"], "telephoto"),
        (["--backgrond", "red"], "--background"),
        (["--format", "avi", "-o", "films"], "avi"),
    ],
)
@pytest.mark.slow
def test_a_mistake_exits_2_in_a_line_or_two(run, tmp_path, arguments, words):
    done = run("render", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and len(done.stderr.splitlines()) <= 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["--help"], ["render", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "duofold", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "Usage" in done.stdout and "typer" in imported
    assert not imported & {"numpy", "scipy", "av", "moderngl", "PIL", "matplotlib", "starlette"}


@pytest.mark.slow
def test_check_passes_here(run):
    checkup = json.loads(run("check", "--json").stdout)
    assert checkup["ok"] and len(checkup["invariants"]) == 3


KEYED = duofold.Scene.of(
    checkpoints=[{"time": 0, "fold": 180}, {"time": 1, "fold": 20}],
    camera_keys=[{"time": 0, "eye": (90, 0, 300)}],
    fov=40,
    time=1,
    max_size="1MB",
    size=(96, 64),
)


@pytest.mark.parametrize(
    "options",
    [{"camera": "telephoto", "motion": "natural", "fold": 60}, {"pose": "book", "camera": "orbit", "time": 3}],
)
def test_an_option_sets_aside_what_would_overrule_it(tmp_path, options):
    duofold.render(None, tmp_path / "over.png", scene=KEYED, **options)
    duofold.render(None, tmp_path / "plain.png", size=(96, 64), **options)
    assert (tmp_path / "over.png").read_bytes() == (tmp_path / "plain.png").read_bytes()


def test_a_film_ignores_a_scenes_still_and_budget_but_not_a_flags(tmp_path):
    assert duofold.render(None, f"{tmp_path}/new/", scene=KEYED, format="mp4").frames == 61
    with pytest.raises(duofold.DuofoldError, match="one still"):
        duofold.render(None, tmp_path / "a.mp4", fold=3)


def test_save_scene_never_replaces_a_picture(tmp_path, white_picture):
    mine = shutil.copy(white_picture, tmp_path / "mine.png")
    with pytest.raises(duofold.DuofoldError, match="toml"):
        duofold.render(None, tmp_path / "a.png", save_scene=mine)
    assert mine.read_bytes() == white_picture.read_bytes()


@pytest.mark.parametrize("options", [{"size": "161x91"}, {"cover": "nope.png"}])
def test_a_batchs_shared_mistake_is_one_error(tmp_path, white_picture, text_picture, options):
    with pytest.raises(duofold.DuofoldError):
        duofold.render([white_picture, text_picture], tmp_path / "films", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("picture", [[], 3, [None]], ids=repr)
def test_what_is_not_a_picture_is_refused(tmp_path, picture):
    with pytest.raises(duofold.DuofoldError):
        duofold.render(picture, tmp_path / "a.png")


@pytest.mark.slow
def test_a_pipe_with_a_windows_code_page_takes_any_name(run, tmp_path, monkeypatch, white_picture):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert r"\u5c71.png" in run("render", white_picture, "-o", "山.png", *QUICK).stdout
    assert (tmp_path / "山.png").exists()
    command = [sys.executable, "-m", "duofold", "render", "--help"]
    assert b"--blur-strength" in subprocess.check_output(command)
