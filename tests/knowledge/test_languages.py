import pytest

from whytopic.text.language import foreign_language

FRENCH = "Le ministre a présenté les comptes et une réforme qui est pour les retraites du pays"
ENGLISH = "The minister said that the reform was for the good of the country and its people"


@pytest.mark.parametrize(
    ("text", "language", "advice"),
    [
        (FRENCH, "en", "install conceptnet --language fr"),
        ("Он сказал, что это не так, и ушёл на работу в понедельник", "en", "--language ru"),
        (ENGLISH, "fr", "Use the built-in pack"),
        ("政府は新しい経済政策を発表した。", "en", "without spaces between words"),
    ],
)
def test_texts_in_another_language_get_advice(text, language, advice):
    assert advice in foreign_language([text], language)


def test_texts_in_the_packs_language_get_none():
    assert foreign_language([FRENCH], "fr") is None
    assert foreign_language([ENGLISH + " in 東京", "🙂"], "en") is None
