"""Scoring: texts to clauses, each with the sum of its terms' weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from whytopic.arrays import NEWLINE, Array, Sparse
from whytopic.compiled import no_refcount
from whytopic.opinion.clauses import ANSWERED, CONTEXTS, CONTRASTED, Clauses, clauses_of
from whytopic.opinion.polarity import bits_for, signs_of
from whytopic.opinion.settings import SENTIMENT
from whytopic.opinion.table import SentimentTable
from whytopic.opinion.terms import CONJUNCTION, CONTRAST, Tokens, tokens_of
from whytopic.parallel import in_parallel
from whytopic.results.sides import COMPLAINT_BIT, PRAISE_BIT, UNJUDGED
from whytopic.text import matching
from whytopic.text.corpus import PackedTexts, chunks
from whytopic.text.languages import LANGUAGE_IDS
from whytopic.text.non_answers import non_answer_rows
from whytopic.text.shared import USUAL, SharedTexts, identified_words
from whytopic.text.words import ONE, Words

R = TypeVar("R")

ENGLISH = LANGUAGE_IDS["en"]


@dataclass(frozen=True, eq=False)
class Reading:
    """Some texts as a table reads them. All scores are log-odds of praise against complaint.

    `expected` is 1 for a text whose question asks for praise, -1 for complaints, and else 0.
    """

    table: SentimentTable
    expected: Array
    texts: PackedTexts
    words: Words
    tokens: Tokens
    clauses: Clauses
    languages: Array
    is_silent: Array  # of each text: it is a non-answer, or in another language
    first: int  # the row of the first text, where these are a chunk of more

    @classmethod
    def of(
        cls, table: SentimentTable, texts: Sequence[str], expected: Array, first: int = 0
    ) -> "Reading":
        packed = PackedTexts.of(texts)
        words, languages = identified_words(packed)
        tokens, is_silent = tokens_of(table.index, words, packed.offsets), languages != ENGLISH
        is_silent[_non_answers(words)] = True
        clauses = clauses_of(tokens, expected)
        return cls(table, expected, packed, words, tokens, clauses, languages, is_silent, first)

    @cached_property
    def rows(self) -> Array:
        """The text of each clause."""
        return np.repeat(np.arange(len(self.texts)), np.diff(self.clauses.rows))

    @cached_property
    def cells(self) -> Array:
        """Each token's cell in the flattened table."""
        contexts = self.clauses.contexts
        return np.asarray(self.tokens.terms[: len(contexts)] * len(CONTEXTS) + contexts)

    @cached_property
    def scales(self) -> Array:
        """What each clause's sum is multiplied by. Of a non-answer, only "Nothing" counts."""
        lengths = np.diff(self.clauses.firsts).astype(np.float32)
        return np.asarray(lengths**-SENTIMENT.length_power * (self._is_heard | self._is_bare))

    @cached_property
    def values(self) -> Array:
        """What each token adds to its clause's sum."""
        return np.asarray(self.table.weights.ravel().take(self.cells) * self.clauses.gains)

    @cached_property
    def own_scores(self) -> Array:
        """Each clause's score from its words."""
        return np.asarray(np.add.reduceat(self.values, self.clauses.firsts[:-1]) * self.scales)

    @cached_property
    def baselines(self) -> Array:
        """What the question adds to each clause that does not contradict it.

        In "Everything but the food", the food gets the opposite.
        """
        expected = self.expected[self.rows]
        is_everything = self._is_bare & (self.own_scores * expected > 0)
        is_excepted = np.roll(is_everything, 1) & (self.clauses.joins == CONTRASTED)
        signs = np.where(is_excepted, -expected, expected).astype(np.float32)
        agrees = self.own_scores * signs > -SENTIMENT.neutral_band
        return np.asarray(
            SENTIMENT.question_weight * signs * (agrees & self._is_heard & ~self._is_bare)
        )

    @cached_property
    def scores(self) -> Array:
        """Each clause's score."""
        return self.own_scores + self.baselines if self.expected.any() else self.own_scores

    @cached_property
    def shares(self) -> Array:
        """What each clause's score is multiplied by in its text's."""
        sizes = np.diff(self.clauses.rows).astype(np.float32)[self.rows]
        weights = np.where(self.clauses.is_conceded, np.float32(SENTIMENT.conceded_share), 1)
        return np.asarray(weights * sizes**-SENTIMENT.length_power)

    @cached_property
    def text_scores(self) -> Array:
        """Each text's score, or NaN if it is in another language."""
        sums = np.bincount(self.rows, self.scores * self.shares, len(self.texts))
        return np.where(self.languages == ENGLISH, sums, np.nan)

    @cached_property
    def text_bits(self) -> Array:
        """Each text's sentiment. It is mixed if it has a fair share of each side."""
        signs, size = signs_of(self.scores), len(self.texts)
        sides = [np.bincount(self.rows, self.scores * (signs == s) * s, size) for s in (1, -1)]
        is_mixed = np.minimum(*sides) > SENTIMENT.mixed_share * np.maximum(*sides)
        bits = bits_for(self.text_scores)
        return np.where(is_mixed & (bits != UNJUDGED), PRAISE_BIT | COMPLAINT_BIT, bits)

    @property
    def has_opinion(self) -> Array:
        """False for a blank text, one in another language, and a non-answer that says nothing."""
        is_read = (np.diff(self.clauses.rows) > 0) & ~self.is_silent
        return np.asarray(is_read | (np.abs(self.text_scores) > 0))

    def sum_by_text(self, values: Array) -> Array:
        """Add up a row of values for each clause to a row for each text."""
        sums = np.zeros((len(self.texts), values.shape[1]), values.dtype)
        has_clause = np.diff(self.clauses.rows) > 0
        sums[has_clause] = np.add.reduceat(values, self.clauses.rows[:-1][has_clause])
        return sums

    def text_matrix(self) -> Sparse:
        """Texts by cells: times the flattened table, it gives what their words add to them."""
        from scipy.sparse import csr_array

        factors = np.repeat(self.scales * self.shares, np.diff(self.clauses.firsts))
        parts = self.clauses.gains * factors, self.cells, self.tokens.rows
        matrix = csr_array(parts, (len(self.texts), self.table.weights.size), copy=True)
        matrix.sum_duplicates()
        return matrix

    def clause_texts(self, clauses: Array) -> PackedTexts:
        """Some clauses as texts of their own, without their markup, in their texts' languages."""
        firsts = self.clauses.firsts
        starts, ends = (
            self.tokens.starts[firsts[clauses]],
            self.tokens.ends[firsts[clauses + 1] - 1],
        )
        offsets = np.append(0, np.cumsum(ends - starts + 1, dtype=np.int64))
        buffer, rows = np.empty(offsets[-1], np.uint8), np.zeros(len(offsets), np.int64)
        words = Words(buffer, rows, *map(np.empty_like, self.words[2:]))
        _copy_spans(self.words, starts, offsets, words)
        found = {USUAL: (words, self.languages[self.rows[clauses]])}
        return SharedTexts(np.frombuffer(buffer.data.toreadonly(), np.uint8), offsets, found)

    def spans(self, firsts: Array, lasts: Array) -> tuple[Array, Array]:
        """Where some runs of clauses start and end in their texts, without a leading "but"."""
        tokens, rows = self.tokens, self.rows[firsts]
        first, last = self.clauses.firsts[firsts], self.clauses.firsts[lasts + 1] - 1
        first += (
            (tokens.roles[first] & (CONTRAST | CONJUNCTION) > 0)
            & (first < last)
            & (self.values[first] == 0)
        )
        ends = tokens.ends[last] + (self.texts.buffer[tokens.ends[last]] == ord(")")) * (
            firsts < lasts
        )
        return self.in_characters(tokens.starts[first], rows), self.in_characters(ends, rows)

    def in_characters(self, offsets: Array, rows: Array) -> Array:
        """Offsets in the bytes of all the texts, as offsets in the characters of each."""
        inner, firsts = self._inner_bytes, self.texts.offsets[rows]
        return np.asarray(
            offsets - firsts - inner.searchsorted(offsets) + inner.searchsorted(firsts)
        )

    @cached_property
    def _inner_bytes(self) -> Array:
        """The bytes that start no character."""
        return np.flatnonzero(self.texts.buffer.view(np.int8) < -64)

    @cached_property
    def _is_heard(self) -> Array:
        return np.asarray(~self.is_silent[self.rows])

    @cached_property
    def _is_bare(self) -> Array:
        return np.asarray(self.clauses.contexts[self.clauses.firsts[:-1]] == ANSWERED)


def by_chunk(
    work: Callable[[Reading], R], table: SentimentTable, texts: Sequence[str], expected: Array
) -> list[R]:
    """Read the texts in parallel, and keep only what `work` makes of each chunk."""
    table.index  # noqa: B018  (built once, before the threads need it)
    return in_parallel(
        lambda part: work(Reading.of(table, texts[part], expected[part], part.start)), chunks(texts)
    )


def _non_answers(words: Words) -> Array:
    no_concepts = np.zeros(words.rows[-1], np.int32)
    tokens = matching.Tokens(words, no_concepts, no_concepts.astype(np.bool_))
    return non_answer_rows(tokens, np.zeros(1, np.uint8))


@no_refcount
def _copy_spans(source: Words, starts: Array, offsets: Array, target: Words) -> None:
    """Copy ascending spans of the bytes, each with its words."""
    word, count, total = np.uint64(0), np.uint64(0), np.uint64(source.rows[-1])
    for span in range(len(starts)):
        first, start = np.uint64(offsets[span]), np.uint64(starts[span])
        size, shift = offsets[span + 1] - offsets[span] - 1, offsets[span] - starts[span]
        for step in range(np.uint64(size)):
            target.buffer[first + step] = source.buffer[start + step]
        target.buffer[offsets[span + 1] - 1] = NEWLINE
        while word < total and source.starts[word] < starts[span] + size:
            if source.starts[word] >= starts[span]:
                target.hashes[count] = source.hashes[word]
                target.starts[count] = source.starts[word] + shift
                target.ends[count] = source.ends[word] + shift
                count += ONE
            word += ONE
        target.rows[span + 1] = count
