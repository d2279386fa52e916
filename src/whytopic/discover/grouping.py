"""First groups of texts: K-Means on points that were drawn towards their neighbours."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from whytopic.arrays import Array, unit_rows
from whytopic.learning.linalg import principal_components, product
from whytopic.learning.propagation import smooth
from whytopic.learning.sample import Sample
from whytopic.text.corpus import sample_rows

_DIMENSIONS = 64
_SPARE_DIMENSIONS = 4  # beyond one for each group
_PULL, _PULL_STEPS = 0.7, 8
_FEW_TEXTS = 100  # with this many, neighbours are trusted half as much
_WHITENING = 0.1
_TEXTS_FOR_CENTRES = 4000
_RUNS = 10
_COUNTS_TRIED = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40)
_COST_OF_A_TOPIC = 0.003  # in modularity; among few texts, it also costs about one text
_LEAST_MODULARITY = 0.1
_LEAST_MEAN_SIZE = 4


@dataclass(frozen=True, eq=False)
class Grouping:
    sample: Sample

    @cached_property
    def smoothed(self) -> Array:
        """The texts' points, along axes of falling importance that are partly evened out."""
        sample = self.sample
        points = product(sample.points, principal_components(sample.points, _DIMENSIONS)[0])
        pull = _PULL * len(sample) / (len(sample) + _FEW_TEXTS)
        points = smooth(sample.graph, points, pull, _PULL_STEPS)
        axes, squares = principal_components(points, _DIMENSIONS)
        return product(points, axes / (squares + 1e-3) ** _WHITENING)

    def points(self, count: int) -> Array:
        """Unit vectors with just enough dimensions to part this many groups."""
        return unit_rows(self.smoothed[:, : count + _SPARE_DIMENSIONS])

    def groups(self, count: int) -> Array:
        """At most `count` groups, on which many runs of K-Means agree."""
        points, random = self.points(count), np.random.default_rng(self.sample.seed)
        runs = [self._k_means(points, count, seed) for seed in random.integers(2**31, size=_RUNS)]
        verdicts = np.hstack([unit_rows(_means(points, run))[run] for run in runs])
        return self._k_means(verdicts, count, self.sample.seed, starts=4)

    def natural_count(self) -> int:
        """The number of groups that best keeps neighbours together, by Newman's modularity."""
        links, size = self.sample.graph.tocoo(), len(self.sample)
        merits = {1: _LEAST_MODULARITY}
        for count in _COUNTS_TRIED:
            if count > max(size // _LEAST_MEAN_SIZE, min(size // 2, 3)):
                break
            groups = self._k_means(self.points(count), count, self.sample.seed, starts=2)
            inside = links.data[groups[links.row] == groups[links.col]].sum() / size
            by_chance = ((np.bincount(groups) / size) ** 2).sum()
            merits[count] = inside - by_chance - (_COST_OF_A_TOPIC + 1 / (size + 20)) * count
        return max(merits, key=merits.__getitem__)

    @staticmethod
    def _k_means(points: Array, count: int, seed: int, starts: int = 1) -> Array:
        some = points[sample_rows(len(points), max(_TEXTS_FOR_CENTRES, 10 * count), seed)]
        k_means = KMeans(min(count, len(some)), n_init=starts, max_iter=20, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
            return renumbered(k_means.fit(some).predict(points))


def renumbered(groups: Array) -> Array:
    """The same groups, numbered from 0 with no gap."""
    return np.unique(groups, return_inverse=True)[1]


def as_shares(groups: Array, count: int | None = None) -> Array:
    """A row for each text with a 1 for its group; all zeros for the group -1."""
    return np.asarray(groups[:, None] == np.arange(count or groups.max() + 1), np.float32)


def _means(points: Array, groups: Array) -> Array:
    return as_shares(groups).T @ points
