"""The files that the studio may read: its own copies of what its user dropped in or named on the command line."""

import hashlib
import re
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal

import av
from pydantic import BaseModel

from duofold.errors import DuofoldError
from duofold.media.inputs.container import open_container, video_stream
from duofold.media.inputs.fitting import WHOLE
from duofold.media.inputs.footage import open_footage
from duofold.web.player.pictures import encode

Kind = Literal["picture", "recording", "sound", "drawing", "font", "scene", "archive"]

LARGEST_UPLOAD = 2_000_000_000
THUMBNAIL_SIDE = 480
GRACE_S = 3600  # for which an unused upload is kept: it may be on its way into a document
# These are checked by the option that takes them.
_KINDS_BY_SUFFIX: dict[str, Kind] = {
    ".svg": "drawing",
    ".toml": "scene",
    ".zip": "archive",
    **dict.fromkeys((".ttf", ".otf", ".ttc", ".woff", ".woff2"), "font"),
}
_RECORD, _THUMBNAIL, _CONTENT = "upload.json", "thumbnail.jpg", "content"


class Upload(BaseModel):
    """`id` is a digest of the file. `name` is what the user calls it: text, and never a place on this disk.

    `size` is the whole file's. `shown` is the part of it inside any clear margins: x, y, width and height, as shares.
    """

    id: str
    name: str
    kind: Kind
    size: tuple[int, int] | None = None
    shown: tuple[float, float, float, float] = (0, 0, 1, 1)
    seconds: float = 0.0

    @property
    def narrowness(self) -> float:
        return self.size[1] / self.size[0] if self.size else 0.0


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def __contains__(self, id: str) -> bool:
        return id.isalnum() and (self._folder / id / _RECORD).is_file()

    def __getitem__(self, id: str) -> Upload:
        if id not in self:
            raise DuofoldError("the studio no longer has that file; drop it in again")
        return Upload.model_validate_json((self._folder / id / _RECORD).read_bytes())

    def path(self, id: str) -> Path:
        return self._folder / id / _CONTENT / _plain(self[id].name)

    def thumbnail(self, id: str) -> Path:
        return self.path(id).parent.with_name(_THUMBNAIL)

    @contextmanager
    def receiving(self, name: str) -> Iterator[Path]:
        """A path at which to write the file `name` and then `admit` it. What is not admitted is removed."""
        try:
            with tempfile.TemporaryDirectory(dir=self._folder, prefix=".") as scratch:
                path = Path(scratch, "upload", _CONTENT, _plain(name))
                path.parent.mkdir(parents=True)
                yield path
        except OSError as error:
            raise DuofoldError(f"cannot keep {name} in {self._folder}: {error.strerror or error}") from None

    def admit(self, path: Path, name: str) -> Upload:
        """Check the file that is being received at `path`, and keep it."""
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.sha256(name.encode() + b"/"))
        id, staged = digest.hexdigest()[:20], path.parent.parent
        if id not in self:
            try:
                upload = _examine(path, id, name)
            except DuofoldError as error:
                raise DuofoldError(str(error).replace(str(path), name)) from None
            (staged / _RECORD).write_text(upload.model_dump_json(), encoding="utf-8")
            if upload.size:
                (staged / _THUMBNAIL).write_bytes(picture_of(path, 0.0, THUMBNAIL_SIDE))
            staged.rename(self._folder / id)
        (self._folder / id / _RECORD).touch()
        return self[id]

    def add(self, source: IO[bytes], name: str) -> Upload:
        name = last_part(name)
        with self.receiving(name) as path:
            with path.open("wb") as file:
                shutil.copyfileobj(source, file)
            return self.admit(path, name)

    def remove_unused(self, used: Container[str]) -> None:
        """Also what a crash left half received."""
        for folder in self._folder.iterdir():
            with suppress(OSError):  # another studio may be at the same job
                newest = max(path.stat().st_mtime for path in (folder, *folder.rglob("*")))
                if folder.name not in used and time.time() - newest > GRACE_S:
                    shutil.rmtree(folder)

    def in_users_words(self, message: object) -> str:
        """`message`, with each upload's name in place of its path."""
        text = str(message)
        for id in re.findall(re.escape(str(self._folder)) + r"[/\\](\w+)", text):
            if id in self:
                text = text.replace(str(self.path(id)), self[id].name)
        return text


def picture_of(path: Path, time_s: float, longest_side: int) -> bytes:
    """A JPEG of a picture, or of a recording's frame."""
    with closing(open_footage(path)) as footage:
        frame, (width, height) = footage.at(min(time_s, footage.duration_s))
        shrink = min(longest_side / max(width, height), 1)
        small = footage.scale(frame, WHOLE, (max(round(width * shrink), 1), max(round(height * shrink), 1)))
        return encode(small[..., :3], 88).data


def last_part(name: str) -> str:
    """A file's own name, without folders or control characters."""
    return re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", name)[-1])[-255:] or "upload"


def comparable(name: str) -> list[str]:
    """The parts of a path from last to first, as a Mac or Windows compares them."""
    return re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())[::-1]


def _plain(name: str) -> str:
    """What any file system takes of `name`. A web page's label is made from it."""
    plain = re.sub(r"[^\w. -]", "_", name)[-50:].strip(". ") or "upload"
    return f"_{plain}" if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", plain) else plain  # Windows' devices


def _examine(path: Path, id: str, name: str) -> Upload:
    if kind := _KINDS_BY_SUFFIX.get(path.suffix.lower()):
        return Upload(id=id, name=name, kind=kind)
    if seconds := _length_of_sound(path):
        return Upload(id=id, name=name, kind="sound", seconds=seconds)
    with closing(open_footage(path)) as footage:
        kind = "recording" if footage.duration_s else "picture"
        (width, height), (left, top, right, bottom) = footage.at(0.0)[1], footage.trim
        shown = left, top, right - left, bottom - top
        size = round(width / shown[2]), round(height / shown[3])
        return Upload(id=id, name=name, kind=kind, size=size, shown=shown, seconds=footage.duration_s)


def _length_of_sound(path: Path) -> float:
    """Zero unless the file is sound alone. An album's cover does not make it a recording."""
    with suppress(DuofoldError), open_container(path, for_sound=True) as container:
        if container.streams.audio and not video_stream(container):
            return (container.duration or 1) / av.time_base
    return 0.0
