"""As many topics as the corpus has, with levels, small topics and figures of trust."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from whytopic import TopicModel, load
from whytopic.discover.clustering.kmeans import k_means
from whytopic.discover.clustering.levels import _rand_index
from whytopic.errors import InputError

CAT = "My cat knocked the birthday cake off the table"


def invented(english, subjects, size, seed=0):
    """Texts on subjects that each have eight words of their own."""
    random = np.random.default_rng(seed)
    words = [w for w in list(english.lexicon.terms)[1500:9000] if w.isalpha() and len(w) > 4]
    vocabulary = random.choice(words, (subjects, 8), replace=False)
    labels = np.arange(size) % subjects
    return [
        " ".join(random.choice(vocabulary[label], 5, replace=False)) for label in labels
    ], labels


@pytest.mark.parametrize("subjects", [6, 80])
def test_the_number_of_topics_follows_the_corpus(english, subjects):
    texts, labels = invented(english, subjects, 25 * subjects)
    model = TopicModel().fit(texts)
    assert adjusted_mutual_info_score(labels, model.labels_) > 0.9
    assert np.median([[t.coherence, t.stability or 1] for t in model.topics_], axis=0).min() > 0.8


def test_a_topic_that_is_forced_on_a_corpus_is_not_trusted(english):
    texts, _ = invented(english, 3, 150)
    assert np.mean([topic.stability for topic in TopicModel(12).fit(texts).topics_]) < 0.7


def test_levels_go_both_ways_also_after_loading(english, tmp_path):
    texts, _ = invented(english, 8, 400)
    model = TopicModel().fit(texts)
    count = len(model.topics_)
    assert len(model.broader().topics_) < count < len(model.finer().topics_)
    assert len(model.finer().broader().topics_) == len(model.topics_) == count
    model.save(tmp_path / "model")
    assert (load(tmp_path / "model").finer(texts).labels_ == model.finer().labels_).all()
    with pytest.raises(InputError, match="Only a fit with"):
        TopicModel(3).fit(texts).finer()


def test_a_tight_subject_with_few_texts_gets_a_topic(news):
    random = np.random.default_rng(0)
    words = {
        name: " ".join(t for t, x in zip(*news, strict=True) if x == name).split()
        for name in news.names
    }
    texts = [" ".join(random.choice(words[name], 14)) for name in news.names * 600]
    rare = ["violin", "cello", "orchestra", "sonata", "concerto", "conductor", "symphony", "viola"]
    model = TopicModel().fit(texts + [" ".join(random.choice(rare, 5, False)) for _ in range(16)])
    assert model.topic(model.labels_[-1]).size == 16


@pytest.mark.parametrize("n_topics", ["auto", 6])
def test_copies_get_a_topic_of_their_own(news, n_topics):
    model = TopicModel(n_topics).fit(news.texts + [CAT] * 20)
    assert model.topic(model.labels_[-1]).size == 20
    assert adjusted_mutual_info_score(news.labels, model.labels_[:-20]) > 0.85


def test_long_texts_give_subjects_and_not_kinds_of_mixture(news):
    random = np.random.default_rng(0)
    by_name = [[t for t, x in zip(*news, strict=True) if x == name] for name in news.names]
    speeches = [
        "\n\n".join(" ".join(random.choice(texts, 3)) for texts in by_name * 5) for _ in range(12)
    ]
    model = TopicModel(5).fit(speeches)
    assert adjusted_mutual_info_score(news.labels, model.predict(news.texts)) > 0.9
    assert model.shares(speeches) == pytest.approx(np.full((12, 5), 0.2), abs=0.06)


def test_k_means_and_the_rand_index_agree_with_scikit_learns():
    random = np.random.default_rng(0)
    points = (random.normal(size=(8, 6)).repeat(50, 0) + random.normal(0, 0.4, (400, 6))).astype(
        "f"
    )
    clusters = k_means(points, np.arange(400, dtype=np.uint64), 8, 0)
    theirs = KMeans(8, n_init=5, random_state=0).fit(points)
    assert adjusted_rand_score(clusters, theirs.labels_) > 0.9
    other = random.integers(2, size=400) * theirs.labels_
    assert _rand_index(clusters, other) == pytest.approx(adjusted_rand_score(clusters, other))
