"""What 200 answers are worth: right ones, partly wrong ones, and useless ones."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from benchmarks.fitting.stages import micro_f1
from benchmarks.peers import CachedEncoder
from benchmarks.task_sets import LabelledTask
from benchmarks.tasks import fitted, table, without
from whytopic import TopicClassifier

BUDGET = 200


class Labeller:
    """It looks its answers up, in a matrix of texts by labels."""

    def __init__(self, task: LabelledTask, answers: np.ndarray) -> None:
        names = (np.array(task.labels)[marks].tolist() for marks in answers)
        self.told = dict(zip(task.texts, names, strict=True))
        self.fallible = answers is not task.gold

    def __call__(self, texts: list[str], labels: Sequence[str]) -> list[list[str]]:
        return [self.told[text] for text in texts]


def partly_wrong(task: LabelledTask, share: float) -> np.ndarray:
    """So many of the answers name other labels, at random."""
    random, (size, count) = np.random.default_rng(0), task.gold.shape
    shifts = random.integers(1, count, size) * (random.random(size) < share)
    return np.array([np.roll(marks, by) for marks, by in zip(task.gold, shifts, strict=True)])


def consistently_wrong(task: LabelledTask, knowledge: float) -> np.ndarray:
    """As a model that is too small: it favours the first label, and goes by words at random."""
    words = HashingVectorizer(n_features=2**14).transform(task.texts)
    scores = words @ np.random.default_rng(0).normal(size=(words.shape[1], len(task.labels)))
    scores += knowledge * task.gold
    scores[:, 0] += 2
    return scores == scores.max(axis=1, keepdims=True)


def asking(task: LabelledTask, labeller, budget: int = BUDGET) -> TopicClassifier:
    classifier = TopicClassifier(task.labels, multi_label=task.multi_label)
    return classifier.fit(task.texts, labeller=labeller, budget=budget)


def score(classifier: TopicClassifier, task: LabelledTask) -> float:
    """Micro F1, which with one label a text is the accuracy."""
    return 100 * micro_f1(classifier._predicted(task.texts).indicators().astype(bool), task.gold)


def gain(taught: TopicClassifier, plain: TopicClassifier, task: LabelledTask) -> float:
    """Over no answers, on the rows that were not asked about."""
    rest = without(task, list(taught.asked_.answers))
    return score(taught, rest) - score(plain, rest)


def right(task: LabelledTask) -> dict[str, float]:
    chosen = asking(task, Labeller(task, task.gold))
    drawn = np.random.default_rng(0).permutation(len(task.texts))[:BUDGET]
    figures = {
        "random rows": score(fitted(task, drawn), task),
        "chosen rows": (found := score(chosen, task)),
        "its estimate is off by": abs(100 * chosen.asked_.curve[-1].accuracy - found),
    }
    if not task.multi_label:
        taught = fitted(task, list(chosen.asked_.answers), encoder=CachedEncoder())
        figures["chosen rows, with MiniLM"] = score(taught, task)
    return figures


def fallible(task: LabelledTask) -> dict[str, float]:
    plain = fitted(task)
    kinds = {
        "a fifth wrong": partly_wrong(task, 0.2),
        "random": partly_wrong(task, 1 - 1 / len(task.labels)),
        "consistently wrong": consistently_wrong(task, 0.7),
        "half right": consistently_wrong(task, 2.5),
    }
    return {name: gain(asking(task, Labeller(task, x)), plain, task) for name, x in kinds.items()}


def run() -> None:
    for kind, measure in ("single", "Accuracy"), ("multi", "Micro F1"):
        table(f"{measure} after {BUDGET} right answers (%)", kind, right)
        table(f"{measure}: a fallible labeller's gain on the other rows (points)", kind, fallible)
