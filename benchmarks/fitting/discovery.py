"""Fit discovery's weights across the tasks: those that choose a count, and those that rank names.

`python -m benchmarks.fitting.discovery` writes them to the package, and one set for each fold,
fitted without that fold's tasks, to `discovery_folds.json`.
"""

import json
import warnings
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.ablation import changed
from benchmarks.peers import embeddings
from benchmarks.task_sets import FOLDS, LabelledTask, load_tasks
from whytopic import Knowledge, TopicModel
from whytopic.arrays import unit_rows
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.levels import level_features, measured_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.representation.candidates import described_candidates
from whytopic.discover.representation.profiles import Profiler
from whytopic.discover.settings import CLUSTERING, FITTED, FITTED_PATH, LEVELS
from whytopic.errors import WhytopicWarning
from whytopic.learning.evidence import Evidence
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.propagation import one_hot
from whytopic.learning.settings import TEACHER

FOLDS_PATH = Path(__file__).with_name("discovery_folds.json")
PENALTIES = {"levels": 0.0005, "names": 0.0005}
MERITS = np.array([2, 1, -0.5])  # of a name's cosines with the label, the texts and a rival's
WORTH_OF_STABILITY = 0.1  # in AMI


class Choice(NamedTuple):
    """The options that one task or topic had, and how good each was."""

    fold: int
    features: dict[str, np.ndarray]
    merits: np.ndarray
    importance: float = 1


def level_choice(task: LabelledTask) -> Choice:
    """A count's merit is its AMI with the gold labels, and its stability."""
    knowledge = Knowledge.load(None)
    embedded = Pipeline(knowledge.tokenizer, knowledge, drop_boilerplate=True).embed(task.texts)
    ensemble, evidence = Ensemble.of(embedded), Evidence.of(embedded)
    levels, merits = [], []
    for level in measured_levels(ensemble, embedded.graph):
        with changed(CLUSTERING, {"runs": LEVELS.runs}):
            clusters = refine(evidence, one_hot(ensemble.clusters(level.n_topics))).argmax(axis=1)
        found = np.append(clusters, -1)[embedded.corpus.documents]
        ami = adjusted_mutual_info_score(task.gold.argmax(axis=1), found)
        levels.append(level)
        merits.append(ami + WORTH_OF_STABILITY * level.stability)
        if level.n_topics >= max(50, 1.5 * len(task.labels)):
            break
    return Choice(task.fold, level_features(levels), np.array(merits))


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


def write(choices: dict[str, list[Choice]]) -> None:
    fits = [
        {
            kind: best_weights([c for c in some if c.fold != fold], PENALTIES[kind])
            for kind, some in choices.items()
        }
        for fold in (*range(FOLDS), None)
    ]
    FITTED_PATH.write_text(json.dumps(fits.pop(), indent=1) + "\n")
    FOLDS_PATH.write_text(json.dumps(fits) + "\n")


@contextmanager
def held_out(fold: int):
    before = dict(FITTED)
    FITTED.update(json.loads(FOLDS_PATH.read_bytes())[fold])
    try:
        yield
    finally:
        FITTED.update(before)


if __name__ == "__main__":
    warnings.simplefilter("ignore", WhytopicWarning)
    tasks = load_tasks("single")
    models = [TopicModel(len(task.labels)).fit(task.texts) for task in tasks]
    names = [choice for pair in zip(tasks, models, strict=True) for choice in name_choices(*pair)]
    write({"levels": list(map(level_choice, tasks)), "names": names})
