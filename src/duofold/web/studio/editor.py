"""One exchange with the page: do what its user did, and answer with the document and its preview.

A change is recorded only once it has a preview, so one that is refused leaves nothing behind.
"""

from typing import Any, Literal

from pydantic import Field

from duofold.web.player.pack import pack
from duofold.web.studio import drops, notices
from duofold.web.studio.controls import name_controls
from duofold.web.studio.document import Document
from duofold.web.studio.edits import ShotEdit, Target, with_options, with_shot_edit
from duofold.web.studio.history import History
from duofold.web.studio.orbit import Turn, turned_eye
from duofold.web.studio.preview import Preview
from duofold.web.studio.saving import needs_archive
from duofold.web.studio.uploads import Uploads

_PLAYHEAD = ("fold", "time")  # a scene file may choose a still; the studio puts its playhead there instead


class Request(Target):
    """At most one change. `have` holds the key of each part of the preview that the page has already.

    `time` is the playhead's, from where a `turn` starts.
    """

    options: dict[str, Any] | None = None
    shots: ShotEdit | None = None
    drop: drops.Drop | None = None
    turn: Turn | None = None
    travel: Literal[-1, 1] | None = None
    gesture: str | None = None
    have: dict[str, str] = Field(default_factory=dict)
    time: float = Field(0.0, allow_inf_nan=False)


class Editor:
    """Use one thread."""

    def __init__(self, history: History, uploads: Uploads, preview: Preview) -> None:
        self._history, self._uploads, self._preview = history, uploads, preview

    def answer(self, id: str, request: Request) -> bytes:
        if request.travel:
            self._history.travel(id, request.travel)
        before = self._history[id].document
        opened = drops.opened(before, request.drop, self._uploads) if request.drop else None
        playhead = {name: opened.table.pop(name) for name in _PLAYHEAD if name in opened.table} if opened else {}
        document = (opened or self._changed(before, request)).pruned()
        variant = request.variant if request.variant in document.variants else next(iter(document.variants), None)
        missing = document.missing(self._uploads)
        found: list[str] = []
        with notices.collecting(found):
            scene = document.scene(self._uploads, variant, without_missing=True)
            preview = self._preview.of(scene, request.have, request.time)
        if opened:  # as a film of its own, from which Undo leads back
            id = self._history.create(before)
        if document != before:
            self._history.record(id, document, request.gesture)
        self._history.touch(id)
        stored = self._history[id]
        for shot, files in zip(preview["shots"], document.shown_files(variant), strict=True):
            shot["files"] = files
        links = {name: link for name, link in document.files.items() if name not in missing}
        return pack(
            preview
            | {
                "id": id,
                "revision": stored.revision,
                "canUndo": stored.can_undo,
                "canRedo": stored.can_redo,
                "table": document.table,
                "variant": variant,
                "files": {name: self._uploads[link.upload].model_dump() for name, link in links.items()},
                "missing": missing,
                "savesAsArchive": needs_archive(document),
                "playhead": playhead,
                "notices": [name_controls(self._uploads.in_users_words(notice)) for notice in found],
            }
        )

    def _changed(self, document: Document, request: Request) -> Document:
        if request.drop:
            return drops.placed(document, request.drop, request, self._uploads)
        if request.shots:
            table = with_shot_edit(document.table, request.shots)
        elif request.turn:
            scene = document.scene(self._uploads, request.variant, without_missing=True)
            eye = turned_eye(self._preview.prepare(scene), request.time, request.turn)
            table = with_options(document.table, {"eye": eye}, request)
        else:
            table = with_options(document.table, request.options or {}, request)
        return Document(table=table, files=document.files)
