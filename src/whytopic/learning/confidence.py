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
    # A text about something else has neighbours that the label's name says little for.
    nearby = np.maximum(engine.evidence.neighbours(engine.prior["names"]), 0)
    typical = (nearby**2 * applies).sum(axis=0) / ((nearby * applies).sum(axis=0) + 1e-6)
    own = {
        "engine": IS_RIGHT.logits(proba[applies]),
        "start": IS_RIGHT.logits(link.proba(engine.start)[applies]),
        "guess": IS_RIGHT.logits(engine.guesses[applies]),
        "typicality": (nearby / (typical + 0.1))[applies].clip(max=1.5),
        "agreement": link.applies(link.logits(engine.guesses))[applies].astype(np.float32),
    }
    labels, count = np.nonzero(applies)[1], applies.sum() + 1e-9
    sources = {"constant": np.ones(len(labels)), **own}
    for name in ("engine", "agreement"):
        sources[f"mean {name}"] = np.array([own[name].sum() / count])
    right, given = (link.applies(engine.start)[rows] * x for x in (answers, 1))
    expected = link.proba(engine.start)[rows] * given
    sources["surprise on examples"] = np.array([(right - expected).sum() / (given.sum() + 10)])
    return {name: values[:, None] for name, values in sources.items()}
