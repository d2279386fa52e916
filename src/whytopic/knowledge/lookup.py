"""`Knowledge`: the public interface to a pack, for terms, neighbours, similarity and paths."""

import difflib
import os
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from whytopic.arrays import Array, largest, largest_positive
from whytopic.errors import InputError
from whytopic.knowledge.abbreviations import with_abbreviations
from whytopic.knowledge.extension import extended
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import MANIFEST, Pack, read_pack
from whytopic.knowledge.paths import PATHS, SearchGraph, best_paths
from whytopic.knowledge.quoting import first_coherent
from whytopic.knowledge.relations import RELATIONS, relation_mask
from whytopic.knowledge.triples import Edges, read_triples
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, SILENT
from whytopic.text.tokenizer import Tokenizer

KnowledgeLike: TypeAlias = "Knowledge | str | os.PathLike[str] | None"


class Knowledge:
    """A knowledge pack: a lexicon, a knowledge graph over its terms, and their embeddings.

    Open one with `Knowledge.load`. It is immutable, and `term in knowledge` tests for a term.

    Attributes:
        info: The pack's `name`, `language`, `checksum` and `credits`.

    Examples:
        >>> knowledge = Knowledge.load()
        >>> "poodles" in knowledge
        True
        >>> print(knowledge.path("poodle", "dog")[0])
        [poodle] is a kind of [dog]
    """

    def __init__(self, pack: Pack) -> None:
        if not pack.lexicon.cleans_exports:  # new models do, whichever release wrote the pack
            pack = replace(pack, lexicon=replace(pack.lexicon, cleans_exports=True))
        self.pack = pack
        self.info = pack.info
        self.lexicon, self.graph, self.vectors = pack.lexicon, pack.graph, pack.vectors

    @staticmethod
    def load(pack: KnowledgeLike = None) -> "Knowledge":
        """Open a pack. Its arrays are memory-mapped, and shared by all who open it.

        Args:
            pack: An installed pack's name, a pack's folder, or an open pack. By default, the
                built-in English one.

        Returns:
            The open pack.

        Raises:
            InputError: There is no such pack, it is damaged, or it needs a newer whytopic.

        Examples:
            >>> Knowledge.load().info.name
            'english'
        """
        if isinstance(pack, Knowledge):
            return pack
        folder = locate(BUILT_IN if pack is None else pack).resolve()
        return _open(folder, (folder / MANIFEST).stat().st_mtime_ns)

    def extend(self, *edges: Edges) -> "Knowledge":
        """Add your own terms and edges. A new term gets its vector from those it is linked to.

        Args:
            *edges: Paths of tables, or lists, whose rows are `term, relation, term`.

        Returns:
            A new pack in memory, with a checksum of its own. This one is unchanged.

        Raises:
            InputError: A row is no triple, a relation is unknown, or a term is a stop word.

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
        """List the edges at a term, in both directions.

        Args:
            term: A word or a phrase, in any case or inflection.

        Returns:
            The edges, strongest first, each with the term as its `origin`.

        Raises:
            InputError: The pack lacks the term.

        Examples:
            >>> "dog" in [edge.destination for edge in Knowledge.load().neighbours("poodle")]
            True
        """
        links, _ = self.graph.links.around(np.array([self.concept(term)]))
        links = links[~self.pack.offensive[self.graph.links.neighbours[links]]]
        order = np.argsort(-self.graph.links.strengths[links], kind="stable")
        return [self.edge(link) for link in links[order].tolist()]

    def similar(self, term: str, n: int = 10) -> list[tuple[str, float]]:
        """Find a term's nearest neighbours by the cosine similarity of their embeddings.

        Args:
            term: A word or a phrase, in any case or inflection.
            n: The most terms to return.

        Returns:
            Pairs of a term and its cosine, highest first, without stop words or offensive terms.

        Raises:
            InputError: The pack lacks the term.

        Examples:
            >>> [term for term, cosine in Knowledge.load().similar("orbit", 2)]
            ['celestial orbit', 'orbiter']
        """
        concept = self.concept(term)
        cosines = self.vectors.similarities(self.vectors.of([concept])[0])
        cosines[~self.presentable[: len(cosines)]] = cosines[concept : concept + 1] = 0
        best = largest_positive(cosines, n).tolist()
        return [(self.lexicon.terms[other], float(cosines[other])) for other in best]

    def path(self, start: str, end: str, *, without: Iterable[str] = ()) -> list[Edge]:
        """Find the best short path through the graph from a term up to a subject.

        It leads to kinds, wholes and domains, and never down to a sibling on the way.

        Args:
            start: The term that the path leaves.
            end: The term that it reaches.
            without: Names of relations that it may not use.

        Returns:
            The edges in order, or an empty list if no path is good enough. There are at most
            three, after any edges of your own.

        Raises:
            InputError: The pack lacks a term, or a relation is unknown.

        Examples:
            >>> print(*Knowledge.load().path("poodle", "dog"))
            [poodle] is a kind of [dog]
        """
        return self.paths([self.concept(start)], [self.concept(end)], without)[0]

    def complete(self, prefix: str, n: int = 7) -> list[str]:
        """Autocomplete a prefix.

        Args:
            prefix: The first letters of a term, in any case.
            n: The most terms to return.

        Returns:
            The terms that begin with the prefix, most frequent first.

        Examples:
            >>> Knowledge.load().complete("astro", 2)
            ['astronaut', 'astronomy']
        """
        wanted = _spelling(prefix).encode("utf-8", "replace")
        terms = self.lexicon.terms
        concepts = np.flatnonzero(self.presentable & (np.diff(terms.offsets) > len(wanted)))
        for offset, byte in enumerate(wanted):
            concepts = concepts[terms.lines[terms.offsets[concepts] + offset] == byte]
        return [terms[concept] for concept in concepts[largest(self.pack.frequency[concepts], n)]]

    def close_spellings(self, word: str, n: int = 3) -> list[str]:
        """Suggest corrections for a misspelt word, from among the frequent terms.

        Args:
            word: The word as it was written.
            n: The most terms to return.

        Returns:
            The terms with a similar spelling, closest first.

        Examples:
            >>> Knowledge.load().close_spellings("goverment", 1)
            ['government']
        """
        candidates = self.complete(word[:1], 3000) + self.complete("", 3000)
        return difflib.get_close_matches(_spelling(word), sorted(set(candidates)), n, cutoff=0.75)

    # What follows takes concept ids, for the methods that fill weight tables.

    @cached_property
    def presentable(self) -> Array:
        """For each concept, whether it may be shown to a user whose own text does not have it."""
        pack = self.pack
        shown: Array = (pack.lexicon.roles == COUNTS) & (pack.frequency > 0) & ~pack.offensive
        return shown

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The pack's lexicon, which reads unknown words by their pieces if the pack has any."""
        tokenizer, pieces = Tokenizer(self.lexicon), self.pack.pieces
        return tokenizer.with_pieces(pieces.spellings) if pieces else tokenizer

    def concept(self, term: str) -> int:
        """A term's concept id. Raises `InputError` if the pack lacks the term."""
        concept = self._find(term)
        if concept == MISSING:
            close = self.close_spellings(term)
            hint = f" Close spellings: {', '.join(close)}." if close else ""
            raise InputError(f"The pack {self.info.name!r} has no term {term!r}.{hint}")
        return concept

    def edge(self, link: int, quote: str | None = None) -> Edge:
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
            quote=quote,
        )

    def paths(
        self, starts: list[int], targets: list[int], without: Iterable[str] = ()
    ) -> list[list[Edge]]:
        """For each start, its best path to any target. Concepts that the pack lacks have none."""
        without = tuple(without)
        if not (foreign := self.lexicon.foreign):
            return self._paths_in_one_language(starts, targets, without)
        # Only English terms are linked, so a foreign word at either end adds its translation.
        meant, goals = (foreign.translated(np.array(c, int)).tolist() for c in (starts, targets))
        goal_of = {self.lexicon.terms[g]: (g, t) for g, t in zip(goals, targets, strict=True)}
        middles = self._paths_in_one_language(meant, goals, without)
        paths: list[list[Edge]] = [[] for _ in starts]
        for path, start, english, middle in zip(paths, starts, meant, middles, strict=True):
            if start not in targets and (middle or english in goals):
                middle = [] if english in goals else middle
                reached = middle[-1].destination if middle else self.lexicon.terms[english]
                path += self._step(start, english) + middle + self._step(*goal_of[reached])
        return [[] if any(edge.relation in without for edge in path) else path for path in paths]

    def meaning(self, concept: int) -> str | None:
        """The English term that a foreign concept means, if its translation is a sure one."""
        foreign = self.lexicon.foreign
        english = int(foreign.translated(np.array([concept]))[0]) if foreign else concept
        sure = (
            edge.end for edge in self._step(concept, english) if edge.relation == "TranslatesAs"
        )
        return next(sure, None)

    def _step(self, start: int, end: int) -> list[Edge]:
        """An edge from a concept to a neighbour; none to itself."""
        links, _ = self.graph.links.around(np.array([start] if start != end else [], int))
        return [self.edge(link) for link in links[self.graph.links.neighbours[links] == end][:1]]

    def _paths_in_one_language(
        self, starts: list[int], targets: list[int], without: tuple[str, ...]
    ) -> list[list[Edge]]:
        paths = self._short_paths(starts, targets, without)
        if self.pack.user_definitions is None:
            return paths
        return [
            self._path_via_user_edge([start], targets, without) or path
            for start, path in zip(starts, paths, strict=True)
        ]

    def _path_via_user_edge(
        self, visited: list[int], targets: list[int], without: tuple[str, ...]
    ) -> list[Edge]:
        """A path that starts with a user's edge, since a user's term owes its weight to that."""
        definitions, links, term = self.pack.user_definitions, self.graph.links, visited[-1]
        if definitions is None or term in targets or len(visited) > PATHS.max_user_edges:
            return []
        definers = np.setdiff1d(definitions[definitions[:, 0] == term, 1], visited)
        if not len(definers):
            return []
        steps, _ = links.around(np.array([term]))
        allowed = relation_mask(without=without)[self.graph.relations[links.edges[steps]]]
        steps = steps[allowed & np.isin(links.neighbours[steps], definers)]
        steps = steps[links.strengths[steps] > 0]
        cosines = self.vectors.of(links.neighbours[steps]) @ self.vectors.of(targets).T
        best = np.lexsort((-links.strengths[steps], -cosines.max(axis=1, initial=-1)))
        for step in steps[best[: PATHS.user_edges_tried]].tolist():
            node = int(links.neighbours[step])
            if node in targets:
                return [self.edge(step)]
            onward = self._path_via_user_edge([*visited, node], targets, without)
            if onward := onward or self._short_paths([node], targets, without)[0]:
                return [self.edge(step), *onward]
        return []

    def _short_paths(
        self, starts: list[int], targets: list[int], without: tuple[str, ...]
    ) -> list[list[Edge]]:
        graph, allowed = self.graph, relation_mask(without=without)
        vectors = self.vectors.codes, self.vectors.blends
        search = SearchGraph(graph.links, *vectors, self._familiarity, graph.relations, allowed)
        inside = [start for start in starts if 0 <= start < graph.size]
        ends = np.array([target for target in targets if 0 <= target < graph.size], np.int64)
        cosines = np.einsum("ik,jk->ij", self.vectors.of(inside), self.vectors.of(ends))
        options = best_paths(search, np.array(inside, np.int64), ends, cosines)
        found = dict(zip(inside, first_coherent(self.pack, inside, options), strict=True))
        return [[self.edge(*step) for step in found.get(start, ())] for start in starts]

    @cached_property
    def _familiarity(self) -> Array:
        passable = (self.lexicon.roles != SILENT) & ~self.pack.offensive
        familiar = PATHS.familiar_frequency
        frequency = np.maximum(self.pack.frequency, familiar / 100)
        familiarity: Array = passable * np.sqrt(np.sqrt(frequency / (frequency + familiar)))
        return familiarity

    def _find(self, term: str) -> int:
        concept = self.lexicon.find(term)
        if concept == MISSING:
            concept = self.lexicon.terms.index(_spelling(term))
        if concept == MISSING and self.lexicon.articles:
            words = (word for word in _spelling(term).split() if word not in self.lexicon.articles)
            concept = self.lexicon.terms.index(" ".join(words))
        return concept


def _spelling(term: str) -> str:
    return unicodedata.normalize("NFC", term.lower().replace("_", " ").lstrip())


@lru_cache(maxsize=8)
def _open(folder: Path, modified: int) -> Knowledge:
    """Open a pack, cached by its folder and its manifest's modification time."""
    return Knowledge(with_abbreviations(read_pack(folder)))
