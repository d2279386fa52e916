"""Texts as discovery sees them: with their own words, no boilerplate and no copies."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.discover.boilerplate import boilerplate
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.sample import Sample, Vocabulary
from whytopic.text.lexicon import SILENT
from whytopic.text.tokenizer import Tokenizer

_FEW_TEXTS = 350


def without_boilerplate(
    tokenizer: Tokenizer, texts: list[str], knowledge: Knowledge, seed: int
) -> Tokenizer:
    stock = boilerplate(texts, tokenizer, knowledge, seed)
    if not len(stock):
        return tokenizer
    roles = tokenizer.lexicon.roles.copy()
    roles[stock] = SILENT
    return replace(tokenizer, lexicon=replace(tokenizer.lexicon, roles=roles))


def distinct_sample(counts: Sparse, vocabulary: Vocabulary, seed: int) -> Sample:
    """One of each bag of words, since copies would only be each other's neighbours."""
    marks = np.random.default_rng(0).integers(2**40, size=counts.shape[1])
    bags = type(counts)((counts.data.astype(np.int64), counts.indices, counts.indptr), counts.shape)
    rows = np.sort(np.unique(bags @ marks, return_index=True)[1])
    sample = Sample.counted(counts[rows], vocabulary, seed)
    if not len(sample):
        raise InputError("None of the texts has a usable word. Check the text column.")
    return replace(sample, rows=rows[sample.rows], usage_say=_usage_say(len(sample)))


def part(sample: Sample, chosen: Array) -> Sample:
    """Some of a sample's texts, to be compared only with each other."""
    kept = np.flatnonzero(chosen)
    rows, values, scales = sample.rows[kept], sample.values[kept], sample.scales[kept]
    return replace(sample, rows=rows, values=values, scales=scales, usage_say=_usage_say(len(kept)))


def _usage_say(texts: int) -> float:
    """Which words a few texts happen to share is mostly chance."""
    return texts / (texts + _FEW_TEXTS)
