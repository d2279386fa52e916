"""Bring a project of an earlier format up to the present one, in one transaction."""

import json
import sqlite3
from contextlib import suppress

from whytopic.errors import InputError
from whytopic.web.projects.edits import Correct, Entry
from whytopic.web.projects.state import State
from whytopic.web.projects.store import Store, add_piece

_TABLES_OF_2 = (
    "ALTER TABLE files RENAME TO old_files",
    "CREATE TABLE pieces (digest BLOB PRIMARY KEY, is_deflated INTEGER NOT NULL, content BLOB)",
    "CREATE TABLE files (position INTEGER PRIMARY KEY, name TEXT NOT NULL, digest BLOB NOT NULL)",
    """CREATE TABLE copies (
        columns TEXT, row INTEGER, first INTEGER NOT NULL, PRIMARY KEY (columns, row)
    ) WITHOUT ROWID""",
)


def upgrade(store: Store) -> None:
    default_columns = store.preview().suggested.text_columns
    with store.transaction() as database:
        if database.execute("PRAGMA user_version").fetchone()[0] != 1:
            return
        database.execute("BEGIN IMMEDIATE")
        for statement in _TABLES_OF_2:
            database.execute(statement)
        for name, content in database.execute("SELECT name, content FROM old_files ORDER BY piece"):
            add_piece(database, name, content)
        database.execute("DROP TABLE old_files")
        _upgrade_log(database, default_columns)
        database.execute("PRAGMA user_version = 2")
    with suppress(InputError), store.transaction() as database:  # this only gives room back
        database.executescript("PRAGMA auto_vacuum = FULL; VACUUM")


def _upgrade_log(database: sqlite3.Connection, default_columns: list[str]) -> None:
    """In format 1, a start had all its labels' words, and a refit fitted the labels anew."""
    entries, state = list[Entry](), State(tuple(default_columns))
    for row in database.execute("SELECT * FROM log ORDER BY id").fetchall():
        edit = json.loads(row["edit"])
        if edit["kind"] == "start":
            edit["undescribed"] = [part["id"] for part in (*edit["parts"], *edit["kept"])]
            had_learned = state.learned and edit["job"] == "discover"
            edit["learns"] = "all" if not edit["model"] or edit["kept"] or had_learned else "none"
        elif edit["kind"] == "refit":
            edit["is_anew"] = True
        elif edit["kind"] == "correct":
            edit["columns"] = state.columns if state.start else sorted(default_columns)
        database.execute("UPDATE log SET edit = ? WHERE id = ?", [json.dumps(edit), row["id"]])
        if row["status"] == "withdrawn":
            continue
        entries.append(Entry(**dict(row, edit=edit)))
        if not isinstance(entries[-1].edit, Correct):
            state = State.replayed(entries, default_columns)
