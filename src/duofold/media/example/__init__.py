"""Ridgeline, an imaginary hiking app whose screenshots and recording are drawn here, for the example film."""

from collections.abc import Sequence
from pathlib import Path

lazy from duofold.media.example import files

__all__ = ["ELEVATION_CARD", "LANGUAGES", "write_app"]

LANGUAGES = ("en", "ja", "ar")
ELEVATION_CARD = (675, 1347, 1503, 600)  # x, y, width and height in every language's home.png


def write_app(folder: Path, languages: Sequence[str] = LANGUAGES) -> None:
    """Write `icon.svg` in `folder`, and `home.png`, `cover.png`, `stats.png` and `stats.mp4` in one for each language.

    Files of those names are replaced. Raises DuofoldError if the system has no font for a language.
    """
    files.write(folder, languages)
