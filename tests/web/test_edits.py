"""A project's edits through the API: each is kept, exact, and can be undone."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from whytopic import TopicClassifier, TopicModel, load

CASH = "$20 came out instead of $100"


def summaries(project):
    return [edit["summary"] for edit in project.get("/edits").json()]


def edit_of(project, kind):
    return next(edit["id"] for edit in project.get("/edits").json() if edit["kind"] == kind)


def colours(view):
    return {topic["id"]: topic["colour"] for topic in view["topics"]}


def with_texts(news, *texts):
    file = io.StringIO()
    csv.writer(file).writerows([text] for text in ("text", *texts, *news.texts))
    return file.getvalue().encode()


def test_corrections_are_downloaded_before_a_refit_and_marked(classified, news):
    ids = classified.ids()
    rows = {0: [ids["sport"]], 1: [], 2: [ids["space"], ids["health"]]}
    assert classified.post("correct", rows=rows).json()["unlearned"] == 3
    found = [(row["topic"], row["decided_by"]) for row in classified.rows()[:4]]
    assert found[:3] == [("sport", "user"), ("", "user"), ("space; health", "user")]
    assert found[3] == (news.labels[3], "model")
    classified.run("correct", rows={0: None})
    assert classified.topics()[0] == "space"


def test_the_downloaded_model_gives_the_corrected_answers(upload, news, tmp_path, cli):
    project = upload("a.csv", with_texts(news, CASH))
    project.run("classify", labels=news.names)
    ids = project.ids()
    project.run("correct", rows={0: [ids["politics"]], 1: [ids["sport"]], 2: []})
    project.run("refit")
    project.run("merge", topics=[ids["health"], ids["politics"]])
    project.run("rename", topic=ids["health"], name="Cash")
    (tmp_path / "model").write_bytes(project.get("/download/model.whytopic").content)
    (tmp_path / "a.csv").write_bytes(with_texts(news, CASH))
    run = cli("classify", tmp_path / "a.csv", "--model", tmp_path / "model")
    assert [row["topic"] or "" for row in run.rows] == project.topics()
    assert project.topics()[:3] == ["Cash", "sport", ""]


def test_several_labels_and_none_are_learned(upload, news, tmp_path):
    project = upload()
    project.run("classify", labels=news.names, multi_label=True)
    ids = project.ids()
    project.run("correct", rows={0: [ids["space"], ids["health"]], 1: []})
    project.run("refit")
    (tmp_path / "model").write_bytes(project.get("/download/model.whytopic").content)
    answers = load(tmp_path / "model").predict(news.texts[:2])
    assert list(map(sorted, answers)) == [["health", "space"], []]
    project.run("classify", labels=news.names)
    assert "it learned the first" in project.finished()["warnings"][0]
    assert project.topics()[:2] == ["space; health", ""]


def test_a_merge_into_other_is_exact_and_outlasts_a_refit(upload, news):
    project = upload()
    project.run("classify", labels=["space", "sport", "health", "Other"])
    before, ids = project.sizes(), project.ids()
    project.run("merge", topics=[ids["Other"], ids["sport"]])
    before["Other"] += before.pop("sport")
    assert project.sizes() == before
    project.run("refit", corrections={0: "space"})
    sport = {t for t, label in zip(project.topics(), news.labels, strict=True) if label == "sport"}
    assert sport == {"Other"}


def test_ids_and_colours_stay_and_an_edit_may_be_sent_twice(classified):
    ids, first = classified.ids(), classified.get("/view").json()
    sizes = classified.sizes()
    classified.run("rename", topic=ids["sport"], name="Athletics")
    classified.run("rename", topic=ids["space"], name="sport")
    for _ in range(2):
        view = classified.run("merge", topics=[ids["politics"], ids["space"]])
        classified.run("add", name="cooking")
    assert classified.sizes()["Athletics"] == sizes["sport"]
    assert classified.sizes().keys() == sizes.keys() - {"sport", "space"} | {"Athletics", "cooking"}
    assert colours(first).items() - colours(view).items() == {
        (ids["space"], colours(first)[ids["space"]])
    }
    assert len(summaries(classified)) == 5
    assert "merged into" in classified.post("rename", topic=ids["space"], name="x").json()["error"]
    assert "already" in classified.post("rename", topic=ids["sport"], name="Health ").text


def test_a_refit_of_topics_keeps_merges_colours_and_columns(upload, news):
    project, model = upload(), TopicModel(4).fit(news.texts)
    project.run("discover", topics=4)
    assert project.sizes() == {topic.name: topic.size for topic in model.topics_}
    project.run("rename", topic=1, name="Desk 7")
    merged = project.run("merge", topics=[2, 1])
    target = model.topic(2)
    assert project.sizes()[target.name] == target.size + model.topic(1).size
    project.run("correct", rows={model.labels_.tolist().index(0): [2]})
    before = project.rows()
    refitted, after = project.run("refit"), project.rows()
    assert (colours(refitted), list(after[0])) == (colours(merged), list(before[0]))
    names = {(row["topic"], row["topic_name"]) for row in before}
    assert {(row["topic"], row["topic_name"]) for row in after} == names
    moved = sum(old["topic"] != new["topic"] for old, new in zip(before, after, strict=True))
    assert project.get("/edits").json()[0]["moved"] == moved


@pytest.mark.parametrize("job", ["classify", "discover"])
def test_a_refit_moves_only_what_the_corrections_bear_on(upload, news, job):
    alike = ["The violin concert was sold out", "A violin concert sold out in minutes"]
    project = upload("a.csv", with_texts(news, *alike))
    project.run(job, **({"labels": news.names} if job == "classify" else {"topics": 5}))
    ids, before = project.ids(), project.rows()
    names = project.topics()
    project.run("refit", corrections={5: names[5]})
    assert project.rows()[6:] == before[6:]  # even the scores
    other = next(name for name in ids if name not in names[:2])
    project.run("refit", corrections={0: other})
    assert project.topics()[:2] == [other, other]
    assert 1 <= project.finished()["moved"] <= 4
    before = project.rows()
    project.run("refit", corrections={1: other})  # it confirms what the last refit moved
    assert project.rows()[2:] == before[2:]


def test_an_applied_model_keeps_what_it_was_taught(upload, client, news, tmp_path):
    taught = news.labels[1:11]  # all are wrong
    violins = ["The violin concert was sold out", "A violin sonata", "A concert for violin"]
    y = [*taught, *[None] * 50, *["space"] * 3]
    TopicClassifier(news.names).fit([*news.texts, *violins], y).save(tmp_path / "model")
    unseen = ["She played her violin at the concert", "Bake the bread", "A hammer and nails"]
    project = upload("a.csv", with_texts(news, *unseen))
    client.post(f"{project.path}/model", content=(tmp_path / "model").read_bytes())
    wrong = next(name for name in news.names if name != project.topics()[23])
    for action, body in [
        ("refit", {"corrections": {23: wrong}}),
        ("add", {"name": "cooking"}),
        ("describe", {"topic": project.ids()["business"], "description": "business, hammer, nail"}),
    ]:
        project.run(action, **body)
        rows = project.rows()
        assert [(x["topic"], x["decided_by"]) for x in rows[3:13]] == [(x, "user") for x in taught]
        assert (rows[0]["topic"], rows[23]["topic"]) == ("space", wrong)
    assert project.topics()[1:3] == ["cooking", "business"]


def test_any_edit_is_undone_after_a_refit_and_redone(classified):
    ids, first = classified.ids(), classified.rows()
    classified.run("correct", rows={0: [ids["sport"]]})
    classified.run("merge", topics=[ids["health"], ids["politics"]])
    classified.run("rename", topic=ids["sport"], name="Desk 7")
    classified.run("refit")
    last = classified.rows()
    classified.run("undo", edit=edit_of(classified, "merge"))
    assert (classified.topics()[0], classified.topics()[2]) == ("Desk 7", "politics")
    classified.run("undo", edit=edit_of(classified, "correct"))
    assert classified.topics()[:2] == ["space", "Desk 7"]
    for _ in range(2):
        classified.run("undo")
    assert classified.rows() == first
    for _ in range(4):
        classified.run("redo")
    assert classified.rows() == last


def test_edits_stay_when_the_settings_change(classified, news):
    ids = classified.ids()
    classified.run("correct", rows={0: [ids["sport"]], 1: [ids["business"]]})
    classified.run("rename", topic=ids["sport"], name="Desk 7")
    classified.run("merge", topics=[ids["health"], ids["politics"]])
    labels = classified.ids()
    classified.run("classify", labels=news.names, ignore=["rocket"])
    assert (classified.ids(), classified.topics()[:3]) == (labels, ["Desk 7", "business", "health"])
    classified.run("classify", labels=["Desk 7", "health"])
    assert (classified.get().json()["set_aside"], classified.topics()[2]) == (1, "health")
    classified.run("classify", labels=list(labels))
    classified.run("discover", topics=2)
    assert classified.topics()[:2] == ["Desk 7", "business"]
    classified.run("classify", labels=news.names, as_listed=True)
    assert (classified.ids(), classified.topics()[:3]) == (ids, ["sport", "business", "politics"])


def test_rediscovered_topics_keep_their_edits(upload):
    project = upload()
    project.run("discover", topics=5)
    project.run("rename", topic=0, name="Desk 7")
    project.run("merge", topics=[1, 2])
    sizes = project.sizes()
    project.run("discover", topics=5, group_column="label")
    assert project.sizes() == sizes


def test_labels_are_added_and_described_in_place(upload, news):
    project = upload()
    project.run("classify", labels=["space", "politics", "health"], allow_other=True, fit=False)
    project.run("add", name="Desk 7", description="banks, profits")
    assert project.topics()[1] != "Desk 7"
    project.run("describe", topic=project.ids()["Desk 7"], description="sport, football")
    assert project.topics()[1] == "Desk 7"
    assert project.finished()["moved"] >= news.labels.count("sport") / 2
    project.post("add", name="xqzvw")
    assert "describe it" in project.finished()["error"]
    assert "xqzvw" not in project.ids()
    project.run("add", name="cooking")
    assert project.ids()["cooking"] == project.ids()["Desk 7"] + 2


def test_edits_during_a_refit_and_a_download_are_kept(classified, held_fit):
    ids = classified.ids()
    held_fit.clear()
    classified.post("refit", corrections={0: "sport"})
    assert classified.get("/rows/1").json()["label"] == "sport"
    state = classified.post("correct", rows={1: [ids["health"]]}).json()
    assert (state["job"]["state"], state["unlearned"]) == ("running", 1)
    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(classified.topics)
        assert classified.post("rename", topic=ids["health"], name="Desk 7").is_success
        held_fit.set()
    assert download.result()[:2] == ["sport", "Desk 7"]


def test_a_wrong_edit_is_refused(classified):
    for action, body, cause in [
        ("correct", {"rows": {60: [0]}}, "no row 60"),
        ("correct", {"rows": {0: [99]}}, "no topic with the id 99"),
        ("refit", {"corrections": {0: "nope"}}, "no topic 'nope'"),
        ("merge", {"topics": [0, 0]}, "two different"),
        ("rename", {"topic": 0, "name": " "}, "empty"),
        ("undo", {"edit": 99}, "no edit 99"),
        ("level", {"to": "finer"}, "have levels"),
        ("redo", {}, "nothing to redo"),
    ]:
        assert cause in classified.post(action, **body).json()["error"]
    assert len(summaries(classified)) == 1


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_typed_label_does_not_get_the_keywords_of_a_topic_of_its_name(upload, is_renamed):
    project = upload()
    name = project.run("discover", topics=4)["topics"][0]["name"]
    if is_renamed:
        project.run("rename", topic=0, name="Desk 7")
    project.run("classify", labels={name: None, "cooking": None}, as_listed=True)
    assert [label["description"] for label in project.get().json()["labels"]] == ["", ""]
