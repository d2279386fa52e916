"""A further language's vocabulary: its commonest lemmas, their forms, and what to encode."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.build.spellings import other_spellings, unfolded
from whytopic.knowledge.pack import Pack
from whytopic.text.characters import fold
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
    slip_ratio: float = 10  # by which a word outnumbers a misspelling of it


VOCABULARY = ForeignWordSettings()


@dataclass(frozen=True)
class ForeignWords:
    lemmas: list[str]  # commonest first
    written: list[str]  # in their usual case, in which alone an encoder knows many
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
    taken = set(map(fold, [*listed, *lemmas]))
    for word in list(forms):
        for variant in other_spellings(word, language.code):
            if fold(variant) not in taken:
                taken.add(fold(variant))
                forms[variant] = forms[word]
    longer = (word for word in listed if len(word) > 1)
    spelt = [re.sub(r"σ\b", "ς", lemma) for lemma in lemmas]  # wordfreq folds the final sigma
    return ForeignWords(
        lemmas=spelt,
        written=list(map(language.as_written, spelt)),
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
    listed = {
        word: language.frequencies[word]
        for word in words
        if not re.search(r"[\d+#]", word) and (is_latin or not word.isascii())
    }
    # Turkish "YARDIM" folds to "yardim", which is listed only as a slip for "yardım".
    meant: dict[str, float] = {}
    for word, frequency in listed.items():
        for spelling in unfolded(word, language.code):
            if fold(spelling) != fold(word):
                meant.setdefault(fold(spelling), frequency)
    return {
        word: frequency
        for word, frequency in listed.items()
        if frequency * VOCABULARY.slip_ratio > meant.get(fold(word), 0)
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
