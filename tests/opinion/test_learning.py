import pytest

from whytopic import SentimentModel
from whytopic.errors import InputError

TEXTS = ["The rollout was zorby", "A blick rollout"] * 12
TELLING = ["Lovely and helpful", "Rude and awful"] * 12


def test_a_fit_learns_words_from_the_company_they_keep():
    corpus = ["Awful, rude and zorby", "Lovely, helpful and blick"] * 20
    assert SentimentModel().predict(["zorby", "blick"]).tolist() == ["neutral", "neutral"]
    model = SentimentModel().fit(corpus)
    assert model.predict(["zorby", "blick", "frob"]).tolist() == ["negative", "positive", "neutral"]


@pytest.mark.parametrize(
    "answers",
    [("negative", "positive"), (" Complaint", "PRAISE"), (1, 5), ("0", "10"), ("1 star", "4,5/5")],
)
def test_answers_and_ratings_teach_new_words(answers):
    model = SentimentModel().fit([*TEXTS, "Unrated"], [*answers * 12, None])
    assert model.predict(["zorby", "blick"]).tolist() == ["negative", "positive"]
    assert model.explain("So zorby").evidence[0].term == "zorby"


def test_one_corrected_row_is_heeded():
    assert SentimentModel().predict(["The set was sick"])[0] == "negative"
    model = SentimentModel().fit(["The set was sick"], ["positive"])
    assert model.predict(["The set was sick", "Awful"]).tolist() == ["positive", "negative"]


def test_a_reversed_scale_is_refused_until_it_is_given():
    with pytest.raises(InputError, match=r"scale=\(5, 1\)"):
        SentimentModel().fit(TELLING, [1, 5] * 12)
    model = SentimentModel().fit(TEXTS, [5, 1] * 12, rating_scale=(5, 1))
    assert model.predict(["zorby"])[0] == "negative"


@pytest.mark.parametrize(
    ("answers", "scale", "message"),
    [
        (["positive", "so-so"], None, "'so-so' is no sentiment"),
        (["4", "many"], None, "neither a rating nor a sentiment"),
        ([5, 5], None, "Every rating is 5"),
        ([1, 99], (1, 5), "99 is not from 1 to 5"),
        ([1], None, "2 texts but 1 answers"),
    ],
)
def test_unclear_answers_are_refused(answers, scale, message):
    with pytest.raises(InputError, match=message):
        SentimentModel().fit(TEXTS[:2], answers, rating_scale=scale)
