"""Make a fitted model answer its examples as it was told."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.examples import with_catch_all
from whytopic.classify.method import Task
from whytopic.learning.examples import Examples
from whytopic.scoring.calibration import Sigmoid
from whytopic.scoring.corrections import Corrections, fingerprints
from whytopic.scoring.model import Model

_MARGIN = 6  # by which a corrected score is right
_PIN = 50  # more than any table gives a text
_MOST_PINNED = 3_000_000  # examples times columns


class Memory(NamedTuple):
    """The texts that a classifier was given answers for, by their fingerprints."""

    examples: Array = fingerprints([])  # those that a person answered
    pins: Corrections | None = None  # offsets that give them those answers, whatever the table
    hearsay: Mapping[str, Array] = {}  # those on which each fallible labeller's answer stands

    def taught(
        self, model: Model, task: Task, texts: list[str], given: Examples
    ) -> tuple[Model, "Memory"]:
        """A newly fitted model, made to keep all of a person's answers; and the new memory.

        An earlier example's text may be gone, so its pin becomes its correction.
        """
        answered, width = [texts[row] for row in given.rows.tolist()], model.scorer.table.width
        kept = _joined(model.scorer.corrections, self.pins and self.pins.widened(width, -_PIN))
        kept = kept and kept.without(fingerprints(answered))
        model = replace(model, scorer=replace(model.scorer, corrections=kept))
        examples = np.intersect1d(self.examples, kept.fingerprints if kept else self.examples[:0])
        memory = Memory(examples, self.pins).plus(model, task, answered, given.answers)
        return with_corrections(model, task, texts, given), memory

    def plus(self, model: Model, task: Task, texts: list[str], answers: Array) -> "Memory":
        """This memory with more of a person's answers, which replace any earlier ones."""
        keys, width = fingerprints(texts), model.scorer.table.width
        earlier = self.pins and self.pins.widened(width, -_PIN).without(keys)
        pins = _joined(earlier, _pins(model, task, texts, answers))
        return Memory(np.union1d(self.examples, keys), pins, self.hearsay)


def with_corrections(model: Model, task: Task, texts: list[str], given: Examples) -> Model:
    """The model, made to answer its examples as it was told: a user's correction must stand."""
    by_text = dict(zip((texts[row] for row in given.rows.tolist()), given.answers, strict=True))
    by_text.pop("", None)
    if not by_text:
        return model
    scores, answers = model.scorer.scores(list(by_text)), np.array(list(by_text.values()))
    raw, answers = scores.raw, with_catch_all(answers, task)
    if isinstance(model.calibrator, Sigmoid):
        is_wrong = (raw > model.calibrator.threshold) != answers
        wanted = model.calibrator.threshold + np.where(answers, _MARGIN, -_MARGIN)
    else:
        is_wrong = answers & (raw < raw.max(axis=1, keepdims=True))
        is_wrong |= answers & ~scores.has_evidence[:, None]
        wanted = raw.max(axis=1, keepdims=True) + _MARGIN
    is_answered = np.logical_or(answers.any(axis=1), task.multi_label)
    rows = np.flatnonzero(is_wrong.any(axis=1) | ~is_answered)
    if not len(rows):
        return model
    offsets = np.where(is_wrong, wanted - raw, 0)[rows][:, model.scorer.table.column_topics]
    wrong = np.array(list(by_text), object)[rows].tolist()
    corrections = Corrections.of(wrong, offsets, is_answered[rows])
    if earlier := model.scorer.corrections:
        corrections = earlier.plus(corrections)
    return replace(model, scorer=replace(model.scorer, corrections=corrections))


def _pins(model: Model, task: Task, texts: list[str], answers: Array) -> Corrections | None:
    table = model.scorer.table
    texts = texts[: _MOST_PINNED // table.width]
    answers = with_catch_all(answers[: len(texts)], task)
    offsets = np.where(answers, _PIN, -_PIN)[:, table.column_topics]
    is_answered = np.logical_or(answers.any(axis=1), task.multi_label)
    return Corrections.of(texts, offsets, is_answered) if texts else None


def _joined(earlier: Corrections | None, later: Corrections | None) -> Corrections | None:
    """A text that is in both gets its later offsets."""
    if earlier and later:
        earlier = earlier.without(later.fingerprints)
    return earlier.plus(later) if earlier and later else earlier or later
