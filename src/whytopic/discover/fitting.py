"""From what a method found to topics that have ids, sizes, examples and names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.discover.columns import picked
from whytopic.discover.description import described
from whytopic.discover.findings import Findings, best_places, typical
from whytopic.discover.method import Found
from whytopic.discover.tally import Tally
from whytopic.discover.topic import Topic
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model


def as_findings(
    found: Found, texts: list[str], sample: list[str], labels: Sequence[Label], knowledge: Knowledge
) -> tuple[Findings, Array]:
    """The findings, and each text's topic id.

    Given labels own the first columns and keep the first ids; the other topics follow by size.
    """
    progress.report("Assigning the texts")
    scorer, width = found.scorer, found.scorer.table.topic_count
    scores = scorer.scores(sample)
    sampled = best_places(scores)
    places = sampled if len(sample) == len(texts) else scorer.best(texts)
    sizes = np.bincount(places + 1, minlength=width + 1)[1:]
    order = [*range(len(labels))]
    order += sorted(filter(sizes.__getitem__, range(len(labels), width)), key=lambda p: -sizes[p])
    ids = np.full(width + 1, -1)
    ids[order] = np.arange(len(order))

    progress.report("Naming the topics")
    topics = [
        Topic(topic, size=int(sizes[place]), examples=typical(sample, scores, place))
        for topic, place in enumerate(order)
    ]
    for topic, label in enumerate(labels):
        topics[topic] = replace(topics[topic], name=label.name, named_by_user=True)
    scorer = replace(scorer, table=picked(scorer.table, np.array(order), np.arange(len(order))))
    model = Model(scorer, found.confidence, [[] for _ in order], knowledge.info, learned=True)
    tally = Tally.of(found.counts, ids[sampled], len(order))
    words = found.words and {topic: found.words[place] for topic, place in enumerate(order)}
    findings = Findings(model, topics, tally, len(order))
    return described(findings, range(len(order)), knowledge, words or None), ids[places]
