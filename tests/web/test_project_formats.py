"""Projects of each format version, as a release wrote them. They are never written again.

`write_format.py` writes the current format's, until that is released.
Each was made of the example corpus with the small pack of the model formats. Beside it are the
history and the rows that it then gave.
"""

import json
import secrets
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import get_args

import pytest

from whytopic.knowledge.home import home_folder
from whytopic.web.projects import edits, store

FORMATS = Path(__file__).parent / "formats"
ID = "1" * 32


def test_the_current_format_has_its_file_with_every_kind_of_edit():
    log = store.Store(FORMATS / str(store.FORMAT)).log()
    assert {type(entry.edit) for entry in log} == set(get_args(edits.Edit))


def test_the_vectors_that_stored_projects_take_from_the_built_in_pack_stay(english):
    """Projects of format 2 hold only these digests. A pack with other vectors must keep these."""
    tables = english.pack.vectors, english.pack.pieces
    assert [sha256(x.codes.tobytes()).hexdigest()[:16] for x in tables] == [
        "5cb856d962d8901a",
        "9afc76e48bb87bf1",
    ]


def stored_models(folder):
    with closing(sqlite3.connect(f"{folder.as_uri()}/project.sqlite?mode=ro", uri=True)) as stored:
        [[version]] = stored.execute("PRAGMA user_version")
        table = "files" if version == 1 else "pieces"
        return {content for [content] in stored.execute(f"SELECT content FROM {table}")}


@pytest.mark.parametrize("folder", sorted(FORMATS.iterdir()), ids=lambda folder: folder.name)
def test_a_stored_project_opens_whole(folder, small_server, as_project):
    client, projects = small_server
    expected = json.loads((folder / "expected.json").read_bytes())
    copy = shutil.copytree(folder, projects / secrets.token_hex(16))
    project = as_project(client, copy.name)
    history = project.get("/edits").json()
    for edit, summary in zip(history, expected["history"], strict=True):
        assert edit["kind"] == "refit" or edit["summary"].startswith(summary)  # counts are today's
    rows = [[row["topic"], row.get("topic_name"), row["decided_by"]] for row in project.rows()]
    assert rows == expected["rows"]
    assert stored_models(copy) == stored_models(folder)  # so it was not refit
    row = next(at for at, (*_, decided_by) in enumerate(rows) if decided_by == "model")
    project.run("refit")
    before = project.topics()
    project.run("refit", corrections={row: before[row]})
    assert project.topics() == before
    [merge] = [edit["id"] for edit in history if edit["kind"] == "merge"]
    labels = project.ids()
    assert len(project.run("undo", edit=merge)["topics"]) == len(labels) + 1
    client.delete(project.path)


@pytest.mark.parametrize("cause", ["Upgrade whytopic", "cannot be read"])
def test_a_newer_or_damaged_project_says_so_and_can_be_deleted(client, cause):
    database = shutil.copytree(FORMATS / "1", home_folder() / "projects" / ID) / "project.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    if cause == "cannot be read":
        database.write_bytes(database.read_bytes()[100:])
    [listed] = [item for item in client.get("/api/files").json() if item["id"] == ID]
    assert cause in listed["problem"]
    assert cause in client.get(f"/api/files/{ID}").json()["error"]
    assert client.delete(f"/api/files/{ID}").status_code == 204
