"""A classifier's labels as topics, so that every analysis serves classifiers too."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from whytopic.classify.estimator import TopicClassifier
from whytopic.classify.labels import Label
from whytopic.discover.columns import picked
from whytopic.discover.estimator import TopicModel
from whytopic.discover.method import Found, Request
from whytopic.errors import WhytopicWarning
from whytopic.scoring.confidence import Softmax
from whytopic.scoring.model import Model
from whytopic.text.corpus import Texts


@dataclass(frozen=True)
class _AsGiven:
    """A method that finds nothing new."""

    model: Model

    def find(self, texts: list[str], request: Request) -> Found:
        scorer = self.model.scorer
        columns = np.flatnonzero(scorer.table.column_topics < len(request.labels))
        is_whole = len(columns) == len(scorer.table.column_topics)  # `allow_other` adds a column
        confidence = self.model.confidence if is_whole else Softmax()
        scorer = replace(
            scorer, table=picked(scorer.table, columns, scorer.table.column_topics[columns])
        )
        return Found(scorer, confidence, scorer.tokenizer.matrix(texts))


def as_topics(classifier: TopicClassifier, texts: Texts) -> TopicModel:
    """A model with a topic for each label, and the words that it has in these texts.

    A topic's id is its label's place in `classes_`. Each text counts for its nearest label.
    """
    labels = [Label(name, (name,)) for name in classifier.classes_]
    knowledge = classifier.own_knowledge()
    model = TopicModel(labels=labels, method=_AsGiven(classifier.model), knowledge=knowledge)
    with warnings.catch_warnings(action="ignore", category=WhytopicWarning):
        return model.fit(texts)
