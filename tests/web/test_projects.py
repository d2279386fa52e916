"""Projects through the API: starting them, reading them, and keeping or deleting them."""

import io
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import httpx
import openpyxl
import pytest

from whytopic import Label, TopicClassifier, TopicModel, load
from whytopic.knowledge.home import home_folder
from whytopic.web import limits


def folder_of(project):
    return home_folder() / "projects" / project.id


def test_an_upload_is_described_and_listed(upload, client, news):
    project = upload()
    state = project.get().json()
    assert (state["rows"], state["columns"]) == (len(news.texts), ["date", "text", "label"])
    assert state["first_rows"][0][1] == news.texts[0]
    assert state["suggested"]["text_columns"] == ["text"]
    assert state["suggested"]["time_column"] == "date"
    latest = client.get("/api/files").json()[0]
    assert (latest["id"], latest["name"]) == (project.id, "../<b>news</b>.csv")
    assert project.get("/view").status_code == project.post("refit").status_code == 409
    assert project.get("/download/upload.csv").status_code == 422
    assert client.get("/api/files/unknown/view").status_code == 404


def test_classifying_gives_the_librarys_result(classified, news, tmp_path):
    expected = list(TopicClassifier(news.names).fit(news.texts).predict(news.texts))
    assert classified.sizes() == Counter(expected)
    rows = [(row["text"], row["topic"]) for row in classified.rows()]
    assert rows == list(zip(news.texts, expected, strict=True))
    assert classified.get("/rows/1").json()["label"] == expected[1]
    (tmp_path / "model").write_bytes(classified.get("/download/model.whytopic").content)
    assert list(load(tmp_path / "model").predict(news.texts)) == expected
    assert news.texts[0] in classified.get("/download/report.html").text
    assert news.texts[0] not in classified.get("/download/report-without-texts.html").text


def test_a_job_that_fails_or_is_stopped_leaves_the_result(classified, client, news, held_fit):
    view, edits = classified.get("/view").json(), classified.get("/edits").json()
    classified.post("classify", labels=news.names, text_columns=["nope"])
    assert "../<b>news</b>.csv has no column 'nope'" in classified.finished()["error"]
    held_fit.clear()
    classified.post("classify", labels=["cooking", "travel"])
    assert classified.post("discover").status_code == 409
    assert client.post("/api/classify", json={"text": "x", "labels": ["space"]}).status_code == 200
    client.delete(f"{classified.path}/job")
    held_fit.set()
    assert "stopped" in classified.finished()["error"]
    assert (classified.get("/view").json(), classified.get("/edits").json()) == (view, edits)


def test_projects_take_turns_with_the_workers(classified, upload, monkeypatch):
    sizes = classified.sizes()
    monkeypatch.setattr(limits, "WORKERS", 1)
    for _ in range(8):
        upload("a.txt", b"a rocket")
    assert not (folder_of(classified) / "scratch").exists()
    assert classified.get("/rows/0").json()["label"] == "space"
    assert classified.sizes() == sizes


def test_deleting_leaves_nothing(serve, upload, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    client, book, content = serve(projects=tmp_path / "projects"), openpyxl.Workbook(), io.BytesIO()
    for cell in "text", "A rocket reached orbit", "She scored a late goal":
        book.active.append([cell])
    book.save(content)
    project = upload("a.xlsx", content.getvalue(), client)
    project.run("classify", labels=["space", "sport"])
    written = openpyxl.load_workbook(io.BytesIO(project.get("/download/results.xlsx").content))
    assert [row[:2] for row in written["Counts"].values][1:3] == [("space", 1), ("sport", 1)]
    project.post("add", name="cooking")  # a job is under way
    assert client.delete(project.path).status_code == 204
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["projects", "tmp"]
    assert client.get("/api/files").json() == []


@pytest.mark.parametrize(
    ("content", "cause"), [(b"SQLite format 3\0", "a.csv is a database"), (b"", "is empty")]
)
def test_a_refused_upload_leaves_nothing(client, content, cause):
    before = client.get("/api/files").json()
    assert cause in client.post("/api/files?name=a.csv", content=content).json()["error"]
    assert client.get("/api/files").json() == before


def test_an_upload_is_bounded(serve, tmp_path):
    client = serve(upload_megabytes=0.001, projects=tmp_path)
    assert "upload limit" in client.post("/api/files?name=a.csv", content=[b"a" * 600] * 2).text
    assert list(tmp_path.iterdir()) == []


def test_edits_survive_a_killed_server(classified, client, as_project, tmp_path):
    copy = tmp_path / "projects" / ("0" * 32)
    shutil.copytree(folder_of(classified), copy)
    command = [sys.executable, "-m", "whytopic", "serve", "--port", "0"]
    environment = os.environ | {"WHYTOPIC_HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
            address = next(filter(None, found))[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=None) as doomed:
                project, sport = as_project(doomed, copy.name), classified.ids()["sport"]
                assert project.post("correct", rows={0: [sport]}).is_success
                assert project.post("refit").json()["job"]["state"] == "running"
                assert project.post("rename", topic=sport, name="Desk 7").is_success
        finally:
            server.kill()
    shutil.move(copy, home_folder() / "projects")
    project = as_project(client, copy.name)
    assert project.topics()[:2] == ["Desk 7", "Desk 7"]
    rename, refit, *_ = project.get("/edits").json()
    assert (rename["kind"], refit["kind"], refit["moved"] is None) == ("rename", "refit", False)
    client.delete(project.path)


def test_the_servers_model_is_applied_as_it_is(serve, upload):
    labels = [Label("sport"), Label("tennis", parent="sport"), Label("space")]
    client = serve(TopicClassifier(labels))
    project = upload("texts.txt", b"A rocket\nA racket at Wimbledon\n", client)
    project.run("classify")
    assert project.sizes() == {"space": 1, "tennis": 1, "sport": 0}
    ids = project.ids()
    view = project.run("rename", topic=ids["sport"], name="games")
    [games] = [branch for branch in view["tree"] if branch["topic"] == ids["sport"]]
    assert games["children"] == [{"topic": ids["tennis"], "children": []}]


def test_a_saved_topic_model_is_uploaded_and_kept(upload, client, news, tmp_path):
    model, project = TopicModel(4).fit(news.texts), upload()
    model.save(tmp_path / "model")
    client.post(f"{project.path}/model", content=b"no model")
    assert "is not a whytopic model" in project.finished()["error"]
    client.post(f"{project.path}/model", content=(tmp_path / "model").read_bytes())
    assert project.sizes() == {topic.name: topic.size for topic in model.topics_}
    client.post(f"{project.path}/model?group_column=label")
    assert project.get("/view").json()["groups"]["column"] == "label"


def test_a_project_corrects_its_shares_and_gives_each_label_a_column(client, upload):
    rows = ["a rocket,space", "a comet,sport", "tennis,sport", "a rocket,", "a goal in football,"]
    project = upload("a.csv", "\n".join(["text,true", *rows]).encode(), client)
    project.run("classify", labels=["space", "sport"], fit=False, checked_column="true")
    view = project.run("rename", topic=project.ids()["space"], name="the sky")
    estimates = {topic["name"]: topic["corrected"]["estimate"] for topic in view["topics"]}
    assert 0.3 < estimates["the sky"] < 0.5 < estimates["sport"] < 0.7
    book = openpyxl.load_workbook(io.BytesIO(project.get("/download/label-columns.xlsx").content))
    assert [row[-2:] for row in book.active.values][:4] == [
        *[("sport", "the sky"), (0, 1), (0, 1), (1, 0)]
    ]


def test_a_fit_that_expects_to_be_often_wrong_says_so(upload):
    project = upload()
    project.run("classify", labels=["fishing", "furniture", "geology", "jazz", "knitting"])
    assert "Examples are the remedy" in " ".join(project.finished()["warnings"])
