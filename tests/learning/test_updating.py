import numpy as np
import pytest

from whytopic import TopicClassifier, load
from whytopic.learning.updating import Lesson, updated

TAUGHT, ALIKE = "The violin concert was sold out", "Tickets for the violin concert"


@pytest.mark.parametrize("settings", [{}, {"multi_label": True}, {"method": "zeste"}], ids=str)
def test_a_saved_model_learns_an_answer_and_keeps_the_rest(settings, news, english, tmp_path):
    TopicClassifier(news.names, **settings).fit(news.texts).save(tmp_path / "model")
    classifier = load(tmp_path / "model")
    before = classifier.decide([TAUGHT, ALIKE, *news.texts]).selected()
    topic = next(topic for topic in range(5) if topic not in before[0] + before[1])
    marks = np.where(np.arange(5) == topic, 1, -1)
    classifier.model_ = updated(classifier.model, english, Lesson({TAUGHT: marks}, (), news.texts))
    after = classifier.decide([TAUGHT, ALIKE, *news.texts]).selected()
    assert after[0] == [topic]
    assert sum(old != new for old, new in zip(before[2:], after[2:], strict=True)) <= 3
    why = classifier.explain(ALIKE, news.names[topic])
    assert why.score == pytest.approx(classifier.decision_function([ALIKE])[0, topic], abs=1e-3)
    assert why.evidence[0].term in ("violin", "concert", "violin concert")
