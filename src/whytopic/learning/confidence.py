"""The chance that each label which the engine gives is right.

Self-training agrees with itself, so its own probabilities say too little. This logistic model also
asks what was known before the corpus, and how far all that agrees over the whole corpus.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.engine import Engine
from whytopic.learning.fitted import FITTED
from whytopic.learning.links import SigmoidLink
from whytopic.learning.logit import Sources, combined, in_context

IS_RIGHT = SigmoidLink("is right")


def chances(engine: Engine, logits: Array) -> Array:
    """One for each label that is given, in the order of `np.nonzero`."""
    weights = in_context(FITTED[engine.link.name]["confidence"], engine.context)
    return IS_RIGHT.proba(combined(confidence_sources(engine, logits), weights))[:, 0]


def confidence_sources(engine: Engine, logits: Array) -> Sources:
    """A column for each source, with a row for each label that is given."""
    link, (rows, answers) = engine.link, engine.examples
    applies, proba = link.applies(logits), link.proba(logits)
    # A text about something else is among texts that the label's name says little for.
    nearby = np.maximum(engine.evidence.regression(engine.prior["names"]), 0)
    typical = (nearby**2 * applies).sum(axis=0) / ((nearby * applies).sum(axis=0) + 1e-6)
    labels, start = np.nonzero(applies)[1], link.proba(engine.start)
    given = link.applies(engine.start)[rows]

    def mean(values: Array) -> Array:
        return np.array([values[applies].sum() / max(len(labels), 1)])

    sources = {
        "constant": np.ones(len(labels)),
        "engine": IS_RIGHT.logits(proba[applies]),
        "start": IS_RIGHT.logits(start[applies]),
        "typicality": (nearby / (typical + 0.1))[applies].clip(max=1.5),
        "size": np.log(applies.mean(axis=0)[labels] * applies.shape[1]),
        "mean start": mean(IS_RIGHT.logits(start)),
        "mean guess": mean(IS_RIGHT.logits(engine.guesses)),
        "mean agreement": mean(link.applies(link.logits(engine.guesses))),
        "surprise on examples": np.array(
            [((answers - start[rows]) * given).sum() / (given.sum() + 10)]
        ),
    }
    return {name: values[:, None] for name, values in sources.items()}
