"""The papers' baselines. All but entailment use whytopic's own tokenizer."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

from whytopic import pretrained, progress
from whytopic.arrays import Array, Sparse, SparseRows, largest_positive, unit_rows
from whytopic.classify.labels import Label
from whytopic.classify.method import Task
from whytopic.classify.wording import label_concepts
from whytopic.errors import InputError
from whytopic.estimator import TextEstimator
from whytopic.evaluate.coherence import TOP_WORDS
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.learning.vocabulary import Vocabulary, with_new_words
from whytopic.parallel import repeatable_algebra
from whytopic.scoring.factors import Factors
from whytopic.scoring.scales import Unscaled
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import Texts, as_texts, sample_rows
from whytopic.text.tokenizer import Tokenizer

NEIGHBOURS = 1000
FOLDS = 5
_INVERSE_PENALTY = 20  # scikit-learn's default of 1 underfits rows of unit length
TOPIC_BASELINES = ("K-Means", "LDA", "NMF")
_COMMONEST_FOR_LDA = 0.5  # words in a larger share of the texts would head every topic


@dataclass(frozen=True, eq=False)
class BagOfWords:
    """A plain bag-of-words vectorizer over whytopic's tokenizer."""

    tokenizer: Tokenizer
    concepts: Array  # the one that each column counts

    @classmethod
    def learn(
        cls, texts: list[str], tokenizer: Tokenizer, least: int, most: float = 1.0
    ) -> "BagOfWords":
        """Words in `least` texts or more, and in at most a share of them; failing that, all."""
        tokenizer = with_new_words(tokenizer, texts)
        document_frequency = np.bincount(tokenizer.matrix(texts).indices)
        usual = (document_frequency >= least) & (document_frequency <= most * len(texts))
        return cls(tokenizer, np.flatnonzero(usual if usual.any() else document_frequency))

    def counts(self, texts: list[str]) -> Sparse:
        return self.tokenizer.matrix(texts)[:, self.concepts].sorted_indices()

    def words(self, columns: Array) -> list[str]:
        return [
            self.tokenizer.lexicon.terms[concept] for concept in self.concepts[columns].tolist()
        ]


def averaged_vectors(task: Task, texts: list[str]) -> list[str | None]:
    """The label whose vector has the highest cosine with the mean vector of the text's words."""
    vectors, size = (
        Vocabulary.of(task.tokenizer, task.knowledge).vectors,
        len(task.tokenizer.lexicon),
    )
    directions = unit_rows(np.array([terms.sum(axis=0) for terms in _label_vectors(task)]))
    factors = Factors.linear(vectors, np.ones(size), directions)
    return _predict(task, texts, SparseRows.empty(size, len(directions)), factors)


def vector_neighbourhood(task: Task, texts: list[str]) -> list[str | None]:
    """ZeSTE's scoring, with a label's nearest vectors in place of its neighbours in the graph."""
    columns = []
    for terms in _label_vectors(task):
        cosines = np.max([task.knowledge.vectors.similarities(term) for term in terms], axis=0)
        nearest = largest_positive(cosines, NEIGHBOURS)
        columns.append((nearest, cosines[nearest] / cosines[nearest].sum()))
    return _predict(task, texts, SparseRows.by_column(len(task.tokenizer.lexicon), columns))


def _label_vectors(task: Task) -> list[Array]:
    pack = task.knowledge
    return [pack.vectors.of(label_concepts(label, pack)) for label in task.labels]


def _predict(
    task: Task, texts: list[str], sparse: SparseRows, factors: Factors | None = None
) -> list[str | None]:
    size = len(task.labels)
    table = WeightTable(
        np.zeros(size), np.arange(size), Unscaled(), sparse, factors, sublinear=False
    )
    tokenizer = replace(
        task.tokenizer, lexicon=task.tokenizer.lexicon.literal(forms=True, phrases=False)
    )
    names = [*(label.name for label in task.labels), None]
    return [names[topic] for topic in Scorer(tokenizer, table).best(texts).tolist()]


def supervised(
    tokenizer: Tokenizer,
    train: list[str],
    labels: Sequence[str | None],
    test: list[str],
    seed: int = 0,
) -> list[str | None]:
    """Train TF-IDF with logistic regression on the labelled `train`, and predict `test`."""
    rows = [row for row, label in enumerate(labels) if label is not None]
    rows = [rows[index] for index in sample_rows(len(rows), SAMPLE_SIZE, seed)]
    train, labels = [train[row] for row in rows], [labels[row] for row in rows]
    bags = BagOfWords.learn(train, tokenizer, least=1)
    if len(set(labels)) < 2 or not len(bags.concepts):
        return [labels[0] if labels else None] * len(test)
    model = make_pipeline(
        TfidfTransformer(sublinear_tf=True), LogisticRegression(C=_INVERSE_PENALTY)
    )
    # It would warn of labels with few texts, and of stopping at 100 steps.
    with repeatable_algebra(), warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(model.fit(bags.counts(train), labels).predict(bags.counts(test)).tolist())


def cross_validated(
    tokenizer: Tokenizer, texts: list[str], labels: Sequence[str], seed: int = 0
) -> list[str | None]:
    """Each text's label from a model that has seen neither it nor a copy of it."""
    numbers: dict[str, int] = {}
    groups = [numbers.setdefault(text, len(numbers)) for text in texts]
    if len(numbers) < FOLDS:
        raise InputError(f"It needs at least {FOLDS} different texts with a gold label.")
    strings, gold = np.array(texts, object), np.array(labels, object)
    predicted = np.full(len(texts), None)
    folds = GroupKFold(FOLDS, shuffle=True, random_state=seed)
    for train, test in folds.split(texts, groups=groups):
        parts = strings[train].tolist(), gold[train].tolist(), strings[test].tolist()
        predicted[test] = supervised(tokenizer, *parts, seed)
    return list(predicted)


@dataclass(frozen=True)
class Entailment:
    """Zero-shot classification by entailment (Yin, Hay and Roth, 2019).

    A text gets the label X for which it most entails "This text is about X."

    Args:
        model: The name or the folder of a Hugging Face model for natural language inference.
        texts: It is slow, so a comparison gives it a seeded sample of this many texts.
    """

    model: str = pretrained.ENTAILMENT_MODEL
    texts: int = 100

    def predict(self, labels: Sequence[Label], texts: list[str]) -> list[str | None]:
        """Each text's label; None for an empty text."""
        names = {", ".join(label.wording): label.name for label in labels}
        predicted: list[str | None] = [None] * len(texts)
        for row, text in enumerate(texts):
            progress.report("Entailment", row, len(texts))
            if text.strip():
                ranked = self.pipeline(text, [*names], hypothesis_template="This text is about {}.")
                predicted[row] = names[ranked["labels"][0]]
        return predicted

    @cached_property
    def pipeline(self) -> Any:
        """The transformers pipeline, which is loaded on first use."""
        with pretrained.loading(self.model) as transformers:
            pipeline = transformers.pipeline("zero-shot-classification", self.model)
        if pipeline.entailment_id < 0:
            raise InputError(f"{self.model!r} has no entailment label. Use an NLI model.")
        return pipeline


def _quietly() -> AbstractContextManager[None]:
    """Silence scikit-learn on duplicate texts, its limit on steps, and a perfect fit."""
    return warnings.catch_warnings(action="ignore")


class PlainTopic(NamedTuple):
    id: int
    words: list[str]


class TopicBaseline(TextEstimator):
    """scikit-learn's LDA on counts, or its NMF or K-Means on TF-IDF.

    Words are read as CSTM reads them, and K-Means has CSTM's settings, so that the two differ
    only in the enrichment. A text's topic is its strongest one.

    Args:
        kind: "LDA", "NMF" or "K-Means".
        n_topics: How many topics to find.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        random_state: The seed of a fit.
    """

    def __init__(
        self,
        kind: str,
        n_topics: int,
        *,
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        random_state: int = 0,
    ) -> None:
        self.kind = kind
        self.n_topics = n_topics
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    def fit(self, X: Texts, y: object = None) -> Self:
        """Find the topics in a seeded sample of the texts; `y` is not used."""
        if self.kind not in TOPIC_BASELINES:
            raise InputError(f"There is no baseline {self.kind!r}. Use one of {TOPIC_BASELINES}.")
        knowledge, texts = Knowledge.load(self.knowledge), as_texts(X)
        texts = [texts[row] for row in sample_rows(len(texts), SAMPLE_SIZE, self.random_state)]
        tokenizer = self._tokenizer(knowledge)
        tokenizer = replace(
            tokenizer, lexicon=tokenizer.lexicon.literal(forms=False, phrases=False)
        )
        self.bags_ = BagOfWords.learn(
            texts, tokenizer, 2, _COMMONEST_FOR_LDA if self.kind == "LDA" else 1
        )
        if not len(self.bags_.concepts):
            raise InputError("None of the texts has a usable word. Check the text column.")
        counts = self.bags_.counts(texts)
        counts = counts[np.diff(counts.indptr) > 0]
        self.steps_ = make_pipeline(*self._steps(min(self.n_topics, *counts.shape)))
        with repeatable_algebra(), _quietly():
            last = self.steps_.fit(counts)[-1]
        weights = last.cluster_centers_ if self.kind == "K-Means" else last.components_
        self.topics_ = [
            PlainTopic(topic, self.bags_.words(largest_positive(row, TOP_WORDS)))
            for topic, row in enumerate(weights)
        ]
        self.tokenizer_, self.language_ = self.bags_.tokenizer, knowledge.info.language
        return self

    def predict(self, X: Texts) -> Array:
        """Each text's topic id; -1 where it has no usable word."""
        check_is_fitted(self)
        counts = self.bags_.counts(as_texts(X))
        with repeatable_algebra(), _quietly():
            values = self.steps_.transform(counts)
        best = values.argmin(axis=1) if self.kind == "K-Means" else values.argmax(axis=1)
        return np.where(np.diff(counts.indptr) > 0, best, -1)

    def _steps(self, count: int) -> list[Any]:
        seed = self.random_state
        if self.kind == "LDA":
            return [LatentDirichletAllocation(count, random_state=seed)]
        if self.kind == "NMF":
            return [TfidfTransformer(), NMF(count, init="nndsvdar", random_state=seed)]
        k_means = KMeans(count, init="random", n_init=1, max_iter=10, tol=0, random_state=seed)
        return [TfidfTransformer(), k_means]
