"""A file's counts, trends and group differences, as tables for the terminal."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from whytopic.cli.console import print_table, printable
from whytopic.results.counts import Crosstab
from whytopic.results.findings import BY_PASSAGE, Row, change_in_words, difference_in_words, percent
from whytopic.results.groups import notable_differences
from whytopic.results.summary import NO_GROUP, Summary

_TOPICS_A_ROW = 5
_MOST_FINDINGS = 15


def show_counts(summary: Summary, *, stderr: bool) -> None:
    columns, rows = [summary.codebook.noun, "texts", "share"], []
    counts = summary.counts_with_totals().drop("topic").head(-2)  # the notes say the rest
    for name, count, share, *corrected in counts.rows():
        rows.append([name, f"{count:,}", f"{share:.1%}"])
        if corrected and corrected[0] is not None:
            estimate, low, high = corrected
            rows[-1] += f"{estimate:.1%}", f"{low:.1%} to {high:.1%}"
    columns += ["corrected", "95% interval"] if "estimate" in summary.counts.columns else []
    _say("", stderr)
    print_table(columns, rows, stderr=stderr)


def show_breakdowns(summary: Summary, *, stderr: bool) -> None:
    noun = summary.codebook.noun
    _say(" ".join(summary.notes()), stderr)
    if questions := summary.questions:
        _show_leaders(questions, questions.keys.to_list(), noun, stderr)
    if (timeline := summary.timeline) and (changes := summary.changes):
        _show_leaders(timeline.table, timeline.marked_names(), noun, stderr)
        if timeline.by_passage:
            _say(BY_PASSAGE, stderr)
        if timeline.undated:
            _say(f"Texts with no date, which are left out: {timeline.undated:,}.", stderr)
        if len(changes.table):
            found = changes.table.drop_nulls("direction")
            say = partial(change_in_words, changes=changes, column=summary.axes.stratum_column)
            none = f"No {noun} rises or falls by more than chance ({changes.compared})."
            _show_findings(found, say, none, stderr)
    if groups := summary.groups:
        names = groups.keys.cast(pl.String).fill_null(NO_GROUP).to_list()
        _show_leaders(groups, names, noun, stderr)
        none = f"No group differs from the others by more than chance, in any {noun}."
        found = notable_differences(groups)
        _show_findings(found, lambda row: difference_in_words(row, row["group"]), none, stderr)


def _show_leaders(table: Crosstab, keys: list[str], noun: str, stderr: bool) -> None:
    """For each period or group, its number of answers and its largest topics."""
    names, leaders = list(table.names.values()), []
    for shares in table.quoted().value:
        largest = np.argsort(-shares, kind="stable")[:_TOPICS_A_ROW]
        leaders.append(
            ", ".join(f"{names[at]} {percent(shares[at])}" for at in largest if shares[at])
        )
    columns = {table.keys.name: keys, "answers": [f"{total:,}" for total in table.totals]}
    if table.unanswered.any():
        columns["response rate"] = list(map(percent, table.response_rates))
    columns[f"{noun}s" + ", corrected" * bool(table.corrected)] = leaders
    _say("", stderr)
    print_table(list(columns), zip(*columns.values(), strict=True), stderr=stderr)


def _show_findings(found: pl.DataFrame, say: Callable[[Row], str], none: str, stderr: bool) -> None:
    _say("" if len(found) else none, stderr)
    for row in found.head(_MOST_FINDINGS).iter_rows(named=True):
        _say(f"- {row['name']} {say(row)}", stderr)
    if len(found) > _MOST_FINDINGS:
        _say(f"These are the surest of {len(found):,}. --tables puts all in a workbook.", stderr)


def _say(line: str, stderr: bool) -> None:
    print(printable(line), file=sys.stderr if stderr else sys.stdout)
