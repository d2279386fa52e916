"""No finding where nothing differs, and the right one where something does."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from whytopic import TopicClassifier, TopicModel, analysis
from whytopic.errors import InputError, WhytopicWarning
from whytopic.results.codebook import Codebook
from whytopic.results.correction import corrected_counts, with_checked
from whytopic.results.counts import Crosstab
from whytopic.results.groups import differences_in, group_table
from whytopic.results.table import Results
from whytopic.results.weights import as_weights

TWO = TopicClassifier(["space", "sport"], multi_label=True)
ROCKET, MATCH = "A rocket is in orbit. ", "The football match ended. "
FOUR = Codebook(dict(enumerate("abcd")))


def results_for(topics, **variables):
    columns = {name: pl.Series(values) for name, values in variables.items()}
    return Results.of_topics(FOUR, [(id_,) for id_ in topics.tolist()]).with_variables(**columns)


def checked_samples(given, true, size, draws, **variables):
    random = np.random.default_rng(0)
    results = with_checked(results_for(given, **variables), [None] * len(given))
    for _ in range(draws):
        is_drawn = pl.Series(random.permutation(len(given)) < size)
        checked = pl.select(pl.when(is_drawn).then(pl.concat_list(pl.Series(true)))).to_series()
        yield results.with_variables(checked=checked)


def noisy(true, error, random):
    return np.where(random.random(len(true)) < error, random.integers(4, size=len(true)), true)


def test_blanks_and_non_answers_are_no_trend():
    texts = [ROCKET, MATCH, "zzqx"] * 150 + ["", "No comment"] * 75
    years = ["2025"] * 300 + ["2026"] * 300
    results = TWO.results(texts)
    assert analysis.trending(results, years)["change"].to_list() == pytest.approx([0, 0])
    assert analysis.counts(results)["share"].to_list() == pytest.approx([1 / 3] * 2)
    table = analysis.tables(TWO, texts, times=years)["Over time"]
    assert table.row(-1) == ("(response rate)", None, 1, None, 0.5)


def test_a_topic_models_own_blanks_are_left_out_too():
    with pytest.warns(WhytopicWarning):
        model = TopicModel(2).fit([ROCKET, MATCH, "", "n/a"] * 10)
    assert analysis.counts(model)["share"].to_list() == [0.5, 0.5]


@pytest.mark.parametrize("long_texts", [8, 40])
def test_long_texts_against_short_ones_seldom_differ(long_texts):
    random, alarms = np.random.default_rng(0), 0
    sources = np.repeat(np.arange(long_texts + 1000), [20] * long_texts + [1] * 1000)
    for _ in range(100):
        topics = noisy(random.integers(4, size=sources[-1] + 1)[sources], 0.3, random)
        results = results_for(topics, source=sources, group=sources < long_texts)
        alarms += differences_in(group_table(results))["direction"].count() > 0
    assert alarms <= 5


def test_passages_that_vary_within_their_texts_add_evidence():
    random, sources = np.random.default_rng(0), np.repeat(np.arange(60), 40)
    topics = random.integers(4, size=2400)
    topics[(sources < 30) & (random.random(2400) < 0.25)] = 0
    found = differences_in(group_table(results_for(topics, source=sources, group=sources < 30)))
    assert found.filter(group=True, topic=0)["direction"].item() == "higher"


def test_weights_go_into_shares_and_their_intervals_hold():
    random, covered = np.random.default_rng(0), []
    for _ in range(100):
        is_rare = random.random(400) < 0.1  # half of the population, and all about topic 0
        topics = np.where(is_rare, 0, random.integers(4, size=400))
        results = results_for(topics, weight=np.where(is_rare, 9.0, 1.0))
        _, low, high = Crosstab.whole(results).quoted()
        covered.append(low[0, 0] < 0.625 < high[0, 0] < low[0, 0] + 0.25)
    assert np.mean(covered) >= 0.95
    assert analysis.counts(TWO, ["space", "sport"], weights=[1, 3]).row(0) == (1, "sport", 1, 0.75)


@pytest.mark.parametrize(
    ("cells", "weights"),
    [
        (["1,250", "0,875", None], [1.25, 0.875, 0]),
        (["1,250", "980", "1,000.5"], [1250, 980, 1000.5]),
        (["1,250", "1", " 2 "], [1.25, 1, 2]),
        (["1 250,5", "1e-1"], [1250.5, 0.1]),
    ],
)
def test_weights_as_files_have_them(cells, weights):
    assert as_weights(pl.Series(cells)).to_list() == weights


@pytest.mark.parametrize("weights", [[1, -1], [1, "heavy"], [1, float("inf")], [0, None]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        analysis.counts(TWO, ["space", "sport"], weights=weights)


def test_a_small_check_seldom_makes_a_fair_count_worse():
    """The hardest case: the errors cancel out, so that nearly any correction is for the worse."""
    random = np.random.default_rng(0)
    true = random.integers(4, size=2000)
    given, wanted = noisy(true, 0.2, random), np.bincount(true) / 2000
    tables = [Crosstab.whole(results) for results in checked_samples(given, true, 40, 100)]
    errors = np.array([np.abs(table.quoted().value - wanted).mean() for table in tables])
    assert (errors > np.abs(tables[0].shares - wanted).mean() + 1e-9).mean() < 0.25


def test_a_rare_labels_interval_holds_it():
    random = np.random.default_rng(0)
    true = np.append(random.integers(3, size=998), [3, 3])
    given = np.where(random.random(1000) < 0.004, 3, true % 3)
    tables = (corrected_counts(results) for results in checked_samples(given, true, 300, 100))
    found = pl.concat(table.filter(topic=3) for table in tables).drop_nulls()
    assert found.select(pl.lit(0.002).is_between("low", "high").mean()).item() >= 0.95


def test_a_label_that_is_newer_than_the_check_has_no_corrected_share():
    table = analysis.corrected_shares(TWO, [ROCKET, MATCH] * 20, ["space", []] * 9 + [None] * 22)
    assert table.select("name", "estimate").rows() == [("space", 0.5), ("sport", None)]


def test_a_check_corrects_each_group_and_withdraws_a_false_difference():
    """In one group, a word sends 12% of the texts to the wrong label."""
    random, groups = np.random.default_rng(0), np.arange(4000) % 2
    true = random.choice(4, 4000, p=[0.07, 0.31, 0.31, 0.31])
    given = np.where((groups == 1) & (random.random(4000) < 0.13), 0, true)
    tables = list(map(group_table, checked_samples(given, true, 400, 30, group=groups)))
    value, low, high = np.stack([table.corrected for table in tables], axis=1)[:, :, 1, 0]
    wanted = (true[groups == 1] == 0).mean()
    assert tables[0].shares[1, 0] > wanted + 0.1
    assert np.abs(value - wanted).mean() < 0.025
    assert ((low <= wanted) & (wanted <= high)).mean() >= 0.9
    found = [differences_in(table).filter(topic=0)["direction"].count() > 0 for table in tables]
    assert np.mean(found) < 0.35


def test_groups_are_one_whatever_their_case_spacing_and_unicode_form():
    groups = [
        "Café  Nord",
        "Café Nord",
        "Café Nord",
        "CAFE\u0301\xa0nord ",
        "ｃafé nord\u200b",
        " ",
    ]
    table = analysis.by_group(TWO, groups, topics=["space"] * 6).filter(topic=0)
    assert table.select("group", "count").rows() == [("Café Nord", 5), (None, 1)]


@pytest.mark.parametrize(
    ("choice", "before", "after"),
    [
        ({"since": "15 March 2026"}, 1 / 3, 1),
        ({"since": date(2026, 2, 1)}, 0, 3 / 4),
        ({"waves": ("January 2026", "2026-03")}, 0, 1),
        ({"waves": ("Q1 2026", 2027)}, 1 / 2, 1),
    ],
)
def test_the_user_chooses_what_to_compare(choice, before, after):
    times = ["2026-01-10", "2026-02-10", "2026-03-10", "2026-03-20", "2027-01-01"]
    table = analysis.trending(TWO, times, topics=[None, None, *["space"] * 3], **choice)
    assert table.select("before", "after").row(0) == pytest.approx((before, after))


def test_a_real_trend_is_not_put_down_to_the_mix():
    random, years = np.random.default_rng(0), np.repeat(["2025", "2026"], 500)
    for _ in range(20):
        groups = random.random(1000) < np.where(years == "2026", 0.8, 0.2)
        is_space = random.random(1000) < np.where(years == "2026", 0.35, 0.2)
        results = results_for(np.where(is_space, 0, random.integers(1, 4, 1000)))
        assert not analysis.trending(results, years, groups=groups).filter(topic=0)["due_to_mix"][0]


def test_trends_in_long_texts_are_of_their_passages():
    texts = ["\n\n".join([ROCKET * 20] * n + [MATCH * 17] * (20 - n)) for n in (12, 5)]
    classifier, years = TopicClassifier(["space", "sport"]), ["1962", "1963"]
    table = analysis.over_time(classifier.results(texts), years).filter(name="space")
    assert table["share"].to_list() == pytest.approx([0.6, 0.25], abs=0.01)
    assert analysis.trending(classifier.results(texts), years)["direction"].count() == 0
