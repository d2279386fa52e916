"""Stand-ins for a model's own texts, which are gone: pseudo-rehearsal (Robins 1995)."""

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse
from whytopic.explanation.term_counts import TopicTermCounts


def rehearsed(counts: TopicTermCounts | None, width: int, size: int) -> Sparse:
    """About so many bags of words, in which each term is as common as it was in a topic."""
    if counts is None:
        return csr_array((0, width), dtype=np.float32)
    random, texts = np.random.default_rng(0), counts.texts
    sizes = np.ceil(np.minimum(texts, size * texts**0.5 / (texts**0.5).sum())).astype(int)
    cells = counts.counts.matrix.tocoo()
    times = np.floor(
        cells.data * (sizes / np.maximum(texts, 1))[cells.row] + random.random(cells.nnz)
    )
    topics, concepts = (np.repeat(x, times.astype(int)) for x in (cells.row, cells.col))
    rows: Array = (np.cumsum(sizes) - sizes)[topics] + random.integers(sizes[topics])
    bags = csr_array((np.ones(len(rows), np.float32), (rows, concepts)), (sizes.sum(), width))
    bags.data[:] = 1
    return bags[np.diff(bags.indptr) > 0]
