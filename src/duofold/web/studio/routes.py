"""What the studio's page may ask for. Every route names its file from a table or by an id; none takes a path."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from duofold.errors import DuofoldError
from duofold.media.scene_file import LARGEST_FILE
from duofold.model.device import FINISHES
from duofold.scene.options import OPTIONS, Option
from duofold.scene.scene import Scene
from duofold.scene.values import CANVASES
from duofold.web.player.page import player_script
from duofold.web.studio import preview, uploads
from duofold.web.studio.document import FORMATS, Document, ExportRequest, read_scene_file
from duofold.web.studio.exports import Exports, Job
from duofold.web.studio.uploads import Uploads

Model = TypeVar("Model", bound=BaseModel)
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Routes:
    """`first` is the document that the page opens with. `previewer` is the one thread that `live` runs on."""

    def __init__(
        self, held: Uploads, live: preview.Preview, previewer: Executor, exports: Exports, first: Document
    ) -> None:
        self._uploads, self._preview, self._previewer = held, live, previewer
        self._exports, self._first = exports, first
        self._assets = {file.name: file.read_bytes() for file in (files("duofold.web.studio") / "static").iterdir()}
        self._assets["duo-fold.js"] = player_script().encode()

    def app(self) -> Starlette:
        posts = {"uploads": self.upload, "preview": self.preview, "command": self.command, "exports": self.export}
        posts |= {"scene/save": self.save_scene, "scene/load": self.load_scene}
        routes = [
            *(Route(f"/api/{path}", handler, methods=["POST"]) for path, handler in posts.items()),
            Route("/api/start", self.start),
            Route("/api/uploads/{id}/thumbnail", self.thumbnail),
            Route("/api/exports/{id}", self.progress, methods=["GET", "DELETE"]),
            Route("/api/exports/{id}/file", self.download),
            Route("/", self.asset),
            Route("/{name}", self.asset),
        ]
        refused = (DuofoldError, HTTPException, ClientDisconnect)
        return Starlette(routes=routes, exception_handlers=dict.fromkeys(refused, self._refuse))

    async def asset(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._assets:
            raise HTTPException(404)
        return Response(self._assets[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    async def start(self, _: Request) -> Response:
        schemas = Scene.model_json_schema()["properties"]
        return JSONResponse(
            {
                "options": [_describe(option, schemas[option.name]) for option in OPTIONS],
                "canvases": CANVASES,
                "finishes": FINISHES,
                "formats": {name: format._asdict() for name, format in FORMATS.items()},
                "uploads": [upload.summary() for upload in self._uploads.all()],
                "largestUpload": uploads.LARGEST_UPLOAD,
                "document": self._first.model_dump(),
            }
        )

    async def upload(self, request: Request) -> Response:
        name = uploads.last_part(request.query_params.get("name", ""))
        path = self._uploads.place_for(name)
        try:
            try:
                with path.open("wb") as file:
                    async for chunk in _chunks(request, uploads.LARGEST_UPLOAD, name):
                        file.write(chunk)
            except OSError as error:
                raise DuofoldError(f"cannot keep {name}: {error.strerror}; free some temporary space") from None
            return JSONResponse((await run_in_threadpool(self._uploads.admit, path, name)).summary())
        except BaseException:
            shutil.rmtree(path.parent)
            raise

    async def thumbnail(self, request: Request) -> Response:
        return Response(self._uploads[request.path_params["id"]].thumbnail, media_type="image/jpeg")

    async def preview(self, request: Request) -> Response:
        wanted = await _parsed(request, preview.Request)
        answer = await asyncio.wrap_future(self._previewer.submit(self._preview.answer, wanted))
        return Response(answer, media_type="application/octet-stream")

    async def command(self, request: Request) -> Response:
        return JSONResponse((await _parsed(request, ExportRequest)).command(self._uploads))

    async def save_scene(self, request: Request) -> Response:
        document = await _parsed(request, Document)
        return JSONResponse(
            {"name": f"{document.stem(self._uploads)}.toml", "text": document.scene_file(self._uploads)}
        )

    async def load_scene(self, request: Request) -> Response:
        return JSONResponse(read_scene_file(await _body(request, "a scene file"), self._uploads))

    async def export(self, request: Request) -> Response:
        return self._status(self._exports.start(await _parsed(request, ExportRequest)))

    async def progress(self, request: Request) -> Response:
        job = self._job(request)
        if request.method == "DELETE":
            job.cancelling.set()
        return self._status(job)

    async def download(self, request: Request) -> Response:
        job = self._job(request)
        if job.state != "done":
            raise HTTPException(404, "that export has no file")
        return FileResponse(job.path, filename=job.name)

    def _job(self, request: Request) -> Job:
        job = self._exports.get(request.path_params["id"])
        if job is None:
            raise HTTPException(404, "the studio no longer has that export; export it again")
        return job

    def _status(self, job: Job) -> Response:
        return JSONResponse(job.summary() | {"notices": list(map(self._uploads.in_users_words, job.notices))})

    async def _refuse(self, request: Request, error: Exception) -> Response:
        status, reason = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
        # A browser logs any status of 400 as an error of the page's, so the page asks for refusals without one.
        answered = 200 if "x-refusal-in-body" in request.headers else status
        return JSONResponse({"error": self._uploads.in_users_words(reason)}, answered, {"X-Refused": str(status)})


def _describe(option: Option, schema: dict[str, Any]) -> dict[str, Any]:
    """The option, with its type and limits."""
    return option._asdict() | {"schema": schema.get("anyOf", [schema])[0]}


async def _chunks(request: Request, limit: int, what: str) -> AsyncIterator[bytes]:
    too_large = HTTPException(413, f"{what} is over the studio's limit of {limit / 10**6:,.0f} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk


async def _body(request: Request, what: str) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, LARGEST_FILE, what)])


async def _parsed(request: Request, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(await _body(request, "the scene"))
    except ValidationError as error:
        problem = error.errors()[0]
        raise DuofoldError(f"the request is malformed: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from None
