"""The multilingual pack, built with a stand-in encoder that knows a few model-written words."""

import shutil
import zlib

import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient

from whytopic import Knowledge, TopicClassifier, TopicModel, install_pack, installed_packs, load
from whytopic.errors import InputError, WhytopicWarning
from whytopic.knowledge.build import multilingual
from whytopic.knowledge.build.language import Language
from whytopic.text.tokenizer import Tokenizer
from whytopic.web.app import create_app

MEANINGS = {
    "die der und gift": "poison",
    "de la le pain": "bread",
    **dict.fromkeys(["fussball", "fußball", "足球", "サッカー", "مباراة"], "football"),
    **dict.fromkeys(["spieler", "joueur", "球员", "لاعب"], "player"),
    **dict.fromkeys(["regierung", "gouvernement", "政府", "حكومة"], "government"),
    **dict.fromkeys(["wahl", "élection", "选举", "انتخابات"], "election"),
    **dict.fromkeys(["politik", "政治"], "politics"),
    **dict.fromkeys(["卫生"], "health"),
    **dict.fromkeys(["观众"], "audience"),
    **dict.fromkeys(["știință", "bilim"], "science"),
    **dict.fromkeys(["ışık"], "light"),
}
SPORT = [
    "The football player is here",
    "Der Spieler ist beim Fußball",
    "Le joueur est au football avec nous",
    "球员喜欢足球",
]
POLITICS = [
    "The government called an election",
    "Die Regierung will eine Wahl",
    "Le gouvernement veut une élection",
    "政府宣布选举",
]


@pytest.fixture(scope="module")
def pack(english, tmp_path_factory):
    import wordfreq

    def encode(self, texts):
        meant = [MEANINGS.get(text) or MEANINGS.get(text.split()[-1], text) for text in texts]
        vectors = english.vectors.of(english.lexicon.find_all(meant))
        for row in np.flatnonzero(~vectors.any(axis=1)):
            seed = zlib.crc32(texts[row].encode())
            vectors[row] = np.random.default_rng(seed).standard_normal(vectors.shape[1])
        return vectors

    def commonest(code, whole=wordfreq.get_frequency_dict):
        listed = whole(code, "small")
        wanted = [*list(listed)[:200], "gift", "pain", "regierungen", *MEANINGS]
        return {word: listed[word] for word in wanted if word in listed}

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHYTOPIC_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr("wordfreq.get_frequency_dict", commonest)
        patch.setattr(multilingual.Encoder, "encode", encode)
        patch.setattr(multilingual, "ALIGNMENT", multilingual.AlignmentSettings(anchors=7000))
        # Lemmatisers take seconds to load.
        patch.setattr(Language, "_cased_lemma", lambda _, w: w.lower().replace("ungen", "ung"))
        install_pack("multilingual", language="zh-CN, de,fr,ar,ja,en,ro,tr")
        copy = tmp_path_factory.mktemp("elsewhere") / "pack"
        shutil.copytree(installed_packs()["multilingual"], copy)
    return copy


@pytest.fixture(scope="module")
def knowledge(pack):
    return Knowledge.load(pack)


def meanings(knowledge, text, lexicon=None):
    lexicon = lexicon or knowledge.lexicon
    concepts = np.array(Tokenizer(lexicon).concepts(text), int)
    return [lexicon.terms[concept] for concept in lexicon.foreign.translated(concepts)]


def test_english_is_read_as_before(knowledge, english, news):
    assert knowledge.lexicon.languages == ("en", "ar", "de", "fr", "ja", "ro", "tr", "zh")
    ours, theirs = (Tokenizer(k.lexicon).matrix(news.texts) for k in (knowledge, english))
    assert np.array_equal(ours.indices, theirs.indices)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Das ist die Art von Gift", "poison"),
        ("This is a gift", "gift"),
        ("Je ne veux pas de pain", "bread"),
        ("I am in pain", "pain"),
        ("Das sind die Regierungen", "government"),
        ("Das ist der Regierungsspieler", "player"),
        ("Das ist der Regierungsspieler", "government"),
        ("Das ist des Spielers", "player"),
        ("Das ist der #FußballSpieler", "player"),
        ("Ce n'est pas une election, mais le gouvernement", "election"),
        ("Das ist ein iPhone", "iphone"),
        ("政府宣布選舉", "election"),
        ("因為觀眾很多", "audience"),
        ("這個衞生問題", "health"),
        ("Aceasta este o ştiinţă şi nu o poveste", "science"),
        ("هَذِهِ هِيَ انْتِخَابَاتٌ", "election"),
        ("هذه هي انتخـــابات", "election"),
        ("BU BİR BİLİM DEĞİL", "science"),
        ("BU BİR IŞIK DEĞİL", "light"),
        ("私はサッカーが好きです", "football"),
    ],
)
def test_each_text_is_read_in_its_own_language(knowledge, text, meaning):
    assert meaning in meanings(knowledge, text)


def test_a_noun_is_encoded_as_it_is_written():
    written = map(Language("de").as_written, ["kanzler", "opfer", "arbeiten", "schnell"])
    assert list(written) == ["Kanzler", "Opfer", "arbeiten", "schnell"]


def test_the_encoder_that_knows_a_word_decides():
    english = np.eye(200, dtype=np.float32)
    anchors = multilingual._Anchors(None, [english, english], *[None] * 4)
    vague = np.full((1, 200), 0.6, np.float32) + 0.1 * english[3]  # near every term
    _, neighbours, cosines = multilingual._fused(
        [vague, 0.08 * english[[7]] + 0.3 * english[[9]]], anchors
    )
    assert neighbours[0, np.argsort(-cosines[0])[:2]].tolist() == [9, 7]


def test_a_stop_word_of_one_language_counts_in_another(knowledge):
    assert meanings(knowledge, "Plants die")[-1] == "die"
    assert meanings(knowledge, "Das ist die Regierung") == ["government"]
    assert meanings(knowledge, "因為政府") == ["government"]


def test_ignored_words_never_count_in_any_language(knowledge):
    lexicon = knowledge.lexicon.ignoring(["gift"])
    assert meanings(knowledge, "Das ist ein Gift", lexicon) == []


@pytest.mark.parametrize("politics", ["politics", "Politik", "政治"])
def test_one_model_sorts_a_mixed_file(knowledge, politics, tmp_path):
    texts, expected = SPORT + POLITICS, ["sport"] * 4 + [politics] * 4
    classifier = TopicClassifier(["sport", politics], knowledge=knowledge)
    assert classifier.predict(texts).tolist() == expected
    classifier.fit(texts).save(tmp_path / "model")
    assert load(tmp_path / "model").predict(texts).tolist() == expected


def test_topics_follow_subjects_and_are_named_in_english(knowledge, english):
    model = TopicModel(2, knowledge=knowledge).fit(SPORT + POLITICS)
    assert len(set(model.labels_[:4])) == len(set(model.labels_[4:])) == 1 < len(set(model.labels_))
    assert all(word in english for topic in model.topics_ for word in topic.words)


@pytest.mark.parametrize(
    ("text", "word"),
    [("Die Wahl ist da", "Wahl"), ("我们的选举", "选举"), ("هذه هي انتخابات", "انتخابات")],
)
def test_a_reason_crosses_over(knowledge, text, word):
    why = TopicClassifier(["sport", "Politik"], knowledge=knowledge).explain(text, "Politik")
    [(start, end)], path = why.evidence[0].spans, why.evidence[0].path
    assert text[start:end] == word
    assert str(path[0]) == f"[{word.lower()}] means [election]"
    assert why.evidence[0].meaning == "election"
    assert str(path[-1]) == "[politics] is the meaning of [politik]"


def test_a_language_that_is_not_installed_is_named(knowledge):
    with pytest.warns(WhytopicWarning, match="--language ar,de,fr,ja,nl,ro,tr,zh --replace"):
        TopicClassifier(["sport"], knowledge=knowledge).predict(["Mijn pas is niet meer geldig"])


def test_the_output_says_each_rows_language(cli, pack, tmp_path):
    pl.DataFrame({"text": SPORT}).write_csv(tmp_path / "in.csv")
    options = "--labels", "sport,politics", "--knowledge", pack, "--language-column", "--no-fit"
    rows = cli("classify", tmp_path / "in.csv", *options).rows
    assert [row["language"] for row in rows] == ["en", "de", "fr", "zh"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Name the languages"),
        ({"language": "de,th"}, "no packs for the language 'th'"),
        ({"language": "de", "vectors": "file"}, "takes only"),
    ],
)
def test_a_wrong_request_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        install_pack("multilingual", **settings)


def test_a_project_is_edited_and_downloaded_in_several_languages(knowledge, tmp_path):
    texts = [*SPORT, *POLITICS, "No puedo pagar con mi tarjeta en la tienda"]
    app = create_app(knowledge=knowledge, projects=tmp_path / "projects")
    with TestClient(app, "http://127.0.0.1") as client:
        made = client.post("/api/files?name=a.csv", content="\n".join(["text", *texts]).encode())
        path = f"/api/files/{made.json()['id']}"

        def topics_after(action, **body):
            assert client.post(f"{path}/{action}", json=body).is_success
            rows = pl.read_csv(client.get(f"{path}/download/results.csv").content)
            assert client.get(path).json()["job"]["error"] is None
            return rows["topic_name" if "topic_name" in rows else "topic"].to_list()

        expected = ["football"] * 4 + ["Regierung"] * 4 + [None]
        assert topics_after("classify", labels=["football", "Regierung"]) == expected
        government, _ = (label["id"] for label in client.get(path).json()["labels"])
        assert client.get(f"{path}/rows/7").json()["label"] == "Regierung"
        assert "in Spanish" in client.get(f"{path}/rows/8").json()["note"]
        topics_after("rename", topic=government, name="政治")
        topics_after("correct", rows={3: [government]})
        topics = topics_after("refit")
        assert topics[3:] == ["政治"] * 5 + [None]
        (tmp_path / "model").write_bytes(client.get(f"{path}/download/model.whytopic").content)
        assert load(tmp_path / "model").predict(texts).tolist() == topics
        assert topics_after("discover", topics=2)[3] == "政治"
