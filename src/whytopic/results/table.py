"""`Results`: the one table of answers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.cells import Ids
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.results.known import MODEL, Given
from whytopic.results.sentiments import as_sentiments, bits_of
from whytopic.scoring.model import Decisions
from whytopic.text.corpus import as_list, is_missing


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A model's answers for some texts, with any that were given in their place.

    Files, counts, reports and the app all read this. The functions of `whytopic.analysis` that
    count take it in place of a model.

    Attributes:
        table: A Polars data frame with a line for each topic of each text, best first, and one
            with the topic -1 for a text that has none. `row` is the text's index. `start` and
            `end` are the span that is about the topic, or null for the whole text. `topic` is the
            id, `name` its name and `score` its probability, or 1 for a given answer. `decided_by`
            is "model" or "user", and `skipped` says why a text was not read. With sentiment, there
            is a line for each mention of a topic, with its `sentiment`, a `sentiment_score` from
            -1 to 1, and `sentiment_by`. `variables` has the same for each whole text.

    Examples:
        >>> results = TopicClassifier(["space", "sport"]).results(["A late goal", "No comment"])
        >>> results.table.select("row", "name", "decided_by", "skipped").rows()
        [(0, 'sport', 'model', None), (1, None, 'model', 'non-answer')]
    """

    codebook: Codebook
    table: pl.DataFrame
    # A line for each text, with what else is known of it, such as its time and its group.
    variables: pl.DataFrame = field(default_factory=pl.DataFrame)
    # The model's own order of the topics for each text, for runners-up.
    ranking: Decisions | None = None
    # "praise" or "complaints", if the topics are those of such clauses and not of whole texts.
    about: str | None = None

    @classmethod
    def of_decisions(
        cls, codebook: Codebook, decisions: Decisions, skipped: Mapping[int, str | None]
    ) -> Self:
        """A model's own answers. `skipped` has the reasons by row."""
        topics, proba, n_selected = decisions
        rows, ranks = np.nonzero(np.arange(topics.shape[1]) < np.maximum(n_selected, 1)[:, None])
        has_topic = n_selected[rows] > 0
        topics = np.where(has_topic, topics[rows, ranks], NO_TOPIC)
        scores = np.where(has_topic, proba[rows, ranks], np.nan)
        reasons = np.zeros(len(n_selected), int)
        reasons[list(skipped)] = np.arange(1, len(skipped) + 1)
        table = _lines(
            codebook,
            rows,
            topics,
            scores,
            _categories([MODEL], np.zeros(len(rows), int)),
            _categories([None, *skipped.values()], reasons[rows]),
        )
        return cls(codebook, table, ranking=decisions)

    @classmethod
    def of_topics(cls, codebook: Codebook, topics: Sequence[Ids | None]) -> Self:
        """Answers of which only the topics are known."""
        return cls(codebook, _listed_lines(codebook, range(len(topics)), topics, np.nan, [MODEL]))

    @classmethod
    def of_pairs(cls, codebook: Codebook, rows: Array, topics: Array) -> Self:
        """Answers only to be counted, from each line's row and topic. Every text has a line."""
        alike = cls.of_topics(codebook, [None]).table.drop("row", "topic")
        constants = (
            pl.lit(cell[0], cell.dtype).alias(cell.name) for cell in alike
        )  # take no memory
        pairs = {
            "row": pl.Series(rows, dtype=pl.UInt32),
            "topic": pl.Series(topics, dtype=pl.Int32),
        }
        return cls(codebook, pl.DataFrame(pairs).with_columns(constants))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        """The results of consecutive batches of texts, as one."""
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        shifted = zip(parts, starts, strict=False)
        table = pl.concat(part.table.with_columns(pl.col("row") + n) for part, n in shifted)
        variables = pl.concat(part.variables for part in parts)
        return replace(parts[0], table=table, variables=variables, ranking=None)

    def __len__(self) -> int:
        """The number of texts."""
        return int(self.table["row"][-1]) + 1 if len(self.table) else 0

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def as_spans(self, rows: Array, starts: Array, ends: Array) -> Self:
        """These results for pieces of texts, as spans of the texts. Each text has a piece."""
        pieces = self.table["row"].to_numpy()
        spans = {"row": rows[pieces], "start": starts[pieces], "end": ends[pieces]}
        columns = (pl.Series(name, cells, self.table[name].dtype) for name, cells in spans.items())
        best = pl.col("score").max().over("row", "topic").fill_null(-1)
        order = "row", -best, "topic", pl.col("skipped").is_not_null(), -pl.col("score")
        table = self.table.with_columns(columns).sort(order, maintain_order=True)
        return type(self)(self.codebook, table)

    def with_answers(self, known: Mapping[int, Given]) -> Self:
        """These results with given answers in place of the model's, by row."""
        if not known:
            return self
        rows = list(known)
        topics, deciders, scores = zip(*known.values(), strict=True)
        given = _listed_lines(self.codebook, rows, topics, scores, deciders)
        reasons = self.by_text["skipped"].gather(given["row"])  # true of a text that has no label
        given = given.with_columns(skipped=pl.when(pl.col("topic") == NO_TOPIC).then(reasons))
        kept = self.table.filter(~pl.col("row").is_in(rows))
        table = pl.concat([kept, given], how="diagonal").sort("row", maintain_order=True)
        return replace(self, table=table)

    def with_skipped(self, rows: list[int], reasons: list[str | None]) -> Self:
        """These results with the reasons why some rows, which have no topic, were not read."""
        at = np.zeros(len(self), int)
        at[rows] = np.arange(1, len(rows) + 1)
        skipped = _categories([None, *reasons], at[self.table["row"].to_numpy()])
        return replace(self, table=self.table.with_columns(skipped=skipped))

    def with_variables(self, **columns: Iterable[Any] | None) -> Self:
        """These results with a value for each text under each name. None adds nothing."""
        added = [
            as_column(values, f"{name}s").alias(name)
            for name, values in columns.items()
            if values is not None
        ]
        for column in added:
            if len(column) != len(self):
                raise InputError(
                    f"There are {len(self):,} texts but {len(column):,} {column.name}s. "
                    "Give one each."
                )
        kept = [column for column in self.variables if columns.get(column.name) is None]
        return replace(self, variables=pl.DataFrame(kept + added))

    def renumbered(self, codebook: Codebook) -> Self:
        """These results under a codebook that has the same topics, in the same order."""
        ids = np.array([*codebook.names, NO_TOPIC], np.int32)
        at = self.codebook.indices(self.table["topic"].to_numpy())
        names = _categories([None, *codebook.names.values()], at + 1)
        table, ranking = self.table.with_columns(topic=ids[at], name=names), self.ranking
        if ranking:
            ranking = ranking._replace(topics=ids[self.codebook.indices(ranking.topics)])
        return replace(self, codebook=codebook, table=table, ranking=ranking)

    def take(self, rows: Sequence[int] | Array) -> Self:
        """The results for some of the texts, numbered anew in this order."""
        numbered = pl.Series("old", rows, pl.UInt32).to_frame().with_row_index("row")
        table = numbered.join(
            self.table, left_on="old", right_on="row", maintain_order="left_right"
        )
        variables = self.variables[numbered["old"]] if self.variables.width else self.variables
        return replace(self, table=table.drop("old"), variables=variables, ranking=None)

    @cached_property
    def by_topic(self) -> pl.DataFrame:
        """`table` with only the best line for each topic of a text, however many spans it has.

        Its sentiment is that of all those spans.
        """
        if self.table["start"].null_count() == len(self.table):
            return self.table
        rows, topics = (self.table[name].to_numpy() for name in ("row", "topic"))
        starts_text = np.diff(rows, prepend=-1) != 0
        firsts = np.flatnonzero(starts_text | (np.diff(topics, prepend=-1) != 0))
        lines = self.table[firsts]
        if "sentiment" in lines.columns:
            bits = np.bitwise_or.reduceat(bits_of(self.table["sentiment"]), firsts)
            lines = lines.with_columns(as_sentiments(bits))
        return lines.filter((starts_text | (topics != NO_TOPIC))[firsts])

    @cached_property
    def by_text(self) -> pl.DataFrame:
        """`table` with only each text's best line."""
        lines = self.by_topic
        if len(lines) == len(self):
            return lines
        return lines[np.flatnonzero(np.diff(lines["row"].to_numpy(), prepend=-1))]

    def lists(self, column: str = "topic") -> pl.Series:
        """For each text, a list of this column's value for each of its topics."""
        values = pl.col(column).filter(pl.col("topic") != NO_TOPIC)
        return self.by_topic.group_by("row", maintain_order=True).agg(values)[column]

    def pairs(self) -> tuple[Array, Array]:
        """For each topic of each text, the text's row and the topic's position in the codebook."""
        rows, topics = (self.by_topic[name].to_numpy() for name in ("row", "topic"))
        return rows[topics != NO_TOPIC], self.codebook.indices(topics[topics != NO_TOPIC])

    def indicators(self) -> Array:
        """Texts by topics: whether the text has the topic."""
        marks = np.zeros((len(self), len(self.codebook)), bool)
        marks[self.pairs()] = True
        return marks

    def without_topic(self) -> int:
        """How many texts have no topic."""
        return int((self.by_text["topic"] == NO_TOPIC).sum())

    def skip_counts(self) -> Counter[str | None]:
        """How many texts were not read, by reason."""
        return Counter(dict(self.by_text["skipped"].drop_nulls().value_counts().rows()))


def as_column(values: Iterable[Any], name: str) -> pl.Series:
    """Any container's values as a series. Values of mixed types become text."""
    if isinstance(values, pl.Series) and values.dtype != pl.Object:
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        return pl.Series(name, values.astype("datetime64[us]"))
    cells = [None if is_missing(value) else value for value in as_list(values, name)]
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) > 1 or kinds & {list, dict, tuple}:
        cells = [None if cell is None else str(cell) for cell in cells]
    return pl.Series(name, cells)


def _listed_lines(
    codebook: Codebook,
    rows: Sequence[int],
    topics: Sequence[Ids | None],
    score: float | Sequence[float],
    deciders: Sequence[str],
) -> pl.DataFrame:
    """The lines for some rows' lists of topics, with one decider for all or one for each."""
    lists = [ids or (NO_TOPIC,) for ids in topics]
    at = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), int))
    return _lines(
        codebook,
        np.asarray(rows, int)[at],
        np.fromiter(chain.from_iterable(lists), int),
        np.broadcast_to(score, len(lists))[at],
        _categories(deciders, at % len(deciders)),
        _categories([None], 0 * at),
    )


def _lines(
    codebook: Codebook,
    rows: Array,
    topics: Array,
    scores: Array,
    decided_by: pl.Series,
    skipped: pl.Series,
) -> pl.DataFrame:
    no_span = pl.Series(dtype=pl.UInt32).clear(len(rows))
    columns = {
        "row": rows.astype(np.uint32),
        "start": no_span,
        "end": no_span,
        "topic": topics.astype(np.int32),
        "name": _categories([None, *codebook.names.values()], codebook.indices(topics) + 1),
        "score": pl.Series(scores.astype(np.float64), nan_to_null=True),
        "decided_by": decided_by,
        "skipped": skipped,
    }
    return pl.DataFrame(columns)


def _categories(values: Sequence[str | None], indices: Array) -> pl.Series:
    """A column of a few distinct strings, which takes a quarter of a string column's memory."""
    return pl.Series(values, dtype=pl.Categorical).gather(pl.Series(indices.astype(np.uint32)))
