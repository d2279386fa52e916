"""Open a saved model."""

import os

from whytopic.classify.estimator import TopicClassifier
from whytopic.discover.estimator import TopicModel
from whytopic.io.models import model_contents
from whytopic.knowledge.lookup import KnowledgeLike

Estimator = TopicClassifier | TopicModel

_KINDS = {"TopicClassifier": TopicClassifier, "TopicModel": TopicModel}


def load(path: str | os.PathLike[str], *, knowledge: KnowledgeLike = None) -> Estimator:
    """Open a saved model of either kind.

    It predicts without its pack. For paths it looks for the pack by name, or uses `knowledge`.
    """
    with model_contents(path) as (kind, settings, state):
        estimator: Estimator = _KINDS[kind](**settings)
        for name, value in state.items():
            setattr(estimator, name, value)
        estimator.predict(["a check that its parts fit together"])
    if knowledge is not None:
        estimator.knowledge = knowledge
    return estimator
