"""Fitting and prediction on a Ray cluster."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import polars as pl

from whytopic.classify.estimator import TopicClassifier
from whytopic.discover.estimator import TopicModel
from whytopic.distributed.table import ClusterTable, Written, refuse_url
from whytopic.distributed.workers import ONE_THREAD, Broadcast, check_connected
from whytopic.errors import WhytopicWarning
from whytopic.io.columns import find_column
from whytopic.io.reading import ReadOptions, open_table
from whytopic.io.table import Source, Table
from whytopic.io.writing import result_names
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.loading import Estimator
from whytopic.skipping import Reasons, count_skipped, languages_of, without_language_warnings
from whytopic.text.corpus import Texts
from whytopic.text.languages import unread_message

if TYPE_CHECKING:
    import pyarrow
    from ray.data import Dataset

E = TypeVar("E", TopicClassifier, TopicModel)
PathLike: TypeAlias = str | os.PathLike[str]
TextResults: TypeAlias = Callable[[Texts], dict[str, pl.Series]]


def fit(estimator: E, source: PathLike, *, text_column: str | Sequence[str] = ()) -> E:
    """Fit on a sample that the workers draw evenly from Parquet files.

    The rows, and so the model, are those that the command line gets on one machine.

    Args:
        estimator: A `TopicClassifier` or a `TopicModel`.
        source: A Parquet file or a folder of them, at the same path on every machine.
        text_column: The column of texts, or several to join. By default it is detected.

    Returns:
        The estimator, fitted.
    """
    table = _open(source, text_column)
    return estimator.fit(table.texts(table.sample(SAMPLE_SIZE, estimator._seed())))


def apply(
    estimator: Estimator,
    source: PathLike,
    output: PathLike,
    *,
    text_column: str | Sequence[str] = (),
    top: int = 1,
    why: bool = False,
) -> Written:
    """Write every row of Parquet files, with the command line's result columns, to a new folder.

    Args:
        estimator: A `TopicClassifier`, or a fitted `TopicModel`.
        source: A Parquet file or a folder of them, at the same path on every machine.
        output: A folder that does not exist yet. It appears whole or not at all.
        text_column: The column of texts, or several to join. By default it is detected.
        top: For a classifier, how many labels each row gets.
        why: For a classifier, add each row's strongest words and its runner-up.

    Returns:
        The number of rows of each topic, and the names of the added columns.
    """
    columns, table = _columns(estimator, top, why), _open(source, text_column)
    skipped: Reasons = Counter()
    skips = partial(count_skipped, estimator, table), skipped.update
    with without_language_warnings():
        written = table.write(lambda batch: columns(table.text_series(batch)), Path(output), *skips)
    if message := unread_message(skipped, languages_of(estimator)):
        warnings.warn(message, WhytopicWarning, stacklevel=2)
    return written


def assign(
    estimator: Estimator,
    dataset: "Dataset",
    *,
    text_column: str | Sequence[str] = "text",
    top: int = 1,
    why: bool = False,
) -> "Dataset":
    """Add the columns of `apply` to any Ray dataset, as one step of your own pipeline.

    Args:
        estimator: A `TopicClassifier`, or a fitted `TopicModel`.
        dataset: A `ray.data.Dataset`.
        text_column: The column of texts, or several to join.
        top: For a classifier, how many labels each row gets.
        why: For a classifier, add each row's strongest words and its runner-up.

    Returns:
        A lazy dataset with the added columns.
    """
    check_connected()
    return dataset.map_batches(
        _with_results,
        fn_args=[Broadcast(_columns(estimator, top, why)), _names(text_column)],
        batch_format="pyarrow",
        runtime_env=ONE_THREAD,
    )


def _with_results(
    batch: "pyarrow.Table", columns: Broadcast[TextResults], text_columns: Sequence[str]
) -> "pyarrow.Table":
    # Only the texts go through Polars, so that Ray's own column types stay as they are.
    names = [find_column(name, batch.column_names, "The dataset") for name in text_columns]
    rows = pl.DataFrame(batch.select(names))
    table = Table("The dataset", Source(names, rows.height, lambda: iter([rows])), names)
    results = columns.get()(table.text_series(rows))
    for name, column in result_names(list(results), batch.column_names).items():
        values = results[name].to_arrow(compat_level=pl.CompatLevel.oldest())
        batch = batch.append_column(column, values)
    return batch


def _columns(estimator: Estimator, top: int, why: bool) -> TextResults:
    columns = partial(estimator.result_columns, top=top, why=why)
    columns([])  # wrong settings fail here, not on a worker
    return columns


def _open(source: PathLike, text_column: str | Sequence[str]) -> ClusterTable:
    check_connected()
    refuse_url(os.fspath(source))
    return ClusterTable(open_table(os.fspath(source), ReadOptions(_names(text_column))))


def _names(text_column: str | Sequence[str]) -> tuple[str, ...]:
    return (text_column,) if isinstance(text_column, str) else tuple(text_column)
