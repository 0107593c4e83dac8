"""What the studio's page may ask for. Every route names its file from a table or by an id; none takes a path."""

import asyncio
import json
import shutil
import tempfile
from concurrent.futures import Executor
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, Field
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from duofold.errors import DuofoldError
from duofold.model.device import FINISHES
from duofold.scene.values import CANVASES
from duofold.web.player.page import player_script
from duofold.web.studio import editor, uploads
from duofold.web.studio.bodies import chunks, parsed, validated
from duofold.web.studio.controls import CONTROLS, SHOT_SECTIONS, name_controls
from duofold.web.studio.document import Document
from duofold.web.studio.export_request import OFFERED, ExportRequest
from duofold.web.studio.exports import Export
from duofold.web.studio.opening import MOST_FILES
from duofold.web.studio.saving import command_for, needs_archive, write_scene
from duofold.web.studio.videos import Videos
from duofold.web.studio.workspace import Workspace

LARGE_PICTURE_SIDE = 2048
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
    "otf": "font/otf",
}


class NewDocument(BaseModel):
    example: bool = False


class Frame(BaseModel):
    time: float = Field(0.0, ge=0, allow_inf_nan=False)


class Routes:
    """`previewer` is the one thread that `editing` runs on."""

    def __init__(self, workspace: Workspace, editing: editor.Editor, previewer: Executor, videos: Videos) -> None:
        self._workspace, self._editor, self._previewer = workspace, editing, previewer
        self._videos = videos
        self._history, self._uploads, self._exports = workspace.history, workspace.uploads, workspace.exports
        folders = files("duofold.web.studio") / "static", files("duofold.media.text") / "fonts"
        self._assets = {file.name: file.read_bytes() for folder in folders for file in folder.iterdir()}
        self._assets["duo-fold.js"] = player_script().encode()

    def app(self) -> Starlette:
        table = {
            "GET /api/start": self.start,
            "GET /api/documents": self.recent,
            "POST /api/documents": self.create,
            "GET /api/documents/{id}": self.status,
            "POST /api/documents/{id}": self.edit,
            "DELETE /api/documents/{id}": self.remove,
            "GET /api/documents/{id}/scene": self.scene_file,
            "POST /api/documents/{id}/command": self.command,
            "POST /api/documents/{id}/exports": self.export,
            "POST /api/uploads": self.upload,
            "GET /api/uploads/{id}/thumbnail": self.thumbnail,
            "GET /api/uploads/{id}/picture": self.picture,
            "GET /api/videos/{id}": self.video,
            "DELETE /api/exports/{id}": self.cancel,
            "GET /api/exports/{id}/file": self.download,
            "GET /": self.asset,
            "GET /{name}": self.asset,
        }
        routes = [Route(key.split()[1], handler, methods=key.split()[:1]) for key, handler in table.items()]
        refused = (DuofoldError, HTTPException, ClientDisconnect)
        return Starlette(routes=routes, exception_handlers=dict.fromkeys(refused, self._refuse))

    async def asset(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._assets:
            raise HTTPException(404)
        return Response(self._assets[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    def start(self, _: Request) -> Response:
        return JSONResponse(
            {
                "document": self._workspace.current(),
                "controls": [control._asdict() for control in CONTROLS.values()],
                "shotSections": SHOT_SECTIONS,
                "canvases": CANVASES,
                "swatches": {"finish": {name: colours[0] for name, colours in FINISHES.items()}},
                "formats": {name: offer.description() for name, offer in OFFERED.items()},
                "largestUpload": uploads.LARGEST_UPLOAD,
                "mostFiles": MOST_FILES,
            }
        )

    def recent(self, _: Request) -> Response:
        return JSONResponse(self._workspace.recent())

    async def create(self, request: Request) -> Response:
        wanted = await parsed(request, NewDocument)
        return JSONResponse({"id": await run_in_threadpool(self._workspace.create, example=wanted.example)})

    def status(self, request: Request) -> Response:
        revision = self._history[request.path_params["id"]].revision
        return JSONResponse({"revision": revision, "exports": list(map(self._summary, self._exports.all()))})

    async def edit(self, request: Request) -> Response:
        work = self._previewer.submit(
            self._editor.answer, request.path_params["id"], await parsed(request, editor.Request)
        )
        return Response(await asyncio.wrap_future(work), media_type="application/octet-stream")

    def remove(self, request: Request) -> Response:
        self._workspace.remove(request.path_params["id"])
        return JSONResponse({})

    def scene_file(self, request: Request) -> Response:
        """With `?command=` and an export request, it is the one that the request's command reads."""
        document = self._document(request)
        stem = document.stem()
        if wanted := request.query_params.get("command"):
            command = command_for(document, validated(ExportRequest, wanted))
            document, stem = command.scene or document, command.stem or stem
        folder = Path(tempfile.mkdtemp(prefix="duofold-"))
        path = write_scene(document, stem, self._uploads, folder)
        return FileResponse(path, filename=stem + path.suffix, background=BackgroundTask(shutil.rmtree, folder))

    async def command(self, request: Request) -> Response:
        wanted = await parsed(request, ExportRequest)
        line, scene, stem = command_for(self._document(request), wanted)
        name = scene and stem + (".zip" if needs_archive(scene) else ".toml")
        return JSONResponse({"command": line, "scene": name})

    async def export(self, request: Request) -> Response:
        wanted = await parsed(request, ExportRequest)
        return JSONResponse(self._summary(self._exports.start(self._document(request), wanted)))

    async def upload(self, request: Request) -> Response:
        name = uploads.last_part(request.query_params.get("name", ""))
        with self._uploads.receiving(name) as path:
            with path.open("wb") as file:
                async for chunk in chunks(request, uploads.LARGEST_UPLOAD, name):
                    file.write(chunk)
            return JSONResponse((await run_in_threadpool(self._uploads.admit, path, name)).model_dump())

    def thumbnail(self, request: Request) -> Response:
        if not (path := self._uploads.thumbnail(request.path_params["id"])).is_file():
            raise HTTPException(404, "that file is not a picture")
        return FileResponse(path)

    def picture(self, request: Request) -> Response:
        """Large enough to draw a zoom's box on. A recording shows its frame at `?time=`."""
        time_s = validated(Frame, json.dumps(dict(request.query_params))).time
        path = self._uploads.path(request.path_params["id"])
        return Response(uploads.picture_of(path, time_s, LARGE_PICTURE_SIDE), media_type="image/jpeg")

    async def video(self, request: Request) -> Response:
        if not (encoding := self._videos.file(request.path_params["id"])):
            raise HTTPException(404, "the preview has no such recording")
        return FileResponse(await asyncio.shield(asyncio.wrap_future(encoding)), media_type="video/mp4")

    def cancel(self, request: Request) -> Response:
        self._exports.update(export := self._export(request), state="cancelled")
        return JSONResponse(self._summary(export))

    def download(self, request: Request) -> Response:
        export = self._export(request)
        if export.state != "done":
            raise HTTPException(404, "that export has no file")
        noting = BackgroundTask(self._exports.update, export, downloaded=True)
        return FileResponse(self._exports.path(export), filename=export.name, background=noting)

    def _document(self, request: Request) -> Document:
        return self._history[request.path_params["id"]].document

    def _export(self, request: Request) -> Export:
        export = self._exports.get(request.path_params["id"])
        if export is None:
            raise HTTPException(404, "the studio no longer has that export; export it again")
        return export

    def _summary(self, export: Export) -> dict[str, object]:
        worded = {"error": self._worded(export.error), "notices": list(map(self._worded, export.notices))}
        return export.summary() | worded

    def _worded(self, message: str) -> str:
        return self._uploads.in_users_words(name_controls(message))

    async def _refuse(self, request: Request, error: Exception) -> Response:
        status, reason = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
        # A browser logs any status of 400 as an error of the page's, so the page asks for refusals without one.
        answered = 200 if "x-refusal-in-body" in request.headers else status
        return JSONResponse({"error": self._worded(reason)}, answered, {"X-Refused": str(status)})
