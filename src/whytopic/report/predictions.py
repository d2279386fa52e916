"""A model's predictions for a stream of texts, as much of them as a report needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any, Self

import numpy as np
import polars as pl

from whytopic import progress
from whytopic.analysis.correction import certain, checked_lists
from whytopic.analysis.counting import ID_LISTS, id_lists, selected_lists
from whytopic.errors import InputError
from whytopic.io.columns import texts_in
from whytopic.io.limits import SAMPLE_BYTES
from whytopic.io.table import Table
from whytopic.loading import Estimator
from whytopic.report.axes import Axes
from whytopic.text.corpus import Texts, as_list, as_texts, is_missing

Answer = str | Sequence[str]  # a label's name, or several, or none
Known = Callable[[pl.DataFrame, list[str | None]], Iterable[tuple[int, Answer]]]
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
        self.file_rows: Callable[[], Sequence[int]] | None = None  # `Table.file_rows`
        self._parts: list[pl.DataFrame] = []
        self._random = np.random.default_rng(0)

    @classmethod
    def of(
        cls,
        model: Estimator,
        table: Table,
        axes: Axes,
        known: Known | None = None,
        checked: Mapping[int, Answer] | None = None,
    ) -> Self:
        """Count a table. `checked` has the true labels of a random sample of it, by row."""
        predictions = cls(model)
        predictions.file_rows = table.file_rows
        for batch in table.batches():
            progress.report("Counting the texts", predictions.total, table.count())
            texts = table.texts(batch)
            rows = range(predictions.total, predictions.total + len(texts))
            predictions.add(
                texts,
                known=known(batch, texts) if known else (),
                checked=None if checked is None else map(checked.get, rows),
                **axes.cells(batch),
            )
        return predictions

    def add(
        self,
        texts: Texts,
        *,
        known: Iterable[tuple[int, Answer]] = (),
        checked: Iterable[Any] | None = None,
        **cells: Iterable[Any] | None,
    ) -> None:
        """Count the next rows. `cells` has any of their `time`, `group`, `id` and `source`.

        `known` has a user's own labels, by index among these rows, and `checked` each row's true
        labels or None.
        """
        strings = as_texts(texts)
        rows = _predict(self.model, strings, dict(known))
        given = {name: values for name, values in cells.items() if values is not None}
        rows = rows.hstack([_cells(name, values, len(strings)) for name, values in given.items()])
        if checked is not None:
            answers = _one_each(as_list(checked, "labels"), "checked label", len(strings))
            is_certain = pl.col("known") | pl.Series(certain(self.model, strings))
            rows = rows.with_columns(checked_lists(self.model, answers), certain=is_certain)
        self._parts.append(rows.drop("scores", "known", "id", strict=False))
        rows = rows.select(pl.col("^(topics|scores|known|id)$")).with_row_index("row", self.total)
        self.sample = _stratified_sample(
            self.sample, rows.with_columns(random_key=self._random.random(len(strings)))
        )
        self.texts = {
            row: self.texts[row] if row < self.total else strings[row - self.total]
            for row in self.sample["row"]
        }
        starts = accumulate(map(len, self.texts.values()), initial=0)
        if (fitting := sum(start < SAMPLE_BYTES for start in starts)) < len(self.texts):
            self.sample = self.sample.head(fitting)
            self.texts = dict(islice(self.texts.items(), fitting))
        self.total += len(strings)

    def rows(self) -> pl.DataFrame:
        """Every text's topics, with its time, group and checked labels, as `Summary` takes them."""
        return pl.concat(self._parts)


def _predict(model: Estimator, texts: list[str], known: dict[int, Answer]) -> pl.DataFrame:
    topics, proba, n_selected = model.decide(texts)
    if known:
        answers = id_lists(model, list(known.values())).to_list()
        wider = (0, 0), (0, max(map(len, answers)))
        topics, proba = np.pad(topics, wider), np.pad(proba, wider)
        for row, ids in zip(known, answers, strict=True):
            topics[row, : len(ids)], proba[row], n_selected[row] = ids, 1, len(ids)
    return pl.DataFrame(
        {
            "topics": selected_lists(topics, n_selected).cast(ID_LISTS),
            "scores": selected_lists(proba.astype(np.float64).round(3), n_selected),
            "known": np.isin(np.arange(len(texts)), list(known)),
        }
    )


def _cells(name: str, values: Iterable[Any], size: int) -> pl.Series:
    """A column as a series. The dates of a time column stay dates, and all else becomes text."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = pl.Series(values.astype("datetime64[us]"))
    if not isinstance(values, pl.Series):
        cells = [None if is_missing(cell) else _text(cell) for cell in as_list(values, f"{name}s")]
        values = pl.Series(cells, dtype=pl.String)
    _one_each(values, name, size)
    if values.dtype == pl.String or (name == "time" and values.dtype.is_temporal()):
        return values.alias(name)
    return pl.Series(name, texts_in(values), pl.String)


def _one_each(values: Any, name: str, size: int) -> Any:
    if len(values) != size:
        raise InputError(f"There are {size:,} texts but {len(values):,} {name}s. Give one each.")
    return values


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # pandas, for a column with gaps
        cell = int(cell)
    return str(cell).encode(errors="replace").decode()


def _stratified_sample(*parts: pl.DataFrame) -> pl.DataFrame:
    """The user's own answers, then a few texts of each topic, then the rest at random."""
    rows = pl.concat(part for part in parts if part.width).sort("random_key")
    firsts = (
        rows.select("row", "topics")
        .explode("topics")
        .select("row", rank=pl.int_range(pl.len()).over("topics"))
        .filter(pl.col("rank") < _OF_EACH_TOPIC)
        .group_by("row")
        .min()
    )
    rank = pl.col("row").replace_strict(firsts["row"], firsts["rank"], default=_OF_EACH_TOPIC)
    return rows.sort(~pl.col("known"), rank, maintain_order=True).head(MOST_TEXTS)
