"""A stand-in for the zero-shot classification pipeline of Hugging Face's transformers."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from whytopic.classify.estimator import TopicClassifier
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.text.corpus import Texts, as_texts


def zero_shot(
    sequences: str | Texts,
    candidate_labels: str | Iterable[str],
    *,
    multi_label: bool = False,
    hypothesis_template: str | None = None,
    batch_size: int | None = None,
    knowledge: KnowledgeLike = None,
) -> dict[str, Any] | list[dict[str, Any]]:
    """Classify texts as the zero-shot pipeline does.

    Args:
        sequences: A text, or many.
        candidate_labels: Names, or one string with commas. A single label is judged on its own.
        multi_label: Judge each label on its own.
        hypothesis_template: Not used.
        batch_size: Not used.
        knowledge: A `Knowledge`, or a pack's name or folder.

    Returns:
        `{"sequence", "labels", "scores"}` with the best label first; a list of those for many.

    Examples:
        >>> zero_shot("A spacecraft in orbit", "sport, space")["labels"]
        ['space', 'sport']
    """
    if isinstance(candidate_labels, str):
        candidate_labels = [label.strip() for label in candidate_labels.split(",") if label.strip()]
    labels = list(candidate_labels)
    texts = [sequences] if isinstance(sequences, str) else as_texts(sequences)
    each_alone = multi_label or len(labels) == 1
    classifier = TopicClassifier(labels, multi_label=each_alone, knowledge=knowledge)
    proba, names = classifier.predict_proba(texts), classifier.classes_
    orders = np.argsort(-proba, kind="stable")
    results = [
        {"sequence": text, "labels": names[order].tolist(), "scores": row[order].tolist()}
        for text, row, order in zip(texts, proba, orders, strict=True)
    ]
    return results[0] if isinstance(sequences, str) else results
