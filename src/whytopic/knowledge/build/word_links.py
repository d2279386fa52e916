"""Edges that the builder adds: to the words of a term's definition, its parts, and its like."""

from dataclasses import dataclass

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

_LEAST_SHARE = 0.05  # of a term's uses, for a sense to be linked
_SHORTEST_PART = 4  # letters of each half of a closed compound
_COMMON_PARTS, _COMMON_FORMS = 10_000, 30_000
_LIKE_TERMS = 2


@dataclass(frozen=True)
class WordLinks:
    """Proposed edges. One whose ends have a cosine below `least_alike` is a coincidence."""

    starts: Array
    ends: Array
    weights: Array
    relation: str
    least_alike: float

    def confirmed(self, vectors: Vectors) -> "WordLinks":
        """Without the scaffolding of definitions ("used"), and without "mush" in "mushroom"."""
        kept = vectors.cosines(self.starts, self.ends) >= self.least_alike
        columns = self.starts[kept], self.ends[kept], self.weights[kept]
        return WordLinks(*columns, self.relation, self.least_alike)

    def added_to(self, graph: Graph) -> Graph:
        """The graph with those edges that join terms which it does not join yet."""
        starts = graph.starts
        known = starts.astype(np.int64) * graph.size + graph.ends
        new = ~np.isin(self.starts.astype(np.int64) * graph.size + self.ends, known)
        return Graph.of(
            graph.size,
            np.concatenate([starts, self.starts[new]]),
            np.concatenate([graph.ends, self.ends[new]]),
            np.concatenate([graph.relations, np.full(new.sum(), RELATION_IDS[self.relation])]),
            np.concatenate([graph.weights, self.weights[new]]),
        )


def definition_links(lexicon: Lexicon, senses: Sparse, definitions: list[str]) -> WordLinks:
    """`senses` is concepts by definitions. A definition may begin with "its names: "."""
    words = Tokenizer(lexicon).matrix([text.split(": ", 1)[-1] for text in definitions])
    words.data[:] = 1
    pairs = (senses.multiply(senses >= _LEAST_SHARE) @ words).tocoo()
    return WordLinks(pairs.row, pairs.col, np.minimum(pairs.data, 1) ** 0.5, "DefinedWith", 0.2)


def compound_links(lexicon: Lexicon, linked: Array) -> WordLinks:
    """From "outer space" and "spaceflight" to "space"."""
    terms = list(lexicon.terms)
    parts = {terms[c] for c in np.flatnonzero((linked & (lexicon.roles == COUNTS))[:_COMMON_PARTS])}

    def opened(term: str) -> str:
        cuts = range(_SHORTEST_PART, len(term) - _SHORTEST_PART + 1)
        halves = ((term[:cut], term[cut:]) for cut in cuts)
        return next((" ".join(pair) for pair in halves if parts.issuperset(pair)), term)

    tokenizer = Tokenizer(lexicon.literal(forms=True, phrases=False))
    pairs = tokenizer.matrix([opened(term) for term in terms]).tocoo()
    return WordLinks(pairs.row, pairs.col, np.full(pairs.nnz, 0.7), "DerivedFrom", 0.4)


def inflection_links(lexicon: Lexicon, language: Language) -> WordLinks:
    """From a form that is a term of its own, like "starring", to its lemma."""
    forms = [(c, term) for c, term in enumerate(lexicon.terms) if term.isalpha()][:_COMMON_FORMS]
    starts = np.array([concept for concept, _ in forms], int)
    ends = lexicon.find_all(language.lemma(term) for _, term in forms)
    known = ends != MISSING
    return WordLinks(starts[known], ends[known], np.ones(known.sum()), "FormOf", 0.4)


def likeness_links(graph: Graph, vectors: Vectors, usable: Array) -> WordLinks:
    """From a word that no source links, like "smartphone", to the common terms most like it."""
    usable = usable[: len(vectors.codes)]
    is_linked = graph.degrees[: len(usable)] > 0
    loose = np.flatnonzero(usable & ~is_linked)
    common = np.flatnonzero(usable & is_linked)[:_COMMON_FORMS]
    candidates, count = vectors.of(common).T, min(_LIKE_TERMS, len(common))
    nearest = [
        np.argpartition(-vectors.of(loose[block]) @ candidates, count - 1, axis=1)[:, :count]
        for block in slices(len(loose), 500)
    ]
    starts, ends = np.repeat(loose, count), common[np.concatenate(nearest).ravel()]
    return WordLinks(starts, ends, vectors.cosines(starts, ends), "SimilarTo", 0.6)
