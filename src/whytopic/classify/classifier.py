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
from whytopic.classify.corrections import Memory
from whytopic.classify.decider import Decider
from whytopic.classify.description import Description, describe
from whytopic.classify.editing import merged_counts, relabelled, with_labels
from whytopic.classify.encoding import Encoding, encoded
from whytopic.classify.examples import examples_of, for_task, learning_sample, settled
from whytopic.classify.interview import Interview
from whytopic.classify.labellers import Asked, Labeller
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.classify.method import ClassificationMethod, Earlier, Task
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
from whytopic.reader import one_text
from whytopic.results.cells import Answers, Cell, Ids, read_answers
from whytopic.results.codebook import Codebook
from whytopic.results.known import USER
from whytopic.scoring.corrections import fingerprints
from whytopic.scoring.decomposition import strongest_terms
from whytopic.scoring.model import Model, score_sums
from whytopic.scoring.scales import Length
from whytopic.text.corpus import Texts, as_list, as_sequence
from whytopic.text.tokenizer import Counts

METHODS: dict[str, type[ClassificationMethod]] = {"semantic": Semantic, "zeste": ZeSTE}
_OPTIONAL = "encoding_", "pins_", "hearsay_", "routing_"


class Classifier(Decider):
    """It takes the parameters of `TopicClassifier`."""

    noun = "label"
    _KIND: ClassVar = "TopicClassifier"
    encoding_: Encoding | None = None
    term_counts_: TopicTermCounts | None = None
    score_sums_: Array | None = None
    asked_: Asked | None = None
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

    def fit(
        self,
        X: Texts,
        y: Iterable[Cell] | None = None,
        *,
        embeddings: Any = None,
        labeller: Labeller | None = None,
        budget: int = 200,
    ) -> Self:
        """Adapt to a corpus by self-training, and learn from any labels that are known.

        Args:
            X: The texts, of shape (n_texts,).
            y: For each text, its label, a list of labels, `[]` for none of them, or None or -1
                where it is not known. A string may be as the command line writes it: "a; b" or
                "none". Integers, and the unnamed columns of a matrix of 0 and 1, follow
                `classes_`, and `predict` then answers in that form. Copies of one text get their
                commonest answer.
            embeddings: A teacher's vectors for the texts, of shape (n_texts, n_dimensions).
            labeller: Called in rounds as `labeller(texts, labels)`, with the texts that would teach
                most. It gives an answer for each, as in `y`. If it has `fallible = True`, as a
                `LanguageModel` does, its answers may be overruled, and are marked with its `name`.
            budget: The most texts that the labeller is asked about.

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
        return self._learn(self._task(), X, y, embeddings, labeller, budget)

    def partial_fit(
        self,
        X: Texts,
        y: Iterable[Cell] | None = None,
        *,
        labels: Labels = (),
        embeddings: Any = None,
        labeller: Labeller | None = None,
        budget: int = 200,
    ) -> Self:
        """Go on learning from new examples and new labels, without the earlier texts.

        Earlier examples keep their answers unless `y` answers them anew. With no fit, it is `fit`.

        Args:
            X: The new texts, of shape (n_texts,).
            y: Their known labels, as for `fit`.
            labels: Labels to add. One that it has already takes any description that is given.
            embeddings: As for `fit`.
            labeller: As for `fit`.
            budget: As for `fit`.

        Returns:
            This classifier, whose `taxonomy` now has the new labels.

        Raises:
            InputError: As for `fit`, or the model's method or pack is not the one that it needs.

        Examples:
            >>> clf = TopicClassifier(["space", "sport"]).fit(["A rocket", "A late goal"])
            >>> clf.partial_fit(["The senate voted"], labels=["politics"]).predict(["Election"])[0]
            'politics'
        """
        task = self._task()
        if self.term_counts_ or (hasattr(self, "model_") and self.model_.learned):
            task = replace(task, labels=self.taxonomy, earlier=self._earlier())
        self._learn(with_labels(task, labels), X, y, embeddings, labeller, budget)
        self._edits = as_labels(self.labels), self.taxonomy_
        return self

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
        is_own = label is None and against is None and (self._rule().min_score or self.multi_label)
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
        return strongest_terms(self.model.scorer, as_sequence(X), n).lists()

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

    def _learn(
        self,
        task: Task,
        X: Texts,
        y: Iterable[Cell] | None,
        embeddings: Any = None,
        labeller: Labeller | None = None,
        budget: int = 0,
    ) -> Self:
        seed, method = self._seed(), self._method(METHODS, "fit")
        texts, codebook = self._texts(X, task.tokenizer), self._codebook_of(task.labels)
        if not texts:
            raise InputError("There are no texts to learn from.")
        answers, encoding = encoded(
            Answers([]) if y is None else read_answers(y, codebook, len(texts)),
            texts,
            codebook,
            lambda some: _built(method, replace(task, earlier=None)).scorer.best(some),
        )
        sure, heard = settled(texts, answers.topics, codebook), dict[int, Ids]()
        memory = self._memory if task.earlier else Memory()
        if task.earlier:
            sure = self._recalled(texts, task.earlier) | sure
        taught = replace(task, teacher=Teacher.of(self.encoder, embeddings, texts))
        self.asked_ = asked = None if labeller is None else Asked.of(labeller, budget)
        if labeller is not None and asked:
            interview = Interview(task, texts, seed, sure)
            told = asked.run(labeller, budget, interview, texts, sure, codebook)
            sure, heard = (sure | told, {}) if asked.by == USER else (sure, told)
        examples = for_task(examples_of(heard | sure, len(codebook)), task)
        by_passage = False if embeddings is not None else task.multi_label or None
        sample, examples = learning_sample(texts, examples, seed, by_passage)
        with repeatable_algebra():
            model = method.fit(taught, sample, examples, seed)
        given = examples_of(sure, len(codebook))
        self.model_, self._memory = memory.taught(model, task, texts, given)
        self.taxonomy_, self.encoding_, self.routing_ = task.labels, encoding, None
        if asked and heard:
            self._credit(asked.by, {texts[row]: ids for row, ids in heard.items()})
        self._count(drawn_texts(texts, len(sample), seed), task)
        return self

    def _earlier(self) -> Earlier:
        if not self._can_go_on:
            raise InputError(
                "Only a model of the default method can go on learning. Fit this one anew."
            )
        self._own_knowledge()
        topics = np.arange(self.model.scorer.table.topic_count)
        learned = len(self.examples_) + sum(map(len, self.hearsay_.values()))
        return Earlier(self.model, topics, self.term_counts_, learned)

    @property
    def _can_go_on(self) -> bool:
        is_default = isinstance(self._method(METHODS, "fit"), Semantic)
        return is_default and isinstance(self.model.scorer.table.scale, Length)

    def _task_for(self, texts: list[str]) -> Task:
        """It goes on from this model if that knows more than its labels and these texts say."""
        task = replace(self._task(), labels=self.taxonomy)
        if not (self.model.learned and self._can_go_on):
            return task
        is_all_here = np.isin(self.examples_, fingerprints(texts)).all()
        is_from_names = self.model.accuracy is not None
        return task if is_all_here and is_from_names else replace(task, earlier=self._earlier())

    def _relabel(self, ids: list[int], name: str) -> Self:
        labels, new_ids = relabelled(self.taxonomy, ids, name)
        numbers = np.array([*new_ids, len(labels)])  # `allow_other` adds a topic
        self.model_ = self.model.renumbered(numbers[: self.model.scorer.table.topic_count])
        self.term_counts_ = self.term_counts_ and self.term_counts_.renumbered(numbers)
        if self.score_sums_ is not None:
            self.score_sums_ = np.eye(len(labels))[new_ids].T @ self.score_sums_
        self.encoding_ = self.encoding_ and self.encoding_.renumbered(new_ids)
        self.taxonomy_, self._edits = labels, (as_labels(self.labels), labels)
        return self

    def _count(self, texts: list[str], task: Task) -> None:
        """Note each label's terms, which explanations quote, and its scores, for `watch`."""
        scorer, rule = self.model.scorer, self._unrouted_rule
        chunks = scorer.map(lambda scores: (scores.tf, rule.decide(scores, 1)), texts)
        counts = Counts.stacked([tf for tf, _ in chunks]).to_sparse(len(scorer.table))
        if counts.shape[0] != len(texts):  # they were scored by passage
            counts = scorer.tokenizer.matrix(texts)
        selected = [topics for _, chunk in chunks for topics in chunk.selected()]
        self.term_counts_ = TopicTermCounts.overlapping(counts, selected, rule.n_topics)
        if (earlier := task.earlier) and earlier.term_counts:
            self.term_counts_ = merged_counts(earlier, self.term_counts_)
        is_own = ~self.is_example(texts)  # an example's score says nothing of other texts'
        self.score_sums_ = score_sums([chunk for _, chunk in chunks], is_own, rule.n_topics)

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

    @property
    def _shown_words(self) -> list[str]:
        return [words for label in self.taxonomy for words in label.wording]

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self.taxonomy)}

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        return {
            "taxonomy_": self.taxonomy,
            "examples_": self.examples_,
            "term_counts_": self.term_counts_,
            "score_sums_": self.score_sums_,
        } | {name: value for name in _OPTIONAL if (value := getattr(self, name))}


@lru_cache(maxsize=8)
def _built(method: ClassificationMethod, task: Task) -> Model:
    """Models that need no fit are kept here, so that predicting never changes an estimator."""
    with repeatable_algebra():
        return method.build(task)
