"""Fits with all-MiniLM-L6-v2 as the teacher, and that encoder on its own."""

import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import peers, tasks
from benchmarks.classification import EXAMPLES, accuracy, ours_taught, unfitted, with_examples
from benchmarks.corpora import NARROW, Corpus
from benchmarks.tables import both_tables, corpus_heading, corpus_row
from whytopic.errors import WhytopicWarning

ENCODER = peers.CachedEncoder()


def taught_accuracy(corpus: Corpus) -> float:
    return accuracy(unfitted(corpus, encoder=ENCODER).fit(corpus.texts), corpus)


def minilm_cosines(texts: list[str], labels: list[str]) -> np.ndarray:
    prompts = [f"This text is about {label}." for label in labels]
    return peers.embeddings(texts) @ peers.embeddings(prompts).T


def minilm_accuracy(corpus: Corpus) -> float:
    best = minilm_cosines(corpus.texts, corpus.labels).argmax(axis=1)
    return 100 * np.mean(np.array(corpus.labels)[best] == corpus.gold)


def minilm_regression(corpus: Corpus, is_example: np.ndarray) -> np.ndarray:
    vectors = peers.embeddings(corpus.texts)
    regression = LogisticRegression(C=10, max_iter=500)
    return regression.fit(vectors[is_example], corpus.gold[is_example]).predict(vectors)


ALONE = {
    "accuracy, by cosine": minilm_accuracy,
    f"accuracy, by logistic regression on {EXAMPLES} examples a label": with_examples(
        minilm_regression
    ),
}


def as_teacher() -> None:
    both_tables(
        "With MiniLM as the teacher (%)",
        {"accuracy, fitted": taught_accuracy},
    )
    corpus_heading(f"The same, with {EXAMPLES} examples a label (%)", NARROW)
    corpus_row("accuracy", with_examples(partial(ours_taught, encoder=ENCODER)), names=NARROW)


def run() -> None:
    tasks.table("With MiniLM as the teacher, on the tasks (%)", "single", tasks.with_teacher)
    tasks.table("MiniLM on its own, on the tasks (%)", "single", tasks.minilm_alone)
    warnings.simplefilter("ignore", WhytopicWarning)
    as_teacher()
    both_tables("MiniLM on its own (%)", ALONE)
