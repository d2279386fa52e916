"""All topics at a glance, one topic's texts, and topics by their words."""

import numpy as np
import polars as pl

from whytopic.arrays import largest
from whytopic.discover.estimator import TopicModel
from whytopic.discover.findings import typical
from whytopic.errors import InputError
from whytopic.text.corpus import Texts


def overview(model: TopicModel) -> pl.DataFrame:
    """A row for each topic: topic, name, size, share, words, added and example."""
    topics = model.findings.topics
    total = max(sum(topic.size for topic in topics), 1)
    return pl.DataFrame(
        {
            "topic": [topic.id for topic in topics],
            "name": [topic.name for topic in topics],
            "size": [topic.size for topic in topics],
            "share": [topic.size / total for topic in topics],
            "words": [", ".join(topic.words) for topic in topics],
            "added": [", ".join(topic.added) for topic in topics],
            "example": pl.Series([next(iter(t.examples), None) for t in topics], dtype=pl.String),
        }
    )


def examples(
    model: TopicModel, topic: int | str, n: int = 10, texts: Texts | None = None
) -> list[str]:
    """A topic's most typical texts, all different, among the fitted texts or those given."""
    place, corpus = model.findings.place(topic), model.own_texts(texts)
    members = np.flatnonzero(model.model.scorer.best(corpus) == place)
    corpus = [corpus[row] for row in members]
    return typical(corpus, model.model.scorer.scores(corpus), place, n)


def search(model: TopicModel, words: str, n: int = 5) -> pl.DataFrame:
    """The topics that some words speak for, best first: topic, name and score.

    The words need not be in any text. A topic that has them as its name comes first.
    """
    if not isinstance(words, str):
        raise InputError(f"Search with one string of words, not a {type(words).__name__}.")
    topics, scores = model.findings.topics, model.transform([words])[0]
    scores[[topic.name.casefold() == words.strip().casefold() for topic in topics]] = 1
    found = [(topics[p].id, topics[p].name, scores[p]) for p in largest(scores, n) if scores[p]]
    schema = {"topic": pl.Int64, "name": pl.String, "score": pl.Float64}
    return pl.DataFrame(found, schema, orient="row")
