"""CSTM's common-sense bag of words: each word also brings in its neighbours in the graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.linalg import scaled
from whytopic.learning.tokens import TokenStream
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Enrichment:
    """The enriched bag of words of some texts is `tokenizer.matrix(texts) @ expansion`."""

    tokenizer: Tokenizer
    concepts: Array  # the one that each feature stands for
    expansion: Sparse  # concepts by features


def enrich(
    texts: list[str],
    tokenizer: Tokenizer,
    knowledge: Knowledge,
    threshold: float,
    min_df: int,
    tfidf: bool,
) -> tuple[Enrichment, Sparse]:
    """Learn the expansion of a corpus, and give its enriched bags, not yet of unit length."""
    stream = TokenStream.read(texts, tokenizer, min_df)
    tokenizer, counts = stream.tokenizer, stream.matrix()
    present = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]))
    expansion = _expansion(present, counts.shape[1], knowledge, threshold)
    bags = counts @ expansion
    document_frequency = np.bincount(bags.indices, minlength=len(present))
    kept = np.flatnonzero(document_frequency >= min_df)
    if not len(kept):
        raise InputError(f"No usable word is in {min_df} of the texts or more. Give more texts.")
    idf = np.log((1 + len(texts)) / (1 + document_frequency[kept])) + 1 if tfidf else None
    expansion, bags = (scaled(matrix[:, kept], columns=idf) for matrix in (expansion, bags))
    return Enrichment(tokenizer, present[kept], expansion), bags


def _expansion(present: Array, size: int, knowledge: Knowledge, threshold: float) -> Sparse:
    """A 1 from each concept to itself and to its like neighbours, among those that are present."""
    features = np.flatnonzero(present < knowledge.graph.size)
    features = features[~knowledge.pack.offensive[present[features]]]
    links, indices = knowledge.graph.links.around(present[features])
    sources, features = knowledge.graph.links.neighbours[links], features[indices]
    alike = knowledge.vectors.cosines(sources, present[features]) > threshold
    rows = np.concatenate([present, sources[alike]], dtype=np.int32)
    columns = np.concatenate([np.arange(len(present)), features[alike]], dtype=np.int32)
    expansion = csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, len(present)))
    expansion.data[:] = 1  # two edges between two words still bring it in once
    return expansion
