"""What 200 answers are worth: right ones, partly wrong ones, and useless ones."""

from collections.abc import Sequence

import numpy as np

from benchmarks.task_sets import LabelledTask
from benchmarks.tasks import accuracy, fitted, table, without
from whytopic import TopicClassifier

BUDGET = 200


class Labeller:
    """It looks its answers up. So many of them are wrong, and it then says that it is fallible."""

    def __init__(self, task: LabelledTask, wrong: float = 0) -> None:
        random, truth, count = np.random.default_rng(0), task.gold.argmax(axis=1), len(task.labels)
        shifts = random.integers(1, count, len(truth)) * (random.random(len(truth)) < wrong)
        self.told = dict(
            zip(task.texts, np.array(task.labels)[(truth + shifts) % count], strict=True)
        )
        self.fallible = wrong > 0

    def __call__(self, texts: list[str], labels: Sequence[str]) -> list[str]:
        return [self.told[text] for text in texts]


def asking(task: LabelledTask, labeller, budget: int = BUDGET) -> TopicClassifier:
    return TopicClassifier(task.labels).fit(task.texts, labeller=labeller, budget=budget)


def gain(taught: TopicClassifier, plain: TopicClassifier, task: LabelledTask) -> float:
    """Over no answers, on the rows that were not asked about."""
    rest = without(task, list(taught.asked_.answers))
    return accuracy(taught, rest) - accuracy(plain, rest)


def right(task: LabelledTask) -> dict[str, float]:
    chosen = asking(task, Labeller(task))
    drawn = np.random.default_rng(0).permutation(len(task.texts))[:BUDGET]
    return {
        "fold": task.fold,
        "random rows": accuracy(fitted(task, drawn), task),
        "chosen rows": accuracy(chosen, task),
        "its estimate": 100 * chosen.asked_.curve[-1].accuracy,
    }


def fallible(task: LabelledTask) -> dict[str, float]:
    plain, wrong = fitted(task), {"a fifth wrong": 0.2, "useless": 1 - 1 / len(task.labels)}
    return {name: gain(asking(task, Labeller(task, x)), plain, task) for name, x in wrong.items()}


def run() -> None:
    table(f"Accuracy after {BUDGET} right answers (%)", "single", right)
    table("A fallible labeller's gain on the other rows (points)", "single", fallible)
