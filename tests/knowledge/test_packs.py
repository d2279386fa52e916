import json
import pickle
from itertools import compress

import numpy as np
import pytest

from whytopic import Knowledge, TopicClassifier
from whytopic.errors import InputError
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import arrays_folder, read_pack, write_pack
from whytopic.knowledge.relations import RELATIONS, relation_id


@pytest.fixture
def folder(sources, few_words):
    return locate(sources.install().info.name)


def test_the_built_in_pack_has_the_checksum_of_its_arrays(english, tmp_path):
    write_pack(read_pack(locate(BUILT_IN)), tmp_path)
    copy = read_pack(tmp_path)
    assert copy.info == english.info
    assert np.array_equal(copy.vectors.codes, english.vectors.codes)
    assert list(copy.lexicon.terms) == list(english.lexicon.terms)


def test_a_pack_survives_pickling(folder):
    knowledge = Knowledge.load(folder)
    assert pickle.loads(pickle.dumps(knowledge)).neighbours("dog") == knowledge.neighbours("dog")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-8]),
        lambda path: np.save(path, np.load(path) + 10**6),
        lambda path: np.save(path, np.load(path)[1:]),
        lambda path: np.save(path, np.array([print], object)),
    ],
)
def test_a_damaged_array_is_refused(folder, damage):
    damage(arrays_folder(folder) / "graph.ends.npy")
    with pytest.raises(InputError, match="is damaged"):
        read_pack(folder)


@pytest.mark.parametrize("manifest", ["", "[]", '{"format": 1, "pack": 3}'])
def test_a_damaged_manifest_is_refused_but_can_be_listed_and_replaced(
    cli, sources, folder, manifest
):
    (folder / "pack.json").write_text(manifest)
    with pytest.raises(InputError, match="is damaged"):
        read_pack(folder)
    listing = cli("knowledge", "list")
    assert "english" in listing.out and "is damaged" in listing.err
    assert "poodle" in sources.install(replace=True)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="Upgrade whytopic"):
        Knowledge.load(tmp_path)


def test_an_unknown_pack_lists_the_installed_ones():
    with pytest.raises(InputError, match="Installed: english"):
        Knowledge.load("conceptnet-en")


def test_each_relation_reads_both_ways_and_is_found_by_name_and_phrase():
    for number, relation in enumerate(RELATIONS):
        assert relation_id(f"/r/{relation.name}") == relation_id(relation.forward) == number
        assert str(Edge("a", relation.name, "b", backward=True)) == f"[b] {relation.backward} [a]"


def test_look_ups(english):
    assert "Poodles" in english and "middle_east" in english and "zorblax" not in english
    assert "[poodle] is a kind of [dog]" in map(str, english.neighbours("poodle"))
    similar = english.similar("football", 5)
    assert "american football" in dict(similar) and "football" not in dict(similar)
    assert similar == sorted(similar, key=lambda pair: -pair[1])
    assert english.complete("Governm")[0] == "government"
    with pytest.raises(InputError, match="Close spellings: politics"):
        english.neighbours("politcs")


def test_a_path_is_a_chain_of_the_packs_edges(english):
    path = english.path("goalkeeper", "sport")
    stops = ["goalkeeper", *(edge.destination for edge in path)]
    assert stops[-1] == "sport"
    for stop, edge in zip(stops, path, strict=False):
        assert edge in english.neighbours(stop)
    assert "IsA" not in [edge.relation for edge in english.path("poodle", "dog", without=["IsA"])]


def test_the_built_in_pack_offers_no_slur_even_beside_one(english):
    hidden = set(compress(english.lexicon.terms, english.pack.offensive))
    assert hidden >= {"faggot", "motherfucking", "golliwog"}
    assert hidden.isdisjoint({"runtime", "cocktail", "pakistani", "shrimp"})
    shown = set()
    for term in sorted(hidden)[::12]:
        shown |= {edge.destination for edge in english.neighbours(term)}
        shown |= {edge.destination for edge in english.path(term, "person")}
        shown |= {word for word, _ in english.similar(term)}
        shown |= {*english.complete(term[:3]), *english.close_spellings(term + "x")}
    for label in ("insult", "excrement", "prostitute"):
        description = str(TopicClassifier([label, "sport"]).describe(label))
        shown |= {word.strip() for word in description.replace(":", ",").split(",")}
    assert len(shown) > 300 and not shown & hidden
