"""Shots and variants, as far as they go without opening a file."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duofold import DuofoldError, DuofoldWarning, Scene
from duofold.media.scene_file import format_scene, load_scene, parse_scene, parse_table
from duofold.scene.shots import shots_of, unused_defaults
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


def resolved(scene):
    """Every option of every shot of every variant."""
    each = (shot.scene for one in variants_of(scene).values() for shot in shots_of(one))
    return [{key: one.resolve() if isinstance(one, Path) else one for key, one in shot} for shot in each]


@pytest.mark.parametrize("saved_in", [".", "..", "out", "../{other}"])
@pytest.mark.parametrize(
    "changes",
    [
        {},  # the first variant's background is a file, and the second's a colour
        {'"desk.jpg"': '"#000"', '"#fff"': '"{variant}/desk.jpg"'},
        {'"#fff"': '"/abs/desk.jpg"'},
        {'background = "{ground}"': 'font = "{ground}"', '"desk.jpg"': '"Inter"', '"#fff"': '"fonts/Noto.otf"'},
        {'pose = "book"': 'music = ""'},
        {'size = "story"': 'logo = "{variant}/logo.svg"'},
    ],
)
def test_a_film_saved_elsewhere_is_the_same_film(tmp_path, changes, saved_in):
    text, home = FILM, tmp_path / "{draft}"
    for old, new in changes.items():
        text = text.replace(old, new)
    home.mkdir()
    (home / "film.toml").write_text(text, encoding="utf-8")
    scene = load_scene(home / "film.toml")
    assert resolved(parse_scene(format_scene(scene, home / saved_in), home / saved_in)) == resolved(scene)


def test_a_path_with_placeholders_from_python_or_a_flag_is_saved_from_the_working_folder(tmp_path):
    scene = Scene.of(picture=Path("{variant}/home.png"), cover="art/{variant}.png", variants={"en": {}})
    assert resolved(parse_scene(format_scene(scene, tmp_path), tmp_path)) == resolved(scene)


def test_a_film_that_would_change_is_not_saved_elsewhere():
    scene = parse_scene(FILM.replace('pose = "book"', 'title = "On {ground}"'), HOME)
    assert resolved(parse_scene(format_scene(scene, HOME), HOME)) == resolved(scene)
    with pytest.raises(DuofoldError, match="background is a file only in some variants"):
        format_scene(scene, HOME / "out")


def test_a_device_or_a_size_that_names_files_is_still_an_option():
    own = {"device": "galaxy-z-fold7", "size": "story", "place": "Yosemite"}
    scene = Scene.of(picture="{device}/{size}.png", title="Visit {place}", variants={"x": own})
    film = chosen_variant(scene)
    assert (film.picture, film.device, film.size) == (Path("galaxy-z-fold7/story.png"), "galaxy-z-fold7", (1080, 1920))
    assert (film.title, film.place) == ("Visit Yosemite", None)
    square = parse_scene(format_scene(scene.overridden(size="square"), Path()), Path())
    assert (chosen_variant(square).picture.stem, chosen_variant(square).size) == ("square", (1080, 1080))
    scene = Scene.of(shots=[{"finish": "{finish}"}, {}], variants={"x": {"finish": "night"}})
    assert [shot.scene.finish for shot in shots_of(chosen_variant(scene))] == ["night", "white"]


def test_a_variants_key_is_never_ignored():
    shots = [{"picture": "en.png", "title": "One"}, {"title": "Two"}]
    film = chosen_variant(Scene.of(shots=shots, variants={"ja": {"picture": "ja.png"}}))
    assert [shot.scene.picture for shot in shots_of(film)] == [Path("ja.png")] * 2
    with pytest.raises(DuofoldError, match=r"variant ja: no shot would take its title; write title = .\{title\}"):
        chosen_variant(Scene.of(shots=shots, variants={"ja": {"title": "一"}}))


@pytest.mark.parametrize(
    ("shots", "unused"),
    [
        ([{}, {}], []),
        ([{"motion": "natural"}, {}], ["motion", "fold", "pose"]),
        ([{"pose": "book"}, {"fold": 0}], ["motion", "duration", "fold"]),
        ([{"fold": 0, "title": "a"}, {"motion": "slow", "title": "b"}], ["motion", "fold", "title"]),
    ],
)
def test_which_defaults_no_shot_takes(shots, unused):
    assert unused_defaults(Scene.of(shots=shots), ["motion", "duration", "fold", "pose", "title", "loop"]) == unused


def test_numbers_and_dates_are_shown_as_they_are_typed():
    text = """hold = 0.50
        shots = [{title = 2.10, subtitle = "${price}", length = "{price}"}, {title = "{day}"}]
        [variants.us]
        price = 4.90
        day = 2027-03-01"""
    first, second = (shot.scene for shot in shots_of(chosen_variant(parse_scene(text, Path()))))
    assert (first.title, first.subtitle, second.title) == ("2.10", "$4.90", "2027-03-01")
    assert (first.hold, first.length) == (0.5, 4.9)


def test_a_shot_can_go_without_what_the_film_has():
    shots = [{"cover": "cover.png"}, {"logo": "", "cover": ""}, {"logo": "{badge}"}, {}]
    film = chosen_variant(Scene.of(logo="icon.svg", shots=shots, variants={"x": {"badge": ""}}))
    assert [bool(shot.scene.logo) for shot in shots_of(film)] == [True, False, False, True]
    assert [bool(shot.scene.cover) for shot in shots_of(film)] == [True, False, False, False]


def test_a_device_stays_with_its_picture_and_a_new_picture_goes_on_the_first():
    first, other = "galaxy-z-fold7", "pixel-9-pro-fold"
    shots = [{"device": first}, {"picture": "a.png"}, {"device": other}, {}, {"picture": "b.png"}]
    assert [shot.scene.device for shot in shots_of(Scene.of(shots=shots))] == [first, first, other, other, first]
    assert shots_of(Scene.of(shots=shots, device="duo"))[3].scene.device == "duo"


@pytest.mark.parametrize("own", [{"duration": 5}, {"loop": True}, {"motion": "natural", "fold": 90}])
def test_a_resting_shot_says_that_it_has_no_use_for_a_motions_keys(own):
    with pytest.warns(DuofoldWarning, match=f"shot 2 rests, so its {next(iter(own))} changes nothing"):
        shots_of(Scene.of(shots=[{}, own]))


def test_keys_that_look_like_a_shots_but_are_the_films_get_a_warning():
    with pytest.warns(DuofoldWarning, match=r"write \[\[shots.camera_keys"):
        scene = parse_scene(FILM.replace("[[shots.camera_keys]]", "[[camera_keys]]"), HOME)
    assert parse_scene(format_scene(scene, HOME), HOME).camera_keys == scene.camera_keys


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{headline}", "{headlin}", r"variant en, shot 1, title: unknown.*did you mean \{headline\}"),
        ('headline = "山を、ひらこう。"\n', "", r"variant ja, shot 1, title: unknown placeholder \{headline\}"),
        ('size = "story"', 'sise = "story"', "variant ja: 'sise' is neither.*did you mean 'size'"),
        ('pose = "book"', 'pose = "bok"', "shot 3: pose cannot be 'bok'"),
        ('pose = "book"', "fps = 60", "shot 3: fps is for the whole film"),
        ('pose = "book"', "lenght = 2", "shot 3: unknown option 'lenght'; did you mean 'length'"),
        ('"5,6,70,80"', '"5,6,70"', "variant ja, shot 2: zoom cannot be.*four numbers"),
        ("[variants.ja]", '[variants."../ja"]', "becomes a file's"),
        ('size = "story"', "hold = true", "variant ja: hold cannot be true"),
        ("[variants.ja]", "[variants.6.9in]", r'needs quotes, as in \[variants."6.9in"\]'),
        ("[variants.ja]", "[variant.ja]", r"did you mean \[variants.NAME\]"),
        ('size = "story"', "[[variants.ja.shots]]", "variant ja: a variant has no shots of its own"),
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


@pytest.mark.parametrize("scene", [Scene.of(fold=30), Scene.from_table(parse_table(FILM))])
def test_a_scene_survives_pydantics_json(scene):
    assert Scene.model_validate_json(scene.model_dump_json(exclude_unset=True)) == scene
    assert Scene.model_validate_json(scene.model_dump_json()).shots == scene.shots
    assert scene.model_dump(include={"fps"}) == {"fps": 30}
    assert Scene.of(**scene.model_dump(exclude_unset=True)) == scene
    assert "fold" in Scene.model_json_schema()["properties"]


def test_a_placeholder_takes_a_picture_in_memory_an_array_of_numbers_or_a_path(tmp_path):
    picture = np.zeros((60, 90, 3), np.uint8)
    values = {"x": {"shown": picture, "card": np.array([1, 2, 3, 4])}, "y": {"shown": bytes(9999), "card": "5,6,7,8"}}
    scene = Scene.of(picture="{shown}", zoom="{card}", variants=values)
    first, second = variants_of(scene).values()
    assert (first.picture, first.zoom) == (Scene.of(picture=picture).picture, (1, 2, 3, 4))
    assert second.picture.content == bytes(9999)
    with pytest.raises(DuofoldError, match="cannot hold the 90 × 60 array"):
        format_scene(scene, tmp_path)
    scene = Scene.of(picture="{folder}/home.png", variants={"x": {"folder": Path("{en}")}})
    saved = parse_scene(format_scene(scene, tmp_path), tmp_path)
    assert chosen_variant(saved).picture.resolve() == Path("{en}/home.png").resolve()
