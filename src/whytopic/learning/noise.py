"""Label noise: which of some given answers are right.

A labeller either knows a text's answer, or draws one from its own habits, whatever the text says
(MACE; Hovy et al. 2013). How often it knows is fitted to what the engine expects of each text.
"""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.confidence import chances
from whytopic.learning.engine import Engine
from whytopic.learning.examples import Examples
from whytopic.learning.links import SigmoidLink

_COMPETENCES = np.linspace(0, 0.99, 100)
_FLATTENING = 0.6  # the engine is surer of a close call than it should be
_NAMES_FLATTENING = 0.3  # and far more so where it has only label names to go by
_LEAST_EVIDENCE = 3  # the log-likelihood ratio at which answers are more than noise
_LEAST_CONSISTENCY = 0.35  # its competence, as judged with its other answers
_STRICTNESS = 3  # the power of the engine's own accuracy that a labeller must reach
_SHIFT_STEPS = 10


def credible(engine: Engine, logits: Array, hearsay: Examples) -> Array:
    """Whether to learn from each of a fallible labeller's answers. The engine has none of them.

    Answers can agree with each other and all be wrong. So only what was known before them can show
    that the labeller is competent, and it has an equal say on each answer.
    """
    nothing = np.zeros(len(hearsay.rows), bool)
    if not len(hearsay.rows):
        return nothing
    before = _likelihood_ratios(engine, _expected(engine, logits, hearsay), hearsay.answers)
    competence, evidence = _competence(before)
    # Poor names make a good labeller look poor, and good ones leave a middling one nothing to add.
    right = chances(engine, logits)
    accuracy = (right.sum() + 1) / (len(right) + 2)
    shown = min(competence, _agreement(engine, logits, right, hearsay))
    if shown < accuracy**_STRICTNESS or evidence < _LEAST_EVIDENCE:
        return nothing
    taught = with_more_examples(engine, hearsay).logits()[hearsay.rows]
    after = _likelihood_ratios(engine, engine.link.proba(_FLATTENING * taught), hearsay.answers)
    if (consistency := _competence(after)[0]) < _LEAST_CONSISTENCY:
        return nothing
    competence = min(competence / np.sqrt(accuracy), consistency)
    return _chances_of_knowing(np.sqrt(before * after), competence) > 0.5


def chances_of_error(engine: Engine, logits: Array, given: Examples) -> Array:
    """For each answer, the chance that it is wrong. `logits` must not have seen it."""
    proba = engine.link.proba(_FLATTENING * logits[given.rows])
    ratios = _likelihood_ratios(engine, proba, given.answers)
    knows = _chances_of_knowing(ratios, _competence(ratios)[0])
    return np.asarray((1 - knows) * (1 - _likelihoods(engine, proba, given.answers)))


def with_more_examples(engine: Engine, more: Examples) -> Engine:
    parts = zip(engine.examples, more, strict=True)
    return replace(engine, examples=Examples(*map(np.concatenate, parts)))


def _expected(engine: Engine, logits: Array, given: Examples) -> Array:
    """The probabilities for some texts, with each label's share halfway to that of their answers.

    Poor names get the shares wrong, but so does a labeller that has a favourite label.
    """
    link, logits = engine.link, logits[given.rows]
    shares = np.sqrt(link.proba(logits).mean(axis=0) * _habits(given.answers))
    logits = _NAMES_FLATTENING * logits
    for _ in range(_SHIFT_STEPS):
        logits = logits + np.log(shares / link.proba(logits).mean(axis=0))
    return link.proba(logits)


def _agreement(engine: Engine, logits: Array, right: Array, given: Examples) -> float:
    """How many of the engine's labels the answers confirm, of those that true answers would.

    A small model's wrong answers are often the engine's second guesses, which look likely enough.
    """
    expected = np.zeros(logits.shape)
    expected[engine.link.applies(logits)] = right
    expected = expected[given.rows]
    return float(np.sum(given.answers * (expected > 0)) / expected.sum()) if expected.any() else 1


def _competence(ratios: Array) -> tuple[float, float]:
    """The likeliest share of answers that are known; and its log-likelihood ratio against none."""
    evidence = [np.log(1 - share + share * ratios).sum() for share in _COMPETENCES]
    return float(_COMPETENCES[np.argmax(evidence)]), float(max(evidence))


def _chances_of_knowing(ratios: Array, competence: float) -> Array:
    return competence * ratios / (1 - competence + competence * ratios)


def _habits(answers: Array) -> Array:
    return np.asarray((answers.sum(axis=0) + 1 / answers.shape[1]) / (len(answers) + 1))


def _likelihood_ratios(engine: Engine, proba: Array, answers: Array) -> Array:
    """How much likelier each answer is from the text than from the labeller's habits."""
    by_habit = _likelihoods(engine, _habits(answers)[None], answers)
    return np.asarray(_likelihoods(engine, proba, answers) / (by_habit + 1e-100))


def _likelihoods(engine: Engine, proba: Array, answers: Array) -> Array:
    absent = 1 - proba if isinstance(engine.link, SigmoidLink) else 1
    return np.asarray(np.where(answers, proba, absent).prod(axis=1, dtype=np.float64))
