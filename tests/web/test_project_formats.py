"""Projects of each format version, as a release wrote them. They are never written again.

Each was made of the example corpus with the small pack of the model formats, and has every kind of
edit. Beside it are the history and the rows that it then gave.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from whytopic import Knowledge
from whytopic.knowledge.home import home_folder
from whytopic.web.projects import edits, store

FORMATS = Path(__file__).parent / "formats"
PACK = Path(__file__).parents[1] / "models" / "formats" / "1" / "pack"
ID = "1" * 32


def test_the_current_format_has_its_file_with_every_kind_of_edit():
    log = store.Store(FORMATS / str(store.FORMAT)).log()
    assert {type(entry.edit) for entry in log} == set(get_args(edits.Edit))


@pytest.mark.parametrize("folder", sorted(FORMATS.iterdir()), ids=lambda folder: folder.name)
def test_a_stored_project_opens_whole(folder, serve, as_project, tmp_path):
    expected = json.loads((folder / "expected.json").read_bytes())
    database = shutil.copytree(folder, tmp_path / ID) / "project.sqlite"
    project = as_project(serve(knowledge=Knowledge.load(PACK), projects=tmp_path), ID)
    assert [edit["summary"] for edit in project.get("/edits").json()] == expected["history"]
    rows = [[row["topic"], row["topic_name"], row["decided_by"]] for row in project.rows()]
    assert rows == expected["rows"]
    assert database.read_bytes() == (folder / "project.sqlite").read_bytes()  # so it was not refit
    [merge] = [edit["id"] for edit in project.get("/edits").json() if edit["kind"] == "merge"]
    labels = project.ids()
    assert len(project.run("undo", edit=merge)["topics"]) == len(labels) + 1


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
