"""One exchange with the page: do what its user did, and answer with the document and its preview.

A change is recorded only once it has a preview, so one that is refused leaves nothing behind.
"""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from duofold.web.player.pack import pack
from duofold.web.studio import notices
from duofold.web.studio.controls import name_controls
from duofold.web.studio.document import Document
from duofold.web.studio.drops import DISPLAYS, placed
from duofold.web.studio.edits import Target, with_options
from duofold.web.studio.history import History
from duofold.web.studio.opening import Dropped, opened, unpacked
from duofold.web.studio.orbit import Turn, turned_eye
from duofold.web.studio.preview import Preview
from duofold.web.studio.saving import needs_archive
from duofold.web.studio.shot_edits import ShotEdit, with_shot_edit
from duofold.web.studio.uploads import Uploads
from duofold.web.studio.variant_edits import VariantEdit, with_variant_edit


class Drop(BaseModel):
    """`option` is the control that the files were dropped on."""

    files: list[Dropped] = Field(min_length=1)
    option: str | None = None


class Request(Target):
    """At most one change. `have` holds the key of each part of the preview that the page has already.

    `time` is the playhead's, from where a `turn` starts.
    """

    options: dict[str, Any] | None = None
    shots: ShotEdit | None = None
    variants: VariantEdit | None = None
    drop: Drop | None = None
    turn: Turn | None = None
    travel: Literal[-1, 1] | None = None
    gesture: str | None = None
    have: dict[str, str] = Field(default_factory=dict)
    time: float = Field(0.0, allow_inf_nan=False)


class Change(NamedTuple):
    """A scene file that is opened may choose a still. The page puts its `playhead` there instead."""

    document: Document
    variant: str | None
    playhead: dict[str, Any] | None = None


class Editor:
    """Use one thread."""

    def __init__(self, history: History, uploads: Uploads, preview: Preview) -> None:
        self._history, self._uploads, self._preview = history, uploads, preview

    def answer(self, id: str, request: Request) -> bytes:
        if request.travel:
            self._history.travel(id, request.travel)
        before = self._history[id].document
        document, variant, playhead = self._change(before, request)
        variant, found = document.variant_or_first(variant), list[str]()
        with notices.collecting(found):
            scene = document.scene(self._uploads, variant, without_missing=True)
            preview = self._preview.of(scene, request.have, request.time)
        document = document.pruned()
        if playhead is not None:  # an opened scene is a film of its own, from which Undo leads back
            id = self._history.create(before)
        if document.model_dump_json() != before.model_dump_json():
            self._history.record(id, document, request.gesture)
        self._history.touch(id)
        for shot, files in zip(preview["shots"], document.shown_files(variant), strict=True):
            shot["files"] = files
        worded = [self._uploads.in_users_words(name_controls(notice)) for notice in found]
        return pack(preview | self._state(id, variant) | {"playhead": playhead or {}, "notices": worded})

    def _state(self, id: str, variant: str | None) -> dict[str, Any]:
        stored = self._history[id]
        document, missing = stored.document, stored.document.missing(self._uploads)
        shown = set(document.names_in(variant)).difference(missing)
        return {
            "id": id,
            "revision": stored.revision,
            "canUndo": stored.can_undo,
            "canRedo": stored.can_redo,
            "table": document.table,
            "variants": document.variants,
            "variant": variant,
            "files": {name: self._uploads[document.files[name].upload].model_dump() for name in shown},
            "missing": missing,
            "savesAsArchive": needs_archive(document),
        }

    def _change(self, document: Document, request: Request) -> Change:
        if request.drop:
            return self._drop(document, request.drop, request)
        if request.variants:
            return Change(*with_variant_edit(document, request.variants, request.variant))
        if request.shots:
            return Change(document.but(with_shot_edit(document.table, request.shots)), request.variant)
        options = request.options or {}
        if request.turn:
            film = self._preview.prepare(document.scene(self._uploads, request.variant, without_missing=True))
            options = {"eye": turned_eye(film, request.time, request.turn)}
        return Change(document.but(with_options(document.table, options, request)), request.variant)

    def _drop(self, document: Document, drop: Drop, target: Target) -> Change:
        files = [member for file in drop.files for member in unpacked(file, self._uploads)]
        scene = opened(document, files, self._uploads) if drop.option in (None, *DISPLAYS) else None
        if scene is None:
            return Change(placed(document, files, drop.option, target, self._uploads), target.variant)
        table = dict(scene.table)
        chosen = ["time"] if "shots" in table else ["time", "fold"]  # with shots, a fold is the angle to rest at
        playhead = {name: table.pop(name) for name in chosen if name in table}
        variant = table.pop("variant", None)
        return Change(scene.but(table), variant, playhead)
