from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from whytopic import TopicClassifier, TopicModel, analysis
from whytopic.errors import InputError


def test_the_overview_has_every_topic(model):
    table = analysis.overview(model.merge([0, 1]))
    assert table["topic"].to_list() == [0, 2, 3, 4]
    assert (table["size"].sum(), table["share"].sum()) == (60, pytest.approx(1))


def test_examples_go_on_from_the_topics_own(model):
    examples = analysis.examples(model, 2, 100)
    assert len(examples) == model.topic(2).size
    assert examples[:5] == model.topic(2).examples


def test_search_finds_topics_by_words_that_no_text_has(model, topic_of):
    assert analysis.search(model, "badminton")["topic"][0] == topic_of(model, "sport")
    assert analysis.search(model.rename(3, "zqxv"), "ZQXV").rows() == [(3, "zqxv", 1)]
    assert analysis.search(model, "the").is_empty()


def test_the_hierarchy_is_named_and_agrees_with_reduce(news):
    model = TopicModel(10).fit(news.texts)
    root, labels = analysis.hierarchy(model), model.labels_

    def walk(branch):
        assert branch.size == np.isin(labels, branch.topics).sum()
        return [branch.name, *(name for child in branch.children for name in walk(child))]

    names = walk(root)
    assert len(set(names)) == len(names) == len(str(root).splitlines()) > 11
    model.reduce(len(root.children))
    for child in root.children:
        assert set(model.labels_[np.isin(labels, child.topics)]) == {child.topics[0]}


def test_one_topic_is_its_own_tree(model):
    assert analysis.hierarchy(model.reduce(1)).children == []


@pytest.mark.parametrize(
    "times",
    [
        ["2026-01-05", "20 January 2026", "2026-03-01", None],
        [date(2026, 1, 5), date(2026, 1, 20), date(2026, 3, 1), float("nan")],
        pd.to_datetime(pd.Series(["2026-01-05", "2026-01-20", "2026-03-01", None])),
        np.array(["2026-01-05", "2026-01-20", "2026-03-01", "NaT"], "datetime64[ns]"),
    ],
)
def test_topics_over_time_have_no_gaps(model, times):
    counts = analysis.over_time(model, times, "month", topics=[0, 1, 1, 1])
    assert len(counts) == 3 * 5
    assert counts.filter(pl.col("count") > 0).select("period", "topic", "share").rows() == [
        (datetime(2026, 1, 1), 0, 0.5),
        (datetime(2026, 1, 1), 1, 0.5),
        (datetime(2026, 3, 1), 1, 1.0),
    ]


def test_topics_by_group_keep_texts_with_no_group(model):
    counts = analysis.by_group(model, ["a ", "a", "", None, "b"], topics=[0, 0, 1, 1, -1])
    present = counts.filter(pl.col("count") > 0)
    assert present.select("group", "topic", "count").rows() == [("a", 0, 2), (None, 1, 2)]


def test_groups_follow_the_fitted_texts(model, news):
    assert analysis.by_group(model, news.labels)["count"].sum() == 60
    with pytest.raises(InputError, match="60 texts but 2 groups"):
        analysis.by_group(model, ["a", "b"])


def test_on_the_map_a_texts_neighbour_shares_its_subject(model, news):
    places = analysis.text_map(model, ["", *news.texts])
    assert places["row"].to_list() == list(range(1, 61))
    points = places.select("x", "y").to_numpy()
    assert 0 <= points.min() < points.max() <= 1
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(60)
    assert np.mean(np.array(news.labels)[distances.argmin(axis=1)] == news.labels) > 0.85


@pytest.mark.parametrize("limit", [0, 1, 2, 7])
def test_a_map_of_few_texts(model, limit):
    points = analysis.text_map(model, limit=limit).select("x", "y").to_numpy()
    assert np.isfinite(points).sum() == 2 * limit


def test_a_classifier_is_not_analysed_through_another_pack(english, news):
    own = english.extend([("Zorblax", "IsA", "antibiotic")])
    classifier = TopicClassifier(news.names, knowledge=own).portable().set_params(knowledge=english)
    with pytest.raises(InputError, match="made with"):
        analysis.as_topics(classifier, news.texts)
