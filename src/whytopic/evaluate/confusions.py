"""The words that drew texts away from their gold label."""

from collections import defaultdict

import numpy as np

from whytopic.scoring.scorer import Scorer
from whytopic.text.corpus import sample_rows

_TEXTS = 200
_WORDS = 8


def misleading_words(scorer: Scorer, texts: list[str], gold: int | None, answer: int) -> list[str]:
    """The terms whose contributions to `answer` most exceed those to `gold`, over the texts."""
    margins: dict[int, float] = defaultdict(float)
    for row in sample_rows(len(texts), _TEXTS, seed=0):
        parts = scorer.decompose(texts[row])
        margin = np.zeros(len(parts.concepts))
        for topic, sign in [(answer, 1)] + ([] if gold is None else [(gold, -1)]):
            column = np.where(scorer.table.column_topics == topic, parts.columns, -np.inf).argmax()
            margin += sign * parts.contributions[:, column]
        for concept, amount in zip(parts.concepts.tolist(), margin.tolist(), strict=True):
            margins[concept] += amount
    strongest = sorted(margins, key=lambda concept: -margins[concept])[:_WORDS]
    return [
        scorer.tokenizer.lexicon.terms[concept] for concept in strongest if margins[concept] > 0
    ]
