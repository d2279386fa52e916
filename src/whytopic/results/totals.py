"""Running totals of a table's results, for runs that keep no batch once it is written."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

import polars as pl

from whytopic.errors import WhytopicWarning
from whytopic.results.codebook import NO_TOPIC
from whytopic.results.counts import NO_ANSWER
from whytopic.results.sample import Sample
from whytopic.results.table import Results
from whytopic.text.languages import UNREAD


@dataclass
class Totals:
    rows: int = 0
    topics: Counter[int] = field(default_factory=Counter)  # texts by id; -1 for those with none
    skipped: Counter[str | None] = field(default_factory=Counter)  # texts by reason
    unjudged: int = 0  # texts with no sentiment, for their language
    sides: Counter[tuple[int, int]] = field(default_factory=Counter)  # from `side_counts`
    sample: Sample | None = None  # to quote from

    @classmethod
    def of(cls, results: Results) -> Self:
        sizes = results.by_topic.group_by("topic", maintain_order=True).len()
        unjudged = results.variables.get_column("unjudged", default=pl.Series([0])).sum()
        return cls(len(results), Counter(dict(sizes.rows())), results.skip_counts(), int(unjudged))

    @property
    def without_topic(self) -> int:
        return self.topics[NO_TOPIC]

    @property
    def unanswered(self) -> int:
        return sum(self.skipped[reason] for reason in NO_ANSWER)

    def add(self, other: "Totals") -> None:
        self.rows += other.rows
        self.unjudged += other.unjudged
        self.topics.update(other.topics)
        self.skipped.update(other.skipped)
        self.sides.update(other.sides)
        if other.sample:
            self.sample = self.sample or Sample()
            self.sample.absorb(other.sample)


@contextmanager
def without_language_warnings() -> Iterator[None]:
    """Silence each batch's warning of other languages, for a caller that gives one in all."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f".* {UNREAD}", WhytopicWarning)
        yield
