"""`EditableTopics`: a topic model's fitted state, and the methods that edit it."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from whytopic.arrays import Array
from whytopic.discover import editing
from whytopic.discover.clustering.method import Neighbourly
from whytopic.discover.cstm.method import CSTM
from whytopic.discover.method import DiscoveryMethod, DiscoveryTask, IncrementalMethod
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.topic import Namer, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator
from whytopic.explanation.explainer import Explainer
from whytopic.learning.teacher import Teacher
from whytopic.parallel import repeatable_algebra
from whytopic.results.codebook import Codebook
from whytopic.scoring.model import Model
from whytopic.text.corpus import Texts, as_list, as_texts

if TYPE_CHECKING:
    from whytopic.results.table import Results

METHODS: dict[str, type[DiscoveryMethod]] = {"neighbourly": Neighbourly, "cstm": CSTM}


class EditableTopics(TableEstimator):
    """The base of `TopicModel`, which adds the fit and the predictions."""

    noun = "topic"
    _KIND: ClassVar = "TopicModel"
    _METHODS: ClassVar = METHODS
    _STORED_KEYS: ClassVar = {"term_counts_": "tally_"}
    clusterer: Any
    min_topic_size: int
    namer: Namer | None
    _vectors: Teacher | None = None  # the vectors that came with the texts last learned from
    _results: "Results | None" = None  # for those texts, where `labels_` does not say it all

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
    def codebook(self) -> Codebook:
        """The topics that its answers are given in."""
        return Codebook(self.topic_names, self.noun, topics=self.topics_)

    @property
    def explainer(self) -> Explainer:
        """What `explain` uses. It numbers the topics by their places in `topics_`."""
        names = [*self.topic_names.values(), None]  # and what was discarded
        return Explainer(self.model, names, self._knowledge_if_here(), self.term_counts_)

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
        count = whole_number(n_topics, "The number of topics")
        return self._merge(editing.closest_groups(self.findings, count, self._own_knowledge()))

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
        corpus, index = self._own_texts(texts), self.findings.index(topic)
        if whole_number(n, "The number of parts") < 2:
            raise InputError("Split a topic into at least 2 parts.")
        method, task = self._incremental(n, self._teacher(corpus))
        with repeatable_algebra():
            return self._keep(*editing.split(self.findings, index, corpus, method, task), corpus)

    def drop(
        self,
        topics: int | str | Iterable[int | str],
        *,
        reassign: bool = True,
        texts: Texts | None = None,
    ) -> Self:
        """Remove junk topics. No other topic's texts move.

        Args:
            topics: The id or name of a topic, or several.
            reassign: Give their texts the next best topic. Otherwise they get none, and the id -1,
                and so do texts like them later.
            texts: The corpus, for `reassign`; by default, the texts last learned from.

        Returns:
            This model.

        Raises:
            InputError: No topic would be left.

        Examples:
            >>> list(TopicModel(5).fit(texts).drop(3).topic_names)
            [0, 1, 2, 4]
        """
        given = [topics] if isinstance(topics, str | numbers.Integral) else topics
        indices = sorted(set(map(self.findings.index, as_list(given, "topics"))))
        if len(indices) == len(self.topics_):
            raise InputError("That would drop every topic. Keep at least one.")
        if not reassign:
            return self._renumber(*editing.discard(self.findings, indices))
        corpus, knowledge = self._own_texts(texts), self._own_knowledge()
        return self._keep(
            *editing.drop(self.findings, indices, corpus, knowledge, self._seed()), corpus
        )

    def describe(self, namer: Namer | None = None) -> Self:
        """Give the topics new names and words, with no new fit. Names that you gave stay.

        Args:
            namer: As for the model, whose own is the default.

        Returns:
            This model.

        Examples:
            >>> model = TopicModel(5).fit(texts).describe(lambda words, examples: words[0])
            >>> model.topics_[0].name == model.topics_[0].words[0]
            True
        """
        topic_set, knowledge = self.findings, self._own_knowledge()
        every = range(len(topic_set.topics))
        return self._keep(describe_topics(topic_set, every, knowledge, namer=namer or self.namer))

    def _recount(self, sizes: Mapping[int, int], texts: Texts = ()) -> None:
        """Set the sizes by id, after a fit on a sample. Topics with no example take some texts."""
        sample = as_texts(texts)
        topics = self.findings.with_texts(sample, sample)[0].topics
        self.topics_ = [replace(topic, size=sizes.get(topic.id, 0)) for topic in topics]

    def _own_texts(self, texts: Texts | None = None) -> list[str]:
        """The texts that are given, or else those last learned from."""
        check_is_fitted(self)
        if texts is not None:
            return as_texts(texts)
        if not hasattr(self, "_seen"):
            raise InputError("A saved model holds no texts. Pass them in as `texts`.")
        return self._seen

    def _own_results(self) -> "Results":
        """The topics of the texts last learned from."""
        from whytopic.results.table import Results

        codebook = self.codebook
        if self._results is None:
            results = Results.of_topics(codebook, [(id_,) for id_ in self.labels_.tolist()])
            rows = np.flatnonzero(self.labels_ < 0).tolist() if hasattr(self, "_seen") else []
            reasons = self.skip_reasons([self._seen[row] for row in rows]) if rows else []
            return results.with_skipped(rows, reasons)
        return self._results.renumbered(codebook)

    def _teacher(self, texts: list[str]) -> Teacher | None:
        """The fit's own teacher, for more work on these texts."""
        if self._vectors and self._vectors.given.keys() >= set(texts):
            return self._vectors
        return Teacher.of(self.encoder, None, texts)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves the corpus behind, as a saved model does."""
        return {
            name: value
            for name, value in super().__getstate__().items()
            if name not in ("_seen", "_fitted", "_vectors", "_results")
        }

    def _incremental(
        self, n_topics: int | None, teacher: Teacher | None
    ) -> tuple[IncrementalMethod, DiscoveryTask]:
        method, tokenizer = self._method(METHODS, "find"), self.model.scorer.tokenizer
        if not isinstance(method, IncrementalMethod):
            name = type(method).__name__
            raise InputError(f"{name}'s topics cannot be split or updated. Use the default method.")
        knowledge = self._own_knowledge()
        settings = self.clusterer, tokenizer, knowledge, self._seed(), self.namer
        least = self._least_size()
        return method, DiscoveryTask(n_topics, (), *settings, teacher=teacher, min_topic_size=least)

    def _least_size(self) -> int:
        return whole_number(self.min_topic_size, "min_topic_size")

    def _merge(self, groups: list[list[int]]) -> Self:
        knowledge = self._own_knowledge()
        return self._renumber(*editing.merge(self.findings, groups, knowledge, self.namer))

    def _renumber(self, topic_set: TopicSet, new_ids: Array) -> Self:
        before = self.findings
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
            self.labels_, self._results = labels, None
        if texts is not None:
            self._seen = list(texts)
        return self


def whole_number(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise InputError(f"{what} must be a whole number from 1, not {value!r}.")
    return int(value)
