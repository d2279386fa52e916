"""Decide how each of a draft's terms is read: as itself, as a form of another, or not at all."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, Strings
from whytopic.knowledge.build.draft import Draft, words_of
from whytopic.knowledge.build.language import Language
from whytopic.text.characters import is_mark
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, SILENT, UNREAD, Lexicon

GUESSABLE = 25_000

# A form joins its lemma if their cosine is above these. One that has edges of its own, like
# "windows" or "arms", more often has a sense of its own too.
_FORM_ALIKE, _LINKED_FORM_ALIKE = 0.5, 0.8
_RAREST_LEMMA = 0.01  # as a share of the form's frequency: "species" is no form of "specie"
_CARELESS = 0.1  # how often a word may be written without its accents
_SLIP_RARITY = 0.01  # as a share of the frequency of the word that it misspells


@dataclass
class Vocabulary:
    """For each term of a draft, how it is read. Terms keep the draft's numbers."""

    spellings: list[str]
    roles: Array
    frequency: Array  # forms add theirs to their lemma's, and keep none
    kept: Array
    forms: dict[str, int]

    def lexicon(self, order: Array) -> Lexicon:
        """The lexicon of these terms, numbered in this order."""
        numbers = np.full(len(self.spellings), MISSING)
        numbers[order] = np.arange(len(order))
        return Lexicon(
            terms=Strings.of(self.spellings[term] for term in order),
            roles=self.roles[order],
            forms=Strings.of(self.forms),
            form_concepts=numbers[list(self.forms.values())],
            guessable=min(GUESSABLE, len(order)),
        )


def role(term: str, language: Language) -> int:
    """A phrase with a stop word at an end would swallow ordinary prose, unless it is set."""
    words, stop_words = words_of(term), language.stop_words
    if len(words) < 2:
        is_word = any(character.isalpha() for character in term)
        return COUNTS if is_word and "".join(words) not in stop_words else SILENT
    if language.starts_with_elision(term) or re.split("[- ]", term)[0] in language.contractions:
        return UNREAD  # or "l'eau" would hide "eau", and "don't-know" make a subject of no answer
    if words[0] not in stop_words and words[-1] not in stop_words:
        return COUNTS
    if all(word in stop_words for word in words):
        return COUNTS if "." in term else UNREAD  # "u.s."
    is_set = " " not in term or "".join(words) in language.frequencies  # "e-mail", "top up"
    return COUNTS if is_set and (len(words[0]) == 1 or words[0] not in stop_words) else UNREAD


def settle_vocabulary(
    draft: Draft,
    language: Language,
    roles: Array,
    frequency: Array,
    linked: Array,
    vectors: Array,
    rows: Array,
) -> Vocabulary:
    """`linked` marks terms that have real edges; `rows` places terms in `vectors`, or is -1."""
    frequency = np.where(roles == UNREAD, 0, frequency)
    vocabulary = Vocabulary(draft.terms, roles, frequency.copy(), np.ones(len(draft), bool), {})
    lemmas: set[int] = set()

    def joins(form: int, lemma: int) -> bool:
        is_free = form != lemma and form not in lemmas and vocabulary.frequency[form]
        if roles[form] != COUNTS or not is_free:
            return False
        if rows[form] < 0 or rows[lemma] < 0:
            return bool(rows[form] < 0)
        cosine = vectors[rows[form]].astype(np.float32) @ vectors[rows[lemma]]
        if not linked[form]:
            return bool(cosine > _FORM_ALIKE)
        is_usual = frequency[lemma] > _RAREST_LEMMA * frequency[form]
        return bool(cosine > _LINKED_FORM_ALIKE and is_usual)

    for spelling, lemma in _candidate_forms(draft, language, linked):
        form = draft.find(spelling)
        if not vocabulary.frequency[lemma] or (form is not None and not joins(form, lemma)):
            continue
        vocabulary.forms.setdefault(spelling, lemma)
        lemmas.add(lemma)
        if form is not None:
            vocabulary.frequency[lemma] += frequency[form]
            vocabulary.frequency[form], vocabulary.kept[form] = 0, linked[form]
    vocabulary.forms |= {form: draft.term(word) for form, word in language.contractions.items()}
    _add_plural_phrases(vocabulary, draft, language)
    _drop_slips(vocabulary, loose=~linked)
    vocabulary.forms = {f: lemma for f, lemma in vocabulary.forms.items() if vocabulary.kept[lemma]}
    return vocabulary


def _candidate_forms(draft: Draft, language: Language, linked: Array) -> Iterator[tuple[str, int]]:
    for word in language.frequencies:
        if word.isalpha() and (lemma := draft.find(language.lemma(word))) is not None:
            yield word, lemma
    yield from draft.forms
    for term, spelling in enumerate(draft.terms):
        words = words_of(spelling)
        closed = "".join(words)
        if len(words) == 2 and (closed in language.frequencies or "-" in spelling):
            other = draft.find(closed)
            yield (spelling, other) if other is not None and linked[other] else (closed, term)
        if not spelling.isascii():
            bare = "".join(c for c in unicodedata.normalize("NFD", spelling) if not is_mark(c))
            other = draft.find(bare)
            if language.code == "en":
                is_loan = other is not None and linked[other] and not linked[term]  # "café"
                yield (spelling, other) if other is not None and is_loan else (bare, term)
            elif language.frequencies.get(bare, 0) <= _CARELESS * language.frequency(spelling):
                yield bare, term  # "economie", but "marche" is no way to write "marché"


def _add_plural_phrases(vocabulary: Vocabulary, draft: Draft, language: Language) -> None:
    """Phrases match in their words' forms, but "rights" is no form of "right": add such ones."""
    for term in np.flatnonzero(vocabulary.frequency > 0).tolist():
        *head, last = words_of(draft.terms[term]) or [""]
        plural = draft.find(f"{last}s") if head else None
        if plural is not None and vocabulary.frequency[plural] > 0:
            spelling = f"{draft.terms[term]}s"
            if draft.find(spelling) is None and language.lemma(f"{last}s") == last:
                vocabulary.forms.setdefault(spelling, term)


def _drop_slips(vocabulary: Vocabulary, loose: Array) -> None:
    """Word lists from the web have misspellings. Without them, a slip reads as the word meant."""
    frequency = vocabulary.frequency
    order = np.argsort(-frequency, kind="stable")
    common, rare = order[:GUESSABLE], order[GUESSABLE:]
    rare = rare[loose[rare] & (frequency[rare] > 0) & (vocabulary.roles[rare] == COUNTS)]
    terms = Strings.of(vocabulary.spellings[term] for term in common)
    lexicon = Lexicon(terms, vocabulary.roles[common], Strings.of([]), np.zeros(0), GUESSABLE)
    tokens = lexicon.tokens([vocabulary.spellings[term] for term in rare])
    single = np.diff(tokens.words.rows) == 1
    rare, firsts = rare[single], tokens.words.rows[:-1][single]
    meant = frequency[common[tokens.concepts[firsts]]]
    vocabulary.kept[rare[tokens.guessed[firsts] & (frequency[rare] < _SLIP_RARITY * meant)]] = False
