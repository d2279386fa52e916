"""Browse a model: an overview, a topic's texts, and search."""

import numpy as np
import polars as pl

from whytopic.analysis.described import typical
from whytopic.arrays import largest
from whytopic.discover.estimator import TopicModel
from whytopic.discover.topic_set import exemplars
from whytopic.errors import InputError
from whytopic.results.counts import is_answer
from whytopic.text.corpus import Texts


def overview(model: TopicModel) -> pl.DataFrame:
    """Tabulate the topics.

    Args:
        model: A fitted model.

    Returns:
        A row for each topic: topic, name, size, share, words, added, example, coherence and
        stability.
    """
    topics = model.findings.topics
    total = sum(topic.size for topic in topics)
    if (given := model._results) is not None:  # of a view, whose texts may have several topics
        total = int(is_answer(given).sum())
    return pl.DataFrame(
        {
            "topic": [topic.id for topic in topics],
            "name": [topic.name for topic in topics],
            "size": [topic.size for topic in topics],
            "share": [topic.size / max(total, 1) for topic in topics],
            "words": [", ".join(topic.words) for topic in topics],
            "added": [", ".join(topic.added) for topic in topics],
            "example": pl.Series([next(iter(t.examples), None) for t in topics], dtype=pl.String),
            "coherence": pl.Series([topic.coherence for topic in topics], dtype=pl.Float64),
            "stability": pl.Series([topic.stability for topic in topics], dtype=pl.Float64),
        }
    )


def examples(
    model: TopicModel, topic: int | str, n: int = 10, texts: Texts | None = None
) -> list[str]:
    """Find a topic's most typical texts.

    Args:
        model: A fitted model.
        topic: Its id or name.
        n: How many to give.
        texts: The texts to look among; by default, the fitted ones.

    Returns:
        Different texts, the most typical first.
    """
    index, corpus = model.findings.index(topic), model._own_texts(texts)
    if texts is None and model._results is not None:
        return typical(corpus, model.model.scorer.scores(corpus), model._results, index, n)
    members = np.flatnonzero(model.model.scorer.best(corpus) == index)
    corpus = [corpus[row] for row in members]
    return exemplars(corpus, model.model.scorer.scores(corpus), index, n)


def search(model: TopicModel, words: str, n: int = 5) -> pl.DataFrame:
    """Find the topics that some words speak for.

    Args:
        model: A fitted model.
        words: The query, which need not be in any text. A topic of that name comes first.
        n: The most topics to give.

    Returns:
        A row for each topic, best first: topic, name and score.
    """
    if not isinstance(words, str):
        raise InputError(f"Search with one string of words, not a {type(words).__name__}.")
    topics, scores = model.findings.topics, model.transform([words])[0]
    scores[[topic.name.casefold() == words.strip().casefold() for topic in topics]] = 1
    found = [(topics[p].id, topics[p].name, scores[p]) for p in largest(scores, n) if scores[p]]
    schema = {"topic": pl.Int64, "name": pl.String, "score": pl.Float64}
    return pl.DataFrame(found, schema, orient="row")
