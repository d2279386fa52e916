"""A corpus as one stream of tokens, so that a fit tokenizes it only once."""

from dataclasses import dataclass, replace

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Sparse, largest_positive
from whytopic.learning.settings import VOCABULARY
from whytopic.text import ngrams
from whytopic.text.cleaning import as_written
from whytopic.text.codes import is_word_or_code
from whytopic.text.hashing import MISSING
from whytopic.text.matching import Tokens
from whytopic.text.pieces import Parts
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class TokenStream:
    """Text i has the tokens from offsets[i] up to offsets[i + 1], stop words too."""

    tokenizer: Tokenizer
    offsets: Array
    concepts: Array
    gaps: Array  # what stands before each token
    parts: Parts  # of the words that were unknown when they were read

    @classmethod
    def read(cls, texts: list[str], tokenizer: Tokenizer, min_texts: int = 2) -> "TokenStream":
        """Out-of-vocabulary words that `min_texts` texts have become terms of its tokenizer."""
        progress.report("Reading the texts")
        if spellings := tokenizer.spellings_in(texts):  # of words that were saved as hashes
            tokenizer = replace(tokenizer, lexicon=tokenizer.lexicon.respelt(spellings))
        read = tokenizer.map(lambda t: (t, ngrams.gaps(t), tokenizer.parts(t)), texts)
        chunks, gaps, parts = zip(*read, strict=True)
        firsts = np.cumsum([0, *(len(chunk.concepts) for chunk in chunks)])
        moved = [p._replace(tokens=p.tokens + at) for p, at in zip(parts, firsts, strict=False)]
        lengths = np.concatenate([[0], *(np.diff(chunk.words.rows) for chunk in chunks)])
        concepts = np.concatenate([chunk.concepts for chunk in chunks])
        joined = Parts(*map(np.concatenate, zip(*moved, strict=True)))
        stream = cls(tokenizer, np.cumsum(lengths), concepts, np.concatenate(gaps), joined)
        return stream._with_new_words(chunks, firsts, min_texts)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def matrix(self) -> Sparse:
        """The document-term matrix, as `Tokenizer.matrix` would give it."""
        parts = self.parts.only(self.concepts[self.parts.tokens] == MISSING)
        counts = self.tokenizer.count(self.offsets, self.concepts, self.gaps, parts)
        return counts.to_sparse(len(self.tokenizer.lexicon))

    def _with_new_words(
        self, chunks: tuple[Tokens, ...], firsts: Array, min_texts: int
    ) -> "TokenStream":
        found = [(chunk, _unknown_words(chunk)) for chunk in chunks]
        tokens = np.concatenate([first + at for first, (_, at) in zip(firsts, found, strict=False)])
        hashes = np.concatenate([chunk.words.hashes[at] for chunk, at in found])
        _, examples, words = np.unique(hashes, return_index=True, return_inverse=True)
        examples, rows = tokens[examples], np.searchsorted(self.offsets, tokens, side="right") - 1
        frequency = np.bincount(np.unique(words * len(self) + rows) // max(len(self), 1))
        is_guess = self.concepts[examples] != MISSING
        frequency[frequency < np.where(is_guess, VOCABULARY.min_texts_for_spelling, min_texts)] = 0

        spellings: list[str] = []
        concepts = np.full(len(examples), MISSING)
        for word in largest_positive(frequency, VOCABULARY.max_new_words).tolist():
            chunk = int(firsts.searchsorted(examples[word], side="right")) - 1
            source, token = chunks[chunk].words, examples[word] - firsts[chunk]
            spelling = as_written(
                source.buffer[source.starts[token] : source.ends[token]].tobytes()
            )
            if is_word_or_code(source, int(token)):
                concepts[word] = len(self.tokenizer.lexicon) + len(spellings)
                spellings.append(spelling.lower())
        is_new = concepts[words] != MISSING
        self.concepts[tokens[is_new]] = concepts[words[is_new]]
        old = self.tokenizer.lexicon
        learned = np.append(old.learned, len(old) + np.arange(len(spellings)))
        lexicon = replace(old.with_terms(spellings), learned=learned) if spellings else old
        return replace(self, tokenizer=replace(self.tokenizer, lexicon=lexicon))


def _unknown_words(tokens: Tokens) -> Array:
    """The tokens that could become terms: unknown words, and those taken for typos."""
    words = tokens.words
    found = np.flatnonzero((tokens.concepts == MISSING) | tokens.guessed)
    return found[words.ends[found] - words.starts[found] <= VOCABULARY.max_word_bytes]
