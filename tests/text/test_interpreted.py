"""A first run interprets the text kernels, and must read as every later run does."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from whytopic import Knowledge, TopicClassifier, compiled
from whytopic.interpreted import Interpreter
from whytopic.text.ngrams import pair_keys

FRAGMENTS = [
    *("The middle east", "kicked the bucket", "anti-virus", "401(k)", "AT&T", "I/O", "C++", "IT"),
    *("WHO SAID IT", "recieved", "résumé", "SqlClientFactory", "indemnifications", "Windows10"),
    *("#WorldCupFinal", "#worldcupfinal", "#", "@handle", "a.b@example.org", "x(at)example.org"),
    *("https://example.org/a?b=c", "www.example.org", "<b class=x>", "&amp;", "&#39;", "cafÃ©"),
    *("[deleted]", "{color:red}", "!shot.png!", "#REF!", "__label__x", "Speaker 2:", "Um, well,"),
    *("No comment", "Ma carte ne marche pas du tout", "12 mln $NE", "这是中文", "😀", "not good"),
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=8).map(" ".join)


@pytest.fixture(scope="module")
def tokenizer():
    plain = Knowledge.load().tokenizer
    return plain.with_ngrams(pair_keys(*plain.lexicon.find_all(["not", "good"])[:, None]))


def read(tokenizer, some, interpreter):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled, "INTERPRETER", interpreter)
        patch.setattr(compiled, "_is_compiled", lambda dispatcher: False)
        return *tokenizer.counts(some), *tokenizer.mention_columns(some), tokenizer.languages(some)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(texts, min_size=1, max_size=4))
@example(FRAGMENTS)
def test_interpreted_kernels_read_as_compiled_ones(tokenizer, some):
    expected, interpreter = read(tokenizer, some, Interpreter(0, 0)), Interpreter(10**6, 1000)
    np.testing.assert_equal(read(tokenizer, some, interpreter), expected)
    assert 0 < interpreter.seconds_left < 1000


def test_a_large_input_ends_the_interpreting(tokenizer):
    read(tokenizer, ["A late goal"] * 10, interpreter := Interpreter(largest_input=100))
    assert not interpreter.accepts(1)


def test_the_interpreted_search_finds_the_same_paths(monkeypatch):
    classifier, text = TopicClassifier(["space", "sport"]), "NASA's probe entered orbit of the Moon"
    monkeypatch.setattr(compiled, "_is_compiled", lambda dispatcher: False)
    explanations = []
    for interpreter in Interpreter(0, 0), Interpreter(10**6, 1000):
        monkeypatch.setattr(compiled, "INTERPRETER", interpreter)
        explanations.append(classifier.explain(text))
    assert any(evidence.path for evidence in explanations[0].evidence)
    assert str(explanations[0]) == str(explanations[1])
