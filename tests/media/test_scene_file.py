from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duofold import DuofoldError, Scene
from duofold.media.scene_file import format_scene, load_scene, parse_scene, save_scene

CLEAN = """version = 1
picture = "shots/home.png"
size = "1920x1080"
background = "#ffffff"
lock_screen = true
finish = "night"

[[checkpoints]]
time = 0
fold = 180

[[checkpoints]]
time = 1.5
fold = 90
"""
FOLDER = Path("/films/launch").resolve()

points = st.tuples(*[st.floats(-1e5, 1e5)] * 3)
times = st.lists(st.integers(0, 6000), min_size=2, max_size=4, unique=True).map(
    lambda ticks: [t / 10 for t in sorted(ticks)]
)
names = st.one_of(
    st.sampled_from(["white", "transparent", "#1.png", "~/a.png", "~", "bad", "red..blue", "../up.png", "a/b c.png"]),
    st.text(st.characters(exclude_characters="/", exclude_categories=["Cs", "Cc"]), min_size=1, max_size=8).filter(
        lambda name: name.strip(".")
    ),
).map(lambda name: FOLDER / name)
scenes = st.fixed_dictionaries(
    {},
    optional={
        "picture": names,
        "cover": names,
        "background": names | st.sampled_from(["transparent", "#FFF", "navy..#123456"]),
        "clock": st.text(max_size=12),
        "rotate": st.sampled_from([0, 90, 270]),
        "size": st.tuples(st.integers(16, 8192), st.integers(16, 8192)),
        "fps": st.floats(1, 240),
        "max_size": st.integers(1, 10**10),
        "loop": st.booleans(),
        "fold": st.none() | st.floats(0, 180),
        "eye": points,
        "checkpoints": st.tuples(times, st.floats(0, 180)).map(lambda a: [{"time": t, "fold": a[1]} for t in a[0]]),
        "camera_keys": st.tuples(times, points, st.none() | st.floats(1, 120)).map(
            lambda a: [{"time": t, "eye": a[1], "fov": a[2]} for t in a[0]]
        ),
    },
).map(lambda options: Scene.of(**options))


def plain(scene):
    return {name: value.resolve() if isinstance(value, Path) else value for name, value in scene}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(scenes)
def test_a_saved_scene_reads_back_the_same(scene):
    back = parse_scene(format_scene(scene, FOLDER), FOLDER)
    assert plain(back) == plain(scene)
    assert back.model_fields_set == {name for name in scene.model_fields_set if getattr(scene, name) is not None}


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from([*Scene.model_fields, "version", "cls", '""']),
    st.sampled_from(
        [
            "1",
            "-1",
            "90.5",
            "nan",
            "inf",
            "1e400",
            "9" * 5000,
            "true",
            '""',
            '"x"',
            '"\\u0000.png"',
            "[]",
            "[1]",
            "[[]]",
            "[{}]",
            "[1, 2, 3]",
            "{}",
            "2026-09-21",
            "09:41:00",
            f'"{"9" * 400}MB"',
        ]
    ),
)
def test_any_value_is_taken_or_refused_in_a_line(key, value):
    try:
        scene = parse_scene(f"{key} = {value}", FOLDER)
    except DuofoldError as refusal:
        assert "\n" not in str(refusal) and len(str(refusal)) < 300
    else:
        assert plain(parse_scene(format_scene(scene, FOLDER), FOLDER)) == plain(scene)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("version", "\ufeffversion"),
        ("version = 1\n", ""),
        ("1920x1080", "1920X1080"),
        ("1920x1080", " 1920 × 1080"),
        ("1920x1080", "1080P"),
        ('"1920x1080"', "[1920, 1080]"),
        ("#ffffff", "#FFF"),
        ("#ffffff", "White"),
        ("lock_screen", "lock-screen"),
        ("night", "Night"),
        ("1.5", '"1.5"'),
    ],
)
def test_a_file_as_typed_equals_a_clean_one(tmp_path, clean, typed):
    (tmp_path / "a.toml").write_bytes(CLEAN.replace(clean, typed).encode())
    assert load_scene(tmp_path / "a.toml") == parse_scene(CLEAN, tmp_path)


def test_paths_follow_the_file_and_flags_override_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scenes").mkdir()
    save_scene(Scene.of(picture="shots/a.png", background="wall.jpg", fps=60, loop=True), "scenes/a.toml")
    assert 'picture = "../shots/a.png"' in Path("scenes/a.toml").read_text()
    scene = load_scene("scenes/a.toml").but(fps=24)
    assert (scene.picture.resolve(), scene.background.resolve()) == (
        Path("shots/a.png").resolve(),
        Path("wall.jpg").resolve(),
    )
    assert (scene.fps, scene.loop, "size" in scene.model_fields_set) == (24, True, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('backgrund = "red"', "'backgrund'; did you mean 'background'"),
        ("verison = 1", "did you mean 'version'"),
        ("[[checkpoints]]\ntime = 0\nfold = 0\nflod = 1", "did you mean 'fold'"),
        ("[[checkpoints]]\ntime = 0\nflod = 1", "did you mean 'fold'"),
        ("[[checkpoint]]\ntime = 0", "did you mean 'checkpoints'"),
        ("[checkpoints]\ntime = 0", "double brackets"),
        (CLEAN + "loop = true", "move it to the top"),
        ("[output]\nfps = 30", r"no \[output\] section"),
        ("version = 2", "version 1, not 2"),
        ("fps = 241", "fps cannot be 241"),
        ("fps = true", "fps cannot be"),
        ("rotate = 90.5", "rotate cannot be"),
        ("size = 1920x1080", "line 1.*straight quotes"),
        ('picture = "C:\\Users\\a.png"', "single quotes"),
        ('picture = "shots\\new.png"', "/ between folders"),
        ("lock-screen = true\nlock_screen = false", "twice"),
        pytest.param("#" * 5_000_001, "5 MB", id="large"),
        pytest.param("eye = " + "[" * 100_000, "not valid TOML", id="deep"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(DuofoldError, match=rf"a\.toml.*{cause}"):
        load_scene(tmp_path / "a.toml")


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "a.toml").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(DuofoldError, match="UTF-8"):
        load_scene(tmp_path / "a.toml")
