"""Discovery on every task, with the weights that were fitted without it."""

import warnings
from collections import Counter
from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import spearmanr
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.fitting.discovery import (
    called_new,
    held_out,
    nearly_all,
    wave_models,
    with_labels_withheld,
)
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import TopicModel
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement

DRAWS = 3  # of the rows that are left out
DOUBTFUL = 0.6  # a line for coherence and for stability


@cache
def fitted(task: LabelledTask, n_topics: int | str = "auto", seed: int = 0) -> TopicModel:
    with held_out(task.fold):
        return TopicModel(n_topics, random_state=seed).fit(task.texts)


def has_moved(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether each text's second topic is not its first one's match, which is one to one."""
    first, second = (np.unique(topics, return_inverse=True)[1] for topics in (first, second))
    matches = np.full(first.max() + 1, -1)
    rows, columns = linear_sum_assignment(contingency_matrix(first, second), maximize=True)
    matches[rows] = columns
    return matches[first] != second


def moves(task: LabelledTask, seed: int, left_out: float = 0.01) -> np.ndarray:
    """Whether each text moves when some rows that were left out are added; NaN for those."""
    rows, moved = nearly_all(task, seed, left_out), np.full(len(task.texts), np.nan)
    with held_out(task.fold):
        fewer = TopicModel().fit(task.part(rows).texts)
    moved[rows] = has_moved(fitted(task).labels_[rows], fewer.labels_)
    return moved


def groups(task: LabelledTask) -> dict[str, float]:
    gold, model = task.gold.argmax(axis=1), fitted(task)
    return {
        "V-measure": 100 * agreement(gold, fitted(task, len(task.labels)).labels_).v_measure,
        "AMI, count open": 100 * agreement(gold, model.labels_).ami,
        "labels": len(task.labels),
        "topics": len(model.topics_),
        "moved: 1% more rows": 100 * np.nanmean([moves(task, seed) for seed in range(DRAWS)]),
        "moved: another seed": 100 * has_moved(model.labels_, fitted(task, seed=1).labels_).mean(),
    }


def signals(tasks: list[LabelledTask]) -> None:
    """Whether coherence foretells a mixed topic, and stability one that a tenth more rows move."""
    topics = []
    for task in tasks:
        model, moved = fitted(task), moves(task, 0, left_out=0.1)
        for topic in (topic for topic in model.topics_ if topic.coherence and topic.stability):
            is_in = model.labels_ == topic.id
            figures = task.gold[is_in].mean(axis=0).max(), topic.stability, np.nanmean(moved[is_in])
            topics.append((len(model.topics_), topic.coherence, *figures))
    counts, coherence, purity, stability, moved = np.array(topics).T
    heading("Signals", ["signal", "models", "topics", "below", "if below", "if above", "Spearman"])
    for name, signal, outcome in ("coherence", coherence, purity), ("stability", stability, moved):
        for models, is_in in ("up to 20 topics", counts <= 20), ("more", counts > 20):
            x, y = signal[is_in], outcome[is_in]
            shares = np.mean(x < DOUBTFUL), y[x < DOUBTFUL].mean(), y[x >= DOUBTFUL].mean()
            cells = (f"{share:.0%}" for share in shares)
            row(name, models, len(x), *cells, f"{spearmanr(x, y).statistic:.2f}")


def waves(tasks: list[LabelledTask]) -> None:
    found = Counter()
    for task in tasks:
        with held_out(task.fold):
            found.update(map(tuple, called_new(task).tolist()))
        wave_models.cache_clear()
    heading("A second wave's topics", ["mostly of", "called new", "paired"])
    for name, is_new in ("the class that the first lacked", True), ("other classes", False):
        row(name, found[is_new, True], found[is_new, False])


def known_labels(task: LabelledTask, withheld: bool) -> list[float]:
    labels, is_new = with_labels_withheld(task, withheld)
    with held_out(task.fold):
        model = TopicModel(labels=labels).fit(task.texts)
    names = np.array([model.topic_names.get(topic, "") for topic in model.labels_.tolist()])
    is_right = names == np.array(task.labels)[task.gold.argmax(axis=1)]
    in_new = model.labels_ >= len(labels)
    return [
        in_new[is_new].mean() if withheld else 0,
        in_new[~is_new].mean(),
        is_right[~is_new].mean(),
    ]


def with_known_labels(tasks: list[LabelledTask]) -> None:
    columns = "withheld texts in new topics", "other texts in new topics", "their accuracy"
    heading("Known labels (%)", ["labels given", *columns])
    for name, withheld in ("three in four", True), ("all", False):
        figures = [known_labels(task, withheld) for task in tasks if len(task.labels) > 3]
        row(name, *(f"{100 * figure:.1f}" for figure in np.mean(figures, axis=0)))


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    tasks, figures = load_tasks("single"), []
    for task in tasks:
        found = groups(task)
        if not figures:
            heading("Discovery by task (%)", ["task", *found])
        figures.append(list(found.values()))
        row(task.name, *(f"{figure:.3g}" for figure in figures[-1]))
    for name, average in ("mean", np.mean), ("median", np.median):
        row(f"**{name}**", *(f"**{figure:.1f}**" for figure in average(figures, axis=0)))
    signals(tasks)
    waves(tasks)
    with_known_labels(tasks)
