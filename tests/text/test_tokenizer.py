import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from whytopic.errors import InputError
from whytopic.learning.vocabulary import with_new_words
from whytopic.text import corpus
from whytopic.text.corpus import as_texts
from whytopic.text.tokenizer import Tokenizer


@pytest.fixture
def terms(english):
    def read(text, lexicon=english.lexicon, email=False):
        return [lexicon.terms[concept] for concept in Tokenizer(lexicon, email).concepts(text)]

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wars in the Middle\r\n East", ["war", "middle east"]),
        ("the middle, east of here", ["middle", "east"]),
        ("NASA’s rocket", ["nasa", "rocket"]),
        ("I don't think", ["think"]),
        ("n/a", []),
        ("東京orbit😀moon", ["orbit", "moon"]),
        ("ＦＯＯＴＢＡＬＬ and ﬁnance", ["football", "finance"]),
        ("foot\u00adball", ["football"]),
        ("C++ or C#, 1+1", ["c++", "c#"]),
        ("anti-virus", ["antivirus"]),
    ],
)
def test_words_become_concepts(terms, text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="http://sport.example/football" class="tennis">',
        "</table><br />",
        "<!-- football -->",
        '&lt;A HREF="/football"&gt;',
        "https://example.org/sport/football?team=arsenal",
        "www.football.example",
        "football.com",
        "first.tennis+golf@football.example",
        "#39; quot; &amp; &#x27; &nbsp; &copy;",
    ],
)
def test_markup_is_never_read(terms, markup):
    assert terms(f"rocket {markup} moon") == ["rocket", "moon"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("profit < cost and income > tax", "income"),
        ("<Island Telephone Company> said", "island"),
        ("profits fell.Net income rose", "profit"),
        ("rock&Jazz; blues", "rock"),
        ("#football tonight", "football"),
    ],
)
def test_prose_that_looks_like_markup_is_read(terms, text, kept):
    assert kept in terms(text)


def test_spellings_of_one_thing_are_one_concept(terms):
    assert terms("top up") == terms("top-up") == terms("topup") == ["top-up"]
    assert terms("CAFÉ") == terms(unicodedata.normalize("NFD", "café")) == ["café"]


def test_forms_and_phrases_can_be_switched_off(english, terms):
    literal = english.lexicon.literal(forms=False, phrases=False)
    assert terms("rockets, middle east, astronommy", literal) == ["middle", "east"]


def test_ignored_words_and_phrases_never_count(english, terms):
    lexicon = english.lexicon.ignoring(["Rockets", "acme football", "Zorblax"])
    assert terms("a rocket, Acme Football, zorblax, tennis, football", lexicon) == [
        "tennis",
        "football",
    ]


def test_unknown_words_that_texts_share_become_features(english):
    texts = ["Zorblax zorblax qwyjibo 123", "ZORBLAX 123", "xq" * 40, "xq" * 40]
    terms = with_new_words(Tokenizer(english.lexicon), texts).lexicon.terms
    assert list(terms)[len(english.lexicon) :] == ["zorblax"]


MAIL = """From: Sender <sender@example.org>
Subject: Re: rocket
 engine
Organization: Tennis Club

On Monday, the football coach wrote:
> The goalkeeper is injured.
The moon is bright, café.
-- 
Hockey captain
"""  # noqa: W291


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_email_is_its_subject_and_own_words(english, line_end):
    mail, tokenizer = MAIL.replace("\n", line_end), Tokenizer(english.lexicon, email=True)
    counted = [m for m in tokenizer.mentions(mail) if english.lexicon.counted[m.concept]]
    spoken = [" ".join(mail[m.start : m.end].split()) for m in counted]
    assert spoken == ["rocket engine", "moon", "bright", "café"]


def test_a_text_that_only_starts_like_a_header_is_kept(terms):
    assert terms("Warning: rocket\nmoon", email=True) == ["warning", "rocket", "moon"]


def test_huge_texts_and_words_are_read(terms):
    assert terms("x" * 1_000_000 + " moon") == ["moon"]
    for unit in ("<a ", "a.", "a@", "&lt;a", "#1", "a;", "c+"):
        assert terms(unit * 100_000 + " moon")[-1] == "moon"
    assert terms("> a\n" * 50_000 + "wrote " * 50_000 + "\nmoon", email=True)[-1] == "moon"


def test_a_text_past_the_limit_is_refused(english, monkeypatch):
    monkeypatch.setattr(corpus, "LONGEST_TEXT", 10)
    with pytest.raises(InputError, match="Row 1 has 11 characters"):
        Tokenizer(english.lexicon).matrix(["short", "a" * 11])


@pytest.mark.parametrize(
    "container",
    [list, tuple, iter, lambda rows: np.array(rows, object), pd.Series, pl.Series, pa.array,
     lambda rows: pd.Series(rows, index=[7, 3, 5], dtype="string"),
     lambda rows: pd.Series(rows, dtype="category"),
     lambda rows: pa.chunked_array([rows])],
)  # fmt: skip
def test_any_column_is_a_corpus(container):
    assert as_texts(container(["one", None, "three"])) == ["one", "", "three"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", "single string"),
        (["fine", b"bytes"], "Row 1 holds bytes"),
        (["fine", float("nan"), 7], "Row 2 holds int"),
        (pd.DataFrame({"text": ["a"]}), "whole DataFrame"),
        (pl.DataFrame({"text": ["a"]}), "whole DataFrame"),
        (None, "got NoneType"),
    ],
)
def test_what_is_no_corpus_is_named(texts, message):
    with pytest.raises(InputError, match=message):
        as_texts(texts)
