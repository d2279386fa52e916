"""Path search: the best paths of at most three edges from a word up to a subject.

A path leads to kinds, wholes and domains, and never down to a sibling. Its score is the product of
its links' strengths and its intermediate nodes' scores. Such a node must be similar to both ends,
and about as near to the target as the node before it, which keeps out wrong senses. It is
penalised for a high degree or a low frequency, which keeps out hubs like "person" and words that
few know. A word may also lead to a member of the subject that it helps to define, as "orbit" does
to "space station", if that is very close to both.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import interpreted_if_small, kernel, no_refcount
from whytopic.knowledge.graph import Links
from whytopic.knowledge.relations import RELATION_IDS, RELATIONS
from whytopic.knowledge.vectors import dot, unit_vector


class PathSettings(NamedTuple):
    """The tuned constants of path search. A named tuple, so that kernels can read it."""

    hop_decay: float = 0.6  # a further hop must be clearly better to be worth reading
    hub_degree: int = 600  # a node of this degree scores half
    familiar_frequency: float = 2e-6  # of a word that most readers know
    min_node_cosine: float = 0.35  # of an intermediate node with either end
    min_member_cosine: float = 0.55  # the same, for one that the start helps to define
    max_retreat: float = 0.1  # of a node's cosine with the target, from the node before
    min_end_cosine: float = 0.2  # of the two ends
    target_margin: float = 0.12  # a target further than this behind the nearest gets no path
    min_strength: float = 0.15  # a weaker link joins rare senses
    min_score: float = 0.015
    alternatives: int = 3  # kept for each start, in case the best mixes senses
    min_definition_cosine: float = 0.2  # of its other words with the path's far end
    min_defining_cosine: float = 0.45  # of a word with the term whose definition it leads to
    sense_margin: float = 0.1  # by which another sense may suit the path better
    sense_prior: float = 0.25  # what a sense's share of the uses adds to that cosine
    max_user_edges: int = 4  # in a row, at the start of a path
    user_edges_tried: int = 2  # at each of a user's terms


PATHS = PathSettings()
_STEPS_A_START = 1000  # about the work of one search, in that of reading a word

# What a link's strength is multiplied by, for each relation, place in a path, and direction.
_ALONE, _FIRST, _LATER = range(3)
_GAINS = np.ones((len(RELATIONS), 3, 2))
_GAINS[[relation.broadens for relation in RELATIONS], :, 1] = 0.5, 0, 0
_GAINS[RELATION_IDS["DefinedWith"]] = (0.6, 0.3), (0.6, 0.25), (0.6, 0)
_DEFINED_WITH = RELATION_IDS["DefinedWith"]
_GAINS[RELATION_IDS["SimilarTo"], _LATER] = 0
_GAINS[RELATION_IDS["RelatedTo"], _FIRST] *= 0.6  # it leads sideways


class SearchGraph(NamedTuple):
    links: Links
    codes: Array
    blends: Array
    familiarity: Array  # of each concept, up to 1; 0 where a path may not pass
    relations: Array  # of each edge
    allowed: Array  # for each relation, whether a path may use it


def best_paths(
    graph: SearchGraph, starts: Array, targets: Array, cosines: Array
) -> list[list[list[int]]]:
    """For each start, the links of its best paths. `cosines` is starts by targets."""
    paths = np.full((len(starts), PATHS.alternatives, 3), -1, np.int64)
    scores = np.full(paths.shape[:2], PATHS.min_score)
    nearest = cosines.max(axis=1, initial=0, keepdims=True)
    is_near = cosines >= np.maximum(nearest - PATHS.target_margin, PATHS.min_end_cosine)
    for column in np.flatnonzero(is_near.any(axis=0)).tolist():
        rows = np.flatnonzero(is_near[:, column])
        _search(graph, starts, rows, int(targets[column]), paths, scores)
    return [
        [[link for link in path if link >= 0] for path in found if path[0] >= 0]
        for found in paths.tolist()
    ]


@no_refcount
def _strength(graph: SearchGraph, link: int, place: int) -> float:
    relation = graph.relations[graph.links.edges[link]]
    gain = _GAINS[relation, place, int(graph.links.backward[link])] * graph.allowed[relation]
    strength = float(gain * graph.links.strengths[link])
    return strength if strength >= PATHS.min_strength else 0.0


@no_refcount
def _node_score(
    graph: SearchGraph, node: int, vectors: Array, reached: float
) -> tuple[float, float]:
    """The score of a node between vectors[0] and vectors[1], and its cosine with the latter.

    `reached` is that cosine for the node before it.
    """
    if not graph.familiarity[node]:
        return 0.0, 0.0
    unit_vector(graph.codes, graph.blends, node, vectors[2])
    to_start, to_target = dot(vectors[2], vectors[0]), dot(vectors[2], vectors[1])
    if min(to_start, to_target) < PATHS.min_node_cosine or to_target < reached - PATHS.max_retreat:
        return 0.0, 0.0
    degree = graph.links.offsets[node + 1] - graph.links.offsets[node]
    score = np.sqrt(to_start * to_target) * graph.familiarity[node]
    return float(PATHS.hop_decay * score / (1 + (degree / PATHS.hub_degree) ** 2)), float(to_target)


@no_refcount
def _link_to(graph: SearchGraph, start: int, target: int, place: int) -> tuple[int, float]:
    best, strongest = -1, 0.0
    for link in range(graph.links.offsets[start], graph.links.offsets[start + 1]):
        if graph.links.neighbours[link] == target and _strength(graph, link, place) > strongest:
            best, strongest = link, _strength(graph, link, place)
    return best, strongest


@interpreted_if_small(lambda graph, starts, rows, *rest: _STEPS_A_START * len(rows))
@kernel
def _search(
    graph: SearchGraph, starts: Array, rows: Array, target: int, paths: Array, scores: Array
) -> None:
    offsets, neighbours = graph.links.offsets, graph.links.neighbours
    beside_target = np.zeros(len(offsets), np.bool_)
    for link in range(offsets[target], offsets[target + 1]):
        beside_target[neighbours[link]] = True
    vectors = np.empty((3, graph.codes.shape[1]), np.float32)
    unit_vector(graph.codes, graph.blends, target, vectors[1])

    for row in rows:
        start, found, best = starts[row], paths[row], scores[row]
        if start == target:
            continue
        unit_vector(graph.codes, graph.blends, start, vectors[0])
        cosine = float(dot(vectors[0], vectors[1]))
        direct, score = _link_to(graph, start, target, _ALONE)
        _keep_best(found, best, score, (direct, -1, -1))
        for first in range(offsets[start], offsets[start + 1]):
            node, partial = int(neighbours[first]), _strength(graph, first, _FIRST)
            if node == target or partial * PATHS.hop_decay <= best[-1]:
                continue
            score, reached = _node_score(graph, node, vectors, cosine)
            relation = graph.relations[graph.links.edges[first]]
            is_member = relation == _DEFINED_WITH and graph.links.backward[first]
            if is_member and score:
                is_nearer = reached > max(cosine, PATHS.min_member_cosine)
                score *= is_nearer and dot(vectors[2], vectors[0]) > PATHS.min_member_cosine
            partial *= score
            if beside_target[node] and partial > best[-1]:
                last, strength = _link_to(graph, node, target, _LATER)
                _keep_best(found, best, partial * strength, (first, last, -1))
            if is_member or partial * PATHS.hop_decay <= best[-1]:
                continue
            for second in range(offsets[node], offsets[node + 1]):
                other = int(neighbours[second])
                if beside_target[other] and other != start:
                    longer = partial * _strength(graph, second, _LATER)
                    if longer > best[-1]:
                        longer *= _node_score(graph, other, vectors, reached)[0]
                        last, strength = _link_to(graph, other, target, _LATER)
                        _keep_best(found, best, longer * strength, (first, second, last))


@no_refcount
def _keep_best(paths: Array, scores: Array, score: float, links: tuple[int, ...]) -> None:
    """Insert a path among a start's best, which are sorted."""
    rank = len(scores) - 1
    if score <= scores[rank]:
        return
    while rank and score > scores[rank - 1]:
        scores[rank] = scores[rank - 1]
        for step in range(3):
            paths[rank, step] = paths[rank - 1, step]
        rank -= 1
    scores[rank] = score
    paths[rank, 0], paths[rank, 1], paths[rank, 2] = links
