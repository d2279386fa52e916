"""Words that come from datelines, sign-offs and disclaimers, not from what texts are about."""

import re
from collections import Counter

import numpy as np

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.sample import Sample, Vocabulary
from whytopic.text.corpus import sample_rows
from whytopic.text.tokenizer import Tokenizer

_PASSAGE = re.compile(r"(?:[^\n.!?:|()\[\]–—-]+|(?<=\w)[.-](?=\w))+")
_TEXTS_READ = 1500
_EDGE = 600  # characters at each end of a long text
_LEAST_SHARE, _LEAST_TEXTS = 0.02, 5
_MOSTLY = 0.6
_UNRELATED = 0.05  # the mean cosine of texts that have no subject in common


def boilerplate(texts: list[str], tokenizer: Tokenizer, knowledge: Knowledge, seed: int) -> Array:
    """The concepts that mostly occur in a passage which unrelated texts repeat word for word."""
    distinct = list(dict.fromkeys(texts[row] for row in sample_rows(len(texts), _TEXTS_READ, seed)))
    ends = [t if len(t) < 2 * _EDGE else f"{t[:_EDGE]}\n{t[-_EDGE:]}" for t in distinct]
    passages = [dict.fromkeys(map(str.strip, _PASSAGE.findall(text))) for text in ends]
    uses = Counter(passage for parts in passages for passage in parts)
    least = max(_LEAST_TEXTS, _LEAST_SHARE * len(ends))
    repeated = {p for p, count in uses.items() if count >= least and tokenizer.concepts(p)}
    if not repeated:
        return np.zeros(0, int)
    rests = ["\n".join(p for p in parts if p not in repeated) for parts in passages]
    meanings = _meanings(tokenizer.matrix(rests), Vocabulary.of(tokenizer, knowledge))
    stock = {p for p in repeated if _are_unrelated(meanings[[p in parts for parts in passages]])}
    inside = tokenizer.matrix(["\n".join(p for p in parts if p in stock) for parts in passages])
    return np.flatnonzero(_text_counts(inside) > _MOSTLY * _text_counts(tokenizer.matrix(ends)))


def _meanings(counts: Sparse, vocabulary: Vocabulary) -> Array:
    """What sets each text apart, as a unit vector; zero for one that has no word."""
    sample = Sample.counted(counts, vocabulary, 0)
    meanings = np.zeros((counts.shape[0], vocabulary.vectors.dimensions))
    if len(sample):
        own = unit_rows(sample.values @ sample.salient_vectors)
        meanings[sample.rows] = unit_rows(own - own.mean(axis=0))
    return meanings


def _are_unrelated(meanings: Array) -> bool:
    """Texts that have little else than the passage are about it."""
    count = int(meanings.any(axis=1).sum())
    cosines = (meanings.sum(axis=0) ** 2).sum() - count
    return count > _MOSTLY * len(meanings) and bool(cosines < _UNRELATED * count * (count - 1))


def _text_counts(counts: Sparse) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])
