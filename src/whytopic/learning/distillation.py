"""Turn scores for a sample's texts into weights that give nearly the same scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from whytopic import progress
from whytopic.arrays import Array, SparseRows, largest
from whytopic.learning.linalg import inner, principal_components, product, scaled
from whytopic.learning.sample import Sample
from whytopic.parallel import slices
from whytopic.scoring.factors import Factors
from whytopic.scoring.table import WeightTable

_STEPS = 15
_COLUMNS_AT_ONCE = 64  # these two bound the memory that many topics take
_MOST_CORRECTIONS = 2_000_000


@dataclass(frozen=True, eq=False)
class Distilled:
    """Directions among the vectors, which carry over to unseen words, and a weight a word."""

    sample: Sample
    baseline: Array
    directions: Array
    corrections: list[tuple[Array, Array]]  # each column's concepts and their weights

    def table(self, prior: WeightTable | None = None) -> WeightTable:
        """These weights as a table, added to any `prior` with the same columns."""
        vocabulary = self.sample.vocabulary
        factors = Factors.linear(vocabulary.vectors, vocabulary.salience, self.directions)
        height, width = len(vocabulary.salience), len(self.baseline)
        sparse = SparseRows.by_column(height, self.corrections)
        table = WeightTable(self.baseline, np.arange(width), vocabulary.scale, sparse, factors)
        table = prior.plus(table) if prior is not None else table
        if vocabulary.parts is None:
            return table
        words = np.unique(vocabulary.parts.indices)
        of_their_words = vocabulary.parts[:, words] @ csr_array(table.rows(words))
        return replace(table, sparse=SparseRows.of(table.sparse.matrix + of_their_words))


def distil(
    sample: Sample, targets: Array, penalty: float = 0.3, emphasis: Array | None = None
) -> Distilled:
    """Ridge regression of the targets on what the scorer sees. `emphasis` weighs the texts."""
    progress.report("Learning the weights")
    emphasis = np.ones(len(sample), np.float32) if emphasis is None else emphasis
    root = np.sqrt(emphasis).astype(np.float32)[:, None]
    idf = sample.idf / np.sqrt(np.mean(sample.idf[sample.values.indices] ** 2))
    words = scaled(sample.scaled_values, root[:, 0], idf)
    meanings = product(sample.scaled_values, sample.salient_vectors) * root

    # Each block is rescaled so that its own normal equations are about the identity.
    meanings = np.hstack([meanings, root])
    axes, squares = principal_components(meanings, meanings.shape[1])
    dense_scale = 1 / np.sqrt(squares + penalty)
    word_scale = 1 / np.sqrt(np.bincount(words.indices, words.data**2, words.shape[1]) + penalty)
    meanings, words = product(meanings, axes * dense_scale), scaled(words, columns=word_scale)
    transposed, split = words.T.tocsr(), meanings.shape[1]
    scales = np.concatenate([dense_scale, word_scale], dtype=np.float32)[:, None]

    def backward(residuals: Array) -> Array:
        return np.concatenate([inner(meanings, residuals), product(transposed, residuals)])

    def normal(weights: Array) -> Array:
        scores = product(meanings, weights[:split]) + product(words, weights[split:])
        return np.asarray(backward(scores) + penalty * scales**2 * weights)

    dense, corrections = [], []
    for block in slices(targets.shape[1], _COLUMNS_AT_ONCE):
        wanted = backward(targets[:, block].astype(np.float32) * root)
        weights = scales * _conjugate_gradients(normal, wanted)
        dense.append(axes @ weights[:split])
        for column in weights[split:].T * idf:
            kept = _most_telling(column, sample, _MOST_CORRECTIONS // targets.shape[1])
            corrections.append((sample.concepts[kept], column[kept]))
    directions = np.hstack(dense)
    return Distilled(sample, directions[-1], directions[:-1].T, corrections)


def _most_telling(weights: Array, sample: Sample, count: int) -> Array | slice:
    if len(weights) <= count:
        return slice(None)
    return largest(weights**2 * sample.document_frequency, count)


def _conjugate_gradients(apply: Callable[[Array], Array], wanted: Array) -> Array:
    """Solve for all columns at once; SciPy's solver takes one at a time."""
    solution, residual, direction = np.zeros_like(wanted), wanted, wanted.copy()
    squares = np.einsum("ij,ij->j", residual, residual)
    for _ in range(_STEPS):
        image = apply(direction)
        step = squares / (np.einsum("ij,ij->j", direction, image) + 1e-20)
        solution += step * direction
        residual -= step * image
        previous, squares = squares, np.einsum("ij,ij->j", residual, residual)
        direction *= squares / (previous + 1e-20)
        direction += residual
    return solution
