import numpy as np
import pytest

from whytopic import TopicClassifier, TopicModel


@pytest.mark.parametrize(
    "make",
    [
        lambda news: TopicModel(6).fit(news.texts).merge([0, 1]),
        lambda news: TopicClassifier(news.names, method="zeste"),
        lambda news: TopicClassifier(news.names, allow_other=True),
        lambda news: TopicClassifier(news.names, multi_label=True).fit(
            news.texts, ["health"] + [None] * 59
        ),
    ],
)
def test_many_texts_are_explained_as_each_is_alone(news, make):
    long = "\n\n".join(" ".join(news.texts[start:40:5]) for start in range(3))
    texts = [*news.texts[:8], "", "Zoë’s 🚀 spacecrafft was not launched; top-up", long, long]
    explainer, topics = make(news).explainer, np.array([2] + [-1] * 10 + [3])
    for text, topic, brief in zip(texts, topics, explainer.briefs(texts, topics, 50), strict=True):
        why, chosen = explainer.explain(text, None if topic < 0 else topic)
        assert brief.topic == (-1 if chosen is None else chosen)
        assert (brief.score, brief.passages) == (pytest.approx(why.score, abs=1e-4), why.passages)
        assert (brief.note or "") in (why.note or "")
        main = [item for item in why.evidence if item.contribution > 0 and not item.minor]
        assert {
            (reason.sentence("it"), *spans): pytest.approx(amount, rel=1e-4)
            for reason, amount, spans in brief.evidence
        } == {(item.sentence("it"), *item.spans): item.contribution for item in main}
