"""Opening a dropped scene file or archive, and giving a scene the files that it names."""

import zipfile
import zlib
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.media.scene_file import LARGEST_FILE, parse_table
from duofold.scene.overrides import key_name
from duofold.scene.scene import Scene
from duofold.scene.tables import TABLES
from duofold.web.studio import uploads as limits
from duofold.web.studio.document import Document, Link
from duofold.web.studio.tables import Table, as_path, escaped
from duofold.web.studio.uploads import Uploads, comparable, last_part

MOST_FILES = 2000


class Dropped(BaseModel):
    """`name` has the folders too, if a folder was dropped. A file that was in an archive is not `users_own`."""

    upload: str
    name: str
    users_own: bool = True


def opened(document: Document, files: list[Dropped], uploads: Uploads) -> Document | None:
    """The scene among `files`, if there is one, with those of them and of `document`'s that it names.

    A scene that names no picture is a style, and takes `document`'s.
    """
    awaited = {comparable(name)[0] for name in document.missing(uploads)}
    scenes = [one for one in files if uploads[one.upload].kind == "scene" and comparable(one.name)[0] not in awaited]
    refusals = []
    for file in sorted(scenes, key=lambda file: len(comparable(file.name))):  # a device's file is TOML too
        try:
            scene = Document.of_scene_file(read_table(uploads.path(file.upload)))
        except DuofoldError as error:
            refusals.append(f"{last_part(file.name)}: {error}")
            continue
        if not scene.first_picture() and (picture := document.first_picture()):
            scene = scene.but({"picture": (escaped if scene.variants else str)(as_path(picture))} | scene.table)
        scene, _ = supplied(scene, files, uploads)
        kept = {name: document.files[name] for name in scene.missing(uploads) if name in document.files}
        others = [
            Dropped(upload=link.upload, name=name, users_own=bool(link.path))
            for name, link in document.files.items()
            if name not in kept and len(comparable(name)) == 1  # en/home.png is no stand-in for de/home.png
        ]
        return supplied(scene.but(links=kept), others, uploads)[0]
    if refusals:
        raise DuofoldError(refusals[0])
    return None


def supplied(document: Document, files: list[Dropped], uploads: Uploads) -> tuple[Document, list[Dropped]]:
    """`document` with those of `files` that it awaits, and the rest.

    A match of folders too comes first. Of two files that match alike, the wider goes first, to the inner display.
    """
    links: dict[str, Link] = {}
    left = sorted(files, key=lambda file: uploads[file.upload].narrowness)
    pairs = [(_shared_parts(name, file.name), name, file) for name in document.missing(uploads) for file in left]
    for shared, name, file in sorted(pairs, key=lambda pair: -pair[0]):
        if shared and name not in links and file in left:
            links[name] = Link(upload=file.upload, path=name if file.users_own else "")
            left.remove(file)
    return document.but(links=links), left


def read_table(path: Path) -> Table:
    """A scene file, checked but left as it is written."""
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise DuofoldError("a scene file is UTF-8 text, and this is not; save it as UTF-8") from None
    table = parse_table(text)
    Scene.from_table(table, Path())
    if variants := table.get("variants"):
        table["variants"] = {name: {key_name(key): own[key] for key in own} for name, own in variants.items()}
    return {key: value for key, value in table.items() if value or key not in TABLES}


def unpacked(file: Dropped, uploads: Uploads) -> list[Dropped]:
    """The members of an archive that the studio can use, or else the file itself."""
    if uploads[file.upload].kind != "archive":
        return [file]
    members = []
    try:
        with zipfile.ZipFile(uploads.path(file.upload)) as archive:
            entries = [one for one in archive.infolist() if not (one.is_dir() or last_part(one.filename)[0] == ".")]
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > limits.LARGEST_UPLOAD:
                raise DuofoldError(f"{file.name} holds too much for the studio; unpack it, and drop what you need")
            for entry in entries:
                with archive.open(entry) as member, suppress(DuofoldError):
                    upload = uploads.add(member, entry.filename)
                    members.append(Dropped(upload=upload.id, name=entry.filename, users_own=False))
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last is for a password or a rare method
        raise DuofoldError(f"cannot unpack {file.name}: {error}") from None
    if not members:
        raise DuofoldError(f"{file.name} holds no scene file, picture or recording")
    return members


def _shared_parts(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(comparable(one), comparable(other), strict=False))))
