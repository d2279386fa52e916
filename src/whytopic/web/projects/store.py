"""A project on disk: one SQLite database, which has the file, the log and the fitted models."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pydantic_core import from_json

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.projects.edits import Edit, Entry
from whytopic.web.projects.schemas import Parsing, Preview

FORMAT = 1
UPLOAD = "upload"  # the name of the user's own file among the stored ones
PIECE_BYTES = 4_000_000

_TABLES = f"""
    BEGIN;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE project (parsing TEXT NOT NULL, preview TEXT);
    CREATE TABLE files (piece INTEGER PRIMARY KEY, name TEXT NOT NULL, content BLOB NOT NULL);
    CREATE TABLE log (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time TEXT NOT NULL,
        edit TEXT NOT NULL,
        summary TEXT NOT NULL,
        status TEXT NOT NULL,
        moved INTEGER
    );
    COMMIT;
"""
_ADD_PIECE = "INSERT INTO files (name, content) VALUES (?, ?)"
_LOCK_SECONDS = 60


class Store:
    """The database in a project's folder. Each change is on the disk when its call returns."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "project.sqlite"
        self.scratch = folder / "scratch"  # a worker's files, which can all be made again

    @classmethod
    def create(cls, folder: Path, parsing: Parsing) -> "Store":
        store = cls(folder)
        try:
            folder.mkdir(mode=0o700, parents=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep a project in {folder.parent}: {error.strerror}. "
                "Start the server with WHYTOPIC_HOME set to another folder."
            ) from error
        with closing(sqlite3.connect(store.path)) as database:
            database.executescript(_TABLES)
        with store._transaction() as database:
            database.execute("INSERT INTO project VALUES (?, NULL)", [parsing.model_dump_json()])
        return store

    def parsing(self) -> Parsing:
        [[parsing]] = self._run("SELECT parsing FROM project")
        return Parsing.model_validate_json(parsing)

    def preview(self) -> Preview:
        [[preview]] = self._run("SELECT preview FROM project")
        if preview is None:
            raise InputError("The upload of this file has not finished.")
        return Preview.model_validate_json(preview)

    def set_preview(self, preview: Preview) -> None:
        self._run("UPDATE project SET preview = ?", preview.model_dump_json())

    def log(self) -> list[Entry]:
        rows = self._run("SELECT * FROM log ORDER BY id")
        return [Entry(**dict(row, edit=from_json(row["edit"]))) for row in rows]

    def count_edits(self) -> int:
        [[count]] = self._run(
            "SELECT count(*) FROM log WHERE summary != '' AND status != 'withdrawn'"
        )
        return int(count)

    def append(self, edit: Edit, summary: str, *, is_pending: bool) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        values = time, edit.model_dump_json(), summary, "pending" if is_pending else "done"
        self._run("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, NULL)", *values)

    def confirm(self, entries: list[int], moved: int | None) -> None:
        """Mark pending entries as done. The last of them gets the count of moved texts."""
        rows = [(moved if entry == entries[-1] else None, entry) for entry in entries]
        with self._transaction() as database:
            database.executemany("UPDATE log SET status = 'done', moved = ? WHERE id = ?", rows)

    def withdraw(self, entries: list[int]) -> None:
        rows = [[entry] for entry in entries]
        with self._transaction() as database:
            database.executemany("UPDATE log SET status = 'withdrawn' WHERE id = ?", rows)

    def has_file(self, name: str) -> bool:
        return bool(self._run("SELECT 1 FROM files WHERE name = ? LIMIT 1", name))

    def add_piece(self, name: str, content: bytes) -> None:
        self._run(_ADD_PIECE, name, content)

    def add_file(self, name: str, path: Path) -> None:
        """Store a file whole. Old fits make room, since the log can make them again."""
        with self._transaction() as database, path.open("rb") as file:
            database.execute("DELETE FROM files WHERE name = ?", [name])
            pieces = iter(partial(file.read, PIECE_BYTES), b"")
            database.executemany(_ADD_PIECE, ((name, piece) for piece in pieces))
            database.execute(
                """DELETE FROM files WHERE name IN (
                    SELECT name FROM files WHERE name LIKE 'fit-%'
                    GROUP BY name ORDER BY max(piece) DESC LIMIT -1 OFFSET ?)""",
                [limits.STORED_FITS],
            )

    def remove_file(self, name: str) -> None:
        self._run("DELETE FROM files WHERE name = ?", name)

    def extract(self, name: str, path: Path) -> None:
        """Copy a stored file out, a piece at a time, so that no edit waits for all of it."""
        with path.open("wb") as file:
            for [piece] in self._run("SELECT piece FROM files WHERE name = ? ORDER BY 1", name):
                [[content]] = self._run("SELECT content FROM files WHERE piece = ?", piece)
                file.write(content)

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._transaction() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode=rw"  # a deleted project must not come back empty
        try:
            with closing(sqlite3.connect(address, _LOCK_SECONDS, uri=True)) as database, database:
                database.row_factory = sqlite3.Row
                [version] = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise InputError(
                        f"This project has format {version}, and this whytopic reads up to "
                        f"format {FORMAT}. Upgrade whytopic."
                    )
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The project cannot be read or saved: {error}. "
                "Check the disk, or restore the project's folder from a copy."
            ) from error
