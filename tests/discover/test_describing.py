from dataclasses import replace

import numpy as np

from whytopic import Knowledge, TopicModel
from whytopic.discover.representation.keywords import distinct


def test_names_are_short_and_distinct(news):
    topics = TopicModel(15).fit(news.texts).topics_
    assert len({frozenset(topic.name.lower().split()) for topic in topics}) == 15
    for topic in topics:
        assert topic.name not in ("entity", "thing", "person", "object", "miscellaneous")
        assert len(topic.name.split()) <= 5


def test_each_name_is_nearest_to_its_own_subject(model, topic_of, news, english):
    subjects = english.vectors.of([english.concept(name) for name in news.names])
    for number, label in enumerate(news.names):
        name = english.concept(model.topic(topic_of(model, label)).name)
        assert (subjects @ english.vectors.of([name])[0]).argmax() == number


def test_paths_lead_from_words_to_the_name_along_real_edges(model, english):
    assert sum(bool(topic.paths) for topic in model.topics_) >= 4
    for topic in model.topics_:
        for path in topic.paths:
            assert path[0].origin in topic.words
            assert path[-1].destination == topic.name.lower()
            for edge in path:
                assert edge in english.neighbours(edge.origin)


def test_added_words_are_those_that_the_texts_lack(model, news):
    tokenizer = model.model.scorer.tokenizer
    for topic in model.topics_:
        texts = [text for text, id in zip(news.texts, model.labels_, strict=True) if id == topic.id]
        written = {tokenizer.lexicon.terms[c] for text in texts for c in tokenizer.concepts(text)}
        assert set(topic.words) <= written
        assert topic.added and not set(topic.added) & written


def test_cstm_marks_the_top_words_that_knowledge_added(news):
    model = TopicModel(5, method="cstm").fit(news.texts * 2)
    assert any(topic.added for topic in model.topics_)
    assert all(set(topic.added) <= set(topic.words) for topic in model.topics_)


def test_words_include_phrases(model):
    assert any(" " in word for topic in model.topics_ for word in topic.words)


def test_near_duplicates_are_dropped(english):
    concepts = np.array([english.concept(w) for w in ("israel", "israeli", "election", "elect")])
    kept = distinct(concepts, english.lexicon, english, 10)
    assert [english.lexicon.terms[concept] for concept in kept] == ["israel", "election"]


def test_a_slur_is_never_brought_in(model, news, english):
    brought = {t for topic in model.topics_ for t in (*topic.name.split(" and "), *topic.added)}
    brought -= {word for topic in model.topics_ for word in topic.words}
    offensive = english.pack.offensive.copy()
    offensive[[english.concept(term) for term in brought]] = True
    topics = TopicModel(5, knowledge=Knowledge(replace(english.pack, offensive=offensive)))
    for topic in topics.fit(news.texts).topics_:
        stops = [edge.destination for path in topic.paths for edge in path]
        assert not brought & {*topic.name.split(" and "), *topic.added, *stops}


def test_words_that_the_pack_lacks_still_give_names():
    texts = [text * n + text[:4] for text in ("zqxv wkjp ", "vvqz jjkx ") for n in (1, 2, 3)]
    model = TopicModel(2).fit(texts)
    assert {topic.name for topic in model.topics_} == {"zqxv wkjp", "vvqz jjkx"}
