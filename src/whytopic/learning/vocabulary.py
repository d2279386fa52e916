"""A fit's vocabulary: the pack's terms, plus a corpus's own words and bigrams."""

from dataclasses import dataclass, replace

import numpy as np

from whytopic.arrays import Array, Sparse, largest_positive, padded
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.vectors import BLEND, NONE, Vectors
from whytopic.learning.boilerplate import without_boilerplate
from whytopic.learning.settings import VOCABULARY
from whytopic.learning.tokens import TokenStream
from whytopic.scoring.scales import Length
from whytopic.text import ngrams
from whytopic.text.lexicon import UNMATCHED
from whytopic.text.tokenizer import Tokenizer

_NEGATIONS = "not no never without pas sans jamais nicht kein keine ohne sin non niet geen não sem"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A tokenizer, with a word vector and a salience for each concept of its lexicon."""

    tokenizer: Tokenizer
    vectors: Vectors
    salience: Array

    @classmethod
    def of(cls, tokenizer: Tokenizer, knowledge: Knowledge) -> "Vocabulary":
        """Terms beyond the pack's have no vector. N-grams add nothing to a text's length."""
        size, vectors = len(tokenizer.lexicon), knowledge.vectors
        if size > len(vectors):
            vectors = vectors.with_blends(np.full((size - len(vectors), BLEND), NONE))
        salience = padded(knowledge.pack.salience, size, 1)
        if tokenizer.ngrams:
            salience[tokenizer.ngrams.concepts] = 0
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
    bigrams: bool,
    drop_boilerplate: bool,
) -> tuple[Tokenizer, Sparse]:
    """A tokenizer that is extended to the corpus, and the document-term matrix that it gives."""
    stream = TokenStream.read(texts, tokenizer)
    if drop_boilerplate:
        stream = without_boilerplate(stream, knowledge)
    if bigrams:
        stream = replace(stream, tokenizer=_with_bigrams(stream))
    return stream.tokenizer, stream.matrix()


def _with_bigrams(stream: TokenStream) -> Tokenizer:
    """Frequent bigrams, which in short texts are often all that tells two subjects apart."""
    tokenizer, lexicon = stream.tokenizer, stream.tokenizer.lexicon
    is_counted = lexicon.counted
    if is_counted[stream.concepts].sum() > VOCABULARY.short_text_concepts * len(stream):
        return tokenizer
    found = ngrams.occurrences(stream.offsets, stream.concepts, stream.gaps, is_counted)
    keys, counts = np.unique(found.keys[found.keys > 0], return_counts=True)
    first, second = ngrams.concepts_of(keys).T
    is_negation = np.isin(first, lexicon.find_all(_NEGATIONS.split())) & (first >= 0)
    is_wanted = (is_counted[first] | is_negation) & is_counted[second]
    counts[counts < VOCABULARY.min_bigram_count] = 0
    keys = keys[largest_positive(counts * is_wanted, VOCABULARY.max_bigrams)]
    if not len(keys):
        return tokenizer
    pairs = ngrams.concepts_of(keys).tolist()
    terms = [" ".join(lexicon.terms[word] for word in pair if word >= 0) for pair in pairs]
    added = ngrams.Ngrams(keys, len(lexicon) + np.arange(len(keys)))
    return replace(tokenizer, lexicon=lexicon.with_terms(terms, UNMATCHED), ngrams=added)
