"""Praise and complaints, for the terminal."""

import sys
from typing import Any

import polars as pl

from whytopic.cli.console import print_table, printable
from whytopic.coding import Coding
from whytopic.opinion.quotes import quote_table
from whytopic.report.sentiment_sheets import SentimentSheets, places
from whytopic.results.sentiment_counts import ALL, CORRECTED_NET, corrected_names, overall_of
from whytopic.results.sides import COMPLAINTS, PRAISE
from whytopic.results.summary import NO_GROUP
from whytopic.results.totals import Totals

_QUOTED_TOPICS, _TOPICS_A_ROW = 12, 3
_FIGURES = ["texts", PRAISE, COMPLAINTS, "net", "95% interval"]


def show_sentiment(
    coding: Coding, totals: Totals, sheets: SentimentSheets | None, *, stderr: bool
) -> None:
    """From the `sheets` where every row's results were kept, and else from the `totals`."""
    if sheets:
        found, sample = sheets.counts, sheets.gathered.sampled
        overall, others = found.overall, {"group": found.by_group, "period": found.over_time}
    else:
        assert totals.sample
        sample, others = totals.sample.rows(), {}
        overall = overall_of(totals.sides, sample.results.codebook)
    noun, where = sample.results.codebook.noun, places(sample, coding.table.file_rows())
    quotes = quote_table(coding.model, sample.results, list(sample.texts), where)

    def say(line: str = "") -> None:
        print(printable(line), file=sys.stderr if stderr else sys.stdout)

    if not sample.results.about:
        rows = overall.rows(named=True)
        say()
        print_table([noun, *_FIGURES], [[x["name"], *_figures(x)] for x in rows], stderr=stderr)
        say("Net is the share of the texts that praise, less the share that complain.")
        if CORRECTED_NET in overall.columns:
            say()
            columns = [noun, *(f"corrected {x}" for x in (PRAISE, COMPLAINTS, "net"))]
            print_table(columns, [_corrected(x) for x in rows if x["topic"] >= 0], stderr=stderr)
        for key, table in others.items():
            if table is not None:
                say()
                print_table([key, *_FIGURES, "most complaints"], _by(key, table), stderr=stderr)
    topics = overall.filter(pl.col("topic") != ALL).select("topic", "name")
    for topic, name in topics.head(_QUOTED_TOPICS).rows():
        said = quotes.filter(topic=topic).select("side", "quote", "row").rows()
        if said:
            say(f"\n{name}")
        for side, quote, row in said:
            say(f'  {"+" if side == PRAISE else "-"} "{" ".join(quote.split())}" (row {row})')
    if len(topics) > _QUOTED_TOPICS:
        say("\nA report, or a workbook with --tables, has the quotes for the rest.")


def _figures(row: dict[str, Any]) -> list[str]:
    if not row["texts"]:
        return ["0"]
    sides = (f"{row[side]:,} ({row[f'{side}: share']:.0%})" for side in (PRAISE, COMPLAINTS))
    interval = f"{_points(row['net: low'])} to {_points(row['net: high'])}"
    return [f"{row['texts']:,}", *sides, _points(row["net"]), interval]


def _corrected(row: dict[str, Any]) -> list[str]:
    """A figure is blank where no checked row bears it out."""
    cells = [row["name"]]
    for side in PRAISE, COMPLAINTS:
        estimate, low, high = (row[name] for name in corrected_names(side))
        cells.append("" if estimate is None else f"{estimate:,} ({low:,} to {high:,})")
    return [*cells, "" if row[CORRECTED_NET] is None else _points(row[CORRECTED_NET])]


def _by(key: str, table: pl.DataFrame) -> list[list[str]]:
    """For each group or period, the figures of all its texts, and what most complain of."""
    rows = []
    for (name,), part in table.group_by(key, maintain_order=True):
        topics = part.filter(pl.col("topic") >= 0, pl.col(COMPLAINTS) > 0)
        worst = topics.sort(COMPLAINTS, descending=True, maintain_order=True).head(_TOPICS_A_ROW)
        listed = ", ".join(f"{topic} {n:,}" for topic, n in worst.select("name", COMPLAINTS).rows())
        figures = _figures(part.filter(topic=ALL).row(0, named=True))
        rows.append([NO_GROUP if name is None else str(name), *figures, listed])
    return rows


def _points(share: float) -> str:
    return f"{round(100 * share):+d}"
