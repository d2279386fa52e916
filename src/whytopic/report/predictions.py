"""A model's predictions for a stream of texts, as much of them as a report needs."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
import polars as pl

from whytopic import progress
from whytopic.errors import InputError
from whytopic.io.columns import texts_in
from whytopic.io.table import Table
from whytopic.loading import Estimator
from whytopic.report.axes import Axes
from whytopic.text.corpus import Texts, as_list, as_texts, is_missing

Known = Callable[[pl.DataFrame, list[str | None]], Iterable[tuple[int, str]]]
"""Gives the user's own labels for a batch and its texts, by index in the batch."""

MOST_TEXTS = 5_000
_OF_EACH_TOPIC = 5  # in the sample, however small the topic is


class Predictions:
    """Every row's topics, time and group, and a stratified sample of the texts.

    A classifier's topic ids are its labels' indices in `classes_`.
    """

    def __init__(self, model: Estimator) -> None:
        self.model = model
        self.total = 0
        self.texts: dict[int, str] = {}  # the sample's, by row
        self.sample = pl.DataFrame()  # any number of its first rows is a fair sample too
        self._parts: list[pl.DataFrame] = []
        self._random = np.random.default_rng(0)

    @classmethod
    def of(cls, model: Estimator, table: Table, axes: Axes, known: Known | None = None) -> Self:
        predictions = cls(model)
        for batch in table.batches():
            progress.report("Counting the texts", predictions.total, table.count())
            texts = table.texts(batch)
            predictions.add(texts, *axes.cells(batch), known(batch, texts) if known else ())
        return predictions

    def add(
        self,
        texts: Texts,
        times: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        known: Iterable[tuple[int, str]] = (),
    ) -> None:
        """Count the next rows. `known` has a user's own labels, by index among these rows."""
        strings = as_texts(texts)
        rows = _predict(self.model, strings, dict(known))
        given = {"time": times, "group": groups}
        columns = [_cells(name, v, len(strings)) for name, v in given.items() if v is not None]
        self._parts.append(rows.select("topics").hstack(columns))
        rows = rows.with_row_index("row", self.total)
        self.sample = _stratified_sample(
            self.sample, rows.with_columns(random_key=self._random.random(len(strings)))
        )
        self.texts = {
            row: self.texts[row] if row < self.total else strings[row - self.total]
            for row in self.sample["row"]
        }
        self.total += len(strings)

    def members(self) -> pl.DataFrame:
        """A row for each topic of each text, with its time and group."""
        rows = pl.concat(self._parts).filter(pl.col("topics").list.len() > 0)
        return rows.explode("topics").rename({"topics": "topic"})

    def without_topic(self) -> int:
        return sum(int((part["topics"].list.len() == 0).sum()) for part in self._parts)


def _predict(model: Estimator, texts: list[str], known: dict[int, str]) -> pl.DataFrame:
    decisions, ids = model.decide(texts), {name: id_ for id_, name in model.topic_names.items()}
    topics, scores = (
        decisions.selected(),
        np.where(decisions.n_selected, decisions.proba[:, 0], np.nan),
    )
    for row, name in known.items():
        topics[row], scores[row] = [ids[name]], 1
    return pl.DataFrame(
        {
            "topics": pl.Series(topics, dtype=pl.List(pl.Int32)),
            "score": pl.Series(scores, nan_to_null=True),
            "known": np.isin(np.arange(len(texts)), list(known)),
        }
    )


def _cells(name: str, values: Iterable[Any], size: int) -> pl.Series:
    """A time or group column as a series. Dates stay dates, and all else becomes text."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = pl.Series(values.astype("datetime64[us]"))
    if not isinstance(values, pl.Series):
        cells = [None if is_missing(cell) else _text(cell) for cell in as_list(values, f"{name}s")]
        values = pl.Series(cells, dtype=pl.String)
    if len(values) != size:
        raise InputError(f"There are {size:,} texts but {len(values):,} {name}s. Give one each.")
    if name == "time" and values.dtype.is_temporal():
        return values.alias(name)
    return pl.Series(name, texts_in(values), pl.String)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # pandas, for a column with gaps
        cell = int(cell)
    return str(cell).encode(errors="replace").decode()


def _stratified_sample(*parts: pl.DataFrame) -> pl.DataFrame:
    """The user's own answers, then a few texts of each topic, then the rest at random."""
    rank = pl.col("random_key").rank("ordinal").over(pl.col("topics").list.first())
    order = [~pl.col("known"), rank.clip(upper_bound=_OF_EACH_TOPIC + 1), "random_key"]
    return pl.concat(part for part in parts if part.width).sort(order).head(MOST_TEXTS)
