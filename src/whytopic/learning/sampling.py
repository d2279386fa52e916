"""The bounded, seeded sample that a fit learns from."""

import numpy as np

from whytopic.learning.settings import LONG_TEXT, SAMPLE_SIZE
from whytopic.text.corpus import sample_rows
from whytopic.text.passages import POOLED_TEXT, Passages


def fit_sample(
    texts: list[str], seed: int, size: int = SAMPLE_SIZE, *, by_passage: bool | None = None
) -> list[str]:
    """Some of the texts; or of their passages, by default if most are too long for one subject."""
    sample = [texts[row] for row in sample_rows(len(texts), size, seed)]
    lengths = [len(text) for text in sample if text]
    if lengths and (np.median(lengths) > LONG_TEXT if by_passage is None else by_passage):
        sample = Passages.of(sample, POOLED_TEXT).texts
        sample = [sample[row] for row in sample_rows(len(sample), size, seed)]
    return sample
