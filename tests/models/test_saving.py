import json
import shutil
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from whytopic import Knowledge, TopicClassifier, TopicModel, load
from whytopic.errors import InputError
from whytopic.io import models
from whytopic.knowledge.pack import write_pack


@pytest.fixture(scope="module")
def saved(news, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "news.whytopic"
    TopicClassifier(news.names, ignore=["rocket"]).fit(news.texts).save(path)
    return path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("label_count", [2, 60])  # stored as rows, and as vectors
def test_a_model_answers_the_same_without_its_pack(english, news, tmp_path, label_count):
    write_pack(replace(english.pack, salience=english.pack.salience * 2), tmp_path / "pack")
    labels = [term for term, _ in english.similar("science", label_count)]
    classifier = TopicClassifier(labels, knowledge=Knowledge.load(tmp_path / "pack"))
    classifier.save(tmp_path / "model")
    assert load(tmp_path / "model", knowledge=tmp_path / "pack").explain("physics").note is None
    shutil.rmtree(tmp_path / "pack")
    loaded = load(tmp_path / "model")
    assert (loaded.predict_proba(news.texts) == classifier.predict_proba(news.texts)).all()
    why = loaded.explain("physics and chemistry")
    assert why.score == classifier.explain("physics and chemistry").score
    assert "No paths are shown" in str(why)


def test_a_loaded_model_keeps_its_settings_and_can_be_refitted(saved, news):
    loaded = load(saved)
    assert loaded.predict(["rocket"]).tolist() == [None]
    before = loaded.predict_proba(news.texts)
    assert (loaded.fit(news.texts).predict_proba(news.texts) == before).all()


def test_texts_are_kept_only_on_request(news, tmp_path):
    model = TopicModel(3).fit(news.texts)
    model.save(tmp_path / "plain")
    model.save(tmp_path / "full", keep_examples=True)
    contents = b"".join(members(tmp_path / "plain").values())
    assert not any(text.encode() in contents for text in news.texts)
    assert load(tmp_path / "full").topics_[0].examples == model.topics_[0].examples


def test_a_newer_model_asks_for_an_upgrade(tmp_path):
    path = rewritten(tmp_path / "model", {"model.json": json.dumps({"format": models.FORMAT + 1})})
    with pytest.raises(InputError, match="Upgrade whytopic"):
        load(path)


def test_a_model_that_unpacks_too_far_is_refused(saved, monkeypatch):
    monkeypatch.setattr(models, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        load(saved)


def test_cut_and_corrupted_files_get_a_clear_error(saved, tmp_path):
    data = saved.read_bytes()
    middle = len(data) // 2
    for damaged in b"", data[:middle], data[:middle] + bytes(64) + data[middle + 64 :]:
        (tmp_path / "model").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            load(tmp_path / "model")


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("form_concepts", lambda array: array + 10**7),
        ("roles", lambda array: array[:-1]),
        ("dense", lambda array: array[:, :2]),
        ("owners", lambda array: array - 1),
        ("sparse.offsets", lambda array: array + 5),
        ("baseline", lambda array: array.astype(object)),
    ],
)
def test_arrays_that_do_not_fit_together_never_reach_a_kernel(saved, tmp_path, member, change):
    contents, buffer = members(saved), BytesIO()
    [name] = [name for name in contents if name.endswith(f".{member}.npy")]
    np.save(buffer, change(np.load(BytesIO(contents[name]))))
    with pytest.raises(InputError, match="damaged"):
        load(rewritten(tmp_path / "model", contents | {name: buffer.getvalue()}))
