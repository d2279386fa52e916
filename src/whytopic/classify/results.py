"""A classifier's answers, as the columns that are added to a table."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from whytopic.classify.estimator import TopicClassifier

_WHY_WORDS = 5


def label_columns(
    classifier: TopicClassifier,
    texts: list[str | None],
    *,
    top: int = 1,
    why: bool = False,
    known: Iterable[tuple[int, str]] = (),
) -> dict[str, pl.Series]:
    """`topic` and `score`, then what `why` and `top` ask for. Rows in `known` keep that label."""
    labels, scores = classifier.rank(texts, max(top, 2 if why else 1))
    if classifier.multi_label:
        labels[:, 0] = ["; ".join(names) or None for names in labels[:, 0]]
    guesses = labels[:, 0].copy()
    for row, answer in known:
        overruled = labels[row] == answer  # the model's own choice takes that place
        labels[row, overruled], scores[row, overruled] = labels[row, 0], scores[row, 0]
        labels[row, 0], scores[row, 0] = answer, 1

    def place(rank: int, label: str, score: str) -> dict[str, pl.Series]:
        return {
            label: pl.Series(labels[:, rank].tolist(), dtype=pl.String),
            score: pl.Series(np.round(scores[:, rank], 4), nan_to_null=True),
        }

    columns = place(0, "topic", "score")
    if why:
        strongest = classifier.strongest_words(texts, _WHY_WORDS)
        reasons = [
            (", ".join(words) or None) if guess == label else "your answer"
            for words, guess, label in zip(strongest, guesses, labels[:, 0], strict=True)
        ]
        columns["why"] = pl.Series(reasons, dtype=pl.String)
        columns |= place(1, "runner_up", "runner_up_score")
    for rank in range(1, top):
        columns |= place(rank, f"topic_{rank + 1}", f"score_{rank + 1}")
    return columns
