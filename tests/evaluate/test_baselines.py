from itertools import combinations

import numpy as np
import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.classify.labels import as_labels
from whytopic.classify.method import Task
from whytopic.errors import InputError
from whytopic.evaluate import (
    TopicBaseline,
    agreement,
    automatic_intrusion,
    compare_classifiers,
    compare_topics,
)
from whytopic.evaluate.baselines import averaged_vectors, cross_validated, vector_neighbourhood
from whytopic.text.tokenizer import Tokenizer

SUBJECTS = [
    ["rocket", "orbit", "moon", "planet", "astronaut", "comet"],
    ["butter", "flour", "sugar", "oven", "dough", "cake"],
]


@pytest.mark.parametrize("kind", ["LDA", "NMF", "K-Means"])
def test_topic_baselines_part_two_plain_subjects(kind):
    random, gold = np.random.default_rng(0), [0, 1] * 30
    texts = [" ".join(random.choice(SUBJECTS[subject], 8)) for subject in gold]
    model = TopicBaseline(kind, 2).fit([*texts, None])
    assert agreement(gold, model.predict(texts)).v_measure == pytest.approx(1)
    assert set(model.topics_[model.predict(texts)[0]].words[:6]) == set(SUBJECTS[0])
    assert model.predict(["", "violin"]).tolist() == [-1, -1]
    assert len(TopicBaseline(kind, 5).fit(texts[:1]).topics_) == 1
    with pytest.raises(InputError, match="usable word"):
        TopicBaseline(kind, 2).fit(["the", ""])


def test_averaged_vectors_pick_the_highest_cosine(english, news):
    task = Task(as_labels(news.names), english)
    tokenizer = Tokenizer(english.lexicon.literal(forms=True, phrases=False))
    counts = tokenizer.matrix(news.texts)
    present = np.unique(counts.indices)
    means = counts[:, present] @ english.vectors.of(present)
    cosines = means @ english.vectors.of([english.concept(name) for name in news.names]).T
    assert averaged_vectors(task, news.texts) == [news.names[n] for n in cosines.argmax(axis=1)]


@pytest.mark.parametrize("baseline", [averaged_vectors, vector_neighbourhood])
def test_vector_baselines_heed_ignored_words(english, baseline):
    task = Task(as_labels(["astronomy", "baking"]), english, ignore=("oven", "zorblat"))
    texts = [*map(" ".join, SUBJECTS), "oven"]
    assert baseline(task, texts) == ["astronomy", "baking", None]


def test_the_ceiling_learns_from_the_other_folds(english):
    texts = [f"{a} {b}" for words in SUBJECTS for a, b in combinations(words, 2)]
    labels = ["a"] * 15 + ["b"] * 15
    assert cross_validated(Tokenizer(english.lexicon), texts, labels) == labels


def test_the_ceiling_never_sees_a_copy_of_the_text(english):
    words = english.complete("", 400)[200:]
    labels = np.random.default_rng(0).choice(["a", "b"], len(words)).tolist()
    predicted = cross_validated(Tokenizer(english.lexicon), words * 3, labels * 3)
    assert np.mean(np.array(predicted) == labels * 3) < 0.65


def test_classifiers_are_compared_on_the_same_rows(news):
    gold = [None, *news.labels[1:]]
    result = compare_classifiers(TopicClassifier([*news.names, "Other"]), news.texts, gold)
    assert [standing.texts for standing in result.methods.values()] == [len(gold) - 1] * 5
    assert result.methods["ZeSTE"].accuracy.value == pytest.approx(
        TopicClassifier(news.names, method="zeste").score(news.texts[1:], news.labels[1:])
    )


def test_a_baseline_that_cannot_run_says_why(news):
    gold = ["Zorblat" if label == "sport" else label for label in news.labels]
    classifier = TopicClassifier(set(gold)).fit(news.texts, gold[:20] + [None] * (len(gold) - 20))
    result = compare_classifiers(classifier, news.texts, gold)
    assert "Zorblat" in result.skipped["ZeSTE"]
    assert "supervised, 5-fold" in result.methods


def test_topic_models_are_compared_at_the_same_size(news):
    result = compare_topics(TopicModel(3).fit(news.texts), news.texts, iter(news.labels))
    sizes = {name: len(report.topics) for name, report in result.methods.items()}
    assert sizes == dict.fromkeys(["this model", "CSTM", "K-Means", "LDA", "NMF"], 3)


def test_the_automatic_intruder_test_tells_sense_from_a_jumble():
    assert automatic_intrusion(SUBJECTS).tolist() == [1, 1]
    jumbled = [SUBJECTS[0][:3] + SUBJECTS[1][:3], SUBJECTS[0][3:] + SUBJECTS[1][3:]]
    assert automatic_intrusion(jumbled).mean() < 0.5
    assert automatic_intrusion([["moon"], []]).tolist() == [0, 0]
