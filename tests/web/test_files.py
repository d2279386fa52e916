import csv
import io
import tempfile
from collections import Counter

import pytest

from whytopic import Label, TopicClassifier, TopicModel, load
from whytopic.web import limits


def sizes(view):
    return {topic["name"]: topic["size"] for topic in view["topics"]}


def ids(view):
    return {topic["name"]: topic["id"] for topic in view["topics"]}


def results(uploaded):
    text = uploaded.get("/download/results.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_an_upload_is_described(uploaded, news):
    state = uploaded.state
    assert (state["rows"], state["columns"]) == (len(news.texts), ["date", "text", "label"])
    assert state["first_rows"][0][1] == news.texts[0]
    assert state["suggested"]["text_columns"] == ["text"]
    assert state["suggested"]["time_column"] == "date"


def test_classifying_gives_the_librarys_result(uploaded, news, tmp_path):
    view = uploaded.run("classify", labels=news.names, group_column="label")
    expected = list(TopicClassifier(news.names).fit(news.texts).predict(news.texts))
    assert sizes(view) == Counter(expected)
    rows = results(uploaded)
    assert [(row["text"], row["topic"]) for row in rows] == list(
        zip(news.texts, expected, strict=True)
    )
    assert uploaded.get("/rows/1").json()["label"] == expected[1]
    (tmp_path / "model").write_bytes(uploaded.get("/download/model.whytopic").content)
    assert list(load(tmp_path / "model").predict(news.texts)) == expected
    assert news.texts[0] in uploaded.get("/download/report.html").text
    assert news.texts[0] not in uploaded.get("/download/report-without-texts.html").text


def test_corrections_outlast_renames_and_merges_of_labels(uploaded, news):
    uploaded.run("classify", labels=news.names)
    view = uploaded.run("refit", corrections={0: "sport"})
    view = uploaded.run("rename", topic=ids(view)["sport"], name="Desk 7")
    assert [row["topic"] for row in results(uploaded)[:2]] == ["Desk 7", "Desk 7"]
    view = uploaded.run("merge", topics=[ids(view)["politics"], ids(view)["Desk 7"]])
    assert [row["topic"] for row in results(uploaded)[:3]] == ["politics"] * 3
    assert (view["texts"][0]["known"], len(view["topics"])) == (True, len(news.names) - 1)


def test_discovered_topics_are_renamed_merged_and_taught(uploaded, news):
    model = TopicModel(4).fit(news.texts)
    assert sizes(uploaded.run("discover", topics=4)) == {t.name: t.size for t in model.topics_}
    assert ids(uploaded.run("rename", topic=1, name="Desk 7"))["Desk 7"] == 1
    view = uploaded.run("merge", topics=[1, 2])
    assert sizes(view)["Desk 7"] == model.topic(1).size + model.topic(2).size
    row = model.labels_.tolist().index(0)
    assert sizes(uploaded.run("refit", corrections={row: "Desk 7"})).keys() == sizes(view).keys()
    assert results(uploaded)[row]["topic"] == "Desk 7"


def test_a_job_that_fails_or_is_stopped_leaves_the_result(uploaded, client, news):
    view = uploaded.run("discover", topics=3)
    uploaded.start("classify", labels=news.names, text_columns=["nope"])
    assert "../<b>news</b>.csv has no column 'nope'" in uploaded.finished()["error"]
    uploaded.start("classify", labels={f"label {n}": text for n, text in enumerate(news.texts)})
    assert uploaded.start("discover").status_code == 409
    assert client.post("/api/classify", json={"text": "x", "labels": ["space"]}).status_code == 200
    client.delete(f"{uploaded.path}/job")
    assert "stopped" in uploaded.finished()["error"]
    assert uploaded.get("/view").json() == view
    assert uploaded.run("rename", topic=0, name="Still here")


def test_open_files_and_jobs_are_bounded(uploaded, client, monkeypatch):
    uploaded.run("discover", topics=2)
    monkeypatch.setattr(limits, "OPEN_FILES", 1)
    assert client.post("/api/files?name=a.txt", content=b"a rocket").status_code == 429
    monkeypatch.setattr(limits, "RUNNING_JOBS", 0)
    assert uploaded.start("discover").status_code == 429


@pytest.mark.parametrize(
    ("content", "cause"), [(b"%PDF-1.7", "a.csv is a PDF"), ([b"a" * 600] * 2, "--max-upload")]
)
def test_a_refused_upload_leaves_nothing(serve, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    response = serve(upload_megabytes=0.001).post("/api/files?name=a.csv", content=content)
    assert cause in response.json()["error"]
    assert list(tmp_path.glob("whytopic-*")) == []


def test_only_named_downloads_exist(uploaded, client):
    assert uploaded.get("/download/upload.csv").status_code == 422
    assert client.get("/api/files/unknown/view").status_code == 404


def test_the_saved_model_is_applied_as_it_is(serve, upload):
    labels = [Label("sport"), Label("tennis", parent="sport"), Label("space")]
    file = upload(serve(TopicClassifier(labels)), "texts.txt", b"A rocket\nA racket at Wimbledon\n")
    view = file.run("classify")
    assert sizes(view) == {"space": 1, "tennis": 1, "sport": 0}
    view = file.run("rename", topic=ids(view)["sport"], name="games")
    assert view["tree"][0] == {"topic": 0, "children": [{"topic": 2, "children": []}]}
