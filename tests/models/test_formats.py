"""Files of each format version, as a release wrote them. They are never written again.

The pack is a corner of the built-in one, and the models were made on the example corpus.
"""

import json
import random
import zipfile
from pathlib import Path

import pytest

from whytopic import Knowledge, TopicClassifier, load
from whytopic.errors import InputError
from whytopic.io import models
from whytopic.knowledge import pack

FORMATS = Path(__file__).parent / "formats"
MODELS = sorted(FORMATS.glob("*/*.whytopic"))
each_model = pytest.mark.parametrize("path", MODELS, ids=lambda p: f"{p.parent.name}-{p.stem}")


def test_the_current_formats_have_their_files():
    assert models.FORMAT in {models.read_about(path)["format"] for path in MODELS}
    manifests = FORMATS.glob("*/pack/pack.json")
    assert pack.FORMAT in {json.loads(path.read_bytes())["format"] for path in manifests}


@each_model
def test_a_stored_model_answers_as_it_did(path, news):
    model = load(path, knowledge=path.parent / "pack")
    answers = json.loads((path.parent / "answers.json").read_bytes())[path.stem]
    for text, (label, score, confidence, sentences) in zip(news.texts, answers, strict=False):
        why = model.explain(text)
        strongest = [sentence[1:].split("]")[0] for sentence in sentences]
        assert (why.label, [item.term for item in why.strongest(1)]) == (label, strongest)
        assert (why.score, why.confidence) == pytest.approx((score, confidence), abs=2e-4)


@pytest.mark.parametrize("folder", sorted(FORMATS.glob("*/pack")), ids=lambda p: p.parent.name)
def test_a_stored_pack_still_works(folder, news):
    knowledge = Knowledge.load(folder)
    assert str(knowledge.path("goalkeeper", "team")[0]).startswith("[goalkeeper]")
    assert TopicClassifier(news.names, knowledge=knowledge).score(*news) > 0.7


def test_a_stored_multilingual_pack_still_reads_german():
    knowledge = Knowledge.load(FORMATS / "2" / "pack")
    why = TopicClassifier(["space", "sport"], knowledge=knowledge).explain("Das sind die Raketen")
    assert (why.label, why.evidence[0].meaning) == ("space", "rocket")


def test_the_built_in_pack_is_the_one_that_stored_models_name(english):
    """Their paths and reports need its concept ids, so nothing in the checksum may change."""
    assert english.info.checksum.startswith("b9b292a2ae36a730c8d1e4c272db48d4")


def test_a_stored_model_cleans_texts_as_it_did():
    old, new = (load(FORMATS / version / "unfitted.whytopic") for version in "23")
    assert [model.predict(["__label__orbit"])[0] for model in (old, new)] == ["space", None]


def test_a_stored_correction_still_stands():
    assert load(FORMATS / "2" / "fitted.whytopic").predict(["$20 of $100"])[0] == "business"


def leaves(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from leaves(value)


@each_model
def test_a_garbled_manifest_is_refused_or_still_predicts(path, news, tmp_path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    chance, refusals = random.Random(0), 0
    arrays = [{"array": name.removesuffix(".npy")} for name in members]
    for _ in range(40):
        manifest = json.loads(members["model.json"])
        owner, key = chance.choice(list(leaves(manifest["contents"])))
        owner[key] = chance.choice([None, -1, 10**12, 0.5, "x", [], chance.choice(arrays)])
        with zipfile.ZipFile(tmp_path / "model", "w") as archive:
            for name, data in (members | {"model.json": json.dumps(manifest)}).items():
                archive.writestr(name, data)
        try:
            assert len(load(tmp_path / "model").predict(news.texts)) == len(news.texts)
        except InputError:
            refusals += 1
    assert refusals > 10
