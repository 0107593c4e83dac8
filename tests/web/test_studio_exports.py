"""What the studio exports is what it shows, and what the command that it copies makes."""

import numpy as np
import pytest
from web.studio_client import TINY, Refused, image, members, pixels, serving, video_frames

import duofold
from duofold.media.outputs.formats import FORMATS
from duofold.web.studio.document import Document, Link
from duofold.web.studio.export_request import OFFERED, ExportRequest
from duofold.web.studio.saving import command_for

KEYS = [{"time": 0, "eye": [90, 0, 260]}, {"time": 2, "eye": [0, 30, 300], "fov": 40}]


def test_every_format_is_offered():
    assert {FORMATS[kind.format].writer for kind in OFFERED.values()} == {format.writer for format in FORMATS.values()}


@pytest.mark.slow
@pytest.mark.parametrize("name", OFFERED)
def test_an_export_is_what_its_command_writes(client, white_picture, tmp_path, name):
    (tmp_path / "white.png").write_bytes(white_picture.read_bytes())
    client.drop(("white.png", white_picture.read_bytes()))
    client.set(**TINY, max_size="1MB")
    if OFFERED[name].each_shot:
        client.shots("add", 0)
    _, data = client.export(format=name)
    command, written = client.run_command(tmp_path, format=name)
    assert ("--max-size" in command) == (name == "gif")
    if written.is_dir():
        assert list(members(data).values()) == [one.read_bytes() for one in sorted(written.glob("[!.]*"))] != []
    elif name == "webm":  # its header holds a random id
        assert np.array_equal(video_frames(data), video_frames(written.read_bytes()))
    else:
        assert data == written.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "frames"),
    [
        ([{"checkpoints": [{"time": 0, "fold": 180}, {"time": 0.5, "fold": 90}, {"time": 3.5, "fold": 0}]}], 24),
        ([{"camera": "orbit"}, {"camera_keys": KEYS}], 16),
        ([{"duration": 3}, {"camera": "hero"}, {"eye": [-40, 10.5, 300], "fov": 30}], 21),
        ([{"pose": "book"}, {"camera_keys": KEYS}], 16),
        ([{"lock_screen": True, "date": "-1 '", "clock": "", "background": "#123..#fff", "shadow": False}], 12),
    ],
)
def test_a_copied_command_makes_the_same_frames(client, text_picture, tmp_path, steps, frames):
    name = "-it's $HOME; a `shot`.png"
    (tmp_path / name).write_bytes(text_picture.read_bytes())
    client.drop((name, text_picture.read_bytes()))
    for options in (TINY, *steps):
        client.set(**options)
    exported = video_frames(client.export()[1])
    assert len(exported) == frames
    assert np.array_equal(exported, video_frames(client.run_command(tmp_path)[1].read_bytes()))


@pytest.mark.slow
def test_a_command_finds_a_picture_in_another_folder_and_two_of_one_name(white_picture, tmp_path):
    with serving(tmp_path / "studio", white_picture) as client:
        for change in (
            lambda: client.set(**TINY),
            lambda: client.set(camera_keys=KEYS),
            lambda: client.drop(("white.png", image((70, 100), "blue")), option="cover"),
        ):
            change()
            assert client.run_command(tmp_path)[1].read_bytes() == client.export()[1]


def test_each_commands_scene_file_has_a_name_of_its_own(client):
    names = set()
    for keys in (KEYS, KEYS[:1]):
        client.set(camera_keys=keys)
        names.add(client.ask("POST", f"documents/{client.id}/command", json={}).json()["scene"])
    assert len(names) == 2


@pytest.mark.parametrize("still", [{"fold": 20}, {"time": 7}])
def test_a_still_is_the_frame_on_show(client, tmp_path, still):
    (tmp_path / "two.gif").write_bytes(recording := image((142, 100), "lime", "blue"))
    client.drop(("two.gif", recording))
    options = {"size": "96x54", "checkpoints": [{"time": 0, "fold": 180}, {"time": 1, "fold": 90}]}
    client.set(**options)
    (expected,) = duofold.frames(tmp_path / "two.gif", **options, **still)
    assert np.array_equal(pixels(client.export(format="png", still=still)[1]), expected[..., :3])


def test_a_command_for_windows_reads_alike_in_cmd_and_powershell():
    def command(**table):
        document = Document(table=table, files={"my app.png": Link(upload="a", path="C:\\shots\\my app.png")})
        return command_for(document, ExportRequest(), windows=True)

    assert command(picture="my app.png", background="#ffffff", eye=[-1.0, 2.0, 300.0], date="It's").line == (
        'duofold render "C:\\shots\\my app.png" --background "#ffffff" "--eye=-1,2,300" '
        '--date "It\'s" -o "my app-fold.mp4"'
    )
    for text in ('a "b"', "$HOME", "%PATH%", ""):
        line, scene, stem = command(date=text)
        assert (line, scene.table) == (f"duofold render --scene {stem}.toml -o duofold.mp4", {"date": text})


def test_a_failed_export_names_the_control(client):
    client.set(size="97x54")
    error = client.wait_for(client.start_export())["error"]
    assert "Size 98x54" in error
    assert "--" not in error
    with pytest.raises(Refused, match=r"^Size limit cannot be '200 kilobytes'"):
        client.set(max_size="200 kilobytes")
