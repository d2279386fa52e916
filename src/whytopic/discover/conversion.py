"""Found topics as a classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label, as_labels
from whytopic.discover.columns import with_table
from whytopic.discover.findings import Findings


def as_classifier(
    findings: Findings, given: Sequence[Label], settings: dict[str, Any]
) -> TopicClassifier:
    """A fitted classifier with the same weights, whose labels are described by the top words."""
    wording = {label.name: label for label in given}
    labels = [
        replace(wording[topic.name], parent=None)
        if topic.name in wording
        else Label(topic.name, (topic.name, *topic.words))
        for topic in findings.topics
    ]
    taxonomy = as_labels(labels)
    order = np.array(sorted(range(len(labels)), key=lambda place: labels[place].name))
    table = findings.model.scorer.table
    model = with_table(
        findings.model, replace(table, column_topics=np.argsort(order)[table.column_topics])
    )
    classifier = TopicClassifier(list(taxonomy), **settings)
    classifier.model_ = replace(model, goals=[model.goals[place] for place in order])
    classifier.taxonomy_ = taxonomy
    return classifier
