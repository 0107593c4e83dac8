"""The folder in which the studio keeps its user's work: the documents, the files that they name, and the exports."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from duofold.errors import DuofoldError
from duofold.media.inputs.files import read_start
from duofold.web.studio import drops
from duofold.web.studio.document import Document, Link
from duofold.web.studio.edits import Target, with_options
from duofold.web.studio.example import example_document
from duofold.web.studio.exports import Exports
from duofold.web.studio.history import History
from duofold.web.studio.tables import parsed
from duofold.web.studio.uploads import Upload, Uploads, last_part

MARKER = "studio.sqlite"


def default_folder() -> Path:
    return user_data_path("duofold", appauthor=False) / "studio"


class Workspace:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if not (folder / MARKER).exists() and any(folder.glob("[!.]*")):  # unused uploads are removed from it
                raise DuofoldError(
                    f"{folder} holds other files; give the studio an empty folder, or leave out --folder"
                )
            self.history = History(folder / MARKER)
            self.uploads = Uploads(folder / "uploads")
            self.exports = Exports(folder / "exports", self.uploads)
        except OSError as error:
            raise DuofoldError(
                f"cannot keep work in {folder}: {error.strerror}; choose another with --folder"
            ) from None

    def close(self) -> None:
        self.exports.close()
        self._remove_unused()

    def current(self) -> str:
        """The document that a new tab opens."""
        recent = self.history.recent()
        return recent[0].id if recent else self.history.create(Document())

    def begin(self, picture: str | os.PathLike[str] | None, options: dict[str, Any]) -> None:
        """Make current the document that was begun with `picture`, or a new one, and set `options` in it."""
        id = self.current() if picture is None else self._begun_with(os.fspath(picture))
        document = before = self.history[id].document
        for name, value in options.items():
            if isinstance(parsed(name, value), Path):
                document = drops.with_file(document, name, self._copy(value), Target(), value)
            else:
                document = document.but(with_options(document.table, {name: value}, Target()))
        if document != before:
            document.scene(self.uploads, without_missing=True)
            self.history.record(id, document.pruned())
        self.history.touch(id)

    def create(self, *, example: bool) -> str:
        return self.history.create(example_document(self.uploads) if example else Document())

    def remove(self, id: str) -> None:
        self.history.remove(id)
        self._remove_unused()

    def recent(self) -> list[dict[str, Any]]:
        """The documents that hold any work, the last used first."""
        summaries = []
        for id, document, revision, used, *_ in self.history.recent():
            if not (revision or document.table):
                continue
            picture, shots = document.first_picture(), len(document.table.get("shots", ()))
            upload = document.files[picture].upload if picture in document.files else None
            name = document.first("title") or (last_part(picture) if picture else "Lock screen")
            summaries.append({"id": id, "name": name, "picture": upload, "shots": shots, "used": used})
        return summaries

    def _begun_with(self, path: str) -> str:
        """The file is read again, since it may have been redrawn."""
        upload, origin = self._copy(path), _text(os.path.abspath(path))  # noqa: PTH100
        fresh = Link(upload=upload.id, path=_text(path), origin=origin)
        if stored := self.history.begun_with(origin):
            files = {name: fresh if link.origin == origin else link for name, link in stored.document.files.items()}
            if files != stored.document.files:
                self.history.record(stored.id, stored.document.but(links=files))
            return stored.id
        if not upload.size:
            raise DuofoldError(f"{path} is not a picture or a recording; open a scene file from the studio's page")
        document = drops.with_file(Document(), "picture", upload, Target())
        return self.history.create(document.but(links=dict.fromkeys(document.files, fresh)), origin)

    def _copy(self, path: str) -> Upload:
        read_start(Path(path), 1)  # which says why a file cannot be read
        with Path(path).open("rb") as file:
            return self.uploads.add(file, _text(path))

    def _remove_unused(self) -> None:
        self.uploads.remove_unused(self.history.uploads_in_use() | self.exports.uploads_in_use())


def _text(path: str) -> str:
    """A name may hold bytes that are not text."""
    return path.encode(errors="replace").decode()
