"""A document as its user takes it away: a scene file, or a command that makes the same export."""

import hashlib
import os
import re
import shlex
import zipfile
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from duofold.scene.options import OPTIONS
from duofold.web.studio.document import Document, Link
from duofold.web.studio.export_request import ExportRequest
from duofold.web.studio.tables import Table, as_path, layers, named_files
from duofold.web.studio.uploads import Uploads, last_part

WINDOWS = os.name == "nt"
_FLAGS = {option.name: option.flag for option in OPTIONS if option.flag}
_UNQUOTABLE = r'[\x00-\x1f"“”„$`%!]'  # cmd and PowerShell have no one way to quote these


class Command(NamedTuple):
    """`scene` is what the command reads as the scene file `stem`.toml, if flags cannot say everything."""

    line: str
    scene: Document | None
    stem: str


def needs_archive(document: Document) -> bool:
    """Whether the scene file names a file that its user does not have under that name."""
    return any(not link.path for link in document.files.values())


def write_scene(document: Document, stem: str, uploads: Uploads, folder: Path) -> Path:
    """The scene file, which belongs in its pictures' folder, or else an archive of it with the files that it names."""
    text = document.scene_file()
    if not needs_archive(document):
        (path := folder / "scene.toml").write_text(text, encoding="utf-8")
        return path
    with zipfile.ZipFile(path := folder / "scene.zip", "w") as archive:
        archive.writestr(f"{stem}.toml", text)
        for name, link in document.files.items():
            inside = not Path(name).anchor and ".." not in Path(name).parts
            archive.write(uploads.path(link.upload), name if inside else last_part(name))
    return path


def command_for(document: Document, request: ExportRequest, *, windows: bool = WINDOWS) -> Command:
    """Everything is said by flags or else everything by a scene file: a flag sets aside the keys that overrule it."""
    if document.variants and any(link.path != name for name, link in document.files.items()):
        document = document.but(links={name: Link(upload=link.upload) for name, link in document.files.items()})
    table = _with_users_paths(document)
    changes = request.changes(document)
    table = {name: value for name, value in table.items() if name not in changes}
    flags = [word for name, value in table.items() if name in _FLAGS for word in _flag(_FLAGS[name], value)]
    picture = [table["picture"]] if "picture" in table else []
    unquotable = windows and (re.search(_UNQUOTABLE, " ".join(picture + flags)) or "" in table.values())
    stem = re.sub(_UNQUOTABLE, "_", request.stem(document)) if windows else request.stem(document)
    scene, scene_stem = None, ""
    if table.keys() - _FLAGS.keys() - {"picture"} or needs_archive(document) or unquotable:
        scene = Document(table=table, files=document.files)
        # A browser saves a second file of one name under another, and the command would then read the first.
        scene_stem = f"{stem}-{hashlib.sha256(scene.model_dump_json().encode()).hexdigest()[:6]}"
        picture, flags = [], ["--scene", as_path(f"{scene_stem}.toml")]
    flags += [word for name, value in changes.items() if value is not None for word in _flag(_FLAGS[name], value)]
    words = ["duofold", "render", *picture, *flags, *request.output_flags(stem)]
    return Command(" ".join(map(_for_windows, words)) if windows else shlex.join(words), scene, scene_stem)


def _with_users_paths(document: Document) -> Table:
    """The picture that was named on the command line may be in another folder."""
    table = deepcopy(document.table)
    for layer in layers(table):
        for option, name in list(named_files(layer)):
            path = document.files[name].path if name in document.files and not needs_archive(document) else name
            layer[option] = layer[option] if layer[option].startswith("~") and path == name else as_path(path)
    return table


def _flag(flag: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    parts = value if isinstance(value, list) else [value]
    text = ("x" if flag == "--size" else ",").join(
        repr(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts
    )
    return [f"{flag}={text}"] if text.startswith("-") or not text else [flag, text]


def _for_windows(word: str) -> str:
    """In double quotes, which cmd and PowerShell read alike."""
    return (
        word if re.fullmatch(r"[\w./\\][\w./\\:-]*|--?[a-z-]+", word) else '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
    )
