"""Checks on an input file before it is decoded, and the errors for one that is unusable."""

from pathlib import Path

from duofold.errors import DuofoldError

MAX_PIXELS = 100_000_000


def read_start(path: Path, length: int = 64) -> bytes:
    """The first bytes of `path`, or a refusal that says why it has none."""
    try:
        if path.is_dir():
            raise DuofoldError(f"{path} is a folder; name a file in it")
        if not path.is_file():
            raise DuofoldError(f"{path} is not a file" if path.exists() else f"{path} does not exist; check the name")
        with path.open("rb") as file:
            start = file.read(length)
    except OSError as error:
        raise DuofoldError(f"cannot read {path}: {error.strerror}") from None
    if not start:
        raise DuofoldError(f"{path} is empty; save or export it again")
    return start


def check_pixels(path: Path, size: tuple[int, int]) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise too_many_pixels(path)


def too_many_pixels(path: Path) -> DuofoldError:
    return DuofoldError(f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels; scale it down first")


def damaged(path: Path, detail: object) -> DuofoldError:
    return DuofoldError(f"{path} is truncated or damaged ({detail}); copy or export it again")
