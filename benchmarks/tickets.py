"""Many labels: support intents, several labels a text, and a large taxonomy."""

from collections import Counter

import numpy as np
from sklearn.metrics import average_precision_score, f1_score

from benchmarks import classification as base
from benchmarks.corpora import frame, load
from benchmarks.tables import heading, row
from whytopic import TopicClassifier

# Model-written: Reuters' codes in words. The other common codes are words already.
REUTERS_WORDS = {
    "acq": "acquisitions",
    "crude": "crude oil",
    "dlr": "dollar",
    "earn": "earnings",
    "gnp": "gross national product",
    "interest": "interest rates",
    "money-fx": "foreign exchange",
    "money-supply": "money supply",
    "nat-gas": "natural gas",
    "ship": "shipping",
    "veg-oil": "vegetable oil",
    "bop": "balance of payments",
    "cpi": "consumer price index",
}


def intents() -> None:
    corpus = load("banking77")
    heading(
        "banking77: accuracy (%)", ["", "no fit", "fitted", f"{base.EXAMPLES} examples a label"]
    )
    ours = base.accuracy(base.unfitted(corpus), corpus), base.accuracy(base.fitted(corpus), corpus)
    row("whytopic", *(f"{x:.1f}" for x in (*ours, base.with_examples(base.ours_taught)(corpus))))
    taught = base.with_examples(base.minilm_taught)(corpus)
    row("all-MiniLM-L6-v2", f"{base.minilm(corpus):.1f}", "", f"{taught:.1f}")


def several_labels() -> None:
    table = frame("reuters").filter(split="test")
    texts, codes = table["text"].to_list(), table["labels"].to_list()
    common = [code for code, _ in Counter(code for some in codes for code in some).most_common(20)]
    code_of = {REUTERS_WORDS.get(code, code): code for code in common}
    labels = sorted(code_of)
    gold = np.array([[code_of[label] in some for label in labels] for some in codes])

    def report(name: str, scores: np.ndarray, threshold: float | None) -> None:
        cuts = np.quantile(scores, np.linspace(0.8, 0.995, 40))
        best = max(f1_score(gold, scores > cut, average="micro") for cut in cuts)
        own = f"{f1_score(gold, scores > threshold, average='micro'):.3f}" if threshold else ""
        first = gold[np.arange(len(gold)), scores.argmax(axis=1)][gold.any(axis=1)].mean()
        row(
            name, f"{average_precision_score(gold, scores):.3f}", f"{first:.3f}", f"{best:.3f}", own
        )

    columns = [
        "mean average precision",
        "first label right",
        "micro F1, best threshold",
        "micro F1, default",
    ]
    heading("reuters: the 20 commonest labels of the test set, multi-label", ["", *columns])
    classifier = TopicClassifier(labels, multi_label=True)
    report("whytopic, no fit", classifier.predict_proba(texts), 0.5)
    report("whytopic, fitted", classifier.fit(texts).predict_proba(texts), 0.5)
    report("all-MiniLM-L6-v2", base.minilm_cosines(texts, labels), None)


def run() -> None:
    intents()
    several_labels()
