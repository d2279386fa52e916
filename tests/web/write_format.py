"""Write the test project of the current format, with every kind of edit. Run it as a script."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import SMALL_PACK, Project, running

from whytopic import Knowledge
from whytopic.web.app import create_app
from whytopic.web.projects.editor import Editor
from whytopic.web.projects.log import Log
from whytopic.web.projects.store import FORMAT, Store

HERE = Path(__file__).parent


def edit(project):
    project.run("discover", topics=5, sentiment=True)
    project.run("rename", topic=0, name="Desk 7")
    project.run("merge", topics=[1, 2])
    project.run("rename", topic=3, name="A slip")
    project.run("undo")
    project.run("add", name="Launches", description="rocket")
    project.run("describe", topic=5, description="rocket, orbit")
    project.run("correct", rows={0: [3], 1: [], 2: [0, 4]})
    project.run("sentiment", row=0, topic=3, start=0, end=10, sentiment="positive")
    project.run("refit")
    project.run("correct", rows={3: [5]})


def add_teaching(folder):
    """A language model's edit needs a server, so these go straight into the log."""
    log = Log(Store(folder))
    editor = Editor(log)
    editor.check({4: [3], 5: []}, ())
    editor.hear("tiny", {6: (3,)}, log.state.columns)
    editor.undo(None, is_undone=True)
    log.settle(log.pending, "done")
    expected = json.loads((folder / "expected.json").read_bytes())
    expected["history"][:0] = ["Learned 1 answer from tiny", "Checked 2 random rows"]
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    folder, news = HERE / "formats" / str(FORMAT), HERE.parents[1] / "examples" / "news.csv"
    folder.mkdir(exist_ok=True)
    pack = Knowledge.load(SMALL_PACK)
    with (
        TemporaryDirectory() as projects,
        running(create_app(knowledge=pack, projects=Path(projects))) as client,
    ):
        made = client.post("/api/files?name=news.csv", content=news.read_bytes())
        project = Project(client, made.json()["id"])
        edit(project)
        expected = {
            "history": [edit["summary"] for edit in project.get("/edits").json()],
            "rows": [[x["topic"], x["topic_name"], x["decided_by"]] for x in project.rows()],
        }
        (folder / "expected.json").write_text(json.dumps(expected) + "\n", "utf-8")
        shutil.copy(Path(projects, project.id, "project.sqlite"), folder)
    add_teaching(folder)
