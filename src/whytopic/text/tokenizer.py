"""The tokenizer: texts to bag-of-concepts counts, or one text to concepts with their spans."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array, Sparse, Strings, check_indices, runs
from whytopic.compiled import interpreted_if_small, kernel
from whytopic.parallel import in_parallel
from whytopic.stored import stored
from whytopic.text.corpus import PackedTexts, chunks
from whytopic.text.hashing import MISSING
from whytopic.text.languages import LANGUAGES, skip_reason, unread_counts
from whytopic.text.lexicon import REDACTED, UNMATCHED, Lexicon
from whytopic.text.mail import clean_email
from whytopic.text.matching import CONTINUATION, Tokens, compacted
from whytopic.text.ngrams import Ngrams, concepts_of, gaps, occurrences
from whytopic.text.non_answers import non_answer_rows
from whytopic.text.pieces import NO_PARTS, Parts, Pieces
from whytopic.text.shared import identified_words

R = TypeVar("R")

# Why a text gives no terms.
BLANK, NON_ANSWER, NO_USABLE_WORD = "blank", "non-answer", "no usable word"


class Counts(NamedTuple):
    """A document-term matrix in CSR layout. A row's concepts are in order of first mention."""

    rows: Array
    concepts: Array
    counts: Array

    @classmethod
    def stacked(cls, parts: Sequence["Counts"]) -> "Counts":
        lengths = np.concatenate([[0], *(np.diff(part.rows) for part in parts)])
        concepts = np.concatenate([part.concepts for part in parts])
        return cls(np.cumsum(lengths), concepts, np.concatenate([part.counts for part in parts]))

    def to_sparse(self, width: int) -> Sparse:
        from scipy.sparse import csr_array

        rows = self.rows.astype(np.int32) if self.rows[-1] < 2**31 else self.rows
        return csr_array((self.counts, self.concepts, rows), (len(rows) - 1, width))


class Mention(NamedTuple):
    concept: int  # MISSING for an unknown word
    start: int
    end: int
    guessed: bool


class MentionColumns(NamedTuple):
    rows: Array
    concepts: Array
    starts: Array
    ends: Array
    guessed: Array


@stored("reader")
@dataclass(frozen=True, eq=False)
class Tokenizer:
    """A lexicon-based tokenizer. With `email`, it skips headers, quotations and signatures.

    A non-answer, like "No comment", has no tokens; nor has a text in a language that the
    lexicon lacks.
    """

    lexicon: Lexicon
    email: bool = False
    ngrams: Ngrams | None = None
    pieces: Pieces | None = None

    def __post_init__(self) -> None:
        if self.ngrams:
            check_indices(self.ngrams.concepts, 0, len(self.lexicon))
        if self.pieces:
            check_indices(self.pieces.concepts, 0, len(self.lexicon))

    def tokens(self, texts: Sequence[str]) -> Tokens:
        return compacted(self._screened(texts))

    def counts(self, texts: Sequence[str]) -> Counts:
        tokens = self._screened(texts)
        tokens = compacted(tokens) if self.ngrams else tokens
        between = gaps(tokens) if self.ngrams else None
        return self.count(tokens.words.rows, tokens.concepts, between, self.parts(tokens))

    def parts(self, tokens: Tokens) -> Parts:
        """The words and pieces that the unknown words among some tokens are read as."""
        return self.pieces.parts(tokens, self.lexicon) if self.pieces else NO_PARTS

    def count(self, rows: Array, concepts: Array, gaps: Array | None, parts: Parts) -> Counts:
        """Count a stream of tokens: their concepts, n-grams, and unknown words' parts."""
        ngram_rows, ngrams = np.zeros(len(rows), np.int64), concepts[:0]
        if self.ngrams and gaps is not None:
            found = occurrences(rows, concepts, gaps, self.lexicon.counted, self._in_ngrams)
            ngram_rows, ngrams = found.rows, self.ngrams.find(found.keys)
        offsets, capacity = np.zeros(len(rows), np.int64), len(concepts) + len(ngrams)
        capacity += len(parts.concepts)
        counts = Counts(offsets, np.empty(capacity, np.int32), np.empty(capacity, np.float32))
        positions = np.zeros(len(self.lexicon), np.int32)
        beside = (ngram_rows, ngrams), (parts.tokens.searchsorted(rows), parts.concepts)
        _count((rows, concepts), beside, self.lexicon.counted, positions, counts)
        return Counts(offsets, counts.concepts[: offsets[-1]], counts.counts[: offsets[-1]])

    def with_ngrams(self, keys: Array) -> "Tokenizer":
        """This tokenizer with a term for each of these n-grams that it lacks."""
        old = self.ngrams or Ngrams(keys[:0], keys[:0])
        keys, terms = keys[~np.isin(keys, old.keys)], self.lexicon.terms
        if not len(keys):
            return self
        pairs = concepts_of(keys)
        spelt = {word: terms[word] for word in np.unique(pairs[pairs >= 0]).tolist()}
        added = (spelt[b] if a < 0 else f"{spelt[a]} {spelt[b]}" for a, b in pairs.tolist())
        concepts = np.append(old.concepts, len(terms) + np.arange(len(keys)))
        ngrams = Ngrams(np.append(old.keys, keys), concepts)
        return replace(self, lexicon=self.lexicon.with_terms(added, UNMATCHED), ngrams=ngrams)

    def with_pieces(self, spellings: Strings) -> "Tokenizer":
        """This tokenizer with a term for each word piece, written like "-cardi-"."""
        pieces = Pieces(spellings, len(self.lexicon) + np.arange(len(spellings)))
        lexicon = self.lexicon.with_terms((f"-{piece}-" for piece in spellings), UNMATCHED)
        return replace(self, lexicon=lexicon, pieces=pieces)

    def redacted(self, public: Sequence[str]) -> "Tokenizer":
        """This tokenizer with its learned words as hashes, but for those in the `public` texts."""
        kept = self.lexicon.tokens(public).concepts
        if not len(secret := np.setdiff1d(self.lexicon.learned, kept)):
            return self
        tokenizer = replace(self, lexicon=self.lexicon.hashing(secret))
        ngrams = np.setdiff1d(tokenizer.unspelt, tokenizer.lexicon.hashed).tolist()
        return replace(self, lexicon=tokenizer.lexicon.respelt(dict.fromkeys(ngrams, REDACTED)))

    @cached_property
    def unspelt(self) -> Array:
        """The words that are known only by their hashes, and the n-grams that have one."""
        hashed = self.lexicon.hashed
        if not (self.ngrams and len(hashed)):
            return hashed
        has_one = np.isin(concepts_of(self.ngrams.keys), hashed).any(axis=1)
        return np.append(hashed, self.ngrams.concepts[has_one])

    def spellings_in(self, texts: Sequence[str]) -> dict[int, str]:
        """How some texts spell any of the `unspelt` terms that they have."""
        if not len(self.unspelt):
            return {}
        texts = list(texts)
        rows, concepts, starts, ends, _ = self.mention_columns(texts)
        found = np.flatnonzero(np.isin(concepts, self.unspelt))
        found = found[np.unique(concepts[found], return_index=True)[1]]
        lines = zip(*(x[found].tolist() for x in (concepts, rows, starts, ends)), strict=True)
        return {concept: texts[row][start:end].lower() for concept, row, start, end in lines}

    def map(self, work: Callable[[Tokens], R], texts: Sequence[str]) -> list[R]:
        """Tokenise the texts in parallel, and apply `work` to each chunk's tokens."""
        return self.by_chunk(lambda chunk: work(self.tokens(chunk)), texts)

    def matrix(self, texts: Sequence[str]) -> Sparse:
        """The sparse document-term matrix of counts."""
        return Counts.stacked(self.by_chunk(self.counts, texts)).to_sparse(len(self.lexicon))

    def mentions(self, text: str) -> list[Mention]:
        """Every token of a text, stop words and unknown words too, then its parts and n-grams.

        Spans are in characters. A skipped text has its mentions too, since it may be a label.
        """
        columns = (column.tolist() for column in self.mention_columns([text])[1:])
        return [Mention(*row) for row in zip(*columns, strict=True)]

    def mention_columns(self, texts: Sequence[str]) -> MentionColumns:
        """The `mentions` of several texts: all their tokens, then all their parts and n-grams."""
        packed = PackedTexts.of(self.cleaned(texts))
        tokens = self.lexicon.tokens(packed)
        rows = np.repeat(np.arange(len(texts)), np.diff(tokens.words.rows))
        inner = np.flatnonzero(packed.buffer & 0xC0 == 0x80)  # bytes that start no character
        offsets, starts, ends = (
            at - inner.searchsorted(at)
            for at in (packed.offsets, tokens.words.starts, tokens.words.ends)
        )
        starts, ends = starts - offsets[rows], ends - offsets[rows]
        at, concepts, *_ = self.parts(tokens)  # each has the span of its whole word
        columns = [
            (rows, tokens.concepts, starts, ends, tokens.guessed),
            (rows[at], concepts, starts[at], ends[at], at >= 0),
        ]
        if self.ngrams:
            stream = tokens.words.rows, tokens.concepts, gaps(tokens)
            found = occurrences(*stream, self.lexicon.counted, self._in_ngrams)
            ngrams = self.ngrams.find(found.keys)
            at = np.flatnonzero(ngrams != MISSING)
            firsts, lasts = found.firsts[at], found.lasts[at]
            columns.append((rows[firsts], ngrams[at], starts[firsts], ends[lasts], at < 0))
        return MentionColumns(*map(np.concatenate, zip(*columns, strict=True)))

    def concepts(self, text: str) -> list[int]:
        """The distinct concepts that count in a text."""
        concepts: list[int] = self.counts([text]).concepts.tolist()
        return concepts

    def skip_reasons(self, texts: Sequence[str]) -> list[str | None]:
        """For each text, why it gives no terms, or None if it gives some."""

        def diagnose(chunk: Sequence[str]) -> list[str | None]:
            reasons = np.where(np.diff(self.counts(chunk).rows), np.array(None), NO_USABLE_WORD)
            tokens, languages = self._matched(chunk)
            unread = self._is_unread[languages]
            reasons[unread] = [skip_reason(language) for language in languages[unread]]
            reasons[non_answer_rows(tokens, self.lexicon.counted)] = NON_ANSWER
            return [
                why if text.strip() else BLANK for text, why in zip(chunk, reasons, strict=True)
            ]

        return [reason for chunk in self.by_chunk(diagnose, texts) for reason in chunk]

    def languages(self, texts: Sequence[str]) -> list[str | None]:
        """The code of each text's language, or None for a text with no word."""

        def codes(chunk: Sequence[str]) -> list[str | None]:
            words = self.lexicon.split(self.cleaned(chunk))
            found = self.lexicon.identify(words).tolist()
            rows = zip(found, np.diff(words.rows).tolist(), strict=True)
            return [LANGUAGES[language].code if size else None for language, size in rows]

        return [code for chunk in self.by_chunk(codes, texts) for code in chunk]

    def unread(self, texts: Sequence[str]) -> Counter[str | None]:
        """How many texts are skipped for their language, by skip reason."""
        codes = zip(texts, self.languages(texts), strict=True)
        suspects = [text for text, code in codes if code and code not in self.lexicon.languages]
        return unread_counts(Counter(self.skip_reasons(suspects) if suspects else ()))

    def _matched(self, texts: Sequence[str]) -> tuple[Tokens, Array]:
        """The texts' tokens, and the id of each text's language."""
        settings = self.lexicon.cleans_exports, self.lexicon.languages or ("en",)
        words, languages = identified_words(self.cleaned(texts), settings)
        return self.lexicon.match(words, languages), languages

    def _screened(self, texts: Sequence[str]) -> Tokens:
        tokens, languages = self._matched(texts)
        unread = np.flatnonzero(self._is_unread[languages])
        if len(rows := np.append(non_answer_rows(tokens, self.lexicon.counted), unread)):
            tokens.concepts[runs(tokens.words.rows, rows)[0]] = CONTINUATION
        return tokens

    @cached_property
    def _is_unread(self) -> Array:
        read = self.lexicon.languages
        return np.array([bool(read) and language.code not in read for language in LANGUAGES])

    @cached_property
    def _in_ngrams(self) -> Array:
        """1 for each concept that is part of an n-gram, then the 0 that MISSING falls on."""
        takes_part = np.zeros(len(self.lexicon) + 1, np.uint8)
        takes_part[concepts_of(self.ngrams.keys) if self.ngrams else []] = 1
        takes_part[MISSING] = 0
        return takes_part

    def cleaned(self, texts: Sequence[str]) -> Sequence[str]:
        return [clean_email(text) for text in texts] if self.email else texts

    def by_chunk(self, work: Callable[[Sequence[str]], R], texts: Sequence[str]) -> list[R]:
        """Apply `work` to each chunk of the texts, in parallel."""
        self.lexicon.index  # noqa: B018  (built once, before the threads need it)
        return in_parallel(lambda chunk: work(texts[chunk]), chunks(texts))


@interpreted_if_small(lambda words, *rest: len(words[1]))
@kernel
def _count(
    words: tuple[Array, Array],
    beside: tuple[tuple[Array, Array], ...],
    counted: Array,
    positions: Array,
    out: Counts,
) -> None:
    """Count tokens by row. `positions` holds one past each concept's last position in `out`."""
    (rows, tokens), (offsets, concepts, counts) = words, out
    counts[:] = 0
    kept = np.empty(len(counts) + 1, np.int32)
    total = 0
    for row in range(1, len(rows)):
        # The loops are branchless, since no branch could be predicted.
        size = 0
        for token in range(rows[row - 1], rows[row]):
            kept[size] = tokens[token]
            size += counted[tokens[token]]
        for added_rows, added in beside:
            for entry in range(added_rows[row - 1], added_rows[row]):
                kept[size] = added[entry]
                size += added[entry] != MISSING
        first = total
        for token in range(size):
            concept = np.uint32(kept[token])
            is_new = positions[concept] <= first
            total += is_new
            positions[concept] = max(positions[concept], total * is_new)
            position = np.uint32(positions[concept] - 1)
            concepts[position] = concept
            counts[position] += 1
        offsets[row] = total
