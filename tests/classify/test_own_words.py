"""Every word that a user puts in a label counts."""

import pytest

from whytopic import TopicClassifier, TopicModel, load
from whytopic.errors import InputError, WhytopicWarning

PRODUCTS = {"printers": ["zorblax", "printer"], "routers": ["quuxly", "router"]}
LITTLE_WORDS = ["maybe", "no comment", "weather", "what is your name"]
CASES = [
    (["type 1 diabetes", "type 2 diabetes"], "My type 2 is getting worse", "type 2 diabetes"),
    (["type 1 diabetes", "type 2 diabetes"], "Type-1 diabetics need insulin", "type 1 diabetes"),
    (["Windows 10", "Windows 11", "email"], "The upgrade to Windows 11 failed", "Windows 11"),
    (["budget 2026", "budget 2027"], "Cuts in the budget 2027", "budget 2027"),
    (["hepatitis A", "hepatitis B"], "I have a hepatitis B infection", "hepatitis B"),
    (["IT support", "customer support"], "my laptop crashed and the VPN is down", "IT support"),
    (["sport", "not sport"], "Parliament passed the budget", "not sport"),
    (["sport", "not sport"], "The striker scored twice", "sport"),
    (["satisfied", "not satisfied"], "I wasn't satisfied at all", "not satisfied"),
    (PRODUCTS, "my zorblax stopped", "printers"),
    ({"A": "zorblax", "B": "quuxly"}, "The Quuxly is broken", "B"),
    (["Zorblax printer", "Quuxly printer"], "quuxly paper jam", "Quuxly printer"),
    (LITTLE_WORDS, "Maybe, I guess", "maybe"),
    (LITTLE_WORDS, "no comment", "no comment"),
    (LITTLE_WORDS, "So what is your name?", "what is your name"),
    (LITTLE_WORDS, "Is it going to rain? Maybe snow", "weather"),
]


@pytest.mark.parametrize(("labels", "text", "expected"), CASES)
def test_the_word_decides_with_and_without_a_fit(labels, text, expected, news):
    classifier = TopicClassifier(labels)
    assert classifier.predict([text])[0] == expected
    assert classifier.fit([*news.texts, text]).predict([text])[0] == expected


def test_own_words_are_saved_and_explained(tmp_path):
    TopicClassifier(PRODUCTS).save(tmp_path / "model")
    evidence = load(tmp_path / "model").explain("my zorblax stopped").evidence[0]
    assert (evidence.term, evidence.spans) == ("zorblax", [(3, 10)])


def test_a_code_that_only_the_corpus_has_needs_a_fit():
    classifier, texts = TopicClassifier(["RMA", "sport"]), ["My RMA is late", "A late goal"]
    with pytest.raises(InputError, match="'RMA'"):
        classifier.predict(texts)
    assert classifier.fit(texts).predict(texts).tolist() == ["RMA", "sport"]


def test_an_ignored_word_counts_in_no_ngram():
    texts = ["please help with my card", "please find my luggage"] * 3
    classifier = TopicClassifier(["card", "luggage"], ignore=["please", "help"]).fit(texts)
    terms = " ".join(evidence.term for evidence in classifier.explain(texts[0]).evidence)
    assert "my card" in terms
    assert not {"please", "help"} & set(terms.split())


def test_labels_that_come_out_the_same_are_named():
    with pytest.warns(WhytopicWarning, match="'Cars' and 'car'"):
        TopicClassifier(["car", "Cars", "space"]).predict(["A new engine"])


def test_known_topics_count_their_own_words_too(news):
    labels = {"A": "type 1 diabetes", "B": "type 2 diabetes", "C": "zorblax"}
    texts = [*news.texts, "my type 1 diabetes", "My type 2 diabetes is worse", "zorblax is down"]
    assert TopicModel(labels=labels).fit(texts).labels_[-3:].tolist() == [0, 1, 2]
