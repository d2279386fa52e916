import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic import Semantic, TopicClassifier, TopicModel, ZeSTE, load
from whytopic.errors import InputError

NASA = (
    "A NASA spacecraft set a new milestone Monday in cosmic exploration by entering orbit around "
    "an asteroid, Bennu."
)
MODELS = {
    "no fit": lambda news: TopicClassifier(news.names),
    "fitted": lambda news: TopicClassifier(news.names).fit(news.texts),
    "catch-all": lambda news: TopicClassifier([*news.names, "Other"]).fit(news.texts),
    "zeste": lambda news: TopicClassifier(news.names, method=ZeSTE(normalise="matches")),
    "topics": lambda news: TopicModel(5).fit(news.texts),
    "cstm": lambda news: TopicModel(5, method="cstm").fit(news.texts),
}
WORDS = [
    "orbit",
    "Goalkeeper",
    "middle east",
    "astronommy",
    "banks",
    "the",
    "café",
    "<b>",
    "\0",
    "\ud83d",
]
texts = st.lists(
    st.one_of(st.sampled_from(WORDS), st.text(st.characters(exclude_categories=()), max_size=4))
).map(" ".join)


@pytest.fixture(scope="module", params=MODELS)
def estimator(request, news):
    return MODELS[request.param](news)


@pytest.fixture(scope="module")
def reloaded(estimator, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.whytopic"
    estimator.save(path)
    return load(path)


@settings(max_examples=30)
@given(texts)
def test_an_explanation_is_the_score_taken_apart(estimator, reloaded, text):
    why, scores = estimator.explain(text), estimator.model.scorer.scores([text])
    assert why.score == pytest.approx(why.baseline + sum(e.contribution for e in why.evidence))
    if scores.has_evidence[0]:
        assert why.score == pytest.approx(scores.raw.max(), abs=1e-4)
    amounts = [evidence.contribution for evidence in why.evidence]
    assert amounts == sorted(amounts, reverse=True)
    assert sum(amount for amount, _ in why.lines()) == pytest.approx(why.score * bool(amounts))
    assert "".join(stretch.text for stretch in why.highlights()) == text
    assert reloaded.explain(text) == why


def test_every_edge_shown_is_in_the_pack(estimator, english, news):
    edges = [
        e
        for text in news.texts[:15]
        for item in estimator.explain(text).evidence
        for e in item.path
    ]
    assert edges
    for edge in edges:
        known = {(e.start, e.relation, e.end) for e in english.neighbours(edge.start)}
        known |= {(e.start, e.relation, e.end) for e in english.neighbours(edge.end)}
        assert (edge.start, edge.relation, edge.end) in known


def test_the_posters_sentence_is_about_space_with_paths():
    why = TopicClassifier(["space", "sport", "politics"]).explain(NASA)
    assert why.label == "space"
    assert {item.term for item in why.strongest()} == {
        "spacecraft",
        "nasa",
        "orbit",
        "cosmic",
        "asteroid",
    }
    for item in why.strongest():
        assert [NASA[start:end].lower() for start, end in item.spans] == [item.term]
        stops = [item.term, *(edge.destination for edge in item.path)]
        assert [edge.origin for edge in item.path] == stops[:-1]
        assert (stops[-1] if item.path else item.closest.term) == "space"
    assert sum(bool(item.path) for item in why.strongest()) >= 3
    assert "[spacecraft] is derived from [space]." in str(why)
    assert "space" in why.subgraph().nodes
    assert json.loads(json.dumps(why.to_dict()))["evidence"][0]["path"][0]["end"] == "space"


def test_links_without_a_path_say_what_they_are():
    why = TopicClassifier(["space", "sport"]).explain("space, SpaceX and astronommy")
    by_term = {item.term: item for item in why.evidence}
    assert by_term["space"].link == "label"
    assert by_term["astronomy"].sentence("space").endswith('(A guess for "astronommy".)')
    [similar] = TopicClassifier(["space", "hockey"]).explain("SportsCenter").evidence[:1]
    assert similar.sentence("hockey") == "[sportscenter] is similar in meaning to [hockey]."


def test_a_word_that_is_also_spelt_right_is_no_guess():
    [evidence] = TopicClassifier(["space", "sport"]).explain("astronommy, astronomy").evidence
    assert (len(evidence.spans), evidence.guess) == (2, None)


def test_relations_can_be_switched_off():
    why = TopicClassifier(["space", "sport"], method=Semantic(without=["DerivedFrom"])).explain(
        NASA
    )
    relations = {edge.relation for edge in why.subgraph().edges}
    assert relations
    assert "DerivedFrom" not in relations


def test_any_label_can_be_explained():
    classifier = TopicClassifier(["space", "sport", "travel"])
    assert classifier.explain(NASA, "sport").score == pytest.approx(
        classifier.decision_function([NASA])[0, 1], abs=1e-4
    )
    with pytest.raises(InputError, match="'golf' is not one of the labels"):
        classifier.explain(NASA, "golf")
    with pytest.raises(InputError, match="one text"):
        classifier.explain([NASA])
