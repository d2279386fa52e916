"""An encoder's own zero-shot scores, mixed into those that self-training starts from."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import Task
from whytopic.classify.semantic.self_training import SelfTraining
from whytopic.classify.semantic.settings import SELF_TRAINING
from whytopic.classify.wording import Wording
from whytopic.learning.propagation import assortativity


def with_teacher(training: SelfTraining, task: Task, wordings: list[Wording]) -> SelfTraining:
    """The mixture under which self-training is most consistent, which may leave the encoder out."""
    view = training.embeddings.teacher
    topics = [
        t for t, wording in enumerate(wordings) if wording.phrases and t not in task.residual_topics
    ]
    if not (task.teacher and view and view.agreement) or len(topics) < 2:
        return training
    labels = task.teacher.label_vectors([", ".join(task.labels[t].wording) for t in topics])
    if labels is None:
        return training
    own, taught = _centred(training.scores[:, topics]), _centred(view.vectors @ labels.T)
    difference = np.zeros_like(training.scores)
    difference[:, topics] = taught * own.std() / (taught.std() + 1e-9) - own
    mixtures = (
        replace(training, scores=training.scores + share * difference)
        for share in SELF_TRAINING.teacher_shares
    )
    return max(mixtures, key=_consistency)


def _consistency(training: SelfTraining) -> float:
    """How far the pseudo-labels agree with those of their neighbours, and with their start."""
    labels, start = training.first_proba.argmax(axis=1), _centred(training.scores).argmax(axis=1)
    return assortativity(training.embeddings.graph, labels) + float(np.mean(labels == start))


def _centred(scores: Array) -> Array:
    scores = scores - scores.mean(axis=1, keepdims=True)
    return np.asarray(scores - scores.mean(axis=0))
