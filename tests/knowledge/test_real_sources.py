"""The official formats, on real rows."""

import pytest

from whytopic import TopicClassifier, TopicModel, install_pack
from whytopic.knowledge.build.conceptnet import ConceptNet
from whytopic.knowledge.build.draft import GraphBuilder
from whytopic.knowledge.build.numberbatch import Numberbatch
from whytopic.knowledge.relations import RELATIONS


def test_every_english_edge_of_the_official_sample_is_read(shared):
    path, builder = shared / "knowledge" / "assertions-sample.csv", GraphBuilder("en")
    ConceptNet(path).read(builder)
    rows = (line.split("\t")[1:4] for line in path.read_text(encoding="utf-8").splitlines())
    edges = {
        (builder.find(start.split("/")[3]), relation[3:], builder.find(end.split("/")[3]))
        for relation, start, end in rows
        if start.startswith("/c/en/") and end.startswith("/c/en/")
    }
    graph = builder.graph()
    names = [RELATIONS[relation].name for relation in graph.relations]
    found = set(zip(graph.starts, names, graph.ends, strict=True))
    assert found == {edge for edge in edges if edge[0] != edge[2]} != set()


@pytest.mark.parametrize(
    ("style", "language", "term"), [("en", "en", "10000 metres"), ("multilingual", "af", "a ja a")]
)
def test_both_official_styles_of_key_are_read(shared, style, language, term):
    builder = GraphBuilder(language)
    terms = [builder.term("unlisted"), builder.term(term)]
    found = Numberbatch(shared / "knowledge" / f"numberbatch-{style}-sample.txt").vectors(
        builder, terms
    )
    assert found.terms.tolist() == terms[1:] and found.vectors.shape == (1, 300)


def test_both_jobs_run_on_the_excerpt_from_a_server_that_drops_connections(shared, server, corpus):
    from sklearn.metrics import accuracy_score, v_measure_score

    server.most_bytes = 2_000_000
    knowledge = install_pack(
        "conceptnet",
        assertions=server.serve(shared / "knowledge" / "conceptnet-excerpt.csv.gz"),
        vectors=server.serve(shared / "knowledge" / "numberbatch-en-excerpt.txt.gz"),
    )
    assert len(server.requests) == 7 and len(knowledge.graph) > 790_000
    bbc = corpus("bbc")
    classifier = TopicClassifier(bbc.names, knowledge=knowledge).fit(bbc.texts)
    assert accuracy_score(bbc.labels, classifier.predict(bbc.texts)) > 0.9
    topics = TopicModel(5, knowledge=knowledge).fit(bbc.texts)
    assert v_measure_score(bbc.labels, topics.labels_) > 0.75
    for word in ("black", "boy", "chicken", "hard drive", "cocktail"):
        assert not knowledge.pack.offensive[knowledge.concept(word)]
    for word in ("golliwog", "faggots", "spearchucker"):
        assert knowledge.pack.offensive[knowledge.lexicon.terms.index(word)]
