"""A project on disk: one SQLite database, which has the file, the log and the fitted models."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from zipfile import ZipFile

from pydantic_core import from_json

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.projects.edits import Entry
from whytopic.web.projects.schemas import Parsing, Preview

FORMAT = 2
UPLOAD = "upload"  # the name of the user's own file among the stored ones

_TABLES = f"""
    PRAGMA auto_vacuum = FULL;
    BEGIN;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE project (parsing TEXT NOT NULL, preview TEXT);
    CREATE TABLE pieces (digest BLOB PRIMARY KEY, is_deflated INTEGER NOT NULL, content BLOB);
    CREATE TABLE files (position INTEGER PRIMARY KEY, name TEXT NOT NULL, digest BLOB NOT NULL);
    CREATE TABLE copies (
        columns TEXT, row INTEGER, first INTEGER NOT NULL, PRIMARY KEY (columns, row)
    ) WITHOUT ROWID;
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
_ADD_TO_FILE = "INSERT INTO files VALUES (NULL, ?, ?)"
_DROP_UNUSED = "DELETE FROM pieces WHERE digest NOT IN (SELECT digest FROM files)"
_MODEL_PIECE_BYTES = 65_536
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
        store._run("INSERT INTO project VALUES (?, NULL)", parsing.model_dump_json())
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

    def append(self, entry: Entry) -> None:
        values = entry.id, entry.time, entry.edit.model_dump_json(), entry.summary, entry.status
        self._run("INSERT INTO log VALUES (?, ?, ?, ?, ?, NULL)", *values)

    def update(self, entries: Iterable[Entry]) -> None:
        """Store the outcome of their job. Nothing else of an entry ever changes."""
        rows = ((entry.status, entry.moved, entry.id) for entry in entries)
        with self.transaction() as database:
            database.executemany("UPDATE log SET status = ?, moved = ? WHERE id = ?", rows)

    def copies(self, columns: tuple[str, ...], rows: Iterable[int]) -> dict[int, int]:
        """For those of the rows that repeat a text, the first row that has it."""
        wanted = "columns = ? AND row IN (SELECT value FROM json_each(?))"
        values = json.dumps(columns), json.dumps(list(rows))
        return dict(map(tuple, self._run(f"SELECT row, first FROM copies WHERE {wanted}", *values)))

    def has_copies(self, columns: tuple[str, ...]) -> bool:
        query = "SELECT 1 FROM copies WHERE columns = ? LIMIT 1"
        return bool(self._run(query, json.dumps(columns)))

    def add_copies(self, columns: tuple[str, ...], pairs: Iterable[tuple[int, int]]) -> None:
        """Each pair is a row, and the first that has its text."""
        key = json.dumps(columns)
        rows = ((key, *pair) for pair in pairs)
        with self.transaction() as database:
            database.executemany("INSERT OR IGNORE INTO copies VALUES (?, ?, ?)", rows)

    def has_file(self, name: str) -> bool:
        return bool(self._run("SELECT 1 FROM files WHERE name = ? LIMIT 1", name))

    def add_piece(self, name: str, content: bytes) -> None:
        with self.transaction() as database:
            add_piece(database, name, content)

    def add_model(self, name: str, path: Path, in_pack: Sequence[bytes]) -> None:
        """Store an uncompressed model, but for what another model has, or its pack has.

        Old fits make room, since the log can make them again.
        """
        known = {digest for [digest] in self._run("SELECT digest FROM pieces")}
        pieces = [(sha256(piece).digest(), piece) for piece in _model_pieces(path, in_pack)]
        new = [(k, zlib.compress(x, 1)) for k, x in pieces if k not in known and x not in in_pack]
        with self.transaction() as database:
            database.execute("DELETE FROM files WHERE name = ?", [name])
            database.executemany("INSERT OR IGNORE INTO pieces VALUES (?, true, ?)", new)
            database.executemany(_ADD_TO_FILE, ((name, key) for key, _ in pieces))
            for kind in "fit-%", "refit-%":
                database.execute(
                    """DELETE FROM files WHERE name IN (
                        SELECT name FROM files WHERE name LIKE ?
                        GROUP BY name ORDER BY max(position) DESC LIMIT -1 OFFSET ?)""",
                    [kind, limits.STORED_FITS],
                )
            database.execute(_DROP_UNUSED)

    def remove_file(self, name: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM files WHERE name = ?", [name])
            database.execute(_DROP_UNUSED)

    def extract(self, name: str, path: Path, in_pack: Sequence[bytes] = ()) -> None:
        """Copy a stored file out, a piece at a time, so that no edit waits for all of it."""
        query = "SELECT is_deflated, content FROM pieces WHERE digest = ?"
        digests = self._run("SELECT digest FROM files WHERE name = ? ORDER BY position", name)
        lent = {sha256(piece).digest(): [(False, piece)] for piece in in_pack}
        with self.transaction() as database, path.open("wb") as file:
            for [digest] in digests:
                if not (found := lent.get(digest) or database.execute(query, [digest]).fetchall()):
                    raise InputError("This project needs the pack that it was made with.")
                [[is_deflated, content]] = found
                file.write(zlib.decompress(content) if is_deflated else content)

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode=rw"  # a deleted project must not come back empty
        try:
            with closing(sqlite3.connect(address, _LOCK_SECONDS, uri=True)) as database, database:
                database.row_factory = sqlite3.Row
                # A commit is the journal's removal, which only this setting makes durable.
                database.execute("PRAGMA synchronous = EXTRA")
                [version] = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise InputError(
                        f"This project has format {version}, and this whytopic reads up to "
                        f"format {FORMAT}. Upgrade whytopic."
                    )
                yield database
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise InputError(
                f"The project cannot be read or saved: {error}. "
                "Check the disk, or restore the project's folder from a copy."
            ) from error


def add_piece(database: sqlite3.Connection, name: str, content: bytes) -> None:
    """Files that have the same piece share it."""
    digest = sha256(content).digest()
    database.execute("INSERT OR IGNORE INTO pieces VALUES (?, false, ?)", [digest, content])
    database.execute(_ADD_TO_FILE, [name, digest])


def _model_pieces(path: Path, whole: Sequence[bytes]) -> Iterator[bytes]:
    """It is cut where each array starts, since models have most of their arrays in common."""
    content = path.read_bytes()
    with ZipFile(path) as archive:
        cuts = {len(content), *(member.header_offset for member in archive.infolist())}
    spans = {(at, at + len(piece)) for piece in whole if (at := content.find(piece)) >= 0}
    for start, end in pairwise(sorted(cuts.union(*spans))):
        step = end - start if (start, end) in spans else _MODEL_PIECE_BYTES
        yield from (content[at : min(at + step, end)] for at in range(start, end, step))
