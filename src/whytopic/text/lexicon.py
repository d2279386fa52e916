"""The lexicon: the terms and word forms that a model knows, and the concept id of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, Strings, check_indices, freeze_array, padded
from whytopic.stored import stored
from whytopic.text.hashing import MAX_CONCEPTS, MISSING
from whytopic.text.languages import LANGUAGE_IDS
from whytopic.text.matching import MatchIndex, Tokens, build_index, compacted, match
from whytopic.text.words import split_buffer, split_texts

# A term's role in texts.
COUNTS = 0
SILENT = 1  # a stop word, which counts only in n-grams
UNMATCHED = 2  # a node of the graph that is never matched, like "in the house"
IGNORED = 3  # a word that the user ignores, or boilerplate: it never counts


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

    def __post_init__(self) -> None:
        freeze_array(self, "roles", np.uint8, len(self))
        freeze_array(self, "form_concepts", np.int32, len(self.forms))
        check_indices(self.form_concepts, 0, len(self))
        freeze_array(self, "acronyms", np.int32, None, 2)
        check_indices(self.acronyms, 0, len(self))
        if not set(self.languages) <= LANGUAGE_IDS.keys():
            raise ValueError("it has an unknown language")
        if len(self) >= MAX_CONCEPTS:
            raise ValueError(f"it has more than {MAX_CONCEPTS:,} terms")

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def index(self) -> MatchIndex:
        spellings, concepts = self.terms, np.arange(len(self), dtype=np.int32)
        concepts[self.roles == UNMATCHED] = MISSING
        if self.use_forms:  # forms come first, so "cars" reads as "car" even where it is a term
            spellings = self.forms + spellings
            concepts = np.concatenate([self.form_concepts, concepts])
        words = split_buffer(spellings.lines[: spellings.offsets[-1]], spellings.offsets)
        acronyms = self.acronyms[: None if self.use_forms else 0]
        return build_index(words, concepts, self.use_phrases, self.typo_targets, acronyms)

    @cached_property
    def counted(self) -> Array:
        """1 for each concept that counts, then zeros that MISSING and CONTINUATION fall on."""
        return np.append(self.roles == COUNTS, [False, False]).astype(np.uint8)

    def tokens(self, texts: Sequence[str]) -> Tokens:
        """A token for each word or phrase."""
        return compacted(match(self.index, split_texts(texts)))

    def find_all(self, spellings: Iterable[str]) -> Array:
        """The concept that each spelling stands for as a whole, or MISSING. Typos stay MISSING."""
        tokens = self.tokens(list(spellings))
        rows = tokens.words.rows
        found = np.full(len(rows) - 1, MISSING)
        whole = np.flatnonzero(np.diff(rows) == 1)
        found[whole] = np.where(tokens.guessed[rows[whole]], MISSING, tokens.concepts[rows[whole]])
        return found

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

    def ignoring(self, spellings: Iterable[str]) -> "Lexicon":
        """This lexicon with words and phrases that never count, in any of their forms."""
        spellings = sorted(set(spellings))
        if not spellings:
            return self
        known = self.find_all(spellings)
        roles = self.roles.copy()
        roles[known[known != MISSING]] = IGNORED
        unknown = [spellings[row] for row in np.flatnonzero(known == MISSING)]
        return replace(self, roles=roles).with_terms(unknown, IGNORED)

    def reading(self, language: str) -> "Lexicon":
        """This lexicon with its pack's language, if it names none: those of format 1 do not."""
        is_named = self.languages or language not in LANGUAGE_IDS
        return self if is_named else replace(self, languages=(language,))

    def literal(self, *, forms: bool, phrases: bool) -> "Lexicon":
        """This lexicon without typo correction, and with word forms and phrases only if asked."""
        return replace(self, use_forms=forms, use_phrases=phrases, typo_targets=0)
