"""Where an output goes. It appears whole or not at all, and replaces only what the user named or duofold wrote.

Making a target checks it, so make it before the work starts. Then write at the path that `staged` yields.
"""

import errno
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from tempfile import gettempdir
from typing import BinaryIO
from uuid import uuid4

from duofold.errors import DuofoldError
from duofold.media.outputs import ledger

PathLike = str | os.PathLike[str]
STREAM = Path("<stream>")


def output_path(name: PathLike) -> Path:
    """`name` as a path, unless it is what an unset shell variable or a wish for a pipe leaves. Pass it as typed."""
    if not isinstance(name, str | os.PathLike):
        raise DuofoldError(f"this output is named by its path, and a {type(name).__name__} is not one")
    text = os.fspath(name)
    if not text.strip():
        raise DuofoldError("the output's name is empty; give a file or a folder, or . for this folder")
    if text == "-":
        raise DuofoldError("cannot write to standard output; give a file or a folder")
    if re.search(r"(^|[/\\])\.\w{3,4}$", text) and not os.path.isdir(text):  # noqa: PTH112 (raises for no name)
        raise DuofoldError(f"{text} is an extension with no name before it; give one, or end a folder's name with /")
    return Path(text)


class Target(ABC):
    """`inputs` are the files that the work reads, which are never replaced under any name or link."""

    def __init__(self, name: PathLike, inputs: Iterable[Path] = ()) -> None:
        self.path = output_path(name)
        self._inputs = list(inputs)
        with self._scratch() as scratch:
            self._temporary(scratch).touch()  # the file system may not allow the name
            self._check()

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """A temporary path to write at, in a folder of its own. If the block ends well, it moves into place."""
        with self._scratch() as scratch:
            temporary = self._temporary(scratch)
            yield temporary
            self._check()  # again, as a file may have appeared meanwhile
            self._folder.mkdir(parents=True, exist_ok=True)
            self._commit(temporary)

    @property
    def _folder(self) -> Path:
        return self.path.parent

    def _temporary(self, scratch: Path) -> Path:
        return scratch / self.path.name

    @abstractmethod
    def _check(self) -> None: ...

    @abstractmethod
    def _commit(self, temporary: Path) -> None: ...

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """A new folder on the target's file system, so that a move is one step. Disk errors become `DuofoldError`s."""
        scratch = None
        try:
            folders = [self._folder, *self._folder.absolute().parents]
            if not (home := next(filter(Path.exists, folders), None)):
                raise DuofoldError(f"there is no drive {folders[-1]}; choose another output")
            if not home.is_dir():
                raise DuofoldError(f"{home} exists and is not a folder; choose another output")
            scratch = home / f".duofold-{uuid4().hex}"
            scratch.mkdir(0o700 if os.name == "posix" else 0o777)  # on Windows, its files would stay private
            yield scratch
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                cause = "the disk is full; free some space, or write somewhere else"
            else:
                cause = f"{(error.strerror or str(error)).lower()}; choose another output"
            raise DuofoldError(f"cannot write {self.path}: {cause}") from None
        finally:
            if scratch:
                shutil.rmtree(scratch, ignore_errors=True)

    def _check_replaceable(self, file: Path) -> None:
        if not file.exists():
            return
        if any(source.exists() and file.samefile(source) for source in self._inputs):
            raise DuofoldError(f"{file} is an input, and would be overwritten; choose another output")
        if not file.is_file():
            wrong = "a folder" if file.is_dir() else "not a regular file"
            raise DuofoldError(f"{file} exists and is {wrong}; choose another output")
        if not os.access(file, os.W_OK):
            raise DuofoldError(f"{file} is read-only; choose another output")

    def _check_ours(self, files: list[Path]) -> None:
        for file in files:
            self._check_replaceable(file)
        if strangers := ledger.not_ours(self._folder, files):
            more = f" (and {len(strangers) - 1} more)" * (len(strangers) > 1)
            raise DuofoldError(
                f"{strangers[0]}{more} would be lost: duofold did not write it, or it has changed since; "
                "move it away, or choose another output"
            )


class NamedFile(Target):
    """A file whose name the user gave. It replaces what is there, through a symbolic link too."""

    @property
    def _folder(self) -> Path:
        return Path(os.path.realpath(self.path)).parent

    def _check(self) -> None:
        self._check_replaceable(self.path)

    def _commit(self, temporary: Path) -> None:
        _keep_permissions(self.path, temporary)
        temporary.replace(os.path.realpath(self.path))


class DerivedFile(Target):
    """A file whose name duofold chose, such as one film of a batch. It replaces only duofold's own."""

    def _check(self) -> None:
        self._check_ours([self.path] if os.path.lexists(self.path) else [])

    def _commit(self, temporary: Path) -> None:
        ledger.record(self._folder, [temporary])
        _keep_permissions(self.path, temporary)
        temporary.replace(self.path)


class LastOfSeries(DerivedFile):
    """The last of `name-1.png`, `name-2.png` and so on. It removes those of duofold's own that a longer series left."""

    def _commit(self, temporary: Path) -> None:
        super()._commit(temporary)
        stem, _, last = self.path.stem.rpartition("-")
        for file in takewhile(Path.exists, (self.path.with_stem(f"{stem}-{n}") for n in count(int(last) + 1))):
            with suppress(DuofoldError):
                self._check_ours([file])
                file.unlink()


class NewFile(Target):
    """A file that replaces nothing. Once it is written, `path` has the number that made it unique: `name-2.mp4`."""

    def _check(self) -> None:
        pass

    def _commit(self, temporary: Path) -> None:
        first = self.path
        for number in count(2):
            with suppress(FileExistsError):
                self.path.touch(exist_ok=False)  # atomic, so two runs cannot take one name
                break
            self.path = first.with_stem(f"{first.stem}-{number}")
        temporary.replace(self.path)


class Stream(Target):
    """An open binary file, such as a `BytesIO`. It gets nothing until the output is whole, and need not be seekable."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        super().__init__(STREAM)

    @property
    def _folder(self) -> Path:
        return Path(gettempdir())

    def _temporary(self, scratch: Path) -> Path:
        return scratch / "output"

    def _check(self) -> None:
        try:
            self._stream.write(b"")
        except TypeError, ValueError:
            raise DuofoldError('the output must be open for writing bytes, as with "wb"') from None

    def _commit(self, temporary: Path) -> None:
        with temporary.open("rb") as file:
            shutil.copyfileobj(file, self._stream)


class Folder(Target):
    """Files in a folder that the user gave. `staged` yields an empty one of its name, to be filled with files alone.

    `names` is a regular expression for every name that the command may write. Files of such names are replaced, or
    removed if they are left from a longer run, so all of them must be duofold's own. No other file is touched.
    """

    def __init__(self, name: PathLike, names: str, inputs: Iterable[Path] = ()) -> None:
        self._names = re.compile(names)
        super().__init__(name, inputs)

    @property
    def _folder(self) -> Path:
        return self.path

    def _temporary(self, scratch: Path) -> Path:
        (folder := scratch / "new" / (self.path.resolve().name or "root")).mkdir(parents=True)
        return folder

    def _present(self) -> list[Path]:
        """Where the file system ignores case, `Index.html` is in the way of `index.html`."""
        names = {name for file in self.path.glob("*") for name in (file.name, file.name.lower())}
        return sorted(filter(os.path.lexists, (self.path / name for name in filter(self._names.fullmatch, names))))

    def _check(self) -> None:
        self._check_ours(self._present())

    def _commit(self, temporary: Path) -> None:
        """Old files are set aside rather than removed, so that they can go back if a move fails or is interrupted."""
        new = sorted(temporary.iterdir())
        assert all(self._names.fullmatch(file.name) for file in new), "a file's name is missing from `names`"
        ledger.record(self.path, new)
        for file in new:
            _keep_permissions(self.path / file.name, file)
        (aside := temporary.parent.with_name("old")).mkdir()
        moves = [(file, aside / file.name) for file in self._present()] + [(f, self.path / f.name) for f in new]
        try:
            for source, destination in moves:
                source.replace(destination)
        except BaseException:
            for source, destination in reversed(moves):
                if not source.exists() and destination.exists():
                    destination.replace(source)
            raise


def _keep_permissions(old: Path, new: Path) -> None:
    if not old.exists():
        return
    with suppress(PermissionError):  # only root may give a file away, and some file systems have no modes
        shutil.copymode(old, new)
        if hasattr(os, "chown"):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
