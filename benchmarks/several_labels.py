"""Several labels a text, and long documents by passage."""

import warnings

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import SEVERAL, MultiLabelCorpus, load, load_several
from benchmarks.fitting.stages import micro_f1
from benchmarks.tables import heading, row
from whytopic import TopicClassifier

CODED, DOCUMENTS, PARAGRAPHS = 1000, 300, (6, 4, 2)


def count_error(found: np.ndarray, gold: np.ndarray) -> float:
    return np.abs(found.sum(axis=0) - gold.sum(axis=0)).sum() / gold.sum()


def ours(corpus: MultiLabelCorpus, *, fit: bool = True, coded: int = 0) -> np.ndarray:
    classifier = TopicClassifier(corpus.labels, multi_label=True)
    y = [np.array(corpus.labels)[applies].tolist() for applies in corpus.gold[:coded]]
    if fit:
        classifier.fit(corpus.texts, y + [None] * (len(corpus.texts) - coded))
    return classifier.predict_proba(corpus.texts[coded:]) > 0.5


def search(corpus: MultiLabelCorpus) -> np.ndarray:
    words = [label.split(" and ") for label in corpus.labels]
    counter = CountVectorizer(ngram_range=(1, 3), vocabulary=sum(words, []))  # noqa: RUF017
    counts = counter.transform(corpus.texts).toarray()
    return np.add.reduceat(counts, np.cumsum([0, *map(len, words)])[:-1], axis=1) > 0


def regression(corpus: MultiLabelCorpus) -> np.ndarray:
    each = OneVsRestClassifier(LogisticRegression(C=10, class_weight="balanced", max_iter=500))
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), each)
    return model.fit(corpus.texts[:CODED], corpus.gold[:CODED]).predict(corpus.texts[CODED:]) > 0


def joined(name: str) -> tuple[MultiLabelCorpus, np.ndarray]:
    """Documents of paragraphs on three subjects, and each subject's share of their length."""
    corpus, random = load(name), np.random.default_rng(0)
    texts, documents = np.array(corpus.texts, object), []
    lengths = np.zeros((DOCUMENTS, len(corpus.labels)))
    for document in lengths:
        paragraphs = []
        for label, count in zip(random.permutation(len(document)), PARAGRAPHS, strict=False):
            drawn = random.choice(texts[corpus.gold == corpus.labels[label]], count).tolist()
            paragraphs += drawn
            document[label] = sum(map(len, drawn))
        documents.append("\n\n".join(paragraphs))
    shares = lengths / lengths.sum(axis=1, keepdims=True)
    return MultiLabelCorpus(name, documents, corpus.labels, shares > 0), shares


def run() -> None:
    warnings.simplefilter("ignore")
    heading("Micro F1; count error", ["", *SEVERAL, "mean"])
    for name, predict in {
        "A search for the labels' words": search,
        "whytopic, no fit": lambda corpus: ours(corpus, fit=False),
        "whytopic, fitted": ours,
        f"whytopic, with {CODED:,} coded rows": lambda corpus: ours(corpus, coded=CODED),
        "TF-IDF + logistic regression, with the same": regression,
    }.items():
        figures = []
        for corpus in map(load_several, SEVERAL):
            gold = corpus.gold[-len(found := predict(corpus)) :]
            figures.append([micro_f1(found, gold), count_error(found, gold)])
        row(name, *(f"{f1:.3f}; {error:.2f}" for f1, error in [*figures, np.mean(figures, axis=0)]))

    heading(
        "Joined documents", ["", "micro F1", "share misplaced", "the same, one label a passage"]
    )
    for name in ("agnews", "dbpedia"):
        corpus, shares = joined(name)
        fitted = [
            TopicClassifier(corpus.labels, multi_label=m).fit(corpus.texts) for m in (True, False)
        ]
        kept = [np.minimum(each.shares(corpus.texts), shares).sum(axis=1).mean() for each in fitted]
        f1 = micro_f1(fitted[0].predict_proba(corpus.texts) > 0.5, corpus.gold)
        row(name, f"{f1:.3f}", *(f"{1 - share:.2f}" for share in kept))
