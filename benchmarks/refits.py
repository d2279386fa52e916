"""How many texts the app's refit moves, and what it gains, beside a new fit."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from benchmarks.corpora import SHARED
from benchmarks.fitting.stages import micro_f1
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from benchmarks.tasks import cross_validated, fitted
from whytopic import Knowledge, SentimentModel, TopicClassifier
from whytopic.learning.updating import UPDATE, Lesson, UpdateSettings, updated

CHOSEN_ON = "agnews", "airline", "banking77", "bills", "dotnet_issues", "hint3_mattress"
MOST_TEXTS = 1000
VARIANTS = {
    "Refit": UPDATE,
    "with twice the margin": replace(UPDATE, margin=2 * UPDATE.margin),
    "with anchors that hold nothing": replace(UPDATE, anchor_weight=0),
}
COLUMNS = (
    "moved by 1 confirmation, at most",
    "moved by 1 correction",
    "gain from 20 corrections",
    "gain from 200 random answers",
)


def answers(classifier: TopicClassifier, task: LabelledTask) -> np.ndarray:
    return classifier._predicted(task.texts).indicators().astype(bool)


def refitted(
    base: TopicClassifier, task: LabelledTask, settings: UpdateSettings, *refits: Sequence[int]
) -> TopicClassifier:
    twin, marks = copy(base), {}
    for rows in refits:
        known, marks = set(marks), marks | {task.texts[at]: 2 * task.gold[at] - 1 for at in rows}
        lesson = Lesson(marks, known, task.texts)
        twin.model_ = updated(twin.model, Knowledge.load(), lesson, settings)
    return twin


def figures(task: LabelledTask) -> dict[str, list[float]]:
    """Gains are in accuracy, or in micro F1, on the texts that were not answered."""
    base = fitted(task)
    first, order = answers(base, task), np.random.default_rng(0).permutation(len(task.texts))
    wrong = order[(first != task.gold).any(axis=1)[order]]
    ways = {name: partial(refitted, base, task, settings) for name, settings in VARIANTS.items()}

    def measure(learn) -> list[float]:
        def after(*refits: Sequence[int]) -> np.ndarray:
            return answers(learn(*refits), task)

        def moved(before: np.ndarray, now: np.ndarray) -> float:
            return (before != now).any(axis=1).mean()

        def gain(now: np.ndarray, rows: np.ndarray) -> float:
            new, old, gold = (np.delete(x, rows, axis=0) for x in (now, first, task.gold))
            return micro_f1(new, gold) - micro_f1(old, gold)

        corrected = after(wrong[:20])
        is_right = (corrected == task.gold).all(axis=1)
        confirmed = next(at for at in order if is_right[at] and at not in wrong[:20])
        moves = moved(corrected, after(wrong[:20], [confirmed])), moved(first, after(wrong[:1]))
        return [*moves, gain(corrected, wrong[:20]), gain(after(order[:200]), order[:200])]

    ways["New fit"] = lambda *refits: fitted(task, np.concatenate(refits))
    return {name: measure(way) for name, way in ways.items()}


def sentiment_table() -> None:
    """Each text of a task stands for a mention."""
    heading("Corrected sentiments (%)", ["", "moved by 1", "gain from 20", "gain from 100"])
    for path in sorted((SHARED / "tasks" / "tone").glob("*.parquet")):
        texts, truth = map(np.array, pl.read_parquet(path)["text", "sentiment"].head(1500))
        model = SentimentModel().fit(texts)
        first, found = model.predict(texts), []
        wrong = np.random.default_rng(0).permutation(np.flatnonzero(first != truth))
        for rows in wrong[:1], wrong[:20], wrong[:100]:
            now = model._corrected(dict(zip(texts[rows], truth[rows], strict=True)), texts)
            now = now.predict(texts)
            change = now != first if len(rows) == 1 else 1 * (now == truth) - (first == truth)
            found.append(100 * np.delete(change, rows).mean())
        row(path.stem, *(f"{figure:.1f}" for figure in found))


def run() -> None:
    sentiment_table()
    for kind, title in ("single", "One label a text"), ("multi", "Several labels a text"):
        tasks = [task for task in load_tasks(kind) if task.name not in CHOSEN_ON][::3]
        parts = (task.part(np.arange(len(task.texts))[:MOST_TEXTS]) for task in tasks)
        found = [cross_validated(task, figures) for task in parts]
        heading(f"{title}: {len(tasks)} tasks (%)", ["", *COLUMNS])
        for name in found[0]:
            table = 100 * np.array([task[name] for task in found])
            summary = table[:, 0].max(), *table[:, 1:].mean(axis=0)
            row(name, *(f"{figure:.1f}" for figure in summary))
