"""How duofold tells its own files in a user's folder: a hidden list of the names and checksums that it wrote there."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

LEDGER = ".duofold-written"


def not_ours(folder: Path, files: list[Path]) -> list[Path]:
    """Those of `files` that duofold did not write into `folder`, or that have changed since it did."""
    entries = _entries(folder) if files else set()
    return [
        file for file in files if not entries or file.is_symlink() or not file.is_file() or _entry(file) not in entries
    ]


def record(folder: Path, files: Iterable[Path]) -> None:
    """Note that `files` are about to move into `folder`.

    The list is only ever added to, in one write, so runs that share a folder need no lock.
    """
    added = sorted(set(map(_entry, files)) - _entries(folder))
    with (folder / LEDGER).open("ab", buffering=0) as ledger:
        ledger.write(b"".join(entry + b"\n" for entry in added))


def _entries(folder: Path) -> set[bytes]:
    ledger = folder / LEDGER
    return set(ledger.read_bytes().splitlines()) if ledger.is_file() else set()


def _entry(file: Path) -> bytes:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return f"{digest}  {file.name!a}".encode()
