"""Make a fitted model answer its examples as it was told."""

from dataclasses import replace

import numpy as np

from whytopic.classify.examples import with_catch_all
from whytopic.classify.method import Task
from whytopic.learning.examples import Examples
from whytopic.scoring.calibration import Sigmoid
from whytopic.scoring.corrections import Corrections
from whytopic.scoring.model import Model

_MARGIN = 6  # by which a corrected score is right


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
