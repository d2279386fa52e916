"""The sentiments in the table of answers, and the columns that an output gets for them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.results.cells import SEPARATOR, Ids
from whytopic.results.codebook import NO_TOPIC
from whytopic.results.sides import SENTIMENTS, SIDES, UNJUDGED
from whytopic.text.corpus import Texts, as_texts

if TYPE_CHECKING:
    from whytopic.results.table import Results

_DECIMALS = 3


def as_sentiments(bits: Array) -> pl.Series:
    """A column of sentiments, with null for `UNJUDGED`."""
    names = pl.Series("sentiment", [*SENTIMENTS, None], pl.Enum(SENTIMENTS))
    return names.gather(pl.Series(np.minimum(bits, UNJUDGED).astype(np.uint32)))


def bits_of(sentiments: pl.Series) -> Array:
    return sentiments.to_physical().fill_null(UNJUDGED).to_numpy().astype(np.uint8)


def with_checked_sides(
    results: "Results", sides: Mapping[str, Mapping[int, Ids]], rows: range
) -> "Results":
    """The results with the topics that each checked text truly praises, and complains of.

    `sides` has them by the numbers in `rows`.
    """
    index_of = {id_: index for index, id_ in enumerate(results.codebook.names)}

    def indices(checked: Mapping[int, Ids]) -> pl.Series:
        found = [
            [index_of[id_] for id_ in checked[row]] if row in checked else None for row in rows
        ]
        return pl.Series(found, dtype=pl.List(pl.Int32))

    return results.with_variables(**{f"checked_{side}": indices(sides[side]) for side in SIDES})


def sentiment_columns(results: "Results", texts: Texts) -> dict[str, pl.Series]:
    """Each text's own sentiment, and the topics that it praises and complains of.

    With `about`, `clause` is the one that its first topic comes from.
    """
    lines, variables = results.by_topic, results.variables
    bits = bits_of(lines["sentiment"]) * (lines["topic"] != NO_TOPIC).to_numpy()
    columns = {
        "sentiment": variables["sentiment"].cast(pl.String),
        "sentiment_score": variables["sentiment_score"].cast(pl.Float64).round(_DECIMALS),
    }
    for side, bit in SIDES.items():
        if results.about in (None, side):
            columns[side] = _names_by_text(lines.filter(bits & bit > 0), len(results))
    if results.about:
        spans = zip(as_texts(texts), results.by_text.select("start", "end").rows(), strict=True)
        columns["clause"] = pl.Series(
            [text[a:b] or None for text, (a, b) in spans], dtype=pl.String
        )
    return columns


def _names_by_text(lines: pl.DataFrame, size: int) -> pl.Series:
    rows, names = lines["row"], lines["name"].cast(pl.String)
    if not np.diff(rows.to_numpy()).all():
        joined = pl.DataFrame([rows.set_sorted(), names]).group_by("row").agg("name")
        rows, names = joined["row"], joined["name"].list.join(SEPARATOR)
    places = np.full(size, len(names), np.uint32)
    places[rows.to_numpy()] = np.arange(len(names))
    return names.extend_constant(None, 1).gather(pl.Series(places))
