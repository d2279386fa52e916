"""A fit must not destroy what the labels got right."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

from whytopic import TopicClassifier, load
from whytopic.errors import InputError

FLU = "Health officials warn of a flu epidemic."


@pytest.fixture(scope="module")
def sport():
    words = [
        "striker",
        "goal",
        "match",
        "coach",
        "league",
        "keeper",
        "tennis",
        "final",
        "season",
        "team",
        "cup",
        "fans",
    ]
    random = np.random.default_rng(0)
    return [" ".join(random.choice(words, 6)) for _ in range(1500)]


def test_a_rare_label_keeps_its_text(sport):
    classifier = TopicClassifier(["sport", "health", "space"]).fit([*sport, FLU])
    texts = [FLU, "The astronauts reached orbit", sport[0]]
    assert classifier.predict(texts).tolist() == ["health", "space", "sport"]


def test_the_commonest_label_is_not_sure_of_a_text_with_no_evidence(sport):
    classifier = TopicClassifier(["sport", "health", "space"]).fit(sport)
    assert classifier.predict_proba(["table", "a green door", "Tuesday"]).max() < 0.7


def test_copies_change_no_other_answer(news):
    plain = TopicClassifier(news.names).fit([*news.texts, "Sent from my iPhone"])
    flooded = TopicClassifier(news.names).fit(news.texts + ["Sent from my iPhone"] * 500)
    assert (plain.predict(news.texts) == flooded.predict(news.texts)).all()


def test_examples_of_one_label_do_not_draw_the_others_to_it(news):
    y = [label if label == "sport" else None for label in news.labels]
    taught = TopicClassifier(news.names).fit(news.texts, y).score(news.texts, news.labels)
    assert taught >= TopicClassifier(news.names).fit(news.texts).score(news.texts, news.labels)


@pytest.mark.parametrize("fitted", [False, True])
def test_the_answer_has_the_largest_probability(news, fitted):
    classifier = TopicClassifier(["business", "politics", "sport", "Other"])
    classifier = classifier.fit(news.texts) if fitted else classifier
    texts = [text[:length] for text in news.texts for length in (25, 50, 200)]
    largest = classifier.classes_[classifier.predict_proba(texts).argmax(axis=1)]
    assert (classifier.predict(texts) == largest).all()


def test_an_example_is_answered_as_told_after_saving_and_renaming(news, tmp_path):
    texts = [*news.texts, "$20 of $100", "The striker scored twice", "A rocket is in orbit"]
    y = [None] * len(news.texts) + ["business", "health", []]
    TopicClassifier(news.names).fit(texts, y).rename("health", "zest").save(tmp_path / "model")
    classifier = load(tmp_path / "model")
    assert classifier.predict(texts[-3:]).tolist() == ["business", "zest", None]
    why = classifier.explain(texts[-2])
    assert why.label == "zest"
    assert why.score == pytest.approx(classifier.decision_function([texts[-2]]).max(), abs=1e-4)


class TestScikitLearn:
    @pytest.fixture
    def two(self, news):
        rows = [row for row, label in enumerate(news.labels) if label in ("space", "sport")]
        return [news.texts[row] for row in rows], [news.labels[row] for row in rows]

    def test_two_labels_have_one_decision_column(self, two):
        classifier = TopicClassifier(["space", "sport"])
        assert cross_val_score(classifier, *two, cv=2, scoring="roc_auc").min() > 0.9
        assert CalibratedClassifierCV(classifier, cv=2).fit(*two).score(*two) > 0.9

    def test_meta_estimators_may_pass_integers(self, two):
        classifier = TopicClassifier(["space", "sport"])
        proba = cross_val_predict(classifier, *two, cv=2, method="predict_proba")
        assert np.mean(classifier.classes_[proba.argmax(axis=1)] == two[1]) > 0.9
        for voting in ("hard", "soft"):
            assert VotingClassifier([("a", classifier)], voting=voting).fit(*two).score(*two) == 1

    @pytest.mark.filterwarnings("ignore:ZeSTE learns nothing")
    def test_a_methods_settings_can_be_searched(self, two):
        classifier = TopicClassifier(["space", "sport"], method="zeste", unknown="?")
        search = GridSearchCV(classifier, {"method__depth": [1, 2]}, cv=2, error_score="raise")
        assert search.fit(*two).best_estimator_.method.depth == search.best_params_["method__depth"]
        with pytest.raises(InputError, match="no setting 'dept'"):
            classifier.set_params(method__dept=1)
