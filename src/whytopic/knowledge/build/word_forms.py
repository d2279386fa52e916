"""Lemmatisation of a pack's terms: each is matched as itself, as a form of another, or never."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, Strings
from whytopic.knowledge.build.draft import GraphBuilder, words_of
from whytopic.knowledge.build.language import Language
from whytopic.text.characters import is_mark
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, SILENT, UNMATCHED, Lexicon


@dataclass(frozen=True)
class WordFormSettings:
    """The tuned constants of lemmatisation. A ratio is one of two words' frequencies."""

    min_cosine: float = 0.5  # of a form with its lemma
    min_linked_cosine: float = 0.8  # a form with edges, like "arms", often has its own sense
    min_lemma_ratio: float = 0.01  # lemma to form: "species" is no form of "specie"
    max_bare_ratio: float = 0.1  # a word without its accents to the word
    max_typo_ratio: float = 0.01  # a typo to the word that it misspells
    typo_targets: int = 25_000  # typos are corrected to this many of the most frequent terms


FORMS = WordFormSettings()


@dataclass
class LexiconBuilder:
    """The entries of a lexicon before pruning and sorting, by the graph builder's term ids."""

    spellings: list[str]
    roles: Array
    frequency: Array  # forms add theirs to their lemma's, and keep none
    kept: Array
    forms: dict[str, int]

    def lexicon(self, order: Array) -> Lexicon:
        """The lexicon of these terms, numbered in this order."""
        ids = np.full(len(self.spellings), MISSING)
        ids[order] = np.arange(len(order))
        return Lexicon(
            terms=Strings.of(self.spellings[term] for term in order),
            roles=self.roles[order],
            forms=Strings.of(self.forms),
            form_concepts=ids[list(self.forms.values())],
            typo_targets=min(FORMS.typo_targets, len(order)),
        )


def role(term: str, language: Language) -> int:
    """A term's role. A phrase with a stop word at an end is matched only if it is a fixed one."""
    words, stop_words = words_of(term), language.stop_words
    if len(words) < 2:
        is_word = any(character.isalpha() for character in term)
        return COUNTS if is_word and "".join(words) not in stop_words else SILENT
    if language.starts_with_elision(term) or re.split("[- ]", term)[0] in language.contractions:
        return UNMATCHED  # or "l'eau" would hide "eau", and "don't-know" become a subject
    if words[0] not in stop_words and words[-1] not in stop_words:
        return COUNTS
    if all(word in stop_words for word in words):
        return COUNTS if "." in term else UNMATCHED  # "u.s."
    is_fixed = " " not in term or "".join(words) in language.frequencies  # "e-mail", "top up"
    return COUNTS if is_fixed and (len(words[0]) == 1 or words[0] not in stop_words) else UNMATCHED


def lemmatise_terms(
    builder: GraphBuilder,
    language: Language,
    roles: Array,
    frequency: Array,
    linked: Array,
    vectors: Array,
    rows: Array,
) -> LexiconBuilder:
    """Merge forms into lemmas. `linked` marks terms with edges; `rows` indexes `vectors`, or -1."""
    frequency = np.where(roles == UNMATCHED, 0, frequency)
    kept = np.ones(len(builder), bool)
    entries = LexiconBuilder(builder.terms, roles, frequency.copy(), kept, {})
    lemmas: set[int] = set()

    def is_form_of(form: int, lemma: int) -> bool:
        is_free = form != lemma and form not in lemmas and entries.frequency[form]
        if roles[form] != COUNTS or not is_free:
            return False
        if rows[form] < 0 or rows[lemma] < 0:
            return bool(rows[form] < 0)
        cosine = vectors[rows[form]].astype(np.float32) @ vectors[rows[lemma]]
        if not linked[form]:
            return bool(cosine > FORMS.min_cosine)
        is_usual = frequency[lemma] > FORMS.min_lemma_ratio * frequency[form]
        return bool(cosine > FORMS.min_linked_cosine and is_usual)

    for spelling, lemma in _candidates(builder, language, linked):
        form = builder.find(spelling)
        if not entries.frequency[lemma] or (form is not None and not is_form_of(form, lemma)):
            continue
        entries.forms.setdefault(spelling, lemma)
        lemmas.add(lemma)
        if form is not None:
            entries.frequency[lemma] += frequency[form]
            entries.frequency[form], entries.kept[form] = 0, linked[form]
    entries.forms |= {form: builder.term(word) for form, word in language.contractions.items()}
    _add_plural_phrases(entries, builder, language)
    _drop_typos(entries, unlinked=~linked)
    entries.forms = {f: lemma for f, lemma in entries.forms.items() if entries.kept[lemma]}
    return entries


def _candidates(
    builder: GraphBuilder, language: Language, linked: Array
) -> Iterator[tuple[str, int]]:
    listed = language.frequencies
    for word in listed:
        if word.isalpha() and (lemma := builder.find(language.lemma(word))) is not None:
            yield word, lemma
    yield from builder.forms
    for term, spelling in enumerate(builder.terms):
        words = words_of(spelling)
        closed = "".join(words)
        if len(words) == 2 and (closed in listed or "-" in spelling):
            other = builder.find(closed)
            yield (spelling, other) if other is not None and linked[other] else (closed, term)
        if not spelling.isascii():
            bare = "".join(c for c in unicodedata.normalize("NFD", spelling) if not is_mark(c))
            other = builder.find(bare)
            if language.code == "en":
                is_loan = other is not None and linked[other] and not linked[term]  # "café"
                yield (spelling, other) if other is not None and is_loan else (bare, term)
            elif listed.get(bare, 0) <= FORMS.max_bare_ratio * language.frequency(spelling):
                yield bare, term  # "economie", but "marche" is no way to write "marché"


def _add_plural_phrases(entries: LexiconBuilder, builder: GraphBuilder, language: Language) -> None:
    """Phrases match in their words' forms, but "rights" is no form of "right": add such ones."""
    for term in np.flatnonzero(entries.frequency > 0).tolist():
        *head, last = words_of(builder.terms[term]) or [""]
        plural = builder.find(f"{last}s") if head else None
        if plural is not None and entries.frequency[plural] > 0:
            spelling = f"{builder.terms[term]}s"
            if builder.find(spelling) is None and language.lemma(f"{last}s") == last:
                entries.forms.setdefault(spelling, term)


def _drop_typos(entries: LexiconBuilder, unlinked: Array) -> None:
    """Drop the misspellings that web word lists have, so that typo correction applies to them."""
    frequency = entries.frequency
    order = np.argsort(-frequency, kind="stable")
    common, rare = np.split(order, [FORMS.typo_targets])
    rare = rare[unlinked[rare] & (frequency[rare] > 0) & (entries.roles[rare] == COUNTS)]
    terms = Strings.of(entries.spellings[term] for term in common)
    lexicon = Lexicon(terms, entries.roles[common], Strings.of([]), np.zeros(0), len(common))
    tokens = lexicon.tokens([entries.spellings[term] for term in rare])
    single = np.diff(tokens.words.rows) == 1
    rare, firsts = rare[single], tokens.words.rows[:-1][single]
    meant = frequency[common[tokens.concepts[firsts]]]
    is_typo = tokens.guessed[firsts] & (frequency[rare] < FORMS.max_typo_ratio * meant)
    entries.kept[rare[is_typo]] = False
