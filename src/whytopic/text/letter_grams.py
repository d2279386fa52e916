"""Character n-grams of words, by which forms and misspellings of one word are alike."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from whytopic.arrays import Sparse


def letter_grams(words: list[str]) -> Sparse:
    """Words by runs of four bytes, in which a word has a space on each side."""
    padded = [f" {word} ".encode().ljust(4) for word in words]
    letters = np.frombuffer(b"".join(padded) + b"    ", np.uint8)
    owners = np.repeat(np.arange(len(words)), [len(word) for word in padded])
    starts = np.flatnonzero(owners[3:] == owners[:-3])
    grams = np.ascontiguousarray(sliding_window_view(letters, 4)[starts]).view(np.uint32).ravel()
    distinct, columns = np.unique(grams, return_inverse=True)
    cells = np.ones(len(starts), np.float32), (owners[starts], columns)
    return csr_array(cells, (len(words), len(distinct)))
