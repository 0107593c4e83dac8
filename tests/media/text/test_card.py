import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from duofold import DuofoldError
from duofold.media.text import Card, set_card
from duofold.media.text.typefaces import INTER, MEDIUM

SOMEWHERE = "canvas=(99, 99), box=(0, 0, 99, 99)"
CANVAS, BOX, BLACK = (960, 540), (60, 40, 400, 460), (0, 0, 0)


def layers(card, *, canvas=CANVAS, box=BOX, background=BLACK, **options):
    return {layer.name: layer for layer in set_card(card, canvas=canvas, box=box, background=background, **options)}


def title(text, **options):
    return layers(Card(text), **options)["title"]


def edges(layer):
    return np.array([layer.x, layer.y, layer.x + layer.pixels.shape[1], layer.y + layer.pixels.shape[0]])


def shapes(layer):
    """The slices of each connected shape, from left to right."""
    return sorted(ndimage.find_objects(ndimage.label(layer.pixels[..., 3] > 127)[0]), key=lambda s: s[1].start)


def count_lines(layer):
    return ndimage.label(layer.pixels[..., 3].any(axis=1))[1]


def solid_colour(layer):
    return tuple(layer.pixels[layer.pixels[..., 3] == 255].mean(axis=0)[:3].round())


@pytest.fixture
def logo(tmp_path):
    Image.new("RGB", (40, 40), "red").save(tmp_path / "logo.png")
    return tmp_path / "logo.png"


def test_the_parts_are_tight_premultiplied_and_stacked_about_the_middle(logo):
    parts = layers(Card("Open up", "Available now", logo))
    assert list(parts) == ["logo", "title", "subtitle"]
    for layer in parts.values():
        alpha = layer.pixels[..., 3]
        assert all(edge.any() for edge in (alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]))
        assert (layer.pixels[..., :3] <= alpha[..., None]).all()
    tops_and_bottoms = np.concatenate([edges(layer)[1::2] for layer in parts.values()])
    assert (np.diff(tops_and_bottoms) > 0).all()
    assert tops_and_bottoms[[0, -1]].mean() == pytest.approx(270, abs=1.5)
    assert parts["subtitle"].pixels[..., 3].max() < 200


@pytest.mark.parametrize("card", [Card(), Card(" \n", "\t"), Card("\u200b")])
def test_a_blank_card_has_no_layers(card):
    assert not layers(card)


@pytest.mark.parametrize(
    ("text", "align", "side"),
    [("Open", "start", 0), ("Open", "centre", 0.5), ("افتح", "start", 1), ("Duo פתוח כבר היום", "start", 1)],
)
def test_alignment(text, align, side, logo):
    for layer in layers(Card(text, text, logo), align=align).values():
        left, _, right, _ = edges(layer)
        assert left + side * (right - left) == pytest.approx(60 + side * 400, abs=1.5)


def test_a_latin_name_over_an_arabic_subtitle_aligns_right():
    assert edges(layers(Card("Duo", "افتح"))["title"])[2] == pytest.approx(460, abs=1.5)


def test_a_card_looks_alike_at_any_resolution(logo):
    card = Card("Open up the whole trail.", "Maps, routes and elevation, side by side.", logo)
    small, large = (layers(card, canvas=(640 * n, 360 * n), box=(40 * n, 30 * n, 250 * n, 300 * n)) for n in (1, 6))
    for name in small:
        assert edges(small[name]) == pytest.approx(edges(large[name]) / 6, abs=1.5)


WORDS = ["a", "Wide", "Ågjy", "W" * 40, "山を、", "ひらこう。", "افتح", "क्षितिज", "เปิดเส้นทาง", "🏔️", " ", " ", "\n"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=12), st.integers(1, 500), st.integers(1, 400), st.booleans())
def test_text_stays_in_its_box(words, width, height, transparent):
    card = Card("".join(words), "".join(words[::2]))
    for layer in layers(card, box=(7, 9, width, height), background=None if transparent else BLACK).values():
        assert (edges(layer) >= (7, 9, 7, 9)).all()
        assert (edges(layer) <= (7 + width, 9 + height) * 2).all()


@pytest.mark.parametrize("box", [(0, 0, 200, 500), (0, 0, 900, 60), (0, 0, 150, 150)])
@pytest.mark.parametrize("text", ["HOME " * 10, "HOME" * 10])
def test_shrinking_loses_no_letter(text, box):
    scaled = tuple(4 * length for length in box)
    assert len(shapes(title(text, canvas=(3840, 2160), box=scaled))) == 40


def test_typed_lines_are_kept_even_if_the_title_must_shrink():
    assert count_lines(title("ONE\nTWO")) == 2
    assert count_lines(title("ONE\r\nTWO THREE FOUR FIVE")) == 2


def test_arabic_letters_join():
    assert len(shapes(title("سلم"))) == 1
    assert len(shapes(title("س\u200cل\u200cم"))) == 3


def test_punctuation_ends_a_right_to_left_line_on_the_left():
    rows, columns = shapes(title("שלום."))[0]
    assert max(rows.stop - rows.start, columns.stop - columns.start) < 14


def test_the_devanagari_vowel_i_is_drawn_before_its_consonant():
    above_the_headline = title("कि").pixels[:5, :, 3].any(axis=0)
    assert np.flatnonzero(above_the_headline).mean() < len(above_the_headline) / 2


def test_emoji_have_colour_and_sequences_make_one_picture():
    apple = title("🍎").pixels
    red, green, blue, _ = apple.sum(axis=(0, 1))
    assert red > 2 * max(green, blue)
    for sequence in ("👩‍🚀", "🇯🇵", "👍🏽", "1️⃣"):
        assert title(sequence).pixels.shape[1] < 1.3 * apple.shape[1]


def test_han_takes_the_forms_of_the_language_beside_it():
    japanese, chinese = (layers(Card("直", beside))["title"].pixels[..., 3] for beside in ("です", "这里"))
    assert ndimage.label(japanese > 127)[1] != ndimage.label(chinese > 127)[1]


@pytest.mark.parametrize("letter", ["H", "口", "ه"])
@pytest.mark.parametrize(
    "blank", ["\u3000", "\u202f", "\u2003", "\u00a0", "\u200b", "\u2060", "\u200f", "\u00ad", "\ufeff"]
)
def test_spaces_and_invisible_characters_draw_no_box(letter, blank):
    assert len(shapes(title(f"{letter}{blank} {letter}"))) == 2


def test_text_is_not_markup():
    assert len(shapes(title("<b>H</b>"))) > 5


@pytest.mark.parametrize(
    ("background", "is_light"), [(BLACK, True), ((0, 110, 255), True), ((255, 210, 90), False), ((255,) * 3, False)]
)
def test_the_text_takes_the_colour_that_reads(background, is_light):
    assert (solid_colour(title("Open", background=background))[0] > 127) == is_light


def test_only_the_background_under_the_text_counts():
    picture = np.zeros((540, 960, 4), np.uint8)
    picture[220:320, :300] = 255
    assert solid_colour(title("Open", background=picture))[0] < 50


def test_a_given_colour_is_exact():
    assert solid_colour(title("Open", colour=(200, 30, 90))) == (200, 30, 90)


@pytest.mark.parametrize("background", [None, np.tile(np.uint8([[[0] * 3, [255] * 3]]), (540, 480, 1))])
def test_text_shows_on_both_black_and_white_when_it_may_meet_either(background):
    pixels = title("Open", background=background).pixels.astype(int)
    assert pixels[..., 0].max() > 100
    assert (pixels[..., 0] + 255 - pixels[..., 3]).min() < 155


def test_a_font_is_a_family_or_a_file():
    def weight(font):
        return layers(Card("Open", font=font))["title"].pixels[..., 3].sum()

    assert weight("inter") == weight(None) > weight(INTER[MEDIUM]) == weight(str(INTER[MEDIUM]))
    if sys.platform == "linux":
        assert weight("noto serif") != weight(None)


@pytest.mark.parametrize(
    ("card", "message"),
    [
        (Card("a", font="No Such Family"), "no font named 'No Such Family'"),
        (Card("a", font="gone.ttf"), "does not exist"),
        (Card("a\U0010fffd"), "title has U\\+10FFFD"),
        (Card("a", "b\0"), "subtitle has U\\+0000"),
        (Card("a\udcff"), "title has U\\+DCFF"),
    ],
)
def test_a_card_that_cannot_be_set_is_refused(card, message):
    with pytest.raises(DuofoldError, match=message):
        layers(card)


def test_a_file_that_is_no_font_is_refused(logo):
    with pytest.raises(DuofoldError, match="not a font"):
        layers(Card("a", font=logo))


@pytest.mark.skipif(sys.platform != "linux", reason="hides the system's fonts through fontconfig")
@pytest.mark.parametrize(
    ("text", "message"), [("山", r"U\+5C71.*noto-cjk"), ("س", r"U\+0633.*noto-core"), ("🎉", r"U\+1F389.*color-emoji")]
)
def test_with_no_fonts_installed_latin_works_and_other_scripts_name_their_package(tmp_path, text, message):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    code = f"from duofold.media.text import *; set_card(Card('Open', {text!a}), {SOMEWHERE})"
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment)
    assert re.search(f"the subtitle has .*{message}".encode(), result.stderr)


def test_skia_loads_on_first_use_and_says_nothing():
    code = "import sys; from duofold.media.text import *; assert 'skia' not in sys.modules; "
    code += f"set_card(Card('\\u5c71'), {SOMEWHERE})"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
