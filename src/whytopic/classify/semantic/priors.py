"""What the labels' names say of each document, as the engine's sources of evidence."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.engine import Engine, standardised
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import Examples
from whytopic.learning.links import ONE_LABEL, SEVERAL_LABELS
from whytopic.scoring.calibration import AdaptiveSoftmax

_GUESS = AdaptiveSoftmax(2)  # the engine's weights are fitted to this; any other would do
_NARROW_SHARES = {"direction": 0, "contrast": 0.5}


def narrow_mix(mix: Mapping[str, float]) -> dict[str, float]:
    """Less of what gives every word a small weight: a corpus knows those words better."""
    return {name: weight * _NARROW_SHARES.get(name, 1) for name, weight in mix.items()}


class NameScores(NamedTuple):
    """Documents by labels."""

    plain: Array  # by the zero-shot table for one label a text, without its baseline
    rare: Array  # by the `narrow_mix`, with more weight on the terms that few documents have
    is_catch_all: Array  # one row
    teacher: Array | None = None  # cosines with the labels, as a teacher encodes them
    nearest: Array | None = None  # by the table for several labels a text


def one_label_engine(evidence: Evidence, scores: NameScores, examples: Examples) -> Engine:
    rare = standardised(scores.rare)
    sources = {
        "names": scores.plain,
        "standardised names": rare,
        "names by terms": standardised(evidence.by_terms(rare)),
        "catch-all": scores.is_catch_all,
    }
    if scores.teacher is not None:
        taught = standardised(scores.teacher) * evidence.trust_in_teacher
        sources |= {"teacher": taught, "teacher by regression": evidence.regression(taught)}
    guesses = _GUESS(scores.plain + scores.is_catch_all).astype(np.float32)
    return Engine(evidence, ONE_LABEL, guesses, sources, examples)


def several_labels_engine(evidence: Evidence, scores: NameScores, examples: Examples) -> Engine:
    """In a survey answer each word raises a label of its own, and an article has a main subject.

    So both are sources: the words' nearest labels, and what the engine makes of one label a text.
    """
    assert scores.nearest is not None
    rows, answers = examples
    main = one_label_engine(evidence, scores, Examples(rows[:0], answers[:0]))
    subject = ONE_LABEL.proba(main.logits())
    words = np.log1p(np.maximum(scores.nearest, 0))
    sources = {
        "constant": np.ones((1, words.shape[1]), np.float32),
        "more labels": np.full((1, words.shape[1]), np.log(words.shape[1]), np.float32),
        "names": scores.plain,
        "words": words,
        "words of the subject": words * subject,
        "log subject": ONE_LABEL.logits(subject),
    }
    guesses = scores.nearest**2 / (scores.nearest**2 + 9) * (scores.nearest > 0)
    traits = {"clear subjects": _clarity(evidence, subject)}
    return Engine(evidence, SEVERAL_LABELS, guesses.astype(np.float32), sources, examples, traits)


def _clarity(evidence: Evidence, proba: Array) -> float:
    """How far beyond chance the other documents foretell each one's label: Cohen's kappa."""
    foretold = evidence.regression(proba)[ONE_LABEL.applies(proba)].mean()
    chance = np.sum(proba.mean(axis=0) ** 2)
    return float(np.clip((foretold - chance) / (1 - chance + 1e-3), 0, 1))
