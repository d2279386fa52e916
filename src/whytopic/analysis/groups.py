"""Topics by group, and the groups that differ."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from whytopic.analysis.contrasts import contrasts, worded
from whytopic.analysis.counting import Crosstab, as_column, id_lists
from whytopic.estimator import TableEstimator


def by_group(
    model: TableEstimator, groups: Iterable[Any], *, topics: Iterable[Any] | None = None
) -> pl.DataFrame:
    """Count each topic's texts in each group.

    Args:
        model: A classifier, or a fitted topic model.
        groups: A value for each text.
        topics: What `model.predict` gave for the texts; by default, a topic model's `labels_`.

    Returns:
        A row for each group and topic: group, topic, name, count, and share of the group's texts.

    Examples:
        >>> clf = TopicClassifier(["space"])
        >>> by_group(clf, ["a", "a", "b"], topics=["space", None, None]).rows()
        [('a', 0, 'space', 1, 0.5), ('b', 0, 'space', 0, 0.0)]
    """
    return group_table(model, groups, id_lists(model, topics)).long()


def group_differences(
    model: TableEstimator,
    groups: Iterable[Any],
    *,
    topics: Iterable[Any] | None = None,
    confidence: float = 0.95,
) -> pl.DataFrame:
    """Rank the topics whose share in a group differs from their share in the other groups.

    Args:
        model: A classifier, or a fitted topic model.
        groups: A value for each text. Texts without one are left out.
        topics: What `model.predict` gave for the texts; by default, a topic model's `labels_`.
        confidence: The chance that all the intervals hold at once.

    Returns:
        A row for each group and topic, the surest differences first: group, topic, name, count,
        share, others (the share in the other groups), difference with its interval from low to
        high, and direction: "higher", "lower", or null where the difference may be noise.

    Examples:
        >>> clf, topics = TopicClassifier(["space"]), ["space"] * 30 + [None] * 70
        >>> table = group_differences(clf, ["a"] * 50 + ["b"] * 50, topics=topics)
        >>> table.select("group", "share", "others", "direction").row(0)
        ('a', 0.6, 0.0, 'higher')
    """
    return differences_in(group_table(model, groups, id_lists(model, topics)), confidence)


def group_table(model: TableEstimator, groups: Iterable[Any], ids: pl.Series) -> Crosstab:
    """The groups in natural order, with 9 before 10, and those texts that have none at the end."""
    column = as_column(groups, "groups").alias("group")
    order = pl.col("group")
    if column.dtype == pl.String:
        column = column.str.strip_chars().replace("", None)
        padded = order.str.to_lowercase().str.replace_all(r"(\d+)", "0" * 20 + "$1")
        order = padded.str.replace_all(r"0*(\d{20})", "$1")
    keys = column.unique().to_frame().sort(order, pl.col("group"), nulls_last=True)
    return Crosstab.of(model, column, ids, keys["group"])


def differences_in(table: Crosstab, confidence: float = 0.95) -> pl.DataFrame:
    named = len(table.keys) - table.keys.null_count()
    kept = {part: getattr(table, part)[:named] for part in ("keys", "counts", "totals")}
    rows = contrasts(replace(table, **kept), confidence)
    return rows.with_columns(direction=worded("higher", "lower")).drop("sign")


def notable_differences(table: Crosstab) -> pl.DataFrame:
    """The differences that are not noise. Two groups mirror each other, so only one side stays."""
    found = differences_in(table).drop_nulls("direction")
    return found.filter(direction="higher") if table.keys.count() == 2 else found
