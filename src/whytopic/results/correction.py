"""Each label's true share, from a classifier's counts and a random sample of checked rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.cells import Ids
from whytopic.results.counts import topic_counts
from whytopic.results.intervals import tail_of, weighted_sum
from whytopic.results.known import USER
from whytopic.results.table import Results
from whytopic.text.tokenizer import BLANK


def with_checked(
    results: Results, checked: Sequence[Ids | None], examples: Iterable[int] = ()
) -> Results:
    """The results with each text's true topics, or None where it was not checked.

    Blank texts, the user's answers and the rows of a fit's `examples` tell nothing of the model's
    errors, so they are marked `certain`.
    """
    lines, codebook = results.by_text, results.codebook
    is_certain = (lines["decided_by"] == USER) | lines["skipped"].eq_missing(BLANK)
    # Positions in the codebook, unlike ids, outlast `Results.renumbered`.
    index_of = {id_: index for index, id_ in enumerate(codebook.names)}
    indices = [None if ids is None else [index_of[id_] for id_ in ids] for ids in checked]
    return results.with_variables(
        checked=pl.Series(indices, dtype=pl.List(pl.Int32)),
        certain=is_certain.scatter(np.fromiter(examples, int), True),
    )


def corrected_counts(results: Results, confidence: float = 0.95) -> pl.DataFrame:
    """`topic_counts`, with each topic's estimated true share and its interval."""
    checked, is_certain = results.variables["checked"], results.variables["certain"].to_numpy()
    is_checked = checked.is_not_null().to_numpy()
    in_sample, is_open = is_checked & ~is_certain, ~is_checked & ~is_certain
    if not in_sample.any():
        raise InputError(
            "No row is checked, apart from examples that the model learned from, which would hide "
            "its errors. Check a random sample of the other rows."
        )

    width, lines = len(results.codebook), checked.to_frame().with_row_index("row")
    true_rows, true_topics = lines.explode("checked").drop_nulls().to_numpy().T
    answers, truths = results.pairs(), (true_rows, true_topics)

    def total(pairs: tuple[Array, Array], is_counted: Array) -> Array:
        rows, topics = pairs
        return np.bincount(topics[is_counted[rows]], minlength=width)

    def sampled_marks(pairs: tuple[Array, Array]) -> Array:
        rows, topics = pairs
        marks, positions = np.zeros((in_sample.sum(), width), bool), np.cumsum(in_sample) - 1
        marks[positions[rows[in_sample[rows]]], topics[in_sample[rows]]] = True
        return marks

    given, true = sampled_marks(answers), sampled_marks(truths)
    strata = np.stack([given, ~given])
    sampled, positives = strata.sum(axis=1), total(answers, is_open)
    unchecked = np.stack([positives, is_open.sum() - positives])
    # A stratum with no checked row is taken as the model gave it, with the widest interval.
    shares = np.where(sampled, (strata & true).sum(axis=1) / np.maximum(sampled, 1), [[1], [0]])
    # The unchecked rows vary too, as if the sample were smaller.
    sizes = sampled * unchecked / np.maximum(sampled + unchecked, 1)
    settled = total(truths, is_checked) + total(answers, is_certain & ~is_checked)
    figures = weighted_sum(unchecked, shares, sizes, tail_of(confidence))
    estimate, low, high = ((settled + figure) / len(results) for figure in figures)
    added = pl.DataFrame(
        {"topic": list(results.codebook.names), "estimate": estimate, "low": low, "high": high}
    )
    return topic_counts(results).join(added, "topic", maintain_order="left")
