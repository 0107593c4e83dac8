"""Where dropped files go: to the names that a scene awaits, to the control they were dropped on, or by their kind."""

import tomllib
import zipfile
import zlib
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.media.scene_file import LARGEST_FILE, parse_scene
from duofold.web.studio import uploads as limits
from duofold.web.studio.controls import CONTROLS
from duofold.web.studio.document import Document, Link, as_path
from duofold.web.studio.edits import ShotEdit, Target, with_options, with_shot_edit
from duofold.web.studio.uploads import Kind, Upload, Uploads, comparable, last_part

MOST_FILES = 2000
_OPTIONS: dict[Kind, str] = {"sound": "music", "drawing": "logo", "font": "font"}


class Dropped(BaseModel):
    """`name` has the folders too, if a folder was dropped."""

    upload: str
    name: str


class Drop(BaseModel):
    """`option` is the control that they were dropped on."""

    files: list[Dropped]
    option: str | None = None


def opened(document: Document, drop: Drop, uploads: Uploads) -> Document | None:
    """The scene among the dropped files, if there is one, with those of them and of `document`'s that it names."""
    awaited = {comparable(name)[0] for name in document.missing(uploads)}
    files = [member for file in drop.files for member in _unpacked(file, uploads)]
    scenes = [
        file for file in files if uploads[file.upload].kind == "scene" and comparable(file.name)[0] not in awaited
    ]
    if not scenes or (drop.option and drop.option not in ("picture", "cover")):
        return None
    refusals = []
    for file in sorted(scenes, key=lambda file: len(comparable(file.name))):  # a device's file is TOML too
        try:
            scene = _read(uploads.path(file.upload))
        except DuofoldError as error:
            refusals.append(f"{last_part(file.name)}: {error}")
            continue
        if not scene.first_picture() and "shots" not in scene.table and (picture := document.first_picture()):
            scene.table["picture"] = as_path(picture)
        in_archive = any(uploads[file.upload].kind == "archive" for file in drop.files)
        scene, _ = _supplied(scene, files, uploads, users_own=not in_archive)
        kept = {name: link for name in scene.missing(uploads) if (link := document.files.get(name))}
        scene.files |= kept
        others = [Dropped(upload=link.upload, name=name) for name, link in document.files.items() if name not in kept]
        return _supplied(scene, others, uploads)[0]
    raise DuofoldError(refusals[0])


def placed(document: Document, drop: Drop, target: Target, uploads: Uploads) -> Document:
    """Of two pictures the wider is the inner display's. Three or more make a shot each."""
    files = [member for file in drop.files for member in _unpacked(file, uploads)]
    if drop.option and len(files) == 1:
        return with_file(document, drop.option, uploads[files[0].upload], target)
    document, others = _supplied(document, files, uploads)
    if len(others) < len(files):  # the rest of a folder is not meant for the displays
        return document
    found = [uploads[file.upload] for file in sorted(files, key=lambda file: file.name)]
    pictures = [upload for upload in found if upload.size]
    for upload in found:
        if not upload.size:
            if (option := _OPTIONS.get(upload.kind, "")) not in CONTROLS:
                raise DuofoldError(f"{upload.name} is not a picture or a recording")
            document = with_file(
                document, option, upload, target if option == "logo" else Target(variant=target.variant)
            )
    if len(pictures) <= 2:
        for option, upload in zip(("picture", "cover"), sorted(pictures, key=_narrowness), strict=False):
            document = with_file(document, option, upload, target)
        return document
    index = target.shot or 0
    for number, upload in enumerate(pictures):
        if number or document.first_picture():
            table = with_shot_edit(document.table, ShotEdit(action="add", index=index))
            document, index = Document(table=table, files=document.files), index + 1
        document = with_file(document, "picture", upload, target.model_copy(update={"shot": index}))
    return document


def with_file(document: Document, option: str, upload: Upload, target: Target, path: str | None = None) -> Document:
    """A file whose name another already has in the document is numbered: `shot-2.png`."""
    if option not in CONTROLS or "file" not in CONTROLS[option].takes:
        raise DuofoldError(f"{option!r:.40} takes no file")

    def named(name: str) -> Document:
        return Document(table=with_options(document.table, {option: as_path(name)}, target), files=dict(document.files))

    others = {tuple(comparable(name)): document.files.get(name) for name in named(upload.id).names()}
    own = PurePosixPath(upload.name.replace("{", "(").replace("}", ")"))  # braces would be read as a placeholder
    for name in (f"{own.stem}-{number}{own.suffix}" if number > 1 else own.name for number in count(1)):
        link = others.get(tuple(comparable(name)))
        if link is None or link.upload == upload.id:
            break
    result = named(name)
    result.files[name] = link or Link(upload=upload.id, path=path or (name if name == upload.name else ""))
    return result


def _supplied(
    document: Document, files: list[Dropped], uploads: Uploads, *, users_own: bool = True
) -> tuple[Document, list[Dropped]]:
    """`document` with those of `files` that it awaits, and the rest. A match of folders too comes first."""
    links, left = dict(document.files), sorted(files, key=lambda file: _narrowness(uploads[file.upload]))
    pairs = [(_shared_parts(name, file.name), name, file) for name in document.missing(uploads) for file in left]
    filled = set()
    for shared, name, file in sorted(pairs, key=lambda pair: -pair[0]):
        if shared and name not in filled and file in left:
            links[name] = Link(upload=file.upload, path=name if users_own else "")
            filled.add(name)
            left.remove(file)
    return Document(table=document.table, files=links), left


def _shared_parts(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(comparable(one), comparable(other), strict=False))))


def _narrowness(upload: Upload) -> float:
    return upload.size[1] / upload.size[0] if upload.size else 0.0


def _read(path: Path) -> Document:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DuofoldError("a scene file is UTF-8 text, and this is not; save it as UTF-8") from None
    parse_scene(text, Path())
    table = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items() if key != "version"}
    return Document(table=table)


def _unpacked(file: Dropped, uploads: Uploads) -> list[Dropped]:
    """The members of an archive that the studio can use, or else the file itself."""
    if uploads[file.upload].kind != "archive":
        return [file]
    members = []
    try:
        with zipfile.ZipFile(uploads.path(file.upload)) as archive:
            entries = [
                entry
                for entry in archive.infolist()
                if not entry.is_dir() and not last_part(entry.filename).startswith(".")
            ]
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > limits.LARGEST_UPLOAD:
                raise DuofoldError(f"{file.name} holds too much for the studio; unpack it, and drop what you need")
            for entry in entries:
                with archive.open(entry) as member, suppress(DuofoldError):
                    members.append(Dropped(upload=uploads.add(member, entry.filename).id, name=entry.filename))
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last is for a password or a rare method
        raise DuofoldError(f"cannot unpack {file.name}: {error}") from None
    if not members:
        raise DuofoldError(f"{file.name} holds no scene file, picture or recording")
    return members
