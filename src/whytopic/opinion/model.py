"""`sentiment` and `SentimentModel`: how positive or negative whole texts are."""

import hashlib
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from whytopic import __version__
from whytopic.arrays import Array
from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.models import model_contents, read_about, write_model
from whytopic.opinion import learning
from whytopic.opinion.explanation import SentimentExplanation, explained
from whytopic.opinion.polarity import names_of, sign_of, squashed
from whytopic.opinion.question import Question, expected_signs
from whytopic.opinion.reading import ENGLISH, Reading, by_chunk
from whytopic.opinion.settings import SENTIMENT
from whytopic.opinion.table import CREDITS, SentimentTable, built_in
from whytopic.opinion.topics import remark_texts
from whytopic.text.corpus import Texts, as_list, as_sequence, as_texts, sample_rows
from whytopic.text.languages import skip_reason

R = TypeVar("R")

_MOST_CHARACTERS = 20_000_000  # in a fit


def sentiment(texts: Texts, *, question: Question = None) -> Array:
    """Score English texts from -1, a complaint, to 1, praise. Plain facts are near 0.

    Args:
        texts: A list or a column of texts.
        question: What they answer, such as "What could be better?", or just "praise" or
            "complaints"; or a list with one for each text. It decides how "Nothing" and a bare
            "the food" are read.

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
            "complaints"; or a list with one for each text.

    Examples:
        >>> model = SentimentModel(question="What could be better?")
        >>> model.predict(["Nothing", "the food"]).tolist()
        ['positive', 'negative']
    """

    _KIND = "SentimentModel"

    def __init__(self, question: Question = None) -> None:
        self.question = question
        self._table: SentimentTable | None = None

    def __repr__(self) -> str:
        return f"SentimentModel({'' if self.question is None else repr(self.question)})"

    def fit(
        self,
        texts: Texts,
        y: Iterable[Any] | None = None,
        *,
        rating_scale: tuple[float, float] | None = None,
    ) -> Self:
        """Adapt the built-in table to a corpus, and learn from any answers or ratings.

        Args:
            texts: The corpus. Of a large one, a seeded sample is used.
            y: For each text, "positive", "negative", "neutral" or a rating; None where unknown.
            rating_scale: The worst rating and the best. By default, from 1 or lower to the highest.

        Returns:
            This model.

        Raises:
            InputError: An answer cannot be read, or the ratings' scale is unclear.

        Examples:
            >>> model = SentimentModel().fit(["It went pear-shaped"], ["negative"])
            >>> model.predict(["All pear-shaped"])[0]
            'negative'
        """
        corpus = as_texts(texts)
        expected = expected_signs(self.question, len(corpus))
        answers = [None] * len(corpus) if y is None else as_list(y, "answers")
        if len(answers) != len(corpus):
            raise InputError(
                f"There are {len(corpus):,} texts but {len(answers):,} answers. Give one each, "
                "with None where it is unknown."
            )
        rows = _sampled(corpus, range(len(corpus)))
        table = learning.adapted(built_in(), [corpus[row] for row in rows], expected[rows])
        known = [row for row, cell in enumerate(answers) if learning.is_answer(cell)]
        if rows := _sampled(corpus, known):
            examples = [corpus[row] for row in rows], [answers[row] for row in rows]
            table = learning.taught(table, *examples, expected[rows], rating_scale)
        self._table = table
        return self

    def asking(self, question: Question) -> Self:
        """Use what this model has learned on the answers to another question.

        Args:
            question: The question, or one for each text.

        Returns:
            A model that shares this one's table.
        """
        twin = type(self)(question)
        twin._table = self._table
        return twin

    def sentiment(self, texts: Texts) -> Array:
        """Score texts from -1, a complaint, to 1, praise.

        Args:
            texts: A list or a column of texts.

        Returns:
            A number for each text. One in another language gets NaN, with a warning.
        """
        return squashed(self.gathered(lambda reading: reading.text_scores, texts))

    def predict(self, texts: Texts) -> Array:
        """Name each text's sentiment.

        Args:
            texts: A list or a column of texts.

        Returns:
            "positive", "negative", "neutral" or "mixed"; None for a text in another language.
        """
        return names_of(self.gathered(lambda reading: reading.text_bits, texts))

    def remarks(self, texts: Texts, about: str) -> list[str]:
        """Cut out the texts' complaints or their praise, to find the topics of just those.

        Args:
            texts: A list or a column of texts.
            about: "complaints" or "praise".

        Returns:
            The clauses, verbatim and in order.

        Examples:
            >>> SentimentModel().remarks(["Lovely food, but we waited an hour"], "complaints")
            ['we waited an hour']
        """
        found = self.map(partial(remark_texts, sign=sign_of(about)), as_sequence(texts))
        return [remark for some in found for remark in some if remark]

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
        """Write the model to one file, which `SentimentModel.load` opens.

        Args:
            path: The file.
        """
        settings = {"question": self.question if isinstance(self.question, str) else None}
        checksum = hashlib.sha256(self.table.weights.data).hexdigest()
        about = {
            "kind": self._KIND,
            "versions": {"whytopic": __version__},
            "pack": {
                "name": "sentiment",
                "language": "en",
                "checksum": checksum,
                "credits": CREDITS,
            },
            "fitted": self._table is not None,
            "settings": settings,
        }
        write_model(path, about, (self._KIND, settings, self.table))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a model that `save` wrote.

        Args:
            path: The file.

        Returns:
            The model, which holds its whole table.

        Raises:
            InputError: The file is missing or damaged, or holds another kind of model.
        """
        if (kind := read_about(path).get("kind")) != cls._KIND:
            raise InputError(f"{path} holds a {kind}. Open it with `whytopic.load`.")
        with model_contents(path) as (_, settings, table):
            model = cls(**settings)
            model._table = table
            model.predict(["a check that its parts fit together"])
        return model

    def _corrected(self, corrections: Mapping[str, str], corpus: Texts) -> Self:
        """A copy that has learned some mentions' sentiments, with little change to a corpus's."""
        texts, twin = as_texts(corpus), self.asking(self.question)
        anchors = [texts[row] for row in sample_rows(len(texts), SENTIMENT.anchors, 0)]
        expected = expected_signs(self.question, len(corrections) + len(anchors))
        twin._table = learning.corrected(self.table, corrections, anchors, expected)
        return twin

    @property
    def table(self) -> SentimentTable:
        return self._table or built_in()

    def map(self, work: Callable[[Reading], R], texts: Sequence[str]) -> list[R]:
        """Read the texts chunk by chunk, and give what `work` makes of each reading."""
        return by_chunk(work, self.table, texts, expected_signs(self.question, len(texts)))

    def gathered(self, work: Callable[[Reading], Array], texts: Texts) -> Array:
        """What `work` gives for each text, with a warning of any in another language."""
        parts = self.map(lambda reading: (work(reading), reading.languages), as_sequence(texts))
        values, languages = map(np.concatenate, zip(*parts, strict=True))
        if counts := Counter(map(skip_reason, languages[languages != ENGLISH].tolist())):
            warnings.warn(WhytopicWarning(_unjudged_message(counts)), stacklevel=3)
        return np.asarray(values)


def _unjudged_message(counts: Counter[str]) -> str:
    """How many texts have no sentiment, from their number in each language."""
    total = counts.total()
    listed = ", ".join(f"{count:,} {why}" for why, count in counts.most_common())
    return (
        f"{total:,} {'text has' if total == 1 else 'texts have'} no sentiment, since only English "
        f"can be judged: {listed}. Translate them first."
    )


def _sampled(texts: Sequence[str], rows: Sequence[int]) -> list[int]:
    """As many of these rows as a fit uses."""
    size = sum(len(texts[row]) for row in rows)
    count = min(SENTIMENT.max_texts, len(rows), len(rows) * _MOST_CHARACTERS // (size + 1) + 1)
    chosen = np.random.default_rng(0).choice(len(rows), count, replace=False)
    return [rows[index] for index in np.sort(chosen).tolist()]
