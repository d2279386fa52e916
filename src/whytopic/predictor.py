"""`Predictor`: the answers of a weight table. It needs no scikit-learn."""

import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.explanation.explainer import Explainer
from whytopic.io.models import model_contents, read_about
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.results.cells import Cell, read_answers
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.results.known import Given
from whytopic.results.ranks import ranked
from whytopic.scoring.model import DecisionRule, Decisions
from whytopic.scoring.scorer import Scores
from whytopic.storable import Storable
from whytopic.text.corpus import Texts, as_sequence, as_texts
from whytopic.text.passages import Passage, Passages

if TYPE_CHECKING:
    import polars as pl

    from whytopic.opinion.model import SentimentModel
    from whytopic.opinion.question import Question
    from whytopic.results.table import Results

M = TypeVar("M")
P = TypeVar("P", bound="Predictor")


class Predictor(Storable):
    """What a classifier and a topic model share."""

    noun: ClassVar[str]  # what users call its topics
    random_state: int

    @property
    def topic_names(self) -> dict[int, str]:
        """Each topic's name by its id, in order of id."""
        raise NotImplementedError

    @property
    def codebook(self) -> Codebook:
        """The labels or topics that its answers are given in."""
        raise NotImplementedError

    @property
    def explainer(self) -> Explainer:
        """What `explain` uses. It numbers the topics by their positions."""
        raise NotImplementedError

    def results(
        self, X: Texts, *, sentiment: "bool | SentimentModel" = False, about: str | None = None
    ) -> "Results":
        """Give the table of answers, from which every file, count and report is made.

        Args:
            X: The texts, of shape (n_texts,).
            sentiment: Give each mention of a topic, with its span and its sentiment. A
                `SentimentModel` says what the texts answer, or has been fitted.
            about: "complaints" or "praise": give topics to those clauses, not to whole texts.

        Returns:
            Each text's topics and scores, who decided them, and why a text was skipped.

        Examples:
            >>> clf = TopicClassifier(["space", "sport"]).fit(["A rocket", "Moon"], [None, "sport"])
            >>> clf.results(["A rocket", "Moon"]).table.select("name", "decided_by").rows()[1]
            ('sport', 'user')
        """
        from whytopic.results.long_texts import with_parts

        texts = as_texts(X) if self._has_examples else as_sequence(X)
        results = self._predicted(texts).with_answers(self._remembered(texts))
        results = with_parts(results, texts, self.shares)
        if not (sentiment or about):
            return results
        from whytopic.opinion.opinions import asked_for

        return asked_for(sentiment, about).added(self, results, texts)

    def sentiment(
        self, X: Texts, *, question: "Question" = None, model: "SentimentModel | None" = None
    ) -> Array:
        """Score what each English text says about each topic, from -1 to 1.

        Each score comes from the clauses that are nearest to the topic, whether or not the text
        has that topic. `results(X, sentiment=True)` gives only the topics that it has.

        Args:
            X: The texts, of shape (n_texts,).
            question: What they answer, as for `whytopic.sentiment`.
            model: A `SentimentModel` to read them with, such as one that you have fitted.

        Returns:
            Scores, of shape (n_texts, n_topics), in the order of `topic_names`. A text in another
            language gets NaN, with a warning.

        Examples:
            >>> clf = TopicClassifier(["food", "waiting"], multi_label=True)
            >>> clf.sentiment(["Lovely food, but we waited an hour"]).round().tolist()
            [[1.0, -1.0]]
        """
        from whytopic.opinion.model import SentimentModel
        from whytopic.opinion.topics import topic_sentiments

        texts = self.model.scorer.tokenizer.cleaned(as_sequence(X))
        reader = model or SentimentModel()
        reader = reader if question is None else reader.asking(question)
        proba = self._proba
        return reader.gathered(lambda reading: topic_sentiments(reading, proba), texts)

    def result_columns(
        self,
        X: Texts,
        *,
        top: int = 1,
        why: bool = False,
        skip_reasons: bool = False,
        known: Iterable[tuple[int, Cell]] = (),
    ) -> "dict[str, pl.Series]":
        """Give `results` as the columns that the command line adds to a table.

        Args:
            X: The texts, of shape (n_texts,).
            top: For a classifier, add `topic_2`, `score_2` and so on, up to this rank.
            why: For a classifier, add each text's strongest words and its runner-up.
            skip_reasons: Add `skipped`, which says why a text was not read.
            known: Rows that keep a given answer, as (row, name) or (row, names).

        Returns:
            Polars series by name: `topic`, a topic model's `topic_name`, `score`, and `decided_by`
            if the model has examples or `known` has a row.
        """
        from whytopic.results.columns import Columns

        cells, texts = dict(known), as_texts(X) if self._has_examples else as_sequence(X)
        answers = read_answers(list(cells.values()), self.codebook).topics
        given = {row: Given(ids or ()) for row, ids in zip(cells, answers, strict=True)}
        columns = Columns(top, why, bool(given) or self._has_examples, skip_reasons)
        results = self._predicted(texts, columns.ranks)
        results = results.with_answers(self._remembered(texts) | given)
        return columns.of(results, self.model.scorer, texts)

    def decide(self, X: Texts, top: int = 1) -> Decisions:
        """Rank each text's topics and say which apply, in one form for both estimators.

        Args:
            X: The texts, of shape (n_texts,).
            top: The least number of ranks to give, if there are so many topics.

        Returns:
            Topic ids, which `topic_names` names, with their probabilities.

        Examples:
            >>> TopicClassifier(["space", "sport"]).decide(["A late goal", ""]).selected()
            [[1], []]
        """
        if top < 1:
            raise InputError(f"`top` must be at least 1, not {top}.")
        rule, ids = self._rule(), np.array([*self.topic_names, NO_TOPIC])
        topics, proba, counts = zip(*self._map(lambda s: rule.decide(s, top), X), strict=True)
        in_order = ids[_stacked(topics, NO_TOPIC)]
        return Decisions(in_order, _stacked(proba, np.nan), np.concatenate(counts))

    def passages(self, X: Texts) -> list[list[Passage]]:
        """Cut texts at the ends of paragraphs and sentences. A short text is one passage.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            For each text, its passages in order, each with a `start` and an `end`.

        Examples:
            >>> TopicClassifier(["space", "sport"]).passages(["A late goal"])
            [[Passage(start=0, end=11)]]
        """
        return list(map(self.model.scorer.passages, as_texts(X)))

    def shares(self, X: Texts) -> Array:
        """Give the part of each text that is about each topic, by the length of its passages.

        A passage with several labels is divided among them. One with none belongs to no topic,
        so a row may sum to less than 1.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Shares, of shape (n_texts, n_topics), in the order of `topic_names`.

        Examples:
            >>> text = "The striker scored twice. " * 30 + "\\n\\n" + "A rocket is in orbit. " * 12
            >>> TopicClassifier(["space", "sport"]).shares([text]).round(2).tolist()
            [[0.25, 0.75]]
        """
        scorer, rule = self.model.scorer, self._rule()

        def shares(chunk: Sequence[str]) -> Array:
            passages = Passages.of(scorer.tokenizer.cleaned(chunk))
            scores = scorer.scores(passages.texts)
            firsts = np.flatnonzero(np.diff(passages.sources, prepend=-1))
            lengths = (passages.lengths * scores.has_evidence)[:, None]
            parts = np.add.reduceat(lengths * rule.parts(scores, passages.sources), firsts)
            return np.asarray(parts / np.maximum(np.add.reduceat(lengths, firsts), 1))

        texts = as_sequence(X)
        return (
            np.concatenate(scorer.tokenizer.by_chunk(shares, texts))
            if texts
            else np.zeros((0, rule.n_topics))
        )

    def skip_reasons(self, X: Texts) -> list[str | None]:
        """Say why texts are skipped: they get no label or topic, and take no part in a fit.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            For each text, "blank", "non-answer", "no usable word", or a language that the pack
            cannot read, as in "in French"; or None if it is read.

        Examples:
            >>> texts = ["A late goal", "", "No comment", "the"]
            >>> TopicClassifier(["space", "sport"]).skip_reasons(texts)
            [None, 'blank', 'non-answer', 'no usable word']
        """
        return self.model.scorer.tokenizer.skip_reasons(as_texts(X))

    def languages(self, X: Texts) -> list[str | None]:
        """Identify each text's language. A text too short to tell is taken to be in the pack's.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Codes such as "fr"; "und" for an unidentified language, and None for no word at all.

        Examples:
            >>> TopicClassifier(["card", "loan"]).languages(["My card", "Ma carte ne marche pas"])
            ['en', 'fr']
        """
        return self.model.scorer.tokenizer.languages(as_texts(X))

    def _predicted(self, X: Texts, top: int = 1) -> "Results":
        """The table's own answers, with no given one in their place."""
        from whytopic.results.table import Results

        texts = as_sequence(X)
        decisions = self.decide(texts, top)
        rows = np.flatnonzero(decisions.topics[:, 0] == NO_TOPIC).tolist()
        reasons = self.skip_reasons([texts[row] for row in rows]) if rows else []
        return Results.of_decisions(self.codebook, decisions, dict(zip(rows, reasons, strict=True)))

    @property
    def _pack_languages(self) -> tuple[str, ...]:
        return self.model.scorer.tokenizer.lexicon.languages

    @property
    def _has_examples(self) -> bool:
        return False

    def _remembered(self, X: Texts) -> dict[int, Given]:
        """The answers that a fit was given for any of these texts, by row."""
        return {}

    @property
    def _proba(self) -> Callable[[Sequence[str]], Array]:
        """Gives texts by topics, with no warning of those that are skipped. It is quick to call."""
        scorer, rule = self.model.scorer, self._rule()
        return lambda texts: np.concatenate(scorer.map(rule.proba, texts))

    def _rule(self) -> DecisionRule:
        return DecisionRule(self.model.calibrator, len(self.topic_names))

    def _map(self, finish: Callable[[Scores], M], X: Texts) -> list[M]:
        """What `finish` makes of the scores of each chunk of the texts."""
        scorer, texts = self.model.scorer, as_sequence(X)
        chunks = scorer.map(lambda scores: (finish(scores), scores.has_evidence), texts)
        skipped = np.flatnonzero(~np.concatenate([has_evidence for _, has_evidence in chunks]))
        if len(skipped):
            self._texts([texts[row] for row in skipped.tolist()], scorer.tokenizer, fitting=False)
        return [finished for finished, _ in chunks]

    def _method(self, named: Mapping[str, type[M]], verb: str) -> M:
        """The method of this name, or the user's object if it can do `verb`."""
        if hasattr(type(self.method), verb) and not isinstance(self.method, str):
            return self.method  # type: ignore[no-any-return]
        name = str(self.method).lower()
        if name not in named:
            raise InputError(f"There is no method {self.method!r}. Use one of: {', '.join(named)}.")
        return named[name]()

    def _seed(self) -> int:
        seed = 0 if self.random_state is None else self.random_state
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**31:
            raise InputError(f"The seed must be a whole number from 0 to 2**31 - 1, not {seed!r}.")
        return int(seed)


def restored(path: str | os.PathLike[str], kinds: Sequence[type[P]], knowledge: KnowledgeLike) -> P:
    """A saved model, as the one of these classes that is of its kind."""
    if read_about(path).get("kind") == "SentimentModel":
        raise InputError(f"{path} holds sentiment, not topics. Open it with `SentimentModel.load`.")
    with model_contents(path) as (kind, settings, state):
        predictor = {cls._KIND: cls for cls in kinds}[kind]._restored(settings, state)
        checked = predictor.decide(["a check that its parts fit together"])
        ranked(predictor.codebook, checked, 1)
    if knowledge is not None:
        predictor.knowledge = knowledge
    return predictor


def _stacked(blocks: tuple[Array, ...], fill: float) -> Array:
    shape = sum(map(len, blocks)), max(block.shape[1] for block in blocks)
    stacked, start = np.full(shape, fill, blocks[0].dtype), 0
    for block in blocks:
        stacked[start : start + len(block), : block.shape[1]] = block
        start += len(block)
    return stacked
