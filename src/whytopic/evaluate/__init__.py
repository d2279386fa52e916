"""Evaluation metrics for classifiers and topic models, and the papers' baselines."""

from whytopic.evaluate.baselines import Entailment, TopicBaseline
from whytopic.evaluate.classification import accuracy, evaluate_classifier, evaluate_predictions
from whytopic.evaluate.classifier_report import ClassifierReport
from whytopic.evaluate.coherence import automatic_intrusion, diversity, embedding_coherence, npmi
from whytopic.evaluate.comparison import compare_classifiers, compare_topics
from whytopic.evaluate.human.forms import write_forms
from whytopic.evaluate.human.ratings import score_forms
from whytopic.evaluate.papers.corpora import Corpus, read_corpora
from whytopic.evaluate.papers.experiments import papers_tables
from whytopic.evaluate.papers.study import study_settings
from whytopic.evaluate.topics import TopicReport, agreement, evaluate_topics

__all__ = [
    "ClassifierReport",
    "Corpus",
    "Entailment",
    "TopicBaseline",
    "TopicReport",
    "accuracy",
    "agreement",
    "automatic_intrusion",
    "compare_classifiers",
    "compare_topics",
    "diversity",
    "embedding_coherence",
    "evaluate_classifier",
    "evaluate_predictions",
    "evaluate_topics",
    "npmi",
    "papers_tables",
    "read_corpora",
    "score_forms",
    "study_settings",
    "write_forms",
]
