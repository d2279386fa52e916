"""Fitting and prediction on a Ray cluster."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import polars as pl

from whytopic.classify.estimator import TopicClassifier
from whytopic.coding import Coding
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
from whytopic.results.columns import Columns
from whytopic.results.totals import Totals, without_language_warnings
from whytopic.text.languages import unread_message

if TYPE_CHECKING:
    import pyarrow
    from ray.data import Dataset

E = TypeVar("E", TopicClassifier, TopicModel)
PathLike: TypeAlias = str | os.PathLike[str]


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
    skip_reasons: bool = False,
) -> Written:
    """Write every row of Parquet files, with the command line's result columns, to a new folder.

    Args:
        estimator: A `TopicClassifier`, or a fitted `TopicModel`.
        source: A Parquet file or a folder of them, at the same path on every machine.
        output: A folder that does not exist yet. It appears whole or not at all.
        text_column: The column of texts, or several to join. By default it is detected.
        top: For a classifier, how many labels each row gets.
        why: For a classifier, add each row's strongest words and its runner-up.
        skip_reasons: Add the column `skipped`, which says why a row was not read.

    Returns:
        The number of rows of each topic, and the names of the added columns.
    """
    columns, table = _columns(estimator, top, why, skip_reasons), _open(source, text_column)
    totals = Totals()
    with without_language_warnings():
        written = table.write(Coding(estimator, table, columns).answer, Path(output), totals.add)
    if message := unread_message(totals.skipped, estimator._pack_languages):
        warnings.warn(message, WhytopicWarning, stacklevel=2)
    return written


def assign(
    estimator: Estimator,
    dataset: "Dataset",
    *,
    text_column: str | Sequence[str] = "text",
    top: int = 1,
    why: bool = False,
    skip_reasons: bool = False,
) -> "Dataset":
    """Add the columns of `apply` to any Ray dataset, as one step of your own pipeline.

    Args:
        estimator: A `TopicClassifier`, or a fitted `TopicModel`.
        dataset: A `ray.data.Dataset`.
        text_column: The column of texts, or several to join.
        top: For a classifier, how many labels each row gets.
        why: For a classifier, add each row's strongest words and its runner-up.
        skip_reasons: Add the column `skipped`, which says why a row was not read.

    Returns:
        A lazy dataset with the added columns.
    """
    check_connected()
    job = Broadcast((estimator, _columns(estimator, top, why, skip_reasons)))
    return dataset.map_batches(
        _with_results,
        fn_args=[job, _names(text_column)],
        batch_format="pyarrow",
        runtime_env=ONE_THREAD,
    )


def _with_results(
    batch: "pyarrow.Table", job: Broadcast[tuple[Estimator, Columns]], text_columns: Sequence[str]
) -> "pyarrow.Table":
    # Only the texts go through Polars, so that Ray's own column types stay as they are.
    names = [find_column(name, batch.column_names, "The dataset") for name in text_columns]
    rows = pl.DataFrame(batch.select(names))
    table = Table("The dataset", Source(names, rows.height, lambda: iter([rows])), names)
    estimator, columns = job.get()
    results, _ = Coding(estimator, table, columns).answer(rows)
    for name, column in result_names(list(results), batch.column_names).items():
        values = results[name].to_arrow(compat_level=pl.CompatLevel.oldest())
        batch = batch.append_column(column, values)
    return batch


def _columns(estimator: Estimator, top: int, why: bool, skip_reasons: bool) -> Columns:
    estimator.result_columns([], top=top, why=why)  # wrong settings fail here, not on a worker
    return Columns(top, why, skip_reasons=skip_reasons)


def _open(source: PathLike, text_column: str | Sequence[str]) -> ClusterTable:
    check_connected()
    refuse_url(os.fspath(source))
    return ClusterTable(open_table(os.fspath(source), ReadOptions(_names(text_column))))


def _names(text_column: str | Sequence[str]) -> tuple[str, ...]:
    return (text_column,) if isinstance(text_column, str) else tuple(text_column)
