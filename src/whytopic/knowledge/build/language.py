"""What a pack needs to know of its language: stop words, common words, frequencies, lemmas."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

from whytopic.errors import InputError, require
from whytopic.knowledge.build.draft import words_of
from whytopic.knowledge.pack import Credit

RAREST = 1e-8  # where wordfreq's lists end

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
        "MIT; its word lists are under ODbL and CC BY-SA",
        "Word forms are chosen with simplemma.",
    ),
)

_NEGATED_VERBS = (
    "ain aren can couldn didn doesn don hadn hasn haven isn shouldn wasn weren won wouldn"
)
_CONTRACTIONS = {
    "en": {
        spelling: "not" for verb in _NEGATED_VERBS.split() for spelling in (f"{verb}'t", f"{verb}t")
    }
    | {"cannot": "not"}
}


@dataclass(frozen=True)
class Language:
    code: str

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if words := self._listed("stop_words"):
            return words
        raise InputError(f"The language {self.code!r} is not supported.")

    @property
    def offensive_words(self) -> frozenset[str]:
        return self._listed("offensive_words")

    def _listed(self, kind: str) -> frozenset[str]:
        listing = files(__package__) / kind / f"{self.code}.txt"
        lines = listing.read_text(encoding="utf-8").splitlines() if listing.is_file() else []
        return frozenset(word for line in lines if line[:1] != "#" for word in line.split())

    @property
    def contractions(self) -> dict[str, str]:
        """Spellings that stand for a stop word."""
        return _CONTRACTIONS.get(self.code, {})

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
        """Phrases are not counted anywhere, so a phrase's is a guess from its rarest word."""
        words = words_of(term.casefold())
        if len(words) == 1:
            return self.frequencies.get(words[0], RAREST)
        return min((self.frequencies.get(word, RAREST) for word in words), default=RAREST) / 30

    def lemma(self, word: str) -> str:
        return str(self._lemmatiser.lemmatize(word, self.code)).lower()

    @cached_property
    def _lemmatiser(self) -> Any:
        return require("simplemma", "packs").Lemmatizer()
