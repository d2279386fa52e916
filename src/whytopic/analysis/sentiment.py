"""The tables of praise and complaints, for texts that are all in memory."""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from whytopic.errors import InputError
from whytopic.opinion.quotes import quote_sheets
from whytopic.predictor import Predictor
from whytopic.results.axes import Axes
from whytopic.results.cells import Ids, read_answers
from whytopic.results.sentiment_counts import SentimentCounts
from whytopic.results.sentiments import with_checked_sides
from whytopic.results.sides import COMPLAINTS, PRAISE
from whytopic.results.table import Results


def sentiment_sheets(
    model: Predictor,
    results: Results,
    texts: Sequence[str],
    axes: Axes,
) -> dict[str, pl.DataFrame]:
    counts = SentimentCounts(results, axes)
    places = pl.DataFrame({"row": range(len(texts))})
    return counts.sheets() | quote_sheets(model, counts, results, dict(enumerate(texts)), places)


def with_sides(
    results: Results, praise: Iterable[Any] | None, complaints: Iterable[Any] | None
) -> Results:
    """The results with the checked texts' praise and complaints, where a blank is "none"."""
    if praise is None and complaints is None:
        return results
    if praise is None or complaints is None or "checked" not in results.variables.columns:
        raise InputError("Give `checked`, `checked_praise` and `checked_complaints` together.")
    rows = results.variables["checked"].is_not_null().arg_true()

    def read(cells: Iterable[Any]) -> dict[int, Ids]:
        topics = read_answers(cells, results.codebook, len(results), no_answer=()).topics
        return {row: topics[row] or () for row in rows}

    sides = {PRAISE: read(praise), COMPLAINTS: read(complaints)}
    return with_checked_sides(results, sides, range(len(results)))
