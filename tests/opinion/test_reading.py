import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whytopic import SentimentModel, sentiment
from whytopic.errors import InputError, WhytopicWarning
from whytopic.opinion.question import asks_for
from whytopic.opinion.table import BUILT_IN

CASES = {
    "positive": [
        *("Lovely staff", "Not bad at all", "There was no noise", "It did not disappoint"),
        *("Low prices", "Nothing was too much trouble", "No complaints", "👍", "Thanks :)"),
        *("Costs fell", "The staff were never rude"),
    ],
    "negative": [
        *("The staff were not helpful or kind", "It wasn't clean, quiet or cheap", "NOT GOOD"),
        *("could be cleaner", "needs more staff", "Should be cheaper", "More parking please"),
        *("I wish it had a pool", "Too sweet", "Prices are high", "We waited an hour", "👎🏽"),
        *("I didn’t like it", "The room was small"),
        "<p>Dirty &amp; cold</p>",
    ],
    "mixed": ["Lovely food, but we waited an hour", "Great stay The carpet was filthy"],
    "neutral": [
        *("We stayed for three nights in June", "The room is on the fourth floor", "", "..."),
        *("We did not use the pool", "No comment", "N/A", "Nothing", "I don't know", "No"),
    ],
}
WORDS = [
    "good",
    "not",
    "but",
    "awful",
    "😀",
    "café",
    "the",
    ",",
    ".",
    "?",
    "too",
    "could",
    "be",
    "nothing",
    "high",
    "price",
    "\n",
    "<b>",
    "zorblax",
    "é",
]


@pytest.mark.parametrize(("kind", "text"), [(k, text) for k in CASES for text in CASES[k]])
def test_it_reads_negation_wishes_emoji_and_facts(kind, text):
    assert SentimentModel().predict([text])[0] == kind


def test_a_remark_is_whole_and_has_no_title():
    texts = ["They have a very expensive, slow connection", "It was very, very dirty"]
    assert SentimentModel().remarks(texts, "complaints") == texts
    titled = ["Awful service This hotel has rude staff"]
    assert SentimentModel().remarks(titled, "complaints")[1] == "This hotel has rude staff"


def test_what_follows_but_counts_for_more():
    first, second = sentiment(["Rude staff but good food", "Good food but rude staff"])
    assert first > 0 > second


def test_intensifiers_add_and_a_negation_covers_a_list():
    plain, strong = sentiment(["The tea was good", "The tea was very good"])
    assert 0 < plain < strong <= 1
    why = SentimentModel().explain("They were not helpful or friendly")
    negated = {item.term for item in why.evidence if item.context == "negated"}
    assert negated >= {"helpful", "friendly"}


@pytest.mark.parametrize(
    ("answer", "under_good", "under_better"),
    [
        ("Nothing", "negative", "positive"),
        ("Nothing really!", "negative", "positive"),
        ("Everything", "positive", "negative"),
        ("the food", "positive", "negative"),
        ("Friendlier staff", "positive", "negative"),
        ("Everything was fine", "positive", "positive"),
        ("The staff were rude", "negative", "negative"),
        ("N/A", "neutral", "neutral"),
        ("", "neutral", "neutral"),
    ],
)
def test_the_question_decides_bare_answers(answer, under_good, under_better):
    assert SentimentModel("What was good?").predict([answer])[0] == under_good
    assert SentimentModel("What could be better?").predict([answer])[0] == under_better


@pytest.mark.parametrize(
    ("asked", "headings"),
    [
        ("praise", "What went well?|Q2_likes|PositiveReview|What do you like best?|pros|praise"),
        (
            "complaints",
            "What didn't you like?|What did you like least?|How could we improve?|dislikes"
            "|What would you like to see changed?|What did not go well?|complaints",
        ),
        (
            None,
            "text|review|Anything else you would like to tell us?|Likes and dislikes|best_answer"
            "|How good was it?|Any comments or suggestions?|What do you think of climate change?",
        ),
    ],
)
def test_headings_are_read_as_questions(asked, headings):
    assert {heading: asks_for(heading) for heading in headings.split("|")} == dict.fromkeys(
        headings.split("|"), asked
    )


def test_another_language_gets_no_sentiment_and_a_warning():
    texts = ["Le personnel était très désagréable et la chambre était sale", "Great"]
    with pytest.warns(WhytopicWarning, match="1 text has no sentiment.*1 in French"):
        scores = sentiment(texts)
    assert np.isnan(scores[0]) and scores[1] > 0
    why = SentimentModel().explain(texts[0])
    assert why.label is None and "French" in str(why)


@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), max_size=5),
    st.sampled_from([None, "praise", "complaints"]),
)
@pytest.mark.filterwarnings("ignore::whytopic.errors.WhytopicWarning")
def test_an_explanation_is_the_score_taken_apart(texts, question):
    model = SentimentModel(question)
    for text, score in zip(texts, model.sentiment(texts), strict=True):
        why = model.explain(text)
        assert why.sentiment == pytest.approx(score, abs=1e-5, nan_ok=True)
        if why.label:
            total = why.baseline + sum(item.contribution for item in why.evidence)
            assert total == pytest.approx(why.score, abs=1e-4)
            assert sum(amount for amount, _ in why.lines()) == pytest.approx(why.score, abs=1e-4)
        for item in why.evidence:
            assert all(text[start:end].casefold() == item.term for start, end in item.spans)
        assert "".join(part.text for part in why.highlights()) == text


@given(st.lists(st.text(st.characters(), max_size=30), max_size=6))
@pytest.mark.filterwarnings("ignore::whytopic.errors.WhytopicWarning")
def test_any_text_scores_as_it_does_alone(texts):
    alone = [sentiment([text])[0] for text in texts]
    np.testing.assert_allclose(sentiment(texts), alone, atol=1e-6)


def test_columns_and_missing_values_are_read_and_a_bare_string_is_refused():
    assert np.sign(sentiment(pl.Series(["Great", None, "Awful"]))).tolist() == [1, 0, -1]
    with pytest.raises(InputError, match="single string"):
        sentiment("Great")


def test_the_table_stays_small():
    assert BUILT_IN.stat().st_size < 2_500_000
