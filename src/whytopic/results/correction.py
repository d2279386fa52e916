"""Each label's true share, from a classifier's counts and a random sample of checked rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from whytopic.results.cells import Ids
from whytopic.results.counts import Crosstab
from whytopic.results.intervals import tail_of
from whytopic.results.known import USER
from whytopic.results.table import Results


def with_checked(
    results: Results, checked: Sequence[Ids | None], examples: Iterable[int] = ()
) -> Results:
    """The results with each text's true topics, or None where it was not checked.

    Skipped texts, the user's answers and the rows of a fit's `examples` tell nothing of the model's
    errors, so they are marked `certain`.
    """
    lines, codebook = results.by_text, results.codebook
    is_certain = (lines["decided_by"] == USER) | lines["skipped"].is_not_null()
    # Positions in the codebook, unlike ids, outlast `Results.renumbered`.
    index_of = {id_: index for index, id_ in enumerate(codebook.names)}
    indices = [None if ids is None else [index_of[id_] for id_ in ids] for ids in checked]
    return results.with_variables(
        checked=pl.Series(indices, dtype=pl.List(pl.Int32)),
        certain=is_certain.scatter(np.fromiter(examples, int), True),
    )


def corrected_counts(results: Results, confidence: float = 0.95) -> pl.DataFrame:
    """`topic_counts`, with each topic's estimated true share and its interval, or nulls."""
    return Crosstab.whole(results, tail_of(confidence)).ranked()
