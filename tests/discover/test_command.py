from collections import Counter

import polars as pl
import pytest

from whytopic import load


def test_the_output_keeps_the_rows_and_adds_topics(cli, news_file, model, tmp_path):
    run = cli("discover", news_file, "--topics", 5, "--output", tmp_path / "out.csv")
    rows = pl.read_csv(tmp_path / "out.csv")
    assert rows.columns == ["date", "text", "label", "topic", "topic_name", "score"]
    assert rows["topic"].to_list() == model.labels_.tolist()
    assert rows["topic_name"].to_list() == [model.topic(id).name for id in model.labels_]
    assert all(topic.name.split()[0] in run.out for topic in model.topics_)


def test_sizes_are_those_of_the_whole_file(cli, news, tmp_path, monkeypatch):
    monkeypatch.setattr("whytopic.learning.settings.SAMPLE_SIZE", 100)
    pl.DataFrame({"text": [*news.texts, "the"] * 5}).write_csv(tmp_path / "in.csv")
    run = cli("discover", tmp_path / "in.csv", "--topics", 5, "--save", tmp_path / "model")
    counts = Counter(row["topic"] for row in run.rows)
    assert counts.pop(-1) == 5
    assert run.err.count("no usable word") == run.err.count("-1 (no usable word: 5)") == 1
    assert {topic.id: topic.size for topic in load(tmp_path / "model").topics_} == counts


def test_a_saved_model_is_edited_and_becomes_a_classifier(cli, news_file, model, tmp_path):
    model.save(tmp_path / "model")
    edits = "--merge", "0,1", "--split", "2", "--rename", "0=both"
    saving = "--save-classifier", tmp_path / "classifier"
    found = cli("discover", news_file, "--model", tmp_path / "model", *edits, *saving).rows
    model.split(2).merge([0, 1])
    assert [row["topic"] for row in found] == model.labels_.tolist()
    classified = cli("classify", news_file, "--model", tmp_path / "classifier").rows
    assert [row["topic"] for row in classified] == [row["topic_name"] for row in found]
    assert "both" in {row["topic"] for row in classified}


def test_an_update_adds_to_the_sizes(cli, news_file, model, tmp_path):
    model.save(tmp_path / "old")
    cli("discover", news_file, "--model", tmp_path / "old", "--update", "--save", tmp_path / "new")
    sizes = [topic.size for topic in load(tmp_path / "new").topics_]
    assert sizes == [2 * topic.size for topic in model.topics_]


def test_known_labels(cli, news_file):
    names = {row["topic_name"] for row in cli("discover", news_file, "--labels", "Sport").rows}
    assert "Sport" in names
    assert len(names) > 2


def test_analyses_do_not_mix_with_piped_rows(cli, news_file):
    views = "--time-column", "date", "--every", "year", "--group-column", "LABEL", "--hierarchy"
    run = cli("discover", news_file, *views, "--search", "comet", "--details")
    assert len(run.rows) == 60
    for shown in "2026 ", "business", "all topics (60)", "'comet'", "added by knowledge":
        assert shown in run.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--topics", "0"), "number from 1"),
        (("--time-column", "when"), "when"),
        (("--time-column", "label"), "label"),
        (("--merge", "0,99"), "no topic 99"),
        (("--rename", "0"), "--rename takes"),
        (("--split", "0=x"), "--split takes"),
        (("--update",), "--model"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(cli, news_file, tmp_path, options, message):
    run = cli("discover", news_file, *options, "--output", tmp_path / "out.csv")
    assert (run.code, list(tmp_path.iterdir())) == (1, [])
    assert message in run.err


def test_topics_are_dropped_and_compared_with_an_earlier_model(cli, news_file, model, tmp_path):
    model.save(path := tmp_path / "model")
    run = cli(
        "discover", news_file, "--model", path, "--drop", 1, "--discard", 2, "--compare", path
    )
    gone = model.topic(2).name
    assert [row["topic"] for row in run.rows] == model.drop(1).drop(
        2, reassign=False
    ).labels_.tolist()
    assert any("gone" in line and gone in line for line in run.err.splitlines())
    rows = cli("discover", news_file, "--topics", 14, "--min-topic-size", 7).rows
    assert min(Counter(row["topic"] for row in rows).values()) >= 7
