"""Label noise: which of some given answers are right.

A labeller either knows a text's answer, or draws one from its own habits, whatever the text says
(MACE; Hovy et al. 2013). How often it knows is fitted to what the engine expects of each text.
"""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.engine import Engine
from whytopic.learning.examples import Examples
from whytopic.learning.links import SigmoidLink

_COMPETENCES = np.linspace(0, 0.99, 100)
_FLATTENING = 0.6  # the engine is surer of a close call than it should be
_LEAST_EVIDENCE = 3  # the log-likelihood ratio at which answers are more than noise
_LEAST_LEAN = 0.15  # standard deviations, times the logarithm of the number of labels


def credible(engine: Engine, logits: Array, hearsay: Examples) -> Array:
    """Whether to learn from each of a fallible labeller's answers. The engine has none of them."""
    nothing = np.zeros(len(hearsay.rows), bool)
    if not len(hearsay.rows):
        return nothing
    # Answers can agree with each other and all be wrong, so what was known before has a veto.
    before = _likelihood_ratios(engine, logits, hearsay)
    is_at_odds = np.log(0.75 + 0.25 * before).sum() < -_LEAST_EVIDENCE
    if is_at_odds and _lean(logits, hearsay) < _LEAST_LEAN * np.log(logits.shape[1]):
        return nothing
    taught = with_more_examples(engine, hearsay)
    ratios = _likelihood_ratios(engine, taught.logits(), hearsay)
    chances, evidence = _chances_of_knowing(ratios)
    return np.asarray(chances > 0.5) if evidence > _LEAST_EVIDENCE else nothing


def chances_of_error(engine: Engine, logits: Array, given: Examples) -> Array:
    """For each answer, the chance that it is wrong. `logits` must not have seen it."""
    knows, _ = _chances_of_knowing(_likelihood_ratios(engine, logits, given))
    proba = engine.link.proba(_FLATTENING * logits[given.rows])
    return np.asarray((1 - knows) * (1 - _likelihoods(engine, proba, given.answers)))


def with_more_examples(engine: Engine, more: Examples) -> Engine:
    parts = zip(engine.examples, more, strict=True)
    return replace(engine, examples=Examples(*map(np.concatenate, parts)))


def _lean(logits: Array, given: Examples) -> float:
    """How far a text's logit for its answer is above other texts'. Poor names still lean right."""
    own = logits[given.rows] - logits[given.rows].mean(axis=1, keepdims=True)
    standard = (own - own.mean(axis=0)) / (own.std(axis=0) + 1e-6)
    return float(standard[given.answers].sum() / max(given.answers.sum(), 1))


def _chances_of_knowing(ratios: Array) -> tuple[Array, float]:
    """At the likeliest competence; and the log-likelihood ratio of that against none."""
    evidence = [np.log(1 - share + share * ratios).sum() for share in _COMPETENCES]
    share = _COMPETENCES[np.argmax(evidence)]
    return share * ratios / (1 - share + share * ratios), max(evidence)


def _likelihood_ratios(engine: Engine, logits: Array, given: Examples) -> Array:
    """How much likelier each answer is from the text than from the labeller's habits."""
    rows, answers = given
    habits = (answers.sum(axis=0) + 1 / answers.shape[1]) / (len(rows) + 1)
    proba = engine.link.proba(_FLATTENING * logits[rows])
    by_habit = _likelihoods(engine, habits[None], answers)
    return np.asarray(_likelihoods(engine, proba, answers) / (by_habit + 1e-100))


def _likelihoods(engine: Engine, proba: Array, answers: Array) -> Array:
    absent = 1 - proba if isinstance(engine.link, SigmoidLink) else 1
    return np.asarray(np.where(answers, proba, absent).prod(axis=1, dtype=np.float64))
