"""Count each topic's praise and complaints: in all, by group and over time.

A text counts once for each of its topics, and a mixed one counts on both sides. The counting is
that of any topics, with their weights and corrections, on results whose topics are *outcomes*:
"food, mentioned", "food, praised" and so on.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.results.axes import Axes
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.results.counts import TAIL, Crosstab, column_of
from whytopic.results.groups import as_groups
from whytopic.results.intervals import Estimates, exact, ratio
from whytopic.results.sentiments import bits_of
from whytopic.results.sides import COMPLAINTS, PRAISE, SIDES, UNJUDGED
from whytopic.results.summary import Summary
from whytopic.results.table import Results
from whytopic.results.trends import Timeline, period_starts

ALL = -2  # in place of a topic's id, for the texts as wholes
CORRECTED_NET = "corrected: net"

_OUTCOMES = ("texts", COMPLAINTS, PRAISE, "mixed")
# By sentiment. A text that is not judged needs a line too, which gets no topic.
_HAS_LINE = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1], [1, 0, 0, 0]], bool)


def corrected_names(side: str) -> list[str]:
    """The columns of a corrected count and of its interval's ends."""
    return [f"corrected {side}{end}" for end in ("", " from", " to")]


@dataclass(frozen=True, eq=False)
class SentimentCounts:
    """Each table has rows for each topic, for the texts with none, and for all texts."""

    results: Results
    axes: Axes

    @property
    def noun(self) -> str:
        return self.results.codebook.noun

    @cached_property
    def overall(self) -> pl.DataFrame:
        """The most mentioned topic is first."""
        if {"weight", "source", f"checked_{PRAISE}"}.isdisjoint(self.results.variables.columns):
            return overall_of(side_counts(self.results), self.results.codebook)
        return _ranked(self._figures(self._summary().whole).drop("all"))

    @cached_property
    def by_group(self) -> pl.DataFrame | None:
        groups = self._groups
        return self._figures(groups).filter(pl.col("texts") > 0) if groups else None

    @cached_property
    def over_time(self) -> pl.DataFrame | None:
        if not (timeline := self._timeline):
            return None
        table = self._figures(timeline.table)
        names = pl.col("period").replace_strict(timeline.table.keys, timeline.marked_names())
        return table.with_columns(names).filter(pl.col("texts") > 0)

    @property
    def groups(self) -> pl.Series | None:
        """Each text's group."""
        return as_groups(self.results.variables["group"]) if self._groups else None

    @property
    def periods(self) -> pl.Series | None:
        """Each text's period, by name."""
        if not (timeline := self._timeline):
            return None
        times, names = timeline.times, timeline.marked_names()
        starts = period_starts(times, timeline.every) if timeline.every else times
        keys = timeline.table.keys.cast(starts.dtype)
        return starts.replace_strict(keys, names, default=None, return_dtype=pl.Enum(names))

    def sheets(self) -> dict[str, pl.DataFrame]:
        """There are none for the topics of one side, whose counts are the topics' own."""
        tables = {
            "Sentiment": self.overall,
            "Sentiment by group": self.by_group,
            "Sentiment over time": self.over_time,
        }
        return {
            title: table.drop("topic").rename({"name": self.noun})
            for title, table in tables.items()
            if table is not None and not self.results.about
        }

    @cached_property
    def _groups(self) -> Crosstab | None:
        return self._summary().groups if "group" in self.results.variables.columns else None

    @cached_property
    def _timeline(self) -> Timeline | None:
        return self._summary().timeline if "time" in self.results.variables.columns else None

    def _summary(self) -> Summary:
        """It has several lines for each text, so it is not kept."""
        return Summary(_outcomes(self.results), self.axes)

    def _figures(self, table: Crosstab) -> pl.DataFrame:
        figures = _figures(table.counts, table.sums.hits, table.design_effects)
        cells = table.keys.to_frame().join(
            _topics(self.results.codebook), how="cross", maintain_order="left_right"
        )
        return cells.with_columns(*figures, *_corrected(table))


def side_counts(results: Results) -> Counter[tuple[int, int]]:
    """The texts by topic, or `ALL`, and sentiment. Those of a table's batches add up."""
    places, bits = _places_and_bits(results)
    sizes = np.bincount(places * len(_HAS_LINE) + bits).tolist()
    cells = product([*results.codebook.names, NO_TOPIC, ALL], range(len(_HAS_LINE)))
    return Counter(dict(zip(cells, sizes, strict=False)))


def overall_of(sides: Counter[tuple[int, int]], codebook: Codebook) -> pl.DataFrame:
    """`SentimentCounts.overall`, from the `side_counts` of independent texts without weights."""
    topics = _topics(codebook)
    sizes = np.array([[sides[id_, bits] for bits in range(UNJUDGED)] for id_ in topics["topic"]])
    counts = (sizes @ _HAS_LINE[:UNJUDGED]).reshape(1, -1)
    return _ranked(topics.with_columns(_figures(counts, counts, np.ones(counts.shape))))


def _topics(codebook: Codebook) -> pl.DataFrame:
    names = codebook.names | {NO_TOPIC: f"(no {codebook.noun})", ALL: "(all texts)"}
    return pl.DataFrame({"topic": list(names), "name": list(names.values())})


def _ranked(table: pl.DataFrame) -> pl.DataFrame:
    table = table.filter((pl.col("topic") != NO_TOPIC) | (pl.col("texts") > 0))
    order = pl.col("topic").clip(upper_bound=0), "texts"
    return table.sort(order, descending=True, maintain_order=True)


def _figures(unweighted: Array, weighted: Array, design_effects: Array) -> list[pl.Series]:
    """Shares are of a topic's own texts. The net score is that of praise less complaints."""
    counts, hits = _by_outcome(unweighted), _by_outcome(weighted)
    shares = {name: ratio(hits[name], hits["texts"]).clip(0, 1) for name in _OUTCOMES}
    sizes = counts["texts"] / _by_outcome(design_effects)["texts"]
    columns = {name: counts[name] for name in ("texts", PRAISE, COMPLAINTS, "mixed")}
    columns["neutral"] = counts["texts"] - counts[PRAISE] - counts[COMPLAINTS] + counts["mixed"]
    figures: dict[str, Array] = {}
    for side in SIDES:
        names = (f"{side}: {name}" for name in ("share", "low", "high"))
        figures |= dict(zip(names, exact(shares[side], sizes, TAIL), strict=True))
    praise, complaints = (shares[side] - shares["mixed"] for side in SIDES)
    net = net_score(praise, complaints, sizes)
    figures |= dict(zip(("net", "net: low", "net: high"), net, strict=True))
    columns |= {name: np.where(counts["texts"], x, np.nan) for name, x in figures.items()}
    return [column_of(*pair) for pair in columns.items()]


def net_score(praise: Array, complaints: Array, sizes: Array) -> Estimates:
    """The difference of two exclusive shares of one sample, and its interval (Newcombe 1998)."""
    up, down = (exact(share.clip(0, 1), sizes, TAIL) for share in (praise, complaints))
    correlation = -np.sqrt(ratio(up.value * down.value, (1 - up.value) * (1 - down.value), 1))

    def reach(a: Array, b: Array) -> Array:
        return np.asarray(np.sqrt(a**2 + b**2 - 2 * correlation * a * b))

    net = up.value - down.value
    low = net - reach(up.value - up.low, down.high - down.value)
    high = net + reach(up.high - up.value, down.value - down.low)
    return Estimates(net, low.clip(-1, 1), high.clip(-1, 1))


def _places_and_bits(results: Results) -> tuple[Array, Array]:
    """For each topic of a text, and then each whole text: its row in a table, and its sentiment."""
    lines, size = results.by_topic, len(results.codebook)
    places = results.codebook.indices(lines["topic"].to_numpy()).astype(np.int32) % (size + 1)
    bits = bits_of(lines["sentiment"]), bits_of(results.variables["sentiment"])
    return np.append(places, np.full(len(results), size + 1, np.int32)), np.append(*bits)


def _outcomes(results: Results) -> Results:
    """The outcomes of each topic, then of no topic, and last those of the whole text."""
    lines, size, variables = results.by_topic, len(results.codebook), results.variables
    rows = np.append(lines["row"].to_numpy(), np.arange(len(results), dtype=np.uint32))
    order = np.argsort(rows, kind="stable")
    places, bits = (column[order] for column in _places_and_bits(results))
    firsts = np.where(bits == UNJUDGED, NO_TOPIC, places * len(_OUTCOMES))
    ids = (firsts[:, None] + np.arange(len(_OUTCOMES), dtype=np.int32))[_HAS_LINE[bits]]
    rows = np.repeat(rows[order], _HAS_LINE.sum(axis=1)[bits])
    names = {id_: str(id_) for id_ in range((size + 2) * len(_OUTCOMES))}
    counted = Results.of_pairs(Codebook(names, multi_label=True), rows, ids)
    counted = counted.with_variables(**variables.drop("parts", "checked", strict=False).to_dict())
    if f"checked_{PRAISE}" not in variables.columns:
        return counted
    sides = [pl.col(f"checked_{side}") for side in _OUTCOMES[1:3]]
    mentioned = pl.concat_list(*sides, pl.col("checked").fill_null([])).list.unique()
    truths = (
        topics.list.eval(pl.element() * len(_OUTCOMES) + outcome)
        for outcome, topics in enumerate([mentioned, *sides])
    )
    checked = variables.select(pl.concat_list(*truths)).to_series()
    return counted.with_variables(checked=checked, certain=results.by_text["skipped"].is_not_null())


def _by_outcome(cells: Array) -> dict[str, Array]:
    """An array of keys by outcomes, as one of keys by topics for each kind of outcome."""
    return dict(
        zip(
            _OUTCOMES, np.moveaxis(cells.reshape(len(cells), -1, len(_OUTCOMES)), 2, 0), strict=True
        )
    )


def _corrected(table: Crosstab) -> list[pl.Series]:
    """How many texts truly praise each topic and complain of it, by a checked sample."""
    if not table.corrected:
        return []
    figures = [_by_outcome(share * table.totals[:, None]) for share in table.corrected]
    for counts in (array for figure in figures for array in figure.values()):
        counts[:, -2:] = np.nan  # a check does not say what texts are as wholes
    columns = [
        column_of(name, figure[side].round()).cast(pl.Int64)
        for side in SIDES
        for name, figure in zip(corrected_names(side), figures, strict=True)
    ]
    best = figures[0]
    net = ratio(best[PRAISE] - best[COMPLAINTS], best["texts"], np.nan).clip(-1, 1)
    return [*columns, column_of(CORRECTED_NET, net)]
