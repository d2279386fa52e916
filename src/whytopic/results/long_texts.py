"""The part of each long text that is about each topic, which says more than its main topic."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from whytopic.arrays import Array
from whytopic.results.known import MODEL
from whytopic.results.table import Results
from whytopic.text.corpus import lengths_of

_LONG_TEXT = 5_000  # characters
_PASSAGES = 10  # about the fewest that a long text has


def with_parts(
    results: Results, texts: Sequence[str] | pl.Series, shares: Callable[[list[str]], Array]
) -> Results:
    """The results with the variable `parts`: a long text's `shares`, and null for the others."""
    sizes = (
        texts.str.len_bytes().fill_null(0) if isinstance(texts, pl.Series) else lengths_of(texts)
    )
    is_models = (results.by_text["decided_by"] == MODEL) & results.by_text["skipped"].is_null()
    large = np.flatnonzero((np.asarray(sizes) > _LONG_TEXT) & is_models.to_numpy()).tolist()
    rows = np.array([row for row in large if len(texts[row]) > _LONG_TEXT], int)
    parts = shares([texts[row] for row in rows.tolist()]).tolist() if len(rows) else []
    at = pl.Series(dtype=pl.UInt32).clear(len(results)).scatter(rows, np.arange(len(rows)))
    return results.with_variables(parts=pl.Series([*parts, None], dtype=pl.List(pl.Float32))[at])


def are_long(results: Results) -> bool:
    """Whether most of the texts that were read are long, and their parts are known."""
    parts = results.variables.get_column("parts", default=None)
    return parts is not None and 2 * parts.count() > results.by_text["skipped"].null_count()


def passage_marks(results: Results, marks: csr_array) -> tuple[csr_array, Array]:
    """Texts by topics with the long texts' parts in place of their marks, and their passages."""
    parts = results.variables["parts"]
    is_long = parts.is_not_null().to_numpy()
    values = parts.drop_nulls().explode().to_numpy().reshape(-1, marks.shape[1])
    at, topics = values.nonzero()
    long = csr_array((values[at, topics], (np.flatnonzero(is_long)[at], topics)), marks.shape)
    return marks * ~is_long[:, None] + long, np.where(is_long, _PASSAGES, 1)
