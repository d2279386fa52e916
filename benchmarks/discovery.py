"""Topic discovery: groups, their number, their stability and their words."""

import warnings
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benchmarks.corpora import SHARED, Corpus, load
from benchmarks.discovery_tasks import has_moved
from benchmarks.tables import both_tables, corpus_heading, corpus_row, heading, row
from whytopic import TopicModel
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement, diversity, npmi

TOP = 10


class Result(NamedTuple):
    topics: np.ndarray
    words: list[list[str]]


def count(corpus: Corpus) -> int:
    return len(set(corpus.groups))


@cache
def fitted(corpus: Corpus, n_topics: int | str, seed: int, method="neighbourly") -> TopicModel:
    return TopicModel(n_topics, method=method, random_state=seed).fit(corpus.texts)


def ours(corpus: Corpus) -> Result:
    return _result(fitted(corpus, count(corpus), 0))


def cstm(corpus: Corpus) -> Result:
    return _result(fitted(corpus, count(corpus), 0, "cstm"))


@cache
def nmf(corpus: Corpus) -> Result:
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    model = NMF(count(corpus), random_state=0)
    topics = model.fit_transform(vectorizer.fit_transform(corpus.texts)).argmax(axis=1)
    words = vectorizer.get_feature_names_out()[np.argsort(-model.components_)[:, :TOP]]
    return Result(topics, words.tolist())


@cache
def lda(corpus: Corpus) -> Result:
    import tomotopy

    split = CountVectorizer(stop_words="english", token_pattern=r"\b[a-z]{2,}\b").build_analyzer()
    model = tomotopy.LDAModel(k=count(corpus), min_df=2, seed=0)
    bags = [split(text) for text in corpus.texts]
    for words in filter(None, bags):
        model.add_doc(words)
    model.train(200, workers=1)
    topics = np.full(len(bags), -1)
    topics[[bool(words) for words in bags]] = [doc.get_topic_dist().argmax() for doc in model.docs]
    words = [[word for word, _ in model.get_topic_words(k, TOP)] for k in range(model.k)]
    return Result(topics, words)


def numberbatch_coherence(topics: list[list[str]]) -> float:
    """The mean cosine over pairs of a topic's words, of those that the excerpt has."""
    vectors, means = _numberbatch(), []
    for words in topics:
        known = [vectors[word] for word in words if word in vectors]
        means += [np.mean([a @ b for a, b in combinations(known, 2)])] if len(known) > 1 else []
    return np.mean(means)


def withheld_labels() -> None:
    heading("bbc with one label withheld", ["withheld", "new topics", "precision", "recall"])
    bbc = load("bbc")
    for withheld in bbc.labels:
        model = TopicModel(labels=[name for name in bbc.labels if name != withheld]).fit(bbc.texts)
        new = [topic for topic in model.topics_ if not topic.named_by_user]
        found, wanted = np.isin(model.labels_, [topic.id for topic in new]), bbc.gold == withheld
        shares = (f"{(found & wanted).sum() / max(side.sum(), 1):.2f}" for side in (found, wanted))
        row(withheld, ", ".join(topic.name for topic in new), *shares)


def other_samples() -> None:
    """The seed matters only where a fit draws a sample."""
    heading("Moved with another seed (%)", ["corpus", "texts", "seed 1", "seed 2"])
    corpus = load("agnews_train")
    first, *others = (fitted(corpus, "auto", seed).labels_ for seed in range(3))
    row(corpus.name, len(first), *(f"{100 * has_moved(first, x).mean():.1f}" for x in others))


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    warnings.simplefilter("ignore", ConvergenceWarning)
    with_words = {"whytopic": ours, "CSTM": cstm, "TF-IDF + NMF": nmf, "tomotopy LDA": lda}
    both_tables(
        "V-measure, given the true number of topics",
        {
            name: lambda c, s=system: agreement(c.groups, s(c).topics).v_measure
            for name, system in with_words.items()
        },
        ".3f",
    )
    both_tables(
        "With the number of topics left open",
        {
            "AMI": lambda c: round(agreement(c.groups, fitted(c, "auto", 0).labels_).ami, 3),
            "topics found": lambda c: len(fitted(c, "auto", 0).topics_),
            "gold labels": count,
        },
        ".3g",
    )

    for title, measure in {
        "NPMI of the top words": lambda words, corpus: npmi(words, corpus.texts).mean(),
        "Embedding coherence of the top words": lambda words, _: numberbatch_coherence(words),
        "Diversity of the top words": lambda words, _: diversity(words),
    }.items():
        corpus_heading(title)
        for name, system in with_words.items():
            corpus_row(name, lambda c, s=system, m=measure: m(s(c).words, c), ".3f")

    withheld_labels()
    other_samples()


def _result(model: TopicModel) -> Result:
    return Result(model.labels_, [topic.words for topic in model.topics_])


@cache
def _numberbatch() -> dict[str, np.ndarray]:
    rows = np.loadtxt(
        SHARED / "knowledge" / "numberbatch-en-excerpt.txt.gz", str, comments=None, skiprows=1
    )
    vectors = rows[:, 1:].astype(float)
    return dict(zip(rows[:, 0], vectors / np.linalg.norm(vectors, axis=1)[:, None], strict=True))
