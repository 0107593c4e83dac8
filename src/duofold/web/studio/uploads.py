"""The files that the studio may read: what its user uploaded, and the picture named on the command line."""

import re
import secrets
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duofold.errors import DuofoldError
from duofold.media.inputs.fitting import WHOLE
from duofold.media.inputs.footage import open_footage
from duofold.web.player.atlases import encode

LARGEST_UPLOAD = 2_000_000_000
THUMBNAIL_SIDE = 360


@dataclass(frozen=True)
class Upload:
    """`name` is what the user calls the file. It is text, and never a place on this disk."""

    id: str
    name: str
    path: Path
    size: tuple[int, int]
    seconds: float
    thumbnail: bytes

    def summary(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "size": self.size, "seconds": self.seconds}


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Upload] = {}

    def place_for(self, name: str) -> Path:
        """A new path to receive `name` at. It keeps what is plain of the name, which a page's label is made from."""
        folder = self._folder / secrets.token_hex(8)
        folder.mkdir()
        plain = re.sub(r"[^\w. -]", "_", name)[-50:].strip(". ")
        return folder / f"{plain or 'upload'}"

    def admit(self, path: Path, name: str) -> Upload:
        """Check that `path` holds a picture or a recording, and list it."""
        try:
            with closing(open_footage(path)) as footage:
                frame, (width, height) = footage.at(0.0)
                shrink = min(THUMBNAIL_SIDE / max(width, height), 1)
                small = footage.scale(frame, WHOLE, (max(round(width * shrink), 1), max(round(height * shrink), 1)))
                thumbnail = encode(small[..., :3], 85).data
                upload = Upload(secrets.token_hex(8), name, path, (width, height), footage.duration_s, thumbnail)
        except DuofoldError as error:
            raise DuofoldError(str(error).replace(str(path), name)) from None
        self._known[upload.id] = upload
        return upload

    def __getitem__(self, id: str) -> Upload:
        if id not in self._known:
            raise DuofoldError("the studio no longer has that file; drop it in again")
        return self._known[id]

    def all(self) -> list[Upload]:
        return list(self._known.values())

    def named(self, name: str) -> Upload | None:
        """The latest upload whose name ends as the path `name` does."""
        return next((one for one in reversed(self.all()) if last_part(one.name) == last_part(name)), None)

    def in_users_words(self, message: object) -> str:
        """`message`, with each upload's name in place of its path."""
        text = str(message)
        for upload in self.all():
            text = text.replace(str(upload.path), upload.name)
        return text


def last_part(name: str) -> str:
    """A file's own name, without folders or control characters."""
    return re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", name)[-1])[-255:] or "upload"
