"""A stand-in for the zero-shot classification pipeline of Hugging Face's transformers."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from whytopic.classify.estimator import TopicClassifier
from whytopic.errors import WhytopicWarning
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.text.corpus import Texts, as_texts

_PIPELINE_ARGUMENTS = {
    *("hypothesis_template", "multi_class", "batch_size", "num_workers", "device"),
    *("truncation", "padding", "max_length", "add_special_tokens"),
}


def zero_shot(
    sequences: str | Texts,
    candidate_labels: str | Iterable[str],
    *,
    multi_label: bool = False,
    knowledge: KnowledgeLike = None,
    **unused: Any,
) -> dict[str, Any] | list[dict[str, Any]]:
    """Classify texts as the zero-shot pipeline does.

    Args:
        sequences: A text, or many.
        candidate_labels: Names, or one string with commas. A single label is judged on its own.
        multi_label: Judge each label on its own.
        knowledge: A `Knowledge`, or a pack's name or folder.
        **unused: The pipeline's other arguments, such as `hypothesis_template`, `batch_size`,
            `num_workers` and `truncation`. Like it, this takes any name; one that the pipeline
            does not document gives a warning.

    Returns:
        `{"sequence", "labels", "scores"}` with the best label first; a list of those for many.

    Examples:
        >>> zero_shot("A spacecraft in orbit", "sport, space")["labels"]
        ['space', 'sport']
        >>> zero_shot(["A late goal"], ["sport", "space"], truncation=True)[0]["labels"]
        ['sport', 'space']
    """
    multi_label = unused.get("multi_class", multi_label)  # its name in older transformers
    if unknown := sorted(unused.keys() - _PIPELINE_ARGUMENTS):
        warnings.warn(f"zero_shot ignores {', '.join(unknown)}.", WhytopicWarning, stacklevel=2)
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
