"""A fit's vocabulary: the pack's terms, plus a corpus's own words and n-grams."""

from dataclasses import dataclass, replace

import numpy as np

from whytopic.arrays import Array, Sparse, largest_positive, padded
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.vectors import BLEND, NONE, Vectors, quantise
from whytopic.learning.boilerplate import without_boilerplate
from whytopic.learning.settings import VOCABULARY
from whytopic.learning.tokens import TokenStream
from whytopic.scoring.scales import Length
from whytopic.text.lexicon import IGNORED
from whytopic.text.ngrams import occurrences
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A tokenizer, with a word vector and a salience for each concept of its lexicon."""

    tokenizer: Tokenizer
    vectors: Vectors
    salience: Array

    @classmethod
    def of(cls, tokenizer: Tokenizer, knowledge: Knowledge) -> "Vocabulary":
        """Words beyond the pack's take their vectors from their pieces, if the tokenizer has any.

        N-grams have no vector, and add nothing to a text's length.
        """
        size, vectors = len(tokenizer.lexicon), knowledge.vectors
        if size > len(vectors):
            vectors = vectors.with_blends(np.full((size - len(vectors), BLEND), NONE))
        salience = padded(knowledge.pack.salience, size, 1)
        if tokenizer.ngrams:
            salience[tokenizer.ngrams.concepts] = 0
        if tokenizer.pieces and (pieces := knowledge.pack.pieces):
            vectors = vectors.with_added(tokenizer.pieces.concepts, pieces.codes)
            salience[tokenizer.pieces.concepts] = pieces.salience
            words = np.flatnonzero(tokenizer.lexicon.counted[len(knowledge.lexicon) :])
            words += len(knowledge.lexicon)
            parts = knowledge.tokenizer.counts(tokenizer.lexicon.terms.take(words)).to_sparse(size)
            used = np.unique(parts.indices)
            sums = parts[:, used] @ (vectors.of(used) * salience[used, None])
            vectors = vectors.with_added(words, quantise(sums))
            salience[words] = np.minimum(np.linalg.norm(sums, axis=1), 1)
        return cls(tokenizer, vectors, salience)

    @property
    def scale(self) -> Length:
        return Length(self.salience, VOCABULARY.length_smoothing, VOCABULARY.length_saturation)


def with_new_words(tokenizer: Tokenizer, texts: list[str], min_texts: int = 2) -> Tokenizer:
    """The tokenizer, with the out-of-vocabulary words that `min_texts` texts have."""
    return TokenStream.read(texts, tokenizer, min_texts).tokenizer


def learn_vocabulary(
    texts: list[str],
    tokenizer: Tokenizer,
    knowledge: Knowledge,
    always_ngrams: bool,
    drop_boilerplate: bool,
) -> tuple[Tokenizer, Sparse]:
    """A tokenizer that is extended to the corpus, and the document-term matrix that it gives."""
    stream = TokenStream.read(texts, tokenizer)
    if drop_boilerplate:
        stream = without_boilerplate(stream, knowledge)
    counted = stream.tokenizer.lexicon.counted[stream.concepts].sum()
    if always_ngrams or counted <= VOCABULARY.short_text_concepts * len(stream):
        stream = replace(stream, tokenizer=stream.tokenizer.with_ngrams(_frequent_ngrams(stream)))
    return stream.tokenizer, stream.matrix()


def _frequent_ngrams(stream: TokenStream) -> Array:
    """Bigrams and function words, which in short texts are often all that parts two subjects."""
    lexicon = stream.tokenizer.lexicon
    takes_part = np.append(lexicon.roles != IGNORED, False).astype(np.uint8)
    found = occurrences(stream.offsets, stream.concepts, stream.gaps, lexicon.counted, takes_part)
    keys, counts = np.unique(found.keys, return_counts=True)
    counts[counts < VOCABULARY.min_ngram_count] = 0
    return np.asarray(keys[largest_positive(counts, VOCABULARY.max_ngrams)])
