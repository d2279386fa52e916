"""`Knowledge`: an open pack, and the questions that it answers."""

import difflib
import os
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from whytopic.arrays import Array, largest, largest_positive
from whytopic.errors import InputError
from whytopic.knowledge.extension import extended
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import MANIFEST, Pack, read_pack
from whytopic.knowledge.paths import Terrain, best_paths
from whytopic.knowledge.relations import RELATIONS, relation_mask
from whytopic.knowledge.triples import Edges, read_triples
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, SILENT

_FAMILIAR = 2e-6  # the frequency of a word that most readers know
_LONGEST_OWN_TRAIL, _OWN_EDGES_TRIED = 4, 2

KnowledgeLike: TypeAlias = "Knowledge | str | os.PathLike[str] | None"


class Knowledge:
    """Terms, a graph of how they relate, and vectors of what they mean.

    Examples:
        >>> knowledge = Knowledge.load()
        >>> print(knowledge.path("poodle", "dog")[0])
        [poodle] is a kind of [dog]
    """

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.info = pack.info
        self.lexicon, self.graph, self.vectors = pack.lexicon, pack.graph, pack.vectors

    @staticmethod
    def load(pack: KnowledgeLike = None) -> "Knowledge":
        """Open a pack by its name or its folder; by default, the built-in English one."""
        if isinstance(pack, Knowledge):
            return pack
        folder = locate(BUILT_IN if pack is None else pack).resolve()
        return _open(folder, (folder / MANIFEST).stat().st_mtime_ns)

    def extend(self, *edges: Edges) -> "Knowledge":
        """A new pack with the user's own edges, from tables or lists of `term, relation, term`.

        Examples:
            >>> own = Knowledge.load().extend([("Zorblax", "IsA", "antibiotic")])
            >>> print(own.neighbours("Zorblax")[0])
            [zorblax] is a kind of [antibiotic]
        """
        triples = [triple for source in edges for triple in read_triples(source)]
        return Knowledge(extended(self.pack, triples)) if triples else self

    def __repr__(self) -> str:
        sizes = f"{len(self.lexicon):,} terms, {len(self.graph):,} edges"
        return f"<Knowledge {self.info.name}: {sizes}>"

    def __reduce__(self) -> tuple[type, tuple[Pack]]:
        return Knowledge, (self.pack,)

    def __deepcopy__(self, memo: object) -> "Knowledge":
        return self  # it never changes, and scikit-learn's `clone` would copy it whole

    def __contains__(self, term: str) -> bool:
        return self._find(term) != MISSING

    def neighbours(self, term: str) -> list[Edge]:
        """The edges at a term, in both directions, strongest first."""
        links, _ = self.graph.links.around(np.array([self.concept(term)]))
        links = links[~self.pack.offensive[self.graph.links.neighbours[links]]]
        order = np.argsort(-self.graph.links.strengths[links], kind="stable")
        return [self.edge(link) for link in links[order].tolist()]

    def similar(self, term: str, n: int = 10) -> list[tuple[str, float]]:
        """The terms closest in meaning, with their cosines."""
        concept = self.concept(term)
        cosines = self.vectors.similarities(self.vectors.of([concept])[0])
        cosines[~self.presentable[: len(cosines)]] = cosines[concept : concept + 1] = 0
        best = largest_positive(cosines, n).tolist()
        return [(self.lexicon.terms[other], float(cosines[other])) for other in best]

    def path(self, start: str, end: str, *, without: Iterable[str] = ()) -> list[Edge]:
        """The best short path, avoiding some relations; empty if none is good."""
        return self.paths([self.concept(start)], [self.concept(end)], without)[0]

    def complete(self, prefix: str, n: int = 7) -> list[str]:
        """The commonest terms that begin in this way."""
        wanted = _spelling(prefix).encode("utf-8", "replace")
        terms = self.lexicon.terms
        concepts = np.flatnonzero(self.presentable & (np.diff(terms.offsets) > len(wanted)))
        for place, byte in enumerate(wanted):
            concepts = concepts[terms.lines[terms.offsets[concepts] + place] == byte]
        return [terms[concept] for concept in concepts[largest(self.pack.frequency[concepts], n)]]

    def close_spellings(self, word: str, n: int = 3) -> list[str]:
        """Common terms that a word may be a slip for."""
        candidates = self.complete(word[:1], 3000) + self.complete("", 3000)
        return difflib.get_close_matches(_spelling(word), sorted(set(candidates)), n, cutoff=0.75)

    # What follows speaks in concept numbers, for the methods that fill weight tables.

    @cached_property
    def presentable(self) -> Array:
        """For each concept, whether it may be shown to a user whose own text does not have it."""
        pack = self.pack
        shown: Array = (pack.lexicon.roles == COUNTS) & (pack.frequency > 0) & ~pack.offensive
        return shown

    def concept(self, term: str) -> int:
        """A term's number. One that the pack lacks is an error."""
        concept = self._find(term)
        if concept == MISSING:
            close = self.close_spellings(term)
            hint = f" Close spellings: {', '.join(close)}." if close else ""
            raise InputError(f"The pack {self.info.name!r} has no term {term!r}.{hint}")
        return concept

    def edge(self, link: int) -> Edge:
        """The edge behind a link, in the direction in which the link walks it."""
        graph, terms = self.graph, self.lexicon.terms
        edge = graph.links.edges[link]
        start = int(graph.offsets.searchsorted(edge, side="right")) - 1
        return Edge(
            start=terms[start],
            relation=RELATIONS[graph.relations[edge]].name,
            end=terms[graph.ends[edge]],
            weight=round(float(graph.weights[edge]), 3),
            backward=bool(graph.links.backward[link]),
        )

    def paths(
        self, starts: list[int], goals: list[int], without: Iterable[str] = ()
    ) -> list[list[Edge]]:
        """For each start, its best path to any goal. Concepts that the pack lacks have none."""
        without = tuple(without)
        paths = self._short_paths(starts, goals, without)
        if self.pack.own_terms is None:
            return paths
        return [
            self._path_by_own_edge([start], goals, without) or path
            for start, path in zip(starts, paths, strict=True)
        ]

    def _path_by_own_edge(
        self, trail: list[int], goals: list[int], without: tuple[str, ...]
    ) -> list[Edge]:
        """A term that the user defined owes its weight to that edge, so its path starts there."""
        own, links, term = self.pack.own_terms, self.graph.links, trail[-1]
        if own is None or term in goals or len(trail) > _LONGEST_OWN_TRAIL:
            return []
        meanings = np.setdiff1d(own[own[:, 0] == term, 1], trail)
        if not len(meanings):
            return []
        steps, _ = links.around(np.array([term]))
        allowed = relation_mask(without=without)[self.graph.relations[links.edges[steps]]]
        steps = steps[allowed & np.isin(links.neighbours[steps], meanings)]
        steps = steps[links.strengths[steps] > 0]
        nearness = self.vectors.of(links.neighbours[steps]) @ self.vectors.of(goals).T
        best = np.lexsort((-links.strengths[steps], -nearness.max(axis=1, initial=-1)))
        for step in steps[best[:_OWN_EDGES_TRIED]].tolist():
            stop = int(links.neighbours[step])
            if stop in goals:
                return [self.edge(step)]
            onward = self._path_by_own_edge([*trail, stop], goals, without)
            if onward := onward or self._short_paths([stop], goals, without)[0]:
                return [self.edge(step), *onward]
        return []

    def _short_paths(
        self, starts: list[int], goals: list[int], without: tuple[str, ...]
    ) -> list[list[Edge]]:
        graph, vectors, allowed = self.graph, self.vectors, relation_mask(without=without)
        terrain = Terrain(
            graph.links, vectors.codes, vectors.blends, self._familiarity, graph.relations, allowed
        )
        inside = [start for start in starts if 0 <= start < graph.size]
        ends = np.array([goal for goal in goals if 0 <= goal < graph.size], np.int64)
        found = dict(zip(inside, best_paths(terrain, np.array(inside), ends), strict=True))
        return [[self.edge(link) for link in found.get(start, ())] for start in starts]

    @cached_property
    def _familiarity(self) -> Array:
        passable = (self.lexicon.roles != SILENT) & ~self.pack.offensive
        frequency = np.maximum(self.pack.frequency, _FAMILIAR / 100)
        familiarity: Array = passable * np.sqrt(np.sqrt(frequency / (frequency + _FAMILIAR)))
        return familiarity

    def _find(self, term: str) -> int:
        concept = self.lexicon.find(term)
        return self.lexicon.terms.index(_spelling(term)) if concept == MISSING else concept


def _spelling(term: str) -> str:
    return unicodedata.normalize("NFC", term.lower().replace("_", " ").lstrip())


@lru_cache(maxsize=8)
def _open(folder: Path, modified: int) -> Knowledge:
    """One open pack a folder, until it is installed anew."""
    return Knowledge(read_pack(folder))
