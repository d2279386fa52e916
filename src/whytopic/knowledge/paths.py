"""Short paths that a reader would accept, from a term to a subject.

A path's quality is the product of its links' strengths and of how well each stop on the way fits.
A stop must be close in meaning to both ends, which keeps out wrong senses, and it loses for
having many edges or being rare, which keeps out hubs like "person" and words that few know.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import kernel, no_refcount
from whytopic.knowledge.graph import Links
from whytopic.knowledge.vectors import dot, unit_vector

_HOP = 0.6  # a further hop must be clearly better to be worth reading
_HUB_DEGREE = 600
_LEAST_FIT = 0.2  # the cosine of a stop with either end
_LEAST_ALIKE = 0.08  # the cosine of the two ends
_LEAST_QUALITY = 0.004


class Terrain(NamedTuple):
    links: Links
    codes: Array
    blends: Array
    familiarity: Array  # of each concept, up to 1; 0 where a path may not stop
    relations: Array  # of each edge
    allowed: Array  # for each relation, whether a path may use it


def best_paths(terrain: Terrain, starts: Array, goals: Array) -> list[list[int]]:
    """For each start, the links of its best path to any goal: at most three, or none."""
    found = np.full((len(starts), 3), -1, np.int64)
    qualities = np.full(len(starts), _LEAST_QUALITY)
    for goal in goals.tolist():
        _improve(terrain, starts.astype(np.int64), goal, found, qualities)
    return [[link for link in path if link >= 0] for path in found.tolist()]


@no_refcount
def _strength(terrain: Terrain, link: int) -> float:
    allowed = terrain.allowed[terrain.relations[terrain.links.edges[link]]]
    return float(np.sqrt(terrain.links.strengths[link])) if allowed else 0.0


@no_refcount
def _fit(terrain: Terrain, stop: int, vectors: Array) -> float:
    """How well a stop suits a path between vectors[0] and vectors[1]."""
    if not terrain.familiarity[stop]:
        return 0.0
    unit_vector(terrain.codes, terrain.blends, stop, vectors[2])
    to_start, to_goal = dot(vectors[2], vectors[0]), dot(vectors[2], vectors[1])
    if min(to_start, to_goal) < _LEAST_FIT:
        return 0.0
    degree = terrain.links.offsets[stop + 1] - terrain.links.offsets[stop]
    fit = np.sqrt(to_start * to_goal) * terrain.familiarity[stop]
    return float(_HOP * fit / (1 + (degree / _HUB_DEGREE) ** 2))


@no_refcount
def _link_to(terrain: Terrain, start: int, goal: int) -> tuple[int, float]:
    best, strongest = -1, 0.0
    for link in range(terrain.links.offsets[start], terrain.links.offsets[start + 1]):
        if terrain.links.neighbours[link] == goal and _strength(terrain, link) > strongest:
            best, strongest = link, _strength(terrain, link)
    return best, strongest


@kernel
def _improve(terrain: Terrain, starts: Array, goal: int, found: Array, qualities: Array) -> None:
    offsets, neighbours = terrain.links.offsets, terrain.links.neighbours
    beside_goal = np.zeros(len(offsets), np.bool_)
    for link in range(offsets[goal], offsets[goal + 1]):
        beside_goal[neighbours[link]] = True
    vectors = np.empty((3, terrain.codes.shape[1]), np.float32)
    unit_vector(terrain.codes, terrain.blends, goal, vectors[1])

    for row, start in enumerate(starts):
        unit_vector(terrain.codes, terrain.blends, start, vectors[0])
        if start == goal or dot(vectors[0], vectors[1]) < _LEAST_ALIKE:
            continue
        direct, quality = _link_to(terrain, start, goal)
        _offer(found, qualities, row, quality, direct, -1, -1)
        for first in range(offsets[start], offsets[start + 1]):
            stop, reach = int(neighbours[first]), _strength(terrain, first)
            if stop == goal or reach * _HOP <= qualities[row]:
                continue
            reach *= _fit(terrain, stop, vectors)
            if beside_goal[stop] and reach > qualities[row]:
                last, strength = _link_to(terrain, stop, goal)
                _offer(found, qualities, row, reach * strength, first, last, -1)
            if reach * _HOP <= qualities[row]:
                continue
            for second in range(offsets[stop], offsets[stop + 1]):
                onward = int(neighbours[second])
                if beside_goal[onward] and onward != start:
                    further = reach * _strength(terrain, second) * _fit(terrain, onward, vectors)
                    if further > qualities[row]:
                        last, strength = _link_to(terrain, onward, goal)
                        _offer(found, qualities, row, further * strength, first, second, last)


@no_refcount
def _offer(
    found: Array, qualities: Array, row: int, quality: float, first: int, second: int, third: int
) -> None:
    if quality > qualities[row]:
        qualities[row] = quality
        found[row, 0], found[row, 1], found[row, 2] = first, second, third
