"""Measure classifiers and topics, beside the papers' baselines."""

from whytopic.evaluate.classification import (
    accuracy,
    evaluate_classifier,
    evaluate_predictions,
)
from whytopic.evaluate.classifier_report import ClassifierReport
from whytopic.evaluate.coherence import diversity, embedding_coherence, npmi
from whytopic.evaluate.topics import TopicReport, agreement, evaluate_topics

__all__ = [
    "ClassifierReport",
    "TopicReport",
    "accuracy",
    "agreement",
    "diversity",
    "embedding_coherence",
    "evaluate_classifier",
    "evaluate_predictions",
    "evaluate_topics",
    "npmi",
]
