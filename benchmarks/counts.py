"""Whether corrected shares cover the truth, and how often noise is reported as a finding."""

import json
from collections.abc import Iterator
from datetime import date

import numpy as np
import polars as pl

from benchmarks.corpora import SHARED, frame
from benchmarks.tables import heading, row
from whytopic import TopicClassifier, analysis
from whytopic.analysis.counting import results_of
from whytopic.results.correction import with_checked
from whytopic.results.counts import Crosstab, is_answer
from whytopic.results.groups import differences_in, group_table
from whytopic.results.table import Results

CORPORA = ("agnews", "bills", "airline", "mams", "sentihood", "reuters", "sib200_eng", "cuad")
DRAWS, NOISE_DRAWS = 300, 400
DAYS = pl.date_range(date(2025, 1, 1), date(2025, 12, 31), eager=True)


def coded(name: str) -> tuple[Results, Results]:
    """The answers of a classifier that was fitted without labels, and the true ones."""
    table = frame(name)
    wording = json.loads((SHARED / "corpora" / "labels.json").read_bytes())[name]
    is_multi = "labels" in table.columns
    model = TopicClassifier(list(wording.values()), multi_label=is_multi).fit(table["text"])
    labels = table["labels"].to_list() if is_multi else [[x] for x in table["label"]]
    true = [[wording[x] for x in its if x in wording] for its in labels]
    given = model.results(table["text"])
    answers = np.flatnonzero(is_answer(given))
    return given.take(answers), results_of(model, true).take(answers)


def checked_samples(given: Results, true: Results, size: int) -> Iterator[Results]:
    random, labels = np.random.default_rng(0), true.lists()
    unchecked = with_checked(given, [None] * len(given))
    for _ in range(DRAWS):
        is_drawn = pl.Series(random.permutation(len(given)) < size)
        yield unchecked.with_variables(
            checked=pl.select(pl.when(is_drawn).then(labels)).to_series()
        )


def compare(name: str, size: int, tables: list[Crosstab], truth: Crosstab) -> None:
    """The figure to quote is the model's own where a label has no corrected share."""
    wanted, (quoted, _, _) = truth.shares, np.stack([t.quoted() for t in tables], axis=1)
    _, low, high = np.stack([table.corrected for table in tables], axis=1)
    raw, errors = np.abs(tables[0].shares - wanted).mean(), np.abs(quoted - wanted).mean((1, 2))
    covered, given = (low <= wanted + 1e-9) & (wanted <= high + 1e-9), ~np.isnan(low)
    by_label = covered.sum((0, 1)) / given.sum((0, 1))
    points = (f"{100 * figure:.1f}" for figure in (raw, errors.mean(), np.nanmean(high - low)))
    rates = covered.sum() / given.sum(), np.nanmin(by_label), (errors > raw + 1e-9).mean()
    row(name, size, *points, *(f"{rate:.0%}" for rate in rates))


def in_all(name: str, given: Results, true: Results) -> None:
    for size in 40, 100, 300:
        tables = list(map(Crosstab.whole, checked_samples(given, true, size)))
        compare(name, size, tables, Crosstab.whole(true))


def by_group(name: str, given: Results, true: Results) -> None:
    """Four groups. Half of the texts go by their true label, so that the groups differ."""
    random = np.random.default_rng(0)
    by_label, by_chance = true.by_text["topic"].to_numpy() % 4, random.integers(4, size=len(true))
    groups = pl.Series(np.where(random.random(len(true)) < 0.5, by_label, by_chance))
    given, true = given.with_variables(group=groups), true.with_variables(group=groups)
    compare(name, 200, list(map(group_table, checked_samples(given, true, 200))), group_table(true))


def false_alarms(name: str, given: Results, _: Results) -> None:
    random, alarms = np.random.default_rng(0), np.zeros(4)
    for _draw in range(NOISE_DRAWS):
        drawn = given.take(random.integers(len(given), size=1000))
        times, groups = DAYS.gather(random.integers(365, size=1000)), random.geometric(0.4, 1000)
        tables = (
            analysis.trending(drawn, times),
            analysis.group_differences(drawn, groups),
            analysis.group_differences(
                drawn, groups, weights=pl.Series(random.lognormal(size=1000))
            ),
            differences_in(group_table(_long_and_short(given, random))),
        )
        alarms += [table["direction"].count() > 0 for table in tables]
    row(name, *(f"{share:.1%}" for share in alarms / NOISE_DRAWS))


def _long_and_short(given: Results, random: np.random.Generator) -> Results:
    """30 texts of 20 passages and 2,000 of one. Most passages are on their text's own subject."""
    sources = np.repeat(np.arange(2030), [20] * 30 + [1] * 2000)
    total = len(given)
    own, stray = random.integers(total, size=2030)[sources], random.integers(total, size=2600)
    passages = given.take(np.where(random.random(2600) < 0.7, own, stray))
    return passages.with_variables(source=pl.Series(sources), group=pl.Series(sources < 30))


def run() -> None:
    corpora = {name: coded(name) for name in CORPORA}
    errors = ["", "checked rows", "error of the count", "corrected", "interval's width"]
    errors += ["coverage", "worst label's", "worse"]
    alarms = ["", "trends", "groups", "weighted groups", "long against short"]
    for title, columns, measure in (
        ("Corrected shares, in points", errors, in_all),
        ("Corrected shares by group, in points", errors, by_group),
        ("Runs on noise that report a finding", alarms, false_alarms),
    ):
        heading(title, columns)
        for name, parts in corpora.items():
            measure(name, *parts)
