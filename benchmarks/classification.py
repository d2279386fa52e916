"""Accuracy from label names, and with few or many examples."""

import warnings
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.corpora import NARROW, Corpus, load
from benchmarks.tables import both_tables, corpus_heading, corpus_row, heading, row
from whytopic import TopicClassifier
from whytopic.errors import WhytopicWarning

EXAMPLES, DRAWS = 8, 2
CURVE_CORPORA, CURVE_COUNTS = (*NARROW, "agnews"), (0, 40, 300, 1200, 4500)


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


def macro_f1(classifier: TopicClassifier, corpus: Corpus) -> float:
    found = [label or "" for label in classifier.predict(corpus.texts)]
    return 100 * f1_score(corpus.gold.tolist(), found, labels=corpus.labels, average="macro")


def draw_examples(corpus: Corpus, seed: int) -> np.ndarray:
    random, is_example = np.random.default_rng(seed), np.zeros(len(corpus.texts), bool)
    for label in corpus.labels:
        is_example[random.permutation(np.flatnonzero(corpus.gold == label))[:EXAMPLES]] = True
    return is_example


def with_examples(predict):
    """Accuracy on the rows that are not examples, over a few draws of the examples."""

    def measure(corpus: Corpus) -> float:
        figures = []
        for seed in range(DRAWS):
            is_example = draw_examples(corpus, seed)
            figures.append(np.mean((predict(corpus, is_example) == corpus.gold)[~is_example]))
        return 100 * np.mean(figures)

    return measure


def ours_taught(corpus: Corpus, is_example: np.ndarray, **settings) -> np.ndarray:
    known = np.where(is_example, corpus.gold, None)
    return unfitted(corpus, **settings).fit(corpus.texts, known).predict(corpus.texts)


def svm(seen: Corpus, unseen: Corpus) -> float:
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    return 100 * model.fit(seen.texts, seen.gold.tolist()).score(unseen.texts, unseen.gold.tolist())


def halves(corpus: Corpus) -> tuple[Corpus, Corpus]:
    return corpus.part(range(0, len(corpus.texts), 2)), corpus.part(range(1, len(corpus.texts), 2))


def supervised(corpus: Corpus) -> float:
    seen, unseen = halves(corpus)
    return accuracy(unfitted(corpus).fit(seen.texts, seen.gold), unseen)


def learning_curve() -> None:
    heading("Learning curve (%): whytopic; TF-IDF + linear SVM", ["labelled", *CURVE_CORPORA])
    for count in CURVE_COUNTS:
        cells = []
        for corpus in map(load, CURVE_CORPORA):
            order = np.random.default_rng(0).permutation(len(corpus.texts))
            seen, unseen = corpus.part(order[:4500]), corpus.part(order[4500:6000])
            known = [*seen.gold[:count], *[None] * (4500 - count)]
            cells.append(f"{accuracy(unfitted(corpus).fit(seen.texts, known), unseen):.1f}")
            cells[-1] += f"; {svm(seen.part(range(count)), unseen):.1f}" if count else ""
        row(f"{count:,}", *cells)


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    both_tables(
        "Accuracy (%)",
        {
            "no fit": lambda corpus: accuracy(unfitted(corpus), corpus),
            "fitted": lambda corpus: accuracy(fitted(corpus), corpus),
            "fitted on one half, scored on the other": held_out,
            f"fitted with {EXAMPLES} examples a label": with_examples(ours_taught),
            "ZeSTE": lambda corpus: accuracy(unfitted(corpus, method="zeste"), corpus),
            "macro F1, no fit": lambda corpus: macro_f1(unfitted(corpus), corpus),
            "macro F1, fitted": lambda corpus: macro_f1(fitted(corpus), corpus),
        },
    )
    corpus_heading("Even rows labelled, scored on the odd (%)", NARROW)
    corpus_row("whytopic", supervised, names=NARROW)
    corpus_row("TF-IDF bigrams + linear SVM", lambda corpus: svm(*halves(corpus)), names=NARROW)
    learning_curve()
