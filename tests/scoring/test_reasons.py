"""The sentences of an explanation are true, and its paths make sense."""

import re
from dataclasses import replace

import numpy as np
import pytest

from whytopic import Knowledge, TopicClassifier, TopicModel, load
from whytopic.errors import InputError
from whytopic.explanation.evidence import Evidence

MIXED = "The minister watched the goalkeeper save a penalty before the election"


@pytest.fixture(scope="module")
def fitted(news):
    texts = [
        f"{text} Zorblax." if label == "health" else text for text, label in zip(*news, strict=True)
    ]
    return TopicClassifier(news.names).fit(texts), texts


@pytest.mark.parametrize(
    ("start", "end", "detour"),
    [
        ("telescope", "space", "distant"),
        ("enter", "space", "room access"),
        ("inflammation", "disease", "polio"),
        ("nurse", "medication", "cure"),
        ("cat", "dog", "catdog"),
    ],
)
def test_a_path_takes_no_detour(english, start, end, detour):
    assert detour not in [edge.destination for edge in english.path(start, end)]


def test_longer_paths_only_lead_up_and_quote_their_definitions(news, english):
    classifier = TopicClassifier(news.names)
    paths = [item.path for text in news.texts for item in classifier.explain(text).evidence]
    downward = [e for path in paths for e in path if e.backward and len(path) > 1]
    assert not {"IsA", "PartOf", "HasContext"} & {edge.relation for edge in downward}
    assert not any(e.backward and e.relation == "DefinedWith" for p in paths for e in p[1:])
    quoted = [edge for path in paths for edge in path if edge.relation == "DefinedWith"]
    assert len(quoted) > 10
    definitions = "\n".join(english.pack.glossary.texts)
    for edge in quoted:
        assert edge.quote.strip("… ") in definitions
        assert english.concept(edge.end) in english.lexicon.tokens([edge.quote]).concepts
        assert f'("{edge.quote}")' in str(edge)


def test_a_definition_of_another_sense_is_no_link(english):
    assert "insect" not in "".join(map(str, english.path("fly", "flight")))


def test_without_definitions_only_a_direct_edge_rests_on_one(english):
    bare = Knowledge(replace(english.pack, glossary=None))
    assert [edge.relation for edge in english.path("striker", "sport")] == ["IsA", "DefinedWith"]
    assert "DefinedWith" not in [edge.relation for edge in bare.path("striker", "sport")]
    assert str(*bare.path("athlete", "sport")) == "[athlete] is defined with the word [sport]"


def test_figures_are_those_of_the_texts(fitted, tmp_path):
    classifier, texts = fitted
    labels = [y for text, y in zip(texts, classifier.predict(texts), strict=True) if "Zorb" in text]
    count = labels.count("health")
    figures = "them all" if count == len(labels) else f"{count} of them"
    classifier.save(tmp_path / "model")
    assert load(tmp_path / "model").explain("Zorblax").sentences() == [
        f"The model learned from {len(labels)} texts with [zorblax], "
        f"and put {figures} under [health]."
    ]
    merged = load(tmp_path / "model").merge(["sport", "health"]).rename("sport", "a body")
    assert merged.explain("Zorblax").evidence[0].usage.label_size == sum(
        merged.predict(texts) == "a body"
    )


def test_a_text_with_several_labels_is_counted_once(news):
    texts = [*news.texts, *[f"{MIXED}, said Zorblax ({n})" for n in "abc"]]
    classifier = TopicClassifier(["politics", "sport"], multi_label=True)
    classifier.fit(texts, [None] * len(news.texts) + [["politics", "sport"]] * 3)
    assert len(classifier.predict(texts[-1:])[0]) == 2
    usages = {item.term: item.usage for item in classifier.explain(MIXED, "sport").evidence}
    assert usages["goalkeeper"].with_term == sum("goalkeeper" in text.lower() for text in texts)
    assert usages["goalkeeper"].total == len(texts)


@pytest.mark.parametrize("word", ["beer", "sofa", "tulip", "violin"])
def test_a_word_of_no_text_is_not_said_to_be_in_any(fitted, news, word):
    classifier, _ = fitted
    for model in (classifier, TopicModel(5).fit(news.texts).to_classifier()):
        [item] = model.explain(word).evidence
        assert item.link != "learned"
        assert not re.search(r"\d of|and put|goes with", item.sentence("it"))


def test_closeness_names_the_labels_own_word():
    classifier = TopicClassifier({"A": "hockey, cookery", "B": "politics"})
    [sentence] = classifier.explain("SportsCenter").sentences()
    assert sentence.endswith("in meaning to [hockey], which is among the words for [A].")


@pytest.mark.parametrize("settings", [{"min_score": 0.999}, {"multi_label": True, "min_score": 1}])
def test_words_of_a_label_that_falls_short_speak_of_that_label(settings):
    why = TopicClassifier(["politics", "sport"], **settings).explain("A jersey and a trophy")
    assert (why.label, why.nearest) == (None, "sport")
    assert "[sport]" in why.sentences()[0]
    assert "something else" not in str(why)


@pytest.mark.parametrize("settings", [{"allow_other": True}, {"labels": ["sport", "Other"]}])
def test_a_text_about_something_else_is_not_said_to_have_no_words(settings):
    classifier = TopicClassifier(**{"labels": ["space", "sport"]} | settings)
    printed = str(classifier.explain("Simmer the onions with garlic, then add the lentils"))
    assert "no word that counts" not in printed
    assert "The nearest is" in printed
    assert "no word that counts" in str(classifier.explain("the of"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("No puedo pagar con mi tarjeta en la tienda", "in Spanish"), ("No comment", "a non-answer")],
)
def test_a_skipped_text_says_why(text, cause):
    classifier = TopicClassifier(["space", "sport"])
    for label in None, "sport":
        printed = str(classifier.explain(text, label))
        assert f"The text is {cause}" in printed
        assert "no word that counts" not in printed
    assert cause in classifier.explainer.briefs([text], np.array([-1]), 5)[0].note


def test_trifles_share_a_line():
    text = "Football, tennis and rugby drew a crowd to the park on Sunday, for a season of fun"
    why = TopicClassifier(["space", "sport"]).explain(text)
    minor = [item.term for item in why.strongest(None) if item.minor]
    assert len(minor) > 1
    assert f"Lesser terms: {', '.join(minor)}." in str(why)
    assert len(why.sentences(None)) == len(why.strongest(None)) - len(minor)


def test_a_pair_of_words_is_shown_as_the_text_has_it():
    texts = [
        f"My {thing} {verb}"
        for thing in ("card", "parcel", "letter", "pin")
        for verb in ("hasn't arrived", "has arrived")
    ]
    labels = ["late", "fine"] * 4
    why = TopicClassifier(["late", "fine"]).fit(texts, labels).explain("It hasn't arrived")
    [pair] = [item for item in why.evidence if item.term == "not arrive"]
    assert pair.sentence("late").endswith('under [late]. (Here: "hasn\'t arrived".)')


def test_a_comparison_is_the_difference_of_two_scores(news):
    classifier = TopicClassifier(news.names)
    scores = dict(zip(classifier.classes_, classifier.decision_function([MIXED])[0], strict=True))
    why = classifier.explain(MIXED, "sport", against="politics")
    assert why.score == pytest.approx(scores["sport"] - scores["politics"], abs=1e-4)
    assert sum(amount for amount, _ in why.lines()) == pytest.approx(why.score)
    first, last = why.evidence[0], why.evidence[-1]
    assert (first.term, first.about, last.term, last.about) == (
        *("goalkeeper", "sport"),
        *("election", "politics"),
    )
    assert str(why).startswith("sport against politics: ")
    assert last.sentence("sport") in str(why)
    assert classifier.explain(MIXED, against="sport").label == "politics"
    with pytest.raises(InputError, match="compared with itself"):
        classifier.explain(MIXED, "sport", against="sport")


def test_topics_are_compared_by_id_or_name(news):
    model = TopicModel(5).fit(news.texts)
    why = model.explain(MIXED, 0, against=model.topic(1).name)
    assert why.score == pytest.approx(model.explain(MIXED, 0).score - model.explain(MIXED, 1).score)
    assert (why.topic, why.against) == (0, model.topic(1).name)


@pytest.mark.parametrize(("term", "name"), [("currency", "currencies"), ("top-up", "top up")])
def test_a_names_own_word_is_not_said_to_be_among_its_words(term, name):
    sentence = Evidence(term, [], 1.0, [], "label").sentence(name)
    assert sentence == f"The text mentions [{term}], as the name [{name}] does."
