"""Each label's true share, from a classifier's counts and a random sample of checked rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from whytopic.analysis.counting import counts, id_lists, indicators, pairs
from whytopic.analysis.intervals import tail_of, weighted_sum
from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator
from whytopic.text.corpus import Texts, as_list, as_texts, is_missing


def corrected_shares(
    model: TableEstimator, texts: Texts, checked: Iterable[Any], *, confidence: float = 0.95
) -> pl.DataFrame:
    """Estimate each label's true share, corrected for the model's errors.

    The texts that the model gave a label, and those that it did not, are two strata. The checked
    rows say how many of each truly have it (post-stratification). They must be drawn at random,
    and not be the examples that the model learned from.

    Args:
        model: A classifier, or a fitted topic model.
        texts: All the texts.
        checked: For each text its true label or labels, `[]` or "none" if it has none, and None
            if it was not checked.
        confidence: The chance that a label's interval holds its true share of these texts.

    Returns:
        A row for each label: topic, name, the model's count and share, and the estimate with its
        interval from low to high.

    Raises:
        InputError: No row is checked, apart from the model's own examples.

    Examples:
        >>> clf, texts = TopicClassifier(["space", "sport"]), ["A rocket", "A late goal"] * 50
        >>> table = corrected_shares(clf, texts, ["space", "sport", "space", "space"] + [None] * 96)
        >>> table.select("name", "share", "estimate").rows()
        [('space', 0.5, 0.75), ('sport', 0.5, 0.25)]
    """
    strings, answers = as_texts(texts), as_list(checked, "labels")
    if len(answers) != len(strings):
        raise InputError(
            f"There are {len(strings):,} texts but {len(answers):,} labels. Use None for the "
            "rows that were not checked."
        )
    ids = id_lists(model, model.predict(strings))
    return corrected(model, ids, checked_lists(model, answers), certain(model, strings), confidence)


def checked_lists(model: TableEstimator, answers: list[Any]) -> pl.Series:
    """Each text's true topic ids; null where it was not checked."""
    is_open = [is_missing(a) or (isinstance(a, str) and not a.strip()) for a in answers]
    lists = pl.when(~pl.Series(is_open, dtype=pl.Boolean)).then(id_lists(model, answers))
    return pl.select(checked=lists).to_series()


def certain(model: TableEstimator, texts: list[str]) -> Array:
    """The texts that tell nothing of a model's errors: the empty ones, and its own examples."""
    is_empty = np.array([not text or text.isspace() for text in texts], bool)
    return is_empty | model.is_example(texts) if hasattr(model, "is_example") else is_empty


def corrected(
    model: TableEstimator,
    ids: pl.Series,
    checked: pl.Series,
    is_certain: Array,
    confidence: float = 0.95,
) -> pl.DataFrame:
    is_checked = checked.is_not_null().to_numpy()
    in_sample, is_open = is_checked & ~is_certain, ~is_checked & ~is_certain
    if not in_sample.any():
        raise InputError(
            "No row is checked, apart from examples that the model learned from, which would hide "
            "its errors. Check a random sample of the other rows."
        )

    def total(lists: pl.Series, rows: Array) -> Array:
        return np.bincount(pairs(model, lists.filter(rows))[1], minlength=len(model.topic_names))

    given, true = (indicators(model, lists.filter(in_sample)) for lists in (ids, checked))
    strata = np.stack([given, ~given])
    sampled, positives = strata.sum(axis=1), total(ids, is_open)
    unchecked = np.stack([positives, is_open.sum() - positives])
    # A stratum with no checked row is taken as the model gave it, with the widest interval.
    shares = np.where(sampled, (strata & true).sum(axis=1) / np.maximum(sampled, 1), [[1], [0]])
    # The unchecked rows vary too, as if the sample were smaller.
    sizes = sampled * unchecked / np.maximum(sampled + unchecked, 1)
    settled = total(checked, is_checked) + total(ids, is_certain & ~is_checked)
    figures = weighted_sum(unchecked, shares, sizes, tail_of(confidence))
    estimate, low, high = ((settled + figure) / len(ids) for figure in figures)
    added = pl.DataFrame(
        {"topic": list(model.topic_names), "estimate": estimate, "low": low, "high": high}
    )
    return counts(model, ids).join(added, "topic", maintain_order="left")
