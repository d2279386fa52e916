"""Count each topic's texts. A text counts once for each of its topics, and shares are of texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from whytopic.arrays import Array
from whytopic.classify.examples import split_labels
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator
from whytopic.io.columns import free_names
from whytopic.text.corpus import as_list, is_missing

ID_LISTS = pl.List(pl.Int32)
_MOST_CELLS = 5_000_000


def counts(model: TableEstimator, topics: Iterable[Any] | None = None) -> pl.DataFrame:
    """Count each topic's texts. With several labels a text, the shares may add up to over 1.

    Args:
        model: A classifier, or a fitted topic model.
        topics: What `model.predict` gave for the texts; by default, a topic model's `labels_`.

    Returns:
        A row for each topic, largest first: topic, name, count, and share of all the texts.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"], multi_label=True)
        >>> counts(clf, [["space", "sport"], ["sport"], [], []]).rows()
        [(1, 'sport', 2, 0.5), (0, 'space', 1, 0.25)]
    """
    ids = id_lists(model, topics)
    table = Crosstab.of(model, pl.repeat(0, len(ids), eager=True), ids, pl.Series("all", [0]))
    return table.long().drop("all").sort("count", descending=True, maintain_order=True)


def label_columns(model: TableEstimator, topics: Iterable[Any] | None = None) -> pl.DataFrame:
    """Give each topic a column, with 1 for the texts that have it and 0 for the others.

    Args:
        model: A classifier, or a fitted topic model.
        topics: What `model.predict` gave for the texts; by default, a topic model's `labels_`.

    Returns:
        A row for each text, and a column for each topic, under its name.

    Examples:
        >>> label_columns(TopicClassifier(["space", "sport"]), ["sport", None]).rows()
        [(0, 1), (0, 0)]
    """
    marks = indicators(model, id_lists(model, topics)).astype(np.int8)
    return pl.DataFrame(dict(zip(free_names(model.topic_names.values()), marks.T, strict=True)))


def with_indicators(
    model: TableEstimator, results: dict[str, pl.Series], topics: pl.Series
) -> dict[str, pl.Series]:
    """Some result columns, and after them the `label_columns`, under names that are free."""
    marks = label_columns(model, topics)
    return results | dict(zip(free_names(marks.columns, results), marks, strict=True))


def id_lists(model: TableEstimator, topics: Iterable[Any] | None) -> pl.Series:
    """Each text's topic ids, from ids, names, lists of either, or a column that we wrote."""
    if topics is None:
        topics = _own_topics(model)
    if isinstance(topics, pl.Series) and topics.dtype == ID_LISTS:
        return topics.alias("topics")
    answers = [
        tuple(a) if isinstance(a, list | np.ndarray) else a for a in as_list(topics, "topics")
    ]
    distinct = {answer: index for index, answer in enumerate(dict.fromkeys(answers))}
    names, unknown = model.topic_names, getattr(model, "unknown", None)
    ids = {name.casefold(): id_ for id_, name in names.items()}
    lists = [[] if answer == unknown else _ids(answer, names, ids) for answer in distinct]
    return pl.Series("topics", lists, ID_LISTS).gather([distinct[answer] for answer in answers])


def _own_topics(model: TableEstimator) -> Iterable[Any]:
    if not isinstance(model, TopicModel):
        raise InputError("A classifier keeps no texts. Pass `topics=classifier.predict(texts)`.")
    check_is_fitted(model)
    sets = label_sets(model)
    return model.labels_ if sets is None else sets


def label_sets(model: TopicModel) -> pl.Series | None:
    """All the labels of each text, in a view from `as_topics` until an edit moves its texts."""
    firsts, sets = getattr(model, "label_sets_", (None, None))
    return sets if firsts is model.labels_ else None


def _ids(answer: Any, names: Mapping[int, str], ids: Mapping[str, int]) -> list[int]:
    if is_missing(answer):
        return []
    if isinstance(answer, tuple):
        return list(dict.fromkeys(id_ for part in answer for id_ in _ids(part, names, ids)))
    if isinstance(answer, Integral | float):
        return [int(answer)] if answer in names else []
    name = str(answer).strip().casefold()
    if name in ids:
        return [ids[name]]
    if ";" in name:
        return _ids(tuple(split_labels(name, ids)), names, ids)
    if name in ("", "none", "none of these"):
        return []
    raise InputError(f"{answer!r} is not one of: {', '.join(list(names.values())[:20])}.")


def selected_lists(values: Array, n_selected: Array) -> pl.Series:
    """The first so many values of each row, as a column of lists."""
    rows = pl.DataFrame({"values": pl.Series(np.ascontiguousarray(values)), "n": n_selected})
    return rows.select(pl.col("values").arr.to_list().list.head(pl.col("n"))).to_series()


def pairs(model: TableEstimator, ids: pl.Series) -> tuple[Array, Array]:
    """For each topic of each text, the text's row and the topic's index in `topic_names`."""
    flat = ids.to_frame("id").with_row_index("row").explode("id").drop_nulls()
    return flat["row"].to_numpy(), np.searchsorted(list(model.topic_names), flat["id"].to_numpy())


def indicators(model: TableEstimator, ids: pl.Series) -> Array:
    """Texts by topics: whether the text has the topic."""
    marks = np.zeros((len(ids), len(model.topic_names)), bool)
    marks[pairs(model, ids)] = True
    return marks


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


@dataclass(frozen=True, eq=False)
class Crosstab:
    """A contingency table of keys, such as periods or groups, by topics."""

    keys: pl.Series
    names: dict[int, str]  # of the topics, by id
    counts: Array  # keys by topics
    totals: Array  # each key's texts, those with no topic too
    design_effects: Array | float = 1.0  # by which each topic's texts overstate the evidence

    @classmethod
    def of(cls, model: TableEstimator, column: pl.Series, ids: pl.Series, keys: pl.Series) -> Self:
        """Count the texts whose value in `column` is one of the `keys`."""
        names = model.topic_names
        if len(ids) != len(column):
            raise InputError(
                f"There are {len(ids):,} texts but {len(column):,} values. Give one each."
            )
        if len(keys) * len(names) > _MOST_CELLS:
            raise InputError(
                f"There are {len(keys):,} {keys.name}s, too many to compare. Use broader ones."
            )
        numbered = keys.cast(column.dtype).to_frame("key").with_row_index("number")
        joined = column.to_frame("key").join(
            numbered, "key", "left", nulls_equal=True, maintain_order="left"
        )
        numbers = joined["number"].fill_null(len(keys)).to_numpy().astype(np.int64)
        rows, topics = pairs(model, ids)
        cells = np.bincount(numbers[rows] * len(names) + topics, None, (len(keys) + 1) * len(names))
        totals = np.bincount(numbers, None, len(keys) + 1)
        return cls(keys, names, cells.reshape(-1, len(names))[:-1], totals[:-1])

    @property
    def shares(self) -> Array:
        return np.asarray(self.counts / np.maximum(self.totals, 1)[:, None])

    def clustered(self, model: TableEstimator, rows: pl.DataFrame) -> Self:
        """This table with design effects (Kish), if its rows are passages with a `source` text.

        One long text on a subject is a single observation, however many passages it has.
        """
        if "source" not in rows.columns:
            return self
        sources = rows["source"].rank("dense").to_numpy().astype(np.int64) - 1
        passages, topics = pairs(model, rows["topics"])
        sizes, shape = np.bincount(sources), (sources.max() + 1, len(self.names))
        counts = csr_array((np.ones(len(topics)), (sources[passages], topics)), shape)
        shares = counts.sum(axis=0) / len(rows)
        squares = counts.power(2).sum(axis=0) - 2 * shares * (sizes @ counts)
        squares += shares**2 * (sizes @ sizes)
        effects = squares / np.maximum(len(rows) * shares * (1 - shares), 1e-9)
        return replace(self, design_effects=np.maximum(effects, 1))

    def long(self) -> pl.DataFrame:
        """A row for every key and topic, so that a topic that is absent shows as 0."""
        topics = pl.DataFrame({"topic": list(self.names), "name": list(self.names.values())})
        cells = self.keys.to_frame().join(topics, how="cross", maintain_order="left_right")
        return cells.with_columns(count=self.counts.ravel(), share=self.shares.ravel())
