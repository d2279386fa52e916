"""Edits outlast other topics, columns and lists, failures and restarts, and History says how."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from whytopic import TopicModel, load
from whytopic.web.projects.store import Store
from whytopic.web.projects.worker import Lane


@pytest.fixture
def project(upload, small_server):
    return upload(client=small_server[0])


@pytest.fixture
def classified(project, news):
    project.run("classify", labels=news.names)
    return project


def standings(project):
    return [(edit["kind"], edit["standing"]) for edit in project.get("/edits").json()]


def wordings(project):
    return {label["name"]: label["description"] for label in project.get().json()["labels"]}


@pytest.mark.parametrize(
    "steps",
    [
        [("discover", {"topics": 2}), ("discover", {"topics": 7})],
        [("level", {"to": "finer"}), ("level", {"to": "broader"})],
    ],
    ids=["count", "level"],
)
def test_edits_return_with_their_topics(upload, steps, tmp_path):
    project = upload()
    project.run("discover", topics=steps[1][1].get("topics"))
    *_, renamed, target, merged = project.ids().values()
    project.run("rename", topic=renamed, name="Desk 7")
    project.run("merge", topics=[target, merged])
    project.run("correct", rows={0: [renamed]})
    ids, rows = project.ids(), project.rows()
    for action, body in steps:
        project.run(action, **body)
        assert not any("(2)" in name for name in project.ids())
        (tmp_path / "model").write_bytes(project.get("/download/model.whytopic").content)
        model, written = load(tmp_path / "model"), project.rows()
        assert isinstance(model, TopicModel)
        predicted = model.predict([row["text"] for row in written])
        assert predicted.tolist() == [int(row["topic"]) for row in written]
    assert project.ids() == ids
    assert project.rows() == rows
    assert {standing for kind, standing in standings(project) if kind != "start"} == {"in force"}
    assert f"with your edits, {len(ids)}" in project.get("/edits").json()[0]["summary"]


def test_a_correction_belongs_to_its_text(upload, small_server):
    content = b"liked,disliked\nThe rocket,The vote\nThe match,The doctor\nThe rocket,The bank\n"
    project, labels = upload("a.csv", content, small_server[0]), ["space", "sport", "health"]
    project.run("classify", labels=labels, text_columns=["liked"])
    ids = project.ids()
    project.run("correct", rows={0: [ids["health"]]})
    project.run("correct", rows={2: [ids["sport"]]})
    assert standings(project)[:2] == [("correct", "in force"), ("correct", "replaced")]
    project.run("classify", labels=labels, text_columns=["disliked"])
    project.run("correct", rows={1: []}, text_columns=["liked"])  # from a tab that shows those
    assert {row["decided_by"] for row in project.rows()} == {"model"}
    assert standings(project)[0] == ("correct", "set aside")
    project.run("classify", labels=labels, text_columns=["liked"])
    assert project.topics() == ["sport", "", "sport"]


def test_only_a_refused_edit_is_taken_back(classified, held_fit):
    held_fit.clear()
    classified.post("refit", corrections={0: "sport"})
    classified.post("describe", topic=classified.ids()["space"], description="orbit")
    classified.post("add", name="rocket")
    classified.post("correct", rows={1: [classified.ids()["rocket"]]})
    [*_, refused] = classified.post("add", name="xqzvw").json()["waiting"]
    classified.post("add", name="vote")
    held_fit.set()
    assert list(classified.finished()["refused"]) == [str(refused)]
    assert {standing for _, standing in standings(classified)} == {"in force"}
    assert list(wordings(classified).items())[-4:] == [
        *[("space", "orbit"), ("sport", ""), ("rocket", ""), ("vote", "")]
    ]
    assert classified.topics()[:2] == ["sport", "rocket"]


def test_a_label_returns_with_its_corrections_and_merges(classified):
    ids = classified.ids()
    classified.run("correct", rows={0: [ids["sport"]], 1: [ids["sport"], ids["space"]]})
    classified.run("merge", topics=[ids["sport"], ids["politics"]])
    classified.run("rename", topic=ids["sport"], name="Desk 7")
    classified.run("classify", labels=["space", "health"], as_listed=True)
    assert (classified.topics()[1], classified.get().json()["set_aside"]) == ("space", 1)
    assert standings(classified)[1:4] == [
        *[("rename", "set aside"), ("merge", "set aside"), ("correct", "partly in force")]
    ]
    classified.run("add", name="Desk 7")
    assert classified.topics()[:2] == ["Desk 7", "Desk 7; space"]
    assert (classified.ids()["Desk 7"], wordings(classified)["Desk 7"]) == (
        ids["sport"],
        "sport; politics",
    )
    assert {standing for _, standing in standings(classified)[:-1]} == {"in force"}


def test_a_description_shows_and_replaces_all_that_is_read(classified, tmp_path):
    ids = classified.ids()
    classified.run("rename", topic=ids["space"], name="Desk 7")
    assert wordings(classified)["Desk 7"] == "space"
    classified.run("merge", topics=[ids["space"], ids["sport"]])
    classified.run("describe", topic=ids["space"], description="rocket")
    classified.run("classify", labels=wordings(classified), as_listed=True, ignore=["bank"])
    (tmp_path / "model").write_bytes(classified.get("/download/model.whytopic").content)
    assert load(tmp_path / "model").taxonomy[0].about == ("rocket",)
    classified.run("undo", edit=classified.get("/edits").json()[1]["id"])
    assert wordings(classified)["Desk 7"] == "space; sport"


def test_a_discovery_goes_on_after_a_restart(project, small_server, as_project, monkeypatch):
    client, folder = small_server
    with monkeypatch.context() as patch:  # the server stops before the job has begun
        patch.setattr("whytopic.web.projects.project.Project.catch_up", lambda _: None)
        assert project.post("discover", topics=3).json()["draft"]["settings"]["topics"] == 3
        copy = as_project(client, shutil.copytree(folder / project.id, folder / ("a" * 32)).name)
    assert len(copy.sizes()) == 3
    client.delete(copy.path)


def test_an_edit_outlasts_a_shutdown_that_reaches_the_worker_first(classified, monkeypatch):
    call = Lane.call

    async def terminated(lane, *arguments, **more):
        monkeypatch.undo()
        process = lane._on_silence.__self__._process
        process.terminate()
        process.join()
        return await call(lane, *arguments, **more)

    monkeypatch.setattr(Lane, "call", terminated)
    classified.post("add", name="rocket")
    assert classified.finished()["error"] is None
    assert "rocket" in classified.sizes()


def test_a_failed_first_start_keeps_what_was_typed(project):
    project.post("classify", labels={"space": "rocket", "xqzvw": ""}, ignore=["moon"])
    assert "xqzvw" in project.finished()["error"]
    draft = project.get().json()["draft"]
    assert [(x["name"], x["description"]) for x in draft["labels"]] == [
        *[("space", "rocket"), ("xqzvw", "")]
    ]
    assert (draft["job"], draft["settings"]["ignore"]) == ("classify", ["moon"])
    for name in "results.csv", "model.whytopic":
        assert project.get(f"/download/{name}").status_code == 409


def test_a_discovery_is_undone_after_a_merge_and_made_again(project):
    project.run("discover", topics=4)
    project.run("merge", topics=[0, 1])
    sizes = project.sizes()
    assert not project.post("undo", edit=project.get("/edits").json()[-1]["id"]).json()[
        "has_result"
    ]
    project.finished()
    assert standings(project) == [("merge", "set aside"), ("start", "undone")]
    project.run("discover", topics=4)
    assert project.sizes() == sizes


def test_a_refit_counts_the_corrections_that_it_has_now(classified):
    for row in 0, 1:
        classified.run("correct", rows={row: [classified.ids()["health"]]})
    classified.run("refit")
    refit, correction, *_ = classified.get("/edits").json()
    classified.run("undo", edit=correction["id"])
    assert refit["summary"] == "Refitted with 2 corrections"
    assert classified.get("/edits").json()[0]["summary"] == "Refitted with 1 correction"


def test_the_moves_of_a_change_are_listed(classified):
    ids, before = classified.ids(), classified.topics()
    classified.run("describe", topic=ids["business"], description="rocket, orbit, doctor")
    after, moves = classified.topics(), classified.get("/moves").json()
    pairs = {row: (a, b) for row, (a, b) in enumerate(zip(before, after, strict=True)) if a != b}
    names = {label["id"]: label["name"] for label in moves["labels"]}
    listed = {x["row"]: (names[x["before"][0]], names[x["after"][0]]) for x in moves["texts"]}
    assert listed == pairs
    assert moves["moved"] == len(pairs) > 0
    for label in moves["labels"][:5]:
        assert label["gained"] == sum(new == label["name"] for _, new in pairs.values())
        assert label["lost"] == sum(old == label["name"] for old, _ in pairs.values())
    classified.run("undo")
    assert classified.get("/moves").json()["summary"].startswith("Undone: Described")
    assert classified.get(f"/moves?edit={moves['edit']}").json() == moves


def test_two_deletions_at_once_do_not_fail(classified, small_server):
    client, folder = small_server
    classified.post("add", name="rocket")
    with ThreadPoolExecutor(3) as pool:
        download = pool.submit(classified.get, "/download/results.csv")
        deletions = list(pool.map(client.delete, [classified.path] * 2))
    assert sorted(answer.status_code for answer in deletions) in ([204, 204], [204, 404])
    assert download.result().status_code < 500
    assert not (folder / classified.id).exists()


def test_a_project_is_renamed_and_its_fits_take_little_room(upload, client, news):
    project = upload()
    project.run("classify", labels=news.names)

    def listed():
        return next(item for item in client.get("/api/files").json() if item["id"] == project.id)

    for name in "cooking", "travel":
        project.run("add", name=name)
    assert client.patch(project.path, json={"name": "Spring survey"}).is_success
    assert (listed()["name"], project.get("/view").json()["title"]) == ("Spring survey",) * 2
    assert 1e5 < listed()["bytes"] < 8e6  # the word vectors alone take 23 MB


def test_a_correction_writes_one_entry_durably_and_reads_no_log(
    classified, small_server, monkeypatch
):
    store = Store(small_server[1] / classified.id)
    with store.transaction() as database:
        assert database.execute("PRAGMA synchronous").fetchone()[0] == 3  # EXTRA
    monkeypatch.delattr(Store, "log")
    monkeypatch.delattr("whytopic.web.projects.state.State.replayed")
    assert classified.post("correct", rows={0: []}).json()["unlearned"] == 1
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("SELECT count(*) FROM log").fetchone() == (2,)
