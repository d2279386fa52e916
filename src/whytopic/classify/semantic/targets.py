"""From the engine's answers to the scores that a table should give, and to their calibration."""

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.semantic.settings import MULTI_LABEL, TARGETS
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.engine import Engine
from whytopic.learning.links import SEVERAL_LABELS
from whytopic.scoring.calibration import Calibrator, Sigmoid, Softmax
from whytopic.scoring.table import WeightTable

_INVERSE_TEMPERATURES = np.geomspace(0.05, 5, 24)  # between which a fit interpolates
_CALIBRATED_ON = 2000  # documents
_LEAST_MARGIN = 0.3  # however doubtful an answer is, it stays the best
_LEAST_CEILING = 0.55  # a label that is given is more likely than not


def pseudo_labels(
    corpus: Corpus, prior: WeightTable, engine: Engine, logits: Array, chances: Array
) -> PseudoLabels:
    """`chances` has, for each label that the logits give, the chance that it is right."""
    (rows, answers), sure = engine.examples, 2 * MULTI_LABEL.threshold
    if engine.link is SEVERAL_LABELS:
        targets = np.clip(MULTI_LABEL.threshold + TARGETS.slope * logits, 0, sure)
        sides = (targets == sure).astype(np.int8)  # a label's own keyword may score far higher
    else:
        # The margin over all the other labels at which a softmax gives that chance.
        odds = chances / (1 - chances + 1e-6) * max(prior.width - 1, 1)
        margins = np.maximum(np.log(odds), _LEAST_MARGIN)[:, None]
        proba = engine.link.proba(logits)
        targets = margins * proba / proba.max(axis=1, keepdims=True)
        sides = np.zeros(targets.shape, np.int8)
    targets[rows], sides[rows] = sure * answers, 2 * answers - 1

    # Guesses and label names count for less as the examples come to suffice.
    need = 1 / (1 + (len(rows) / prior.width / TARGETS.enough_examples) ** 2)
    # So do the guesses about a few documents, which would only blur the zero-shot table.
    trust = (1 - engine.context["few texts"]) ** TARGETS.fading
    weights = np.full(len(corpus), need**2 * trust)
    weights[rows] = np.interp(need, [0, 1], TARGETS.example_weights)
    prior = prior.times(np.interp(need, [0, 1], [TARGETS.least_prior_share, 1]))
    gain = 1 / np.clip(weights.mean(), trust, 1)  # that table has nothing to lose on new words
    open_sides = sides if sides.any() else None
    return PseudoLabels(corpus, targets, prior, weights, TARGETS.penalty, open_sides, gain)


def calibrated(scores: Array, engine: Engine, accuracy: float, start: Calibrator) -> Calibrator:
    """The calibrator under which the labels that a table gives have `accuracy` as their mean."""
    is_open = ~np.isin(np.arange(len(scores)), engine.examples.rows)
    scores = scores[is_open | ~is_open.any()]
    scores = scores[:: len(scores) // _CALIBRATED_ON + 1]
    if isinstance(start, Sigmoid):
        plain = Sigmoid(start.threshold, start.inverse_temperature)
        surplus = plain(scores[scores > start.threshold]) - 0.5
        ceiling = 0.5 + 0.5 * (accuracy - 0.5) * len(surplus) / (surplus.sum() + 1e-9)
        return Sigmoid(
            plain.threshold, plain.inverse_temperature, min(max(ceiling, _LEAST_CEILING), 1)
        )
    means = [Softmax(inverse)(scores).max(axis=1).mean() for inverse in _INVERSE_TEMPERATURES]
    return Softmax(float(np.interp(accuracy, means, _INVERSE_TEMPERATURES)))
