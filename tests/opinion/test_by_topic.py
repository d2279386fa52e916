import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic import SentimentModel, TopicClassifier, TopicModel, analysis, load
from whytopic.errors import InputError, WhytopicWarning
from whytopic.opinion.reading import Reading
from whytopic.opinion.table import built_in
from whytopic.results.sentiment_counts import net_score
from whytopic.text.shared import shared

FRENCH = "Le personnel était très désagréable et la chambre était sale"
PIECES = ["lovely food", "rude staff", "the price", "café 😀", "but", ",", ".", "Nothing", "<br>"]


def said(results, texts):
    lines = results.table.select("row", "name", "sentiment", "start", "end").rows()
    return [(name, sentiment, texts[row][start:end]) for row, name, sentiment, start, end in lines]


def test_each_topic_gets_the_sentiment_of_its_own_clause(clf):
    texts = ["Très lovely food, but the staff were rude", "The food was awful. Friendly staff!"]
    food, _, staff = clf.sentiment(texts).T
    assert np.sign(food).tolist() == [1, -1] and np.sign(staff).tolist() == [-1, 1]
    assert sorted(said(clf.results(texts, sentiment=True), texts)) == [
        ("food", "negative", "The food was awful"),
        ("food", "positive", "Très lovely food"),
        ("staff", "negative", "the staff were rude"),
        ("staff", "positive", "Friendly staff"),
    ]


def test_every_cell_is_signed_and_only_the_results_have_a_neutral_band(clf):
    texts = ["The food was great", "The staff were lovely. We ate the food on Friday"]
    assert (clf.sentiment(texts) > 0).all()
    assert ("food", "neutral", "We ate the food on Friday") in said(
        clf.results(texts, sentiment=True), texts
    )


def test_a_text_with_both_for_one_topic_is_mixed_and_counts_once(clf):
    texts = ["The food was delicious, but the dessert food was awful", "Awful food"]
    results = clf.results(texts, sentiment=True)
    assert results.by_topic["sentiment"].to_list() == ["mixed", "negative"]
    food = analysis.tables(clf, texts, sentiment=True)["Sentiment"].row(0, named=True)
    counts = [food[name] for name in ("label", "texts", "praise", "complaints", "mixed", "net")]
    assert counts == ["food", 2, 1, 2, 1, -0.5]


def test_all_texts_have_no_fewer_complaints_than_a_topic(clf):
    texts = ["Wonderful food. Lovely, friendly staff. Perfect evening. The price is a bit high."]
    assert SentimentModel().predict(texts)[0] == "positive"
    table = analysis.tables(clf, texts, sentiment=True)["Sentiment"]
    complaints = dict(table["label", "complaints"].rows())
    assert complaints["price"] == complaints["(all texts)"] == 1


def test_nothing_has_no_topic_but_counts_in_the_overall_sentiment(clf):
    texts, asked = (
        ["Nothing", "the food", "", "No comment"],
        SentimentModel("What could be better?"),
    )
    results = clf.results(texts, sentiment=asked)
    assert results.by_text["name"].to_list() == [None, "food", None, None]
    assert results.variables["sentiment"].to_list() == ["positive", "negative", None, None]
    everything = analysis.tables(clf, texts, sentiment=asked)["Sentiment"].row(-1)
    assert everything[:4] == ("(all texts)", 2, 1, 1)
    praised = clf.sentiment(["Everything but the food"], question="What was good?")
    assert praised[0, 0] < 0


def test_a_topic_model_has_sentiment_too_and_another_language_has_none(news):
    model = TopicModel(3).fit(news.texts)
    with pytest.warns(WhytopicWarning, match="no sentiment"):
        scores = model.sentiment(["A wonderful match", FRENCH])
    assert scores.shape == (2, 3) and (scores[0] > 0).all() and np.isnan(scores[1]).all()
    assert model.sentiment([]).shape == (0, 3)


def test_a_quoted_mail_is_not_the_writers_opinion():
    mail = (
        "Subject: dinner\n\nThe food was lovely.\n\n> The food was awful, terrible and disgusting"
    )
    assert TopicClassifier(["food", "staff"], email=True).sentiment([mail])[0, 0] > 0


def test_about_gives_topics_to_the_complaints_alone(clf):
    texts = ["Lovely food, but the staff were rude and the price is too high", "Great food"]
    results = clf.results(texts, about="complaints")
    assert sorted(results.lists("name")[0]) == ["price", "staff"]
    assert results.by_text["skipped"].to_list() == [None, "no complaint"]
    with pytest.raises(InputError, match="praise or complaints"):
        clf.results(texts, about="gripes")


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join), min_size=1, max_size=4),
    st.sampled_from([None, "complaints"]),
)
@pytest.mark.filterwarnings("ignore::whytopic.errors.WhytopicWarning")
def test_sentiment_changes_no_topic_and_quotes_are_verbatim(clf, texts, about):
    results = clf.results(texts, sentiment=True, about=about)
    assert len(results) == len(texts)
    assert all(
        a <= b <= len(texts[row]) for row, a, b in results.table["row", "start", "end"].rows()
    )
    if not about:
        assert results.lists().to_list() == clf.results(texts).lists().to_list()
        quotes = analysis.tables(clf, texts, sentiment=True)["Quotes"]
        assert all(quote in texts[row] for quote, row in quotes["quote", "row"].rows())


def test_shared_words_are_those_of_each_text_and_clause_alone(clf, monkeypatch):
    monkeypatch.setattr("whytopic.text.corpus._CHUNK_CHARACTERS", 30)
    texts = ["Café’s food was <b>cold</b>, but 😀 #greatstaff. A dear room", "", "Nice bed; 5G"] * 3
    reading = Reading.of(built_in(), texts, np.zeros(len(texts), np.int8))
    clauses = reading.clause_texts(np.arange(1, len(reading.rows)))
    for some in shared(texts), clauses:
        for _ in range(2):
            assert np.array_equal(clf.predict_proba(some), clf.predict_proba(list(some)))


def test_quotes_are_typical_and_varied(clf):
    texts = ["The food was cold"] * 5 + ["The food was bland and cold", "Stale food", "Good food"]
    quotes = analysis.tables(clf, texts, sentiment=True)["Quotes"].filter(side="complaints")
    assert quotes["quote"].n_unique() == len(quotes) > 1
    assert "cold" in quotes["quote"][0]


def test_a_repeated_word_makes_no_better_quote(clf):
    texts = ["Stale food, stale stale stale food", "They gave us stale food at dinner"]
    quotes = analysis.tables(clf, texts, sentiment=True)["Quotes"]
    assert quotes["quote"][0] == texts[1]


def test_counts_by_group_and_over_time_add_up(clf):
    texts = ["Awful food", "Great food", "Great food", "Rude staff"] * 3
    times = ["2026-01-01"] * 4 + ["2026-02-01"] * 7 + [None]
    found = analysis.tables(
        clf, texts, sentiment=True, groups=["a", "b", "b", None] * 3, times=times
    )
    food = found["Sentiment by group"].filter(label="food")
    assert food["group", "praise", "complaints"].rows() == [("a", 0, 3), ("b", 6, 0)]
    food = found["Sentiment over time"].filter(label="food")
    assert food["period", "texts"].rows() == [("Jan 2026", 3), ("Feb 2026", 6)]
    assert found["Quotes by group"].filter(group="a")["quote"].to_list() == ["Awful food"]
    assert found["Quotes over time"].filter(pl.col("period") == "Jan 2026").height == 3


@pytest.mark.parametrize(("size", "shares"), [(10, [0.8, 0.2, 0]), (60, [0.3, 0.1, 0.6])])
def test_the_net_interval_holds_the_truth(size, shares):
    praise, complaints, _ = np.random.default_rng(0).multinomial(size, shares, 2000).T
    sizes = np.full(2000, size)
    _, low, high = net_score(praise / size, complaints / size, sizes)
    truth = shares[0] - shares[1]
    assert 0.95 <= np.mean((low <= truth) & (truth <= high)) < 0.999


def test_weights_go_into_the_shares_and_widen_the_interval(clf):
    texts = ["Great food", "Awful food"] * 20
    plain, weighted = (
        analysis.tables(clf, texts, sentiment=True, weights=weights)["Sentiment"].row(0, named=True)
        for weights in (None, [3, 1] * 20)
    )
    assert (plain["net"], weighted["net"], weighted["praise"]) == (0, 0.5, 20)
    same = analysis.tables(clf, texts[::2] * 3 + texts[1::2], sentiment=True)["Sentiment"]
    assert weighted["net: low"] < same["net: low"][0]


def test_a_checked_sample_corrects_the_counts(clf):
    texts, rest = ["Great food"] * 400, [None] * 200  # half of them are sarcastic
    table = analysis.tables(
        clf,
        texts,
        sentiment=True,
        checked=["food"] * 200 + rest,
        checked_praise=["food", None] * 100 + rest,
        checked_complaints=[None, "food"] * 100 + rest,
    )["Sentiment"]
    food = table.row(0, named=True)
    assert food["complaints"] == 0
    assert 150 < food["corrected complaints from"] < 200 < food["corrected complaints to"] < 250
    assert food["corrected: net"] == pytest.approx(0, abs=0.1)


def test_a_saved_model_scores_the_same(clf, tmp_path):
    model = SentimentModel("complaints").fit(["zorby food"], ["positive"])
    model.save(tmp_path / "tone.whytopic")
    loaded, texts = SentimentModel.load(tmp_path / "tone.whytopic"), ["zorby food", "Nothing"]
    assert (clf.sentiment(texts, model=loaded) == clf.sentiment(texts, model=model)).all()
    with pytest.raises(InputError, match="holds sentiment"):
        load(tmp_path / "tone.whytopic")
    clf.save(tmp_path / "labels.whytopic")
    with pytest.raises(InputError, match="holds a TopicClassifier"):
        SentimentModel.load(tmp_path / "labels.whytopic")
