"""Model selection: the numbers of clusters at which a corpus has stable structure."""

from dataclasses import astuple
from itertools import combinations

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.discover.clustering.kmeans import ConsensusKMeans
from whytopic.discover.settings import LEVELS
from whytopic.discover.topic import Level
from whytopic.learning.propagation import assortativity, neighbours_inside


def find_levels(k_means: ConsensusKMeans) -> list[Level]:
    """Counts that score higher than the others near them, best first.

    A count scores by how well its clusters hold their documents' neighbours, by how well runs from
    different starts agree (Ben-Hur et al. 2002), and by how much detail it gives.
    """
    size, graph = len(k_means.embeddings), k_means.embeddings.graph
    levels: list[Level] = []
    for count in LEVELS.counts:
        if count > max(size // LEVELS.min_mean_size, min(size // 2, 3)):
            break
        runs = k_means.runs(count, LEVELS.runs)
        coherence = float(np.mean([assortativity(graph, run) for run in runs]))
        stability = float(np.mean([_rand_index(*pair) for pair in combinations(runs, 2)]))
        levels.append(Level(count, round(coherence, 3), round(stability, 3)))
        scores = _scores(levels, size)
        if count >= LEVELS.always_tried and scores[-2:].max() < scores.max() - LEVELS.patience:
            break
    if not any(level.coherence > LEVELS.min_coherence for level in levels):
        return [Level(1, 1, 1)]
    found: list[Level] = []
    for index in np.argsort(scores)[::-1]:
        ratios = [levels[index].n_topics / other.n_topics for other in found]
        if all(max(ratio, 1 / ratio) >= LEVELS.min_ratio for ratio in ratios):
            found.append(levels[index])
    return found


def _scores(levels: list[Level], size: int) -> Array:
    """Each count's score, smoothed over adjacent counts. More topics gain if they stay coherent."""
    counts, coherence, stability = np.array(list(map(astuple, levels))).T
    coherence, stability = (
        np.convolve(np.pad(figures, 1, "edge"), [0.25, 0.5, 0.25], "valid")
        for figures in (coherence, stability)
    )
    detail = LEVELS.detail * np.log(np.log(counts + 1))
    detail += LEVELS.coherent_detail * (coherence - LEVELS.usual_coherence) * np.log(counts)
    return np.asarray(
        coherence + LEVELS.stability * stability + detail - LEVELS.topic_cost * counts / size
    )


def best_count(k_means: ConsensusKMeans) -> int:
    return find_levels(k_means)[0].n_topics


def cluster_coherence(graph: Sparse, clusters: Array, count: int) -> Array:
    """For each cluster, the share of its documents' neighbours that it has. -1 is no cluster."""
    sizes = np.bincount(clusters + 1, minlength=count + 1)
    inside = np.bincount(clusters + 1, neighbours_inside(graph, clusters), count + 1)
    return np.asarray(inside / np.maximum(sizes, 1))[1:]


def cluster_stability(clusters: Array, count: int, runs: list[Array]) -> Array:
    """Each cluster's mean Jaccard index with its best match in each run (Hennig 2007)."""
    matches = []
    for run in runs:
        both = _contingency(clusters + 1, run, count + 1)
        either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
        matches.append((both / np.maximum(either, 1)).max(axis=1)[1:])
    return np.asarray(np.mean(matches, axis=0))


def _rand_index(first: Array, second: Array) -> float:
    """The adjusted Rand index (Hubert and Arabie 1985)."""
    both = _contingency(first, second, first.max() + 1)
    joint, rows, columns, total = (
        float((counts * (counts - 1.0)).sum())
        for counts in (both, both.sum(1), both.sum(0), both.sum())
    )
    by_chance = rows * columns / total
    return (joint - by_chance) / ((rows + columns) / 2 - by_chance + 1e-9)


def _contingency(first: Array, second: Array, height: int) -> Array:
    width = second.max() + 1
    return np.bincount(first * width + second, minlength=height * width).reshape(height, width)
