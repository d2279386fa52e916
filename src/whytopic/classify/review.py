"""Uncertainty sampling: the texts that a person should label next."""

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.classifier import Classifier
from whytopic.classify.method import residual_topics
from whytopic.results.ranks import named, ranked
from whytopic.text.corpus import Texts, as_texts

_IN_DOUBT = 2  # log odds from the threshold; beyond it, a label gets no turn of its own


def worth_checking(classifier: Classifier, texts: Texts, n: int) -> list[int]:
    """Choose the texts that a person should label next, by margin sampling.

    A close call is between a text's two best labels or, with `multi_label`, between a label's
    probability and its threshold.

    Args:
        classifier: A fitted or unfitted classifier.
        texts: The candidates.
        n: How many to choose.

    Returns:
        The rows of the closest calls, taken from each label in turn, with no text twice, and none
        of the classifier's examples.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"])
        >>> worth_checking(clf, ["A spacecraft in orbit", "Astronauts played football"], 1)
        [1]
    """
    strings = as_texts(texts)
    if classifier.multi_label:
        labels, _, margins = closest_calls(classifier, strings)
        has_a_turn = margins < _IN_DOUBT
    else:
        names, scores = ranked(classifier.codebook, classifier.decide(strings, 2), 2)
        labels, has_a_turn = names[:, 0], np.ones(len(strings), bool)
        margins = np.abs(np.diff(np.nan_to_num(scores), axis=1))[:, 0]
        margins[np.isnan(scores).all(axis=1)] = np.inf
    first_rows = {text: row for row, text in reversed(list(enumerate(strings)))}
    rows = np.array(sorted(first_rows.values()), int)
    rows = rows[np.isfinite(margins[rows]) & ~classifier.is_example(strings)[rows]]
    rows = rows[np.argsort(margins[rows], kind="stable")]
    turns: dict[str, int] = {}
    rounds = []
    for label in map(str, labels[rows]):
        turns[label] = turns.get(label, 0) + 1
        rounds.append(turns[label])
    order = np.argsort(np.where(has_a_turn[rows], rounds, np.inf), kind="stable")
    chosen: list[int] = rows[order[:n]].tolist()
    return chosen


def closest_calls(classifier: Classifier, texts: Texts) -> tuple[Array, Array, Array]:
    """For each text of a multi-label classifier, the label that is nearest to its threshold.

    Gives its name, its probability, and the distance in log odds, which is infinite for a text
    with no usable word.
    """
    proba = np.concatenate(classifier._map(classifier._rule().proba, texts))
    threshold = 0.5 if classifier.min_score is None else classifier.min_score
    distances = np.abs(_log_odds(proba) - _log_odds(np.array(threshold)))
    distances[~proba.any(axis=1)] = np.inf
    distances[:, residual_topics(classifier.taxonomy)] = np.inf  # no threshold decides "Other"
    at = np.arange(len(proba)), distances.argmin(axis=1)
    return named(classifier.codebook, at[1]), proba[at], distances[at]


def _log_odds(proba: Array) -> Array:
    clipped = proba.clip(1e-12, 1 - 1e-12)
    return np.asarray(np.log(clipped / (1 - clipped)))
