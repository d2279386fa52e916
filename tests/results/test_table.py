"""The table of answers, and that every front gives the same one."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import whytopic
from whytopic import Report, TopicClassifier, TopicModel, analysis, load
from whytopic.results.known import Given

TEXTS = ["Football in space", "A tennis match", "", "No comment", "A cake", "A rocket"]
KNOWN = [None, None, None, None, "space", "none"]


def test_a_line_for_each_topic_of_each_text():
    clf = TopicClassifier(["space", "sport"], multi_label=True).fit(TEXTS, KNOWN)
    table = clf.results(TEXTS).table
    assert table.sort("row", "topic").select("row", "name", "decided_by", "skipped").rows() == [
        *[(0, "space", "model", None), (0, "sport", "model", None), (1, "sport", "model", None)],
        *[(2, None, "model", "blank"), (3, None, "model", "non-answer")],
        *[(4, "space", "user", None), (5, None, "user", None)],
    ]
    assert table.filter(decided_by="user")["score"].to_list() == [1, 1]


@pytest.mark.parametrize("model", [TopicClassifier(["space", "sport", "health"]), TopicModel(4)])
def test_the_other_methods_are_views_of_it(model, news):
    texts = [*news.texts, ""]
    results = model.fit(news.texts).results(texts)
    column = "topic" if model.noun == "topic" else "name"
    assert results.table[column].to_list() == model.predict(texts).tolist()
    assert analysis.counts(results).equals(analysis.counts(model, model.predict(texts[:-1])))
    assert len(model.results([])) == 0 and len(model.result_columns([])["topic"]) == 0


def test_a_given_answer_stands_below_the_cutoff():
    clf = TopicClassifier(["space", "sport"], min_score=1).fit(TEXTS[:2], ["space", None])
    assert clf.results(TEXTS[:1]).table.select("name", "decided_by").rows() == [("space", "user")]


def test_python_the_command_and_the_report_agree(cli, tmp_path):
    source, saved = tmp_path / "in.parquet", tmp_path / "saved.whytopic"
    pl.DataFrame({"text": TEXTS, "coded": KNOWN}).write_parquet(source)
    command = "classify", source, "--skip-reasons"
    taught = cli(*command, "--labels", "space,sport", "--examples", "coded", "--save", saved)
    columns = pl.DataFrame(load(saved).result_columns(TEXTS, skip_reasons=True))
    assert columns.columns == ["topic", "score", "decided_by", "skipped"]
    assert columns["decided_by"].to_list() == ["model"] * 4 + ["user"] * 2
    for run in taught, cli(*command, "--model", saved):
        assert pl.DataFrame(run.rows).select(columns.columns).rows() == columns.rows()
    entries = Report(load(saved), TEXTS).contents["texts"]
    assert [entry.get("known", False) for entry in entries] == [False] * 4 + [True] * 2
    assert [entry.get("skipped") for entry in entries] == columns["skipped"].to_list()
    assert "decided_by" not in cli(*command, "--labels", "space,sport").rows[0]


def test_a_text_counts_once_for_a_topic_however_many_spans_it_has():
    clf, pieces = TopicClassifier(["space", "sport"]), ["A rocket", "", "A comet", "A goal", ""]
    spans = np.array([[0, 0, 0, 0, 1], [0, 9, 10, 18, 0], [8, 9, 17, 24, 0]])
    results = clf.results(pieces).as_spans(*spans)
    assert (len(results), len(results.table), results.without_topic()) == (2, 5, 1)
    assert analysis.counts(results)["count"].to_list() == [1, 1]


def test_anyone_may_decide_a_row():
    results = TopicClassifier(["space", "sport"]).results(TEXTS[1:3])
    table = results.with_answers({1: Given((0,), "labeller")}).table
    assert table.select("name", "decided_by", "skipped").row(1) == ("space", "labeller", None)


def test_result_types_come_from_the_package_itself(news):
    clf = TopicClassifier(["space", "sport"])
    assert isinstance(clf.results(["A goal"]), whytopic.Results)
    assert isinstance(clf.rank(["A goal"]), whytopic.Ranking)
    assert isinstance(clf.explain("A goal").evidence[0], whytopic.Evidence)


def test_classifying_from_the_command_line_imports_no_scikit_learn(news_file, tmp_path):
    arguments = ["classify", str(news_file), "--labels", "space,sport", "-o", f"{tmp_path}/a.csv"]
    script = f"""
import sys
from whytopic.cli import main
try:
    main({arguments})
except SystemExit as stop:
    assert not stop.code and "sklearn" not in sys.modules
from sklearn.base import is_classifier
from whytopic import TopicClassifier
assert is_classifier(TopicClassifier(["space"]))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
