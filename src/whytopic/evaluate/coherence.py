"""How well each topic's top words hang together."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, runs
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.text.corpus import Texts, as_list, as_texts
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import Lexicon
from whytopic.text.matching import Tokens
from whytopic.text.tokenizer import Tokenizer

WordLists: TypeAlias = Iterable[Sequence[str]]

TOP_WORDS = 10
WINDOW = 10
_SMOOTHING = 1e-12  # gensim's


def npmi(
    topics: WordLists,
    texts: Texts,
    *,
    top: int = TOP_WORDS,
    window: int = WINDOW,
    tokenizer: Tokenizer | None = None,
) -> Array:
    """Each topic's mean of log(p(a, b) / p(a) p(b)) / -log p(a, b) over pairs of its top words.

    It is gensim's `c_npmi` (Röder, Both and Hinneburg, 2015), from -1 to 1: p is a share of the
    sliding windows over the texts, less their stop words. Words that the texts lack are left out,
    and a topic with no pair left scores 0. `reader` is a model's own way of reading the words.
    """
    if window < 2:
        raise InputError(f"The window must hold at least 2 words, not {window}.")
    lists = top_words(topics, top)
    tokenizer = tokenizer or _reader_for([word for words in lists for word in words])
    concepts = concept_lists(lists, tokenizer.lexicon)
    wanted = np.unique([concept for topic in concepts for concept in topic]).astype(int)
    slots = np.full(len(tokenizer.lexicon) + 1, -1)  # MISSING falls on the last
    slots[wanted] = np.arange(len(wanted))
    pairs = [(slots[a], slots[b], n) for n, c in enumerate(concepts) for a, b in combinations(c, 2)]
    if not pairs:
        return np.zeros(len(lists))
    left, right, owners = np.array(pairs).T
    count = partial(_count_windows, tokenizer.lexicon, slots, np.array([left, right]), window)
    chunks = tokenizer.map(count, as_texts(texts))
    counts, windows = (np.sum(parts, axis=0) for parts in zip(*chunks, strict=True))
    seen = np.all(counts[:2] > 0, axis=0)
    first, second, both = counts[:, seen] / windows
    joint = both + _SMOOTHING
    values = np.where(both < 1, np.log(joint / (first * second)) / -np.log(joint), 1)
    total = partial(np.bincount, owners[seen], minlength=len(lists))
    means: Array = total(weights=values) / np.maximum(total(), 1)
    return means


def embedding_coherence(
    topics: WordLists, *, top: int = TOP_WORDS, knowledge: KnowledgeLike = None
) -> Array:
    """Each topic's mean cosine over pairs of its top words (Fang et al., 2016).

    Words that have no vector are left out, and a topic with no pair left scores 0. Forms of one
    word count once, so "game" beside "games" earns nothing.
    """
    pack, means = Knowledge.load(knowledge), []
    for concepts in concept_lists(top_words(topics, top), pack.lexicon):
        vectors = pack.vectors.of(concepts)
        vectors = vectors[vectors.any(axis=1)]
        pairs = np.triu_indices(len(vectors), 1)
        means.append((vectors @ vectors.T)[pairs].sum() / max(len(pairs[0]), 1))
    return np.array(means, float)


def diversity(topics: WordLists, *, top: int = TOP_WORDS) -> float:
    """The share of all the top words that are distinct (Dieng, Ruiz and Blei, 2020)."""
    words = [word.casefold() for words in top_words(topics, top) for word in words]
    return len(set(words)) / max(len(words), 1)


def counted_tokens(lexicon: Lexicon, tokens: Tokens) -> tuple[Array, Array]:
    """Where each text starts, and the tokens that take up room in a window."""
    kept = (tokens.concepts == MISSING) | (lexicon.counted[tokens.concepts] == 1)
    return np.append(0, np.cumsum(kept))[tokens.words.rows], tokens.concepts[kept]


def top_words(topics: WordLists, top: int = TOP_WORDS) -> list[list[str]]:
    if top < 2:
        raise InputError(f"Coherence needs at least 2 top words, not {top}.")
    lists = [as_list(words, "words")[:top] for words in as_list(topics, "topics")]
    if not all(isinstance(word, str) for words in lists for word in words):
        raise InputError("Give each topic as a list of words: [t.words for t in model.topics_].")
    return lists


def _reader_for(words: list[str]) -> Tokenizer:
    """Lists of single words come from models that saw "prime minister" as two."""
    lexicon = Knowledge.load().lexicon.literal(forms=True, phrases=any(" " in w for w in words))
    unknown = {word for word, c in zip(words, lexicon.find_all(words), strict=True) if c == MISSING}
    return Tokenizer(lexicon.with_terms(sorted(unknown)))


def concept_lists(lists: list[list[str]], lexicon: Lexicon) -> list[list[int]]:
    """The distinct concepts of each list, without the words that the lexicon lacks."""
    words = [word for words in lists for word in words]
    found = dict(zip(words, lexicon.find_all(words).tolist(), strict=True))
    return [list(dict.fromkeys(found[w] for w in words if found[w] != MISSING)) for words in lists]


def _count_windows(
    lexicon: Lexicon, slots: Array, pairs: Array, window: int, tokens: Tokens
) -> tuple[Array, int]:
    """For each pair, the windows with its first word, its second, and both; and all windows.

    As in gensim, a word is in the windows from when it enters until any copy of it leaves.
    """
    starts, concepts = counted_tokens(lexicon, tokens)
    windows = np.maximum(np.diff(starts) - window + 1, 1)  # a short text is one window
    places = np.flatnonzero(slots[concepts] >= 0)
    words, rows = slots[concepts[places]], np.searchsorted(starts, places, side="right") - 1
    enters = np.maximum(places - window + 1, starts[rows])
    stride = words * len(concepts)
    copies = np.sort(stride + places)
    leaves = copies[np.searchsorted(copies, stride + enters)] - stride + 1
    spans = np.column_stack([enters, np.minimum(leaves, (starts[:-1] + windows)[rows])])
    inside, owners = runs(spans.ravel(), 2 * np.arange(len(spans)))
    shape = len(concepts), slots.max() + 1
    presence = csr_array((np.ones(len(inside), bool), (inside, words[owners])), shape).astype(int)
    together = (presence.T @ presence).tocsr()
    counts = np.vstack([together.diagonal()[pairs], together[pairs[0], pairs[1]]])
    return counts, int(windows.sum())
