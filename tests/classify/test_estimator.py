import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from whytopic import TopicClassifier, worth_checking
from whytopic.errors import InputError, WhytopicWarning

NOTHING = [None, float("nan"), "", "the and of", "😀😀", "n/a", "don't know", "Dont know.", "12345"]


@pytest.fixture(scope="module", params=["no fit", "fitted"])
def classifier(request, news):
    classifier = TopicClassifier(news.names)
    return classifier.fit(news.texts) if request.param == "fitted" else classifier


def test_it_sorts_the_example_corpus(classifier, news):
    assert classifier.score(news.texts, news.labels) >= 0.9


def test_probabilities_follow_the_classes(classifier, news):
    chances = classifier.predict_proba(news.texts)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (classifier.classes_[chances.argmax(axis=1)] == classifier.predict(news.texts)).all()


def test_a_text_with_no_evidence_gets_no_label(classifier):
    assert classifier.predict([*NOTHING, "football"]).tolist() == [None] * len(NOTHING) + ["sport"]
    assert classifier.score(["", "football"], ["sport", "sport"]) == 0.5
    assert classifier.predict([]).tolist() == []


def test_a_result_does_not_depend_on_the_batch_or_the_threads(classifier, news, monkeypatch):
    alone = np.vstack([classifier.decision_function([text]) for text in news.texts])
    for threads in "1", "3":
        monkeypatch.setenv("WHYTOPIC_THREADS", threads)
        assert (classifier.decision_function(news.texts * 80) == np.tile(alone, (80, 1))).all()


def test_late_evidence_counts(classifier):
    assert classifier.predict(["and so on " * 5000 + "goalkeeper"]).tolist() == ["sport"]


def test_it_predicts_from_several_threads_and_after_a_fork(classifier, news):
    texts = news.texts * 80
    expected = classifier.predict(texts).tolist()
    with ThreadPoolExecutor(4) as pool:
        assert all(
            answer.tolist() == expected for answer in pool.map(classifier.predict, [texts] * 8)
        )
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(classifier.predict, [texts]).get(120).tolist() == expected


def test_it_pickles(classifier, news):
    copy = pickle.loads(pickle.dumps(classifier))
    assert (copy.predict_proba(news.texts) == classifier.predict_proba(news.texts)).all()


def test_ranks_and_strongest_words_agree_with_predict_and_explain(classifier, news):
    labels, scores = classifier.rank(news.texts, top=7)
    assert (labels[:, 0] == classifier.predict(news.texts)).all()
    assert scores[:, :5] == pytest.approx(-np.sort(-classifier.predict_proba(news.texts)))
    assert set(labels[:, 5:].ravel()) == {None}
    explained = [
        [item.term for item in classifier.explain(text).strongest(3)] for text in news.texts
    ]
    assert classifier.strongest_words(news.texts, 3) == explained


@pytest.mark.parametrize(
    "texts", [[""], ["football"], ["football", None], ["the moon"] * 51, ["qzxw"] * 3]
)
def test_a_fit_on_next_to_nothing_does_no_harm(texts):
    classifier = TopicClassifier(["space", "sport"]).fit(texts)
    assert classifier.predict(["a rocket in orbit", "a tennis match"]).tolist() == [
        "space",
        "sport",
    ]


def test_a_fit_learns_the_corpus_own_words(news):
    texts = [
        f"{text} Zorblax" if label == "health" else text for text, label in zip(*news, strict=True)
    ]
    why = TopicClassifier(news.names).fit(texts).explain("Zorblax")
    assert (why.label, why.evidence[0].link) == ("health", "learned")


def test_examples_define_labels_that_mean_nothing(news):
    codes = dict(zip(news.names, ["QX1", "QX2", "QX3", "QX4", "QX5"], strict=True))
    gold = [codes[label] for label in news.labels]
    classifier = TopicClassifier(list(codes.values())).fit(news.texts, gold[:20] + [None] * 40)
    assert classifier.predict(news.texts[:20]).tolist() == gold[:20]
    assert classifier.score(news.texts[20:], gold[20:]) >= 0.85


@pytest.mark.parametrize(
    ("y", "message"), [(["sport"], "2 texts but 1 labels"), ([None, "golf"], "Row 1.*'golf'")]
)
def test_wrong_examples_are_named(y, message):
    with pytest.raises(InputError, match=message):
        TopicClassifier(["space", "sport"]).fit(["a", "b"], y)


@pytest.mark.parametrize("fitted", [False, True])
def test_a_text_about_something_else_may_get_no_label(news, fitted):
    classifier = TopicClassifier(["business", "health", "politics", "sport"], allow_other=True)
    classifier = classifier.fit(news.texts) if fitted else classifier
    assert classifier.predict(["weather", "The striker won the match"]).tolist() == [None, "sport"]
    assert classifier.explain("weather").label is None
    assert classifier.predict_proba(["weather"]).sum() < 0.6


@pytest.mark.parametrize("fitted", [False, True])
def test_a_text_on_two_subjects_gets_both(news, fitted):
    classifier = TopicClassifier(news.names, multi_label=True)
    classifier = classifier.fit(news.texts) if fitted else classifier
    both, nothing = classifier.predict([f"{news.texts[0]} {news.texts[1]}", ""])
    assert (sorted(both), nothing) == (["space", "sport"], [])


def test_min_score_withholds_close_calls():
    classifier = TopicClassifier(["space", "sport"], min_score=0.8, unknown="?")
    assert classifier.predict(["table", "rocket to the moon"]).tolist() == ["?", "space"]
    assert classifier.explain("table").label is None
    assert accuracy_score(["space"], classifier.predict([""])) == 0


def test_french_texts_get_a_message():
    with pytest.warns(WhytopicWarning, match="multilingual --language fr"):
        TopicClassifier(["sport"]).predict(
            ["Le match est dans les arrêts de jeu et une équipe mène."]
        )


def test_it_works_in_scikit_learn(news):
    pipeline = make_pipeline(clone(TopicClassifier(news.names)))
    search = GridSearchCV(pipeline, {"topicclassifier__ignore": [(), ("cup",)]}, cv=2)
    assert search.fit(news.texts, news.labels).best_score_ >= 0.9


def test_rows_worth_checking_are_distinct_close_calls(news):
    texts = [*news.texts, "table", "table", ""]
    rows = worth_checking(TopicClassifier(news.names), texts, 15)
    assert len(set(rows)) == 15
    assert 60 in rows
    assert not {61, 62} & set(rows)
