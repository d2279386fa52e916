"""What people type: hashtags, codes, acronyms, handles, addresses and non-answers."""

import polars as pl
import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.errors import WhytopicWarning
from whytopic.learning.vocabulary import with_new_words
from whytopic.text.cleaning import address_spans
from whytopic.text.tokenizer import Tokenizer


@pytest.fixture
def terms(english):
    def read(text, lexicon=english.lexicon):
        return [lexicon.terms[concept] for concept in Tokenizer(lexicon).concepts(text)]

    return read


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("#WorldCupFinal", "world cup final"),
        ("#worldcupfinal", "world cup final"),
        ("#WORLDCUPFINAL", "world cup final"),
        ("#world_cup#NASALaunch", "world cup NASA launch"),
        ("#worstflightever #lostmybag", "worst flight ever, lost my bag"),
        ("#iPhone #NewYouTubeVideo", "iphone, new youtube video"),
        ("#Olympics2024 #PS5Launch #5GNetwork", "olympics, ps5 launch 5G network"),
        ("#ZorblaxLaunch #quuxly", "launch"),
        ("#CaféCulture", "café culture"),
        ("COVID19 again", "covid"),
        ("my 401(k)", "401k"),
        ("my 401 (k)", "401k"),
        ("Call IT about the US trip", "call information technology about the U.S. trip"),
        ("The WHO warns", "The World Health Organization warns"),
        ("IT", "information technology"),
        ("WHO BROKE IT? TELL US", "broke tell"),
        ("please just FIX IT today", "fix today"),
        ("It is up to us, who pay", "pay"),
        ("@football_dad my flu is back", "flu back"),
        ("flu.@tennis (@golf.club) @café_rugby's cough", "flu cough"),
    ],
)
def test_typed_text_reads_as_its_plain_words(terms, typed, plain):
    assert terms(typed) == terms(plain) != []


def test_spans_slice_the_typed_text(english):
    text = "é #WorldCupFinal, 401(k)"
    spoken = [text[m.start : m.end] for m in Tokenizer(english.lexicon).mentions(text)]
    assert spoken == ["é", "WorldCup", "Final", "401(k)"]


def test_codes_and_tags_lead_to_their_subjects():
    labels = ["telecommunications", "health", "finance", "sport"]
    texts = ["no 5G here", "COVID19 again", "my 401(k)", "So proud today #WorldCupFinal"]
    assert list(TopicClassifier(labels).predict(texts)) == labels


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (["4G", "5G"], ["my 4G is slow", "no 5G here"]),
        (["Windows 10", "Windows 11"], ["#Windows10 crashed", "Windows11 crashed"]),
    ],
)
def test_labels_that_differ_in_a_number_are_told_apart(labels, texts):
    assert list(TopicClassifier(labels).predict(texts)) == labels


def test_a_fit_learns_codes_but_not_quantities(english):
    text = "0x80070005 on XR500, ORA-00942, error 1603 and err404 at 10am for 30mins in 2019, 4711"
    terms = with_new_words(Tokenizer(english.lexicon), [text, text]).lexicon.terms
    learned = set(list(terms)[len(english.lexicon) :])
    assert learned == {"0x80070005", "xr500", "00942", "1603", "err404"}


@pytest.mark.parametrize(
    ("phrase", "text", "other"),
    [
        ("type 1 diabetes", "I have Type-1 diabetes", "I have type 2 diabetes"),
        ("hepatitis A", "a hepatitis A outbreak", "a hepatitis B outbreak"),
        ("Windows 10", "since Windows10", "since Windows 11"),
        ("error 0x80070005", "Error 0x80070005 again", "error 0x80070002"),
        ("IT support", "ask IT support", "does it support"),
        ("out of office", "#OutOfOffice", "out of the office"),
        ("no comment", "No comment.", "no idea"),
    ],
)
def test_an_added_phrase_may_have_numbers_letters_and_stop_words(
    english, terms, phrase, text, other
):
    lexicon = english.lexicon.with_terms([phrase])
    assert phrase in terms(text, lexicon)
    assert phrase not in terms(other, lexicon)


@pytest.mark.parametrize(
    "address",
    [
        "siobhan.o'rourke@example.ie",
        "siobhan.o’rourke@example.ie",
        "jürgen.müller@example.de",
        "tennis.net.golf+rugby@bücher.example",
        "иван.петров@пример.example",
        "用户@example.cn",
        "golf\u200b@example.org",
        "golf&#64;football.example",
        "golf%40football.example",
        "golf＠football.example",
        "golf [at] football.example",
        "golf(AT)football.example",
        "https://example.de/fußball?team=o'neill",
        "www.bücher.example/tennis",
        "football.example.ly/tennis",
    ],
)
def test_an_address_is_found_whole(terms, address):
    text = f"Rocket é '{address}'. Moon {address}"
    assert [text[start:end] for start, end in address_spans(text)] == [address] * 2
    assert terms(text) == terms("Rocket é. Moon")


def test_what_is_an_address():
    assert address_spans("@handle, 3 @ $5, good (at) tennis, back.@dad, 5%40") == []
    assert address_spans("请联系bob@example.org谢谢") == [(3, 18)]
    assert address_spans('<a href="www.example.org">a@example.org', web=False) == [(26, 39)]


NON_ANSWERS = (
    "No comment|no comments.|Nothing to add|not applicable|N/A|no idea|nil|Did not answer|none"
    "|I don’t know|Prefer not to say|I'd rather not say, sorry|No further comments, thanks"
    "|Nothing else to add at this time|Can't think of anything|I have no opinion on this"
    "|(blank)|[No response]|Does not apply to me|Not sure|No answer given|Declined to answer"
    "|Nothing comes to mind|I don't have any suggestions|see above|No, nothing. Thank you!"
    "|Not answered|Keine Angabe|Sans commentaire|<p>NO COMMENT</p>|haven't got a clue"
    "|Refused to answer|No feedback|I have no further feedback at this time|Respondent skipped"
    "|I have no strong views|There is nothing to add|It doesn't apply to me|Hard to say|I can't say"
    "|Don't know / refused to answer|No response to this question|Sorry, I can't comment on this"
    "|\u200eimage omitted|This message was deleted|No description provided.|Yeah, right, okay."
    "|The user didn't write a review, and has left just a rating.|[object Object]"
)
ANSWERS = (
    "No response from support|I can't add a comment|They did not answer|No refund|Nothing works"
    "|no idea how to reset my password|Won two nil|No comment from the minister|Good idea"
    "|not sure about the price|comments|The screen is blank|It is empty|No data|It is not available"
    "|I got no response whatsoever|It does not respond at all|There was no answer|No response yet"
    "|No answer at all|Doesn't respond|Will not answer|It refused to answer|I got no feedback"
    "|No feedback so far|It is not relevant|I could not apply|It was not recorded|No view"
    "|Didn't respond at all|I have no response yet|It doesn't remember|I was not asked"
    "|I can't respond|It is unanswered|No further response|Doesn't care|Just no response"
)


def test_non_answers_are_told_from_answers(english):
    reasons = Tokenizer(english.lexicon).skip_reasons
    texts = NON_ANSWERS.split("|")
    assert dict(zip(texts, reasons(texts), strict=True)) == dict.fromkeys(texts, "non-answer")
    texts = ANSWERS.split("|")
    assert dict(zip(texts, reasons(texts), strict=True)) == dict.fromkeys(texts)


def test_non_answers_get_no_label_and_no_topic(news):
    texts = [*news.texts, *["No comment", "Nothing to add"] * 50]
    assert set(TopicClassifier(news.names).fit(texts).predict(texts[-100:])) == {None}
    with pytest.warns(WhytopicWarning, match="100 of"):
        assert set(TopicModel(3).fit(texts).labels_[-100:]) == {-1}


@pytest.mark.parametrize("command", [("classify", "--labels", "sport,space"), ("discover",)])
def test_the_summary_counts_non_answers_apart_from_blanks(cli, news, tmp_path, command):
    texts = [*news.texts, "No comment", "nil", "n/a", "", " ", "the"]
    pl.DataFrame({"text": texts}).write_parquet(tmp_path / "survey.parquet")
    run = cli(*command, tmp_path / "survey.parquet")
    assert "(non-answer: 3, blank: 2, no usable word: 1)" in run.err
