"""Counts of why rows get no topic, for runs that go through a table batch by batch."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import polars as pl

from whytopic.errors import WhytopicWarning
from whytopic.estimator import TableEstimator
from whytopic.io.table import Table
from whytopic.text.languages import UNREAD

Reasons = Counter[str | None]


def count_skipped(
    model: TableEstimator, table: Table, batch: pl.DataFrame, results: Mapping[str, Any]
) -> Reasons:
    """The skip reasons of a batch's rows that have no topic."""
    topics = pl.Series(results["topic"])
    lacking = topics == -1 if topics.dtype.is_integer() else topics.is_null()
    return Counter(model.skip_reasons(table.texts(batch.filter(lacking))) if lacking.any() else ())


def languages_of(model: TableEstimator) -> tuple[str, ...]:
    return model.model.scorer.tokenizer.lexicon.languages


@contextmanager
def without_language_warnings() -> Iterator[None]:
    """Silence each batch's warning of other languages, for a caller that gives one in all."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f".* {UNREAD}", WhytopicWarning)
        yield
