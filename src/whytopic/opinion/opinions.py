"""`Opinions`: sentiment in the table of answers, which gets a line for each mention."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.opinion.learning import is_answer
from whytopic.opinion.model import SentimentModel
from whytopic.opinion.polarity import are_named, bits_for, sentiment_named, sign_of, squashed
from whytopic.opinion.reading import Reading
from whytopic.opinion.topics import Mentions, TopicProbabilities, mentions, remarks
from whytopic.results.known import MODEL, USER
from whytopic.results.sentiments import as_sentiments, bits_of
from whytopic.results.sides import (
    COMPLAINTS,
    PRAISE,
    SENTIMENTS,
    SIDES,
    UNJUDGED,
)
from whytopic.results.table import Results
from whytopic.text.corpus import Texts, as_sequence

if TYPE_CHECKING:
    from whytopic.predictor import Predictor

NO_REMARK = {PRAISE: "no praise", COMPLAINTS: "no complaint"}  # why a text has no topic

_DECIDERS = pl.Series("sentiment_by", [MODEL, USER], pl.Categorical)


class GivenSentiment(NamedTuple):
    """A user's sentiment for the mentions of a topic that overlap a span, or else for a text."""

    sentiment: str
    topic: int | None = None
    start: int = 0
    end: int = 2**31


class _Found(NamedTuple):
    mentions: Mentions
    text_scores: Array
    text_bits: Array


@dataclass(frozen=True, eq=False)
class Opinions:
    """How sentiment is added to results.

    With `about`, topics are given to each complaint, or each piece of praise, and not to texts.
    """

    model: SentimentModel = field(default_factory=SentimentModel)
    about: str | None = None
    given: Mapping[str, Sequence[GivenSentiment]] = field(default_factory=dict)  # by text

    def added(self, model: "Predictor", results: Results, texts: Texts) -> Results:
        """A model's results for some texts, with their sentiment."""
        written = as_sequence(texts)
        cleaned = model.model.scorer.tokenizer.cleaned(written)
        asked = self
        if "question" in results.variables.columns:
            asked = replace(self, model=self.model.asking(results.variables["question"]))
        if self.about:
            results = asked._of_remarks(results, cleaned, model._predicted)
        else:
            results = asked._of_topics(results, cleaned, model._proba)
        return self._with_given(results, written)

    def _of_topics(
        self, results: Results, texts: Sequence[str], probabilities: TopicProbabilities
    ) -> Results:
        """These results, in which each topic of a text has become its mentions."""
        rows = results.table["row"].to_numpy().astype(np.int64)
        topics = results.codebook.indices(results.table["topic"].to_numpy())

        def find(reading: Reading) -> Mentions:
            first, end = rows.searchsorted([reading.first, reading.first + len(reading.texts)])
            own = rows[first:end] - reading.first, topics[first:end]
            found = mentions(reading, probabilities, *own)
            return found._replace(owners=found.owners + first)

        found = self._found(find, texts)
        owners, starts, ends, _ = found.mentions
        spans = pl.Series("start", starts, pl.UInt32), pl.Series("end", ends, pl.UInt32)
        table = results.table[owners.astype(np.uint32)].with_columns(spans)
        return _judged(replace(results, table=table), found, found.mentions.scores)

    def _of_remarks(
        self, whole: Results, texts: Sequence[str], predict: Callable[[Texts], Results]
    ) -> Results:
        """In place of the `whole` texts' topics, those of their complaints or their praise."""
        found = self._found(self._remarks, texts)
        rows, starts, ends, scores = found.mentions
        results = predict(_pieces(texts, found.mentions)).renumbered(whole.codebook)
        at = results.table["row"].to_numpy()
        reasons = whole.by_text["skipped"].gather(rows[at]).fill_null(NO_REMARK[str(self.about)])
        skipped = pl.when(pl.Series((starts == ends)[at])).then(reasons).otherwise("skipped")
        table = results.table.with_columns(skipped=skipped, sentiment_score=scores[at])
        results = replace(results, table=table).as_spans(rows, starts, ends)
        results = replace(results, variables=whole.variables)
        judged = _judged(results, found, results.table["sentiment_score"].to_numpy())
        return replace(judged, about=self.about)

    def _with_given(self, results: Results, texts: Sequence[str]) -> Results:
        """These results with the user's sentiments in place of the model's."""
        rows = [row for row, text in enumerate(texts) if text in self.given] if self.given else []
        if not rows:
            return results
        table, whole = results.table, bits_of(results.variables["sentiment"])
        owners, topics, starts, ends = table.select("row", "topic", "start", "end").to_numpy().T
        bits, is_given = bits_of(table["sentiment"]), np.zeros(len(table), np.uint32)
        has_given = np.zeros(len(results), np.uint32)
        for row in rows:
            lines = np.arange(*owners.searchsorted([row, row + 1]))
            for sentiment, topic, start, end in self.given[texts[row]]:
                is_hit = (topics[lines] == topic) & (starts[lines] < end) & (ends[lines] > start)
                hit = lines if topic is None and len(lines) == 1 else lines[is_hit]
                bits[hit], is_given[hit] = SENTIMENTS.index(sentiment), 1
                has_given[row] |= topic is None or len(hit) > 0
                if topic is None:
                    whole[row] = SENTIMENTS.index(sentiment)
                elif len(hit):
                    whole[row] = np.bitwise_or.reduce(bits[lines] % UNJUDGED)
        table = table.with_columns(as_sentiments(bits), _DECIDERS.gather(is_given))
        return replace(results, table=table).with_variables(
            sentiment=as_sentiments(whole), sentiment_by=_DECIDERS.gather(has_given)
        )

    def _remarks(self, reading: Reading) -> Mentions:
        found = remarks(reading, sign_of(str(self.about)))
        return found._replace(owners=found.owners + reading.first)

    def _found(self, find: Callable[[Reading], Mentions], texts: Sequence[str]) -> _Found:
        def work(reading: Reading) -> tuple[Array, ...]:
            bits = np.where(reading.has_opinion, reading.text_bits, UNJUDGED)
            return *find(reading), reading.text_scores, bits

        parts = zip(*self.model.map(work, texts), strict=True)
        *found, scores, bits = map(np.concatenate, parts)
        return _Found(Mentions(*found), scores, bits)


def asked_for(sentiment: bool | SentimentModel, about: str | None = None) -> Opinions:
    """From the arguments that public functions take."""
    return Opinions(sentiment if isinstance(sentiment, SentimentModel) else SentimentModel(), about)


def stated(texts: Sequence[str | None], cells: Sequence[Any]) -> dict[str, list[GivenSentiment]]:
    """The sentiments that some cells state in words, by text. Ratings state none."""
    answered = [(text, cell) for text, cell in zip(texts, cells, strict=True) if is_answer(cell)]
    if not are_named(cell for _, cell in answered):
        return {}
    return {text: [GivenSentiment(sentiment_named(cell))] for text, cell in answered if text}


def _judged(results: Results, found: _Found, scores: Array) -> Results:
    """The results with a sentiment for each line, from its score, and one for each text.

    A text has every side that one of its topics has, so that no topic has more complaints than all.
    """
    is_judged = found.text_bits != UNJUDGED
    rows, whole = results.table["row"].to_numpy(), found.text_bits.astype(np.uint8)
    scores = np.where(is_judged[rows], scores, np.nan)
    bits = bits_for(scores)
    for bit in SIDES.values():
        whole[rows[bits == bit]] |= bit
    table = results.table.with_columns(
        as_sentiments(bits),
        _score_column(scores),
        _DECIDERS.gather(np.zeros(len(scores), np.uint32)),
    )
    return replace(results, table=table).with_variables(
        sentiment=as_sentiments(whole),
        sentiment_by=_DECIDERS.gather(np.zeros(len(is_judged), np.uint32)),
        unjudged=pl.Series(np.isnan(found.text_scores)),
        sentiment_score=_score_column(np.where(is_judged, found.text_scores, np.nan)),
    )


def _score_column(scores: Array) -> pl.Series:
    return pl.Series("sentiment_score", squashed(scores.astype(np.float32)), nan_to_null=True)


def _pieces(texts: Sequence[str], found: Mentions) -> Sequence[str]:
    spans = zip(found.owners.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
    strings = list(texts)
    return as_sequence([strings[row][start:end] for row, start, end in spans])
