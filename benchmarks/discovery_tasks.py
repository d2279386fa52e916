"""Discovery on every task, with the weights that were fitted without it."""

import warnings
from collections import Counter
from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import spearmanr
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.fitting.discovery import held_out
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import TopicModel, analysis
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement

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


def groups(task: LabelledTask) -> dict[str, float]:
    gold, model, again = task.gold.argmax(axis=1), fitted(task), fitted(task, seed=1)
    rows = np.random.default_rng(0).permutation(len(gold))[len(gold) // 100 :]
    with held_out(task.fold):
        fewer = TopicModel().fit(task.part(rows).texts)
    return {
        "V-measure": 100 * agreement(gold, fitted(task, len(task.labels)).labels_).v_measure,
        "AMI, count open": 100 * agreement(gold, model.labels_).ami,
        "labels": len(task.labels),
        "topics": len(model.topics_),
        "moved: 1% more rows": 100 * has_moved(fewer.labels_, model.labels_[rows]).mean(),
        "moved: another seed": 100 * has_moved(model.labels_, again.labels_).mean(),
    }


def signals(tasks: list[LabelledTask]) -> None:
    """Whether coherence foretells a mixed topic, and stability one that moves with the seed."""
    topics = []
    for task in tasks:
        model = fitted(task)
        moved = has_moved(model.labels_, fitted(task, seed=1).labels_)
        for topic in (topic for topic in model.topics_ if topic.coherence and topic.stability):
            is_in = model.labels_ == topic.id
            figures = task.gold[is_in].mean(axis=0).max(), topic.stability, moved[is_in].mean()
            topics.append((len(model.topics_), topic.coherence, *figures))
    counts, coherence, purity, stability, moved = np.array(topics).T
    heading("Signals", ["signal", "models", "topics", "below", "if below", "if above", "Spearman"])
    for name, signal, outcome in ("coherence", coherence, purity), ("stability", stability, moved):
        for models, is_in in ("up to 20 topics", counts <= 20), ("more", counts > 20):
            x, y = signal[is_in], outcome[is_in]
            shares = np.mean(x < DOUBTFUL), y[x < DOUBTFUL].mean(), y[x >= DOUBTFUL].mean()
            cells = (f"{share:.0%}" for share in shares)
            row(name, models, len(x), *cells, f"{spearmanr(x, y).statistic:.2f}")


def waves(task: LabelledTask) -> Counter:
    """Two halves of a task, of which the first lacks the largest class."""
    gold, count = task.gold.argmax(axis=1), len(task.labels)
    halves = np.arange(0, len(gold), 2), np.arange(1, len(gold), 2)
    withheld = np.bincount(gold).argmax()
    before = TopicModel(count - 1).fit(task.part(halves[0][gold[halves[0]] != withheld]).texts)
    after = TopicModel(count).fit(task.part(halves[1]).texts)
    changes = dict(analysis.topic_changes(before, after).select("after", "change").rows())
    return Counter(
        (np.mean(gold[halves[1]][after.labels_ == t.id] == withheld) > 0.5, changes[t.id] == "new")
        for t in after.topics_
    )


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
    found = sum(map(waves, tasks), Counter())
    heading("A second wave's topics", ["mostly of", "called new", "paired"])
    for name, is_new in ("the class that the first lacked", True), ("other classes", False):
        row(name, found[is_new, True], found[is_new, False])
