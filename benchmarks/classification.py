"""Accuracy from label names, and with a few examples, beside a sentence encoder."""

from functools import cache

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import peers
from benchmarks.corpora import Corpus
from benchmarks.tables import corpus_heading, corpus_row
from whytopic import TopicClassifier

EXAMPLES, DRAWS = 8, 3


def accuracy(classifier: TopicClassifier, corpus: Corpus) -> float:
    return 100 * classifier.score(corpus.texts, corpus.gold)


def unfitted(corpus: Corpus, **settings) -> TopicClassifier:
    return TopicClassifier(corpus.labels, **settings)


@cache
def fitted(corpus: Corpus) -> TopicClassifier:
    return unfitted(corpus).fit(corpus.texts)


def held_out(corpus: Corpus) -> float:
    order = np.random.default_rng(0).permutation(len(corpus.texts))
    seen, unseen = (corpus.part(rows) for rows in np.array_split(order, 2))
    return accuracy(unfitted(corpus).fit(seen.texts), unseen)


def minilm_cosines(texts: list[str], labels: list[str]) -> np.ndarray:
    prompts = [f"This text is about {label}." for label in labels]
    return peers.embeddings(texts) @ peers.embeddings(prompts).T


def minilm(corpus: Corpus) -> float:
    best = minilm_cosines(corpus.texts, corpus.labels).argmax(axis=1)
    return 100 * np.mean(np.array(corpus.labels)[best] == corpus.gold)


def with_examples(predict):
    """Accuracy on the rows that are not examples, over a few draws of the examples."""

    def measure(corpus: Corpus) -> float:
        figures = []
        for seed in range(DRAWS):
            random, is_example = np.random.default_rng(seed), np.zeros(len(corpus.texts), bool)
            for label in corpus.labels:
                is_example[random.permutation(np.flatnonzero(corpus.gold == label))[:EXAMPLES]] = (
                    True
                )
            figures.append(np.mean((predict(corpus, is_example) == corpus.gold)[~is_example]))
        return 100 * np.mean(figures)

    return measure


def ours_taught(corpus: Corpus, is_example: np.ndarray) -> np.ndarray:
    known = np.where(is_example, corpus.gold, None)
    return unfitted(corpus).fit(corpus.texts, known).predict(corpus.texts)


def minilm_taught(corpus: Corpus, is_example: np.ndarray) -> np.ndarray:
    vectors = peers.embeddings(corpus.texts)
    regression = LogisticRegression(C=10, max_iter=500)
    return regression.fit(vectors[is_example], corpus.gold[is_example]).predict(vectors)


def calibration_error(classifier: TopicClassifier, corpus: Corpus) -> float:
    """Over ten equal bins of confidence, among the texts that get a label."""
    labels, scores = (column[:, 0] for column in classifier.rank(corpus.texts))
    answered = ~np.isnan(scores)
    scores, right = scores[answered], (labels == corpus.gold)[answered]
    bins = np.minimum((scores * 10).astype(int), 9)
    return np.abs(np.bincount(bins, scores - right)).sum() / len(scores)


def run() -> None:
    corpus_heading("Accuracy from label names (%)")
    corpus_row("whytopic, no fit", lambda corpus: accuracy(unfitted(corpus), corpus))
    corpus_row("whytopic, fitted", lambda corpus: accuracy(fitted(corpus), corpus))
    corpus_row("whytopic, fitted on one half, scored on the other", held_out)
    corpus_row("ZeSTE, built-in pack", lambda c: accuracy(unfitted(c, method="zeste"), c))
    corpus_row("all-MiniLM-L6-v2", minilm)

    corpus_heading(f"Accuracy with {EXAMPLES} examples a label (%)")
    corpus_row(
        "whytopic, fitted with no examples", with_examples(lambda c, _: fitted(c).predict(c.texts))
    )
    corpus_row("whytopic, fitted with them", with_examples(ours_taught))
    corpus_row("all-MiniLM-L6-v2 + logistic regression", with_examples(minilm_taught))

    corpus_heading("Expected calibration error")
    corpus_row("no fit", lambda corpus: calibration_error(unfitted(corpus), corpus), ".3f")
    corpus_row("fitted", lambda corpus: calibration_error(fitted(corpus), corpus), ".3f")
