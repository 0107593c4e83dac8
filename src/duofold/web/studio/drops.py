"""Where dropped files go: to the control that they were dropped on, to the names that a scene awaits, or by kind."""

import re
from itertools import count
from pathlib import PurePosixPath

from duofold.errors import DuofoldError
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.document import Document, Link
from duofold.web.studio.edits import Target, with_options
from duofold.web.studio.opening import Dropped, supplied
from duofold.web.studio.shot_edits import ShotEdit, with_shot_edit
from duofold.web.studio.tables import DISPLAYS, as_path, filled, layers, parsed
from duofold.web.studio.uploads import Kind, Upload, Uploads, comparable

_OPTIONS: dict[Kind, str] = {"sound": "music", "drawing": "logo", "font": "font"}
_TRIMS = {"picture": "trim", "cover": "cover_trim"}


def placed(document: Document, files: list[Dropped], option: str | None, target: Target, uploads: Uploads) -> Document:
    """Of two pictures the wider is the inner display's. Three or more make a shot each, in the order of their names."""
    found = [uploads[file.upload] for file in sorted(files, key=lambda file: _in_counting_order(file.name))]
    if option and len(files) == 1 and (option not in DISPLAYS or found[0].size):
        return _with_fitting_zooms(document, with_file(document, option, found[0], target), target, uploads)
    result, others = supplied(document, files, uploads)
    if len(others) < len(files):  # the rest of a folder is not meant for the displays
        return result
    pictures = [upload for upload in found if upload.size]
    for upload in found:
        if upload.kind in _OPTIONS:
            everywhere = Target(variant=target.variant)
            result = with_file(
                result, _OPTIONS[upload.kind], upload, target if upload.kind == "drawing" else everywhere
            )
        elif not upload.size:
            raise DuofoldError(f"{upload.name} is not a picture or a recording")
    if len(pictures) <= len(DISPLAYS):
        for display, upload in zip(DISPLAYS, sorted(pictures, key=lambda upload: upload.narrowness), strict=False):
            result = with_file(result, display, upload, target)
        return _with_fitting_zooms(document, result, target, uploads)
    index = target.shot or 0
    for upload in pictures:
        if result.first_picture():
            result, index = result.but(with_shot_edit(result.table, ShotEdit(action="add", index=index))), index + 1
        result = with_file(result, "picture", upload, Target(shot=index, variant=target.variant))
    return result


def with_file(document: Document, option: str, upload: Upload, target: Target, path: str = "") -> Document:
    """A file whose name another already has in the document is numbered: `shot-2.png`."""
    if option not in CONTROLS or "file" not in CONTROLS[option].takes:
        raise DuofoldError(f"{option!r:.40} takes no file")

    def named(name: str) -> Document:
        untrimmed = {_TRIMS[option]: None} if option in _TRIMS else {}
        return document.but(with_options(document.table, {option: as_path(name)} | untrimmed, target))

    others = {tuple(comparable(name)): document.files.get(name) for name in named(upload.id).names}
    own = PurePosixPath(upload.name)
    for name in (f"{own.stem}-{number}{own.suffix}" if number > 1 else upload.name for number in count(1)):
        link = others.get(tuple(comparable(name)))
        if link is None or link.upload == upload.id:
            break
    return named(name).but(links={name: link or Link(upload=upload.id, path=path or name * (name == upload.name))})


def _with_fitting_zooms(before: Document, after: Document, target: Target, uploads: Uploads) -> Document:
    """A zoom is in its picture's pixels, so on a picture of another size it is scaled to cover the same part."""
    variant = after.variant_or_first(target.variant)

    def sizes(document: Document, variant: str | None) -> list[list[tuple[int, int] | None]]:
        links = [
            [document.files.get(files.get(one, "")) for one in DISPLAYS] for files in document.shown_files(variant)
        ]
        return [[uploads[link.upload].size if link else None for link in shot] for shot in links]

    top, *shots = layers(filled(after.table, variant))
    variant_only = any(sizes(before, other) == sizes(after, other) for other in after.variants)
    for index, (shot, old, new) in enumerate(
        zip(shots or [top], sizes(before, variant), sizes(after, variant), strict=True)
    ):
        zoom = (top | shot).get("zoom")
        display = int(bool(new[1]) and ((top | shot).get("pose") == "closed" or (top | shot).get("fold", 0) > 90))
        if zoom and (was := old[display]) and (now := new[display]) and was != now:
            scaled = [
                max(int(length * now[i % 2] / was[i % 2]), i // 2) for i, length in enumerate(parsed("zoom", zoom))
            ]
            where = Target(shot=index, variant=variant)
            after = after.but(with_options(after.table, {"zoom": scaled}, where, variant_only=variant_only))
    return after


def _in_counting_order(name: str) -> list[str]:
    """So that 2.png comes before 10.png."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]
