"""Edges that no source has: to a term's definition words, parts, lemma and nearest neighbours."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.knowledge.vectors import Vectors
from whytopic.parallel import slices
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, Lexicon
from whytopic.text.tokenizer import Tokenizer

MIN_SENSE_PRIOR = 0.05  # of a term's uses, for a sense to be linked
_MIN_PART_LENGTH = 4  # letters of each half of a closed compound
_COMMON_PARTS, _COMMON_FORMS = 10_000, 30_000
_NEIGHBOURS = 2


class CandidateEdges(NamedTuple):
    """Candidate edges of one relation, and the cosine that their ends must reach."""

    starts: Array
    ends: Array
    weights: Array
    relation: str
    min_cosine: float

    def filtered(self, vectors: Vectors) -> "CandidateEdges":
        """The edges between similar terms: not "mushroom" to "mush", nor any term to "used"."""
        kept = vectors.cosines(self.starts, self.ends) >= self.min_cosine
        columns = self.starts[kept], self.ends[kept], self.weights[kept]
        return CandidateEdges(*columns, self.relation, self.min_cosine)

    def added_to(self, graph: Graph) -> Graph:
        """The graph with those edges that join terms which it does not join yet."""
        known = graph.starts.astype(np.int64) * graph.size + graph.ends
        new = ~np.isin(self.starts.astype(np.int64) * graph.size + self.ends, known)
        relations = np.full(new.sum(), RELATION_IDS[self.relation])
        edges = self.starts[new], self.ends[new], relations, self.weights[new]
        return graph.with_edges(graph.size, *edges)


def definition_edges(lexicon: Lexicon, senses: Sparse, definitions: list[str]) -> CandidateEdges:
    """Edges to the words of definitions, less any "names: ". `senses` is concepts by those."""
    words = Tokenizer(lexicon).matrix([text.split(": ", 1)[-1] for text in definitions])
    words.data[:] = 1
    pairs = (senses.multiply(senses >= MIN_SENSE_PRIOR) @ words).tocoo()
    weights = np.minimum(pairs.data, 1) ** 0.5
    return CandidateEdges(pairs.row, pairs.col, weights, "DefinedWith", 0.2)


def compound_edges(lexicon: Lexicon, linked: Array) -> CandidateEdges:
    """Edges from "outer space" and "spaceflight" to "space"."""
    terms = list(lexicon.terms)
    parts = {terms[c] for c in np.flatnonzero((linked & (lexicon.roles == COUNTS))[:_COMMON_PARTS])}

    def decompound(term: str) -> str:
        cuts = range(_MIN_PART_LENGTH, len(term) - _MIN_PART_LENGTH + 1)
        halves = ((term[:cut], term[cut:]) for cut in cuts)
        return next((" ".join(pair) for pair in halves if parts.issuperset(pair)), term)

    tokenizer = Tokenizer(lexicon.literal(forms=True, phrases=False))
    pairs = tokenizer.matrix([decompound(term) for term in terms]).tocoo()
    return CandidateEdges(pairs.row, pairs.col, np.full(pairs.nnz, 0.7), "DerivedFrom", 0.4)


def inflection_edges(lexicon: Lexicon, language: Language) -> CandidateEdges:
    """Edges from a form that is a term of its own, like "starring", to its lemma."""
    forms = [(c, term) for c, term in enumerate(lexicon.terms) if term.isalpha()][:_COMMON_FORMS]
    starts = np.array([concept for concept, _ in forms], int)
    ends = lexicon.find_all(language.lemma(term) for _, term in forms)
    known = ends != MISSING
    return CandidateEdges(starts[known], ends[known], np.ones(known.sum()), "FormOf", 0.4)


def similarity_edges(graph: Graph, vectors: Vectors, usable: Array) -> CandidateEdges:
    """Edges from a word that no source links, like "smartphone", to its nearest common terms."""
    usable = usable[: len(vectors.codes)]
    is_linked = graph.degrees[: len(usable)] > 0
    unlinked = np.flatnonzero(usable & ~is_linked)
    common = np.flatnonzero(usable & is_linked)[:_COMMON_FORMS]
    candidates, count = vectors.of(common).T, min(_NEIGHBOURS, len(common))
    nearest = [
        np.argpartition(-vectors.of(unlinked[block]) @ candidates, count - 1, axis=1)[:, :count]
        for block in slices(len(unlinked), 500)
    ]
    starts, ends = np.repeat(unlinked, count), common[np.concatenate(nearest).ravel()]
    return CandidateEdges(starts, ends, vectors.cosines(starts, ends), "SimilarTo", 0.6)
