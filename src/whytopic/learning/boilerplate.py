"""Boilerplate removal: words that come from datelines, sign-offs and disclaimers."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, padded, runs, unit_rows
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.settings import BOILERPLATE
from whytopic.learning.tokens import TokenStream
from whytopic.text.corpus import sample_rows
from whytopic.text.lexicon import IGNORED
from whytopic.text.ngrams import SENTENCE_END


def without_boilerplate(stream: TokenStream, knowledge: Knowledge) -> TokenStream:
    """Silence the concepts that mostly occur in a passage which unrelated texts repeat."""
    lexicon, size = stream.tokenizer.lexicon, min(len(stream), BOILERPLATE.sample_size)
    tokens, rows = runs(stream.offsets, np.array(sample_rows(len(stream), size, 0), int))
    passages = np.cumsum(stream.gaps[tokens] == SENTENCE_END) - 1
    concepts = stream.concepts[tokens]
    # Passages are equal if their bags of words are.
    hashes = np.random.default_rng(0).integers(2**32, size=len(lexicon) + 1)
    passages = np.unique(np.bincount(passages, hashes[concepts]), return_inverse=True)[1][passages]
    rows, passages, concepts = (
        x[lexicon.counted[concepts] > 0] for x in (rows, passages, concepts)
    )
    if not len(rows):
        return stream

    texts_of = _presence(passages, rows, (passages.max() + 1, size))
    min_texts = max(BOILERPLATE.min_texts, BOILERPLATE.min_share * size)
    repeated = np.flatnonzero(np.diff(texts_of.indptr) >= min_texts)
    if not len(repeated):
        return stream
    is_own = ~np.isin(passages, repeated)
    used, columns = np.unique(concepts[is_own], return_inverse=True)
    salience = padded(knowledge.pack.salience, len(lexicon), 1)[used, None]
    own_words = _presence(rows[is_own], columns, (size, len(used)))
    embeddings = unit_rows(own_words @ (salience * knowledge.vectors.of(used)))
    has_words = embeddings.any(axis=1, keepdims=True)
    embeddings = (
        unit_rows(embeddings - embeddings.sum(axis=0) / max(has_words.sum(), 1)) * has_words
    )
    stock = [p for p in repeated if _are_unrelated(embeddings[texts_of[[p]].indices])]

    def document_frequency(kept: Array | slice) -> Array:
        presence = _presence(concepts[kept], rows[kept], (len(lexicon), size))
        return np.asarray(np.diff(presence.indptr))

    inside, overall = document_frequency(np.isin(passages, stock)), document_frequency(slice(None))
    roles = np.where(inside > BOILERPLATE.majority * overall, IGNORED, lexicon.roles)
    lexicon = replace(lexicon, roles=roles) if stock else lexicon
    return replace(stream, tokenizer=replace(stream.tokenizer, lexicon=lexicon))


def _presence(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def _are_unrelated(embeddings: Array) -> bool:
    """Whether texts differ in subject. Those that have little else than a passage are about it."""
    count = int(embeddings.any(axis=1).sum())
    cosines = (embeddings.sum(axis=0) ** 2).sum() - count
    is_diverse = cosines < BOILERPLATE.unrelated_cosine * count * (count - 1)
    return count > BOILERPLATE.majority * len(embeddings) and bool(is_diverse)
