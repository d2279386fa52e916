"""A pack in the making, and what its sources must provide."""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pack import Credit
from whytopic.knowledge.relations import RELATION_IDS

_JOINERS = re.compile(r"[-_'’. ]+")


def words_of(spelling: str) -> list[str]:
    return _JOINERS.sub(" ", spelling).split()


class Draft:
    """Terms and edges, as the graph sources give them. Terms are known by their numbers."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.terms: list[str] = []
        self.offence: dict[int, float] = {}  # the share of a term's uses that is offensive
        self.forms: list[tuple[str, int]] = []  # an inflected spelling, and its lemma
        self.definitions: list[str] = []
        self.defines_noun: list[bool] = []
        self._numbers: dict[str, int] = {}
        self._edges = array("i"), array("i"), array("B"), array("f")
        self._defined = array("i"), array("i"), array("f")

    def __len__(self) -> int:
        return len(self.terms)

    @staticmethod
    def _key(spelling: str) -> str:
        return " ".join(words_of(unicodedata.normalize("NFC", spelling.casefold())))

    def find(self, spelling: str) -> int | None:
        return self._numbers.get(self._key(spelling))

    def term(self, spelling: str) -> int:
        """The number of a term, which is added if it is new. "top-up" and "Top_up" are one."""
        key = self._key(spelling)
        number = self._numbers.setdefault(key, len(self.terms))
        if number == len(self.terms):
            shown = unicodedata.normalize("NFC", spelling.lower().replace("_", " "))
            self.terms.append(key if shown == key else shown)
        return number

    def link(self, start: int, relation: str, end: int, weight: float = 1.0) -> None:
        """Add an edge. A weight of 1 or more is a sure one."""
        starts, ends, relations, weights = self._edges
        starts.append(start)
        ends.append(end)
        relations.append(RELATION_IDS[relation])
        weights.append(weight)

    def define(self, definition: str, shares: Iterable[tuple[int, float]], is_noun: bool) -> None:
        """Add a sense: its definition, its terms, and the share of each term's uses that it has."""
        terms, definitions, weights = self._defined
        for term, share in shares:
            terms.append(term)
            definitions.append(len(self.definitions))
            weights.append(share)
        self.definitions.append(definition)
        self.defines_noun.append(is_noun)

    def graph(self) -> Graph:
        return Graph.of(len(self), *(np.array(column) for column in self._edges))

    def senses(self) -> Sparse:
        """Terms by definitions, with the shares as values."""
        from scipy.sparse import csr_array

        terms, definitions, shares = (np.array(column) for column in self._defined)
        return csr_array((shares, (terms, definitions)), (len(self), len(self.definitions)))


class GraphSource(Protocol):
    @property
    def credit(self) -> Credit: ...

    def read(self, draft: Draft) -> None:
        """Add this source's terms, edges, forms and definitions to the draft."""


class Found(NamedTuple):
    terms: Array
    vectors: Array  # a unit row for each term, in 16 bits


class VectorSource(Protocol):
    @property
    def credit(self) -> Credit: ...

    def vectors(self, draft: Draft, terms: Array) -> Found:
        """The vectors of those of these terms that the source knows."""
