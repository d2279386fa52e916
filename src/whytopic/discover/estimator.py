"""`TopicModel`: topic discovery."""

import numbers
import warnings
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from sklearn.base import ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from whytopic import notebook
from whytopic.arrays import Array
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.discover import editing
from whytopic.discover.clustering.method import Neighbourly
from whytopic.discover.cstm.method import CSTM
from whytopic.discover.method import DiscoveryMethod, DiscoveryTask, IncrementalMethod
from whytopic.discover.topic import Level, Namer, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError, WhytopicWarning
from whytopic.estimator import UNUSABLE, TableEstimator, one_text
from whytopic.explanation.explainer import Explainer
from whytopic.explanation.explanation import Explanation
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sampling import fit_sample
from whytopic.learning.teacher import EncoderLike, Teacher
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import Model
from whytopic.text.corpus import Texts, as_list, as_texts

if TYPE_CHECKING:
    import polars as pl

METHODS: dict[str, type[DiscoveryMethod]] = {"neighbourly": Neighbourly, "cstm": CSTM}


class Assignment(NamedTuple):
    """Each text's topic.

    Attributes:
        topics: Ids, of shape (n_texts,); -1 where a text has no usable word.
        scores: Their probabilities, of the same shape; NaN with the id -1.
    """

    topics: Array
    scores: Array


class TopicModel(ClusterMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Find and name the topics of a corpus. `whytopic.analysis` has more ways to look at them.

    Methods take a topic by its id or its name.

    Args:
        n_topics: How many topics to find, `labels` among them, or "auto".
        labels: Topics that are known beforehand, as for `TopicClassifier`. The rest are discovered.
        method: "neighbourly", "cstm", or a `Neighbourly` or `CSTM` with settings of its own.
        clusterer: Any scikit-learn clusterer, to group the texts in place of the method's own.
        namer: A function from a topic's words and examples to its name, such as a language model.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        encoder: A teacher for the fit: a sentence-transformers name or folder, or any object
            with `encode`. The fitted model does not need it.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        random_state: The seed of a fit.

    Attributes:
        topics_: The topics, in order of id.
        labels_: The topic id of each text last learned from; -1 where it has no usable word.
        levels_: With "auto", the numbers of topics that suit the corpus, from broad to fine.

    Examples:
        >>> model = TopicModel(5).fit(texts)
        >>> len(model.topics_), model.labels_.shape
        (5, (60,))
    """

    noun = "topic"
    _METHODS: ClassVar = METHODS
    _STORED_KEYS: ClassVar = {"term_counts_": "tally_"}

    def __init__(
        self,
        n_topics: int | Literal["auto"] = "auto",
        *,
        labels: Labels | None = None,
        method: str | DiscoveryMethod = "neighbourly",
        clusterer: Any = None,
        namer: Namer | None = None,
        knowledge: KnowledgeLike = None,
        encoder: EncoderLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        random_state: int = 0,
    ) -> None:
        self.n_topics = n_topics
        self.labels = labels
        self.method = method
        self.clusterer = clusterer
        self.namer = namer
        self.knowledge = knowledge
        self.encoder = encoder
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    @property
    def model(self) -> Model:
        """The fitted table."""
        check_is_fitted(self)
        return self.model_

    @property
    def findings(self) -> TopicSet:
        """The table, the topics and their term counts, for edits and analyses."""
        return TopicSet(self.model, self.topics_, self.term_counts_, self.next_id_)

    @property
    def topic_names(self) -> dict[int, str]:
        """Each topic's name by its id, in order of id."""
        return {topic.id: topic.name for topic in self.findings.topics}

    @property
    def explainer(self) -> Explainer:
        """What `explain` uses. It numbers the topics by their places in `topics_`."""
        names = list(self.topic_names.values())
        return Explainer(self.model, names, self._knowledge_if_here(), self.term_counts_)

    def fit(self, X: Texts, y: object = None, *, embeddings: Any = None) -> Self:
        """Find and name the topics of a corpus.

        Args:
            X: The texts, of shape (n_texts,).
            y: Not used.
            embeddings: A teacher's vectors for the texts, of shape (n_texts, n_dimensions).

        Returns:
            This model.

        Raises:
            InputError: No text has a usable word, or the settings contradict each other.
        """
        task = self._task(Knowledge.load(self.knowledge))
        texts = self._texts(X, task.tokenizer)
        task = task._replace(teacher=Teacher.of(self.encoder, embeddings, texts))
        # CSTM, as published, and vectors made elsewhere are for whole texts.
        is_whole = embeddings is not None or not isinstance(
            self._method(METHODS, "find"), Neighbourly
        )
        sample = fit_sample(texts, task.seed, by_passage=False if is_whole else None)
        self.levels_ = sorted(self._find(texts, sample, task), key=lambda level: level.n_topics)
        if len(self.topics_) < (task.n_topics or 0):
            _warn(f"The texts allow only {len(self.topics_)} of the {task.n_topics} topics wanted.")
        if unusable := np.count_nonzero(self.labels_ < 0):
            _warn(f"{unusable:,} of {len(texts):,} texts {UNUSABLE}, and get the id -1.")
        return self

    def partial_fit(self, X: Texts, y: object = None) -> Self:
        """Learn from more texts. Topics keep their ids and names, and their sizes grow.

        A new subject becomes a new topic, unless there are `n_topics` already.

        Args:
            X: The next batch of texts, of shape (n_texts,).
            y: Not used.

        Returns:
            This model, whose `labels_` are those of the batch.

        Raises:
            InputError: The method cannot learn more, or the model's pack is not installed.
        """
        if not hasattr(self, "model_"):
            return self.fit(X)
        method, task = self._incremental(self._wanted())
        texts = self._texts(X, task.tokenizer, fitting=False)
        with repeatable_algebra():
            return self._keep(*editing.update(self.findings, texts, method, task), texts)

    def predict(self, X: Texts) -> Array:
        """Give each text its topic.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Topic ids, of shape (n_texts,); -1 where a text has no usable word.

        Raises:
            NotFittedError: The model has not been fitted.
        """
        return np.asarray(self.findings.ids[np.concatenate(self._map(self._rule().best, X))])

    def assign(self, X: Texts) -> Assignment:
        """Give each text its topic, with the probability of it.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            `topics` and `scores`, each of shape (n_texts,).
        """
        decisions = self.decide(X)
        return Assignment(decisions.topics[:, 0], decisions.proba[:, 0])

    def transform(self, X: Texts) -> Array:
        """Give each text's mix of topics.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            Probabilities, of shape (n_texts, n_topics), in the order of `topics_`; zeros where a
            text has no usable word.
        """
        return np.concatenate(self._map(self._rule().proba, X))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Name the columns of `transform`.

        Args:
            input_features: Not used.

        Returns:
            The topics' names, of shape (n_topics,).
        """
        return np.array(list(self.topic_names.values()), object)

    def explain(
        self,
        text: str,
        topic: int | str | None = None,
        *,
        against: int | str | None = None,
        terms: int | None = None,
    ) -> Explanation:
        """Take a text's score apart, into its words and their links to the topic.

        Args:
            text: One text.
            topic: The id or name of the topic to explain; by default, the text's own.
            against: Another topic, to give the words that part the two.
            terms: Trace only so many terms, which is quicker. The others join the baseline.

        Returns:
            The explanation, which prints as sentences.

        Examples:
            >>> TopicModel(5).fit(texts).explain("The goalkeeper").evidence[0].term
            'goalkeeper'
        """
        topic_set = self.findings
        ours, theirs = (None if x is None else topic_set.index(x) for x in (topic, against))
        why, index = self.explainer.explain(one_text(text), ours, terms, theirs)
        return why if index is None else replace(why, topic=topic_set.topics[index].id)

    def topic(self, topic: int | str) -> Topic:
        """Look up a topic.

        Args:
            topic: Its id or name.

        Returns:
            The item of `topics_`.

        Raises:
            InputError: There is no such topic.
        """
        return self.findings.topics[self.findings.index(topic)]

    def rename(self, topic: int | str, name: str) -> Self:
        """Give a topic a name that outlasts every edit.

        Args:
            topic: Its id or name.
            name: The new name.

        Returns:
            This model.

        Raises:
            InputError: Another topic has that name.
        """
        index, knowledge = self.findings.index(topic), self._knowledge_if_here()
        return self._keep(editing.rename(self.findings, index, name, knowledge))

    def merge(self, topics: Iterable[int | str]) -> Self:
        """Make one topic of several, under the id of the first. No other text moves.

        Args:
            topics: The ids or names of two or more topics.

        Returns:
            This model.

        Examples:
            >>> list(TopicModel(5).fit(texts).merge([1, 3]).topic_names)
            [0, 1, 2, 4]
        """
        indices = list(dict.fromkeys(map(self.findings.index, as_list(topics, "topics"))))
        if len(indices) < 2:
            raise InputError("Give at least two different topics to merge.")
        return self._merge([indices])

    def reduce(self, n_topics: int) -> Self:
        """Merge the most alike topics, by Ward's method.

        Args:
            n_topics: How many topics to leave.

        Returns:
            This model.
        """
        count = _count(n_topics, "The number of topics")
        return self._merge(editing.closest_groups(self.findings, count, self.own_knowledge()))

    def split(self, topic: int | str, n: int = 2, texts: Texts | None = None) -> Self:
        """Cluster a topic's texts into several topics. The largest keeps the id.

        Args:
            topic: Its id or name.
            n: How many parts to make.
            texts: The corpus; by default, the texts last learned from. A loaded model needs them.

        Returns:
            This model.

        Raises:
            InputError: The topic has too few different texts, or the method cannot split.
        """
        corpus, index = self.own_texts(texts), self.findings.index(topic)
        if _count(n, "The number of parts") < 2:
            raise InputError("Split a topic into at least 2 parts.")
        method, task = self._incremental(n)
        with repeatable_algebra():
            return self._keep(*editing.split(self.findings, index, corpus, method, task), corpus)

    def broader(self, texts: Texts | None = None) -> Self:
        """Give the topics at the next level of `levels_` with fewer of them.

        It reuses the fit's reading and embedding of the texts.

        Args:
            texts: The corpus, for a loaded model, which has to read it again.

        Returns:
            A new model, with ids and names of its own. This one is unchanged.

        Raises:
            InputError: There is no broader level, or the number of topics was not left open.
        """
        return self._at_next_level(-1, texts)

    def finer(self, texts: Texts | None = None) -> Self:
        """Give the topics at the next level of `levels_` with more of them, as `broader` does.

        Args:
            texts: The corpus, for a loaded model, which has to read it again.

        Returns:
            A new model. This one is unchanged.

        Raises:
            InputError: There is no finer level, or the number of topics was not left open.

        Examples:
            >>> model = TopicModel().fit(texts)
            >>> len(model.finer().topics_) > len(model.topics_)
            True
        """
        return self._at_next_level(1, texts)

    def recount(self, sizes: Mapping[int, int], texts: Texts = ()) -> Self:
        """Set the topics' sizes, after a fit on a sample of a corpus that was assigned in batches.

        Args:
            sizes: How many texts each topic id has.
            texts: Some of those texts, which give examples to topics that have none.

        Returns:
            This model.
        """
        sample = as_texts(texts)
        topics = self.findings.with_texts(sample, sample)[0].topics
        self.topics_ = [replace(topic, size=sizes.get(topic.id, 0)) for topic in topics]
        return self

    def to_classifier(self) -> TopicClassifier:
        """Turn the topics into labels, each described by its top words.

        Returns:
            A fitted classifier with the same weights. Edit its `labels`, then `fit` it again.
        """
        given = {label.name: replace(label, parent=None) for label in self._labels()}
        labels = [
            given.get(t.name) or Label(t.name, (t.name, *t.words)) for t in self.findings.topics
        ]
        taxonomy, shared = as_labels(labels), ("knowledge", "ignore", "email", "random_state")
        classifier = TopicClassifier(list(taxonomy), **{key: getattr(self, key) for key in shared})
        numbers = np.array([taxonomy.index(label) for label in labels])
        classifier.model_ = self.model.renumbered(numbers)
        classifier.term_counts_ = replace(self.term_counts_, phrases=None).renumbered(numbers)
        classifier.taxonomy_ = taxonomy
        return classifier

    def result_columns(
        self, X: Texts, *, top: int = 1, why: bool = False, known: Iterable[tuple[int, str]] = ()
    ) -> "dict[str, pl.Series]":
        """Give the columns that the command line adds to a table.

        Args:
            X: The texts, of shape (n_texts,).
            top: Must be 1; a classifier has more.
            why: Must be false, likewise.
            known: Rows that keep a given topic, as (row, name).

        Returns:
            Polars series by name: `topic`, `topic_name` and `score`.
        """
        import polars as pl

        if why or top != 1:
            raise InputError(
                "`top` and `why` need a classifier. Use the model's `to_classifier()`."
            )
        ids, scores = self.assign(X)
        for row, name in known:
            ids[row], scores[row] = self.topic(name).id, 1
        names = pl.Series(ids).replace_strict(
            self.topic_names, default=None, return_dtype=pl.String
        )
        score = pl.Series(scores.round(4), nan_to_null=True)
        return {"topic": pl.Series(ids), "topic_name": names, "score": score}

    def own_texts(self, texts: Texts | None = None) -> list[str]:
        """Give the texts that an edit or an analysis works on.

        Args:
            texts: Texts to use in place of those last learned from.

        Returns:
            A list of strings.

        Raises:
            InputError: None are given, and the model was loaded, so it holds none.
        """
        check_is_fitted(self)
        if texts is not None:
            return as_texts(texts)
        if not hasattr(self, "_seen"):
            raise InputError("A saved model holds no texts. Pass them in as `texts`.")
        return self._seen

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves the corpus behind, as a saved model does."""
        return {
            name: value
            for name, value in super().__getstate__().items()
            if name not in ("_seen", "_fitted")
        }

    def _find(self, texts: list[str], sample: list[str], task: DiscoveryTask) -> Sequence[Level]:
        with repeatable_algebra():
            result = self._method(METHODS, "find").find(sample, task)
            self._keep(*editing.create(result, texts, sample, task), texts)
        self.level_ = result.levels[0].n_topics if result.levels else task.n_topics
        self._fitted = (
            (self._seen, sample, result.embeddings)
            if task.finds_small_topics or result.levels
            else None
        )
        return result.levels

    def _at_next_level(self, step: int, texts: Texts | None) -> Self:
        corpus, counts = self.own_texts(texts), [x.n_topics for x in getattr(self, "levels_", ())]
        if not counts:
            raise InputError('Only a fit with n_topics="auto" has levels. Use `reduce` or `split`.')
        index = counts.index(self.level_ or 0) + step
        if not 0 <= index < len(counts):
            raise InputError(
                f"There is no {'finer' if step > 0 else 'broader'} level: the levels have "
                f"{', '.join(map(str, counts))} topics. Use `reduce` or `split`."
            )
        task = self._task(self.own_knowledge())._replace(
            n_topics=counts[index], finds_small_topics=True
        )
        fitted, sample, embeddings = getattr(self, "_fitted", None) or (None, [], None)
        if corpus != fitted:
            sample, embeddings = fit_sample(corpus, task.seed), None
            task = task._replace(teacher=Teacher.of(self.encoder, None, corpus))
        twin = copy(self)
        twin._find(corpus, sample, task._replace(embeddings=embeddings))
        return twin

    def _incremental(self, n_topics: int | None) -> tuple[IncrementalMethod, DiscoveryTask]:
        method, tokenizer = self._method(METHODS, "find"), self.model.scorer.tokenizer
        if not isinstance(method, IncrementalMethod):
            name = type(method).__name__
            raise InputError(f"{name}'s topics cannot be split or updated. Use the default method.")
        knowledge = self.own_knowledge()
        return method, DiscoveryTask(
            n_topics, (), self.clusterer, tokenizer, knowledge, self._seed(), self.namer
        )

    def _merge(self, groups: list[list[int]]) -> Self:
        before = self.findings
        topic_set, new_ids = editing.merge(before, groups, self.own_knowledge(), self.namer)
        renumbered = np.full(before.next_id + 1, -1)
        renumbered[before.ids] = new_ids
        return self._keep(topic_set, renumbered[self.labels_])

    def _keep(
        self, topic_set: TopicSet, labels: Array | None = None, texts: list[str] | None = None
    ) -> Self:
        self.model_: Model = topic_set.model
        self.topics_, self.next_id_ = topic_set.topics, topic_set.next_id
        self.term_counts_ = topic_set.term_counts
        if labels is not None:
            self.labels_ = labels
        if texts is not None:
            self._seen = list(texts)
        return self

    def _repr_html_(self) -> str:
        return notebook.topic_model_html(self)

    def _labels(self) -> tuple[Label, ...]:
        is_empty = isinstance(self.labels, list | tuple | dict) and not self.labels
        return () if self.labels is None or is_empty else as_labels(self.labels)

    def _wanted(self) -> int | None:
        if self.n_topics == "auto":
            return None
        return _count(self.n_topics, 'n_topics, if not "auto",')

    def _task(self, knowledge: Knowledge) -> DiscoveryTask:
        count = self._wanted()
        labels = tuple(label for label in self._labels() if not label.is_catch_all)
        if count and count < len(labels):
            raise InputError(
                f"The number of topics ({count}) counts the {len(labels)} labels too. "
                "Raise it, or leave it open."
            )
        if labels and self.clusterer is not None:
            raise InputError("A clusterer knows nothing of labels. Leave out one of the two.")
        if self.namer is not None and not callable(self.namer):
            raise InputError("`namer` must be a function that takes a topic's words and examples.")
        tokenizer = self._tokenizer(knowledge)
        return DiscoveryTask(
            count,
            labels,
            self.clusterer,
            tokenizer,
            knowledge,
            self._seed(),
            self.namer,
            self._ignored(),
        )

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self._labels()) or None, "namer": None}

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        topics = self.topics_ if keep_examples else [replace(t, examples=[]) for t in self.topics_]
        kept = {name: getattr(self, name) for name in ("labels_", "term_counts_", "next_id_")}
        levels = {"levels_": getattr(self, "levels_", []), "level_": getattr(self, "level_", None)}
        return kept | levels | {"topics_": topics}


def _count(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise InputError(f"{what} must be a whole number from 1, not {value!r}.")
    return int(value)


def _warn(message: str) -> None:
    warnings.warn(message, WhytopicWarning, stacklevel=3)
