"""The example film as a document, to start from."""

import tempfile
from contextlib import suppress
from pathlib import Path

from duofold.errors import DuofoldError
from duofold.media.example import LANGUAGES, write_app
from duofold.media.scene_file import parse_table
from duofold.web.studio.document import Document, Link
from duofold.web.studio.uploads import Uploads

_IN_WHEEL = Path(__file__).with_name("launch.toml")  # pyproject.toml puts it there
SCENE_FILE = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[4] / "examples" / "launch.toml"
APP_FOLDER = "ridgeline"  # where the scene file looks for the app's screens


def example_document(uploads: Uploads) -> Document:
    """Without the variants in a language that the system has no font for."""
    table = parse_table(SCENE_FILE.read_text(encoding="utf-8"))
    document, links = Document(table=table), {}
    with tempfile.TemporaryDirectory(prefix="duofold-") as folder:
        try:
            write_app(Path(folder, APP_FOLDER))
        except DuofoldError:
            write_app(Path(folder, APP_FOLDER), LANGUAGES[:1])
        for name in document.names:
            with suppress(FileNotFoundError), Path(folder, name).open("rb") as file:
                links[name] = Link(upload=uploads.add(file, name).id)
    whole = {name: own for name, own in table["variants"].items() if links.keys() >= set(document.names_in(name))}
    return Document(table=table | {"variants": whole}, files=links).pruned()
