import numpy as np
import pytest

from whytopic import TopicClassifier


def test_bbc_with_and_without_a_fit(corpus, monkeypatch):
    bbc = corpus("bbc")
    assert TopicClassifier(bbc.names).score(*bbc) >= 0.88
    scores = []
    for threads in "1", "2":
        monkeypatch.setenv("WHYTOPIC_THREADS", threads)
        classifier = TopicClassifier(bbc.names).fit(bbc.texts)
        scores.append(classifier.decision_function(bbc.texts))
    assert classifier.score(*bbc) >= 0.95
    assert (scores[0] == scores[1]).all()


@pytest.mark.parametrize("name", ["bbc", "agnews"])
@pytest.mark.parametrize("sizes", [(400,), (300, 300), (360, 40), (10, 10, 10, 10)])
def test_a_fit_is_safe_on_skewed_and_small_corpora(corpus, name, sizes):
    texts, labels = full = corpus(name)
    gains = []
    for shift in range(4):
        present = np.roll(full.names, shift)
        rows = [
            r
            for label, size in zip(present, sizes, strict=False)
            for r in np.flatnonzero(np.array(labels) == label)[shift * 30 :][:size]
        ]
        part = [texts[row] for row in rows], [labels[row] for row in rows]
        classifier = TopicClassifier(full.names)
        gains.append(-classifier.score(*part) + classifier.fit(part[0]).score(*part))
    assert np.mean(gains) >= -0.02
