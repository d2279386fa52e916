"""How many texts the app's refit moves, and what it gains, beside a new fit."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.fitting.stages import micro_f1
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from benchmarks.tasks import cross_validated, fitted
from whytopic import Knowledge, TopicClassifier
from whytopic.learning.updating import UPDATE, UpdateSettings, updated

CHOSEN_ON = "agnews", "airline", "banking77", "bills", "dotnet_issues", "hint3_mattress"
MOST_TEXTS = 1000
VARIANTS = {
    "Refit": UPDATE,
    "with half the margin": replace(UPDATE, margin=UPDATE.margin / 2),
    "with a third of the penalty": replace(UPDATE, penalty=UPDATE.penalty / 3),
    "with no anchors": replace(UPDATE, anchors=0),
}
COLUMNS = (
    "moved by 1 confirmation",
    "and after 20 corrections",
    "at most",
    "moved by 1 correction",
    "gain from 20 corrections",
    "gain from 200 random answers",
)


def answers(classifier: TopicClassifier, task: LabelledTask) -> np.ndarray:
    return classifier._predicted(task.texts).indicators().astype(bool)


def refitted(
    base: TopicClassifier, task: LabelledTask, settings: UpdateSettings, rows: np.ndarray
) -> TopicClassifier:
    marks, twin = {task.texts[at]: 2 * task.gold[at] - 1 for at in rows}, copy(base)
    twin.model_ = updated(base.model, Knowledge.load(), task.texts, marks, settings)
    return twin


def figures(task: LabelledTask) -> dict[str, list[float]]:
    """Gains are in accuracy, or in micro F1, on the texts that were not answered."""
    base = fitted(task)
    first, order = answers(base, task), np.random.default_rng(0).permutation(len(task.texts))
    is_right = (first == task.gold).all(axis=1)[order]
    right, wrong = order[is_right], order[~is_right]
    ways = {name: partial(refitted, base, task, settings) for name, settings in VARIANTS.items()}

    def measure(learn) -> list[float]:
        def after(*rows: int) -> np.ndarray:
            return answers(learn(np.array(rows)), task)

        def moved(before: np.ndarray, now: np.ndarray) -> float:
            return (before != now).any(axis=1).mean()

        def gain(now: np.ndarray, rows: np.ndarray) -> float:
            new, old, gold = (np.delete(x, rows, axis=0) for x in (now, first, task.gold))
            return micro_f1(new, gold) - micro_f1(old, gold)

        corrected = after(*wrong[:20])
        confirmed = next(at for at in right if (corrected[at] == task.gold[at]).all())
        later = moved(corrected, after(*wrong[:20], confirmed))
        moves = moved(first, after(right[0])), later, later, moved(first, after(wrong[0]))
        return [*moves, gain(corrected, wrong[:20]), gain(after(*order[:200]), order[:200])]

    return {name: measure(way) for name, way in (ways | {"New fit": partial(fitted, task)}).items()}


def run() -> None:
    for kind, title in ("single", "One label a text"), ("multi", "Several labels a text"):
        tasks = [task for task in load_tasks(kind) if task.name not in CHOSEN_ON][::3]
        parts = (task.part(np.arange(len(task.texts))[:MOST_TEXTS]) for task in tasks)
        found = [cross_validated(task, figures) for task in parts]
        heading(f"{title}: {len(tasks)} tasks (%)", ["", *COLUMNS])
        for name in found[0]:
            table = 100 * np.array([task[name] for task in found])
            summary = np.where(np.array(COLUMNS) == "at most", table.max(0), table.mean(0))
            row(name, *(f"{figure:.1f}" for figure in summary))
