"""Whether corrected shares cover the truth, and how often noise is reported as a finding."""

import json
from datetime import date

import numpy as np
import polars as pl

from benchmarks.corpora import SHARED, frame
from benchmarks.tables import heading, row
from whytopic import TopicClassifier, analysis
from whytopic.analysis.counting import results_of
from whytopic.results.correction import corrected_counts, with_checked
from whytopic.results.table import Results

CORPORA = ("mams", "sentihood", "reuters")
DRAWS, NOISE_DRAWS = 300, 1000
DAYS = pl.date_range(date(2025, 1, 1), date(2025, 12, 31), eager=True)


def coded(name: str) -> tuple[Results, Results]:
    """The answers of a classifier that was fitted without labels, and the true ones."""
    table = frame(name)
    wording = json.loads((SHARED / "corpora" / "labels.json").read_bytes())[name]
    model = TopicClassifier(list(wording.values()), multi_label=True).fit(table["text"])
    true = [[wording[x] for x in labels if x in wording] for labels in table["labels"].to_list()]
    return model.results(table["text"]), results_of(model, true)


def coverage(name: str, given: Results, true: Results) -> None:
    random, total = np.random.default_rng(0), len(given)
    wanted = analysis.counts(true).sort("topic")["share"].to_numpy()
    for size in 100, 300:
        draws = []
        for _ in range(DRAWS):
            order = random.permutation(total)
            checked = true.take(order[:size]).lists().to_list() + [None] * (total - size)
            table = corrected_counts(with_checked(given.take(order), checked))
            draws.append(table.sort("topic").select("share", "estimate", "low", "high").to_numpy())
        share, estimate, low, high = np.moveaxis(draws, 2, 0)
        covered = ((low <= wanted + 1e-9) & (wanted <= high + 1e-9)).mean(axis=0)
        points = (np.abs(share - wanted), np.abs(estimate - wanted), high - low)
        figures = [f"{100 * figure.mean():.1f}" for figure in points]
        row(name, size, *figures, f"{covered.mean():.1%}", f"{covered.min():.1%}")


def false_alarms(name: str, given: Results, _: Results) -> None:
    random, alarms = np.random.default_rng(0), np.zeros(2)
    for _ in range(NOISE_DRAWS):
        drawn = given.take(random.choice(len(given), 1000, replace=False))
        times, groups = DAYS.gather(random.integers(365, size=1000)), random.geometric(0.4, 1000)
        tables = (
            analysis.trending(drawn, times),
            analysis.group_differences(drawn, groups),
        )
        alarms += [table["direction"].count() > 0 for table in tables]
    row(name, *(f"{share:.1%}" for share in alarms / NOISE_DRAWS))


def run() -> None:
    corpora = {name: coded(name) for name in CORPORA}
    columns = ["checked rows", "error of the count", "corrected", "interval's width"]
    heading("Corrected shares, in points", ["", *columns, "coverage", "worst label's"])
    for name, parts in corpora.items():
        coverage(name, *parts)
    heading("Runs on noise that report a finding", ["", "trends", "groups"])
    for name, parts in corpora.items():
        false_alarms(name, *parts)
