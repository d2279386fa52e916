"""Labelled examples, and what they say of the other documents: kernel ridge regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.learning.linalg import product
from whytopic.learning.settings import ENGINE


class Examples(NamedTuple):
    """The texts whose labels are known."""

    rows: Array
    answers: Array  # examples by topics: whether each applies

    def of_groups(self, groups: Array) -> "Examples":
        """These examples with row r as `groups[r]`. The last of a group stands; -1 drops one."""
        rows, last = np.unique(groups[self.rows[::-1]], return_index=True)
        return Examples(rows[rows >= 0], self.answers[::-1][last[rows >= 0]])


def kernel_ridge(blocks: Sequence[Array | Sparse], rows: Array, targets: Array) -> Array:
    """Each document's prediction from the targets of some rows, each of which leaves itself out.

    The kernel is the mean of the blocks' cosines.
    """
    kernel = ENGINE.kernel_penalty * np.eye(len(rows))
    for block in blocks:
        kernel = kernel + block[rows] @ block[rows].T / len(blocks)
    inverse = np.linalg.inv(kernel)
    dual = (inverse @ targets).astype(np.float32)
    scores: Array = np.mean([product(block, block[rows].T @ dual) for block in blocks], axis=0)
    scores[rows] = targets - dual / np.diag(inverse)[:, None]
    return scores
