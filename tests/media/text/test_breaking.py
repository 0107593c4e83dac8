import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duofold.media.text.breaking import break_lines, words
from duofold.media.text.scripts import han_language


def lines(text, width):
    return break_lines(words(text, han_language(text)), len, width)


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("Open up the trail.", 18, ["Open up the trail."]),
        ("Open up the trail.", 16, ["Open up", "the trail."]),
        ("Go far. See more of it.", 16, ["Go far.", "See more of it."]),
        ("Ouvrez grand les yeux !", 21, ["Ouvrez grand", "les yeux !"]),
        ("only 10\u00a0km", 8, ["only", "10\u00a0km"]),
        ("second-generation", 12, ["second-", "generation"]),
        ("山を、ひらこう。", 7, ["山を、", "ひらこう。"]),
        ("大きな画面で地図を見る", 8, ["大きな画面で", "地図を見る"]),
        ("산을 펼쳐보세요", 6, ["산을", "펼쳐보세요"]),
        ("ภาษาไทยง่าย", 8, ["ภาษาไทย", "ง่าย"]),
    ],
)
def test_lines_are_balanced_and_break_where_the_language_allows(text, width, expected):
    assert lines(text, width) == expected


@settings(derandomize=True)
@given(st.lists(st.text("ab", min_size=1, max_size=8), min_size=1, max_size=20), st.integers(8, 40))
def test_balancing_takes_no_more_lines_than_greedy_wrapping(pieces, width):
    text = " ".join(pieces)
    result = lines(text, width)
    assert " ".join(result) == text
    assert max(map(len, result)) <= width
    assert len(result) == len(textwrap.wrap(text, width))


@pytest.mark.parametrize(
    ("text", "language"),
    [("山を", "ja"), ("地図", "ja"), ("地图", "zh-Hans"), ("地圖", "zh-Hant"), ("山 지도", "ko"), ("map", "")],
)
def test_han_language(text, language):
    assert han_language(text) == language
