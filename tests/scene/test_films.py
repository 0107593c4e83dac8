"""Shots and variants, as far as they go without opening a file."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duofold import DuofoldError, Scene
from duofold.media.scene_file import format_scene, load_scene, parse_scene
from duofold.scene.shots import shots_of
from duofold.scene.variants import chosen_variant, variants_of

FILM = """
finish = "night"
background = "{ground}"
music = "theme.m4a"

[[shots]]
picture = "{variant}/home.png"
cover = "cover.png"
rotate = 90
title = "{headline} {{beta}}"

[[shots]]
zoom = "{card}"

[[shots.camera_keys]]
time = 0
eye = [0, 0, 300]

[[shots]]
picture = "{variant}/stats.mov"
pose = "book"

[variants.en]
headline = "Open up."
ground = "desk.jpg"
card = [1, 2, 30, 40]

[variants.ja]
headline = "山を、ひらこう。"
ground = "#fff"
card = "5,6,70,80"
size = "story"
"""
HOME = Path("/films/{draft}")


def test_a_variant_fills_placeholders_and_overrides_options():
    english, japanese = variants_of(parse_scene(FILM, HOME)).values()
    assert (english.size, japanese.size) == ((1920, 1080), (1080, 1920))
    assert (english.background, japanese.background) == (HOME / "desk.jpg", "#ffffff")
    first, second, _ = (shot.scene for shot in shots_of(japanese))
    assert (first.picture, first.title) == (HOME / "ja/home.png", "山を、ひらこう。 {beta}")
    assert (second.zoom, shots_of(english)[1].scene.zoom) == ((5, 6, 70, 80), (1, 2, 30, 40))


def test_pictures_carry_on_and_the_rest_does_not():
    first, second, third = shots_of(variants_of(parse_scene(FILM, HOME))["en"])
    assert (second.scene.picture, second.scene.rotate, second.scene.title) == (first.scene.picture, 90, "")
    assert (third.scene.cover, third.scene.rotate, third.scene.zoom) == (HOME / "cover.png", 0, None)
    assert [shot.rests for shot in (first, second, third)] == [False, True, True]
    assert {shot.scene.finish for shot in (first, second, third)} == {"night"}


def test_a_flag_overrides_the_variants_and_the_first_picture():
    scene = parse_scene(FILM, HOME).overridden(variant="ja", size="720p", background="red", picture="mine.png")
    first, *_, last = (shot.scene for shot in shots_of(chosen_variant(scene)))
    assert (first.size, first.background, first.picture) == ((1280, 720), "#ff0000", Path("mine.png"))
    assert last.picture == HOME / "ja/stats.mov"


def test_braces_are_text_without_variants():
    scene = parse_scene('title = "{a} {{b}}"\n[[shots]]\npicture = "{x}.png"', Path())
    assert (shots_of(scene)[0].scene.title, scene.shots[0]["picture"]) == ("{a} {{b}}", Path("{x}.png"))


def test_a_filled_value_is_not_filled_again():
    scene = Scene.of(title="{a}", subtitle="{b}", variants={"x": {"a": "{{b}}", "b": "{variant}!"}})
    assert (chosen_variant(scene).title, chosen_variant(scene).subtitle) == ("{b}", "x!")


def test_a_film_saved_elsewhere_is_the_same_film(tmp_path):
    (tmp_path / "film.toml").write_text(FILM.replace('"desk.jpg"', '"#000"'), encoding="utf-8")
    scene = load_scene(tmp_path / "film.toml")
    again = parse_scene(format_scene(scene, tmp_path / "out"), tmp_path / "out")

    def shots(scene):
        each = (shot.scene for one in variants_of(scene).values() for shot in shots_of(one))
        return [{key: one.resolve() if isinstance(one, Path) else one for key, one in shot} for shot in each]

    assert shots(again) == shots(scene)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{headline}", "{headlin}", "variant en.*'headline' is neither"),
        ('headline = "山を、ひらこう。"\n', "", r"variant ja, shot 1, title: unknown placeholder \{headline\}"),
        ('size = "story"', 'sise = "story"', "variant ja: 'sise' is neither.*did you mean 'size'"),
        ('pose = "book"', 'pose = "bok"', "shot 3: pose cannot be 'bok'"),
        ('pose = "book"', "fps = 60", "shot 3: fps is for the whole film"),
        ('pose = "book"', "lenght = 2", "shot 3: unknown option 'lenght'; did you mean 'length'"),
        ('"5,6,70,80"', '"5,6,70"', "variant ja, shot 2: zoom cannot be.*four numbers"),
        ("[variants.ja]", '[variants."../ja"]', "becomes a file's"),
        ("[variants.ja]", "[variants.EN]", "would share a file"),
        ("eye = [0, 0, 300]", "eye = [0, 0, 300]\nlength = 2", r"shot 2: length comes after a \[\[shots.camera_keys"),
    ],
)
def test_a_mistake_names_the_variant_the_shot_and_the_key(old, new, words):
    with pytest.raises(DuofoldError, match=words):
        variants_of(parse_scene(FILM.replace(old, new), HOME))


def test_several_variants_are_not_one_film():
    with pytest.raises(DuofoldError, match="pick one with --variant"):
        chosen_variant(parse_scene(FILM, HOME))
    with pytest.raises(DuofoldError, match="no variant 'de'; it has en, ja"):
        chosen_variant(parse_scene(FILM, HOME).but(variant="de"))


def test_the_limits():
    assert len(Scene.of(shots=[{}] * 100, variants={f"v{n}": {} for n in range(200)}).variants) == 200
    with pytest.raises(DuofoldError, match="100 shots"):
        Scene.of(shots=[{}] * 101)
    with pytest.raises(DuofoldError, match="200 variants"):
        Scene.of(variants={f"v{n}": {} for n in range(201)})


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_survives_escaping_saving_and_filling(title, value):
    title, value = (text.encode(errors="replace").decode() for text in (title, value))
    escaped = [text.replace("{", "{{").replace("}", "}}") for text in (title, value)]
    scene = Scene.of(shots=[{"title": escaped[0] + " {word}"}], variants={"x": {"word": escaped[1]}})
    assert chosen_variant(parse_scene(format_scene(scene, Path()), Path())).shots[0]["title"] == f"{title} {value}"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "{a}", "{variant}", "{", "book"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", "time"]), inner, max_size=2),
    max_leaves=5,
)
tables = st.dictionaries(st.sampled_from(["a", *Scene.model_fields]), values, max_size=2)


@given(st.lists(tables, max_size=2) | values, st.dictionaries(st.just("x"), tables) | values)
def test_any_tables_are_taken_or_refused_in_one_line(shots, variants):
    try:
        scene = Scene.of(shots=shots, variants=variants)
        shots_of(chosen_variant(scene))
    except DuofoldError as error:
        assert "\n" not in str(error)
    else:
        assert hash(scene.but()) == hash(scene)
