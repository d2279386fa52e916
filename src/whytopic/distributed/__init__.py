"""Fit and apply both models on a Ray cluster. It needs the extra `ray`.

Examples:
    >>> with connect("auto"):
    ...     classifier = fit(TopicClassifier(["sport", "politics"]), "/data/news")
    ...     apply(classifier, "/data/news", "/data/sorted")
"""

from whytopic.distributed.connection import connect
from whytopic.distributed.jobs import apply, assign, fit
from whytopic.distributed.table import Written

__all__ = ["Written", "apply", "assign", "connect", "fit"]
