"""Checks on an input file before it is decoded, and the errors for one that is unusable."""

import re
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from duofold.errors import DuofoldError
from duofold.scene.in_memory import InMemory, Input

MAX_PIXELS = 100_000_000
# What a shell does to a capture that is redirected into a file, by the file's first bytes.
_SHELL_DAMAGE = {
    rb"[^\0-\x08]+?(\x89PNG\r|\xff\xd8\xff|\0\0\0.ftyp)": (
        "has text before the picture, such as the warning that adb prints on a phone with two displays; "
        "capture it again with `adb exec-out screencap -p -d DISPLAY_ID`, or remove the text"
    ),
    rb"\x89PNG(\r\r+\n|\n\x1a)": "is a PNG whose line endings were rewritten; use `adb exec-out`, not `adb shell`",
    rb"\xff\xfe.*P\0N\0G\0\r\0": "is a PNG that PowerShell's `>` saved as text; use `adb pull`, or redirect it in cmd",
}


def open_binary(source: Input) -> BinaryIO:
    if isinstance(source, Path):
        return source.open("rb")
    assert isinstance(source.content, bytes)
    return BytesIO(source.content)


def length_of(source: Input) -> int:
    with open_binary(source) as file:
        return file.seek(0, 2)


def read_start(source: Input, length: int = 64) -> bytes:
    """The first bytes of `source`, or a `DuofoldError` that says why it has none."""
    try:
        if not isinstance(source, InMemory) and not source.is_file():
            if source.is_dir():
                raise DuofoldError(f"{source} is a folder; name a file in it")
            raise DuofoldError(
                f"{source} " + ("is not a file" if source.exists() else "does not exist; check the name")
            )
        with open_binary(source) as file:
            start = file.read(length)
    except OSError as error:
        raise DuofoldError(f"cannot read {source}: {error.strerror}") from None
    if not start:
        raise DuofoldError(f"{source} is empty; save or export it again")
    return start


def check_pixels(source: Input, size: tuple[int, int]) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise too_many_pixels(source)


def too_many_pixels(source: Input) -> DuofoldError:
    return DuofoldError(f"{source} is over the limit of {MAX_PIXELS // 10**6} megapixels; scale it down first")


def damaged(source: Input, detail: object) -> DuofoldError:
    return DuofoldError(f"{source} is truncated or damaged ({detail}); copy or export it again")


def unrecognised(source: Input, otherwise: str) -> DuofoldError:
    """The error for a file in no known format: how a shell spoiled it if that shows, and `otherwise` if not."""
    start = read_start(source, 4096)
    causes = (cause for pattern, cause in _SHELL_DAMAGE.items() if re.match(pattern, start, re.DOTALL))
    return DuofoldError(f"{source} {next(causes, otherwise)}")
