"""An output appears whole or not at all, and never in place of an input."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from duofold.errors import DuofoldError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def check_target(path: Path, inputs: Iterable[Path], *, folder: bool = False) -> None:
    """Refuse a `path` that cannot be written, or that is one of `inputs` under any name."""
    try:
        if path.exists():
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise DuofoldError(f"{path} is an input, and would be overwritten; choose another output name")
            if not (path.is_dir() if folder else path.is_file()):
                wrong = "a folder" if path.is_dir() else "not a folder" if folder else "not a regular file"
                raise DuofoldError(f"{path} exists and is {wrong}; choose another output name")
            if not os.access(path, os.W_OK):
                raise DuofoldError(f"{path} is read-only; choose another output name")
        home = _home(path)
        if not home.is_dir():
            raise DuofoldError(f"the folder {path.parent} does not exist; create it, or choose another output")
        os.rmdir(_scratch(home))  # noqa: PTH106
    except OSError as error:
        raise _cannot_write(path, error) from None


@contextmanager
def staged(path: Path, *, replaces: re.Pattern[str] | None = None) -> Iterator[Path]:
    """A temporary path at which to make a file or a folder. It moves to `path` if the block ends well.

    A folder's files join those already in `path`, where only names that match `replaces` are removed.
    """
    scratch = None
    try:
        target = Path(os.path.realpath(path))
        scratch = _scratch(_home(path))
        draft = scratch / (target.name or "draft")
        yield draft
        if draft.is_dir() and target.is_dir():
            _merge(draft, target, replaces)
        else:
            draft.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


def _home(path: Path) -> Path:
    """Where a draft is on the same file system as its target, so that moving it is one step."""
    target = Path(os.path.realpath(path))
    return target if target.is_dir() else target.parent


def _scratch(home: Path) -> Path:
    return Path(tempfile.mkdtemp(prefix=".duofold-", dir=home))


def _merge(draft: Path, target: Path, replaces: re.Pattern[str] | None) -> None:
    """Old files are set aside rather than removed, so that they can go back if a move fails or is interrupted."""
    aside = _scratch(draft.parent)
    fresh = {file.name for file in draft.iterdir()}
    old = [
        file
        for file in target.iterdir()
        if not file.is_dir() and (file.name in fresh or (replaces and replaces.fullmatch(file.name)))
    ]
    moves = [(file, aside / file.name) for file in old] + [(draft / name, target / name) for name in sorted(fresh)]
    try:
        for source, destination in moves:
            source.replace(destination)
    except BaseException:
        for source, destination in reversed(moves):
            if not source.exists() and destination.exists():
                destination.replace(source)
        raise


def _cannot_write(path: Path, error: OSError) -> DuofoldError:
    if error.errno in _NO_ROOM:
        return DuofoldError(f"cannot write {path}: the disk is full; free some space, or write somewhere else")
    return DuofoldError(f"cannot write {path}: {(error.strerror or str(error)).lower()}; choose another output")
