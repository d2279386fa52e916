"""The model that a user downloads. It answers as the project does, under the same ids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whytopic import TopicModel
from whytopic.analysis.described import as_topics
from whytopic.loading import Estimator
from whytopic.web.projects.fitting import NamedModel, answering
from whytopic.web.projects.state import State


def exported(
    named: NamedModel, state: State, answers: Mapping[str, Sequence[int]], texts: list[str]
) -> Estimator:
    """`answers` are the user's, learned or not. `texts` give labels their words as topics."""
    ids = named.project_ids()
    own_ids = {id_: own for own, id_ in ids.items()}
    model = answering(named.model, {x: [*map(own_ids.__getitem__, y)] for x, y in answers.items()})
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
