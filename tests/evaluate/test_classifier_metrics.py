import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from whytopic import TopicClassifier, load
from whytopic.errors import InputError, WhytopicWarning
from whytopic.evaluate import accuracy, evaluate_classifier, evaluate_predictions
from whytopic.evaluate.metrics import wilson_interval


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", None])), max_size=40))
def test_figures_are_scikit_learns(rows):
    gold, predicted = zip(("a", "a"), ("b", "a"), *rows, strict=True)
    report = evaluate_predictions(gold, predicted)
    filled = [answer or "none" for answer in predicted]
    labels = sorted({*gold, *filled} - {"none"})
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        gold, filled, labels=labels, zero_division=0
    )
    assert report.accuracy.value == pytest.approx(metrics.accuracy_score(gold, filled))
    assert accuracy(gold, predicted) == pytest.approx(report.accuracy.value)
    assert report.kappa.value == pytest.approx(metrics.cohen_kappa_score(gold, filled))
    assert report.macro_f1.value == pytest.approx(f1.mean())
    assert [float(s.precision or 0) for s in report.by_label] == pytest.approx(precision)
    assert [float(s.recall or 0) for s in report.by_label] == pytest.approx(recall)
    assert [s.texts for s in report.by_label] == support.tolist()
    order = labels + ["none"] * (None in predicted)
    matrix = metrics.confusion_matrix(gold, filled, labels=order)
    assert (report.confusion_matrix()[1] == matrix).all()


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (20, 20), (3, 10), (900, 1000)])
def test_shares_have_wilsons_interval(hits, total):
    ours, theirs = (
        wilson_interval(hits, total),
        binomtest(hits, total).proportion_ci(method="wilson"),
    )
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=1e-6)


def test_resampled_intervals_match_the_spread_of_fresh_samples():
    random = np.random.default_rng(0)

    def draw():
        gold = random.integers(3, size=3000)
        return gold, np.where(random.random(3000) < 0.7, gold, random.integers(3, size=3000))

    report, fresh = evaluate_predictions(*draw()), [draw() for _ in range(150)]
    kappas = [metrics.cohen_kappa_score(*sample) for sample in fresh]
    f1s = [metrics.f1_score(*sample, average="macro") for sample in fresh]
    for estimate, values in (report.kappa, kappas), (report.macro_f1, f1s):
        assert estimate.high - estimate.low == pytest.approx(3.92 * np.std(values), rel=0.2)


def test_an_interval_stays_centred_with_many_labels():
    random = np.random.default_rng(0)
    gold = random.integers(200, size=2000)
    f1 = evaluate_predictions(gold, np.where(random.random(2000) < 0.5, gold, gold[::-1])).macro_f1
    assert f1.high - f1.value == pytest.approx(f1.value - f1.low, rel=0.3)


def test_a_flawless_sample_claims_no_certainty():
    report = evaluate_predictions(list("abab"), list("abab"))
    assert report.accuracy.low < 0.6
    assert report.macro_f1.low is None
    assert evaluate_predictions(["a"], ["a"]).kappa is None


def test_blanks_are_left_out_and_spelling_does_not_matter():
    gold = ["Sport ", None, "", float("nan"), "SPORT", "cafe\u0301", 1.0]
    report = evaluate_predictions(gold, ["sport", "x", "x", "x", None, "Café", "1"])
    assert (report.texts, report.without_gold, report.accuracy.value) == (4, 3, 0.75)
    json.dumps(report.to_dict(), allow_nan=False)


def test_any_of_several_gold_labels_is_right():
    assert accuracy([["a", "b"], "a; b", ["a", "b"]], ["b", "a", "c"]) == pytest.approx(2 / 3)


def test_a_label_may_have_a_semicolon():
    classifier = TopicClassifier(["science;technology", "sport"])
    gold = ["Science;Technology", ["sport", "science;technology"]]
    assert evaluate_classifier(classifier, ["A physics laboratory"] * 2, gold).accuracy.value == 1


def test_several_answers_are_judged_label_by_label():
    report = evaluate_predictions([["a", "b"], ["a"], ["b"]], [["a", "b"], ["a", "b"], []])
    assert [score.f1.value for score in report.by_label] == [1, 0.5]


def test_predictions_under_other_names_are_pointed_out():
    with pytest.raises(InputError, match="No prediction"):
        evaluate_predictions(["sport", "law"], [0, 1])
    with pytest.warns(WhytopicWarning, match="'sports'.*'sport'"):
        evaluate_predictions(["sport", "law"], ["sports", "law"])
    with pytest.raises(InputError, match="No text has a gold label"):
        evaluate_predictions([None, ""], ["a", "b"])
    with pytest.raises(InputError, match="from 0 to 1"):
        evaluate_predictions(["a"], ["a"], [70])


def test_a_cutoff_gives_what_min_score_would(news):
    report = evaluate_classifier(TopicClassifier(news.names), *news)
    assert len(report.cutoffs) > 2
    for cutoff in report.cutoffs:
        answers = TopicClassifier(news.names, min_score=cutoff.min_score).predict(news.texts)
        kept = [a == b for a, b in zip(answers, news.labels, strict=True) if a]
        assert cutoff.coverage == len(kept) / len(answers)
        assert cutoff.precision.value == pytest.approx(np.mean(kept))
    assert report.min_score_for(0.5).coverage == report.cutoffs[0].coverage
    assert report.min_score_for(0.999) is None


def test_the_cutoff_for_a_precision_is_not_a_round_one():
    scores = np.linspace(0.89, 0.81, 200)
    report = evaluate_predictions(["a"] * 200, ["a"] * 100 + ["b"] * 100, scores)
    cutoff = report.min_score_for(0.9)
    assert (cutoff.coverage, (scores >= cutoff.min_score).sum()) == (104 / 200, 104)
    assert cutoff.precision.low >= 0.9
    assert "_tally" not in report.to_dict()


def test_a_confusion_names_the_words_behind_it():
    texts = ["The minister kicked a football at the football stadium", "An election", ""]
    classifier = TopicClassifier(["sport", "politics"], unknown="?")
    report = evaluate_classifier(classifier, texts, ["Politics"] * 3)
    unanswered, mistake = report.mistakes
    assert (mistake.gold, mistake.predicted, mistake.texts) == ("politics", "sport", 1)
    assert "football" in mistake.words[0]
    assert "minister" not in mistake.words
    assert unanswered.predicted == "(no label)"
    assert "football" in str(report)


def test_examples_and_their_copies_are_left_out_even_after_saving(news, tmp_path):
    known = news.labels[:10] + [None] * (len(news.texts) - 10)
    TopicClassifier(news.names).fit(news.texts, known).save(tmp_path / "model")
    classifier = load(tmp_path / "model")
    report = evaluate_classifier(classifier, news.texts * 2, news.labels * 2)
    assert (report.texts, report.examples) == (2 * len(news.texts) - 20, 20)
    with pytest.raises(InputError, match="none is left"):
        evaluate_classifier(classifier, news.texts, known)
    assert evaluate_classifier(classifier.fit(news.texts), *news).examples == 0


def test_a_gold_label_that_the_classifier_lacks():
    texts, gold = ["A football match", "Simmer the onions in butter"], ["sport", "Food"]
    with pytest.raises(InputError, match=r"'Food'.*'politics', 'sport'"):
        evaluate_classifier(TopicClassifier(["sport", "politics"]), texts, gold)
    declining = TopicClassifier(["sport", "politics"], allow_other=True)
    with pytest.warns(WhytopicWarning, match="other subjects: 'Food'"):
        assert evaluate_classifier(declining, texts, gold).accuracy.value == 1
