"""`Classifier`: fit and explain. `TopicClassifier` adds scikit-learn's interface to it.

The command line uses this class, since importing scikit-learn takes longer than classifying
100,000 texts.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.corrections import with_corrections
from whytopic.classify.description import Description, describe
from whytopic.classify.editing import relabelled
from whytopic.classify.encoding import Encoding, encoded
from whytopic.classify.examples import as_examples, for_task, learning_sample
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.classify.method import ClassificationMethod, Task, residual_topics
from whytopic.classify.semantic.method import Semantic
from whytopic.classify.zeste import ZeSTE
from whytopic.errors import InputError
from whytopic.explanation.explainer import Explainer, falls_short
from whytopic.explanation.explanation import Explanation
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sampling import drawn_texts
from whytopic.learning.teacher import EncoderLike, Teacher
from whytopic.parallel import repeatable_algebra
from whytopic.predictor import Predictor
from whytopic.reader import one_text
from whytopic.results.cells import Answers, Cell, read_answers
from whytopic.results.codebook import Codebook
from whytopic.results.known import Given
from whytopic.scoring.corrections import fingerprints
from whytopic.scoring.decomposition import strongest_terms
from whytopic.scoring.model import DecisionRule, Model
from whytopic.text.corpus import Texts, as_list, as_sequence, as_texts
from whytopic.text.tokenizer import Counts

METHODS: dict[str, type[ClassificationMethod]] = {"semantic": Semantic, "zeste": ZeSTE}


class Classifier(Predictor):
    """It takes the parameters of `TopicClassifier`."""

    noun = "label"
    _KIND: ClassVar = "TopicClassifier"
    encoding_: Encoding | None = None
    term_counts_: TopicTermCounts | None = None
    _edits: tuple[tuple[Label, ...], tuple[Label, ...]] | None = None  # `labels`, and as edited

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
    def codebook(self) -> Codebook:
        """The labels that its answers are given in."""
        codebook = self._codebook_of(self.taxonomy)
        return replace(codebook, codes=self.encoding_.codes) if self.encoding_ else codebook

    @property
    def explainer(self) -> Explainer:
        """What `explain` uses. It numbers the labels by their ids."""
        names, trace = [*self.topic_names.values(), None], self._method(METHODS, "trace").trace
        return Explainer(self.model, names, self._knowledge_if_here(), self.term_counts_, trace)

    @property
    def estimated_accuracy_(self) -> float | None:
        """The share of its labels that the fit expects to be right, on the texts with no answer."""
        if not hasattr(self, "model_"):
            raise AttributeError("estimated_accuracy_ needs a fit.")
        return self.model_.accuracy

    def fit(self, X: Texts, y: Iterable[Cell] | None = None, *, embeddings: Any = None) -> Self:
        """Adapt to a corpus by self-training, and learn from any labels that are known.

        Args:
            X: The texts, of shape (n_texts,).
            y: For each text, its label, a list of labels, `[]` for none of them, or None or -1
                where it is not known. A string may be as the command line writes it: "a; b" or
                "none". Integers, and the unnamed columns of a matrix of 0 and 1, follow
                `classes_`, and `predict` then answers in that form. Copies of one text get their
                commonest answer.
            embeddings: A teacher's vectors for the texts, of shape (n_texts, n_dimensions).

        Returns:
            This classifier. It answers the texts that have a label as it was told.

        Raises:
            InputError: There are no texts, a label is not understood, `y` has an unknown name, or
                it has numbers while `labels` is not sorted.

        Examples:
            >>> clf = TopicClassifier(["Tier 2", "sport"])
            >>> clf.fit(["The server crashed", "A late goal"], ["Tier 2", None]).classes_.tolist()
            ['Tier 2', 'sport']
        """
        task, seed, method = self._task(), self._seed(), self._method(METHODS, "fit")
        texts, codebook = self._texts(X, task.tokenizer), self._codebook_of(task.labels)
        if not texts:
            raise InputError("There are no texts to learn from.")
        answers, encoding = encoded(
            Answers([]) if y is None else read_answers(y, codebook, len(texts)),
            texts,
            codebook,
            lambda some: _built(method, task).scorer.best(some),
        )
        given = as_examples(texts, answers.topics, codebook)
        taught = replace(task, teacher=Teacher.of(self.encoder, embeddings, texts))
        by_passage = False if embeddings is not None else task.multi_label or None
        sample, examples = learning_sample(texts, for_task(given, task), seed, by_passage)
        with repeatable_algebra():
            model = method.fit(taught, sample, examples, seed)
        self.model_ = with_corrections(model, task, texts, given)
        self.taxonomy_, self.encoding_ = task.labels, encoding
        self.term_counts_ = self._count_terms(drawn_texts(texts, len(sample), seed))
        self.examples_ = np.sort(fingerprints(texts[row] for row in given.rows))
        return self

    def is_example(self, X: Texts) -> Array:
        """Tell which texts `fit` was given a label for.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Booleans, of shape (n_texts,).
        """
        texts = as_texts(X)
        if not self._has_examples:
            return np.zeros(len(texts), bool)
        return np.isin(fingerprints(texts), self.examples_)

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
        why, topic = self.explainer.explain(text, ours, terms, theirs)
        is_own = label is None and against is None and (self.min_score or self.multi_label)
        if is_own and why.label and topic not in self.decide([text]).selected()[0]:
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
        return strongest_terms(self.model.scorer, as_sequence(X), n)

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
            This classifier, whose `taxonomy` now has the merged label.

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

    @property
    def _has_examples(self) -> bool:
        return len(getattr(self, "examples_", ())) > 0

    def _remembered(self, X: Texts) -> dict[int, Given]:
        if not self._has_examples:
            return {}
        texts, rule = as_texts(X), replace(self._rule(), min_score=None)
        rows = np.flatnonzero(self.is_example(texts)).tolist()
        # The table holds their answers: the fit has corrected any that it got wrong.
        chunks = self.model.scorer.map(lambda x: rule.decide(x, 1), [texts[row] for row in rows])
        answers = (Given(tuple(ids)) for chunk in chunks for ids in chunk.selected())
        return dict(zip(rows, answers, strict=True))

    def _relabel(self, ids: list[int], name: str) -> Self:
        labels, new_ids = relabelled(self.taxonomy, ids, name)
        numbers = np.array([*new_ids, len(labels)])  # `allow_other` adds a topic
        self.model_ = self.model.renumbered(numbers[: self.model.scorer.table.topic_count])
        self.term_counts_ = self.term_counts_ and self.term_counts_.renumbered(numbers)
        self.encoding_ = self.encoding_ and self.encoding_.renumbered(new_ids)
        self.taxonomy_, self._edits = labels, (as_labels(self.labels), labels)
        return self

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

    def _codebook_of(self, labels: tuple[Label, ...]) -> Codebook:
        given = list(self.labels) if isinstance(self.labels, Mapping) else self.labels
        typed = [x.name if isinstance(x, Label) else x for x in as_list(given, "labels")]
        return Codebook(
            {id_: label.name for id_, label in enumerate(labels)},
            multi_label=self.multi_label,
            labels=labels,
            placeholder=self.unknown,
            is_reordered=typed != sorted(typed) and not isinstance(given, set | frozenset),
        )

    def _task(self) -> Task:
        """Renames and merges outlast a new fit, until `labels` itself changes."""
        labels = as_labels(self.labels)
        if self._edits and self._edits[0] == labels:
            labels = self._edits[1]
        modes = self.email, self.allow_other, self.multi_label
        return Task(labels, Knowledge.load(self.knowledge), self._ignored(), *modes)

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
        return {
            "taxonomy_": self.taxonomy,
            "examples_": getattr(self, "examples_", ()),
            "term_counts_": self.term_counts_,
        } | ({"encoding_": self.encoding_} if self.encoding_ else {})


@lru_cache(maxsize=8)
def _built(method: ClassificationMethod, task: Task) -> Model:
    """Models that need no fit are kept here, so that predicting never changes an estimator."""
    with repeatable_algebra():
        return method.build(task)
