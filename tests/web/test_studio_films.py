"""Editing a film's shots and variants, through the server."""

import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from web.studio_client import Refused, image, members, pixels, serving, video_frames

from duofold import DuofoldError
from duofold.scene.scene import Scene
from duofold.scene.shots import shots_of
from duofold.scene.variants import variants_of
from duofold.web.studio.edits import Target, with_options
from duofold.web.studio.shot_edits import ShotEdit, with_shot_edit
from duofold.web.studio.tables import filled

RED, GREEN, BLUE = (image((142, 100), colour) for colour in ("red", "lime", "blue"))
FILM = """
size = "128x64"
fps = 5
blur-exponent = 2
background = "{ground}"

[[shots]]
picture = "{variant}/home.png"
motion = "natural"
title = "{headline}"
place = "{side}"

[[shots]]
zoom = [10, 10, 60, 40]
length = 1
place = "{side}"

[[shots.camera_keys]]
time = 0
eye = [0, 0, 300]

[variants.en]
headline = "Open"
ground = "white"
side = "left"

[variants.de]
headline = "Auf"
ground = "sky.png"
side = "right"
size = "64x128"
"""


@pytest.fixture
def film(client):
    client.drop(("app/de/home.png", GREEN), ("app/film.toml", FILM), ("app/en/home.png", RED), ("app/sky.png", BLUE))
    return client


def shown(client, option, variant=None):
    state = client.send(variant=variant or client.state["variant"])
    return [shot["files"].get(option) or shot["values"][option] for shot in state["shots"]]


def test_a_second_shot_leaves_the_first_its_title_and_motion(client):
    client.set(title="Hello", motion="natural", finish="night", loop=True)
    client.shots("add", 0)
    expected = {"finish": "night", "loop": True, "shots": [{"title": "Hello", "motion": "natural"}, {}]}
    assert client.state["table"] == expected
    assert [(shot["start"], shot["length"]) for shot in client.state["shots"]] == [(0, 2.2), (2.2, 3)]


def test_an_option_is_set_for_one_shot_or_for_all(client):
    client.shots("add", 0)
    client.set(shot=1, background="black")
    assert shown(client, "background") == ["#f2f2f5", "#000000"]
    assert client.set(background="white", title="All") == {"background": "#ffffff", "title": "All", "shots": [{}, {}]}
    client.set(shot=0, title="", size="square")
    assert (shown(client, "title"), shown(client, "size")) == (["", "All"], [[1080, 1080]] * 2)


@given(
    st.lists(st.sampled_from([{}, {"picture": "b.png", "rotate": 90}, {"picture": "c.png"}, {"cover": "d.png"}])),
    st.sampled_from(["add", "duplicate", "move", "remove"]),
    st.data(),
)
def test_shots_keep_their_pictures_wherever_they_go(later, action, data):
    shots = [shot | {"blur_strength": number} for number, shot in enumerate([{"picture": "a.png"}, {}, *later])]
    index, to = (data.draw(st.integers(0, len(shots) - 1)) for _ in range(2))

    def pictures(table):
        scenes = [shot.scene for shot in shots_of(Scene.of(**table))]
        return {(one.blur_strength, one.picture, one.cover) for one in scenes if "blur_strength" in one.given}

    before = pictures({"shots": shots})
    after = pictures(with_shot_edit({"shots": shots}, ShotEdit(action=action, index=index, to=to)))
    assert after == {one for one in before if action != "remove" or one[0] != index}


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["title", "subtitle"]),
            st.sampled_from(["", "a", "{headline}", "}{", "{{x}}"]),
            st.sampled_from([0, 1, None]),
            st.sampled_from(["en", "de"]),
        ),
        max_size=5,
    )
)
def test_typed_text_shows_as_typed_and_changes_no_other_shot(edits):
    def texts(table):
        scenes = variants_of(Scene.of(**table))
        assert all(Scene.of(**filled(table, name)) == scene for name, scene in scenes.items())
        return {
            (option, index, name): getattr(shot.scene, option)
            for name, scene in scenes.items()
            for index, shot in enumerate(shots_of(scene))
            for option in ("title", "subtitle")
        }

    table = tomllib.loads(FILM.replace("blur-", "blur_"))
    for option, text, shot, variant in edits:
        before, table = texts(table), with_options(table, {option: text}, Target(shot=shot, variant=variant))
        after = texts(table)
        shots = [0, 1] if shot is None else [shot]
        assert {after[option, index, variant] for index in shots} == {text}
        may_change = {
            (option, index, name) for index in shots for name in (["de"] if variant == "de" else ["en", "de"])
        }
        assert {key for key in after if after[key] != before[key]} <= may_change


def test_a_scene_survives_a_round_trip_with_what_the_studio_cannot_edit(film):
    assert film.state["missing"] == []
    film.set(shot=1, length=2)
    expected = tomllib.loads("version = 1" + FILM.replace("blur-", "blur_").replace("length = 1", "length = 2"))
    assert film.saved_table() == expected


def test_a_placeholder_that_two_shots_share_is_changed_in_one(film):
    film.set(shot=1, place="top")
    assert [shown(film, "place", variant) for variant in ("en", "de")] == [["left", "top"], ["right", "right"]]


@pytest.mark.slow
def test_a_variant_is_added_given_its_own_words_and_canvas_and_removed(client):
    client.drop(("home.png", RED))
    client.set(title="Open {up}", finish="night")
    client.send(variants={"action": "add"})
    client.send(variants={"action": "rename", "name": "de"})
    client.set(title="Auf", size="story", shadow=False)
    client.drop(("home.png", GREEN))
    client.shots("add", 0)
    for option, values in {
        "title": ["Open {up}", "Auf"],
        "size": [[1920, 1080], [1080, 1920]],
        "picture": ["home.png", "home-2.png"],
        "shadow": [False, False],
    }.items():
        assert [shown(client, option, variant)[0] for variant in ("main", "de")] == values
    assert shown(client, "title") == ["Auf", ""]
    with pytest.raises(Refused, match="called main already"):
        client.send(variants={"action": "rename", "name": "main"})
    table = client.send(variants={"action": "remove"})["table"]
    assert table == {"finish": "night", "shadow": False, "shots": [{"picture": "home.png", "title": "Open {up}"}, {}]}


def test_a_variant_that_is_copied_or_renamed_keeps_its_files(film):
    film.send(variant="de", variants={"action": "add"})
    state = film.send(variants={"action": "rename", "name": "fr"})
    assert (state["variants"], state["missing"]) == (["en", "de", "fr"], [])
    assert members(film.saved())["fr/home.png"] == GREEN


def test_a_zoom_keeps_its_part_of_a_picture_of_another_size(film):
    film.drop(("small.png", image((71, 50), "blue")), shot=0)
    assert [shown(film, "zoom", variant)[1] for variant in ("en", "de")] == [[5, 5, 30, 20], [10, 10, 60, 40]]


@pytest.mark.slow
def test_a_variant_that_cannot_be_drawn_can_be_opened_and_put_right(client):
    client.drop(("film.toml", FILM), ("en/home.png", RED), ("sky.png", BLUE))
    assert client.drop(("de/home.png", image((43, 30), "lime")))["trouble"] == ""
    state = client.send(variant="de")
    assert state["trouble"].startswith("shot 2: Zoom: the rectangle 10, 10, 60, 40 runs outside")
    assert state["shots"][1]["values"]["zoom"] == [10, 10, 60, 40]
    client.set(finish="night")
    client.set(shot=1, zoom=[0, 0, 20, 20])
    assert client.state["trouble"] == ""
    with pytest.raises(Refused, match="runs outside"):
        client.set(shot=1, zoom=[0, 0, 200, 20])


def test_one_shot_can_do_without_the_films_logo_and_cover(client):
    client.drop(("wide.png", RED), ("tall.png", image((70, 100), "blue")))
    client.shots("add", 0)
    client.drop(("icon.png", GREEN), option="logo")
    client.set(shot=1, logo=None, cover=None)
    assert (shown(client, "logo"), shown(client, "cover")) == (["icon.png", None], ["tall.png", None])
    assert client.state["missing"] == []


@pytest.mark.slow
def test_a_later_variants_logo_is_its_own(film):
    film.send(variant="de")
    film.drop(("icon.png", GREEN), option="logo", shot=0)
    assert [shown(film, "logo", variant)[0] for variant in ("en", "de")] == [None, "icon.png"]
    film.send(variant="en")
    film.drop(("other.png", RED), option="logo", shot=0)
    film.set(shot=0, logo=None)
    assert [shown(film, "logo", variant)[0] for variant in ("en", "de")] == [None, "icon.png"]
    assert len(members(film.export(format="stills", all_variants=True)[1])) == 4


def test_three_pictures_make_three_shots(client):
    client.drop(("10.png", BLUE), ("2.png", GREEN), ("1.png", RED))
    assert client.state["table"] == {"shots": [{"picture": f"{number}.png"} for number in (1, 2, 10)]}


@pytest.mark.slow
def test_variants_export_as_their_commands_do(film, tmp_path):
    for name, data in {"en/home.png": RED, "de/home.png": GREEN, "sky.png": BLUE}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    name, one = film.export(variant="de", format="mov")
    assert name == "home-fold-de.mov"
    assert np.array_equal(
        video_frames(one), video_frames(film.run_command(tmp_path, variant="de", format="mov")[1].read_bytes())
    )

    stills = members(film.export(format="stills", all_variants=True)[1])
    folder = film.run_command(tmp_path, format="stills", all_variants=True)[1]
    assert stills == {file.name: file.read_bytes() for file in folder.glob("*.png")}
    assert {name: pixels(data).shape[:2] for name, data in stills.items()} == {
        f"{variant}-{shot}.png": shape for variant, shape in (("en", (64, 128)), ("de", (128, 64))) for shot in (1, 2)
    }


@pytest.mark.slow
def test_the_example_opens_whole_and_can_be_saved_and_opened_again(client):
    client.id = client.ask("POST", "documents", json={"example": True}).json()["id"]
    state = client.send()
    assert (len(state["shots"]), state["missing"], state["variant"]) == (5, [], "en")
    archive, client.id = client.saved(), client.ask("POST", "documents", json={}).json()["id"]
    again = client.drop(("example.zip", archive))
    assert (again["table"], again["files"]) == (state["table"], state["files"])


def test_the_studio_starts_with_a_device(tmp_path):
    with serving(tmp_path, device="galaxy-z-fold7") as client:
        assert client.send()["table"] == {"device": "galaxy-z-fold7"}
    with pytest.raises(DuofoldError, match="device cannot be"), serving(tmp_path, device="galaxy"):
        pass
