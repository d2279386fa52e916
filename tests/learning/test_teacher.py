import subprocess
import sys

import numpy as np
import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.errors import InputError
from whytopic.learning.settings import TEACHER


class Oracle:
    """An encoder that knows each text's label, and counts what it is asked."""

    def __init__(self, texts, labels):
        self.label_of, self.names, self.asked = (
            dict(zip(texts, labels, strict=True)),
            sorted(set(labels)),
            [],
        )

    def encode(self, texts):
        self.asked += texts
        return np.array(
            [[name in self.label_of.get(t, t) for name in self.names] for t in texts], float
        )


@pytest.fixture(scope="module")
def corpus():
    """Each text has one word that goes with its label, among words that mislead."""
    random = np.random.default_rng(0)
    misleading = ["football goal striker", "tennis racket serve", "bread butter cheese"]
    filler = [f"q{a}{b}w" for a in "bcdfghjklm" for b in "bcdfghjklm"]
    labels = list(random.choice(["apple", "tiger"], 400))
    texts = [
        f"{random.choice(misleading)} {label[0]}xq{random.choice(list('bcdf'))}z "
        f"{random.choice(filler)}"
        for label in labels
    ]
    return texts, labels


def agreement(found, labels):
    share = np.mean((np.array(labels) == "apple") == (found == 0))
    return max(share, 1 - share)


def test_a_teacher_changes_the_topics_and_is_not_needed_afterwards(corpus):
    texts, labels = corpus
    oracle = Oracle(*corpus)
    assert agreement(TopicModel(2).fit(texts).labels_, labels) < 0.7
    model = TopicModel(2, encoder=oracle).fit(texts)
    asked = len(oracle.asked)
    assert agreement(model.predict(texts), labels) > 0.95
    assert len(oracle.asked) == asked
    given = TopicModel(2).fit(texts, embeddings=oracle.encode(texts))
    assert (given.labels_ == model.labels_).all()


def test_a_classifier_learns_the_teachers_labels_and_loads_without_torch(corpus, tmp_path):
    texts, labels = corpus[0], ["Q1" if label == "apple" else "Q2" for label in corpus[1]]
    y, classifier = labels[:8] + [None] * (len(texts) - 8), TopicClassifier(["Q1", "Q2"])
    assert classifier.fit(texts, y).score(texts, labels) < 0.8
    classifier.set_params(encoder=Oracle(*corpus)).fit(texts, y)
    assert classifier.score(texts, labels) > 0.9
    classifier.save(tmp_path / "model")
    script = "import sys, whytopic; whytopic.load(sys.argv[1]); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, tmp_path / "model"], check=True)


def test_a_random_teacher_changes_nothing(corpus):
    texts, _ = corpus
    noise = np.random.default_rng(0).standard_normal((len(texts), 64))
    assert (
        TopicModel(3).fit(texts, embeddings=noise).labels_ == TopicModel(3).fit(texts).labels_
    ).all()


def test_the_encoder_sees_a_bounded_sample(corpus, monkeypatch):
    monkeypatch.setitem(vars(TEACHER), "max_characters", 5000)
    oracle = Oracle(*corpus)
    assert agreement(TopicModel(2, encoder=oracle).fit(corpus[0]).labels_, corpus[1]) > 0.9
    assert 4000 < sum(map(len, oracle.asked)) <= 5000


@pytest.mark.parametrize(
    ("embeddings", "message"),
    [
        (np.ones((2, 4)), r"shape \(2, 4\).*\(3, n_dimensions\)"),
        (np.ones(3), r"shape \(3,\)"),
        ([[1], [np.nan], [1]], "NaN.*row 1"),
        ([["a"], ["b"], ["c"]], "array of numbers"),
    ],
)
def test_wrong_embeddings_are_refused(embeddings, message):
    for estimator in (TopicModel(2), TopicClassifier(["space", "sport"])):
        with pytest.raises(InputError, match=message):
            estimator.fit(["goal", "orbit", "match"], embeddings=embeddings)


def test_what_is_no_encoder_is_refused():
    with pytest.raises(InputError, match="`encode` method, not int"):
        TopicModel(2, encoder=3).fit(["goal", "orbit"])


def test_a_sentence_transformer_teaches_and_a_missing_one_is_named(news, tmp_path):
    pytest.importorskip("torch")
    classifier = TopicClassifier(news.names, encoder="sentence-transformers/all-MiniLM-L6-v2")
    assert classifier.fit(news.texts).score(news.texts, news.labels) > 0.9
    with pytest.raises(InputError, match="Cannot load the model"):
        classifier.set_params(encoder=tmp_path / "missing").fit(news.texts)


def test_embeddings_may_come_second_as_in_bertopic(corpus):
    texts, labels = corpus
    vectors = 0.9 * Oracle(*corpus).encode(texts)
    for found in (
        TopicModel(2).fit(texts, vectors).labels_,
        TopicModel(2).fit_predict(texts, vectors),
        TopicModel(2).partial_fit(texts, vectors).labels_,
    ):
        assert agreement(found, labels) > 0.95
    assert agreement(TopicModel(2).fit(texts, labels).labels_, labels) < 0.7
    with pytest.raises(InputError, match="may be embeddings or labels"):
        TopicModel(2).fit(texts, vectors.round())


def test_later_steps_keep_the_teacher(corpus):
    texts, labels = corpus
    oracle = Oracle(*corpus)
    taught = TopicModel(1, encoder=oracle).fit(texts)
    for model in taught, TopicModel(1).fit(texts, embeddings=oracle.encode(texts)):
        assert agreement(model.split(0).labels_, labels) > 0.95
    oracle.asked.clear()
    assert taught.partial_fit(texts).to_classifier().encoder is oracle
    assert oracle.asked
