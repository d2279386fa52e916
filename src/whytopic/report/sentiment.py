"""The report's praise and complaints: counts, quotes, and the mentions in the listed texts."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import polars as pl

from whytopic.errors import InputError
from whytopic.opinion.quotes import quotes
from whytopic.report.gathered import Gathered
from whytopic.report.outline import Json
from whytopic.report.privacy import Redactor
from whytopic.results.axes import Axes
from whytopic.results.known import MODEL
from whytopic.results.sentiment_counts import ALL, CORRECTED_NET, SentimentCounts, corrected_names
from whytopic.results.sides import COMPLAINTS, NEUTRAL, PRAISE, SIDES
from whytopic.results.summary import NO_GROUP

_MOST_KEYS = 40  # groups or periods
_MOST_CELLS = 4_000  # of those by topics
_MOST_MENTIONS = 20  # in a text
_GROUP_CHARACTERS = 80


def sentiment_contents(gathered: Gathered, axes: Axes, shown: Redactor, has_texts: bool) -> Json:
    results = gathered.results
    counts = SentimentCounts(results, axes)
    found: Json = {
        "about": results.about,
        "unjudged": results.variables["unjudged"].sum(),
        "topics": list(_cells(counts.overall)),
        "groups": _breakdown(counts.by_group, "group", shown),
    }
    with suppress(InputError):  # the time chart warns of the same
        found["periods"] = _breakdown(counts.over_time, "period", shown)
    if has_texts:
        found |= {"quotes": _quotes(gathered, shown), "mentions": _mentions(gathered)}
    return found


def scored_part(gathered: Gathered) -> Callable[[int, int], str]:
    """Gives what a row's score for a topic comes from: the text, or with `about` one clause.

    The clause keeps its offsets.
    """
    texts = gathered.texts
    if not gathered.results.about:
        return lambda row, _: texts[row]
    rows, lines = list(texts), gathered.sample.by_topic.select("row", "topic", "start", "end")
    spans = {(rows[at], topic): (start, end) for at, topic, start, end in lines.iter_rows()}

    def clause(row: int, topic: int) -> str:
        start, end = spans[row, topic]
        return texts[row][start:end].rjust(end)

    return clause


def _cells(table: pl.DataFrame) -> Iterator[Json]:
    for row in table.filter(pl.col("texts") > 0).iter_rows(named=True):
        cell = {name: row[name] for name in ("topic", "texts", PRAISE, COMPLAINTS, "mixed")}
        cell["net"] = [round(row[name], 3) for name in ("net", "net: low", "net: high")]
        cell["shares"] = {side: round(row[f"{side}: share"], 3) for side in SIDES}
        if CORRECTED_NET in row:
            cell["corrected"] = {side: [row[x] for x in corrected_names(side)] for side in SIDES}
        yield cell


def _breakdown(table: pl.DataFrame | None, key: str, shown: Redactor) -> list[Json]:
    """The cells of the largest groups, or of the latest periods."""
    if table is None:
        return []
    totals = table.filter(topic=ALL)
    most = max(1, min(_MOST_KEYS, _MOST_CELLS // max(table["topic"].n_unique(), 1)))
    kept = totals.top_k(most, by="texts") if key == "group" else totals.tail(most)
    parts = table.join(kept, key, "semi", nulls_equal=True, maintain_order="left")
    return [
        {"name": shown.text(name or NO_GROUP)[:_GROUP_CHARACTERS], "topics": list(_cells(part))}
        for (name,), part in parts.group_by(key, maintain_order=True)
    ]


def _quotes(gathered: Gathered, shown: Redactor) -> list[Json]:
    """The whole text is masked before a quote is cut from it, so that no part of a number shows."""
    rows, texts = list(gathered.texts), list(gathered.texts.values())
    found = quotes(gathered.model, gathered.sample, texts)
    return [
        {"topic": topic, "side": side, "row": rows[at], "quote": shown.text(texts[at])[start:end]}
        for topic, side, at, start, end in found.select(
            "topic", "side", "row", "start", "end"
        ).rows()
    ]


def _mentions(gathered: Gathered) -> dict[int, list[list[object]]]:
    """By row: the topic, sentiment, start and end of each, and whether the user decided it."""
    lines = gathered.sample.table.drop_nulls("sentiment")
    lines = lines.sort("row", pl.col("sentiment") == NEUTRAL, maintain_order=True)
    lines = lines.filter(pl.int_range(pl.len()).over("row") < _MOST_MENTIONS).sort("row", "start")
    rows, found = list(gathered.texts), dict[int, list[list[object]]]()
    columns = "row", "topic", "sentiment", "start", "end", pl.col("sentiment_by") != MODEL
    for at, *mention in lines.select(columns).iter_rows():
        found.setdefault(rows[at], []).append(mention)
    return found
