import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic import TopicClassifier, load
from whytopic.errors import InputError
from whytopic.text.passages import passages_of

CODES = ["staff attitude", "staff shortage", "waiting times", "food"]
ALL_THREE = "The staff were lovely but I waited four hours and the food was cold"


def several(labels):
    return TopicClassifier(labels, multi_label=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Staff were friendly", {"staff attitude"}),
        ("There is a staff shortage", {"staff shortage"}),
        (ALL_THREE, {"staff attitude", "waiting times", "food"}),
        ("It was fine on Tuesday", set()),
    ],
)
def test_close_labels_compete_for_a_word(text, expected):
    assert set(several(CODES).predict([text])[0]) == expected


def test_part_of_a_phrase_is_not_enough():
    assert several(["staff shortage", "food"]).predict(["Staff were friendly"])[0] == []


def test_a_keyword_is_found_in_a_long_answer(news):
    classifier = several({"access": "ramp, blue badge", "food": "meal"})
    long = " ".join(news.texts[:4])[:400]
    found = classifier.predict([f"{long} ramp", f"{long} blue badge", long])
    assert ["access" in labels for labels in found] == [True, True, False]


def test_sets_of_labels_teach_house_codes(tmp_path):
    random = np.random.default_rng(0)
    clauses = {"Q1": "the soup was cold", "Q2": "we queued for hours"}
    filler = ["ward", "visit", "morning", "doctor", "room", "window", "bed", "night"]

    def answer(codes):
        return ", ".join([*(clauses[code] for code in codes), *random.choice(filler, 3)])

    y = [[], ["Q1"], ["Q2"], ["Q1", "Q2"]] * 15
    written = ["; ".join(codes) or "none" for codes in y]
    texts, unseen = [answer(codes) for codes in y], [f"so {answer(codes)}" for codes in y[:4]]
    for form in (y, written):
        several(["Q1", "Q2"]).fit(texts, form).save(tmp_path / "model")
        assert [sorted(codes) for codes in load(tmp_path / "model").predict(unseen)] == y[:4]


def test_one_label_a_text_refuses_several():
    with pytest.raises(InputError, match=r"Row 1 has several labels.*multi_label"):
        TopicClassifier(CODES).fit(["a", "b"], [None, "food; waiting times"])


class TestLongTexts:
    @pytest.fixture
    def speech(self, news):
        def paragraphs(label, count):
            own = [text for text, x in zip(news.texts, news.labels, strict=True) if x == label]
            return [f"{own[2 * row]} {own[2 * row + 1]}" for row in range(count)]

        aside = "A doctor was there too."
        return "\n\n".join([*paragraphs("space", 6), aside, *paragraphs("sport", 3)])

    def test_labels_follow_from_the_passages(self, news, speech):
        assert sorted(several(news.names).predict([speech])[0]) == ["space", "sport"]

    def test_shares_are_of_the_length(self, news, speech):
        [shares, empty] = TopicClassifier(news.names).shares([speech, ""])
        assert shares == pytest.approx([0, 0, 0, 2 / 3, 1 / 3], abs=0.08)
        assert not empty.any()

    def test_the_explanation_is_the_pooled_score(self, news, speech):
        classifier = several(news.names)
        why = classifier.explain(speech, "sport")
        assert why.score == pytest.approx(classifier.decision_function([speech])[0, -1], abs=1e-3)
        assert why.passages
        assert all(start >= speech.index("A doctor") for start, _ in why.passages)
        assert all(
            speech[a:b].lower().startswith(why.evidence[0].term[:4])
            for a, b in why.evidence[0].spans
        )
        strongest = [evidence.term for evidence in classifier.explain(speech).evidence[:3]]
        assert classifier.strongest_words(["x", speech], 3)[1] == strongest

    def test_a_score_does_not_depend_on_the_batch(self, news, speech):
        classifier, texts = several(news.names), [news.texts[0], speech, "", speech[:900]]
        alone = np.vstack([classifier.decision_function([text]) for text in texts])
        assert classifier.decision_function(texts) == pytest.approx(alone, abs=1e-5)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["word " * 30, "End. ", "\n", "\n\n", "字" * 400, "Mr. X", " "])))
def test_passages_cover_the_text_in_order(pieces):
    text = "".join(pieces * 3)
    parts = [text[start:end] for start, end in passages_of(text)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(map(len, parts)) <= 900
