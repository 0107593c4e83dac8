"""Where a paragraph's lines break: as few lines as fit, of about equal length, and by preference after punctuation."""

import math
from collections.abc import Callable
from functools import cache
from itertools import accumulate

import regex
lazy import budoux

from duofold.media.text import scripts

# Costs are in units of the square of the mean line's width.
_MID_PHRASE_COST = 0.3  # of a break that does not follow punctuation
_WIDOW_COST = 0.5  # of a last line with one short word

# After a space, a dash inside a word, a zero-width space, or a Tibetan syllable; never before closing punctuation.
_BREAK = regex.compile(r"(?:(?<=[ \u3000\u200b\u0f0b])|(?<=\w\w[-–—/])(?=\p{L}))(?![ !?:;»]+(?: |$))(?<!« )")
_PHRASE_END = regex.compile(r"[\p{Terminal_Punctuation}—…]\s*$")


def words(paragraph: str, language: str) -> list[str]:
    """The pieces that a line may break between, each with its trailing space. They join to make `paragraph`."""
    return [phrase for piece in _BREAK.split(paragraph) if piece for phrase in _phrases(piece, language)]


def break_lines(pieces: list[str], width_of: Callable[[str], float], max_width: float) -> list[str]:
    """`pieces` joined into lines. Only a piece that is wider than `max_width` by itself makes a line that is."""
    space = width_of("n n") - width_of("nn")
    gaps = [space * piece.endswith(" ") for piece in pieces]
    edges = [0.0, *accumulate(width_of(piece.strip(" ")) + gap for piece, gap in zip(pieces, gaps, strict=True))]
    total = edges[-1]
    mean = total / math.ceil(total / max_width) if total > 0 else 1.0

    # best[end] sets pieces[:end]: its count of lines, its cost, and where its last line starts.
    best = [(0, 0.0, 0)]
    for end in range(1, len(pieces) + 1):
        is_last = end == len(pieces)
        break_cost = 0.0 if is_last or _PHRASE_END.search(pieces[end - 1]) else _MID_PHRASE_COST
        options: list[tuple[int, float, int]] = []
        for start in reversed(range(end)):
            width = edges[end] - edges[start] - gaps[end - 1]
            if options and width > max_width:
                break
            is_widow = is_last and start == end - 1 and width < 0.7 * mean
            cost = (width / mean) ** 2 + break_cost + _WIDOW_COST * is_widow
            options.append((best[start][0] + 1, best[start][1] + cost, start))
        best.append(min(options))

    lines, end = [], len(pieces)
    while end:
        start = best[end][2]
        lines.append("".join(pieces[start:end]).strip(" \u3000"))
        end = start
    return lines[::-1] or [""]


def _phrases(piece: str, language: str) -> list[str]:
    """Japanese, Chinese and Thai have no spaces between words, so BudouX's models find the boundaries."""
    if regex.search(r"\p{Thai}", piece):
        language = "th"
    elif language == "ko" or not scripts.han_language(piece):
        return [piece]
    starts = set(accumulate(map(len, _parser(language)(piece))))
    phrases, position = [""], 0
    for cluster in scripts.clusters(piece):
        if position in starts and not regex.match(r"[\s\p{Terminal_Punctuation}\p{Pe}\p{Pf}]", cluster):
            phrases.append("")
        phrases[-1] += cluster
        position += len(cluster)
    return phrases


@cache
def _parser(language: str) -> Callable[[str], list[str]]:
    load = {
        "ja": budoux.load_default_japanese_parser,
        "zh-Hans": budoux.load_default_simplified_chinese_parser,
        "zh-Hant": budoux.load_default_traditional_chinese_parser,
        "th": budoux.load_default_thai_parser,
    }[language]
    return load().parse
