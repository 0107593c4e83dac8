"""The studio's documents and their undo history, in SQLite, so that neither a crash nor a second studio loses any."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from duofold.errors import DuofoldError
from duofold.web.studio.document import Document

LONGEST_HISTORY = 200
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY,
    origin TEXT,  -- the file that `duofold studio` was given when it began the document
    step INTEGER NOT NULL,  -- later steps are there to be redone
    gesture TEXT,  -- what made that step; more of the same gesture rewrites it
    revision INTEGER NOT NULL,  -- counts every change, so that another tab can tell it is behind
    used REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS steps (
    id TEXT REFERENCES documents ON DELETE CASCADE, step INTEGER, content TEXT NOT NULL, PRIMARY KEY (id, step)
);
"""
_CURRENT = """
SELECT id, content, revision, used,
    EXISTS (SELECT 1 FROM steps AS s WHERE s.id = documents.id AND s.step < documents.step),
    EXISTS (SELECT 1 FROM steps AS s WHERE s.id = documents.id AND s.step > documents.step)
FROM documents JOIN steps USING (id, step)
"""


class Stored(NamedTuple):
    """A document as it stands. `used` is when it was last opened or changed, in seconds since 1970."""

    id: str
    document: Document
    revision: int
    used: float
    can_undo: bool
    can_redo: bool


class History:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._transaction() as database:
            database.executescript(_SCHEMA)

    def __getitem__(self, id: str) -> Stored:
        for stored in self._select("WHERE id = ?", id):
            return stored
        raise DuofoldError("this film was removed from the studio; choose another under Open")

    def recent(self) -> list[Stored]:
        return self._select("ORDER BY used DESC")

    def begun_with(self, origin: str) -> Stored | None:
        return next(iter(self._select("WHERE origin = ? ORDER BY used DESC", origin)), None)

    def create(self, document: Document, origin: str | None = None) -> str:
        id = secrets.token_hex(6)
        with self._transaction() as database:
            database.execute("INSERT INTO documents VALUES (?, ?, 0, NULL, 0, ?)", (id, origin, time.time()))
            database.execute("INSERT INTO steps VALUES (?, 0, ?)", (id, document.model_dump_json()))
        return id

    def record(self, id: str, document: Document, gesture: str | None = None) -> None:
        """Make `document` the next step. The steps of one `gesture`, such as a drag, are undone together."""
        with self._transaction() as database:
            database.execute(
                "UPDATE documents SET step = step + NOT coalesce(gesture = :gesture, 0), gesture = :gesture,"
                " revision = revision + 1, used = :now WHERE id = :id",
                {"id": id, "gesture": gesture, "now": time.time()},
            )
            (step,) = database.execute("SELECT step FROM documents WHERE id = ?", (id,)).fetchone()
            database.execute(
                "DELETE FROM steps WHERE id = ? AND (step >= ? OR step < ?)", (id, step, step - LONGEST_HISTORY)
            )
            database.execute("INSERT INTO steps VALUES (?, ?, ?)", (id, step, document.model_dump_json()))

    def travel(self, id: str, steps: int) -> None:
        """Undo (-1) or redo (1), if there is such a step."""
        with self._transaction() as database:
            database.execute(
                "UPDATE documents SET step = step + :by, gesture = NULL, revision = revision + 1 WHERE id = :id"
                " AND EXISTS (SELECT 1 FROM steps WHERE steps.id = :id AND steps.step = documents.step + :by)",
                {"id": id, "by": steps},
            )

    def touch(self, id: str) -> None:
        with self._transaction() as database:
            database.execute("UPDATE documents SET used = ? WHERE id = ?", (time.time(), id))

    def remove(self, id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM documents WHERE id = ?", (id,))

    def uploads_in_use(self) -> set[str]:
        """By any step, since an undo can bring each back."""
        query = "SELECT DISTINCT json_extract(value, '$.upload') FROM steps, json_each(content, '$.files')"
        with self._transaction() as database:
            return {upload for (upload,) in database.execute(query)}

    def _select(self, condition: str, *values: str) -> list[Stored]:
        with self._transaction() as database:
            rows = database.execute(_CURRENT + condition, values).fetchall()
        return [
            Stored(id, Document.model_validate_json(content), revision, used, bool(can_undo), bool(can_redo))
            for id, content, revision, used, can_undo, can_redo in rows
        ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, so that any thread may call."""
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute("PRAGMA foreign_keys = ON")
                yield database
        except sqlite3.DatabaseError as error:
            raise DuofoldError(f"cannot keep the studio's work in {self._path}: {error}") from None
