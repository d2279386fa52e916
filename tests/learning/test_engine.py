import numpy as np
import pytest
from scipy.sparse import csr_array

from whytopic import TopicClassifier, load
from whytopic.arrays import softmax, unit_rows
from whytopic.classify.advice import accuracy_warning
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import kernel_ridge
from whytopic.learning.links import ONE_LABEL, SigmoidLink
from whytopic.learning.logit import Lesson, fit_weights


@pytest.fixture
def evidence():
    random = np.random.default_rng(0)
    vectors = unit_rows(random.normal(size=(200, 8)).astype(np.float32))
    vectors -= vectors.mean(axis=0)
    terms = csr_array(unit_rows((random.random((200, 30)) < 0.2).astype(np.float32)))
    return Evidence(vectors, terms, terms[:, :0])


def test_a_document_is_left_out_of_its_own_evidence(evidence):
    proba = softmax(np.random.default_rng(1).normal(size=(200, 3)).astype(np.float32))
    changed = proba.copy()
    changed[0] = np.eye(3)[proba[0].argmin()]
    for source in (evidence.by_terms, evidence.regression):
        difference = np.abs(source(changed) - source(proba))
        assert difference[0].max() < 0.01 < difference[1:].max()


def test_an_example_is_predicted_as_if_it_were_none(evidence):
    rows, targets = np.arange(40), np.random.default_rng(1).normal(size=(40, 3))
    with_it = kernel_ridge(evidence.blocks, rows, targets)
    without = kernel_ridge(evidence.blocks, rows[1:], targets[1:])
    assert with_it[0] == pytest.approx(without[0], abs=1e-4)


@pytest.mark.parametrize("link", [ONE_LABEL, SigmoidLink("plain")])
def test_the_weights_that_made_the_answers_are_found_again(link):
    random, weights, lessons = np.random.default_rng(0), np.array([[2, -1], [0, 1.5]]), []
    for context in np.array([[1, 0], [1, 1]]):
        sources = random.normal(size=(2, 500, 4)).astype(np.float32)
        lessons.append(
            Lesson(sources, link.proba(np.tensordot(weights @ context, sources, 1)), context)
        )
    found = fit_weights(lessons, link, np.zeros((2, 2)), 1e-6, steps=12)
    assert found == pytest.approx(weights, abs=0.02)


def test_a_fit_knows_when_its_labels_do_not_suit_the_texts(news, tmp_path):
    good = TopicClassifier(news.names).fit(news.texts)
    bad = TopicClassifier(["fishing", "furniture", "geology", "jazz", "knitting"]).fit(news.texts)
    assert good.estimated_accuracy_ > 0.75 > 0.55 > bad.estimated_accuracy_
    assert accuracy_warning(good.model) is None
    assert "Examples are the remedy" in accuracy_warning(bad.model)
    for fitted in (good, bad):
        mean = fitted.predict_proba(news.texts).max(axis=1).mean()
        chance = 1 / len(fitted.classes_)  # the best label has at least this
        assert mean == pytest.approx(max(fitted.estimated_accuracy_, chance), abs=0.02)
    bad.save(tmp_path / "model")
    assert load(tmp_path / "model").estimated_accuracy_ == bad.estimated_accuracy_
    assert not hasattr(TopicClassifier(news.names), "estimated_accuracy_")


def test_a_small_fit_with_a_catch_all_keeps_the_labels_texts(news):
    lost = []
    for label in news.names:
        classifier = TopicClassifier([label, f"not {label}"])
        gold = [y if y == label else f"not {label}" for y in news.labels]
        before = classifier.score(news.texts, gold)
        lost.append(before - classifier.fit(news.texts).score(news.texts, gold))
    assert np.mean(lost) <= 0.02


def test_a_text_about_something_else_is_seldom_sure(news):
    others = [x for x, y in zip(*news, strict=True) if y not in ("business", "sport")]
    classifier = TopicClassifier(["business", "sport"])
    assert np.mean(classifier.predict_proba(others).max(axis=1) >= 0.9) <= 0.1
    assert np.mean(classifier.fit(news.texts).predict_proba(others).max(axis=1) >= 0.9) <= 0.1
