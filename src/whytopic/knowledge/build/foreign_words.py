"""A further language's vocabulary: its commonest lemmas, their forms, and what to encode."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import require
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.pack import Pack
from whytopic.text.hashing import MISSING
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES
from whytopic.text.words import split_texts


@dataclass(frozen=True)
class ForeignWordSettings:
    forms: int = 200_000
    common_forms: int = 12_000
    lemmas: int = 36_000  # encoding them is the slow step
    own_lemmas: int = 12_000  # a rarer one that English has too is a name or a loan, and left to it
    min_english_frequency: float = 1e-7  # of a spelling that the encoder may take for English
    context_words: int = 3


VOCABULARY = ForeignWordSettings()


@dataclass(frozen=True)
class ForeignWords:
    lemmas: list[str]  # commonest first
    frequency: Array
    forms: dict[str, int]
    is_stop_word: Array
    is_ambiguous: Array  # whether English has the same spelling
    context: str  # put before such a word, it tells the encoder the language: "die der und gift"


def foreign_words(language: Language, english: Pack) -> ForeignWords:
    listed = _listed_words(language)
    lemma_of = _lemmas(listed, language)
    frequency: Counter[str] = Counter()
    for word, lemma in lemma_of.items():
        frequency[lemma] += listed[word]  # type: ignore[assignment]
    ranked = _single_words([lemma for lemma, _ in frequency.most_common()])
    concepts = english.lexicon.find_all(ranked)
    in_english = np.where(concepts == MISSING, 0, english.frequency[concepts])
    is_own = (np.arange(len(ranked)) < VOCABULARY.own_lemmas) | (in_english == 0)
    kept = np.flatnonzero(is_own)[: VOCABULARY.lemmas]
    lemmas = [ranked[rank] for rank in kept.tolist()]
    ids = {lemma: index for index, lemma in enumerate(lemmas)}
    forms = {word: ids[lemma] for word, lemma in lemma_of.items() if lemma in ids}
    for variant, word in _variants(language, list(forms)):
        if variant not in listed and variant not in ids:
            forms.setdefault(variant, forms[word])
    longer = (word for word in listed if len(word) > 1)
    return ForeignWords(
        lemmas=[re.sub(r"σ\b", "ς", lemma) for lemma in lemmas],  # wordfreq folds the final sigma
        frequency=np.array([frequency[lemma] for lemma in lemmas], np.float32),
        forms={form: index for form, index in forms.items() if form != lemmas[index]},
        is_stop_word=np.array([_is_stop_word(lemma, language) for lemma in lemmas]),
        is_ambiguous=in_english[kept] >= VOCABULARY.min_english_frequency,
        context=" ".join(islice(longer, VOCABULARY.context_words)),
    )


def _listed_words(language: Language) -> dict[str, float]:
    """The commonest words in the language's own script."""
    is_latin = LANGUAGES[LANGUAGE_IDS[language.code]].script == "Latin"
    words = _single_words(list(islice(language.frequencies, VOCABULARY.forms)))
    return {
        word: language.frequencies[word]
        for word in words
        if not re.search(r"[\d+#]", word) and (is_latin or not word.isascii())
    }


def _lemmas(listed: dict[str, float], language: Language) -> dict[str, str]:
    """A common word that outnumbers its lemma stands alone: "Ball" is no form of "ballen"."""
    lemmas = {}
    for rank, (word, frequency) in enumerate(listed.items()):
        lemma = word if word in language.stop_words else language.lemma(word)
        is_own = rank < VOCABULARY.common_forms and frequency > listed.get(lemma.casefold(), 0)
        lemmas[word] = word if is_own else lemma
    return lemmas


def _single_words(spellings: list[str]) -> list[str]:
    words = split_texts(spellings)
    rows = np.flatnonzero(np.diff(words.rows) == 1)
    lengths = (words.ends[words.rows[rows]] - words.starts[words.rows[rows]]).tolist()
    single = (spellings[row] for row in rows.tolist())
    return [word for word, size in zip(single, lengths, strict=True) if len(word.encode()) == size]


def _is_stop_word(lemma: str, language: Language) -> bool:
    is_letter = len(lemma) == 1 and unicodedata.east_asian_width(lemma) != "W"
    return is_letter or lemma in language.stop_words


def _variants(language: Language, words: list[str]) -> Iterator[tuple[str, str]]:
    """Spellings that wordfreq has folded away, or that keyboards cause, with the word of each."""
    if language.code == "zh":
        yield from zip(
            map(require("opencc", "packs").OpenCC("s2t").convert, words), words, strict=True
        )
        return
    if language.code == "tr":  # its capital i keeps the dot, and its capital dotless one has none
        for word in words:
            yield {"i": "İ", "ı": "I"}.get(word[0], word[0]) + word[1:], word
    if LANGUAGES[LANGUAGE_IDS[language.code]].script in ("Latin", "Greek"):
        for word in words:
            letters = unicodedata.normalize("NFD", word)
            yield "".join(letter for letter in letters if not unicodedata.combining(letter)), word
