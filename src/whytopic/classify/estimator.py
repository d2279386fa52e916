"""`TopicClassifier`: zero-shot and few-shot text classification."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from whytopic import notebook
from whytopic.arrays import Array
from whytopic.classify.description import Description, describe
from whytopic.classify.examples import (
    Answer,
    are_indices,
    for_task,
    known_labels,
    learning_sample,
    with_corrections,
)
from whytopic.classify.labels import Label, Labels, as_labels, merged_label
from whytopic.classify.method import ClassificationMethod, Task, residual_topics
from whytopic.classify.semantic.method import Semantic
from whytopic.classify.zeste import ZeSTE
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator, one_text
from whytopic.explanation.explainer import Explainer, falls_short
from whytopic.explanation.explanation import Explanation
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.teacher import EncoderLike, Teacher
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.corrections import fingerprints
from whytopic.scoring.model import DecisionRule, Model
from whytopic.scoring.scorer import Scores
from whytopic.sklearn_bases import ClassifierMixin
from whytopic.text.corpus import Texts, as_list, as_sequence, as_texts, sample_rows
from whytopic.text.tokenizer import Counts

if TYPE_CHECKING:
    import polars as pl

_WHY_WORDS = 5
METHODS: dict[str, type[ClassificationMethod]] = {"semantic": Semantic, "zeste": ZeSTE}


class Ranking(NamedTuple):
    """Each text's answer, then the labels next in line.

    Attributes:
        labels: Names, of shape (n_texts, top). The first column is `predict`'s answer.
        scores: Their probabilities, of the same shape; NaN for an empty rank.
    """

    labels: Array
    scores: Array


class TopicClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Sort texts under label names, with no training data.

    It predicts at once. `fit` on unlabelled texts makes it better on that corpus.

    Args:
        labels: Names, `Label` objects, or a mapping from each name to words or a description.
        method: "semantic", "zeste", or a `Semantic` or `ZeSTE` with settings of its own.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        encoder: A teacher for the fit: a sentence-transformers name or folder, or any object
            with `encode`. The fitted model does not need it.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        allow_other: Give no label to a text about something else. A label named "Other" gets them.
        multi_label: Judge each label on its own; `predict` then gives a list for each text.
        min_score: Give no label where its probability is below this.
        unknown: What `predict` gives in place of a label. scikit-learn's metrics need a string.
        random_state: The seed of a fit.

    Attributes:
        classes_: The label names, sorted, of shape (n_labels,). They need no fit.
        taxonomy_: The `Label` objects of the last fit, in the same order.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"])
        >>> clf.predict(["A spacecraft in orbit", "The striker scored twice"]).tolist()
        ['space', 'sport']
    """

    noun = "label"
    _METHODS: ClassVar = METHODS

    def __init__(
        self,
        labels: Labels,
        *,
        method: str | ClassificationMethod = "semantic",
        knowledge: KnowledgeLike = None,
        encoder: EncoderLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        allow_other: bool = False,
        multi_label: bool = False,
        min_score: float | None = None,
        unknown: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.labels = labels
        self.method = method
        self.knowledge = knowledge
        self.encoder = encoder
        self.ignore = ignore
        self.email = email
        self.allow_other = allow_other
        self.multi_label = multi_label
        self.min_score = min_score
        self.unknown = unknown
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> Array:
        """The label names, sorted; or their indices, after a fit to those."""
        if getattr(self, "encoded_", False):
            return np.arange(len(self.taxonomy))
        return np.array([label.name for label in self.taxonomy], object)

    @property
    def taxonomy(self) -> tuple[Label, ...]:
        """The `Label` objects, in the order of `classes_`. They need no fit."""
        return getattr(self, "taxonomy_", None) or as_labels(self.labels)

    @property
    def model(self) -> Model:
        """The fitted table, or else the one that the labels alone give."""
        fitted: Model | None = getattr(self, "model_", None)
        return fitted or _built(self._method(METHODS, "build"), self._task())

    @property
    def topic_names(self) -> dict[int, str]:
        """Each label's name by its id, which is its index in `classes_`."""
        return {topic: label.name for topic, label in enumerate(self.taxonomy)}

    @property
    def explainer(self) -> Explainer:
        """What `explain` uses. It numbers the labels by their ids."""
        names, trace = [*self.topic_names.values(), None], self._method(METHODS, "trace").trace
        return Explainer(self.model, names, self._knowledge_if_here(), self._term_counts, trace)

    def fit(self, X: Texts, y: Iterable[Answer] | None = None, *, embeddings: Any = None) -> Self:
        """Adapt to a corpus by self-training, and learn from any labels that are known.

        Args:
            X: The texts, of shape (n_texts,).
            y: For each text, its label, a list of labels, `[]` for none of them, or None where it
                is not known. A string may have the form that the command line writes: "a; b" or
                "none". Integers are indices into the sorted names, as scikit-learn's
                meta-estimators pass them, and `predict` then answers with indices too.
            embeddings: A teacher's vectors for the texts, of shape (n_texts, n_dimensions).

        Returns:
            This classifier. It answers the texts that have a label as it was told.

        Raises:
            InputError: There are no texts, a label is not understood, or `y` has an unknown name.

        Examples:
            >>> clf = TopicClassifier(["Tier 2", "sport"])
            >>> clf.fit(["The server crashed", "A late goal"], ["Tier 2", None]).classes_.tolist()
            ['Tier 2', 'sport']
        """
        task, seed = self._task(), self._seed()
        texts = self._texts(X, task.tokenizer)
        if not texts:
            raise InputError("There are no texts to learn from.")
        answers, names = None if y is None else as_list(y, "labels"), [x.name for x in task.labels]
        given = known_labels(answers, names, len(texts), self.unknown)
        self.encoded_ = are_indices(answers, names)
        task = replace(task, teacher=Teacher.of(self.encoder, embeddings, texts))
        by_passage = False if embeddings is not None else task.multi_label or None
        sample, examples = learning_sample(texts, for_task(given, task), seed, by_passage)
        with repeatable_algebra():
            model = self._method(METHODS, "fit").fit(task, sample, examples, seed)
        self.model_ = with_corrections(model, task, texts, given)
        self.taxonomy_ = task.labels
        counted = [texts[row] for row in sample_rows(len(texts), len(sample), seed)]
        self.term_counts_: TopicTermCounts | None = self._count_terms(counted)
        self.examples_ = fingerprints(texts[row] for row in given.rows if texts[row])
        return self

    def is_example(self, X: Texts) -> Array:
        """Tell which texts `fit` was given a label for.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Booleans, of shape (n_texts,).
        """
        texts, examples = as_texts(X), getattr(self, "examples_", ())
        if not len(examples):
            return np.zeros(len(texts), bool)
        return np.isin(fingerprints(texts), examples)

    def predict(self, X: Texts) -> Array:
        """Give each text its label.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Names, of shape (n_texts,), with `unknown` where no label applies. With `multi_label`,
            each item is a list of names, best first.

        Raises:
            InputError: `X` is a single string or holds something else than texts.
        """
        if self.multi_label:
            return self._name_lists(self.decide(X).selected())
        topics = np.concatenate(self._map(self._rule().best, X))
        if getattr(self, "encoded_", False):  # meta-estimators have no place for "no label"
            return np.asarray(np.maximum(topics, 0))
        return self._names(topics)

    def rank(self, X: Texts, top: int = 1) -> Ranking:
        """Give each text's answer and the labels next in line.

        Args:
            X: The texts, of shape (n_texts,).
            top: How many ranks to give.

        Returns:
            `labels` and their probabilities, `scores`, each of shape (n_texts, top).

        Examples:
            >>> TopicClassifier(["space", "sport"]).rank(["A late goal"], 2).labels.tolist()
            [['sport', 'space']]
        """
        decisions = self.decide(X, top)
        is_empty = (decisions.n_selected == 0) & (not self.multi_label)
        ranks = np.minimum(np.arange(top) - is_empty[:, None], decisions.topics.shape[1])
        topics = np.pad(decisions.topics, ((0, 0), (0, 1)), constant_values=-1)
        proba = np.pad(decisions.proba, ((0, 0), (0, 1)), constant_values=np.nan)
        labels = self._names(np.take_along_axis(topics, ranks, axis=1))
        if self.multi_label:
            labels[:, 0] = self._name_lists(decisions.selected())
        return Ranking(labels, np.take_along_axis(proba, ranks, axis=1))

    def predict_proba(self, X: Texts) -> Array:
        """Give the probability of each label.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Probabilities, of shape (n_texts, n_labels), in the order of `classes_`. Rows sum to 1.
            With `allow_other`, the rest is that of something else; with `multi_label`, each
            column stands alone.
        """
        rule = self._rule()

        def proba(scores: Scores) -> Array:
            found = rule.proba(scores)
            if not (self.allow_other or self.multi_label):
                found[~scores.has_evidence] = 1 / rule.n_topics
            return found

        return np.concatenate(self._map(proba, X))

    def decision_function(self, X: Texts) -> Array:
        """Give the raw scores, which explanations take apart.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Scores, of shape (n_texts, n_labels), in the order of `classes_`. With two labels that
            exclude each other, the second one's lead, of shape (n_texts,), as in scikit-learn.
        """
        count = len(self.classes_)
        raw = np.concatenate(self._map(lambda scores: scores.raw[:, :count], X))
        return raw[:, 1] - raw[:, 0] if count == 2 and not self.multi_label else raw

    def score(self, X: Texts, y: Iterable[Any], sample_weight: Array | None = None) -> float:
        """Measure accuracy. No answer is a wrong one.

        Args:
            X: The texts, of shape (n_texts,).
            y: Each text's true label, or several, of which any is right.
            sample_weight: A weight for each text.

        Returns:
            The share of right answers, from 0 to 1.
        """
        predicted, gold = self.predict(X), as_list(y, "labels")
        if len(gold) != len(predicted):
            raise InputError(f"There are {len(predicted):,} texts but {len(gold):,} labels.")
        right = [
            not _as_set(ours).isdisjoint(_as_set(theirs) - {None})
            for ours, theirs in zip(predicted, gold, strict=True)
        ]
        return float(np.average(right, weights=sample_weight))

    def explain(
        self,
        text: str,
        label: str | None = None,
        *,
        against: str | None = None,
        terms: int | None = None,
    ) -> Explanation:
        """Take a text's score apart, into its words and their links to the label.

        Args:
            text: One text.
            label: The label to explain; by default, the text's own.
            against: Another label, to give the words that part the two.
            terms: Trace only so many terms, which is quicker. The others join the baseline.

        Returns:
            The explanation, which prints as sentences.

        Raises:
            InputError: `label` or `against` is not one of the labels, or they are the same.

        Examples:
            >>> TopicClassifier(["space", "sport"]).explain("A spacecraft").evidence[0].term
            'spacecraft'
        """
        text = one_text(text)
        self._texts([text], self.model.scorer.tokenizer, fitting=False)
        ours, theirs = (None if name is None else self._topic(name) for name in (label, against))
        why, _ = self.explainer.explain(text, ours, terms, theirs)
        if label is None and against is None and why.label and (self.min_score or self.multi_label):
            [answer] = self.predict([text])
            if why.label not in _as_set(answer):
                note = " ".join(filter(None, [falls_short(why.label), why.note]))
                why = replace(why, label=None, nearest=why.label, note=note)
        return why

    def strongest_words(self, X: Texts, n: int = 5) -> list[list[str]]:
        """Give the terms that `explain` would put first, for many texts at once.

        Args:
            X: The texts, of shape (n_texts,).
            n: The most terms for a text.

        Returns:
            A list of terms for each text, strongest first.
        """
        return self.model.scorer.strongest(as_sequence(X), n)

    def describe(self, label: str, n: int = 20) -> Description:
        """Say what a label was taken to mean.

        Args:
            label: Its name.
            n: How many of its strongest words to give.

        Returns:
            Its terms, senses and strongest words.

        Examples:
            >>> TopicClassifier(["Sci/Tech", "sports"]).describe("sports").terms
            ['sport']
        """
        topic = self._topic(label)
        return describe(self.taxonomy, topic, self.model, self._knowledge_if_here(), n)

    def rename(self, label: int | str, name: str) -> Self:
        """Give a label another name. It keeps its meaning and its weights.

        Args:
            label: Its name or its id.
            name: The new name.

        Returns:
            This classifier.
        """
        return self._relabel([self._topic(label)], name.strip())

    def merge(self, labels: Iterable[int | str]) -> Self:
        """Make one label of several, under the name of the first. No other text moves.

        Args:
            labels: Their names or ids.

        Returns:
            This classifier, whose `labels` now has the merged label.

        Examples:
            >>> clf = TopicClassifier(["golf", "space", "tennis"]).merge(["golf", "tennis"])
            >>> clf.rename("golf", "sport").predict(["A backhand at Wimbledon"])[0]
            'sport'
        """
        topics = list(dict.fromkeys(map(self._topic, as_list(labels, "labels"))))
        if len(topics) < 2:
            raise InputError("Give at least two different topics to merge.")
        return self._relabel(topics, self.topic_names[topics[0]])

    def to_classifier(self) -> Self:
        """Return a copy of this classifier, as `TopicModel.to_classifier` returns a new one."""
        return copy(self)

    def result_columns(
        self,
        X: Texts,
        *,
        top: int = 1,
        why: bool = False,
        known: Iterable[tuple[int, str | list[str]]] = (),
    ) -> "dict[str, pl.Series]":
        """Give the columns that the command line adds to a table.

        Args:
            X: The texts, of shape (n_texts,).
            top: Add `topic_2`, `score_2` and so on, up to this rank.
            why: Add each text's strongest words and its runner-up.
            known: Rows that keep a given label, as (row, name) or (row, names).

        Returns:
            Polars series by name, starting with `topic` and `score`.
        """
        import polars as pl

        texts = as_sequence(X)
        labels, scores = self.rank(texts, max(top, 2) if why else top)
        if self.multi_label:
            labels[:, 0] = ["; ".join(names) or None for names in labels[:, 0]]
        predicted = labels[:, 0].copy()
        for row, given in known:
            answer: str | None = given if isinstance(given, str) else "; ".join(given)
            if answer in ("", "none") and answer not in self.topic_names.values():
                answer = None
            overruled = labels[row] == answer  # the model's own choice takes that rank
            labels[row, overruled], scores[row, overruled] = labels[row, 0], scores[row, 0]
            labels[row, 0], scores[row, 0] = answer, 1

        def at_rank(rank: int, label: str, score: str) -> dict[str, pl.Series]:
            return {
                label: pl.Series(labels[:, rank].tolist(), dtype=pl.String),
                score: pl.Series(np.round(scores[:, rank], 4), nan_to_null=True),
            }

        columns = at_rank(0, "topic", "score")
        if why:
            rows = zip(
                self.strongest_words(texts, _WHY_WORDS), predicted == labels[:, 0], strict=True
            )
            reasons = [(", ".join(words) or None) if own else "your answer" for words, own in rows]
            columns["why"] = pl.Series(reasons, dtype=pl.String)
            columns |= at_rank(1, "runner_up", "runner_up_score")
        for rank in range(1, top):
            columns |= at_rank(rank, f"topic_{rank + 1}", f"score_{rank + 1}")
        return columns

    def _repr_html_(self) -> str:
        return notebook.classifier_html(self)

    def _relabel(self, topics: list[int], name: str) -> Self:
        old = self.taxonomy
        names = [name if topic in topics else label.name for topic, label in enumerate(old)]
        new_name = {label.name: new for label, new in zip(old, names, strict=True)}
        labels = [label for topic, label in enumerate(old) if topic not in topics]
        labels.append(merged_label([old[topic] for topic in topics], name))
        new = as_labels([replace(x, parent=x.parent and new_name[x.parent]) for x in labels])
        order = [label.name for label in new]
        numbers = [*map(order.index, names), len(new)]  # `allow_other` adds a topic
        self.model_ = self.model.renumbered(
            np.array(numbers[: self.model.scorer.table.topic_count])
        )
        self.term_counts_ = self._term_counts and self._term_counts.renumbered(np.array(numbers))
        self.labels, self.taxonomy_ = list(new), new
        return self

    @property
    def _term_counts(self) -> TopicTermCounts | None:
        return getattr(self, "term_counts_", None)

    def _count_terms(self, texts: list[str]) -> TopicTermCounts:
        """How many of each label's texts have each term, which explanations quote."""
        scorer, rule = self.model.scorer, self._rule()
        chunks = scorer.map(lambda scores: (scores.tf, rule.decide(scores, 1).selected()), texts)
        counts = Counts.stacked([tf for tf, _ in chunks]).to_sparse(len(scorer.table))
        if counts.shape[0] != len(texts):  # they were scored by passage
            counts = scorer.tokenizer.matrix(texts)
        selected = [topics for _, chunk in chunks for topics in chunk]
        return TopicTermCounts.overlapping(counts, selected, rule.n_topics)

    def _topic(self, label: int | str) -> int:
        names = self.topic_names
        for topic, name in names.items():
            if label == (name if isinstance(label, str) else topic):
                return topic
        raise InputError(
            f"{label!r} is not one of the labels: {', '.join([*names.values()][:20])}."
        )

    def _names(self, topics: Array) -> Array:
        return np.asarray(np.array([*self.topic_names.values(), self.unknown], object)[topics])

    def _name_lists(self, selected: list[list[int]]) -> Array:
        names = list(self.topic_names.values())
        return np.fromiter(
            ([names[t] for t in topics] for topics in selected), object, len(selected)
        )

    def _task(self) -> Task:
        knowledge = Knowledge.load(self.knowledge)
        modes = self.email, self.allow_other, self.multi_label
        return Task(as_labels(self.labels), knowledge, self._ignored(), *modes)

    def _rule(self) -> DecisionRule:
        if not 0 <= (self.min_score or 0) <= 1:
            raise InputError(f"min_score is a probability, from 0 to 1, not {self.min_score}.")
        labels = self.taxonomy
        catch_all = next(iter(residual_topics(labels)), -1)
        modes = self.multi_label, self.min_score
        return DecisionRule(self.model.calibrator, len(labels), catch_all, *modes)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self.taxonomy)}

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        examples = getattr(self, "examples_", ())
        return {
            "taxonomy_": self.taxonomy,
            "examples_": examples,
            "term_counts_": self._term_counts,
        }


@lru_cache(maxsize=8)
def _built(method: ClassificationMethod, task: Task) -> Model:
    """Models that need no fit are kept here, so that predicting never changes an estimator."""
    with repeatable_algebra():
        return method.build(task)


def _as_set(labels: Any) -> set[Any]:
    return set(labels) if isinstance(labels, list | tuple | set | np.ndarray) else {labels}
