"""`TopicModel`: find the topics of a corpus."""

import numbers
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from whytopic.arrays import Array
from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label, Labels, as_labels
from whytopic.discover import editing
from whytopic.discover.conversion import as_classifier
from whytopic.discover.cstm import CSTM
from whytopic.discover.findings import Assignment, Findings
from whytopic.discover.fitting import as_findings
from whytopic.discover.method import Method, Request
from whytopic.discover.neighbourly import Neighbourly
from whytopic.discover.splitting import split
from whytopic.discover.topic import Topic
from whytopic.discover.updating import updated
from whytopic.errors import InputError, WhytopicWarning
from whytopic.estimator import UNUSABLE, TableEstimator, one_text
from whytopic.explanation.explainer import Explainer
from whytopic.explanation.explanation import Explanation
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sample import SAMPLE_SIZE
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.model import Model
from whytopic.text.corpus import Texts, as_list, as_texts, sample_rows

METHODS: dict[str, type[Method]] = {"neighbourly": Neighbourly, "cstm": CSTM}


class TopicModel(ClusterMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Find and name the topics of a corpus. `whytopic.analysis` has more ways to look at them.

    Methods take a topic by its id or its name.

    Args:
        n_topics: How many topics to find, `labels` among them, or "auto".
        labels: Topics that are known beforehand, as for `TopicClassifier`. The rest are discovered.
        method: "neighbourly", "cstm", or a `Neighbourly` or `CSTM` with settings of its own.
        clusterer: Any scikit-learn clusterer, to group the texts in place of the method's own.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        random_state: The seed of a fit.

    Attributes:
        topics_: The topics, in order of id.
        labels_: The topic id of each text last learned from; -1 where it has no usable word.
    """

    def __init__(
        self,
        n_topics: int | Literal["auto"] = "auto",
        *,
        labels: Labels | None = None,
        method: str | Method = "neighbourly",
        clusterer: Any = None,
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        random_state: int = 0,
    ) -> None:
        self.n_topics = n_topics
        self.labels = labels
        self.method = method
        self.clusterer = clusterer
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    @property
    def model(self) -> Model:
        """The fitted table."""
        check_is_fitted(self)
        return self.model_

    @property
    def findings(self) -> Findings:
        """All that was learned, for edits and analyses."""
        return Findings(self.model, self.topics_, self.tally_, self.next_id_)

    def fit(self, X: Texts, y: object = None) -> Self:
        """Find the topics of the texts `X`; `y` is not used."""
        knowledge = Knowledge.load(self.knowledge)
        request = self._request(knowledge)
        texts = self._texts(X, knowledge.info.language)
        sample = [texts[row] for row in sample_rows(len(texts), SAMPLE_SIZE, request.seed)]
        with repeatable_algebra():
            found = self._method(METHODS, "find").find(sample, request)
            self._keep(*as_findings(found, texts, sample, request.labels, knowledge), texts)
        if len(self.topics_) < (request.n_topics or 0):
            _warn(
                f"The texts allow only {len(self.topics_)} of the {request.n_topics} topics wanted."
            )
        if unusable := np.count_nonzero(self.labels_ < 0):
            _warn(f"{unusable:,} of {len(texts):,} texts {UNUSABLE}, and get the id -1.")
        return self

    def partial_fit(self, X: Texts, y: object = None) -> Self:
        """Learn from more texts. Topics keep their ids and names, and their sizes grow.

        A new subject becomes a new topic, unless there are `n_topics` already.
        """
        if not hasattr(self, "model_"):
            return self.fit(X)
        findings, knowledge = self._adjustable(), self.own_knowledge()
        texts, most = self._texts(X, knowledge.info.language), self._wanted()
        with repeatable_algebra():
            return self._keep(*updated(findings, texts, most, knowledge, self._seed()), texts)

    def predict(self, X: Texts) -> Array:
        """Each text's topic id; -1 where it has no usable word."""
        places = self.model.scorer.best(self._texts(X, self.model.pack.language))
        return np.asarray(self.findings.ids[places])

    def assign(self, X: Texts) -> Assignment:
        """Each text's topic id, with the confidence in it."""
        return self.findings.assign(self._texts(X, self.model.pack.language))

    def transform(self, X: Texts) -> Array:
        """Each text's mix of topics, in the order of `topics_`; zeros with no usable word."""
        model = self.model
        chunks = model.scorer.map(
            lambda scores: model.confidence(scores.raw) * scores.has_evidence[:, None],
            self._texts(X, model.pack.language),
        )
        return np.concatenate(chunks)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The topics' names, which head the columns of `transform`."""
        return np.array([topic.name for topic in self.findings.topics], object)

    def explain(
        self, text: str, topic: int | str | None = None, *, terms: int | None = None
    ) -> Explanation:
        """Why the text gets its topic, or why it scores as it does for `topic`.

        With `terms`, only so many are traced, which is quicker; the others join the baseline.
        """
        findings, names = self.findings, self.get_feature_names_out().tolist()
        why, place = Explainer(findings.model, names, self._knowledge_if_here()).explain(
            one_text(text), None if topic is None else findings.place(topic), terms
        )
        return why if place is None else replace(why, topic=findings.topics[place].id)

    def topic(self, topic: int | str) -> Topic:
        """The topic with this id or name."""
        return self.findings.topics[self.findings.place(topic)]

    def rename(self, topic: int | str, name: str) -> Self:
        """Give a topic a name that outlasts every edit."""
        findings = self.findings
        place, knowledge = findings.place(topic), self._knowledge_if_here()
        return self._keep(editing.renamed(findings, place, name, knowledge))

    def merge(self, topics: Iterable[int | str]) -> Self:
        """Make one topic of several, under the id of the first. No other text moves."""
        places = list(dict.fromkeys(map(self.findings.place, as_list(topics, "topics"))))
        if len(places) < 2:
            raise InputError("Give at least two different topics to merge.")
        return self._merge([places])

    def reduce(self, n_topics: int) -> Self:
        """Merge the most alike topics until there are `n_topics`."""
        count = _count(n_topics, "The number of topics")
        return self._merge(editing.closest_groups(self.findings, count, self.own_knowledge()))

    def split(self, topic: int | str, n: int = 2, texts: Texts | None = None) -> Self:
        """Part a topic into `n`. The largest part keeps the id. A loaded model needs `texts`."""
        findings, corpus = self._adjustable(), self.own_texts(texts)
        if _count(n, "The number of parts") < 2:
            raise InputError("Split a topic into at least 2 parts.")
        place, knowledge = findings.place(topic), self.own_knowledge()
        with repeatable_algebra():
            return self._keep(*split(findings, place, n, corpus, knowledge, self._seed()), corpus)

    def to_classifier(self) -> TopicClassifier:
        """A classifier that gives these topics' names. Edit its `labels`, then `fit` it again."""
        shared = ("knowledge", "ignore", "email", "random_state")
        settings = {name: getattr(self, name) for name in shared}
        return as_classifier(self.findings, self._labels(), settings)

    def own_texts(self, texts: Texts | None = None) -> list[str]:
        """The texts given, or else those last learned from, which a loaded model does not have."""
        check_is_fitted(self)
        if texts is not None:
            return as_texts(texts)
        if not hasattr(self, "_seen"):
            raise InputError("A saved model holds no texts. Pass them in as `texts`.")
        return self._seen

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves the corpus behind, as a saved model does."""
        return {name: value for name, value in super().__getstate__().items() if name != "_seen"}

    def _adjustable(self) -> Findings:
        if not self.model.scorer.table.sublinear:
            raise InputError("CSTM's topics cannot be split or updated. Use the default method.")
        return self.findings

    def _merge(self, groups: list[list[int]]) -> Self:
        before = self.findings
        findings, new_ids = editing.merged(before, groups, self.own_knowledge())
        renumbered = np.full(before.next_id + 1, -1)
        renumbered[before.ids[:-1]] = new_ids
        return self._keep(findings, renumbered[self.labels_])

    def _keep(
        self, findings: Findings, labels: Array | None = None, texts: list[str] | None = None
    ) -> Self:
        self.model_: Model = findings.model
        self.topics_, self.tally_, self.next_id_ = findings.topics, findings.tally, findings.next_id
        if labels is not None:
            self.labels_ = labels
        if texts is not None:
            self._seen = list(texts)
        return self

    def _repr_html_(self) -> str:
        from whytopic.report.notebook import topic_model_html

        return topic_model_html(self)

    def _labels(self) -> tuple[Label, ...]:
        is_empty = isinstance(self.labels, list | tuple | dict) and not self.labels
        return () if self.labels is None or is_empty else as_labels(self.labels)

    def _wanted(self) -> int | None:
        if self.n_topics == "auto":
            return None
        return _count(self.n_topics, 'n_topics, if not "auto",')

    def _request(self, knowledge: Knowledge) -> Request:
        count = self._wanted()
        labels = tuple(label for label in self._labels() if not label.is_catch_all)
        if count and count < len(labels):
            raise InputError(
                f"The number of topics ({count}) counts the {len(labels)} labels too. "
                "Raise it, or leave it open."
            )
        if labels and self.clusterer is not None:
            raise InputError("A clusterer knows nothing of labels. Leave out one of the two.")
        tokenizer = self._tokenizer(knowledge)
        return Request(count, labels, self.clusterer, tokenizer, knowledge, self._seed())

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"labels": list(self._labels()) or None}

    def _state(self, keep_examples: bool) -> dict[str, Any]:
        topics = self.topics_ if keep_examples else [replace(t, examples=[]) for t in self.topics_]
        kept = {name: getattr(self, name) for name in ("labels_", "tally_", "next_id_")}
        return kept | {"topics_": topics}


def _count(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise InputError(f"{what} must be a whole number from 1, not {value!r}.")
    return int(value)


def _warn(message: str) -> None:
    warnings.warn(message, WhytopicWarning, stacklevel=3)
