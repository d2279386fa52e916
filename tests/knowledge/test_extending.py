import json

import pytest

from whytopic import TopicClassifier, load
from whytopic.errors import InputError
from whytopic.knowledge.graph import Edge

LABELS = ["medicine", "sport", "space", "software", "cooking"]
ZORBLAX = ("Zorblax", "IsA", "antibiotic")


def explained(knowledge, text):
    return TopicClassifier(LABELS, knowledge=knowledge).explain(text)


def test_a_new_term_sorts_its_text_and_the_path_shows_the_edge(english):
    why = explained(english.extend([ZORBLAX]), "We ordered more Zorblax")
    assert (why.label, why.evidence[0].term) == ("medicine", "zorblax")
    assert why.evidence[0].path[0] == Edge("zorblax", "IsA", "antibiotic")
    assert why.evidence[0].path[-1].destination == "medicine"
    assert "zorblax" not in english


@pytest.mark.parametrize("term", ["Apollo", "Apollo program", "Teams", "747"])
def test_a_known_term_takes_the_meaning_that_it_is_given(english, term):
    assert explained(english, term).label != "medicine"
    why = explained(english.extend([(term, "IsA", "antibiotic")]), term)
    assert why.label == "medicine"
    assert why.evidence[0].path[0] == Edge(term.lower(), "IsA", "antibiotic")


def test_a_path_starts_with_the_users_edges_however_far_the_label_is(english):
    own = english.extend([("Quux XR", "IsA", "Quux"), ("Quux", "IsA", "poodle")])
    path = own.path("Quux XR", "animal")
    assert [edge.end for edge in path[:2]] == ["quux", "poodle"]
    assert path[2:] == english.path("poodle", "animal") != []
    assert not own.path("Quux XR", "animal", without=["IsA"])


def test_other_terms_keep_their_meaning_and_a_known_term_its_edges(english):
    own = english.extend([("Teams", "IsA", "software"), ("medicine", "HasA", "Apollo")])
    for term in ("team", "software", "medicine"):
        concept = [english.concept(term)]
        assert own.concept(term) == concept[0]
        assert (own.vectors.of(concept) == english.vectors.of(concept)).all()
    assert set(english.neighbours("apollo")) < set(own.neighbours("apollo"))


@pytest.mark.parametrize(
    ("edges", "text"),
    [
        ([ZORBLAX], "two ZORBLAXES"),
        ([("Zorblax XR-7", "IsA", "Zorblax"), ZORBLAX], "zorblax xr 7"),
        ([("antibiotic", "RelatedTo", "Zorblax")], "Zorblax"),
        ([("penicillin", "IsA", "Zorblax")], "Zorblax"),
        ([("Zorblax", "Antonym", "football"), ZORBLAX], "Zorblax"),
        (
            [("zor-blax", "is a kind of", "antibiotics"), ("Zor_blax", "used for", "flu")],
            "zor blax",
        ),
    ],
)
def test_chains_directions_and_spellings(english, edges, text):
    assert explained(english.extend(edges), text).label == "medicine"


@pytest.mark.parametrize(
    "content",
    [
        b"Zorblax,IsA,antibiotic",
        b"term,relation,term\r\nZorblax,IsA,antibiotic\r\n\r\n",
        b"Zorblax, IsA, antibiotic\nZorblax, is a, antibiotic\n",
        "Term;Relation;Term;Note\nZorblax;IsA;antibiotic;café\n;;;\n".encode("cp1252"),
        "from\tlink\tto\nZorblax\t/r/IsA\tantibiotic\n".encode("utf-16"),
    ],
)
@pytest.mark.parametrize("name", ["terms.csv", "terms.txt"])
def test_tables_as_people_save_them(english, tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    assert english.extend(tmp_path / name).info == english.extend([ZORBLAX]).info


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([("Zorblax", "Cures", "flu")], "Row 1 .* no relation 'Cures'. Use one of: RelatedTo"),
        ([ZORBLAX, ("Quux", "IsA", "")], "Row 2 .* not a term, a relation and a term"),
        (ZORBLAX, "not a term, a relation and a term"),
        ([], "no edge"),
        ([("IT", "IsA", "department")], "'it' is a stop word"),
        ([("left/right test", "IsA", "experiment")], "never be found"),
        ("nowhere.csv", "no file"),
    ],
)
def test_bad_edges_are_named(english, edges, message):
    with pytest.raises(InputError, match=message):
        english.extend(edges)


def test_the_checksum_follows_the_edges_and_not_their_order(english):
    other = ("Quux", "IsA", "rocket")
    assert english.extend([ZORBLAX, other]).info == english.extend([other], [ZORBLAX]).info
    packs = english, english.extend([ZORBLAX]), english.extend([other])
    assert len({pack.info.checksum for pack in packs}) == 3


def test_a_saved_model_predicts_without_its_edges_and_explains_with_them(english, tmp_path):
    own = english.extend([ZORBLAX, ("Apollo", "IsA", "database")])
    classifier, texts = TopicClassifier(LABELS, knowledge=own), ["Zorblax", "Apollo"]
    classifier.save(tmp_path / "model")
    alone = load(tmp_path / "model")
    assert list(alone.predict(texts)) == ["medicine", "software"]
    assert alone.predict_proba(texts) == pytest.approx(classifier.predict_proba(texts), abs=1e-3)
    assert not alone.explain("Zorblax").evidence[0].path
    assert load(tmp_path / "model", knowledge=own).explain("Zorblax").evidence[0].path
    with pytest.raises(InputError, match="Give them again"):
        alone.fit(texts)


@pytest.mark.usefixtures("few_words")
def test_the_commands_extend_the_pack_that_a_model_was_made_with(cli, sources, tmp_path):
    sources.install()
    (terms := tmp_path / "terms.csv").write_text("Zorblax,IsA,drug\n")
    (texts := tmp_path / "texts.csv").write_text("text\nZorblax\npoodle\n")
    model, extend = tmp_path / "saved.model", ("--extend", terms)
    settings = "--labels", "animal,medicine", "--knowledge", "conceptnet-en", "--no-fit"
    run = cli("classify", texts, *settings, *extend, "--save", model)
    assert [row["topic"] for row in run.rows] == ["medicine", "animal"]
    assert (
        json.loads(cli("explain", "Zorblax", "--model", model, "--json").out)["label"] == "medicine"
    )
    edge = "[zorblax] is a kind of [drug]"
    assert edge in cli("explain", "Zorblax", "--model", model, *extend).out
    assert edge in cli("knowledge", "lookup", "Zorblax", *extend).out
