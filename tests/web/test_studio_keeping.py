"""The studio loses no work: not to a closed tab, a second one, a restart, or files that share a name."""

import os
import tomllib

import pytest
from web.studio_client import TINY, Client, Refused, image, members, pixels, serving, video_frames

from duofold.web.studio import uploads, workspace
from duofold.web.studio.server import Studio

RED, BLUE, GREEN = image((142, 100), "red"), image((70, 100), "blue"), image((142, 100), "lime")
LONG = {"size": "128x64", "duration": 500}


def shown_colours(client):
    """Of the inner display when open, and of the cover when closed."""
    client.set(**TINY, shadow=False)
    stills = [client.export(format="png", still={"fold": fold})[1] for fold in (0, 180)]
    return ["RGB"[pixels(still)[32, 69].argmax()] for still in stills]


def test_a_second_tab_shares_the_document_and_its_history(client):
    client.set(finish="night")
    other = Client(client.http, client.studio)
    assert other.set(loop=True) == {"finish": "night", "loop": True}
    assert client.ask("GET", f"documents/{client.id}").json()["revision"] > client.state["revision"]
    assert client.set(hold=1) == {"finish": "night", "loop": True, "hold": 1}
    assert other.send(travel=-1)["table"] == {"finish": "night", "loop": True}


@pytest.mark.slow
def test_a_restart_keeps_the_settings_the_pictures_and_the_history(tmp_path):
    with serving(tmp_path) as client:
        client.drop(("tall.png", BLUE), ("wide.png", RED))
        client.set(finish="night")
    with serving(tmp_path) as client:
        assert client.saved_table() == {"version": 1, "picture": "wide.png", "cover": "tall.png", "finish": "night"}
        assert "finish" not in client.send(travel=-1)["table"]
        assert shown_colours(client) == ["R", "B"]


@pytest.mark.slow
def test_a_picture_on_the_command_line_resumes_its_own_film_and_is_read_again(tmp_path):
    one, other = tmp_path / "one.png", tmp_path / "other.png"
    one.write_bytes(RED), other.write_bytes(RED)
    with serving(tmp_path / "studio", one) as client:
        client.drop(("tall.png", BLUE), option="cover")
    with serving(tmp_path / "studio", other) as client:
        assert client.send()["table"] == {"picture": "other.png"}
        assert [film["name"] for film in client.ask("GET", "documents").json()] == ["other.png", "one.png"]
    one.write_bytes(GREEN)
    with serving(tmp_path / "studio", one) as client:
        one.unlink()
        assert shown_colours(client) == ["G", "B"]


def test_work_is_kept_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "user_data_path", lambda name, **_: tmp_path / name)
    with Studio():
        assert (tmp_path / "duofold" / "studio" / workspace.MARKER).is_file()


def test_a_drag_is_one_step_and_a_refusal_none(client):
    for hold in (1, 2, 3):
        client.send(options={"hold": hold}, gesture="a drag")
    client.send(options={"hold": 4}, gesture="another")
    with pytest.raises(Refused, match="10 minutes"):
        client.set(speed=0.001)
    steps = [client.send(travel=by)["table"].get("hold") for by in (-1, -1, -1, 1, 1, 1)]
    assert steps == [3, None, None, 3, 4, 4]
    client.send(travel=-1)
    client.set(loop=True)
    assert not client.state["canRedo"]


@pytest.mark.slow
@pytest.mark.parametrize("second", ["shot.png", "SHOT.png"])
def test_two_pictures_of_one_name_stay_two(client, tmp_path, second):
    client.drop(("shot.png", RED))
    client.drop((second, BLUE), option="cover")
    saved = members(archive := client.saved())
    table = tomllib.loads(saved["shot-fold.toml"].decode())
    assert [saved[table[display]] for display in ("picture", "cover")] == [RED, BLUE]
    with serving(tmp_path / "elsewhere") as fresh:
        fresh.drop(("shot-fold.zip", archive))
        assert shown_colours(fresh) == ["R", "B"]


def test_a_new_version_of_a_picture_keeps_its_name(client):
    client.drop(("shot.png", RED))
    client.drop(("shot.png", GREEN))
    assert client.saved_table()["picture"] == "shot.png"
    client.send(travel=-1)
    assert shown_colours(client)[0] == "R"


def test_a_scene_awaits_its_files_and_keeps_their_names_meanwhile(client):
    table = {"picture": "inner/shot.png", "cover": "../cover/shot.png", "background": "/art/Café.png"}
    text = "".join(f'{key} = "{name}"\n' for key, name in table.items())
    assert client.drop(("launch.toml", text))["missing"] == list(table.values())
    client.set(loop=True)
    assert client.saved_table() == {"version": 1, "loop": True} | table
    assert client.drop(("shot.png", BLUE), ("cafe\u0301.png", GREEN), ("shot.png", RED))["missing"] == []
    assert client.saved_table() == {"version": 1, "loop": True} | table
    assert shown_colours(client) == ["R", "B"]


def test_opening_a_scene_keeps_the_film_that_was_open(client):
    client.drop(("wide.png", RED))
    before, first = client.set(finish="night"), client.id
    opened = client.drop(("style.toml", "lock-screen = true\nfold = 33"))
    assert (opened["table"], opened["choices"]) == ({"picture": "wide.png", "lock_screen": True}, {"fold": 33})
    assert client.saved_table()["fold"] == 33
    assert client.send(travel=-1)["table"] == before
    assert first in [film["id"] for film in client.ask("GET", "documents").json()]
    with pytest.raises(Refused, match=r"typo\.toml: .*did you mean 'finish'"):
        client.drop(("typo.toml", "finsh = 'white'"))


def test_a_removed_film_takes_only_its_own_files(client, monkeypatch):
    monkeypatch.setattr(uploads, "GRACE_S", -1)
    client.drop(("wide.png", RED), ("tall.png", BLUE))
    removed, client.id = client.id, client.ask("POST", "documents", json={}).json()["id"]
    (shared,) = client.drop(("wide.png", RED))["files"].values()
    client.set(picture=None)  # which Undo can bring back
    client.ask("DELETE", f"documents/{removed}")
    assert os.listdir(client.studio.folder / "uploads") == [shared["id"]]  # noqa: PTH208


@pytest.mark.slow
def test_any_tab_sees_an_export_and_can_cancel_it(client):
    client.set(**LONG)
    first, waiting = client.start_export(), client.start_export()
    other = Client(client.http, client.studio)
    other.wait_for(first, lambda export: export["done"])
    for id in (waiting, first):
        assert other.ask("DELETE", f"exports/{id}").json()["state"] == "cancelled"
    client.set(duration=None, **TINY)
    assert len(video_frames(client.export()[1])) == 12
    assert [export["done"] > 0 for export in client.exports()] == [True, False, True]
    assert len(list(client.studio.folder.glob("exports/**/*.mp4"))) == 1


@pytest.mark.slow
def test_exports_outlast_a_restart_but_are_not_taken_from_another_studio(tmp_path):
    with serving(tmp_path) as client:
        client.set(**TINY)
        client.wait_for(finished := client.start_export())
        client.set(**LONG)
        client.wait_for(long := client.start_export(), lambda export: export["done"])
        client.set(duration=None, hold=1.5)
        waiting = client.start_export()
        client.set(hold=0)
        with serving(tmp_path) as second:
            assert second.exports() == []
    with serving(tmp_path) as client:
        client.wait_for(long, lambda export: export["done"])
        client.ask("DELETE", f"exports/{long}")
        client.wait_for(waiting)
        files = [client.ask("GET", f"exports/{id}/file").content for id in (finished, waiting)]
        assert [len(video_frames(file)) for file in files] == [12, 22]
