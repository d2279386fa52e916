"""The spellings of a word that wordfreq's lists lack. A pack adds them as forms."""

import unicodedata
from functools import cache
from typing import Any

from whytopic.errors import require
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES

_CEDILLAS, _COMMAS = str.maketrans("șț", "şţ"), str.maketrans("şţ", "șț")
_TURKISH_CAPITALS = str.maketrans("iı", "İI")
_TRADITIONAL = "s2t", "s2tw", "s2hk", "s2twp"  # OpenCC's own, Taiwan's and Hong Kong's


def other_spellings(word: str, language: str) -> list[str]:
    """Those that wordfreq folds away, and then those without accents."""
    if language == "zh":
        return [converter.convert(word) for converter in _converters()]
    spellings = [word, *unfolded(word, language)]
    if LANGUAGES[LANGUAGE_IDS[language]].script in ("Latin", "Greek"):
        spellings += [without_accents(spelling) for spelling in spellings]
    return spellings


def unfolded(word: str, language: str) -> list[str]:
    """What wordfreq's normalisation turns into this word, though ours does not."""
    if language == "tr":
        capitals = word.translate(_TURKISH_CAPITALS)
        return [capitals, capitals[0] + word[1:], word.translate(_COMMAS)]
    return [word.translate(_CEDILLAS)] if language == "ro" else []


def without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@cache
def _converters() -> list[Any]:
    return [require("opencc", "packs").OpenCC(name) for name in _TRADITIONAL]
