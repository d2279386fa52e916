import numpy as np
import pytest

from whytopic import TopicClassifier

LABELS = ["business", "health", "politics", "space", "sport", "Other"]


@pytest.fixture(scope="module")
def words(english):
    """Single words, many of which are a close call between a label and the catch-all."""
    return [english.lexicon.terms[concept] for concept in range(1000, 2000)]


def test_runners_up_are_in_order_of_their_probabilities(words):
    scores = TopicClassifier(LABELS).rank(words, top=6).scores
    assert np.nanmax(np.diff(scores[:, 1:], axis=1)) <= 0


def test_a_likely_catch_all_does_not_lift_a_label_over_min_score(words):
    labels, scores = TopicClassifier(LABELS, min_score=0.4).rank(words)
    assert np.nanmin(scores[labels != "Other"]) >= 0.4
