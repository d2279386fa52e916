"""Language resources: stop words, word frequencies and lemmas. Needs the `packs` extra."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

from whytopic.errors import InputError, require
from whytopic.knowledge.build.draft import words_of
from whytopic.knowledge.pack import Credit
from whytopic.text.languages import INSTALLABLE

_FLOOR = 1e-8  # where wordfreq's lists end

_MIN_STOP_WORD_FREQUENCY = 1e-4  # the rarer words of stop lists are often about something
# Model-written: the nouns in stop lists that may well be a text's subject.
_SUBJECTS = (
    "gott mann mensch menschen recht suche uhr wissen acuerdo cuenta estado estados poder tiempo "
    "trabajar trabajo valor droite force valeur voie état città consiglio forza gruppo mondo "
    "lavoro paese state stati stato uomo vita apoio conselho grupo obra povo sistema trabalhar "
    "trabalho viagem город голос деньги дом жена женщина жизнь книга мать мир мира москва "
    "народ отец работа работать россия русский свет"
)
# Where a library's code for a language is not wordfreq's.
_STOP_LIST_CODES, _LEMMA_CODES = {"nb": "no", "sh": "hr"}, {"sh": "hbs"}

_SIGNED_NAMES = {"c++": 2e-6, "c#": 1e-6}  # wordfreq counts both as "c"

CREDITS = (
    Credit(
        "wordfreq, by Robyn Speer",
        "CC BY-SA 4.0",
        "Word lists and frequencies are from wordfreq, which draws on Google Books Ngrams, "
        "Wikipedia, OPUS OpenSubtitles, ParaCrawl, the Leeds Internet Corpus and the freely "
        "available SUBTLEX lists of Marc Brysbaert and colleagues.",
    ),
    Credit(
        "simplemma, by Adrien Barbaresi",
        "MIT; its word lists are under several licences, which vary by language",
        "Word forms are chosen with simplemma, which lists its data's licences at "
        "https://github.com/adbar/simplemma/tree/main/licenses.",
    ),
)
STOP_LIST_CREDIT = Credit("Stopwords ISO", "MIT", "Stop words of languages other than English.")

_NEGATED_VERBS = (
    "ain aren can couldn didn doesn don hadn hasn haven isn shouldn wasn weren won wouldn"
)
_NEGATIONS = [verb + ending for verb in _NEGATED_VERBS.split() for ending in ("'t", "t")]
_CONTRACTIONS = {"en": dict.fromkeys([*_NEGATIONS, "cannot"], "not")}

# Words that lose their vowel before another. They are stop words too.
_ELIDED = {
    "fr": "c d j l m n qu s t jusqu lorsqu puisqu quoiqu",
    "it": "c d l un all coll dall dell nell sull quell quest",
}


@dataclass(frozen=True)
class Language:
    code: str

    def __post_init__(self) -> None:
        if self.code not in INSTALLABLE:
            raise InputError(
                f"There are no packs for the language {self.code!r}. "
                f"Use one of: {', '.join(INSTALLABLE)}."
            )
        for module in (
            "wordfreq",
            "simplemma",
            "stopwordsiso",
        ):  # fail before anything is downloaded
            require(module, "packs")

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Stopwords ISO's, but for English, which has the built-in pack's list."""
        if self.code == "en":
            return self._listed("stop_words")
        listed = require("stopwordsiso", "packs").stopwords(
            _STOP_LIST_CODES.get(self.code, self.code)
        )
        common = (word for word in listed if self.frequency(word) >= _MIN_STOP_WORD_FREQUENCY)
        return frozenset([*common, *_ELIDED.get(self.code, "").split()]).difference(
            _SUBJECTS.split()
        )

    def is_offensive(self, term: str) -> bool:
        """Whether our own list has the term. There, a * stands for any letters."""
        words, patterns = self._offensive
        return term.casefold() in words or bool(patterns.search(term))

    @cached_property
    def _offensive(self) -> tuple[frozenset[str], re.Pattern[str]]:
        words = self._listed("offensive_words")
        starred = (rf"\b{word}\b" for word in sorted(words) if "*" in word)
        patterns = (word.replace(r"\b*", "").replace(r"*\b", "") for word in starred)
        return words, re.compile("|".join(patterns) or "$^")

    def _listed(self, kind: str) -> frozenset[str]:
        listing = files(__package__) / kind / f"{self.code}.txt"
        lines = listing.read_text(encoding="utf-8").splitlines() if listing.is_file() else []
        return frozenset(word for line in lines if line[:1] != "#" for word in line.split())

    @property
    def contractions(self) -> dict[str, str]:
        """Spellings that stand for a stop word."""
        return _CONTRACTIONS.get(self.code, {})

    def starts_with_elision(self, term: str) -> bool:
        return self.code in _ELIDED and bool(self._elision.match(term))

    def with_apostrophes(self, terms: list[str]) -> list[str]:
        """ConceptNet writes "chef d'état" as `chef_d_état`."""
        if self.code not in _ELIDED:
            return terms
        return [self._elision.sub(r"\1'", term) for term in terms]

    @cached_property
    def _elision(self) -> re.Pattern[str]:
        return re.compile(rf"\b({_ELIDED[self.code].replace(' ', '|')})[ '’](?=[aeiouyhàâéèêîôœ])")

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Each word's share of general text; but for the signed names, commonest first."""
        listed: dict[str, float] = require("wordfreq", "packs").get_frequency_dict(self.code)
        return _SIGNED_NAMES | listed

    def common_words(self, count: int) -> list[str]:
        return [
            word
            for word in list(self.frequencies)[:count]
            # "mp3" is a word, but wordfreq writes longer numbers as zeros.
            if (word.isalnum() and word[0].isalpha() and "00" not in word) or word in _SIGNED_NAMES
        ]

    def frequency(self, term: str) -> float:
        """A term's relative frequency. A phrase's is estimated from its rarest word."""
        words = words_of(term.casefold())
        rarest = min((self.frequencies.get(word, _FLOOR) for word in words), default=_FLOOR)
        return float(rarest if len(words) == 1 else rarest / 30 / 8 ** max(0, len(words) - 2))

    def lemma(self, word: str) -> str:
        """The word itself, in a language that simplemma lacks."""
        return self._cased_lemma(word).lower()

    def as_written(self, word: str) -> str:
        """With a capital if it is a name or a German noun: "Opfer" is more than a verb's form."""
        lemma, capitalised = self._cased_lemma(word), word.capitalize()
        is_noun = lemma != word and self._cased_lemma(capitalised) == capitalised
        return capitalised if lemma[:1].isupper() or is_noun else word

    def _cased_lemma(self, word: str) -> str:
        code = _LEMMA_CODES.get(self.code, self.code)
        return str(self._lemmatiser.lemmatize(word, code)) if self._has_lemmas else word

    @cached_property
    def _has_lemmas(self) -> bool:
        supported = require("simplemma.strategies.dictionaries.dictionary_factory", "packs")
        return _LEMMA_CODES.get(self.code, self.code) in supported.SUPPORTED_LANGUAGES

    @cached_property
    def _lemmatiser(self) -> Any:
        return require("simplemma", "packs").Lemmatizer()
