"""What a text's characters tell about it: its grapheme clusters, its direction and its language."""

import unicodedata

import regex

# Han characters alone do not name their language, but each language's legacy encoding holds only the ones that it uses.
_HAN_ENCODINGS = {"zh-Hans": "gb2312", "zh-Hant": "big5", "ja": "shift_jis"}


def paragraphs(text: str) -> list[str]:
    """The lines as typed, with accents composed and runs of spaces collapsed. Blank lines at the ends are dropped."""
    lines = unicodedata.normalize("NFC", text).strip().splitlines()
    return [regex.sub(r"[ \t]+", " ", line).strip(" ") for line in lines]


def clusters(text: str) -> list[str]:
    """What a reader takes for single characters: a letter with its marks, a flag, an emoji sequence."""
    return regex.findall(r"\X", text)


def visible(cluster: str) -> str:
    """The characters that need a glyph. The shaper deals with joiners, selectors and spaces by itself."""
    return regex.sub(r"[\p{Default_Ignorable_Code_Point}\p{Zs}]", "", cluster)


def is_emoji(cluster: str) -> bool:
    return "\ufe0e" not in cluster and bool(regex.search(r"\p{Emoji_Presentation}|\p{Emoji}\ufe0f", cluster))


def is_alphabetic(text: str) -> bool:
    """Whether all letters are Latin, Greek or Cyrillic, which can be tracked and set with tight leading."""
    return not regex.search(r"[^\P{L}\p{Latin}\p{Greek}\p{Cyrillic}]", text)


def is_right_to_left(text: str) -> bool:
    """Whether the first letter is written from right to left, or most words are: a brand name often comes first."""
    words = [word[0] for word in regex.findall(r"\p{L}[\p{L}\p{M}]*", text)]
    leftward = [unicodedata.bidirectional(letter) in ("R", "AL") for letter in words]
    return bool(leftward) and (leftward[0] or 2 * sum(leftward) > len(leftward))


def han_language(text: str) -> str:
    """The BCP 47 tag of the language whose forms Han characters should take; empty for text with no CJK letters."""
    if regex.search(r"[\p{Hiragana}\p{Katakana}]", text):
        return "ja"
    if regex.search(r"\p{Hangul}", text):
        return "ko"
    han = "".join(regex.findall(r"\p{Han}", text))
    return max(_HAN_ENCODINGS, key=lambda tag: len(han.encode(_HAN_ENCODINGS[tag], "ignore"))) if han else ""
