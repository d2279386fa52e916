"""Background language, against which a label's weights are standardised."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.semantic.settings import LEXICAL, WEIGHTING
from whytopic.knowledge.lookup import Knowledge

_BACKGROUND_DRAWS = 5000


class Background(NamedTuple):
    """A language: a sample of words, each with its share of the salience of a text."""

    concepts: Array
    shares: Array
    vectors: Array

    def moments(self, weights: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of each column of weights for these words."""
        mean = self.shares @ weights
        return mean, np.sqrt(self.shares @ (weights - mean) ** 2) + 1e-4

    def about(self, direction: Array) -> "Background":
        """The language of a field, in which the words near its direction are commoner."""
        shares = self.shares * np.exp(WEIGHTING.field_focus * self.vectors @ direction)
        return self._replace(shares=shares / shares.sum())


@lru_cache(maxsize=4)
def general_language(knowledge: Knowledge) -> Background:
    pack = knowledge.pack
    usage = np.cumsum((pack.frequency * pack.salience)[: len(pack.vectors.codes)], dtype=np.float64)
    draws = usage.searchsorted((np.arange(_BACKGROUND_DRAWS) + 0.5) / _BACKGROUND_DRAWS * usage[-1])
    concepts, counts = np.unique(draws, return_counts=True)
    shares = (counts / _BACKGROUND_DRAWS).astype(np.float32)
    return Background(concepts, shares, pack.vectors.of(concepts))


@lru_cache(maxsize=2)
def common_vectors(knowledge: Knowledge) -> Array:
    """Those of the commonest terms, among which synonyms are sought."""
    return knowledge.vectors.of(np.arange(min(LEXICAL.common_terms, len(knowledge.lexicon))))
