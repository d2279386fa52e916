"""Second thoughts on a corpus's labels, from how its texts hang together.

Three things correct the labels' first guesses, in turn and repeatedly: the likeness of a text to
the others of each label, the verdicts of its neighbours, and each label's bias in this corpus.
They all assume that the labels part the corpus, so they count for less where one label has most
of the texts or where the texts are few.
"""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, softmax
from whytopic.classify.method import UNKNOWN
from whytopic.learning.discriminant import Discriminant, from_examples, sharpened
from whytopic.learning.neighbours import smooth
from whytopic.learning.sample import Sample

_ROUNDS = 8
_PRIOR = 1.8  # the weights of the labels' scores, of likeness to a group, and of the examples
_LIKENESS = 6
_EXAMPLES = 12
_NEIGHBOURS_SHARE = 0.75
_FEW_TEXTS = 40  # times the root of the number of labels
_BALANCED, _DOMINATED = 0.5, 0.8  # the largest label's share
_LEAST_LIKENESS = 0.25
_PRESENT = 0.5  # a label with this part of an even share is not held back


def adapt(sample: Sample, scores: Array, known: Array) -> Array:
    """Each text's share in each topic, given its scores from the labels alone."""
    size, topics = scores.shape
    graph, discriminant = sample.graph, Discriminant(sample.points)
    trust = (size / (size + _FEW_TEXTS * topics**0.5)) ** 2
    examples = np.flatnonzero(known != UNKNOWN)
    answers = np.eye(topics, dtype=np.float32)[known[examples]]
    taught = _EXAMPLES * from_examples(sample.points, examples, answers)

    def settled(logits: Array, steps: int) -> Array:
        shares = sharpened(softmax(logits), 1)
        shares[examples] = answers
        shares = smooth(graph, shares, _NEIGHBOURS_SHARE * trust, steps)
        shares[examples] = answers
        return shares

    shares = settled(_PRIOR * scores + taught, 5)
    members = sharpened(shares, 3)
    dominance = np.bincount(members.argmax(axis=1)).max() / size
    balance = float(np.interp(dominance, [_BALANCED, _DOMINATED], [1, 0]))
    prior = _PRIOR * _unbiased(scores, 1 - members, balance) + taught
    for done in range(_ROUNDS):
        progress.report("Sorting the texts", done, _ROUNDS)
        evenness = (members.sum(axis=0) + 1) / size * topics
        presence = np.log(np.minimum(evenness, _PRESENT / max(balance, 1e-3)))
        likeness = _LIKENESS * max(balance, _LEAST_LIKENESS) * discriminant(members)
        shares = settled(prior + trust * (likeness + presence), 3)
        members = sharpened(shares)
    return shares


def _unbiased(scores: Array, outsiders: Array, balance: float) -> Array:
    """Scores less each label's level, and over its spread, among the texts that are not its own."""
    doubt = 0.1 * len(scores) + 10  # as if this many more texts had shown no bias
    totals = outsiders.sum(axis=0) + doubt
    levels = (outsiders * scores).sum(axis=0) / totals
    squares = (outsiders * (scores - levels) ** 2).sum(axis=0)
    spreads = np.sqrt(
        (squares + doubt * (squares.sum() + 1e-6) / (outsiders.sum() + 1e-6)) / totals
    )
    unbiased: Array = (scores - balance * levels) * (spreads.mean() / spreads) ** (balance / 2)
    return unbiased
