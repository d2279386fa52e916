"""The texts that a fit learns from, in each of the forms that it needs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from whytopic import progress
from whytopic.arrays import Array, Sparse, padded, unit_rows
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.vectors import BLEND, NONE, Vectors
from whytopic.learning.linalg import (
    latent_semantics,
    principal_components,
    product,
    scaled,
    unit_sparse_rows,
)
from whytopic.learning.pairs import Pair, repeated_pairs
from whytopic.learning.propagation import knn_graph
from whytopic.learning.vocabulary import with_new_words
from whytopic.parallel import slices
from whytopic.scoring.scales import Length
from whytopic.scoring.scorer import sublinear
from whytopic.scoring.table import WeightTable
from whytopic.text.tokenizer import Counts, Tokenizer

SAMPLE_SIZE = 20_000

_SLACK, _SATURATION = 1.0, 200.0  # of `Length`: about a word's worth, and a page's
_LATENT_DIMENSIONS = 112
_SEARCH_DIMENSIONS = 128
_NEIGHBOURS = 15
_WEIGHTS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A reader, with a vector and a salience for each concept of its lexicon."""

    tokenizer: Tokenizer
    vectors: Vectors
    salience: Array
    parts: Sparse | None = None  # concepts by concepts: the words of each learned pair

    @classmethod
    def of(cls, tokenizer: Tokenizer, knowledge: Knowledge) -> "Vocabulary":
        """Terms that the reader has beyond the pack's get no vector, and an ordinary salience."""
        size, vectors = len(tokenizer.lexicon), knowledge.vectors
        if size > len(vectors):
            vectors = vectors.with_blends(np.full((size - len(vectors), BLEND), NONE))
        return cls(tokenizer, vectors, padded(knowledge.pack.salience, size, 1))

    def with_pairs(self, pairs: list[Pair]) -> "Vocabulary":
        lexicon = self.tokenizer.lexicon.with_terms(pair.spelling for pair in pairs)
        first, size = len(self.salience), len(lexicon)
        owners = [first + place for place, pair in enumerate(pairs) for _ in pair.words]
        words = [word for pair in pairs for word in pair.words]
        masses = [np.linalg.norm(self.salience[pair.words]) for pair in pairs]
        return Vocabulary(
            replace(self.tokenizer, lexicon=lexicon),
            self.vectors.with_blends(np.full((len(pairs), BLEND), NONE)),
            np.append(self.salience, masses),
            csr_array((np.ones(len(words), np.float32), (owners, words)), (size, size)),
        )

    @property
    def scale(self) -> Length:
        return Length(self.salience, _SLACK, _SATURATION)


@dataclass(frozen=True, eq=False)
class Sample:
    """Only texts with a usable word are kept: `rows` says which they were."""

    vocabulary: Vocabulary
    rows: Array
    concepts: Array  # those that occur; the matrices have a column for each
    values: Sparse  # f(count)
    scales: Array
    seed: int
    usage_say: float = 1.0  # in `points`: what words go with here, beside what they mean

    @classmethod
    def read(
        cls, texts: list[str], tokenizer: Tokenizer, knowledge: Knowledge, seed: int
    ) -> "Sample":
        tokenizer = with_new_words(tokenizer, texts)
        return cls.counted(tokenizer.matrix(texts), Vocabulary.of(tokenizer, knowledge), seed)

    @classmethod
    def counted(cls, counts: Sparse, vocabulary: Vocabulary, seed: int) -> "Sample":
        rows = np.flatnonzero(np.diff(counts.indptr))
        offsets = np.append(counts.indptr[rows], counts.indptr[-1])
        read = Counts(offsets, counts.indices.astype(np.int32, copy=False), sublinear(counts.data))
        values = read.to_sparse(counts.shape[1])
        if vocabulary.parts is not None:
            values = values + values @ vocabulary.parts
        occurs = np.bincount(values.indices, minlength=counts.shape[1]) > 0
        columns = (np.cumsum(occurs, dtype=np.int32) - 1)[values.indices]
        values = csr_array((values.data, columns, values.indptr), (len(rows), occurs.sum()))
        scales = vocabulary.scale(read)[:, 0]
        return cls(vocabulary, rows, np.flatnonzero(occurs), values, scales, seed)

    def with_pairs(self, texts: list[str]) -> "Sample":
        """The same texts, read again with the word pairs that they repeat."""
        pairs = repeated_pairs(self.vocabulary.tokenizer, texts)
        if not pairs:
            return self
        vocabulary = self.vocabulary.with_pairs(pairs)
        return self.counted(vocabulary.tokenizer.matrix(texts), vocabulary, self.seed)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def document_frequency(self) -> Array:
        """How many texts have each concept."""
        return np.bincount(self.values.indices, minlength=len(self.concepts))

    @cached_property
    def idf(self) -> Array:
        idf: Array = (np.log((len(self) + 1) / (self.document_frequency + 1)) + 1).astype(
            np.float32
        )
        return idf

    @cached_property
    def scaled_values(self) -> Sparse:
        """scale * f(count): what the scorer multiplies the weights by."""
        return scaled(self.values, rows=self.scales)

    def scores(self, table: WeightTable) -> Array:
        """Each column's score, by a table with this scale that may lack the corpus's own words."""
        known = int(self.concepts.searchsorted(len(table)))
        scores = np.tile(table.baseline, (len(self), 1))
        for block in slices(known, _WEIGHTS_AT_ONCE // len(table.column_topics)):
            scores += product(self.scaled_values[:, block], table.rows(self.concepts[block]))
        return scores

    @cached_property
    def salient_vectors(self) -> Array:
        vocabulary = self.vocabulary
        vectors: Array = vocabulary.vectors.of(self.concepts)
        vectors *= vocabulary.salience[self.concepts, None]
        return vectors

    @cached_property
    def points(self) -> Array:
        """A unit vector for each text: what its words mean, beside what they go with here."""
        progress.report("Placing the texts")
        meaning = product(scaled(self.values, columns=self.idf), self.salient_vectors)
        shared = self.document_frequency > 1
        tfidf = unit_sparse_rows(scaled(self.values, columns=self.idf)[:, shared])
        usage = latent_semantics(tfidf, min(_LATENT_DIMENSIONS, len(self) // 3), self.seed)
        meaning, usage = unit_rows(meaning), unit_rows(usage)
        meaning = unit_rows(meaning - meaning.mean(axis=0))
        return unit_rows(np.hstack([meaning, self.usage_say * (usage - usage.mean(axis=0))]))

    @cached_property
    def graph(self) -> Sparse:
        points = self.points
        progress.report("Finding similar texts")
        axes, _ = principal_components(points, _SEARCH_DIMENSIONS)
        return knn_graph(unit_rows(product(points, axes)), _NEIGHBOURS)
