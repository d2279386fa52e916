"""Renames and merges for a classifier, which are changes to its labels."""

from dataclasses import replace

from whytopic import Label, TopicClassifier
from whytopic.classify.labels import as_labels
from whytopic.errors import InputError


def label_at(classifier: TopicClassifier, topic: int) -> Label:
    labels = as_labels(classifier.labels)
    if not 0 <= topic < len(labels):
        raise InputError(f"There is no topic {topic}. Their ids are 0 to {len(labels) - 1}.")
    return labels[topic]


def joined(classifier: TopicClassifier, old: list[Label], name: str) -> list[Label]:
    """The labels, with one of this name that means all that the old ones meant."""
    about = dict.fromkeys(word for label in old if not label.is_catch_all for word in label.wording)
    without = dict.fromkeys(word for label in old for word in label.without)
    parent = None if old[0].parent in [label.name for label in old] else old[0].parent
    new = Label(name, tuple(about), tuple(without), parent)
    others = [label for label in as_labels(classifier.labels) if label not in old]
    heirs = {label.name: name for label in old}
    others = [
        replace(other, parent=heirs.get(other.parent or "", other.parent)) for other in others
    ]
    return [*others, Label(name) if old[0].is_catch_all else new]
