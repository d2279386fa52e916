"""Which texts a person should check first."""

import numpy as np

from whytopic.classify.estimator import TopicClassifier
from whytopic.text.corpus import Texts, as_texts


def worth_checking(classifier: TopicClassifier, texts: Texts, n: int) -> list[int]:
    """The rows of the `n` closest calls, taken from each label in turn, with no text twice."""
    strings = as_texts(texts)
    labels, scores = classifier.rank(strings, top=2)
    first_rows = {text: row for row, text in reversed(list(enumerate(strings)))}
    rows = np.array(sorted(first_rows.values()), int)
    rows = rows[~np.isnan(scores[rows]).all(axis=1)]
    margins = np.abs(np.diff(np.nan_to_num(scores[rows]), axis=1))[:, 0]
    rows = rows[np.argsort(margins, kind="stable")]
    turns: dict[str, int] = {}
    rounds = []
    for label in map(str, labels[rows, 0]):
        turns[label] = turns.get(label, 0) + 1
        rounds.append(turns[label])
    chosen: list[int] = rows[np.argsort(rounds, kind="stable")[:n]].tolist()
    return chosen
