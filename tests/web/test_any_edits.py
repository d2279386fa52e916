"""Random sequences of edits, level changes, undos, restarts and failures, through the API."""

import csv
import io
import secrets
import sqlite3
from contextlib import closing

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from whytopic import LanguageModel, load

NAMES = ["space", "sport", "politics", "health", "business", "rocket", "vote"]
NONSENSE = "xqzvw"
COLUMNS = ["liked", "disliked"]

names = st.sampled_from(NAMES)
words = st.sampled_from(["orbit", "match, tournament", "doctor", "bank", NONSENSE])
picks = st.integers(0, 100)
rows = st.integers(0, 7)


class Session(RuleBasedStateMachine):
    """Most rules do not wait for their job, so edits also arrive during fits."""

    def __init__(self, project, folder, pack, llm_server):
        super().__init__()
        self.project, self.folder, self.pack = project, folder, pack
        self.llm_server = llm_server
        self.sent = {}  # each logged edit's body, by its id
        self.refused = set()

    def state(self):
        state = self.project.get().json()
        self.note_refusals(state["job"])
        return state

    def note_refusals(self, job):
        assert "fault in whytopic" not in str(job)
        for id_, cause in job["refused"].items() if job else ():
            assert NONSENSE in cause or "nope" in cause or "stopped" in cause
            if "stopped" not in cause and "description" in self.sent.get(int(id_), {}):
                assert self.sent[int(id_)]["description"] == NONSENSE, "It fell with another."
            self.refused.add(int(id_))

    def send(self, action, **body):
        before = {edit["id"] for edit in self.project.get("/edits").json()}
        self.state()
        response = self.project.post(action, **body)
        assert response.status_code < 500
        for edit in self.project.get("/edits").json():
            if edit["id"] not in before and edit["kind"] == action:
                self.sent[edit["id"]] = body
        return response

    def label(self, pick):
        labels = self.state()["labels"]
        return labels[pick % len(labels)]["id"] if labels else 0

    def settle(self):
        self.note_refusals(self.project.finished())

    @initialize(topics=st.sampled_from([None, 5]))
    def begin(self, topics):
        self.discover(topics, COLUMNS[0], sentiment=True)
        self.settle()

    @rule(
        topics=st.sampled_from([None, 3, 5]),
        column=st.sampled_from([*COLUMNS, "nope"]),
        sentiment=st.booleans(),
    )
    def discover(self, topics, column, sentiment):
        self.settle()
        self.send("discover", topics=topics, text_columns=[column], sentiment=sentiment)

    @rule(
        labels=st.lists(names, min_size=2, max_size=4, unique=True),
        column=st.sampled_from(COLUMNS),
        several=st.booleans(),
        as_listed=st.booleans(),
    )
    def classify(self, labels, column, several, as_listed):
        self.settle()
        body = {"text_columns": [column], "multi_label": several, "as_listed": as_listed}
        self.send("classify", labels=labels, sentiment=True, **body)

    @rule(is_finer=st.booleans())
    def change_level_and_back(self, is_finer):
        self.check()
        before = self.state()
        there, back = ("finer", "broader") if is_finer else ("broader", "finer")
        if self.send("level", to=there).is_success:
            self.check()
            self.send("level", to=back)
            self.check()
            assert {x["id"]: x["name"] for x in self.state()["labels"]} == {
                x["id"]: x["name"] for x in before["labels"]
            }

    @rule(pick=picks, name=st.sampled_from([*NAMES[:2], "Desk 7", "Desk 8"]))
    def rename(self, pick, name):
        self.send("rename", topic=self.label(pick), name=name)

    @rule(first=picks, second=picks)
    def merge(self, first, second):
        self.send("merge", topics=[self.label(first), self.label(first + 1 + second % 2)])

    @rule(name=names, description=words)
    def add(self, name, description):
        self.send("add", name=name, description=description)

    @rule(pick=picks, description=words)
    def describe(self, pick, description):
        self.send("describe", topic=self.label(pick), description=description)

    @rule(row=rows, chosen=st.none() | st.lists(picks, max_size=2), refits=st.booleans())
    def correct(self, row, chosen, refits):
        labels = chosen and list(dict.fromkeys(map(self.label, chosen)))
        self.send("correct", rows={row: labels})
        if refits:
            self.send("refit")

    @rule(row=rows, pick=st.none() | picks)
    def check_a_random_row(self, row, pick):
        self.send("check", rows={row: None if pick is None else [self.label(pick)]})

    @rule(column=st.sampled_from(COLUMNS), budget=st.sampled_from([20, 30]))
    def ask_the_language_model(self, column, budget):
        self.classify(NAMES[:5], column, several=False, as_listed=True)  # the names that it knows
        self.settle()
        self.send("ask", budget=budget)

    @rule(row=rows, sentiment=st.sampled_from(["positive", "negative"]), refits=st.booleans())
    def correct_a_mention(self, row, sentiment, refits):
        self.settle()
        for topic, _, start, end, _ in self.mentions().get(str(row), [])[:1]:
            body = {"topic": topic, "start": start, "end": end, "sentiment": sentiment}
            self.send("sentiment", row=row, **body)
            if refits:
                self.send("refit")

    def mentions(self):
        return self.project.get("/view").json().get("sentiment", {}).get("mentions", {})

    @rule(pick=picks)
    def undo_or_redo(self, pick):
        if history := self.project.get("/edits").json():
            edit = history[pick % len(history)]
            self.send("redo" if edit["is_undone"] else "undo", edit=edit["id"])

    @rule()
    def stop(self):
        self.project.client.delete(f"{self.project.path}/job")

    @rule()
    def restart(self):
        """Go on with only what is on the disk at this moment, as after a kill."""
        old, copy = self.project, self.folder / secrets.token_hex(16)
        copy.mkdir()
        with (
            closing(sqlite3.connect(self.folder / old.id / "project.sqlite")) as source,
            closing(sqlite3.connect(copy / "project.sqlite")) as target,
        ):
            source.backup(target)
        self.settle()
        old.client.delete(old.path)
        self.project = type(old)(old.client, copy.name)

    @rule()
    def check(self):
        self.settle()
        state, history = self.state(), self.project.get("/edits").json()
        assert self.sent.keys() <= {edit["id"] for edit in history} | self.refused
        assert state["waiting"] == []
        if not state["has_result"]:
            assert self.project.get("/download/results.csv").status_code == 409
            return
        written = self.project.rows()
        screen = self.check_agreement(state, written)
        self.check_history(state, history, written, screen)
        self.check_sample(history)
        self.check_hearsay(history, written, state)
        self.check_mentions(history, written, state)
        assert self.project.get("/moves").status_code < 500

    def check_agreement(self, state, written):
        view, named = (
            self.project.get("/view").json(),
            {x["id"]: x["name"] for x in state["labels"]},
        )
        assert {topic["id"]: topic["name"] for topic in view["topics"]} == named
        screen = [entry["topics"] for entry in view["texts"]]
        path = self.folder / "model"
        path.write_bytes(self.project.get("/download/model.whytopic").content)
        model = load(path, knowledge=self.pack)
        [column] = state["started"]["settings"]["text_columns"]
        answers = model.decide([row[column] for row in written]).selected()
        assert model.noun == view["noun"]
        if model.noun == "topic":
            assert model.topic_names == named
            assert [int(row["topic"]) for row in written] == [[*ids, -1][0] for ids in screen]
        most = None if getattr(model, "multi_label", False) else 1
        for ids, row, own in zip(screen, written, answers, strict=True):
            assert row.get("topic_name", row["topic"]) == "; ".join(named[id_] for id_ in ids)
            assert {model.topic_names[id_] for id_ in own} == {named[id_] for id_ in ids[:most]}
        return screen

    def check_history(self, state, history, written, screen):
        labels = {label["id"]: label for label in state["labels"]}
        [column] = state["started"]["settings"]["text_columns"]
        merges = [self.sent[x["id"]]["topics"] for x in history if x["kind"] == "merge"]
        corrected = set()

        def may_be(id_):
            """The label itself, or any that it was ever merged with."""
            family = {id_}
            for _ in merges:
                family |= {x for merge in merges if family & set(merge) for x in merge}
            return {id_} if id_ in labels else family

        for edit in history:
            if edit["standing"] == "partly in force" and edit["rows"]:
                corrected.add(written[edit["rows"][0]][column])
            if edit["standing"] != "in force":
                continue
            match edit["kind"], self.sent.get(edit["id"]):
                case "start", _:
                    assert edit["summary"].replace(";", " ").split().count(str(len(labels)))
                case "rename", {"topic": id_, "name": name}:
                    assert labels[id_]["name"] == name
                case "merge", {"topics": ids}:
                    assert len(labels.keys() & ids) <= 1
                    assert labels.keys() & may_be(ids[0])
                case "describe", {"topic": id_, "description": description}:
                    holders = labels.keys() & may_be(id_)
                    assert any(description in labels[x]["description"] for x in holders)
                case "add", {"name": name}:
                    edited = {body.get("topic") for body in self.sent.values()}
                    assert merges or any(
                        x["name"] == name or id_ in edited for id_, x in labels.items()
                    )
                case "check", {"rows": given}:
                    [ids] = given.values()
                    assert all(labels.keys() & may_be(id_) for id_ in ids or ())
                case "correct", {"rows": given}:
                    [(row, ids)] = given.items()
                    assert edit["columns"] == [column]
                    assert (written[row]["decided_by"] == "user") == (ids is not None)
                    if ids is not None:
                        corrected.add(written[row][column])
                        assert all(may_be(id_) & set(screen[row]) for id_ in ids)
                        assert len(screen[row]) <= len(ids)
        assert {row[column] for row in written if row["decided_by"] == "user"} == corrected

    def in_force(self, history, kind):
        """What was sent for those edits, the latest first."""
        edits = (x for x in history if (x["kind"], x["standing"]) == (kind, "in force"))
        return [self.sent.get(edit["id"]) for edit in edits]

    def check_sample(self, history):
        given = [ids for body in self.in_force(history, "check") for ids in body["rows"].values()]
        counted = self.project.post("questions?purpose=check").json()["answers"]
        assert counted == sum(ids is not None for ids in given)

    def check_hearsay(self, history, written, state):
        [column] = state["started"]["settings"]["text_columns"]
        marked = {row[column] for row in written if row["decided_by"] == "tiny"}
        assert marked <= set(self.llm_server.texts)
        standings = {x["standing"] for x in history if x["kind"] == "hear"}
        assert bool(marked) == bool(standings & {"in force", "partly in force"})

    def check_mentions(self, history, written, state):
        [column] = state["started"]["settings"]["text_columns"]
        given = self.in_force(history, "sentiment")
        latest = {written[body["row"]][column]: body for body in reversed(given)}
        for row, mentions in self.mentions().items():
            body = latest.get(written[int(row)][column])
            for topic, sentiment, start, end, is_users in mentions:
                assert body or not is_users
                if body and (topic, start, end) == (body["topic"], body["start"], body["end"]):
                    assert (sentiment, is_users) == (body["sentiment"], True)

    def teardown(self):
        try:
            self.check()
        finally:
            self.project.client.delete(self.project.path)


def test_no_sequence_loses_an_edit(serve, small_pack, upload, news, llm_server, tmp_path):
    folder, file = tmp_path / "projects", io.StringIO()
    llm = LanguageModel("tiny", llm_server.url)
    client = serve(knowledge=small_pack, projects=folder, llm=llm)
    texts = [news.texts[0], *news.texts]  # the first has a copy
    csv.writer(file).writerows([COLUMNS, *zip(texts, reversed(texts), strict=True)])
    run_state_machine_as_test(
        lambda: Session(
            upload("a.csv", file.getvalue().encode(), client), folder, small_pack, llm_server
        ),
        settings=settings(
            max_examples=8,
            stateful_step_count=25,
            phases=[Phase.generate],  # a shrink would take many minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
