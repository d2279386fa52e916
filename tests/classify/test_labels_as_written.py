"""Labels and texts mean what they say, also where the pack lacks a word."""

import numpy as np
import pytest

from whytopic import TopicClassifier, load

HOTEL = ["rude staff", "friendly staff", "bad breakfast", "good breakfast"]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("financials", "The bank's quarterly earnings"),
        ("indemnifications", "The supplier shall indemnify the buyer against all losses"),
        ("LINQ", "A LINQ query is slow"),
        ("tecnology", "A new computer chip"),
        ("polittics", "The senator lost the election"),
    ],
)
def test_a_label_that_the_pack_lacks_is_read(label, text, news):
    classifier = TopicClassifier([label, "sport", "cooking"])
    assert classifier.predict([text])[0] == label
    assert classifier.fit([*news.texts, text]).predict([text])[0] == label


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cardiomyopathic", "health"),
        ("my helth", "health"),
        ("HttpClientHandler", "programming"),
        ("my W-2 form", "finance"),
        ("my W2", "finance"),
        ("the S&P fell", "finance"),
        ("an M&A", "finance"),
        ("I'm a striker", "sport"),
        ("an I/O error", "programming"),
    ],
)
def test_words_with_typos_symbols_or_no_entry_are_read(text, expected):
    labels = ["finance", "health", "programming", "sport"]
    assert TopicClassifier(labels).predict([text])[0] == expected


def test_letters_that_spell_nothing_give_no_label():
    assert (
        TopicClassifier(["health", "sport"]).predict(["zzqx", "xqzvw kjhg"]).tolist() == [None] * 2
    )


def test_an_explanation_names_a_word_that_was_read_by_its_pieces(tmp_path):
    TopicClassifier(["health", "sport"]).save(tmp_path / "model")
    why = load(tmp_path / "model").explain("It is cardiomyopathic")
    assert {(item.guess, *item.spans) for item in why.evidence} == {("cardiomyopathic", (6, 21))}
    assert 'A piece of "cardiomyopathic"' in str(why)
    assert why.baseline + sum(x.contribution for x in why.evidence) == pytest.approx(why.score)


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The staff were lovely", "friendly staff"),
        ("Staff were polite", "friendly staff"),
        ("The receptionist was so rude", "rude staff"),
        ("The breakfast was bad", "bad breakfast"),
        ("An excellent breakfast", "good breakfast"),
    ],
)
def test_the_adjective_decides(text, expected, multi_label):
    [answer] = TopicClassifier(HOTEL, multi_label=multi_label).predict([text])
    assert answer == ([expected] if multi_label else expected)


@pytest.mark.parametrize("text", ["We had breakfast with the staff", "The bed was bad"])
def test_half_of_a_phrase_does_not_give_its_label(text):
    assert TopicClassifier(HOTEL, multi_label=True).predict([text])[0] == []


def test_an_adjective_that_names_a_kind_leaves_the_label_its_related_words():
    classifier = TopicClassifier(["natural disaster", "sport"], multi_label=True)
    assert classifier.predict(["An earthquake and a flood"])[0] == ["natural disaster"]


def test_an_opposite_does_not_give_the_label():
    classifier = TopicClassifier(["rude staff", "location"], multi_label=True)
    assert classifier.predict(["The staff were polite"])[0] == []


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_word_that_every_text_has_decides_nothing(multi_label):
    words = {
        "symptoms": ["fever", "cough", "symptoms", "headache", "signs", "chills"],
        "treatment": ["treat", "medicine", "remedy", "cure", "therapy", "treatment"],
    }
    random, filler = np.random.default_rng(0), ["child", "week", "winter", "home", "adult", "night"]
    gold = list(words) * 150
    texts = [
        f"flu {' '.join([*random.choice(words[label], 2), *random.choice(filler, 2)])}"
        for label in gold
    ]
    classifier = TopicClassifier(["having flu", *words], multi_label=multi_label).fit(texts)
    given = classifier.predict_proba(texts) > 0.5
    assert given[:, 0].mean() < 0.3  # "fever" and "chills" may fairly give it
    assert given[1::2, 2].mean() > 0.9
    why = classifier.explain("flu remedy", "having flu")
    assert all(abs(item.contribution) < 0.2 for item in why.evidence if item.term == "flu")


def test_a_word_that_every_text_has_still_counts_where_the_other_words_agree():
    words = ["songs", "singer", "guitar", "studio", "band", "tracks", "released", "debut", "tour"]
    random = np.random.default_rng(0)
    texts = [f"album {' '.join(random.choice(words, 4))}" for _ in range(400)]
    classifier = TopicClassifier(["album", "football", "cooking"]).fit([*texts, "album soup"])
    assert classifier.explain("album", "album").evidence[0].contribution > 1


def test_a_described_label_keeps_its_name_unless_that_is_a_code():
    labels = {"menu": "selection, choice", "service": "waiter", "Tier 2": "servers that crash"}
    classifier = TopicClassifier(labels)
    assert classifier.predict(["The menu was long"])[0] == "menu"
    assert "tier" not in classifier.describe("Tier 2").terms


def test_not_about_a_subject_is_everything_else():
    classifier = TopicClassifier(["about sport", "not about sport"])
    texts = ["The train was late", "The striker scored twice"]
    assert classifier.predict(texts).tolist() == ["not about sport", "about sport"]
