"""`TopicModel`: topic discovery."""

import warnings
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin, TransformerMixin

from whytopic import notebook
from whytopic.arrays import Array
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.discover import editing
from whytopic.discover.clustering.method import Neighbourly
from whytopic.discover.editable import METHODS, EditableTopics, whole_number
from whytopic.discover.method import DiscoveryMethod, DiscoveryTask
from whytopic.discover.topic import Level, Namer
from whytopic.errors import InputError, Option, WhytopicWarning
from whytopic.estimator import UNUSABLE
from whytopic.explanation.explanation import Explanation
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sampling import drawn_texts, fit_sample
from whytopic.learning.teacher import EncoderLike, Teacher
from whytopic.parallel import repeatable_algebra
from whytopic.reader import one_text
from whytopic.results.ranks import Assignment
from whytopic.text.corpus import Texts


class TopicModel(ClusterMixin, TransformerMixin, EditableTopics):  # type: ignore[misc]
    """Find and name the topics of a corpus. `whytopic.analysis` has more ways to look at them.

    Methods take a topic by its id or its name.

    Args:
        n_topics: How many topics to find, `labels` among them, or "auto".
        labels: Topics that are known beforehand, as for `TopicClassifier`. The rest are discovered.
        min_topic_size: A discovered topic with fewer texts is dropped, and they get another.
        method: "neighbourly", "cstm", or a `Neighbourly` or `CSTM` with settings of its own.
        clusterer: Any scikit-learn clusterer, to group the texts in place of the method's own.
        namer: A function from a topic's words and examples to its name, such as a language model,
            or to a `Representation` with words too.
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

    def __init__(
        self,
        n_topics: int | Literal["auto"] = "auto",
        *,
        labels: Labels | None = None,
        min_topic_size: int = 1,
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
        self.min_topic_size = min_topic_size
        self.method = method
        self.clusterer = clusterer
        self.namer = namer
        self.knowledge = knowledge
        self.encoder = encoder
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    def fit(self, X: Texts, y: object = None, *, embeddings: Any = None) -> Self:
        """Find and name the topics of a corpus.

        Args:
            X: The texts, of shape (n_texts,).
            y: A matrix of floats is taken for `embeddings`, as in BERTopic. Labels are not used.
            embeddings: A teacher's vectors for the texts, of shape (n_texts, n_dimensions).

        Returns:
            This model.

        Raises:
            InputError: No text has a usable word, or the settings contradict each other.
        """
        task = self._task(Knowledge.load(self.knowledge))
        texts = self._texts(X, task.tokenizer)
        embeddings = _embeddings_in(y, embeddings)
        task = task._replace(teacher=self._new_teacher(embeddings, texts))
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

    def fit_predict(self, X: Texts, y: object = None, *, embeddings: Any = None) -> Array:
        """Fit, and give each text's topic.

        Args:
            X: The texts, of shape (n_texts,).
            y: As for `fit`.
            embeddings: As for `fit`.

        Returns:
            `labels_`.
        """
        return self.fit(X, y, embeddings=embeddings).labels_

    def partial_fit(self, X: Texts, y: object = None, *, embeddings: Any = None) -> Self:
        """Learn from more texts. Topics keep their ids and names, and their sizes grow.

        A new subject becomes a new topic, unless there are `n_topics` already.

        Args:
            X: The next batch of texts, of shape (n_texts,).
            y: As for `fit`.
            embeddings: As for `fit`.

        Returns:
            This model, whose `labels_` are those of the batch.

        Raises:
            InputError: The method cannot learn more, or the model's pack is not installed.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y, embeddings=embeddings)
        texts = self._texts(X, self.model.scorer.tokenizer, fitting=False)
        teacher = self._new_teacher(_embeddings_in(y, embeddings), texts)
        method, task = self._incremental(self._wanted(), teacher)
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
        return why if index is None else replace(why, topic=int(topic_set.ids[index]))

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

    def to_classifier(self) -> TopicClassifier:
        """Turn the topics into labels, each described by its top words.

        Returns:
            A fitted classifier with the same weights. Edit its `labels`, then `fit` it again.
        """
        given = {label.name: replace(label, parent=None) for label in self._labels()}
        labels = [
            given.get(t.name) or Label(t.name, (t.name, *t.words)) for t in self.findings.topics
        ]
        taxonomy = as_labels(labels)
        shared = "knowledge", "encoder", "ignore", "email", "random_state"
        classifier = TopicClassifier(list(taxonomy), **{key: getattr(self, key) for key in shared})
        numbers = np.array([taxonomy.index(label) for label in labels])
        discarded = np.arange(len(numbers), self.model.scorer.table.topic_count)
        classifier.model_ = self.model.renumbered(np.append(numbers, discarded))
        classifier.term_counts_ = replace(self.term_counts_, phrases=None).renumbered(numbers)
        classifier.taxonomy_ = taxonomy
        return classifier

    def _new_teacher(self, embeddings: Any, texts: list[str]) -> Teacher | None:
        """Given vectors are kept beside the texts, for `split`."""
        teacher = Teacher.of(self.encoder, embeddings, texts)
        self._vectors = None if embeddings is None else teacher
        return teacher

    def _find(self, texts: list[str], sample: list[str], task: DiscoveryTask) -> Sequence[Level]:
        sample = drawn_texts(sample, len(sample), 0)  # the seed chooses texts, and not their order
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
        corpus, counts = self._own_texts(texts), [x.n_topics for x in getattr(self, "levels_", ())]
        if not counts:
            raise InputError('Only a fit with n_topics="auto" has levels. Use `reduce` or `split`.')
        index = counts.index(self.level_ or 0) + step
        if not 0 <= index < len(counts):
            raise InputError(
                f"There is no {'finer' if step > 0 else 'broader'} level: the levels have "
                f"{', '.join(map(str, counts))} topics. Use `reduce` or `split`."
            )
        task = self._task(self._own_knowledge())._replace(
            n_topics=counts[index], finds_small_topics=True
        )
        fitted, sample, embeddings = getattr(self, "_fitted", None) or (None, [], None)
        if corpus != fitted:
            sample, embeddings = fit_sample(corpus, task.seed), None
            task = task._replace(teacher=self._teacher(corpus))
        twin = copy(self)
        twin._find(corpus, sample, task._replace(embeddings=embeddings))
        return twin

    def _repr_html_(self) -> str:
        if not hasattr(self, "topics_"):
            return notebook.message_html("TopicModel, not fitted")
        return notebook.topics_html([(t.id, t.name, t.size, t.words) for t in self.topics_])

    def _labels(self) -> tuple[Label, ...]:
        is_empty = isinstance(self.labels, list | tuple | dict) and not self.labels
        return () if self.labels is None or is_empty else as_labels(self.labels)

    def _wanted(self) -> int | None:
        if self.n_topics == "auto":
            return None
        return whole_number(self.n_topics, 'n_topics, if not "auto",')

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
            min_topic_size=self._least_size(),
        )

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self._labels()) or None, "namer": None}

    @property
    def _shown_words(self) -> list[str]:
        phrases = self.term_counts_.phrases.spellings if self.term_counts_.phrases else ()
        return [*(word for t in self.topics_ for word in (t.name, *t.words)), *phrases]

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        topics = self.topics_ if keep_examples else [replace(t, examples=[]) for t in self.topics_]
        kept = {name: getattr(self, name) for name in ("labels_", "term_counts_", "next_id_")}
        levels = {"levels_": getattr(self, "levels_", []), "level_": getattr(self, "level_", None)}
        return kept | levels | {"topics_": topics}


def _embeddings_in(y: Any, embeddings: Any) -> Any:
    """BERTopic takes the embeddings second, where a scikit-learn pipeline passes its target."""
    if embeddings is not None or y is None:
        return embeddings
    try:
        matrix = np.asarray(y)
    except ValueError:  # lists of labels, of different lengths
        return None
    if matrix.ndim != 2 or matrix.shape[1] < 2 or matrix.dtype.kind != "f":
        return None
    if np.isin(matrix, (0, 1)).all():
        raise InputError(
            "The second argument may be embeddings or labels. Pass embeddings as ",
            Option("embeddings"),
            ", and labels as integers.",
        )
    return matrix


def _warn(message: str) -> None:
    warnings.warn(message, WhytopicWarning, stacklevel=3)
