"""Model selection: the numbers of clusters at which a corpus has stable structure."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Sparse, softmax
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.kmeans import cluster_sums
from whytopic.discover.settings import FITTED, LEVELS
from whytopic.discover.topic import Level
from whytopic.learning.corpus import Corpus
from whytopic.learning.embedding import Embeddings
from whytopic.learning.propagation import neighbours_inside

_RESULTANT_LENGTHS = 0.2, 0.26  # the quartiles among the tasks


class MeasuredLevel(NamedTuple):
    level: Level
    cohesion: float  # the mean cosine of a document with its cluster's centre
    narrowness: float  # of the corpus

    def score(self, weights: Mapping[str, float]) -> float:
        """More clusters are always closer, so a count must gain more than its logarithm costs.

        It costs less in a corpus on one subject, whose readers want finer distinctions.
        """
        cost = weights["log count"] - weights["log count, if narrow"] * self.narrowness
        gain = np.log(self.cohesion) + weights["stability"] * self.level.stability
        return float(gain - cost * np.log(self.level.n_topics))


def find_levels(ensemble: Ensemble, embeddings: Embeddings) -> list[Level]:
    """The chosen level, and then the counts that score higher than the others near them."""
    measured: list[MeasuredLevel] = []
    for latest in measured_levels(ensemble, embeddings):
        measured = sorted([*measured, latest], key=lambda x: -x.score(FITTED["levels"]))
        far_enough = max(LEVELS.always_tried, LEVELS.reach * measured[0].level.n_topics)
        if latest.level.n_topics >= far_enough:
            break
    if not any(x.level.coherence > LEVELS.min_coherence for x in measured):
        return [Level(1, 1, 1)]
    logs = np.log([x.level.n_topics for x in measured])
    found = [measured[np.abs(logs - expected_log_count(measured, FITTED["levels"])).argmin()].level]
    for level, *_ in measured:
        ratios = [level.n_topics / other.n_topics for other in found]
        if all(max(ratio, 1 / ratio) >= LEVELS.min_ratio for ratio in ratios):
            found.append(level)
    return found


def expected_log_count(measured: list[MeasuredLevel], weights: Mapping[str, float]) -> float:
    """A mean by the scores' softmax. The best count alone would jump between distant near ties."""
    scores = np.array([[x.score(weights) / weights["temperature"] for x in measured]])
    return float(softmax(scores)[0] @ np.log([x.level.n_topics for x in measured]))


def measured_levels(ensemble: Ensemble, embeddings: Embeddings) -> Iterator[MeasuredLevel]:
    """How close each count's clusters are, and how well its runs agree (Ben-Hur et al. 2002)."""
    size, narrowness = len(ensemble), _narrowness(embeddings.corpus)
    # In a small corpus, ever smaller clusters go on looking coherent.
    most = min(size // LEVELS.min_mean_size, max(2 * size**0.5, size // LEVELS.ample_size))
    for count in LEVELS.counts:
        if count > max(most, min(size // 2, 3)):
            return
        runs = ensemble.runs(count, LEVELS.runs)
        coherence = float(np.mean([_mean_coherence(embeddings.graph, run) for run in runs]))
        stability = float(np.mean([_rand_index(*pair) for pair in combinations(runs, 2)]))
        cohesion = float(np.mean([_cohesion(ensemble.vectors, run) for run in runs]))
        level = Level(count, round(coherence, 3), round(stability, 3))
        yield MeasuredLevel(level, cohesion, narrowness)


def _narrowness(corpus: Corpus) -> float:
    """The mean resultant length of its words' vectors, from -1 if broad to 1 if narrow."""
    uses, vectors = corpus.document_frequency, corpus.word_vectors
    length = np.linalg.norm(uses @ vectors) / (uses @ np.linalg.norm(vectors, axis=1) + 1e-9)
    return float(np.interp(length, _RESULTANT_LENGTHS, [-1, 1]))


def _cohesion(vectors: Array, clusters: Array) -> float:
    return float(np.linalg.norm(cluster_sums(vectors, clusters), axis=1).sum() / len(vectors))


def _share_inside(graph: Sparse, clusters: Array, count: int) -> Array:
    """For each cluster, the share of its documents' neighbours that it has. -1 is no cluster."""
    sizes = np.bincount(clusters + 1, minlength=count + 1)
    inside = np.bincount(clusters + 1, neighbours_inside(graph, clusters), count + 1)
    return np.asarray(inside / np.maximum(sizes, 1))[1:]


def cluster_coherence(graph: Sparse, clusters: Array, count: int) -> Array:
    """The NPMI of a cluster at the two ends of an edge (Bouma 2009), which allows for its size.

    It is NaN for a cluster of one document, which has no neighbours to hold, or of them all.
    """
    sizes = np.bincount(clusters + 1, minlength=count + 1)[1:]
    shares = np.where((sizes > 1) & (sizes < len(clusters)), sizes / len(clusters), np.nan)
    inside = np.maximum(_share_inside(graph, clusters, count), shares)
    return np.asarray(np.log(inside / shares) / -np.log(inside * shares))


def _mean_coherence(graph: Sparse, clusters: Array) -> float:
    return float(
        np.nan_to_num(cluster_coherence(graph, clusters, clusters.max() + 1))[clusters].mean()
    )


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
