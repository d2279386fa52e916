"""`sentiment` and `SentimentModel`: how positive or negative whole texts are."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.models import write_model
from whytopic.opinion import learning
from whytopic.opinion.explanation import SentimentExplanation, explained
from whytopic.opinion.polarity import names_of, squashed
from whytopic.opinion.question import expected_sign
from whytopic.opinion.reading import ENGLISH, Reading, by_chunk
from whytopic.opinion.settings import SENTIMENT
from whytopic.opinion.table import SentimentTable, built_in
from whytopic.text.corpus import Texts, as_list, as_sequence, as_texts
from whytopic.text.languages import skip_reason

R = TypeVar("R")

_MOST_CHARACTERS = 20_000_000  # in a fit


def sentiment(texts: Texts, *, question: str | None = None) -> Array:
    """Score English texts from -1, a complaint, to 1, praise. Plain facts are near 0.

    Args:
        texts: A list or a column of texts.
        question: What they answer, such as "What could be better?", or just "praise" or
            "complaints". It decides how "Nothing" and a bare "the food" are read.

    Returns:
        A number for each text. One in another language gets NaN, with a warning.

    Examples:
        >>> sentiment(["Lovely staff", "Not helpful or kind", "We came on Friday"]).round()
        array([ 1., -1.,  0.])
    """
    return SentimentModel(question).sentiment(texts)


class SentimentModel:
    """The sentiment table, which works as it is and can be fitted to your texts.

    Args:
        question: What the texts answer, such as "What could be better?", or just "praise" or
            "complaints".

    Examples:
        >>> model = SentimentModel(question="What could be better?")
        >>> model.predict(["Nothing", "the food"]).tolist()
        ['positive', 'negative']
    """

    def __init__(self, question: str | None = None) -> None:
        self.question = question
        self._table: SentimentTable | None = None

    def __repr__(self) -> str:
        return f"SentimentModel({'' if self.question is None else repr(self.question)})"

    def fit(
        self,
        texts: Texts,
        y: Iterable[Any] | None = None,
        *,
        scale: tuple[float, float] | None = None,
    ) -> Self:
        """Adapt the built-in table to a corpus, and learn from any answers or ratings.

        Args:
            texts: The corpus. Of a large one, a seeded sample is used.
            y: For each text, "positive", "negative", "neutral" or a rating; None where unknown.
            scale: The worst rating and the best. By default, from 1 or lower to the highest.

        Returns:
            This model.

        Raises:
            InputError: An answer cannot be read, or the ratings' scale is unclear.

        Examples:
            >>> model = SentimentModel().fit(["It went pear-shaped"], ["negative"])
            >>> model.predict(["All pear-shaped"])[0]
            'negative'
        """
        corpus, expected = as_texts(texts), expected_sign(self.question)
        answers = [None] * len(corpus) if y is None else as_list(y, "answers")
        if len(answers) != len(corpus):
            raise InputError(
                f"There are {len(corpus):,} texts but {len(answers):,} answers. Give one each, "
                "with None where it is unknown."
            )
        sample = [corpus[row] for row in _sampled(corpus, range(len(corpus)))]
        table = learning.adapted(built_in(), sample, expected)
        known = [row for row, cell in enumerate(answers) if learning.is_answer(cell)]
        if rows := _sampled(corpus, known):
            examples = [corpus[row] for row in rows], [answers[row] for row in rows]
            table = learning.taught(table, *examples, expected, scale)
        self._table = table
        return self

    def sentiment(self, texts: Texts) -> Array:
        """Score texts from -1, a complaint, to 1, praise.

        Args:
            texts: A list or a column of texts.

        Returns:
            A number for each text. One in another language gets NaN, with a warning.
        """
        return squashed(self._scores(texts))

    def predict(self, texts: Texts) -> Array:
        """Name each text's sentiment.

        Args:
            texts: A list or a column of texts.

        Returns:
            "positive", "negative" or "neutral" for each text; None for one in another language.
        """
        return names_of(self._scores(texts))

    def explain(self, text: str) -> SentimentExplanation:
        """Take a text's score apart.

        Args:
            text: One text.

        Returns:
            The `label`, the `score`, and each term's `contribution` and `spans` in `evidence`.

        Examples:
            >>> why = SentimentModel().explain("The staff were not helpful")
            >>> why.label, {item.term: item.context for item in why.evidence}["helpful"]
            ('negative', 'negated')
        """
        return self.map(explained, as_texts([text]))[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which `load` opens.

        Args:
            path: The file.
        """
        kind = type(self).__name__
        write_model(path, {"kind": kind}, (kind, {"question": self.question}, self.table))

    @classmethod
    def _restored(cls, settings: dict[str, Any], table: SentimentTable) -> Self:
        model = cls(**settings)
        model._table = table
        return model

    @property
    def table(self) -> SentimentTable:
        return self._table or built_in()

    def map(self, work: Callable[[Reading], R], texts: Sequence[str]) -> list[R]:
        """Read the texts chunk by chunk, and give what `work` makes of each reading."""
        return by_chunk(work, self.table, texts, expected_sign(self.question))

    def _scores(self, texts: Texts) -> Array:
        parts = self.map(lambda part: (part.text_scores, part.languages), as_sequence(texts))
        scores, languages = map(np.concatenate, zip(*parts, strict=True))
        warn_of_languages(languages)
        return np.asarray(scores)


def unjudged_message(counts: Counter[str]) -> str:
    """How many texts have no sentiment, from their number in each language."""
    total = counts.total()
    listed = ", ".join(f"{count:,} {why}" for why, count in counts.most_common())
    return (
        f"{total:,} {'text has' if total == 1 else 'texts have'} no sentiment, since only English "
        f"can be judged: {listed}. Translate them first."
    )


def warn_of_languages(languages: Array) -> None:
    if counts := Counter(map(skip_reason, languages[languages != ENGLISH].tolist())):
        warnings.warn(WhytopicWarning(unjudged_message(counts)), stacklevel=4)


def _sampled(texts: Sequence[str], rows: Sequence[int]) -> list[int]:
    """As many of these rows as a fit uses."""
    size = sum(len(texts[row]) for row in rows)
    count = min(SENTIMENT.max_texts, len(rows), len(rows) * _MOST_CHARACTERS // (size + 1) + 1)
    chosen = np.random.default_rng(0).choice(len(rows), count, replace=False)
    return [rows[index] for index in np.sort(chosen).tolist()]
