"""The document-term matrix that a fit learns from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, distinct_of
from whytopic.learning.linalg import product, scaled, unit_sparse_rows
from whytopic.learning.settings import VOCABULARY
from whytopic.learning.vocabulary import Vocabulary
from whytopic.parallel import slices
from whytopic.scoring.corrections import fingerprints
from whytopic.scoring.scorer import sublinear
from whytopic.scoring.table import WeightTable
from whytopic.text.letter_grams import letter_grams
from whytopic.text.lexicon import UNMATCHED
from whytopic.text.tokenizer import Counts

_WEIGHTS_AT_ONCE = 4_000_000
_LEAST_DAMPED = 0.001  # a text with no other term keeps its answer


@dataclass(frozen=True, eq=False)
class Corpus:
    """One document for each distinct bag of words: copies would only be each other's neighbours."""

    vocabulary: Vocabulary
    counts: Sparse  # documents by all the concepts
    documents: Array  # the document of each text; -1 for a text with no usable word
    concepts: Array  # those that occur; `tf` and the matrices below have a column for each
    tf: Sparse  # sublinear term frequencies
    scales: Array  # each document's length normalisation
    encoded: Array | None = None  # a teacher's unit vectors; zero where it gave none
    damping: Array | float = 1  # what `tf` has been multiplied by, for each concept

    @classmethod
    def of(cls, counts: Sparse, vocabulary: Vocabulary, *, distinct: bool = True) -> "Corpus":
        """From a matrix of texts by concepts."""
        firsts = np.arange(counts.shape[0])
        if distinct:
            hashes = np.random.default_rng(0).integers(2**40, size=counts.shape[1])
            bags = csr_array((counts.data.astype(int), counts.indices, counts.indptr), counts.shape)
            _, firsts, inverse = np.unique(bags @ hashes, return_index=True, return_inverse=True)
            firsts = firsts[inverse]
        is_usable = np.diff(counts.indptr) > 0
        rows = np.unique(firsts[is_usable])
        documents, counts = np.where(is_usable, rows.searchsorted(firsts), -1), counts[rows]
        concepts, columns = distinct_of(counts.indices, counts.shape[1])
        tf = csr_array((sublinear(counts.data), columns, counts.indptr), (len(rows), len(concepts)))
        return cls(vocabulary, counts, documents, concepts, tf, _scales(tf, concepts, vocabulary))

    def __len__(self) -> int:
        return len(self.scales)

    def subset(self, is_kept: Array) -> "Corpus":
        kept = np.flatnonzero(is_kept)
        documents = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1)[self.documents]
        rows = {name: getattr(self, name)[kept] for name in ("counts", "tf", "scales")}
        encoded = None if self.encoded is None else self.encoded[kept]
        return replace(self, documents=documents, encoded=encoded, **rows)

    @cached_property
    def copies(self) -> Array:
        """How many texts each document stands for."""
        return np.bincount(self.documents + 1, minlength=len(self) + 1)[1:]

    @cached_property
    def hashes(self) -> Array:
        """Of each document's words, which are the same whatever the other documents are."""
        words = fingerprints(self.vocabulary.tokenizer.lexicon.terms.take(self.concepts))
        return np.add.reduceat((words * ~self.is_ngram)[self.tf.indices], self.tf.indptr[:-1])

    @cached_property
    def document_frequency(self) -> Array:
        return np.bincount(self.tf.indices, minlength=len(self.concepts))

    @cached_property
    def idf(self) -> Array:
        idf = self._idf(self.document_frequency)
        idf[self.is_ngram] *= VOCABULARY.ngram_weight
        return idf

    @cached_property
    def is_ngram(self) -> Array:
        return np.asarray(self.vocabulary.tokenizer.lexicon.roles[self.concepts] == UNMATCHED)

    @cached_property
    def tfidf(self) -> Sparse:
        """Unit rows, over the concepts that two or more documents share, in one language."""
        lexicon = self.vocabulary.tokenizer.lexicon
        if lexicon.is_mixed(self.counts):
            return Corpus.of(lexicon.translated(self.counts), self.vocabulary, distinct=False).tfidf
        return unit_sparse_rows(scaled(self.tf, columns=self.idf)[:, self.document_frequency > 1])

    @cached_property
    def spellings(self) -> Sparse:
        """Like `tfidf`, over runs of four letters. Only short texts need them, and have columns."""
        words = np.flatnonzero(~self.is_ngram)
        if self.document_frequency[words].sum() > VOCABULARY.spelt_text_concepts * len(self):
            return self.tf[:, :0]
        terms = self.vocabulary.tokenizer.lexicon.terms.take(self.concepts[words])
        counts = (self.tf[:, words] @ letter_grams(terms)).tocsr()
        frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        return unit_sparse_rows(scaled(counts, columns=self._idf(frequency))[:, frequency > 1])

    def damped(self, zero_shot: Callable[[], WeightTable]) -> "Corpus":
        """This corpus without the terms that nearly every document has, since they part none.

        Such a term stays if the other terms give its label to nearly every document too.
        """
        size, limits = len(self) + VOCABULARY.few_documents, VOCABULARY.ubiquitous_shares
        damping = np.interp(self.document_frequency / size, limits, [1, _LEAST_DAMPED])
        if (damping < 1).any():
            table = zero_shot()
            common = np.flatnonzero((damping < 1) & (self.concepts < len(table)))
            others = replace(self, tf=scaled(self.tf, columns=damping)).scores(table)
            shares = np.bincount(others.argmax(axis=1), minlength=table.width) / size
            labels = table.rows(self.concepts[common]).argmax(axis=1)
            damping[common] = np.maximum(damping[common], np.interp(shares[labels], limits, [0, 1]))
        return replace(self, tf=scaled(self.tf, columns=damping), damping=damping)

    def damp(self, table: WeightTable) -> WeightTable:
        """A table that scores the texts as `table` scores the damped corpus."""
        damping = np.broadcast_to(self.damping, len(self.concepts))
        common = np.flatnonzero(damping < 1)
        change = (damping[common, None] - 1) * table.rows(self.concepts[common])
        cells = np.ones(len(common)), (self.concepts[common], np.arange(len(common)))
        return table.plus_sparse(csr_array(cells, (len(table), len(common))) @ csr_array(change))

    def by_rarity(self) -> "Corpus":
        """This corpus with TF-IDF for its term frequencies."""
        tf = scaled(self.tf, columns=self.idf / self.idf[self.tf.indices].mean())
        return replace(self, tf=tf, scales=_scales(tf, self.concepts, self.vocabulary))

    def _idf(self, document_frequency: Array) -> Array:
        return np.asarray(np.log((len(self) + 1) / (document_frequency + 1)) + 1, np.float32)

    @cached_property
    def features(self) -> Sparse:
        """scale * f(count): what the scorer multiplies the weights by."""
        return scaled(self.tf, rows=self.scales)

    @cached_property
    def word_vectors(self) -> Array:
        """Each concept's unit vector, times its salience."""
        vectors: Array = self.vocabulary.vectors.of(self.concepts)
        vectors *= self.vocabulary.salience[self.concepts, None]
        return vectors

    def scores(self, table: WeightTable) -> Array:
        """Each column's score, by a table with this scale that may lack the corpus's own words."""
        known = int(self.concepts.searchsorted(len(table)))
        scores = np.tile(table.baseline, (len(self), 1))
        for block in slices(known, _WEIGHTS_AT_ONCE // table.width):
            scores += product(self.features[:, block], table.rows(self.concepts[block]))
        return scores


def _scales(tf: Sparse, concepts: Array, vocabulary: Vocabulary) -> Array:
    by_concept = Counts(tf.indptr.astype(np.int64), concepts.astype(np.int32)[tf.indices], tf.data)
    return vocabulary.scale(by_concept)[:, 0]
