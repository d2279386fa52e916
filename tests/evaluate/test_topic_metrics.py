import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from whytopic import TopicModel
from whytopic.errors import InputError
from whytopic.evaluate import agreement, diversity, embedding_coherence, evaluate_topics, npmi
from whytopic.text.tokenizer import Tokenizer

WORDS = ["rocket", "moon", "goal", "butter", "vote", "zorblat"]
TOPICS = [WORDS[:3], WORDS[2:]]
documents = st.lists(st.lists(st.sampled_from([*WORDS, "violin"]), max_size=25), max_size=6)


@pytest.fixture(scope="module")
def tokenizer(english):
    return Tokenizer(english.lexicon.literal(forms=False, phrases=False).with_terms(["zorblat"]))


def plain_npmi(topic, documents, size):
    windows = []
    for words in documents:
        windows.append(set(words[:size]))
        for leaving, entering in zip(words, words[size:], strict=False):
            windows.append(windows[-1] - {leaving} | {entering})
    counts = Counter(pair for window in windows for pair in product(window, window))
    values = []
    for a, b in combinations([word for word in topic if counts[word, word]], 2):
        first, second, both = (counts[pair] / len(windows) for pair in [(a, a), (b, b), (a, b)])
        joint = both + 1e-12
        values.append(1 if both == 1 else math.log(joint / first / second) / -math.log(joint))
    return np.mean(values) if values else 0


@settings(max_examples=60)
@given(documents, st.integers(2, 10))
def test_npmi_is_its_plain_statement(tokenizer, documents, window):
    texts = [" and the ".join(words) for words in documents]
    expected = [plain_npmi(topic, documents, window) for topic in TOPICS]
    assert npmi(TOPICS, texts, window=window, reader=tokenizer) == pytest.approx(expected)


def test_npmi_is_gensims(tokenizer):
    gensim = pytest.importorskip("gensim")
    random = np.random.default_rng(0)
    words = [*WORDS, *["violin"] * 20]
    documents = [random.choice(words, size).tolist() for size in random.integers(0, 60, 200)]
    theirs = gensim.models.CoherenceModel(
        topics=TOPICS,
        texts=documents,
        dictionary=gensim.corpora.Dictionary(documents),
        coherence="c_npmi",
        processes=1,
    ).get_coherence_per_topic()
    assert npmi(TOPICS, map(" ".join, documents), reader=tokenizer) == pytest.approx(
        theirs, abs=1e-9
    )


def test_npmi_reads_forms_phrases_and_words_outside_the_pack():
    texts = ["Prime ministers met Zorblat", "A goal", "Some butter"]
    assert npmi([["prime minister", "zorblat"]], texts) == pytest.approx([1])
    assert npmi([["prime", "minister"]], texts) == pytest.approx([1])


@pytest.mark.parametrize("texts", [[], [""], [None, "the of", "🙂"], ["nothing like it"]])
def test_coherence_on_empty_or_unseen_texts_is_zero(texts):
    assert npmi([*TOPICS, [], ["moon"]], texts).tolist() == [0] * 4


def test_embedding_coherence_is_the_mean_cosine(english):
    words = ["rocket", "moon", "orbit"]
    vectors = english.vectors.of([english.concept(word) for word in words])
    expected = np.mean([a @ b for a, b in combinations(vectors, 2)])
    topics = [words, [*words, "rockets", "zorblat"], ["zorblat"], []]
    assert embedding_coherence(topics) == pytest.approx([expected, expected, 0, 0], abs=1e-6)
    with pytest.raises(InputError, match="list of words"):
        embedding_coherence(words)


def test_diversity():
    assert diversity([["a", "b"], ["B", "c"]]) == 0.75
    assert diversity([["a", "b", "x"], ["c", "d", "x"]], top=2) == 1


def test_agreement_leaves_out_rows_with_no_gold():
    gold, topics = list("aabbc"), [0, 0, 0, 1, -1]
    expected = (
        metrics.v_measure_score(gold, topics),
        metrics.adjusted_mutual_info_score(gold, topics),
    )
    assert agreement(["A", *gold[1:], None], [*topics, 1]) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:.* no usable word")
@pytest.mark.parametrize("method", [{}, {"method": "cstm"}])
def test_a_report_on_topics(news, method):
    model = TopicModel(4, **method).fit(news.texts)
    report = evaluate_topics(model, *news)
    assert report.v_measure == pytest.approx(metrics.v_measure_score(news.labels, model.labels_))
    assert [topic.texts for topic in report.topics] == [topic.size for topic in model.topics_]
    assert model.topics_[0].words[0] in str(report)
    unseen = evaluate_topics(model, ["", "🙂"])
    assert (unseen.v_measure, unseen.npmi) == (None, 0)
