"""The figures and the words of the charts over time and by group, for the page and the images."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from whytopic.report.outline import Json
from whytopic.report.privacy import Redactor
from whytopic.results.codebook import NO_TOPIC
from whytopic.results.counts import Crosstab
from whytopic.results.findings import BY_PASSAGE, Row, change_in_words, difference_in_words
from whytopic.results.groups import as_groups, notable_differences
from whytopic.results.summary import NO_GROUP, Summary
from whytopic.results.trends import Timeline

_MOST_PERIODS = 400
_MOST_GROUPS = 30
_NAME_CHARACTERS = 200
_FEWEST_FOR_A_BAND = 5  # texts in most periods; with fewer, the band would fill the plot
_BANDS = "Bands are 95% intervals."
_NO_BANDS = "Most periods have too few texts for an interval."


def time_chart(summary: Summary, ranked: list[int], shown: Redactor) -> Json:
    """`ranked` has the topics' ids, largest first."""
    axes, timeline = summary.axes, summary.timeline
    assert timeline
    if axes.every and len(timeline.table.keys) > _MOST_PERIODS:
        return time_chart(Summary(summary.results, replace(axes, every=None)), ranked, shown)
    changes, rest = summary.changes, summary.without_topic.timeline
    assert changes and rest
    changes = replace(changes, before=shown.text(changes.before), after=shown.text(changes.after))
    mixed = axes.stratum_column or axes.group_column

    def say(row: Row) -> str:
        return change_in_words(row, changes, mixed and shown.text(mixed))

    texts = timeline.table.responses
    has_bands = bool(2 * (texts >= _FEWEST_FOR_A_BAND).sum() > (texts > 0).sum())
    unit = "passages" if timeline.by_passage else summary.unit
    names = timeline.names() if timeline.every else list(map(shown.text, timeline.names()))
    findings = _findings(changes.table.drop_nulls("direction"), say)
    return _chart(timeline.table, rest.table, names, findings, ranked) | {
        "column": shown.text(axes.time_column or "time"),
        "measure": f"{_share(timeline.table)} of each {timeline.every or 'wave'}'s {unit}",
        "partial": timeline.partial,
        "hasBands": has_bands,
        "notes": [_BANDS if has_bands else _NO_BANDS, *_notes_on(timeline)],
        "compared": changes.compared if len(changes.table) else None,
    }


def group_chart(summary: Summary, ranked: list[int], shown: Redactor) -> Json:
    """The largest groups, and the rest as one."""
    groups = as_groups(summary.results.variables["group"])
    sizes = groups.drop_nulls().value_counts().sort("count", "group", descending=[True, False])
    is_kept = groups.is_in(sizes["group"].head(_MOST_GROUPS).to_list()) | groups.is_null()
    last = chr(0x10FFFF)  # sorts after any name
    lumped = Summary(summary.results.with_variables(group=groups.set(~is_kept, last)), summary.axes)
    table, rest = lumped.groups, lumped.without_topic.groups
    assert table and rest
    special = {None: NO_GROUP, last: f"({len(sizes) - _MOST_GROUPS:,} more)"}
    names = {key: special.get(key) or shown.text(key)[:_NAME_CHARACTERS] for key in table.keys}
    findings = _findings(
        notable_differences(table), lambda row: difference_in_words(row, names[row["group"]])
    )
    return _chart(table, rest, list(names.values()), findings, ranked) | {
        "column": shown.text(summary.axes.group_column or "group"),
        "measure": f"{_share(table)} of each group's {summary.unit}",
        "notes": _response_rates(table, "group"),
        "compared": "each group, against the others" if table.keys.count() > 1 else None,
    }


def _chart(
    table: Crosstab, rest: Crosstab, names: list[str], findings: list[Json], ranked: list[int]
) -> Json:
    """`order` has the topics that occur, those with a finding first. `rest` is for no topic."""
    series = _series(table, list(table.names)) | _series(rest, [NO_TOPIC])
    order = dict.fromkeys([*(finding["topic"] for finding in findings), *ranked])
    return {
        "names": names,
        "totals": table.totals.tolist(),
        "series": series,
        "order": [id_ for id_ in order if id_ in series],
        "findings": findings,
    }


def _series(table: Crosstab, ids: list[int]) -> dict[int, Json]:
    """For each topic that occurs, its counts and its shares, which are None with no answers."""
    figures = np.stack(table.quoted()).round(4)
    cells = np.where(table.sums.weight > 0, figures, np.array(None))
    return {
        id_: {"counts": table.counts[:, at].tolist()}
        | dict(zip(("shares", "low", "high"), cells[:, :, at].tolist(), strict=True))
        for at, id_ in enumerate(ids)
        if figures[0, :, at].any() or table.counts[:, at].any()
    }


def _findings(found: pl.DataFrame, say: Callable[[Row], str]) -> list[Json]:
    return [
        {"topic": row["topic"], "text": say(row), "isMix": row.get("due_to_mix", False)}
        for row in found.iter_rows(named=True)
    ]


def _share(table: Crosstab) -> str:
    return "Corrected share" if table.corrected else "Share"


def _notes_on(timeline: Timeline) -> list[str]:
    notes, names = [BY_PASSAGE] * timeline.by_passage, timeline.names()
    if partial := " and ".join(names[at] for at in timeline.partial):
        notes.append(f"The dates cover only part of the {timeline.every} for {partial} (dotted).")
    if timeline.undated:
        notes.append(f"Texts with no date ({timeline.undated:,}) are left out.")
    return notes + _response_rates(timeline.table, timeline.every or "wave")


def _response_rates(table: Crosstab, key: str) -> list[str]:
    rates = table.response_rates[table.responses + table.unanswered > 0]
    least, most = (f"{rate:.0%}" for rate in (rates.min(), rates.max()))
    return [f"The response rate runs from {least} to {most} by {key}."] * (least != most)
