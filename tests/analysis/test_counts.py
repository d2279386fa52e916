from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from whytopic import TopicClassifier, analysis
from whytopic.errors import InputError
from whytopic.results.correction import corrected_counts, with_checked
from whytopic.results.table import Results
from whytopic.results.trends import Timeline

TWO = TopicClassifier(["space", "sport"], multi_label=True)
TEN = TopicClassifier([f"label {number}" for number in range(10)], multi_label=True)
SHARES = np.geomspace(0.005, 0.5, 10)
DAYS = pl.date_range(date(2025, 1, 1), date(2025, 12, 31), eager=True)


def as_lists(marks):
    return [tuple(np.flatnonzero(row).tolist()) for row in marks]


@pytest.mark.parametrize(
    "topics",
    [
        [["space", "sport"], ["sport"], [], []],
        ["sport; space", "Sport", "none", None],
        [[0, 1], 1, -1, float("nan")],
        pl.Series(["space; sport", "sport", None, ""]),
    ],
)
def test_a_text_counts_once_for_each_label_and_shares_are_of_texts(topics):
    assert analysis.counts(TWO, topics).rows() == [(1, "sport", 2, 0.5), (0, "space", 1, 0.25)]
    assert analysis.label_columns(TWO, topics).rows() == [(1, 1), (0, 1), (0, 0), (0, 0)]
    assert analysis.by_group(TWO, list("aaab"), topics=topics)["share"].to_list() == pytest.approx(
        [1 / 3, 2 / 3, 0, 0]
    )


def test_a_name_may_have_a_semicolon():
    classifier = TopicClassifier(["space; time", "sport"], multi_label=True)
    assert analysis.label_columns(classifier, ["sport; space; time"]).rows() == [(1, 1)]


def test_mistakes_are_named():
    with pytest.raises(InputError, match="'spice', which is not one of: space, sport"):
        analysis.counts(TWO, ["spice"])
    with pytest.raises(InputError, match="keeps no texts"):
        analysis.counts(TWO)
    with pytest.raises(InputError, match="between 0 and 1"):
        analysis.group_differences(TWO, ["a"], topics=[None], confidence=95)


def test_a_classifier_as_topics_keeps_its_own_answers(news):
    texts = [*news.texts, "Astronauts in orbit played football and tennis.", ""]
    view, answers = analysis.as_topics(TWO, texts), TWO.predict(texts)
    wanted = analysis.counts(TWO, answers[:-1]).sort("topic")
    assert analysis.overview(view).select("size", "share").rows() == wanted[:, 2:].rows()
    assert analysis.by_group(view, ["a"] * len(texts))["count"].equals(wanted["count"])
    sport = {text for text, labels in zip(texts, answers, strict=True) if "sport" in labels}
    assert set(analysis.examples(view, "sport", 100)) == sport


def test_noise_is_seldom_a_trend_or_a_difference():
    random, alarms = np.random.default_rng(0), np.zeros(2)
    for _ in range(100):
        topics = as_lists(random.random((400, 10)) < SHARES)
        times, groups = DAYS.gather(random.integers(365, size=400)), random.geometric(0.4, 400)
        tables = (
            analysis.trending(TEN, times, topics=topics),
            analysis.group_differences(TEN, groups, topics=topics),
        )
        alarms += [table["direction"].count() > 0 for table in tables]
    assert alarms.max() <= 5


def test_real_changes_come_first_with_intervals_that_hold_them():
    random = np.random.default_rng(0)
    is_late, shares = np.arange(2000) >= 1000, np.tile(SHARES, (2000, 1))
    shares[is_late, 5] += 0.2
    shares[is_late, 9] -= 0.12
    topics = as_lists(random.random((2000, 10)) < shares)
    trends = analysis.trending(TEN, np.where(is_late, "2026", "2025"), topics=topics)
    assert trends["direction"].to_list() == ["rising", "falling", *[None] * 8]
    assert trends["topic"][:2].to_list() == [5, 9]
    assert trends["low"][0] < 0.2 < trends["high"][0]
    groups = analysis.group_differences(TEN, np.where(is_late, "b", "a"), topics=topics)
    higher = groups.filter(direction="higher")
    assert higher.select("group", "topic").rows() == [("b", 5), ("a", 9)]


def test_one_period_or_one_group_shows_no_difference():
    topics = ["space"] * 50
    assert analysis.trending(TWO, ["2026-01-01"] * 50, topics=topics).is_empty()
    table = analysis.group_differences(TWO, ["a"] * 25 + [None] * 25, topics=topics)
    assert table["direction"].to_list() == [None, None]


@pytest.mark.parametrize(
    ("first", "days", "step", "every", "partial"),
    [
        (date(2026, 1, 1), 90, 1, "month", []),
        (date(2026, 1, 1), 75, 1, "month", [2]),
        (date(2026, 1, 20), 60, 1, "month", [0, 2]),
        (date(2026, 1, 5), 91, 7, "month", []),
        (date(2026, 1, 5), 20, 1, "day", []),
    ],
)
def test_a_period_is_partial_where_the_dates_stop_short(first, days, step, every, partial):
    dates = [first + timedelta(days=day) for day in range(0, days, step)]
    results = Results.of_topics(TWO.codebook, [None] * len(dates)).with_variables(time=dates)
    assert Timeline.of(results, every, None).partial == partial


def test_corrected_shares_cover_the_truth_where_the_counts_do_not():
    random, covered, errors = np.random.default_rng(0), [], []
    for _ in range(100):
        true = random.random((2000, 10)) < SHARES
        given = random.random((2000, 10)) < np.where(true, 0.7, 0.08)
        results = Results.of_topics(TEN.codebook, as_lists(given))
        table = corrected_counts(with_checked(results, as_lists(true[:200]) + [None] * 1800))
        table = table.sort("topic")
        share, estimate, low, high = table[:, 3:].to_numpy().T
        covered.append(~((low > true.mean(axis=0) + 1e-9) | (true.mean(axis=0) > high + 1e-9)))
        errors.append([share - true.mean(axis=0), estimate - true.mean(axis=0)])
    raw, mended = np.abs(np.nanmean(errors, axis=0))
    assert np.mean(covered, axis=0).min() >= 0.93
    assert mended.mean() < 0.01 < raw.mean() / 4


def test_with_every_row_checked_nothing_is_left_to_estimate():
    classifier, texts = TopicClassifier(["space", "sport"]), ["a rocket"] * 3 + [""]
    table = analysis.corrected_shares(classifier, texts, ["space", "sport", [], None])
    assert table.select("estimate", "low", "high").rows() == [(1 / 3, 1 / 3, 1 / 3)] * 2


def test_a_models_own_examples_are_no_check_on_it(news):
    known = news.labels[:20] + [None] * 40
    classifier = TopicClassifier(news.names).fit(news.texts, known)
    with pytest.raises(InputError, match="examples that the model learned from"):
        analysis.corrected_shares(classifier, news.texts, known)


def test_the_tables_are_laid_out_for_a_spreadsheet():
    classifier = TopicClassifier({"sky": "rocket, -kite", "sport": None})
    texts, groups = ["a rocket", "football", "tennis", ""], ["10", "9", "9", None]
    tables = analysis.tables(classifier, texts, groups=groups, times=["2025", "2026"] * 2)
    assert list(tables) == [
        *["Codebook", "Counts", "By group", "Group differences", "Over time", "Trends"]
    ]
    assert tables["Codebook"].rows() == [("sky", "rocket", "kite"), ("sport", "sport", None)]
    assert tables["By group"].columns[:4] == ["label", "9: count", "9: share", "10: count"]
    assert tables["By group"].rows() == [
        ("sport", 2, 1, 0, 0, 0, 0),
        ("sky", 0, 0, 1, 1, 0, 0),
        ("(all answers)", 2, 1, 1, 1, 0, 0),
        ("(no answer)", 0, None, 0, None, 1, None),
        ("(response rate)", None, 1, None, 1, None, 0),
    ]
