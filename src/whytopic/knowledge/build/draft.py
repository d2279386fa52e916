"""What a pack's sources share: the graph builder, the source protocols, and file streaming."""

import gzip
import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Sparse
from whytopic.errors import InputError
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.pack import Credit
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.triples import Triple

_JOINERS = re.compile(r"[-_'’. ]+")

_BLOCK = 1 << 24  # bytes


def words_of(spelling: str) -> list[str]:
    return _JOINERS.sub(" ", spelling).split()


class GraphBuilder:
    """A mutable graph of terms, edges and definitions, which the graph sources fill."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.terms: list[str] = []
        self.offensive_share: dict[int, float] = {}  # the share of a term's uses that is offensive
        self.forms: list[tuple[str, int]] = []  # an inflected spelling, and its lemma
        self.articles: tuple[str, ...] = ()  # words that a source has left out of its phrases
        self.definitions: list[str] = []
        self.defines_noun: list[bool] = []
        self._ids: dict[str, int] = {}
        self._edges = array("i"), array("i"), array("B"), array("f")
        self._defined = array("i"), array("i"), array("f")

    def __len__(self) -> int:
        return len(self.terms)

    @staticmethod
    def _key(spelling: str) -> str:
        return " ".join(words_of(unicodedata.normalize("NFC", spelling.casefold())))

    def find(self, spelling: str) -> int | None:
        return self._ids.get(self._key(spelling))

    def term(self, spelling: str) -> int:
        """The id of a term, which is added if it is new. "top-up" and "Top_up" are one."""
        key = self._key(spelling)
        term_id = self._ids.setdefault(key, len(self.terms))
        if term_id == len(self.terms):
            shown = unicodedata.normalize("NFC", spelling.lower().replace("_", " "))
            self.terms.append(key if shown == key else shown)
        return term_id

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

    def read(self, builder: GraphBuilder) -> None:
        """Add this source's terms, edges, forms and definitions to the builder."""


class TermVectors(NamedTuple):
    terms: Array
    vectors: Array  # a unit row for each term, in 16 bits


class VectorSource(Protocol):
    @property
    def credit(self) -> Credit: ...

    def vectors(self, builder: GraphBuilder, terms: Array) -> TermVectors:
        """The vectors of those of these terms that the source knows."""


@dataclass(frozen=True)
class EdgeTable:
    """A user's triples as a graph source."""

    name: str
    triples: list[Triple]

    @property
    def credit(self) -> Credit:
        return Credit(self.name, "its owner's terms", "Edges from the user's own table.")

    def read(self, builder: GraphBuilder) -> None:
        for start, relation, end in self.triples:
            builder.link(builder.term(start), relation, builder.term(end))


class UnusableFileError(InputError):
    """A source's file is cut short, damaged or of another kind."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} {cause}.")
        self.path = path


def blocks_of_lines(path: Path, stage: str) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while block := stream.read(_BLOCK):
                yield block + stream.readline()
                progress.report(stage, file.tell(), size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnusableFileError(path, "is cut short or damaged. Download it again") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
