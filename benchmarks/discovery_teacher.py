"""Discovery on the tasks with all-MiniLM-L6-v2 as the teacher, and K-Means on its vectors."""

import warnings

import numpy as np
from sklearn.cluster import KMeans

from benchmarks import peers
from benchmarks.fitting.discovery import held_out
from benchmarks.tables import heading, row
from benchmarks.task_sets import LabelledTask, load_tasks
from whytopic import TopicModel
from whytopic.errors import WhytopicWarning
from whytopic.evaluate import agreement
from whytopic.learning.settings import TEACHER


def figures(task: LabelledTask) -> list[float]:
    gold, count, encoder = task.gold.argmax(axis=1), len(task.labels), peers.CachedEncoder()
    with held_out(task.fold):
        given, left_open = (TopicModel(n, encoder=encoder).fit(task.texts) for n in (count, "auto"))
    vectors = encoder.encode([text[: TEACHER.opening] for text in task.texts])
    alone = KMeans(count, n_init=4, random_state=0).fit_predict(vectors)
    return [
        agreement(gold, given.labels_).v_measure,
        agreement(gold, left_open.labels_).ami,
        agreement(gold, alone).v_measure,
    ]


def run() -> None:
    warnings.simplefilter("ignore", WhytopicWarning)
    heading("Discovery with MiniLM (%)", ["V-measure", "AMI, count open", "K-Means: V-measure"])
    row(*(f"{100 * x:.1f}" for x in np.mean([figures(t) for t in load_tasks("single")], axis=0)))
