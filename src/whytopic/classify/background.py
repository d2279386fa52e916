"""General language, as the yardstick for labels."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.lookup import Knowledge

_DRAWS = 5000


class Background(NamedTuple):
    """Words, each with its share of the salience of general text."""

    concepts: Array
    shares: Array
    vectors: Array

    def moments(self, weights: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of each column of weights for these words."""
        mean = self.shares @ weights
        return mean, np.sqrt(self.shares @ (weights - mean) ** 2) + 1e-4


@lru_cache(maxsize=4)
def background(knowledge: Knowledge) -> Background:
    pack = knowledge.pack
    usage = np.cumsum((pack.frequency * pack.salience)[: len(pack.vectors.codes)], dtype=np.float64)
    draws = np.searchsorted(usage, (np.arange(_DRAWS) + 0.5) / _DRAWS * usage[-1])
    concepts, counts = np.unique(draws, return_counts=True)
    return Background(concepts, (counts / _DRAWS).astype(np.float32), pack.vectors.of(concepts))
