"""One exchange with the page: do what its user did, and answer with the document and its preview.

A change is recorded only once it has a preview, so one that is refused leaves nothing behind. A film
that was wrong already, or is only being opened, is previewed without what is wrong, and the page says why.
"""

from contextlib import suppress
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from duofold.errors import DuofoldError
from duofold.playback.prepared_film import PreparedFilm
from duofold.scene.scene import Scene
from duofold.web.player.bundle import preview_bundle
from duofold.web.player.pack import pack
from duofold.web.studio import notices
from duofold.web.studio.controls import name_controls
from duofold.web.studio.document import Document
from duofold.web.studio.drops import placed
from duofold.web.studio.edits import Target, with_options
from duofold.web.studio.history import History
from duofold.web.studio.opening import Dropped, opened, unpacked
from duofold.web.studio.orbit import Turn, turned_eye
from duofold.web.studio.preview import Preview
from duofold.web.studio.saving import needs_archive
from duofold.web.studio.shot_edits import ShotEdit, with_shot_edit
from duofold.web.studio.stand_in import stand_ins
from duofold.web.studio.summary import summary_of
from duofold.web.studio.tables import DISPLAYS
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
    have: frozenset[str] = frozenset()
    time: float = Field(0.0, allow_inf_nan=False)


class Change(NamedTuple):
    document: Document
    variant: str | None
    is_opened: bool = False


class Editor:
    """Use one thread."""

    def __init__(self, history: History, uploads: Uploads, preview: Preview) -> None:
        self._history, self._uploads, self._preview = history, uploads, preview

    def answer(self, id: str, request: Request) -> bytes:
        if request.travel:
            self._history.travel(id, request.travel)
        before = self._history[id].document
        with notices.collecting([]):  # the preview gives them again
            document, variant, is_opened = self._change(before, request)
        variant, found = document.variant_or_first(variant), list[str]()
        with notices.collecting(found):
            scene, trouble = self._scene(document, variant), ""
            try:
                film = self._preview.prepare(scene)
            except DuofoldError as error:
                is_innocent = document.table == before.table or is_opened or self._fails(before, variant)
                if not (is_innocent and (stand_in := self._stand_in(scene))):
                    raise
                film, trouble = stand_in, "" if document.missing(self._uploads) else self._worded(error)
            preview: dict[str, Any] = summary_of(scene, film) | {
                "bundle": preview_bundle(film, request.have, self._preview.videos.address_of, request.time)
            }
        document = document.pruned()
        if is_opened:  # as a film of its own, from which Undo leads back
            id = self._history.create(before)
        if document.model_dump_json() != before.model_dump_json():
            self._history.record(id, document, request.gesture)
        self._history.touch(id)
        for shot, files in zip(preview["shots"], document.shown_files(variant), strict=True):
            shot["files"] = files
        messages = {"notices": list(map(self._worded, found)), "trouble": trouble}
        return pack(preview | self._state(id, variant) | messages)

    def _scene(self, document: Document, variant: str | None) -> Scene:
        return document.scene(self._uploads, variant, without_missing=True)

    def _fails(self, document: Document, variant: str | None) -> bool:
        try:
            self._preview.prepare(self._scene(document, variant))
        except DuofoldError:
            return True
        return False

    def _stand_in(self, scene: Scene) -> PreparedFilm | None:
        for lesser in stand_ins(scene):
            with suppress(DuofoldError):
                return self._preview.prepare(lesser)
        return None

    def _worded(self, message: object) -> str:
        return self._uploads.in_users_words(name_controls(str(message)))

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
            "choices": document.choices,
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
            film = self._preview.prepare(self._scene(document, request.variant))
            options = {"eye": turned_eye(film, request.time, request.turn)}
        return Change(document.but(with_options(document.table, options, request)), request.variant)

    def _drop(self, document: Document, drop: Drop, target: Target) -> Change:
        files = [member for file in drop.files for member in unpacked(file, self._uploads)]
        scene = opened(document, files, self._uploads) if drop.option in (None, *DISPLAYS) else None
        if scene is None:
            return Change(placed(document, files, drop.option, target, self._uploads), target.variant)
        return Change(scene, scene.choices.get("variant"), is_opened=True)
