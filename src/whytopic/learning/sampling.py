"""The bounded, seeded sample that a fit learns from. The order of the texts does not change it."""

from collections.abc import Iterable

import numpy as np

from whytopic.arrays import Array
from whytopic.drawing import draw_by_hash
from whytopic.learning.settings import LONG_TEXT, SAMPLE_SIZE
from whytopic.scoring.corrections import fingerprints
from whytopic.text.passages import POOLED_TEXT, Passages


def drawn_rows(texts: Iterable[str], size: int, seed: int) -> Array:
    """The rows of at most `size` texts, in an order that follows from the texts and the seed."""
    return draw_by_hash(fingerprints(texts), size, seed).rows


def drawn_texts(texts: list[str], size: int, seed: int) -> list[str]:
    return [texts[row] for row in drawn_rows(texts, size, seed).tolist()]


def fit_sample(
    texts: list[str], seed: int, size: int = SAMPLE_SIZE, *, by_passage: bool | None = None
) -> list[str]:
    """Some of the texts; or of their passages, by default if most are too long for one subject."""
    sample = drawn_texts(texts, size, seed)
    lengths = [len(text) for text in sample if text]
    if lengths and (np.median(lengths) > LONG_TEXT if by_passage is None else by_passage):
        sample = drawn_texts(Passages.of(sample, POOLED_TEXT).texts, size, seed)
    return sample
