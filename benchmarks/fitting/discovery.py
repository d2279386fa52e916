"""Fit discovery's weights across the tasks: for rounds, counts, new topics, changes and names.

`python -m benchmarks.fitting.discovery` writes them to the package, and one set for each fold,
fitted without that fold's tasks, to `discovery_folds.json`. Name some of `KINDS` to fit only those.
"""

import json
import sys
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from functools import cache
from itertools import product, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_mutual_info_score, v_measure_score

from benchmarks.ablation import changed
from benchmarks.peers import embeddings
from benchmarks.task_sets import FOLDS, LabelledTask, load_tasks
from whytopic import Knowledge, TopicModel, analysis
from whytopic.arrays import unit_rows
from whytopic.classify.labels import as_labels
from whytopic.classify.method import Task
from whytopic.classify.semantic.reading import Reading
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.levels import expected_log_count, measured_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.clustering.seeded import KnownLabels
from whytopic.discover.representation.candidates import described_candidates
from whytopic.discover.representation.profiles import Profiler
from whytopic.discover.settings import CLUSTERING, FITTED, FITTED_PATH, LEVELS
from whytopic.errors import WhytopicWarning
from whytopic.learning.evidence import Evidence
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.propagation import one_hot

FOLDS_PATH = Path(__file__).with_name("discovery_folds.json")
ROUND_GRID = {"regression": (3, 4, 6), "naive Bayes": (3, 4, 6), "expected share": (-1.5, -2, -3)}
LEVEL_GRID = {
    "log count": np.arange(18, 29) / 100,
    "log count, if narrow": np.arange(6) / 100,
    "stability": np.arange(4) / 10,
    "temperature": (0.01, 0.02, 0.03),
}
GREAT_LOSS = 0.05  # in AMI, which costs double
COST_OF_DRIFT = 0.2  # in AMI, of a change in the count's logarithm with 1% fewer rows
GRID_NOISE = 0.002  # of a mean merit, so that no near tie decides the weights
NEW_TOPIC_WEIGHT = 2  # a missed subject costs more than a spare topic, which a user can merge
NAME_PENALTY = 0.003
MERIT_TEMPERATURE = 0.1
JUDGED_TEXTS, JUDGED_CHARACTERS = 16, 250  # of a topic
MERITS = np.array([2, 0.5, -0.25])  # of a name's cosines with the label, the texts and a rival's

Weights = dict[str, float]


class Grouping:
    """A task, embedded once to be clustered in many ways."""

    def __init__(self, task: LabelledTask) -> None:
        knowledge = Knowledge.load(None)
        tokenizer = knowledge.tokenizer.with_pieces(knowledge.pack.pieces.spellings)
        pipeline = Pipeline(tokenizer, knowledge, drop_boilerplate=True)
        self.embedded, self._gold = pipeline.embed(task.texts), task.gold.argmax(axis=1)
        self.ensemble, self._evidence = Ensemble.of(self.embedded), Evidence.of(self.embedded)

    def topics(self, clusters: np.ndarray) -> np.ndarray:
        """For each text, after refinement."""
        refined = refine(self._evidence, one_hot(clusters)).argmax(axis=1)
        return np.append(refined, -1)[self.embedded.corpus.documents]

    def score(self, clusters: np.ndarray, measure: Callable) -> float:
        return measure(self._gold, self.topics(clusters))


def round_merits(task: LabelledTask, options: list[Weights]) -> list[float]:
    """The V-measure with the true number of topics."""
    grouping, merits = Grouping(task), []
    clusters = grouping.ensemble.clusters(len(task.labels))
    for weights in options:
        with using({"rounds": weights}):
            merits.append(grouping.score(clusters, v_measure_score))
    return merits


def level_merits(task: LabelledTask, options: list[Weights]) -> list[float]:
    """A count costs the AMI that it loses to the best, a great loss more, and its drift."""
    grouping, fewer = Grouping(task), Grouping(task.part(nearly_all(task)))
    levels, others = (
        list(takewhile(lambda x: x.level.n_topics <= 80, measured_levels(g.ensemble, g.embedded)))
        for g in (grouping, fewer)
    )
    counts = [x.level.n_topics for x in levels]
    with changed(CLUSTERING, {"runs": LEVELS.runs}):
        clusterings = map(grouping.ensemble.clusters, counts)
        amis = [grouping.score(clusters, adjusted_mutual_info_score) for clusters in clusterings]
    chosen, again = np.array(
        [[expected_log_count(x, w) for w in options] for x in (levels, others)]
    )
    loss = max(amis) - np.interp(chosen, np.log(counts), amis)
    return -loss * (1 + loss / GREAT_LOSS) - COST_OF_DRIFT * np.abs(chosen - again)


def nearly_all(task: LabelledTask, seed: int = 0, left_out: float = 0.01) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(task.texts))[
        int(left_out * len(task.texts)) :
    ]


def grid_search(grid: dict, merits_of: Callable) -> list[Weights]:
    """The mean of the best weights without each fold, and then with all of them."""
    points, tasks = np.array(list(product(*grid.values())), float), load_tasks("single")
    options = [dict(zip(grid, point, strict=True)) for point in points.tolist()]
    merits, folds = np.array([merits_of(t, options) for t in tasks]), [t.fold for t in tasks]
    means = [merits[np.not_equal(folds, fold)].mean(axis=0) for fold in range(FOLDS + 1)]
    best = softmax(np.array(means) / GRID_NOISE, axis=1) @ points
    return [dict(zip(grid, point, strict=True)) for point in best.round(3).tolist()]


def with_labels_withheld(task: LabelledTask, withheld: bool) -> tuple[list[str], np.ndarray]:
    """The labels but for every fourth by size, or all; and whether each text has none of them."""
    left_out = np.argsort(-task.gold.sum(axis=0), kind="stable")[1::4] if withheld else []
    return np.delete(task.labels, left_out).tolist(), task.gold[:, left_out].any(axis=1)


def new_topic_weights() -> list[Weights]:
    """A logistic regression on whether a text's label was withheld."""
    lessons = []
    for task, withheld in product(load_tasks("single"), (True, False)):
        if len(task.labels) < 4:
            continue
        task = task.part(np.arange(len(task.texts))[:2000])
        labels, is_new = with_labels_withheld(task, withheld)
        reading = Reading.of(Task(as_labels(labels), Knowledge.load(None), allow_other=True))
        pipeline = Pipeline(reading.tokenizer, reading.task.knowledge, drop_boilerplate=True)
        known = KnownLabels.of(reading, pipeline.embed(task.texts))
        features, documents = known.features(), known.fit.corpus.documents
        matrix, is_new = np.column_stack(list(features.values())), is_new[documents >= 0]
        weights = np.where(is_new, NEW_TOPIC_WEIGHT, 1) * (1 + withheld) * 100 / len(is_new)
        lessons.append((task.fold, matrix[documents[documents >= 0]], is_new, weights))
    fits = []
    for fold in range(FOLDS + 1):
        parts = map(np.concatenate, zip(*(x[1:] for x in lessons if x[0] != fold), strict=True))
        [coefficients] = LogisticRegression(fit_intercept=False).fit(*parts).coef_
        fits.append(dict(zip(features, coefficients.round(2).tolist(), strict=True)))
    return fits


class Waves(NamedTuple):
    """Two halves of a task, of which the first lacks a large class."""

    first: list[str]
    second: list[str]
    is_new: np.ndarray  # for each text of the second

    @classmethod
    def of(cls, task: LabelledTask, rank: int = 0) -> "Waves":
        is_new = task.gold[:, np.argsort(-task.gold.sum(axis=0), kind="stable")[rank]]
        first, second = np.arange(0, len(is_new), 2), np.arange(1, len(is_new), 2)
        return cls(task.part(first[~is_new[first]]).texts, task.part(second).texts, is_new[second])


@cache
def wave_models(task: LabelledTask) -> list[tuple[TopicModel, TopicModel, np.ndarray]]:
    """A model of each wave, and the withheld class's share of each of the second's topics."""
    found, count = [], len(task.labels)
    waves = [Waves.of(task, rank) for rank in range(2)]
    after = TopicModel(count).fit(waves[0].second)
    for first, _, is_new in waves:
        shares = np.array([is_new[after.labels_ == topic.id].mean() for topic in after.topics_])
        found.append((TopicModel(count - 1).fit(first), after, shares))
    return found


def called_new(task: LabelledTask) -> np.ndarray:
    """For each topic of a second wave: whether it is mostly new, and whether it is called so."""
    found = []
    for before, after, shares in wave_models(task):
        new = analysis.topic_changes(before, after).filter(change="new")["after"].to_list()
        found += [(shares[topic.id] > 0.5, topic.id in new) for topic in after.topics_]
    return np.array(found)


def change_merits(task: LabelledTask, options: list[Weights]) -> list[float]:
    """The new topics that are called new, less the old ones, which count for less."""
    merits = []
    for weights in options:
        with using({"changes": weights}):
            is_new, is_called = called_new(task).T
        merits.append(np.sum(is_called * np.where(is_new, NEW_TOPIC_WEIGHT, -1)) / 100)
    wave_models.cache_clear()
    return merits


class Choice(NamedTuple):
    """The names that one topic was offered, and how good each was."""

    fold: int
    features: dict[str, np.ndarray]
    merits: np.ndarray
    importance: float = 1


def name_choices(task: LabelledTask, importance: float) -> list[Choice]:
    """A name's merit is its cosine with the gold labels of the topic's texts, and with those
    texts, less some of that with the nearest other topic's.

    The judge is MiniLM, so that the benchmark's, mpnet, has no part in the fit.
    """
    model = TopicModel(len(task.labels)).fit(task.texts)
    lexicon = model.model.scorer.tokenizer.lexicon
    profiler = Profiler(model.term_counts_, lexicon, Knowledge.load(None))
    members = [np.flatnonzero(model.labels_ == topic.id) for topic in model.topics_]
    openings = [[task.texts[r][:JUDGED_CHARACTERS] for r in x[:JUDGED_TEXTS]] for x in members]
    centroids = unit_rows(np.array([embeddings(texts).mean(axis=0) for texts in openings]))
    labels, found = embeddings(task.labels), []
    for index, rows in enumerate(members):
        phrases, _, features = described_candidates(profiler, profiler.profile([index]))
        if len(phrases.spellings):
            offered = embeddings(list(phrases.spellings))
            rivals = (offered @ np.delete(centroids, index, axis=0).T).max(axis=1)
            gold = task.gold[rows].mean(axis=0) @ labels
            merits = MERITS @ np.array([offered @ gold, offered @ centroids[index], rivals])
            found.append(Choice(task.fold, features, merits, importance / len(members)))
    return found


def best_weights(choices: list[Choice], penalty: float) -> dict[str, float]:
    """ListNet (Cao et al. 2007): the scores' softmax is fitted to the merits'."""
    matrices = [np.array(list(choice.features.values()), float).T for choice in choices]
    scales = np.vstack([matrix - matrix.mean(axis=0) for matrix in matrices]).std(axis=0) + 0.02
    total = sum(choice.importance for choice in choices)
    targets = [softmax(choice.merits / MERIT_TEMPERATURE) for choice in choices]

    def loss(weights):
        value, gradient = penalty * weights @ weights, 2 * penalty * weights
        for matrix, target, choice in zip(matrices, targets, choices, strict=True):
            logs, share = log_softmax(matrix @ (weights / scales)), choice.importance / total
            value -= share * target @ logs
            gradient += share * (np.exp(logs) - target) @ matrix / scales
        return value, gradient

    weights = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x / scales
    return dict(zip(choices[0].features, weights.round(2).tolist(), strict=True))


def name_weights() -> list[Weights]:
    """From each task, and from a very small part of it."""
    choices = []
    with using({"names": {"phrase": 0}}):  # the features may be others than those last fitted
        for task in load_tasks("single"):
            small = task.with_labels(np.argsort(-task.gold.sum(axis=0), kind="stable")[:8])
            choices += name_choices(task, 1)
            choices += name_choices(small.part(small.drawn_examples(15)), 0.5)
    return [
        best_weights([choice for choice in choices if choice.fold != fold], NAME_PENALTY)
        for fold in range(FOLDS + 1)
    ]


@contextmanager
def using(weights: dict[str, Weights]):
    before = dict(FITTED)
    FITTED.update(weights)
    try:
        yield
    finally:
        FITTED.update(before)


def held_out(fold: int):
    return using(json.loads(FOLDS_PATH.read_bytes())[fold])


KINDS = {
    "rounds": lambda: grid_search(ROUND_GRID, round_merits),
    "levels": lambda: grid_search(LEVEL_GRID, level_merits),
    "new topics": new_topic_weights,
    "changes": lambda: grid_search({"least cosine": np.arange(2, 11) / 20}, change_merits),
    "names": name_weights,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", WhytopicWarning)
    folds = json.loads(FOLDS_PATH.read_bytes())
    for kind in sys.argv[1:] or KINDS:
        for fit, weights in zip([*folds, FITTED], KINDS[kind](), strict=True):
            fit[kind] = weights
        FITTED_PATH.write_text(json.dumps(FITTED, indent=1) + "\n")
        FOLDS_PATH.write_text(json.dumps(folds) + "\n")
