"""Fit discovery's weights across the tasks: for rounds, counts, new topics and names.

`python -m benchmarks.fitting.discovery` writes them to the package, and one set for each fold,
fitted without that fold's tasks, to `discovery_folds.json`. Name some of `KINDS` to fit only those.
"""

import json
import sys
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_mutual_info_score, v_measure_score

from benchmarks.ablation import changed
from benchmarks.peers import embeddings
from benchmarks.task_sets import FOLDS, LabelledTask, load_tasks
from whytopic import Knowledge, TopicModel
from whytopic.arrays import unit_rows
from whytopic.classify.labels import as_labels
from whytopic.classify.method import Task
from whytopic.classify.semantic.reading import Reading
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.levels import measured_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.clustering.seeded import KnownLabels
from whytopic.discover.representation.candidates import described_candidates
from whytopic.discover.representation.profiles import Profiler
from whytopic.discover.settings import CLUSTERING, FITTED, FITTED_PATH, LEVELS
from whytopic.errors import WhytopicWarning
from whytopic.learning.evidence import Evidence
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.propagation import one_hot
from whytopic.learning.settings import TEACHER

FOLDS_PATH = Path(__file__).with_name("discovery_folds.json")
ROUND_GRID = {"regression": (3, 4, 6), "naive Bayes": (3, 4, 6), "expected share": (-1.5, -2, -3)}
LEVEL_GRID = {"log count": np.arange(15, 31) / 100, "stability": np.arange(9) / 20}
WORTH_OF_STABILITY = 0.02  # in AMI
LEVEL_NOISE = 0.01  # of a count's score, so that no near tie decides the weights
NEW_TOPIC_WEIGHT = 2  # a missed subject costs more than a spare topic, which a user can merge
NAME_PENALTY = 0.001
MERITS = np.array([2, 0.5, -0.25])  # of a name's cosines with the label, the texts and a rival's

Weights = dict[str, float]


class Grouping:
    """A task, embedded once to be clustered in many ways."""

    def __init__(self, task: LabelledTask) -> None:
        knowledge = Knowledge.load(None)
        pipeline = Pipeline(knowledge.tokenizer, knowledge, drop_boilerplate=True)
        self.embedded, self._gold = pipeline.embed(task.texts), task.gold.argmax(axis=1)
        self.ensemble, self._evidence = Ensemble.of(self.embedded), Evidence.of(self.embedded)

    def score(self, clusters: np.ndarray, measure: Callable) -> float:
        refined = refine(self._evidence, one_hot(clusters)).argmax(axis=1)
        return measure(self._gold, np.append(refined, -1)[self.embedded.corpus.documents])


def round_merits(task: LabelledTask, options: list[Weights]) -> list[float]:
    """The V-measure with the true number of topics."""
    grouping, merits = Grouping(task), []
    clusters = grouping.ensemble.clusters(len(task.labels))
    for weights in options:
        with using({"rounds": weights}):
            merits.append(grouping.score(clusters, v_measure_score))
    return merits


def level_merits(task: LabelledTask, options: list[Weights]) -> list[float]:
    """The AMI and the stability at the count that is chosen."""
    grouping, levels, merits = Grouping(task), [], []
    for measured in measured_levels(grouping.ensemble, grouping.embedded.graph):
        count = measured.level.n_topics
        with changed(CLUSTERING, {"runs": LEVELS.runs}):
            ami = grouping.score(grouping.ensemble.clusters(count), adjusted_mutual_info_score)
        levels.append(measured)
        merits.append(ami + WORTH_OF_STABILITY * measured.level.stability)
        if count >= max(64, len(task.labels)):
            break
    return [softmax([x.score(w) / LEVEL_NOISE for x in levels]) @ merits for w in options]


def grid_search(grid: dict, merits_of: Callable) -> list[Weights]:
    """The best weights without each fold, and then with all of them."""
    options = [dict(zip(grid, map(float, x), strict=True)) for x in product(*grid.values())]
    tasks = load_tasks("single")
    merits, folds = np.array([merits_of(t, options) for t in tasks]), [t.fold for t in tasks]
    return [options[merits[np.not_equal(folds, x)].sum(axis=0).argmax()] for x in range(FOLDS + 1)]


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


class Choice(NamedTuple):
    """The names that one topic was offered, and how good each was."""

    fold: int
    features: dict[str, np.ndarray]
    merits: np.ndarray
    importance: float = 1


def name_choices(task: LabelledTask, model: TopicModel) -> list[Choice]:
    """A name's merit is its cosine with the topic's gold label, if it has one, and with the
    topic's texts, less some of that with the nearest other topic's.

    The judge is MiniLM, so that the benchmark's, mpnet, has no part in the fit.
    """
    lexicon = model.model.scorer.tokenizer.lexicon
    profiler = Profiler(model.term_counts_, lexicon, Knowledge.load(None))
    described = [described_candidates(profiler, profiler.profile([t.id])) for t in model.topics_]
    names = sorted({name for phrases, *_ in described for name in phrases.spellings})
    vectors, labels = dict(zip(names, embeddings(names), strict=True)), embeddings(task.labels)
    texts = embeddings([text[: TEACHER.opening] for text in task.texts])
    centroids = unit_rows(one_hot(model.labels_).T @ texts)
    found = []
    for topic, (phrases, _, features) in zip(model.topics_, described, strict=True):
        shares = task.gold[model.labels_ == topic.id].mean(axis=0)
        offered = np.array([vectors[name] for name in phrases.spellings]).reshape(-1, len(texts.T))
        rivals = (offered @ np.delete(centroids, topic.id, axis=0).T).max(axis=1)
        parts = offered @ ((shares >= 0.5) @ labels), offered @ centroids[topic.id], rivals
        merits = MERITS @ np.array(parts)
        found.append(Choice(task.fold, features, merits, 1 / len(described)))
    return [choice for choice in found if len(choice.merits)]


def best_weights(choices: list[Choice], penalty: float) -> dict[str, float]:
    """The weights under which an option that is drawn by its score has the highest merit."""
    matrices = [np.array(list(choice.features.values()), float).T for choice in choices]
    scales = np.vstack([matrix - matrix.mean(axis=0) for matrix in matrices]).std(axis=0) + 0.02
    total = sum(choice.importance for choice in choices)

    def loss(weights):
        value, gradient = penalty * weights @ weights, 2 * penalty * weights
        for matrix, (_, _, merits, importance) in zip(matrices, choices, strict=True):
            chances = softmax(matrix @ (weights / scales))
            expected, share = chances @ merits, importance / total
            value -= share * expected
            gradient -= share * (chances * (merits - expected)) @ matrix / scales
        return value, gradient

    weights = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x / scales
    return dict(zip(choices[0].features, weights.round(2).tolist(), strict=True))


def name_weights() -> list[Weights]:
    choices = []
    with using({"names": {"pair": 0}}):  # the features may be others than those last fitted
        for task in load_tasks("single"):
            choices += name_choices(task, TopicModel(len(task.labels)).fit(task.texts))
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
