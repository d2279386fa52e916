"""A saved classifier: it routes, goes on learning, keeps rare words secret, and is watched."""

import random
import zipfile

import numpy as np
import pytest
from scipy.stats import binom

from whytopic import TopicClassifier, TopicModel, load
from whytopic.analysis import watch
from whytopic.errors import InputError
from whytopic.results.routing import lowest_cutoff

FOOD = ["Fry the onions in butter", "A recipe for lentil soup", "Bake the bread for an hour"]


@pytest.fixture
def reloaded(tmp_path):
    def again(model):
        model.save(tmp_path / "model")
        return load(tmp_path / "model")

    return again


def test_the_cutoff_is_the_lowest_that_passes_the_binomial_test():
    draw = np.random.default_rng(0)
    scores = draw.random(900).round(3)
    is_right = draw.random(900) < scores**0.3
    passing = [
        cut
        for cut in np.unique(scores)
        if binom.sf(is_right[scores >= cut].sum() - 1, (scores >= cut).sum(), 0.9) <= 0.1
    ]
    routing = lowest_cutoff(scores, is_right, 0.9)
    assert routing.min_score == pytest.approx(min(passing), abs=2e-6)
    assert routing.share == np.mean(scores >= min(passing))


@pytest.mark.parametrize("size", [0, 44])
def test_too_few_checked_rows_are_refused(size):
    with pytest.raises(InputError, match="at least 45 right ones"):
        lowest_cutoff(np.ones(size), np.ones(size), 0.95)


def test_routing_is_saved_and_leaves_the_unsure_for_a_person(news, reloaded):
    clf = TopicClassifier([*news.names, "Other"]).fit(news.texts)
    order = clf.predict_proba(news.texts).max(axis=1).argsort()
    truth = clf.predict(news.texts)
    truth[order[:12]] = "none"
    routing = clf.route(news.texts, truth, precision=0.95)
    assert routing.share == 48 / 60
    answers = reloaded(clf).predict(news.texts)
    assert answers[order[:12]].tolist() == [None] * 12
    assert (answers[order[12:]] == truth[order[12:]]).all()
    assert clf.fit(news.texts).routing_ is None


def test_examples_cannot_show_a_precision(news):
    with pytest.raises(InputError, match="0 checked answers"):
        TopicClassifier(news.names).fit(*news).route(*news)


@pytest.mark.parametrize("options", [{}, {"multi_label": True}, {"allow_other": True}])
def test_a_saved_model_takes_a_new_label_and_keeps_what_it_knew(news, reloaded, options):
    odd = [*news.labels[1:6], *news.labels[5:30], *[None] * 30]  # five are as nobody would guess
    clf = reloaded(TopicClassifier(news.names, **options).fit(news.texts, odd))
    before = clf.predict(news.texts)
    clf = reloaded(clf.partial_fit(FOOD, ["cooking"] * 3, labels=["cooking"]))
    clf = reloaded(clf.partial_fit(["Heavy rain and snow"], labels={"weather": "rain, storm"}))
    after = clf.predict(news.texts)
    assert after[:30].tolist() == before[:30].tolist()
    assert sum(a == b for a, b in zip(after, before, strict=True)) >= 57
    new = clf.results(["Boil the pasta and stir the sauce", "A storm brought rain"]).by_text
    assert new["name"].to_list() == ["cooking", "weather"]
    assert clf.is_example([*news.texts, *FOOD]).sum() == 33
    why = clf.explain("Boil the pasta")
    assert why.baseline + sum(x.contribution for x in why.evidence) == pytest.approx(
        why.score, 1e-3
    )


def test_a_later_answer_replaces_an_earlier_one(news, reloaded):
    clf = reloaded(TopicClassifier(news.names).fit(*news).merge(["sport", "health"]))
    clf.partial_fit(news.texts[:1], ["politics"]).partial_fit(FOOD)
    expected = ["sport" if label == "health" else label for label in news.labels[1:]]
    assert clf.predict(news.texts).tolist() == ["politics", *expected]


def test_a_label_that_is_a_code_needs_no_new_example(reloaded):
    clf = TopicClassifier(["Tier 2", "sport"]).fit(["The server crashed"], ["Tier 2"])
    clf = reloaded(clf).partial_fit(FOOD, labels=["cooking"])
    assert clf.predict(["The server crashed", FOOD[0]]).tolist() == ["Tier 2", "cooking"]


def test_topics_go_on_learning_as_a_classifier(news, reloaded):
    clf = reloaded(TopicModel(5).fit(news.texts).to_classifier())
    before = clf.predict(news.texts)
    clf.partial_fit(FOOD, ["cooking"] * 3, labels=["cooking"])
    assert np.mean(clf.predict(news.texts) == before) > 0.9


def test_a_label_takes_new_words_and_keeps_its_examples(news, reloaded):
    clf = TopicClassifier(news.names).fit([*news.texts, "A violin"], [None] * 60 + ["sport"])
    clf = reloaded(clf).partial_fit(news.texts, labels={"sport": "sport, bread, bake"})
    assert clf.predict(["Bake the bread", "Two violins"]).tolist() == ["sport", "sport"]
    assert clf.score(*news) > 0.9


def test_discarded_topics_stay_discarded(news):
    model = TopicModel(5).fit(news.texts)
    clf = model.drop(model.topics_[0].id, reassign=False).to_classifier()
    is_left_out = [label is None for label in clf.predict(news.texts)]
    clf.partial_fit(["A violin concert"], labels=["music"])
    assert any(is_left_out)
    assert [label is None for label in clf.predict(news.texts)] == is_left_out


def test_zeste_cannot_go_on_learning(news):
    with pytest.raises(InputError, match="default method"):
        TopicClassifier(news.names, method="zeste").fit(*news).partial_fit(FOOD)


def test_rare_words_are_saved_as_hashes_and_still_count(news, tmp_path):
    secrets = ["Mr Wojciechowicz won the match", "Mr Wojciechowicz scored, password xq7zzkplm9"]
    texts = [*news.texts, *secrets, "xq7zzkplm9 is the login"]
    clf, path = TopicClassifier(news.names).fit(texts), tmp_path / "model"
    assert "wojciechowicz" in list(clf.model.scorer.tokenizer.lexicon.terms)
    for _ in range(2):
        clf.save(path)
        with zipfile.ZipFile(path) as archive:
            contents = b"".join(map(archive.read, archive.namelist())).lower()
        assert b"wojciechowicz" not in contents
        assert b"xq7zzkplm9" not in contents
        saved = load(path)
        assert saved.decision_function(texts) == pytest.approx(
            clf.decision_function(texts), abs=1e-4
        )
        assert saved.strongest_words(secrets, 9) == clf.strongest_words(secrets, 9)
        assert "wojciechowicz" in [x.term for x in saved.explain("Wojciechowicz").evidence]
        clf = saved.partial_fit([secrets[0], *FOOD])


@pytest.fixture(scope="module")
def bank(corpus):
    whole = corpus("banking77")
    rows = [pair for pair in zip(*whole, strict=True) if pair[1] in whole.names[::5]]
    random.Random(0).shuffle(rows)
    held = whole.names[5:50:15]
    old = [text for text, label in rows[::2] if label not in held]
    return (
        TopicClassifier([x for x in whole.names[::5] if x not in held]).fit(old),
        rows[1::2],
        held,
    )


def test_watch_finds_the_subjects_that_were_held_out(bank, reloaded):
    clf, batch, held = bank
    texts, labels = zip(*batch, strict=True)
    subjects = watch(reloaded(clf), texts).subjects
    kinds = [[labels[row] for row in rows] for rows in subjects["rows"]]
    assert {max(some, key=some.count) for some in kinds} == set(held)
    assert all(set(some) <= set(texts) and len(some) for some in subjects["examples"])


def test_watch_finds_nothing_in_an_ordinary_batch(bank):
    clf, batch, held = bank
    assert not watch(clf, [text for text, label in batch if label not in held])


def test_a_label_that_grows_is_no_new_subject(bank):
    clf, batch, held = bank
    grown = clf.classes_[0]
    rest = [text for text, label in batch if label not in [*held, grown]]
    drift = watch(clf, rest[::5] + [text for text, label in batch if label == grown])
    assert drift.labels.row(0)[:2] == (grown, "share")
    assert drift.subjects.is_empty()


def test_watch_needs_a_fit_and_texts(news):
    with pytest.raises(InputError, match="not fitted"):
        watch(TopicClassifier(news.names), news.texts)
    with pytest.raises(InputError, match="no text"):
        watch(TopicClassifier(news.names).fit(news.texts), ["", "n/a"])
