"""Open a saved model."""

import os

from whytopic.classify.estimator import TopicClassifier
from whytopic.discover.estimator import TopicModel
from whytopic.knowledge.lookup import KnowledgeLike
from whytopic.predictor import restored

Estimator = TopicClassifier | TopicModel


def load(path: str | os.PathLike[str], *, knowledge: KnowledgeLike = None) -> Estimator:
    """Open a saved model of either kind.

    Args:
        path: A file that `save` wrote.
        knowledge: Where its pack is, if not installed under its name. Only paths and edits need it.

    Returns:
        A `TopicClassifier` or a `TopicModel`.

    Raises:
        InputError: The file is missing, damaged or of a newer format.

    Examples:
        >>> TopicClassifier(["space", "sport"]).save("news.whytopic")
        >>> load("news.whytopic").predict(["A late goal"])[0]
        'sport'
    """
    kinds: list[type[Estimator]] = [TopicClassifier, TopicModel]
    return restored(path, kinds, knowledge)
