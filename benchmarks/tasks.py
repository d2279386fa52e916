"""Every task, scored with the weights that were fitted without it."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.fitting.folds import held_out
from benchmarks.fitting.stages import micro_f1
from benchmarks.peers import CachedEncoder
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import TopicClassifier
from whytopic.errors import WhytopicWarning
from whytopic.learning.settings import TEACHER

EXAMPLES, CODED = 8, 200


def fitted(task: LabelledTask, examples: Sequence[int] = (), **options) -> TopicClassifier:
    classifier = TopicClassifier(task.labels, multi_label=task.multi_label, **options)
    return classifier.fit(task.texts, task.answers(examples))


def accuracy(classifier: TopicClassifier, task: LabelledTask) -> float:
    gold = np.array(task.labels)[task.gold.argmax(axis=1)]
    return 100 * classifier.score(task.texts, gold)


def calibration_error(classifier: TopicClassifier, task: LabelledTask) -> float:
    """The mean gap between the score of a given label and its accuracy, over ten equal bands."""
    proba = classifier.predict_proba(task.texts)
    is_given = proba > 0.5 if task.multi_label else proba == proba.max(axis=1, keepdims=True)
    scores, right = proba[is_given & (proba > 0)], task.gold[is_given & (proba > 0)]
    bands = np.minimum(scores * 10, 9).astype(int)
    return 100 * np.abs(np.bincount(bands, scores - right)).sum() / len(scores)


def without(task: LabelledTask, rows) -> LabelledTask:
    return task.part(np.setdiff1d(np.arange(len(task.texts)), rows))


def one_label(task: LabelledTask) -> dict[str, float]:
    examples = task.drawn_examples(EXAMPLES)
    rest = np.setdiff1d(np.arange(len(task.texts)), examples)
    plain, fit, taught = TopicClassifier(task.labels), fitted(task), fitted(task, examples)
    half = fitted(task.part([*examples, *rest[::2]]), range(len(examples)))
    return {
        "no fit": accuracy(plain, task),
        "fitted": accuracy(fit, task),
        "its estimate": 100 * fit.estimated_accuracy_,
        "8 examples": accuracy(taught, task.part(rest)),
        "outside the fit": accuracy(half, task.part(rest[1::2])),
        "calibration: no fit": calibration_error(plain, task),
        "calibration: fitted": calibration_error(fit, task),
        "calibration: 8 examples": calibration_error(taught, task.part(rest)),
        "calibration: outside": calibration_error(half, task.part(rest[1::2])),
    }


def with_teacher(task: LabelledTask) -> dict[str, float]:
    examples, encoder = task.drawn_examples(EXAMPLES), CachedEncoder()
    return {
        "fitted": accuracy(fitted(task, encoder=encoder), task),
        "8 examples": accuracy(fitted(task, examples, encoder=encoder), without(task, examples)),
    }


def minilm_alone(task: LabelledTask) -> dict[str, float]:
    encoder, gold, examples = (
        CachedEncoder(),
        task.gold.argmax(axis=1),
        task.drawn_examples(EXAMPLES),
    )
    vectors = encoder.encode([text.lstrip(" |")[: TEACHER.opening] for text in task.texts])
    cosines = vectors @ encoder.encode([f"This text is about {x}." for x in task.labels]).T
    regression = LogisticRegression(C=10, max_iter=500).fit(vectors[examples], gold[examples])
    return {
        "cosine": 100 * np.mean(cosines.argmax(axis=1) == gold),
        "centred on the corpus": 100
        * np.mean((cosines - cosines.mean(axis=0)).argmax(axis=1) == gold),
        "8 examples": 100 * np.delete(regression.predict(vectors) == gold, examples).mean(),
    }


def several_labels(task: LabelledTask) -> dict[str, float]:
    fit, rest = fitted(task), without(task, range(CODED))
    coded = fitted(task, range(CODED))
    found = fit.predict_proba(task.texts) > 0.5
    plain = TopicClassifier(task.labels, multi_label=True).predict_proba(task.texts) > 0.5
    return {
        "F1, no fit": 100 * micro_f1(plain, task.gold),
        "F1, fitted": 100 * micro_f1(found, task.gold),
        "count error": 100 * np.abs((1 * found - task.gold).sum(axis=0)).sum() / task.gold.sum(),
        "F1, 200 coded": 100 * micro_f1(coded.predict_proba(rest.texts) > 0.5, rest.gold),
        "calibration: fitted": calibration_error(fit, task),
        "calibration: 200 coded": calibration_error(coded, rest),
    }


def cross_validated(task: LabelledTask, measure: Callable[[LabelledTask], dict]) -> dict:
    with held_out(task.fold), warnings.catch_warnings():
        warnings.simplefilter("ignore", WhytopicWarning)
        return measure(task)


def table(title: str, kind: str, measure: Callable[[LabelledTask], dict[str, float]]) -> None:
    figures = []
    for task in load_tasks(kind):
        found = cross_validated(task, measure)
        if not figures:
            heading(title, ["task", *found])
        figures.append(list(found.values()))
        row(task.name, *(f"{figure:.1f}" for figure in figures[-1]))
    row("**mean**", *(f"**{figure:.1f}**" for figure in np.mean(figures, axis=0)))


def run() -> None:
    table("One label a text (%)", "single", one_label)
    table("Several labels a text (%)", "multi", several_labels)
