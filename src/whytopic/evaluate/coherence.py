"""Topic coherence (NPMI and embedding), topic diversity and word intrusion."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, runs
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.text.corpus import Texts, as_list, as_texts, sample_rows
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import Lexicon
from whytopic.text.matching import Tokens
from whytopic.text.tokenizer import Tokenizer

WordLists: TypeAlias = Iterable[Sequence[str]]

TOP_WORDS = 10
WINDOW = 10
_SMOOTHING = 1e-12  # gensim's
SHOWN = 5
_INTRUDERS_TRIED = 50


def npmi(
    topics: WordLists,
    texts: Texts,
    *,
    top: int = TOP_WORDS,
    window: int = WINDOW,
    reader: Tokenizer | None = None,
) -> Array:
    """Compute each topic's NPMI coherence (Röder, Both and Hinneburg, 2015).

    It is gensim's `c_npmi`: the mean of log(p(a, b) / p(a) p(b)) / -log p(a, b) over pairs of
    top words, where p is a share of the sliding windows over the texts, less their stop words.
    Words that the texts lack are left out, and a topic with no pair left scores 0.

    Args:
        topics: A list of words for each topic, best first.
        texts: The reference corpus.
        top: How many words of each topic are used.
        window: The window's length, in tokens.
        reader: A model's own tokenizer. By default, the built-in pack's.

    Returns:
        An array of shape (n_topics,), from -1 to 1.

    Examples:
        >>> npmi([["cat", "dog"]], ["cat dog", "bank loan"]).round(2).tolist()
        [1.0]
    """
    if window < 2:
        raise InputError(f"The window must hold at least 2 words, not {window}.")
    lists = top_words(topics, top)
    tokenizer = reader or _tokenizer_for([word for words in lists for word in words])
    concepts = concept_lists(lists, tokenizer.lexicon)
    wanted = np.unique([concept for topic in concepts for concept in topic]).astype(int)
    slots = np.full(len(tokenizer.lexicon) + 1, -1)  # MISSING falls on the last
    slots[wanted] = np.arange(len(wanted))
    pairs = [(slots[a], slots[b], n) for n, c in enumerate(concepts) for a, b in combinations(c, 2)]
    if not pairs:
        return np.zeros(len(lists))
    left, right, groups = np.array(pairs).T
    count = partial(_count_windows, tokenizer.lexicon, slots, np.array([left, right]), window)
    chunks = tokenizer.map(count, as_texts(texts))
    counts, windows = (np.sum(parts, axis=0) for parts in zip(*chunks, strict=True))
    seen = np.all(counts[:2] > 0, axis=0)
    first, second, both = counts[:, seen] / windows
    joint = both + _SMOOTHING
    values = np.where(both < 1, np.log(joint / (first * second)) / -np.log(joint), 1)
    total = partial(np.bincount, groups[seen], minlength=len(lists))
    means: Array = total(weights=values) / np.maximum(total(), 1)
    return means


def embedding_coherence(
    topics: WordLists, *, top: int = TOP_WORDS, knowledge: KnowledgeLike = None
) -> Array:
    """Compute each topic's mean cosine over pairs of its top words (Fang et al., 2016).

    Words that have no vector are left out, and a topic with no pair left scores 0. Forms of one
    word count once, so "game" beside "games" earns nothing.

    Args:
        topics: A list of words for each topic, best first.
        top: How many words of each topic are used.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.

    Returns:
        An array of shape (n_topics,), from -1 to 1.

    Examples:
        >>> embedding_coherence([["cat", "dog"], ["cat", "loan"]]).argmax().item()
        0
    """
    pack, means = Knowledge.load(knowledge), []
    for concepts in concept_lists(top_words(topics, top), pack.lexicon):
        vectors = pack.vectors.of(concepts)
        vectors = vectors[vectors.any(axis=1)]
        pairs = np.triu_indices(len(vectors), 1)
        means.append((vectors @ vectors.T)[pairs].sum() / max(len(pairs[0]), 1))
    return np.array(means, float)


def diversity(topics: WordLists, *, top: int = TOP_WORDS) -> float:
    """Compute topic diversity (Dieng, Ruiz and Blei, 2020).

    Args:
        topics: A list of words for each topic, best first.
        top: How many words of each topic are used.

    Returns:
        The share of all the top words that are distinct.

    Examples:
        >>> diversity([["cat", "dog"], ["cat", "loan"]])
        0.75
    """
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


def _tokenizer_for(words: list[str]) -> Tokenizer:
    """A tokenizer that knows these words, and matches phrases only if they include one."""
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
    positions = np.flatnonzero(slots[concepts] >= 0)
    words, rows = slots[concepts[positions]], np.searchsorted(starts, positions, side="right") - 1
    enters = np.maximum(positions - window + 1, starts[rows])
    stride = words * len(concepts)
    copies = np.sort(stride + positions)
    leaves = copies[np.searchsorted(copies, stride + enters)] - stride + 1
    spans = np.column_stack([enters, np.minimum(leaves, (starts[:-1] + windows)[rows])])
    inside, groups = runs(spans.ravel(), 2 * np.arange(len(spans)))
    shape = len(concepts), slots.max() + 1
    presence = csr_array((np.ones(len(inside), bool), (inside, words[groups])), shape).astype(int)
    together = (presence.T @ presence).tocsr()
    counts = np.vstack([together.diagonal()[pairs], together[pairs[0], pairs[1]]])
    return counts, int(windows.sum())


def intruders(topics: list[list[str]], knowledge: KnowledgeLike = None) -> list[list[str]]:
    """For each topic, the first words of the others that it does not have in any form."""
    firsts = list(dict.fromkeys(word for words in topics for word in words[:SHOWN]))
    lexicon = Knowledge.load(knowledge).lexicon
    concepts = dict(zip(firsts, lexicon.find_all(firsts).tolist(), strict=True))
    return [
        [word for word in firsts if word not in words and concepts[word] not in own]
        for words, own in zip(topics, concept_lists(topics, lexicon), strict=True)
    ]


def automatic_intrusion(topics: WordLists, *, knowledge: KnowledgeLike = None) -> Array:
    """Run the word intrusion test (Chang et al., 2009) with word vectors in place of people.

    Five of a topic's words stand beside one from another topic, and the word least similar to
    the rest is taken for the intruder. A topic that cannot be tested scores 0.

    Args:
        topics: A list of words for each topic, best first.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.

    Returns:
        Each topic's share of intruders found, of shape (n_topics,). Chance is 1 in 6.
    """
    lists, pack = top_words(topics), Knowledge.load(knowledge)
    shares = np.zeros(len(lists))
    for topic, others in enumerate(intruders(lists, pack)):
        others = [others[row] for row in sample_rows(len(others), _INTRUDERS_TRIED, topic)]
        own, foreign = (
            pack.vectors.of(concepts)
            for concepts in concept_lists([lists[topic], others], pack.lexicon)
        )
        own, foreign = own[own.any(axis=1)][:SHOWN], foreign[foreign.any(axis=1)]
        if len(own) > 1 and len(foreign):
            across = foreign @ own.T
            similarity = (own @ own.T).sum(axis=1) - 1 + across
            shares[topic] = np.mean(across.sum(axis=1) < similarity.min(axis=1))
    return shares
