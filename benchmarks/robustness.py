"""Corpora that do not match their labels: skewed, tiny, or about something else."""

import warnings
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.classification import accuracy, unfitted
from benchmarks.corpora import Corpus, load
from benchmarks.tables import corpus_heading, corpus_row, heading, row
from whytopic import TopicClassifier
from whytopic.errors import WhytopicWarning

DRAWS, MOST_A_LABEL, LEAST_A_LABEL = 3, 1000, 30
SCENARIOS = {
    "one label present": lambda first, second, every: first,
    "two labels present": lambda first, second, every: np.concatenate([first, second]),
    "a 90/10 split": lambda first, second, every: np.concatenate(
        [first, second[: len(first) // 9]]
    ),
    "40 texts": lambda first, second, every: every[:40],
}


def gain(choose, corpus: Corpus) -> float:
    gains = []
    labels = [label for label in corpus.labels if (corpus.gold == label).sum() >= LEAST_A_LABEL]
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        every = random.permutation(len(corpus.texts))
        present = [
            every[corpus.gold[every] == label][:MOST_A_LABEL]
            for label in random.choice(labels, 2, False)
        ]
        part = corpus.part(choose(*present, every))
        gains.append(
            accuracy(unfitted(corpus).fit(part.texts), part) - accuracy(unfitted(corpus), part)
        )
    return np.mean(gains)


def spotting(corpus: Corpus, withheld: str, fit: bool) -> list[float]:
    labels = [label for label in corpus.labels if label != withheld]
    classifier = TopicClassifier(labels, allow_other=True)
    classifier = classifier.fit(corpus.texts) if fit else classifier
    is_other, is_refused = corpus.gold == withheld, np.equal(classifier.predict(corpus.texts), None)
    area = roc_auc_score(is_other, 1 - classifier.predict_proba(corpus.texts).sum(axis=1))
    return [area, is_refused[is_other].mean(), is_refused[~is_other].mean()]


def rare_labels(corpus: Corpus) -> list[float]:
    """With each of four labels in turn thinned to 1 %: its recall, and its sure texts kept."""
    figures = []
    for label in corpus.labels[:4]:
        is_own = corpus.gold == label
        rows = np.flatnonzero(~is_own | (np.cumsum(is_own) <= (~is_own).sum() // 99))
        part = corpus.part(rows)
        before, scores = (column[:, 0] for column in unfitted(corpus).rank(part.texts))
        after = unfitted(corpus).fit(part.texts).predict(part.texts)
        groups = (
            (before, is_own[rows]),
            (after, is_own[rows]),
            (after, (before == label) & (scores >= 0.7)),
        )
        figures.append([np.mean(found[among] == label) for found, among in groups])
    return [*np.mean(figures, axis=0), np.min(figures, axis=0)[2]]


def one_sided_gain(corpus: Corpus) -> float:
    """The worst change, over four labels, that ten examples of one label alone make."""
    part = corpus.part(np.random.default_rng(0).permutation(len(corpus.texts))[:1000])
    figures = []
    for label in corpus.labels[:4]:
        is_example = (part.gold == label) & (np.cumsum(part.gold == label) <= 10)
        fitted = unfitted(corpus).fit(part.texts, np.where(is_example, part.gold, None))
        figures.append(accuracy(fitted, part))
    return min(figures) - accuracy(unfitted(corpus).fit(part.texts), part)


def sure_of_off_topic(classifier: TopicClassifier, corpus: Corpus) -> str:
    others = np.flatnonzero(~np.isin(corpus.gold, classifier.labels))
    return f"{np.mean(classifier.predict_proba(corpus.part(others).texts).max(axis=1) >= 0.9):.1%}"


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    columns = ["", "recall, no fit", "recall, fitted", "sure texts kept", "the least kept"]
    heading("A label with 1 % of the texts", columns)
    for name in ("bbc", "agnews", "dbpedia", "airline"):
        row(name, *(f"{figure:.0%}" for figure in rare_labels(load(name))))

    corpus_heading("What a fit gains over no fit, in points of accuracy")
    for name, choose in SCENARIOS.items():
        corpus_row(name, partial(gain, choose), "+.1f")
    corpus_row("ten examples of one label, over a fit with none", one_sided_gain, "+.1f")

    heading("Off-topic texts with a score of 0.9 or more", ["", "no fit", "fitted"])
    labels = ["sport", "business"]
    for corpus in map(load, ("agnews", "bbc")):
        both = TopicClassifier(labels), TopicClassifier(labels).fit(corpus.texts)
        row(corpus.name, *(sure_of_off_topic(classifier, corpus) for classifier in both))

    columns = ["", "mean AUROC", "worst AUROC", "its texts refused", "other texts refused"]
    heading("Spotting the texts of a withheld label", columns)
    for corpus in map(load, ("bbc", "agnews")):
        for fit in False, True:
            figures = np.array([spotting(corpus, label, fit) for label in corpus.labels])
            area, caught, lost = figures.mean(axis=0)
            title = f"{corpus.name}, {'fitted' if fit else 'no fit'}"
            row(title, f"{area:.3f}", f"{figures[:, 0].min():.3f}", f"{caught:.0%}", f"{lost:.0%}")
