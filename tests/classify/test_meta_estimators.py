"""scikit-learn's contract for targets: numbers, indicator matrices and absent classes."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import cross_val_predict, cross_val_score

from whytopic import TopicClassifier, load
from whytopic.errors import WhytopicWarning


@pytest.fixture(scope="module")
def numbers(news):
    return np.searchsorted(news.names, news.labels)


def test_multi_label_cross_validation_takes_an_indicator_matrix(news, numbers):
    clf, y = TopicClassifier(news.names, multi_label=True), np.eye(5, dtype=int)[numbers]
    for scoring in None, "f1_micro", "roc_auc":
        scores = cross_val_score(clf, news.texts, y, cv=2, scoring=scoring, error_score="raise")
        assert scores.min() > 0.8
    for method in "predict", "predict_proba":
        assert cross_val_predict(clf, news.texts, y, cv=2, method=method).shape == y.shape


def test_minus_one_marks_an_unlabelled_text(news, numbers):
    clf = TopicClassifier(news.names).fit(news.texts, np.where(np.arange(60) < 3, numbers, -1))
    assert clf.is_example(news.texts).sum() == 3
    assert (clf.predict(news.texts) == numbers).mean() > 0.9
    assert clf.predict([""]).tolist() == [-1]


@pytest.mark.filterwarnings("ignore:Some labels are absent")
@pytest.mark.parametrize("absent", ["business", "politics", "sport"])
def test_a_label_may_be_absent_from_y(news, absent):
    rows = np.array(news.labels) != absent
    texts, y = np.array(news.texts)[rows], np.array(news.labels)[rows]
    clf = TopicClassifier(news.names)
    proba = cross_val_predict(clf, texts, y, cv=2, method="predict_proba")
    assert proba.shape == (48, 4) and np.allclose(proba.sum(axis=1), 1)
    assert (np.unique(y)[proba.argmax(axis=1)] == y).mean() > 0.9
    for voting in "hard", "soft":
        votes = VotingClassifier([("a", clf)], voting=voting).fit(texts[:8], y[:8])
        assert set(votes.predict(news.texts)) == set(y)
        assert votes.score(texts, y) > 0.9


def test_a_number_that_is_read_as_a_later_label_is_told(news, numbers):
    rows = numbers > 0
    with pytest.warns(WhytopicWarning, match="0 as 'health', 1 as 'politics', 2 as 'space'"):
        TopicClassifier(news.names).fit(np.array(news.texts)[rows], numbers[rows] - 1)


def test_numbers_follow_the_classes_where_the_texts_say_nothing_else():
    clf = TopicClassifier(["a1", "b2", "c3"]).fit(["A cake", "A rocket"] * 4, [0, 1] * 4)
    assert clf.results(["A cake", "A rocket"]).table["name"].to_list() == ["a1", "b2"]


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_saved_model_answers_in_the_same_form(news, numbers, tmp_path, multi_label):
    y = np.eye(5, dtype=int)[numbers] if multi_label else numbers
    clf = TopicClassifier(news.names, multi_label=multi_label).fit(news.texts, y)
    clf.save(tmp_path / "model")
    for twin in load(tmp_path / "model"), clf.portable(), clf.rename("business", "trade"):
        assert np.array_equal(twin.predict(news.texts), y)


def test_an_edit_leaves_the_parameters_alone_and_outlasts_a_fit(news):
    labels = ["golf", "space", "tennis"]
    clf = TopicClassifier(labels).merge(["golf", "tennis"]).rename("golf", "sport")
    assert clf.labels is labels and list(clone(clf).classes_) == labels
    assert list(clf.fit(news.texts).classes_) == ["space", "sport"]
    assert list(clf.set_params(labels=["health"]).fit(news.texts).classes_) == ["health"]
