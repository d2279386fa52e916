"""The sentiment table: a weight for each term in each context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from whytopic.arrays import Array, Strings, freeze_array, padded
from whytopic.opinion.clauses import CONTEXTS
from whytopic.opinion.terms import TermIndex, index_terms
from whytopic.stored import stored

BUILT_IN = Path(__file__).parent / "english.npz"
CREDITS = [
    {
        "name": "Pros and Cons, and the Opinion Lexicon, by Bing Liu and others",
        "licence": "CC BY 4.0",
    },
    {"name": "GoEmotions, by Demszky and others", "licence": "CC BY 4.0"},
    {"name": "VADER's lexicon, by Hutto and Gilbert", "licence": "MIT"},
    {"name": "wordfreq, by Robyn Speer", "licence": "CC BY-SA 4.0"},
]


@stored("sentiment table")
@dataclass(frozen=True, eq=False, repr=False)
class SentimentTable:
    terms: Strings
    roles: Array
    weights: Array  # terms by contexts, in log-odds of praise against complaint

    def __post_init__(self) -> None:
        freeze_array(self, "roles", np.int32, len(self.terms))
        freeze_array(self, "weights", np.float32, len(self.terms), len(CONTEXTS))

    @cached_property
    def index(self) -> TermIndex:
        return index_terms(self.terms, self.roles)

    def with_terms(self, terms: Sequence[str]) -> "SentimentTable":
        """This table with more terms, which weigh what an unknown word does."""
        weights = np.vstack([self.weights, np.tile(self.weights[0], (len(terms), 1))])
        return SentimentTable(
            self.terms + Strings.of(terms), padded(self.roles, len(weights)), weights
        )

    def write(self, path: Path) -> None:
        weights = self.weights.astype(np.float16)
        np.savez_compressed(path, terms=self.terms.lines, roles=self.roles, weights=weights)


@cache
def built_in() -> SentimentTable:
    with np.load(BUILT_IN) as arrays:
        return SentimentTable(Strings(arrays["terms"]), arrays["roles"], arrays["weights"])
