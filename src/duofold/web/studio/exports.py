"""The studio's exports. Each is one call of `duofold.render`, made in turn on one thread, which owns the GL driver."""

import logging
import secrets
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from duofold.api import render
from duofold.errors import DuofoldError
from duofold.scene.scene import Scene
from duofold.web.studio import notices
from duofold.web.studio.document import ExportRequest
from duofold.web.studio.uploads import Uploads

KEPT = 3  # finished exports on disk; the page downloads each at once


class _Cancelled(Exception):
    pass


@dataclass
class Job:
    id: str
    name: str
    path: Path
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    done: int = 0
    total: int = 0
    error: str = ""
    size: int = 0
    notices: list[str] = field(default_factory=list)
    cancelling: threading.Event = field(default_factory=threading.Event)

    def summary(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "name", "state", "done", "total", "error", "size")}

    def report(self, done: int, total: int) -> None:
        if self.cancelling.is_set():
            raise _Cancelled
        self.done, self.total = done, total


class Exports:
    def __init__(self, folder: Path, uploads: Uploads) -> None:
        self._folder, self._uploads = folder, uploads
        self._jobs: dict[str, Job] = {}
        self._worker = ThreadPoolExecutor(1, "duofold-export")

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancelling.set()
        self._worker.shutdown()

    def get(self, id: str) -> Job | None:
        return self._jobs.get(id)

    def start(self, request: ExportRequest) -> Job:
        scene, suffix = request.scene(self._uploads), request.kind().suffix or ".zip"
        for old in [job for job in self._jobs.values() if job.state != "running"][: -KEPT + 1]:
            shutil.rmtree(self._jobs.pop(old.id).path.parent, ignore_errors=True)
        id = secrets.token_hex(8)
        job = self._jobs[id] = Job(id, request.stem(self._uploads) + suffix, self._folder / id / f"export{suffix}")
        job.path.parent.mkdir()
        self._worker.submit(self._run, job, scene)
        return job

    def _run(self, job: Job, scene: Scene) -> None:
        try:
            job.report(0, 0)
            with notices.collecting(job.notices):
                _write(job, scene)
            job.report(job.total, job.total)
            job.size, job.state = job.path.stat().st_size, "done"
            return
        except _Cancelled:
            pass
        except DuofoldError as error:
            job.error = self._uploads.in_users_words(error).replace(str(job.path), job.name)
        except Exception as error:  # the page waits for an answer, whatever went wrong
            logging.getLogger("duofold").exception("the export failed")
            job.error = f"the export failed: {error!r}"
        shutil.rmtree(job.path.parent, ignore_errors=True)
        job.state = "failed" if job.error else "cancelled"


def _write(job: Job, scene: Scene) -> None:
    if job.path.suffix != ".zip":
        render(output=job.path, scene=scene, progress=job.report)
        return
    folder = job.path.with_suffix("")
    render(output=folder, scene=scene, progress=job.report)
    with zipfile.ZipFile(job.path, "w") as archive:
        for frame in sorted(folder.glob("*.png")):
            archive.write(frame, frame.name)
            frame.unlink()
