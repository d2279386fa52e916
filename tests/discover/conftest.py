from collections import Counter

import pytest

from whytopic import TopicModel


@pytest.fixture
def model(news):
    """Five topics of the example news, fitted anew so that a test may edit them."""
    return TopicModel(5).fit(news.texts)


@pytest.fixture
def topic_of(news):
    """The id that most of a label's texts have."""

    def find(model, label):
        texts = [text for text, gold in zip(*news, strict=True) if gold == label]
        return Counter(model.predict(texts).tolist()).most_common(1)[0][0]

    return find
