"""Names for topics, from the knowledge graph."""

import numpy as np

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.knowledge.lookup import Knowledge

_CANDIDATES = 300


def name_candidates(concepts: Array, merits: Array, knowledge: Knowledge) -> Array:
    """Terms that could name a topic with these words, best first."""
    inside = concepts < knowledge.graph.size
    concepts, merits = concepts[inside], merits[inside]
    links, sources = knowledge.graph.links.around(concepts)
    reached, places = np.unique(knowledge.graph.links.neighbours[links], return_inverse=True)
    support = np.bincount(places, merits[sources], len(reached)) * knowledge.presentable[reached]
    best = largest_positive(support, _CANDIDATES)
    centre = unit_rows(np.einsum("i,ij->j", merits, knowledge.vectors.of(concepts)))
    fit = np.einsum("ij,j->i", knowledge.vectors.of(reached[best]), centre)
    return reached[best][largest_positive(fit**3 * support[best] ** 0.3)]
