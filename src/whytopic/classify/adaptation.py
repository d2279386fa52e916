"""Second thoughts on a corpus's labels, from how its texts hang together.

Three things correct the labels' first guesses: the likeness of a text to the others of each label,
the verdicts of its neighbours, and each label's bias in this corpus. Likeness and bias assume that
the labels part the corpus, and would split a corpus of one subject among them all. So they fade as
one label dominates, and all three fade as the texts get few.
"""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, softmax
from whytopic.classify.method import UNKNOWN
from whytopic.learning.discriminant import Discriminant, from_examples, sharpened
from whytopic.learning.propagation import smooth
from whytopic.learning.sample import Sample

_ROUNDS = 4  # more let the groups drift from what their labels mean
_LABELS, _LIKENESS, _EXAMPLES = 1.8, 6, 25  # the say of each in a text's logits
_NEIGHBOURS_SHARE = 0.85
_FEW_TEXTS = 40  # times the root of the number of labels
_ENOUGH_TRUST = 0.25
_DOMINATED, _BALANCED = 0.55, 0.8  # the entropy of the labels' sizes, over the most possible
_LEAST_LIKENESS = 0.25
_PRESENT = 0.5  # a label with this part of an even share is not held back
_CERTAIN = 6  # the score of a text for a label that is surely its own
_RANKING_SHARE = 0.4


def adapt(
    sample: Sample, scores: Array, known: Array, crowding: float, has_catch_all: bool
) -> Array:
    """Better scores, given those from the labels alone and the labels that are known.

    Crowded labels cut across the corpus's own clusters, so likeness gives way to the examples.
    """
    (size, topics), first_scores = scores.shape, scores
    graph, discriminant, trust = sample.graph, Discriminant(sample.points), _trust(size, topics)
    examples = np.flatnonzero(known != UNKNOWN)
    answers = (known[examples, None] == np.arange(topics)).astype(np.float32)
    taught = _EXAMPLES * (1 + crowding) * from_examples(sample.points, examples, answers)

    def settled(logits: Array, steps: int) -> Array:
        shares = sharpened(softmax(logits), 1)
        shares[examples] = answers
        shares = smooth(graph, shares, _NEIGHBOURS_SHARE * trust, steps)
        shares[examples] = answers
        return shares

    shares = settled(_LABELS * scores + taught, 5)
    members = sharpened(shares, 3)
    balance = _balance(members)
    if not has_catch_all:  # with one, the level of a score matters, not only its rank
        scores = _unbiased(scores, 1 - members, balance * trust**0.5)
    prior = _LABELS * scores + taught
    likeness = _LIKENESS * max(balance, _LEAST_LIKENESS) * (1 - crowding)
    for done in range(_ROUNDS):
        progress.report("Sorting the texts", done, _ROUNDS)
        sizes = (members.sum(axis=0) + 1) / size * topics
        presence = np.log(np.minimum(sizes, _PRESENT / max(balance, 1e-3)))
        shares = settled(prior + trust * (likeness * discriminant(members) + presence), 3)
        members = sharpened(shares)
    # A table fits many close labels better from their whole ranking than from the winners alone.
    ranking = _RANKING_SHARE * crowding * (prior - prior.mean(axis=1, keepdims=True))
    learned = _CERTAIN * (1 - crowding / 2) * shares + ranking
    # Too few texts to learn from would only blur the labels' own scores.
    say = 1 if len(examples) else min(1, trust / _ENOUGH_TRUST)
    return np.asarray(say * learned + (1 - say) * first_scores)


def adapt_each(sample: Sample, scores: Array, known: Array) -> Array:
    """Better scores for each label on its own: only the neighbours have a say."""
    examples = np.flatnonzero(known != UNKNOWN)
    scores, taught = scores.copy(), (examples, known[examples])
    scores[taught] = np.maximum(scores[taught], _CERTAIN)
    smoothed = smooth(sample.graph, scores, _NEIGHBOURS_SHARE / 2 * _trust(*scores.shape), 5)
    smoothed[taught] = scores[taught]
    return smoothed


def _trust(texts: int, topics: int) -> float:
    return float((texts / (texts + _FEW_TEXTS * topics**0.5)) ** 2)


def _balance(members: Array) -> float:
    """From 0, where one or two of the labels have the texts, to 1 where most have their share."""
    sizes = np.unique(members.argmax(axis=1), return_counts=True)[1] / len(members)
    evenness = -(sizes @ np.log(sizes)) / np.log(max(2, members.shape[1]))
    return float(np.interp(evenness, [_DOMINATED, _BALANCED], [0, 1]))


def _unbiased(scores: Array, outsiders: Array, strength: float) -> Array:
    """Scores less each label's level, and over its spread, among the texts that are not its own."""
    doubt = 0.1 * len(scores) + 10  # as if this many more texts had shown no bias
    totals = outsiders.sum(axis=0) + doubt
    levels = (outsiders * scores).sum(axis=0) / totals
    squares = (outsiders * (scores - levels) ** 2).sum(axis=0)
    pooled = (squares.sum() + 1e-6) / (outsiders.sum() + 1e-6)
    spreads = np.sqrt((squares + doubt * pooled) / totals)
    return np.asarray((scores - strength * levels) * (spreads.mean() / spreads) ** (strength / 2))
