"""A least size, dropped topics, other names and words, and the changes between two models."""

import numpy as np
import pytest

from whytopic import Representation, TopicModel, analysis, load
from whytopic.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:The texts allow only")


def sizes_are_right(model, texts):
    assert model.labels_.tolist() == model.predict(texts).tolist()
    return all(topic.size == np.sum(model.labels_ == topic.id) for topic in model.topics_)


@pytest.mark.parametrize("least", [6, 13, 1000])
def test_no_topic_is_below_the_least_size(news, least):
    model = TopicModel(14, min_topic_size=least).fit(news.texts)
    assert min(topic.size for topic in model.topics_) >= min(least, 60)
    assert list(model.topic_names) == list(range(len(model.topics_)))
    assert sizes_are_right(model, news.texts) and model.labels_.min() == 0


def test_a_given_label_may_be_smaller(news):
    model = TopicModel(labels=news.names[:4], min_topic_size=40).fit(news.texts)
    assert [topic.name for topic in model.topics_] == sorted(news.names[:4])


def test_a_dropped_topics_texts_get_their_next_best(model, news):
    before, mixes, names = model.labels_, model.transform(news.texts), model.topic_names
    mixes[:, 1] = 0
    model.drop(names.pop(1))
    assert model.labels_.tolist() == mixes.argmax(axis=1).tolist() != before.tolist()
    assert model.topic_names == names
    assert sizes_are_right(model, news.texts)
    assert model.term_counts_.size == 60


def test_a_discarded_topics_texts_get_none_whatever_follows(model, news, tmp_path):
    before = model.labels_
    is_junk = np.isin(before, [1, 3])
    model.drop(1, reassign=False).drop([3], reassign=False)
    assert model.labels_.tolist() == np.where(is_junk, -1, before).tolist()
    assert sizes_are_right(model, news.texts)
    junk = news.texts[is_junk.argmax()]
    assert (model.explain(junk).topic, model.explain(junk).label) == (-1, None)
    assert model.transform(news.texts).shape == (60, 3)
    assert len(analysis.text_map(model)) == (~is_junk).sum()
    assert [x is None for x in model.to_classifier().predict(news.texts)] == is_junk.tolist()

    model.save(tmp_path / "model")
    model = load(tmp_path / "model").split(0, texts=news.texts).merge([2, 4])
    assert list(model.topic_names) == [0, 2, 5]
    assert sizes_are_right(model, news.texts)
    assert (model.labels_ < 0).tolist() == is_junk.tolist()
    assert (model.partial_fit(news.texts).labels_ < 0).tolist() == is_junk.tolist()
    assert (model.drop(5).labels_[is_junk] < 0).all()


def test_one_topic_must_stay(model):
    with pytest.raises(InputError, match="every topic"):
        model.drop(range(5))
    with pytest.raises(InputError, match="min_topic_size"):
        TopicModel(min_topic_size=0.1).fit(["a comet"])


def test_names_and_words_are_replaced_with_no_new_fit(model, news):
    own, labels = model.topics_, model.labels_
    model.rename(0, "mine").describe(lambda words, _: Representation(words[1], words[:1]))
    assert [t.name for t in model.topics_] == ["mine", *(t.words[1] for t in own[1:])]
    assert (model.labels_ == labels).all()
    model.partial_fit(news.texts[:5])
    assert [t.words for t in model.topics_[1:]] == [t.words[:1] for t in own[1:]]
    assert all(len(topic.words) == 10 for topic in model.describe().topics_)
    with pytest.raises(InputError, match="`namer` must"):
        model.describe(lambda words, _: Representation("name", "no list"))


def test_changes_between_two_waves(news, topic_of):
    def wave(*without):
        texts = [text for text, gold in zip(*news, strict=True) if gold not in without]
        return TopicModel(5 - len(without)).fit(texts)

    before, after = wave("sport"), wave("space")
    parted = topic_of(after, "health")
    changes = analysis.topic_changes(before, after.split(parted))
    of = dict(changes.group_by("change").agg("after").rows())
    assert of["new"] == [topic_of(after, "sport")]
    assert sorted(of["split"]) == [parted, 4] and len(of["same"]) == 2
    assert changes.filter(change="gone")["before"].to_list() == [topic_of(before, "space")]
    assert analysis.topic_changes(after, before).filter(change="merged").height == 2


@pytest.mark.parametrize(("count", "levels"), [(1, 0), (2, 1), (3, 2), (15, 2), (55, 3)])
def test_the_hierarchy_has_few_levels_and_every_topic(news, count, levels):
    def depth(branch):
        assert len(branch.children) != 1
        assert not branch.children or branch.size == sum(child.size for child in branch.children)
        return max((1 + depth(child) for child in branch.children), default=0)

    root = analysis.hierarchy(model := TopicModel(count).fit(news.texts))
    assert depth(root) == levels
    assert root.topics == list(model.topic_names)
