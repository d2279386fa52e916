"""The columns that an output adds to its rows. Every front writes these, and no others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.errors import InputError, Option
from whytopic.io.columns import free_names
from whytopic.results.cells import SEPARATOR
from whytopic.results.known import MODEL
from whytopic.results.ranks import ranked
from whytopic.results.sentiments import sentiment_columns
from whytopic.results.table import Results
from whytopic.scoring.decomposition import Strongest, strongest_terms
from whytopic.scoring.scorer import Scorer
from whytopic.text.corpus import Texts, as_sequence, as_texts

Added: TypeAlias = dict[str, pl.Series]  # by name; the first is "topic"

_WHY_WORDS = 5
_DECIMALS = 4


@dataclass(frozen=True)
class Columns:
    """The columns that are wanted, after `topic` and `score`."""

    top: int = 1  # `topic_2`, `score_2` and so on, up to this rank
    why: bool = False  # the strongest words, and the runner-up
    decided_by: bool = False
    skip_reasons: bool = False
    extra: Callable[[Texts], Added] | None = None  # such as a blank column to fill in
    language_column: bool = False
    label_columns: bool = False  # a column of 0 and 1 for each topic

    @property
    def ranks(self) -> int:
        """How many ranks the results need."""
        return max(self.top, 2) if self.why else self.top

    def of(self, results: Results, scorer: Scorer, texts: Texts) -> Added:
        """The columns for some texts, from their results and the scorer that gave those."""
        columns = _answers(results)
        if self.ranks > 1:
            columns |= self._runners_up(results, columns["topic"], scorer, texts)
        if "sentiment" in results.table.columns:
            columns |= sentiment_columns(results, texts)
        if self.decided_by:
            columns["decided_by"] = results.by_text["decided_by"].cast(pl.String)
            if "sentiment" in results.table.columns:
                columns["sentiment_by"] = results.variables["sentiment_by"].cast(pl.String)
        if self.skip_reasons:
            columns["skipped"] = results.by_text["skipped"].cast(pl.String)
        if self.extra:
            columns |= self.extra(texts)
        if self.language_column:
            languages = scorer.tokenizer.languages(as_texts(texts))
            columns["language"] = pl.Series(languages, dtype=pl.String)
        if self.label_columns:
            marks = indicator_columns(results)
            columns |= dict(zip(free_names(marks.columns, columns), marks, strict=True))
        return columns

    def _runners_up(
        self, results: Results, answers: pl.Series, scorer: Scorer, texts: Texts
    ) -> Added:
        if results.codebook.noun == "topic":
            raise InputError(
                Option("top"),
                " and ",
                Option("why"),
                " need a classifier. Use the model's `to_classifier()`.",
            )
        assert results.ranking is not None
        labels, scores = ranked(results.codebook, results.ranking, self.ranks)
        if results.codebook.multi_label:
            labels[:, 0] = [SEPARATOR.join(names) or None for names in labels[:, 0]]
        is_overruled = np.zeros(len(labels), bool)
        for row in (results.by_text["decided_by"] != MODEL).arg_true():
            is_given = labels[row] == answers[row]  # the model's own choice takes that rank
            labels[row, is_given], scores[row, is_given] = labels[row, 0], scores[row, 0]
            is_overruled[row] = not is_given[0]

        def at_rank(rank: int, label: str, score: str) -> Added:
            names = pl.Series(labels[:, rank].tolist(), dtype=pl.String)
            return {label: names, score: _rounded(scores[:, rank])}

        columns: Added = {}
        if self.why:
            reasons = _listed(strongest_terms(scorer, as_sequence(texts), _WHY_WORDS, minor=False))
            columns["why"] = reasons.scatter(np.flatnonzero(is_overruled), "your answer")
            columns |= at_rank(1, "runner_up", "runner_up_score")
        for rank in range(1, self.top):
            columns |= at_rank(rank, f"topic_{rank + 1}", f"score_{rank + 1}")
        return columns


def indicator_columns(results: Results) -> pl.DataFrame:
    """A column for each topic, with 1 for the texts that have it and 0 for the others."""
    names, marks = results.codebook.names.values(), results.indicators().astype(np.int8)
    return pl.DataFrame(dict(zip(free_names(names), marks.T, strict=True)))


def _answers(results: Results) -> Added:
    """A label is written by its name, and a discovered topic by its id and its name."""
    best, codebook = results.by_text, results.codebook
    names, scores = best["name"].cast(pl.String), best["score"].to_numpy()
    if len(results.by_topic) > len(best):
        joined = results.lists("name").cast(pl.List(pl.String)).list.join(SEPARATOR)
        # A topic's name goes with its id, unless a user gave the text several.
        is_listed = (best["decided_by"] != MODEL) | (codebook.noun != "topic")
        names = joined.zip_with(names.is_not_null() & is_listed, names)
    if codebook.multi_label and results.ranking:  # with no label, it is that of the nearest
        scores = np.where(np.isnan(scores), results.ranking.proba[:, 0], scores)
    if codebook.noun == "topic":
        ids = best["topic"].cast(pl.Int64)
        return {"topic": ids, "topic_name": names, "score": _rounded(scores)}
    return {"topic": names, "score": _rounded(scores)}


def _listed(strongest: Strongest) -> pl.Series:
    """Each text's terms with commas between, or null for none."""
    counts, terms, spellings = strongest
    words, firsts = pl.Series([*spellings, None], dtype=pl.String), np.cumsum(counts) - counts
    terms = np.append(terms, len(spellings))
    ranks = (words[terms[np.where(rank < counts, firsts + rank, -1)]] for rank in range(_WHY_WORDS))
    listed = pl.concat_str(ranks, separator=", ", ignore_nulls=True)
    return pl.select(listed.replace("", None)).to_series()


def _rounded(scores: Array) -> pl.Series:
    return pl.Series(scores.round(_DECIMALS), nan_to_null=True)
