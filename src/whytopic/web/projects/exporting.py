"""The model that a user downloads. It answers as the project does, under the same ids."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from whytopic import TopicClassifier, TopicModel
from whytopic.analysis.described import as_topics
from whytopic.classify.corrections import with_corrections
from whytopic.classify.examples import Examples
from whytopic.loading import Estimator
from whytopic.scoring.corrections import fingerprints
from whytopic.web.projects.fitting import NamedModel
from whytopic.web.projects.state import State


def exported(
    named: NamedModel, state: State, answers: Mapping[str, Sequence[int]], texts: list[str]
) -> Estimator:
    """`answers` are the user's, learned or not. `texts` give labels their words as topics."""
    model, ids = _answering(named, answers), named.project_ids()
    if state.started.noun != TopicModel.noun:
        return model
    topics = as_topics(model, texts)
    topics.ignore, topics.email = model.ignore, model.email
    found = topics.findings
    order = sorted(range(len(ids)), key=lambda index: ids[found.topics[index].id])
    renumbered = [replace(found.topics[at], id=ids[found.topics[at].id]) for at in order]
    kept, _ = found.regrouped([[index] for index in order], renumbered)
    labels = np.array([ids.get(own, own) for own in topics.labels_.tolist()])
    return topics._keep(replace(kept, next_id=max(state.parts) + 1), labels)


def _answering(named: NamedModel, answers: Mapping[str, Sequence[int]]) -> Estimator:
    """A copy of the model that gives these texts these labels, or the first if it gives one."""
    model = copy(named.model)
    if not answers:
        return model
    task, ids = model.to_classifier()._task(), list(named.project_ids().values())
    given = [labels if task.multi_label else labels[:1] for labels in answers.values()]
    examples = Examples(np.arange(len(given)), np.array([np.isin(ids, x) for x in given]))
    model.model_ = with_corrections(model.model, task, list(answers), examples)
    if isinstance(model, TopicClassifier):
        known = np.asarray(getattr(model, "examples_", ()), np.uint64)
        model.examples_, model.taxonomy_ = np.union1d(known, fingerprints(answers)), model.taxonomy
    return model
