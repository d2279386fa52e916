"""The one place where scores are taken apart: into a baseline, and a contribution a concept."""

from collections import ChainMap
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, distinct_of, grouped
from whytopic.scoring.scorer import Scorer
from whytopic.text.hashing import MAX_CONCEPTS
from whytopic.text.passages import Passage

# A minor term has less than these shares of its side's total and of its strongest term.
MINOR_SHARE, MINOR_RATIO = 0.06, 0.33


class Contributions(NamedTuple):
    """A line for each concept of each text."""

    rows: Array  # the text of each, ascending
    concepts: Array
    amounts: Array

    @property
    def ranks(self) -> Array:
        """Each line's position among those of its text."""
        counts = np.bincount(self.rows)
        return np.asarray(np.arange(len(self.rows)) - (np.cumsum(counts) - counts)[self.rows])

    @property
    def are_minor(self) -> Array:
        """Whether each is small beside its text's others in favour; if against, beside all."""
        sizes, is_for = np.abs(self.amounts), self.amounts > 0

        def least(counted: Array) -> Array:
            totals = np.bincount(self.rows, counted)
            strongest = np.zeros(len(totals))
            np.maximum.at(strongest, self.rows, counted)
            return np.asarray(np.minimum(MINOR_SHARE * totals, MINOR_RATIO * strongest)[self.rows])

        return np.asarray(sizes < np.where(is_for, least(sizes * is_for), least(sizes)))

    def take(self, lines: Array) -> "Contributions":
        return Contributions(*(column[lines] for column in self))

    def merged(self) -> "Contributions":
        """One line for each concept that a text has in several passages, in the first's place."""
        cells = self.rows * MAX_CONCEPTS + self.concepts
        _, firsts, inverse = np.unique(cells, return_index=True, return_inverse=True)
        sums = np.bincount(inverse, self.amounts)
        return self.take(firsts)._replace(amounts=sums).take(np.argsort(firsts))

    def in_favour(self) -> "Contributions":
        """The positive ones, with each text's strongest first."""
        positive = self.take(np.flatnonzero(self.amounts > 0))
        # Unlike `np.lexsort`, this gains from the rows being in order.
        return positive.take(np.argsort(positive.rows - 1j * positive.amounts, kind="stable"))


class Decomposition:
    """The scores of some texts. A topic scores as its best column, so methods take columns."""

    def __init__(self, scorer: Scorer, texts: Sequence[str]) -> None:
        self.scorer, self.texts = scorer, texts
        self._parts = parts = scorer.text_scores(texts, scorer.head(texts))
        self._rows = np.arange(len(texts))
        self._weights = np.broadcast_to(parts.weights, (len(parts.sources), scorer.table.width))
        self.has_evidence = parts.scores.has_evidence
        self.is_corrected = np.isin(self._rows, parts.corrected)

    @cached_property
    def raw(self) -> Array:
        """The scores, as texts by topics."""
        return self.scorer.table.by_topic(self._parts.scores.raw)

    def columns(self, topics: Array | int = -1) -> Array:
        """Each text's best column of its topic, or of any topic where that is -1."""
        wanted = np.reshape(topics, (-1, 1))
        is_open = (self.scorer.table.column_topics == wanted) | (wanted < 0)
        return np.asarray(np.where(is_open, self._parts.scores.raw, -np.inf).argmax(axis=1))

    def scores(self, columns: Array) -> Array:
        return np.asarray(self._parts.scores.raw[self._rows, columns])

    def baselines(self, columns: Array) -> Array:
        """The table's, with the offset of a text that was an example."""
        baselines, (*_, offsets, rows) = self.scorer.table.baseline[columns], self._parts
        baselines[rows] += offsets[np.arange(len(rows)), columns[rows]]
        return np.asarray(baselines)

    def contributions(self, columns: Array) -> Contributions:
        """Each concept's scale x f(count) x weight, in the order in which its text has them."""
        tf, table, sources = self._parts.scores.tf, self.scorer.table, self._parts.sources
        passages = np.repeat(np.arange(len(sources)), np.diff(tf.rows))
        rows = sources[passages]
        scales = (table.scale(tf) * self._weights)[passages, columns[rows]]
        lines = Contributions(rows, tf.concepts, (scales * tf.counts).astype(np.float64))
        rows, concepts, values = lines.merged() if len(sources) > len(self.texts) else lines
        distinct, positions = distinct_of(concepts, len(table))
        weights = table.rows(distinct)[positions, columns[rows]]
        return Contributions(rows, concepts, values * weights)

    def passages(self, *columns: Array) -> list[list[Passage]]:
        """Those that each text's scores are the mean of; none for a text that is read whole."""
        sources = self._parts.sources
        weights = (self._weights[np.arange(len(sources)), x[sources]] for x in columns)
        is_used = sum(weights, np.zeros(len(sources))) > 0
        edges = pairwise(sources.searchsorted(np.arange(len(self.texts) + 1)).tolist())
        return [
            list(compress(self.scorer.passages(self.texts[row]), is_used[a:b])) if b - a > 1 else []
            for row, (a, b) in enumerate(edges)
        ]


class Strongest(NamedTuple):
    """The strongest terms of each text in turn."""

    counts: Array  # for each text
    terms: Array  # positions among the spellings
    spellings: list[str]

    def lists(self) -> list[list[str]]:
        return grouped(np.array(self.spellings, object)[self.terms], self.counts)


def strongest_terms(
    scorer: Scorer, texts: Sequence[str], count: int, *, minor: bool = True
) -> Strongest:
    """For each text, the terms that add most to its best score; even `minor` ones, if asked."""

    def find(chunk: Sequence[str]) -> tuple[Array, Array, dict[int, str]]:
        parts = Decomposition(scorer, chunk)
        lines = parts.contributions(parts.columns()).in_favour()
        is_shown = (lines.ranks < count) & parts.has_evidence[lines.rows]
        is_shown &= minor or ~lines.are_minor
        rows, concepts, _ = lines.take(np.flatnonzero(is_shown))
        counts = np.bincount(rows, minlength=len(chunk))
        return counts, concepts, scorer.tokenizer.spellings_in(chunk)

    counts, concepts, unhashed = zip(*scorer.tokenizer.by_chunk(find, texts), strict=True)
    terms, respelt = scorer.tokenizer.lexicon.terms, dict(ChainMap(*unhashed))
    distinct, positions = distinct_of(np.concatenate(concepts), len(terms))
    spellings = list(map(respelt.get, distinct.tolist(), terms.take(distinct)))
    return Strongest(np.concatenate(counts), positions, spellings)
