"""Path search: the best path of at most three edges between two concepts.

A path's score is the product of its links' strengths and its intermediate nodes' scores. Such a
node must be similar to both ends, which keeps out wrong senses. It is penalised for a high degree
or a low frequency, which keeps out hubs like "person" and words that few know.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import kernel, no_refcount
from whytopic.knowledge.graph import Links
from whytopic.knowledge.vectors import dot, unit_vector


class PathSettings(NamedTuple):
    """The tuned constants of path search. A named tuple, so that kernels can read it."""

    hop_decay: float = 0.6  # a further hop must be clearly better to be worth reading
    hub_degree: int = 600  # a node of this degree scores half
    familiar_frequency: float = 2e-6  # of a word that most readers know
    min_node_cosine: float = 0.2  # of an intermediate node with either end
    min_end_cosine: float = 0.08  # of the two ends
    min_score: float = 0.004
    max_user_edges: int = 4  # in a row, at the start of a path
    user_edges_tried: int = 2  # at each of a user's terms


PATHS = PathSettings()


class SearchGraph(NamedTuple):
    links: Links
    codes: Array
    blends: Array
    familiarity: Array  # of each concept, up to 1; 0 where a path may not pass
    relations: Array  # of each edge
    allowed: Array  # for each relation, whether a path may use it


def best_paths(graph: SearchGraph, starts: Array, targets: Array) -> list[list[int]]:
    """For each start, the links of its best path to any target: at most three, or none."""
    paths = np.full((len(starts), 3), -1, np.int64)
    scores = np.full(len(starts), PATHS.min_score)
    for target in targets.tolist():
        _search(graph, starts.astype(np.int64), target, paths, scores)
    return [[link for link in path if link >= 0] for path in paths.tolist()]


@no_refcount
def _strength(graph: SearchGraph, link: int) -> float:
    allowed = graph.allowed[graph.relations[graph.links.edges[link]]]
    return float(np.sqrt(graph.links.strengths[link])) if allowed else 0.0


@no_refcount
def _node_score(graph: SearchGraph, node: int, vectors: Array) -> float:
    """The score of an intermediate node on a path between vectors[0] and vectors[1]."""
    if not graph.familiarity[node]:
        return 0.0
    unit_vector(graph.codes, graph.blends, node, vectors[2])
    to_start, to_target = dot(vectors[2], vectors[0]), dot(vectors[2], vectors[1])
    if min(to_start, to_target) < PATHS.min_node_cosine:
        return 0.0
    degree = graph.links.offsets[node + 1] - graph.links.offsets[node]
    score = np.sqrt(to_start * to_target) * graph.familiarity[node]
    return float(PATHS.hop_decay * score / (1 + (degree / PATHS.hub_degree) ** 2))


@no_refcount
def _link_to(graph: SearchGraph, start: int, target: int) -> tuple[int, float]:
    best, strongest = -1, 0.0
    for link in range(graph.links.offsets[start], graph.links.offsets[start + 1]):
        if graph.links.neighbours[link] == target and _strength(graph, link) > strongest:
            best, strongest = link, _strength(graph, link)
    return best, strongest


@kernel
def _search(graph: SearchGraph, starts: Array, target: int, paths: Array, scores: Array) -> None:
    offsets, neighbours = graph.links.offsets, graph.links.neighbours
    beside_target = np.zeros(len(offsets), np.bool_)
    for link in range(offsets[target], offsets[target + 1]):
        beside_target[neighbours[link]] = True
    vectors = np.empty((3, graph.codes.shape[1]), np.float32)
    unit_vector(graph.codes, graph.blends, target, vectors[1])

    for row, start in enumerate(starts):
        unit_vector(graph.codes, graph.blends, start, vectors[0])
        if start == target or dot(vectors[0], vectors[1]) < PATHS.min_end_cosine:
            continue
        direct, score = _link_to(graph, start, target)
        _keep_best(paths, scores, row, score, (direct, -1, -1))
        for first in range(offsets[start], offsets[start + 1]):
            node, partial = int(neighbours[first]), _strength(graph, first)
            if node == target or partial * PATHS.hop_decay <= scores[row]:
                continue
            partial *= _node_score(graph, node, vectors)
            if beside_target[node] and partial > scores[row]:
                last, strength = _link_to(graph, node, target)
                _keep_best(paths, scores, row, partial * strength, (first, last, -1))
            if partial * PATHS.hop_decay <= scores[row]:
                continue
            for second in range(offsets[node], offsets[node + 1]):
                other = int(neighbours[second])
                if beside_target[other] and other != start:
                    longer = partial * _strength(graph, second) * _node_score(graph, other, vectors)
                    if longer > scores[row]:
                        last, strength = _link_to(graph, other, target)
                        _keep_best(paths, scores, row, longer * strength, (first, second, last))


@no_refcount
def _keep_best(paths: Array, scores: Array, row: int, score: float, links: tuple[int, ...]) -> None:
    if score > scores[row]:
        scores[row] = score
        paths[row, 0], paths[row, 1], paths[row, 2] = links
