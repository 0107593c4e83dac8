"""The typeface that the user chose, and the system's fallbacks for the characters that it lacks."""

import difflib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from duofold.errors import DuofoldError
from duofold.media.inputs.files import read_start
from duofold.media.text import scripts
from duofold.media.text.engine import file_fonts, skia, system_fonts

Weight = Literal[500, 600]
MEDIUM: Weight = 500
SEMIBOLD: Weight = 600

INTER = {
    MEDIUM: Path(__file__).with_name("fonts") / "InterDisplay-Medium.otf",
    SEMIBOLD: Path(__file__).with_name("fonts") / "InterDisplay-SemiBold.otf",
}
_FONT_SUFFIXES = (".otf", ".ttf", ".ttc", ".otc", ".woff", ".woff2")
_EMOJI_FAMILIES = ("Apple Color Emoji", "Segoe UI Emoji", "Noto Color Emoji")
_WEIGHT_AXIS = int.from_bytes(b"wght")


def chosen(font: str | Path | None, weight: Weight) -> skia.Typeface:
    """The face of a font file or an installed family that is nearest to `weight`."""
    if not font or (isinstance(font, str) and font.casefold() == "inter"):
        return _inter(weight)
    if isinstance(font, Path) or font.lower().endswith(_FONT_SUFFIXES):
        return _at_weight(_from_file(Path(font)), weight)
    families = _families()
    if font.casefold() not in families:
        similar = difflib.get_close_matches(font.casefold(), families, 1)
        guess = f"did you mean {families[similar[0]]!r}? Otherwise " if similar else ""
        raise DuofoldError(f"no font named {font!r} is installed; {guess}give the path of a .ttf or .otf file")
    return _at_weight(system_fonts().matchFamilyStyle(families[font.casefold()], _style(weight)), weight)


def covers(face: skia.Typeface, cluster: str) -> bool:
    return all(face.unicharToGlyph(ord(character)) for character in scripts.visible(cluster))


@lru_cache(4096)
def emoji_face(cluster: str) -> skia.Typeface | None:
    installed = (name for name in _EMOJI_FAMILIES if name.casefold() in _families())
    faces = (system_fonts().matchFamilyStyle(name, skia.FontStyle()) for name in installed)
    return next((face for face in faces if covers(face, cluster)), None)


@lru_cache(4096)
def fallback(cluster: str, weight: Weight, language: str) -> skia.Typeface | None:
    """A face with every character of `cluster`, in the regional forms of `language`; None if there is none."""
    if covers(_inter(weight), cluster):
        return _inter(weight)
    for character in scripts.visible(cluster):
        # Left to itself, fontconfig prefers DejaVu's Arabic and Hebrew to Noto's, which suit Inter better.
        # A letter's Unicode name starts with its script's.
        noto = f"Noto Sans {unicodedata.name(character, '').partition(' ')[0]}".casefold()
        family = _families().get(noto, "sans-serif")
        locales = [{"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}.get(language, language)] if language else []
        face = system_fonts().matchFamilyStyleCharacter(family, _style(weight), locales, ord(character))
        # macOS answers for any character with LastResort, a font of boxes.
        if face is not None and "LastResort" not in face.getFamilyName() and covers(face, cluster):
            return face
    return None


def missing(cluster: str, role: str) -> DuofoldError:
    """The refusal of a cluster that has no fallback."""
    characters = scripts.visible(cluster)
    character = next((each for each in characters if fallback(each, MEDIUM, "") is None), characters[-1])
    name = unicodedata.name(character, "")
    described = f"U+{ord(character):04X} {name}".strip()
    if not name and not scripts.is_emoji(character):  # a control, private-use or unassigned code point
        return DuofoldError(f"the {role} has {described}, which no font here can draw; remove it")
    package = "color-emoji" if scripts.is_emoji(cluster) else "cjk" if scripts.han_language(cluster) else "core"
    return DuofoldError(
        f"the {role} has {cluster!r} ({described}), which no font here can draw; "
        f"install one that can, such as Noto (on Debian or Ubuntu, fonts-noto-{package})"
    )


@cache
def _inter(weight: Weight) -> skia.Typeface:
    return _from_file(INTER[weight])


@cache
def _families() -> dict[str, str]:
    """The installed families' names, by their case-folded forms."""
    names = map(system_fonts().getFamilyName, range(system_fonts().countFamilies()))
    return {name.casefold(): name for name in names}


def _style(weight: Weight) -> skia.FontStyle:
    return skia.FontStyle(weight, skia.FontStyle.kNormal_Width, skia.FontStyle.kUpright_Slant)


def _from_file(path: Path) -> skia.Typeface:
    read_start(path)
    face = file_fonts().makeFromData(skia.Data.MakeWithCopy(path.read_bytes()), 0)
    if face is None:
        raise DuofoldError(f"{path} is not a font that can be read; give a .ttf, .otf or .ttc file")
    return face


def _at_weight(face: skia.Typeface, weight: Weight) -> skia.Typeface:
    """A variable font's instance at `weight`. Any other font is returned as it is."""
    if int.from_bytes(b"fvar") not in face.getTableTags():
        return face
    position = skia.FontArguments.VariationPosition
    coordinates = position.Coordinates([position.Coordinate(_WEIGHT_AXIS, weight)])
    arguments = skia.FontArguments()
    arguments.setVariationDesignPosition(position(coordinates))
    return face.makeClone(arguments) or face
