import pytest
from hypothesis import given
from hypothesis import strategies as st

from duofold import DuofoldError, Scene


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("size", "1920X1080", (1920, 1080)),
        ("size", " 640 × 360 ", (640, 360)),
        ("size", "4K", (3840, 2160)),
        ("background", "#FFF", "#ffffff"),
        ("background", "White..#000", "#ffffff..#000000"),
        ("eye", "(0, 20, 300)", (0, 20, 300)),
        ("max_size", "2.5 MB", 2_500_000),
        ("look", "App", "app"),
        ("rotate", "90", 90),
    ],
)
def test_values_as_people_type_them(name, typed, value):
    assert getattr(Scene.of(**{name: typed}), name) == value


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"backgrond": "red"}, "did you mean 'background'"),
        ({"size": "9000x100"}, "8192"),
        ({"fps": 241}, "240"),
        ({"title": "a" * 501}, "500 characters"),
        ({"fps": "nan"}, "fps"),
        ({"fold": 10, "time": 1}, "only one"),
        ({"checkpoints": [{"time": 1, "fold": 0}, {"time": 1, "fold": 9}]}, "must increase"),
    ],
)
def test_a_bad_value_is_named(options, words):
    with pytest.raises(DuofoldError, match=words):
        Scene.of(**options)


@given(
    st.sampled_from(list(Scene.model_fields)),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12), st.lists, max_leaves=4
    ),
)
def test_any_value_is_either_taken_or_refused_in_one_line(name, value):
    try:
        scene = Scene.of(**{name: value})
    except DuofoldError as error:
        assert "\n" not in str(error)
    else:
        assert scene.but() == scene


@pytest.mark.parametrize(
    ("key", "ending"),
    [
        ("output", "give it as -o or to duofold.render"),
        ("no_blur", "to turn blur off, set it to false"),
        ("without_shadows", "to turn shadow off, set it to false"),
        ("unmute", "to turn mute off, set it to false"),
        ("no_fade", "unknown option 'no_fade'"),
        ("banana", "unknown option 'banana'"),
        ("Motion-Blurr", "did you mean 'motion_blur'?"),
    ],
)
def test_a_suggestion_is_near_and_right(key, ending):
    with pytest.raises(DuofoldError) as refusal:
        Scene.of(**{key: True})
    assert str(refusal.value).endswith(ending)
