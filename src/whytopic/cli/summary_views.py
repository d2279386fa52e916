"""A file's counts, trends and group differences, as tables for the terminal."""

import sys

import numpy as np
import polars as pl

from whytopic.cli.console import print_table
from whytopic.results.counts import Crosstab
from whytopic.results.groups import notable_differences
from whytopic.results.summary import NO_GROUP, Summary

_TOPICS_A_ROW = 5
_MOST_FINDINGS = 15


def show_counts(summary: Summary, *, stderr: bool) -> None:
    columns, rows = [summary.codebook.noun, "texts", "share"], []
    for name, count, share, *corrected in summary.counts_with_totals().drop("topic").rows():
        rows.append([name, f"{count:,}", f"{share:.1%}"])
        if corrected and corrected[0] is not None:
            estimate, low, high = corrected
            rows[-1] += f"{estimate:.1%}", f"{low:.1%} to {high:.1%}"
    columns += ["corrected", "95% interval"] if "estimate" in summary.counts.columns else []
    _say("", stderr)
    print_table(columns, rows, stderr=stderr)


def show_breakdowns(summary: Summary, *, stderr: bool) -> None:
    noun = summary.codebook.noun
    if questions := summary.questions:
        _show_leaders(questions, questions.keys.to_list(), noun, stderr)
    if timeline := summary.timeline:
        _show_leaders(timeline.table, timeline.marked_names(), noun, stderr)
        if timeline.undated:
            _say(f"Texts with no date, which are left out: {timeline.undated:,}.", stderr)
        if len(trends := timeline.trends()):
            since = timeline.named(trends["since"])[0]
            shown = {"name": noun, "direction": "is", "before": "before", "after": f"since {since}"}
            none = f"No {noun} rises or falls by more than chance."
            _show_findings(trends.drop_nulls("direction"), shown, none, stderr)
    if groups := summary.groups:
        names = groups.keys.cast(pl.String).fill_null(NO_GROUP).to_list()
        _show_leaders(groups, names, noun, stderr)
        shown = {"name": noun, "direction": "is", "group": "in", "share": "share"}
        none = "No group differs from the others by more than chance."
        _show_findings(notable_differences(groups), shown | {"others": "elsewhere"}, none, stderr)


def _show_leaders(table: Crosstab, keys: list[str], noun: str, stderr: bool) -> None:
    """For each period or group, its number of texts and its largest topics."""
    names, rows = list(table.names.values()), []
    for key, total, shares in zip(keys, table.totals, table.shares, strict=True):
        largest = np.argsort(-shares, kind="stable")[:_TOPICS_A_ROW]
        topics = ", ".join(f"{names[at]} {shares[at]:.0%}" for at in largest if shares[at])
        rows.append((key, f"{total:,}", topics))
    _say("", stderr)
    print_table([table.keys.name, "texts", f"{noun}s"], rows, stderr=stderr)


def _show_findings(found: pl.DataFrame, shown: dict[str, str], none: str, stderr: bool) -> None:
    """`shown` has the heading of each column to show."""
    _say("" if len(found) else none, stderr)
    rows = [
        [f"{cell:.0%}" if isinstance(cell, float) else cell for cell in cells]
        + [f"{100 * low:+.1f} to {100 * high:+.1f}"]
        for *cells, low, high in found.head(_MOST_FINDINGS).select(*shown, "low", "high").rows()
    ]
    if rows:
        print_table([*shown.values(), "points (95%)"], rows, stderr=stderr)
    if len(found) > len(rows):
        _say(f"These are the surest of {len(found):,}. --tables puts all in a workbook.", stderr)


def _say(line: str, stderr: bool) -> None:
    print(line, file=sys.stderr if stderr else sys.stdout)
