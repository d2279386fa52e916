"""How alike topics are."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from whytopic.arrays import Array, padded, unit_rows
from whytopic.discover.findings import Findings
from whytopic.discover.tally import Tally
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.linalg import scaled


def centres(tally: Tally, knowledge: Knowledge) -> Array:
    """A unit vector for what each topic's words mean."""
    concepts = np.flatnonzero(tally.totals)
    idf = np.log((tally.texts.sum() + 1) / (tally.totals[concepts] + 1)) + 1
    salience = padded(knowledge.pack.salience, tally.counts.width, 1)[concepts]
    counts = scaled(tally.counts.matrix[:, concepts], columns=idf * salience)
    return unit_rows(counts @ knowledge.vectors.of(concepts))


def joins(findings: Findings, knowledge: Knowledge) -> list[tuple[list[int], list[int], float]]:
    """Pairs of groups of places, the most alike first, with their distance (Ward's method).

    Topics that the user named join each other last.
    """
    if len(findings.topics) < 2:
        return []
    points = centres(findings.tally, knowledge)
    distances = np.sqrt(np.maximum(2 - 2 * np.einsum("ik,jk->ij", points, points), 0))
    named = np.array([topic.named_by_user for topic in findings.topics])
    distances += 2 * np.outer(named, named)
    groups, found = [[place] for place in range(len(points))], []
    for left, right, distance, _ in linkage(squareform(distances, checks=False), "ward"):
        found.append((groups[int(left)], groups[int(right)], float(distance)))
        groups.append(sorted(groups[int(left)] + groups[int(right)]))
    return found
