"""Texts in a language that the pack lacks. The sentences are model-written."""

import polars as pl
import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.errors import InputError, WhytopicWarning
from whytopic.text.languages import unread_message
from whytopic.text.tokenizer import Tokenizer

SENTENCES = {
    "fr": "Ma carte ne marche pas",
    "de": "Die Lieferung war zu spät",
    "es": "No puedo entrar en mi cuenta",
    "pt": "Nao consigo entrar na minha conta",
    "nl": "Mijn pas is kwijt",
    "pl": "Moja karta nie działa",
    "tr": "Kartım neden hala gelmedi, lütfen yardım edin",
    "ru": "Я не могу войти в приложение",
    "uk": "Я не можу увійти, що робити",
    "ar": "لا أستطيع الدخول إلى حسابي",
    "el": "Η κάρτα μου δεν λειτουργεί",
    "zh": "我的iPhone屏幕坏了",
    "ja": "政府は新しい経済政策を発表した。",
    "ko": "카드가 작동하지 않습니다",
    "th": "บัตรของฉันใช้ไม่ได้",
    "und": "Habari za asubuhi, naomba msaada kuhusu akaunti yangu ambayo imefungwa tangu jana",
}
ENGLISH = [
    "kubectl nginx redis pods crashloop etcd grpc istio helm argocd",
    "Real Madrid vs Atletico de Madrid",
    "The coq au vin at La Maison du Port was cold",
    "Der Spiegel says no",
    "Tokyo (東京) is the capital",
    "def main(): return os.path.join(a, b)",
    "α = 5",
    "Los Angeles",
    "404",
    "GKN 1986 pretax profit 132.4 mln stg vs 132.7 mln",
    "Shr 42 cts vs 39 cts, revs 12.3 mln vs 9.5 mln",
    "$AMAT $CAMP $SVP $THRY $NE",
    *("a la carte menu", "à la carte", "pico de gallo", "Je ne sais quoi!", "per se"),
]
FRENCH = "Le ministre a présenté une réforme des retraites et du sport en France"


def test_languages_are_identified(english):
    tokenizer = Tokenizer(english.lexicon)
    assert tokenizer.languages([*SENTENCES.values(), "🙂"]) == [*SENTENCES, None]
    assert tokenizer.matrix(list(SENTENCES.values())).nnz == 0


def test_english_with_jargon_names_and_code_is_read(english):
    assert Tokenizer(english.lexicon).languages(ENGLISH) == ["en"] * len(ENGLISH)


def test_little_of_a_real_english_corpus_is_lost(english, corpus):
    for name in ("dbpedia", "searchsnippets", "stackoverflow", "airline"):
        texts = corpus(name).texts
        assert Tokenizer(english.lexicon).unread(texts).total() < 0.01 * len(texts)


def test_unread_texts_get_no_answer_and_change_no_fit(news):
    mixed, message = [*news.texts, *[FRENCH] * 9, SENTENCES["de"]], "9 in French, 1 in German"
    with pytest.warns(WhytopicWarning, match=f"{message}.*multilingual --language de,fr`"):
        labels = TopicClassifier(news.names).fit(mixed).predict(mixed).tolist()
    alone = TopicClassifier(news.names).fit(news.texts).predict(news.texts)
    assert labels == [*alone, *[None] * 10]
    with pytest.warns(WhytopicWarning):
        assert set(TopicModel(3).fit(mixed).labels_[-10:]) == {-1}


@pytest.mark.parametrize("estimator", [TopicClassifier(["sport", "politics"]), TopicModel(2)])
def test_a_fit_on_mostly_unread_texts_stops(estimator):
    with pytest.raises(InputError, match="2 in French"):
        estimator.fit([FRENCH, FRENCH, "A late goal", "", "", ""])


@pytest.mark.parametrize("fit", ["--fit", "--no-fit"])
def test_the_command_counts_unread_rows_or_stops(cli, news, tmp_path, fit):
    def run(french):
        pl.DataFrame({"text": [*news.texts, *[FRENCH] * french]}).write_csv(tmp_path / "in.csv")
        output = tmp_path / f"{french}.csv"
        done = cli("classify", tmp_path / "in.csv", "--labels", "sport,space", fit, "-o", output)
        assert done.err.count(f"{french} in French. To read them") == 1
        return done.code == 0, output.exists()

    assert run(10) == (True, True)
    assert run(100) == (False, False)


def test_the_advice_keeps_the_languages_that_are_installed():
    assert "--language de,fr --replace`" in unread_message({"in French": 3}, ("en", "de"))
    assert "translate" in unread_message({"in Thai": 3, "blank": 2}, ("en",))
    assert unread_message({"blank": 2}, ("en",)) is None
