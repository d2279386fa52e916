"""The lexicon: the terms and word forms that a model knows, and the concept id of each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from whytopic.arrays import (
    Array,
    Sparse,
    Strings,
    check_indices,
    check_offsets,
    freeze_array,
    padded,
)
from whytopic.stored import stored
from whytopic.text.characters import CHARACTERS
from whytopic.text.codes import number_cuts
from whytopic.text.hashing import MAX_CONCEPTS, MISSING
from whytopic.text.hashtags import hashtag_cuts
from whytopic.text.identification import identify
from whytopic.text.languages import LANGUAGE_IDS, UNSPACED
from whytopic.text.matching import MatchIndex, Tokens, build_index, compacted, look_up, match
from whytopic.text.multilingual import SALT, ForeignTerms, compound_cuts, read_foreign
from whytopic.text.segmentation import segment_cuts
from whytopic.text.words import Words, cut_words, split_buffer, split_texts

# A term's role in texts.
COUNTS = 0
SILENT = 1  # a stop word, which counts only in n-grams
UNMATCHED = 2  # a node of the graph that is never matched, like "in the house"
IGNORED = 3  # a word that the user ignores, or boilerplate: it never counts

REDACTED = "redacted"  # the spelling of a word that is known only by its hash


@stored("lexicon", typo_targets="guessable")
@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """A vocabulary of terms, most frequent first. A term's index is its concept id."""

    terms: Strings
    roles: Array
    forms: Strings
    form_concepts: Array
    typo_targets: int = 0  # typos are corrected only to this many of the first terms
    use_forms: bool = True
    use_phrases: bool = True
    # Rows of a word's concept, and the one that it stands for in capitals: "it", and "IT".
    acronyms: Array = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    languages: tuple[str, ...] = ()  # those that it reads; with none, no text is screened
    foreign: ForeignTerms | None = None  # those of all languages but the first
    articles: tuple[str, ...] = ()  # words that its phrases leave out, as ConceptNet's do
    shortest_typo: int = 8  # letters; shorter words are too close to each other
    cleans_exports: bool = False  # of debris and mojibake; a model keeps the way that it was fitted
    learned: Array = field(default_factory=lambda: np.zeros(0))  # words from a fit's own texts
    # Those of them that have lost their spelling, and the hash by which each is still matched.
    hashed: Array = field(default_factory=lambda: np.zeros(0))
    hashes: Array = field(default_factory=lambda: np.zeros(0))

    def __post_init__(self) -> None:
        freeze_array(self, "roles", np.uint8, len(self))
        freeze_array(self, "form_concepts", np.int32, len(self.forms))
        check_indices(self.form_concepts, 0, len(self))
        freeze_array(self, "acronyms", np.int32, None, 2)
        check_indices(self.acronyms, 0, len(self))
        for name in ("learned", "hashed"):
            freeze_array(self, name, np.int32, None)
            check_indices(getattr(self, name), 0, len(self))
        freeze_array(self, "hashes", np.uint64, len(self.hashed))
        if not set(self.languages) <= LANGUAGE_IDS.keys():
            raise ValueError("it has an unknown language")
        if not all(article.isascii() and article.isalpha() for article in self.articles):
            raise ValueError("an article is no word")
        if self.foreign:
            check_offsets(np.array([0, *self.foreign.ends, len(self)]), len(self))
            if len(self.foreign.ends) != len(self.languages):
                raise ValueError("its languages and their terms differ in number")
        if len(self) >= MAX_CONCEPTS:
            raise ValueError(f"it has more than {MAX_CONCEPTS:,} terms")

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def index(self) -> MatchIndex:
        words, concepts, positions = self._spellings()
        acronyms = self.acronyms[: None if self.use_forms else 0]
        read = partial(self._looked_up, positions=positions)
        typos = self.typo_targets, self.shortest_typo
        return build_index(words, concepts, self.use_phrases, *typos, acronyms, self.articles, read)

    def _spellings(self) -> tuple[Words, Array, Array]:
        """The words of each form and then each term, with its concept and language's position."""
        spellings, concepts = self.terms, np.arange(len(self), dtype=np.int32)
        concepts[self.roles == UNMATCHED] = MISSING
        if self.use_forms:  # forms come first, so "cars" reads as "car" even where it is a term
            spellings = self.forms + spellings
            concepts = np.concatenate([self.form_concepts, concepts])
        words = split_buffer(
            spellings.lines[: spellings.offsets[-1]], spellings.offsets, self.cleans_exports
        )
        positions = np.zeros(len(concepts), np.uint8)
        if self.foreign:  # a phrase that was added, such as a label's, is read like a text
            added = concepts >= self.foreign.ends[-1]
            positions = self._positions(self.identify(words)) * added
            words = cut_words(words, self._segment_cuts(words, positions))
            salts = self.foreign.positions(concepts).astype(np.uint64) * SALT
            words.hashes[: words.rows[-1]] += np.repeat(salts, np.diff(words.rows))
        words.hashes[words.rows[len(concepts) - len(self) + self.hashed]] = self.hashes
        return words, concepts, positions

    @cached_property
    def counted(self) -> Array:
        """1 for each concept that counts, then zeros that MISSING and CONTINUATION fall on."""
        return np.append(self.roles == COUNTS, [False, False]).astype(np.uint8)

    def tokens(self, texts: Sequence[str]) -> Tokens:
        """A token for each word or phrase."""
        words = self.split(texts)
        return compacted(self.match(words, self.identify(words)))

    def split(self, texts: Sequence[str]) -> Words:
        return split_texts(texts, self.cleans_exports)

    def identify(self, words: Words) -> Array:
        """The id of each text's language."""
        return identify(words, self.languages or ("en",))

    def match(self, words: Words, languages: Array) -> Tokens:
        """Give each word its concept, in its text's language. `words` is overwritten."""
        index, positions = self.index, self._positions(languages)
        firsts = np.append(0, self.foreign.ends if self.foreign else 0)
        words = cut_words(words, hashtag_cuts(words, index.words, positions, firsts))
        if self.use_phrases:
            words = cut_words(words, number_cuts(words, index.words))
        if self.foreign:
            words = cut_words(words, self._segment_cuts(words, positions))
            words = cut_words(words, compound_cuts(index.words, words, positions))
        return match(index, self._looked_up(index, words, positions))

    def _looked_up(self, index: MatchIndex, words: Words, positions: Array) -> Tokens:
        tokens = look_up(index, words)
        if self.foreign:
            count, steps = len(self.languages), CHARACTERS.steps
            read_foreign(index.words, words, positions, count, steps, tokens.concepts)
        return tokens

    def _positions(self, languages: Array) -> Array:
        """Where languages stand among this lexicon's; 0 for one that it lacks."""
        positions = np.zeros(len(LANGUAGE_IDS), np.uint8)
        positions[[LANGUAGE_IDS[code] for code in self.languages]] = range(len(self.languages))
        return np.asarray(positions[languages])

    def _segment_cuts(self, words: Words, positions: Array) -> Array:
        return segment_cuts(words, np.flatnonzero(np.isin(self.languages, UNSPACED)[positions]))

    def find_all(self, spellings: Iterable[str]) -> Array:
        """The concept that each spelling stands for as a whole, or MISSING. Typos stay MISSING."""
        return _whole(self.tokens(list(spellings)))

    def find(self, spelling: str) -> int:
        return int(self.find_all([spelling])[0])

    def with_terms(self, terms: Iterable[str], role: int = COUNTS) -> "Lexicon":
        """This lexicon with more terms at its end, so that no concept changes its id.

        A phrase may have numbers, single letters and stop words. Spell an acronym in capitals:
        "IT support" does not match "does it support".
        """
        added = Strings.of(terms)
        if not len(added):
            return self
        roles = padded(self.roles, len(self) + len(added), role)
        longer = replace(self, terms=self.terms + added, roles=roles)
        if role == UNMATCHED:  # it matches as before, and an index is slow to build
            vars(longer)["index"] = self.index
        return longer

    def hashing(self, concepts: Array) -> "Lexicon":
        """This lexicon with some words kept only as hashes. It matches texts as before."""
        words, spelt, _ = self._spellings()
        rows = len(spelt) - len(self) + np.union1d(concepts, self.hashed)
        rows = rows[(np.diff(words.rows)[rows] == 1) & (spelt[rows] != MISSING)]
        lexicon = self.respelt(dict.fromkeys(spelt[rows].tolist(), REDACTED))
        return replace(lexicon, hashed=spelt[rows], hashes=words.hashes[words.rows[rows]])

    def respelt(self, spellings: Mapping[int, str]) -> "Lexicon":
        """This lexicon with other spellings for some terms."""
        first = min(spellings, default=len(self))
        later = enumerate(self.terms.take(np.arange(first, len(self))), first)
        terms = Strings(self.terms.lines[: self.terms.offsets[first]])
        return replace(self, terms=terms + Strings.of(spellings.get(c, term) for c, term in later))

    def with_distinct_terms(self, spellings: Sequence[str]) -> "Lexicon":
        """This lexicon with terms of their own for words that it reads as forms of others."""
        concepts = np.append(len(self) + np.arange(len(spellings)), self.form_concepts)
        forms = Strings.of(spellings) + self.forms  # the first form wins
        longer = self.with_terms(spellings)
        return replace(longer, forms=forms, form_concepts=concepts) if spellings else self

    def ignoring(self, spellings: Iterable[str]) -> "Lexicon":
        """This lexicon with words and phrases that never count, in any of their forms."""
        spellings = sorted(set(spellings))
        if not spellings:
            return self
        known = self.find_all(spellings)
        roles = self.roles.copy()
        roles[known[known != MISSING]] = IGNORED
        for code in self.languages if self.foreign else ():
            languages = np.full(len(spellings), LANGUAGE_IDS[code])
            found = _whole(compacted(self.match(split_texts(spellings), languages)))
            roles[found[found != MISSING]] = IGNORED
        unknown = [spellings[row] for row in np.flatnonzero(known == MISSING)]
        return replace(self, roles=roles).with_terms(unknown, IGNORED)

    def is_mixed(self, counts: Sparse) -> bool:
        """Whether a matrix of texts by concepts is in several languages."""
        return self.foreign is not None and self.foreign.is_mixed(counts.indices)

    def translated(self, counts: Sparse) -> Sparse:
        """Such a matrix in the first language, without the n-grams that would tell the others."""
        concepts = self.foreign.translated(counts.indices) if self.foreign else counts.indices
        values = counts.data * self.counted[counts.indices]
        counts = type(counts)((values, concepts.copy(), counts.indptr.copy()), counts.shape)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def reading(self, language: str) -> "Lexicon":
        """This lexicon with its pack's language, if it names none: those of format 1 do not."""
        is_named = self.languages or language not in LANGUAGE_IDS
        return self if is_named else replace(self, languages=(language,))

    def literal(self, *, forms: bool, phrases: bool) -> "Lexicon":
        """This lexicon without typo correction, and with word forms and phrases only if asked."""
        return replace(self, use_forms=forms, use_phrases=phrases, typo_targets=0)


def _whole(tokens: Tokens) -> Array:
    """The concept of each text that is one token, and no guess."""
    rows = tokens.words.rows
    found = np.full(len(rows) - 1, MISSING)
    whole = np.flatnonzero(np.diff(rows) == 1)
    found[whole] = np.where(tokens.guessed[rows[whole]], MISSING, tokens.concepts[rows[whole]])
    return found
