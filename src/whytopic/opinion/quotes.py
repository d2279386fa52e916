"""Quotes for each topic's praise and complaints: short, typical, varied and verbatim."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from whytopic.arrays import Array, Sparse
from whytopic.opinion.verdicts import VERDICTS
from whytopic.results.known import MODEL
from whytopic.results.sentiment_counts import SentimentCounts
from whytopic.results.sides import COMPLAINTS, NEGATIVE, POSITIVE, PRAISE
from whytopic.results.table import Results

if TYPE_CHECKING:
    from whytopic.predictor import Predictor

QUOTES = 3

_CANDIDATES = 200  # in a cell
_LONGEST = 200  # characters; a longer mention is cut
_WORDS, _FITNESS = (1, 3, 6, 14, 40), (0.3, 0.6, 1, 1, 0.3)  # how well each number of them quotes
_CONTINUATION = re.compile(
    r"(?i)(also|although|as|because|by|even|for|from|has|have|if|is|now|of|or|so|that|then|though"
    r"|to|was|were|when|which|while|with)\b"
)
_INNER_CAPITAL = re.compile(r"[a-z] ?[A-Z][A-Za-z]")  # a name, or a title that runs into its text
_SENTENCE_END = re.compile(r"\s*([.!\n]|$)")
_VERDICTS = frozenset(VERDICTS)
_FLAW, _SHORT = 0.5, 7
_FLOOR = 0.1  # so that no one factor rules a quote out
_DUPLICATE = 0.8  # a cosine


def quotes(
    model: "Predictor",
    results: Results,
    texts: Sequence[str],
    by: pl.Series | None = None,
) -> pl.DataFrame:
    """A few quotes for each topic and side, and within those for each value of `by`.

    The columns are any `by`, topic, name, side, row, start, end and quote, which is
    `texts[row][start:end]`. Each is on topic, strongly felt and more like the others in its cell
    than like all; later ones are unlike the earlier (maximal marginal relevance).
    """
    sides = {POSITIVE: PRAISE, NEGATIVE: COMPLAINTS}
    lines = results.table.filter(pl.col("sentiment").is_in(list(sides)), pl.col("end") > 0)
    keys = [] if by is None else [by.gather(lines["row"])]
    side = pl.col("sentiment").cast(pl.String).replace_strict(sides)
    lines = lines.with_columns(*keys, side=side)
    cell = [*(key.name for key in keys), "topic", "side"]
    lines = lines.filter(pl.int_range(pl.len()).shuffle(0).over(cell) < _CANDIDATES)
    spans = lines.select("row", "start", "end").rows()
    said = [_shortened(texts[row][start:end]) for row, start, end in spans]
    lines = lines.with_columns(quote=pl.Series(said, dtype=pl.String)).with_row_index("at")
    lines = lines.with_columns(end=pl.col("start") + pl.col("quote").str.len_chars())

    topics = results.codebook.indices(lines["topic"].to_numpy())
    proba = model._proba(said)
    own = proba[np.arange(len(said)), topics]
    on_topic = np.where(topics < 0, 1, own**2 / np.maximum(proba.sum(axis=1), 1e-9))
    is_given = (lines["sentiment_by"] != MODEL).to_numpy()
    felt = np.where(is_given, 1, np.abs(lines["sentiment_score"].to_numpy()))
    whole = results.variables["sentiment_score"].gather(lines["row"]) * lines["sentiment_score"]
    felt *= np.where(is_given | (whole > 0).to_numpy(), 1, _FLAW)  # the rest of its text agrees
    is_ended = [bool(_SENTENCE_END.match(texts[row], end)) for row, _, end in spans]
    fitness = np.array(list(map(_fitness, said, is_ended)))
    merits, vectors = (
        (on_topic + _FLOOR) * felt * fitness,
        _unit_vectors(model.model.scorer.tokenizer.matrix(said)),
    )
    rows, chosen = lines["row"].to_numpy(), []
    usual = vectors @ vectors.sum(axis=0) / max(len(said), 1)  # each one's mean cosine with all
    for members in lines.group_by(cell).agg("at").sort(cell)["at"].to_list():
        best = _chosen(vectors[members], usual[members], merits[members], rows[members])
        found = [members[at] for at in best]
        merits[np.isin(rows, rows[found])] *= _FLOOR  # another topic should quote other texts
        chosen += found
    return (
        lines[chosen]
        .with_columns(pl.col("name").cast(pl.String).fill_null(f"(no {results.codebook.noun})"))
        .select(*cell[:-1], "name", "side", "row", "start", "end", "quote")
    )


def quote_table(
    model: "Predictor",
    results: Results,
    texts: Sequence[str],
    places: pl.DataFrame,
    by: pl.Series | None = None,
) -> pl.DataFrame:
    """`quotes` for a reader. `places` has each text's `row` as they know it, and any `id`."""
    found = quotes(model, results, texts, by)
    return found.drop("row", "start", "end").hstack(places[found["row"]])


def quote_sheets(
    model: "Predictor",
    counts: SentimentCounts,
    sample: Results,
    texts: Mapping[int, str],
    places: pl.DataFrame,
) -> dict[str, pl.DataFrame]:
    """The quotes for each of the tables of counts, from some `texts` by row and their results."""
    keys = {"Quotes": None, "Quotes by group": counts.groups, "Quotes over time": counts.periods}
    said = partial(quote_table, model, sample, list(texts.values()), places)
    return {
        title: said(None if by is None else by.gather(list(texts)))
        .drop("topic")
        .rename({"name": counts.noun})
        for title, by in keys.items()
        if by is not None or title == "Quotes"
    }


def _fitness(quote: str, ends_sentence: bool) -> float:
    """How well it reads alone: it is whole, of a fair length, and more than a verdict."""
    words = set(re.findall(r"\w\w+", quote.casefold()))  # "Dirty, dirty, dirty" says one
    flaws = (
        bool(_CONTINUATION.match(quote)),
        bool(_INNER_CAPITAL.search(quote)),
        (quote[:1].islower() + (not ends_sentence)) / 3,
        quote.count("(") != quote.count(")"),
        len(words) < _SHORT and not _VERDICTS.isdisjoint(words),
    )
    return float(np.interp(len(words), _WORDS, _FITNESS)) * _FLAW ** sum(flaws)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(None, 1)[0]


def _unit_vectors(counts: Sparse) -> Sparse:
    """TF-IDF."""
    frequencies = np.bincount(counts.indices, minlength=1)[counts.indices]
    counts.data = np.log1p(counts.shape[0] / frequencies)
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts


def _chosen(vectors: Sparse, usual: Array, merits: Array, rows: Array) -> list[int]:
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    typicality = (cosines.mean(axis=1) - usual).clip(min=0)
    merits = merits * (typicality / max(typicality.max(), 1e-9) + _FLOOR)
    chosen: list[int] = []
    while len(chosen) < QUOTES and merits.max() > 0:
        chosen.append(best := int(merits.argmax()))
        merits = merits * (1 - cosines[best] / _DUPLICATE).clip(min=0) ** 2 * (rows != rows[best])
    return chosen
