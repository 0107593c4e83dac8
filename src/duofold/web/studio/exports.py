"""The studio's exports, made in turn on one thread, which owns the GL driver.

Each has a folder with its record, so that it outlasts the page, and starts again if the studio was stopped under it.
"""

import logging
import secrets
import shutil
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from duofold.api import render
from duofold.errors import DuofoldError
from duofold.export.results import Batch
from duofold.export.source import Progress
from duofold.web.studio import notices
from duofold.web.studio.document import Document
from duofold.web.studio.export_request import ExportRequest
from duofold.web.studio.uploads import Uploads

KEPT = 5  # of the exports that have ended, besides those whose files were never downloaded
MOST_CRASHES = 2  # an export that takes the studio down must not do so at every start
_RECORD = "export.json"


class _Interrupted(Exception):
    pass


class Export(BaseModel):
    """`document` is as it was when the export was asked for. `done` and `total` count frames, and `size` bytes."""

    id: str
    name: str
    document: Document
    request: ExportRequest
    asked: float
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    done: int = 0
    total: int = 0
    size: int = 0
    error: str = ""
    notices: list[str] = []
    downloaded: bool = False
    crashes: int = 0

    def summary(self) -> dict[str, Any]:
        return self.model_dump(exclude={"document", "request", "crashes"})


class Exports:
    """Takes over the exports in `folder`, except those that another studio has."""

    def __init__(self, folder: Path, uploads: Uploads) -> None:
        self._folder, self._uploads = folder, uploads
        self._exports: dict[str, Export] = {}
        self._locks: dict[str, FileLock] = {}
        self._saving = threading.RLock()
        self._closing = False
        self._worker = ThreadPoolExecutor(1, "duofold-export")
        folder.mkdir(exist_ok=True)
        for export in self._recorded():
            with suppress(Timeout):
                self._take(export)

    def close(self) -> None:
        self._closing = True
        self._worker.shutdown(cancel_futures=True)
        for lock in self._locks.values():
            lock.release()

    def all(self) -> list[Export]:
        """The oldest first."""
        return list(self._exports.values())

    def get(self, id: str) -> Export | None:
        return self._exports.get(id)

    def path(self, export: Export) -> Path:
        return self._folder / export.id / f"export{Path(export.name).suffix}"

    def uploads_in_use(self) -> set[str]:
        running = [export for export in self._recorded() if export.state == "running"]
        return {link.upload for export in running for link in export.document.files.values()}

    def start(self, document: Document, request: ExportRequest) -> Export:
        request.scene(document, self._uploads)  # refuses at once if a file is missing
        ended = [old for old in self.all() if old.downloaded or old.state in ("failed", "cancelled")]
        for old in ended[: -KEPT + 1]:
            self.remove(old)
        name = request.stem(document) + (".zip" if request.fills_folder else request.kind.suffix)
        export = Export(id=secrets.token_hex(8), name=name, document=document, request=request, asked=time.time())
        try:
            (self._folder / export.id).mkdir()
            self._take(export)
        except OSError as error:
            raise DuofoldError(f"cannot keep the export in {self._folder}: {error.strerror}") from None
        return export

    def update(self, export: Export, **changes: Any) -> None:
        """An export stays in the state in which it first ended."""
        with self._saving:
            if "state" in changes and export.state != "running":
                return
            for name, value in changes.items():
                setattr(export, name, value)
            temporary = self._folder / export.id / f"{_RECORD}.new"
            temporary.write_text(export.model_dump_json(), encoding="utf-8")
            temporary.replace(temporary.with_name(_RECORD))

    def remove(self, export: Export) -> None:
        del self._exports[export.id]
        self._locks.pop(export.id).release()
        shutil.rmtree(self._folder / export.id, ignore_errors=True)

    def _recorded(self) -> list[Export]:
        found = []
        for record in self._folder.glob(f"*/{_RECORD}"):
            with suppress(OSError, ValidationError):
                found.append(Export.model_validate_json(record.read_bytes()))
        return sorted(found, key=lambda export: export.asked)

    def _take(self, export: Export) -> None:
        lock = FileLock(self._folder / export.id / "lock", thread_local=False)
        lock.acquire(blocking=False)
        self._locks[export.id], self._exports[export.id] = lock, export
        if export.crashes >= MOST_CRASHES:
            self.update(export, state="failed", error="the studio kept stopping during this export; try a smaller one")
        elif export.state == "running":
            self.update(export, done=0, total=0)
            self._worker.submit(self._run, export)

    def _run(self, export: Export) -> None:
        def report(done: int, total: int) -> None:
            if self._closing or export.state != "running":
                raise _Interrupted
            export.done, export.total = done, total

        work = self._folder / export.id / "work"
        ending: dict[str, Any] = {}
        try:
            report(0, 0)
            self.update(export, crashes=export.crashes + 1)  # until it is seen to end
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            with notices.collecting(export.notices):
                written = self._render(export, work, report)
            report(export.total, export.total)
            ending = {"state": "done", "size": written.replace(self.path(export)).stat().st_size}
        except _Interrupted:
            pass
        except (DuofoldError, OSError) as error:
            ending = {"state": "failed", "error": str(error).replace(str(work / self.path(export).name), export.name)}
        except Exception as error:  # the page waits for an answer, whatever went wrong
            logging.getLogger("duofold").exception("the export failed")
            ending = {"state": "failed", "error": f"the export failed: {error!r}"}
        shutil.rmtree(work, ignore_errors=True)
        with suppress(OSError):  # the page is told even if the disk is full
            self.update(export, **ending, crashes=0)

    def _render(self, export: Export, work: Path, report: Progress) -> Path:
        document, request = export.document, export.request
        scene, path = request.scene(document, self._uploads), work / self.path(export).name
        if not request.fills_folder:
            render(output=path, scene=scene, progress=report)
            return path
        folder = work / request.stem(document)
        result = render(output=f"{folder}/", scene=scene, format=request.kind.name, progress=report)
        if isinstance(result, Batch) and result.failures:
            if not result.films:
                raise DuofoldError(result.failures[0].error)
            export.notices += [failure.error for failure in result.failures]
        with zipfile.ZipFile(path, "w") as archive:
            for file in sorted(folder.rglob("[!.]*")):
                archive.write(file, file.relative_to(folder))
        return path
