import gzip
from itertools import compress

import numpy as np
import pytest

from whytopic import TopicClassifier, install_pack
from whytopic.arrays import unit_rows
from whytopic.errors import InputError
from whytopic.knowledge.build.builder import BuildSettings
from whytopic.knowledge.build.draft import GraphBuilder
from whytopic.knowledge.build.encoder import Encoder
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.build.projection import EmbeddedGraph, refine
from whytopic.knowledge.graph import Edge, Graph
from whytopic.text.tokenizer import Tokenizer

pytestmark = pytest.mark.usefixtures("few_words")

WORDNET = {
    "data.noun": """\
  1 A licence.
00000001 05 n 01 animal 0 000 | a living thing that moves
00000002 05 n 02 dog 0 hound 0 001 @ 00000001 n 0000 | an animal that barks; "the dog barked"
00000003 05 n 01 mouse 0 001 @ 00000001 n 0000 | a small animal
00000004 10 n 01 ethnic_slur 0 000 | an insult
00000005 18 n 01 snarp 0 002 ;u 00000004 n 0000 @ 00000002 n 0000 | a person
00000006 06 n 01 dog 1 000 | a catch that holds a wheel
""",
    "index.noun": """\
animal n 1 0 1 0 00000001
dog n 2 1 @ 2 1 00000002 00000006
hound n 1 1 @ 1 0 00000002
mouse n 1 1 @ 1 0 00000003
ethnic_slur n 1 0 1 0 00000004
snarp n 1 1 @ 1 0 00000005
""",
    "data.adv": "  1 This is the licence.\n",
    "noun.exc": "meece mouse\n",
    "cntlist.rev": "dog%1:05:00:: 1 42\n",
}


@pytest.fixture
def wordnet(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc", "cntlist.rev"):
            (tmp_path / name).write_text(WORDNET.get(name, ""))
    return tmp_path


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """The folder of a tiny model with random weights."""
    torch, hub = pytest.importorskip("torch"), pytest.importorskip("transformers")
    folder, letters = tmp_path_factory.mktemp("encoder"), "abcdefghijklmnopqrstuvwxyz"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = hub.BertConfig(vocab_size=len(tokens), intermediate_size=8, **sizes)
    hub.BertModel(config).save_pretrained(folder)
    return str(folder)


def read(knowledge, text):
    return [knowledge.lexicon.terms[c] for c in Tokenizer(knowledge.lexicon).concepts(text)]


def cosine(knowledge, *terms):
    first, second = knowledge.vectors.of([knowledge.concept(term) for term in terms])
    return first @ second


def test_phrases_find_the_nodes_that_conceptnet_wrote_without_articles(sources):
    knowledge = sources.install()
    text = "State of the art: walk a dog"
    assert read(knowledge, text) == ["state of art", "walk dog"]
    assert "walk dog" not in read(knowledge, "A walk. The dog")
    assert knowledge.neighbours("in the house")[0].start == "in house"


def test_senses_merge_and_edges_keep_their_direction_and_highest_weight(sources):
    knowledge = sources.install()
    assert knowledge.neighbours("poodle") == [Edge("poodle", "IsA", "dog", 2.0)]
    at_dog = knowledge.neighbours("dog")
    assert Edge("poodle", "IsA", "dog", 2.0, backward=True) in at_dog
    assert Edge("dog", "Antonym", "cat") in at_dog
    assert knowledge.neighbours("doctor")[0].relation == "dbpedia/field"
    assert "chien" not in knowledge


def test_forms_and_phrases_are_read(sources):
    assert read(sources.install(), "Mice fear guard dogs") == ["mouse", "fear", "guard dog"]


def test_terms_without_a_vector_borrow_one(sources):
    knowledge = sources.install()
    assert cosine(knowledge, "zorse", "animal") > 0.99
    assert cosine(knowledge, "guard dog", "dog") > 0.9 > 0.4 > cosine(knowledge, "zorse", "drug")


def test_masked_digits_find_their_term(sources):
    knowledge = sources.install()
    assert knowledge.concept("COVID-19") < len(knowledge.vectors.codes)


def test_unrefined_vectors_are_the_published_ones(sources):
    key, *numbers = gzip.decompress(sources.vectors.read_bytes()).decode().splitlines()[1].split()
    published, knowledge = np.array(numbers, float), sources.install()
    stored = knowledge.vectors.of([knowledge.concept(key)])[0]
    assert stored == pytest.approx(published / np.linalg.norm(published), abs=0.005)


def test_a_graph_too_small_to_train_on_leaves_the_vectors_alone(sources):
    assert sources.install(refine=True).info.checksum == sources.install(name="b").info.checksum


def test_refining_keeps_what_linked_terms_share_and_drops_the_rest():
    rng, subjects = np.random.default_rng(0), np.arange(400) % 4
    vectors = unit_rows(np.hstack([np.eye(4)[subjects], rng.normal(0, 0.6, (400, 12))]))
    starts = rng.integers(400, size=4000)
    ends = 4 * rng.integers(100, size=4000) + subjects[starts]
    graph = Graph.of(400, starts, ends, np.zeros(4000, int), np.ones(4000))
    training = EmbeddedGraph(vectors.copy(), np.full(400, 1e-5), graph)
    refined = unit_rows(refine(training, training, 3)[0])
    assert (vectors[:-4] * vectors[4:]).sum(1).mean() < 0.3
    assert (refined[:-4] * refined[4:]).sum(1).mean() > 0.9


def test_slurs_and_their_forms_are_hidden_but_a_word_with_one_such_sense_is_not(sources):
    knowledge = sources.install()
    hidden = set(compress(knowledge.lexicon.terms, knowledge.pack.offensive))
    assert hidden >= {"grobnik", "grobniks", "grobnik lover", "grobnikish"} and "dog" not in hidden
    description = TopicClassifier(["dog", "medicine"], knowledge=knowledge).describe("dog")
    shown = [
        knowledge.neighbours("dog"),
        knowledge.similar("dog", 50),
        knowledge.complete("grob"),
        knowledge.close_spellings("grobnick"),
        knowledge.path("dog", "doctor"),
        description,
    ]
    assert "poodle" in str(shown) and "grobnik" not in str(shown)
    assert read(knowledge, "a grobnik") == ["grobnik"]


def test_french_has_its_own_stop_words_forms_elisions_and_marks(sources):
    knowledge = sources.install(language="fr", vectors=sources.multilingual)
    assert (knowledge.info.name, knowledge.info.language) == ("conceptnet-fr", "fr")
    text = "L’économie de l'État, qu'aucun chef d'état n'a sur les chevaux"
    assert read(knowledge, text) == ["économie", "état", "chef d'état", "cheval"]
    assert read(knowledge, "economie, marche, marché") == ["économie", "marche", "marché"]
    assert knowledge.pack.offensive[knowledge.concept("clebzouille")]
    classifier = TopicClassifier(["animal", "économie"], knowledge=knowledge)
    assert list(classifier.predict(["l'inflation", "les chiens"])) == ["économie", "animal"]


@pytest.mark.parametrize("code", ["de", "en", "es", "fr", "it", "nl", "pt", "ru"])
def test_stop_words_cover_the_commonest_words_and_no_subject(code):
    language = Language(code)
    assert language.stop_words >= set(language.common_words(14)) - {"c++", "c#"}
    subjects = "état estado stato staat state государство travail trabajo lavoro arbeit work"
    assert language.stop_words.isdisjoint(subjects.split())
    assert not any(map(language.is_offensive, language.stop_words))


def test_wordnet_gives_edges_forms_senses_marks_and_its_licence(sources, wordnet):
    knowledge = install_pack("wordnet", wordnet=wordnet, vectors=sources.vectors)
    assert knowledge.info.name == "wordnet-en"
    assert knowledge.info.credits[0].notice == "This is the licence."
    edges = {(e.start, e.relation, e.end): e.weight for e in knowledge.neighbours("dog")}
    assert edges.keys() >= {("dog", "IsA", "animal"), ("hound", "Synonym", "dog")}
    assert 0.9 < edges["dog", "IsA", "animal"] < 1  # "dog" has a second, rare sense
    assert read(knowledge, "meece") == ["mouse"]
    assert list(knowledge.pack.senses) == [
        "dog, hound: an animal that barks",
        "dog: a catch that holds a wheel",
    ]
    assert knowledge.pack.offensive[knowledge.concept("snarp")]


def test_wordnet_is_checked_before_anything_is_downloaded(sources, server, wordnet):
    vectors = server.serve(sources.vectors)
    with pytest.raises(InputError, match="WordNet is English"):
        install_pack("wordnet", language="fr", wordnet=wordnet, vectors=vectors)
    with pytest.raises(InputError, match="is not in"):
        install_pack("wordnet", wordnet=wordnet / "nowhere", vectors=vectors)
    assert not server.requests


def test_graphs_join(sources, wordnet, tmp_path):
    (own := tmp_path / "My terms.csv").write_text("Zorblax,IsA,drug\n")
    files = {"assertions": sources.assertions, "vectors": sources.vectors, "wordnet": wordnet}
    knowledge = install_pack("conceptnet", "wordnet", own, **files)
    assert knowledge.info.name == "conceptnet-wordnet-My-terms-en"
    assert {"poodle", "hound"} <= {edge.start for edge in knowledge.neighbours("dog")}
    assert [edge.end for edge in knowledge.path("zorblax", "medicine")] == ["drug", "medicine"]


def test_an_encoding_does_not_depend_on_the_rest_of_its_batch(encoder):
    model = Encoder(encoder)
    together, alone = model.encode(["dog", "a long phrase", "cat"]), model.encode(["cat"])
    assert together[2] == pytest.approx(alone[0], abs=0.02)
    assert together[0] != pytest.approx(together[2], abs=0.02)
    builder = GraphBuilder("en")
    found = model.vectors(
        builder, np.array([builder.term(word) for word in ("dog", "cat", "drug")])
    )
    assert np.linalg.norm(found.vectors, axis=1) == pytest.approx(1, abs=0.01)


def test_an_encoder_gives_vectors_alone_or_beside_numberbatch(sources, encoder, monkeypatch):
    monkeypatch.setattr("whytopic.knowledge.build.builder.BUILD", BuildSettings(training_terms=500))
    french = sources.install(language="fr", vectors=None, encoder=encoder)
    assert french.concept("chien") < len(french.vectors.codes)
    assert encoder in [credit.name for credit in french.info.credits]
    assert sources.install(encoder=encoder, refine=False).vectors.dimensions == 8 + 16
