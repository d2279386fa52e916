"""`TopicModel`: find the topics of a corpus."""

import numbers
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.cstm import CSTM
from whytopic.discover.method import Method
from whytopic.discover.neighbourly import Neighbourly
from whytopic.discover.topic import Topic
from whytopic.errors import InputError, WhytopicWarning
from whytopic.estimator import TableEstimator, one_text
from whytopic.explanation.explainer import Explainer
from whytopic.explanation.explanation import Explanation
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sample import SAMPLE_SIZE
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import Model
from whytopic.text.corpus import Texts, sample_rows

METHODS: dict[str, type[Method]] = {"neighbourly": Neighbourly, "cstm": CSTM}


class TopicModel(ClusterMixin, TableEstimator):  # type: ignore[misc]
    """Find and name the topics of a corpus.

    Parameters
    ----------
    n_topics : How many topics to find, or "auto".
    method : "neighbourly", "cstm", or a method object with settings of its own.
    knowledge, ignore, email, random_state : As for `TopicClassifier`.
    """

    def __init__(
        self,
        n_topics: int | Literal["auto"] = "auto",
        *,
        method: str | Method = "neighbourly",
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        random_state: int = 0,
    ) -> None:
        self.n_topics = n_topics
        self.method = method
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    @property
    def model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def fit(self, X: Texts, y: object = None) -> Self:
        wanted, seed, knowledge = self._wanted(), self._seed(), Knowledge.load(self.knowledge)
        texts = self._texts(X, knowledge.info.language)
        sample = [texts[row] for row in sample_rows(len(texts), SAMPLE_SIZE, seed)]
        with repeatable_algebra():
            found = self._method(METHODS).find(
                sample, wanted, self._reader(knowledge), knowledge, seed
            )
        self.model_: Model = Model(
            found.scorer, found.confidence, found.words, knowledge.info, learned=True
        )
        progress.report("Assigning the texts")
        self.labels_ = found.scorer.best(texts)
        scores, terms = found.scorer.scores(sample), found.scorer.reader.lexicon.terms
        self.topics_ = []
        for topic in np.unique(self.labels_[self.labels_ >= 0]).tolist():
            members = np.flatnonzero(scores.has_evidence & (scores.raw.argmax(axis=1) == topic))
            ranked = members[np.argsort(-scores.raw[members, topic], kind="stable")]
            words = [terms[concept] for concept in found.words[topic]]
            examples = list(dict.fromkeys(sample[row] for row in ranked))[:3]
            size = int((self.labels_ == topic).sum())
            self.topics_.append(Topic(topic, ", ".join(words[:3]), words, size, examples))
        if wanted and len(self.topics_) < wanted:
            message = f"The texts allow only {len(self.topics_)} of the {wanted} topics asked for."
            warnings.warn(message, WhytopicWarning, stacklevel=2)
        return self

    def predict(self, X: Texts) -> Array:
        """Each text's topic id; -1 where it has no usable word."""
        return self.model.scorer.best(self._texts(X, self.model.pack.language))

    def explain(self, text: str, topic: int | None = None) -> Explanation:
        """Why the text gets its topic, or why it scores as it does for `topic`."""
        named = {topic.id: topic.name for topic in self.topics_}
        names = [named.get(number) for number in range(self.model.scorer.table.topic_count)]
        why, topic = Explainer(self.model, names, self._own_knowledge()).explain(
            one_text(text), topic
        )
        return replace(why, topic=topic)

    def _wanted(self) -> int | None:
        if self.n_topics == "auto":
            return None
        if not isinstance(self.n_topics, numbers.Integral) or self.n_topics < 1:
            raise InputError(f'n_topics must be at least 1, or "auto", not {self.n_topics!r}.')
        return int(self.n_topics)

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        topics = self.topics_ if keep_examples else [replace(t, examples=[]) for t in self.topics_]
        return {"topics_": topics, "labels_": self.labels_}
