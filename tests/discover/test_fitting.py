import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score, v_measure_score
from sklearn.mixture import GaussianMixture

from whytopic import FaissKMeans, Neighbourly, TopicModel
from whytopic.errors import InputError, WhytopicWarning


def shown(model):
    return {term for t in model.topics_ for term in (*t.name.split(), *t.words, *t.added)}


def test_it_finds_the_subjects(model, news):
    assert v_measure_score(news.labels, model.labels_) > 0.85
    assert [topic.id for topic in model.topics_] == [0, 1, 2, 3, 4]
    assert [topic.size for topic in model.topics_] == np.bincount(model.labels_).tolist()


def test_an_open_number_of_topics_is_a_few(news):
    assert 4 <= len(TopicModel().fit(news.texts).topics_) <= 7


def test_a_text_gets_the_same_topic_anywhere(model, news):
    assert model.predict(news.texts).tolist() == model.labels_.tolist()
    assert model.predict(news.texts[::-1] * 10).tolist() == model.labels_[::-1].tolist() * 10
    assert [model.predict([text])[0] for text in news.texts] == model.labels_.tolist()


def test_the_mix_of_a_text_on_two_subjects_has_both(model, topic_of):
    mixed = "The goalkeeper saved a penalty in the match. The rocket put a satellite into orbit."
    mixes = model.transform([mixed, ""])
    assert set(np.argsort(-mixes[0])[:2]) == {topic_of(model, "sport"), topic_of(model, "space")}
    assert mixes.sum(axis=1) == pytest.approx([1, 0])


def test_an_explanation_is_the_score_with_paths_to_the_topic(model):
    text = "A comet and an asteroid were seen by the space telescope"
    why, topic = model.explain(text), model.topic(model.predict([text])[0])
    assert (why.topic, why.label) == (topic.id, topic.name)
    assert why.score == pytest.approx(model.model.scorer.scores([text]).raw.max(), abs=1e-5)
    ends = {evidence.path[-1].destination for evidence in why.evidence if evidence.path}
    assert ends and ends <= {*topic.name.split(" and "), *topic.words}
    assert model.explain(text, (topic.id + 1) % 5).score < why.score


@pytest.mark.parametrize("method", ["neighbourly", "cstm"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_few_texts_give_as_many_topics_as_they_allow(method, count):
    texts = ["rocket launch", "football match", "bank loan", "flu vaccine", "pasta sauce"][:count]
    with pytest.warns(WhytopicWarning, match=f"only {count} of the 8"):
        model = TopicModel(8, method=method).fit(texts * 2)
    assert len(set(model.labels_)) == len({topic.name for topic in model.topics_}) == count


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_few_texts_with_an_open_number(news, count):
    model = TopicModel().fit(news.texts[:count])
    assert (model.labels_ >= 0).all()
    assert all(topic.name and topic.words for topic in model.topics_)


def test_one_text_repeated_is_one_topic(news):
    [topic] = TopicModel().fit([news.texts[0]] * 51).topics_
    assert (topic.size, topic.examples) == (51, [news.texts[0]])


def test_texts_with_no_usable_word_stay_in_line(news, model):
    empty = [None, float("nan"), "", "the of and", "😀😀", "n/a", "none"]
    with pytest.warns(WhytopicWarning, match="7 of 67"):
        labels = TopicModel(5).fit(empty + news.texts).labels_
    assert labels.tolist() == [-1] * 7 + model.labels_.tolist()


def test_examples_are_distinct_members(news):
    model = TopicModel(5).fit(news.texts * 3 + [text.upper() for text in news.texts])
    for topic in model.topics_:
        assert len({text.lower() for text in topic.examples}) == len(topic.examples) > 1
        assert set(model.predict(topic.examples)) == {topic.id}


def test_debris_is_never_a_word(news):
    debris = " <br> #39; quot; http://example.com/a me@example.com &amp;"
    model = TopicModel(5).fit(
        [text + debris * (row % 5 == 0) for row, text in enumerate(news.texts)]
    )
    assert not shown(model) & {"br", "quot", "http", "example", "com", "amp", "39"}


@pytest.mark.parametrize(
    "stamp",
    ["(Reuters) - ", "Confidential message, scanned for viruses by our antivirus software.\n"],
)
def test_boilerplate_is_neither_a_topic_nor_a_name(news, stamp):
    texts = [stamp * (row % 4 == 0) + text for row, text in enumerate(news.texts)]
    model = TopicModel(6).fit(texts)
    assert not shown(model) & {"reuters", "confidential", "antivirus", "software"}
    assert adjusted_rand_score(model.labels_, model.predict(news.texts)) == 1
    kept = TopicModel(6, method=Neighbourly(keep_boilerplate=True)).fit(texts)
    assert kept.predict([stamp])[0] != -1 == model.predict([stamp])[0]


def test_a_passage_that_only_one_subject_repeats_counts(news):
    texts = ["Astronautics: " * (gold == "space") + text for text, gold in zip(*news, strict=True)]
    assert "astronautics" in shown(TopicModel(5).fit(texts))


def test_ignored_words_are_never_shown(model, news):
    ignored = {word for topic in model.topics_ for word in (topic.name, topic.words[0])}
    assert not shown(TopicModel(5, ignore=ignored).fit(news.texts)) & ignored


@pytest.mark.parametrize(
    "clusterer",
    [
        KMeans(n_init=10),
        AgglomerativeClustering(),
        GaussianMixture(n_init=3),
        FaissKMeans(n_init=10),
    ],
)
def test_a_clusterer_gets_the_number_and_the_seed(news, clusterer):
    model = TopicModel(5, clusterer=clusterer).fit(news.texts)
    assert len(model.topics_) == 5
    assert v_measure_score(news.labels, model.labels_) > 0.7
    assert clone(model).fit(news.texts).labels_.tolist() == model.labels_.tolist()
    assert not hasattr(clusterer, "labels_")


def test_a_clusterers_noise_gets_topics(news):
    model = TopicModel(clusterer=HDBSCAN(min_cluster_size=4, copy=True)).fit(news.texts)
    assert len(model.topics_) > 1
    assert (model.labels_ >= 0).all()


def test_cstm_takes_a_clusterer(news):
    assert len(TopicModel(method="cstm", clusterer=KMeans(3)).fit(news.texts * 2).topics_) == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_topics": 0}, "whole number"),
        ({"n_topics": "many"}, "whole number"),
        ({"method": "lda"}, "no method 'lda'"),
        ({"method": "cstm"}, "number of topics"),
        ({"clusterer": "kmeans"}, "fit_predict"),
        ({"clusterer": DBSCAN(eps=1e-9)}, "noise"),
        ({"n_topics": 1, "labels": ["sport", "space"]}, "counts the 2 labels"),
        ({"labels": ["sport"], "clusterer": KMeans()}, "labels"),
    ],
)
def test_bad_settings_are_named(news, settings, message):
    with pytest.raises(InputError, match=message):
        TopicModel(**settings).fit(news.texts)


@pytest.mark.parametrize(
    ("texts", "message"),
    [("a text", "single string"), (["a", b"b"], "Row 1"), ([], "usable"), (["", "the"], "usable")],
)
def test_bad_texts_are_named(texts, message):
    with pytest.raises(InputError, match=message):
        TopicModel().fit(texts)


def test_it_must_be_fitted():
    with pytest.raises(NotFittedError):
        TopicModel().predict(["a text"])


def test_threads_and_processes_change_nothing(news_file):
    script = f"""
import csv, hashlib, random, whytopic
texts = [row["text"] for row in csv.DictReader(open({str(news_file)!r}, encoding="utf-8"))]
random.seed(0)
texts = [" ".join(random.sample(texts[row % 5 :: 5], 3)) for row in range(3000)]
model = whytopic.TopicModel().fit(texts).split(0)
print(model.topics_, hashlib.sha256(model.transform(texts).tobytes()).hexdigest())
"""
    outputs = set()
    for threads in "1", "3":
        names = "WHYTOPIC_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"
        environment = os.environ | dict.fromkeys(names, threads)
        outputs.add(subprocess.check_output([sys.executable, "-c", script], env=environment))
    assert len(outputs) == 1


def test_bbc_is_found_and_seeds_agree(corpus):
    bbc = corpus("bbc")
    first, second = (TopicModel(5, random_state=seed).fit(bbc.texts).labels_ for seed in (0, 1))
    assert v_measure_score(bbc.labels, first) >= 0.89
    assert adjusted_rand_score(first, second) >= 0.95
